//! All that never moves: merged or left as instances, put in order, and gathered into trees.

use std::collections::HashMap;

use greybox_render::records::mesh::Instance;
use serde::{Deserialize, Serialize};

use super::ground::Ground;
use super::instance::{self, Instancer};
use super::light::Lights;
use super::look::{Looks, Made, Style};
use super::nodes::{self, Trees};
use super::placed::{Placed, Problem};
use super::room::Rooms;
use super::{chunk, order, vast};
use crate::Cache;
use crate::cache::pod;
use crate::geometry::Bounds;

#[derive(Serialize)]
pub(crate) struct Input<'a> {
    pub fixed: Vec<&'a Placed<'a>>,
    pub style: Style<'a>,
    pub lights: &'a Lights,
    pub rooms: &'a Rooms,
    /// Where things happen, if a mesh is vast.
    pub action: Option<Bounds>,
    /// The height of the lowest top of any mesh, moving or not.
    pub lowest_top: f32,
    /// As [`instance::most_merged`].
    pub most_merged: usize,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Statics {
    #[serde(with = "pod::list")]
    pub instances: Vec<Instance>,
    pub trees: Trees,
    /// The world has 2 to the power of this many units to the metre.
    pub unit_bits: i32,
    pub made: Made,
}

pub(crate) fn bake(input: &Input, cache: &Cache) -> Result<Statics, Problem> {
    let Input { ref fixed, style, lights, rooms, action, lowest_top, most_merged } = *input;
    let unit_bits = unit_bits(fixed);
    let mut uses = HashMap::new();
    fixed.iter().for_each(|placed| *uses.entry(placed.part.id).or_insert(0) += 1);
    let (mut merged, mut alone) = (Vec::new(), Vec::new());
    for &placed in fixed {
        match instance::rooms_if_alone(placed, uses[&placed.part.id], most_merged, rooms) {
            Some(rooms) => alone.push((placed, rooms)),
            None => merged.push(placed),
        }
    }
    let faces = chunk::merge(&merged, style.finishes, lights, action, unit_bits)?;
    let mut ground = Ground::new(lowest_top);
    for (placed, polygon) in faces.iter().filter(|(_, polygon)| vast::coarseness(polygon) == 0) {
        ground.add_face(placed, polygon);
    }
    alone.iter().for_each(|(placed, _)| ground.add_whole(placed));
    let instances: Vec<_> = alone.iter().map(|it| it.0).collect();
    let (faces, ordered) = order::statics(&faces, &instances, &ground, style.finishes, cache);

    let kit_pieces = alone.iter().filter(|(placed, _)| instance::is_kit_piece(placed));
    let kit_pieces: Vec<_> = kit_pieces.map(|(placed, _)| placed.bounds).collect();
    let mut looks = Looks::new(style, Made::default(), cache);
    let mut leaves = chunk::bake(faces, &kit_pieces, lights, &mut looks, rooms, unit_bits);
    let mut instancer = Instancer::new(unit_bits);
    for ((placed, rooms), ordered) in alone.into_iter().zip(&ordered) {
        leaves.push(instancer.bake(placed, ordered, rooms, lights, &mut looks, &ground)?);
    }
    Ok(Statics {
        instances: leaves.iter().map(|leaf| leaf.instance).collect(),
        trees: nodes::bake(&leaves, rooms.0.len()),
        unit_bits,
        made: looks.into_made(),
    })
}

/// The GTE keeps seams closed out to 64 m at 9 bits, and out to 128 m at 8.
fn unit_bits(fixed: &[&Placed]) -> i32 {
    let size =
        fixed.iter().map(|it| it.bounds).reduce(Bounds::union).map_or(0.0, |it| it.size().length());
    if size <= 40.0 { 9 } else { 8 }
}
