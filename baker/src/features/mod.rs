//! The features, each a folder with its fields and its bake, and the list of their components.

pub(crate) mod animation;
pub(crate) mod audio;
pub(crate) mod motion;
pub(crate) mod navigation;
pub(crate) mod particles;
pub(crate) mod perception;
pub(crate) mod physics;
pub(crate) mod players;
pub(crate) mod saves;
pub(crate) mod scenery;
pub(crate) mod scripting;
pub(crate) mod timelines;
pub(crate) mod ui;

use self::animation::fields::{Animator, BoneAttachment, PlayerAnimator, TransformAnimator};
use self::audio::fields::AudioSource;
use self::motion::fields::{FlyCamera, Spin};
use self::navigation::fields::{
    Chase, Flee, NavMeshAgent, NavMeshSurface, NavigationModifier, Patrol,
};
use self::particles::fields::ParticleSystem;
use self::perception::fields::{Perceivable, Perceiver};
use self::physics::fields::{CharacterController, Collider, RigidBody};
use self::players::fields::{
    CameraRig, CameraZone, FirstPersonController, Interactable, InteractionRay, PlayerInput,
    PlayerMotor, SpawnPoint, ThirdPersonController,
};
use self::scenery::fields::{BlobShadow, DirectionalLight, MeshRenderer, PointLight, Portal, Room};
use self::scripting::fields::LuaBehaviours;
pub use self::scripting::fields::ScriptPath;
use self::timelines::fields::Timeline;
use crate::diagnostic::Spanned;
use crate::document::Camera;
use crate::document::json::record;

macro_rules! components {
    ($(#[doc = $summary:literal] $key:ident: $component:ident,)*) => {
        record! {
            /// What an object looks like and does.
            pub struct Components as "components" {
                $(#[doc = $summary] $key: Option<Spanned<$component>>;)*
            }
        }
    };
}

components! {
    /// A viewpoint.
    camera: Camera,
    /// Lets the pad fly the object.
    fly_camera: FlyCamera,
    /// Runs scripts.
    lua_behaviour: LuaBehaviours,
    /// Turns the object steadily.
    spin: Spin,
    /// Blocks or reports what meets it.
    collider: Collider,
    /// Falls, slides and bounces.
    rigid_body: RigidBody,
    /// A capsule that walks.
    character_controller: CharacterController,
    /// The pad's part in a player.
    player_input: PlayerInput,
    /// A player's speeds.
    player_motor: PlayerMotor,
    /// A player seen through its eyes.
    first_person_controller: FirstPersonController,
    /// A player seen from behind.
    third_person_controller: ThirdPersonController,
    /// Moves a camera with a target.
    camera_rig: CameraRig,
    /// A volume that takes over the camera.
    camera_zone: CameraZone,
    /// Finds things to use.
    interaction_ray: InteractionRay,
    /// Something to use.
    interactable: Interactable,
    /// Where a player starts.
    spawn_point: SpawnPoint,
    /// Light from far away.
    directional_light: DirectionalLight,
    /// Light from the object's position.
    point_light: PointLight,
    /// Draws a mesh.
    mesh_renderer: MeshRenderer,
    /// A round shadow on the floor.
    blob_shadow: BlobShadow,
    /// Moves the object by keys.
    transform_animator: TransformAnimator,
    /// Plays a model's clips.
    animator: Animator,
    /// Rides on a bone.
    bone_attachment: BoneAttachment,
    /// Chooses clips from movement.
    player_animator: PlayerAnimator,
    /// A cutscene.
    timeline: Timeline,
    /// Emits particles.
    particle_system: ParticleSystem,
    /// A volume that portals show or hide.
    room: Room,
    /// An opening between two rooms.
    portal: Portal,
    /// Ground for agents.
    nav_mesh_surface: NavMeshSurface,
    /// What the collider means to surfaces.
    navigation_modifier: NavigationModifier,
    /// Walks over a surface.
    nav_mesh_agent: NavMeshAgent,
    /// Walks from stop to stop.
    patrol: Patrol,
    /// Goes after something.
    chase: Chase,
    /// Runs from something.
    flee: Flee,
    /// Sees, hears and remembers.
    perceiver: Perceiver,
    /// Can be seen and heard.
    perceivable: Perceivable,
    /// Plays a sound.
    audio_source: AudioSource,
}
