//! What tells the player that something can be used.

use greybox_ui::records::PROMPT_BYTES;

use super::Builder;
use super::fields::{Anchor, Canvas, Element, Kind, Pixels};
use crate::diagnostic::Diagnostic;
use crate::document::Color;
use crate::features::players::Prompts;

/// No canvas of a user's can have this name.
pub(crate) const BUILT_IN: &str = "/prompt";

/// Such a canvas starts hidden.
pub(crate) fn is_prompt(prompts: &Prompts, canvas: &Canvas) -> bool {
    canvas.name.value == BUILT_IN || prompts.canvases.contains(&canvas.name)
}

pub(crate) fn built_in_canvas() -> Canvas {
    let text = Element {
        r#type: Kind::Text,
        anchor: Anchor::BottomCenter,
        position: Pixels([0, -28]),
        text: Some(String::from("{button} {prompt}").into()),
        outline: Some(Color::BLACK),
        max_length: Some(PROMPT_BYTES as u32),
        ..Element::default()
    };
    Canvas { name: String::from(BUILT_IN).into(), elements: vec![text.into()], ..Canvas::default() }
}

impl Builder<'_, '_> {
    pub(super) fn check_prompts(&mut self) {
        for text in self.prompts.texts.iter().filter(|text| text.len() > PROMPT_BYTES) {
            let problem = Diagnostic::error("the prompt's length is out of range");
            self.report(problem.at(&text.span).cure(format!("use at most {PROMPT_BYTES} bytes")));
        }
        let directory = &self.plan.directory;
        for name in self.prompts.canvases.iter().filter(|name| !directory.has_canvas(name)) {
            let message =
                format!("no canvas is named \"{}\", so the built-in prompt shows", name.value);
            let problem = Diagnostic::warning(message)
                .cure("add it to the scene's \"canvases\"")
                .suggest(name, directory.canvas_names());
            self.diagnostics.push(problem.at(&name.span));
        }
    }
}
