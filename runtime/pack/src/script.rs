//! What scripts know of objects, and the scripts that objects run. A scene without scripts has none.

use bitflags::bitflags;
use bytemuck::{Pod, Zeroable};

use crate::bytecode::{Held, Name, ScriptId, Value};
use crate::math::Vec3;
use crate::object::ObjectId;
use crate::scene::Run;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct ScriptSettings {
    pub heap_words: u32,
    /// How long one callback may run before it counts as endless.
    pub cycle_budget: u32,
    /// In `subscribers`: the scripts that have `FixedUpdate`, `Update` and `LateUpdate`.
    pub fixed_update: Run,
    pub update: Run,
    pub late_update: Run,
    pub scene_name: Value,
}

/// One for each object.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Identity {
    /// The object's index, with the count of its spawnings above that. A handle holds a copy.
    pub handle: u32,
    pub name: Name,
    pub life: Life,
    /// In `behaviours`.
    pub behaviours: Run,
    /// The table of the fields that scripts have added.
    pub fields: Held,
    /// The local rotation in degrees as it was written, while the flags say `ANGLES_KNOWN`.
    pub angles: Vec3,
    /// For the root of a pooled instance, how many objects the instance has; otherwise 0.
    pub parts: u16,
    /// Links the objects that are waiting to be destroyed.
    pub next_doomed: ObjectId,
}

const _: () = assert!(size_of::<Identity>() == 32);

impl Identity {
    /// What a handle has room for.
    pub const HANDLE_BITS: u32 = 28;
    /// Set in the handle of a dead object, so that none that a script holds matches it.
    pub const VOID: u32 = 1 << 31;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Life(u16);

impl Life {
    pub const ALIVE: Self = Self(0);
    /// It will be dead when the tick ends.
    pub const DOOMED: Self = Self(1);
    /// Destroyed, or waiting in a pool.
    pub const DEAD: Self = Self(2);
}

/// They are sorted by name, then by object.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(4))]
pub struct Tag {
    pub name: Name,
    pub object: ObjectId,
}

/// Copies of a prefab, one after another. The first is the template, which never spawns.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Pool {
    pub name: Name,
    pub template: ObjectId,
    /// The instances after the template.
    pub count: u16,
    /// The one that spawned last, counting from 1. Taking turns wears handles evenly.
    pub last_spawned: u16,
}

/// One script on one object. They are sorted by object.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Behaviour {
    pub object: ObjectId,
    pub flags: BehaviourFlags,
    pub script: ScriptId,
    /// Its file's name up to the first dot.
    pub name: Name,
    /// A bit for each callback that the script assigns.
    pub callbacks: u32,
    /// Where its [`Property`] records start.
    pub first_property: u32,
    /// Counts the instances that have ended, so that what one left behind does not reach the next.
    pub generation: u32,
    pub instance: Held,
    /// Made when it is first asked for.
    pub properties: Held,
    /// Its `self`, once it is awake.
    pub handle: Value,
}

const _: () = assert!(size_of::<Behaviour>() == 32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct BehaviourFlags(u16);

bitflags! {
    impl BehaviourFlags: u16 {
        /// The script's own switch.
        const ENABLED = 1;
        /// Its file and its `Awake` have begun to run.
        const WAKING = 1 << 5;
        /// They have ended.
        const AWAKE = 1 << 1;
        /// It has had `OnEnable`, and no `OnDisable` since.
        const ON = 1 << 2;
        const STARTED = 1 << 3;
        /// It has failed, and gets no more calls.
        const STOPPED = 1 << 4;
    }
}

/// A script that is called every tick.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(4))]
pub struct Subscriber {
    pub behaviour: u16,
    /// The callback's place among the script's globals.
    pub slot: u16,
}

/// One value of a script's properties, which are listed depth first from their table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct Property {
    pub key: Value,
    pub kind: PropertyKind,
    pub data: [u32; 3],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct PropertyKind(u32);

impl PropertyKind {
    /// The first word of data is a [`Value`].
    pub const PLAIN: Self = Self(0);
    pub const VECTOR: Self = Self(1);
    /// The first word is an object's index. If the second is 1, that of the script's own is added.
    pub const OBJECT: Self = Self(2);
    /// The first two words count the list items and the fields that follow.
    pub const TABLE: Self = Self(3);
}
