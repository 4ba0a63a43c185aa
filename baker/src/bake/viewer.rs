//! The scene that shows a model on its own: framed, lit and turning.

use std::path::Path;

use glam::{Quat, Vec3};

use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::import::{Importer, Model};
use crate::load::{
    Ambient, Camera, Components, DirectionalLight, MeshRenderer, MeshSource, Object, Scene,
    SceneFile, Spin,
};

const RADIUS: f32 = 2.0;
const FOV: f32 = 40.0;
/// Degrees that the camera looks down.
const PITCH: f32 = 20.0;
/// What the console draws at about 20 frames a second.
const TRIANGLES: u32 = 6000;

pub fn scene(
    path: &Path,
    importer: &mut Importer,
    diagnostics: &mut Diagnostics,
) -> Option<SceneFile> {
    let model = importer.model(path, diagnostics)?;
    let framed = framed(&model).ok_or_else(|| {
        Diagnostic::error("the model has no faces to show")
            .in_file(path)
            .cure("points and lines cannot be drawn; export it with its faces")
    });
    importer.substitute(path, diagnostics.take(framed)?);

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
    let model = Components {
        mesh_renderer: Some(renderer.into()),
        spin: Some(Spin { degrees_per_second: Vec3::Y * 30.0 }.into()),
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
