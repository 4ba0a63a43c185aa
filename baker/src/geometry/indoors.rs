//! Telling a place, which is seen from within, from a thing, which is seen from outside.

use glam::Vec3;
use greybox_order::{Crossing, Face, Probe, Ray, Scene};

use super::backs::PASSABLE;
use super::{Triangle, bounds};

/// In metres.
const LENS: f32 = 0.001;
const SAMPLED_FACES: usize = 192;
const RAYS: usize = 16;
/// A face is indoors if this many of its rays cross open space and then meet the model,
const ENCLOSED_RAYS: usize = 12;
/// and a model is a place if this share of its faces are.
const INDOOR_SHARE: f32 = 0.02;

/// Whether a model, at this scale, has room inside for a camera, and something there to see. `eyes`
/// are where cameras start in its space, which may be in less room, as in a cockpit.
pub(crate) fn has_an_inside(triangles: &[Triangle], scale: Vec3, eyes: &[Vec3]) -> bool {
    let is_roomy = (bounds(triangles).size() * scale).cmpge(PASSABLE).all();
    if !is_roomy && eyes.is_empty() {
        return false;
    }
    // A probe looks out of the backs of faces. So the model's are turned over, and each eye is a
    // tiny face.
    let turned = triangles.iter().map(Triangle::positions).map(|[a, b, c]| [a, c, b]);
    let lenses = eyes.iter().flat_map(|&eye| {
        let [right, up] = [Vec3::X, Vec3::Y].map(|axis| eye + LENS * axis / scale);
        [[eye, right, up], [eye, up, right]]
    });
    let faces = turned.chain(lenses).map(|corners| Face::plain(&corners.map(|it| it * scale)));
    let scene = Scene::of_one_mesh(faces.collect());
    let probe = Probe::new(&scene);
    let count_rays = |face: usize, counts: &dyn Fn(&Crossing) -> bool| {
        let ends = |ray: &Ray| {
            ray.crossings.iter().find(|it| it.face < triangles.len()).is_some_and(counts)
        };
        probe.behind(face).take(RAYS).filter(ends).count()
    };
    let is_within = |eye: usize| {
        let sides =
            [0, 1].map(|side| count_rays(triangles.len() + 2 * eye + side, &|it| !it.is_front));
        sides[0] + sides[1] > RAYS
    };
    let is_across_a_room = |it: &Crossing| {
        it.distance > PASSABLE.x / 2.0 && (!it.is_front || triangles[it.face].tag.two_sided)
    };
    let sampled = (0..triangles.len()).step_by(triangles.len().div_ceil(SAMPLED_FACES));
    let indoors = sampled.clone().filter(|&it| count_rays(it, &is_across_a_room) >= ENCLOSED_RAYS);
    (0..eyes.len()).any(is_within)
        || is_roomy && indoors.count() as f32 > INDOOR_SHARE * sampled.len() as f32
}
