//! Frame statistics as `--stats` writes them.

use greybox_game::stats::FrameStats;
use serde_json::{Map, Value, json};

/// The statistics of presented frame number `frame`, counted from 0.
pub fn stats_json(frame: usize, stats: &FrameStats) -> Value {
    let cycles = Map::from_iter(stats.cycles.named().map(|(name, it)| (name.into(), it.into())));
    let mut all =
        json!({"frame": frame, "vblanks": stats.vblanks, "ticks": stats.ticks, "cycles": cycles});
    for (name, count) in stats.counts() {
        all[name] = count.into();
    }
    all
}
