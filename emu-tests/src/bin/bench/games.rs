//! The frame rates of scenes that stand for real games.

use emu_tests::keep_picture;
use emu_tests::workloads::{self, Workload};
use greybox_game::stats::FrameStats;

use crate::table::{Table, Target};

/// A picture is kept of the first frame at or after each of these ticks.
const PICTURE_TICKS: [u32; 5] = [30, 150, 300, 450, 570];

/// The share of the playing time that is to be at a frame rate or better.
pub(crate) struct Pace {
    pub frames_per_second: u32,
    pub percent: f64,
}

pub(crate) const AT_60: Pace = Pace { frames_per_second: 60, percent: 99.0 };
const AT_30: Pace = Pace { frames_per_second: 30, percent: 99.0 };

impl Pace {
    /// A frame counts for as long as it took, so a slow one counts for more.
    pub(crate) fn report(&self, table: &mut Table, name: &str, frames: &[FrameStats]) {
        let times = || frames.iter().map(|frame| frame.vblanks);
        let on_time: u32 = times().filter(|time| time * self.frames_per_second <= 60).sum();
        table.row(
            &format!("{name}: playing time at {} a second or better, %", self.frames_per_second),
            100.0 * f64::from(on_time) / f64::from(times().sum::<u32>()),
            Target::AtLeast(self.percent),
            "",
        );
    }
}

struct Goals {
    pace: Pace,
    /// Mean cycles a frame.
    rendering: Target,
    in_all: Target,
}

impl From<Pace> for Goals {
    fn from(pace: Pace) -> Self {
        Self { pace, rendering: Target::None, in_all: Target::None }
    }
}

pub(crate) fn interior(table: &mut Table) {
    let pace = Pace { percent: 95.0, ..AT_60 };
    let goals = Goals { rendering: Target::AtMost(290_000.0), ..pace.into() };
    measure(table, "interior", &workloads::interior(), goals);
}

pub(crate) fn outdoors(table: &mut Table) {
    let goals = Goals { rendering: Target::AtMost(330_000.0), ..AT_60.into() };
    measure(table, "outdoors", &workloads::outdoors(), goals);
}

pub(crate) fn crowd(table: &mut Table) {
    let goals = Goals { in_all: Target::AtMost(450_000.0), ..AT_60.into() };
    measure(table, "crowd", &workloads::crowd(), goals);
}

pub(crate) fn coins(table: &mut Table) {
    measure(table, "coins", &workloads::coins(), AT_60.into());
}

pub(crate) fn karts(table: &mut Table) {
    const KARTS: u32 = 8;
    if let Some(shared) = table.shared_folder("karts") {
        let frames = measure(table, "karts", &workloads::karts(&shared), AT_60.into());
        let sum = |of: fn(&FrameStats) -> u32| frames.iter().map(of).sum::<u32>();
        let cycles = sum(|it| it.cycles.scripts) / sum(|it| it.ticks) / KARTS;
        let what = "karts: script cycles for a kart in a tick";
        table.row(what, cycles.into(), Target::AtMost(15_000.0), "");
    }
}

pub(crate) fn ruins(table: &mut Table) {
    if let Some(shared) = table.shared_folder("ruins") {
        measure(table, "ruins", &workloads::ruins(&shared), AT_30.into());
    }
}

pub(crate) fn terraces(table: &mut Table) {
    if let Some(shared) = table.shared_folder("terraces") {
        measure(table, "terraces", &workloads::terraces(&shared), AT_30.into());
    }
}

fn measure(table: &mut Table, name: &str, workload: &Workload, goals: Goals) -> Vec<FrameStats> {
    let frames = play(name, workload);
    let mean = |of: fn(&FrameStats) -> u32| {
        frames.iter().map(|frame| f64::from(of(frame))).sum::<f64>() / frames.len() as f64
    };
    goals.pace.report(table, name, &frames);
    let dropped: u32 = frames.iter().map(|it| it.triangles_dropped).sum();
    for (what, figure, target) in [
        ("frames a second", 60.0 / mean(|it| it.vblanks), Target::None),
        ("mean cycles of rendering", mean(|it| it.cycles.render), goals.rendering),
        ("mean cycles in all", mean(|it| it.cycles.total), goals.in_all),
        ("mean triangles drawn", mean(|it| it.triangles_drawn), Target::None),
        ("triangles dropped", dropped.into(), Target::AtMost(0.0)),
    ] {
        table.row(&format!("{name}: {what}"), figure, target, "");
    }
    frames
}

fn play(name: &str, workload: &Workload) -> Vec<FrameStats> {
    let mut run = workload.bake().boot_disc();
    let mut picture_ticks = PICTURE_TICKS.into_iter().peekable();
    while run.frames(1).exit_status().is_none() && (*run).frames() < workload.video_frames {
        let shown: u32 = run.stats().iter().map(|frame| frame.ticks).sum();
        if let Some(tick) = picture_ticks.next_if(|&tick| tick <= shown) {
            keep_picture(&format!("bench-{name}-{tick:03}"), &run.screenshot());
        }
    }
    run.stats().to_vec()
}
