//! The scripts that objects run.

use bitflags::bitflags;
use bytemuck::{Pod, Zeroable};
use greybox_bytecode::{Held, ScriptId, Value};
use greybox_pack::sections;
use greybox_pack::{Name, ObjectId, Run};
use greybox_scene::action::Action;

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

/// An action that scripts can ask for. They are sorted by name.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct NamedAction {
    pub name: Name,
    pub padding: u16,
    pub action: Action,
}

sections! {
    /// A scene's scripts.
    pub struct ScriptingSections {
        /// Exactly one.
        script_settings: ScriptSettings,
        behaviours: Behaviour,
        subscribers: Subscriber,
        properties: Property,
        actions: NamedAction,
        /// Compiled Lua.
        program: u32,
    }
}
