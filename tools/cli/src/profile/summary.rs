//! A profile as text.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::Write;

use anyhow::Result;
use greybox_console::host_link::SAMPLE_CYCLES;
use greybox_emu::Session;
use greybox_game::stats::FrameStats;

use super::{systems, video_frame_cycles};

const LISTED: usize = 10;
const WORST_FRAMES: usize = 5;
const CHART_COLUMNS: usize = 72;
const CHART_ROWS: u64 = 8;

pub(crate) fn text(session: &mut Session) -> Result<String> {
    let stack = session.stack_bytes()?;
    let (stats, budget) = (session.stats(), video_frame_cycles(session));
    let late = stats.iter().filter(|it| it.vblanks > 1).count();
    let heap = stats.iter().map(|it| it.lua_heap_bytes).max().unwrap_or(0);
    let mut text = format!(
        "{} frames, of which {late} took more than one video frame of {budget} cycles.\n\
         At most {heap} bytes of the Lua heap and {stack} of the stack were in use.\n\n\
         {:<12}{:>9}{:>9}  of a video frame\n",
        stats.len(),
        "Cycles",
        "mean",
        "worst",
    );
    let mut row = |name: &str, of: &dyn Fn(&FrameStats) -> u32| {
        let mean = stats.iter().map(|it| u64::from(of(it))).sum::<u64>() / stats.len() as u64;
        let (worst, share) =
            (stats.iter().map(of).max().unwrap_or(0), 100 * mean / u64::from(budget));
        writeln!(
            text,
            "{name:<12}{mean:>9}{worst:>9}  {share:>3}% {}",
            "█".repeat(share.min(200) as usize / 4)
        )
    };
    row("GPU", &|it| it.gpu_cycles)?;
    row("CPU", &|it| it.cycles.total)?;
    for (index, (name, _)) in systems(&stats[0]).into_iter().enumerate() {
        row(&format!("  {name}"), &|it| systems(it)[index].1)?;
    }
    let each_frame =
        |samples: usize| samples as u64 * u64::from(SAMPLE_CYCLES) / stats.len() as u64;
    let places = || session.samples().iter().filter_map(|it| it.lua.as_ref());
    let scripts = commonest(places().map(|it| (&it.file, &it.function)));
    if !scripts.is_empty() {
        text += "\nLua functions, with the engine calls that they make (sampled cycles a frame)\n";
    }
    for ((file, function), count) in scripts {
        let lines = places().filter(|it| (&it.file, &it.function) == (file, function));
        let line = commonest(lines.map(|it| it.line))[0].0;
        writeln!(text, "{:>9}  {function}, most at {file}:{line}", each_frame(count))?;
    }
    text += "\nEngine functions, waiting included (sampled cycles a frame)\n";
    for (name, count) in commonest(session.samples().iter().filter_map(|it| it.function.as_ref())) {
        writeln!(text, "{:>9}  {name}", each_frame(count))?;
    }
    Ok(text + &worst_frames(stats)? + &chart(stats, budget.into()))
}

fn commonest<T: Ord>(items: impl Iterator<Item = T>) -> Vec<(T, usize)> {
    let mut counts = BTreeMap::new();
    items.for_each(|item| *counts.entry(item).or_insert(0) += 1);
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|&(_, count)| Reverse(count));
    counts.truncate(LISTED);
    counts
}

/// The CPU builds one frame while the GPU draws another, so the slower sets the pace.
fn time(stats: &FrameStats) -> u64 {
    stats.cycles.total.max(stats.gpu_cycles).into()
}

fn worst_frames(stats: &[FrameStats]) -> Result<String> {
    let mut text =
        String::from("\nWorst frames\n    frame     tick      CPU      GPU  triangles  most in\n");
    let ticks = stats.iter().scan(0, |ticks, it| Some(std::mem::replace(ticks, *ticks + it.ticks)));
    let mut frames: Vec<_> = stats.iter().zip(ticks).enumerate().collect();
    frames.sort_by_key(|(_, (stats, _))| Reverse(time(stats)));
    for (frame, (it, tick)) in frames.into_iter().take(WORST_FRAMES) {
        let (system, cycles) = systems(it).into_iter().max_by_key(|it| it.1).unwrap_or_default();
        let (cpu, gpu, triangles) = (it.cycles.total, it.gpu_cycles, it.triangles_drawn);
        writeln!(text, "{frame:>9}{tick:>9}{cpu:>9}{gpu:>9}{triangles:>11}  {system} ({cycles})")?;
    }
    Ok(text)
}

/// Two video frames high. A column shows the worst of its frames.
fn chart(stats: &[FrameStats], budget: u64) -> String {
    const EIGHTHS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
    let step = stats.len().div_ceil(CHART_COLUMNS);
    let height = |frames: &[FrameStats]| {
        frames.iter().map(time).max().unwrap_or(0) * 4 * CHART_ROWS / budget
    };
    let heights: Vec<_> = stats.chunks(step).map(height).collect();
    let row = |row: u64| {
        let cells = heights.iter().map(|it| EIGHTHS[it.saturating_sub(8 * row).min(8) as usize]);
        let share = (row + 1) * 200 / CHART_ROWS;
        let label = if share.is_multiple_of(100) { format!("{share}%") } else { String::new() };
        format!("{label:>5} │{}\n", cells.collect::<String>().trim_end())
    };
    format!(
        "\nFrame time (frames in a column: {step})\n{}",
        (0..CHART_ROWS).rev().map(row).collect::<String>()
    )
}
