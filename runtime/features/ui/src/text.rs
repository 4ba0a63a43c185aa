//! What texts say: from the scene, a script, a string table or the game state.

use greybox_gate::gate;
use greybox_pack::{Fixed, Name};
use greybox_state::record::Full;
use greybox_state::{State, Value};

use crate::markup::{Token, Tokens};
use crate::records::{ElementFlags, ElementId, Extent, LANGUAGE_KEY, NONE, Text, TextFlags};
use crate::typeset::Typesetter;
use crate::{Event, Ui, WrongKind, store};

impl Ui<'_> {
    fn text_index(&self, id: ElementId) -> Result<usize, WrongKind> {
        Some(self.element(id).text).filter(|&it| it != NONE).map(usize::from).ok_or(WrongKind)
    }

    pub(crate) fn text(&self, id: ElementId) -> Result<&Text, WrongKind> {
        Ok(&self.lists.texts[self.text_index(id)?])
    }

    /// The text as it was written, tags and all.
    pub(crate) fn source(&self, text: &Text) -> &[u8] {
        &self.lists.bytes[self.source_extent(text).range()]
    }

    fn source_extent(&self, text: &Text) -> Extent {
        if text.key == NONE { text.source } else { self.phrase_extent(text.key) }
    }

    /// Setting what it already says changes nothing, so a typewriter carries on.
    #[inline(never)]
    pub(crate) fn set_text(&mut self, id: ElementId, new: &[u8]) -> Result<(), WrongKind> {
        let index = self.text_index(id)?;
        let text = &mut self.lists.texts[index];
        let mut length = new.len().min(text.buffer.length as usize);
        while length > 0 && new.get(length).is_some_and(|byte| byte & 0xC0 == 0x80) {
            length -= 1;
        }
        let source = Extent { start: text.buffer.start, length: length as u32 };
        let mut is_same = text.key == NONE && text.source == source;
        for (old, &new) in self.lists.bytes[source.range()].iter_mut().zip(new) {
            is_same &= core::mem::replace(old, new) == new;
        }
        if !is_same {
            (text.key, text.source) = (NONE, source);
            text.flags.set(TextFlags::PLAIN, !text.flags.contains(TextFlags::MARKUP));
            self.replace(index);
        }
        if length < new.len() {
            self.report_cut(index);
        }
        Ok(())
    }

    /// The place of a key in the string tables.
    pub fn find_key(&self, name: Name) -> Option<u16> {
        self.lists.keys.binary_search_by_key(&name.0, |it| it.0).ok().map(|index| index as u16)
    }

    /// A key's text in the current language.
    pub(crate) fn phrase(&self, key: u16) -> &[u8] {
        &self.lists.bytes[self.phrase_extent(key).range()]
    }

    pub(super) fn phrase_extent(&self, key: u16) -> Extent {
        self.lists.phrases[self.language * self.lists.keys.len() + usize::from(key)]
    }

    /// Shows a text of the string tables. `key` is from [`Self::find_key`].
    pub fn set_text_key(&mut self, id: ElementId, key: u16) -> Result<(), WrongKind> {
        let index = self.text_index(id)?;
        let text = &mut self.lists.texts[index];
        if core::mem::replace(&mut text.key, key) != key {
            text.flags.remove(TextFlags::PLAIN);
            self.replace(index);
        }
        Ok(())
    }

    fn replace(&mut self, index: usize) {
        self.lists.texts[index].flags.insert(TextFlags::STALE);
        self.texts_are_stale = true;
        self.restart_typing(index);
    }

    /// The languages' names. The first is the default.
    pub(crate) fn languages(&self) -> impl Iterator<Item = &[u8]> {
        self.lists.languages.iter().map(|it| &self.lists.bytes[it.name.range()])
    }

    /// The index of the current language, as of the last refresh.
    pub(crate) fn language(&self) -> usize {
        self.language
    }

    pub(crate) fn set_language(&self, index: usize, state: &mut State) -> Result<(), Full> {
        store(state, LANGUAGE_KEY, self.languages().nth(index).map_or(Value::Nil, Value::Text))
    }

    pub(super) fn read_language(&mut self, state: &State) {
        if self.lists.languages.len() < 2 {
            return;
        }
        let chosen = state.get(LANGUAGE_KEY);
        let language = self.languages().position(|name| Value::Text(name) == chosen).unwrap_or(0);
        if core::mem::replace(&mut self.language, language) != language {
            self.lists.texts.iter_mut().for_each(|text| text.flags.insert(TextFlags::STALE));
            self.texts_are_stale = true;
        }
    }

    #[gate(ui, ui_texts)]
    pub(super) fn read_placeholders(&mut self, state: &State) {
        for index in 0..self.lists.texts.len() {
            let text = &self.lists.texts[index];
            if text.flags & (TextFlags::BOUND | TextFlags::STALE) != TextFlags::BOUND
                || !self.is_shown(text.element)
            {
                continue;
            }
            let seen = Tokens(self.source(text)).fold(0, |seen, token| match token {
                Token::Value(key, _) => {
                    mix(seen, self.prompt_value(key).unwrap_or_else(|| state.get(key)))
                }
                _ => seen,
            });
            if seen != text.values_seen {
                self.lists.texts[index].flags.insert(TextFlags::STALE);
                self.texts_are_stale = true;
            }
        }
    }

    #[gate(ui, ui_texts)]
    pub(super) fn set_stale_texts(&mut self, state: &State) {
        self.texts_are_stale = false;
        for index in 0..self.lists.texts.len() {
            let text = &self.lists.texts[index];
            if text.flags.contains(TextFlags::STALE) && self.is_shown(text.element) {
                self.typeset(index, state);
            }
        }
    }

    #[inline(never)]
    fn typeset(&mut self, index: usize, state: &State) {
        let source = self.source_extent(&self.lists.texts[index]);
        let all_letters = core::mem::take(&mut self.lists.letters);
        let text = &self.lists.texts[index];
        let font = &self.lists.fonts[usize::from(text.font)];
        let glyphs = &self.lists.glyphs[font.glyphs.range()];
        let letters = &mut all_letters[text.letters.range()];
        let kerning = &self.lists.kerning[font.kerning.range()];
        let mut typesetter = Typesetter::new(font, glyphs, kerning, &text.setting, letters);
        let (source, mut seen) = (&self.lists.bytes[source.range()], None);
        if text.flags.contains(TextFlags::PLAIN) {
            typesetter.plain(source);
        } else {
            typesetter.markup(source, &mut |key| {
                let value = self.prompt_value(key).unwrap_or_else(|| state.get(key));
                seen = Some(mix(seen.unwrap_or(0), value));
                value
            });
        }
        let measure = typesetter.finish();
        self.lists.letters = all_letters;

        let text = &mut self.lists.texts[index];
        (text.count, text.values_seen) = (measure.letters as u16, seen.unwrap_or(0));
        text.flags.set(TextFlags::BOUND, seen.is_some());
        text.flags.remove(TextFlags::STALE);
        let element = text.element;
        self.redraw(element);
        if measure.is_cut {
            self.report_cut(index);
        }
    }

    #[cold]
    fn report_cut(&mut self, index: usize) {
        let Text { flags, owner, .. } = self.lists.texts[index];
        if !flags.contains(TextFlags::WAS_CUT) && self.raise(Event::TextCut(owner)) {
            self.lists.texts[index].flags.insert(TextFlags::WAS_CUT);
        }
    }

    pub(super) fn restart_typing(&mut self, index: usize) {
        if self.lists.texts[index].speed > 0 {
            self.reveal(index, Fixed::ZERO);
        }
    }

    pub(crate) fn set_reveal(&mut self, id: ElementId, share: Fixed) -> Result<(), WrongKind> {
        self.reveal(self.text_index(id)?, share.clamp(Fixed::ZERO, Fixed::ONE));
        Ok(())
    }

    #[inline(never)]
    fn reveal(&mut self, index: usize, share: Fixed) {
        let text = &mut self.lists.texts[index];
        let before = letters_revealed(text);
        text.revealed = share;
        self.may_type |= share < Fixed::ONE;
        if letters_revealed(text) != before {
            let element = text.element;
            self.redraw(element);
        }
    }

    fn is_typing(&self, text: &Text) -> bool {
        text.speed > 0
            && text.revealed < Fixed::ONE
            && self.element(text.element).flags.contains(ElementFlags::SHOWN)
    }

    #[gate(ui, ui_texts)]
    pub(super) fn type_on(&mut self) {
        self.may_type = false;
        for index in 0..self.lists.texts.len() {
            let text = &self.lists.texts[index];
            if self.is_typing(text) {
                let step = (text.speed / i32::from(text.count.max(1))).max(Fixed::DELTA);
                self.type_to(index, text.revealed + step);
            }
        }
    }

    fn type_to(&mut self, index: usize, share: Fixed) {
        let Text { on_revealed: call, owner: element, .. } = self.lists.texts[index];
        if share < Fixed::ONE {
            self.reveal(index, share);
        } else if self.raise(Event::Call { call, element, value: None }) {
            self.reveal(index, Fixed::ONE);
        } else {
            self.may_type = true;
        }
    }

    /// Shows the whole of each text in `root` that is being typed. False if there is none.
    pub(super) fn finish_typing(&mut self, root: ElementId) -> bool {
        let (inside, mut any) = (root..self.element(root).end, false);
        for index in 0..self.lists.texts.len() {
            let text = &self.lists.texts[index];
            if inside.contains(&text.element) && self.is_typing(text) {
                self.type_to(index, Fixed::ONE);
                any = true;
            }
        }
        any
    }
}

/// How many of a text's letters are drawn.
#[inline(always)]
pub(crate) fn letters_revealed(text: &Text) -> usize {
    ((u32::from(text.count) * text.revealed.to_bits() as u32) >> 16) as usize
}

/// Every step can be undone, so a change to any one number always changes the result.
#[inline(never)]
fn mix(seen: u32, value: Value) -> u32 {
    let step = |seen: u32, word: u32| (seen ^ word).wrapping_mul(0x9E37_79B1).rotate_left(15);
    match value {
        Value::Integer(whole) => step(step(seen, 1), whole as u32),
        Value::Float(x) => step(step(seen, 2), x.to_bits()),
        Value::Bool(on) => step(step(seen, 3), on.into()),
        Value::Text(text) => text.iter().fold(step(seen, 4), |seen, &byte| step(seen, byte.into())),
        _ => step(seen, 5),
    }
}
