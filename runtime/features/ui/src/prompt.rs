//! The prompt of the interactable in reach: its own canvas, or else the built-in one.

use greybox_console::pad::Buttons;
use greybox_gate::gate;
use greybox_pack::{Name, ObjectId};
use greybox_state::Value;

use crate::Ui;
use crate::records::{CanvasFlags, ElementId, PROMPT_BYTES, SYMBOLS};

/// What to tell the player about the thing that they can use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Prompt {
    /// The one that has the interactable.
    pub object: ObjectId,
    /// Any of them uses it.
    pub buttons: Buttons,
    /// Without the button.
    pub text: Name,
    /// The canvas to show in place of the built-in text.
    pub canvas: Option<Name>,
}

#[derive(Default)]
pub(super) struct ShownPrompt {
    prompt: Option<Prompt>,
    canvas: Option<ElementId>,
    /// Its key in the string tables. Without one, it shows `text`.
    key: Option<u16>,
    text: heapless::Vec<u8, PROMPT_BYTES>,
    /// The button's character, which takes three bytes.
    symbol: Option<[u8; 3]>,
}

impl Ui<'_> {
    /// What `{prompt}` and `{button}` stand for.
    #[inline(always)]
    pub(super) fn prompt_value(&self, key: &[u8]) -> Option<Value<'_>> {
        let shown = &self.prompt;
        match key {
            b"prompt" => Some(Value::Text(shown.key.map_or(&shown.text, |key| self.phrase(key)))),
            b"button" => Some(Value::Text(shown.symbol.as_ref().map_or(&[], |it| it))),
            _ => None,
        }
    }

    /// There is no prompt while a modal canvas keeps the player from answering it.
    #[inline(always)]
    pub fn set_prompt<'t>(
        &mut self,
        prompt: Option<Prompt>,
        text: impl FnOnce(Prompt) -> &'t [u8],
    ) {
        let prompt = prompt.filter(|_| !self.is_modal());
        if prompt != self.prompt.prompt {
            self.change_prompt(prompt, prompt.map_or(&[], text));
        }
    }

    #[cold]
    #[gate(ui, interactables)]
    fn change_prompt(&mut self, prompt: Option<Prompt>, text: &[u8]) {
        if let Some(canvas) = self.prompt.canvas.take() {
            self.set_visible(canvas, false);
        }
        self.prompt.prompt = prompt;
        let Some(prompt) = prompt else { return };
        let canvases = || self.lists.canvases.iter();
        let own = canvases().find(|it| Some(self.element(it.root).name) == prompt.canvas);
        let built_in = canvases().find(|it| it.flags.contains(CanvasFlags::BUILT_IN_PROMPT));
        self.prompt.canvas = own.or(built_in.filter(|_| !text.is_empty())).map(|it| it.root);
        self.prompt.key = self.find_key(prompt.text);
        self.prompt.text.clear();
        _ = self.prompt.text.extend_from_slice(&text[..text.len().min(PROMPT_BYTES)]);
        self.prompt.symbol = SYMBOLS.iter().find(|it| it.2.intersects(prompt.buttons)).map(|it| {
            let mut bytes = [0; 3];
            it.1.encode_utf8(&mut bytes);
            bytes
        });
        if let Some(canvas) = self.prompt.canvas {
            self.set_visible(canvas, true);
        }
    }
}
