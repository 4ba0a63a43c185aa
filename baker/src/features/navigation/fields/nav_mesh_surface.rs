use glam::Vec3;
use serde::Serialize;

use crate::document::json::{choice, record, within};

record! {
    /// Ground for agents, baked from the static colliders in a box that turns with the object about Y.
    #[derive(Serialize)]
    pub struct NavMeshSurface as "nav_mesh_surface" {
        /// The box's width, height and depth in metres, centred on the object; by default it holds
        /// every static collider.
        size: Option<Vec3>, within(0.1, 500.0);
        /// The width of a cell in metres. Smaller ones find narrower ways.
        cell_size: f32 = 0.2, within(0.05, 8.0);
        /// Heights that differ by no more than this count as one.
        cell_height: f32 = 0.1, within(0.01, 2.0);
        /// The clearance that an agent's centre keeps from walls and ledges.
        agent_radius: f32 = 0.4, within(0.0, 16.0);
        /// The headroom that an agent needs.
        agent_height: f32 = 1.8, within(0.1, 40.0);
        /// The highest step, up or down.
        max_step: f32 = 0.3, within(0.0, 16.0);
        /// The steepest slope, in degrees.
        max_slope: f32 = 45.0, within(0.0, 80.0);
        /// The deepest drop that a `walk_off` modifier allows.
        max_drop: f32 = 3.0, within(0.0, 100.0);
        /// Which colliders can be stood on: all, or only those marked `walkable` or `platform`.
        ground: Ground;
        /// Leaves out, with no warning, the ground that is cut off from every agent.
        prune_islands: bool;
    }
}

choice! {
    pub enum Ground {
        All = "all",
        Marked = "marked",
    }
}
