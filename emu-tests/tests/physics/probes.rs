//! Rays that go straight down, and remember the ground that they meet.

use emu_tests::course::{Block, hills, obj};
use emu_tests::scripted::{checked, pass};
use emu_tests::{Project, Simulation, json};

use crate::block;

/// Six pairs of rays cross hills that have roofs, a box, a trigger and a moving crate over them. Each must
/// find what a ray with a very long direction finds, which is cast in the usual way.
fn crossing(ticks: u32) -> Project {
    let roofs = [
        Block::new([-4.0, 0.9, 0.0], [1.3, 0.1, 9.0], [0.0, 20.0, 0.0]),
        Block::new([4.5, 2.2, 1.0], [0.4, 0.1, 12.0], [0.0, -35.0, 0.0]),
        Block::new([0.0, 4.5, -3.0], [9.0, 0.1, 2.0], [0.0; 3]),
        Block::new([-7.0, 5.0, 3.0], [1.0, 0.1, 2.0], [0.0; 3]),
    ];
    let level = [hills(), roofs.iter().flat_map(Block::triangles).collect()].concat();
    let scene = json!({"objects": [
        {"name": "Hills", "components": {"collider": {"mesh": "level.obj"}}},
        block([8.0, 0.6, 0.0], [1.0, 0.2, 7.0]),
        {"position": [-9, 0.7, 0], "components": {"collider": {"size": [1, 0.2, 9], "is_trigger": true}}},
        {"name": "Crate", "position": [1, 0.7, 0], "components": {"collider": {"size": [1, 0.2, 9]}, "spin": {}}},
    ]});
    let lua = format!(
        "local hills, met = find('Hills'), 0
        for tick = 1, {ticks} do
          Collider.SetEnabled(hills, tick % 50 ~= 0)
          for ray = 2, 13 do
            local i, beside = ray // 2, V(0.1, 0.15, -0.05) * (ray % 2)
            local from = beside + V((tick * 0.0731 + i * 4) % 24 - 12, ({{0.5, 1.2, 1.2, 2.6, 3.2, 6}})[i], i * 1.37 - 5)
            local reach, filter = i == 2 and 1.2 or 9, {{triggers = i % 2 == 1}}
            local hit, other = Physics.Raycast(from, V(0, -1, 0), reach, filter), Physics.Raycast(from, V(0, -9000, 0), reach, filter)
            assert(not hit == not other, tostring(from))
            if hit then
              assert(hit.object == other.object and hit.material == other.material, tostring(from))
              near(hit.distance, other.distance, 0.001) near(hit.point, other.point, 0.001) near(hit.normal, other.normal, 0.001)
              met = met + 1
            end
          end
          ticks(1)
        end
        print(met > {ticks} * 8)"
    );
    checked(scene, &lua).file("level.obj", obj(&level))
}

#[test]
fn a_ray_that_remembers_its_ground_finds_what_any_ray_does() {
    assert_eq!(pass(&crossing(40), ""), "true");
    let project = crossing(1000);
    assert_eq!(project.bake().report()["scenes"][0]["sections"]["probes"]["records"], 32);
    assert_eq!(Simulation::new(&project).ticks(1000).log(), "");
}
