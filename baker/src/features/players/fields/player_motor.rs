use crate::document::json::{Rules, record, within};
use crate::features::Components;

const SPEED: Rules = within(0.0, 100.0);

record! {
    /// How a player moves.
    pub struct PlayerMotor as "player_motor" {
        /// Metres a second.
        move_speed: f32 = 3.0, SPEED;
        /// Metres a second while running.
        run_speed: f32 = 6.0, SPEED;
        /// Metres a second backwards, for a tank or in the first person, with no running. By default
        /// it walks and runs backwards as fast as forwards.
        back_speed: Option<f32>, SPEED;
        /// The seconds that a quick turn takes.
        quick_turn_seconds: f32 = 0.25, within(0.0, 10.0);
        /// Degrees a second; by default 720 for camera-relative movement and otherwise 150.
        turn_speed: Option<f32>, within(0.0, 3600.0);
        /// Downwards, in metres a second squared.
        gravity: f32 = 20.0, within(0.0, 200.0);
        /// Metres a second squared, for starting and stopping; 0 is instant.
        acceleration: f32 = 30.0, within(0.0, 1000.0);
        /// Whether the run button works.
        allow_run: bool = true;
        /// Whether it falls. The `character_controller`'s switch must be on too.
        use_gravity: bool = true;
        /// In metres; 0 turns jumping off.
        jump_height: f32 = 1.0, within(0.0, 50.0);
        /// Whether it respawns when it falls below the scene's `kill_height`.
        respawn: bool = true;
    }
}

impl Components {
    pub(crate) fn motor(&self) -> PlayerMotor {
        self.player_motor.as_ref().map(|it| it.value.clone()).unwrap_or_default()
    }
}
