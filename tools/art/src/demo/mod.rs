//! The art of `scenes/demo`.

mod audio;
mod chamber;
mod crypt;
mod keep;
mod level;
mod ornaments;
mod props;
mod textures;

use crate::{File, figure, glb};

pub(crate) fn files() -> Vec<File> {
    let pictures = vec![
        ("demo/art/banner.png", textures::banner()),
        ("demo/art/books.png", textures::books()),
        ("demo/art/brick.png", textures::brick()),
        ("demo/art/carpet.png", textures::carpet()),
        ("demo/art/crate.png", textures::crate_side()),
        ("demo/art/door.png", textures::door()),
        ("demo/art/flagstone.png", textures::flagstone()),
        ("demo/art/flame.png", textures::flame()),
        ("demo/art/frame.png", crate::menus::frame()),
        ("demo/art/grass.png", textures::grass()),
        ("demo/art/icons.png", textures::icons()),
        ("demo/art/keeper.png", crate::menus::keeper()),
        ("demo/art/marble.png", textures::marble()),
        ("demo/art/mossy.png", textures::mossy()),
        ("demo/art/planks.png", textures::planks()),
        ("demo/art/save.png", textures::save_icon()),
        ("demo/art/tree.png", textures::tree()),
        ("demo/art/water.png", textures::water()),
        ("demo/art/window.png", textures::window()),
    ];
    let models = vec![
        ("demo/art/hero.glb", figure::model(&figure::HERO)),
        ("demo/art/guard.glb", figure::model(&figure::GUARD)),
        ("demo/art/keeper.glb", figure::model(&figure::KEEPER)),
        ("demo/art/brazier.glb", glb::model(&[props::brazier()])),
        ("demo/art/crystal.glb", glb::model(&[props::crystal()])),
        ("demo/art/key.glb", glb::model(&[props::key()])),
        ("demo/art/leaf.glb", glb::model(&[props::door_leaf()])),
        ("demo/art/raft.glb", glb::model(&[props::raft()])),
        ("demo/art/sconce.glb", glb::model(&[props::sconce()])),
        ("demo/levels/gate.glb", keep::gate()),
        ("demo/levels/keep.glb", keep::level()),
        ("demo/levels/crypt.glb", crypt::level()),
    ];
    [pictures, models, audio::files()].concat()
}
