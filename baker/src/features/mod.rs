//! The features, each a folder with its fields and its bake, and the lists of what an object
//! and a scene can have of them.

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

use greybox_pack::limits::FAR;
use greybox_particles::records::MOST_PARTICLES;

use self::animation::fields::{Animator, BoneAttachment, PlayerAnimator, TransformAnimator};
use self::audio::fields::{AudioSource, SceneAudio};
use self::motion::fields::{FlyCamera, Lifetime, Spin};
use self::navigation::fields::{
    Chase, Flee, NavMeshAgent, NavMeshSurface, NavigationModifier, Patrol,
};
use self::particles::fields::ParticleSystem;
use self::perception::fields::{Faction, Perceivable, Perceiver};
use self::physics::fields::{CharacterController, Collider, Physics, RigidBody};
use self::players::fields::{
    CameraRig, CameraZone, FirstPersonController, Interactable, InteractionRay, PlayerInput,
    PlayerMotor, SpawnPoint, ThirdPersonController,
};
use self::scenery::fields::{
    BlobShadow, DirectionalLight, FadeIn, Fog, FrameRate, MeshRenderer, PointLight, Portal, Room,
    Sky,
};
use self::scripting::fields::LuaBehaviours;
pub use self::scripting::fields::ScriptPath;
use self::timelines::fields::Timeline;
use self::ui::fields::{Canvas, FileOr};
use crate::diagnostic::Spanned;
use crate::document::json::{record, within};
use crate::document::{Camera, Color, Object, Pool};
use crate::scene::Sleep;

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
    /// Destroys the object after a time.
    lifetime: Lifetime,
    /// Rests the object while it is far away.
    sleep: Sleep,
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

impl Components {
    /// What makes the object and its children dynamic, if a component does.
    pub(crate) fn mover(&self) -> Option<&'static str> {
        [
            (self.lua_behaviour.is_some(), "a script"),
            (self.spin.is_some(), "a spin"),
            (self.animator.is_some(), "an animator"),
            (self.transform_animator.is_some(), "a transform_animator"),
            (self.is_player(), "a player's controls"),
            (self.character_controller.is_some(), "a character_controller"),
            (self.nav_mesh_agent.is_some(), "a nav_mesh_agent"),
            (self.rigid_body.is_some(), "a rigid_body"),
            (self.fly_camera.is_some(), "a fly_camera"),
            (self.lifetime.is_some(), "a lifetime"),
        ]
        .into_iter()
        .find_map(|(moves, reason)| moves.then_some(reason))
    }

    /// Whether a component finds, spawns or destroys objects, which takes an identity for each.
    pub(crate) fn needs_identities(&self) -> bool {
        self.lua_behaviour.is_some() || self.lifetime.is_some()
    }
}

record! {
    /// The contents of a `*.scene.json` file.
    pub struct Scene as "scene" {
        /// What shows where nothing is drawn.
        background: Color = Color::BLACK;
        /// Fades distant surfaces to a colour.
        fog: Option<Spanned<Fog>>;
        /// A gradient in place of the background.
        sky: Option<Sky>;
        /// Hides the steps of 15-bit colour with a fine pattern.
        dither: bool = true;
        /// The draw distance in metres; by default where the fog hides everything, or else 500.
        far: Option<f32>, within(1.0, FAR as f64);
        /// The frames a second that the renderer gives up distant detail to hold; 0 for never.
        frame_rate: FrameRate;
        /// Starts the scene with a fade from a colour.
        fade_in: Option<FadeIn>;
        /// Skips the rooms that no open portal shows.
        portal_culling: bool = true;
        /// The room for one frame's GPU packets, in KiB; sized from the scene by default.
        packet_buffer_kib: Option<Spanned<u32>>, within(8.0, 512.0);
        /// The most particles that are alive at once; by default what the emitters need, up to 1,024.
        particle_pool: Option<Spanned<u32>>, within(1.0, MOST_PARTICLES as f64);
        /// Named sounds, reverb and music.
        audio: SceneAudio;
        /// Gravity, and the limits of collision.
        physics: Physics;
        /// The interface: canvases, or the paths of their files.
        canvases: Vec<FileOr<Canvas>>;
        /// About how many CPU cycles agents' searches may take in a tick.
        path_search_cycles: u32 = 26_000, within(5000.0, 10_000_000.0);
        /// Who regards whom how. A faction that is not listed is hostile to all others.
        factions: Vec<Faction>;
        /// The top-level objects.
        objects: Vec<Spanned<Object>>;
        /// The prefabs that scripts can spawn.
        pools: Vec<Pool>;
    }
}
