//! Players, the cameras that follow them, what they use and where they start.

use bitflags::bitflags;
use bytemuck::{Pod, Zeroable};
use greybox_console::pad::Buttons;
use greybox_pack::math::{Angle, Quat, Unit, Vec3};
use greybox_pack::{Fixed, Name, ObjectId, Switch, sections};
use greybox_physics::records::collider::ColliderId;
use greybox_scene::action::Action;

/// An object that a pad controls. It has a character too.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Player {
    /// What it moves and turns.
    pub object: ObjectId,
    /// What it may do, and whether it is running.
    pub flags: PlayerFlags,
    /// How the walk action moves it.
    pub scheme: Scheme,
    /// Its pad: 0 or 1.
    pub port: u16,
    /// The buttons and sticks that it obeys.
    pub actions: PlayerActions,
    /// The share of a stick's travel that does nothing.
    pub dead_zone: Fixed,
    /// To the right and up; a negative one inverts.
    pub look_sensitivity: [Fixed; 2],
    /// Metres a second, when it walks.
    pub move_speed: Fixed,
    /// Metres a second, while the run action is held.
    pub run_speed: Fixed,
    /// Metres a second backwards, with `OWN_BACK_SPEED`.
    pub back_speed: Fixed,
    /// Degrees a second.
    pub turn_speed: Fixed,
    /// Metres a second squared, of starting and stopping; zero is instant.
    pub acceleration: Fixed,
    /// In metres; zero if it cannot jump.
    pub jump_height: Fixed,
    /// The jump buffer: the steps for which a press of jump still waits for the ground.
    pub jump_wish: u16,
    /// Coyote time: the steps for which it can still jump after leaving the ground.
    pub jump_grace: u16,
    /// The steps that a quick turn takes; at least one.
    pub quick_turn_steps: u16,
    /// The steps that are left of a quick turn.
    pub quick_turn_left: u16,
    /// What it is trying to move at.
    pub velocity: Vec3,
    /// The way it faces, which holds while its rotation in the world is still `rotation`.
    pub yaw: Angle,
    /// Its object's in the world as last seen, which tells when something else has turned it.
    pub rotation: Quat,
    /// The yaw and pitch that the look action has asked for in this step.
    pub look: [Angle; 2],
    /// The yaw that pushing up walks along, in the camera-relative scheme.
    pub steering: Angle,
    /// The push that has been held since a zone changed the view, and keeps `steering` as it was.
    pub held: [Fixed; 2],
    /// What the walk action last asked for.
    pub push: Push,
    /// The time for which it still counts as using something.
    pub interacting: Fixed,
    /// Where it respawns.
    pub home: Vec3,
    /// The way that it faces when it respawns.
    pub home_yaw: Angle,
}

/// The walk action's last value, and what follows from it. It seldom changes.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Push {
    /// Right and forwards.
    pub(crate) axes: [Fixed; 2],
    /// From forwards, to the left.
    pub(crate) heading: Angle,
    /// Right and back.
    pub(crate) direction: [Unit; 2],
    /// From zero to one.
    pub(crate) strength: Fixed,
}

/// The input actions of a [`Player`].
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct PlayerActions {
    /// Two axes, which its scheme gives their meaning.
    pub walk: Action,
    /// Two axes, which turn the view.
    pub look: Action,
    /// Counts while it is held.
    pub run: Action,
    /// Counts when it is pressed.
    pub jump: Action,
    /// Counts when it is pressed. If it shares a button with `run`, down must be pushed too.
    pub quick_turn: Action,
}

/// The settings and the state of a [`Player`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct PlayerFlags(u16);

bitflags! {
    impl PlayerFlags: u16 {
        /// It obeys the pad.
        const ENABLED = 1;
        /// It goes back to its home when it falls below the scene's bottom.
        const RESPAWNS = 1 << 1;
        /// It was steered with the run action held in the last step.
        const RUNNING = 1 << 2;
        /// The run action works.
        const MAY_RUN = 1 << 3;
        /// In the first person, the buttons that would step sideways turn it.
        const DPAD_TURNS = 1 << 4;
        /// Its dead zone is the default one, which ignores a worn stick at rest.
        const ALLOWS_FOR_WEAR = 1 << 5;
        /// It goes backwards at `back_speed`, and does not run that way.
        const OWN_BACK_SPEED = 1 << 6;
        /// It is walking backwards, or coming to rest from that.
        const BACKING = 1 << 7;
        /// It has respawned since it was last steered.
        const RESPAWNED = 1 << 8;
    }
}

/// How the walk action moves a player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Scheme(u16);

impl Scheme {
    /// It walks and steps sideways, and the look action turns it.
    pub const FIRST_PERSON: Self = Self(0);
    /// Up and down walk, and left and right turn.
    pub const TANK: Self = Self(1);
    /// It turns and walks the way that the push points on the screen.
    pub const CAMERA_RELATIVE: Self = Self(2);
}

/// Where a rig puts its camera.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct RigMode(u16);

impl RigMode {
    /// At the target's eyes.
    pub const FIRST_PERSON: Self = Self(0);
    /// Behind the target, swinging round as that turns.
    pub const FOLLOW: Self = Self(1);
    /// At a distance from the target, and turned only by the look action.
    pub const ORBIT: Self = Self(2);
    /// Where the camera, or a zone's, was authored.
    pub const FIXED: Self = Self(3);
}

/// Where a camera is and what it sees.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Shot {
    /// In the world.
    pub position: Vec3,
    /// About the world's Y, to the left.
    pub yaw: Angle,
    /// Upwards from level.
    pub pitch: Angle,
    /// About the camera's own Z.
    pub roll: Angle,
    /// In pixels, as a camera's is.
    pub focal_length: i32,
}

/// Moves a camera to follow a target.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct CameraRig {
    /// The one that has the component. The rig rests while it is inactive.
    pub object: ObjectId,
    /// The object that it moves, which has a camera.
    pub camera: ObjectId,
    /// What it follows, if anything.
    pub target: ObjectId,
    /// Its own, which a zone can overrule.
    pub mode: RigMode,
    /// Its switches and its state.
    pub flags: RigFlags,
    /// The object of the zone that has taken over.
    pub zone: ObjectId,
    /// The pad that turns an orbit whose target is no player: 0 or 1.
    pub port: u32,
    /// The two axes that do so.
    pub look: Action,
    /// Right, up and back from the way the camera faces.
    pub offset: Vec3,
    /// The metres from the target's base up to where the first person looks from.
    pub eye_height: Fixed,
    /// The metres from the target's base up to what the other modes look at.
    pub aim_height: Fixed,
    /// The horizontal metres back from the target, in the third person.
    pub distance: Fixed,
    /// The metres up from the target's base, in the third person.
    pub height: Fixed,
    /// The seconds by which it lags in the first person, and in the other modes.
    pub smoothing: [Fixed; 2],
    /// The lowest and the highest that it looks.
    pub pitch_range: [Angle; 2],
    /// The metres that the view bobs each way in the first person.
    pub head_bob: Fixed,
    /// The camera as authored, which the fixed mode shows. Its focal length follows scripts' changes.
    pub home: Shot,
    /// The way that it looks, unless it is fixed.
    pub yaw: Angle,
    /// The yaw that scripts have added since the last step. It outlasts a restart.
    pub turn: Angle,
    /// From the pitch that `distance` and `height` give.
    pub pitch: Angle,
    /// The smoothed point that it looks at or from.
    pub focus: Vec3,
    /// What `focus` followed in the last step, which tells a teleport from a long lag.
    pub last_eye: Vec3,
    /// How much nearer than `distance` the world has pushed it.
    pub pulled_in: Fixed,
    /// Advances with the distance walked.
    pub bob_phase: Angle,
    /// The present size of the bobbing, which eases between zero and `head_bob`.
    pub bob_height: Fixed,
    /// What it last gave its camera.
    pub shot: Shot,
    /// The transition from its earlier mode, target or zone.
    pub blend: Blend,
    /// Kept from step to step, to spare a square root.
    pub boom: Boom,
}

/// From what a rig looks at to its camera, when it is at rest.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Boom {
    /// The other two follow from these.
    pub(crate) up_and_back: [Fixed; 2],
    pub(crate) length: Fixed,
    pub(crate) pitch: Angle,
}

/// A transition from an earlier shot to a rig's present one.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Blend {
    pub(crate) from: Shot,
    /// Falls from one to zero, by `rate` a step.
    pub(crate) left: Unit,
    pub(crate) rate: Unit,
}

/// The settings and the state of a [`CameraRig`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct RigFlags(u16);

bitflags! {
    impl RigFlags: u16 {
        /// Without it, the rig leaves its camera to scripts.
        const ENABLED = 1;
        /// The camera comes nearer rather than pass through colliders.
        const COLLIDES = 1 << 1;
        /// Camera zones can take it over.
        const USES_ZONES = 1 << 2;
        /// In the fixed mode it turns to its target.
        const TRACKS = 1 << 3;
        /// It has placed its camera since it last had to start afresh.
        const STARTED = 1 << 4;
        /// Its zone changed in the last step.
        const SWITCHED = 1 << 5;
    }
}

/// A box that takes over a rig while the rig's target is inside it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct CameraZone {
    /// The box is centred on it, and turns and scales with it.
    pub object: ObjectId,
    /// The component's own switch.
    pub enabled: Switch,
    /// Takes the place of the rig's.
    pub mode: RigMode,
    /// Where zones overlap, the highest wins.
    pub priority: i16,
    /// Gives the fixed mode its shot, and the follow mode its direction.
    pub camera: ObjectId,
    /// Takes the place of the rig's.
    pub target: ObjectId,
    /// In the object's space.
    pub half_size: Vec3,
    /// The seconds of the transition; zero for a cut.
    pub blend_time: Fixed,
    /// As [`CameraRig::distance`], or [`Self::RIGS_OWN`].
    pub distance: Fixed,
    /// As [`CameraRig::height`], or [`Self::RIGS_OWN`].
    pub height: Fixed,
    /// Whether the fixed mode turns to its target.
    pub tracks: Switch,
    /// Zero. It aligns the record to whole words.
    pub padding: u16,
}

impl CameraZone {
    /// A `distance` or `height` that keeps the rig's.
    pub const RIGS_OWN: Fixed = Fixed::MIN;
}

/// What finds things to use. A player with no ray has one of no length.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct InteractionRay {
    /// A player's ray starts at its eyes or middle. Any other goes along this object's −Z.
    pub object: ObjectId,
    /// The component's own switch.
    pub enabled: Switch,
    /// The player that it belongs to, or its own object.
    pub user: ObjectId,
    /// The pad whose buttons count: 0 or 1.
    pub port: u16,
    /// The only object that it finds.
    pub target: ObjectId,
    /// Whether solid colliders hide things from it.
    pub needs_sight: Switch,
    /// Its length in metres.
    pub distance: Fixed,
    /// Of the sphere that it casts; zero for a plain ray.
    pub radius: Fixed,
    /// The text for interactables that have none of their own.
    pub prompt: Name,
    /// What is called on interactables that name no function.
    pub function: Name,
    /// What uses interactables that name no button.
    pub buttons: Buttons,
    /// The steps since it last looked, or the most there can be if it must look in the next.
    pub age: u16,
    /// The object that it points at, if any.
    pub focus: ObjectId,
    /// The object that it has used in this step, until scripts have been told.
    pub used: ObjectId,
}

/// Something that a player can point at and use.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Interactable {
    /// Its scripts are called when it is used.
    pub object: ObjectId,
    /// Whether it can be used, and what it leaves to the ray.
    pub flags: InteractableFlags,
    /// With `OWN_FUNCTION`, the global of its scripts to call.
    pub function: Name,
    /// None leaves it to the ray.
    pub buttons: Buttons,
    /// The name of the canvas that stands in for the built-in prompt, or [`Name::EMPTY`].
    pub canvas: Name,
    /// With `OWN_PROMPT`, the text after the button.
    pub prompt: Name,
    /// The metres by which a ray may miss it.
    pub radius: Fixed,
    /// Around what is drawn of it.
    pub outline: Outline,
    /// Its object's, for rays to hit, or none.
    pub collider: ColliderId,
    /// Zero. It aligns the record to whole words.
    pub padding: u16,
    /// The steps after a use until it can be used again.
    pub cooldown: u32,
    /// The steps that are left of that.
    pub wait: u32,
}

/// A box along an object's axes, in metres of the world.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Outline {
    /// From the object's origin.
    pub center: Vec3,
    /// From the centre to a corner.
    pub half_size: Vec3,
    /// The length of `center`.
    pub offset: Fixed,
}

/// The settings and the state of an [`Interactable`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct InteractableFlags(u16);

bitflags! {
    impl InteractableFlags: u16 {
        /// Using one that is not repeatable switches this off.
        const ENABLED = 1;
        /// It stays enabled after a use.
        const REPEATABLE = 1 << 1;
        /// Its `prompt` takes the place of the ray's.
        const OWN_PROMPT = 1 << 2;
        /// Its `function` takes the place of the ray's.
        const OWN_FUNCTION = 1 << 3;
    }
}

/// A hash of a spawn point's name, so that one scene can name another's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct SpawnId(u32);

impl SpawnId {
    /// `name` is the spawn point's id, as the scene file spells it.
    pub fn of(name: &[u8]) -> Self {
        Self(greybox_console::checksum::checksum(name.iter().map(|&byte| u32::from(byte))))
    }
}

/// A place where a player can start.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct SpawnPoint {
    /// Gives the player its position and its yaw.
    pub object: ObjectId,
    /// Whether players start here when no spawn point is asked for.
    pub is_default: Switch,
    /// What scripts and other scenes ask for it by.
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
