//! Patrols, chases, flights and perception, on the console.

use emu_tests::json;
use emu_tests::scripted::{Scripted, checked, pass, running};
use serde_json::Value;

use super::{agent, block, marked, yard};

const EAR: &str = "function OnActivityChanged(self, activity) print(activity) end function OnCatch(self, other) print('caught', other.name) end
    function OnSee(self, other) print('sees', other.name) end function OnLoseSight(self, other) print('lost', other.name) end
    function OnForget(self, other) print('forgot', other.name) end
    function OnHear(self, point, source) print('hears', math.floor(point.x + 0.5), source and source.name) end";

fn play(scene: Value, lua: &str, input: &str) -> String {
    pass(&checked(scene, lua).script("ear", EAR), input)
}

fn player(position: [f32; 3]) -> Value {
    json!({"name": "Player", "position": position, "components": {"player_motor": {"acceleration": 0}}})
}

#[test]
fn a_patrol_loops_goes_back_and_forth_or_ends() {
    for (mode, stops) in
        [("loop", "1; 2; 3; 1; 2"), ("ping_pong", "1; 2; 3; 2; 1"), ("once", "1; 2; 3")]
    {
        let patrol = json!({"stops": [[1, 0, 0], "Post", [3, 0, 0]], "mode": mode, "dwell_seconds": 0.2, "speed": 12});
        let more = [
            running("stops", agent("A", [0.0; 3], json!({"patrol": patrol}))),
            json!({"name": "Post", "position": [2, 0, 1]}),
        ];
        let lua = "local count = 0 function OnArrived(self) print(math.floor(self.position.x + 0.5)) count = count + 1 if count == 5 then Application.Quit() end end";
        assert_eq!(
            pass(&checked(yard(json!({}), &more), "ticks(170)").script("stops", lua), ""),
            stops
        );
    }
}

#[test]
fn a_guard_patrols_sees_the_player_chases_loses_them_and_returns() {
    let guard = json!({"patrol": {"stops": [[-3, 0, 0], [3, 0, 0]], "speed": 3}, "chase": {"speed": 2}, "perceiver": {"memory_seconds": 1, "hearing_range": 0}});
    let more = [
        running("ear", agent("Guard", [0.0; 3], guard)),
        player([8.0, 0.9, 0.0]),
        marked(block([6.0, 1.5, -1.5], [6.0, 3.0, 0.4]), "Wall", "obstacle"),
    ];
    let lua = "local guard, player = find('Guard'), find('Player')
        local function till(activity) repeat ticks(1) until NavMesh.GetActivity(guard) == activity end
        till('patrol') till('chase') assert(guard.forward.x > 0 and Perception.CanSee(guard, player))
        ticks(150) assert(guard.position.x > 1 and NavMesh.GetSpeed(guard) < 2.1)
        player.position = V(8, 0.9, -3) ticks(30)
        local who, where = Perception.Recall(guard) assert(who == player) near(where, V(8, 0.9, 0), 0.05)
        till('patrol') assert(not Perception.Recall(guard)) Perception.SetHidden(player, true)
        repeat ticks(1) until guard.position.x < -2.9";
    assert_eq!(
        play(yard(json!({}), &more), lua, ""),
        "patrol; sees Player; chase; lost Player; forgot Player; patrol"
    );
}

#[test]
fn without_a_perceiver_a_chase_goes_by_distance_and_ends_at_home() {
    let more = [
        running("ear", agent("Dog", [0.0; 3], json!({"chase": {"range": 4, "give_up_range": 5}}))),
        player([5.0, 0.9, 0.0]),
    ];
    let lua = "local dog, player = find('Dog'), find('Player') ticks(20) near(dog.position, V())
        player.position = V(3, 0.9, 0) ticks(50) near(dog.position.x, 2.2, 0.3)
        NavMesh.Stop(dog) player.position = V(9, 0.9, 0) ticks(20) assert(dog.position.x > 1.5) NavMesh.Resume(dog)
        ticks(60) near(dog.position, V(), 0.1)";
    assert_eq!(play(yard(json!({}), &more), lua, ""), "chase; caught Player; return; idle");
}

#[test]
fn a_coward_flees_until_it_is_safe() {
    let more = [
        running(
            "ear",
            agent("Rat", [7.0, 0.0, 0.0], json!({"flee": {"range": 3, "safe_range": 7}})),
        ),
        player([5.0, 0.9, 0.0]),
    ];
    let lua = "local rat, gap = find('Rat') repeat ticks(1) gap = (rat.position - V(5, 0, 0)):Length() assert(gap > 1.9) until NavMesh.GetActivity(rat) == 'return'
        assert(gap > 6)";
    assert_eq!(play(yard(json!({}), &more), lua, ""), "flee; return");
}

#[test]
fn sight_has_a_cone_and_a_range_and_hearing_has_neither() {
    let guard = running(
        "ear",
        json!({"name": "Guard", "components": {"perceiver": {"field_of_view": 90, "sight_range": 6, "interval": 0, "memory_seconds": 0.1}}}),
    );
    let lua = "local guard, player = find('Guard'), find('Player')
        local function sees(x, z) player.position = V(x, 0.9, z) ticks(2) return Perception.CanSee(guard, player) end
        assert(not sees(3, -2) and not sees(0, -7) and sees(2, -3))
        Perception.SetSightRange(guard, 2) assert(not sees(2, -3)) Perception.Forget(guard) assert(not Perception.Recall(guard, player))
        Perception.MakeNoise(V(9, 0, 0), 5) Perception.MakeNoise(V(4, 0, 0), 5) sees(-2, 3) ticks(40)
        Perception.SetEnabled(guard, false) Perception.MakeNoise(V(4, 0, 0), 5)";
    let log = play(
        yard(json!({}), &[guard, player([0.0, 0.9, 9.0])]),
        lua,
        "15 down; 20 down circle; 25",
    );
    assert_eq!(log, "sees Player; lost Player; hears 4 nil; hears -2 Player; forgot Player");
}

#[test]
fn factions_decide_who_is_noticed_and_who_is_hunted() {
    let someone = |name: &str, x: i32| json!({"name": name, "position": [x, 1, -4], "components": {"perceivable": {"faction": name}}});
    let guard = running(
        "ear",
        agent("Guard", [0.0; 3], json!({"perceiver": {"faction": "guards"}, "chase": {}})),
    );
    let mut scene = yard(
        json!({}),
        &[
            guard,
            someone("guards", -2),
            someone("cooks", -1),
            someone("deer", 0),
            someone("thieves", 2),
        ],
    );
    scene["factions"] = json!([{"name": "guards", "hostile": ["thieves"], "friendly": ["cooks"]}]);
    assert!(play(scene, "ticks(70)", "").starts_with("sees deer; sees thieves; chase; "));
}

#[test]
fn a_chase_that_was_interrupted_catches_a_standing_target_again() {
    let more = [
        running("ear", agent("Wolf", [0.0; 3], json!({"chase": {"catch_distance": 2}}))),
        player([1.5, 0.9, 0.0]),
    ];
    let lua = "local wolf = find('Wolf') ticks(20)
        print('idly') NavMesh.Resume(wolf) ticks(9)
        print('stop') NavMesh.Stop(wolf) ticks(9) print('resume') NavMesh.Resume(wolf) ticks(9)
        print('at once') NavMesh.Stop(wolf) NavMesh.Resume(wolf) ticks(9)
        print('switch') NavMesh.SetEnabled(wolf, false) NavMesh.SetEnabled(wolf, true) ticks(9)
        print('errand') NavMesh.SetDestination(wolf, V(0.3, 0, 0.4)) ticks(60)";
    let again =
        ["stop; resume", "at once", "switch", "errand"].map(|it| format!("{it}; caught Player"));
    assert_eq!(
        play(yard(json!({}), &more), lua, ""),
        format!("chase; caught Player; idly; {}", again.join("; "))
    );
}

#[test]
fn someone_whose_feet_are_in_the_ground_is_seen() {
    let guard = running("ear", json!({"name": "Guard", "components": {"perceiver": {}}}));
    let trunk = json!({"position": [0, 0.9, 0], "scale": [0.5, 1.8, 0.5], "components": {"mesh_renderer": {}}});
    let wader = json!({"name": "Wader", "position": [0, -0.2, -4], "children": [trunk], "components": {"perceivable": {}}});
    assert_eq!(play(yard(json!({}), &[guard, wader]), "ticks(20)", ""), "sees Wader");
}
