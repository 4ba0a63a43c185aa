//! Working out how a mesh is to be drawn: its units, its level of detail and the GTE's matrices.
//!
//! Several meshes are worked out and then drawn, because this code and the loops do not fit the
//! instruction cache together.

use bytemuck::{Pod, Zeroable};
use greybox_hal::gte::{self, Matrix, command};
use greybox_pack::math::{Rgb, Vec3};
use greybox_pack::mesh::{Cluster, Level, Look, LookFlags, Mesh};
use greybox_pack::room::Window;
use greybox_pack::scene::Fog;
use greybox_sim::light::Lighting;

use crate::Painter;
use crate::cull::{self, Span, Visible};
use crate::order::DEPTH_BITS;
use crate::scratch::{MeshState, Scratch};
use crate::view::View;

/// With fewer, a unit of view space is too coarse for the ordering table.
const FEWEST_UNIT_BITS: i32 = DEPTH_BITS - 2;
const MOST_UNIT_BITS: i32 = 14;
/// In view units: fog that thickens any faster has a slope that the GTE cannot hold.
const SHORTEST_FOG: i32 = 513;

/// Where a mesh stands.
pub struct Placement {
    pub position: Vec3,
    /// With 12 fractional bits.
    pub axes: [[i32; 3]; 3],
    pub scale: Vec3,
    /// Added to every vertex.
    pub offset: [i32; 3],
    pub mirrored: bool,
    /// The axes are not at right angles.
    pub sheared: bool,
}

/// Lights, as the GTE takes them.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Lights {
    directions: Matrix,
    colors: Matrix,
    pub ambient: [i32; 3],
}

impl From<&Lighting> for Lights {
    fn from(Lighting { beams: [a, b, c], ambient }: &Lighting) -> Self {
        Self {
            directions: Matrix::from_rows([a.direction, b.direction, c.direction]),
            colors: Matrix::from_columns([a.color, b.color, c.color]),
            ambient: *ambient,
        }
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Setup {
    state: MeshState,
    window: Window,
    flip: i32,
    rotation: Matrix,
    pub translation: [i32; 3],
    /// In the mesh's space, so that its normals need no turning.
    pub lights: Lights,
    pub tint: Rgb,
    /// Where its clusters end in the queue.
    end: u32,
}

impl Setup {
    #[inline(never)]
    #[unsafe(link_section = ".text.hot.38")]
    pub fn load(&self, scratch: &mut Scratch) {
        self.state.copy_to(&mut scratch.mesh);
        (scratch.draw.frustum.window, scratch.faces.flip) = (self.window, self.flip);
        gte::set_rotation(&self.rotation);
        gte::set_translation(self.translation);
        if scratch.mesh.flags().contains(LookFlags::LIT) {
            gte::set_light_directions(&self.lights.directions);
            gte::set_light_colors(&self.lights.colors);
            gte::set_ambient(self.lights.ambient);
        }
    }
}

/// The meshes that are worked out and not yet drawn.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Queue {
    mesh_count: u32,
    cluster_count: u32,
    /// The most packet memory that they can need without splitting faces.
    packet_bytes: u32,
    meshes: [Setup; 16],
    clusters: [Visible; 384],
}

/// What working out any mesh of this frame needs.
pub struct Planner<'a, 'w> {
    pub painter: Painter<'a, 'w>,
    pub queue: &'a mut Queue,
    pub meshes: &'a [Mesh],
    pub levels: &'a [Level],
    pub view: &'a View,
    pub fog: Fog,
}

impl Planner<'_, '_> {
    /// Draws the mesh, now or at the next [`Self::flush`].
    #[inline(never)]
    #[unsafe(link_section = ".text.setup.1")]
    pub fn add(
        &mut self,
        scratch: &mut Scratch,
        look: &Look,
        placement: &Placement,
        lights: &Lights,
    ) {
        if self.queue.mesh_count as usize == self.queue.meshes.len() {
            self.flush(scratch);
        }
        let mesh = &self.meshes[usize::from(look.mesh)];
        let index = self.queue.mesh_count as usize % self.queue.meshes.len();
        let Some(unit_bits) = self.transform(scratch, index, mesh, placement) else { return };
        let Scratch { mesh: state, draw, .. } = scratch;
        let in_units = |bits: i32| bits >> (16 - unit_bits);
        draw.frustum.window = look.sight.window;
        state.safe_depth = draw.frustum.focal_length.max(in_units(self.painter.near.to_bits()) + 2);
        state.flags = look.flags.bits().into();
        (state.colors, state.lit_shades) =
            (draw.geometry + 4 * look.colors, draw.geometry + 4 * mesh.lit_shades);
        state.fog_start = i32::MAX;
        if look.flags.contains(LookFlags::FOG) && self.fog.is_on() {
            let end = in_units(self.fog.end.to_bits());
            state.fog_start = in_units(self.fog.start.to_bits()).min(end - SHORTEST_FOG).max(0);
            state.fog_slope = (1 << 24) / (end - state.fog_start).max(SHORTEST_FOG) + 1;
        }
        let Some(span) = Span::of(&mesh.bounds, scratch) else { return };

        let setup = &mut self.queue.meshes[index];
        scratch.mesh.copy_to(&mut setup.state);
        (setup.window, setup.tint) = (scratch.draw.frustum.window, look.tint);
        setup.flip = -i32::from(placement.mirrored);
        if look.flags.contains(LookFlags::LIT) {
            let axes = if placement.sheared { &placement.normal_axes() } else { &placement.axes };
            light(&mut setup.lights, lights, axes);
        }
        let level = level(&self.levels[mesh.levels.range()], scratch, span.nearest);
        self.add_clusters(scratch, level, span);
    }

    #[inline(always)]
    fn add_clusters(&mut self, scratch: &mut Scratch, level: &Level, span: Span) {
        let first = (scratch.draw.geometry + 4 * level.clusters) as *const Cluster;
        // SAFETY: the pack has the level's clusters there.
        let mut rest = unsafe { core::slice::from_raw_parts(first, level.cluster_count as usize) };
        self.queue.packet_bytes += level.packet_bytes;
        let may_not_fit =
            scratch.faces.packets + self.queue.packet_bytes > scratch.draw.packets_end;
        let whole = (span.is_simple() && !may_not_fit || rest.len() == 1).then_some(span);
        loop {
            let queue = &mut *self.queue;
            let free = &mut queue.clusters[queue.cluster_count as usize..];
            let clusters;
            (clusters, rest) = rest.split_at(rest.len().min(free.len()));
            let found = cull::cull(scratch, clusters, &whole, free);
            if may_not_fit {
                cull::nearest_first(&mut free[..found]);
            }
            let setup = &mut queue.meshes[queue.mesh_count as usize % queue.meshes.len()];
            queue.cluster_count += found as u32;
            setup.end = queue.cluster_count;
            if rest.is_empty() {
                queue.mesh_count += u32::from(found != 0);
                return;
            }
            self.flush_midway(scratch);
        }
    }

    /// Leaves the mesh that is being added as it was: first in the queue, and in the GTE.
    #[cold]
    fn flush_midway(&mut self, scratch: &mut Scratch) {
        let setup = self.queue.meshes[self.queue.mesh_count as usize];
        self.queue.mesh_count += 1;
        self.flush(scratch);
        self.queue.meshes[0] = setup;
    }

    #[inline(never)]
    #[unsafe(link_section = ".text.hot.10")]
    pub fn flush(&mut self, scratch: &mut Scratch) {
        let queue = &*self.queue;
        let mut start = 0;
        for setup in queue.meshes.iter().take(queue.mesh_count as usize) {
            // SAFETY: each mesh's clusters follow the last one's.
            let clusters = unsafe { queue.clusters.get_unchecked(start..setup.end as usize) };
            start = setup.end as usize;
            self.painter.mesh(scratch, setup, clusters);
        }
        (self.queue.mesh_count, self.queue.cluster_count, self.queue.packet_bytes) = (0, 0, 0);
    }

    /// The GTE has 16 bits for view space, so each mesh gets the finest units that hold it.
    /// Fails for one too vast to have any.
    #[inline(always)]
    fn transform(
        &mut self,
        scratch: &mut Scratch,
        index: usize,
        mesh: &Mesh,
        placement: &Placement,
    ) -> Option<i32> {
        let Placement { axes, offset, .. } = placement;
        scratch.mesh.offset = *offset;
        let offset = &scratch.mesh.offset;
        gte::set_rotation(&self.view.rotation);
        let origin = self.view.locate(placement.position);
        let scales = placement.scale.to_bits();
        let stretch = placement.scale.largest().to_bits();
        let own_unit_bits = mesh.unit_bits + gte::leading_zeros(stretch) - 15;

        let extent = mesh.extent + offset[0].abs() + offset[1].abs() + offset[2].abs();
        let [x, y, z] = origin.in_units(8);
        let size = (i64::from(extent << 8) * i64::from(stretch)) >> 16;
        let reach = x.abs().max(y.abs()).max(z.abs())
            + ((size.min(i32::MAX.into()) as i32) >> mesh.unit_bits)
            + 4;
        let unit_bits = (gte::leading_zeros(reach) - 9)
            .min(own_unit_bits + 2)
            .min(own_unit_bits.max(self.view.world_unit_bits).min(MOST_UNIT_BITS));
        if unit_bits < FEWEST_UNIT_BITS || stretch == 0 {
            return None;
        }

        let shift = 1 + mesh.unit_bits - unit_bits;
        let (down, up) = (shift.max(0), (-shift).max(0));
        let magnified = |scale: i32| scale >> down << up;
        let mut columns = [[0; 3]; 3];
        for ((column, axis), scale) in columns.iter_mut().zip(axes).zip(scales) {
            *column = gte::rotate(*axis);
            if magnified(scale) != 1 << 15 {
                column
                    .iter_mut()
                    .for_each(|part| *part = (*part * magnified(scale) + (1 << 14)) >> 15);
            }
        }
        let setup = &mut self.queue.meshes[index];
        (setup.rotation, setup.translation) =
            (Matrix::from_columns(columns), origin.in_units(unit_bits));
        gte::set_rotation(&setup.rotation);
        gte::set_translation(setup.translation);
        scratch.draw.magnification = magnified(stretch) + 8;
        scratch.mesh.depth_shift = (unit_bits + 2 - DEPTH_BITS) as u32;
        Some(unit_bits)
    }
}

#[inline(always)]
fn light(turned: &mut Lights, lights: &Lights, axes: &[[i32; 3]; 3]) {
    gte::set_light_directions(&lights.directions);
    let column = |i: usize| {
        gte::set_vector(axes[i]);
        gte::multiply::<{ command::AIM_AT_LIGHTS }>()
    };
    turned.directions = Matrix::from_columns([column(0), column(1), column(2)]);
    (turned.colors, turned.ambient) = (lights.colors, lights.ambient);
}

/// The coarsest level whose errors stay under a pixel at this depth.
#[inline(always)]
fn level<'a>(levels: &'a [Level], scratch: &Scratch, depth: i32) -> &'a Level {
    if let [only] = levels {
        return only;
    }
    let draw = &scratch.draw;
    let view_units = (depth.max(0) << 12) / draw.frustum.focal_length;
    let pixel_size = (view_units << 3) as u32 / (draw.magnification as u32 >> 4).max(1);
    levels.iter().rfind(|level| level.pixel_size <= pixel_size).unwrap_or(&levels[0])
}
