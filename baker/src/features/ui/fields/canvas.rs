//! A canvas: one screen or layer of the interface.

use greybox_console::pad::Buttons;

use super::values::FromPath;
use super::{Element, FileOr, Font, Named, Pixels};
use crate::diagnostic::{Diagnostic, Spanned};
use crate::document::json::{Node, REQUIRED, Reader, choice, record, within};
use crate::document::{ButtonSet, Reference, named_buttons};

record! {
    /// One screen or layer of the interface, in a scene's `canvases` or in a `*.canvas.json` file.
    pub struct Canvas as "canvas" checked by check {
        /// What scripts and interactables call it.
        name: Spanned<String>, REQUIRED;
        /// Whether it shows as the scene starts.
        visible: bool = true;
        /// Shows it while this key of the game state is true, or with `!` in front, false.
        visible_if: Option<Spanned<String>>;
        /// Higher is nearer the front. Among equals, later is.
        order: i32, within(-1000.0, 1000.0);
        /// Draws it over the screen's fade, and so over every canvas that is under that.
        above_fade: bool;
        /// While it shows, it has the pad, and players and scripts see no input.
        modal: bool;
        /// The font of its elements; the built-in one by default.
        font: Option<Spanned<FileOr<Font>>>;
        /// Pixels across and down that a television may hide: `[16, 12]` by default, `[16, 4]` on PAL.
        safe_margin: Option<Pixels<2>>, within(0.0, 100.0);
        /// The object whose scripts it calls. By default, the only one that has the function.
        object: Option<Spanned<Reference>>;
        /// The control that has the focus first; by default the first that can be used.
        focus: Option<Spanned<String>>;
        /// Keeps the focus where it was while the canvas is hidden.
        remember_focus: bool;
        /// Focus that leaves one side comes in at the other.
        wrap_focus: bool = true;
        /// What presses the focused control; `cross` by default.
        confirm: ButtonSet = ButtonSet(Buttons::CROSS);
        /// For a button's name, the Lua function that it calls while the canvas has the pad.
        shortcuts: Named<Spanned<String>>;
        /// The pad that works it.
        port: Port;
        /// Seconds until a held direction repeats.
        repeat_delay: f32 = 0.4, within(0.01, 600.0);
        /// Seconds between repeats.
        repeat_interval: f32 = 0.1, within(0.01, 600.0);
        /// What it shows.
        elements: Vec<Spanned<Element>>;
    }
}

impl FromPath for Canvas {}

choice! {
    pub enum Port {
        First = "1",
        Second = "2",
        Either = "either",
    }
}

fn check(canvas: &Canvas, node: &Node, reader: &mut Reader) {
    if canvas.name.is_empty() || canvas.name.contains('/') {
        let problem = Diagnostic::error("a canvas's name cannot be empty or hold \"/\"");
        reader.report_member(node, "name", problem.cure("use a name such as \"HUD\""));
    }
    let buttons: Vec<_> = named_buttons().map(|(name, _)| name).collect();
    for (name, _) in &canvas.shortcuts.0 {
        if !buttons.contains(&name.to_lowercase()) {
            let problem = Diagnostic::error(format!("no button is named \"{}\"", name.value))
                .cure(format!("the buttons are {}", buttons.join(", ")))
                .suggest(name, buttons.iter().map(String::as_str));
            reader.session.diagnostics.push(problem.at(&name.span));
        }
    }
}
