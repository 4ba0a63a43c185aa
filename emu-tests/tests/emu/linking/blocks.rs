//! Scenes that use different features, in one game.

use std::fs;

use emu_tests::scripted::running;
use emu_tests::staging::camera;
use emu_tests::{Baked, Error, Project, json};
use goblin::elf::Elf;
use greybox_baker::document::Settings;
use greybox_baker::link::{Runtime, Uses};
use greybox_baker::output::{DiscListing, assemble, read_catalog};
use greybox_game::instruments::Instruments;

use super::{code_of, features_of, runtime_object};

/// The scene "main" has particles, "boxes" has physics, and each leads to the other twice over.
fn two_kinds() -> Project {
    let fire = json!({"position": [0, 0, -3], "components": {"particle_system": {"preset": "sparks", "rate": 200}}});
    let floor = json!({"scale": [9, 1, 9], "components": {"collider": {}}});
    let falling = |at: i32| json!({"name": "Box", "position": [0, 2 + 2 * at, 0], "components": {"rigid_body": {}}});
    let boxes: Vec<_> = (0..8).map(falling).chain([floor, running("boxes", json!({}))]).collect();
    let script = |call: &str, next: &str| {
        format!(
            "local ticks = 0
            function Update(self)
                local result = {call}
                ticks = ticks + 1
                if ticks ~= 40 then return end
                print(result)
                State.Set('visits', State.Get('visits', 0) + 1)
                if State.Get('visits') == 4 then Application.Quit() else Scene.Load('{next}') end
            end"
        )
    };
    let mut fire = fire;
    fire["components"]["lua_behaviour"] = json!({"script": "main.lua"});
    Project::with_scene(json!({"objects": [camera(), fire]}))
        .scene("boxes", json!({"objects": boxes}))
        .file("main.lua", script("ParticleSystem.IsPlaying(self)", "boxes"))
        .file(
            "boxes.lua",
            script("Physics.Raycast(Vector3(3, 5, 0), Vector3(0, -1, 0), 9).distance", "main"),
        )
        .setting("loading", json!({"fade_seconds": 0}))
}

fn code_bytes_on_disc(game: &Baked) -> Vec<u32> {
    let listing = DiscListing::read(&game.game.bin).unwrap();
    let (_, entries) = read_catalog(&listing.contents(listing.boot_file().unwrap())).unwrap();
    entries.iter().map(|entry| entry.code_bytes).collect()
}

#[test]
fn each_scene_brings_its_own_code_from_the_disc_and_the_exe_has_all_of_it() {
    let game = two_kinds().bake();
    let has = |scene, feature: &str| features_of(&game, scene).iter().any(|it| it == feature);
    assert!(has(0, "particles") && !has(0, "physics"), "{:?}", features_of(&game, 0));
    assert!(has(1, "physics") && !has(1, "particles"), "{:?}", features_of(&game, 1));
    assert!(code_bytes_on_disc(&game).iter().all(|&bytes| bytes > 10_000));
    let (_, carried) = read_catalog(game.game.exe.as_ref().unwrap()).unwrap();
    assert!(carried.iter().all(|entry| entry.code_bytes == 0));
    for mut run in [game.boot_disc(), game.boot_exe()] {
        run.until_quit();
        assert_eq!(run.log(), "true\n4.5\ntrue\n4.5\n");
    }
}

#[test]
fn a_scene_may_fill_the_ram_that_the_scene_before_had_its_code_in() {
    let lua = "local kept = {}
        function Update()
            if #kept < 50 then kept[#kept + 1] = ('x'):rep(9000) else print('full') end
        end";
    let plain = json!({"packet_buffer_kib": 512, "objects": [running("fill", json!({}))]});
    let project = || {
        crate::robustness::everything("function Start() Scene.Load('plain') end")
            .scene("plain", plain.clone())
            .file("fill.lua", lua)
            .setting("lua", json!({"heap_kib": 500}))
    };
    let ram = |game: &Baked, scene: &str| {
        let name = format!("RAM of scene \"{scene}\"");
        game.game.budgets.iter().find(|it| it.name == name).unwrap().clone()
    };
    let game = project().bake();
    assert!(ram(&game, "plain").used > ram(&game, "main").limit + 100 * 1024);
    game.boot_disc().until_logged("full");

    let after_an_empty_scene = project().file("main.scene.json", "{}").bake();
    assert_eq!(ram(&game, "plain").limit, ram(&after_an_empty_scene, "plain").limit);
}

#[test]
fn samples_are_named_by_the_code_of_the_scene_that_was_running() {
    let mut run = two_kinds().fitted(Instruments::PROFILER, Vec::new()).bake().boot_disc();
    run.until_quit();
    let is_in = |frames: std::ops::Range<usize>, word: &str| {
        let samples = run.samples().iter().filter(|sample| frames.contains(&sample.frame));
        samples.filter_map(|it| it.function.as_ref()).any(|name| name.contains(word))
    };
    let quarter = run.stats().len() / 4;
    for (visit, [own, other]) in
        [["particle", "collision"], ["collision", "particle"]].repeat(2).into_iter().enumerate()
    {
        let frames = visit * quarter + 5..(visit + 1) * quarter - 5;
        assert!(is_in(frames.clone(), own) && !is_in(frames, other), "visit {visit}");
    }
    let unnamed = run.samples().iter().filter(|sample| sample.function.is_none()).count();
    assert!(100 * unnamed <= run.samples().len(), "{unnamed} of {}", run.samples().len());
}

/// Only a mistake in the engine can call a gate that is not linked, so this test makes one.
#[test]
fn a_gate_that_is_not_linked_traps_and_is_named_with_its_callers_in_a_later_scene() {
    let (project, object) = (two_kinds(), runtime_object());
    let (options, mut diagnostics) = (greybox_baker::Options::new(&object), Default::default());
    let runtime = Runtime::read(&object).unwrap();
    let loaded = greybox_baker::document::project(project.path(), &mut diagnostics).unwrap();
    let mut scenes =
        greybox_baker::pipeline::scenes(&loaded, &|_| 1 << 20, &options, &mut diagnostics);
    let conditions = runtime.gates().iter().flat_map(|gate| &gate.conditions).copied();
    scenes[1].uses =
        Uses::from_iter(conditions.filter(|&it| it != "bodies" && scenes[1].uses.has(it)));
    let settings: &Settings = &loaded.settings;
    let game =
        assemble(&runtime, settings, &scenes, Default::default(), &options, &mut diagnostics);
    let game = Baked::new(game.unwrap(), object.clone(), diagnostics);

    let Error::Crash { message, backtrace } = game.boot_disc().until_failure() else {
        panic!("it did not crash")
    };
    assert!(message.contains("trap"), "{message}");
    assert!(
        backtrace[0].contains("rigid_body") && backtrace[0].contains(".not_linked"),
        "{backtrace:#?}"
    );
    assert!(backtrace[1].contains("greybox_physics"), "{backtrace:#?}");
    assert!(backtrace.iter().any(|call| call.contains("greybox_engine::")), "{backtrace:#?}");
    assert!(backtrace.iter().all(|call| !call.starts_with("0x")), "{backtrace:#?}");
}

#[test]
fn the_elf_file_is_what_ram_holds_in_the_first_scene() {
    let game = two_kinds().bake();
    let mut run = game.boot_disc();
    let ram = run.frames(2).machine().ram().unwrap();
    let elf = Elf::parse(&game.game.elf).unwrap();
    let code: Vec<_> = elf.section_headers.iter().filter(|it| it.is_executable()).collect();
    assert_eq!(code.len(), 2);
    for section in code {
        let bytes = &game.game.elf[section.file_range().unwrap()];
        assert!(ram[section.sh_addr as usize % ram.len()..].starts_with(bytes));
    }
    let object = runtime_object();
    assert!(Runtime::read(&object).unwrap().running_program(ram).unwrap() == game.game.elf);
}

#[test]
fn damaged_code_is_noticed_before_it_runs() {
    let game = two_kinds().bake();
    let listing = DiscListing::read(&game.game.bin).unwrap();
    let sector = listing.files.iter().find(|file| file.path.ends_with("MAIN.PAK")).unwrap().sector;
    // Two of the block's sectors change places. Each keeps its header, so the drive is content.
    let mut disc = game.game.bin.clone();
    let (first, second) = disc[(sector + 1) * 2352..].split_at_mut(2352);
    first[16..].swap_with_slice(&mut second[16..2352]);
    fs::write(game.path("bin"), disc).unwrap();
    let said = game.boot_disc().until_failure().to_string();
    assert!(said.contains("scene 0 is damaged"), "{said}");
}

#[test]
fn a_save_goes_on_into_a_scene_that_has_no_script() {
    let lua = "function Start() Save.Write(1, {'kept across the load'}) Scene.Load('plain') end";
    let game = Project::with_scene(json!({"objects": [running("main", json!({}))]}))
        .scene("plain", json!({"background": "#ff0000"}))
        .setting("loading", json!({"fade_seconds": 0}))
        .file("main.lua", lua)
        .bake();
    // It has the card's driver, but not the VM that an answer would need.
    let saves = code_of(&game, 1).into_iter().find(|part| part.0 == "saves").unwrap().1;
    assert!(saves < 32 * 1024, "{saves}");
    let mut run = game.boot_disc();
    let is_saved = |card: &[u8]| card.windows(20).any(|it| it == b"kept across the load");
    run.until(|it| it.frames() > 0 && it.screenshot().count([255, 0, 0]) > 0);
    assert!(!is_saved(run.machine().card().unwrap()));
    run.finish_saves(|_| Ok::<_, Error>(())).unwrap();
    assert!(is_saved(run.machine().card().unwrap()));
}
