//! The records of all that is drawn as a mesh: the static geometry, what moves, shadows and the sky.

use bytemuck::Zeroable;
use greybox_pack::Run;
use greybox_render::records::ScenerySections;

use super::fields::Sky;
use super::light::Lights;
use super::look::{Looks, Made, Style, Tally};
use super::placed::{Placed, Problem};
use super::renderer::{self, Moving};
use super::room::Rooms;
use super::statics::{self, Statics};
use super::view_distance::Outlook;
use super::{Bodies, blob_shadow, sky, vast};
use crate::diagnostic::Diagnostics;
use crate::geometry::{Bounds, LONGEST_EDGE, Meshes};
use crate::scene::Context;
use crate::storage::Growing;

pub(super) struct Input<'a> {
    pub placed: &'a [Placed<'a>],
    pub style: Style<'a>,
    pub lights: &'a Lights,
    pub rooms: &'a Rooms,
    pub bodies: &'a Bodies,
    /// The sky, if it needs a mesh.
    pub dome: Option<&'a Sky>,
    /// As [`most_merged`](super::instance::most_merged).
    pub most_merged: usize,
}

pub(super) struct Drawn {
    /// Without the lights, rooms, portals and uploads.
    pub sections: ScenerySections<Growing>,
    /// Each room's run of nodes.
    pub room_nodes: Vec<Run>,
    pub outdoor_nodes: Run,
    /// The world has 2 to the power of this many units to the metre.
    pub unit_bits: i32,
    pub tally: Tally,
}

/// `None` means that an error has been reported.
pub(super) fn bake(
    context: Context,
    input: &Input,
    diagnostics: &mut Diagnostics,
) -> Option<Drawn> {
    let Context { hierarchy, cache, .. } = context;
    let Input { placed, style, lights, bodies, dome, .. } = *input;
    let Statics { instances, trees, unit_bits, made } =
        diagnostics.take(statics(context, input).map_err(|it| it.explain(hierarchy)))?;

    let moving = placed.iter().filter(|it| it.moves);
    let moving = Vec::from_iter(moving.map(|it| Moving::new(it, bodies, lights)));
    let joints = vec![Zeroable::zeroed(); renderer::most_bones(&moving)];
    let bone_matrices = vec![Zeroable::zeroed(); renderer::waiting_bones(&moving)];
    let input = renderer::Input { moving, style, earlier: made };
    let renderers = cache.outer_step("moving meshes", &input, renderer::bake);
    renderers.problems.iter().for_each(|it| diagnostics.push(it.explain(hierarchy)));

    let mut looks = Looks::new(style, renderers.made, cache);
    let blob_shadows = blob_shadow::bake(hierarchy, &mut looks);
    let sky = Vec::from_iter(dome.map(|sky| sky::dome(sky, &mut looks)));
    let Made { mut meshes, tally } = looks.into_made();
    meshes.finish();
    let Meshes { meshes, levels, materials, geometry, morphs, .. } = meshes;
    let sections = ScenerySections {
        nodes: trees.nodes,
        instances,
        renderers: renderers.records,
        blob_shadows,
        sky,
        meshes,
        levels,
        materials,
        geometry,
        morph_levels: morphs.levels,
        morph_targets: morphs.targets,
        morph_offsets: morphs.offsets,
        joints,
        bone_matrices,
        ..Default::default()
    };
    Some(Drawn {
        sections,
        room_nodes: trees.of_rooms,
        outdoor_nodes: trees.outdoors,
        unit_bits,
        tally,
    })
}

/// Of what moves, only as much goes into the step's input as can change its result.
fn statics(context: Context, input: &Input) -> Result<Statics, Problem> {
    let Input { placed, style, lights, rooms, most_merged, .. } = *input;
    let fixed: Vec<_> = placed.iter().filter(|it| !it.moves).collect();
    let action = vast::action(context.hierarchy, placed);
    let is_vast = |it: &&Placed| {
        it.bounds.size().length() > LONGEST_EDGE && vast::is_vast(&it.in_world(), style.finishes)
    };
    // Static geometry is seen from within the level, but what moves may go anywhere.
    let level = fixed.iter().map(|it| it.bounds).fold(action, Bounds::union);
    let distance = style.outlook.distance.min(level.size().length());
    let input = statics::Input {
        action: fixed.iter().any(is_vast).then_some(action),
        fixed,
        style: Style { outlook: Outlook { distance, ..style.outlook }, ..style },
        lights,
        rooms,
        lowest_top: placed.iter().map(|it| it.bounds.max.y).fold(f32::MAX, f32::min),
        most_merged,
    };
    context.cache.outer_step("static meshes", &input, statics::bake)
}
