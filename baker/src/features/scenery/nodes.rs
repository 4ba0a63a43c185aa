//! The nested spheres through which the console finds the static geometry in view.

use glam::Vec3;
use greybox_pack::Run;
use greybox_render::records::mesh::{Instance, Node, Sphere};
use greybox_render::records::room::RoomId;
use serde::{Deserialize, Serialize};

use super::room::RoomSet;
use crate::cache::pod;
use crate::fixed;
use crate::geometry::Bounds;

/// Testing this many spheres costs no more than testing one around them first.
const FEW: usize = 4;

pub(crate) struct Leaf {
    pub instance: Instance,
    pub center: Vec3,
    pub radius: f32,
    pub rooms: RoomSet,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Trees {
    #[serde(with = "pod::list")]
    pub nodes: Vec<Node>,
    /// Each room's run of `nodes`,
    #[serde(with = "pod::list")]
    pub of_rooms: Vec<Run>,
    /// and that of what is in no room.
    #[serde(with = "pod")]
    pub outdoors: Run,
}

/// The leaves are in the order of the pack's instances.
pub(crate) fn bake(leaves: &[Leaf], rooms: usize) -> Trees {
    let mut nodes = Vec::new();
    let mut tree = |belongs: &dyn Fn(&Leaf) -> bool| {
        let first = nodes.len();
        let members = leaves.iter().enumerate().filter(|(_, leaf)| belongs(leaf));
        add_children(&mut nodes, &mut Vec::from_iter(members));
        fixed::run_from(first, &nodes)
    };
    let of_rooms =
        (0..rooms).map(|index| tree(&|leaf| leaf.rooms.contains(&RoomId(index as u16)))).collect();
    let outdoors = tree(&|leaf| leaf.rooms.is_empty());
    Trees { nodes, of_rooms, outdoors }
}

/// Each leaf comes with the index of its instance.
fn add_children(nodes: &mut Vec<Node>, leaves: &mut [(usize, &Leaf)]) {
    if leaves.len() <= FEW {
        return nodes.extend(
            leaves.iter().map(|&(index, leaf)| node(leaf.center, leaf.radius, index as u16)),
        );
    }
    let axis = Bounds::of(leaves.iter().map(|(_, leaf)| leaf.center)).size().max_position();
    leaves.sort_by(|(_, a), (_, b)| a.center[axis].total_cmp(&b.center[axis]));
    let (low, high) = leaves.split_at_mut(leaves.len() / 2);
    for half in [low, high] {
        let center = Bounds::of(
            half.iter().flat_map(|(_, it)| [it.center - it.radius, it.center + it.radius]),
        )
        .center();
        let radius =
            half.iter().map(|(_, it)| it.center.distance(center) + it.radius).fold(0.0, f32::max);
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
