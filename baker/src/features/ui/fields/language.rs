//! String tables.

use super::Named;
use super::values::FromPath;
use crate::diagnostic::Spanned;
use crate::document::json::record;

record! {
    /// One language's texts, in the project's `languages` or in a `*.strings.json` file.
    pub struct StringTable as "string_table" {
        /// The text of each key. It may hold tags and placeholders.
        strings: Named<Spanned<String>>;
    }
}

impl FromPath for StringTable {}
