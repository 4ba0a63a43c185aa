//! Plays the demo by following its routes, and writes what it pressed as the demo's recordings.
//! Run it after changing the demo's levels, or how characters or cameras move.

use std::fs;

use emu_tests::{InputScript, Run, console_build, keep_picture};
use glam::{Vec2, Vec3, Vec3Swizzles};
use greybox_baker::Options;
use greybox_baker::document::ReplayTest;
use greybox_baker::features::ScriptPath;
use greybox_toolchain::workspace_root;

const SCOUT: &str = "function LateUpdate()
    local hero, eye, raft = Player.Find(), Camera.GetActive(), GameObject.Find('Raft')
    if not hero then return end
    local at, ahead = hero.position, eye.forward
    local sentry, own_eyes = GameObject.Find('Sentry'), CameraRig.GetMode(hero) == 'first_person'
    print('@', at.x, at.z, ahead.x, ahead.z, (raft or sentry).position.z, own_eyes and 1 or 0)
end";

/// A step is `walk X Z`, `run X Z`, `press BUTTON`, `wait TICKS`, `until TEXT` of the log,
/// `read LINES` of dialogue, `await Z` for the raft or the sentry to be there, or `look NAME` for a picture.
const TO_CHAPEL: &str = "wait 150; look title; press down; press cross; wait 30; press down; press down; press down; press cross; wait 20;
    look options; press cross; press circle; wait 20; press up; press cross; wait 330; look opening; until the opening has ended;
    wait 30; look yard; walk 0.3 7; walk 0 0.7; press cross; wait 90; walk 1.8 3; press cross; wait 150; look dialogue; read 4;
    walk 0.5 2.5; walk 0 0.7; press cross; wait 50; walk 0 -5; look hall; walk -1 -8.5; run -5.4 -9; press cross; wait 20; run -9.5 -9;
    walk -12 -9; walk -12 -10.5; look library; press cross; read 2; walk -12.5 -9; walk -14.2 -9; press cross; wait 90; walk -7.7 -9; wait 240; press cross; wait 20;
    run 5.4 -9; press cross; wait 20; run 10.5 -9; look chapel; walk 14 -9; press cross; wait 420";
const TO_END: &str = "await -3.5; walk 7.7 -9; press cross; wait 20; run 1 -9.5; run 0 -16.4; press cross; wait 20; run 0 -20; walk 0 -23; look stairwell; walk 0 -31;
    until entered crypt; wait 60; look tombs; walk 0 13; run 0 7; look guards; run 0 0.7; press cross; wait 20; run 0 -4.2; look chasm;
    await -13.4; await -6.6; walk 0 -6.6; wait 220; look raft; await -13.4; walk 0 -18.3; press cross; wait 50; walk 0 -24; look braziers;
    walk 0 -29; press cross; wait 90; walk -1 -27.5; walk -2.7 -27.8; press cross; wait 60; walk 2.7 -27.8; press cross; wait 60; walk 1 -27.8; walk 0.2 -29;
    press cross; wait 60; look flames; walk 2 -26; walk 5.4 -26; press cross; wait 50; walk 10 -26; look tunnel; walk 14.5 -26.4; walk 25.2 -26; press cross; wait 60;
    walk 21 -26; walk 21 -31; look passage; walk 21.3 -36; walk 21 -39.8; press cross; wait 50; walk 21 -45.5; look sanctum; walk 21 -49.2; press cross;
    wait 400; look lantern; until the end; wait 30; look ending";
const FROM_SAVE: &str = "wait 200; press down; press cross; until entered keep; wait 30; look continued; walk 7.7 -9; press cross; wait 20;
    run 1 -9.5; run 0 -16.4; press cross; wait 20; run 0 -20; run 0 -31; until entered crypt";

fn main() {
    let (demo, folder) =
        (workspace_root().join("scenes/demo"), tempfile::tempdir().expect("a folder"));
    let (scout, card) = (folder.path().join("scout.lua"), folder.path().join("card.mcr"));
    fs::write(&scout, SCOUT).expect("the folder can be written");
    let test = ReplayTest { script: Some(ScriptPath(scout).into()), ..ReplayTest::default() };
    let elf = fs::read(console_build().runtime_elf()).expect("the runtime is built");
    let (game, diagnostics) =
        greybox_baker::bake_changed(&demo, &Options::new(&elf), &|it| test.prepare(it));
    let mut game =
        emu_tests::Baked::new(game.unwrap_or_else(|| panic!("{diagnostics}")), elf, diagnostics);
    game.options.card = Some(card.clone());
    for (name, route) in
        [("playthrough", format!("{TO_CHAPEL}; {TO_END}")), ("continue", FROM_SAVE.into())]
    {
        let mut run = game.boot_disc();
        run.frames(1);
        route.split(';').for_each(|step| follow(&mut run, step.trim()));
        let image = run.machine().card().expect("the core has a card");
        fs::write(&card, image).expect("the card can be saved");
        let input: &InputScript = run.input();
        fs::write(demo.join(format!("tests/{name}.input.txt")), input.to_string())
            .expect("the demo can be written");
        println!("{name}: {} ticks\n{}", run.tick(), story(&run));
    }
}

fn story(run: &Run) -> String {
    run.log().lines().filter(|line| !line.starts_with('@')).collect::<Vec<_>>().join("; ")
}

/// The scout's latest figures.
fn sighting(run: &Run) -> Vec<f32> {
    let log = String::from_utf8_lossy(
        run.log_bytes().rsplit(|&it| it == b'@').nth(1).unwrap_or_default(),
    );
    log.lines().next().unwrap_or_default().split('\t').filter_map(|it| it.parse().ok()).collect()
}

fn wait(run: &mut Run, ticks: u32) {
    let end = run.tick() + ticks;
    run.until(|session| session.tick() >= end);
}

fn follow(run: &mut Run, step: &str) {
    let (verb, rest) = step.split_once(' ').expect("a step has a verb");
    let numbers: Vec<f32> = rest.split(' ').filter_map(|it| it.parse().ok()).collect();
    match verb {
        "walk" | "run" => {
            go(run, Vec2::from_slice(&numbers), if verb == "run" { "circle" } else { "" })
        }
        "press" => wait(run.press(rest), 12),
        "wait" => wait(run, numbers[0] as u32),
        "until" => _ = run.until_logged(rest),
        "read" => (0..numbers[0] as u32)
            .for_each(|_| ["wait 270", "press cross"].iter().for_each(|it| follow(run, it))),
        "await" => {
            while (sighting(run)[4] - numbers[0]).abs() > 0.03 {
                wait(run, 1)
            }
        }
        "look" => _ = keep_picture(&format!("demo-{rest}"), &run.screenshot()),
        _ => panic!("no step is called {verb}"),
    }
}

fn go(run: &mut Run, goal: Vec2, button: &str) {
    let scenes = |run: &Run| story(run).matches("entered").count();
    let (before, limit) = (scenes(run), run.tick() + 900);
    loop {
        let seen = sighting(run);
        let (at, ahead) = (Vec2::from_slice(&seen), Vec2::from_slice(&seen[2..]).normalize());
        if at.distance(goal) < 0.3 || scenes(run) > before {
            return wait(run.hold(""), 2);
        }
        assert!(run.tick() < limit, "stuck at {at} on the way to {goal}: {}", story(run));
        let way = (goal - at).normalize();
        let stick = Vec3::new(
            ahead.perp_dot(way),
            -ahead.dot(way),
            ahead.angle_to(way).clamp(-0.5, 0.5) * 2.0 * seen[5],
        );
        let stick = (stick * 10.0).round() / 10.0 + 0.0;
        let ([x, y], turn) = (stick.xy().to_array(), stick.z);
        wait(run.hold(&format!("{button} left_stick={x},{y} right_stick={turn},0")), 2);
    }
}
