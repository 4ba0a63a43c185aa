//! Ogg files of Vorbis or FLAC, chained or not.

use symphonia::core::checksum::Crc32;
use symphonia::core::formats::FormatReader;
use symphonia::core::io::Monitor;
use symphonia::default::formats::OggReader;

use super::contents::{Part, Parts, cut_short, explain, foreign, packets, unknown};
use super::tags::Tags;
use super::{stream, word};
use crate::Error;

pub(super) const MAGIC: &[u8] = b"OggS";

const FLAGS_AT: usize = 5;
const FIRST_PAGE: u8 = 2;
const CHECKSUM_AT: usize = 22;
const SEGMENT_COUNT_AT: usize = 26;

/// How the first packet of a stream starts, and its codec.
const FOREIGN: [(&[u8], &str); 2] = [(b"OpusHead", "Opus"), (b"Speex", "Speex")];

struct Link<'f> {
    pages: &'f [u8],
    /// The reader steps over them in silence.
    damaged_pages: usize,
}

/// `tags` are those that stand before the file.
pub(super) fn parts(file: &[u8], mut tags: Tags) -> Parts<'_> {
    let mut rest = file;
    Box::new(std::iter::from_fn(move || {
        (!rest.is_empty()).then(|| part(take_link(&mut rest)?, std::mem::take(&mut tags)))
    }))
}

/// Takes the pages of one link of a chain off the start of `rest`, and any tag that follows them.
fn take_link<'f>(rest: &mut &'f [u8]) -> Result<Link<'f>, Error> {
    let mut damaged_pages = 0;
    let (file, mut end, mut has_begun) = (*rest, 0, false);
    *rest = &[];
    let next_page = |from: usize| {
        let mut found = memchr::memmem::find_iter(&file[from..], MAGIC).map(|at| from + at);
        found.find(|at| file.get(at + MAGIC.len()).is_none_or(|&version| version == 0))
    };
    while let Some(at) = next_page(end) {
        let (header, body) = split_page(&file[at..]).ok_or_else(cut_short)?;
        let is_first = header[FLAGS_AT] & FIRST_PAGE != 0;
        if is_first && has_begun {
            *rest = &file[at..];
            break;
        }
        if let Some((_, codec)) = FOREIGN.iter().find(|it| is_first && body.starts_with(it.0)) {
            return Err(foreign(codec));
        }
        damaged_pages += usize::from(!is_intact(header, body));
        has_begun |= !is_first;
        end = at + header.len() + body.len();
    }
    Ok(Link { pages: &file[..end], damaged_pages })
}

fn is_intact(header: &[u8], body: &[u8]) -> bool {
    let mut checksum = Crc32::new(0);
    for bytes in [&header[..CHECKSUM_AT], &[0; 4], &header[SEGMENT_COUNT_AT..], body] {
        checksum.process_buf_bytes(bytes);
    }
    word(header, CHECKSUM_AT) == Some(checksum.crc())
}

/// The header and the body of the page that `bytes` start with.
fn split_page(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let segments = usize::from(*bytes.get(SEGMENT_COUNT_AT)?);
    let (header, rest) = bytes.split_at_checked(SEGMENT_COUNT_AT + 1 + segments)?;
    let length: usize = header[SEGMENT_COUNT_AT + 1..].iter().map(|&it| usize::from(it)).sum();
    Some((header, rest.get(..length)?))
}

fn part(link: Link<'_>, mut tags: Tags) -> Result<Part<'_>, Error> {
    let mut reader = OggReader::try_new(stream(link.pages), Default::default()).map_err(explain)?;
    let mut metadata = reader.metadata();
    while let Some(revision) = metadata.pop() {
        tags.add(&revision);
    }
    if let Some(revision) = metadata.current() {
        tags.add(revision);
    }
    let mut sounds = reader
        .tracks()
        .iter()
        .filter_map(|track| Some((track.id, track.codec_params.as_ref()?.audio()?.clone())));
    let ((track, parameters), others) = (sounds.next().ok_or_else(unknown)?, sounds.count());

    // The pages are whole, so the reader lacks only the flag that ends a stream. A recorder that
    // is stopped never writes that.
    let whole = packets(reader, track).take_while(|it| it.as_ref().err() != Some(&cut_short()));
    let mut whole = whole.peekable();
    // A stream that was cut out of a longer one starts before its own time 0.
    let start = whole.peek().and_then(|it| it.as_ref().ok());
    let start = start.map_or(0, |it| it.pts.get().saturating_add(it.trim_start.get() as i64));
    let mut part = Part::new(parameters, Box::new(whole));
    part.delay = start.min(0).unsigned_abs() as usize;
    part.description.tags = tags;
    if link.damaged_pages > 0 {
        let message = format!("damaged pages are left out, {} in all", link.damaged_pages);
        part.description.left_out.push(Error::new(message, "export the sound again"));
    }
    if others > 0 {
        let message = format!("only the first of the file's {} sound tracks is used", others + 1);
        part.description.left_out.push(Error::new(message, "export each as a file of its own"));
    }
    Ok(part)
}
