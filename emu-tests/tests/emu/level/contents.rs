//! Suffixes and custom properties reach the meshes that a node contains.

use emu_tests::json;

use super::drafts::{cube, draft, drawn, holder, passes, with};

#[test]
fn a_suffix_reaches_the_meshes_below_it_that_have_none() {
    let nested = holder("Branch", 0.0, [cube("Leaves", 0.0), cube("Trunk-col", 2.0)]);
    let roots = [
        holder("Tree-nocol.001", -12.0, [nested]),
        holder("Fence-colonly", -8.0, [cube("Post", 0.0), cube("Sign-nocol", 2.0)]),
        holder("Crates-box", -4.0, [cube("Crate", 0.0), cube("Crate.001", 4.0)]),
        holder("Zones-trigger", 2.0, [cube("North", 0.0), cube("South", 2.0)]),
        with(cube("Shelf-nocol", 6.0), "children", json!([cube("Book", 2.0)])),
        holder("Hall-room", 10.0, [cube("Table", 0.0)]),
        holder("Barrier-box", 13.0, [cube("Flag-nocol", 1.0)]),
    ];
    let lua = "assert(not at(-12) and at(-10).name == 'Trunk')
        assert(at(-8).name == 'Post' and not at(-8, 0.8) and not at(-6))
        assert(at(-4).name == 'Crate' and not at(-2) and solid(0))
        assert(at(2).name == 'North' and at(4).name == 'South' and not solid(2))
        assert(not at(6) and not at(8) and solid(10) and at(13, 0.8).name == 'Barrier') ticks(4)";
    let picture = passes(&draft(&roots, json!({}), lua));
    assert_eq!(drawn(&picture, 0), [-12, -10, -6, -4, 0, 6, 8, 10, 14]);
}

#[test]
fn a_scaled_empty_keeps_its_cube_and_leaves_its_children_as_they_are() {
    let scaled =
        |name, x, child| with(holder(name, x, [cube(child, 0.0)]), "scale", json!([2, 2, 2]));
    let roots = [
        with(scaled("Zone-trigger", -8.0, "Coin"), "extras", json!({"tags": "zone"})),
        scaled("Fence-colonly", 0.0, "Sign"),
        with(scaled("Crate-box", 8.0, "Lid"), "extras", json!({"rigid_body": 1})),
    ];
    let lua = "assert(at(-8, 1.8).name == 'Zone' and not solid(-8, 1.8) and solid(-8))
        assert(not find('Coin'):HasTag('zone') and at(0, 1.8).name == 'Fence')
        assert(at(9.8).name == 'Crate') ticks(4)";
    assert_eq!(drawn(&passes(&draft(&roots, json!({}), lua)), 0), [-8, 0, 8]);
}

#[test]
fn properties_that_describe_meshes_reach_them() {
    let marked = |name, x, extras, children| with(holder(name, x, children), "extras", extras);
    let own = with(cube("Own", 2.0), "extras", json!({"mesh_renderer.enabled": 1, "tags": "deep"}));
    let roots = [
        marked(
            "Pool",
            -12.0,
            json!({"tags": "lava", "mesh_renderer.enabled": 0}),
            json!([cube("Rim", 0.0), own]),
        ),
        marked("Ivy", -6.0, json!({"collider": 0}), json!([cube("Leaf", 2.0)])),
        marked(
            "Mist",
            0.0,
            json!({"collider.is_trigger": 1}),
            json!([cube("Wisp", 2.0), cube("Glow-nocol", 4.0)]),
        ),
        marked(
            "Fan",
            8.0,
            json!({"spin": 1, "collider.size": [1, 1, 1]}),
            json!([cube("Blade-nocol", 0.0)]),
        ),
    ];
    let lua = "assert(at(-12):HasTag('lava') and at(-10):HasTag('lava') and at(-10):HasTag('deep'))
        assert(not at(-4) and not at(0) and at(2) and not solid(2) and not at(4))
        assert(at(8).name == 'Fan') ticks(10)
        assert(find('Fan').rotation.y ~= 0 and find('Blade').rotation.y == 0)";
    assert_eq!(drawn(&passes(&draft(&roots, json!({}), lua)), 0), [-10, -4, 2, 4, 8]);
}

#[test]
fn a_body_or_a_script_has_one_box_around_its_meshes() {
    let parts = || json!([cube("Left", 0.0), cube("Right", 2.0)]);
    let roots = [
        with(holder("Cart", -8.0, parts()), "extras", json!({"rigid_body": 1})),
        with(
            holder("Trap-trigger", 0.0, parts()),
            "extras",
            json!({"script": "trap.lua", "tags": "trap"}),
        ),
    ];
    let lua = "assert(at(-8).name == 'Cart' and at(-7).name == 'Cart')
        assert(at(1).name == 'Trap' and not solid(1) and #GameObject.FindAllWithTag('trap') == 1)
        ticks(30) assert(find('Cart').position.y < -1) near(find('Cart').position.x, -8)";
    let picture = passes(&draft(&roots, json!({}), lua).file("trap.lua", ""));
    assert_eq!(drawn(&picture, 0), [0; 0]);
}

#[test]
fn invisible_nodes_coarser_levels_hulls_and_gpu_instances_are_what_they_say() {
    let invisible = json!({"KHR_node_visibility": {"visible": false}});
    let roots = [
        with(holder("Secret", -12.0, [cube("Gem", 0.0)]), "extensions", invisible.clone()),
        with(cube("Later", -10.0), "extensions", invisible.clone()),
        with(cube("Pane-colonly", -8.0), "extensions", invisible),
        cube("Rock_LOD0", -6.0),
        with(cube("Rock_LOD1", -6.0), "scale", json!([5, 1, 1])),
        cube("UCX_Rock", -2.0),
        with(cube("Grass-nocol", 2.0), "copies", json!([[2, 0, 0], [6, 0, 0]])),
    ];
    let lua = "assert(not at(-12) and solid(-8) and not at(-4) and solid(-2) and not at(4))
        find('Later').enabled = true ticks(4)";
    assert_eq!(
        drawn(&passes(&draft(&roots, json!({"Later": {"static": false}}), lua)), 0),
        [-10, -6, 4, 8]
    );
}

#[test]
fn a_suffix_that_is_nearly_right_is_pointed_out() {
    let names = ["Wall-nocoll", "Fence_nocol.001", "Gate-nocol", "Gun_trigger"];
    let said =
        draft(&names.map(|name| cube(name, 0.0)), json!({}), "").bake().diagnostics.to_string();
    assert_eq!(said.matches("end its name in \"-nocol\"").count(), 2, "{said}");
    assert_eq!(said.matches("warning:").count(), 2, "{said}");
}
