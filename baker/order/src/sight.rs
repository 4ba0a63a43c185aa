//! Lines of sight, and the overlaps that they find.

use std::f32::consts::TAU;

use glam::Vec3A;

use crate::trace::{Hit, Surface, Tracer};

/// In metres: faces farther apart than this along a line sort rightly by themselves.
const RANGE: f32 = 4.0;
/// A line that meets more faces than this is in a heap that has no order to find.
const MOST_HITS: usize = 128;
/// In metres: a face counts as seen in full if a camera has this much room in front of it,
const ROOM_FOR_EYE: f32 = 1.5;
/// and not at all with less than this.
const LEAST_ROOM: f32 = 0.4;
/// In metres: how far above a floor cameras usually are, and characters at most.
const LOWEST_EYE: f32 = 0.8;
const HIGHEST_EYE: f32 = 8.0;
const MOVER_HEIGHT: f32 = 2.0;
/// What a view counts for from anywhere else.
const UNLIKELY_VIEW: f32 = 0.1;
/// The tangent of the widest angle between a line of sight and the camera's axis.
const WIDEST_VIEW: f32 = 0.95;
/// In metres: how far furniture may be pushed into a wall, and how much of it must stay outside.
const MOST_SUNK: f32 = 0.2;
const LEAST_STANDING_OUT: f32 = 0.02;
/// In metres: more than any error of rounding.
const NUDGE: f32 = 0.01;
/// The console splits a near backing face until its pieces span a quarter of their distance, or
/// this many metres. Lines allow for that span and for up to this many doublings of it.
const LEAST_SPLIT_SPAN: f32 = 0.5;
const SPLIT_SPAN_DOUBLINGS: f32 = 3.5;
/// The least upward part of a floor's normal.
pub(crate) const UPWARD: f32 = 0.7;
/// In metres: how far the key of a mover's face may stray from its depth.
const MOVER_SPREAD: f32 = 0.1;
/// In metres: how far a mover keeps from a wall, and how far the key of its shadow may lie beyond
/// the ground.
const MOVER_CLEARANCE: f32 = 0.1;
const SHADOW_SPREAD: f32 = 0.45;

/// What a mover counts for in each metre in front of a face, and behind it. Being covered by the
/// scenery looks worse than showing through it, so the first counts for more.
const MOVERS_IN_FRONT: f32 = 0.016;
const MOVERS_BEHIND: f32 = 0.008;
/// But nobody should be seen through a wall: an upright face of this many square metres.
const MOVERS_BEHIND_WALL: f32 = 0.06;
const WALL_AREA: f32 = 0.5;
/// Characters and their shadows are always on the ground.
const MOVERS_ON_GROUND: f32 = 1.0;
/// Only one line in this many looks for movers.
const LINES_PER_MOVER: u32 = 3;

/// One of two things that overlap.
#[derive(Clone, Copy)]
pub(crate) enum Side {
    Face(Spot),
    /// Something that moves, such as a character, with the key nearest the face that it may have.
    Mover {
        key: f32,
    },
}

#[derive(Clone, Copy)]
pub(crate) struct Spot {
    pub placement: u32,
    pub face: u32,
    /// In the mesh.
    pub point: glam::Vec3,
    /// From the line's origin, along the camera's axis.
    pub depth: f32,
}

/// How the camera that a line comes from is held.
#[derive(Clone, Copy)]
pub(crate) struct View {
    pub forward: glam::Vec3,
    /// The console splits near faces until their pieces span at most this depth: first for a face
    /// that sorts by its middle, then for one that is backing.
    pub split_spans: [f32; 2],
}

pub(crate) struct Overlap {
    pub near: Side,
    pub far: Side,
    pub view: View,
    /// How likely the view is, and how much it matters.
    pub importance: f32,
}

/// A number from 0 to 1 that looks random.
pub(crate) fn scatter(first: u32, second: u32) -> f32 {
    let mut bits = (u64::from(first) << 32 | u64::from(second)).wrapping_add(0x9E37_79B9_7F4A_7C15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    (bits >> 40) as f32 / (1 << 24) as f32
}

/// Numbers from 0 to 1 for one of a face's lines. They spread more evenly than random ones.
pub(crate) fn dice(face: usize, number: u32) -> [f32; 10] {
    const PRIMES: [f64; 10] = [2.0, 3.0, 5.0, 7.0, 11.0, 13.0, 17.0, 19.0, 23.0, 29.0];
    std::array::from_fn(|index| {
        let start = f64::from(scatter(face as u32, 1 + index as u32));
        let value = start + f64::from(number) * PRIMES[index].sqrt();
        (value - f64::from(value as u32)) as f32
    })
}

/// A vector at right angles to `axis`, in the unit disc.
pub(crate) fn in_disc(axis: Vec3A, radius_squared: f32, turn: f32) -> Vec3A {
    let ((across, up), (sin, cos)) = (axis.any_orthonormal_pair(), (TAU * turn).sin_cos());
    (across * cos + up * sin) * radius_squared.sqrt()
}

/// A point of a face, from two numbers from 0 to 1. Points crowd towards its edges and corners,
/// where the slight overlaps are and where keys are most misleading.
pub(crate) fn towards_rim(surface: &Surface, u: f32, v: f32) -> Vec3A {
    // A line through the very edge might miss the face.
    const INSET: f32 = 0.001;
    let [a, b, c, d] = surface.corners;
    if surface.face.corners.len() == 4 {
        let share = |it: f32| (it * it + INSET) / (it * it + (1.0 - it) * (1.0 - it) + 2.0 * INSET);
        let (u, v) = (share(u), share(v));
        return a.lerp(b, u).lerp(d.lerp(c, u), v);
    }
    let (u, v) = if u + v > 1.0 { (1.0 - u, 1.0 - v) } else { (u, v) };
    let even = Vec3A::new(1.0 - u - v, u, v);
    let shares = even * even + INSET;
    (a * shares.x + b * shares.y + c * shares.z) / shares.element_sum()
}

struct Line {
    /// On the face that it was sent through.
    origin: Vec3A,
    /// Away from the camera.
    direction: Vec3A,
    view: View,
    /// Of that face, towards the camera.
    normal: Vec3A,
}

impl Line {
    fn at(&self, distance: f32) -> Vec3A {
        self.origin + self.direction * distance
    }

    fn depth(&self, distance: f32) -> f32 {
        distance * self.direction.dot(self.view.forward.into())
    }
}

/// Follows one line at a time.
pub(crate) struct Looker<'a> {
    tracer: &'a Tracer<'a>,
    hits: Vec<Hit>,
    /// What a shorter line, sent to check something, has met.
    probed: Vec<Hit>,
    found: Vec<Overlap>,
    /// How many faces its lines have met.
    pub crossings: usize,
}

impl<'a> Looker<'a> {
    pub(crate) fn new(tracer: &'a Tracer<'a>) -> Self {
        Self { tracer, hits: Vec::new(), probed: Vec::new(), found: Vec::new(), crossings: 0 }
    }

    /// What one of a face's lines finds.
    pub(crate) fn look(&mut self, face: usize, number: u32) -> impl Iterator<Item = Overlap> {
        self.follow(face, number);
        self.found.drain(..)
    }

    fn follow(&mut self, face: usize, number: u32) {
        let Some((placement, line)) = self.aim(face, number) else { return };
        let distances = -RANGE - ROOM_FOR_EYE..RANGE;
        self.tracer.trace(line.origin, line.direction, distances, &mut self.hits);
        self.crossings += self.hits.len();
        if self.hits.len() > MOST_HITS {
            return;
        }
        let is_own = |hit: &Hit| (hit.placement, hit.face) == (placement, face) && hit.is_front;
        let Some(own) = self.hits.iter().position(is_own) else { return };

        for near in 0..own {
            if self.hits[near].distance > -RANGE && self.hides(near, own, &line) {
                let importance = self.importance(near, &line);
                self.add(self.side(near, &line), self.side(own, &line), &line, importance);
            }
        }
        let importance = self.importance(own, &line);
        if importance == 0.0 {
            return;
        }
        let side = self.side(own, &line);
        for far in own + 1..self.hits.len() {
            if self.hides(own, far, &line) {
                self.add(side, self.side(far, &line), &line, importance);
            }
        }
        if number.is_multiple_of(LINES_PER_MOVER) {
            self.add_movers(own, &line, importance * LINES_PER_MOVER as f32);
        }
    }

    /// Adds the nearest that a mover may come to a hit, from in front and from behind.
    fn add_movers(&mut self, hit: usize, line: &Line, importance: f32) {
        let (key, chance) = match line.normal.y >= UPWARD && !self.tracer.scene.moves {
            true if self.is_ground(hit) => (SHADOW_SPREAD, MOVERS_ON_GROUND),
            true => (MOVER_SPREAD, MOVERS_IN_FRONT),
            false => {
                let clearance = line.depth(MOVER_CLEARANCE / self.hits[hit].cosine);
                (MOVER_SPREAD - clearance, MOVERS_IN_FRONT)
            }
        };
        let side = self.side(hit, line);
        self.add(Side::Mover { key }, side, line, importance * chance);
        if let Some(distance) = self.room_behind(hit, line) {
            let mover = Side::Mover { key: line.depth(distance) };
            let area = self.tracer.surfaces[self.hits[hit].face].area;
            // Nobody is meant to be behind a face that has no other side.
            let has_back = self.face(hit).is_two_sided || self.is_solid(hit);
            let is_wall = has_back && area >= WALL_AREA && line.normal.y.abs() < UPWARD;
            let chance = if is_wall { MOVERS_BEHIND_WALL } else { MOVERS_BEHIND };
            self.add(side, mover, line, importance * chance);
        }
    }

    fn aim(&self, face: usize, number: u32) -> Option<(usize, Line)> {
        let [u, v, tilt, turn, stray, stray_turn, distance, split, side, copy] = dice(face, number);
        let surface = &self.tracer.surfaces[face];
        let copies = &self.tracer.placements_of[surface.mesh];
        let placement = *copies.get((copy * copies.len() as f32) as usize)?;

        let [a, b, c, d] = surface.corners;
        let transform = self.tracer.scene.placements[placement].transform;
        let origin = transform.transform_point3a(towards_rim(surface, u, v));
        let normal = self.tracer.to_local[placement].matrix3.transpose() * (c - a).cross(d - b);
        let is_turned = surface.face.is_two_sided && side < 0.5;
        let normal = if is_turned { -normal } else { normal }.try_normalize()?;

        // Directions are as likely as the face looks large from them.
        let direction = -(in_disc(normal, tilt, turn) + normal * (1.0 - tilt).sqrt());
        let forward = (direction + in_disc(direction, stray, stray_turn) * WIDEST_VIEW).normalize();
        // The order must hold whether or not the camera is near enough for faces to be split.
        let span = LEAST_SPLIT_SPAN * (SPLIT_SPAN_DOUBLINGS * distance).exp2();
        let split_spans = [if split < 0.3 { span } else { f32::INFINITY }, span];
        let view = View { forward: forward.into(), split_spans };
        Some((placement, Line { origin, direction, view, normal }))
    }

    fn add(&mut self, near: Side, far: Side, line: &Line, importance: f32) {
        if importance > 0.0 {
            self.found.push(Overlap { near, far, view: line.view, importance });
        }
    }

    fn side(&self, hit: usize, line: &Line) -> Side {
        let Hit { placement, face, distance, .. } = self.hits[hit];
        Side::Face(Spot {
            placement: placement as u32,
            face: face as u32,
            point: self.tracer.to_local[placement].transform_point3a(line.at(distance)).into(),
            depth: line.depth(distance),
        })
    }

    fn face(&self, hit: usize) -> &'a crate::Face {
        self.tracer.surfaces[self.hits[hit].face].face
    }

    /// The baker sorts the ground as if it were farther away.
    fn is_ground(&self, hit: usize) -> bool {
        self.face(hit).bias > 0 && !self.face(hit).is_pinned
    }

    /// Whether the line passes into a solid there, or through a wall that has no other side.
    fn is_entry(&self, hit: usize) -> bool {
        self.hits[hit].is_front && !self.face(hit).is_two_sided && !self.face(hit).is_see_through
    }

    /// Whether the line passes into a solid there, and out of it at the next hit.
    fn is_solid(&self, hit: usize) -> bool {
        self.is_entry(hit) && self.hits.get(hit + 1).is_some_and(|it| !it.is_front)
    }

    /// Whether one hit has to be drawn over a later one.
    fn hides(&mut self, near: usize, far: usize, line: &Line) -> bool {
        let (first, second) = (&self.hits[near], &self.hits[far]);
        if !first.is_front || !second.is_front {
            return false;
        }
        let is_tie = (second.rank - first.rank) * first.cosine < 0.0001;
        let is_overruled = self.face(near).is_pinned && self.face(near).bias > 0
            || self.face(far).is_pinned && self.face(far).bias < 0;
        !is_tie && !is_overruled && !self.is_sunk(near, far, line)
    }

    /// Whether `far` is on the end of a face that is sunk into the ground at `near`, or a little
    /// way into something larger. It is better that the end shows than that the rest is covered.
    fn is_sunk(&mut self, near: usize, far: usize, line: &Line) -> bool {
        let (host, guest) = (&self.hits[near], &self.hits[far]);
        let is_shallow = (guest.distance - host.distance) * host.cosine < MOST_SUNK;
        let is_smaller = self.face(far).object_size < self.face(near).object_size;
        let transform = self.tracer.scene.placements[guest.placement].transform;
        let stands_out = |&corner: &Vec3A| {
            let offset = transform.transform_point3a(corner) - line.at(host.distance);
            offset.dot(host.normal) > LEAST_STANDING_OUT
        };
        let is_ground = self.is_ground(near);
        (is_ground || is_shallow && is_smaller && self.is_entry(near))
            && self.hits[near..far].iter().all(|hit| hit.is_front)
            && self.tracer.surfaces[guest.face].corners.iter().any(stands_out)
            && (is_ground || self.pierces(*guest, *host, line))
    }

    /// Whether the host's surface goes on behind the guest's face, and does not just end on it as
    /// the back of a chair does on its seat.
    fn pierces(&mut self, guest: Hit, host: Hit, line: &Line) -> bool {
        let start = line.at(guest.distance) - guest.normal * NUDGE;
        let outwards = host.normal.reject_from_normalized(guest.normal).normalize_or(host.normal);
        let gap = (line.at(host.distance) - start).dot(host.normal) / outwards.dot(host.normal);
        self.tracer.trace(start, outwards, gap - NUDGE..gap + NUDGE, &mut self.probed);
        self.probed.iter().any(|hit| hit.normal.dot(host.normal) < -0.9)
    }

    /// How likely it is that a camera on the line sees a hit.
    fn importance(&mut self, hit: usize, line: &Line) -> f32 {
        let distance = self.hits[hit].distance;
        let blocker = (0..hit).rfind(|&it| !self.face(it).is_see_through);
        let room = match blocker {
            Some(blocker) if self.is_entry(blocker) => return 0.0,
            Some(blocker) => (distance - self.hits[blocker].distance).min(ROOM_FOR_EYE),
            None => ROOM_FOR_EYE,
        };
        if room <= LEAST_ROOM {
            return 0.0;
        }
        let view = self.chance_of_eye(distance - 0.9 * room, line);
        let cover = if self.face(hit).is_see_through { 0.5 } else { 1.0 };
        view * cover * (room - LEAST_ROOM) / (ROOM_FOR_EYE - LEAST_ROOM)
    }

    /// The distance to the first place behind a hit where a mover could be.
    fn room_behind(&mut self, hit: usize, line: &Line) -> Option<f32> {
        let end_of = |hit: usize| self.hits.get(hit + 1).map_or(RANGE, |it| it.distance);
        let is_roomy = |&hit: &usize| end_of(hit) - self.hits[hit].distance > 2.0 * LEAST_ROOM;
        let start =
            self.hits[(hit..self.hits.len()).filter(is_roomy).find(|&it| !self.is_solid(it))?];
        let is_likely = self.tracer.scene.moves
            || self.height(line.at(start.distance + LEAST_ROOM), MOVER_HEIGHT).is_some();
        is_likely.then_some(start.distance + MOVER_CLEARANCE / start.cosine)
    }

    /// How likely a camera is to be at a distance along a line.
    fn chance_of_eye(&mut self, distance: f32, line: &Line) -> f32 {
        let usualness = match self.tracer.scene.moves {
            // What moves is mostly upright, and is mostly seen from above.
            true => 1.0 - 4.0 * line.direction.y,
            false => {
                let height = self.height(line.at(distance), HIGHEST_EYE);
                // A line that runs downwards can come from as high as need be.
                let is_downwards = line.direction.y < 0.0;
                height.map_or(0.0, |it| if is_downwards { 1.0 } else { (it / LOWEST_EYE).powi(2) })
            }
        };
        usualness.clamp(UNLIKELY_VIEW, 1.0)
    }

    /// Of a point above its floor, if that is at most `most`.
    fn height(&mut self, point: Vec3A, most: f32) -> Option<f32> {
        self.tracer.trace(point, Vec3A::NEG_Y, 0.0..most, &mut self.probed);
        self.probed.first().filter(|hit| hit.is_front).map(|hit| hit.distance)
    }
}
