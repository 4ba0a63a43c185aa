//! Named actions.

use std::collections::BTreeMap;

use greybox_scene::action::{Action, StickChoice};
use greybox_scripting::records::NamedAction;

use crate::diagnostic::{Diagnostic, Spanned};
use crate::document::{self, Settings, Stick, named_buttons};
use crate::lua::Names;

/// The built-in actions, with the project's added to them or in their place.
pub(crate) struct Actions(BTreeMap<String, Action>);

impl Actions {
    pub(crate) fn new(project: &Settings) -> Self {
        let axes = [
            ("move", Action::MOVE),
            ("look", Action::LOOK),
            ("dpad", Action::DPAD),
            ("left_stick", Action::stick(StickChoice::LEFT)),
            ("right_stick", Action::stick(StickChoice::RIGHT)),
        ];
        let buttons = named_buttons().map(|(name, button)| (name, Action::buttons(button)));
        let own = project.actions.0.iter().map(|(name, action)| (name.clone(), record(action)));
        Self(
            buttons
                .chain(axes.map(|(name, action)| (name.to_owned(), action)))
                .chain(own)
                .collect(),
        )
    }

    /// The action that a component names. Built-in ones may be written with capitals.
    pub(crate) fn resolve(&self, name: &Spanned<String>) -> Result<Action, Diagnostic> {
        let found = self.0.get(&name.value).or_else(|| self.0.get(&name.to_lowercase()));
        found.copied().ok_or_else(|| self.unknown(name))
    }

    /// Scripts must match the letter case.
    pub(crate) fn check_for_script(&self, name: &Spanned<String>) -> Result<(), Diagnostic> {
        self.resolve(name)
            .and_then(|_| self.0.get(&name.value).map(drop).ok_or_else(|| self.unknown(name)))
    }

    fn unknown(&self, name: &Spanned<String>) -> Diagnostic {
        Diagnostic::error(format!("no action is named \"{}\"", name.value))
            .at(&name.span)
            .cure("name a button, or add it to \"actions\" in greybox.json")
            .suggest(name, self.0.keys().map(String::as_str))
    }

    pub(crate) fn records(&self, names: &mut Names) -> Vec<NamedAction> {
        let named = |(name, &action)| NamedAction { name: names.intern(name), padding: 0, action };
        let mut records: Vec<_> = self.0.iter().map(named).collect();
        records.sort_by_key(|record| record.name.0);
        records
    }
}

fn record(action: &document::Action) -> Action {
    let stick = match action.stick {
        Stick::None => StickChoice::NONE,
        Stick::Left => StickChoice::LEFT,
        Stick::Right => StickChoice::RIGHT,
    };
    let document::Action { buttons, left, right, down, up, .. } = action;
    Action { buttons: buttons.0, stick, left: left.0, right: right.0, down: down.0, up: up.0 }
}
