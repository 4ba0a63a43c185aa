//! The strings, and the boxed numbers, that a scene and its scripts know by an index.

use std::collections::{HashMap, HashSet};

use greybox_bytecode::api::Api;
use greybox_bytecode::{FIRST_CONSTANTS, Number, Value, tag};
use greybox_pack::Name;
use indexmap::IndexSet;

/// Gives each distinct string a [`Name`]. The built-in names and the API's come first.
#[derive(Clone)]
pub struct Names {
    texts: Vec<Vec<u8>>,
    numbers: HashMap<Vec<u8>, Name>,
    /// Those that a scene file or a string literal spells out, unlike mere identifiers.
    quoted: HashSet<Name>,
    /// The numbers that fit no word, as the program holds them.
    constants: IndexSet<[u32; 2]>,
}

impl Names {
    /// # Panics
    /// If two of the API's fields and callbacks and the VM's built-in names are the same.
    pub fn new(api: &Api) -> Self {
        let mut names = Self {
            texts: Vec::new(),
            numbers: HashMap::new(),
            quoted: HashSet::new(),
            constants: FIRST_CONSTANTS.map(Number::to_words).into(),
        };
        let fields = api.fields.iter().map(|field| field.name);
        let callbacks = api.callbacks.iter().map(|callback| callback.name);
        for (index, text) in
            Name::BUILT_IN.iter().copied().chain(fields).chain(callbacks).enumerate()
        {
            let name = names.identifier(text.as_bytes());
            assert_eq!(usize::from(name.0), index, "the API declares \"{text}\" twice");
        }
        names
    }

    /// The number by which a record can match a string that a script passes.
    pub fn intern(&mut self, text: impl AsRef<[u8]>) -> Name {
        let name = self.identifier(text.as_ref());
        self.quoted.insert(name);
        name
    }

    pub(super) fn identifier(&mut self, text: &[u8]) -> Name {
        *self.numbers.entry(text.to_vec()).or_insert_with(|| {
            self.texts.push(text.to_vec());
            // The linker refuses a program in which this wraps.
            Name((self.texts.len() - 1) as u16)
        })
    }

    /// The value of a number. One that fits no word becomes a constant of the program.
    pub fn number(&mut self, number: Number) -> Value {
        Value::number(number).unwrap_or_else(|| {
            Value::tagged(tag::CONSTANT, self.constants.insert_full(number.to_words()).0 as u32)
        })
    }

    /// The reverse of [`Self::number`].
    pub(super) fn number_of(&self, value: Value) -> Option<Number> {
        match value.tag() {
            tag::CONSTANT => Some(Number::from_words(self.constants[value.payload() as usize])),
            _ => value.as_number(),
        }
    }

    pub(super) fn constants(&self) -> Vec<[u32; 2]> {
        self.constants.iter().copied().collect()
    }

    pub(super) fn find(&self, text: &str) -> Option<Name> {
        self.numbers.get(text.as_bytes()).copied()
    }

    pub(super) fn is_quoted(&self, text: &str) -> bool {
        self.find(text).is_some_and(|name| self.quoted.contains(&name))
    }

    pub(super) fn quoted(&self) -> Vec<String> {
        let texts =
            self.texts.iter().zip(0..=u16::MAX).filter(|it| self.quoted.contains(&Name(it.1)));
        texts.map(|(text, _)| String::from_utf8_lossy(text).into_owned()).collect()
    }

    pub(super) fn texts(&self) -> &[Vec<u8>] {
        &self.texts
    }
}
