//! Which glyphs a scene needs of each font.

use std::collections::BTreeSet;

use greybox_ui::records::{Extent, Font as Record, KerningPair, SYMBOLS};

use super::font::Typeface;
use super::strings::{characters, has_placeholder};
use super::tree::{Node, Tree};
use super::{Builder, extent_from};
use crate::diagnostic::{Diagnostic, Spanned};

/// More would not fit in VRAM.
const MOST_GLYPHS: usize = 10_000;
const MOST_NAMED: usize = 8;

impl Builder<'_, '_> {
    pub(super) fn add_fonts(&mut self, tree: &Tree) -> Option<()> {
        let (nodes, mut offered, mut all_loaded) = (tree.nodes(), BTreeSet::new(), true);
        let possible = self.possible_characters();
        for (index, font) in tree.fonts.iter().enumerate() {
            let users: Vec<_> = nodes.iter().filter(|node| node.font == Some(index)).collect();
            let mut texts: Vec<_> =
                users.iter().flat_map(|it| self.strings.of(it.element)).collect();
            if texts.iter().any(|text| text.contains("{prompt}")) {
                for prompt in self.prompts.texts.clone() {
                    texts.extend(
                        self.strings.phrases.get(&*prompt).cloned().unwrap_or(vec![prompt]),
                    );
                }
            }
            let mut wanted: BTreeSet<_> = texts.iter().flat_map(|text| characters(text)).collect();
            wanted.extend(font.ranges.iter().flat_map(|range| range.0.clone()));
            wanted.insert(' ');
            if users.iter().any(|node| self.can_change(node)) {
                wanted.extend(&possible);
            }
            wanted.retain(|character| !character.is_control());
            let Some(typeface) = Typeface::load(font, &wanted, self.importer, self.diagnostics)
            else {
                all_loaded = false;
                continue;
            };
            self.check_count("glyphs in a font", typeface.shapes.len(), MOST_GLYPHS)?;
            let has = |character: &char| typeface.shapes.contains_key(character);
            let name = font.file.as_ref().and_then(|file| file.0.file_name());
            let name = name.map_or("the built-in font".into(), |it| format!("the font {it:?}"));
            let problem = format!("{name} has no glyph for");
            texts.iter().for_each(|text| self.warn_of_missing(&problem, text, has));
            offered.extend(typeface.shapes.keys().copied());

            let mut ascii = [0; 128];
            for (index, &character) in typeface.shapes.keys().filter(|it| it.is_ascii()).enumerate()
            {
                ascii[character as usize] = index as u8;
            }
            let is_outlined = users.iter().any(|node| node.element.outline.is_some());
            let (glyphs, outlines) = self.add_atlas(&typeface, is_outlined, &name, &font.span);
            let (kerning, line_height) = (self.add_kerning(&typeface), typeface.line_height);
            self.plan.lists.fonts.push(Record { glyphs, outlines, kerning, line_height, ascii });
        }
        for mention in self.mentions.clone() {
            let texts = match mention.type_name {
                "Text" | "PromptName" => vec![mention.text],
                "KeyName" => self.strings.phrases.get(&*mention.text).cloned().unwrap_or_default(),
                _ => continue,
            };
            for text in texts.iter().filter(|_| all_loaded && !tree.fonts.is_empty()) {
                let problem = "no font of the scene has a glyph for";
                self.warn_of_missing(problem, text, |it| offered.contains(it));
            }
        }
        all_loaded.then_some(())
    }

    fn add_kerning(&mut self, typeface: &Typeface) -> Extent {
        let characters: Vec<_> = typeface.shapes.keys().copied().collect();
        let index = |character| characters.binary_search(character).ok().map(|it| it as u16);
        let pairs = &mut self.plan.lists.kerning;
        let start = pairs.len();
        pairs.extend(typeface.kerning.iter().filter_map(|([first, second], &amount)| {
            Some(KerningPair { glyphs: [index(first)?, index(second)?], amount })
        }));
        extent_from(start, pairs)
    }

    /// Whether it can come to say what the scene does not spell out.
    pub(super) fn can_change(&self, node: &Node) -> bool {
        self.is_scriptable(node)
            || self.strings.of(node.element).iter().any(|it| has_placeholder(it))
    }

    pub(super) fn is_scriptable(&self, node: &Node) -> bool {
        self.can_change_canvases && !node.element.name.is_empty()
    }

    /// What scripts and placeholders can be expected to show.
    fn possible_characters(&self) -> BTreeSet<char> {
        let phrases = self.strings.phrases.values().flatten().map(|text| text.as_str());
        let texts = phrases.chain(self.scripts.strings.iter().map(String::as_str));
        let usual = (' '..='~').chain(SYMBOLS.iter().map(|it| it.1));
        texts.flat_map(str::chars).chain(usual).collect()
    }

    fn warn_of_missing(
        &mut self,
        problem: &str,
        text: &Spanned<String>,
        has: impl Fn(&char) -> bool,
    ) {
        let missing: BTreeSet<_> = characters(text).into_iter().filter(|it| !has(it)).collect();
        let named = missing.iter().take(MOST_NAMED);
        let named: Vec<_> = named.map(|&it| format!("\"{it}\" (U+{:04X})", it as u32)).collect();
        let more = match missing.len() - named.len() {
            0 => String::new(),
            count => format!(" and {count} more"),
        };
        if !missing.is_empty() {
            let problem = Diagnostic::warning(format!("{problem} {}{more}", named.join(", ")));
            self.report(
                problem.at(&text.span).cure("a box is drawn instead; use a font that has it"),
            );
        }
    }
}
