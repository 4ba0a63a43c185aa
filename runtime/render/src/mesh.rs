//! Drawing one mesh: choose its units and level of detail, and set the GTE up.

use greybox_hal::gte::{self, Matrix, command};
use greybox_pack::math::Vec3;
use greybox_pack::mesh::{Cluster, Level, Look, LookFlags, Mesh};
use greybox_sim::light::Lighting;

use crate::Painter;
use crate::cluster::Span;
use crate::frustum::Placing;
use crate::order::{DEPTH_BITS, NEAR_SLOTS};
use crate::scratch::Scratch;

/// With fewer, a unit of view space is too coarse for the ordering table.
const FEWEST_UNIT_BITS: i32 = DEPTH_BITS - 2;
const MOST_UNIT_BITS: i32 = 14;

/// Where a mesh stands.
pub struct Placement {
    pub position: Vec3,
    /// With 12 fractional bits.
    pub axes: [[i32; 3]; 3],
    pub scale: Vec3,
    /// Added to every vertex.
    pub offset: [i32; 3],
    pub mirrored: bool,
}

/// Lights, as the GTE takes them.
pub struct Lights {
    directions: Matrix,
    colors: Matrix,
    ambient: [i32; 3],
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

impl Painter<'_> {
    #[inline(never)]
    pub fn mesh(
        &mut self,
        scratch: &mut Scratch,
        look: &Look,
        placement: &Placement,
        lights: &Lights,
    ) {
        let mesh = &self.meshes[usize::from(look.mesh)];
        if !self.transform(scratch, mesh, placement) {
            return;
        }
        let draw = &mut scratch.draw;
        draw.frustum.window = look.sight.window;
        let near = self.near.to_bits() >> (16 - draw.unit_bits);
        draw.safe_depth = draw.frustum.focal_length.max(near + 2);
        let Some(span) = Span::of(&mesh.bounds, draw) else { return };

        (draw.flags, draw.tint) = (look.flags, look.tint);
        draw.colors = draw.geometry + 4 * look.colors;
        if look.flags.contains(LookFlags::LIT) {
            draw.lit_shades = draw.geometry + 4 * mesh.lit_shades;
            self.work.ambient = lights.ambient;
            light(lights, &placement.axes);
        }
        draw.fog_start = i32::MAX;
        let in_units = |bits: i32| bits >> (16 - draw.unit_bits);
        if look.flags.contains(LookFlags::FOG) && self.fog.is_on() {
            draw.fog_start = in_units(self.fog.start.to_bits());
            draw.fog_length = (in_units(self.fog.end.to_bits()) - draw.fog_start).max(1);
            draw.fog_slope = (1 << 28) / draw.fog_length + 1;
        }
        scratch.faces.flip = -i32::from(placement.mirrored);

        let level = level(&self.levels[mesh.levels.range()], scratch, span.nearest);
        let first = (scratch.draw.geometry + 4 * level.clusters) as *const Cluster;
        // SAFETY: the pack has the level's clusters there.
        let clusters = unsafe { core::slice::from_raw_parts(first, level.cluster_count as usize) };
        if scratch.faces.packets + level.packet_bytes > scratch.draw.packets_end
            && clusters.len() > 1
        {
            self.nearest_first(scratch, clusters, span);
        } else {
            let tier_edge = (NEAR_SLOTS << scratch.draw.unit_bits) >> DEPTH_BITS;
            let is_simple = span.placing == Placing::Inside && !(span.nearest..span.farthest).contains(&tier_edge);
            self.clusters(scratch, clusters, (is_simple || clusters.len() == 1).then_some(span));
        }
        if scratch.draw.pending != 0 {
            self.draw_pending(scratch);
        }
    }

    /// The GTE has 16 bits for view space, so each mesh gets the finest units that hold it.
    /// Fails for one too vast to have any.
    #[inline(always)]
    fn transform(&self, scratch: &mut Scratch, mesh: &Mesh, placement: &Placement) -> bool {
        let Placement { axes, offset, .. } = placement;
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
            .min(own_unit_bits.clamp(self.view.world_unit_bits, MOST_UNIT_BITS));
        if unit_bits < FEWEST_UNIT_BITS || stretch == 0 {
            return false;
        }

        let shift = 1 + mesh.unit_bits - unit_bits;
        let magnified = |scale: i32| if shift >= 0 { scale >> shift } else { scale << -shift };
        let column = |i: usize| {
            let ([x, y, z], factor) = (gte::rotate(axes[i]), magnified(scales[i]));
            let scaled = |part: i32| (part * factor + (1 << 14)) >> 15;
            [scaled(x), scaled(y), scaled(z)]
        };
        gte::set_rotation(&Matrix::from_columns([column(0), column(1), column(2)]));
        let draw = &mut scratch.draw;
        (draw.unit_bits, draw.magnification) = (unit_bits, magnified(stretch) + 8);
        (draw.translation, draw.offset) = (origin.in_units(unit_bits), *offset);
        gte::set_translation(draw.translation);
        true
    }

    /// For a mesh that may not fit the packet buffer, so that what is dropped is the farthest.
    #[cold]
    fn nearest_first(&mut self, scratch: &mut Scratch, clusters: &[Cluster], whole: Span) {
        const BANDS: i32 = 8;
        let front = whole.nearest.max(0);
        let thickness = ((whole.farthest - front) / BANDS).max(1);
        for group in clusters.chunks(self.work.bands.len()) {
            for (band, cluster) in self.work.bands.iter_mut().zip(group) {
                *band = Span::of(&cluster.bounds, &scratch.draw).map_or(BANDS, |span| {
                    (((span.nearest + span.farthest) / 2 - front) / thickness).clamp(0, BANDS - 1)
                }) as u8;
            }
            for band in 0..BANDS as u8 {
                for (index, cluster) in group.iter().enumerate() {
                    if self.work.bands[index] == band {
                        self.clusters(scratch, core::slice::from_ref(cluster), None);
                    }
                }
            }
        }
    }
}

/// Turns the lights into the mesh's space, so that its normals need no turning.
#[inline(always)]
fn light(lights: &Lights, axes: &[[i32; 3]; 3]) {
    gte::set_light_directions(&lights.directions);
    let column = |i: usize| {
        gte::set_vector(axes[i]);
        gte::multiply::<{ command::AIM_AT_LIGHTS }>()
    };
    gte::set_light_directions(&Matrix::from_columns([column(0), column(1), column(2)]));
    gte::set_light_colors(&lights.colors);
    gte::set_ambient(lights.ambient);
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
