//! `greybox doctor`.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use greybox_duckstation::DuckStation;
use greybox_emu::{Session, take_stdout};

use crate::emulator::{Emulator, Medium};
use crate::play::sdl::Sdl;
use crate::{console, terminal};

const HOW_TO_GET_A_CORE: &str = if cfg!(target_os = "linux") {
    "install libretro-beetle-psx (Debian, Ubuntu, Arch), or in RetroArch choose Online Updater, \
     Core Downloader, Beetle PSX"
} else {
    "install RetroArch, and in it choose Online Updater, Core Downloader, Beetle PSX"
};

pub(crate) fn doctor(emulator: &Emulator) -> Result<()> {
    let mut stdout = take_stdout().context("cannot take over standard output")?;
    let needs = [
        ("run, test, profile and play", try_core(emulator)),
        ("play", Sdl::load().map(|_| "SDL 2".into())),
    ];
    let duckstation = DuckStation::find_any().map(|it| it.program.display().to_string());
    let mut text = String::from("ok       new, check, bake and convert need nothing else\n");
    let blender = greybox_locate::find_blender().filter(|it| it.is_file());
    let blender = blender.map(|it| it.display().to_string());
    let blender = blender.context("no Blender; install it, or set GREYBOX_BLENDER to its program");
    let extras = [(".blend files", blender), ("--emulator duckstation", duckstation)];
    for (lack, checks) in [("MISSING ", &needs[..]), ("optional", &extras)] {
        text.extend(checks.iter().map(|(commands, found)| match found {
            Ok(what) => format!("ok       {commands}: {what}\n"),
            Err(error) => format!("{lack} {commands}: {error:#}\n"),
        }));
    }
    terminal::write_output(&mut stdout, text.as_bytes())?;
    ensure!(needs.iter().all(|it| it.1.is_ok()), "some commands will not work");
    Ok(())
}

/// Boots an empty game.
fn try_core(emulator: &Emulator) -> Result<String> {
    let options = emulator.options()?;
    let core = options.core.clone().or_else(greybox_locate::find_core).ok_or_else(|| {
        let folders = greybox_locate::core_folders().into_iter();
        let folders: String =
            folders.map(|it: PathBuf| format!("\n           {}", it.display())).collect();
        anyhow!(
            "no libretro core; {HOW_TO_GET_A_CORE}. GREYBOX_CORE names one that is not in:{folders}"
        )
    })?;
    let folder = tempfile::tempdir()?;
    let scene = folder.path().join("empty.scene.json");
    std::fs::write(&scene, "{}")?;
    let (game, diagnostics) =
        greybox_baker::bake(&scene, &greybox_baker::Options::new(&console::runtime_elf()?));
    let medium = Medium::of_game(&game.ok_or_else(|| anyhow!("{diagnostics}"))?)?;
    Session::boot(&medium.path, &options)?.run_frames(1)?;
    Ok(core.display().to_string())
}
