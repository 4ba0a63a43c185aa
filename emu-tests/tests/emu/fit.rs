//! What the baker gives up to make a scene fit RAM, and how it says so.

use std::f32::consts::{PI, TAU};

use emu_tests::scripted::{Scripted, running};
use emu_tests::staging::camera;
use emu_tests::{Baked, Project, json, keep_picture};
use glam::{IVec2, Quat, Vec2, Vec3};
use greybox_art::glb::{self, FLOAT, Glb};
use greybox_art::mesh::{Mesh, Paint, Vertex};
use greybox_art::paint::hash;
use serde_json::Value;

const KIB: u64 = 1024;
const MODEST: &str =
    "local ticks = 0 function Update() ticks = ticks + 1 print('tick ' .. ticks) end";
const HOARDER: &str = "local kept = {}
    function Update() if #kept < 24 then kept[#kept + 1] = ('x'):rep(9000) else print('kept') end end";

/// A bumpy ball of `4 * rows * rows` triangles, with a radius of about one.
fn boulder(rows: u32, seed: u32) -> Vec<u8> {
    let mut mesh = Mesh::new(Paint::Color(Vec3::X), 1.0);
    mesh.grid([2 * rows, rows], |column, row| {
        let around = TAU * (column % (2 * rows)) as f32 / (2 * rows) as f32;
        let up = PI * (row as f32 / rows as f32 - 0.5) * 0.999;
        let normal = Quat::from_rotation_y(around) * Vec3::new(0.0, up.sin(), up.cos());
        let bump = (normal * 5.0 + seed as f32).map(f32::sin).element_product();
        Vertex { position: normal * (1.0 + 0.08 * bump), normal, uv: Vec2::ZERO, color: Vec3::ONE }
    });
    glb::model(&[mesh])
}

/// A chain of twelve blocks, with clips named `Move_0` and so on whose keys cannot be thinned.
fn dancer(clips: u32, keys: u32, empty_nodes: usize) -> Vec<u8> {
    const LINKS: usize = 12;
    let mut glb = Glb::default();
    let mut block = Mesh::new(Paint::Color(Vec3::X), 1.0);
    let primitive = glb.primitive(block.block(Vec3::splat(-0.1), Vec3::splat(0.1)));
    let mesh = glb.add("meshes", json!({"primitives": [primitive]}));
    for link in 0..LINKS {
        let children = Vec::from_iter((link + 1..LINKS).take(1));
        glb.add("nodes", json!({"mesh": mesh, "translation": [0, 0.1, 0], "children": children}));
    }
    let empties = (0..empty_nodes).map(|_| glb.add("nodes", json!({})));
    let roots = Vec::from_iter([0].into_iter().chain(empties));
    let times: Vec<_> = (0..keys).map(|key| key as f32 / 30.0).collect();
    let span = json!({"type": "SCALAR", "componentType": FLOAT, "min": [0], "max": [times.last()]});
    let input = glb.accessor(&times, span);
    for clip in 0..clips {
        let (mut channels, mut samplers) = (Vec::new(), Vec::new());
        for link in 0..LINKS {
            let turn = |key| hash(IVec2::new(key as i32, link as i32), clip) - 0.5;
            let turns =
                Vec::from_iter((0..keys).map(|it| Quat::from_rotation_z(turn(it)).to_array()));
            let output = glb.accessor(&turns, json!({"type": "VEC4", "componentType": FLOAT}));
            samplers.push(json!({"input": input, "output": output}));
            channels.push(json!({"sampler": link, "target": {"node": link, "path": "rotation"}}));
        }
        let name = if clip == 5 { "WALK".into() } else { format!("Move_{clip}") };
        glb.add("animations", json!({"name": name, "channels": channels, "samplers": samplers}));
    }
    glb.finish(&roots)
}

fn sun() -> Value {
    json!({"components": {"directional_light": {"direction": [-1, -1, -2], "ambient": 0.4}}})
}

fn figure(game: &Baked, key: &str) -> Value {
    game.report()["scenes"][0][key].clone()
}

fn choices(game: &Baked) -> String {
    Vec::from_iter(game.game.choices.iter().map(|it| it.message.as_str())).join("\n")
}

/// `scene`, with a string of `bytes` to take up RAM.
fn with_ballast(mut scene: Value, bytes: usize) -> Project {
    scene["objects"].as_array_mut().unwrap().push(running("ballast", json!({})));
    Project::with_scene(scene).script("ballast", &format!("text = '{}'", "b".repeat(bytes)))
}

fn rock() -> Value {
    json!({"position": [0, 0, -3], "components": {"mesh_renderer": {"mesh": "rock.glb"}}})
}

fn loaded(script: &str, ballast: usize) -> Project {
    let objects = [running("game", camera()), sun(), rock()];
    with_ballast(json!({"packet_buffer_kib": 64, "objects": objects}), ballast)
        .file("rock.glb", boulder(24, 0))
        .script("game", script)
}

#[test]
fn the_heap_shrinks_only_under_pressure_and_only_for_scripts_that_cannot_fill_it() {
    let roomy = loaded(MODEST, 8).bake();
    assert_eq!(figure(&roomy, "lua_heap_bytes"), 256 * KIB);
    assert_eq!(choices(&roomy), "a Lua heap of 256 KiB");
    let too_much = roomy.game.budgets[0].limit - roomy.game.budgets[0].used + 20_000;

    let modest = loaded(MODEST, too_much).bake();
    let heap = figure(&modest, "lua_heap_bytes").as_u64().unwrap();
    assert!((230 * KIB..240 * KIB).contains(&heap), "{heap}");
    assert!(figure(&modest, "simplified_meshes").is_null());
    modest.boot_disc().until_logged("tick 30");

    let hoarder = loaded(HOARDER, too_much).bake();
    assert_eq!(figure(&hoarder, "lua_heap_bytes"), 256 * KIB);
    assert!(choices(&hoarder).contains("rock.glb from 2304 to "), "{}", choices(&hoarder));
    hoarder.boot_disc().until_logged("kept");

    let given = loaded(MODEST, too_much).setting("lua", json!({"heap_kib": 256})).bake();
    assert_eq!(figure(&given, "lua_heap_bytes"), 256 * KIB);
    assert!(!choices(&given).contains("heap"));
}

#[test]
fn the_exe_has_smaller_packet_buffers_if_it_would_not_fit_with_the_discs() {
    let project = |mut scene: Value, ballast| {
        scene["objects"] = json!([camera(), sun(), rock()]);
        with_ballast(scene, ballast).file("rock.glb", boulder(30, 0))
    };
    let roomy = project(json!({}), 8).bake();
    let exe = roomy.game.budgets.iter().find(|it| it.name.contains("EXE")).unwrap();
    let (too_much, packet_bytes) =
        (exe.limit - exe.used + 10_000, figure(&roomy, "packet_buffer_bytes"));

    let game = project(json!({}), too_much).bake();
    assert_eq!(figure(&game, "packet_buffer_bytes"), packet_bytes);
    assert!(choices(&game).ends_with("KiB in the stand-alone EXE"), "{}", choices(&game));
    let [disc, exe] = [game.boot_disc(), game.boot_exe()].map(|mut it| it.frames(1).next_picture());
    assert!(disc == exe && exe.count_where(|[red, ..]| red > 40) > 3000);

    let given = json!({"packet_buffer_kib": packet_bytes.as_u64().unwrap() / KIB});
    assert!(project(given, too_much).bake().game.exe.is_none());
}

#[test]
fn meshes_are_simplified_before_the_packet_buffers_get_too_small_for_them() {
    let bake = |ballast| {
        let project = with_ballast(json!({"objects": [camera(), sun(), rock()]}), ballast);
        project.file("rock.glb", boulder(40, 0)).setting("lua", json!({"heap_kib": 16})).bake()
    };
    let roomy = bake(8);
    let full = figure(&roomy, "packet_buffer_bytes").as_u64().unwrap() as usize;
    // Buffers of half the size would be enough to make it fit.
    let game = bake(roomy.game.budgets[0].limit - roomy.game.budgets[0].used + full);
    assert!(choices(&game).contains("rock.glb from 6400 to "), "{}", choices(&game));
    assert_eq!(game.boot_disc().frames(8).last_stats().triangles_dropped, 0);
}

#[test]
fn each_way_of_building_up_data_keeps_the_usual_heap() {
    let with = |ballast: usize, body: &str| {
        let script = format!("local kept, text = {{}}, '' function Update() {body} end");
        let project = with_ballast(json!({"objects": [running("game", json!({}))]}), ballast);
        project.script("game", &script)
    };
    // It leaves 64 KiB too little for the usual heap.
    let roomy = with(8, "").bake();
    let ballast = roomy.game.budgets[0].limit - roomy.game.budgets[0].used + 64 * KIB as usize;
    let project = |body: &str| with(ballast, body);
    assert!(
        figure(&project("kept.last = #text").bake(), "lua_heap_bytes").as_u64() < Some(256 * KIB)
    );
    for body in [
        "kept[#kept + 1] = 1",
        "table.insert(kept, 1)",
        "local link = {kept} kept = link",
        "local before = kept kept = function() return before end",
        "text = text .. 'x'",
        "text = ('%s.'):format(text)",
        "for _ = 1, 900 do Time.After(9, Update) end",
    ] {
        assert!(project(body).errors().contains("262144  the Lua heap"), "{body}");
    }
}

#[test]
fn the_heap_grows_for_more_scripts_than_the_usual_one_holds() {
    let fields: String = (0..60).map(|index| format!("f{index} = {index}, ")).collect();
    let script = format!("local own = {{{fields}}} function Start() print(own.f59) end");
    let objects = vec![running("many", json!({})); 600];
    let project = Project::with_scene(json!({"objects": objects})).script("many", &script);
    let mut run = project.bake().boot_disc();
    run.until(|session| session.log().lines().filter(|&it| it == "59").count() == 600);
    assert!(run.frames(8).last_stats().lua_heap_bytes > 256 * 1024);
}

/// Sixty scripts that each build a grid as they start, in a scene with this much more to hold.
fn builders(cells: u32, ballast: usize) -> Project {
    let script = format!(
        "local grid = {{}}
        function Start() Music.Stop() for i = 1, {cells} do grid[i] = {{i, i}} end print('built') end"
    );
    let objects = vec![running("builder", json!({})); 60];
    with_ballast(json!({"objects": objects}), ballast).script("builder", &script)
}

#[test]
fn the_heap_holds_what_scripts_build_as_they_start_or_the_scene_is_refused() {
    let game = builders(200, 8).bake();
    let mut run = game.boot_disc();
    run.until(|session| session.log().matches("built").count() == 60);
    assert!(run.frames(8).last_stats().lua_heap_bytes > 500 * 1024);

    for (cells, ballast) in [(200, 1000 * KIB as usize), (900, 8)] {
        assert!(builders(cells, ballast).errors().contains("the Lua heap"));
    }
    let errors = builders(200, 8).setting("lua", json!({"heap_kib": 300})).errors();
    assert!(errors.contains("KiB to start, and \"heap_kib\" is 300"), "{errors}");
}

#[test]
fn the_heap_holds_what_a_start_soon_drops_and_what_full_pools_keep() {
    let maker = "function Start()
        local rows = {} for i = 1, 9000 do rows[i] = {i} end print('made') end";
    let scene = json!({"objects": [running("maker", json!({}))]});
    Project::with_scene(scene).script("maker", maker).bake().boot_disc().until_logged("made");

    let spawner = "function Update()
        if Time.Tick() > 9 and not GameObject.Spawn('bee') then print('all') end end";
    let scene = json!({
        "objects": [running("spawner", json!({}))],
        "pools": [{"prefab": "bee.prefab.json", "count": 30}],
    });
    let project = Project::with_scene(scene)
        .script("spawner", spawner)
        .script(
            "bee",
            "function Awake(self) self.way = {} for i = 1, 400 do self.way[i] = {i} end end",
        )
        .file("bee.prefab.json", running("bee", json!({})).to_string());
    project.bake().boot_disc().until_logged("all");
}

fn dance(clips: u32, keys: u32, animator: Value) -> Project {
    let dancer = json!({"name": "Dancer", "position": [0, -0.5, -2], "components": {
        "mesh_renderer": {"mesh": "dancer.glb"}, "animator": animator,
        "lua_behaviour": {"script": "dance.lua", "properties": {"moves": ["Move_27"]}}}});
    let driven = json!({"components": {"mesh_renderer": {"mesh": "dancer.glb"}, "animator": animator,
        "player_animator": {"run_state": "Move_26"}}});
    let track = json!({"object": "Dancer", "clips": [{"time": 0.1, "clip": "Move_28"}]});
    let timeline = json!({"components": {"timeline": {"tracks": [track]}}});
    let script = "function Start(self)
        local played = Animator.GetClip(self)
        for _, clip in ipairs({'Move_29', self.properties.moves[1], ('Move_1%d'):format(7)}) do
            Animator.Play(self, clip)
            played = played .. ' ' .. Animator.GetClip(self)
        end
        Time.After(0.3, function() print(played .. ' ' .. Animator.GetClip(self)) end)
    end";
    Project::with_scene(json!({"objects": [camera(), dancer, driven, timeline]}))
        .file("dancer.glb", self::dancer(clips, keys, 0))
        .script("dance", script)
}

#[test]
fn clips_that_do_not_all_fit_are_thinned_to_those_that_something_names() {
    let animator = json!({"default_clip": "Move_3"});
    let all = dance(30, 20, animator.clone()).bake();
    assert_eq!(figure(&all, "animation")["clips"], 30);

    let game = dance(60, 200, animator).bake();
    // Move_1 and Move_10 to Move_19 for the format, Move_26 to Move_29, WALK and the default.
    assert!(choices(&game).contains("17 of the 60 clips of dancer.glb"), "{}", choices(&game));
    assert!(game.game.report_html.contains("17 of the 60 clips"));
    assert_eq!(figure(&game, "lua_heap_bytes"), 256 * KIB);
    let mut run = game.boot_disc();
    run.until_logged("Move_3 Move_29 Move_27 Move_17 Move_28");
    assert!(run.screenshot().count_where(|[red, ..]| red > 100) > 300);
}

#[test]
fn a_model_with_too_many_keys_to_sample_keeps_its_named_clips() {
    let animator = json!({"skin": "dancer.glb", "default_clip": "Move_7"});
    let project = Project::with_scene(json!({"objects": [{"components": {"animator": animator}}]}));
    let game = project.file("dancer.glb", dancer(80, 20, 4000)).bake();
    assert!(choices(&game).contains("1 of the 80 clips of dancer.glb"), "{}", choices(&game));
    assert!(choices(&game).contains("names: Move_7"), "{}", choices(&game));
}

#[test]
fn a_refusal_names_the_clips_meshes_and_scripts_that_were_asked_for() {
    let clips = Vec::from_iter((0..4).map(|clip| format!("Move_{clip}")));
    let dancer = json!({"components": {"animator": {"skin": "dancer.glb", "clips": clips}}});
    let renderer = json!({"mesh": "rock.glb", "triangle_budget": 100_000});
    let rock = running("long", json!({"components": {"mesh_renderer": renderer}}));
    let refusal = Project::with_scene(json!({"objects": [dancer, rock]}))
        .file("dancer.glb", self::dancer(4, 2000, 0))
        .file("rock.glb", boulder(30, 0))
        .script("long", &format!("text = '{}'", "b".repeat(500_000)))
        .errors();
    for user in [
        "the clip \"Move_2\" of dancer.glb",
        "the mesh rock.glb (3600 triangles)",
        "the script long.lua",
    ] {
        assert!(refusal.contains(user), "{refusal}");
    }
}

#[test]
fn a_model_of_too_many_triangles_for_ram_bakes_and_shows_whole() {
    let project = Project::with_scene(json!({"objects": [camera(), sun(), rock()]}));
    let game = project.file("rock.glb", boulder(200, 0)).bake();
    assert!(choices(&game).contains("rock.glb from 160000 to "), "{}", choices(&game));
    assert!(game.game.budgets[0].percent() > 85, "{:?}", game.game.budgets[0]);
    let mut run = game.boot_disc();
    let picture = run.frames(1).next_picture();
    keep_picture("fit-boulder", &picture);
    let is_within = |x: u32, y: u32| (x as f32 - 160.0).hypot(y as f32 - 120.0) < 36.0;
    assert!(picture.pixels().all(|(x, y, [red, ..])| !is_within(x, y) || red > 40));
    assert_eq!(run.last_stats().triangles_dropped, 0);
}

#[test]
fn small_props_give_up_more_triangles_than_the_ground_and_the_player() {
    let thing = |name: &str, scale: f32, z: f32| json!({"position": [0, 0, z], "scale": scale, "components": {"mesh_renderer": {"mesh": format!("{name}.glb")}}});
    let player = json!({"components": {"third_person_controller": {}}, "children": [thing("hero", 0.5, 0.0)]});
    let mut kept = thing("kept", 0.1, -2.0);
    kept["components"]["mesh_renderer"]["triangle_budget"] = 5000.into();
    let objects = [
        sun(),
        player,
        kept,
        thing("prop", 0.5, -4.0),
        thing("pebble", 0.1, -6.0),
        thing("hill", 2.0, -12.0),
    ];
    let names = ["hero", "kept", "prop", "pebble", "hill"];
    let bake = |ballast: usize| {
        let project = with_ballast(json!({"packet_buffer_kib": 64, "objects": objects}), ballast);
        let files = |project: Project, (seed, name)| {
            project.file(&format!("{name}.glb"), boulder(28, seed))
        };
        (0..).zip(names).fold(project.setting("lua", json!({"heap_kib": 16})), files).bake()
    };
    // All is ballast but two thirds of what the meshes took.
    let roomy = bake(8).game.budgets[0].clone();
    let game = bake(roomy.limit - roomy.used + (roomy.used - 190 * 1024) / 3);
    let meshes = figure(&game, "simplified_meshes");
    let [hero, kept, prop, pebble, hill] = names.map(|name| {
        let own = meshes.as_array().unwrap().iter().find(|it| it["name"] == format!("{name}.glb"));
        own.map_or(3136, |it| it["kept"].as_u64().unwrap())
    });
    assert!(kept == 3136 && pebble < prop && 2 * prop < hero && hero <= hill, "{meshes}");
}
