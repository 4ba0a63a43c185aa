use greybox_console::pad::Buttons;

use crate::diagnostic::Spanned;
use crate::document::json::{Choice, choice, record, within};

record! {
    /// Something that a player can use, which calls a function of its scripts.
    pub struct Interactable as "interactable" {
        /// Whether it can be used and shows its prompt.
        enabled: bool = true;
        /// The text after the button; by default the `interaction_ray`'s.
        prompt: Option<Spanned<String>>;
        /// The global function to call with the object and the player; by default the ray's.
        function_name: Option<Spanned<String>>;
        /// The ray must hit its collider, or pass within this many metres of its origin or its middle.
        radius: f32 = 1.0, within(0.0, 100.0);
        /// The button that uses it. `inherit` is the player's `interact_button`.
        button: InteractButton;
        /// The seconds before it can be used again.
        cooldown: f32, within(0.0, 3600.0);
        /// If not, its first use disables it.
        repeatable: bool = true;
        /// A canvas to show in place of the built-in prompt.
        prompt_canvas: Option<Spanned<String>>;
    }
}

choice! {
    pub enum InteractButton {
        Inherit = "inherit",
        Cross = "cross",
        Circle = "circle",
        Square = "square",
        Triangle = "triangle",
        L1 = "l1",
        L2 = "l2",
        R1 = "r1",
        R2 = "r2",
        L3 = "l3",
        R3 = "r3",
        Start = "start",
        Select = "select",
    }
}

impl InteractButton {
    pub(crate) fn buttons(self) -> Buttons {
        Buttons::from_name(&self.word().to_uppercase()).unwrap_or_default()
    }
}
