//! Frame statistics as `--stats` writes them.

use greybox_pack::host::{Cycles, FrameStats};
use serde_json::{Value, json};

/// The statistics of presented frame number `frame`, counted from 0.
pub fn stats_json(frame: usize, stats: &FrameStats) -> Value {
    // Taken apart in full, so that a new field cannot be forgotten here.
    let FrameStats {
        vblanks,
        ticks,
        cycles:
            Cycles { total, render, scripts, garbage, collision, navigation, animation, particles, ui },
        gpu_cycles: _,
        triangles_submitted,
        triangles_drawn,
        triangles_dropped,
        rooms_visible,
        collision_pairs,
        particles_live,
        particles_refused,
        lua_heap_bytes,
        spawns_refused,
        voices_playing,
        sounds_lost,
    } = stats;
    json!({
        "frame": frame,
        "vblanks": vblanks,
        "ticks": ticks,
        "cycles": {
            "total": total,
            "render": render,
            "scripts": scripts,
            "garbage": garbage,
            "collision": collision,
            "navigation": navigation,
    "animation": animation,
            "particles": particles,
            "ui": ui,
        },
        "triangles_submitted": triangles_submitted,
        "triangles_drawn": triangles_drawn,
        "triangles_dropped": triangles_dropped,
        "rooms_visible": rooms_visible,
        "collision_pairs": collision_pairs,
        "particles_live": particles_live,
        "particles_refused": particles_refused,
        "lua_heap_bytes": lua_heap_bytes,
        "spawns_refused": spawns_refused,
        "voices_playing": voices_playing,
        "sounds_lost": sounds_lost,
    })
}
