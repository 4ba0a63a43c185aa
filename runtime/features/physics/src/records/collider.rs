//! Colliders, what finds pairs of them, and what moves among them.

use bitflags::bitflags;
use bytemuck::{Pod, Zeroable};
use greybox_pack::math::{Angle, Direction, Unit, Vec3};
use greybox_pack::{Fixed, ObjectId};

use crate::convex::{Bounds, Grid};

pub const LAYERS: u32 = 16;
/// The longest side of a collider, and the longest cast, in metres. Dot products shift lengths
/// left by two bits, which leaves room for four times this.
pub const LONGEST: i32 = 2000;
/// Colliders nearer to each other than this are in contact: 5 mm.
pub const CONTACT_MARGIN: Fixed = Fixed::from_bits(328);

/// An index into the scene's colliders, and into its convex pieces. Dynamic colliders come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct ColliderId(pub u16);

impl ColliderId {
    pub const NONE: Self = Self(u16::MAX);

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// What holds for all the colliders of a scene.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct PhysicsSettings {
    pub grid: Grid,
    /// Of rigid bodies.
    pub gravity: Vec3,
    /// Below this height players respawn and bodies stop.
    pub bottom: Fixed,
    /// As the scene starts, nothing that a shadow can lie on is this low.
    pub lowest: Fixed,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Collider {
    pub bounds: Bounds,
    pub object: ObjectId,
    pub flags: ColliderFlags,
    /// One bit.
    pub layer: u16,
    /// The layers that it meets.
    pub mask: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct ColliderFlags(u16);

bitflags! {
    impl ColliderFlags: u16 {
        const ENABLED = 1;
        /// It is enabled and its object is active.
        const LIVE = 1 << 1;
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
        const BODY = 1 << 8;
        /// A body at rest.
        const ASLEEP = 1 << 9;
        /// Its piece must be worked out afresh from its [`Mover`].
        const UNSHAPED = 1 << 10;
        /// Its object has been spawned anew, so it has not carried anything here.
        const RENEWED = 1 << 11;
        /// Its [`Mover::offset`] may not be zero.
        const OFF_CENTRE = 1 << 12;
    }
}

/// What a dynamic collider has besides; the two share an index.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Mover {
    /// In the object's space, as are the next two.
    pub center: Vec3,
    /// For a sphere or capsule, only Y counts: half its whole height.
    pub half_size: Vec3,
    pub radius: Fixed,
    /// From the object to its piece, in the world.
    pub offset: Vec3,
    /// Half the size of the bounds.
    pub reach: Vec3,
    /// Where the piece was before its latest move.
    pub before: Vec3,
    /// The static colliders that the broad phase last paired it with.
    pub static_pairs: u32,
}

/// A node of the hierarchy of static colliders, or of a mesh's faces. Its descendants follow it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct ColliderNode {
    pub bounds: Bounds,
    /// The first node after its descendants.
    pub end: u16,
    /// A collider or a face, or [`Self::BRANCH`].
    pub item: u16,
}

impl ColliderNode {
    pub const BRANCH: u16 = u16::MAX;
}

/// A dynamic collider's place in the sweep. Zero in a fresh pack.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct SweepEntry {
    pub bounds: Bounds,
    pub collider: u32,
}

/// Two colliders in contact. Zero in a fresh pack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(4))]
pub struct Touch {
    /// The lesser first.
    pub pair: [ColliderId; 2],
    pub phase: Phase,
    /// Not zero if either was a trigger when the contact began.
    pub trigger: u16,
}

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
    pub object: ObjectId,
    pub collider: ColliderId,
    pub velocity: Vec3,
    pub mass: Fixed,
    pub gravity_scale: Fixed,
    pub bounce: Fixed,
    pub friction: Fixed,
    /// The share of its speed that it loses each second.
    pub drag: Fixed,
    /// How long it has been all but still.
    pub stillness: Fixed,
    /// What it rests on.
    pub support: ColliderId,
    pub flags: BodyFlags,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct BodyFlags(u16);

bitflags! {
    impl BodyFlags: u16 {
        /// Only scripts move it.
        const KINEMATIC = 1;
        const CAN_SLEEP = 1 << 1;
    }
}

/// An upright capsule that walks.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Character {
    pub object: ObjectId,
    pub collider: ColliderId,
    pub flags: CharacterFlags,
    /// What it stands on.
    pub ground: ColliderId,
    pub build: Build,
    /// From the object to the capsule's lowest point.
    pub to_feet: Vec3,
    pub gravity: Fixed,
    pub push_strength: Fixed,
    /// The move that it has been asked to make in the coming step.
    pub wish: Vec3,
    /// Upwards, from jumping and falling.
    pub climb_speed: Fixed,
    /// Where the last step left it.
    pub feet: Vec3,
    /// How far the last step took it, without what the ground carried it.
    pub moved: Vec3,
    pub footing: Footing,
    /// The feet in the space of a ground that can move, and where that point was in the world.
    pub anchor: [Vec3; 2],
    /// The X axis of that ground.
    pub anchor_axis: Direction,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Build {
    pub radius: Fixed,
    pub height: Fixed,
    pub step: Fixed,
    pub skin: Fixed,
    /// The cosine and the tangent of the slope limit.
    pub least_upright: Unit,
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
    pub height: Fixed,
    /// Of the face under it; straight up on an edge.
    pub normal: Direction,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct CharacterFlags(u16);

bitflags! {
    impl CharacterFlags: u16 {
        const USES_GRAVITY = 1;
        /// It has been fitted to the ground since it was last put somewhere.
        const PLACED = 1 << 1;
        const GROUNDED = 1 << 2;
        /// Steep faces hold it up between them, so it can jump.
        const WEDGED = 1 << 3;
        /// It is in the air because it jumped.
        const JUMPING = 1 << 4;
        const HIT_WALL = 1 << 5;
        const HIT_CEILING = 1 << 6;
        /// Its last move was onto a level face, and seemed to have nothing standing near.
        const IN_THE_OPEN = 1 << 7;
    }
}
