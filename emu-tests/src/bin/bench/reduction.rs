//! How many of a model's pixels a `triangle_budget` changes, for public characters and kit props.

use std::path::Path;

use emu_tests::likeness::{Exhibit, changed_per_thousand, side_by_side};
use emu_tests::{corpus, json, keep_picture};
use greybox_baker::diagnostic::Diagnostics;
use greybox_baker::import::Importer;

use crate::table::{Table, Target};

const CHARACTER_TRIANGLES: usize = 500;
/// In metres. A model with a larger radius is in other units, and is scaled to a radius of one.
const LARGEST_RADIUS: f32 = 10.0;

/// A file of the corpus, and the pixels in 1,000 that changed under plain edge collapses by
/// meshoptimizer. The target is half of that.
type Model = (&'static str, f64);

/// Each is measured as it is stored, and then in these clips, with that baseline.
const CHARACTERS: &[(Model, &[&str], f64)] = &[
    (("game/characters/Knight.glb", 393.9), &["Idle", "Running_A", "1H_Melee_Attack_Chop"], 420.5),
    (("game/characters/greenman.glb", 0.0), &["2_move", "3_attack"], 0.0),
    (("game/platformer/character.glb", 11.2), &["walk", "jump"], 28.2),
    (("gltf/CesiumMan/CesiumMan.glb", 207.0), &["clip1"], 222.0),
    (("gltf/Fox/Fox.glb", 2.2), &["Survey", "Walk", "Run"], 4.4),
    (("fbx/ufbx/maya_kenney_character_7700_binary.fbx", 170.6), &["Take 001"], 172.0),
];

const PROPS: &[Model] = &[
    ("game/dungeon/banner_red.gltf.glb", 87.1),
    ("game/dungeon/barrel_small.gltf.glb", 487.5),
    ("game/dungeon/box_small.gltf.glb", 531.3),
    ("game/dungeon/chest.glb", 238.7),
    ("game/dungeon/coin.gltf.glb", 482.4),
    ("game/dungeon/column.gltf.glb", 262.5),
    ("game/dungeon/floor_dirt_large.gltf.glb", 19.6),
    ("game/dungeon/floor_tile_large.gltf.glb", 55.8),
    ("game/dungeon/floor_tile_small.gltf.glb", 82.4),
    ("game/dungeon/floor_wood_small.gltf.glb", 262.0),
    ("game/dungeon/key.gltf.glb", 448.7),
    ("game/dungeon/pillar.gltf.glb", 210.2),
    ("game/dungeon/stairs.gltf.glb", 85.0),
    ("game/dungeon/torch_mounted.gltf.glb", 480.2),
    ("game/dungeon/wall.gltf.glb", 46.0),
    ("game/dungeon/wall_corner.gltf.glb", 46.3),
    ("game/dungeon/wall_doorway.glb", 72.5),
    ("game/dungeon/wall_half.gltf.glb", 43.6),
    ("game/platformer/coin.glb", 297.8),
    ("game/platformer/flag.glb", 499.6),
    ("game/platformer/platform-large.glb", 373.4),
    ("game/platformer/platform.glb", 281.2),
];

pub(crate) fn measure(table: &mut Table) {
    let Some(folder) = table.shared_folder("the reduction of the corpus's models") else { return };
    let corpus = folder.join("corpus");
    for &((file, still), clips, moving) in CHARACTERS {
        row(table, &corpus.join(file), |_| CHARACTER_TRIANGLES, &[], still);
        row(table, &corpus.join(file), |_| CHARACTER_TRIANGLES, clips, moving);
    }
    for &(file, baseline) in PROPS {
        row(table, &corpus.join(file), |triangles| triangles / 4, &[], baseline);
    }
}

fn row(table: &mut Table, path: &Path, budget: fn(usize) -> usize, clips: &[&str], baseline: f64) {
    let model = Importer::default().model(path, &mut Diagnostics::default()).expect("it imports");
    let [min, max] = model.bounds().expect("it has faces");
    let (center, budget) = (min.midpoint(max), budget(model.triangle_count()));
    let vertices = model.surfaces.iter().flat_map(|surface| &surface.vertices);
    let radius = vertices.map(|it| it.position.distance(center)).fold(0.0, f32::max);
    let scale = if radius > LARGEST_RADIUS { 1.0 / radius } else { 1.0 };
    let exhibit = Exhibit {
        object: json!({"scale": scale, "components": {"mesh_renderer": {"mesh": path}}}),
        center: center * scale,
        radius: radius * scale,
        clips: clips.iter().map(|&clip| clip.to_owned()).collect(),
    };
    let name = corpus::label(path) + if clips.is_empty() { "" } else { "-clips" };
    let (whole, reduced) = (exhibit.whole(|it| it), exhibit.reduced(budget, |it| it));
    keep_picture(&format!("reduction-{name}"), &side_by_side(&whole, &reduced));
    let changed = changed_per_thousand(&whole, &reduced);
    let baselines = format!("meshoptimizer {baseline}");
    table.row(&format!("{name}, ‰ changed"), changed, Target::AtMost(baseline / 2.0), &baselines);
}
