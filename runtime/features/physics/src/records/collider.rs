//! Colliders, what finds pairs of them, and what moves among them.

use bitflags::bitflags;
use bytemuck::{Pod, Zeroable};
use greybox_pack::math::{Angle, Direction, Unit, Vec3};
use greybox_pack::{Fixed, ObjectId};

use crate::convex::{Bounds, Grid, Span};

/// How many collision layers there are. A mask has a bit for each.
pub const LAYERS: u32 = 16;
/// The longest side of a collider, and the longest cast, in metres. Dot products shift lengths
/// left by two bits, which leaves room for four times this.
pub const LONGEST: i32 = 2000;
/// Colliders nearer to each other than this are in contact: 5 mm.
pub const CONTACT_MARGIN: Fixed = Fixed::from_bits(328);

/// A dynamic collider's index, as the lists of those that are live and have changed hold it.
pub type Listed = u32;

/// An index into the scene's colliders, and into its convex pieces. Dynamic colliders come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct ColliderId(pub u16);

impl ColliderId {
    /// Refers to no collider.
    pub const NONE: Self = Self(u16::MAX);

    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        self.0.into()
    }
}

/// Names a convex part of a collider, so that it can be looked up after a query.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(4))]
pub struct PieceId {
    /// The one that it is part of.
    pub collider: ColliderId,
    /// Of a mesh, or [`Self::WHOLE`].
    pub(crate) face: u16,
}

impl PieceId {
    /// Refers to no piece.
    pub const NONE: Self = Self::whole(ColliderId::NONE);
    pub(crate) const WHOLE: u16 = u16::MAX;

    /// The only piece of a collider that is no mesh.
    #[inline(always)]
    pub(crate) const fn whole(collider: ColliderId) -> Self {
        Self { collider, face: Self::WHOLE }
    }
}

/// What holds for all the colliders of a scene.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct PhysicsSettings {
    /// The cells that all bounds are counted in.
    pub grid: Grid,
    /// Of rigid bodies.
    pub gravity: Vec3,
    /// Below this height players respawn and bodies stop.
    pub bottom: Fixed,
    /// As the scene starts, nothing that a shadow can lie on is this low.
    pub lowest: Fixed,
    /// Not zero if some mesh has faces so close together that casts should count them first.
    pub has_crowds: u32,
}

/// What queries and the broad phase need of a collider. Its shape is the convex piece of the same
/// index.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Collider {
    /// The cells that it lies within.
    pub bounds: Bounds,
    /// The dynamic colliders are sorted by this, and so are the static ones.
    pub object: ObjectId,
    /// Its kind and its state.
    pub flags: ColliderFlags,
    /// One bit.
    pub layer: u16,
    /// The layers that it meets.
    pub mask: u16,
}

/// The kind and the state of a [`Collider`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct ColliderFlags(u16);

bitflags! {
    impl ColliderFlags: u16 {
        /// The component's own switch.
        const ENABLED = 1;
        /// It is enabled and its object is active.
        const LIVE = 1 << 1;
        /// It reports contacts, and stops nothing.
        const TRIGGER = 1 << 2;
        /// Its pieces are the faces of its [`MeshInstance`](crate::records::mesh::MeshInstance).
        const MESH = 1 << 3;
        /// A script of its object has a collision or trigger callback.
        const LISTENS = 1 << 4;
        /// It has moved, or its settings have changed, since pairs were last found.
        const CHANGED = 1 << 5;
        /// It has an entry in the sweep.
        const LISTED = 1 << 6;
        /// A character's capsule, which neither turns nor scales with its object.
        const CHARACTER = 1 << 7;
        /// It belongs to a [`RigidBody`].
        const BODY = 1 << 8;
        /// A body at rest.
        const ASLEEP = 1 << 9;
        /// Its piece must be worked out afresh from its [`Mover`].
        const UNSHAPED = 1 << 10;
        /// It has been spawned or switched on in this step, so it has not travelled here.
        const RENEWED = 1 << 11;
        /// Its [`Mover::offset`] may not be zero.
        const OFF_CENTRE = 1 << 12;
        /// It turns with nothing near, so its piece is let go out of date. Its bounds hold for any
        /// rotation.
        const TURNING = 1 << 13;
        /// Something that it matters to has been near since it last turned.
        const WATCHED = 1 << 14;
        /// It is so fast that its bounds cover its whole [`Trail::path`] while pairs are found.
        const SWEPT = 1 << 15;
    }
}

/// The extra record of a dynamic collider, which has the same index.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Mover {
    /// In the object's space, as are the next two.
    pub center: Vec3,
    /// For a sphere or capsule, only Y counts: half its whole height.
    pub half_size: Vec3,
    /// Of a sphere or capsule, before the object's scale.
    pub radius: Fixed,
    /// From the object to its piece, in the world.
    pub offset: Vec3,
    /// Half the size of the bounds.
    pub reach: Vec3,
    /// The same in cells.
    pub span: Span,
    /// Where the piece was before its latest move.
    pub before: Vec3,
    /// The object's scale in the world when the piece was shaped.
    pub scale: Vec3,
}

/// How a dynamic collider has been moving. Each has one if any script hears of contacts.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Trail {
    /// Where its object appeared, or was last teleported to.
    pub home: Vec3,
    /// Its latest move.
    pub travel: Vec3,
    /// The way that it has come since its contacts were last found. A teleport leaves none.
    pub path: Vec3,
    /// For a trigger that may be bobbing: how much longer its latest drop was than the one before.
    pub gain: Fixed,
    /// The number of the step in which it made that move.
    pub step: u32,
    /// Its settings and its state.
    pub flags: TrailFlags,
}

/// The settings and the state of a [`Trail`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct TrailFlags(u32);

bitflags! {
    impl TrailFlags: u32 {
        /// As a trigger, it meets every static solid that it overlaps.
        const MEETS_STATIC = 1;
        /// As a trigger, it meets the static solids that it flies into.
        const STRIKES_STATIC = 1 << 1;
        /// Its latest move was its own, as a body or a character.
        const DRIVEN = 1 << 2;
        /// Its latest move was taken for a teleport.
        const LEAPT = 1 << 3;
        /// It is known whether it stands in a floor at its home.
        const SURVEYED = 1 << 4;
        /// It does.
        const STANDS = 1 << 5;
        /// It has gone farther from its home than a pickup bobs.
        const FLOWN = 1 << 6;
        /// It has swung up and down about its home.
        const BOBS = 1 << 7;
        /// It has gathered speed on its way down.
        const HASTENED = 1 << 8;
        /// After that, its latest move gathered less speed, or lost some.
        const EASED = 1 << 9;
    }
}

/// A node of the hierarchy of static colliders, or of a mesh's faces. Its descendants follow it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct ColliderNode {
    /// Around its item, or all its descendants.
    pub bounds: Bounds,
    /// The first node after its descendants.
    pub end: u16,
    /// A collider or a face, or [`Self::BRANCH`].
    pub item: u16,
}

impl ColliderNode {
    /// The `item` of a node that is not a leaf.
    pub const BRANCH: u16 = u16::MAX;
}

/// A dynamic collider's place in the sweep. Zero in a fresh pack.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct SweepEntry {
    /// Its level bounds, coarsely, and the same in the form that tests others against them.
    pub(crate) key: u32,
    pub(crate) window: u32,
    pub(crate) collider: u32,
}

/// Two colliders in contact. Zero in a fresh pack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(4))]
pub struct Touch {
    /// The lesser first.
    pub pair: [ColliderId; 2],
    /// What scripts hear of it in this step.
    pub phase: Phase,
    /// How it began.
    pub flags: TouchFlags,
}

/// How a [`Touch`] began.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct TouchFlags(u16);

bitflags! {
    impl TouchFlags: u16 {
        /// Either collider was a trigger.
        const TRIGGER = 1;
        /// One passed through the other within a step.
        const FLEETING = 1 << 1;
    }
}

/// Whether a contact has just begun, goes on, or has just ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Phase(u16);

impl Phase {
    pub(crate) const EXIT: Self = Self(0);
    pub(crate) const ENTER: Self = Self(1);
    pub(crate) const STAY: Self = Self(2);
}

/// A body that slides and bounces but does not turn.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct RigidBody {
    /// What it moves.
    pub object: ObjectId,
    /// Its shape, which is a dynamic collider.
    pub collider: ColliderId,
    /// Metres a second, in the world.
    pub velocity: Vec3,
    /// In kilograms.
    pub mass: Fixed,
    /// Multiplies the scene's gravity; zero if it floats.
    pub gravity_scale: Fixed,
    /// The share of an impact's speed that it leaves with, from 0 to 1.
    pub bounce: Fixed,
    /// The coefficient of sliding friction.
    pub friction: Fixed,
    /// The share of its speed that it loses each second.
    pub drag: Fixed,
    /// The seconds for which it has been all but still.
    pub stillness: Fixed,
    /// What it rests on.
    pub support: ColliderId,
    /// What may move or stop it.
    pub flags: BodyFlags,
}

/// The settings of a [`RigidBody`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct BodyFlags(u16);

bitflags! {
    impl BodyFlags: u16 {
        /// Only scripts move it.
        const KINEMATIC = 1;
        /// It falls asleep once it has come to rest.
        const CAN_SLEEP = 1 << 1;
        /// Something has run into it, so it wakes when its turn comes.
        const PUSHED = 1 << 2;
    }
}

/// An upright capsule that walks.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Character {
    /// What it moves.
    pub object: ObjectId,
    /// Its capsule, which is a dynamic collider.
    pub collider: ColliderId,
    /// What it met in the last step.
    pub flags: CharacterFlags,
    /// What it stands on.
    pub ground: PieceId,
    /// Its size, and what it can walk up.
    pub build: Build,
    /// From the object to the capsule's lowest point.
    pub to_feet: Vec3,
    /// Downwards, in metres a second squared.
    pub gravity: Fixed,
    /// The kilograms of a body that it pushes at half its own speed.
    pub push_strength: Fixed,
    /// The move that it has been asked to make in the coming step.
    pub wish: Vec3,
    /// Upwards, from jumping and falling.
    pub climb_speed: Fixed,
    /// Where the last step left it.
    pub feet: Vec3,
    /// How far the last step took it, without what the ground carried it.
    pub moved: Vec3,
    /// Holds while it is grounded.
    pub footing: Footing,
    /// The feet in the space of a ground that can move, and where that point was in the world.
    pub anchor: [Vec3; 2],
    /// The X axis of that ground.
    pub anchor_axis: Direction,
    /// How far its ground goes in a step. In the air, it is what it has kept of that.
    pub carry: Vec3,
    /// The wall that held it back, while it has [`CharacterFlags::HIT_WALL`].
    pub wall: PieceId,
    /// Out of that wall.
    pub wall_normal: Direction,
}

/// A character's size in metres, and what it can walk up.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Build {
    /// Of the capsule.
    pub radius: Fixed,
    /// From its lowest point to its highest; at least twice the radius.
    pub height: Fixed,
    /// The highest step that it walks up.
    pub step: Fixed,
    /// The gap that it keeps from walls.
    pub skin: Fixed,
    /// The cosine of the slope limit, which is the least Y of a walkable normal.
    pub least_upright: Unit,
    /// The tangent of the slope limit.
    pub steepest: Fixed,
}

impl Build {
    /// The values of `least_upright` and `steepest` for a limit in degrees.
    pub fn slope(degrees: Fixed) -> (Unit, Fixed) {
        // A slope of exactly the limit must be walkable after rounding.
        let angle = Angle::from_degrees(degrees + Fixed::ONE / 4);
        let (sine, cosine) = (angle.sin().to_bits(), angle.cos());
        (cosine, Fixed::from_bits(sine / (cosine.to_bits() >> 16).max(1)))
    }
}

/// What a character knows of the ground under it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Footing {
    /// The height of the last walkable point that it touched, which steps are measured from.
    pub(crate) height: Fixed,
    /// Of the face under it; straight up on an edge.
    pub(crate) normal: Direction,
}

/// The state of a [`Character`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct CharacterFlags(u32);

bitflags! {
    impl CharacterFlags: u32 {
        /// It falls, and follows the ground downwards.
        const USES_GRAVITY = 1;
        /// It has been fitted to the ground since it was last put somewhere.
        const PLACED = 1 << 1;
        /// It stands on `ground`.
        const GROUNDED = 1 << 2;
        /// Steep faces hold it up between them, so it can jump.
        const WEDGED = 1 << 3;
        /// It is in the air because it jumped.
        const JUMPING = 1 << 4;
        /// A wall held it back in the last step.
        const HIT_WALL = 1 << 5;
        /// A ceiling held it back in the last step.
        const HIT_CEILING = 1 << 6;
        /// Its last move was onto a level face, and seemed to have nothing standing near.
        const IN_THE_OPEN = 1 << 7;
        /// It keeps the speed of a platform that it leaves.
        const KEEPS_CARRY = 1 << 8;
    }
}
