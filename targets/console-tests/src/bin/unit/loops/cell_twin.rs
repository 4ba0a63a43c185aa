//! The twin of `cells.s` and `vertices.s`: one position, one shade and one batch at a time.

use greybox_hal::gte::{self, command, data};
use greybox_pack::ObjectId;
use greybox_render::loops::{self, LONG_ROUNDING, REACH_BITS, ROUNDING};
use greybox_render::queue::Sighting;
use greybox_render::records::cell::{Batch, BatchFlags, CellHead, Corners, Group, Shades, Triple};
use greybox_render::scratch::ViewState;
use greybox_scene::records::ObjectFlags;

use super::face_twin::{Corner, Face, Pen};
use super::list::Drawing;
use super::sample::Sample;
use super::split_twin;

/// Returns the triangles submitted.
pub(crate) fn draw(sample: &Sample, view: &ViewState, drawing: &mut Drawing) -> u32 {
    let (state, sighting) = (&sample.queue.states[0], sample.queue.cells[0].sighting.0);
    let head: CellHead = bytemuck::cast(sample.body[0]);
    let mut words = &sample.body[1..];
    let mut points = heapless::Vec::<Corner, 64>::new();
    let mut colors = heapless::Vec::<u32, 64>::new();
    loop {
        let group: Group = bytemuck::cast(words[0]);
        let triples;
        (triples, words) = words[1..].split_at(5 * group.positions().div_ceil(3));
        load_matrices(sample, group);
        let triples: &[Triple] = bytemuck::cast_slice(triples);
        points.extend((0..group.positions()).map(|it| project(sample, &triples[it / 3], it % 3)));
        let first = head.first_shade() + colors.len();
        colors.extend((0..group.shades()).map(|it| shade(sample, group, first, it)));
        if group.has(Group::LAST) {
            break;
        }
    }

    let mut submitted = 0;
    let mut deferred = heapless::Vec::<(Batch, Face), 16>::new();
    for _ in 0..head.batches() {
        let batch: Batch = bytemuck::cast([words[0], words[1], words[2]]);
        let faces;
        (faces, words) = words[3..].split_at(usize::from(batch.bytes) / 4);
        let shown = ObjectFlags::ACTIVE | ObjectFlags::RENDERS;
        if batch.owner != ObjectId::NONE
            && !sample.objects[batch.owner.index()].flags.contains(shown)
        {
            continue;
        }
        submitted += u32::from(batch.triangles);
        let reach =
            state.depths.safe as u32 + ((u32::from(batch.edge) * state.reach_factor) >> REACH_BITS);
        let is_in_view = sighting >> 16 >= reach && sighting & Sighting::CROSSING == 0;
        let sure_area = sure_area(batch.flags, sighting >> 16, reach);
        let mut pen = Pen::new(sample, view, batch, state.flip != 0, drawing);
        for face in faces.chunks(batch.flags.face_bytes() / 4) {
            let face = read_face(face, &points, &colors);
            if !pen.draw_unless_near(&face, if is_in_view { 0 } else { reach }, sure_area) {
                assert!(deferred.push((batch, face)).is_ok());
            }
        }
    }
    for (batch, face) in deferred {
        split_twin::draw(&mut Pen::new(sample, view, batch, false, drawing), &face);
    }
    submitted
}

fn sure_area(flags: BatchFlags, nearest: u32, reach: u32) -> i32 {
    if flags.contains(BatchFlags::LONG) {
        -LONG_ROUNDING << (u32::from(nearest < 2 * reach) + u32::from(nearest < 4 * reach))
    } else if flags.contains(BatchFlags::BENT) {
        i32::MIN / 2
    } else {
        -ROUNDING
    }
}

fn load_matrices(sample: &Sample, group: Group) {
    let setup = &sample.queue.setups[1];
    let (rotation, translation, lights) = match group.bone().map(|bone| sample.bones[bone]) {
        Some(bone) => {
            (bytemuck::cast(bone.rotation), bone.translation, bytemuck::cast(bone.lights))
        }
        None => (setup.rotation, setup.translation, setup.lights),
    };
    gte::set_rotation(&rotation);
    gte::set_translation(translation);
    gte::set_light_directions(&lights);
}

fn project(sample: &Sample, triple: &Triple, index: usize) -> Corner {
    let state = &sample.queue.states[0];
    let dx = i32::from(state.offset_xy as i16);
    let [x, y] = triple.xy[index].map(i32::from);
    gte::set_vector([
        x + dx,
        y + ((state.offset_xy - dx) >> 16),
        i32::from(triple.z[index]) + state.offset_z,
    ]);
    let position = gte::multiply::<{ command::TRANSFORM_EXACTLY }>()
        .map(|it| it >> (12 - split_twin::FINE_BITS));
    gte::run::<{ command::RTPS }>();
    let (screen, depth) = (gte::read::<{ data::SXY2 }>(), gte::read::<{ data::SZ3 }>());
    Corner { position, screen, depth, ..Corner::default() }
}

/// The colour of the `index`th shade of a group that starts at the mesh's `first`.
fn shade(sample: &Sample, group: Group, first: usize, index: usize) -> u32 {
    let (color, lights) = (own_shade(sample, group, first, index), &sample.queue.light_colors[0]);
    let [red, green, blue, _] = lights.headroom.map(u32::from);
    match sample.queue.states[0].shade_loops == loops::BRIGHTEN.address() {
        true => !gte::modulate(!color, [red, green, blue]),
        false => color,
    }
}

/// That colour before it is brightened.
fn own_shade(sample: &Sample, group: Group, first: usize, index: usize) -> u32 {
    let (lights, baked) = (&sample.queue.light_colors[0], sample.colors[first + index]);
    if lights.shade_loops == 0 {
        return baked;
    } else if lights.shade_loops == loops::TINT.address() {
        return gte::modulate(baked, lights.ambient.map(|it| it as u32));
    }
    let glows = lights.shade_loops == loops::LIGHT_WITH_GLOW.address();
    let glow = if glows { baked.to_le_bytes() } else { [0; 4] };
    gte::set_ambient([0, 1, 2].map(|it| lights.ambient[it] + 32 * i32::from(glow[it])));
    gte::set_light_colors(&lights.beams);
    let words = |index: usize| bytemuck::cast::<_, [u32; 2]>(sample.lit_shades[first + index]);
    let colored = if group.has(Group::THREES) && !glows { index - index % 3 } else { index };
    gte::write::<{ data::RGBC }>(words(colored)[1]);
    gte::write::<{ data::VXY0 }>(words(index)[0]);
    // The loops let the colour's bits into the lowest of Z.
    gte::write::<{ data::VZ0 }>((words(index)[1] as i32 >> 19) as u32);
    gte::run::<{ command::NCCS }>();
    gte::read::<{ data::RGB2 }>()
}

fn read_face(words: &[u32], points: &[Corner], colors: &[u32]) -> Face {
    let (flags, shades) = (Corners(words[0]), Shades(words[words.len() - 1]));
    let [first, second, rest] = words[1..].first_chunk().copied().unwrap_or_default();
    let uvs = [first, second, rest, rest >> 16];
    let corners = [0, 1, 2, 3].map(|it| Corner {
        color: colors[shades.shade(it)] & 0xFF_FFFF,
        uv: uvs[it] & 0xFFFF,
        ..points[flags.position(it)]
    });
    let attributes = [first, second].map(|it| it & 0xFFFF_0000);
    Face { corners, is_quad: flags.is_quad(), flags, bias: shades.bias(), attributes }
}
