//! Values that name either something built in or a file.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::json::{Choice, Node, Reader, Slot, choice};
use crate::diagnostic::Diagnostic;

const PREFIX: &str = "builtin:";

choice! {
    /// Says how to read the name beside it.
    pub enum AssetType {
        Builtin = "builtin",
        Asset = "asset",
    }
}

pub(crate) enum Asset<B> {
    Builtin(B),
    File(PathBuf),
}

impl<B: Choice> Asset<B> {
    /// `type_key` is the neighbour that may hold an [`AssetType`].
    pub(crate) fn read(
        node: &Node,
        text: &str,
        slot: Slot,
        type_key: Option<&str>,
        reader: &mut Reader,
    ) -> Option<Self> {
        let declared = type_key.and_then(|key| {
            let word = &slot.record.as_object()?.get_string(key)?.value;
            Some((key, AssetType::from_word(word)?))
        });
        let prefixed = text
            .split_at_checked(PREFIX.len())
            .and_then(|(prefix, name)| prefix.eq_ignore_ascii_case(PREFIX).then_some(name));
        let contradiction = |key: &str, is: &str, said: AssetType| {
            Diagnostic::error(format!("{} is {is}, but \"{key}\" is \"{}\"", slot.key, said.word()))
                .cure(format!("remove \"{key}\""))
        };
        let name = match (prefixed, declared) {
            (Some(_), Some((key, said @ AssetType::Asset))) => {
                return reader.fail(node, contradiction(key, "built in", said));
            }
            (None, Some((key, said @ AssetType::Builtin))) if text.contains(['.', '/', '\\']) => {
                return reader.fail(node, contradiction(key, "a path", said));
            }
            (Some(name), _) => name,
            (None, Some((_, AssetType::Builtin))) => text,
            (None, None) if let Some(builtin) = B::from_word(text) => {
                let problem = Diagnostic::error(format!("\"{text}\" is not the path of a file"));
                let cure = format!("did you mean \"{PREFIX}{}\"?", builtin.word());
                return reader.fail(node, problem.cure(cure));
            }
            (None, _) => return reader.locate(node, text).map(Self::File),
        };
        match B::from_word(name) {
            Some(builtin) => Some(Self::Builtin(builtin)),
            None => reader.fail(node, B::unknown(&format!("a built-in {}", slot.key), name)),
        }
    }

    pub(crate) fn written(builtin: B) -> Value {
        json!(format!("{PREFIX}{}", builtin.word()))
    }

    pub(crate) fn schema() -> Value {
        let examples: Value = B::WORDS.iter().map(|&(_, builtin)| Self::written(builtin)).collect();
        json!({"type": "string", "examples": examples})
    }
}
