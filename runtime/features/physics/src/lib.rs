//! Colliders, characters and bodies. In a step platforms move, then bodies, then characters, and
//! then contacts are found.

#![no_std]
#![cfg_attr(target_os = "psx", feature(optimize_attribute))]
#![forbid(unsafe_code)]

pub mod character;
pub mod collision;
mod contacts;
pub mod convex;
pub mod lua;
pub mod records;
pub mod rigid_body;

use greybox_gate::gate;
use greybox_pack::ObjectId;
use greybox_pack::math::Unit;
use greybox_pack::sections::InPlace;
use greybox_scene::component::range_of;
use greybox_scene::objects::Objects;
use greybox_scene::overflow::{Limit, Overflows};
use greybox_script::Name;

use crate::collision::broad_phase::Sweep;
use crate::collision::probes::Probes;
use crate::collision::touches::Touches;
use crate::collision::{ColliderRecords, Colliders, MeshRecords};
pub use crate::contacts::{Contact, ContactCursor};
use crate::records::PhysicsSections;
use crate::records::collider::{Character, PieceId, RigidBody};
use crate::records::names::{Material, QueryKeys};
use crate::records::neighbourhood::Neighbourhood;

greybox_scene::components!(RigidBody);

/// The time that one step covers.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    /// In seconds.
    pub length: Unit,
    /// Steps a second.
    pub rate: i32,
}

impl Step {
    /// For `rate` steps a second.
    pub fn new(rate: u32) -> Self {
        Self { length: Unit::from_bits((1_u32 << 30).div_ceil(rate) as i32), rate: rate as i32 }
    }
}

/// A scene's colliders, and the characters and bodies that move among them.
pub struct Physics<'a> {
    /// Other features cast rays at these too.
    pub colliders: Colliders<'a>,
    /// The broad phase.
    pub sweep: Sweep<'a>,
    /// The contacts that scripts hear of.
    pub touches: Touches<'a>,
    /// One for each character controller, players included.
    pub characters: &'a mut [Character],
    /// Sorted by object.
    pub bodies: &'a mut [RigidBody],
    /// The same at any time scale.
    pub step: Step,
    neighbourhoods: &'a mut [Neighbourhood],
    materials: &'a [Material],
    query_keys: &'a [QueryKeys],
    probes: Probes<'a>,
}

impl<'a> Physics<'a> {
    /// From a loaded pack.
    pub fn new(sections: PhysicsSections<InPlace<'a>>, steps_per_second: u32) -> Self {
        let meshes = MeshRecords {
            instances: sections.collision_instances,
            placements: sections.collision_placements,
            nodes: sections.collision_nodes,
            faces: sections.collision_faces,
            vertices: sections.collision_vertices,
            cache: sections.collision_cache,
        };
        Self {
            colliders: Colliders::new(
                sections.physics.first().copied().unwrap_or_default(),
                ColliderRecords {
                    records: sections.colliders,
                    movers: sections.movers,
                    lists: sections.mover_lists,
                    trails: sections.trails,
                    pieces: sections.convexes,
                    nodes: sections.collider_nodes,
                    ground_nodes: sections.ground_nodes,
                },
                meshes,
            ),
            sweep: Sweep::new(sections.sweep),
            touches: Touches::new(sections.touches),
            characters: sections.characters,
            bodies: sections.bodies,
            step: Step::new(steps_per_second),
            neighbourhoods: sections.neighbourhoods,
            materials: sections.collider_materials,
            query_keys: sections.query_keys,
            probes: Probes::new(sections.probes),
        }
    }

    /// Moves bodies and characters by a step, and finds the contacts. Returns how many pairs the
    /// broad phase has found.
    #[gate(physics, movers, players, rigs, rays, interactables)]
    pub fn advance(&mut self, objects: &mut Objects, overflows: &dyn Overflows) -> u32 {
        let Self { colliders, sweep, touches, characters, bodies, step, neighbourhoods, .. } = self;
        let mut cut_short = 0;
        colliders.sync(objects);
        if !bodies.is_empty() {
            rigid_body::move_kinematic(bodies, colliders, objects, *step);
            colliders.sync(objects);
            let theirs = neighbourhoods.get_mut(characters.len()..).unwrap_or_default();
            cut_short = rigid_body::move_loose(bodies, theirs, colliders, objects, *step);
        }
        for (index, it) in characters.iter_mut().enumerate() {
            colliders.sync(objects);
            let own = neighbourhoods.get_mut(index);
            cut_short += u32::from(!character::step(it, own, colliders, objects, bodies, *step));
        }
        if cut_short > 0 {
            overflows.count(Limit::CrowdedFaces, cut_short);
        }
        colliders.sync(objects);
        touches.review(colliders, objects);
        let has_swept = colliders.has_trails() && colliders.trace(objects);
        let pairs = sweep.find_pairs(colliders, &mut |colliders, pair| {
            colliders.rouse(pair, objects);
            touches.offer(colliders, objects, pair);
        });
        if has_swept {
            colliders.narrow_bounds();
        }
        if touches.delayed > 0 {
            overflows.count(Limit::Contacts, core::mem::take(&mut touches.delayed));
        }
        if colliders.capped > 0 {
            overflows.count(Limit::PhysicsRange, core::mem::take(&mut colliders.capped));
        }
        if colliders.held > 0 {
            overflows.count(Limit::WorldEdge, core::mem::take(&mut colliders.held));
        }
        colliders.settle();
        pairs
    }

    /// What the piece is made of. The baker names materials only for scripts that can ask.
    #[inline(always)]
    fn material(&self, PieceId { collider, face }: PieceId) -> Name {
        let Material { name, of_faces } = self.materials[collider.index()];
        if of_faces == 0 || face == PieceId::WHOLE {
            return name;
        }
        self.materials[usize::from(of_faces + self.colliders.face_flags(face).material())].name
    }

    /// The object's character controller, found by a linear search.
    pub fn character(&self, object: ObjectId) -> Option<&Character> {
        self.characters.iter().find(|it| it.object == object)
    }

    /// As [`Self::character`], for changing it.
    pub fn character_mut(&mut self, object: ObjectId) -> Option<&mut Character> {
        self.characters.iter_mut().find(|it| it.object == object)
    }

    /// Gives an object that is being spawned the records of its prefab.
    pub fn reset(&mut self, object: ObjectId, template: ObjectId) {
        self.colliders.reset(object, template);
        if let (Some(fresh), Some(own)) =
            (self.character(template).copied(), self.character_mut(object))
        {
            *own = Character { object, collider: own.collider, ..fresh };
        }
        for (own, template) in range_of(self.bodies, object).zip(range_of(self.bodies, template)) {
            let collider = self.bodies[own].collider;
            self.bodies[own] = RigidBody { object, collider, ..self.bodies[template] };
        }
    }
}
