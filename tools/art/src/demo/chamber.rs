//! Rooms with doorways. Each builds its own half of the wall, which is a metre thick.

use glam::{Vec3, Vec3Swizzles, vec3};
use serde_json::json;

use super::level::{Level, baked};
use super::props::DOOR;
use crate::mesh::{Mesh, Paint};

const HALF_WALL: f32 = 0.5;
/// The metres that a texture covers.
const REPEAT: f32 = 2.0;

pub(crate) struct Chamber {
    pub name: &'static str,
    pub min: Vec3,
    pub max: Vec3,
    /// The middle of each doorway's threshold.
    pub doors: Vec<Vec3>,
    pub walls: Paint,
    pub floor: Option<Paint>,
    pub ceiling: Option<Paint>,
}

/// A rectangle that faces along `across` × `up`, in faces that are small where the camera comes
/// near: drawing more of them costs less than splitting large ones.
pub(crate) fn tiles(mesh: &mut Mesh, corner: Vec3, across: Vec3, up: Vec3) {
    let is_ceiling = across.cross(up).y < 0.0;
    let tile = |side: Vec3| if is_ceiling || side.y != 0.0 { 2.0 } else { 1.0 };
    let [columns, rows] = [across, up].map(|side| (side.length() / tile(side)).round().max(1.0));
    let (across, up) = (across / columns, up / rows);
    for (column, row) in
        (0..columns as u8).flat_map(|column| (0..rows as u8).map(move |row| (column, row)))
    {
        mesh.panel(corner + across * f32::from(column) + up * f32::from(row), across, up);
    }
}

/// The top of a box, to walk on.
pub(crate) fn paving(level: &mut Level, mesh: &mut Mesh, [min, max]: [Vec3; 2]) {
    tiles(mesh, vec3(min.x, max.y, max.z), Vec3::X * (max.x - min.x), Vec3::Z * (min.z - max.z));
    level.volume("Floor-colonly", [min, max], json!({}));
}

/// Steps that go down towards −Z, from the top near edge of the box to its bottom far edge.
pub(crate) fn stairs(level: &mut Level, mesh: &mut Mesh, [min, max]: [Vec3; 2]) {
    let steps = ((max.y - min.y) / 0.25).round();
    let (width, step) = (Vec3::X * (max.x - min.x), (min - max) / steps);
    for index in 0..steps as u8 {
        let edge =
            vec3(min.x, max.y + step.y * f32::from(index), max.z + step.z * f32::from(index));
        let tread = edge + Vec3::Y * step.y;
        tiles(mesh, edge, width, Vec3::Y * step.y);
        tiles(mesh, tread, width, Vec3::Z * step.z);
        level.volume("Step-colonly", [tread + vec3(0.0, -1.0, step.z), tread + width], json!({}));
    }
}

impl Chamber {
    pub(crate) fn build(&self, level: &mut Level) {
        let (min, max, size) = (self.min, self.max, self.max - self.min);
        let mesh =
            |paint: &Option<Paint>| Mesh::new(paint.clone().unwrap_or(self.walls.clone()), REPEAT);
        let (mut walls, mut floor, mut ceiling) =
            (mesh(&None), mesh(&self.floor), mesh(&self.ceiling));
        if self.floor.is_some() {
            paving(level, &mut floor, [min - Vec3::Y, max.with_y(min.y)]);
        }
        if self.ceiling.is_some() {
            tiles(&mut ceiling, min.with_y(max.y), Vec3::X * size.x, Vec3::Z * size.z);
            level.volume("Ceiling-colonly", [min.with_y(max.y), max + Vec3::Y], json!({}));
        }
        for (corner, along) in [
            (min, Vec3::X * size.x),
            (min + Vec3::X * size.x, Vec3::Z * size.z),
            (max.with_y(min.y), Vec3::NEG_X * size.x),
            (min + Vec3::Z * size.z, Vec3::NEG_Z * size.z),
        ] {
            self.wall(level, [&mut walls, &mut floor], corner, along);
        }
        // Corners gather shade.
        for vertex in
            [&mut walls, &mut floor, &mut ceiling].into_iter().flat_map(|it| &mut it.vertices)
        {
            let sides = (vertex.position - min).min(max - vertex.position).cmplt(Vec3::splat(0.01));
            vertex.color = Vec3::splat(if sides.bitmask().count_ones() > 1 { 0.5 } else { 1.0 });
        }
        level.props(
            &format!("{} shell-nocol", self.name),
            &[walls, floor, ceiling],
            &baked(),
            &[Default::default()],
        );
        let headroom = if self.ceiling.is_some() { 0.0 } else { 10.0 };
        level.volume(
            &format!("{}-room", self.name),
            [min - HALF_WALL, max + HALF_WALL + Vec3::Y * headroom],
            json!({}),
        );
    }

    /// Seen from inside, it runs from `corner` to the right.
    fn wall(&self, level: &mut Level, [walls, floor]: [&mut Mesh; 2], corner: Vec3, along: Vec3) {
        let ((right, length), height) = (along.normalize_and_length(), self.max.y - self.min.y);
        let out = Vec3::Y.cross(right) * HALF_WALL;
        let mut piece =
            |walls: &mut Mesh, [from, to]: [f32; 2], [low, high]: [f32; 2], is_drawn: bool| {
                let (start, across, up) = (
                    corner + right * from + Vec3::Y * low,
                    right * (to - from),
                    Vec3::Y * (high - low),
                );
                if to > from && high > low {
                    let end = start + across + up + out;
                    level.volume("Wall-colonly", [start.min(end), start.max(end)], json!({}));
                    if is_drawn {
                        tiles(walls, start, across, up);
                    }
                }
            };
        let mut done = 0.0;
        let is_here = |door: &&Vec3| {
            ((**door - corner).xz().dot(out.xz()) - HALF_WALL * HALF_WALL).abs() < 0.01
        };
        for door in self.doors.iter().filter(is_here) {
            let (middle, sill) = ((door - corner).dot(right), door.y - corner.y);
            let span = [middle - DOOR.x, middle + DOOR.x];
            piece(walls, [done, span[0]], [0.0, height], true);
            piece(walls, span, [sill + DOOR.y, height], true);
            piece(walls, span, [sill - 1.0, sill], false);
            let (left, across, up) =
                (door - out - right * DOOR.x, right * 2.0 * DOOR.x, Vec3::Y * DOOR.y);
            walls.panel(left, out, up).panel(left + across + out, -out, up).panel(
                left + up,
                out,
                across,
            );
            floor.panel(left, across, out);
            done = span[1];
        }
        piece(walls, [done, length], [0.0, height], true);
    }
}
