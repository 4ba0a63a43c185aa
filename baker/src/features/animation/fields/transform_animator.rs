use super::keys::{FADE, MOMENT, SPEED, check_names, check_order};
use super::{ClipEvent, Easing, TransformKey};
use crate::diagnostic::{Diagnostic, Spanned};
use crate::document::FilePath;
use crate::document::json::{Node, REQUIRED, Reader, record};

record! {
    /// Moves the object through named states of keys.
    pub struct TransformAnimator as "transform_animator" checked by check {
        /// A disabled animator stands still.
        enabled: bool = true;
        /// What it can play.
        states: Vec<Spanned<State>>;
        /// A glTF, .blend or FBX file whose clips become states. With no `states`, the mesh renderer's.
        model: Option<Spanned<FilePath>>;
        /// The node of `model` to move like; by default the first that a clip moves.
        node: Option<Spanned<String>>;
        /// It moves within its parent as `node` does within its own, and has only the clips that
        /// move that node. Otherwise it moves as the node does within the whole model.
        local: bool;
        /// The state that it starts with; by default the first.
        default_state: Option<Spanned<String>>;
        /// Multiplies time.
        speed: f32 = 1.0, SPEED;
        /// It runs through a pause, and ignores the time scale.
        real_time: bool;
        /// Whether states start again when they end.
        r#loop: bool = true;
        /// Otherwise the object stays as it is until a state is played.
        play_on_start: bool = true;
        /// The seconds over which the object goes from where it is into a new state.
        cross_fade: f32, FADE;
        /// Keys are changes to the transform that the object had when it first played, along its
        /// own axes. By default they replace it, unless they come from the model that it draws.
        relative: Option<bool>;
    }
}

fn check(animator: &TransformAnimator, node: &Node, reader: &mut Reader) {
    check_names(animator.states.iter().map(|it| it.name.as_str()), "states", node, reader);
}

record! {
    /// One of a transform animator's states.
    pub struct State as "state" checked by check_state {
        /// What scripts and the scene call it.
        name: String, REQUIRED;
        /// In order of time.
        keys: Vec<TransformKey>;
        /// For keys that give none.
        easing: Easing;
        /// Its seconds; by default up to the last key or event.
        duration: Option<f32>, MOMENT;
        /// Overrides the animator's.
        r#loop: Option<bool>;
        /// Multiplies the animator's speed.
        speed: f32 = 1.0, SPEED;
        /// Functions to call as it plays.
        events: Vec<ClipEvent>;
    }
}

fn check_state(state: &State, node: &Node, reader: &mut Reader) {
    check_order(state.keys.iter().map(|key| key.time), "keys", node, reader);
    if let (Some(duration), Some(last)) = (state.duration, state.keys.last())
        && duration < last.time
    {
        let problem =
            Diagnostic::error("\"duration\" is out of range: it ends before the last key")
                .cure(format!("make it at least {}", last.time));
        reader.report_member(node, "duration", problem);
    }
}
