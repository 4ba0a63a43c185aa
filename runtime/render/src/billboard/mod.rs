//! Squares and strips that face the screen, for features to draw in the world.

mod square;
mod strip;

use bytemuck::{Pod, Zeroable};
use greybox_hal::gpu::command;
use greybox_hal::gte::{self, Matrix};
use greybox_pack::Fixed;
use greybox_pack::math::Vec3;
use greybox_scene::camera::Viewpoint;

pub use self::square::{Projector, Squares};
pub use self::strip::{Knot, Strip};
use crate::frustum::{Frustum, Placing};
use crate::gather::UNIT_BITS;
use crate::order::{self, DEPTH_BITS};
use crate::records::room::{Residence, Room, Window};
use crate::records::settings::Settings;
use crate::renderer::Sources;
use crate::rooms::{self, Extent};
use crate::scenery::Sights;
use crate::scratch::{Scratch, ViewState, read_now};
use crate::screen::Bounds;
use crate::view::View;

/// A feature that draws billboards.
pub trait Effects {
    /// Finds what is in sight, before any mesh is drawn. Gives the greatest depth that it found.
    fn gather(&self, visibility: &Visibility) -> i32;

    /// Draws what [`Self::gather`] has found.
    fn draw(&self, billboards: Billboards);
}

/// What a view can see.
pub struct Visibility<'v> {
    rooms: &'v [Room],
    sights: &'v Sights<'v>,
    view: &'v View,
    far: i32,
}

impl<'v> Visibility<'v> {
    /// The GTE must hold the view's rotation.
    pub(crate) fn new(sources: &Sources<'v, '_>, sights: &'v Sights, view: &'v View) -> Self {
        Self {
            rooms: sources.rooms.rooms,
            sights,
            view,
            far: sources.settings.far.to_bits() >> (16 - UNIT_BITS),
        }
    }

    /// The part of the screen through which `extent` shows, and the depth that it reaches. It must
    /// be as wide as it is deep, and centred on `anchor` in both. `residence` keeps its rooms.
    #[inline]
    pub fn find(
        &self,
        anchor: Vec3,
        extent: &Extent,
        residence: &mut Residence,
    ) -> Option<(Window, i32)> {
        if !self.rooms.is_empty() {
            rooms::follow(residence, self.rooms, extent);
        }
        let coarse = |point: Vec3| point.to_bits().map(|bits| bits >> (16 - UNIT_BITS));
        let [x, y, z] = coarse(anchor - self.view.eye);
        let is_in_range = ((x + 0x4000) | (y + 0x4000) | (z + 0x4000)) >> 15 == 0;
        let window = self.sights.window_on(residence).filter(|_| is_in_range)?;
        let [side, tall, _] = coarse(extent.max - anchor);
        let radius = tall.max(coarse(anchor - extent.min)[1]) + side + 4;
        let center = gte::rotate([x, y, z]);
        let frustum = Frustum { window, ..self.view.frustum };
        (center[2] - radius < self.far && frustum.place(center, radius) != Placing::Outside)
            .then(|| (window, (center[2] + radius).min(self.far)))
    }
}

/// What some billboards have in common.
pub struct Batch {
    /// Their positions count from this point of the world.
    pub anchor: Vec3,
    /// They have 2 to the power of this many units to the metre.
    pub unit_bits: i32,
    /// The fractional bits of their widths, which are in metres.
    pub width_bits: i32,
    /// None is farther from the anchor than this many metres.
    pub reach: i32,
    /// From [`Visibility::find`].
    pub window: Window,
    /// Added to their depths for sorting, in 64ths of a metre.
    pub bias: i32,
    /// Whether the scene's fog affects them.
    pub is_fogged: bool,
    /// Whether they show a texture, with the two fields below.
    pub is_textured: bool,
    /// As the GPU's packets have it.
    pub palette: u16,
    /// The texels across one picture of the texture, and down it.
    pub frame_span: [u8; 2],
}

/// Adds billboards to a view. What the packet memory has no room for is counted and left out.
pub struct Billboards<'v> {
    settings: &'v Settings,
    view: &'v View,
    viewpoint: &'v Viewpoint,
    scratch: &'v mut Scratch,
}

/// Draws the billboards of one [`Batch`].
pub struct Writer<'b>(&'b mut Pen);

impl<'v> Billboards<'v> {
    pub(crate) fn new(
        settings: &'v Settings,
        view: &'v View,
        viewpoint: &'v Viewpoint,
        scratch: &'v mut Scratch,
    ) -> Self {
        let ViewState { packets, packets_end, table, submitted, drawn, dropped, .. } = scratch.view;
        let last_slot = scratch.view.last_slot as i32;
        let pen: &mut Pen = scratch.spare();
        pen.list = List { packets, packets_end, table, last_slot, submitted, drawn, dropped };
        pen.draw_mode = command::draw_mode(0, settings.dither.is_on());
        pen.near_slots = (last_slot + 1).min(order::NEAR_SLOTS) as u32;
        Self { settings, view, viewpoint, scratch }
    }

    /// Sets the GTE up for a batch.
    #[inline]
    pub fn begin(&mut self, batch: &Batch) -> Writer<'_> {
        let (unit_bits, pen) = (self.aim(batch), self.scratch.spare::<Pen>());
        let (settings, viewpoint) = (self.settings, self.viewpoint);
        let in_units = |metres: Fixed| metres.to_bits() as u32 >> (16 - unit_bits);
        // Nearer than half the focal length, the GTE cannot divide.
        pen.near = in_units(viewpoint.near).max(viewpoint.focal_length as u32 / 2 + 1);
        pen.depths = in_units(settings.far).min(0xFFFF).saturating_sub(pen.near);
        pen.depth_shift = (unit_bits + 2 - DEPTH_BITS) as u32;
        pen.bias = batch.bias;
        pen.width_shift = (16 + batch.width_bits - unit_bits) as u32;
        gte::set_quotient_offset(1 << (pen.width_shift - 1));
        pen.window = Bounds::around(batch.window);
        pen.palette = u32::from(batch.palette) << 16;
        pen.frame_span = [batch.frame_span[0].into(), u32::from(batch.frame_span[1]) << 8];
        pen.is_textured = batch.is_textured.into();
        pen.fog_start = u32::MAX;
        let fog = &settings.fog;
        if batch.is_fogged && fog.is_on() {
            pen.fog_start = in_units(fog.start);
            pen.fog_length = (in_units(fog.end) - pen.fog_start).max(1);
            pen.fog_slope = (1 << 28) / pen.fog_length + 1;
            // The GPU doubles the colour of a texture.
            pen.fog_color = fog.color.dimmed(if batch.is_textured { 128 } else { 256 }).0;
        }
        pen.clear_depths = pen.depths.min(pen.fog_start.saturating_sub(pen.near));
        Writer(pen)
    }

    /// Gives the bits of the finest units of view space that hold all of the batch.
    #[inline]
    fn aim(&self, batch: &Batch) -> i32 {
        gte::set_rotation(&self.view.rotation);
        let anchor = self.view.locate(batch.anchor);
        let [x, y, z] = anchor.in_units(0);
        let reach = x.abs().max(y.abs()).max(z.abs()) + batch.reach + 3;
        let unit_bits = (gte::leading_zeros(reach) - 17).clamp(DEPTH_BITS - 2, batch.unit_bits);
        if unit_bits != batch.unit_bits {
            let shrunk = |part: i32| part >> (batch.unit_bits - unit_bits);
            let rows = self.viewpoint.axes.0.map(|it| it.to_q12().map(shrunk));
            gte::set_rotation(&Matrix::from_rows(rows));
        }
        gte::set_translation(anchor.in_units(unit_bits));
        unit_bits
    }
}

impl Drop for Billboards<'_> {
    fn drop(&mut self) {
        let List { packets, submitted, drawn, dropped, .. } = self.scratch.spare::<Pen>().list;
        self.scratch.view = ViewState { packets, submitted, drawn, dropped, ..self.scratch.view };
    }
}

/// The bits of a texture page that are zero unless it adds or takes light.
const GLOWS: u16 = 0x60;

/// The frame's list. Addresses are 24-bit, as the GPU's lists hold them.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct List {
    packets: u32,
    packets_end: u32,
    table: u32,
    last_slot: i32,
    /// In triangles.
    submitted: u32,
    drawn: u32,
    dropped: u32,
}

/// What holds for one batch. It lives in the scratchpad. Depths are in view units.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Pen {
    list: List,
    near: u32,
    /// From `near` to where nothing is drawn.
    depths: u32,
    /// From `near` to where the fog begins, or nothing is drawn.
    clear_depths: u32,
    /// The slots that follow depth one for one.
    near_slots: u32,
    /// From four times a depth to 64ths of a metre.
    depth_shift: u32,
    bias: i32,
    /// From a width times the GTE's quotient to pixels.
    width_shift: u32,
    window: Bounds,
    /// `u32::MAX` if there is no fog.
    fog_start: u32,
    fog_length: u32,
    fog_slope: u32,
    fog_color: u32,
    /// Lacks only the blend mode.
    draw_mode: u32,
    /// In the top half.
    palette: u32,
    /// What a texture coordinate gains across a frame, and down it.
    frame_span: [u32; 2],
    /// 1 or 0.
    is_textured: u32,
}

impl Pen {
    /// A colour at this depth. `None` if the fog hides it.
    #[inline(always)]
    fn fogged(&self, color: u32, page: u16, depth: u32) -> Option<u32> {
        if depth <= read_now(&self.fog_start) {
            return Some(color);
        }
        let into = Some(depth - read_now(&self.fog_start))
            .filter(|&into| into < read_now(&self.fog_length))?;
        let fog_color = if page & GLOWS == 0 { read_now(&self.fog_color) } else { 0 };
        gte::set_far_color(gte::far_color(fog_color));
        Some(gte::fade(color, (into * read_now(&self.fog_slope)) >> 16))
    }

    /// Links the packet of `words` after its tag at `packet` into the slot for `depth`.
    ///
    /// # Safety
    /// `packet` must be in the list's packet memory.
    #[inline(always)]
    unsafe fn link(&self, packet: u32, words: usize, depth: u32) {
        let (shift, bias) = (read_now(&self.depth_shift), read_now(&self.bias));
        let (near_slots, table) = (read_now(&self.near_slots), read_now(&self.list.table));
        let mut slot = ((depth << 2) >> shift) as i32 + bias;
        if slot as u32 >= near_slots {
            slot = order::slot(slot).min(read_now(&self.list.last_slot));
        }
        let entry = table + 4 * slot as u32;
        // SAFETY: the table has every slot up to the last.
        unsafe {
            *(packet as *mut u32) = (words as u32) << 24 | (entry as *mut u32).replace(packet)
        };
    }
}
