//! Draws a scene twice, as the console sorts it and with a depth buffer, and compares the two.

use std::collections::BTreeMap;

use glam::{Mat4, Vec2, Vec3};
use greybox_order::{Piece, STEPS_PER_METRE, Scene};

const WIDTH: usize = 320;
const HEIGHT: usize = 240;
/// Of the default camera.
const FOCAL_LENGTH: f32 = 208.0;
const NEAR: f32 = 0.1;

/// A face in the world, as the console gets it.
#[derive(Clone)]
pub(crate) struct Drawn {
    /// The face of its mesh that it is all or part of.
    pub source: usize,
    pub corners: Vec<Vec3>,
    /// In metres.
    pub bias: f32,
    pub is_backing: bool,
    pub is_two_sided: bool,
    pub is_mover: bool,
}

/// With `ordered`, the scene's faces as it says, and otherwise as they came.
pub(crate) fn faces(scene: &Scene, ordered: Option<&[Vec<Piece>]>) -> Vec<Drawn> {
    let mut drawn = Vec::new();
    for placement in &scene.placements {
        let mesh = &scene.meshes[placement.mesh];
        let mut add = |face: usize, corners: Vec<Vec3>, bias: i16, is_backing: bool| {
            let mut corners: Vec<_> =
                corners.iter().map(|&it| placement.transform.transform_point3(it)).collect();
            if placement.transform.matrix3.determinant() < 0.0 {
                corners.reverse();
            }
            drawn.push(Drawn {
                source: face,
                corners,
                bias: f32::from(mesh[face].bias + bias) / STEPS_PER_METRE,
                is_backing,
                is_two_sided: mesh[face].is_two_sided,
                is_mover: false,
            });
        };
        let Some(ordered) = ordered else {
            for (index, face) in mesh.iter().enumerate() {
                add(index, face.corners.clone(), 0, face.is_backing);
            }
            continue;
        };
        for piece in &ordered[placement.mesh] {
            let own = &mesh[piece.face].corners;
            let corners = piece.corners.iter().map(|it| it.resolve(own, &|a, b| a.midpoint(*b)));
            add(piece.face, corners.collect(), piece.bias.into(), piece.is_backing);
        }
    }
    drawn
}

/// Which near faces are split.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Splitting {
    /// As the console does with plain colours.
    Backing,
    /// As it may with textures.
    All,
}

#[derive(Clone, Default, Debug)]
pub(crate) struct Tally {
    /// Pixels where there is scenery other than the ground, or a mover, to be seen.
    pub scenery: usize,
    pub mover: usize,
    /// Pixels that show the wrong face: of scenery for scenery, and those where a mover is one of the two.
    pub wrong_scenery: usize,
    pub wrong_mover: usize,
    /// The wrong pixels of scenery, by the source of the face that should show.
    pub covered: BTreeMap<usize, usize>,
}

#[derive(Clone, Copy)]
struct Pixel {
    depth: f32,
    face: usize,
    slot: i32,
    painted_depth: f32,
    painted_face: usize,
}

impl Tally {
    pub(crate) fn add_view(
        &mut self,
        faces: &[Drawn],
        eye: Vec3,
        target: Vec3,
        splitting: Splitting,
    ) {
        let view = Mat4::look_at_rh(eye, target, Vec3::Y);
        let empty =
            Pixel { depth: f32::MAX, face: 0, slot: i32::MAX, painted_depth: 0.0, painted_face: 0 };
        let mut pixels = vec![empty; WIDTH * HEIGHT];
        for (index, face) in faces.iter().enumerate() {
            let [a, b, c] = [0, 1, 2].map(|it| face.corners[it]);
            if !face.is_two_sided && (b - a).cross(c - a).dot(eye - a) <= 0.0 {
                continue;
            }
            let in_view = |&it| view.transform_point3(it) * Vec3::new(1.0, 1.0, -1.0);
            let mut waiting = vec![face.corners.iter().map(in_view).collect::<Vec<_>>()];
            while let Some(piece) = waiting.pop() {
                let mean = mean_depth(&piece);
                let farthest = piece.iter().map(|it| it.z).fold(f32::MIN, f32::max);
                if farthest < NEAR {
                    continue;
                }
                let splits = face.is_backing || splitting == Splitting::All;
                if splits && farthest - mean > (mean / 8.0).max(0.25) {
                    waiting.extend(halves(piece));
                    continue;
                }
                let key = if face.is_backing { farthest } else { mean } + face.bias;
                let slot = (key * STEPS_PER_METRE).floor().max(0.0) as i32;
                fill(&clipped(&piece), |at, depth| {
                    let pixel = &mut pixels[at];
                    if depth < pixel.depth {
                        (pixel.depth, pixel.face) = (depth, index);
                    }
                    // Within a slot, the worse order is taken.
                    if slot < pixel.slot || slot == pixel.slot && depth > pixel.painted_depth {
                        (pixel.slot, pixel.painted_depth, pixel.painted_face) =
                            (slot, depth, index);
                    }
                });
            }
        }
        for pixel in pixels.iter().filter(|it| it.depth < f32::MAX) {
            let (seen, painted) = (&faces[pixel.face], &faces[pixel.painted_face]);
            self.mover += usize::from(seen.is_mover);
            self.scenery += usize::from(!seen.is_mover && seen.bias < 3.0);
            if pixel.painted_depth > pixel.depth + 0.002 {
                self.wrong_mover += usize::from(seen.is_mover != painted.is_mover);
                if !seen.is_mover && !painted.is_mover {
                    self.wrong_scenery += 1;
                    *self.covered.entry(seen.source).or_default() += 1;
                }
            }
        }
    }

    /// In percent of the scenery's pixels.
    pub(crate) fn scenery_error(&self) -> f32 {
        100.0 * self.wrong_scenery as f32 / self.scenery.max(1) as f32
    }

    /// In percent of the mover's pixels.
    pub(crate) fn mover_error(&self) -> f32 {
        100.0 * self.wrong_mover as f32 / self.mover.max(1) as f32
    }
}

/// Of four corners. A triangle repeats the one that is nearest its middle.
fn mean_depth(piece: &[Vec3]) -> f32 {
    let sum: Vec3 = piece.iter().sum();
    let offset = |corner: &&Vec3| corner.distance(sum / 3.0);
    let nearest = piece.iter().min_by(|a, b| offset(a).total_cmp(&offset(b))).unwrap();
    (sum.z + if piece.len() == 3 { nearest.z } else { 0.0 }) / 4.0
}

/// Cut across the edge that spans the most depth.
fn halves(mut piece: Vec<Vec3>) -> [Vec<Vec3>; 2] {
    let sides = piece.len();
    let span = |edge: &usize| (piece[*edge].z - piece[(edge + 1) % sides].z).abs();
    let edge = (0..sides).max_by(|a, b| span(a).total_cmp(&span(b))).unwrap();
    piece.rotate_left(edge);
    let middle = piece[0].midpoint(piece[1]);
    match piece[..] {
        [a, b, c, d] => [vec![a, middle, c.midpoint(d), d], vec![middle, b, c, c.midpoint(d)]],
        _ => [vec![piece[0], middle, piece[2]], vec![middle, piece[1], piece[2]]],
    }
}

fn clipped(piece: &[Vec3]) -> Vec<Vec3> {
    let mut kept = Vec::new();
    for (index, &from) in piece.iter().enumerate() {
        let to = piece[(index + 1) % piece.len()];
        kept.extend((from.z >= NEAR).then_some(from));
        if (from.z >= NEAR) != (to.z >= NEAR) {
            kept.push(from.lerp(to, (NEAR - from.z) / (to.z - from.z)));
        }
    }
    kept
}

/// Calls `plot` with the index and depth of each pixel that a convex face covers.
fn fill(face: &[Vec3], mut plot: impl FnMut(usize, f32)) {
    let size = Vec2::new(WIDTH as f32, HEIGHT as f32);
    for index in 2..face.len() {
        let corners = [face[0], face[index - 1], face[index]];
        let [a, b, c] = corners.map(|it| it.truncate() / it.z * FOCAL_LENGTH + size / 2.0);
        let area = (b - a).perp_dot(c - a);
        let low = a.min(b).min(c).clamp(Vec2::ZERO, size).as_uvec2();
        let high = a.max(b).max(c).ceil().clamp(Vec2::ZERO, size).as_uvec2();
        for y in low.y..high.y {
            for x in low.x..high.x {
                let at = Vec2::new(x as f32 + 0.5, y as f32 + 0.5);
                let [a, b, c] = [a - at, b - at, c - at];
                let shares = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)) / area;
                if area.abs() > 1e-3 && shares.min_element() >= 0.0 {
                    let nearness = shares.dot(Vec3::from(corners.map(|it| it.z)).recip());
                    plot(y as usize * WIDTH + x as usize, nearness.recip());
                }
            }
        }
    }
}
