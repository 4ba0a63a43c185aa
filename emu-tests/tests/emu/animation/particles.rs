//! Particles.

use emu_tests::scripted::{boot, checked, pass};
use emu_tests::staging::{assert_color, camera};
use emu_tests::{Limit, Project, Screenshot, json, keep_picture};
use glam::Vec4;
use serde_json::Value;

fn scene(mut scene: Value, emitter: Value) -> Value {
    scene["objects"] = json!([camera(), {"name": "It", "position": [0, 0, -2], "static": false, "components": {"particle_system": emitter}}]);
    scene
}

fn after(frames: u32, emitter: Value) -> Screenshot {
    Project::with_scene(scene(json!({}), emitter)).bake().boot_exe().frames(frames).screenshot()
}

/// One still particle, 24 pixels wide, with these settings too.
fn single(more: Value) -> Value {
    let mut emitter = json!({"rate": 0, "loop": false, "bursts": [{"count": 1}], "lifetime": 1, "velocity": [0, 0, 0], "randomness": [0, 0, 0], "size": 0.4});
    emitter.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap());
    emitter
}

/// The centre and the width of what shows.
fn spot(picture: &Screenshot) -> [i32; 3] {
    let (columns, rows) = picture.bounds_where(|it| it != [0; 3]).expect("nothing shows");
    [(columns.start + columns.end) / 2, (rows.start + rows.end) / 2, columns.len() as u32]
        .map(|it| it as i32)
}

#[test]
fn the_same_seed_gives_the_same_pixels_for_each_preset() {
    for preset in ["dust", "sparks", "steam"] {
        let [first, again, other] =
            [1, 1, 2].map(|seed| after(50, json!({"preset": preset, "seed": seed})));
        keep_picture(&format!("particles-{preset}"), &first);
        assert!(
            first == again && first != other && first.count_where(|it| it != [0; 3]) > 20,
            "{preset}"
        );
    }
}

#[test]
fn a_particle_flies_as_its_settings_say() {
    for (more, wanted) in [
        (json!({"local_offset": [-1, 0, 0]}), [100, 120, 24]),
        (json!({"velocity": [2, 0, 0], "gravity": 4}), [220, 150, 24]),
        (json!({"velocity": [2, 0, 0], "drag": 2}), [198, 120, 24]),
        (json!({"size_over_life": [1, 3]}), [160, 120, 48]),
        (json!({"velocity": [0, -2, 0], "ground_height": -0.5, "bounce": 0.5}), [160, 135, 24]),
        (json!({"velocity": [2, 0, 0], "start_delay": 0.25}), [190, 120, 24]),
    ] {
        let seen = spot(&after(31, single(more.clone())));
        assert!(seen.iter().zip(wanted).all(|(a, b)| a.abs_diff(b) <= 3), "{seen:?} with {more}");
    }
}

#[test]
fn colours_blend_change_over_life_and_fade_into_fog() {
    for (settings, more, color) in [
        (json!({}), json!({"color_over_life": ["#f00", "#00f"]}), [128.0, 0.0, 128.0]),
        (json!({"background": "#00f"}), json!({"color": "#ff000080"}), [128.0, 0.0, 128.0]),
        (
            json!({"background": "#00f"}),
            json!({"color": "#f00", "blend": "add"}),
            [255.0, 0.0, 255.0],
        ),
        (
            json!({"fog": {"color": "#0f0", "start": 1, "end": 3}}),
            json!({"color": "#f00"}),
            [128.0, 128.0, 0.0],
        ),
        (json!({}), json!({"texture": "a.png", "frames": {"columns": 3}}), [0.0, 255.0, 0.0]),
    ] {
        let frames = greybox_art::paint::png([24, 8], |at| Vec4::AXES[at.x as usize / 8] + Vec4::W);
        let mut run = Project::with_scene(scene(settings, single(more)))
            .file("a.png", frames)
            .bake()
            .boot_exe();
        assert_color(run.frames(31).screenshot().pixel(160, 120), color);
    }
}

#[test]
fn a_trail_and_a_ribbon_are_unbroken() {
    let trail = single(json!({"velocity": [2, 0, 0], "size": 0.1, "trail": 0.4}));
    let ribbon = single(json!({"velocity": [2, 0, 0], "size": 0.1, "ribbon": true, "rate": 15}));
    for emitter in [trail, ribbon] {
        let picture = after(31, emitter.clone());
        assert!((185..215).all(|x| (118..122).any(|y| picture.pixel(x, y) != [0; 3])), "{emitter}");
    }
}

#[test]
fn an_emitter_far_over_the_limit_never_exceeds_the_pool() {
    let game = Project::with_scene(scene(
        json!({"particle_pool": 32}),
        json!({"rate": 5000, "lifetime": [0.1, 0.4]}),
    ))
    .bake();
    let estimate = game.report()["scenes"][0]["particles"].take();
    assert!(
        estimate["pool"] == 32 && estimate["estimated_peak"].as_u64() > Some(1000),
        "{estimate}"
    );
    assert!(game.diagnostics.to_string().contains("particle_pool"), "{}", game.diagnostics);
    let mut run = game.boot_exe();
    assert!(run.frames(90).stats().iter().all(|frame| frame.particles_live == 32));
    assert!((0..run.stats().len()).all(|frame| run.overflows_in(frame, Limit::Particles) > 0));
}

#[test]
fn scripts_drive_emitters_and_throw_one_shots() {
    let lua = "local it, P = find('It'), ParticleSystem
        assert(not P.IsPlaying(it) and P.Emit('sparks', V(0, 0, -2), 5) == 5 and P.Emit(it, V(), 3, V(1, 0, 0)) == 3)
        assert(P.GetCount() == 8 and P.GetCount(it) == 0 and not P.IsPlaying(it))
        P.Play(it) ticks(30) near(P.GetCount(it), 30, 1) P.SetRate(it, 120) ticks(10) near(P.GetCount(it), 50, 1)
        P.SetEnabled(it, false) ticks(5) near(P.GetCount(it), 50, 1) P.SetEnabled(it, true)
        P.Stop(it) P.Clear(it) P.SetGround(it, -1) assert(P.Burst(it, 4) == 4 and P.GetCount(it) == 4)
        P.Play(it) ticks(61) assert(not P.IsPlaying(it)) ticks(130) assert(P.GetCount() == 0)";
    pass(
        &checked(
            scene(
                json!({"particle_pool": 200}),
                json!({"rate": 60, "lifetime": 2, "loop": false, "play_on_start": false}),
            ),
            lua,
        ),
        "",
    );
}

#[test]
fn one_shots_never_erase_each_other() {
    // There are more of them than the pool has groups for.
    let lua =
        "for i = 1, 150 do assert(ParticleSystem.Emit('steam', V(i % 20, 0, -i // 20), 2) == 2) end
        ticks(30) assert(ParticleSystem.GetCount() == 300)
        ticks(100) assert(ParticleSystem.GetCount() == 0)";
    let mut run = boot(&checked(json!({"particle_pool": 300, "objects": [camera()]}), lua), "");
    assert_eq!((run.until_quit(), run.limits_met()), (0, &[][..]));
}

#[test]
fn one_shots_in_too_many_places_are_refused_and_counted() {
    let lua = "local born = 0
        for i = 1, 70 do born = born + ParticleSystem.Emit('steam', V(50 * i, 0, 0), 2) end
        ticks(5) assert(born == 128 and ParticleSystem.GetCount() == born)";
    let mut run = boot(&checked(json!({"objects": [camera()]}), lua), "");
    assert_eq!((run.until_quit(), run.overflows(Limit::ParticleGroups)), (0, 12));
}

#[test]
fn particles_stay_however_far_their_emitter_goes() {
    let lua = "local it, P = find('It'), ParticleSystem
        assert(P.Burst(it, 1) == 1)
        for i = 1, 3 do it.position = V(0, 0, 900 * i) assert(P.Burst(it, 2) == 2) ticks(1) end
        assert(P.Burst(it, 9) == 3 and P.GetCount(it) == 10) print('far') ticks(20)
        P.Clear(it) assert(P.GetCount() == 0)";
    let emitter = single(json!({"bursts": [], "max_particles": 10}));
    let mut run = boot(&checked(scene(json!({}), emitter), lua), "");
    assert_eq!(spot(&run.until_logged("far").next_picture()), [160, 120, 24]);
    assert_eq!((run.until_quit(), run.limits_met()), (0, &[][..]));
}

#[test]
fn the_ribbon_of_a_fast_emitter_is_whole() {
    let lua = "local it = find('It')
        for i = -40, 40 do it.position = V(1.5 * i, 0, -80) ticks(1) end print('flown') ticks(20)";
    let ribbon =
        json!({"ribbon": true, "rate": 30, "lifetime": 3, "loop": true, "size": 2, "bursts": []});
    let mut run = boot(&checked(scene(json!({}), single(ribbon)), lua), "");
    let picture = run.until_logged("flown").next_picture();
    assert!((80..240).all(|x| (118..122).any(|y| picture.pixel(x, y) != [0; 3])));
    assert_eq!(run.limits_met(), []);
}

#[test]
fn particles_in_a_hidden_room_are_not_drawn() {
    let objects = json!([
        camera(), {"name": "A", "components": {"room": {}}}, {"name": "B", "position": [0, 0, -8], "components": {"room": {}}},
        {"name": "Door", "position": [0, 0, -4], "components": {"portal": {"from": "A", "to": "B", "open": false}}},
        {"position": [0, 0, -8], "components": {"particle_system": single(json!({}))}},
    ]);
    let mut run = boot(
        &checked(
            json!({"objects": objects}),
            "ticks(10) Portal.SetOpen(find('Door'), true) ticks(50)",
        ),
        "",
    );
    assert_eq!(
        (run.frames(5).last_stats().triangles_submitted, run.last_stats().particles_live),
        (0, 1)
    );
    assert_eq!(spot(&run.frames(12).screenshot()), [160, 120, 6]);
}

/// The camera is in the first of five rooms, whose doorways are in line or else in a zigzag. The last
/// two have a fountain each.
fn suite(is_zigzag: bool, lua: &str) -> Project {
    let mut objects = vec![camera()];
    for index in 0..5 {
        let (name, z) = (format!("Room {index}"), -10 * index);
        objects.push(json!({"name": name, "position": [0, 0, z], "components": {"room": {"size": [40, 8, 10]}}}));
        if index > 0 {
            let x = if is_zigzag { [-15, 15][index as usize % 2] } else { 0 };
            let portal = json!({"from": format!("Room {}", index - 1), "to": name, "size": [4, 4]});
            objects.push(json!({"position": [x, 0, z + 5], "components": {"portal": portal}}));
        }
        if index > 2 {
            let fountain =
                json!({"rate": 60, "lifetime": [0.5, 1], "velocity": [0, 2, 0], "size": 0.5});
            objects.push(json!({"name": format!("Fountain {index}"), "position": [0, -1, z], "components": {"particle_system": fountain}}));
        }
    }
    checked(json!({"objects": objects}), lua)
}

#[test]
fn emitters_sleep_only_where_they_cannot_be_seen_and_wake_in_full_flow() {
    let lua = "ticks(220) find('Camera').position = Vector3(0, 0, -36) print('cut') ticks(200)";
    let [(seen, awake), (unseen, asleep)] = [false, true].map(|is_zigzag| {
        let mut run = boot(&suite(is_zigzag, lua), "");
        let frames = &run.until_logged("cut").frames(70).stats()[130..];
        let (before, after) = frames.split_at(80);
        let cycles: u32 = before.iter().map(|it| it.cycles.particles).sum();
        // Nothing is missing in any frame after the cut, and the stream flows on.
        let mut drawn = after.iter().map(|it| it.triangles_drawn).skip_while(|&it| it == 0);
        assert!(drawn.clone().count() > 60 && drawn.all(|it| it > 30), "{after:?}");
        assert!(after.iter().all(|it| (70..110).contains(&it.particles_live)), "{after:?}");
        let (least_drawn, picture) =
            (before.iter().map(|it| it.triangles_drawn).min(), run.screenshot());
        assert!(picture != run.frames(2).screenshot());
        (least_drawn, cycles)
    });
    assert!(seen > Some(60) && unseen == Some(0), "{seen:?}, {unseen:?}");
    assert!(3 * asleep < awake, "{asleep} against {awake}");
}

#[test]
fn a_sleeping_emitter_answers_scripts_and_dies_out_with_its_object() {
    let lua = "ticks(200)
        local third, fourth = find('Fountain 3'), find('Fountain 4')
        assert(ParticleSystem.GetCount(third) > 35)
        ParticleSystem.Stop(third)
        fourth.enabled = false
        ticks(65)
        assert(ParticleSystem.GetCount() == 0)";
    pass(&suite(true, lua), "");
}

#[test]
fn a_mesh_that_is_drawn_first_does_not_move_particles() {
    let emitter = single(json!({"local_offset": [0, 1, 0]}));
    let mut crowded = scene(json!({}), emitter.clone());
    let dark = json!({"position": [1, -1, -3], "scale": 0.2, "components": {"mesh_renderer": {"flat_color": "#000"}}});
    crowded["objects"].as_array_mut().unwrap().push(dark);
    let picture = Project::with_scene(crowded).bake().boot_exe().frames(5).screenshot();
    assert_eq!(spot(&picture), spot(&after(5, emitter)));
}
