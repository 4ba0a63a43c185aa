//! Objects that last for a set time.

use greybox_motion::records::Lifetime;

use crate::scene::Context;

pub(crate) fn bake(context: Context) -> Vec<Lifetime> {
    let mut lifetimes = Vec::new();
    for (entry, lifetime) in context.hierarchy.with(|it| &it.lifetime) {
        let steps = (lifetime.seconds * context.ticks_per_second).round() as u32;
        // The console takes 0 to mean that the time has run out, even if the object is not active.
        lifetimes.push(Lifetime { object: entry.id, padding: 0, steps_left: steps.max(1) });
    }
    lifetimes
}
