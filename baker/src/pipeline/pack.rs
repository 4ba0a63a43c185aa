//! Writing a pack, and describing one.

use bytemuck::{Pod, bytes_of, cast_slice};
use greybox_pack::limits::{DRAWS, RECORDS};
use greybox_pack::scene::{
    self, Header, RECORD_BYTES, SECTION_NAMES, Storage, Upload, render_words,
};
use greybox_pack::stored::room_words;
use serde_json::{Map, Value, json};

use super::Bake;
use crate::diagnostic::Diagnostic;
use crate::features::scenery::PacketNeed;
use crate::fit::{HeapNeed, Memory, Spare};
use crate::output::BakedScene;
use crate::texture::{Sheet, VramRect};

pub struct Growing;

impl Storage for Growing {
    type Of<T: Pod> = Vec<T>;
}

impl scene::Owning for Growing {
    fn copy<T: Pod>(bytes: &[u8]) -> Vec<T> {
        bytemuck::pod_collect_to_vec(bytes)
    }
}

pub type Sections = scene::Sections<Growing>;

/// Sections that are indexed by more than 16 bits, or not at all.
const UNBOUNDED: [&str; 6] = ["canvases", "geometry", "motion", "stages", "program", "properties"];

pub fn finish(
    mut bake: Bake,
    sheet: &Sheet,
    sounds: &[u8],
    packets: PacketNeed,
    heap: HeapNeed,
    arena_bytes: usize,
) -> Option<(BakedScene, Spare)> {
    let sections = &mut bake.sections;
    sections.uploads.extend(sheet.uploads.iter().map(|upload| {
        let VramRect { x, y, width, height } = upload.rect;
        Upload { x: x as u16, y: y as u16, width: width as u16, height: height as u16 }
    }));
    let draws = sections.instances.len() + sections.renderers.len() + sections.blob_shadows.len();
    let checked = check_counts(sections, draws).map_err(|error| error.in_file(&bake.file.path));
    bake.diagnostics.take(checked)?;

    let mut uploads: Vec<u8> = Vec::new();
    sheet.uploads.iter().for_each(|upload| uploads.extend(cast_slice(&upload.words)));
    uploads.extend(sounds);
    let pack_words = Header::new(bake.settings, sections).resident_words() + uploads.len() / 4;
    bake.arena_words += render_words(&bake.settings, draws);
    bake.charge("the renderer's tables");
    let memory = Memory {
        arena_bytes,
        resident_bytes: bake.resident_bytes(),
        loading_bytes: 4 * room_words(pack_words),
        heap,
        packets,
        given_packet_bytes: bake
            .file
            .scene
            .packet_buffer_kib
            .as_ref()
            .map(|it| 1024 * **it as usize),
    };
    let (heap_bytes, packet_bytes) = memory.divide(bake.savings.triangles.are_reduced());
    bake.sections.script_settings[0].heap_words = (heap_bytes / 4) as u32;
    bake.settings.packet_words = (packet_bytes / 4) as u32;
    report_memory(&mut bake, heap_bytes, packet_bytes);

    let mut pack = bytes_of(&Header::new(bake.settings, &bake.sections)).to_vec();
    bake.sections.bytes().iter().for_each(|section| pack.extend(*section));
    pack.extend(uploads);
    let running_bytes = memory.resident_bytes + heap_bytes + 2 * packet_bytes;
    let mut report = bake.report;
    report.extend(textures(sheet));
    report.insert("sections".into(), describe_pack(&pack)?["sections"].take());
    let others = match running_bytes < memory.loading_bytes {
        true => uploaded_users(&report),
        false => vec![
            ("the Lua heap (\"heap_kib\" under \"lua\" in greybox.json)".into(), heap_bytes),
            ("GPU packets (\"packet_buffer_kib\", twice)".into(), 2 * packet_bytes),
        ],
    };
    let scene = BakedScene {
        name: bake.file.name.clone(),
        ram_bytes: pack.len().max(running_bytes),
        spare_packet_bytes: packet_bytes.saturating_sub(memory.lean_packet_bytes()),
        pack,
        report: report.into(),
        ram_users: bake.ledger.users(others),
        exhibits: String::new(),
    };
    Some((scene, memory.spare()))
}

fn report_memory(bake: &mut Bake, heap_bytes: usize, packet_bytes: usize) {
    let mut chosen = Vec::new();
    if !bake.sections.behaviours.is_empty() {
        bake.report.insert("lua_heap_bytes".into(), heap_bytes.into());
        if bake.project.settings.lua.heap_kib.is_none() {
            chosen.push(format!("a Lua heap of {} KiB", heap_bytes / 1024));
        }
    }
    bake.report.insert("packet_buffer_bytes".into(), packet_bytes.into());
    if bake.file.scene.packet_buffer_kib.is_none() {
        chosen.push(format!("two packet buffers of {} KiB", packet_bytes / 1024));
    }
    if !chosen.is_empty() {
        bake.chose(chosen.join(", and "));
    }
}

/// Textures and sounds pass through RAM, before the heap and the packets need it.
fn uploaded_users(report: &Map<String, Value>) -> Vec<(String, usize)> {
    let of_kind = |(kind, key): (&'static str, &str)| {
        let list = report.get(key).and_then(Value::as_array).into_iter().flatten();
        list.filter_map(move |it| {
            let name = format!("the {kind} {}, while loading", it["name"].as_str()?);
            Some((name, it["bytes"].as_u64()? as usize))
        })
    };
    [("texture", "textures"), ("sound", "sounds")].into_iter().flat_map(of_kind).collect()
}

/// The first few of `items`, for a line of the summary.
pub fn short_list(items: &[String]) -> String {
    const LISTED: usize = 6;
    match items.split_at_checked(LISTED) {
        Some((first, rest @ [_, ..])) => format!("{} and {} more", first.join(", "), rest.len()),
        _ => items.join(", "),
    }
}

fn check_counts(sections: &Sections, draws: usize) -> Result<(), Diagnostic> {
    let counts = sections.bytes().into_iter().zip(RECORD_BYTES).map(|(all, one)| all.len() / one);
    let limited = SECTION_NAMES.into_iter().zip(counts).filter(|it| !UNBOUNDED.contains(&it.0));
    let mut limited = limited.map(|(name, count)| (name, count, RECORDS)).chain([(
        "things to draw",
        draws,
        DRAWS,
    )]);
    match limited.find(|&(_, count, most)| count > most) {
        None => Ok(()),
        Some((name, count, most)) => {
            let cure = match name.starts_with("nav_") {
                true => "give its nav_mesh_surface a smaller \"size\", or set \"prune_islands\"",
                false => "split it into several scenes",
            };
            let name = name.replace('_', " ");
            Err(Diagnostic::error(format!("the scene has {count} {name}, and the most is {most}"))
                .cure(cure))
        }
    }
}

fn textures(sheet: &Sheet) -> [(String, Value); 2] {
    let list = sheet.placements.iter().map(|it| {
        json!({
            "name": it.name, "width": it.size.x, "height": it.size.y,
            "bits": it.depth.bits(), "bytes": it.bytes,
        })
    });
    let usage = sheet.usage;
    let vram =
        json!({"used": usage.texel_bytes + usage.palette_bytes, "limit": usage.capacity_bytes});
    [("vram_bytes".into(), vram), ("textures".into(), list.collect())]
}

/// What a pack holds. `None` if it is not a pack of this version.
pub fn describe_pack(bytes: &[u8]) -> Option<Value> {
    let header = Header::read(bytes)?;
    let uploaded_bytes = bytes.len().checked_sub(4 * header.resident_words())?;
    let sections = SECTION_NAMES.iter().zip(RECORD_BYTES).zip(header.section_words);
    let sections: Map<_, _> = sections
        .filter(|&(_, words)| words > 0)
        .map(|((name, record), words)| {
            let bytes = 4 * words as usize;
            (name.to_string(), json!({"records": bytes / record, "bytes": bytes}))
        })
        .collect();
    Some(json!({
        "version": header.version,
        "bytes": bytes.len(),
        "texel_and_sound_bytes": uploaded_bytes,
        "sections": sections,
    }))
}
