//! The art of `scenes/demo`.

mod models;
mod textures;

use crate::{File, glb};

pub fn files() -> Vec<File> {
    vec![
        ("demo/art/brick.png", textures::brick()),
        ("demo/art/crate.png", textures::crate_side()),
        ("demo/art/flagstone.png", textures::flagstone()),
        ("demo/art/flame.png", textures::flame()),
        ("demo/art/grass.png", textures::grass()),
        ("demo/art/marble.png", textures::marble()),
        ("demo/art/tree.png", textures::tree()),
        ("demo/art/water.png", textures::water()),
        ("demo/art/brazier.glb", glb::model(&[models::brazier()])),
        ("demo/art/column.glb", glb::model(&[models::column()])),
        ("demo/art/fountain.glb", glb::model(&[models::fountain()])),
        ("demo/art/gem.glb", glb::model(&[models::gem()])),
        ("demo/art/keep.glb", glb::model(&models::keep())),
        ("demo/art/pool.glb", glb::model(&[models::pool()])),
    ]
}
