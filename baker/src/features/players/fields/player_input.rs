use crate::diagnostic::Spanned;
use crate::document::json::{choice, record, within};
use crate::features::Components;

record! {
    /// How the pad controls a player. Any player component brings this one, a `player_motor` and a
    /// `character_controller`, with their defaults.
    pub struct PlayerInput as "player_input" {
        /// Whether the player obeys the pad.
        enabled: bool = true;
        /// By default that of the object's first- or third-person controller, or else `first_person`.
        scheme: Option<Spanned<PlayerScheme>>;
        /// Which pad.
        pad: u32 = 1, within(1.0, 2.0);
        /// The input action that walks.
        move_action: Spanned<String> = String::from("move").into();
        /// The input action that looks.
        look_action: Spanned<String> = String::from("look").into();
        /// The button or input action to hold for running.
        run_button: Spanned<String> = String::from("circle").into();
        /// The button or input action that uses things.
        interact_button: Spanned<String> = String::from("cross").into();
        /// The button or input action that jumps.
        jump_button: Spanned<String> = String::from("square").into();
        /// The button or input action that turns the player round. If it is also the run button, it
        /// does so only while down is pushed.
        quick_turn_button: Option<Spanned<String>>;
        /// Multiplies the speed of looking sideways, which is 150 degrees a second.
        look_sensitivity_x: f32 = 1.0, within(0.0, 10.0);
        /// Multiplies the speed of looking up and down, which is 100 degrees a second.
        look_sensitivity_y: f32 = 1.0, within(0.0, 10.0);
        /// Pushing the stick up looks down.
        invert_look_y: bool;
        /// The share of a stick's travel that does nothing. By default it is 0.2, and a stick within
        /// 0.35 on both axes also counts as let go, because worn ones rest that far out.
        dead_zone: Option<f32>, within(0.0, 0.95);
        /// In the first person, left and right on the D-pad turn rather than step sideways, so that
        /// a pad with no sticks can play.
        dpad_turns: bool = true;
    }
}

choice! {
    pub enum PlayerScheme {
        FirstPerson = "first_person",
        Tank = "third_person_tank",
        CameraRelative = "third_person_camera_relative",
    }
}

impl Components {
    pub(crate) fn is_player(&self) -> bool {
        self.player_input.is_some() || self.player_motor.is_some() || self.has_controller()
    }

    /// Whether it is a player that brings a camera rig.
    pub(crate) fn has_controller(&self) -> bool {
        self.first_person_controller.is_some() || self.third_person_controller.is_some()
    }

    pub(crate) fn input(&self) -> PlayerInput {
        self.player_input.as_ref().map(|it| it.value.clone()).unwrap_or_default()
    }
}
