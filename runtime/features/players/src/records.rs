//! Players, the cameras that follow them, what they use and where they start.

use bitflags::bitflags;
use bytemuck::{Pod, Zeroable};
use greybox_console::pad::Buttons;
use greybox_pack::math::{Angle, Quat, Unit, Vec3};
use greybox_pack::sections;
use greybox_pack::{Fixed, Name, ObjectId, Switch};
use greybox_physics::records::collider::ColliderId;
use greybox_scene::action::Action;

/// Its object has a character too.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Player {
    pub object: ObjectId,
    pub flags: PlayerFlags,
    pub scheme: Scheme,
    pub port: u16,
    pub actions: PlayerActions,
    pub dead_zone: Fixed,
    /// To the right and up; a negative one inverts.
    pub look_sensitivity: [Fixed; 2],
    pub move_speed: Fixed,
    pub run_speed: Fixed,
    /// Degrees a second.
    pub turn_speed: Fixed,
    pub acceleration: Fixed,
    pub jump_height: Fixed,
    /// The steps for which a press of jump still waits for the ground, and for which the ground
    /// that it has left still serves.
    pub jump_wish: u16,
    pub jump_grace: u16,
    /// What it is trying to move at.
    pub velocity: Vec3,
    /// The way it faces, which holds while its rotation in the world is still `rotation`.
    pub yaw: Angle,
    pub rotation: Quat,
    /// The yaw and pitch that the look action has asked for in this step.
    pub look: [Angle; 2],
    /// The yaw that "forwards" had when the camera last cut, and the push that is being held since.
    pub steering: Angle,
    pub held: [Fixed; 2],
    pub push: Push,
    /// The time for which it still counts as using something.
    pub interacting: Fixed,
    /// Where it respawns.
    pub home: Vec3,
    pub home_yaw: Angle,
}

/// The walk action's last value, and what follows from it. It seldom changes.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Push {
    /// Right and forwards.
    pub axes: [Fixed; 2],
    /// From forwards, to the left.
    pub heading: Angle,
    /// Right and back.
    pub direction: [Unit; 2],
    /// From zero to one.
    pub strength: Fixed,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct PlayerActions {
    pub walk: Action,
    pub look: Action,
    pub run: Action,
    pub jump: Action,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct PlayerFlags(u16);

bitflags! {
    impl PlayerFlags: u16 {
        /// It obeys the pad.
        const ENABLED = 1;
        const RESPAWNS = 1 << 1;
        const RUNNING = 1 << 2;
        const MAY_RUN = 1 << 3;
        /// In the first person, the buttons that would step sideways turn it.
        const DPAD_TURNS = 1 << 4;
        /// Its dead zone is the default one, which ignores a worn stick at rest.
        const ALLOWS_FOR_WEAR = 1 << 5;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Scheme(u16);

impl Scheme {
    pub const FIRST_PERSON: Self = Self(0);
    pub const TANK: Self = Self(1);
    pub const CAMERA_RELATIVE: Self = Self(2);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct RigMode(u16);

impl RigMode {
    pub const FIRST_PERSON: Self = Self(0);
    pub const FOLLOW: Self = Self(1);
    pub const ORBIT: Self = Self(2);
    pub const FIXED: Self = Self(3);
}

/// Where a camera is and what it sees.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Shot {
    pub position: Vec3,
    pub yaw: Angle,
    pub pitch: Angle,
    pub roll: Angle,
    pub focal_length: i32,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct CameraRig {
    pub object: ObjectId,
    /// The object that it moves, which has a camera.
    pub camera: ObjectId,
    pub target: ObjectId,
    pub mode: RigMode,
    pub flags: RigFlags,
    /// The object of the zone that has taken over.
    pub zone: ObjectId,
    /// Right, up and back from the way the camera faces.
    pub offset: Vec3,
    /// From the target's base to where the first person looks from, and to what the others look at.
    pub eye_height: Fixed,
    pub aim_height: Fixed,
    pub distance: Fixed,
    pub height: Fixed,
    /// The seconds by which it lags in the first person, and in the other modes.
    pub smoothing: [Fixed; 2],
    pub pitch_range: [Angle; 2],
    pub head_bob: Fixed,
    /// The camera as authored, which the fixed mode shows. Its focal length follows scripts' changes.
    pub home: Shot,
    pub yaw: Angle,
    /// From the pitch that `distance` and `height` give.
    pub pitch: Angle,
    /// The smoothed point that it looks at or from.
    pub focus: Vec3,
    /// How much nearer than `distance` the world has pushed it.
    pub pulled_in: Fixed,
    pub bob_phase: Angle,
    pub bob_height: Fixed,
    pub shot: Shot,
    pub blend: Blend,
    pub boom: Boom,
}

/// From what a rig looks at to its camera, when it is at rest.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Boom {
    /// The other two follow from these.
    pub up_and_back: [Fixed; 2],
    pub length: Fixed,
    pub pitch: Angle,
}

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Blend {
    pub from: Shot,
    /// Falls from one to zero, by `rate` a step.
    pub left: Unit,
    pub rate: Unit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct RigFlags(u16);

bitflags! {
    impl RigFlags: u16 {
        const ENABLED = 1;
        const COLLIDES = 1 << 1;
        const USES_ZONES = 1 << 2;
        /// In the fixed mode it turns to its target.
        const TRACKS = 1 << 3;
        /// It has placed its camera since it last had to start afresh.
        const STARTED = 1 << 4;
        /// Its zone changed in the last step.
        const SWITCHED = 1 << 5;
    }
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct CameraZone {
    pub object: ObjectId,
    pub enabled: Switch,
    pub mode: RigMode,
    pub priority: i16,
    /// Gives the fixed mode its shot, and the follow mode its direction.
    pub camera: ObjectId,
    /// Takes the place of the rig's.
    pub target: ObjectId,
    /// In the object's space.
    pub half_size: Vec3,
    /// Zero for a cut.
    pub blend_time: Fixed,
    /// [`Self::RIGS_OWN`] keeps the rig's.
    pub distance: Fixed,
    pub height: Fixed,
    pub tracks: Switch,
    pub padding: u16,
}

impl CameraZone {
    pub const RIGS_OWN: Fixed = Fixed::MIN;
}

/// What finds things to use. A player with no ray has one of no length.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct InteractionRay {
    pub object: ObjectId,
    pub enabled: Switch,
    /// The player that it belongs to, or its own object.
    pub user: ObjectId,
    pub port: u16,
    /// The only object that it finds.
    pub target: ObjectId,
    pub needs_sight: Switch,
    pub distance: Fixed,
    pub radius: Fixed,
    /// These three serve interactables that do not have their own.
    pub prompt: Name,
    pub function: Name,
    pub buttons: Buttons,
    /// The steps since it last looked, or the most there can be if it must look in the next.
    pub age: u16,
    /// What it points at, and what it has used in this step.
    pub focus: ObjectId,
    pub used: ObjectId,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Interactable {
    pub object: ObjectId,
    pub flags: InteractableFlags,
    pub function: Name,
    /// None leaves it to the ray.
    pub buttons: Buttons,
    /// The name of the canvas that stands in for the built-in prompt, or [`Name::EMPTY`].
    pub canvas: Name,
    pub prompt: Name,
    pub radius: Fixed,
    pub collider: ColliderId,
    pub padding: u16,
    /// In steps: its cooldown, and what is left of it.
    pub cooldown: u32,
    pub wait: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct InteractableFlags(u16);

bitflags! {
    impl InteractableFlags: u16 {
        /// Using one that is not repeatable switches this off.
        const ENABLED = 1;
        const REPEATABLE = 1 << 1;
        const OWN_PROMPT = 1 << 2;
        const OWN_FUNCTION = 1 << 3;
    }
}

/// A hash of a spawn point's name, so that one scene can name another's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct SpawnId(u32);

impl SpawnId {
    pub fn of(name: &[u8]) -> Self {
        Self(greybox_console::checksum::checksum(name.iter().map(|&byte| u32::from(byte))))
    }
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct SpawnPoint {
    pub object: ObjectId,
    pub is_default: Switch,
    pub id: SpawnId,
}

sections! {
    /// Players, their cameras and what they can use.
    pub struct PlayersSections {
        players: Player,
        rigs: CameraRig,
        zones: CameraZone,
        rays: InteractionRay,
        interactables: Interactable,
        spawn_points: SpawnPoint,
    }
}
