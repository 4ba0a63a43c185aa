//! The scene that shows a model on its own: framed, lit and turning.

use std::path::Path;

use glam::{DVec3, Quat, Vec3};

use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::document::{Camera, MeshSource, Object, SceneFile};
use crate::features::animation::fields::{Animator, ClipChoice, ClipSettings};
use crate::features::motion::fields::Spin;
use crate::features::scenery::fields::{Ambient, DirectionalLight, MeshRenderer};
use crate::features::{Components, Scene};
use crate::import::{Channel, Clip, Importer, Model, Rig};

const RADIUS: f32 = 2.0;
const FOV: f32 = 40.0;
/// Degrees that the camera looks down.
const PITCH: f32 = 20.0;
/// What the console draws at about 20 frames a second.
const TRIANGLES: u32 = 6000;

pub(crate) fn scene(
    path: &Path,
    importer: &mut Importer,
    diagnostics: &mut Diagnostics,
) -> Option<SceneFile> {
    let rig = importer.rig(path, diagnostics)?;
    let clip = rig.clips.first().filter(|clip| {
        rig.moved_by(clip).contains(&true) || clip.weights.iter().any(Channel::varies)
    });
    let framed = match clip {
        Some(clip) => framed_rig(&rig, clip).map(|rig| importer.substitute_rig(path, rig)),
        None => {
            framed(&*importer.model(path, diagnostics)?).map(|it| importer.substitute(path, it))
        }
    };
    diagnostics.take(framed.ok_or_else(|| {
        Diagnostic::error("the model has no faces to show")
            .in_file(path)
            .cure("points and lines cannot be drawn; export it with its faces")
    }))?;

    let object = |name: &str, components| Object {
        name: name.into(),
        components: Box::new(components),
        ..Object::default()
    };
    let camera = Some(Camera { fov: FOV, ..Camera::default() }.into());
    let distance = 1.05 * RADIUS / (FOV / 2.0).to_radians().sin();
    let camera = Object {
        position: Quat::from_rotation_x(-PITCH.to_radians()) * Vec3::Z * distance,
        rotation: Vec3::X * -PITCH,
        ..object("Camera", Components { camera, ..Components::default() })
    };
    let light = DirectionalLight {
        direction: Vec3::new(0.4, -0.7, -0.8),
        intensity: 0.7,
        ambient: Ambient(Vec3::splat(0.4)),
        ..DirectionalLight::default()
    };
    let light = Components { directional_light: Some(light.into()), ..Components::default() };
    let renderer = MeshRenderer {
        mesh: MeshSource::File(path.into()).into(),
        lod: false,
        triangle_budget: Some(TRIANGLES.into()),
        ..MeshRenderer::default()
    };
    let animator = clip.map(|clip| {
        let first = ClipSettings { name: clip.name.clone().into(), ..ClipSettings::default() };
        Animator { clips: Some(vec![ClipChoice(first).into()]), ..Animator::default() }.into()
    });
    let model = Components {
        animator,
        mesh_renderer: Some(renderer.into()),
        spin: Some(Spin { degrees_per_second: Vec3::Y * 30.0, ..Spin::default() }.into()),
        ..Components::default()
    };
    let objects = [camera, object("Light", light), object("Model", model)];
    let scene = Scene { objects: objects.map(Into::into).into(), ..Scene::default() };
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let name = name.split('.').find(|part| !part.is_empty()).unwrap_or("model").to_owned();
    Some(SceneFile { name, path: path.into(), scene })
}

/// The model centred and scaled to [`RADIUS`]. Its open parts show from both sides, and one that
/// is flat starts out facing the camera.
fn framed(model: &Model) -> Option<Model> {
    let [min, max] = model.bounds()?;
    let center = min.as_dvec3().midpoint(max.as_dvec3());
    let vertices = || model.surfaces.iter().flat_map(|surface| &surface.vertices);
    let radius = vertices().map(|it| it.position.as_dvec3().distance(center)).fold(0.0, f64::max);
    if radius == 0.0 {
        return None;
    }
    let size = max - min;
    let turn = match size.min_position() {
        _ if size.min_element() > size.max_element() / 100.0 => Quat::IDENTITY,
        0 => Quat::from_rotation_y(-90_f32.to_radians()),
        1 => Quat::from_rotation_x(90_f32.to_radians()),
        _ => Quat::IDENTITY,
    };
    let mut framed = model.clone();
    for surface in &mut framed.surfaces {
        surface.material.double_sided = true;
        for vertex in &mut surface.vertices {
            let position = (vertex.position.as_dvec3() - center) / radius;
            vertex.position = turn * position.as_vec3() * RADIUS;
            vertex.normal = turn * vertex.normal;
        }
    }
    Some(framed)
}

/// The rig centred and scaled so that it stays within [`RADIUS`] as `clip` plays.
fn framed_rig(rig: &Rig, clip: &Clip) -> Option<Rig> {
    const POSES: u32 = 24;
    let vertices: Vec<_> = rig.model.surfaces.iter().flat_map(|it| &it.vertices).collect();
    let sample = || vertices.iter().step_by(vertices.len() / 20_000 + 1);
    let (undo, mut points): (Vec<_>, _) =
        (rig.reference().iter().map(|it| it.inverse()).collect(), Vec::new());
    for pose in 0..=POSES {
        let pose = rig.pose(clip, clip.seconds * f64::from(pose) / f64::from(POSES));
        let moves: Vec<_> = pose.iter().zip(&undo).map(|(&pose, &undo)| pose * undo).collect();
        points.extend(
            sample().map(|it| moves[it.bone as usize].transform_point3(it.position.into())),
        );
    }
    let [min, max] = [DVec3::min, DVec3::max].map(|end| points.iter().copied().reduce(end));
    let center = min?.midpoint(max?);
    let radius = points.iter().map(|point| point.distance(center)).fold(0.0, f64::max);
    let mut framed =
        (radius > 0.0).then(|| rig.clone().placed(-center, f64::from(RADIUS) / radius))?;
    framed.model.surfaces.iter_mut().for_each(|surface| surface.material.double_sided = true);
    Some(framed)
}
