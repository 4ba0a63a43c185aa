//! Finding which of a mesh's clusters are in view, and how much care each needs.

use bytemuck::{Pod, Zeroable};
use greybox_hal::gte::{self, command};
use greybox_pack::mesh::{Ball, Cluster};

use crate::frustum::Placing;
use crate::order::NEAR_SLOTS;
use crate::scratch::Scratch;
use crate::vertices::SAFE;

const CROSSING: u32 = 1;
const FOGGED: u32 = 2;

/// A cluster to draw.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Visible {
    /// With [`CROSSING`] and [`FOGGED`] in its low bits.
    address: u32,
    /// The nearest and, above it, the farthest, in the ordering table's units.
    depths: u32,
}

impl Visible {
    #[inline(always)]
    pub fn cluster(&self) -> &Cluster {
        // SAFETY: it was made from a cluster of the pack.
        unsafe { &*((self.address & !3) as *const Cluster) }
    }

    /// Whether its positions need their codes.
    #[inline(always)]
    pub fn is_crossing(self) -> bool {
        self.address & CROSSING != 0
    }

    #[inline(always)]
    pub fn is_fogged(self) -> bool {
        self.address & FOGGED != 0
    }

    #[inline(always)]
    pub fn nearest(self) -> i32 {
        (self.depths & 0xFFFF) as i32
    }

    #[inline(always)]
    pub fn farthest(self) -> i32 {
        (self.depths >> 16) as i32
    }
}

/// Where a sphere lies in the view.
#[derive(Clone, Copy)]
pub struct Span {
    /// In view units.
    pub nearest: i32,
    placing: Placing,
    /// Has no cluster yet.
    visible: Visible,
}

impl Span {
    /// `None` if it is out of view. The GTE must hold the mesh's transform.
    #[inline(always)]
    pub fn of(ball: &Ball, Scratch { draw, mesh, .. }: &Scratch) -> Option<Self> {
        let [xy, z_radius]: [u32; 2] = bytemuck::cast(*ball);
        gte::set_vector([
            xy as i32 + mesh.offset[0],
            (xy as i32 >> 16) + mesh.offset[1],
            z_radius as i32 + mesh.offset[2],
        ]);
        let center = gte::multiply::<{ command::TRANSFORM }>();
        // The slack covers the rounding of the matrix.
        let radius = (((z_radius >> 16) as i32 * (draw.magnification >> 3)) >> 12) + 16;
        let (nearest, farthest) = (center[2] - radius, center[2] + radius);
        let fits = |axis: usize| {
            (center[axis].abs() + radius) * draw.frustum.focal_length < SAFE[axis] * nearest
        };
        // Drawing the little that is out of view costs less than finding it.
        let placing = match draw.frustum.place(center, radius) {
            Placing::Outside => return None,
            Placing::Leaning | Placing::Brushing if !(fits(1) && fits(0)) => Placing::Crossing,
            _ if nearest < mesh.safe_depth => Placing::Crossing,
            placing => placing,
        };
        let in_slots = |depth: i32| (((depth as u32) << 2) >> mesh.depth_shift).min(0xFFFF);
        let visible = Visible {
            address: (u32::from(placing == Placing::Crossing) * CROSSING)
                | (u32::from(farthest > mesh.fog_start) * FOGGED),
            depths: in_slots(nearest.max(0)) | in_slots(farthest) << 16,
        };
        Some(Self { nearest, placing, visible })
    }

    /// Whether all within it are drawn alike, so that it can stand for each.
    #[inline(always)]
    pub fn is_simple(&self) -> bool {
        matches!(self.placing, Placing::Inside | Placing::Brushing)
            && !(self.visible.nearest()..self.visible.farthest()).contains(&NEAR_SLOTS)
    }
}

/// Fills the start of `found`, which must be as long as `clusters`, and says how much of it.
#[inline(never)]
#[unsafe(link_section = ".text.setup.2")]
pub fn cull(
    scratch: &Scratch,
    clusters: &[Cluster],
    &whole: &Option<Span>,
    found: &mut [Visible],
) -> usize {
    let mut slots = found.iter_mut();
    let room = slots.len();
    for cluster in clusters {
        if let Some(Span { visible, .. }) = whole.or_else(|| Span::of(&cluster.bounds, scratch))
            && let Some(slot) = slots.next()
        {
            *slot = Visible {
                address: visible.address | core::ptr::from_ref(cluster) as u32,
                ..visible
            };
        }
    }
    room - slots.len()
}

/// For a mesh that may not fit the packet buffer, so that what is dropped is the farthest.
#[cold]
pub fn nearest_first(clusters: &mut [Visible]) {
    crate::gather::sort(clusters, |it| (it.nearest() + it.farthest()) as u32);
}
