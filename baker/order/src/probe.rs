//! Single lines through a scene, for the baker's other questions about what can be seen.

use glam::{Vec3, Vec3A};

use crate::Scene;
use crate::sight::{UPWARD, dice, in_disc, towards_rim};
use crate::trace::Tracer;

/// In metres. A line starts this far before its face, to meet whatever lies flush against that.
const HEAD_START: f32 = 0.002;
/// In metres: farther than any scene reaches.
const ENDLESS: f32 = 1e5;

/// A scene, made ready for tracing.
pub struct Probe<'a>(Tracer<'a>);

/// A line out of the back of a face.
pub struct Ray {
    /// In the scene's space.
    pub origin: Vec3,
    /// A unit long.
    pub direction: Vec3,
    /// The other faces that it meets, the nearest first.
    pub crossings: Vec<Crossing>,
}

/// Where a [`Ray`] meets a face.
pub struct Crossing {
    /// An index into the scene's one mesh.
    pub face: usize,
    /// In metres along the ray.
    pub distance: f32,
    /// The ray sees the face's front.
    pub is_front: bool,
}

impl<'a> Probe<'a> {
    /// Builds a hierarchy over every mesh, so keep it for many questions.
    pub fn new(scene: &'a Scene) -> Self {
        Self(Tracer::new(scene))
    }

    /// Evenly spread lines out of the back of a face, in a scene of one mesh.
    pub fn behind(&self, face: usize) -> impl Iterator<Item = Ray> {
        let surface = &self.0.surfaces[face];
        let [a, b, c, _] = surface.corners;
        let back = (c - a).cross(b - a).try_normalize();
        let mut hits = Vec::new();
        (0..).map_while(move |number| {
            let (back, [u, v, spread, turn, ..]) = (back?, dice(face, number));
            let origin = towards_rim(surface, u, v);
            let direction = in_disc(back, spread, turn) + back * (1.0 - spread).sqrt();
            self.0.trace(origin, direction, -HEAD_START..ENDLESS, &mut hits);
            let crossings = hits.iter().filter(|hit| hit.face != face).map(|hit| Crossing {
                face: hit.face,
                distance: hit.distance,
                is_front: hit.is_front,
            });
            let (origin, direction) = (origin.into(), direction.into());
            Some(Ray { origin, direction, crossings: crossings.collect() })
        })
    }

    /// The floors that lie over or under a point: the placement and the height of each.
    pub fn floors(&self, point: Vec3) -> Vec<(usize, f32)> {
        let mut hits = Vec::new();
        self.0.trace(point.into(), Vec3A::NEG_Y, -ENDLESS..ENDLESS, &mut hits);
        let floors = hits.iter().filter(|hit| hit.is_front && hit.normal.y >= UPWARD);
        floors.map(|hit| (hit.placement, point.y - hit.distance)).collect()
    }
}
