//! The sample's title menu, options, HUD, dialogue and pause menu, played with the pad.

use emu_tests::scripted::flat;
use emu_tests::{Project, Run, Screenshot, assert_golden};

const HEALTH: [u8; 3] = [248, 56, 56];

fn press(run: &mut Run, buttons: &str) -> Screenshot {
    for button in buttons.split(' ') {
        run.press(button).frames(2);
    }
    run.frames(8).screenshot()
}

#[test]
fn the_sample_plays_through_every_screen() {
    let game = Project::at("scenes/menus").bake();
    assert_eq!(game.diagnostics.to_string(), "");
    let mut run = game.boot_disc();
    let title = run.frames(30).screenshot();
    let options = press(&mut run, "down cross left left down cross cross down cross");
    assert_eq!(
        flat(&run.log()),
        "focus Settings; Volume 6; Volume 5; Plates false; Plates true; language fr"
    );
    press(&mut run, "cross cross circle up cross");

    let hud = run
        .until(|it| it.screenshot().count(HEALTH) > 200)
        .frames(20)
        .hold("up")
        .frames(40)
        .hold("")
        .frames(10)
        .screenshot();
    press(&mut run, "cross");
    let dialogue = run.until_logged("typed\t1").frames(3).screenshot();
    press(&mut run, "cross cross cross");
    assert!(run.log().ends_with("typed\t2\nhealed\n"), "{}", run.log());
    assert!(run.screenshot().count(HEALTH) > 2 * hud.count(HEALTH) - 100);

    let paused = press(&mut run, "start");
    assert_eq!(
        run.hold("left").frames(20).hold("").frames(3).screenshot(),
        paused,
        "the player or the world has moved"
    );
    press(&mut run, "circle");
    assert!(run.log().ends_with("paused\nresumed\n"), "{}", run.log());
    for (name, picture) in [("hud", &hud), ("dialogue", &dialogue), ("paused", &paused)] {
        emu_tests::keep_picture(&format!("menus-{name}"), picture);
    }
    assert_golden("menus-title", &title);
    assert_golden("menus-options", &options);
}
