//! Frame statistics as `--stats` writes them.

use greybox_game::stats::Limit;
use serde_json::{Map, Value, json};

use crate::Session;

/// The statistics of presented frame number `frame`, counted from 0.
pub fn stats_json(session: &Session, frame: usize) -> Value {
    let stats = &session.stats()[frame];
    let cycles = Map::from_iter(stats.cycles.named().map(|(name, it)| (name.into(), it.into())));
    let mut all =
        json!({"frame": frame, "vblanks": stats.vblanks, "ticks": stats.ticks, "cycles": cycles});
    for (name, count) in stats.counts() {
        all[name] = count.into();
    }
    for &limit in Limit::ALL {
        all[limit.stat()] = session.overflows_in(frame, limit).into();
    }
    all
}
