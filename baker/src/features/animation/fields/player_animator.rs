use super::keys::FADE;
use crate::diagnostic::Spanned;
use crate::document::Reference;
use crate::document::json::{record, within};

record! {
    /// Chooses an animator's clip, or a transform animator's state, from how the object moves.
    pub struct PlayerAnimator as "player_animator" {
        /// Otherwise the animator is left to scripts.
        enabled: bool = true;
        /// The object whose animator it drives; by default this one, or the first below it that has one.
        target: Option<Spanned<Reference>>;
        /// For standing; by default the one named `idle`, in any letter case, or else the default.
        idle_state: Option<Spanned<String>>;
        /// For walking; by default the one named `walk`, or else that for running or standing.
        walk_state: Option<Spanned<String>>;
        /// For running; by default the one named `run`, or else that for walking.
        run_state: Option<Spanned<String>>;
        /// For a player that goes backwards; by default the one named `back`, `walk_back`, `backward`,
        /// `walk_backward` or `walking_backwards`, or else that for walking or running.
        back_state: Option<Spanned<String>>;
        /// Plays once in a quick turn; by default the one named `quick_turn`, if there is one.
        quick_turn_state: Option<Spanned<String>>;
        /// Plays once from take-off; by default the one named `jump`, if there is one.
        jump_state: Option<Spanned<String>>;
        /// Plays once when something is used; by default the one named `interact`, if there is one.
        interact_state: Option<Spanned<String>>;
        /// The seconds over which the speed is smoothed and states cross-fade.
        speed_damp: f32 = 0.12, FADE;
        /// Metres a second from which it walks.
        walk_speed: f32 = 0.2, within(0.001, 100.0);
        /// Metres a second from which it runs. By default a player runs with its run action, and
        /// anything else from 4.
        run_speed: Option<f32>, within(0.001, 100.0);
    }
}
