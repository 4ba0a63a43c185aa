//! Objects that turn steadily.

use greybox_gate::gate;
use greybox_scene::clocks::Clocks;
use greybox_scene::objects::Objects;

use crate::records::Spin;

#[gate(motion, spins)]
pub(crate) fn step(spins: &[Spin], clocks: Clocks, objects: &mut Objects) {
    for Spin { object, clock, step } in spins {
        if clocks.intersects(*clock) && objects.is_awake(*object) {
            objects.turn(*object, |rotation| match step.is_yaw() {
                true => rotation.then_yaw(*step),
                false => rotation.then_local(*step),
            });
        }
    }
}
