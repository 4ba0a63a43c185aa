use emu_tests::{InputScript, Project, Run, json, scaled};
use greybox_art::paint::png;
use greybox_game::instruments::{Instruments, Mark};

use super::card::{self, FRAME};
use crate::mednafen::expect_on_screen;
use crate::steps::{self, answer, answer_since, scripted, step};

const READ_GOLD: &str = "Save.Read(1, function(data, why) done(data and data.gold, why) end)";

/// The console, switched on with `image` in slot 1.
pub(crate) fn boot(project: &Project, image: &[u8]) -> Run {
    let mut run = project.bake().boot_exe();
    run.machine().card().unwrap().copy_from_slice(image);
    run
}

pub(crate) fn image(run: &mut Run) -> Vec<u8> {
    run.machine().card().unwrap().to_vec()
}

#[test]
fn a_save_shows_in_the_card_manager_and_is_there_after_a_power_cycle() {
    let write =
        "local hero = {gold = 70000, name = 'Ada', bag = {'key', {at = Vector3(1, 2.5, 3)}}}
        Save.Write('hero', hero, done) hero.gold = 0 assert(Save.IsBusy())";
    let halves = |at: glam::IVec2| {
        if at.x < 16 { glam::Vec4::new(1.0, 0.0, 0.0, 1.0) } else { glam::Vec4::ONE }
    };
    let with_steps = |steps: &[&str], version: u32| {
        steps::project(json!({}), steps)
            .setting("serial", "GBOX-12345")
            .setting("save", json!({"title": "Quest 2", "icon": "icon.png", "version": version}))
            .file("icon.png", png([32, 16], halves))
    };
    let before = card::with_other_games([1, 3]);
    let mut run = boot(&with_steps(&[write], 7), &before);
    assert_eq!(answer(&mut run), "true");
    assert!(run.stats()[1..].iter().all(|frame| frame.vblanks == 1));

    let saved = image(&mut run);
    assert_eq!(card::other_games(&saved), card::files(&before));
    let file = &card::files(&saved)[1];
    assert_eq!((file.name.as_str(), &file.contents[..4]), ("BAGBOX-12345hero", &b"SC\x12\x01"[..]));
    let title = b"\x82\x70\x82\x95\x82\x85\x82\x93\x82\x94\x81\x40\x82\x51\x81\x40\x82\x88\x82\x85\x82\x92\x82\x8f\0";
    assert!(file.contents[4..].starts_with(title));
    for (frame, color) in [(1, 0x001F), (2, 0x7FFF)] {
        let entry = 0x60 + 2 * usize::from(file.contents[frame * FRAME] & 15);
        assert_eq!(
            u16::from_le_bytes([file.contents[entry], file.contents[entry + 1]]) & 0x7FFF,
            color
        );
    }

    let steps = [
        "Save.Read('hero', function(it, _, version) done(it.gold, it.name, it.bag[2].at.y, version) end)",
        "Save.Exists('hero', done)",
        "Save.Delete('hero') Save.Exists('hero', done)",
    ];
    let mut run = boot(&with_steps(&steps, 8), &saved);
    for expected in ["70000 Ada 2.5 7", "true", "false missing"] {
        assert_eq!(answer(&mut run), expected);
    }
    assert_eq!(card::files(&image(&mut run)), card::files(&before));
}

#[test]
fn full_unformatted_and_swapped_cards_each_give_their_reason_and_stay_untouched() {
    let write = "Save.Write(1, {gold = 1}, done)";
    let steps = [write, write, "Save.Format(done)", write, write, "Save.Format(done)"];
    let (junk, full) = (vec![0x5A; 128 * 1024], card::with_other_games(1..16));
    let mut run = boot(&steps::project(json!({}), &steps), &full);
    assert_eq!(answer(&mut run), "false full");
    assert!(image(&mut run) == full);

    run.machine().swap_card(&junk).unwrap();
    assert_eq!(answer(&mut run), "false unformatted");
    assert!(image(&mut run) == junk);
    assert_eq!(answer(&mut run), "true");
    assert_eq!(card::files(&image(&mut run)), []);

    let friend = card::with_other_games([2]);
    run.machine().swap_card(&friend).unwrap();
    assert_eq!(answer(&mut run), "false swapped");
    // And swapped again in the middle of the second try.
    let start = run.log().len();
    step(&mut run).frames(30).machine().swap_card(&full).unwrap();
    assert_eq!(answer_since(&mut run, start), "false swapped");
    answer(&mut run);
    assert!(image(&mut run) == full);
}

/// The libretro core always has its cards in.
#[test]
fn an_empty_slot_gives_no_card() {
    let lua = "function Start() Save.Write(1, {}, function(_, why)
        if why == 'no_card' then Screen.SetBackground('#f88008') end end) end";
    let game = Project::with_scene(scripted(json!({}), "a.lua")).file("a.lua", lua).bake();
    expect_on_screen(&game, &["-psx.input.port1.memcard", "0"], &[([248, 128, 8], 60_000)]);
}

/// A card keeps whole frames, so each state that it passes through is what some power cut leaves.
#[test]
fn a_power_cut_at_any_sector_leaves_the_old_save_or_the_new() {
    let write = |gold: u32| {
        format!(
            "Save.Write(1, {{gold = {gold}, map = string.rep('{gold}', {})}}, done)",
            scaled(150, 900)
        )
    };
    let writes = [write(1), write(2), write(3)];
    let mut states = vec![(card::with_other_games([1, 2, 4]), 0)];
    let mut run =
        boot(&steps::project(json!({}), &writes.each_ref().map(String::as_str)), &states[0].0);
    for gold in 1..=scaled(2, 3) {
        step(&mut run);
        while run.log().lines().count() < gold {
            let (now, before) = (image(run.frames(1)), &states[states.len() - 1].0);
            match now.chunks(FRAME).zip(before.chunks(FRAME)).filter(|(a, b)| a != b).count() {
                0 => {}
                1 => states.push((now, gold)),
                sectors => panic!("{sectors} sectors changed in one frame"),
            }
        }
    }
    let others = card::files(&states[0].0);
    states.iter().for_each(|(state, _)| assert_eq!(card::other_games(state), others));

    let mut checked = states.iter().enumerate().collect::<Vec<_>>();
    checked.retain(|(_, (_, gold))| *gold >= scaled(2, 1));
    assert!(checked.len() >= 3);
    let mut reader = steps::project(json!({}), &vec![READ_GOLD; checked.len()]).bake().boot_exe();
    for (index, (state, gold)) in checked {
        reader.frames(1).machine().swap_card(state).unwrap();
        let is_whole = states.get(index + 1).is_none_or(|next| next.1 != *gold);
        let expected = match if is_whole { *gold } else { gold - 1 } {
            0 => "nil missing".into(),
            gold => format!("{gold} nil"),
        };
        assert_eq!(answer(&mut reader), expected, "after sector {index}");
    }
}

#[test]
fn saves_that_are_asked_for_on_the_way_out_are_finished() {
    let leave = "Save.Write(2, {}) Save.Write(1, {gold = 9}, error) Scene.Load('second')";
    let project = steps::project(json!({}), &[leave])
        .scene("second", scripted(json!({}), "second.lua"))
        .file(
            "second.lua",
            format!(
                "local function done(...) print('done', ...) end function Start() {READ_GOLD} end"
            ),
        );
    let mut run = boot(&project, &card::with_other_games([]));
    assert_eq!(answer(&mut run), "9 nil");
    assert_eq!(card::files(&image(&mut run)).len(), 2);
}

#[test]
fn writes_that_fail_across_a_scene_change_reach_the_next_scene_and_the_log() {
    let leave = "Save.Write('heard', {}, function() Save.Write('a', {}, error)
        Save.Delete('none') Save.Write(2, {}) Save.Write('last', {}, error) Scene.Load('second') end)";
    let ask = "function Update() if not Save.IsBusy() then
        for reason, slot in Save.TakeFailure do print(slot, reason) end Application.Quit() end end";
    let project = steps::project(json!({}), &[leave])
        .scene("second", scripted(json!({}), "second.lua"))
        .file("second.lua", ask)
        .setting("loading", json!({"fade_seconds": 0}));
    let mut run = boot(&project, &card::with_other_games(1..16));
    step(&mut run).until_quit();
    let warnings =
        ["a", "2", "last"].map(|it| format!("warning: Save.Write of slot {it} failed: full\n"));
    assert_eq!(run.log(), warnings.concat() + "a\tfull\n2\tfull\nlast\tfull\n");
}

#[test]
fn quitting_finishes_the_writes_that_wait() {
    let quit = "Save.Write(2, {}, error) Save.Read(2, error) Save.Write(1, {gold = 9})
        Application.Quit(3) error('went on')";
    let in_on_done = format!("Save.Exists(1, function() {quit} end)");
    for lua in [quit, &in_on_done] {
        let project = steps::project(json!({}), &[lua]);
        let mut run = boot(&project, &card::with_other_games([]));
        assert_eq!(step(&mut run).until_quit(), 3);
        let saved = image(&mut run);
        assert_eq!(card::files(&saved).len(), 2);
        assert_eq!(answer(&mut boot(&steps::project(json!({}), &[READ_GOLD]), &saved)), "9 nil");

        let mut run = boot(&project, &card::with_other_games(1..16));
        step(&mut run).until_quit();
        assert!(run.log().ends_with("Save.Write of slot 1 failed: full\n"), "{}", run.log());
    }
}

#[test]
fn the_end_of_a_recording_and_the_harness_wait_for_writes() {
    let lua = "function Start() Save.Write(1, {}) Save.Write(2, {}) end";
    let project = Project::with_scene(scripted(json!({}), "a.lua")).file("a.lua", lua);
    let mut run = boot(&project, &card::with_other_games([]));
    let mut counts = Vec::new();
    let count = |machine: &mut greybox_emu::Machine| {
        machine.card().map(|image| counts.push(card::files(image).len()))
    };
    run.frames(3).finish_saves(count).unwrap();
    counts.dedup();
    assert_eq!(counts, [0, 1, 2], "each save can be stored as soon as it is whole");
    assert_eq!(card::files(&image(&mut run)).len(), 2);

    let cues = InputScript::default().cues(&[(3, Mark::END)].into());
    let mut run = boot(&project.fitted(Instruments::empty(), cues), &card::with_other_games([]));
    run.until_quit();
    assert_eq!(card::files(&image(&mut run)).len(), 2);
}

#[test]
fn the_fullest_and_deepest_game_state_is_saved_under_default_settings() {
    let write = "local deep = {'end'} for i = 2, 16 do deep = {deep} end
        State.Set('deep', deep) State.Set('fill', string.rep('x', 8105))
        fails('is full', State.Set, 'fill', string.rep('x', 8106))
        Save.Write(1, {level = Scene.GetName(), state = State.GetAll()}, done)";
    let read = "Save.Read(1, function(data) State.SetAll(data.state)
        local deep = State.Get('deep') for i = 1, 16 do deep = deep[1] end
        done(data.level, #State.Get('fill'), deep) end)";
    let mut run = boot(&steps::project(json!({}), &[write]), &card::with_other_games([2]));
    assert_eq!(answer(&mut run), "true");
    let saved = image(&mut run);
    let file = &card::files(&saved)[0];
    assert_eq!((file.contents.len(), file.contents[3]), (3 * card::BLOCK, 3));
    assert_eq!(answer(&mut boot(&steps::project(json!({}), &[read]), &saved)), "main 8105 end");
}

#[test]
fn an_answer_comes_in_the_same_tick_however_slow_the_game_is() {
    let ask = |burden: u32| {
        let lua = format!(
            "function Start() Save.SetPort(2) Save.Exists(1, function(_, why) print('done', why, Time.Tick()) end) end
            function Update() for i = 1, {burden} do end end"
        );
        let project = Project::with_scene(scripted(json!({}), "a.lua")).file("a.lua", lua);
        // Port 2 must not see this.
        let mut run = boot(&project, &[0; 128 * 1024]);
        (answer_since(&mut run, 0), run.last_stats().vblanks)
    };
    let (quick, slow) = (ask(0), ask(30_000));
    assert!(
        quick.0.starts_with("missing") && quick.0 == slow.0 && slow.1 > 1,
        "{quick:?} {slow:?}"
    );
}

#[test]
fn bad_requests_are_errors() {
    let lua = "fails('1 to 8', Save.Write, 'ninechars', {})
        fails('1 to 8', Save.Delete, 'a b')
        fails('1 to 8', Save.Delete, '')
        fails('table expected', Save.Write, 1, 5)
        fails('function expected', Save.Write, 1, {}, 5)
        fails('function expected', Save.Read, 1)
        fails('cannot be kept', Save.Write, 1, {self})
        fails('over 9216 bytes', Save.Write, 1, {string.rep('x', 9213)})
        fails('1 or 2', Save.SetPort, 0)
        assert(not Save.IsBusy())
        for i = 1, 16 do Save.Write(1, {string.rep('x', 9212)}) end
        fails('are waiting', Save.Exists, 1, done) done()";
    answer(&mut steps::project(json!({}), &[lua]).bake().boot_exe());
}
