//! The last step: a scene is sized for the RAM that there is, and written with its figures.

use bytemuck::cast_slice;
use greybox_game::pack::{Header, Sections};
use greybox_pack::stored::room_words;
use greybox_render::records::settings::Settings;
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::pack;
use crate::features::audio::{Audio, ClipFigures};
use crate::features::scripting;
use crate::fit::{HeapNeed, Ledger, Memory, PacketNeed, Spare};
use crate::output::BakedScene;
use crate::report::Usage;
use crate::scene::Context;
use crate::storage::Growing;
use crate::texture::{Placement, Sheet};

/// What the features have made of a scene.
pub(super) struct Parts<'a, F> {
    pub settings: Settings,
    pub sections: Sections<Growing>,
    pub sheet: &'a Sheet,
    pub audio: &'a Audio,
    /// What the features take of RAM besides their sections, the Lua heap and the packet buffers.
    pub work_bytes: usize,
    /// All of that and of the sections.
    pub ram: Ledger,
    pub heap: HeapNeed,
    pub packets: PacketNeed,
    /// Whether meshes have lost triangles to fit.
    pub is_simplified: bool,
    pub choices: Vec<String>,
    pub figures: F,
}

#[derive(Serialize)]
struct Figures<'a, F> {
    #[serde(flatten)]
    of_features: F,
    sound_ram_bytes: Option<Usage>,
    sounds: Option<&'a [ClipFigures]>,
    lua_heap_bytes: Option<usize>,
    packet_buffer_bytes: usize,
    choices: Option<&'a [String]>,
    vram_bytes: Usage,
    textures: Vec<TextureFigures<'a>>,
    sections: Map<String, Value>,
}

#[derive(Serialize)]
struct TextureFigures<'a> {
    name: &'a str,
    width: u32,
    height: u32,
    bits: u32,
    bytes: u32,
}

/// The scene for a console that has `arena_bytes` for it, and what it leaves of those.
pub(super) fn finish(
    context: Context,
    parts: Parts<impl Serialize>,
    arena_bytes: usize,
) -> (BakedScene, Spare) {
    let Parts { settings, sections, sheet, audio, mut choices, .. } = parts;
    let mut uploads: Vec<u8> = Vec::new();
    sheet.uploads.iter().for_each(|upload| uploads.extend(cast_slice(&upload.words)));
    uploads.extend(&audio.samples);
    let resident_bytes = pack::resident_bytes(&sections);
    let given_packet_kib = context.file.scene.packet_buffer_kib.as_ref();
    let memory = Memory {
        arena_bytes,
        resident_bytes: resident_bytes + parts.work_bytes,
        loading_bytes: 4 * room_words((resident_bytes + uploads.len()) / 4),
        heap: parts.heap,
        packets: parts.packets,
        given_packet_bytes: given_packet_kib.map(|kib| 1024 * kib.value as usize),
    };
    let (heap_bytes, packet_bytes) = memory.divide(parts.is_simplified);
    let settings = Settings { packet_words: (packet_bytes / 4) as u32, ..settings };
    let sections =
        Sections { scripting: scripting::with_heap(sections.scripting, heap_bytes), ..sections };
    let pack = pack::write(settings, &sections, &uploads);

    let lua_heap_bytes = (!sections.scripting.behaviours.is_empty()).then_some(heap_bytes);
    choices.extend(chosen_sizes(context, lua_heap_bytes, packet_bytes));
    let vram = Usage {
        used: (sheet.usage.texel_bytes + sheet.usage.palette_bytes) as usize,
        limit: sheet.usage.capacity_bytes as usize,
    };
    let figures = Figures {
        of_features: parts.figures,
        sound_ram_bytes: audio.sound_ram,
        sounds: (!audio.clips.is_empty()).then_some(&audio.clips),
        lua_heap_bytes,
        packet_buffer_bytes: packet_bytes,
        choices: (!choices.is_empty()).then_some(&choices),
        vram_bytes: vram,
        textures: sheet.placements.iter().map(texture_figures).collect(),
        sections: pack::describe_sections(&Header::new(settings, &sections)),
    };
    let running_bytes = memory.resident_bytes + heap_bytes + 2 * packet_bytes;
    let others = match running_bytes < memory.loading_bytes {
        true => uploaded_users(sheet, audio),
        false => vec![
            ("the Lua heap (\"heap_kib\" under \"lua\" in greybox.json)".into(), heap_bytes),
            ("GPU packets (\"packet_buffer_kib\", twice)".into(), 2 * packet_bytes),
        ],
    };
    let scene = BakedScene {
        name: context.file.name.clone(),
        ram_bytes: pack.len().max(running_bytes),
        spare_packet_bytes: packet_bytes.saturating_sub(memory.lean_packet_bytes()),
        pack,
        vram: Some(vram),
        sound_ram: audio.sound_ram,
        report: without_absent(json!(figures)),
        choices,
        ram_users: parts.ram.users(others),
        ..BakedScene::default()
    };
    (scene, memory.spare())
}

/// What to tell the user of the sizes that the project does not set.
fn chosen_sizes(
    context: Context,
    heap_bytes: Option<usize>,
    packet_bytes: usize,
) -> Option<String> {
    let mut chosen = Vec::new();
    if let Some(bytes) = heap_bytes
        && context.project.settings.lua.heap_kib.is_none()
    {
        chosen.push(format!("a Lua heap of {} KiB", bytes / 1024));
    }
    if context.file.scene.packet_buffer_kib.is_none() {
        chosen.push(format!("two packet buffers of {} KiB", packet_bytes / 1024));
    }
    (!chosen.is_empty()).then(|| chosen.join(", and "))
}

/// Textures and sounds pass through RAM, before the heap and the packets need it.
fn uploaded_users(sheet: &Sheet, audio: &Audio) -> Vec<(String, usize)> {
    let textures = sheet.placements.iter().map(|it| ("texture", &it.name, it.bytes as usize));
    let sounds = audio.clips.iter().map(|it| ("sound", &it.name, it.bytes));
    let user = |(kind, name, bytes)| (format!("the {kind} {name}, while loading"), bytes);
    textures.chain(sounds).map(user).collect()
}

fn texture_figures(placement: &Placement) -> TextureFigures<'_> {
    let Placement { name, size, depth, bytes, .. } = placement;
    TextureFigures { name, width: size.x, height: size.y, bits: depth.bits(), bytes: *bytes }
}

/// The report has no key for what a scene does not have.
fn without_absent(mut figures: Value) -> Value {
    if let Value::Object(members) = &mut figures {
        members.retain(|_, figure| !figure.is_null());
    }
    figures
}
