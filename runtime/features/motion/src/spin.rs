//! Objects that turn steadily.

use greybox_gate::gate;
use greybox_scene::clocks::Clocks;
use greybox_scene::objects::Objects;

use crate::records::Spin;

#[gate(motion, spins)]
pub(crate) fn step(spins: &[Spin], clocks: Clocks, objects: &mut Objects) {
    let mut rest = spins.iter();
    // A loop of its own passes over sleepers in less time.
    while let Some(Spin { object, clock, step }) = rest.find(|it| objects.is_awake(it.object)) {
        if clocks.intersects(*clock) {
            objects.turn(*object, |rotation| match step.is_yaw() {
                true => rotation.then_yaw(*step),
                false => rotation.then_local(*step),
            });
        }
    }
}
