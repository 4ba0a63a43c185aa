//! Objects that turn steadily.

use greybox_pack::object::Spin;

use crate::objects::Objects;

pub fn tick(spins: &[Spin], objects: &mut Objects) {
    for spin in spins {
        if spin.enabled.is_on() && objects.is_active(spin.object) {
            let turned = objects.local(spin.object).rotation.then_local(spin.step);
            objects.set_rotation(spin.object, turned);
        }
    }
}
