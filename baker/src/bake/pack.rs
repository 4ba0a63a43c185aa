//! Writing a pack, and describing one.

use bytemuck::{Pod, bytes_of, cast_slice};
use greybox_pack::limits::{DRAWS, RECORDS};
use greybox_pack::scene::{
    self, Header, RECORD_BYTES, SECTION_NAMES, Storage, Upload, render_words,
};
use serde_json::{Map, Value, json};

use super::Bake;
use super::scenery::PacketNeed;
use crate::diagnostic::Diagnostic;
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
    clips: &[u8],
    packets: PacketNeed,
    arena_bytes: usize,
) -> Option<BakedScene> {
    let sections = &mut bake.sections;
    sections.uploads.extend(sheet.uploads.iter().map(|upload| {
        let VramRect { x, y, width, height } = upload.rect;
        Upload { x: x as u16, y: y as u16, width: width as u16, height: height as u16 }
    }));
    let draws = sections.instances.len() + sections.renderers.len() + sections.blob_shadows.len();
    let checked = check_counts(sections, draws).map_err(|error| error.in_file(&bake.file.path));
    bake.diagnostics.take(checked)?;

    let resident = Header::new(bake.settings, sections).resident_words() + bake.arena_words;
    let spare = arena_bytes.saturating_sub(4 * (resident + render_words(&bake.settings, draws)));
    let packet_bytes = match &bake.file.scene.packet_buffer_kib {
        Some(kib) => 1024 * kib.value as usize,
        None => packets.buffer_bytes(spare / 2),
    };
    bake.settings.packet_words = (packet_bytes / 4) as u32;

    let mut pack = bytes_of(&Header::new(bake.settings, sections)).to_vec();
    sections.bytes().iter().for_each(|section| pack.extend(*section));
    sheet.uploads.iter().for_each(|upload| pack.extend(cast_slice(&upload.words)));
    pack.extend(clips);
    let ram_bytes = pack.len().max(4 * (resident + render_words(&bake.settings, draws)));

    let mut ram_users = ram_users(&bake, draws);
    if ram_bytes == pack.len() {
        ram_users.push((
            "textures and sounds, while loading".into(),
            pack.len() - 4 * Header::new(bake.settings, &bake.sections).resident_words(),
        ));
    }
    ram_users.retain(|&(_, bytes)| bytes > 0);
    ram_users.sort_by_key(|&(_, bytes)| std::cmp::Reverse(bytes));
    let mut report = bake.report;
    report.insert("packet_buffer_bytes".into(), packet_bytes.into());
    report.extend(textures(sheet));
    report.insert("sections".into(), describe_pack(&pack)?["sections"].take());
    Some(BakedScene {
        name: bake.file.name.clone(),
        pack,
        ram_bytes,
        report: report.into(),
        ram_users,
        exhibits: String::new(),
    })
}

/// Meshes are merged before they are stored, so each gets its share by triangles.
fn ram_users(bake: &Bake, draws: usize) -> Vec<(String, usize)> {
    let heap = bake.report.get("lua_heap_bytes").and_then(Value::as_u64).unwrap_or(0) as usize;
    let packets = 8 * bake.settings.packet_words as usize;
    let mut users = vec![
        ("the Lua heap (\"heap_kib\" under \"lua\" in greybox.json)".to_owned(), heap),
        ("GPU packets (\"packet_buffer_kib\", twice)".to_owned(), packets),
        ("the renderer's tables".to_owned(), 4 * render_words(&bake.settings, draws) - packets),
        ("the canvases' packets".to_owned(), 4 * bake.arena_words - heap),
    ];
    let triangles: usize = bake.mesh_shares.values().sum();
    for (name, bytes) in SECTION_NAMES.into_iter().zip(bake.sections.bytes()) {
        match name {
            "geometry" if triangles > 0 => {
                users.extend(bake.mesh_shares.iter().map(|(mesh, own)| {
                    (
                        format!("the mesh {mesh}"),
                        (bytes.len() as u64 * *own as u64 / triangles as u64) as usize,
                    )
                }))
            }
            "convexes" => users.push(("the colliders' shapes".into(), bytes.len())),
            "collision_faces" => users.extend(bake.collision_ram.iter().cloned()),
            _ if name.starts_with("collision_") => {}
            "motion" => users.push(("animation keys".into(), bytes.len())),
            "program" => users.push(("compiled Lua".into(), bytes.len())),
            _ => users.push((name.replace('_', " "), bytes.len())),
        }
    }
    users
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
            let name = name.replace('_', " ");
            Err(Diagnostic::error(format!("the scene has {count} {name}, and the most is {most}"))
                .cure("split it into several scenes"))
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
