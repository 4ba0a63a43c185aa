//! Objects that turn steadily.

use greybox_gate::gate;
use greybox_scene::objects::Objects;

use crate::records::Spin;

#[gate(motion, spins)]
pub(crate) fn step(spins: &[Spin], objects: &mut Objects) {
    for Spin { object, enabled, step } in spins {
        if enabled.is_on() && objects.is_active(*object) {
            objects.turn(*object, |rotation| match step.is_yaw() {
                true => rotation.then_yaw(*step),
                false => rotation.then_local(*step),
            });
        }
    }
}
