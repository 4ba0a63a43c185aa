//! The values of number and string literals.

use greybox_bytecode::number::{self, Wide};
use greybox_bytecode::{Value, tag};

use crate::diagnostic::Diagnostic;

/// `text` may have a minus sign.
pub(crate) fn number(text: &str) -> Result<Value, Diagnostic> {
    match number::parse(text.as_bytes()) {
        Some(value) if value.tag() == tag::INFINITY => {
            Err(Diagnostic::error(format!("the number {text} is out of range")).cure(format!(
                "numbers run from {} to {}, and `math.huge` is greater than all",
                Value::MIN_INTEGER,
                Value::MAX_INTEGER
            )))
        }
        Some(value) => Ok(value),
        None => Err(Diagnostic::error(format!("malformed number {text}"))),
    }
}

/// A warning if the literal's value is far from what it says.
pub(crate) fn precision_warning(text: &str, value: Value) -> Option<Diagnostic> {
    let written: f64 = text.parse().ok()?;
    let stored = Wide::of(value)?.0 as f64 / Wide::ONE as f64;
    let cure = if stored == 0.0 && written != 0.0 {
        "the smallest fraction is 0.00006"
    } else if !value.is_fraction() && stored != written {
        "only numbers between -32768 and 32768 have a fractional part"
    } else {
        return None;
    };
    Some(Diagnostic::warning(format!("the number {text} becomes {stored}")).cure(cure))
}

pub(crate) fn long_string(text: &str) -> Vec<u8> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    text.strip_prefix('\n').unwrap_or(&text).into()
}

pub(crate) fn quoted_string(text: &str) -> Result<Vec<u8>, Diagnostic> {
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
        b'z' => return Some(rest.trim_ascii_start()),
        b'u' => {
            let (digits, rest) = rest.strip_prefix('{')?.split_once('}')?;
            bytes.extend(char::from_u32(hexadecimal(digits)?)?.to_string().bytes());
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
