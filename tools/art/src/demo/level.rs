//! A level as Blender would export it: named nodes, with suffixes and custom properties.

use glam::{Quat, Vec3};
use serde_json::{Value, json};

use super::props::{self, DOOR};
use crate::glb::Glb;
use crate::mesh::{Mesh, Paint};

#[derive(Default)]
pub(crate) struct Level {
    glb: Glb,
    roots: Vec<usize>,
}

/// Where a node stands, and the degrees that it is turned to the left.
pub(crate) type Place = ([f32; 3], f32);

/// The light of the torches is worked out once, into the vertices.
pub(crate) fn baked() -> Value {
    json!({"mesh_renderer.vertex_color_mode": "baked_lighting"})
}

/// Against both long walls of a room that lies along Z, at one height.
pub(crate) fn both_sides([west, east]: [f32; 2], y: f32, along: &[f32]) -> Vec<Place> {
    along.iter().flat_map(|&z| [([west, y, z], 90.0), ([east, y, z], -90.0)]).collect()
}

/// Against the walls at both ends of such a room.
pub(crate) fn both_ends([north, south]: [f32; 2], y: f32, across: &[f32]) -> Vec<Place> {
    across.iter().flat_map(|&x| [([x, y, north], 0.0), ([x, y, south], 180.0)]).collect()
}

impl Level {
    pub(crate) fn mesh(&mut self, name: &str, parts: &[Mesh]) -> usize {
        let parts = parts.iter().filter(|part| !part.indices.is_empty());
        let primitives: Vec<_> = parts.map(|part| self.glb.primitive(part)).collect();
        self.glb.add("meshes", json!({"name": name, "primitives": primitives}))
    }

    fn add(&mut self, mut node: Value, (position, yaw): Place) {
        node["translation"] = json!(position);
        node["rotation"] = json!(Quat::from_rotation_y(yaw.to_radians()).to_array());
        self.roots.push(self.glb.add("nodes", node));
    }

    /// One mesh, in each of these places.
    pub(crate) fn props(&mut self, name: &str, parts: &[Mesh], extras: &Value, places: &[Place]) {
        let mesh = self.mesh(name.split('-').next().unwrap_or(name), parts);
        places.iter().for_each(|&place| {
            self.add(json!({"name": name, "mesh": mesh, "extras": extras}), place)
        });
    }

    /// Props that are lit once and stop nobody.
    pub(crate) fn dress(&mut self, name: &str, parts: &[Mesh], places: &[Place]) {
        self.props(&format!("{name}-nocol"), parts, &baked(), places);
    }

    pub(crate) fn empty(&mut self, name: &str, place: Place, extras: Value) {
        self.add(json!({"name": name, "extras": extras}), place);
    }

    /// An empty that is scaled to fill a box.
    pub(crate) fn volume(&mut self, name: &str, [min, max]: [Vec3; 2], extras: Value) {
        let node = json!({"name": name, "scale": ((max - min) / 2.0).to_array(), "extras": extras});
        self.add(node, (min.midpoint(max).to_array(), 0.0));
    }

    /// It meets only the hero's layer, or it would be paired with every wall inside it.
    pub(crate) fn trigger(&mut self, name: &str, corners: [Vec3; 2], script: &str) {
        let extras =
            json!({"script": format!("../scripts/{script}.lua"), "collider.collides_with": [1]});
        self.volume(&format!("{name}-trigger"), corners, extras);
    }

    pub(crate) fn prefab(&mut self, name: &str, prefab: &str, place: Place, mut extras: Value) {
        extras["prefab"] = format!("../prefabs/{prefab}.prefab.json").into();
        self.empty(name, place, extras);
    }

    pub(crate) fn torches(&mut self, places: &[[f32; 3]]) {
        places.iter().for_each(|&place| self.prefab("Torch", "torch", (place, 0.0), json!({})));
    }

    pub(crate) fn glow(&mut self, position: [f32; 3], color: &str, range: f32) {
        self.empty(
            "Glow",
            (position, 0.0),
            json!({"point_light": {"color": color, "range": range, "intensity": 1.6}}),
        );
    }

    /// Banners or windows, which hang just before a wall.
    pub(crate) fn hangings(&mut self, name: &str, paint: Paint, is_lit: bool, places: &[Place]) {
        let mut extras = if is_lit { baked() } else { json!({}) };
        extras["mesh_renderer.material"] = json!({"cutout": true, "unlit": !is_lit});
        extras["mesh_renderer.depth_bias"] = 0.8.into();
        self.props(&format!("{name}-nocol"), &[props::hanging(paint, 1.4, 2.8)], &extras, places);
    }

    /// A doorway's portal. With `door`, that is shut, and these are its script's properties.
    pub(crate) fn doorway(&mut self, name: &str, place: Place, door: Option<Value>) {
        let extras = door.map_or(json!({}), |properties| {
            json!({"prefab": "../prefabs/door.prefab.json", "portal.open": false, "properties": properties})
        });
        let opening = props::hanging(Paint::Color(Vec3::ONE), 2.0 * DOOR.x, DOOR.y);
        self.props(&format!("{name}-portal"), &[opening], &extras, &[place]);
    }

    pub(crate) fn finish(self) -> Vec<u8> {
        self.glb.finish(&self.roots)
    }
}
