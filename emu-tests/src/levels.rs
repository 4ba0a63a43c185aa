//! Levels that tests and benchmarks share.

use glam::Vec3;
use greybox_art::mesh::{Mesh, Paint};
use greybox_art::{glb, shapes};
use serde_json::{Value, json};

use crate::Project;

/// Closed rooms with a doorway to each neighbour, and something static and something spinning in
/// each. Room `[x, z]` has its floor's centre at `[x, 0, z]` times [`RoomGrid::PITCH`].
pub struct RoomGrid {
    /// Rooms along X.
    pub columns: i32,
    /// Rooms along Z.
    pub rows: i32,
    /// Half the thickness of a wall, in metres.
    pub half_wall: f32,
}

impl RoomGrid {
    /// Metres from one room's centre to the next.
    pub const PITCH: f32 = 8.0;
    /// Metres from floor to ceiling.
    pub const HEIGHT: f32 = 3.0;
    /// A `half_wall` as in a house.
    pub const THIN: f32 = 0.25;
    /// A `half_wall` through which no sliver of the next room is sorted to the front. Only with it
    /// is a picture the same whether or not hidden rooms are drawn.
    pub const THICK: f32 = 1.0;
    pub(crate) const DOOR_WIDTH: f32 = 1.5;
    pub(crate) const DOOR_HEIGHT: f32 = 2.25;

    /// How far along its wall the doorway between two rooms is. No three are in line.
    pub(crate) fn door_offset(a: [i32; 2], b: [i32; 2]) -> f32 {
        let low = a.min(b);
        if (low[0] + low[1]) % 2 == 0 { 2.0 } else { -2.0 }
    }

    /// `scene`, with the rooms that `keep` picks added to its objects.
    pub fn project(&self, mut scene: Value, keep: &dyn Fn([i32; 2]) -> bool) -> Project {
        let rooms = (0..self.rows).flat_map(|z| (0..self.columns).map(move |x| [x, z]));
        let mut objects = scene["objects"].as_array().cloned().unwrap_or_default();
        objects.push(json!({"components": {"directional_light": {"direction": [-1, -3, -2], "intensity": 0.6, "ambient": 0.35}}}));
        let mut shells = Vec::new();
        for room @ [x, z] in rooms.filter(|&room| keep(room)) {
            let name = |[x, z]: [i32; 2]| format!("Room {x} {z}");
            let center = Vec3::new(x as f32, 0.0, z as f32) * Self::PITCH;
            let at = |offset: [f32; 3]| (center + Vec3::from(offset)).to_array();
            let torus = json!({"mesh": "torus.glb", "triangle_budget": 200});
            objects.extend([
                json!({"name": name(room), "position": at([0.0, Self::HEIGHT / 2.0, 0.0]), "components": {
                    "room": {"size": [Self::PITCH, Self::HEIGHT, Self::PITCH]}}}),
                json!({"position": at([-0.8, 0.6, -0.8]), "scale": 0.4, "components": {"mesh_renderer": torus}}),
                json!({"position": at([0.8, 1.0, 0.8]), "scale": 0.6, "components": {"mesh_renderer": {}, "spin": {"degrees_per_second": [0, 0, 0]}}}),
            ]);
            for (next, yaw) in [([x + 1, z], 90), ([x, z + 1], 0)] {
                if self.has(next) && keep(next) {
                    let (along, edge) = (Self::door_offset(room, next), Self::PITCH / 2.0);
                    let place = if yaw == 0 {
                        [along, Self::DOOR_HEIGHT / 2.0, edge]
                    } else {
                        [edge, Self::DOOR_HEIGHT / 2.0, along]
                    };
                    objects.push(json!({"position": at(place), "rotation": [0, yaw, 0], "components": {"portal": {
                        "from": name(room), "to": name(next), "size": [Self::DOOR_WIDTH, Self::DOOR_HEIGHT]}}}));
                }
            }
            shells.push(self.shell(room, center));
        }
        objects.push(json!({"components": {"mesh_renderer": {"mesh": "level.glb"}}}));
        scene["objects"] = objects.into();
        Project::with_scene(scene)
            .file("level.glb", glb::model(&shells))
            .file("torus.glb", glb::model(&[shapes::torus()]))
    }

    fn has(&self, [x, z]: [i32; 2]) -> bool {
        (0..self.columns).contains(&x) && (0..self.rows).contains(&z)
    }

    /// A room's floor, ceiling and walls, and its half of each doorway.
    fn shell(&self, room: [i32; 2], center: Vec3) -> Mesh {
        let shade = |step: i32| 0.25 + 0.25 * (step % 4) as f32;
        let mut mesh = Mesh::new(Paint::Color(Vec3::new(shade(room[0]), 0.6, shade(room[1]))), 1.0);
        let (half, up) = (Self::PITCH / 2.0 - self.half_wall, Vec3::Y * Self::HEIGHT);
        let (corner, x, z) =
            (center + Vec3::new(-half, 0.0, half), Vec3::X * 2.0 * half, Vec3::NEG_Z * 2.0 * half);
        mesh.panel(corner, x, z).panel(corner + up, z, x);
        for out in [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z] {
            let (next, right) =
                ([room[0] + out.x as i32, room[1] + out.z as i32], out.cross(Vec3::Y));
            let at = |along: f32| center + out * half + right * along;
            if !self.has(next) {
                mesh.panel(at(-half), right * 2.0 * half, up);
                continue;
            }
            let middle = Self::door_offset(room, next) * right.element_sum();
            let (left_post, right_post) =
                (middle - Self::DOOR_WIDTH / 2.0, middle + Self::DOOR_WIDTH / 2.0);
            let (width, height, depth) =
                (right * Self::DOOR_WIDTH, Vec3::Y * Self::DOOR_HEIGHT, out * self.half_wall);
            mesh.panel(at(-half), right * (left_post + half), up).panel(
                at(right_post),
                right * (half - right_post),
                up,
            );
            mesh.panel(at(left_post) + height, width, up - height);
            mesh.panel(at(left_post), width, depth).panel(at(left_post) + height, depth, width);
            mesh.panel(at(left_post), depth, height).panel(at(right_post), height, depth);
        }
        mesh
    }
}
