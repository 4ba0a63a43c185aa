//! A scene's pack: a header, sections of records that the console uses where they lie, then texels
//! and sound clips.

use core::mem::{size_of, take};
use core::ops::Range;

use bytemuck::{Pod, Zeroable};

use crate::Fixed;
use crate::ai_behaviour::{AiBehaviour, Memory, Perceivable, Perceiver};
use crate::animation::{Anchor, Animator, Clip, ClipEvent, PlayerAnimator};
use crate::audio::{AudioSettings, AudioSource, NamedSound};
use crate::collider::{
    Character, Collider, ColliderNode, Mover, PhysicsSettings, RigidBody, SweepEntry, Touch,
};
use crate::collision_mesh::{CachedPiece, Face, MeshInstance, Placement};
use crate::convex::Convex;
use crate::curve::Key;
use crate::input::NamedAction;
use crate::limits::{DEPTH_SLOTS, RENDER_WORK_BYTES};
use crate::material::Material;
use crate::math::Rgb;
use crate::math::Vec3;
use crate::mesh::{BlobShadow, Instance, Level, Mesh, Node, Renderer, Sky};
use crate::navigation::{Agent, Door, Link, NavigationSettings, Region, Surface, Visit};
use crate::object::{Camera, DirectionalLight, FlyCamera, Object, PointLight, Spin, Switch};
use crate::particle::{Burst, Emitter, EmitterSight, Flight, Particle, ParticleEffect, Stage};
use crate::player::{CameraRig, CameraZone, Interactable, InteractionRay, Player, SpawnPoint};
use crate::room::{Doorway, Portal, Room, RoomSight, Sight};
use crate::script::{Behaviour, Identity, Pool, Property, ScriptSettings, Subscriber, Tag};
use crate::skeleton::{BoneAttachment, BoneMatrices, Joint, Skeleton};
use crate::timeline::{Cue, Timeline, Track};

pub const MAGIC: [u8; 4] = *b"GBXP";
pub const VERSION: u32 = 1;

/// Consecutive records of a section.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Run {
    pub first: u16,
    pub count: u16,
}

impl Run {
    pub fn range(self) -> Range<usize> {
        self.first.into()..usize::from(self.first) + usize::from(self.count)
    }
}

/// What holds for the whole scene.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Settings {
    pub background: Rgb,
    pub fog: Fog,
    pub fade: Fade,
    /// Nothing beyond this is drawn.
    pub far: Fixed,
    pub dither: Switch,
    pub portal_culling: Switch,
    /// Static geometry has 2 to the power of this many units to the metre.
    pub world_unit_bits: i32,
    /// In `nodes`: the static geometry that is in no room.
    pub outdoor_nodes: Run,
    /// The size of each of the two packet buffers.
    pub packet_words: u32,
    /// A view that would take more cycles than this gives up distant detail.
    pub detail_budget: u32,
}

/// There is none unless `end` is beyond `start`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Fog {
    pub color: Rgb,
    pub start: Fixed,
    pub end: Fixed,
}

impl Fog {
    pub fn is_on(&self) -> bool {
        self.end > self.start
    }
}

/// A colour laid over the whole picture.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Fade {
    pub color: Rgb,
    /// From 0 to 1.
    pub amount: Fixed,
    /// Added to `amount` every tick.
    pub step: Fixed,
}

/// A rectangle of VRAM. The rectangles' texels follow the sections, in order, so that their
/// memory can serve again once they are uploaded.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Upload {
    pub x: u16,
    pub y: u16,
    pub width: u16,
    pub height: u16,
}

impl Upload {
    pub fn words(&self) -> usize {
        usize::from(self.width) * usize::from(self.height) / 2
    }
}

/// How a section's records are held: grown by the baker, or borrowed from a loaded pack.
pub trait Storage {
    type Of<T: Pod>: AsRef<[T]>;
}

pub struct InPlace<'a>(core::marker::PhantomData<&'a ()>);

impl<'a> Storage for InPlace<'a> {
    type Of<T: Pod> = &'a mut [T];
}

macro_rules! sections {
    ($($domain:ident: $group:ident { $($(#[$doc:meta])* $name:ident: $record:ty,)* })*) => {
        pub const SECTION_NAMES: [&str; [$($(stringify!($name),)*)*].len()] =
            [$($(stringify!($name),)*)*];
        pub const RECORD_BYTES: [usize; SECTION_NAMES.len()] = [$($(size_of::<$record>(),)*)*];
        $($(const _: () = assert!(size_of::<$record>().is_multiple_of(4));)*)*

        $(
            pub struct $group<S: Storage> {
                $($(#[$doc])* pub $name: S::Of<$record>,)*
            }

            impl<S: Storage> Default for $group<S> where $(S::Of<$record>: Default,)* {
                fn default() -> Self {
                    Self { $($name: Default::default(),)* }
                }
            }

            impl<S: Storage> $group<S> {
                /// Each section's bytes, in the pack's order.
                pub fn bytes(&self) -> [&[u8]; [$(stringify!($name)),*].len()] {
                    [$(bytemuck::cast_slice::<$record, u8>(self.$name.as_ref())),*]
                }
            }

            impl<S: Owning> $group<S> {
                /// The reverse of [`Self::bytes`].
                pub fn from_bytes<'b>(mut sections: impl Iterator<Item = &'b [u8]>) -> Self {
                    Self { $($name: S::copy::<$record>(sections.next().unwrap_or_default()),)* }
                }
            }
        )*

        pub struct Sections<S: Storage> {
            $(pub $domain: $group<S>,)*
        }

        impl<S: Storage> Default for Sections<S> where $($group<S>: Default,)* {
            fn default() -> Self {
                Self { $($domain: Default::default(),)* }
            }
        }

        impl<S: Storage> Sections<S> {
            /// Each section's bytes, in the pack's order.
            pub fn bytes(&self) -> [&[u8]; SECTION_NAMES.len()] {
                [$($(bytemuck::cast_slice::<$record, u8>(self.$domain.$name.as_ref()),)*)*]
            }
        }

        impl<S: Owning> Sections<S> {
            /// The reverse of [`Self::bytes`].
            pub fn from_bytes<'b>(mut sections: impl Iterator<Item = &'b [u8]>) -> Self {
                Self { $($domain: $group::from_bytes(&mut sections),)* }
            }
        }

        impl<'a> Sections<InPlace<'a>> {
            fn split(header: &Header, mut words: &'a mut [u32]) -> Option<Self> {
                let mut sizes = header.section_words.iter();
                Some(Self { $($domain: $group { $($name: {
                    let (section, rest) = take(&mut words).split_at_mut_checked(*sizes.next()? as usize)?;
                    words = rest;
                    bytemuck::try_cast_slice_mut(section).ok()?
                },)* },)* })
                .filter(|_| words.is_empty())
            }
        }
    };
}

sections! {
    scene: SceneSections {
        objects: Object,
        cameras: Camera,
        identities: Identity,
        tags: Tag,
        pools: Pool,
    }
    motion: MotionSections {
        spins: Spin,
        fly_cameras: FlyCamera,
    }
    scenery: ScenerySections {
        directional_lights: DirectionalLight,
        point_lights: PointLight,
        rooms: Room,
        room_sights: RoomSight,
        doorways: Doorway,
        portals: Portal,
        /// For each portal, the part of the screen that it covers.
        openings: Sight,
        nodes: Node,
        instances: Instance,
        renderers: Renderer,
        blob_shadows: BlobShadow,
        /// At most one.
        sky: Sky,
        meshes: Mesh,
        levels: Level,
        materials: Material,
        geometry: u32,
        /// Room for the skeletons that wait to be drawn together.
        bone_matrices: BoneMatrices,
        uploads: Upload,
    }
    physics: PhysicsSections {
        /// One if the scene has colliders.
        physics: PhysicsSettings,
        colliders: Collider,
        movers: Mover,
        convexes: Convex,
        collider_nodes: ColliderNode,
        ground_nodes: ColliderNode,
        collision_instances: MeshInstance,
        collision_placements: Placement,
        collision_nodes: ColliderNode,
        collision_faces: Face,
        collision_vertices: Vec3,
        collision_cache: CachedPiece,
        sweep: SweepEntry,
        touches: Touch,
        characters: Character,
        bodies: RigidBody,
    }
    players: PlayersSections {
        players: Player,
        rigs: CameraRig,
        zones: CameraZone,
        rays: InteractionRay,
        interactables: Interactable,
        spawn_points: SpawnPoint,
    }
    navigation: NavigationSections {
        /// One if the scene has a surface to navigate.
        navigation: NavigationSettings,
        nav_surfaces: Surface,
        nav_regions: Region,
        nav_links: Link,
        /// The regions that each square of a surface overlaps, in `nav_members`.
        nav_buckets: Run,
        nav_members: u32,
        nav_doors: Door,
        /// Room for a search: a visit for each region, and its queue.
        nav_visits: Visit,
        nav_queue: u32,
        agents: Agent,
        ai_behaviours: AiBehaviour,
        patrol_stops: Vec3,
    }
    perception: PerceptionSections {
        perceivers: Perceiver,
        perceivables: Perceivable,
        /// A row for each perceiver, and a column for each perceivable.
        memories: Memory,
    }
    animation: AnimationSections {
        animators: Animator,
        anchors: Anchor,
        player_animators: PlayerAnimator,
        clips: Clip,
        clip_events: ClipEvent,
        keys: Key,
        skeletons: Skeleton,
        bone_attachments: BoneAttachment,
        /// Room for the largest skeleton's pose.
        joints: Joint,
        /// Skeletons' keys and poses.
        motion: u32,
    }
    timelines: TimelinesSections {
        timelines: Timeline,
        tracks: Track,
        cues: Cue,
    }
    particles: ParticlesSections {
        emitters: Emitter,
        emitter_sights: EmitterSight,
        particle_effects: ParticleEffect,
        bursts: Burst,
        flights: Flight,
        stages: Stage,
        /// The pool.
        particles: Particle,
    }
    scripting: ScriptingSections {
        /// Exactly one.
        script_settings: ScriptSettings,
        behaviours: Behaviour,
        subscribers: Subscriber,
        properties: Property,
        actions: NamedAction,
        /// Compiled Lua.
        program: u32,
    }
    ui: UiSections {
        /// The lists of [`crate::ui`].
        canvases: u32,
    }
    audio: AudioSections {
        /// At most one.
        audio_settings: AudioSettings,
        sounds: NamedSound,
        audio_sources: AudioSource,
    }
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Header {
    pub magic: [u8; 4],
    pub version: u32,
    pub settings: Settings,
    pub section_words: [u32; SECTION_NAMES.len()],
}

impl Header {
    const WORDS: usize = size_of::<Self>() / 4;

    pub fn new<S: Storage>(settings: Settings, sections: &Sections<S>) -> Self {
        let section_words = sections.bytes().map(|bytes| bytes.len() as u32 / 4);
        Self { magic: MAGIC, version: VERSION, settings, section_words }
    }

    /// The header at the start of a pack of this version.
    pub fn read(pack: &[u8]) -> Option<Self> {
        let header: Self = bytemuck::pod_read_unaligned(pack.get(..size_of::<Self>())?);
        (header.magic == MAGIC && header.version == VERSION).then_some(header)
    }

    /// What stays in RAM once the texels are in VRAM.
    pub fn resident_words(&self) -> usize {
        Self::WORDS + self.section_words.iter().map(|&words| words as usize).sum::<usize>()
    }
}

/// A loaded pack, whose records the game changes as it runs.
pub struct Pack<'a> {
    pub settings: Settings,
    pub sections: Sections<InPlace<'a>>,
}

impl<'a> Pack<'a> {
    /// `words` must be exactly the resident part of a pack of this version.
    pub fn open(words: &'a mut [u32]) -> Option<Self> {
        let header = Header::read(bytemuck::cast_slice(words))?;
        let sections = Sections::split(&header, &mut words[Header::WORDS..])?;
        Some(Self { settings: header.settings, sections })
    }
}

/// The arena that the renderer takes for a scene with this many instances, renderers and shadows.
pub fn render_words(settings: &Settings, draws: usize) -> usize {
    2 * (DEPTH_SLOTS + settings.packet_words as usize) + 2 * draws + RENDER_WORK_BYTES / 4
}

/// Storage that holds copies of records.
pub trait Owning: Storage {
    fn copy<T: Pod>(bytes: &[u8]) -> Self::Of<T>;
}
