//! Measures the engine in the emulator. Arguments pick subjects; with none, all run.

mod animation;
mod bake;
mod collision;
mod demo;
mod games;
mod link;
mod lua;
mod movers;
mod navigation;
mod reduction;
mod render;
mod session;
mod sleep;
mod sound;
mod table;
mod ui;

use std::process::ExitCode;

use table::Table;

type Subject = (&'static str, fn(&mut Table));

const SUBJECTS: &[Subject] = &[
    // A subject is a function that adds its rows.
    ("render", render::measure),
    ("collision", collision::measure),
    ("lua", lua::measure),
    ("movers", movers::measure),
    ("animation", animation::measure),
    ("navigation", navigation::measure),
    ("sleep", sleep::measure),
    ("ui", ui::measure),
    ("sound", sound::measure),
    ("session", session::measure),
    ("interior", games::interior),
    ("outdoors", games::outdoors),
    ("crowd", games::crowd),
    ("coins", games::coins),
    ("karts", games::karts),
    ("ruins", games::ruins),
    ("terraces", games::terraces),
    ("demo", demo::measure),
    ("reduction", reduction::measure),
    ("link", link::measure),
    ("bake", bake::measure),
];

fn main() -> ExitCode {
    let wanted: Vec<_> = std::env::args().skip(1).collect();
    let names: Vec<_> = SUBJECTS.iter().map(|&(name, _)| name).collect();
    if let Some(unknown) = wanted.iter().find(|name| !names.contains(&name.as_str())) {
        eprintln!("no subject is named \"{unknown}\"; there are {}", names.join(", "));
        return ExitCode::from(2);
    }
    let mut table = Table::default();
    for &(name, measure) in SUBJECTS {
        if wanted.is_empty() || wanted.iter().any(|it| it == name) {
            table.heading(name);
            measure(&mut table);
        }
    }
    if table.finish() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
