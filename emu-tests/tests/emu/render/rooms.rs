//! Rooms and portals.

use emu_tests::levels::RoomGrid;
use emu_tests::staging::{Slides, camera, card};
use emu_tests::{Project, json, keep_picture, scaled};
use serde_json::Value;

/// Every fifth pose is in a doorway. The others are within `REACH` of a room's centre.
const POSES: &str = "function slide(number)
  local camera, x, z = find('Camera'), math.random(0, 2), math.random(0, 1)
  local within = V(math.random() * 2 * REACH - REACH, 0.3 + math.random() * 1.8, math.random() * 2 * REACH - REACH)
  if number % 5 == 0 then x, within.x, within.z = x % 2, 3.9 + math.random() / 5, (x % 2 + z) % 2 == 0 and 2 or -2 end
  camera.position = V(8 * x, 0, 8 * z) + within
  camera.rotation = V(math.random(-30, 30), math.random(360), math.random(-15, 15))
end";

/// Compares pictures with and without portal culling, and the triangles submitted for them.
fn compare_culling(half_wall: f32, poses: u32, most_differences: usize) {
    let script = format!("local REACH = {} {POSES}", RoomGrid::PITCH / 2.0 - half_wall - 0.2);
    let [mut culled, mut whole] = [true, false].map(|culls| {
        let scene = json!({"portal_culling": culls, "objects": [camera(), Slides::object()]});
        let level = RoomGrid { columns: 3, rows: 2, half_wall };
        Slides::new(&Slides::script(level.project(scene, &|_| true), &script))
    });
    let mut submitted = [0, 0];
    for pose in 0..poses {
        let (with, without) = (culled.advance(), whole.advance());
        let differences = with.differences(&without, 0);
        if differences > most_differences {
            keep_picture("portals-off", &without);
            panic!(
                "{differences} differ in pose {pose}: {}",
                keep_picture("portals-on", &with).display()
            );
        }
        submitted[0] += culled.0.last_stats().triangles_submitted;
        submitted[1] += whole.0.last_stats().triangles_submitted;
    }
    // A third, not a half: of six rooms, the view's edges already cut off most, and the camera's
    // own must be drawn. The benchmark's 32 rooms show the saving in a large level.
    assert!(3 * submitted[0] < 2 * submitted[1], "{submitted:?}");
}

#[test]
fn the_picture_with_portal_culling_equals_the_picture_without() {
    compare_culling(RoomGrid::THICK, scaled(100, 600), 0);
}

/// Without culling, a sliver of a hidden room may be sorted in front of a thin wall.
#[test]
fn behind_thin_walls_portal_culling_changes_no_more_than_a_sliver() {
    compare_culling(RoomGrid::THIN, 100, 320 * 240 / 200);
}

/// Rooms A, B and C in a row down −Z, with no walls, and a red card in B and a green one in C.
fn row(first_portal: Value) -> Value {
    let room = |name: &str, z: i32| json!({"name": name, "position": [0, 0, z], "components": {"room": {}}});
    let mut portal = json!({"from": "A", "to": "B"});
    portal.as_object_mut().unwrap().extend(first_portal.as_object().cloned().unwrap());
    let mut ball = card([0.0, 0.5, -2.0], 0.5, json!({"color": "#00f"}));
    (ball["name"], ball["static"]) = ("Ball".into(), false.into());
    json!({"objects": [
        camera(), room("A", 0), room("B", -8), room("C", -16), ball,
        {"name": "Door", "position": [0, 0, -4], "components": {"portal": portal}},
        {"position": [0, 0, -12], "components": {"portal": {"from": "B", "to": "C"}}},
        card([-1.0, -1.0, -8.0], 1.0, json!({"color": "#f00"})), card([0.5, -0.5, -16.0], 1.0, json!({"color": "#0f0"})),
    ]})
}

/// The rooms in sight, and whether red, green and blue show.
fn seen(slides: &mut Slides) -> (u32, [bool; 3]) {
    let picture = slides.advance();
    (
        slides.0.last_stats().rooms_visible,
        [[255, 0, 0], [0, 255, 0], [0, 0, 255]].map(|it| picture.count(it) > 0),
    )
}

#[test]
fn a_closed_portal_hides_the_rooms_behind_it_and_what_has_moved_there() {
    let mut slides = Slides::of(
        row(json!({})),
        |it| it,
        &[
            "",
            "Portal.SetOpen(find('Door'), false) assert(not Portal.IsOpen(find('Door')))",
            "find('Ball').position = V(0, 0.5, -7)",
            "Portal.SetOpen(find('Door'), true)",
            "find('Camera').position = V(3, 0, -1)",
            "find('Camera').position = V(0, 0, 20) Portal.SetOpen(find('Door'), false)",
        ],
    );
    assert_eq!(seen(&mut slides), (3, [true; 3]));
    assert_eq!(seen(&mut slides), (1, [false, false, true]));
    assert_eq!(seen(&mut slides), (1, [false; 3]));
    assert_eq!(seen(&mut slides), (3, [true; 3]));
    assert_eq!(seen(&mut slides).0, 2, "the second opening is not in line with the first");
    assert_eq!(seen(&mut slides), (3, [true; 3]), "a camera in no room sees them all");
}

#[test]
fn a_one_sided_or_disabled_portal_shows_less() {
    let back = "find('Camera').position = V(0, 0, -7) find('Camera').rotation = V(0, 180, 0)";
    for (portal, rooms) in [
        (json!({}), [3, 2]),
        (json!({"two_sided": false}), [3, 1]),
        (json!({"enabled": false}), [1, 1]),
        (json!({"open": false}), [1, 1]),
    ] {
        let mut slides = Slides::of(row(portal.clone()), |it| it, &["", back]);
        assert_eq!([seen(&mut slides).0, seen(&mut slides).0], rooms, "{portal}");
    }
}

#[test]
fn a_renderer_can_name_its_room_and_the_room_of_highest_priority_wins() {
    let mut scene = row(json!({"open": false}));
    scene["objects"][7]["components"]["mesh_renderer"]["renderer_room"] = "A".into();
    assert_eq!(seen(&mut Slides::of(scene.clone(), |it| it, &[""])), (1, [true, false, true]));
    scene["objects"][2]["components"]["room"] =
        json!({"size": [8, 4, 16], "offset": [0, 0, 4], "priority": 1});
    assert!(seen(&mut Slides::of(scene, |it| it, &[""])).1[1], "the camera is in B, which sees C");
}

#[test]
fn the_baker_warns_of_a_stray_portal_and_of_a_room_that_none_reaches() {
    let mut scene = row(json!({}));
    scene["objects"][5]["position"] = json!([30, 0, 0]);
    scene["objects"][6]["components"] = json!({});
    let said = Project::with_scene(scene).bake().diagnostics.to_string();
    assert!(said.contains("touches neither") && said.contains("room \"C\""), "{said}");
}

#[test]
fn a_room_that_a_door_leads_to_needs_no_portal() {
    let room = |name: &str, x: i32| json!({"name": name, "position": [x, 2, 0], "components": {"room": {"size": [8, 4, 8]}}});
    let unreached = |more: Value, door_x: f32, properties: Value, body: &str| {
        let hero = json!({"position": [0, 0.9, 0], "components": {"third_person_controller": {}}});
        let script = json!({"script": "door.lua", "properties": properties});
        let door = json!({"position": [door_x, 1, 0], "components": {"interactable": {}, "lua_behaviour": script}});
        let objects = [room("Hall", 0), room("Study", 8), room("Attic", -8), hero, door, more];
        let project = Project::with_scene(json!({"objects": objects}))
            .file("door.lua", format!("function interact(self, player) {body} end"));
        let said = project.bake().diagnostics.to_string();
        let is_named = |name: &&str| said.contains(&format!("reaches the room \"{name}\""));
        ["Hall", "Study", "Attic"].into_iter().filter(is_named).collect::<Vec<_>>().join(" ")
    };
    let in_study =
        |components| json!({"name": "Inside", "position": [8, 1, 0], "components": components});
    let (prop, none) = (|| in_study(json!({"mesh_renderer": {}})), || json!({}));
    assert_eq!(unreached(prop(), 3.9, none(), "print('locked')"), "Study Attic");
    assert_eq!(unreached(prop(), 1.0, none(), "player.position = Vector3(0, 1, 2)"), "Study Attic");
    for (more, door_x, properties, body) in [
        (
            in_study(json!({"spawn_point": {"spawn_id": "in"}})),
            1.0,
            none(),
            "Player.Respawn(player, 'in')",
        ),
        (prop(), 1.0, none(), "player.position = GameObject.Find('Inside').position"),
        (prop(), 1.0, none(), "player.position = Vector3(7.5, 0.9, -1)"),
        (prop(), 1.0, json!({"to": [7, 1, 0]}), "player.position = self.properties.to"),
        (prop(), 3.9, none(), "player.position = player.position + player.forward * 3"),
    ] {
        assert_eq!(unreached(more, door_x, properties, body), "Attic", "{body}");
    }
}
