//! Sweep and prune against all pairs.

use std::collections::BTreeSet;

use emu_tests::{Project, Simulation, json, scaled};
use glam::Vec3;
use greybox_pack::ObjectId;
use greybox_pack::math::{Angle, Quat};
use greybox_physics::Physics;
use greybox_physics::records::collider::{ColliderFlags, ColliderId, Touch};
use proptest::prelude::*;

const DYNAMIC: u16 = 24;
const STATIC: u16 = 10;

type Pairs = BTreeSet<[ColliderId; 2]>;

#[derive(Clone, Debug)]
enum Change {
    Nudge(u16, [f32; 3]),
    Leap(u16, [f32; 3]),
    Turn(u16, i32),
    Switch(u16, bool),
    /// As a pool does it: like another object.
    Spawn(u16, u16),
}

fn change() -> impl Strategy<Value = Change> {
    let within = |reach: f32| prop::array::uniform3(-reach..reach);
    prop_oneof![
        8 => (0..DYNAMIC, within(0.5)).prop_map(|(it, by)| Change::Nudge(it, by)),
        4 => (0..DYNAMIC, within(3.0)).prop_map(|(it, to)| Change::Leap(it, to)),
        1 => (0..DYNAMIC, within(2000.0)).prop_map(|(it, to)| Change::Leap(it, to)),
        2 => (0..DYNAMIC, any::<i32>()).prop_map(|(it, by)| Change::Turn(it, by)),
        6 => (0..DYNAMIC + STATIC, any::<bool>()).prop_map(|(it, on)| Change::Switch(it, on)),
        2 => (0..DYNAMIC, 0..DYNAMIC / 3).prop_map(|(it, like)| Change::Spawn(it, like * 3 + it % 3)),
    ]
}

fn apply(it: &mut Simulation, change: &Change) {
    match *change {
        Change::Nudge(object, by) => {
            let from = it.position(object);
            it.place(object, from + Vec3::from(by));
        }
        Change::Leap(object, to) => it.place(object, to.into()),
        Change::Turn(object, by) => it
            .game
            .scene
            .objects
            .set_rotation(ObjectId(object), Quat::from_yaw_pitch(Angle(by), Angle(by << 8))),
        Change::Switch(object, on) => it.game.scene.objects.set_enabled(ObjectId(object), on),
        Change::Spawn(object, like) => {
            it.game.physics.reset(ObjectId(object), ObjectId(like));
            it.game.scene.objects.set_enabled(ObjectId(object), true);
        }
    }
}

fn scene(places: &[[f32; 3]], sweep_capacity: u16, max_contacts: u32) -> Simulation {
    let object = |(index, place): (u16, &[f32; 3])| {
        let shapes = [
            json!({"size": [1.5, 1, 0.7]}),
            json!({"radius": 0.8}),
            json!({"radius": 0.4, "height": 2}),
        ];
        let mut components = json!({"collider": shapes[usize::from(index % 3)]});
        components["collider"]["is_trigger"] = (index % 5 == 0).into();
        components["collider"]["meets_static"] = true.into();
        components["collider"]["layer"] = (index % 4).into();
        components["collider"]["collides_with"] =
            if index % 7 == 0 { json!([0, 1]) } else { json!(null) };
        if index < DYNAMIC {
            components["lua_behaviour"] = json!({"script": "ear.lua"});
        }
        json!({"position": place, "components": components})
    };
    let physics = json!({"sweep_capacity": sweep_capacity, "max_contacts": max_contacts});
    let scene =
        json!({"physics": physics, "objects": Vec::from_iter((0..).zip(places).map(object))});
    Simulation::new(&Project::with_scene(scene).file("ear.lua", "function OnCollisionEnter() end"))
}

/// Takes a step, checks it against every pair in turn, and gives what scripts would hear of.
fn step(it: &mut Simulation, has_room: bool) -> Vec<Touch> {
    let (Physics { colliders, sweep, touches, .. }, objects) =
        (&mut it.game.physics, &mut it.game.scene.objects);
    colliders.sync(objects);
    touches.review(colliders, objects);
    let mut visited = Pairs::new();
    let count = sweep.find_pairs(colliders, &mut |colliders, pair| {
        assert!(visited.insert(pair), "{pair:?} came twice");
        colliders.rouse(pair, objects);
        touches.offer(colliders, objects, pair);
    });

    let all =
        (0..DYNAMIC).flat_map(|a| (a + 1..DYNAMIC + STATIC).map(move |b| [a, b].map(ColliderId)));
    let records = |pair: &[ColliderId; 2]| pair.map(|id| *colliders.get(id));
    let meeting: Pairs = all
        .filter(|pair| {
            let [a, b] = records(pair);
            (a.flags & b.flags).contains(ColliderFlags::LIVE)
                && a.layer & b.mask != 0
                && b.layer & a.mask != 0
        })
        .collect();
    let overlap = |pair: &&[ColliderId; 2]| {
        records(pair)[0].bounds.window().overlaps(&records(pair)[1].bounds)
    };
    let has_changed = |pair: &&[ColliderId; 2]| {
        records(pair).iter().any(|it| it.flags.contains(ColliderFlags::CHANGED))
    };
    assert_eq!(count as usize, visited.len());
    assert_eq!(visited, meeting.iter().filter(overlap).filter(has_changed).copied().collect());
    if has_room {
        // Whatever really overlaps is known, without help from the bounds.
        for pair @ [a, b] in meeting {
            let zero = Default::default();
            let touch = greybox_physics::collision::contact::between(
                &colliders.posed(a, objects),
                &colliders.posed(b, objects),
                zero,
                zero,
            );
            let is_known = touches.current().iter().any(|it| it.pair == pair);
            assert!(is_known || touch.is_none(), "{pair:?} was missed");
        }
    }
    colliders.settle();
    touches.current().to_vec()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: scaled(40, 600), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_sweep_finds_what_all_pairs_does_through_moves_spawns_removals_and_overflow(
        places in prop::collection::vec(prop::array::uniform3(-3.0_f32..3.0), usize::from(DYNAMIC + STATIC)),
        tight in DYNAMIC / 2..DYNAMIC,
        max_contacts in prop::sample::select(vec![6, 1000]),
        steps in prop::collection::vec(prop::collection::vec(change(), 0..32), 40),
    ) {
        let mut worlds = [DYNAMIC, tight, 0].map(|capacity| scene(&places, capacity, max_contacts));
        for changes in &steps {
            let [roomy, tight, none] = worlds.each_mut().map(|it| {
                changes.iter().for_each(|change| apply(it, change));
                step(it, max_contacts > 6)
            });
            prop_assert_eq!(&roomy, &none);
            prop_assert_eq!(&tight, &none);
            prop_assert!(!worlds[0].game.physics.sweep.is_overfull());
        }
    }
}

#[test]
fn a_sweep_that_has_overflowed_recovers_when_there_is_room() {
    let places = Vec::from_iter((0..DYNAMIC + STATIC).map(|it| [f32::from(it) * 0.6, 0.0, 0.0]));
    let mut it = scene(&places, DYNAMIC - 1, 1000);
    for (enabled, overflows) in [(true, true), (false, false), (true, true)] {
        apply(&mut it, &Change::Switch(3, enabled));
        (0..DYNAMIC).for_each(|object| apply(&mut it, &Change::Nudge(object, [0.0, 0.01, 0.0])));
        assert!(!step(&mut it, true).is_empty());
        assert_eq!(it.game.physics.sweep.is_overfull(), overflows);
    }
}
