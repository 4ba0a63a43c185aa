//! The values of number and string literals.

use greybox_bytecode::{Number, number};

use crate::diagnostic::Diagnostic;

pub(crate) fn number(text: &str) -> Result<Number, Diagnostic> {
    number::parse(text.as_bytes())
        .ok_or_else(|| Diagnostic::error(format!("malformed number {text}")))
}

/// A warning if the literal loses what its writer must have meant it to keep.
pub(crate) fn precision_warning(text: &str, number: Number) -> Option<Diagnostic> {
    let (stored, cure) = match number {
        Number::Integer(whole) => {
            let digits = text.strip_prefix("0x").or(text.strip_prefix("0X"))?;
            (digits.trim_start_matches('0').len() > 8).then_some(())?;
            (whole.to_string(), "integers have 32 bits")
        }
        Number::Float(0.0) => {
            text.parse::<f64>().ok().filter(|&written| written != 0.0)?;
            ("0.0".into(), "the smallest float is about 1e-45")
        }
        Number::Float(x) => {
            let stored = format!("{x:.0}");
            (text.bytes().all(|byte| byte.is_ascii_digit()) && stored != text).then_some(())?;
            (stored + ".0", "integers end at 2147483647, and a float keeps about 7 digits")
        }
    };
    Some(Diagnostic::warning(format!("the number {text} becomes {stored}")).cure(cure))
}

/// `text` has its quotes or brackets.
pub(crate) fn string(text: &str) -> Result<Vec<u8>, Diagnostic> {
    let inside = |edge| text.get(edge..text.len().saturating_sub(edge)).unwrap_or_default();
    match text.strip_prefix('[').and_then(|rest| rest.find('[')) {
        Some(level) => Ok(long_string(inside(level + 2))),
        None => quoted_string(inside(1)),
    }
}

fn long_string(text: &str) -> Vec<u8> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    text.strip_prefix('\n').unwrap_or(&text).into()
}

fn quoted_string(text: &str) -> Result<Vec<u8>, Diagnostic> {
    let (mut bytes, mut rest) = (Vec::new(), text);
    while let Some((plain, escape)) = rest.split_once('\\') {
        bytes.extend(plain.bytes());
        rest = unescape(escape, &mut bytes).ok_or_else(|| {
            let shown: String = escape.chars().take(1).collect();
            Diagnostic::error(format!("invalid escape sequence \\{shown}"))
                .cure("write \\\\ for a backslash; patterns escape with %")
        })?;
    }
    bytes.extend(rest.bytes());
    Ok(bytes)
}

/// Decodes the escape whose backslash came before `text`, and returns the text after it.
fn unescape<'a>(text: &'a str, bytes: &mut Vec<u8>) -> Option<&'a str> {
    let hexadecimal =
        |digits: &str| u32::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'));
    let (first, rest) = (*text.as_bytes().first()?, text.get(1..)?);
    let (byte, rest) = match first {
        b'a' => (7, rest),
        b'b' => (8, rest),
        b'f' => (12, rest),
        b'n' | b'\n' => (b'\n', rest),
        b'\r' => (b'\n', rest.strip_prefix('\n').unwrap_or(rest)),
        b'r' => (b'\r', rest),
        b't' => (b'\t', rest),
        b'v' => (11, rest),
        b'\\' | b'"' | b'\'' => (first, rest),
        b'x' => (hexadecimal(rest.get(..2)?)? as u8, &rest[2..]),
        b'z' => return Some(rest.trim_start_matches([' ', '\t', '\n', '\x0b', '\x0c', '\r'])),
        b'u' => {
            let (digits, rest) = rest.strip_prefix('{')?.split_once('}')?;
            bytes.extend(utf8(hexadecimal(digits).filter(|code| code >> 31 == 0)?));
            return Some(rest);
        }
        _ => {
            let (digits, rest) =
                text.split_at(text.bytes().take(3).take_while(u8::is_ascii_digit).count());
            (digits.parse().ok()?, rest)
        }
    };
    bytes.push(byte);
    Some(rest)
}

/// Lua encodes any code of 31 bits, whether Unicode has it or not.
fn utf8(code: u32) -> Vec<u8> {
    if code < 0x80 {
        return vec![code as u8];
    }
    let following = (code.ilog2() - 1) / 5;
    let first = (0xff80 >> following | code >> (6 * following)) as u8;
    let rest = (0..following).rev().map(|place| 0x80 | (code >> (6 * place)) as u8 & 0x3f);
    [first].into_iter().chain(rest).collect()
}
