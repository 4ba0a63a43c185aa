//! The Lua language: the compiler and the VM against real Lua 5.4, on the host and on the console.

mod console;
mod differences;
mod embedding;
mod flat;
mod generator;
mod host;
mod modules;
mod oracle;
mod refusals;
mod suite;
mod weak;

/// A file that prints.
#[derive(Clone)]
struct Program {
    name: String,
    text: String,
}

impl Program {
    fn new(name: &str, text: impl Into<String>) -> Self {
        Self { name: format!("{name}.lua"), text: text.into() }
    }
}

/// The one module that programs can require, as `lib.shapes`.
fn module() -> Program {
    Program::new("lib/shapes", include_str!("../../lua/lib/shapes.lua"))
}

/// The numbers on a line that starts with `~` may differ in their last digit, as they do between
/// any two C libraries.
#[track_caller]
fn assert_same_output(program: &Program, ours: &str, expected: &str) {
    let is_near = |(a, b): (&str, &str)| match (a.parse::<f64>(), b.parse::<f64>()) {
        (Ok(a), Ok(b)) => (a - b).abs() <= b.abs() * 0.000_001,
        _ => a == b,
    };
    let (mut left, mut right) = (ours.lines(), expected.lines());
    for number in 1.. {
        match (left.next(), right.next()) {
            (None, None) => return,
            (a, b) if a == b => {}
            (Some(a), Some(b))
                if b.starts_with('~') && a.split('\t').zip(b.split('\t')).all(is_near) => {}
            (a, b) => {
                let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join(&program.name);
                std::fs::write(&path, &program.text).unwrap();
                panic!(
                    "line {number} of what {} prints\n    ours: {a:?}\nexpected: {b:?}",
                    path.display()
                );
            }
        }
    }
}
