//! How long the released program takes to bake the demo, in real time on this machine.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use greybox_toolchain::{build_release, workspace_root};

use crate::table::{Table, Target};

const RUNS: usize = 5;

pub(crate) fn measure(table: &mut Table) {
    let (program, folder) =
        (build_release().expect("greybox builds"), tempfile::tempdir().expect("a folder"));
    let project = folder.path();
    copy(&workspace_root().join("scenes/demo"), project).expect("the demo can be copied");
    let median = |prepare: &dyn Fn(usize)| {
        let mut times = [(); RUNS].map(|()| 0.0);
        for (run, time) in times.iter_mut().enumerate() {
            prepare(run);
            let start = Instant::now();
            let output =
                Command::new(&program).arg("bake").arg(project).output().expect("greybox starts");
            assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
            *time = start.elapsed().as_secs_f64() * 1000.0;
        }
        times.sort_by(f64::total_cmp);
        times[RUNS / 2]
    };
    let cold = median(&|_| _ = fs::remove_dir_all(project.join("build")));
    table.row("the demo with no cache, ms", cold, Target::AtMost(3000.0), "");
    let script = project.join("scripts/hero.lua");
    let text = fs::read_to_string(&script).expect("the demo has this script");
    let edit =
        |run| fs::write(&script, format!("{text}\nprint({run})")).expect("the copy can be changed");
    table.row(
        "again after editing a script of every level, ms",
        median(&edit),
        Target::AtMost(300.0),
        "",
    );
}

fn copy(from: &Path, to: &Path) -> std::io::Result<()> {
    if from.is_file() {
        return fs::copy(from, to).map(drop);
    }
    fs::create_dir_all(to)?;
    fs::read_dir(from)?.flatten().try_for_each(|it| copy(&it.path(), &to.join(it.file_name())))
}
