//! What tells the player that something can be used.

use greybox_pack::ui::PROMPT_BYTES;

use super::Builder;
use super::fields::{Anchor, Canvas, Element, Kind, Pixels};
use crate::diagnostic::{Diagnostic, Spanned};
use crate::document::Color;
use crate::features::players::interaction::prompts;
use crate::pipeline::Bake;

/// No canvas of a user's can have this name.
pub const BUILT_IN: &str = "/prompt";

fn canvas_names<'a>(bake: &Bake<'a>) -> impl Iterator<Item = &'a Spanned<String>> + use<'a> {
    let named = bake.hierarchy.with(|it| &it.interactable);
    named.filter_map(|(_, it)| it.prompt_canvas.as_ref()).filter(|name| !name.is_empty())
}

/// Such a canvas starts hidden.
pub fn is_prompt(bake: &Bake, canvas: &Canvas) -> bool {
    canvas.name.value == BUILT_IN || canvas_names(bake).any(|name| *name == canvas.name)
}

/// None if the scene has nothing to use.
pub fn built_in_canvas(bake: &Bake) -> Option<Canvas> {
    if bake.sections.interactables.is_empty() {
        return None;
    }
    let text = Element {
        r#type: Kind::Text,
        anchor: Anchor::BottomCenter,
        position: Pixels([0, -28]),
        text: Some(String::from("{button} {prompt}").into()),
        outline: Some(Color::BLACK),
        max_length: Some(PROMPT_BYTES as u32),
        ..Element::default()
    };
    Some(Canvas {
        name: String::from(BUILT_IN).into(),
        elements: vec![text.into()],
        ..Canvas::default()
    })
}

impl Builder<'_, '_> {
    pub(super) fn check_prompts(&mut self) {
        for text in prompts(self.bake.hierarchy).iter().filter(|text| text.len() > PROMPT_BYTES) {
            let problem = Diagnostic::error("the prompt's length is out of range");
            self.report(problem.at(&text.span).cure(format!("use at most {PROMPT_BYTES} bytes")));
        }
        let directory = &self.plan.directory;
        for name in canvas_names(self.bake).filter(|name| !directory.has_canvas(name)) {
            let message =
                format!("no canvas is named \"{}\", so the built-in prompt shows", name.value);
            let problem = Diagnostic::warning(message)
                .cure("add it to the scene's \"canvases\"")
                .suggest(name, directory.canvas_names());
            self.bake.diagnostics.push(problem.at(&name.span));
        }
    }
}
