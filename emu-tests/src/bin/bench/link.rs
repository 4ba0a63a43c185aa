//! What linking leaves to a scene, and how long it takes in real time on this machine.

use std::fs;
use std::time::Instant;

use emu_tests::{Project, console_build};
use greybox_baker::link::{Runtime, everything};
use greybox_baker::output::Code;

use crate::table::{Table, Target};

const RUNS: usize = 9;

pub(crate) fn measure(table: &mut Table) {
    let object = fs::read(console_build().runtime_elf()).expect("the runtime is built");
    let read = || Runtime::read(&object).expect("the runtime is sound");
    for (name, bytes) in read().code_bytes(&everything()) {
        table.row(&format!("all the code of {name}, KiB"), bytes as f64 / 1024.0, Target::None, "");
    }

    let uses = Project::at("scenes/demo").bake().game.uses;
    let mut times = [(); RUNS].map(|()| {
        let start = Instant::now();
        Code::link(&read(), &uses, 0).expect("the demo links");
        start.elapsed().as_secs_f64() * 1000.0
    });
    times.sort_by(f64::total_cmp);
    table.row("linking the demo's disc and EXE, ms", times[RUNS / 2], Target::AtMost(50.0), "");
}
