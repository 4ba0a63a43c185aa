//! Baking again after an edit: which steps run, and that the cache changes no byte.

use std::collections::BTreeMap;
use std::fs;
use std::sync::Arc;

use greybox_art::figure;
use greybox_baker::diagnostic::Diagnostics;
use greybox_baker::{Cache, Options, document, pipeline};
use image::{Rgb, RgbImage};
use serde_json::{Value, json};
use tempfile::TempDir;

/// Indices into the scene's objects.
const STATIC_BALL: usize = 2;
const DYNAMIC_BALL: usize = 3;
const LAMP: usize = 4;
const SUN: usize = 5;
const SURFACE: usize = 6;
const HERO: usize = 7;

struct Project {
    folder: TempDir,
    scene: Value,
}

/// All that a bake gives.
#[derive(PartialEq)]
struct Outcome {
    pack: Vec<u8>,
    report: Value,
    said: String,
}

type Edit = fn(&mut Project);
type Runs = BTreeMap<&'static str, usize>;

impl Project {
    /// It has been baked once.
    fn new() -> Self {
        let ball = json!({"mesh": "builtin:sphere", "primitive_tessellation": [8, 5]});
        let floor = json!({"mesh": "builtin:cube", "texture": "floor.png"});
        let scene = json!({"objects": [
            {"position": [0, 2, 3], "components": {"camera": {}}},
            {"position": [0, -0.1, 0], "scale": [8, 0.2, 8], "components": {"mesh_renderer": floor, "collider": {}}},
            {"position": [2, 0.5, 0], "components": {"mesh_renderer": ball, "collider": {"type": "mesh"}}},
            {"position": [-2, 0.5, 0], "components": {"mesh_renderer": ball, "rigid_body": {}, "blob_shadow": {}}},
            {"position": [1, 1, 1], "components": {"point_light": {"range": 3}}},
            {"components": {"directional_light": {}}},
            {"components": {"nav_mesh_surface": {"prune_islands": true}}},
            {"position": [0, 0, -2], "components": {
                "mesh_renderer": {"mesh": "hero.glb", "triangle_budget": 100},
                "animator": {"clips": ["idle"]},
                "lua_behaviour": {"script": "hero.lua"},
            }},
            {"position": [-2, 1, 2], "components": {"mesh_renderer": {"mesh": "builtin:cube"}}},
        ]});
        let project = Self { folder: TempDir::new().unwrap(), scene };
        project.write("hero.glb", figure::model(&figure::HERO));
        project.write("hero.lua", "function Update(self) end");
        project.paint_floor(200);
        project.rebake();
        project
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.folder.path().join(name), contents).unwrap();
    }

    fn paint_floor(&self, red: u8) {
        let picture = RgbImage::from_fn(16, 16, |x, y| Rgb([red, 16 * x as u8, 16 * y as u8]));
        picture.save(self.folder.path().join("floor.png")).unwrap();
    }

    fn object(&mut self, index: usize) -> &mut Value {
        &mut self.scene["objects"][index]
    }

    fn component(&mut self, index: usize, name: &str) -> &mut Value {
        &mut self.object(index)["components"][name]
    }

    /// As the program does it: with what earlier bakes have left on the disk.
    fn rebake(&self) -> (Outcome, Runs) {
        self.bake_with(Cache::of_output(self.folder.path()))
    }

    fn bake_with(&self, cache: Cache) -> (Outcome, Runs) {
        self.write("main.scene.json", self.scene.to_string());
        let options = Options { cache: Arc::new(cache), ..Options::new(&[]) };
        let mut said = Diagnostics::default();
        let project = document::project(&self.folder.path().join("main.scene.json"), &mut said);
        let scene =
            project.and_then(|it| pipeline::scenes(&it, &|_| 1 << 20, &options, &mut said).pop());
        let scene = scene.filter(|_| !said.has_errors()).unwrap_or_else(|| panic!("{said}"));
        options.cache.save();
        let outcome = Outcome { pack: scene.pack, report: scene.report, said: said.to_string() };
        (outcome, options.cache.runs())
    }

    /// The kinds of step that run again, in order of name.
    fn steps_after(mut self, edit: Edit) -> Vec<&'static str> {
        edit(&mut self);
        self.rebake().1.into_keys().collect()
    }
}

#[test]
fn edits_that_no_slow_step_reads_run_none_again() {
    let mut project = Project::new();
    let edits: [(&str, Edit); 5] = [
        ("nothing", |_| ()),
        ("a script", |it| it.write("hero.lua", "function Update(self) print(1) end")),
        ("a dynamic prop's place", |it| it.object(DYNAMIC_BALL)["position"][0] = json!(-1)),
        ("a character's place", |it| it.object(HERO)["position"][0] = json!(1)),
        ("a name", |it| it.object(STATIC_BALL)["name"] = json!("Ball")),
    ];
    for (what, edit) in edits {
        edit(&mut project);
        assert_eq!(project.rebake().1, Runs::new(), "after changing {what}");
    }
}

#[test]
fn moving_a_static_prop_keeps_the_textures_collision_meshes_and_simplified_models() {
    let steps = Project::new().steps_after(|it| it.object(STATIC_BALL)["position"][2] = json!(-1));
    for step in ["static meshes", "order of static faces", "navigation surface"] {
        assert!(steps.contains(&step), "{step} is not among {steps:?}");
    }
    for step in ["texture", "collision mesh", "shape of a reduced mesh", "order of a moving mesh"] {
        assert!(!steps.contains(&step), "{step} is among {steps:?}");
    }
}

#[test]
fn moving_a_lamp_runs_only_the_steps_that_draw() {
    let steps = Project::new().steps_after(|it| it.object(LAMP)["position"][0] = json!(1.5));
    let drawing = ["levels of detail", "moving meshes", "order of static faces", "static meshes"];
    assert!(steps.contains(&"static meshes"), "{steps:?}");
    assert!(steps.iter().all(|step| drawing.contains(step)), "{steps:?}");
}

#[test]
fn a_setting_of_a_surface_runs_only_that_surface_again() {
    let edit =
        |it: &mut Project| it.component(SURFACE, "nav_mesh_surface")["agent_radius"] = json!(0.7);
    assert_eq!(Project::new().steps_after(edit), ["navigation surface"]);
}

#[test]
fn after_each_kind_of_edit_the_cache_gives_what_a_cold_bake_does() {
    let edits: [(&str, Edit); 14] = [
        ("a dynamic prop's place", |it| it.object(DYNAMIC_BALL)["position"][0] = json!(-1)),
        ("the level's reach", |it| it.object(DYNAMIC_BALL)["position"] = json!([-60, -9, 0])),
        ("a dynamic prop's size", |it| it.object(DYNAMIC_BALL)["scale"] = json!([1, 2, 1])),
        ("how a dynamic prop is lit", |it| {
            it.component(DYNAMIC_BALL, "mesh_renderer")["vertex_color_mode"] =
                json!("baked_lighting")
        }),
        ("the light baked into it", |it| it.object(DYNAMIC_BALL)["position"] = json!([1, 0.5, 2])),
        ("a static prop's place", |it| it.object(STATIC_BALL)["position"][2] = json!(-1)),
        ("a collider's tolerance", |it| {
            it.component(STATIC_BALL, "collider")["tolerance"] = json!(0.3)
        }),
        ("a lamp's place", |it| it.object(LAMP)["position"][0] = json!(1.5)),
        ("the sun's colour", |it| it.component(SUN, "directional_light")["color"] = json!("#f80")),
        ("a surface", |it| it.component(SURFACE, "nav_mesh_surface")["agent_radius"] = json!(0.7)),
        ("a clip", |it| it.component(HERO, "animator")["clips"] = json!(["run"])),
        ("a picture", |it| it.paint_floor(20)),
        ("the fog", |it| it.scene["fog"] = json!({"color": "#888"})),
        ("a script that hides things", |it| {
            it.write(
                "hero.lua",
                "function Start(self) GameObject.Find(self.name).enabled = false end",
            )
        }),
    ];
    let mut project = Project::new();
    let mut before = project.rebake().0;
    for (what, edit) in edits {
        edit(&mut project);
        let (cached, cold) = (project.rebake().0, project.bake_with(Cache::default()).0);
        assert!(cached == cold, "the cache is stale after changing {what}");
        assert!(cached.pack != before.pack, "changing {what} made no difference");
        before = cached;
    }
}
