//! The sample projects.

use emu_tests::{Project, keep_picture};

#[test]
fn the_demo_looks_the_same_from_disc_and_exe_and_the_pad_moves_its_camera() {
    let game = Project::at("scenes/demo").bake();
    let [disc, exe] = [game.boot_disc(), game.boot_exe()]
        .map(|mut run| [run.frames(20).screenshot(), run.hold("up").frames(30).screenshot()]);
    keep_picture("demo", &disc[0]);
    assert_eq!(disc, exe);
    assert!(disc[0].differences(&disc[1], 16) > 10_000);
}
