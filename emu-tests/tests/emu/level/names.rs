//! Every node can be named in `overrides`.

use emu_tests::json;
use serde_json::Value;

use super::drafts::{cube, draft, holder, passes, with};

fn nodes() -> [Value; 10] {
    let house = |name, x| holder(name, x, [cube("Door-box", 0.0)]);
    [
        cube("Gate-nocol", -12.0),
        cube("Gate-colonly", -10.0),
        cube("Arch", -8.0),
        cube("Arch-colonly", -6.0),
        house("House-col", -4.0),
        house("House.001", -2.0),
        cube("Rock", 0.0),
        cube("Rock", 2.0),
        cube("Cafe\u{301} \"A\\B\" #1.5", 4.0),
        json!({"mesh": 0, "translation": [6, 0, 0]}),
    ]
}

#[test]
fn each_name_reaches_its_own_nodes() {
    let cases: [(&str, &[i32]); 11] = [
        ("Gate", &[-12, -10]),
        ("Gate-nocol", &[-12]),
        ("Gate-colonly", &[-10]),
        ("Arch", &[-8]),
        ("Arch-colonly", &[-6]),
        ("House/Door-box", &[-4]),
        ("House-col/Door", &[-4]),
        ("House.001/Door", &[-2]),
        ("Rock[2]", &[2]),
        ("Caf\u{e9} \"A\\B\" #1.5", &[4]),
        ("node11", &[6]),
    ];
    let levels = cases.iter().enumerate().map(|(index, (name, _))| {
        json!({"prefab": "a.glb", "overrides": {*name: {"tags": [format!("case{index}")]}}})
    });
    let lua = cases.iter().enumerate().map(|(index, (_, places))| {
        let checks =
            (1..).zip(*places).map(|(at, x)| format!("near(it[{at}].world_position.x, {x})"));
        let (count, checks) = (places.len(), Vec::from_iter(checks).join(" "));
        format!("it = GameObject.FindAllWithTag('case{index}') assert(#it == {count}) {checks}\n")
    });
    let lua = format!("local it {}", String::from_iter(lua));
    let project = super::drafts::staged(json!({"children": Vec::from_iter(levels)}), &lua);
    passes(&project.file("a.glb", super::drafts::glb(&nodes())));
}

#[test]
fn a_name_that_several_have_is_refused_with_one_that_works() {
    for (name, cure) in [("Rock", "\"Rock[1]\""), ("Door", "\"House-col/Door-box\"")] {
        let said = draft(&nodes(), json!({name: {}}), "").errors();
        assert!(said.contains("2 of the prefab's objects") && said.contains(cure), "{said}");
    }
}

#[test]
fn a_name_with_a_slash_is_found_as_it_is_written() {
    let nodes = [with(cube("In/Out", 0.0), "children", json!([cube("Knob", 0.0)]))];
    for name in ["In/Out", "In-Out", "In/Out/Knob"] {
        let said = draft(&nodes, json!({name: {"oops": 1}}), "").errors();
        assert!(said.contains("unknown key \"oops\""), "{said}");
    }
}

#[test]
fn the_portal_of_each_instance_joins_that_instance_s_rooms() {
    let volume = |name, x, scale| json!({"name": name, "translation": [x, 0, 0], "scale": scale});
    let house = |name, x| {
        let (room, door) = ([2.0; 3], [0.1, 1.0, 1.0]);
        holder(
            name,
            x,
            [
                volume("Hall-room", -2, room),
                volume("Den-room", 2, room),
                volume("Door-portal", 0, door),
            ],
        )
    };
    passes(&draft(&[house("House", -6.0), house("House.001", 6.0)], json!({}), ""));
}
