//! Joins the runtime and the scenes into a game.

use std::collections::HashMap;

use greybox_console::disc::SECTOR_BYTES;
use greybox_game::instruments::{Instruments, OVERLAY_BYTES};
use greybox_pack::NameHash;
use greybox_pack::stored::room_words;
use rayon::prelude::*;

use super::disc::{Identity, MOST_SECTORS, cue_sheet};
use super::music::Music;
use super::stored::Compressed;
use super::{Budget, Code, catalog, save, stand_alone, stored};
use crate::Options;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::document::Settings;
use crate::link::{self, Block, Runtime, Uses};
use crate::report::{Report, Usage};

/// A refusal lists this many of the largest users of RAM.
const LISTED_USERS: usize = 8;

/// A scene's pack and its figures, before it is compressed and put on the disc.
#[derive(Clone, Debug, Default)]
pub struct BakedScene {
    /// What scripts load it by.
    pub name: String,
    /// A whole number of 32-bit words.
    pub pack: Vec<u8>,
    /// The conditions of gates that it meets, but for those of the whole game.
    pub uses: Uses,
    /// The most of the arena that the scene ever needs, its pack included.
    pub ram_bytes: usize,
    /// What each of its packet buffers could give up.
    pub spare_packet_bytes: usize,
    /// What its textures and palettes take.
    pub vram: Option<Usage>,
    /// What its sounds take, if it has any.
    pub sound_ram: Option<Usage>,
    /// What the baker decided for it, a line each.
    pub choices: Vec<String>,
    /// An object of figures, which only the report reads.
    pub report: serde_json::Value,
    /// What takes its RAM, in bytes, the largest first.
    pub ram_users: Vec<(String, usize)>,
    /// Its pictures in the report, as HTML.
    pub exhibits: String,
}

impl BakedScene {
    /// What the baker decided for it, a line each.
    pub fn choices(&self) -> impl Iterator<Item = &str> {
        self.choices.iter().map(String::as_str)
    }

    /// A pack from the disc is unpacked within the arena.
    fn ram_bytes_from_disc(&self) -> usize {
        self.ram_bytes.max(4 * room_words(self.pack.len() / 4))
    }
}

/// What a game holds besides its program.
pub(super) struct Contents<'a> {
    pub scenes: &'a [BakedScene],
    /// Each scene's code, or none if all the code is resident.
    pub blocks: &'a [Block],
    /// Each scene's code and pack, compressed.
    pub stored: &'a [Vec<u8>],
    pub music: &'a Music,
}

/// All that a bake makes, in memory.
#[derive(Clone, PartialEq, Eq)]
pub struct Game {
    /// Its executable and its disc's files are named after this.
    pub name: String,
    /// The stand-alone executable, unless the packs are too large for one.
    pub exe: Option<Vec<u8>>,
    /// The disc image, in raw sectors of 2,352 bytes.
    pub bin: Vec<u8>,
    /// The text of the image's cue sheet.
    pub cue: String,
    /// The disc's program with the first scene's code, and its symbols.
    pub elf: Vec<u8>,
    /// The text of `report.json`.
    pub report_json: String,
    /// The text of `report.html`.
    pub report_html: String,
    /// How much it uses of each thing that is limited.
    pub budgets: Vec<Budget>,
    /// For each scene, the conditions by which its code was chosen.
    pub uses: Vec<Uses>,
    /// Of all its scenes.
    pub choices: Vec<Choice>,
}

/// Something that the baker decided where the project did not say.
#[derive(Clone, PartialEq, Eq, serde::Serialize)]
pub struct Choice {
    /// The name of the scene that it was decided for.
    pub scene: String,
    /// One line, for the user.
    pub message: String,
}

/// The RAM that a scene with these `uses` may take in the disc's game, besides its code.
pub fn arena_bytes(
    runtime: &Runtime,
    uses: &Uses,
    settings: &Settings,
    options: &Options,
) -> usize {
    let catalog = catalog::bytes(settings.scenes.len().max(1), settings.music.len(), options);
    free_bytes(runtime.arena_bytes(uses), options).saturating_sub(catalog)
}

pub(super) fn free_bytes(arena_bytes: usize, options: &Options) -> usize {
    let has_overlay = options.instruments.intersects(Instruments::OVERLAY);
    arena_bytes.saturating_sub(if has_overlay { OVERLAY_BYTES } else { 0 })
}

/// Gives `None` if `diagnostics` ends up with an error, from here or from before.
pub fn assemble(
    runtime: &Runtime,
    settings: &Settings,
    scenes: &[BakedScene],
    music: Music,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Option<Game> {
    let license = options.license;
    let (identity, foreign_serial) = Identity::of(settings);
    let doubt = match license {
        Some(license) => license.doubt(settings.region),
        None => super::license::absence(settings.region),
    };
    foreign_serial.into_iter().chain(doubt).for_each(|warning| diagnostics.push(warning));

    check_names(scenes, diagnostics);
    let of_game = link::uses_of_game(settings, options, scenes.iter().map(|scene| &scene.uses));
    let uses: Vec<_> = scenes.iter().map(|scene| scene.uses.and(&of_game)).collect();
    let catalog_bytes = catalog::bytes(scenes.len(), settings.music.len(), options);
    let (code, packs) = rayon::join(
        || Code::link(runtime, &uses, catalog_bytes),
        || {
            scenes
                .par_iter()
                .map(|scene| stored::compress(&scene.pack, stored::PACK_EFFORT))
                .collect::<Vec<_>>()
        },
    );
    let Code { on_disc, blocks, compressed_blocks, stand_alone, elf } =
        diagnostics.take(code.map_err(Diagnostic::from))?;
    let [program, alone] = [on_disc, stand_alone].map(|it| it.for_region(settings.region));
    let no_code = Compressed::default();
    let store =
        |(index, pack)| stored::store(compressed_blocks.get(index).unwrap_or(&no_code), pack);
    let stored: Vec<_> = packs.iter().enumerate().map(store).collect();
    let contents = &Contents { scenes, blocks: &blocks, stored: &stored, music: &music };
    let save = save::describe(settings, &identity.serial, diagnostics);
    let catalog = catalog::Writer { settings, contents, save, options };
    let mut budgets = Vec::new();
    for (scene, uses) in scenes.iter().zip(&uses) {
        let arena = free_bytes(runtime.arena_bytes(uses), options).saturating_sub(catalog_bytes);
        budgets.extend(scene_budgets(scene, arena, diagnostics));
    }

    // The catalog's length moves the packs, but its content does not.
    let mut boot_exe = |catalog: &[u8]| {
        let no_room = || Diagnostic::error("the runtime has no room for the list of scenes");
        diagnostics.take(program.exe_with(catalog).ok_or_else(no_room))
    };
    let layout = identity.layout(&boot_exe(&vec![0; catalog_bytes])?, contents);
    let boot_exe = boot_exe(&catalog.for_disc(&layout))?;
    let disc = Budget::new("disc", layout.sectors * SECTOR_BYTES, MOST_SECTORS * SECTOR_BYTES);
    if let Some(excess) = disc.excess() {
        let problem = Diagnostic::error(format!("the game is {excess} bytes too large for a disc"));
        diagnostics.push(problem.cure("remove scenes or music, or shorten the longest track"));
    }
    if diagnostics.has_errors() {
        return None;
    }

    let alone = stand_alone::build(&catalog, &packs, &alone, diagnostics);
    budgets.extend([alone.budget, disc]);
    let report = Report {
        settings,
        serial: &identity.serial,
        boot_file: &identity.boot_file,
        scenes,
        code: &Vec::from_iter(uses.iter().map(|uses| runtime.code_bytes(uses))),
        budgets: &budgets,
        diagnostics,
    };
    Some(Game {
        name: settings.name.clone(),
        exe: alone.exe,
        bin: identity.image(&boot_exe, contents, license),
        cue: cue_sheet(&settings.name),
        elf,
        report_json: report.json(),
        report_html: report.html(),
        budgets,
        uses,
        choices: scenes.iter().flat_map(choices).chain(alone.choices).collect(),
    })
}

fn choices(scene: &BakedScene) -> impl Iterator<Item = Choice> {
    scene.choices().map(|it| Choice { scene: scene.name.clone(), message: it.into() })
}

/// The console knows a scene only by the hash of its name.
fn check_names(scenes: &[BakedScene], diagnostics: &mut Diagnostics) {
    let mut names = HashMap::new();
    for BakedScene { name, .. } in scenes {
        if let Some(other) =
            names.insert(NameHash::of(name.as_bytes()), name).filter(|it| *it != name)
        {
            let message = format!("the scenes \"{other}\" and \"{name}\" cannot be told apart");
            diagnostics.push(Diagnostic::error(message).cure("rename one of the two files"));
        }
    }
}

/// `users` are what takes a scene's RAM, the largest first.
pub(crate) fn ram_cure(users: &[(String, usize)]) -> String {
    let mut cure = String::from("reduce these, or split the scene:");
    let (largest, rest) = users.split_at(users.len().min(LISTED_USERS));
    cure.extend(largest.iter().map(|(name, bytes)| format!("\n{bytes:>9}  {name}")));
    if !rest.is_empty() {
        let bytes: usize = rest.iter().map(|it| it.1).sum();
        cure += &format!("\n{bytes:>9}  {} smaller things", rest.len());
    }
    cure
}

/// The bake has refused what overflows VRAM or sound RAM.
fn scene_budgets(scene: &BakedScene, arena: usize, diagnostics: &mut Diagnostics) -> Vec<Budget> {
    let budget =
        Budget::new(format!("RAM of scene \"{}\"", scene.name), scene.ram_bytes_from_disc(), arena);
    if let Some(excess) = budget.excess() {
        let message = format!(
            "the scene \"{}\" needs {} bytes of RAM, {excess} more than the console has for it",
            scene.name, budget.used
        );
        let mut cure = ram_cure(&scene.ram_users);
        cure.extend(scene.choices().map(|it| format!("\nthe baker has already chosen {it}")));
        diagnostics.push(Diagnostic::error(message).cure(cure));
    }
    let others = [("VRAM", scene.vram), ("sound RAM", scene.sound_ram)].map(|(what, usage)| {
        usage
            .map(|it| Budget::new(format!("{what} of scene \"{}\"", scene.name), it.used, it.limit))
    });
    [budget].into_iter().chain(others.into_iter().flatten()).collect()
}
