use std::path::PathBuf;

use serde_json::{Value, json};

use super::Properties;
use crate::diagnostic::{Diagnostic, Spanned};
use crate::document::files;
use crate::document::json::{Catalog, Field, Node, REQUIRED, Reader, Rules, Slot, record};

record! {
    /// A script that runs on the object, with globals and file-level locals of its own.
    pub struct LuaBehaviour as "lua_behaviour" {
        /// The script's file.
        script: Spanned<ScriptPath>, REQUIRED;
        /// What the script reads as `self.properties`. A list of three numbers is a `Vector3`,
        /// `{"object": "Door"}` is that object, and `{"list": [1, 2, 3]}` is a list in any case.
        properties: Properties;
        /// A disabled script gets `Awake` and `OnDestroy`, and no other callbacks.
        /// Its timers, coroutines and listeners [go on](scripts.md#disabling).
        enabled: bool = true;
    }
}

/// A `*.lua` file that exists.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ScriptPath(pub PathBuf);

impl Field for ScriptPath {
    fn read(node: &Node, slot: Slot, reader: &mut Reader) -> Option<Self> {
        let Node::StringLit(text) = node else { return reader.wrong_type::<Self, _>(node, slot) };
        let path = reader.locate(node, &text.value)?;
        if files::extension(&path) != "lua" {
            let problem = Diagnostic::error(format!("\"{}\" is not a Lua script", text.value));
            return reader.fail(node, problem.cure("name a *.lua file"));
        }
        Some(Self(path))
    }

    fn label() -> String {
        "a script's path".into()
    }

    fn schema(rules: Rules, catalog: &mut Catalog) -> Value {
        String::schema(rules, catalog)
    }
}

/// One script, or a list of them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LuaBehaviours(pub Vec<LuaBehaviour>);

impl Field for LuaBehaviours {
    fn read(node: &Node, slot: Slot, reader: &mut Reader) -> Option<Self> {
        Self::default().overridden(node, slot, reader)
    }

    /// An override goes to the prefab's script of the same file, or if it names none to the one in
    /// the same place. Another file is added.
    fn overridden(&self, node: &Node, slot: Slot, reader: &mut Reader) -> Option<Self> {
        let items = match node {
            Node::Array(array) => array.elements.as_slice(),
            Node::Object(_) => std::slice::from_ref(node),
            _ => return reader.wrong_type::<Self, _>(node, slot),
        };
        let mut scripts = self.0.clone();
        for (position, item) in items.iter().enumerate() {
            let index = match item.as_object().and_then(|object| object.get_string("script")) {
                Some(written) => {
                    self.0.iter().position(|it| reader.is_path_of(&written.value, &it.script.0))
                }
                None => (position < self.0.len()).then_some(position),
            };
            match index {
                Some(index) => scripts[index] = scripts[index].overridden(item, slot, reader)?,
                None => scripts.extend(LuaBehaviour::read(item, slot, reader)),
            }
        }
        Some(Self(scripts))
    }

    fn label() -> String {
        format!("{} or a list of them", LuaBehaviour::label())
    }

    fn schema(rules: Rules, catalog: &mut Catalog) -> Value {
        json!({"anyOf": [LuaBehaviour::schema(rules, catalog), Vec::<LuaBehaviour>::schema(rules, catalog)]})
    }
}
