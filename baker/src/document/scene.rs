//! A scene file and its objects.

use std::path::Path;

use glam::Vec3;
use greybox_pack::limits::{FAR, RECORDS};
use greybox_pack::particle::MOST_PARTICLES;

use super::json::{Node, Reader, choice, record, within};
use super::prefab::{Original, base};
use super::values::{COORDINATE, DISTANCE, LENGTH};
use super::{Children, Color, Pool, Reference, Scale};
use crate::diagnostic::{Diagnostic, Spanned};
use crate::features::Components;
use crate::features::audio::fields::SceneAudio;
use crate::features::perception::fields::Faction;
use crate::features::physics::fields::Physics;
use crate::features::ui::fields::{Canvas, FileOr};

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

/// How many objects are written in a scene, or within an object.
pub(super) fn objects_within(node: &Node) -> usize {
    let Node::Object(record) = node else { return 0 };
    let lists = ["objects", "children"].into_iter().filter_map(|key| record.get_array(key));
    lists.flat_map(|list| &list.elements).map(|object| 1 + objects_within(object)).sum()
}

pub fn too_many_objects(path: &Path) -> Diagnostic {
    Diagnostic::error(format!("the scene has more than {RECORDS} objects"))
        .in_file(path)
        .cure("split it into several scenes")
}

choice! {
    pub enum FrameRate {
        Thirty = "30",
        Sixty = "60",
        Any = "0",
    }
}

record! {
    /// Fog by distance from the camera, computed at each vertex.
    pub struct Fog as "fog" checked by check_fog {
        /// What distant surfaces become.
        color: Color = Color::BLACK;
        /// Metres at which the fog begins.
        start: f32 = 5.0, DISTANCE;
        /// Metres at which only the fog's colour is left.
        end: f32 = 30.0, LENGTH;
    }
}

fn check_fog(fog: &Fog, node: &Node, reader: &mut Reader) {
    if fog.end <= fog.start {
        let problem =
            Diagnostic::error(format!("the fog's \"end\" of {} is out of range", fog.end))
                .cure(format!("make it greater than \"start\", which is {}", fog.start));
        reader.report_member(node, "end", problem);
    }
}

record! {
    /// A gradient behind everything, which follows the camera's pitch.
    pub struct Sky as "sky" {
        /// The colour straight up.
        zenith: Color = Color::from_hex(0x3060c0);
        /// The colour at eye level.
        horizon: Color = Color::from_hex(0xc0d8f0);
        /// The colour straight down.
        ground: Color = Color::from_hex(0x505048);
    }
}

record! {
    /// A fade at the start of a scene.
    pub struct FadeIn as "fade_in" {
        /// The colour that the screen starts as.
        color: Color = Color::BLACK;
        /// How long the fade lasts.
        seconds: f32 = 1.0, within(0.01, 60.0);
    }
}

record! {
    /// A place in the scene, with components that give it a look or a behaviour.
    pub struct Object as "object" based on base checked by check_name {
        /// What references and scripts call it. It cannot hold a `/`.
        name: String;
        /// A file that holds an object, or a glTF level. This one is a copy of it, and overrides
        /// what it gives.
        prefab: Option<Original>;
        /// Changes to the objects inside the prefab, at any depth.
        overrides: super::Overrides;
        /// Metres from the parent, in the parent's space.
        position: Vec3, COORDINATE;
        /// Degrees about x, y and z, applied as roll (z), then pitch (x), then yaw (y).
        rotation: Vec3, within(-36_000.0, 36_000.0);
        /// Size factors, not 0. A negative one mirrors.
        scale: Scale = Scale(Vec3::ONE), COORDINATE;
        /// Labels for finding the object.
        tags: Vec<Spanned<String>>;
        /// Whether the object never moves. By default it is static unless a component of it or of
        /// an ancestor moves it.
        r#static: Option<Spanned<bool>>;
        /// A disabled object and its children take no part in the scene.
        enabled: bool = true;
        /// Makes this a child of another object, as an alternative to nesting it in `children`.
        parent: Option<Spanned<Reference>>;
        /// Objects that move with this one.
        children: Children;
        /// At most one of each kind.
        components: Box<Components>;
    }
}

fn check_name(object: &Object, node: &Node, reader: &mut Reader) {
    if object.name.contains('/') {
        let problem = Diagnostic::error("an object's name cannot hold \"/\"")
            .cure("paths use it to separate parent and child; use \"-\"");
        reader.report_member(node, "name", problem);
    }
}
