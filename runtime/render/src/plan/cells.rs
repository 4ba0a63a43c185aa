//! Queueing those of a mesh's cells that are in view.

use greybox_hal::gte::{self, command};

use super::{Outlook, Plan};
use crate::cull::{self, Limits};
use crate::frustum::Placing;
use crate::gather::{self, Draw};
use crate::queue::{Setup, Sighting, Visible};
use crate::records::cell::Cell;
use crate::records::mesh::{Look, LookFlags, Mesh};

impl Plan {
    #[inline(always)]
    fn setup_offset(&self) -> u32 {
        (self.used.setups * size_of::<Setup>()) as u32
    }

    /// Queues a mesh's only cell with no test, since the mesh's sphere has been found in view.
    #[inline(always)]
    pub(super) fn queue_only_cell(&self, cell: &Cell, free: &mut [Visible]) -> usize {
        let nearest = self.draw.nearest() << self.placement.unit_bits >> gather::UNIT_BITS;
        let (is_crossing, is_fogged) = (self.draw.has(Draw::CROSSING), self.draw.has(Draw::FOGGED));
        let sighting = Sighting::new(self.setup_offset(), nearest, is_crossing, is_fogged);
        free.first_mut().map_or(0, |slot| {
            *slot = Visible { body: self.outlook.geometry + 4 * cell.body, sighting };
            1
        })
    }

    /// Fills the start of `free` with the cells that are in view, and says how many they are.
    #[inline(never)]
    #[unsafe(link_section = ".text.setup.5")]
    pub(super) fn queue_cells(
        &mut self,
        look: &Look,
        mesh: &Mesh,
        setup: &Setup,
        cells: &[Cell],
        free: &mut [Visible],
    ) -> usize {
        let Outlook { far, veiled_far, fog, geometry, .. } = self.outlook;
        self.limits = Limits {
            far: self.in_units(if self.draw.has(Draw::VEILED) { veiled_far } else { far }),
            fog_start: if self.draw.has(Draw::FOGGED) {
                self.in_units(fog.start)
            } else {
                i32::MAX
            },
            setup_offset: self.setup_offset(),
            geometry,
        };
        self.outlook.view.frustum.window = look.sight.window;
        gte::set_rotation(&self.placement.rotation);
        gte::set_translation(setup.translation);
        // A skinned mesh's cells have no boxes.
        let is_whole = look.flags.contains(LookFlags::SKINNED);
        if (is_whole || !self.draw.has(Draw::CROSSING) && self.outlook.may_not_fit == 0)
            && let Some(found) = self.queue_alike(mesh, cells, free, is_whole)
        {
            return found;
        }
        gte::set_vector(self.placement.offset);
        let origin = gte::multiply::<{ command::TRANSFORM }>();
        self.planes.load(&self.outlook.view.frustum, &self.placement, origin, mesh.extent);
        let found = cull::cull(cells, &self.limits, free);
        if self.outlook.may_not_fit != 0 {
            cull::nearest_first(&mut free[..found]);
        }
        found
    }

    /// Lets the mesh's sphere stand for each of its cells, if it `is_whole` or they lie alike. The
    /// GTE must hold its transform.
    #[inline(never)]
    #[unsafe(link_section = ".text.setup.8")]
    fn queue_alike(
        &self,
        mesh: &Mesh,
        cells: &[Cell],
        free: &mut [Visible],
        is_whole: bool,
    ) -> Option<usize> {
        let [xy, z_radius]: [u32; 2] = bytemuck::cast(mesh.bounds);
        let [dx, dy, dz] = self.placement.offset;
        gte::set_vector([xy as i32 + dx, (xy as i32 >> 16) + dy, z_radius as i32 + dz]);
        let center = gte::multiply::<{ command::TRANSFORM }>();
        // The slack covers the rounding of the matrix.
        let radius = (((z_radius >> 16) as i32 * (self.placement.magnification >> 3)) >> 12) + 16;
        let (nearest, farthest) = (center[2] - radius, center[2] + radius);
        let Limits { far, fog_start, setup_offset, geometry } = self.limits;
        // Faces short of the fog are drawn rightly in it, but more slowly.
        if !is_whole && (farthest > far || (nearest + radius / 2..farthest).contains(&fog_start)) {
            return None;
        }
        let placing = match self.draw.has(Draw::CROSSING) {
            true => self.outlook.view.frustum.place(center, radius),
            false => Placing::Inside,
        };
        if placing == Placing::Outside || nearest > far {
            return Some(0);
        }
        let sighting = Sighting::new(
            setup_offset,
            nearest,
            placing == Placing::Crossing,
            farthest > fog_start,
        );
        for (slot, cell) in free.iter_mut().zip(cells) {
            *slot = Visible { body: geometry + 4 * cell.body, sighting };
        }
        Some(cells.len())
    }
}
