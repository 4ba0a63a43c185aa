//! Keys and events, as animators and cues have them.

use std::collections::HashSet;

use glam::Vec3;
use greybox_scene::moment::Moment;

use super::Easing;
use crate::diagnostic::{Diagnostic, Spanned};
use crate::document::Scale;
use crate::document::json::{Node, REQUIRED, Reader, Rules, record, within};
use crate::document::values::COORDINATE;

pub(crate) const MOMENT: Rules = within(0.0, Moment::MOST_SECONDS as f64);
pub(crate) const SPEED: Rules = within(-16.0, 16.0);
pub(crate) const FADE: Rules = within(0.0, 60.0);

record! {
    /// A transform at one moment. Each property goes from one key that gives it to the next.
    pub struct TransformKey as "transform_key" {
        /// Seconds from the start.
        time: f32, MOMENT;
        /// Metres from the parent.
        position: Option<Vec3>, COORDINATE;
        /// Degrees about x, y and z. They are mixed as numbers, so 0 to 720 is two turns.
        rotation: Option<Vec3>, within(-32_000.0, 32_000.0);
        /// Size factors.
        scale: Option<Scale>, within(-1000.0, 1000.0);
        /// How it goes on to the next key.
        easing: Option<Easing>;
    }
}

record! {
    /// A call at one moment of a clip or a state.
    pub struct ClipEvent as "clip_event" {
        /// Seconds from the start.
        time: Spanned<f32>, MOMENT;
        /// A function of the object's scripts, or else of its nearest ancestor that has any. It
        /// gets that object and the clip's name.
        function: Spanned<String>, REQUIRED;
    }
}

/// `key` is the member that lists them.
pub(crate) fn check_order(
    times: impl Iterator<Item = f32>,
    key: &str,
    node: &Node,
    reader: &mut Reader,
) {
    let times: Vec<_> = times.collect();
    if let Some([earlier, later]) = times.array_windows().find(|[a, b]| b < a) {
        let problem = Diagnostic::error(format!("the key at {later} s follows one at {earlier} s"));
        reader.report_member(node, key, problem.cure("write the keys in order of time"));
    }
}

pub(crate) fn check_names<'a>(
    mut names: impl Iterator<Item = &'a str>,
    key: &str,
    node: &Node,
    reader: &mut Reader,
) {
    let mut seen = HashSet::new();
    if let Some(name) = names.find(|&name| !seen.insert(name)) {
        let problem = Diagnostic::error(format!("two {key} are named \"{name}\""));
        reader.report_member(node, key, problem.cure("rename one"));
    }
}
