//! Enums that a file names with a word.

use serde_json::{Value, json};

use super::{Field, Node, Reader, Slot};
use crate::diagnostic::Diagnostic;

pub(crate) trait Choice: Field + Copy + PartialEq + 'static {
    const WORDS: &'static [(&'static str, Self)];

    /// Letter case and separators do not matter: "NTSC-U" is "ntsc_u".
    fn from_word(typed: &str) -> Option<Self> {
        let plain = |word: &str| word.replace(['_', '-', ' '], "").to_lowercase();
        let typed = plain(typed);
        Self::WORDS.iter().find(|(word, _)| plain(word) == typed).map(|&(_, choice)| choice)
    }

    fn word(self) -> &'static str {
        Self::WORDS.iter().find(|(_, choice)| *choice == self).map_or("", |(word, _)| word)
    }

    /// Words such as "4" are written as numbers.
    fn literal(word: &str) -> Value {
        word.parse::<u32>().map_or_else(|_| json!(word), Value::from)
    }

    fn listed() -> String {
        let words: Vec<_> = Self::WORDS.iter().map(|it| Self::literal(it.0).to_string()).collect();
        format!("one of {}", words.join(", "))
    }

    fn unknown(what: &str, typed: &str) -> Diagnostic {
        Diagnostic::error(format!("{what} cannot be \"{typed}\""))
            .cure(format!("expected {}", Self::listed()))
            .suggest(typed, Self::WORDS.iter().map(|it| it.0).filter(|word| word.len() > 2))
    }

    fn read_word(node: &Node, slot: Slot, reader: &mut Reader) -> Option<Self> {
        let (typed, choice) = match node {
            Node::StringLit(text) => (&*text.value, Self::from_word(&text.value)),
            Node::NumberLit(number) => {
                let word = number.value.parse::<f64>().unwrap_or(f64::NAN).to_string();
                (number.value, Self::WORDS.iter().find(|it| it.0 == word).map(|it| it.1))
            }
            _ => return reader.wrong_type::<Self, _>(node, slot),
        };
        choice.or_else(|| reader.fail(node, Self::unknown(slot.key, typed)))
    }
}

/// Declares an enum and the word for each variant. The first variant is the default.
macro_rules! choice {
    (
        $(#[$meta:meta])*
        $visibility:vis enum $name:ident {
            $first:ident = $first_word:literal, $($variant:ident = $word:literal,)*
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize)]
        $visibility enum $name {
            #[default]
            #[doc = concat!("Written `", $first_word, "`.")]
            $first,
            $(#[doc = concat!("Written `", $word, "`.")] $variant,)*
        }

        const _: () = {
            use serde_json::{Value, json};
            use $crate::document::json::{Catalog, Choice, Field, Node, Reader, Rules, Slot};

            impl Choice for $name {
                const WORDS: &'static [(&'static str, Self)] =
                    &[($first_word, Self::$first), $(($word, Self::$variant),)*];
            }

            impl Field for $name {
                fn read(node: &Node, slot: Slot, reader: &mut Reader) -> Option<Self> {
                    Self::read_word(node, slot, reader)
                }

                fn label() -> String {
                    Self::listed()
                }

                fn schema(_: Rules, _: &mut Catalog) -> Value {
                    let words: Value = Self::WORDS.iter().map(|it| Self::literal(it.0)).collect();
                    json!({"enum": words})
                }

                fn written(&self) -> Value {
                    Self::literal(self.word())
                }
            }
        };
    };
}

pub(crate) use choice;
