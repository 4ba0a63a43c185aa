//! The nested spheres through which the console finds the static geometry in view.

use glam::Vec3;
use greybox_pack::mesh::{Instance, Node, Sphere};
use greybox_pack::room::RoomId;
use greybox_pack::scene::Run;

use super::look::Looks;
use super::room::RoomSet;
use crate::fixed;
use crate::geometry::Bounds;
use crate::pipeline::pack::Sections;

/// Testing this many spheres costs no more than testing one around them first.
const FEW: usize = 4;

pub struct Leaf {
    instance: u16,
    center: Vec3,
    radius: f32,
    rooms: RoomSet,
}

impl Leaf {
    /// Adds `instance` to the pack.
    pub fn new(
        looks: &mut Looks,
        instance: Instance,
        center: Vec3,
        radius: f32,
        rooms: RoomSet,
    ) -> Self {
        let instances = &mut looks.encoder.sections.instances;
        instances.push(instance);
        Self { instance: (instances.len() - 1) as u16, center, radius, rooms }
    }
}

/// Gives each room its nodes, and returns those of what is in no room.
pub fn bake(sections: &mut Sections, leaves: &[Leaf]) -> Run {
    let mut tree = |belongs: &dyn Fn(&Leaf) -> bool| {
        let first = sections.nodes.len();
        add_children(
            &mut sections.nodes,
            &mut leaves.iter().filter(|it| belongs(it)).collect::<Vec<_>>(),
        );
        fixed::run_from(first, &sections.nodes)
    };
    for (index, room) in sections.rooms.iter_mut().enumerate() {
        room.nodes = tree(&|leaf| leaf.rooms.contains(&RoomId(index as u16)));
    }
    tree(&|leaf| leaf.rooms.is_empty())
}

fn add_children(nodes: &mut Vec<Node>, leaves: &mut [&Leaf]) {
    if leaves.len() <= FEW {
        return nodes
            .extend(leaves.iter().map(|leaf| node(leaf.center, leaf.radius, leaf.instance)));
    }
    let axis = Bounds::of(leaves.iter().map(|leaf| leaf.center)).size().max_position();
    leaves.sort_by(|a, b| a.center[axis].total_cmp(&b.center[axis]));
    let (low, high) = leaves.split_at_mut(leaves.len() / 2);
    for half in [low, high] {
        let center =
            Bounds::of(half.iter().flat_map(|it| [it.center - it.radius, it.center + it.radius]))
                .center();
        let radius =
            half.iter().map(|it| it.center.distance(center) + it.radius).fold(0.0, f32::max);
        let group = nodes.len();
        nodes.push(node(center, radius, 0));
        add_children(nodes, half);
        nodes[group].descendants = (nodes.len() - group - 1) as u16;
    }
}

fn node(center: Vec3, radius: f32, instance: u16) -> Node {
    let bounds = Sphere { center: fixed::vector(center), radius: fixed::number(radius) };
    Node { bounds, descendants: 0, instance }
}
