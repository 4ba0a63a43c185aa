//! Objects that turn steadily.

use glam::DQuat;
use greybox_pack::object::Spin;

use crate::fixed;
use crate::pipeline::Bake;

pub fn bake(bake: &mut Bake) {
    for (entry, spin) in bake.hierarchy.with(|it| &it.spin) {
        let degrees = spin.degrees_per_second.as_dvec3() / f64::from(bake.ticks_per_second);
        bake.sections.spins.push(Spin {
            object: entry.id,
            enabled: true.into(),
            step: fixed::rotation(DQuat::from_scaled_axis(degrees.map(f64::to_radians))),
        });
    }
}
