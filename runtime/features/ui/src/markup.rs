//! The tags and placeholders in a text. The baker checks texts with the same reader.

use greybox_pack::math::Rgb;

use crate::records::SYMBOLS;

/// One stretch of a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    /// UTF-8 that is drawn as typed.
    Plain(&'a [u8]),
    /// `[cross]`.
    Symbol(char),
    /// `[#ff0000]`, or none for `[/]`.
    Color(Option<Rgb>),
    /// `{key}`.
    Value(&'a [u8], Format),
    /// Starts like a tag or a placeholder, and is neither. It is drawn as typed.
    Stray(&'a [u8]),
}

/// `{key:3.1}`: the fewest digits before the point, and how many follow it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Format {
    pub(crate) digits: u8,
    pub(crate) decimals: Option<u8>,
}

impl Format {
    const MOST_DECIMALS: u8 = 4;

    fn read(text: &[u8]) -> Option<Self> {
        let digit = |byte: u8| byte.is_ascii_digit().then(|| byte - b'0');
        let (whole, decimals) = match *text {
            [ref whole @ .., b'.', count] => {
                (whole, Some(digit(count).filter(|&it| it <= Self::MOST_DECIMALS)?))
            }
            _ => (text, None),
        };
        match *whole {
            [] => Some(Self { digits: 0, decimals }),
            [count] | [b'0', count] => Some(Self { digits: digit(count)?, decimals }),
            _ => None,
        }
    }
}

/// Splits a text's UTF-8 into [`Token`]s.
pub struct Tokens<'a>(pub &'a [u8]);

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    #[inline(never)]
    fn next(&mut self) -> Option<Token<'a>> {
        let text = self.0;
        let (token, length) = match *text {
            [] => return None,
            [b'[', b'[', ..] | [b'{', b'{', ..] => (Token::Plain(&text[..1]), 2),
            [open @ (b'[' | b'{'), ref rest @ ..] => {
                let close = if open == b'[' { b']' } else { b'}' };
                let read = if open == b'[' { tag } else { placeholder };
                let end = rest.iter().position(|&byte| byte == close || byte == open);
                match end.filter(|&end| rest[end] == close) {
                    Some(end) => {
                        (read(&rest[..end]).unwrap_or(Token::Stray(&text[..end + 2])), end + 2)
                    }
                    None => (Token::Stray(&text[..1]), 1),
                }
            }
            _ => {
                let end = text.iter().position(|&byte| byte == b'[' || byte == b'{');
                let end = end.unwrap_or(text.len());
                (Token::Plain(&text[..end]), end)
            }
        };
        self.0 = &text[length..];
        Some(token)
    }
}

fn tag(text: &[u8]) -> Option<Token<'_>> {
    match text {
        b"/" => Some(Token::Color(None)),
        [b'#', digits @ ..] => color(digits).map(|color| Token::Color(Some(color))),
        _ => SYMBOLS.iter().find(|it| it.0.as_bytes() == text).map(|it| Token::Symbol(it.1)),
    }
}

fn color(digits: &[u8]) -> Option<Rgb> {
    let (bits, repeat) = match digits.len() {
        3 => (8, 0x11),
        6 => (4, 1),
        _ => return None,
    };
    let add = |rgb: u32, &digit| Some(rgb << bits | (char::from(digit).to_digit(16)? * repeat));
    Some(Rgb(digits.iter().try_fold(0, add)?.swap_bytes() >> 8))
}

fn placeholder(text: &[u8]) -> Option<Token<'_>> {
    let (key, format) = match text.iter().position(|&byte| byte == b':') {
        Some(colon) => (&text[..colon], Format::read(&text[colon + 1..])?),
        None => (text, Format::default()),
    };
    (!key.is_empty()).then_some(Token::Value(key, format))
}
