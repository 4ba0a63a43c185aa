//! A save's title, in the full-width Shift-JIS that card managers show.

use deunicode::deunicode_char;
use encoding_rs::SHIFT_JIS;
use greybox_saves::records::TITLE;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::diagnostic::{Diagnostic, Span};
use crate::document::Settings;

const MOST_LETTERS: usize = (TITLE.end - TITLE.start) / 2;
/// From ASCII to Unicode's full-width forms.
const TO_FULL_WIDTH: u32 = 0xFEE0;

pub(crate) struct SaveTitle {
    /// Each has a code.
    letters: Vec<char>,
    /// The first letter that has none, and was spelled another way or left out.
    respelled: Option<char>,
    span: Span,
    /// It is the save's own, which must be right. The game's is cut and respelled to fit.
    is_own: bool,
}

impl SaveTitle {
    pub(crate) fn of(settings: &Settings) -> Self {
        let is_own = settings.save.title.is_some();
        let written = settings.save.title.as_ref().or(settings.title.as_ref());
        let span = written.map(|it| it.span.clone()).unwrap_or_default();
        let mut title = Self { letters: Vec::new(), respelled: None, span, is_own };
        // A half-width kana and its voicing mark become one letter.
        let widen = |letter: char| match letter {
            '\u{FF61}'..='\u{FF9F}' => letter.nfkc().next().unwrap_or(letter),
            _ => letter,
        };
        for letter in written.map_or(&settings.name, |it| &it.value).chars().map(widen).nfc() {
            if title.letters.len() >= MOST_LETTERS + usize::from(is_own) {
                break;
            }
            title.push(letter);
        }
        title
    }

    fn push(&mut self, letter: char) {
        if code(letter).is_some() {
            return self.letters.push(letter);
        }
        self.respelled.get_or_insert(letter);
        // A Greek letter keeps its alphabet when it loses its accent.
        let plain = Vec::from_iter(letter.nfkd().filter(|&it| !is_combining_mark(it)));
        if plain.iter().all(|&it| code(it).is_some()) {
            self.letters.extend(plain);
        } else {
            let ascii = if letter.is_whitespace() { Some(" ") } else { deunicode_char(letter) };
            self.letters.extend(ascii.unwrap_or_default().chars().filter(|&it| code(it).is_some()));
        }
    }

    fn shown(&self) -> String {
        self.letters.iter().take(MOST_LETTERS).collect()
    }

    pub(crate) fn encoded(&self) -> Result<Vec<[u8; 2]>, Diagnostic> {
        let (message, cure) = match self.respelled {
            Some(letter) if self.is_own => (
                format!("a save's title cannot hold {letter:?}"),
                format!("use only characters that Shift-JIS has, as in {:?}", self.shown()),
            ),
            None if self.is_own && self.letters.len() > MOST_LETTERS => (
                "the save's title is too long".into(),
                format!("use at most {MOST_LETTERS} characters"),
            ),
            _ => return Ok(self.letters.iter().filter_map(|&letter| code(letter)).collect()),
        };
        Err(Diagnostic::error(message).at(&self.span).cure(cure))
    }

    /// A warning if the game's title is spelled another way on the card.
    pub(crate) fn doubt(&self) -> Option<Diagnostic> {
        let letter = self.respelled.filter(|_| !self.is_own)?;
        let message =
            format!("a memory card cannot show {letter:?}, so saves are titled {:?}", self.shown());
        let cure = "set \"title\" under \"save\" in greybox.json to choose the spelling";
        Some(Diagnostic::warning(message).at(&self.span).cure(cure))
    }
}

/// The letter's two bytes in JIS X 0208. The console's font has none of the vendors' additions.
fn code(letter: char) -> Option<[u8; 2]> {
    // The encoder knows only one of the Unicode characters that each code stands for.
    let wide = match letter {
        ' ' | '\u{A0}' => '\u{3000}',
        '"' | '＂' => '”',
        '\'' | '＇' => '’',
        '〜' => '～',
        '—' => '―',
        '‖' => '∥',
        '·' => '・',
        '¢' => '￠',
        '£' => '￡',
        '¥' => '￥',
        '¬' => '￢',
        '!'..='~' => char::from_u32(u32::from(letter) + TO_FULL_WIDTH)?,
        _ => letter,
    };
    match *SHIFT_JIS.encode(wide.encode_utf8(&mut [0; 4])).0 {
        [lead @ (0x81..=0x84 | 0x88..=0xEA), trail] => Some([lead, trail]),
        _ => None,
    }
}
