//! The scripts that objects run.

use bitflags::bitflags;
use bytemuck::{Pod, Zeroable};
use greybox_bytecode::{Held, ScriptId, Value};
use greybox_pack::{Name, ObjectId, Run, sections};
use greybox_scene::action::Action;

/// What holds for all the scripts of a scene.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct ScriptSettings {
    /// The size of the Lua heap, which comes from the arena.
    pub heap_words: u32,
    /// The CPU cycles that one callback may take before it counts as endless.
    pub cycle_budget: u32,
    /// In `subscribers`: the scripts that have `FixedUpdate`.
    pub fixed_update: Run,
    /// In `subscribers`: those that have `Update`.
    pub update: Run,
    /// In `subscribers`: those that have `LateUpdate`.
    pub late_update: Run,
    /// As a Lua string.
    pub scene_name: Value,
}

/// One script on one object. They are sorted by object.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Behaviour {
    /// What its callbacks get as `self`.
    pub object: ObjectId,
    /// Its switch, and how far its life has come.
    pub flags: BehaviourFlags,
    /// Which of the program's files it runs.
    pub script: ScriptId,
    /// Its file's name up to the first dot.
    pub name: Name,
    /// A bit for each callback that the script assigns.
    pub callbacks: u32,
    /// Where its [`Property`] records start.
    pub first_property: u32,
    /// Counts the instances that have ended, so that what one left behind does not reach the next.
    pub generation: u32,
    /// Its own globals, from when its file has run until it fails or is destroyed.
    pub instance: Held,
    /// Made when it is first asked for.
    pub properties: Held,
    /// Its `self`, once it is awake.
    pub handle: Value,
}

const _: () = assert!(size_of::<Behaviour>() == 32);

/// The state of a [`Behaviour`].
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
        /// Its `Start` has been called, if it has one.
        const STARTED = 1 << 3;
        /// It has failed, and gets no more calls.
        const STOPPED = 1 << 4;
        /// It has had `OnSleep`, and no `OnWake` since.
        const ASLEEP = 1 << 6;
    }
}

/// A script that is called every tick.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(4))]
pub struct Subscriber {
    /// An index into `behaviours`.
    pub behaviour: u16,
    /// The callback's place among the script's globals.
    pub slot: u16,
}

/// One value of a script's properties, which are listed depth first from their table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub struct Property {
    /// Its name or number in the table that holds it.
    pub key: Value,
    /// Says how `data` is read.
    pub kind: PropertyKind,
    /// The value, in as many words as its kind needs.
    pub data: [u32; 3],
}

/// How the data of a [`Property`] is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct PropertyKind(u32);

impl PropertyKind {
    /// The first word of data is a [`Value`].
    pub const PLAIN: Self = Self(0);
    /// The words are the bits of X, Y and Z.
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
    /// What scripts pass to the `Input` table.
    pub name: Name,
    /// Zero. It aligns the record to whole words.
    pub padding: u16,
    /// Its buttons and its stick.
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

impl BehaviourFlags {
    /// Those that decide whether it gets its updates.
    pub const DECIDE_UPDATES: Self = Self::UPDATING.union(Self::ASLEEP);
    /// What they must be.
    pub const UPDATING: Self = Self::ON.union(Self::STARTED);
}
