//! The project's names for buttons and axes.

use greybox_console::pad::Buttons;
use serde_json::{Value, json};

use super::json::{Catalog, Field, Node, Reader, Rules, Slot, choice, record};
use crate::diagnostic::Diagnostic;

record! {
    /// What a name in the project's `actions` stands for. A button's name, or a list of them, is
    /// short for `{"buttons": ...}`.
    pub struct Action as "action" {
        /// Any of these holds the action.
        buttons: ButtonSet;
        /// The stick that moves its axes.
        stick: Stick;
        /// Buttons that push its first axis to −1.
        left: ButtonSet;
        /// Buttons that push its first axis to 1.
        right: ButtonSet;
        /// Buttons that push its second axis to −1.
        down: ButtonSet;
        /// Buttons that push its second axis to 1.
        up: ButtonSet;
    }
}

choice! {
    pub enum Stick {
        None = "none",
        Left = "left",
        Right = "right",
    }
}

/// Every button, by its name in lower case.
pub(crate) fn named_buttons() -> impl Iterator<Item = (String, Buttons)> {
    Buttons::all().iter_names().map(|(name, button)| (name.to_lowercase(), button))
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ButtonSet(pub Buttons);

impl Field for ButtonSet {
    fn read(node: &Node, slot: Slot, reader: &mut Reader) -> Option<Self> {
        match node {
            Node::StringLit(text) => {
                Buttons::from_name(&text.value.to_uppercase()).map(Self).or_else(|| {
                    let names: Vec<_> = named_buttons().map(|(name, _)| name).collect();
                    let problem =
                        Diagnostic::error(format!("no button is named \"{}\"", text.value))
                            .cure(format!("the buttons are {}", names.join(", ")))
                            .suggest(&text.value, names.iter().map(String::as_str));
                    reader.fail(node, problem)
                })
            }
            Node::Array(_) => {
                let sets = reader.nested(node, |reader| Vec::<Self>::read(node, slot, reader))?;
                Some(Self(sets.iter().map(|set| set.0).collect()))
            }
            _ => reader.wrong_type::<Self, _>(node, slot),
        }
    }

    fn label() -> String {
        "a button's name or a list of them".into()
    }

    fn schema(_: Rules, _: &mut Catalog) -> Value {
        let one = json!({"enum": named_buttons().map(|(name, _)| name).collect::<Value>()});
        json!({"anyOf": [one, {"type": "array", "items": one}]})
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Actions(pub Vec<(String, Action)>);

impl Field for Actions {
    fn read(node: &Node, slot: Slot, reader: &mut Reader) -> Option<Self> {
        let Node::Object(object) = node else { return reader.wrong_type::<Self, _>(node, slot) };
        let mut actions: Vec<(String, Action)> = Vec::new();
        for member in &object.properties {
            let name = member.name.as_str();
            if actions.iter().any(|(earlier, _)| earlier == name) {
                let problem = Diagnostic::error(format!("duplicate key \"{name}\""));
                reader.report(&member.name, problem.cure("remove one of the two"));
            }
            let slot = Slot { key: &format!("\"{name}\""), rules: Rules::NONE, record: node };
            let action = match &member.value {
                whole @ Node::Object(_) => Action::read(whole, slot, reader),
                short => ButtonSet::read(short, slot, reader)
                    .map(|buttons| Action { buttons, ..Action::default() }),
            };
            actions.extend(action.map(|action| (name.to_owned(), action)));
        }
        Some(Self(actions))
    }

    fn label() -> String {
        "names, each with buttons or an `action`".into()
    }

    fn schema(rules: Rules, catalog: &mut Catalog) -> Value {
        let one = [ButtonSet::schema(rules, catalog), Action::schema(rules, catalog)];
        json!({"type": "object", "additionalProperties": {"anyOf": one}})
    }
}
