//! Cells, batches and faces.

use glam::Vec3;
use greybox_pack::cell::{BatchFlags, Corners};
use greybox_pack::material::MaterialFlags;
use greybox_pack::mesh::LookFlags;
use serde_json::{Value, json};

use crate::baked::{Baked, DecodedCell, Face, bake, open_edges};
use crate::{hills, shown, terrain};

fn cells(baked: &Baked) -> Vec<DecodedCell> {
    baked
        .sections
        .scenery
        .instances
        .iter()
        .flat_map(|it| baked.level(&it.look, 0.0).cells)
        .collect()
}

fn faces(baked: &Baked) -> Vec<Face> {
    cells(baked).into_iter().flat_map(|cell| cell.faces).collect()
}

fn ground(file: &[u8]) -> Baked {
    let ground = shown(json!({}), json!({"mesh": "ground.glb"}));
    bake(&json!({"objects": [ground]}), &[("ground.glb", file)])
}

#[test]
fn cells_are_compact_and_well_filled_and_leave_no_cracks() {
    for (edge, widest) in [(0.25, 4.5), (1.0, 5.5), (2.0, 11.0)] {
        let baked = ground(&terrain(32.0 * edge, 32, 4.0, hills));
        let cells = cells(&baked);
        assert!(cells.iter().all(|cell| cell.size.max_element() <= widest), "{edge}");
        assert!(cells.len() <= 32 * 32 / 14, "{edge}: {}", cells.len());
        let triangles = baked.world(|_| 0.0);
        assert_eq!((triangles.len(), open_edges(&triangles).len()), (2 * 32 * 32, 4 * 32));
    }
}

#[test]
fn plain_faces_share_two_materials_and_others_get_their_own() {
    let textured = |bits: u32| json!({"texture": "builtin:checker", "texture_bits": bits});
    let materials = [
        textured(4),
        textured(8),
        json!({"color": "#f00"}),
        json!({"color": "#0f0"}),
        json!({"blend": "add"}),
        json!({"blend": "add", "color": "#00f"}),
    ];
    let cube = |(index, material): (usize, &Value)| {
        let object = json!({"position": [0.5 * index as f32, 0, 0], "scale": 0.3});
        shown(object, json!({"mesh": "builtin:cube", "material": material}))
    };
    let cubes: Value = materials.iter().enumerate().map(cube).collect();
    let baked = bake(&json!({"objects": cubes}), &[]);
    let flags: Vec<_> = baked.sections.scenery.materials.iter().map(|it| it.flags).collect();
    assert_eq!(flags.len(), 3);
    let adds = MaterialFlags::TRANSLUCENT | MaterialFlags::GLOWS;
    assert!(
        [MaterialFlags::TEXTURED, MaterialFlags::empty(), adds].iter().all(|it| flags.contains(it))
    );
    assert_eq!(cells(&baked).iter().map(|cell| cell.batches).collect::<Vec<_>>(), [3]);
}

#[test]
fn the_steeper_a_gradient_the_smaller_a_face_must_be_to_lose_it() {
    let flat_bits = |slope: f32| {
        let shape = |place: glam::Vec2| (0.0, Vec3::splat(0.5 + slope * place.x));
        let face = faces(&ground(&terrain(1.0, 1, 1.0, shape))).remove(0);
        let reds = face.corners.iter().map(|corner| corner.color.x);
        let contrast = reds.clone().fold(0.0, f32::max) - reds.fold(255.0, f32::min);
        (face.word.flat_bits(), contrast)
    };
    assert_eq!(flat_bits(0.0), (Corners::ALWAYS_FLAT, 0.0));
    assert_eq!(flat_bits(1.0), (4, 255.0));
    let (bits, contrast) = flat_bits(0.1);
    assert_eq!(bits, (20_000.0 / contrast / contrast).log2().round() as u32);
    assert!((5..7).contains(&bits));
    assert_eq!(flat_bits(0.03).0, 7, "with no texture, a larger face would show as a patch");
}

#[test]
fn large_faces_back_what_stands_before_them_but_the_sky_backs_nothing() {
    let wall = shown(
        json!({"position": [0, 3, 0], "scale": [4, 3, 0.2]}),
        json!({"mesh": "builtin:cube"}),
    );
    let sky = json!({"zenith": "#0000ff", "horizon": "#00ff00", "ground": "#ff0000"});
    let baked = bake(&json!({"objects": [wall], "sky": sky}), &[]);
    let backs = |face: &Face| face.word.0 & Corners::BACKING != 0;
    let walls: Vec<_> = faces(&baked).into_iter().filter(backs).collect();
    assert!(walls.len() >= 2);
    assert!(walls.iter().all(|it| it.batch.flags.contains(BatchFlags::HIDES | BatchFlags::LONG)));
    let instance = baked.sections.scenery.instances[0];
    assert!(instance.look.flags.contains(LookFlags::ALIGNED));
    assert_eq!(instance.heights.map(|it| it.to_num::<f32>()), [1.5, 4.5]);

    let sky = baked.sections.scenery.sky[0];
    let colors = [sky.poles[0], sky.horizon, sky.poles[1]].map(|color| color.channels());
    assert_eq!(colors, [[255, 0, 0], [0, 255, 0], [0, 0, 255]]);
    assert!(baked.level(&sky.look, 0.0).faces().all(|face| !backs(face) && face.batch.bias == 0));
}
