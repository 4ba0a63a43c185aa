//! The components that an object can have. Each is a file, and a line in the list below.

use super::Spanned;
use super::json::record;

macro_rules! components {
    ($(#[doc = $summary:literal] $key:ident: $component:ident,)*) => {
        $(pub use $key::*;)*

        record! {
            /// What an object looks like and does.
            pub struct Components as "components" {
                $(#[doc = $summary] $key: Option<Spanned<$component>>;)*
            }
        }
    };
}

// Outside the macro, where rustfmt can find them.
mod animator;
mod audio_source;
mod blob_shadow;
mod bone_attachment;
mod camera;
mod camera_rig;
mod camera_zone;
mod character_controller;
mod chase;
mod collider;
mod directional_light;
mod first_person_controller;
mod flee;
mod fly_camera;
mod interactable;
mod interaction_ray;
mod lua_behaviour;
mod mesh_renderer;
mod nav_mesh_agent;
mod nav_mesh_surface;
mod navigation_modifier;
mod particle_system;
mod patrol;
mod perceivable;
mod perceiver;
mod player_animator;
mod player_input;
mod player_motor;
mod point_light;
mod portal;
mod rigid_body;
mod room;
mod spawn_point;
mod spin;
mod third_person_controller;
mod timeline;
mod transform_animator;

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
