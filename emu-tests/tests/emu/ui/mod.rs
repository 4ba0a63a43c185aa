//! Canvases.

mod amounts;
mod bmfont;
mod corpus;
mod elements;
mod live;
mod menus;

use emu_tests::{Project, Screenshot, json};
use serde_json::Value;

fn scene(elements: Value) -> Value {
    json!({"canvases": [{"name": "Canvas", "elements": elements}], "objects": []})
}

fn project(elements: Value) -> Project {
    Project::with_scene(scene(elements))
}

/// The left, top, width and height of what is not black.
fn ink(picture: &Screenshot) -> [u32; 4] {
    let (columns, rows) = picture.bounds_where(|it| it != [0; 3]).expect("nothing shows");
    [columns.start, rows.start, columns.len() as u32, rows.len() as u32]
}
