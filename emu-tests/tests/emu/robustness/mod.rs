//! Nothing that bakes may crash the console, and no input may crash the baker.

mod api;
mod budgets;
mod limits;
mod mutation;
mod ranges;
mod soak;

pub(crate) use api::{abuse, calls};
use emu_tests::{InputScript, Project};
use fastrand::Rng;

/// A scene with every component, and `lua` on the object "Tester".
pub(crate) fn everything(lua: &str) -> Project {
    let sound = greybox_art::sound::tone(440.0, 8000, 0.2);
    let scene = serde_json::from_str(include_str!("everything.scene.json")).unwrap();
    let strings = emu_tests::json!({"en": {"strings": {"key": "Hello {n}"}}, "fr": {"strings": {"key": "Salut"}}});
    Project::with_scene(scene)
        .setting("sounds", ["beep.wav"])
        .setting("music", ["beep.wav"])
        .setting("languages", strings)
        .file("beep.wav", sound)
        .file("hero.glb", greybox_art::figure::model(&greybox_art::figure::HERO))
        .file("dot.png", greybox_art::paint::png([16, 16], |at| (at.as_vec2() / 15.0).extend(0.5).extend(1.0)))
        .file("ball.prefab.json", r#"{"components": {"mesh_renderer": {}, "rigid_body": {}, "lua_behaviour": {"script": "idle.lua"}}}"#)
        .file("idle.lua", "function Update() end function OnCollisionEnter() end function interact() end")
        .file("test.lua", lua)
}

/// Somebody who leans on the pad.
pub(crate) fn random_input(random: &mut Rng, ticks: u32) -> InputScript {
    const WORDS: [&str; 12] = [
        "up", "down", "left", "right", "cross", "circle", "square", "triangle", "l1", "r1",
        "start", "2:cross",
    ];
    let line = |tick| {
        let mut axis = || f32::from(random.i8(-10..=10)) / 10.0;
        let sticks = format!("left_stick={},{} right_stick={},{}", axis(), axis(), axis(), axis());
        format!(
            "{tick} {sticks} {}\n",
            WORDS.map(|word| if random.u8(..5) == 0 { word } else { "" }).join(" ")
        )
    };
    InputScript::parse(&(0..ticks).step_by(15).map(line).collect::<String>(), "random input")
        .unwrap()
}
