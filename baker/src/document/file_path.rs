//! A field that names a file.

use std::path::PathBuf;

use serde_json::Value;

use super::json::{Catalog, Field, Node, Reader, Rules, Slot};

/// A file that exists.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FilePath(pub PathBuf);

impl FilePath {
    /// The file's name without its extension.
    pub(crate) fn stem(&self) -> String {
        self.0.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }
}

impl Field for FilePath {
    fn read(node: &Node, slot: Slot, reader: &mut Reader) -> Option<Self> {
        let Node::StringLit(text) = node else { return reader.wrong_type::<Self, _>(node, slot) };
        reader.locate(node, &text.value).map(Self)
    }

    fn label() -> String {
        "a file's path".into()
    }

    fn schema(rules: Rules, catalog: &mut Catalog) -> Value {
        String::schema(rules, catalog)
    }
}
