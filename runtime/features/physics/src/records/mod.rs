//! What the baker stores for colliders, characters and bodies.

pub mod collider;
pub mod mesh;
pub mod names;
pub mod neighbourhood;
pub mod probe;

use greybox_pack::math::Vec3;
use greybox_pack::sections;

use self::collider::{
    Character, Collider, ColliderNode, Listed, Mover, PhysicsSettings, RigidBody, SweepEntry,
    Touch, Trail,
};
use self::mesh::{CachedPiece, Face, MeshInstance, Placement};
use self::names::{Material, QueryKeys};
use self::neighbourhood::Neighbourhood;
use self::probe::Probe;
use crate::convex::Convex;

sections! {
    /// Colliders, and what moves among them.
    pub struct PhysicsSections {
        /// One if the scene has colliders.
        physics: PhysicsSettings,
        colliders: Collider,
        movers: Mover,
        /// Two for each mover.
        mover_lists: Listed,
        trails: Trail,
        convexes: Convex,
        collider_nodes: ColliderNode,
        ground_nodes: ColliderNode,
        collision_instances: MeshInstance,
        collision_placements: Placement,
        collision_nodes: ColliderNode,
        collision_faces: Face,
        collision_vertices: Vec3,
        collision_cache: CachedPiece,
        sweep: SweepEntry,
        touches: Touch,
        characters: Character,
        bodies: RigidBody,
        /// For the first characters and then bodies, in their order.
        neighbourhoods: Neighbourhood,
        collider_materials: Material,
        /// One if a script can make a query.
        query_keys: QueryKeys,
        /// For the first downward rays of a tick, in their order.
        probes: Probe,
    }
}
