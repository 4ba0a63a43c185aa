//! What the player sees between scenes.

use greybox_game::catalog::LOADING_TEXT_BYTES;

use super::Color;
use super::json::{Node, Reader, record, within};
use crate::diagnostic::Diagnostic;

record! {
    /// The change from one scene to the next.
    pub struct Loading as "loading" checked by check {
        /// How long the old scene takes to fade out, and the new one to fade in.
        fade_seconds: f32 = 0.25, within(0.0, 10.0);
        /// What the scenes fade to, and the progress screen's background.
        background: Color = Color::BLACK;
        /// The colour of the progress screen's text and bar.
        color: Color = Color::from_hex(0xd0d0d0);
        /// Shown above the bar: up to 24 ASCII characters.
        text: String = "Loading".into();
        /// Shown in its place while the lid is open: up to 24 ASCII characters.
        lid_text: String = "Close the disc lid".into();
        /// Whether there is a progress screen. Without one, only the background shows.
        progress: bool = true;
    }
}

fn check(loading: &Loading, node: &Node, reader: &mut Reader) {
    for (key, text) in [("text", &loading.text), ("lid_text", &loading.lid_text)] {
        if text.len() > LOADING_TEXT_BYTES || !text.bytes().all(|it| matches!(it, b' '..=b'~')) {
            let problem = Diagnostic::error(format!("the progress screen cannot show \"{text}\""))
                .cure(format!("use at most {LOADING_TEXT_BYTES} characters, all of them ASCII"));
            reader.report_member(node, key, problem);
        }
    }
}
