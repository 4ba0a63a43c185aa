//! A scene at each limit runs, and the next larger one is refused.

use emu_tests::staging::camera;
use emu_tests::{Project, json};
use glam::Vec4;
use greybox_art::{paint, sound};

#[test]
fn a_scene_that_fills_ram_runs_and_one_more_word_is_refused() {
    let project = |heap: usize, padding: usize| {
        let lua = format!(
            "local padding, kept = '{}', {{}}
            function Update()
                if #kept < {heap} // 10 then kept[#kept + 1] = ('x'):rep(9000) else print(#padding) end
            end",
            "p".repeat(padding)
        );
        let scene = json!({"packet_buffer_kib": 64, "objects": [camera(), {"position": [0, 0, -3], "components": {
            "mesh_renderer": {"flat_color": "#f80000"}, "lua_behaviour": {"script": "fill.lua"}}}]});
        Project::with_scene(scene).file("fill.lua", lua).setting("lua", json!({"heap_kib": heap}))
    };
    let spare = |game: &emu_tests::Baked| game.game.budgets[0].limit - game.game.budgets[0].used;
    let heap = 500 + spare(&project(500, 8).bake()) / 1024;
    let padding = 8 + spare(&project(heap, 8).bake());
    let game = project(heap, padding).bake();
    assert_eq!(spare(&game), 0);
    assert!(game.game.budgets[0].limit * 10 >= 11 << 20);
    let mut run = game.boot_disc();
    assert!(run.until_logged(&padding.to_string()).screenshot().count([248, 0, 0]) > 1000);
    let refusal = project(heap, padding + 1).errors();
    assert!(refusal.contains(", 4 more than") && refusal.contains("the Lua heap"), "{refusal}");
}

#[test]
fn textures_that_fill_every_page_show_and_one_more_is_refused() {
    let color = |index: u32| [index as u8 % 5 * 48 + 40, index as u8 / 5 * 48 + 40, 128];
    let project = |count: u32| {
        let card = |index: u32| {
            let material =
                json!({"texture": format!("{index}.png"), "texture_bits": 4, "unlit": true});
            json!({"position": [f64::from(index % 6) - 2.5, f64::from(index / 6) - 1.5, -4], "components": {
                "mesh_renderer": {"mesh": "builtin:quad", "material": material}}})
        };
        let objects: Vec<_> = (0..count).map(card).chain([camera()]).collect();
        (0..count).fold(
            Project::with_scene(json!({"dither": false, "objects": objects})),
            |project, index| {
                // The mark keeps their texels from being shared.
                let own = (glam::Vec3::from(color(index).map(f32::from)) / 248.0).extend(1.0);
                let texel = |at: glam::IVec2| {
                    if at.y == 0 && at.x == index as i32 { Vec4::ONE } else { own }
                };
                project.file(&format!("{index}.png"), paint::png([256, 256], texel))
            },
        )
    };
    let picture = project(22).bake().boot_disc().frames(3).screenshot();
    assert!((0..22).all(|index| picture.count(color(index)) > 800));
    assert!(project(23).errors().contains(".png"));
}

#[test]
fn sounds_that_fill_sound_ram_play_to_their_end_and_one_more_block_is_refused() {
    const RATE: u32 = 44_100;
    let project = |blocks: u64| {
        let seconds = 28.0 * blocks as f64 / f64::from(RATE);
        let wave =
            |time: f64| [if time > seconds - 1.0 { 0.5 * sound::sine(440.0, time) } else { 0.0 }];
        let source = json!({"audio_clip": "long.wav", "sample_rate": RATE, "pitch": 3});
        Project::with_scene(json!({"objects": [{"components": {"audio_source": source}}]}))
            .file("long.wav", sound::wav(RATE, seconds, wave))
    };
    let figures = |game: &emu_tests::Baked| {
        ["used", "limit"]
            .map(|key| game.report()["scenes"][0]["sound_ram_bytes"][key].as_u64().unwrap())
    };
    let [used, limit] = figures(&project(400).bake());
    let blocks = 400 + (limit - used) / 16;
    let game = project(blocks).bake();
    assert_eq!(figures(&game), [limit; 2]);
    let mut run = game.boot_disc();
    assert_eq!(run.frames(380).audio().peak(), 0);
    assert!(run.frames(60).audio().peak() > 4000);
    assert!(project(blocks + 4).errors().contains("long.wav"));
}
