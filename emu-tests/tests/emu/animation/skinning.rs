//! The vertices that the console has posed, against the same hard skin in floating point.

use std::path::Path;

use emu_tests::staging::{Slides, camera};
use emu_tests::{corpus, json, keep_picture, scaled};
use glam::{DAffine3, DMat3, DVec3};
use greybox_baker::diagnostic::Diagnostics;
use greybox_baker::import::Importer;
use greybox_console::host_link::STACK_BYTES;
use greybox_game::pack::{Header, Pack};
use greybox_pack::math::Vec3;
use greybox_render::records::bones::BoneMatrices;
use greybox_render::records::cell::{Cell, Group, Triple};
use greybox_scene::records::Pose;

/// In the model's metres, from the pack and the bones' matrices in the console's RAM.
fn posed_vertices(ram: &[u8], rough_middle: DVec3) -> Vec<DVec3> {
    // The stack may hold a copy of the header.
    let (start, header) = (0..ram.len() - STACK_BYTES)
        .step_by(4)
        .rev()
        .find_map(|at| Some((at, Header::read(&ram[at..])?)))
        .unwrap();
    let mut words: Vec<u32> =
        bytemuck::pod_collect_to_vec(&ram[start..][..4 * header.resident_words()]);
    let sections = Pack::open(&mut words).unwrap().sections;
    let renderer = sections.scenery.renderers[0];
    let level = sections.scenery.levels
        [sections.scenery.meshes[usize::from(renderer.look.mesh)].levels.range()][0];
    let cells = &sections.scenery.geometry[level.cells as usize..];
    let cells: &[Cell] =
        bytemuck::cast_slice(&cells[..level.cell_count as usize * size_of::<Cell>() / 4]);
    let seen: Vec<_> = cells
        .iter()
        .flat_map(|cell| {
            in_view(
                &sections.scenery.geometry[cell.body as usize..],
                sections.scenery.bone_matrices,
            )
        })
        .collect();

    let Pose { position, axes, scale } = sections.scene.objects[renderer.object.index()].world;
    let metres = |it: Vec3| DVec3::from(it.to_bits().map(f64::from)) / 65_536.0;
    let axes = DMat3::from_cols_array_2d(&axes.0.map(|it| it.0.map(|part| part.to_num())));
    let to_world = DAffine3::from_mat3_translation(
        axes * DMat3::from_diagonal(metres(scale)),
        metres(position),
    );
    // View space has some power of two of units to the metre.
    let distance = middle(&seen).length() / to_world.transform_point3(rough_middle).length();
    let units = DVec3::new(1.0, -1.0, -1.0) * distance.log2().round().exp2();
    seen.iter().map(|it| to_world.inverse().transform_point3(it / units)).collect()
}

fn middle(points: &[DVec3]) -> DVec3 {
    points.iter().sum::<DVec3>() / points.len() as f64
}

/// The positions of a cell's body, through the matrices of their bones.
fn in_view(body: &[u32], bones: &[BoneMatrices]) -> Vec<DVec3> {
    let (mut points, mut words) = (Vec::new(), &body[1..]);
    loop {
        let group: Group = bytemuck::cast(words[0]);
        let triples;
        (triples, words) =
            words[1..].split_at(group.positions().div_ceil(3) * size_of::<Triple>() / 4);
        let bone = bones[group.bone().unwrap()];
        let rotation = DMat3::from_cols_slice(&bone.rotation.map(f64::from)).transpose() / 4096.0;
        let positions = bytemuck::cast_slice(triples).iter().flat_map(|Triple { xy, z }| {
            (0..3).map(|it| DVec3::new(xy[it][0].into(), xy[it][1].into(), z[it].into()))
        });
        let origin = DVec3::from(bone.translation.map(f64::from));
        points.extend(positions.take(group.positions()).map(|it| rotation * it + origin));
        if group.has(Group::LAST) {
            return points;
        }
    }
}

/// Checks some moments of some clips, and keeps their pictures.
fn check(path: &Path, label: &str, clips: &[&str]) {
    const SHARES: [f64; 4] = [0.1, 0.35, 0.6, 0.85];
    let rig = Importer::default().rig(path, &mut Diagnostics::default()).unwrap();
    let moving = rig.clips.iter().filter(|clip| rig.moved_by(clip).contains(&true));
    let clips: Vec<_> = moving
        .filter(|clip| clips.is_empty() || clips.contains(&clip.name.as_str()))
        .take(3)
        .collect();
    if clips.is_empty() {
        return;
    }
    let [min, max] = rig.model.bounds().unwrap();
    let (size, middle) = (f64::from((max - min).length()), min.midpoint(max));
    let scale = 2.0 / size as f32;
    let names: Vec<_> = clips.iter().map(|clip| &clip.name).collect();
    let model = json!({"name": "It", "position": (-middle * scale).to_array(), "scale": scale, "components": {
        "animator": {"skin": path, "clips": names, "play_on_start": false, "cross_fade": 0}, "mesh_renderer": {"lod": false}}});
    let sun = json!({"components": {"directional_light": {"direction": [1, -2, -2], "ambient": 0.4, "intensity": 0.7}}});
    let stand = json!({"position": [0, 0, -1.6], "rotation": [10, 40, 0], "children": [model]});
    let moments: Vec<_> = clips
        .iter()
        .flat_map(|&clip| SHARES.map(|share| (clip, (share * clip.seconds * 64.0).floor() / 64.0)))
        .collect();
    let steps: Vec<_> = moments.iter().map(|(clip, time)| format!("local it = find('It') Animator.Play(it, {:?}) Animator.Stop(it) Animator.SetTime(it, {time})", clip.name)).collect();
    let mut slides = Slides::of(
        json!({"objects": [camera(), sun, stand]}),
        |it| it,
        &Vec::from_iter(steps.iter().map(String::as_str)),
    );
    for (index, (clip, time)) in moments.into_iter().enumerate() {
        keep_picture(&format!("pose-{label}-{index:02}"), &slides.advance());
        let moves: Vec<_> = rig
            .pose(clip, time)
            .iter()
            .zip(rig.reference())
            .map(|(&pose, rest)| pose * rest.inverse())
            .collect();
        let vertices = rig.model.surfaces.iter().flat_map(|it| {
            it.triangles.as_flattened().iter().map(|&index| &it.vertices[index as usize])
        });
        let exact: Vec<_> = vertices
            .map(|it| moves[it.bone as usize].transform_point3(it.position.into()))
            .collect();
        let posed = posed_vertices(slides.0.machine().ram().unwrap(), self::middle(&exact));
        // Cutting a face for its texture adds vertices, so each exact one is looked for among the posed.
        let gap = |point: &DVec3| {
            posed.iter().map(|it| it.distance_squared(*point)).fold(f64::MAX, f64::min).sqrt()
        };
        let worst = exact.iter().step_by(exact.len() / 300 + 1).map(gap).fold(0.0, f64::max);
        assert!(
            worst < 0.01 * size,
            "{label} strays by {worst} of {size} at {time} s of {}",
            clip.name
        );
    }
}

#[test]
fn the_generated_figure_is_posed_within_a_hundredth_of_its_size() {
    check(
        &greybox_toolchain::workspace_root().join("scenes/stage/hero.glb"),
        "hero",
        &["run", "jump", "cheer"],
    );
}

#[test]
#[cfg_attr(not(has_corpus), ignore = "needs ../shared/corpus")]
fn so_are_real_models() {
    let models = corpus::files(&["gltf", "glb", "fbx"]);
    for (path, _) in
        models.iter().filter(|(_, facts)| facts.contains("clip(s)")).step_by(scaled(4, 1))
    {
        let clips: &[&str] =
            if path.ends_with("Knight.glb") { &["Walking_A", "1H_Melee_Attack_Chop"] } else { &[] };
        check(path, &corpus::label(path), clips);
    }
}
