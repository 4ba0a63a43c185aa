//! Objects that turn steadily.

use glam::DQuat;
use greybox_motion::records::Spin;
use greybox_scene::clocks::Clocks;

use crate::fixed;
use crate::scene::Context;

pub(crate) fn bake(context: Context) -> Vec<Spin> {
    let mut spins = Vec::new();
    for (entry, spin) in context.hierarchy.with(|it| &it.spin) {
        let degrees = spin.degrees_per_second.as_dvec3() / f64::from(context.ticks_per_second);
        spins.push(Spin {
            object: entry.id,
            clock: Clocks::following(spin.real_time),
            step: fixed::rotation(DQuat::from_scaled_axis(degrees.map(f64::to_radians))),
        });
    }
    spins
}
