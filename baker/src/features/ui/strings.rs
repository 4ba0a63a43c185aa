//! String tables, and what each text can say in each language.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use greybox_ui::markup::{Token, Tokens};
use greybox_ui::records::{LANGUAGE_BYTES, Language};
use unicode_normalization::UnicodeNormalization;

use super::Builder;
use super::fields::Element;
use super::tree::Tree;
use crate::diagnostic::{Diagnostic, Spanned};
use crate::spelling::Vocabulary;

#[derive(Default)]
pub(crate) struct Strings {
    /// The keys that the scene can show, each with its text in every language.
    pub phrases: BTreeMap<String, Vec<Spanned<String>>>,
}

impl Strings {
    /// What the element says as the scene starts: one text, or one for each language.
    pub(crate) fn of(&self, element: &Element) -> Vec<Spanned<String>> {
        match &element.text_key {
            Some(key) => self.phrases[&key.value].clone(),
            None => vec![composed(&element.text.clone().unwrap_or_default())],
        }
    }
}

/// Some editors save an accent apart from its letter, and fonts have the two as one glyph.
fn composed(text: &Spanned<String>) -> Spanned<String> {
    Spanned { value: text.nfc().collect(), span: text.span.clone() }
}

impl Builder<'_, '_> {
    pub(super) fn add_strings(&mut self, tree: &Tree) {
        let languages = &self.context.project.settings.languages.0;
        let tables: Vec<HashMap<_, _>> = languages
            .iter()
            .map(|(_, table)| table.strings.0.iter().map(|it| (it.0.as_str(), &it.1)).collect())
            .collect();
        let known: BTreeSet<_> = tables.iter().flat_map(|table| table.keys().copied()).collect();
        for &key in &known {
            let written = tables.iter().find_map(|table| table.get(key));
            for ((language, _), table) in languages.iter().zip(&tables) {
                match table.get(key) {
                    Some(text) => self.check_markup(text),
                    None => {
                        let message =
                            format!("the language \"{}\" has no \"{key}\"", language.value);
                        let problem = Diagnostic::warning(message)
                            .cure("add it to that string table; this text stands in for it");
                        self.report(written.iter().fold(problem, |it, text| it.at(&text.span)));
                    }
                }
            }
        }

        let mut keys = self.prompts.texts.clone();
        keys.retain(|prompt| known.contains(prompt.as_str()));
        for node in tree.nodes() {
            node.element.text.iter().for_each(|text| self.check_markup(text));
            keys.extend(node.element.text_key.clone());
        }
        let mentioned = self.mentions.iter().filter(|it| it.type_name == "KeyName");
        let mut named: Vec<_> = mentioned.map(|it| it.text.clone()).collect();
        named.extend(tree.nodes().iter().filter_map(|node| node.element.text_key.clone()));
        let vocabulary = LazyCell::new(|| Vocabulary::new(known.iter().copied()));
        for key in named.iter().filter(|key| !known.contains(key.as_str())) {
            let problem =
                Diagnostic::warning(format!("no string table has the key \"{}\"", key.value))
                    .cure("add it to the tables in the project's \"languages\"")
                    .suggest(key, vocabulary.near(key));
            self.report(problem.at(&key.span));
        }
        if self.can_change_canvases {
            keys.extend(known.iter().map(|key| key.to_string().into()));
        }
        for key in keys {
            let texts = tables.iter().map(|table| table.get(key.as_str()).copied());
            let stand_in = texts.clone().flatten().next().unwrap_or(&key);
            let texts = texts.chain(tables.is_empty().then_some(None));
            let texts = texts.map(|text| composed(text.unwrap_or(stand_in))).collect();
            self.strings.phrases.insert(key.value, texts);
        }
        self.write_tables();
    }

    fn write_tables(&mut self) {
        let phrases = std::mem::take(&mut self.strings.phrases);
        let mut rows: Vec<_> =
            phrases.iter().map(|(key, texts)| (self.names.intern(key), texts)).collect();
        rows.sort_by_key(|(name, _)| name.0);
        self.plan.lists.keys = rows.iter().map(|&(name, _)| name).collect();
        let languages = &self.context.project.settings.languages.0;
        for index in 0..languages.len().max(1) {
            for (_, texts) in &rows {
                let phrase = self.add_bytes(&texts[index].value);
                self.plan.lists.phrases.push(phrase);
            }
        }
        for (name, _) in languages {
            if name.is_empty() || name.len() > LANGUAGE_BYTES {
                let problem =
                    Diagnostic::error("the length of the language's name is out of range");
                self.report(
                    problem.at(&name.span).cure(format!("use 1 to {LANGUAGE_BYTES} bytes")),
                );
            }
            let name = self.add_bytes(&name.value);
            self.plan.lists.languages.push(Language { name });
        }
        self.strings.phrases = phrases;
    }

    fn check_markup(&mut self, text: &Spanned<String>) {
        for token in Tokens(text.as_bytes()) {
            if let Token::Stray(stray) = token {
                let stray = String::from_utf8_lossy(stray);
                let message =
                    format!("\"{stray}\" is not a tag or a placeholder, and is drawn as typed");
                let cure =
                    "write [cross], [#ff0000], [/] or {key}, or double the bracket to draw it";
                self.report(Diagnostic::warning(message).at(&text.span).cure(cure));
            }
        }
    }
}

/// The characters that a text with tags draws, apart from what its placeholders stand for.
pub(crate) fn characters(text: &str) -> Vec<char> {
    let of_token = |token| match token {
        Token::Plain(bytes) | Token::Stray(bytes) => {
            String::from_utf8_lossy(bytes).chars().collect()
        }
        Token::Symbol(symbol) => vec![symbol],
        Token::Color(_) | Token::Value(..) => Vec::new(),
    };
    Tokens(text.as_bytes()).flat_map(of_token).filter(|it| !it.is_control()).collect()
}

pub(crate) fn has_placeholder(text: &str) -> bool {
    Tokens(text.as_bytes()).any(|token| matches!(token, Token::Value(..)))
}
