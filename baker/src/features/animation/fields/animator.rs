use glam::Vec2;
use serde_json::{Value, json};

use super::ClipEvent;
use super::keys::{FADE, MOMENT, SPEED, check_names};
use crate::diagnostic::{Diagnostic, Spanned};
use crate::document::FilePath;
use crate::document::json::{Catalog, Field, Node, REQUIRED, Reader, Rules, Slot, record, within};

record! {
    /// Plays the clips of a glTF, .blend or FBX model on the object's mesh.
    pub struct Animator as "animator" checked by check {
        /// A disabled animator stands still, and its mesh is not drawn.
        enabled: bool = true;
        /// The model; by default the mesh renderer's. Given here, it needs no mesh renderer.
        skin: Option<Spanned<FilePath>>;
        /// The node of the model that the object stands for, by its name or its index. Only what is
        /// below that node is drawn and played, in the node's own space.
        node: Option<Spanned<String>>;
        /// The clips to bake; by default all of them or, if they do not fit, those that something
        /// in the scene names.
        clips: Option<Vec<Spanned<ClipChoice>>>;
        /// The shape keys that scripts can set, besides those whose names a script spells out.
        shape_keys: Vec<Spanned<String>>;
        /// The clip that it starts with; by default the first.
        default_clip: Option<Spanned<String>>;
        /// Multiplies time.
        playback_speed: f32 = 1.0, SPEED;
        /// It runs through a pause, and ignores the time scale.
        real_time: bool;
        /// Whether clips start again when they end.
        r#loop: bool = true;
        /// Otherwise it holds the default clip's first pose.
        play_on_start: bool = true;
        /// The seconds over which one clip gives way to the next.
        cross_fade: f32 = 0.15, FADE;
        /// Takes the root bone's level travel out of the clips, and moves the object by it.
        root_motion: bool;
        /// The bone for `root_motion`; by default the highest that a clip moves from its place.
        root_bone: Option<Spanned<String>>;
        /// Keys are left out while no vertex strays by more than this share of the model's size.
        tolerance: f32 = 0.005, within(0.0, 0.1);
    }
}

fn check(animator: &Animator, node: &Node, reader: &mut Reader) {
    if animator.clips.as_ref().is_some_and(Vec::is_empty) {
        let problem = Diagnostic::error("\"clips\" is empty");
        reader.report_member(node, "clips", problem.cure("name a clip, or remove it to bake all"));
    }
    if animator.root_bone.is_some() && !animator.root_motion {
        let problem = Diagnostic::warning("\"root_bone\" does nothing without \"root_motion\"");
        reader.report_member(node, "root_bone", problem.cure("add \"root_motion\": true"));
    }
    let names = animator.clips.iter().flatten().map(|clip| clip.0.name.as_str());
    check_names(names, "clips", node, reader);
}

record! {
    /// One of an animator's clips.
    pub struct ClipSettings as "clip" checked by check_range {
        /// What scripts and the scene call it.
        name: Spanned<String>, REQUIRED;
        /// Takes it from this glTF, .blend or FBX file, whose bones are named as the model's are.
        file: Option<Spanned<FilePath>>;
        /// Its name in the model or the `file`, if that differs. A `file` with one clip needs none.
        source: Option<Spanned<String>>;
        /// Another of the model's clips, which moves the shape keys while this one plays.
        shape_keys_from: Option<Spanned<String>>;
        /// The seconds of the file's timeline at which it begins and ends; by default all of it.
        /// In an FBX file they count from the start of the take.
        range: Option<Spanned<Vec2>>, MOMENT;
        /// Overrides the animator's.
        r#loop: Option<bool>;
        /// Multiplies the animator's speed.
        speed: f32 = 1.0, SPEED;
        /// Functions to call as it plays.
        events: Vec<ClipEvent>;
    }
}

fn check_range(clip: &ClipSettings, node: &Node, reader: &mut Reader) {
    if clip.range.as_ref().is_some_and(|range| range.y < range.x) {
        let problem = Diagnostic::error("the \"range\" ends before it begins");
        reader.report_member(node, "range", problem.cure("write [start, end]"));
    }
}

/// A clip's settings, or only its name.
#[derive(Clone, Debug, PartialEq)]
pub struct ClipChoice(pub ClipSettings);

impl Field for ClipChoice {
    fn read(node: &Node, slot: Slot, reader: &mut Reader) -> Option<Self> {
        match node {
            Node::StringLit(_) => Spanned::read(node, slot, reader)
                .map(|name| Self(ClipSettings { name, ..ClipSettings::default() })),
            Node::Object(_) => ClipSettings::read(node, slot, reader).map(Self),
            _ => reader.wrong_type::<Self, _>(node, slot),
        }
    }

    fn label() -> String {
        format!("a name or {}", ClipSettings::label())
    }

    fn schema(rules: Rules, catalog: &mut Catalog) -> Value {
        json!({"anyOf": [String::schema(rules, catalog), ClipSettings::schema(rules, catalog)]})
    }
}
