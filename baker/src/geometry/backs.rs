//! The backs of double-sided faces.
//!
//! Exporters call every material double-sided unless told otherwise, which would double the work of
//! drawing. So a face keeps its back only if a camera could see that.

use std::collections::{HashMap, HashSet};

use glam::{Vec3, Vec3Swizzles};
use greybox_order::{Crossing, Face, Probe, Ray, Scene};
use rayon::prelude::*;

use super::islands::islands;
use super::{Bounds, Polygon, Triangle, point_key};
use crate::cache::Cache;

/// In metres. A part this large may be a room, and be seen from inside.
const ROOMY: Vec3 = Vec3::new(2.0, 1.5, 2.0);
/// So may one this large, if it has a way in.
pub(super) const PASSABLE: Vec3 = Vec3::new(0.8, 1.5, 0.8);
/// In metres. A camera does not get between a back and a front that are closer than this.
const CREVICE: f32 = 0.5;
/// In metres: how far past a model's outline a line may reach its base and still be under it.
const BASE_MARGIN: f32 = 0.05;
/// Ground covers at least this share of its own area, as seen from above.
const GROUND_COVER: f32 = 0.75;
/// How many lines are sent out of the back of a face before it counts as hidden.
const RAYS: usize = 32;
/// Of those, this many must cross open space within the model, since one may stray where parts overlap.
const RAYS_THROUGH_SPACE: usize = 6;

/// What keeps a camera from getting under a model. Each does more than the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Footing {
    /// It hangs, leans or moves.
    None,
    /// It stands on a floor, or is sunk in one.
    Floor,
    /// Nothing in the scene is lower.
    Lowest,
}

/// How a scene shows a model, taking all of its uses together.
pub(crate) struct Exposure {
    /// The most that it is enlarged by.
    pub scale: Vec3,
    pub footing: Footing,
    /// Its bones move, so a part hides only what follows the same bone.
    pub is_posed: bool,
    /// Where cameras and players start within its bounds, in its own space.
    pub eyes: Vec<Vec3>,
}

/// Faces that are joined through their corners.
struct Island {
    bounds: Bounds,
    volume: f32,
    area: f32,
    /// The area that faces up, less that which faces down.
    cover: f32,
    is_open: bool,
    holds_an_eye: bool,
}

impl Island {
    fn is_roomy(&self) -> bool {
        self.holds_an_eye || self.bounds.size().cmpge(ROOMY).all()
    }
}

/// Makes those of a model's opaque triangles one-sided whose backs never show.
pub(crate) fn drop_hidden_backs(triangles: &mut [Triangle], exposure: &Exposure, cache: &Cache) {
    let Exposure { scale, footing, is_posed, ref eyes } = *exposure;
    let corners: Vec<_> = triangles.iter().map(|it| it.positions().map(|it| it * scale)).collect();
    let sides_and_bones = triangles.iter().map(|it| (it.tag.two_sided, it.corners[0].bone));
    let points: Vec<_> = corners.as_flattened().iter().copied().map(point_key).collect();
    let eyes: Vec<_> = eyes.iter().map(|&eye| point_key(eye * scale)).collect();
    let kept = cache.get(
        "hidden backs",
        (&points, Vec::from_iter(sides_and_bones), footing, is_posed, eyes),
        || {
            let seen = Model::new(triangles, &corners, exposure).backs_in_sight();
            // A few lines may all have missed a gap that a neighbour's found.
            let of_seen = points.chunks(3).zip(seen).filter(|(_, is_seen)| *is_seen);
            let of_seen: HashSet<_> = of_seen.flat_map(|(points, _)| points).collect();
            Vec::from_iter(
                points.chunks(3).map(|points| points.iter().any(|it| of_seen.contains(it))),
            )
        },
    );
    for (triangle, is_kept) in triangles.iter_mut().zip(kept) {
        triangle.tag.two_sided &= is_kept;
    }
}

struct Model<'a> {
    triangles: &'a [Triangle],
    /// By triangle, in metres.
    corners: &'a [[Vec3; 3]],
    island_of: Vec<u32>,
    islands: HashMap<u32, Island>,
    bounds: Bounds,
    exposure: &'a Exposure,
}

impl<'a> Model<'a> {
    fn new(triangles: &'a [Triangle], corners: &'a [[Vec3; 3]], exposure: &'a Exposure) -> Self {
        let island_of = islands(triangles, |_, corner| point_key(corner.position));
        let (mut islands, mut balance) = (HashMap::new(), HashMap::new());
        for (&[a, b, c], &number) in corners.iter().zip(&island_of) {
            let island = islands.entry(number).or_insert(Island {
                bounds: Bounds::point(a),
                volume: 0.0,
                area: 0.0,
                cover: 0.0,
                is_open: false,
                holds_an_eye: false,
            });
            let area = (b - a).cross(c - a) / 2.0;
            island.bounds = island.bounds.union(Bounds::of([a, b, c]));
            island.volume += area.dot(a) / 3.0;
            island.area += area.length();
            island.cover += area.y;
            for [from, to] in [[a, b], [b, c], [c, a]].map(|ends| ends.map(point_key)) {
                let edge = (number, from.min(to), from.max(to));
                *balance.entry(edge).or_insert(0) += from.cmp(&to) as i32;
            }
        }
        for ((number, ..), _) in balance.into_iter().filter(|&(_, unmatched)| unmatched != 0) {
            islands.entry(number).and_modify(|island| island.is_open = true);
        }
        for island in islands.values_mut() {
            let holds = |&eye: &Vec3| island.bounds.holds(Bounds::point(eye * exposure.scale));
            island.holds_an_eye = exposure.eyes.iter().any(holds);
        }
        let bounds = Bounds::of(corners.as_flattened().iter().copied());
        Self { triangles, corners, island_of, islands, bounds, exposure }
    }

    fn island(&self, triangle: usize) -> &Island {
        &self.islands[&self.island_of[triangle]]
    }

    /// By triangle.
    fn backs_in_sight(&self) -> Vec<bool> {
        let scene = Scene::of_one_mesh(self.corners.iter().map(|it| Face::plain(it)).collect());
        let probe = Probe::new(&scene);
        let is_seen = |triangle: usize| {
            let island = self.island(triangle);
            let is_solid = !island.is_open && island.volume > 0.0 && !island.is_roomy();
            let mut evidence = 0;
            let settles_it = |ray: Ray| {
                evidence += self.evidence_of_an_eye(triangle, &ray);
                evidence >= RAYS_THROUGH_SPACE
            };
            self.triangles[triangle].tag.two_sided
                && !is_solid
                && probe.behind(triangle).take(RAYS).any(settles_it)
        };
        let seen: Vec<_> = (0..self.triangles.len()).into_par_iter().map(is_seen).collect();
        // Few lines from the middle of a tunnel find its ends.
        let entered = seen.iter().zip(&self.island_of).filter(|it| *it.0).map(|it| it.1);
        let passages: HashSet<_> =
            entered.filter(|it| self.is_passage(&self.islands[*it])).collect();
        seen.iter()
            .zip(&self.island_of)
            .map(|(&it, island)| it || passages.contains(island))
            .collect()
    }

    fn is_passage(&self, island: &Island) -> bool {
        island.bounds.size().cmpge(PASSABLE).all() && !self.is_bedrock(island)
    }

    fn is_bedrock(&self, island: &Island) -> bool {
        self.exposure.footing == Footing::Lowest
            && island.cover >= GROUND_COVER * island.area
            && island.bounds.min.y <= self.bounds.min.y + CREVICE
    }

    /// How much a ray out of a triangle's back suggests that a camera could see that back. A ray
    /// that crosses open space within the model counts as 1.
    fn evidence_of_an_eye(&self, triangle: usize, ray: &Ray) -> usize {
        let island = self.island(triangle);
        match self.stop(triangle, ray) {
            Some(front) if front.is_front => usize::from(front.distance > CREVICE),
            _ if self.is_bedrock(island) => 0,
            Some(back) => usize::from(island.is_roomy() || self.island(back.face).is_roomy()),
            None if self.exposure.footing != Footing::None && self.ends_in_base(island, ray) => 0,
            None => RAYS_THROUGH_SPACE,
        }
    }

    /// The face that ends a line.
    fn stop<'r>(&self, triangle: usize, ray: &'r Ray) -> Option<&'r Crossing> {
        // From beyond a face, a camera sees its other side, which a one-sided face may lack.
        let is_opaque = |it: &&Crossing| !it.is_front || self.triangles[it.face].tag.two_sided;
        let bone = |triangle: usize| self.triangles[triangle].corners[0].bone;
        let stays = |it: &&Crossing| !self.exposure.is_posed || bone(it.face) == bone(triangle);
        let mut crossings = ray.crossings.iter().filter(is_opaque).filter(stays);
        let first = crossings.next()?;
        // Inside a wall, a line meets the front of a brick that is sunk in it, and then the wall.
        let host = crossings.find(|it| self.island_of[it.face] != self.island_of[first.face]);
        Some(host.filter(|host| first.is_front && !host.is_front).unwrap_or(first))
    }

    /// Whether a line that leaves the model does so through its base, with no room for a camera.
    fn ends_in_base(&self, island: &Island, ray: &Ray) -> bool {
        let height = ray.origin.y - self.bounds.min.y;
        let end = ray.origin - ray.direction * (height / ray.direction.y);
        let room = island.bounds.size().with_y(height);
        let outline = Bounds { min: self.bounds.min.with_y(end.y), max: self.bounds.max };
        ray.direction.y < 0.0
            && outline.gap(Bounds::point(end)) <= BASE_MARGIN
            && !island.holds_an_eye
            && (room.xz().cmplt(ROOMY.xz()).any() || room.y < CREVICE)
    }
}

/// Gives each two-sided triangle a twin that faces, and is lit from, the other way.
pub(crate) fn with_backs(triangles: &[Triangle]) -> Vec<Triangle> {
    let two_sided = triangles.iter().filter(|triangle| triangle.tag.two_sided);
    // They have another tag, so that no front is paired with a back.
    let backs = two_sided.filter_map(|&it| Polygon::from(it).back().triangles().next());
    triangles.iter().copied().chain(backs).collect()
}
