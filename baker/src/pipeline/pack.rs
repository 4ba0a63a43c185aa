//! Writing a pack, and describing one.

use bytemuck::bytes_of;
use greybox_game::pack::{Header, Sections};
use greybox_pack::limits::RECORDS;
use greybox_pack::sections::Layout;
use greybox_render::records::settings::Settings;
use serde_json::{Map, Value, json};

use crate::diagnostic::Diagnostic;
use crate::storage::{Growing, total_bytes};

pub(super) fn write(settings: Settings, sections: &Sections<Growing>, uploads: &[u8]) -> Vec<u8> {
    let mut pack = bytes_of(&Header::new(settings, sections)).to_vec();
    for section in sections.bytes() {
        pack.extend(section);
    }
    pack.extend(uploads);
    pack
}

/// What stays in RAM of a pack with these sections.
pub(super) fn resident_bytes(sections: &Sections<Growing>) -> usize {
    size_of::<Header>() + total_bytes(sections.bytes())
}

/// A section that has more records than 16 bits can number.
pub(super) struct Overfull<'a> {
    name: &'static str,
    records: usize,
    bytes: &'a [u8],
}

impl Overfull<'_> {
    pub(super) fn find(sections: &Sections<Growing>) -> impl Iterator<Item = Overfull<'_>> {
        let all = Sections::<Growing>::layouts().zip(sections.bytes());
        all.map(|(Layout { name, record_bytes }, bytes)| Overfull {
            name,
            records: bytes.len() / record_bytes,
            bytes,
        })
        .filter(|it| it.records > RECORDS)
    }

    /// Whether it is one of these very sections.
    pub(super) fn is_among<'s>(&self, sections: impl IntoIterator<Item = &'s [u8]>) -> bool {
        sections.into_iter().any(|section| std::ptr::eq(section, self.bytes))
    }

    pub(super) fn error(&self) -> Diagnostic {
        let (count, name) = (self.records, self.name.replace('_', " "));
        Diagnostic::error(format!("the scene has {count} {name}, and the most is {RECORDS}"))
            .cure("split it into several scenes")
    }
}

/// The records and bytes of each section that has any, for people to read.
pub(super) fn describe_sections(header: &Header) -> Map<String, Value> {
    let sections = Sections::<Growing>::layouts().zip(header.section_words);
    sections
        .filter(|&(_, words)| words > 0)
        .map(|(Layout { name, record_bytes }, words)| {
            let bytes = 4 * words as usize;
            (name.to_string(), json!({"records": bytes / record_bytes, "bytes": bytes}))
        })
        .collect()
}

/// What a pack holds. `None` if it is not a pack of this version.
pub fn describe_pack(bytes: &[u8]) -> Option<Value> {
    let header = Header::read(bytes)?;
    let uploaded_bytes = bytes.len().checked_sub(4 * header.resident_words())?;
    Some(json!({
        "version": header.version,
        "bytes": bytes.len(),
        "texel_and_sound_bytes": uploaded_bytes,
        "sections": describe_sections(&header),
    }))
}
