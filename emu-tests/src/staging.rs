//! Objects and checks that tests of the picture share.

use glam::Vec3;
use serde_json::{Value, json};

use crate::scripted::Scripted;
use crate::{Project, Rgb, Run, Screenshot};

/// A background that nothing else in a test is near.
pub const MAGENTA: Rgb = [255, 0, 255];

/// At the origin, with a focal length of 120 pixels: a metre at a metre is half the screen's height.
pub fn camera() -> Value {
    json!({"name": "Camera", "static": false, "components": {"camera": {"fov": 90}}})
}

/// An unlit square that faces the [`camera`].
pub fn card(position: [f32; 3], size: f32, material: Value) -> Value {
    let renderer =
        json!({"mesh": "builtin:quad", "material": material, "vertex_color_mode": "material"});
    json!({"position": position, "scale": size, "components": {"mesh_renderer": renderer}})
}

/// The scene's first frame.
#[track_caller]
pub fn picture(project: &Project) -> Screenshot {
    project.bake().boot_exe().frames(2).screenshot()
}

/// Allows for five bits a channel, and for dithering.
#[track_caller]
pub fn assert_color(seen: Rgb, wanted: impl Into<Vec3>) {
    let wanted = wanted.into().clamp(Vec3::ZERO, Vec3::splat(255.0));
    let error = (Vec3::from(seen.map(f32::from)) + 3.5 - wanted).abs().max_element();
    assert!(error <= 12.0, "{seen:?} is not {wanted}");
}

/// A scene that does the next of some pieces of Lua whenever it is told to.
pub struct Slides(pub Run);

impl Slides {
    /// Boots a project that has [`Self::object`] and [`Self::script`]. No slide runs yet.
    #[track_caller]
    pub fn new(project: &Project) -> Self {
        let game = project.bake();
        // A large scene leaves no room for a stand-alone EXE.
        let mut run = if game.path("exe").exists() { game.boot_exe() } else { game.boot_disc() };
        run.frames(1);
        Self(run)
    }

    /// The object that a scene needs, whose script is [`Self::script`].
    pub fn object() -> Value {
        json!({"name": "Slides", "components": {"lua_behaviour": {"script": "slides.lua"}}})
    }

    /// `lua` defines `slide(number)`, which counts from 1.
    pub fn script(project: Project, lua: &str) -> Project {
        let turner = "local number = 0 function Update() \
            if Input.WasPressed('l3') or Input.WasReleased('l3') then number = number + 1 slide(number) print('slide') end end";
        project.script("slides", &format!("{lua}\n{turner}"))
    }

    /// Each of `steps` is a slide.
    #[track_caller]
    pub fn of(mut scene: Value, files: impl FnOnce(Project) -> Project, steps: &[&str]) -> Self {
        scene["objects"].as_array_mut().expect("the scene has objects").push(Self::object());
        let steps: String = steps.iter().map(|step| format!("function() {step} end,\n")).collect();
        let lua = format!("local steps = {{{steps}}} function slide(number) steps[number]() end");
        Self::new(&Self::script(files(Project::with_scene(scene)), &lua))
    }

    /// Runs the next slide, and gives the first picture that shows its result.
    #[track_caller]
    pub fn advance(&mut self) -> Screenshot {
        let count = |log: &str| log.lines().filter(|&line| line == "slide").count();
        let done = count(&self.0.log());
        self.0.hold(if done % 2 == 0 { "l3" } else { "" });
        self.0.until(|session| count(&session.log()) > done).next_picture()
    }
}
