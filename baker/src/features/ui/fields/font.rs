//! Where a font comes from.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::Pixels;
use super::values::{FromPath, refuse_keys};
use crate::diagnostic::Diagnostic;
use crate::document::json::{Catalog, Field, Node, Reader, Rules, Slot, record, within};
use crate::document::{FilePath, files};
use crate::import::IMAGE_EXTENSIONS;

record! {
    /// A font, written in place or in a `*.font.json` file. The path of a TTF, OTF or BMFont file
    /// is short for `{"file": ...}`.
    pub struct Font as "font" checked by check {
        /// A TTF, OTF or BMFont (`.fnt`) file, or an image grid. Without it, the built-in font.
        file: Option<FilePath>;
        /// For TTF and OTF: pixels to the em.
        size: f32 = 16.0, within(4.0, 128.0);
        /// For TTF and OTF: darkens the pixels that a glyph half covers, in place of rounding them.
        smooth: bool;
        /// For a grid: the width and height of a cell.
        cell: Option<Pixels<2>>, within(1.0, 128.0);
        /// For a grid: the character in each cell, row by row; from the space on by default.
        characters: Option<String>;
        /// For a grid: every glyph is as wide as a cell, in place of as its own pixels.
        monospace: bool;
        /// Draws each pixel this many times across and down.
        scale: u32 = 1, within(1.0, 8.0);
        /// Characters to keep besides those in use.
        ranges: Vec<CharacterRange>;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FontFormat {
    Builtin,
    Outlines,
    BmFont,
    Grid,
}

impl Font {
    pub(crate) fn format(&self) -> FontFormat {
        match self.file.as_ref().map(|file| files::extension(&file.0)).as_deref() {
            None => FontFormat::Builtin,
            Some("fnt" | "xml" | "txt") => FontFormat::BmFont,
            Some(extension) if IMAGE_EXTENSIONS.contains(&extension) => FontFormat::Grid,
            Some(_) => FontFormat::Outlines,
        }
    }
}

fn check(font: &Font, node: &Node, reader: &mut Reader) {
    if font.format() != FontFormat::Outlines {
        let cure = "use \"scale\" to make it larger";
        refuse_keys(node, &["size", "smooth"], "a bitmap font", cure, reader);
    }
    if font.format() != FontFormat::Grid {
        let keys = ["cell", "characters", "monospace"];
        refuse_keys(node, &keys, "a font that is not an image grid", "remove it", reader);
    } else if font.cell.is_none() {
        let problem = Diagnostic::error("an image needs a \"cell\" to be a font");
        reader.report(node, problem.cure("write {\"file\": ..., \"cell\": [width, height]}"));
    }
}

impl FromPath for Font {
    fn from_path(path: PathBuf, node: &Node, reader: &mut Reader) -> Option<Self> {
        if files::extension(&path) == "json" {
            return reader.session.read_file(&path);
        }
        let font = Self { file: Some(FilePath(path)), ..Self::default() };
        check(&font, node, reader);
        Some(font)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CharacterRange(pub RangeInclusive<char>);

impl CharacterRange {
    fn parse(text: &str) -> Option<Self> {
        let end = |text: &str| match text.strip_prefix("U+") {
            Some(hex) => char::from_u32(u32::from_str_radix(hex, 16).ok()?),
            None => text.parse().ok(),
        };
        let dash = text.match_indices('-').map(|(at, _)| at).find(|&at| at > 0);
        let (first, last) = dash.map_or((text, text), |at| (&text[..at], &text[at + 1..]));
        Some(Self(end(first)?..=end(last)?)).filter(|range| !range.0.is_empty())
    }
}

impl Field for CharacterRange {
    fn read(node: &Node, slot: Slot, reader: &mut Reader) -> Option<Self> {
        let Node::StringLit(text) = node else { return reader.wrong_type::<Self, _>(node, slot) };
        Self::parse(&text.value).or_else(|| {
            let message = format!("\"{}\" is not a range of characters", text.value);
            reader.fail(node, Diagnostic::error(message).cure(format!("write {}", Self::label())))
        })
    }

    fn label() -> String {
        "one character, \"A-Z\" or \"U+00C0-U+00FF\"".into()
    }

    fn schema(_: Rules, _: &mut Catalog) -> Value {
        json!({"type": "string", "minLength": 1})
    }
}
