//! Which nodes are drawn.

use ufbx::{ElementType, Node, Props, Scene};

use super::shapes::has_shape;
use crate::import::left_out::LeftOut;
use crate::import::naming;

/// For each node, whether its mesh is left out of the model.
pub(crate) fn hidden_nodes(scene: &Scene, is_from_blender: bool) -> Vec<bool> {
    let index = |node: &Node| node.element.typed_id as usize;
    // What a display layer or a LOD group turns off takes all that is below it along.
    let mut is_off = vec![false; scene.nodes.len()];
    let layers = scene.display_layers.iter().filter(|layer| !layer.visible);
    layers.flat_map(|layer| layer.nodes.iter()).for_each(|node| is_off[index(node)] = true);
    for group in scene.nodes.iter().filter(|node| node.attrib_type == ElementType::LodGroup) {
        let levels = group.scale_helper.as_deref().unwrap_or(group).children.iter();
        levels.skip(1).for_each(|level| is_off[index(level)] = true);
    }
    // In older files `ufbx` finds every node invisible.
    let has_visibility = scene.metadata.version >= 6000;
    let mut is_invisible = vec![false; scene.nodes.len()];
    let mut hidden = Vec::new();
    // Parents come before their children.
    for node in &scene.nodes {
        let (own, props) = (index(node), &node.element.props);
        let parent = node.parent.as_deref().map(index);
        // In Blender, the child of a hidden object still shows, whatever its file says.
        let inherits = !is_from_blender && is_on(props, "Visibility Inheritance");
        is_off[own] |= parent.is_some_and(|it| is_off[it]);
        is_invisible[own] = has_visibility && !node.visible
            || inherits && parent.is_some_and(|it| is_invisible[it]);
        let is_rendered =
            node.mesh.as_ref().is_none_or(|it| is_on(&it.element.props, "Primary Visibility"));
        hidden.push(is_off[own] || is_invisible[own] || !is_on(props, "Show") || !is_rendered);
    }
    let shown: Vec<_> =
        scene.nodes.iter().filter(|it| has_shape(it) && !hidden[index(it)]).collect();
    let names: Vec<&str> = shown.iter().map(|node| &*node.element.name).collect();
    for (node, is_stand_in) in shown.iter().zip(naming::stand_ins(&names)) {
        hidden[index(node)] = is_stand_in;
    }
    hidden
}

/// Clips move nodes, but cannot hide or show them.
pub(crate) fn note_visibility_keys(scene: &Scene, left_out: &mut LeftOut) {
    let properties = scene.anim_layers.iter().flat_map(|layer| layer.anim_props.iter());
    for property in properties.filter(|it| it.prop_name == "Visibility") {
        let curve = property.anim_value.curves[0].as_deref();
        if curve.is_some_and(|it| it.min_value != it.max_value) {
            left_out.add("the visibility keys", &property.element.name);
        }
    }
}

fn is_on(props: &Props, name: &str) -> bool {
    props.find_prop(name).is_none_or(|it| it.value_int != 0)
}
