//! Objects that turn steadily.

use greybox_pack::object::Spin;

use crate::objects::Objects;

#[inline(never)]
pub fn tick(spins: &[Spin], objects: &mut Objects) {
    for Spin { object, enabled, step } in spins {
        if enabled.is_on() && objects.is_active(*object) {
            objects.turn(*object, |rotation| match step.is_yaw() {
                true => rotation.then_yaw(*step),
                false => rotation.then_local(*step),
            });
        }
    }
}
