//! Describes a file that goes into the baker or comes out of it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use glam::Vec3;
use greybox_game::catalog::{Medium, Video};
use image::RgbaImage;
use serde_json::{Value, json};

use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::document::files;
use crate::import::{self, Importer, Model, Rig, Surface};
use crate::output::{DiscFile, DiscListing, ExeHeader, read_catalog, unpack};

/// More than a disc holds.
const MAX_BYTES: u64 = 1024 * files::MIB;

/// A JSON object whose `kind` says what the file is. `None` means that an error has been reported.
pub fn describe(path: &Path, diagnostics: &mut Diagnostics) -> Option<Value> {
    let mut path = diagnostics.take(files::locate(path))?;
    let mut importer = Importer::default();
    match files::extension(&path).as_str() {
        "gltf" | "glb" | "blend" | "fbx" | "obj" => {
            let stored = importer.model(&path, diagnostics)?;
            return importer.rig(&path, diagnostics).map(|rig| model(&stored, &rig));
        }
        extension if import::IMAGE_EXTENSIONS.contains(&extension) => {
            return importer.pixels(&path, diagnostics).map(|it| picture(&it));
        }
        "wav" | "ogg" | "oga" | "flac" | "mp3" | "mp2" | "vag" | "xa" | "m4a" | "aac" | "opus"
        | "aif" | "aiff" => {
            return import::sound(&path, diagnostics).map(|it| sound(&it));
        }
        "cue" => path = diagnostics.take(image_of(&path))?,
        _ => {}
    }
    let bytes = diagnostics.take(files::read_bytes(&path, MAX_BYTES))?;
    diagnostics.take(baked(&bytes).map_err(|problem| problem.in_file(path)))
}

fn image_of(cue: &Path) -> Result<PathBuf, Diagnostic> {
    let sheet = files::read_text(cue, files::MIB)?.text;
    let name = sheet.lines().find_map(|line| line.trim().strip_prefix("FILE ")?.rsplit_once(' '));
    let (name, _) = name.ok_or_else(|| Diagnostic::error("this names no FILE").in_file(cue))?;
    files::locate(&files::beside(cue, name.trim().trim_matches('"'))).map_err(|e| e.in_file(cue))
}

fn baked(bytes: &[u8]) -> Result<Value, Diagnostic> {
    if DiscListing::recognises(bytes) {
        return disc(&DiscListing::read(bytes)?);
    }
    if let Some(header) = ExeHeader::read(bytes) {
        return exe(bytes, header);
    }
    let pack = pack(bytes).map(|mut facts| {
        facts["kind"] = "pack".into();
        facts
    });
    pack.ok_or_else(|| {
        Diagnostic::error("this kind of file cannot be inspected").cure(
            "name a model, an image, a sound, a scene pack, a PS-EXE, or a disc's .cue or .bin",
        )
    })
}

fn pack(file: &[u8]) -> Option<Value> {
    crate::pipeline::describe_pack(unpack(file).as_deref().unwrap_or(file))
}

fn sound(sound: &greybox_adpcm::Sound) -> Value {
    json!({
        "kind": "sound",
        "sample_rate": sound.rate,
        "channels": sound.channels.len(),
        "frames": sound.frames(),
        "seconds": (sound.seconds() * 1e6).round() / 1e6,
        "peak": (f64::from(sound.peak()) * 1e4).round() / 1e4,
        "loop": sound.looped.as_ref().map(|it| json!({"start": it.start, "end": it.end})),
    })
}

fn model(model: &Model, rig: &Rig) -> Value {
    let surface = |surface: &Surface| {
        json!({
            "material": surface.material.name,
            "triangles": surface.triangles.len(),
            "vertices": surface.vertices.len(),
            "texture": surface.material.texture.as_ref().map(|texture| {
                let (width, height): (u32, u32) = texture.picture.size.into();
                json!({"name": texture.picture.name, "width": width, "height": height})
            }),
        })
    };
    let vertices = || model.surfaces.iter().flat_map(|it| &it.vertices).map(|it| it.position);
    // Through the shortest decimal form, or 0.1 would print as 0.10000000149011612.
    let plain = |point: Vec3| point.to_array().map(|axis| axis.to_string().parse::<f64>().ok());
    let bounds = vertices().reduce(Vec3::min).zip(vertices().reduce(Vec3::max));
    let joints: Vec<_> = rig.nodes.iter().filter(|it| it.is_joint).map(|it| &it.name).collect();
    let clips = rig
        .clips
        .iter()
        .map(|it| json!({"name": it.name, "seconds": (it.seconds * 1e3).round() / 1e3}));
    let mut parts = rig.parts.clone();
    parts.dedup();
    json!({
        "kind": "model",
        "triangles": model.surfaces.iter().map(|surface| surface.triangles.len()).sum::<usize>(),
        "vertices": vertices().count(),
        "bounds": bounds.map(|(min, max)| json!({"min": plain(min), "max": plain(max)})),
        "joints": joints.len(),
        "bones": joints,
        "clips": clips.collect::<Value>(),
        "shape_keys": Value::from_iter(rig.shape_keys.keys.iter().map(|it| json!({"name": it.name, "value": (it.value * 1e4).round() / 1e4}))),
        "sub_meshes": parts,
        "surfaces": model.surfaces.iter().map(surface).collect::<Value>(),
    })
}

fn picture(pixels: &RgbaImage) -> Value {
    json!({
        "kind": "image",
        "width": pixels.width(),
        "height": pixels.height(),
        "colors": pixels.pixels().collect::<HashSet<_>>().len(),
        "transparent": pixels.pixels().any(|pixel| pixel[3] < u8::MAX),
    })
}

fn exe(bytes: &[u8], header: ExeHeader) -> Result<Value, Diagnostic> {
    if bytes.len() - ExeHeader::BYTES < header.bytes as usize {
        return Err(Diagnostic::error("the executable is cut short").cure("bake it again"));
    }
    let game = read_catalog(bytes).map(|(catalog, entries)| {
        let scenes = entries
            .iter()
            .map(|entry| json!({"pack_bytes": entry.bytes, "code_bytes": entry.code_bytes, "stored_bytes": entry.stored_bytes}));
        json!({
            "video": if catalog.video == Video::PAL { "pal" } else { "ntsc" },
            "frames_per_tick": catalog.tick_divider,
            "packs": if catalog.medium == Medium::DISC { "on the disc" } else { "carried" },
            "scenes": scenes.collect::<Value>(),
        })
    });
    Ok(json!({
        "kind": "exe",
        "address": format!("{:#010x}", header.address),
        "entry": format!("{:#010x}", header.entry),
        "bytes": header.bytes,
        "game": game,
    }))
}

fn disc(listing: &DiscListing) -> Result<Value, Diagnostic> {
    let program = listing.boot_file().map(|file| listing.contents(file)).unwrap_or_default();
    let program = ExeHeader::read(&program).map(|header| exe(&program, header)).transpose()?;
    let file =
        |file: &DiscFile| json!({"path": file.path, "sector": file.sector, "bytes": file.bytes});
    let packs = listing.files.iter().filter(|file| file.path.ends_with(".PAK"));
    let packs: serde_json::Map<_, _> =
        packs.map(|file| (file.path.clone(), pack(&listing.contents(file)).into())).collect();
    Ok(json!({
        "kind": "disc",
        "label": listing.label,
        "serial": listing.set_name.replace('_', "-"),
        "licensed": listing.has_license,
        "sectors": listing.sectors,
        "boot_file": listing.boot_file().map(|file| &file.path),
        "files": listing.files.iter().map(file).collect::<Value>(),
        "program": program,
        "packs": packs,
    }))
}
