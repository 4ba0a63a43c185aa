//! Levels of detail, triangle budgets, shared meshes and a full packet buffer.

use emu_tests::scripted::{Scripted, running};
use emu_tests::staging::camera;
use emu_tests::{Baked, Project, json};
use greybox_art::{glb, shapes};
use serde_json::Value;

fn tori(mut scene: Value, places: &[[f32; 3]], mut renderer: Value) -> Baked {
    renderer["mesh"] = "torus.glb".into();
    let tori = places
        .iter()
        .map(|place| json!({"position": place, "components": {"mesh_renderer": renderer}}));
    scene["objects"] = tori.chain([running("count", camera())]).collect();
    let count = "local kept = {} for i = 1, 500 do kept[i] = i end
        function Update() for i = 1, 500, 7 do assert(kept[i] == i) end end";
    Project::with_scene(scene)
        .file("torus.glb", glb::model(&[shapes::torus()]))
        .script("count", count)
        .bake()
}

#[test]
fn distance_and_a_budget_each_take_triangles_away_and_keep_the_shape() {
    let look = |depth: f32, renderer: Value| {
        let mut run = tori(json!({}), &[[0.0, 0.0, -depth]], renderer).boot_exe();
        (
            run.frames(3).last_stats().triangles_submitted,
            run.screenshot().count_where(|it| it != [0; 3]) as f32,
        )
    };
    assert_eq!(look(2.5, json!({})).0, 1024);
    for (depth, renderer, most) in
        [(14.0, json!({}), 400), (2.5, json!({"triangle_budget": 200, "lod": false}), 200)]
    {
        let (whole, reduced) = (look(depth, json!({"lod": false})), look(depth, renderer));
        assert!(
            whole.0 == 1024 && reduced.0 <= most && reduced.1 > 0.8 * whole.1,
            "{whole:?} {reduced:?}"
        );
    }
}

#[test]
fn copies_of_a_mesh_share_its_data_and_those_out_of_view_cost_no_triangles() {
    let places: Vec<_> = (0..20).map(|index| [0.0, 0.0, 4.0 * index as f32 - 3.0]).collect();
    let [one, many] =
        [&places[..2], &places].map(|places| tori(json!({}), places, json!({"lod": false})));
    let bytes = |game: &Baked| {
        game.report()["scenes"][0]["sections"]["geometry"]["bytes"].as_u64().unwrap()
    };
    // Not equal, since the order of a mesh's faces depends on where its copies stand.
    assert!(bytes(&many) <= bytes(&one), "{} {}", bytes(&many), bytes(&one));
    assert!((1024..2048).contains(&many.boot_exe().frames(3).last_stats().triangles_submitted));
}

#[test]
fn a_full_packet_buffer_drops_the_farthest_counts_them_and_corrupts_nothing() {
    let places = [[-4.0, 0.0, -5.0], [0.0, 0.0, -7.0], [3.5, 0.0, -9.0], [9.0, 0.0, -11.0]];
    let [mut roomy, mut tight] = [256, 18].map(|kib| {
        tori(json!({"packet_buffer_kib": kib}), &places, json!({"lod": false})).boot_exe()
    });
    let (whole, cut) = (roomy.frames(5).screenshot(), tight.frames(60).screenshot());
    assert_eq!(roomy.last_stats().triangles_dropped, 0);
    assert!(tight.last_stats().triangles_dropped >= 2048, "{:?}", tight.last_stats());
    assert!(cut.pixels().all(|(x, y, color)| if x < 120 {
        color == whole.pixel(x, y)
    } else {
        x < 186 || color == [0; 3]
    }));
    assert!(whole.pixels().any(|(x, _, color)| x > 240 && color != [0; 3]));
}

#[test]
fn a_heavy_view_gives_up_distant_detail_to_hold_the_frame_rate() {
    let place = |index: i32| {
        let (column, depth) = ((index % 7 - 3) as f32, 12.0 + 2.0 * (index / 7) as f32);
        [column * depth / 3.0, 0.25 * depth * (index / 7 - 2) as f32, -depth]
    };
    let places: Vec<_> = (0..35).map(place).collect();
    let [any, thirty, sixty] = [0, 30, 60].map(|rate| {
        let scene = json!({"frame_rate": rate, "packet_buffer_kib": 256});
        let mut run = tori(scene, &places, json!({})).boot_exe();
        let counts: Vec<_> =
            run.frames(12).stats().iter().map(|it| it.triangles_submitted).collect();
        assert!(counts.iter().all(|&it| it == counts[0]), "it goes by the view alone: {counts:?}");
        (counts[0], run.screenshot().count_where(|it| it != [0; 3]), run.last_stats().vblanks)
    });
    assert!(
        any.0 > 12_000 && thirty.0 < 10_000 && sixty.0 < thirty.0 * 2 / 3,
        "{any:?} {thirty:?} {sixty:?}"
    );
    assert!(sixty.1 > any.1 * 9 / 10, "{any:?} {sixty:?}");
    assert!(any.2 > thirty.2 && thirty.2 <= 2 && sixty.2 == 1, "{any:?} {thirty:?} {sixty:?}");
}

#[test]
fn a_light_view_keeps_its_detail_at_any_frame_rate() {
    let [any, sixty] = [0, 60].map(|rate| {
        let game =
            tori(json!({"frame_rate": rate}), &[[0.0, 0.0, -3.0], [5.0, 0.0, -9.0]], json!({}));
        game.boot_exe().frames(3).screenshot()
    });
    assert_eq!(any.differences(&sixty, 0), 0);
}
