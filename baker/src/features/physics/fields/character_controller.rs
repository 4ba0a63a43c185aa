use glam::Vec3;

use super::collider::{LAYER, check_capsule};
use crate::diagnostic::Diagnostic;
use crate::document::json::{Node, Reader, record, within};
use crate::features::Components;

record! {
    /// An upright capsule that walks, for a player or a script to move. It is the object's collider.
    /// Its sizes are in metres, whatever the object's scale.
    pub struct CharacterController as "character_controller" checked by check {
        /// Whether it moves and collides.
        enabled: bool = true;
        /// From the soles to the top of the head.
        height: f32 = 1.8, within(0.1, 40.0);
        /// Half its width.
        radius: f32 = 0.35, within(0.05, 10.0);
        /// From the object to the capsule's centre, along the world's axes. For a model whose origin
        /// is at its feet, use half the height upwards.
        offset: Vec3, within(-40.0, 40.0);
        /// The highest step that it walks up: at most 0.4 of its height, and by default 0.3 m or that.
        step_offset: Option<f32>, within(0.0, 16.0);
        /// The steepest slope that it walks up, in degrees. It slides down steeper ones.
        slope_limit: f32 = 45.0, within(0.0, 80.0);
        /// The gap that it keeps from walls. Bumps of half this do not catch it.
        skin_width: f32 = 0.02, within(0.005, 0.5);
        /// Whether it falls, and follows the ground downwards.
        use_gravity: bool = true;
        /// Whether it keeps the speed of a moving platform that it jumps or walks off, until it lands.
        keeps_platform_speed: bool = true;
        /// The mass in kilograms of a rigid body that it pushes at half its speed; 0 pushes nothing.
        push_strength: f32 = 50.0, within(0.0, 10_000.0);
        /// Its layer.
        layer: u32, LAYER;
        /// The layers that it meets; all by default.
        collides_with: Option<Vec<u32>>, LAYER;
    }
}

impl CharacterController {
    /// A higher step could meet the capsule above the middle of its round end.
    fn highest_step(&self) -> f32 {
        0.4 * self.height
    }

    pub(crate) fn step(&self) -> f32 {
        self.step_offset.unwrap_or(self.highest_step().min(0.3))
    }
}

fn check(character: &CharacterController, node: &Node, reader: &mut Reader) {
    check_capsule(character.radius, character.height, node, reader);
    let most = character.highest_step();
    if character.step() > most + 1e-4 {
        let problem = Diagnostic::error("\"step_offset\" is out of range")
            .cure(format!("use at most 0.4 of the height, which is {most:.3}"));
        reader.report_member(node, "step_offset", problem);
    }
}

impl Components {
    /// The object's controller, which a player has even if it is not written.
    pub(crate) fn character(&self) -> Option<CharacterController> {
        let written = self.character_controller.as_ref().map(|it| it.value.clone());
        written.or_else(|| self.is_player().then(CharacterController::default))
    }
}
