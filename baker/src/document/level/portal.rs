//! Portals, and the rooms that they join.

use std::cmp::Ordering;

use glam::{Affine3A, Mat4, Quat, Vec3};
use serde_json::{Value, json};

use super::numbers;
use super::role::{self, Role};
use crate::geometry::Bounds;
use crate::import::LevelNode;

/// Each room's path, since the instances of a collection repeat its name, and its box in the level.
#[derive(Default)]
pub(super) struct Rooms(Vec<(String, Bounds)>);

impl Rooms {
    pub(super) fn add(&mut self, node: &LevelNode, parent: Mat4, folder: &str) {
        let (world, path) = (parent * node.transform(), format!("{folder}{}", role::name(node)));
        node.children.iter().for_each(|child| self.add(child, world, &format!("{path}/")));
        if Role::of(node) == Some(Role::Room) {
            self.0.push((path, role::volume(node).transformed(Affine3A::from_mat4(world))));
        }
    }

    /// The component, and the change to its node's transform that it needs. It lies across the
    /// thinnest side of its volume, between the rooms on either side of that, if there are two.
    pub(super) fn portal(&self, node: &LevelNode, world: Mat4) -> (Value, Mat4) {
        let volume = role::volume(node);
        let size = volume.size();
        let lengths = Vec3::from([0, 1, 2].map(|axis| world.col(axis).length() * size[axis]));
        let (turn, size) = match lengths.min_element() {
            least if least == lengths.z => (Quat::IDENTITY, [size.x, size.y]),
            least if least == lengths.x => {
                (Quat::from_rotation_arc(Vec3::Z, Vec3::X), [size.z, size.y])
            }
            _ => (Quat::from_rotation_arc(Vec3::Z, Vec3::Y), [size.x, size.z]),
        };
        let change = Mat4::from_rotation_translation(turn, volume.center());
        let placed = world * change;
        let (middle, forward) = (placed.w_axis.truncate(), placed.z_axis.truncate());
        let step = forward.normalize_or_zero() / 2.0;
        let from = self.nearest(middle + step, None);
        let mut portal = json!({"size": numbers(size)});
        if let Some((from, to)) = from.zip(self.nearest(middle - step, from)) {
            (portal["from"], portal["to"]) = (json!(from), json!(to));
        }
        (portal, change)
    }

    fn nearest(&self, point: Vec3, but: Option<&String>) -> Option<&String> {
        // Of two rooms that hold the point, the smaller is meant.
        let score =
            |Bounds { min, max }| (point.distance(point.max(min).min(max)), min.distance(max));
        let rooms = self.0.iter().filter(|it| Some(&it.0) != but);
        let order = |a: &&(_, _), b: &&(_, _)| score(a.1).partial_cmp(&score(b.1));
        rooms.min_by(|a, b| order(a, b).unwrap_or(Ordering::Equal)).map(|it| &it.0)
    }
}
