//! The text, XML and binary forms of a BMFont file.
//!
//! Every tool bends the format in fields that drawing does not need, so only the others are parsed.

use std::collections::HashMap;

use encoding_rs::Encoding;
use glam::IVec2;
use quick_xml::events::{BytesStart, Event};

/// Windows' character sets: the number in a binary file, the name in the others, and the encoding.
static CHARSETS: [(u8, &str, &Encoding); 15] = [
    (0, "ANSI", encoding_rs::WINDOWS_1252),
    (77, "MAC", encoding_rs::MACINTOSH),
    (128, "SHIFTJIS", encoding_rs::SHIFT_JIS),
    (129, "HANGUL", encoding_rs::EUC_KR),
    (134, "GB2312", encoding_rs::GBK),
    (136, "CHINESEBIG5", encoding_rs::BIG5),
    (161, "GREEK", encoding_rs::WINDOWS_1253),
    (162, "TURKISH", encoding_rs::WINDOWS_1254),
    (163, "VIETNAMESE", encoding_rs::WINDOWS_1258),
    (177, "HEBREW", encoding_rs::WINDOWS_1255),
    (178, "ARABIC", encoding_rs::WINDOWS_1256),
    (186, "BALTIC", encoding_rs::WINDOWS_1257),
    (204, "RUSSIAN", encoding_rs::WINDOWS_1251),
    (222, "THAI", encoding_rs::WINDOWS_874),
    (238, "EASTEUROPE", encoding_rs::WINDOWS_1250),
];

/// Says that a channel has the outline in its lower half of values, and the glyph in its upper.
const GLYPH_AND_OUTLINE: i32 = 2;

#[derive(Default)]
pub(super) struct Descriptor {
    /// Of the glyphs' ids, unless those are Unicode.
    pub encoding: Option<&'static Encoding>,
    pub line_height: Option<i32>,
    pub base: Option<i32>,
    /// Each channel of a page has other glyphs.
    pub is_packed: bool,
    /// A glyph that has only one channel shares it with its outline.
    pub encodes_outline: bool,
    /// Files, by id.
    pub pages: HashMap<i32, String>,
    pub glyphs: Vec<Glyph>,
    pub kerning: Vec<Pair>,
}

pub(super) struct Glyph {
    pub id: i32,
    pub corner: IVec2,
    pub size: IVec2,
    pub offset: IVec2,
    pub advance: i32,
    pub page: i32,
    /// Bits for blue, green, red and alpha, from the lowest up.
    pub channels: i32,
}

pub(super) struct Pair {
    pub ids: [i32; 2],
    pub amount: i32,
}

impl Descriptor {
    /// The error says what is wrong, and where.
    pub(super) fn read(bytes: &[u8]) -> Result<Self, String> {
        let mut font = Self::default();
        if let Some(blocks) = bytes.strip_prefix(b"BMF") {
            font.read_binary(blocks)?;
            return Ok(font);
        }
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        if text.trim_start().starts_with('<') {
            font.read_xml(text.trim_start())?;
        } else {
            for (line, number) in text.lines().flat_map(|it| it.split('\r')).zip(1..) {
                let (tag, rest) = line.trim().split_once([' ', '\t']).unwrap_or((line, ""));
                font.add(tag, &attributes(rest))
                    .map_err(|why| format!("in line {number}, {why}"))?;
            }
        }
        Ok(font)
    }

    fn read_xml(&mut self, text: &str) -> Result<(), String> {
        let mut reader = quick_xml::Reader::from_str(text);
        loop {
            let read = match reader.read_event() {
                Ok(Event::Eof) => return Ok(()),
                Ok(Event::Start(tag) | Event::Empty(tag)) => self.add_element(&tag),
                Ok(_) => Ok(()),
                Err(error) => Err(error.to_string()),
            };
            read.map_err(|why| {
                let before = text.bytes().take(reader.buffer_position() as usize);
                format!("in line {}, {why}", before.filter(|&it| it == b'\n').count() + 1)
            })?;
        }
    }

    fn add_element(&mut self, tag: &BytesStart) -> Result<(), String> {
        let mut pairs = Vec::new();
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute.map_err(|error| error.to_string())?;
            let value = attribute.unescape_value().map_err(|error| error.to_string())?;
            pairs.push((String::from_utf8_lossy(attribute.key.0), value));
        }
        let attributes = Vec::from_iter(pairs.iter().map(|(key, value)| (&**key, &**value)));
        self.add(&String::from_utf8_lossy(tag.name().0), &attributes)
    }

    fn add(&mut self, tag: &str, attributes: &[(&str, &str)]) -> Result<(), String> {
        let text = |key: &str| {
            attributes.iter().find(|it| it.0.eq_ignore_ascii_case(key)).map(|it| it.1.trim())
        };
        // A font that was scaled has fractions.
        let stated = |key: &str| {
            let parse = |value: &str| match value.parse::<f64>() {
                Ok(number) if number.abs() <= f64::from(u32::MAX) => {
                    Ok(number.round() as i64 as i32)
                }
                _ => Err(format!("{key}={value:?} is not a number")),
            };
            text(key).map(parse).transpose()
        };
        let number = |key: &str| stated(key).map(Option::unwrap_or_default);
        let pair = |x: &str, y: &str| Ok::<_, String>(IVec2::new(number(x)?, number(y)?));
        match tag {
            "info" if text("unicode") == Some("0") => {
                let name = text("charset").unwrap_or_default();
                let is_named = |it: &&(u8, &str, _)| {
                    it.1.eq_ignore_ascii_case(name) || name.parse() == Ok(it.0)
                };
                self.encoding = CHARSETS.iter().find(is_named).map(|it| it.2);
            }
            "common" => {
                self.line_height = stated("lineHeight")?;
                self.base = stated("base")?;
                self.is_packed = matches!(text("packed"), Some("1" | "true"));
                self.encodes_outline = number("alphaChnl") == Ok(GLYPH_AND_OUTLINE);
            }
            "page" => {
                let file = text("file").ok_or("the page has no file")?;
                self.pages.insert(number("id")?, file.to_owned());
            }
            "char" => self.glyphs.push(Glyph {
                id: stated("id")?.ok_or("the glyph has no id")?,
                corner: pair("x", "y")?,
                size: pair("width", "height")?,
                offset: pair("xoffset", "yoffset")?,
                advance: number("xadvance")?,
                page: number("page")?,
                channels: number("chnl").unwrap_or(0),
            }),
            "kerning" => {
                if let (Ok(ids), Ok(amount)) = (pair("first", "second"), number("amount")) {
                    self.kerning.push(Pair { ids: ids.into(), amount });
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// `bytes` start with the version.
    fn read_binary(&mut self, bytes: &[u8]) -> Result<(), String> {
        const CUT_SHORT: &str = "it is cut short";
        let (&version, mut rest) = bytes.split_first().ok_or(CUT_SHORT)?;
        if version != 3 {
            return Err(format!("it is in version {version} of the binary form, and not 3"));
        }
        let half =
            |bytes: &[u8], at: usize| i32::from(i16::from_le_bytes([bytes[at], bytes[at + 1]]));
        let pair = |bytes: &[u8], at: usize| IVec2::new(half(bytes, at), half(bytes, at + 2));
        let word =
            |bytes: &[u8], at: usize| i32::from_le_bytes([0, 1, 2, 3].map(|it| bytes[at + it]));
        while let Some((header, after)) = rest.split_first_chunk::<5>() {
            let block;
            (block, rest) = after.split_at_checked(word(header, 1) as usize).ok_or(CUT_SHORT)?;
            // The specification counts bits from the highest, and some writers from the lowest.
            match (header[0], block) {
                (1, &[_, _, flags, charset, ..]) if flags & 0x42 == 0 => {
                    self.encoding = CHARSETS.iter().find(|it| it.0 == charset).map(|it| it.2);
                }
                (2, &[_, _, _, _, _, _, _, _, _, _, flags, alpha, ..]) => {
                    self.line_height = Some(half(block, 0));
                    self.base = Some(half(block, 2));
                    self.is_packed = flags & 0x81 != 0;
                    self.encodes_outline = i32::from(alpha) == GLYPH_AND_OUTLINE;
                }
                (3, _) => {
                    let names = block.split(|&byte| byte == 0).filter(|name| !name.is_empty());
                    self.pages =
                        (0..).zip(names.map(|it| String::from_utf8_lossy(it).into())).collect();
                }
                (4, _) => self.glyphs.extend(block.chunks_exact(20).map(|it| Glyph {
                    id: word(it, 0),
                    corner: pair(it, 4),
                    size: pair(it, 8),
                    offset: pair(it, 12),
                    advance: half(it, 16),
                    page: it[18].into(),
                    channels: it[19].into(),
                })),
                (5, _) => self.kerning.extend(
                    block
                        .chunks_exact(10)
                        .map(|it| Pair { ids: [word(it, 0), word(it, 4)], amount: half(it, 8) }),
                ),
                _ => {}
            }
        }
        Ok(())
    }

    /// What a glyph's id stands for.
    pub(super) fn character(&self, id: i32) -> Option<char> {
        let encoded = match (self.encoding, u16::try_from(id).map(u16::to_be_bytes)) {
            (Some(encoding), Ok([0, byte])) => Some((encoding, vec![byte])),
            (Some(encoding), Ok(bytes)) if !encoding.is_single_byte() => {
                Some((encoding, bytes.into()))
            }
            _ => None,
        };
        match encoded {
            Some((encoding, bytes)) => {
                encoding.decode_without_bom_handling(&bytes).0.chars().next()
            }
            None => char::from_u32(id as u32),
        }
    }
}

/// The `key=value` pairs of a line. Nothing is escaped, so `letter="""` is a quotation mark.
fn attributes(mut line: &str) -> Vec<(&str, &str)> {
    let mut pairs = Vec::new();
    while let Some((before, after)) = line.split_once('=') {
        let (key, after) =
            (before.split_whitespace().next_back().unwrap_or(""), after.trim_start());
        let value;
        (value, line) = match after.strip_prefix('"') {
            Some(quoted) => {
                let closes =
                    |&at: &usize| quoted[at + 1..].chars().next().is_none_or(char::is_whitespace);
                let end = quoted.match_indices('"').map(|it| it.0).find(closes);
                end.map_or((quoted, ""), |end| (&quoted[..end], &quoted[end + 1..]))
            }
            None => {
                let (word, rest) = after.split_once(char::is_whitespace).unwrap_or((after, ""));
                // A key with no value is followed by the next key.
                if word.contains('=') && before.len() + 1 + after.len() < line.len() {
                    ("", after)
                } else {
                    (word, rest)
                }
            }
        };
        pairs.push((key, value));
    }
    pairs
}
