//! The demo, besides its own replay tests.

use emu_tests::{Project, assert_golden};

#[test]
fn the_demo_looks_the_same_from_disc_and_exe_and_the_pad_moves_its_camera() {
    let mut game = Project::at("scenes/demo").bake();
    game.options.input =
        emu_tests::InputScript::parse("5 cross\n7\n60 start\n62\n120 up", "input").unwrap();
    let [disc, exe] = [game.boot_disc(), game.boot_exe()].map(|mut run| {
        [110, 200].map(|tick| {
            run.until(|it| it.stats().iter().map(|it| it.ticks).sum::<u32>() >= tick).screenshot()
        })
    });
    assert_golden("demo", &disc[0]);
    assert_eq!(disc, exe);
    assert!(disc[0].differences(&disc[1], 16) > 10_000);
}
