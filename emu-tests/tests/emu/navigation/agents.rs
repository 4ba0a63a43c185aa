//! Agents that scripts steer, on the console.

use emu_tests::course::Block;
use emu_tests::scripted::{Scripted, boot, checked, pass, running};
use emu_tests::{Limit, json};

use super::{agent, block, marked, yard};

const EAR: &str =
    "function OnArrived(self, status) print(self.name, status) self.is_there = true end";
/// `go` sends an agent somewhere, and calls `each` in every tick until it has arrived.
const GO: &str = "local N = NavMesh local function go(it, point, each) it.is_there = false N.SetDestination(it, point)
    local count = 0 repeat ticks(1) count = count + 1 if each then each(it.position) end until it.is_there return count end ";

fn walk(scene: serde_json::Value, lua: &str) -> String {
    pass(&checked(scene, &format!("{GO}{lua}")).script("ear", EAR), "")
}

#[test]
fn an_agent_walks_under_a_bridge_and_then_over_it() {
    let mut more = vec![
        block([0.0, 2.3, 0.0], [6.0, 0.2, 3.0]),
        running("ear", agent("A", [0.0, 0.0, 6.0], json!({}))),
    ];
    more.extend((0..12).map(|step| {
        block(
            [-7.6 + 0.4 * step as f32, 0.1 * (step + 1) as f32, 0.0],
            [0.4, 0.2 * (step + 1) as f32, 3.0],
        )
    }));
    more.push(Block::new([5.33, 1.11, 0.0], [5.37, 0.2, 3.0], [0.0, 0.0, -26.57]).object());
    let lua = "local it, under, over = find('A')
        go(it, V(0, 0, -6), function(p) near(p.x, 0) near(p.y, 0) under = under or math.abs(p.z) < 0.2 end)
        near(it.forward, V(0, 0, -1)) go(it, V(-9, 0, 0))
        go(it, V(0, 2.4, 0), function(p) if p.x > -7.5 then near(p.y, math.min((p.x + 8) / 2, 2.4), 0.3) end end)
        near(it.position, V(0, 2.4, 0), 0.1) near(it.forward, V(1, 0, 0), 0.1)
        go(it, V(9, 0, 0), function(p) if p.x > 3.2 and p.x < 7.5 then near(p.y, (7.8 - p.x) / 2, 0.15) end end)
        assert(under) near(it.position, V(9, 0, 0), 0.1)";
    assert_eq!(walk(yard(json!({}), &more), lua), "A complete; A complete; A complete; A complete");
}

#[test]
fn speed_acceleration_stopping_distance_and_turning_are_obeyed() {
    let settings =
        json!({"speed": 4, "acceleration": 8, "stopping_distance": 1, "rotate_to_velocity": false});
    let lua = "local it = find('A') assert(N.GetStatus(it) == 'none')
        N.SetDestination(it, V(8, 0, 0)) assert(N.GetStatus(it) == 'pending') ticks(16)
        near(N.GetSpeed(it), 2, 0.15) assert(N.GetStatus(it) == 'complete') ticks(30) near(N.GetSpeed(it), 4)
        near(N.GetRemainingDistance(it), 8 - it.position.x, 0.1)
        local slowest = 4 go(it, V(8, 0, 0), function() slowest = math.min(slowest, N.GetSpeed(it)) end)
        assert(slowest < 1) near(it.position.x, 7, 0.05) near(it.position.y, 0.5) near(it.forward, V(0, 0, -1))
        N.SetSpeed(it, 1) N.SetStoppingDistance(it, 0) N.SetDestination(it, V()) ticks(30) near(N.GetSpeed(it), 1)
        N.SetEnabled(it, false) local x = it.position.x ticks(5) assert(it.position.x == x) N.SetEnabled(it, true)
        it.position = V(0, 0.5, 0.5) ticks(50) near(it.position, V(0, 0.5, 0))
        N.SetDestination(it, V(8, 0, 0)) ticks(9) N.Stop(it) x = it.position.x ticks(5) assert(it.position.x == x)";
    walk(
        yard(
            json!({}),
            &[running("ear", agent("A", [0.0, 0.5, 0.0], json!({"nav_mesh_agent": settings})))],
        ),
        lua,
    );
}

#[test]
fn a_door_blocks_paths_until_it_opens() {
    let mut more = [-5.5, 5.5]
        .map(|x| marked(block([x, 1.0, 0.0], [9.0, 2.0, 0.4]), "Wall", "obstacle"))
        .to_vec();
    more.extend([
        marked(block([0.0, 1.0, 0.0], [2.0, 2.0, 0.4]), "Door", "door"),
        running("ear", agent("A", [3.0, 0.0, 4.0], json!({}))),
    ]);
    let lua = "local it, door, goal = find('A'), find('Door'), V(3, 0, -4)
        assert(N.IsBlocked(door) and not N.CanWalk(V(0, 0, 4), V(0, 0, -4)))
        go(it, goal) near(it.position, V(3, 0, 0.6), 0.1) go(it, goal)
        N.SetBlocked(door, false) it.is_there = false repeat ticks(1) until it.is_there near(it.position, goal, 0.1)
        local corners, status = N.FindPath(V(3, 0, 4), goal, it) assert(#corners == 4 and status == 'complete') near(corners[2], V(0.6, 0, 0.6), 0.05)
        assert(N.CanWalk(V(0, 0, 4), V(0, 0, -4), find('Surface')))
        local is_clear, stop = N.CanWalk(V(3, 0, 4), goal) assert(not is_clear) near(stop, V(3, 0, 0.6), 0.05)
        near(N.NearestPoint(V(3, 0, 0.1)), V(3, 0, 0.6), 0.05) assert(not N.NearestPoint(V(30, 0, 0), 5))";
    assert_eq!(walk(yard(json!({}), &more), lua), "A partial; A unreachable; A complete");
}

#[test]
fn an_agent_walks_off_a_ledge_without_passing_through_it() {
    let ledge = json!({"position": [0, 2, 0], "components": {"collider": {"size": [2, 1, 2], "is_trigger": true}}});
    let more = [
        block([0.0, 1.0, -5.0], [20.0, 2.0, 10.0]),
        marked(ledge, "Ledge", "walk_off"),
        running("ear", agent("A", [0.0, 2.0, -3.0], json!({}))),
    ];
    let lua = "go(find('A'), V(0, 0, 4), function(p) assert(p.z > -0.15 or p.y > 1.99) end) near(find('A').position, V(0, 0, 4), 0.1)";
    assert_eq!(walk(yard(json!({}), &more), lua), "A complete");
}

#[test]
fn agents_keep_apart_as_they_pass_and_as_they_gather() {
    let places = [[-4.0, 0.0, 0.0], [4.0, 0.0, 0.0], [0.0, 0.0, 4.0], [0.0, 0.0, -4.0]];
    let agents = ["A", "B", "C", "D"]
        .into_iter()
        .zip(places)
        .map(|(name, at)| running("ear", agent(name, at, json!({"nav_mesh_agent": {}}))));
    let lua = "local all = {find('A'), find('B'), find('C'), find('D')}
        local function apart(least) for i = 1, 3 do for j = i + 1, 4 do assert((all[i].position - all[j].position):Length() > least) end end end
        N.SetDestination(all[2], V(-4, 0, 0)) go(all[1], V(4, 0, 0), function() apart(0.35) end) ticks(30)
        for _, it in ipairs(all) do N.SetDestination(it, V()) end
        ticks(220) apart(0.65) for _, it in ipairs(all) do assert(it.position:Length() < 1.6) end";
    assert_eq!(walk(yard(json!({}), &Vec::from_iter(agents)), lua).matches("complete").count(), 6);
}

#[test]
fn a_character_that_is_held_up_plans_again_and_goes_on() {
    let mut crate_ = block([0.0, 1.0, 0.0], [6.0, 2.0, 1.0]);
    (crate_["name"], crate_["static"]) = ("Crate".into(), false.into());
    let walker = running("ear", agent("A", [0.0, 0.9, 2.0], json!({"character_controller": {}})));
    let lua = "local it = find('A') N.SetDestination(it, V(0, 0, -3)) ticks(100) near(it.position.z, 0.87, 0.05)
        find('Crate').enabled = false repeat ticks(1) until it.is_there near(it.position, V(0, 0.9, -3), 0.1)";
    assert_eq!(walk(yard(json!({}), &[crate_, walker]), lua), "A complete");
}

#[test]
fn agents_keep_to_their_own_surfaces_and_drive_their_animations() {
    let mut more = [-5.3, 5.3]
        .map(|x| marked(block([x, 1.0, 0.0], [9.4, 2.0, 0.4]), "Wall", "obstacle"))
        .to_vec();
    let state = |name: &str| json!({"name": name, "duration": 1});
    let mut small = running("ear", agent("Small", [0.0, 0.0, 3.0], json!({"player_animator": {}})));
    small["children"] = json!([{"name": "Body", "components": {"transform_animator": {"states": (["idle", "run"].map(state))}}}]);
    more.extend([
        json!({"name": "Wide", "components": {"nav_mesh_surface": {"agent_radius": 1, "prune_islands": true}}}),
        small,
        running("ear", agent("Large", [0.0, 0.0, 7.0], json!({"nav_mesh_agent": {"surface": "Wide", "speed": 8}}))),
    ]);
    let lua = "local ran go(find('Small'), V(0, 0, -5), function() ran = ran or TransformAnimator.GetState(find('Body')) == 'run' end)
        go(find('Large'), V(0, 0, -5)) assert(ran and TransformAnimator.GetState(find('Body')) == 'idle')";
    assert_eq!(walk(yard(json!({}), &more), lua), "Small complete; Large partial");
}

/// A corridor that winds to and fro between 40 walls, with an agent at its start.
fn winding(search_cycles: u32) -> serde_json::Value {
    let mut objects = vec![
        block([0.0, -0.5, 41.0], [8.0, 1.0, 84.0]),
        json!({"components": {"nav_mesh_surface": {}}}),
        running("ear", agent("A", [0.0, 0.0, 0.5], json!({}))),
    ];
    let wall =
        |row: i32| block([[-1.5, 1.5][row as usize % 2], 1.0, 2.0 * row as f32], [5.0, 2.0, 0.2]);
    objects.extend((1..=40).map(wall));
    json!({"objects": objects, "path_search_cycles": search_cycles})
}

#[test]
fn a_path_has_any_number_of_corners_and_arrives_while_a_script_searches_too() {
    let lua = "local it, goal = find('A'), V(0, 0, 82)
        local corners, status = N.FindPath(it.position, goal)
        assert(status == 'complete' and #corners > 64, #corners) near(corners[#corners], goal, 0.1)
        local length = 0
        for i = 2, #corners do length = length + (corners[i] - corners[i - 1]):Length() end
        N.SetDestination(it, goal)
        for _ = 1, 4 do ticks(1) N.FindPath(V(0, 0, 0.5), V(1, 0, 0.5)) end
        assert(N.GetStatus(it) == 'complete') near(N.GetRemainingDistance(it), length, length / 20)";
    walk(winding(26_000), lua);
}

#[test]
fn a_long_wait_for_a_path_is_counted() {
    let lua = "NavMesh.SetDestination(find('A'), V(0, 0, 82))
        for _, it in ipairs(GameObject.FindAllWithTag('more')) do NavMesh.SetDestination(it, V(0, 0, 82)) end
        ticks(70)";
    for (search_cycles, is_late) in [(5000, true), (200_000, false)] {
        let mut scene = winding(search_cycles);
        let more = [-2.0, -1.0, 1.0, 2.0].map(|x| {
            let mut other = agent("B", [x, 0.0, 0.5], json!({}));
            other["tags"] = json!(["more"]);
            other
        });
        scene["objects"].as_array_mut().unwrap().extend(more);
        let mut run = boot(&checked(scene, lua).script("ear", EAR), "");
        assert_eq!((run.until_quit(), run.overflows(Limit::PathSearch) > 0), (0, is_late));
    }
}

#[test]
fn an_agent_at_full_speed_obeys_at_once_in_any_tick() {
    let lua = "local it = find('A')
        for phase = 0, 3 do
            it.position = V(-8, 0, 0) N.SetSpeed(it, 6) N.SetDestination(it, V(8, 0, 0))
            ticks(20 + phase)
            local before = it.position
            ticks(1) near(it.position - before, V(0.1, 0, 0), 0.002)
            it.position = it.position + V(0, 0, 0.25) before = it.position
            ticks(1) near(it.position - before, V(0.1, 0, 0), 0.01)
            ticks(8) N.SetSpeed(it, 3) before = it.position
            ticks(1) near((it.position - before):Length(), 0.05, 0.002)
            ticks(8) N.Stop(it) before = it.position
            ticks(2) near(it.position, before, 0.001)
            N.SetDestination(it, V(-8, 0, 0)) ticks(20) it.position = V(50, 0, 0)
            ticks(9) near(it.position, V(50, 0, 0))
        end";
    walk(yard(json!({}), &[agent("A", [0.0; 3], json!({}))]), lua);
}
