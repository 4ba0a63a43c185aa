//! Skinned meshes and their whole poses, against the clips as they were imported.

use glam::{Affine3A, I16Vec3, IVec3, Mat3, Vec3};
use greybox_art::figure;
use greybox_baker::diagnostic::Diagnostics;
use greybox_baker::import::Importer;
use greybox_pack::animation::Clip;
use greybox_pack::skeleton::Joint;
use serde_json::{Value, json};

use crate::baked::{Baked, Corner, bake};

fn heroes(count: usize, mut animator: Value) -> Baked {
    animator["skin"] = "hero.glb".into();
    let mut objects = vec![json!({"components": {"animator": animator}}); count];
    objects.push(json!({"components": {"directional_light": {}}}));
    bake(&json!({"objects": objects}), &[("hero.glb", &figure::model(&figure::HERO))])
}

/// Each bone's frame in metres, mixed as the console mixes it.
fn pose(baked: &Baked, clip: &Clip, share: f64) -> Vec<Affine3A> {
    let skeleton = baked.sections.animation.skeletons[0];
    let steps = (share * f64::from(clip.length.0)) as u64 * u64::from(clip.poses.rate);
    let (step, along) = ((steps >> 32) as usize, steps as u32 as f32 / 32f32.exp2());
    let bones = skeleton.bones as usize;
    let words = &baked.sections.animation.motion[clip.poses.offset as usize..][6 * bones * step..];
    let (from, to) = bytemuck::cast_slice::<_, Joint>(&words[..2 * 6 * bones]).split_at(bones);
    let frame = |(from, to): (&Joint, &Joint)| {
        let [x, y, z, origin] = [0, 1, 2, 3].map(|index| {
            let [from, to] = [from, to].map(|it| IVec3::from(it.vector(index)).as_vec3());
            from.lerp(to, along)
        });
        let origin = origin / (skeleton.unit_bits as f32).exp2();
        Affine3A::from_mat3_translation(Mat3::from_cols(x, y, z) / 4096.0, origin)
    };
    from.iter().zip(to).map(frame).collect()
}

#[test]
fn whole_poses_put_every_vertex_where_the_clip_does_and_within_the_bounds() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("hero.glb");
    std::fs::write(&path, figure::model(&figure::HERO)).unwrap();
    let rig = Importer::default().rig(&path, &mut Diagnostics::default()).unwrap();
    let (vertices, reference) = (&rig.model.surfaces[0].vertices, rig.reference());

    let baked = heroes(1, json!({}));
    let look = baked.sections.scenery.renderers[0].look;
    let (level, metre) = (baked.level(&look, 0.0), baked.metre(&look));
    let bounds = baked.sections.scenery.meshes[usize::from(look.mesh)].bounds;
    assert_eq!(baked.sections.animation.clips.len(), 6);
    for (clip, source) in baked.sections.animation.clips.iter().zip(&rig.clips) {
        let steps = ((clip.length.0 as u64 * u64::from(clip.poses.rate)) >> 32) + 1;
        assert!(
            clip.poses.rate > 0 && steps as f64 <= (30.0 * source.seconds).round(),
            "{}",
            source.name
        );
        // Slow clips need few steps, and fast ones may stray farther between theirs.
        assert!(source.name != "idle" || steps < 20);
        let allowed = if source.name == "idle" { 0.012 } else { 0.045 };
        for share in [0.0, 0.37, 0.81, 1.0] {
            let nodes = rig.pose(source, share * source.seconds);
            let truth = |vertex: &greybox_baker::import::Vertex| {
                let motion =
                    nodes[vertex.bone as usize] * reference[vertex.bone as usize].inverse();
                let motion = motion.as_affine3a();
                (motion.transform_point3(vertex.position), motion.transform_vector3(vertex.normal))
            };
            let truths: Vec<_> = vertices.iter().map(truth).collect();
            let frames = pose(&baked, clip, share);
            let place = |it: &Corner| frames[it.bone.unwrap()].transform_point3(it.position);
            for face in level.faces() {
                let corner = &face.corners[0];
                let normal = frames[corner.bone.unwrap()].transform_vector3(corner.normal);
                let matches = |(point, true_normal): &(Vec3, Vec3)| {
                    point.distance(place(corner)) < allowed && true_normal.dot(normal) > 0.95
                };
                assert!(truths.iter().any(matches), "{} at {share}", source.name);
                let center = I16Vec3::from(bounds.center).as_vec3();
                for other in &face.corners {
                    assert!(
                        place(other).distance(place(corner)) * metre <= f32::from(face.batch.edge)
                    );
                    assert!((place(other) * metre).distance(center) <= f32::from(bounds.radius));
                }
            }
        }
    }
}

#[test]
fn poses_keep_to_a_budget_and_go_to_the_likeliest_clips() {
    let part = |index: usize| {
        let range = [0.002 * index as f32, 0.8];
        json!({"name": format!("dance {index}"), "source": "walk", "range": range})
    };
    let clips: Value = (1..=30).map(part).chain([json!("walk"), json!("cheer")]).collect();
    let baked = heroes(1, json!({"clips": clips, "default_clip": "cheer"}));
    let clips = &baked.sections.animation.clips;
    assert!(clips[30..].iter().all(|clip| clip.poses.rate > 0));
    assert!(clips.iter().any(|clip| clip.poses.rate == 0));
    let first = clips.iter().filter(|it| it.poses.rate > 0).map(|it| it.poses.offset).min();
    let bytes = 4 * (baked.sections.animation.motion.len() - first.unwrap() as usize);
    assert!((112 * 1024..=128 * 1024).contains(&bytes), "{bytes}");
}

#[test]
fn a_crowd_gets_room_for_its_bones_up_to_a_limit() {
    let [one, few, many] = [1, 3, 30].map(|count| heroes(count, json!({})).sections);
    let bones = one.animation.skeletons[0].bones as usize;
    assert_eq!(
        [&one, &few, &many].map(|it| it.scenery.bone_matrices.len()),
        [bones, 3 * bones, 128]
    );
    assert_eq!(
        (many.animation.joints.len(), many.scenery.geometry.len()),
        (bones, one.scenery.geometry.len())
    );
}
