//! Vorbis comments and ID3v2 tags, for the few of them that change what is heard.

use std::collections::HashMap;

use symphonia::core::meta::{MetadataReader, MetadataRevision, RawValue};
use symphonia::default::meta::Id3v2Reader;

use super::loops::Loop;
use super::stream;
use crate::{Error, Speakers};

const STARTS: [&str; 4] = ["LOOPSTART", "LOOPBEGIN", "LOOPPOINT", "XIPHCUELOOPSTART"];
const LENGTHS: [&str; 2] = ["LOOPLENGTH", "LOOPLEN"];
const ENDS: [&str; 2] = ["LOOPEND", "XIPHCUELOOPEND"];

const ID3_HEADER_BYTES: usize = 10;
const ID3_HAS_FOOTER: u8 = 0x10;

/// Values by name. A name is in capitals, with nothing but its letters and digits.
#[derive(Clone, Default)]
pub(super) struct Tags(HashMap<String, String>);

impl Tags {
    /// Of two values for a name, the first stays.
    pub(super) fn add(&mut self, revision: &MetadataRevision) {
        let of_tracks = revision.per_track.iter().map(|it| &it.metadata);
        for tag in of_tracks.chain([&revision.media]).flat_map(|it| &it.tags) {
            let Some(value) = text(&tag.raw.value) else { continue };
            // ID3 has frames for the user's own names, and an editor that has no such field leaves
            // NAME=VALUE in the comment.
            let mut fields = tag.raw.sub_fields.iter().flatten();
            let described = fields.find(|it| it.field.ends_with("DESCRIPTION"));
            let name = described.and_then(|it| text(&it.value)).unwrap_or(&tag.raw.key);
            let written = value.split_whitespace().filter_map(|it| it.split_once('='));
            for (name, value) in [(name, value)].into_iter().chain(written) {
                self.0.entry(plain_name(name)).or_insert_with(|| value.trim().to_owned());
            }
        }
    }

    /// A tag that cannot be read is passed over.
    pub(super) fn add_id3(&mut self, tag: &[u8]) {
        let reader = Id3v2Reader::try_new(stream(tag), Default::default());
        if let Ok(read) = reader.and_then(|mut reader| reader.read_all()) {
            self.add(&read.revision);
        }
    }

    /// Reads the ID3v2 tags at the start of `file`, and gives what follows them.
    pub(super) fn take_id3<'f>(&mut self, mut file: &'f [u8]) -> &'f [u8] {
        while let Some(length) = id3_length(file) {
            self.add_id3(&file[..length]);
            // Some taggers leave their padding out of the length.
            let padding = file[length..].iter().take_while(|&&byte| byte == 0).count();
            file = &file[length + padding..];
        }
        file
    }

    pub(super) fn find_loop(&self, rate: u32, left_out: &mut Vec<Error>) -> Option<Loop> {
        let mut find = |names: &[&str]| {
            let (name, value) = names.iter().find_map(|&name| self.0.get_key_value(name))?;
            let frame = frame(value, rate);
            // A negative point is how some tools say that there is none.
            if frame.is_none() && !value.is_empty() && !value.starts_with('-') {
                let message = format!("the tag {name} is left out, since {value:?} is no time");
                left_out.push(Error::new(message, "write a count of frames, or a time as 1:23.5"));
            }
            frame
        };
        let start = find(&STARTS);
        let [length, end] = [find(&LENGTHS), find(&ENDS)].map(|it| it.filter(|&it| it > 0));
        let end = length.map(|length| start.unwrap_or(0).saturating_add(length)).or(end);
        (start.is_some() || end.is_some()).then(|| Loop::forwards(start.unwrap_or(0), end))
    }

    /// FLAC keeps an unusual layout in a comment.
    pub(super) fn speakers(&self) -> Option<Speakers> {
        let mask = self.0.get("WAVEFORMATEXTENSIBLECHANNELMASK")?.to_ascii_lowercase();
        u32::from_str_radix(mask.strip_prefix("0x")?, 16).ok().map(Speakers)
    }

    /// The encoder's delay and the sound's length, as iTunes notes them.
    pub(super) fn itunes_frames(&self) -> Option<[usize; 2]> {
        let fields: Vec<_> = self.0.get("ITUNSMPB")?.split_whitespace().collect();
        let field = |index: usize| usize::from_str_radix(fields.get(index)?, 16).ok();
        Some([field(1)?, field(3).filter(|&frames| frames > 0)?])
    }
}

/// Of the ID3v2 tag that `bytes` start with, if they hold all of one.
pub(super) fn id3_length(bytes: &[u8]) -> Option<usize> {
    let &[b'I', b'D', b'3', 2..=4, _, flags, ref size @ ..] =
        bytes.first_chunk::<ID3_HEADER_BYTES>()?
    else {
        return None;
    };
    let body =
        size.iter().try_fold(0, |sum, &it| (it < 0x80).then(|| sum << 7 | usize::from(it)))?;
    let frame = if flags & ID3_HAS_FOOTER == 0 { 1 } else { 2 } * ID3_HEADER_BYTES;
    Some(frame + body).filter(|&length| length <= bytes.len())
}

/// `Loop Start`, `loop_start` and `LOOPSTART` are one name.
pub(super) fn plain_name(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).map(|it| it.to_ascii_uppercase()).collect()
}

fn text(value: &RawValue) -> Option<&str> {
    match value {
        RawValue::String(text) => Some(text),
        RawValue::StringList(texts) => texts.first().map(String::as_str),
        _ => None,
    }
}

/// A whole number counts frames. Anything else is a time: `12.5`, `1:02.5` or `0:01:02`.
fn frame(value: &str, rate: u32) -> Option<usize> {
    value.parse().ok().or_else(|| {
        let add = |sum: f64, part: &str| {
            let part: f64 = part.parse().ok().filter(|it| (0.0..1e9).contains(it))?;
            Some(60.0 * sum + part)
        };
        let seconds = value.split(':').try_fold(0.0, add)?;
        Some((seconds * f64::from(rate)).round() as usize)
    })
}
