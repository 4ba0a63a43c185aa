//! How long the released program takes to bake the demo, in real time on this machine.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use greybox_toolchain::{build_release, workspace_root};
use serde_json::json;

use crate::table::{Table, Target};

const RUNS: usize = 5;
const LEVEL: &str = r#"{"prefab": "levels/crypt.glb"}"#;

/// What takes the place of [`LEVEL`] once something has moved by so many metres.
type Moved = fn(f64) -> String;

const MOVES: [(&str, Moved); 3] = [
    ("a dynamic prop", |by| with_part_at("Gold key", [26.0 - by, 1.4, -26.0])),
    ("a static prop", |by| with_part_at("Stand", [26.0 - by, 0.0, -26.0])),
    ("a static light", |by| with_lamp_at([by, 2.5, -26.0])),
];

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

    let scene = project.join("crypt.scene.json");
    let text = fs::read_to_string(&scene).expect("the demo has this scene");
    assert!(text.contains(LEVEL), "the demo's largest scene places its level so");
    for (what, moved) in MOVES {
        let edit = |run: usize| {
            let text = text.replace(LEVEL, &moved(0.1 * (run + 1) as f64));
            fs::write(&scene, text).expect("the copy can be changed");
        };
        table.row(
            &format!("again after moving {what}, ms"),
            median(&edit),
            Target::AtMost(300.0),
            "",
        );
    }
}

fn with_part_at(name: &str, position: [f64; 3]) -> String {
    json!({"prefab": "levels/crypt.glb", "overrides": {name: {"position": position}}}).to_string()
}

/// The level's own lamps share their names, so no override can pick one.
fn with_lamp_at(position: [f64; 3]) -> String {
    let lamp = json!({"position": position, "components": {"point_light": {"range": 7}}});
    format!("{LEVEL}, {lamp}")
}

fn copy(from: &Path, to: &Path) -> std::io::Result<()> {
    if from.is_file() {
        return fs::copy(from, to).map(drop);
    }
    fs::create_dir_all(to)?;
    fs::read_dir(from)?.flatten().try_for_each(|it| copy(&it.path(), &to.join(it.file_name())))
}
