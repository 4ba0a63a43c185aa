//! A profile in the Trace Event format.
//!
//! The console reports how long each system took in a frame, not when, so a frame's systems are
//! laid end to end from its start.

use greybox_console::host_link::SAMPLE_CYCLES;
use greybox_console::timing::CYCLES_PER_SECOND;
use greybox_emu::Session;
use serde_json::{Value, json};

use super::{systems, video_frame_cycles};

const TRACKS: [&str; 3] = ["CPU", "GPU", "Lua samples"];

pub(crate) fn json(session: &Session) -> Value {
    // Whole nanoseconds, so that rounding cannot make neighbours overlap.
    let nanoseconds =
        |cycles: u64| (u128::from(cycles) * 1_000_000_000 / u128::from(CYCLES_PER_SECOND)) as f64;
    let slice = |track: usize, name: &str, start: u64, cycles: u32| {
        let [start, end] = [start, start + u64::from(cycles)].map(nanoseconds);
        let (at, length) = (start / 1e3, (end - start - 2.0).max(0.0) / 1e3);
        json!({"ph": "X", "pid": 1, "tid": track + 1, "name": name, "ts": at, "dur": length, "args": {"cycles": cycles}})
    };
    let title = |(track, name)| json!({"ph": "M", "pid": 1, "tid": track + 1, "name": "thread_name", "args": {"name": name}});
    let mut events: Vec<_> = TRACKS.into_iter().enumerate().map(title).collect();
    let video_frame = u64::from(video_frame_cycles(session));
    let (mut start, mut samples) = (0, session.samples().iter().peekable());
    let mut samples_end = 0;
    for (frame, stats) in session.stats().iter().enumerate() {
        let parts = systems(stats);
        let total = parts.iter().map(|it| it.1).sum::<u32>() + 1;
        events.push(slice(0, &format!("frame {frame}"), start, total));
        let mut end = start;
        for (name, cycles) in parts.into_iter().filter(|it| it.1 > 0) {
            events.push(slice(0, name, end, cycles));
            end += u64::from(cycles);
        }
        events.push(slice(1, "draw", start, stats.gpu_cycles));
        // A frame is built while the one before the last is the newest that has been shown.
        let own = std::iter::from_fn(|| samples.next_if(|it| it.frame < frame));
        // A sample stands for a whole interval, so a frame's last may reach into the next frame.
        samples_end = start.max(samples_end);
        for place in own.filter_map(|it| it.lua.as_ref()) {
            let name = format!("{} ({}:{})", place.function, place.file, place.line);
            events.push(slice(2, &name, samples_end, SAMPLE_CYCLES));
            samples_end += u64::from(SAMPLE_CYCLES);
        }
        for (name, value) in
            [("triangles", stats.triangles_drawn), ("Lua heap", stats.lua_heap_bytes)]
        {
            events.push(json!({"ph": "C", "pid": 1, "name": name, "ts": nanoseconds(start) / 1e3, "args": {"value": value}}));
        }
        start += (video_frame * u64::from(stats.vblanks)).max(total.max(stats.gpu_cycles).into());
    }
    json!({"traceEvents": events})
}
