//! Objects, their identities and cameras.

use bitflags::bitflags;
use bytemuck::{Pod, Zeroable};
use greybox_pack::Fixed;
use greybox_pack::math::{Axes, Quat, Vec3};
use greybox_pack::sections;
use greybox_pack::{Name, ObjectId, Run, Switch};

/// A node of the hierarchy. Its components are records of other sections that name it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Object {
    /// The renderer's assembly relies on these coming first.
    pub flags: ObjectFlags,
    /// [`ObjectId::NONE`] for a root.
    pub parent: ObjectId,
    /// [`ObjectId::NONE`] if it has no children.
    pub first_child: ObjectId,
    /// Links the children of one parent, and is [`ObjectId::NONE`] in the last.
    pub next_sibling: ObjectId,
    /// What the game sets. The world pose follows from it.
    pub local: Transform,
    /// Out of date while the flags say `MOVED` or `TURNED`.
    pub world: Pose,
}

/// An object's switches, and which of the things worked out from it are out of date.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct ObjectFlags(u16);

bitflags! {
    impl ObjectFlags: u16 {
        /// The object's own switch.
        const ENABLED = 1;
        /// The object and all its ancestors are enabled.
        const ACTIVE = 1 << 1;
        /// Its mesh renderer is enabled.
        const RENDERS = 1 << 2;
        /// Baked in place: it cannot move.
        const STATIC = 1 << 3;
        /// The world position is out of date.
        const MOVED = 1 << 4;
        /// The world axes and scale are out of date.
        const TURNED = 1 << 5;
        /// The world axes are left-handed.
        const MIRRORED = 1 << 6;
        /// The world axes may not be at right angles.
        const SHEARED = 1 << 7;
        /// It may have moved or grown since its renderer's rooms were found.
        const DISPLACED = 1 << 8;
        /// Its identity's angles stand for its rotation.
        const ANGLES_KNOWN = 1 << 9;
        /// It has a mesh renderer, enabled or not.
        const HAS_MESH = 1 << 10;
        /// It is too far away for its scripts and components to run.
        const ASLEEP = 1 << 11;
        /// Its own turns leave it `TRACKED`, since its collider need not follow them.
        const IGNORES_TURNS = 1 << 13;
        /// Its identity's position stands for its own.
        const POSITION_KNOWN = 1 << 12;
        /// It has not moved since its collider was placed.
        const TRACKED = 1 << 14;
        /// The world axes or scale have changed since its collider was shaped.
        const RESHAPED = 1 << 15;
    }
}

/// Relative to the parent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Transform {
    /// In the parent's units, which are metres unless it is scaled.
    pub position: Vec3,
    /// Applied after the scale.
    pub rotation: Quat,
    /// Along the object's own axes. A negative component mirrors it.
    pub scale: Vec3,
}

/// In the world. Any chain of transforms comes down to this, shear and mirroring included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Pose {
    /// Of the object's origin, in metres.
    pub position: Vec3,
    /// Where the object's own axes point.
    pub axes: Axes,
    /// The length of each axis; never negative.
    pub scale: Vec3,
}

impl Pose {
    /// The world's own space.
    pub const IDENTITY: Self =
        Self { position: Vec3::ZERO, axes: Axes::IDENTITY, scale: Vec3::ONE };

    /// Where a point of this space lies in the world.
    pub fn place(&self, point: Vec3) -> Vec3 {
        self.position + self.axes.apply(point.times(self.scale))
    }
}

/// A `camera` component. It looks along its object's −Z.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Camera {
    /// Gives it its place and direction.
    pub object: ObjectId,
    /// The first that is on, and whose object is active, is drawn from.
    pub enabled: Switch,
    /// The distance at which a metre spans one pixel.
    pub focal_length: i32,
    /// The degrees that the scene or a script last gave it, which are finer than `focal_length`.
    pub given_field_of_view: Fixed,
    /// Nothing nearer than this many metres is drawn.
    pub near: Fixed,
}

/// What scripts know an object by, and whether it is alive. There is one for each object.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Identity {
    /// The object's index, with the count of its spawnings above that. A handle holds a copy.
    pub handle: u32,
    /// Need not be unique.
    pub name: Name,
    /// Whether it has been destroyed.
    pub life: Life,
    /// Its scripts, in the `behaviours` section.
    pub behaviours: Run,
    /// Where its behaviours keep the fields that they add to it. Zero at first.
    pub fields: u32,
    /// The local rotation in degrees as it was written, while the flags say `ANGLES_KNOWN`.
    pub angles: Vec3,
    /// The local position as scripts last saw it, which is finer than the engine's.
    pub position: [f32; 3],
    /// For the root of a pooled instance, how many objects the instance has; otherwise 0.
    pub parts: u16,
    /// Links the objects that are waiting to be destroyed.
    pub next_doomed: ObjectId,
}

const _: () = assert!(size_of::<Identity>() == 44);

impl Identity {
    /// The bits that a Lua value has for a handle.
    pub(crate) const HANDLE_BITS: u32 = 28;
    /// Set in the handle of a dead object, so that none that a script holds matches it.
    pub const VOID: u32 = 1 << 31;
}

/// Where an object is between its spawning and its destruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Life(u16);

impl Life {
    /// It exists, whether or not it is enabled.
    pub const ALIVE: Self = Self(0);
    /// It will be dead when the tick ends.
    pub(crate) const DOOMED: Self = Self(1);
    /// Destroyed, or waiting in a pool.
    pub const DEAD: Self = Self(2);
}

/// One tag of one object. They are sorted by name, then by object.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(4))]
pub struct Tag {
    /// The tag's text.
    pub name: Name,
    /// It keeps the tag while it is dead.
    pub object: ObjectId,
}

/// Copies of a prefab, one after another. The first is the template, which never spawns.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Pool {
    /// What scripts spawn it by.
    pub name: Name,
    /// The template's root. Each instance's objects follow on from the one before.
    pub template: ObjectId,
    /// The instances after the template.
    pub count: u16,
    /// The one that spawned last, counting from 1. Instances take turns, so that none runs out
    /// of handles early.
    pub last_spawned: u16,
}

/// A `sleep` component. They are sorted by object.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Sleeper {
    /// What sleeps, with its descendants.
    pub object: ObjectId,
    /// Zero. It aligns the record to whole words.
    pub padding: u16,
    /// It is awake within this many metres of a viewer. Zero keeps it awake anywhere.
    pub distance: Fixed,
}

/// The camera or a player, as it was at the end of the last tick.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Viewer {
    /// [`ObjectId::NONE`] while it is not active.
    pub object: ObjectId,
    /// Zero. It aligns the record to whole words.
    pub padding: u16,
    /// In the world, in sixteenths of a metre.
    pub position: [i32; 3],
}

sections! {
    /// What every scene has.
    pub struct SceneSections {
        objects: Object,
        cameras: Camera,
        /// One for each object, or none in a scene that neither finds nor destroys any.
        identities: Identity,
        tags: Tag,
        pools: Pool,
        sleepers: Sleeper,
        /// The camera, and then each player. There are none in a scene without sleepers.
        viewers: Viewer,
    }
}
