//! Skeletal animators, with the generated figure.

use emu_tests::scripted::{Scripted, boot, checked, pass, running};
use emu_tests::staging::{Slides, camera};
use emu_tests::{Limit, Project, json, keep_picture};
use greybox_art::figure;
use serde_json::Value;

fn with_figure(project: Project) -> Project {
    project.file("hero.glb", figure::model(&figure::HERO))
}

fn figure(name: &str, position: [f32; 3], mut animator: Value) -> Value {
    animator["skin"] = "hero.glb".into();
    json!({"name": name, "position": position, "rotation": [0, 180, 0], "components": {"animator": animator}})
}

#[test]
fn clips_play_raise_events_and_carry_what_is_attached() {
    let clips = json!(["idle", {"name": "wave", "source": "interact", "loop": false, "events": [{"time": 0.3, "function": "Reached"}]}]);
    let mut hero = running(
        "ear",
        figure("Hero", [0.0; 3], json!({"clips": clips, "playback_speed": 2, "cross_fade": 0})),
    );
    hero["children"] = json!([{"name": "Torch", "components": {"bone_attachment": {"bone": "Hand.R", "follow_unseen": true}}}]);
    let ear = "function Reached(self, clip) print('reached', clip) end function OnAnimationFinished(self, clip) print('done', clip) end";
    let lua = "ticks(1) local it, torch, A = find('Hero'), find('Torch'), Animator
        assert(A.GetClip(it) == 'idle' and A.GetSpeed(it) == 2) near(A.GetLength(it, 'wave'), 0.6)
        local low = torch.world_position near(low, V(-0.35, 0.76, 0.05), 0.06)
        A.Play(it, 'wave') ticks(9) local high = torch.world_position assert(high.y > 1 and high.z > 0.4, tostring(high))
        ticks(12) assert(not A.IsPlaying(it)) near(A.GetTime(it), 0.6)
        A.SetTime(it, 0.3) A.SetClip(it, 'idle', 0.2) ticks(6)
        assert((torch.world_position - low):Length() > 0.1 and (torch.world_position - high):Length() > 0.1)
        ticks(8) near(torch.world_position, low, 0.05)
        A.Stop(it) local time = A.GetTime(it) ticks(3) assert(A.GetTime(it) == time) A.Resume(it) A.SetSpeed(it, 1) ticks(3) near(A.GetTime(it), time + 0.05)
        fails('no clip', A.Play, it, 'wa' .. 'lk')";
    assert_eq!(
        pass(&with_figure(checked(json!({"objects": [hero]}), lua)).script("ear", ear), ""),
        "reached wave; done wave"
    );
}

#[test]
fn instances_share_their_data_and_keep_their_own_poses() {
    let still = |name, x, clip| {
        figure(name, [x, -1.0, -3.0], json!({"default_clip": clip, "play_on_start": false}))
    };
    let scene = json!({"objects": [camera(), still("A", -1.5, "idle"), still("B", 1.5, "cheer")]});
    let mut slides = Slides::of(
        scene.clone(),
        with_figure,
        &["", "Animator.SetEnabled(find('B'), false)", "find('Camera').rotation = V(0, 180, 0)"],
    );
    let (both, one) = (slides.advance(), slides.advance());
    keep_picture("two-poses", &both);
    assert!(
        one.pixels().all(|(x, y, color)| color == if x < 160 { both.pixel(x, y) } else { [0; 3] })
    );
    let width = |is_left: bool| {
        (0..320)
            .filter(|&x| (x < 160) == is_left && (0..240).any(|y| both.pixel(x, y) != [0; 3]))
            .count()
    };
    assert!(width(false) > width(true) + 10, "the cheering one has its arms out");
    slides.advance();
    assert_eq!(slides.0.last_stats().triangles_submitted, 0);

    let sections = |scene: Value| {
        with_figure(Project::with_scene(scene)).bake().report()["scenes"][0]["sections"].take()
    };
    let (two, single) = (sections(scene), sections(json!({"objects": [still("A", 0.0, "idle")]})));
    assert_eq!((&two["geometry"], &two["motion"]), (&single["geometry"], &single["motion"]));
}

#[test]
fn distance_and_a_budget_simplify_a_skinned_mesh() {
    let submitted = |depth: f32, renderer: Value| {
        let mut hero = figure("A", [0.0, -1.0, -depth], json!({}));
        hero["components"]["mesh_renderer"] = renderer;
        with_figure(Project::with_scene(json!({"objects": [camera(), hero]})))
            .bake()
            .boot_exe()
            .frames(3)
            .last_stats()
            .triangles_submitted
    };
    let whole = submitted(2.0, json!({}));
    assert!((1..whole * 2 / 3).contains(&submitted(20.0, json!({}))));
    assert!((100..=200).contains(&submitted(2.0, json!({"triangle_budget": 200}))));
}

#[test]
fn root_motion_moves_the_object_as_far_as_the_edge_of_the_world() {
    let mut glb = greybox_art::glb::Glb::default();
    let primitive = glb.primitive(&greybox_art::shapes::torus());
    let mesh = glb.add("meshes", json!({"primitives": [primitive]}));
    let node = glb.add("nodes", json!({"mesh": mesh, "name": "Root"}));
    let input = glb.accessor(
        &[0.0_f32, 0.5],
        json!({"type": "SCALAR", "componentType": 5126, "min": [0], "max": [0.5]}),
    );
    let output = glb.accessor(
        &[[0.0_f32; 3], [0.0, 0.0, -1.0]],
        json!({"type": "VEC3", "componentType": 5126}),
    );
    glb.add("animations", json!({"samplers": [{"input": input, "output": output}], "channels": [{"sampler": 0, "target": {"node": node, "path": "translation"}}]}));
    let scene = json!({"objects": [figure("It", [0.0; 3], json!({"root_motion": true}))]});
    let lua = "local it = find('It') ticks(74) near(it.position, V(0, 0, 2.5))
        it.position = V(0, 0, 15999.9) ticks(9) assert(it.position.z == 16000)";
    let mut run = boot(&checked(scene, lua).file("hero.glb", glb.finish(&[node])), "");
    assert_eq!(run.until_quit(), 0);
    assert!(run.overflows(Limit::WorldEdge) > 0);
}

#[test]
fn an_attachment_has_its_own_size_until_a_clip_scales_its_bone() {
    // The arm is stored at its full size, and then shrunk out of sight.
    for stored in [1.0, 0.01] {
        let mut glb = greybox_art::glb::Glb::default();
        let primitive = glb.primitive(&greybox_art::shapes::torus());
        let mesh = glb.add("meshes", json!({"primitives": [primitive]}));
        let hand =
            glb.add("nodes", json!({"mesh": mesh, "name": "Hand", "translation": [1, 0, 0]}));
        let arm =
            glb.add("nodes", json!({"name": "Arm", "children": [hand], "scale": ([stored; 3])}));
        for (name, scale) in [("idle", 1.0_f32), ("grow", 3.0)] {
            let input = glb.accessor(&[0.0_f32], json!({"type": "SCALAR", "componentType": 5126}));
            let output =
                glb.accessor(&[[scale; 3]], json!({"type": "VEC3", "componentType": 5126}));
            glb.add("animations", json!({"name": name, "samplers": [{"input": input, "output": output}], "channels": [{"sampler": 0, "target": {"node": arm, "path": "scale"}}]}));
        }
        let sword = json!({"name": "Sword", "position": [0, 0.6, 0], "scale": 0.4, "components": {"bone_attachment": {"bone": "Hand", "follow_unseen": true}}});
        let hero = json!({"name": "It", "components": {"animator": {"skin": "hero.glb", "cross_fade": 0}}, "children": [sword]});
        let lua = "local sword = find('Sword') ticks(1) near(sword.world_position, V(1, 0.6, 0)) near(sword.scale.x, 0.4, 0.005)
            Animator.Play(find('It'), 'grow') ticks(2) near(sword.world_position, V(3, 1.8, 0)) near(sword.scale.x, 1.2, 0.005)";
        pass(&checked(json!({"objects": [hero]}), lua).file("hero.glb", glb.finish(&[arm])), "");
    }
}

#[test]
fn a_misspelt_clip_or_bone_is_refused_with_a_suggestion() {
    let mut hero = figure("A", [0.0; 3], json!({}));
    hero["children"] = json!([{"components": {"bone_attachment": {"bone": "Hand.r"}}}]);
    let said = with_figure(Project::with_scene(
        json!({"objects": [hero, figure("B", [0.0; 3], json!({"clips": ["wakl"]}))]}),
    ))
    .errors();
    assert!(
        said.contains("did you mean \"Hand.R\"?") && said.contains("did you mean \"walk\"?"),
        "{said}"
    );
}
