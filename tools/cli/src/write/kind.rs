//! What commands write, and how an earlier result is told from somebody else's file.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use anyhow::Result;
use greybox_baker::link::is_linked_program;
use greybox_baker::output::GameFile;
use greybox_emu::{Audio, BIOS_BYTES, CARD_BYTES};

use super::origin;

/// Enough of a file to know it by: the whole of an EXE.
const START_BYTES: u64 = 2 << 20;
const PNG_MAGIC: &[u8] = b"\x89PNG";

#[derive(Clone, Copy)]
pub(crate) enum Kind<'a> {
    Game(GameFile),
    Screenshot,
    Audio,
    Statistics,
    Trace,
    BootRom,
    /// A linked program with its symbols.
    Elf,
    Card,
    Recording,
    Golden,
    /// A picture or a card in `build/tests`.
    TestResult,
    /// A file of a new project, with these contents.
    Template(&'a [u8]),
    Conversion {
        input: &'a Path,
        contents: &'a [u8],
    },
}

/// What a file that is in the way turns out to be.
pub(crate) enum Existing {
    /// Of a sort that no project reads.
    OwnResult,
    /// Unless a project reads it.
    Replaceable,
    /// With the reason to leave it alone.
    Precious(String),
}

impl Kind<'_> {
    /// Whether it is written once, so that a pipe or a device can take it.
    pub(super) fn can_be_streamed(self) -> bool {
        matches!(
            self,
            Self::Screenshot | Self::Audio | Self::Statistics | Self::Trace | Self::BootRom
        )
    }

    pub(super) fn classify(self, path: &Path) -> Result<Existing> {
        let mut file = File::open(path)?;
        let metadata = file.metadata()?;
        let mut start = Vec::new();
        file.by_ref().take(START_BYTES).read_to_end(&mut start)?;
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_own = match self {
            Self::Game(game_file) => game_file.recognises(path, &start),
            Self::Statistics => start.starts_with(br#"{"frame":0,"vblanks":"#),
            Self::Trace => start
                .starts_with(br#"{"traceEvents":[{"ph":"M","pid":1,"tid":1,"name":"thread_name""#),
            Self::Elf => is_linked_program(&start),
            Self::BootRom => {
                start.len() == BIOS_BYTES && start.windows(7).any(|it| it == b"GREYBOX")
            }
            Self::Card | Self::TestResult => start.len() == CARD_BYTES && start.starts_with(b"MC"),
            _ => false,
        };
        let is_replaceable = match self {
            Self::Screenshot => name.ends_with(".png") || start.starts_with(PNG_MAGIC),
            Self::Audio => ends_with(&mut file, Audio::WAV_SIGNATURE),
            Self::Statistics => may_be_statistics(&name, &start),
            Self::Card => start.len() == CARD_BYTES,
            Self::Recording => is_empty_recording(&start),
            Self::Golden => true,
            Self::TestResult => start.starts_with(PNG_MAGIC) || start.len() == CARD_BYTES,
            Self::Template(contents) => start == contents,
            Self::Conversion { input, contents } => {
                file.read_to_end(&mut start)?;
                origin::is_from(path, input, &start).unwrap_or(start == contents)
            }
            _ => false,
        };
        Ok(match self {
            _ if self.can_be_streamed() && metadata.permissions().readonly() => {
                Existing::Precious("it is read-only".into())
            }
            _ if is_own => Existing::OwnResult,
            _ if is_replaceable || start.is_empty() => Existing::Replaceable,
            Self::Card => Existing::Precious(format!(
                "a raw memory card image has {CARD_BYTES} bytes, but this has {}",
                metadata.len()
            )),
            Self::Recording | Self::Template(_) | Self::Conversion { .. } => {
                Existing::Precious("it exists already".into())
            }
            _ => Existing::Precious("it exists already, and is no earlier result".into()),
        })
    }
}

/// Not `package.json` or the like, whose contents are plainly something else.
fn may_be_statistics(name: &str, start: &[u8]) -> bool {
    let is_document = start.iter().any(|byte| b"{[".contains(byte));
    name.ends_with(".jsonl") || name.ends_with(".ndjson") || name.ends_with(".json") && !is_document
}

/// The heading that `play --record` writes, and nothing pressed.
fn is_empty_recording(text: &[u8]) -> bool {
    let is_one_line = !text.trim_ascii_end().contains(&b'\n');
    is_one_line && text.starts_with(b"# ") && text.ends_with(b" video frames\n")
}

fn ends_with(file: &mut File, expected: &[u8]) -> bool {
    let mut end = Vec::new();
    let sought = file.seek(SeekFrom::End(-(expected.len() as i64)));
    sought.and_then(|_| file.read_to_end(&mut end)).is_ok() && end == expected
}
