//! Casts, overlaps, colliders and bodies as scripts use them, on the console.

use emu_tests::course;
use emu_tests::json;
use serde_json::Value;

use crate::floor;
use emu_tests::scripted::{checked, pass};

fn solid(name: &str, position: [f32; 3], collider: Value) -> Value {
    json!({"name": name, "position": position, "static": false, "components": {"collider": collider}})
}

#[test]
fn casts_and_overlaps_give_the_object_the_point_and_the_normal() {
    let mut diamond = solid("Diamond", [0.0, 1.0, -5.0], json!({"size": [2, 2, 2], "layer": 1}));
    diamond["rotation"] = json!([0, 45, 0]);
    let scene = json!({"objects": [floor(), diamond,
        solid("Ball", [5.0, 1.0, 0.0], json!({"radius": 1})),
        solid("Pill", [-5.0, 2.0, 0.0], json!({"radius": 0.5, "height": 3})),
        solid("Mist", [0.0, 1.0, -2.0], json!({"is_trigger": true})),
        {"name": "Ramp", "components": {"collider": {"mesh": "ramp.obj"}}},
    ]});
    let lua = "local P, from = Physics, V(0, 1, 0)
        local function is(hit, name, point, normal, distance)
          assert(hit.object.name == name, hit.object.name) near(hit.point, point) near(hit.normal, normal) near(hit.distance, distance)
        end
        is(P.Raycast(from, V(0, -9, 0)), 'Floor', V(), V(0, 1, 0), 1)
        is(P.Raycast(V(0.5, 1, 0), V(0, 0, -1)), 'Diamond', V(0.5, 1, -4.086), V(0.707, 0, 0.707), 4.086)
        is(P.Raycast(from, V(0, 0, -1), 9, {triggers = true}), 'Mist', V(0, 1, -1.5), V(0, 0, 1), 1.5)
        is(P.Raycast(from, V(1, 0, 0)), 'Ball', V(4, 1, 0), V(-1, 0, 0), 4)
        is(P.Raycast(from, V(0, 0, 1)), 'Ramp', V(0, 1, 6), V(0, 0.707, -0.707), 6)
        is(P.SphereCast(V(0, 2, 0), 0.25, V(-1, 0, 0)), 'Pill', V(-4.5, 2, 0), V(1, 0, 0), 4.25)
        assert(not P.Raycast(from, V(1, 0, 0), 3.9) and not P.Raycast(from, V(0, 1, 0), 2000))
        assert(not P.Raycast(from, V(0, 0, -1), 9, {layers = {0, 2}}))
        assert(not P.Raycast(from, V(1, 0, 0), nil, {ignore = find('Ball')}))
        find('Ball').position = V(0, 4, 0)
        is(P.Raycast(from, V(0, 1, 0)), 'Ball', V(0, 3, 0), V(0, -1, 0), 2)
        is(P.OverlapSphere(V(9, 0.25, 9), 0.5)[1], 'Floor', V(9, 0, 9), V(0, 1, 0), 0.25)
        assert(#P.OverlapSphere(from, 0.9) == 0 and #P.OverlapSphere(from, 20) == 5)
        assert(#P.OverlapCapsule(V(0, 1.5, 0), 0.2, 3.2) == 2)
        assert(#P.OverlapBox(from, V(10, 0.1, 0.1)) == 1 and #P.OverlapBox(from, V(10, 0.1, 0.1), V(0, 45, 0)) == 0)
        find('Ball').position = V(9, 0.9, 9)
        is(P.GetContact(find('Ball'), find('Floor')), 'Floor', V(9, 0, 9), V(0, 1, 0), 0.1)
        assert(not P.GetContact(find('Ramp'), find('Ball')))
        fails('no length', P.Raycast, from, V())
        fails('bad field `layer`', P.Raycast, from, from, 1, {layer = 1})
        fails('out of range', P.OverlapSphere, V(30000, 0, 0), 1)";
    let ramp = [[-2.0, 0.0, 5.0], [2.0, 0.0, 5.0], [0.0, 3.0, 8.0]].map(Into::into);
    pass(&checked(scene, lua).file("ramp.obj", course::obj(&[ramp])), "");
}

#[test]
fn colliders_fit_their_meshes_follow_their_objects_and_can_be_resized() {
    let fitted = |name: &str, shape: &str| json!({"name": name, "position": [0, 0, 9], "scale": [2, 1, 1], "components": {"collider": {"type": shape}, "mesh_renderer": {"mesh": "post.obj"}}});
    let scene = json!({"objects": [fitted("Box", "box"), fitted("Sphere", "sphere"), fitted("Capsule", "capsule"),
        {"name": "Arm", "static": false, "children": [solid("Hand", [2.0, 0.0, 0.0], json!({"offset": [0, 1, 0]}))]},
        solid("Ball", [0.0; 3], json!({"radius": 1})),
    ]});
    let lua = "local C, hand, ball = Collider, find('Hand'), find('Ball')
        local function spans(it, center, size) local a, b = C.GetBounds(it) near(a, center) near(b, size) end
        spans(find('Box'), V(0, 2, 9), V(1, 4, 1)) spans(find('Sphere'), V(0, 2, 9), V(8, 8, 8))
        spans(find('Capsule'), V(0, 2, 9), V(2, 4, 2))
        spans(hand, V(2, 1, 0), V(1, 1, 1))
        C.SetSize(hand, V(3, 1, 1)) find('Arm').rotation = V(0, 90, 0) spans(hand, V(0, 1, -2), V(1, 1, 3))
        C.SetOffset(hand, V()) find('Arm').scale = V(2, 2, 2) spans(hand, V(0, 0, -4), V(2, 2, 6))
        C.SetRadius(ball, 0.5, 3) spans(ball, V(), V(1, 3, 1))
        C.SetLayer(ball, 15) assert(C.GetLayer(ball) == 15 and C.IsEnabled(ball) and not C.IsTrigger(ball))
        fails('is static', C.SetSize, find('Box'), V(1, 1, 1))
        fails('use SetRadius', C.SetSize, ball, V(1, 1, 1))
        fails('has no collider', C.SetLayer, self, 1)";
    let post = course::Block::new([0.0, 2.0, 0.0], [0.5, 4.0, 1.0], [0.0; 3]).triangles();
    pass(&checked(scene, lua).file("post.obj", course::obj(&post)), "");
}

#[test]
fn a_script_throws_a_body_when_a_button_is_pressed() {
    let ball = json!({"components": {"collider": {"radius": 0.5}, "rigid_body": {"mass": 2, "bounce": 0}}});
    let scene =
        json!({"objects": [floor()], "pools": [{"prefab": "ball.prefab.json", "count": 1}]});
    let lua = "local B = RigidBody
        while not Input.IsHeld('r1') do ticks(1) end
        local ball = GameObject.Spawn('ball', V(0, 0.5, 0))
        B.AddImpulse(ball, V(2, 4, 0)) near(B.GetVelocity(ball), V(1, 2, 0))
        ticks(12) near(ball.position, V(0.2, 0.69, 0))
        while not B.IsSleeping(ball) do ticks(1) end near(ball.position.y, 0.5)
        near(Physics.GetGravity(), V(0, -9.81, 0)) Physics.SetGravity(V(0, 6, 0))
        B.SetGravityScale(ball, 2) ticks(5) near(B.GetVelocity(ball), V(0, 1, 0))
        B.SetSleeping(ball, true) ticks(2) near(B.GetVelocity(ball), V())
        Physics.SetGravity(V()) B.SetBounce(ball, 1) B.SetFriction(ball, 0) B.SetVelocity(ball, V(1, -3, 0))
        ticks(5) near(B.GetVelocity(ball), V(1, 3, 0))
        B.SetDrag(ball, 30) ticks(1) near(B.GetVelocity(ball), V(0.5, 1.5, 0))
        B.SetKinematic(ball, true) B.SetVelocity(ball, V(0, -60, 0)) ticks(3) assert(ball.position.y < -2)
        B.SetMass(ball, 0.01) B.AddImpulse(ball, V(30000, 0, 0)) near(B.GetVelocity(ball).x, 200)
        ball:Destroy() ticks(1) ball = GameObject.Spawn('ball', V(0, 3, 0))
        B.AddImpulse(ball, V(2, 0, 0)) ticks(6) near(ball.position, V(0.1, 3, 0))";
    pass(&checked(scene, lua).file("ball.prefab.json", ball.to_string()), "5 r1");
}
