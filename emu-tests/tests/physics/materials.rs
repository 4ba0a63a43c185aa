//! What hits say that a surface is made of.

use std::fmt::Write;

use emu_tests::course::Block;
use emu_tests::scripted::{checked, pass};
use emu_tests::{Project, json};
use glam::Vec3;
use serde_json::Value;

const LIBRARY: &str =
    "newmtl grass\nKd 0 1 0\nnewmtl road\nKd 0.3 0.3 0.3\nnewmtl brick\nKd 1 0 0\n";

fn obj(triangles: impl IntoIterator<Item = (&'static str, [Vec3; 3])>) -> String {
    let (mut text, mut current) = (String::from("mtllib level.mtl\n"), "");
    for (material, corners) in triangles {
        if std::mem::replace(&mut current, material) != material {
            writeln!(text, "usemtl {material}").unwrap();
        }
        corners.iter().for_each(|Vec3 { x, y, z }| writeln!(text, "v {x} {y} {z}").unwrap());
        text += "f -3 -2 -1\n";
    }
    text
}

/// A level field of 256 squares with a road along Z, from X = 1 to 3, and a wall at Z = −6.
fn field() -> String {
    let squares = (0..256).flat_map(|index| {
        let at = |x, z| Vec3::new((index / 16 - 8 + x) as f32, 0.0, (index % 16 - 8 + z) as f32);
        let material = if (9..11).contains(&(index / 16)) { "road" } else { "grass" };
        [[at(0, 0), at(0, 1), at(1, 1)], [at(0, 0), at(1, 1), at(1, 0)]].map(|it| (material, it))
    });
    let wall = Block::new([0.0, 1.5, -6.25], [12.0, 3.0, 0.5], [0.0; 3]).triangles();
    obj(squares.chain(wall.into_iter().map(|it| ("brick", it))))
}

fn project(objects: Value, lua: &str) -> Project {
    let chest = Block::new([0.0; 3], [1.0; 3], [0.0; 3]).triangles().into_iter().enumerate();
    checked(json!({"objects": objects}), lua)
        .file("level.mtl", LIBRARY)
        .file("field.obj", field())
        .file(
            "chest.obj",
            obj(chest.map(|(index, it)| (if index < 2 { "road" } else { "brick" }, it))),
        )
}

#[test]
fn each_face_of_a_mesh_tells_its_own_material() {
    let field = |x: i32, kind| json!({"name": "Field", "position": [x, 0, 0], "components": {"collider": {"type": kind, "mesh": "field.obj"}}});
    let objects = json!([field(0, "mesh"), field(40, "auto"), field(80, "auto"),
        {"name": "Walker", "position": [0, 0.9, 0], "components": {"character_controller": {}}},
        {"name": "Ball", "position": [2, 0.5, 4], "static": false, "components": {"collider": {"radius": 0.5}}},
    ]);
    let lua = "local P, C, down, walker = Physics, CharacterController, V(0, -1, 0), find('Walker')
        for left = 0, 80, 40 do
          for x, name in pairs({[-50] = 'grass', [9] = 'grass', [11] = 'road', [29] = 'road', [31] = 'grass'}) do
            for z = -5, 7, 3 do assert(P.Raycast(V(left + x / 10, 1, z), down).material == name) end
            ticks(1)
          end
          assert(P.Raycast(V(left, 1, 0), V(0, 0, -1)).material == 'brick')
        end
        assert(P.SphereCast(V(2, 3, 0), 0.3, down).material == 'road')
        assert(P.OverlapSphere(V(-4, 0, 3), 0.3)[1].material == 'grass')
        assert(P.GetContact(find('Ball'), find('Field')).material == 'road')
        assert(P.GetContact(find('Field'), find('Ball')).material == 'default')
        assert(select(3, C.GetGround(walker)) == 'grass' and not C.GetWall(walker))
        for _ = 1, 20 do C.Move(walker, V(0.1, 0, 0)) ticks(1) end
        assert(select(3, C.GetGround(walker)) == 'road')
        C.Move(walker, V(0, 0, -9)) ticks(1)
        local wall, normal, material = C.GetWall(walker)
        assert(wall.name == 'Field' and material == 'brick') near(normal, V(0, 0, 1))
        C.Move(walker, V(0, 0, 1)) ticks(1) assert(not C.GetWall(walker))";
    let project = project(objects, lua);
    pass(&project, "");
    let faces = &project.bake().report()["scenes"][0]["sections"]["collision_faces"]["records"];
    assert!(faces.as_u64().unwrap() <= 64, "{faces} faces stand for two fields of 524 triangles");
}

#[test]
fn a_collider_is_made_of_what_it_or_its_renderer_or_its_model_says() {
    let cases = [
        (json!({"collider": {}}), "default"),
        (json!({"collider": {"material": "ice"}, "mesh_renderer": {"mesh": "chest.obj"}}), "ice"),
        (json!({"collider": {"mesh": "field.obj", "material": "mud"}}), "mud"),
        (
            json!({"collider": {}, "mesh_renderer": {"material": "old.oak.material.json"}}),
            "old.oak",
        ),
        (json!({"collider": {}, "mesh_renderer": {"material": {"name": "tin"}}}), "tin"),
        (
            json!({"rigid_body": {"use_gravity": false}, "mesh_renderer": {"mesh": "chest.obj"}}),
            "brick",
        ),
        (json!({"collider": {"type": "auto"}, "mesh_renderer": {"mesh": "chest.obj"}}), "brick"),
    ];
    let objects = (0..)
        .zip(&cases)
        .map(|(index, it)| json!({"position": [index * 20, 0, 0], "components": it.0}));
    let lua = "for index = 0, 6 do
          local hit, count = Physics.Raycast(V(index * 20, 2, 0), V(0, -1, 0)), 0
          for _ in pairs(hit) do count = count + 1 end
          hit.a, hit.b, hit.c, hit.d = 1, 2, 3, 4
          assert(count == 5 and hit.point.x == index * 20 and hit.d == 4) print(hit.material)
        end";
    let project = project(objects.collect(), lua).file("old.oak.material.json", "{}");
    assert_eq!(pass(&project, ""), cases.map(|it| it.1).join("; "));
}
