//! Drawing particles: find the emitters in sight, then project each particle from its age.

mod billboard;
mod ribbon;

use bytemuck::{Pod, Zeroable};
use greybox_hal::gpu::command;
use greybox_hal::gte::{self, Matrix, data};
use greybox_pack::Fixed;
use greybox_pack::math::Vec3;
use greybox_pack::particle::{
    Emitter, EmitterSight, Flight, ParticleEffect, ParticleFlags, STAGES, Stage,
};
use greybox_pack::room::Window;
use greybox_pack::scene::Settings;
use greybox_sim::camera::Viewpoint;
use greybox_sim::particle::extent;
use greybox_sim::room;

use crate::Scene;
use crate::frustum::Placing;
use crate::gather::UNIT_BITS;
use crate::order::{self, DEPTH_BITS};
use crate::portals::Sights;
use crate::scratch::{Scratch, ViewState, read_now};
use crate::screen::Bounds;
use crate::view::View;

/// The bits of a texture page that are zero unless it adds or takes light.
const GLOWS: u16 = 0x60;

/// The frame's list. Addresses are 24-bit, as the GPU's lists hold them.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Canvas {
    packets: u32,
    packets_end: u32,
    table: u32,
    last_slot: i32,
    /// In triangles.
    submitted: u32,
    drawn: u32,
    dropped: u32,
}

/// What holds for one emitter's particles. It lives in the scratchpad. Depths are in view units.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Brush {
    canvas: Canvas,
    near: u32,
    /// From `near` to where nothing is drawn.
    depths: u32,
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
}

/// One emitter's records.
#[derive(Clone, Copy)]
struct Cloud<'a> {
    particles: &'a [greybox_pack::particle::Particle],
    oldest: u16,
    now: u16,
    flights: &'a [Flight],
    stages: &'a [Stage; STAGES],
}

/// Sets each emitter's window, and gives the greatest depth that any reaches, as `gather` counts
/// it. The GTE must hold the view's rotation.
#[inline(never)]
pub fn gather(
    Scene { particles, rooms, settings, .. }: &Scene,
    emitter_sights: &mut [EmitterSight],
    sights: &Sights,
    view: &View,
) -> i32 {
    let (far, mut farthest) = (settings.far.to_bits() >> (16 - UNIT_BITS), 0);
    for (emitter, sight) in particles.emitters.iter().zip(emitter_sights) {
        if emitter.count == 0 {
            continue;
        }
        let extent = extent(emitter, &particles.effects[usize::from(emitter.effect)]);
        if !rooms.rooms.is_empty() {
            room::follow(&mut sight.residence, rooms.rooms, &extent);
        }
        sight.window = Window::EMPTY;
        let coarse = |point: Vec3| point.to_bits().map(|bits| bits >> (16 - UNIT_BITS));
        let [x, y, z] = coarse(emitter.anchor - view.eye);
        let is_in_range = ((x + 0x4000) | (y + 0x4000) | (z + 0x4000)) >> 15 == 0;
        let Some(window) = sights.window_on(&sight.residence).filter(|_| is_in_range) else {
            continue;
        };
        let [side, tall, _] = coarse(extent.max - emitter.anchor);
        let radius = tall.max(coarse(emitter.anchor - extent.min)[1]) + side + 4;
        let center = gte::rotate([x, y, z]);
        let frustum = crate::frustum::Frustum { window, ..view.frustum };
        if center[2] - radius < far && frustum.place(center, radius) != Placing::Outside {
            sight.window = window;
            farthest = farthest.max((center[2] + radius).min(far));
        }
    }
    farthest
}

/// Draws the emitters that [`gather`] has found. It comes last, so that with too little packet
/// memory it is particles that are dropped.
#[inline(never)]
pub fn draw(
    Scene { particles, settings, .. }: &Scene,
    emitter_sights: &[EmitterSight],
    view: &View,
    viewpoint: &Viewpoint,
    scratch: &mut Scratch,
) {
    let ViewState { packets, packets_end, table, submitted, drawn, dropped, .. } = scratch.view;
    let last_slot = scratch.view.last_slot as i32;
    let brush: &mut Brush = scratch.spare();
    brush.canvas = Canvas { packets, packets_end, table, last_slot, submitted, drawn, dropped };
    gte::expose_quotient();
    brush.draw_mode = command::draw_mode(0, settings.dither.is_on());
    for (emitter, sight) in particles.emitters.iter().zip(emitter_sights) {
        if emitter.count == 0 || sight.window.is_empty() {
            continue;
        }
        let effect = &particles.effects[usize::from(emitter.effect)];
        let unit_bits = aim(emitter, effect, view, viewpoint);
        brush.prepare(sight.window, effect, settings, viewpoint, unit_bits);
        let Some(stages) = particles.stages[effect.first_stage as usize..].first_chunk() else {
            continue;
        };
        let cloud = Cloud {
            particles: particles.pool.particles,
            oldest: emitter.oldest,
            now: particles.pool.now,
            flights: &particles.flights[effect.flights.range()],
            stages,
        };
        let is_textured = effect.flags.contains(ParticleFlags::TEXTURED);
        if effect.flags.contains(ParticleFlags::RIBBON) {
            ribbon::through_all(&cloud, is_textured, brush);
        } else if effect.trail != 0 {
            ribbon::behind_each(&cloud, effect.trail, is_textured, brush);
        } else {
            billboard::draw(&cloud, emitter.count.into(), is_textured, brush);
        }
    }
    let Canvas { packets, submitted, drawn, dropped, .. } = brush.canvas;
    scratch.view = ViewState { packets, submitted, drawn, dropped, ..scratch.view };
}

/// Sets the GTE up for the emitter's space, and gives the bits of the finest units of view space
/// that hold all its particles.
fn aim(emitter: &Emitter, effect: &ParticleEffect, view: &View, viewpoint: &Viewpoint) -> i32 {
    gte::set_rotation(&view.rotation);
    let anchor = view.locate(emitter.anchor);
    let ([x, y, z], [_, down, up]) = (anchor.in_units(0), effect.reach);
    let own = (down.max(up).to_bits() >> 15) + (emitter.spread >> (effect.unit_bits - 1));
    let reach = x.abs().max(y.abs()).max(z.abs()) + own + 3;
    let unit_bits = (gte::leading_zeros(reach) - 17).clamp(DEPTH_BITS - 2, effect.unit_bits);
    if unit_bits != effect.unit_bits {
        let shrunk = |part: i32| part >> (effect.unit_bits - unit_bits);
        gte::set_rotation(&Matrix::from_rows(viewpoint.axes.0.map(|it| it.to_q12().map(shrunk))));
    }
    gte::set_translation(anchor.in_units(unit_bits));
    unit_bits
}

impl Brush {
    fn prepare(
        &mut self,
        window: Window,
        effect: &ParticleEffect,
        settings: &Settings,
        viewpoint: &Viewpoint,
        unit_bits: i32,
    ) {
        let in_units = |metres: Fixed| metres.to_bits() as u32 >> (16 - unit_bits);
        // Nearer than half the focal length, the GTE cannot divide.
        self.near = in_units(viewpoint.near).max(viewpoint.focal_length as u32 / 2 + 1);
        self.depths = in_units(settings.far).min(0xFFFF).saturating_sub(self.near);
        (self.depth_shift, self.bias) = ((unit_bits + 2 - DEPTH_BITS) as u32, effect.bias);
        self.width_shift = (14 + Stage::WIDTH_BITS - unit_bits) as u32;
        self.window = Bounds::around(window);
        self.palette = u32::from(effect.palette) << 16;
        self.frame_span = [effect.frame_span[0].into(), u32::from(effect.frame_span[1]) << 8];
        self.fog_start = u32::MAX;
        let fog = &settings.fog;
        if effect.flags.contains(ParticleFlags::FOG) && fog.is_on() {
            self.fog_start = in_units(fog.start);
            self.fog_length = (in_units(fog.end) - self.fog_start).max(1);
            self.fog_slope = (1 << 28) / self.fog_length + 1;
            // The GPU doubles the colour of a texture.
            let is_textured = effect.flags.contains(ParticleFlags::TEXTURED);
            self.fog_color = fog.color.dimmed(if is_textured { 128 } else { 256 }).0;
        }
    }

    /// The width in pixels of a stage at the point that the GTE has just projected.
    #[inline(always)]
    fn pixels(&self, width: u32) -> u32 {
        let quotient = gte::read::<{ data::MAC0 }>() >> 2;
        (((quotient * width) >> (read_now(&self.width_shift) - 1)) + 1) >> 1
    }

    /// A stage's colour at this depth. `None` if the fog hides it.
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
    /// `packet` must be in the canvas's packet memory.
    #[inline(always)]
    unsafe fn link(&self, packet: u32, words: usize, depth: u32) {
        let slot = order::slot(
            ((depth << 2) >> read_now(&self.depth_shift)) as i32 + read_now(&self.bias),
        );
        let entry =
            read_now(&self.canvas.table) + 4 * slot.min(read_now(&self.canvas.last_slot)) as u32;
        // SAFETY: the table has every slot up to the last.
        unsafe {
            *(packet as *mut u32) = (words as u32) << 24 | (entry as *mut u32).replace(packet)
        };
    }
}
