//! Texts and labels, measured by the console's own typesetter.

use glam::IVec2;
use greybox_pack::Fixed;
use greybox_state::Value;
use greybox_ui::records::{
    Element, ElementFlags, ElementId, Letter, NONE, Point, Setting, Text, TextFlags,
};
use greybox_ui::typeset::{Measure, Typesetter};

use super::element::color;
use super::fields::{Anchor, Canvas, Kind};
use super::tree::Node;
use super::{Area, Builder, extent_from, gauge, point};
use crate::diagnostic::Diagnostic;
use crate::fixed;

/// More than a screen can show.
const MOST_LETTERS: usize = 4096;
const LEAST_ROOM: usize = 32;
const MOST_USUAL_ROOM: usize = 800;
/// What a script's text may take for each character, in UTF-8 or in tags.
const BYTES_A_LETTER: usize = 3;

impl Builder<'_, '_> {
    fn measure_text(&self, node: &Node, font: usize, text: &str, width: i32) -> Measure {
        let (lists, setting) = (&self.plan.lists, setting(node, Area::default(), width));
        let mut letters = vec![Letter::default(); (4 * text.len()).min(MOST_LETTERS)];
        let font = &lists.fonts[font];
        let glyphs = &lists.glyphs[font.glyphs.range()];
        let kerning = &lists.kerning[font.kerning.range()];
        let mut typesetter = Typesetter::new(font, glyphs, kerning, &setting, &mut letters);
        typesetter.markup(text.as_bytes(), &mut |_| Value::Integer(0));
        typesetter.finish()
    }

    /// Of its text in whichever language needs most, with lines up to `width`.
    pub(super) fn text_size(&self, node: &Node, width: i32) -> IVec2 {
        let Some(font) = node.font else { return IVec2::ZERO };
        let texts = self.strings.of(node.element);
        let measures = texts.iter().map(|text| self.measure_text(node, font, text, width));
        measures.fold(IVec2::ZERO, |size, it| size.max(IVec2::new(it.width, it.height)))
    }

    /// Gives `owner` its text, which it draws itself or through a label inside it.
    pub(super) fn add_text(&mut self, canvas: &Canvas, node: &Node, owner: ElementId) {
        let (Some(font), element) = (node.font, node.element) else { return };
        let reserved = IVec2::new(gauge::beside_label(node), 0);
        let area = Area { size: node.inside().size - reserved, ..node.inside() };
        let limit = node.limit.max(node.area.size) - node.padding().total() - reserved;
        let mut letters = self.check_fit(node, font, limit);
        let room = match element.max_length {
            Some(length) => length as usize,
            None => self.usual_room(font, IVec2::new(limit.x, area.size.y)),
        };
        if self.can_change(node) {
            letters = letters.max(room);
        }

        let (id, ink) = if element.r#type == Kind::Text {
            (owner, element.color)
        } else {
            (self.add_part(owner, Area::sized(node.area.size)), element.text_color)
        };
        let mut flags = TextFlags::STALE;
        flags.set(TextFlags::SHADOW, element.shadow.is_some());
        flags.set(TextFlags::OUTLINE, element.outline.is_some());
        flags.set(TextFlags::MARKUP, element.markup);
        let key = element.text_key.as_ref().map(|key| self.names.intern(&key.value));
        let source = if key.is_some() { Default::default() } else { self.strings.of(element) };
        let buffer = if self.is_scriptable(node) { BYTES_A_LETTER * letters } else { 0 };
        let first_letter = self.plan.lists.letters.len();
        self.plan.lists.letters.resize(first_letter + letters, Letter::default());
        let shadow = element.shadow.as_ref();
        let text = Text {
            element: id,
            owner,
            flags,
            font: font as u16,
            key: self
                .plan
                .lists
                .keys
                .iter()
                .position(|&it| Some(it) == key)
                .map_or(NONE, |it| it as u16),
            count: 0,
            setting: setting(node, area, limit.x),
            source: self.add_bytes(source.first().map_or("", |text| text.as_str())),
            buffer: self.add_bytes(vec![0; buffer]),
            letters: extent_from(first_letter, &self.plan.lists.letters),
            shadow_color: color(shadow.map(|shadow| shadow.color)),
            shadow_offset: shadow.map_or(Point::ZERO, |shadow| point(shadow.offset.vector())),
            outline_color: color(element.outline),
            revealed: if element.typewriter.is_some() { Fixed::ZERO } else { Fixed::ONE },
            speed: fixed::number(element.typewriter.unwrap_or(0.0) / self.context.ticks_per_second),
            on_revealed: self.call(canvas, element.on_revealed.as_ref()),
            values_seen: 0,
        };
        let index = self.plan.lists.texts.len() as u16;
        self.plan.lists.texts.push(text);
        self.record(owner).text = index;
        let record = self.record(id);
        (record.text, record.color) = (index, color(ink));
        record.flags.insert(ElementFlags::WRITES);
        record.packets.length = Element::HEAD_WORDS + text.words();
    }

    /// About how many characters fill a box.
    fn usual_room(&self, font: usize, size: IVec2) -> usize {
        let font = &self.plan.lists.fonts[font];
        let glyphs = &self.plan.lists.glyphs[font.glyphs.range()];
        let narrow =
            (i32::from(glyphs[usize::from(font.ascii[usize::from(b'n')])].advance) - 1).max(2);
        let lines = (size.y / font.line_height.max(1)).max(1);
        ((lines * size.x.max(0) / narrow) as usize).clamp(LEAST_ROOM, MOST_USUAL_ROOM)
    }

    /// Warns of each language that overflows `limit`, and returns the most letters of any.
    fn check_fit(&mut self, node: &Node, font: usize, limit: IVec2) -> usize {
        let (element, mut letters) = (node.element, 0);
        let languages = &self.context.project.settings.languages.0;
        for (index, text) in self.strings.of(element).iter().enumerate() {
            let measure = self.measure_text(node, font, text, limit.x);
            letters = letters.max(measure.letters);
            // A line is taller than most of its glyphs, so one always counts as fitting.
            let height = limit.y.max(self.plan.lists.fonts[font].line_height);
            let problem = if measure.splits_word {
                format!("a word is wider than its {} pixels", limit.x)
            } else if measure.width > limit.x.max(0) || measure.height > height || measure.is_cut {
                let Measure { width, height, .. } = measure;
                format!("it takes {width}x{height} pixels of {}x{}", limit.x, limit.y)
            } else {
                continue;
            };
            let language = languages.get(index).filter(|_| element.text_key.is_some());
            let language = language.map(|it| format!(" in \"{}\"", it.0.value)).unwrap_or_default();
            let name = if element.name.is_empty() {
                "its box".into()
            } else {
                format!("{:?}", element.name)
            };
            let message = format!("the text overflows {name}{language}: {problem}");
            let cure = "shorten it, or make the box larger";
            self.report(Diagnostic::warning(message).at(&text.span).cure(cure));
        }
        letters
    }
}

fn setting(node: &Node, area: Area, width: i32) -> Setting {
    let element = node.element;
    let align = element.text_align.unwrap_or(match element.r#type {
        Kind::Text => element.anchor,
        Kind::Toggle | Kind::Slider => Anchor::CenterLeft,
        _ => Anchor::Center,
    });
    Setting {
        area: area.rect(),
        align: align.halves().as_u8vec2().into(),
        letter_spacing: element.letter_spacing as i8,
        line_spacing: element.line_spacing as i8,
        wrap_width: if element.wrap { width } else { i32::MAX },
    }
}
