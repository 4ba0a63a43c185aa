//! From a scene's visible objects to GPU packets. Console only: empty on other targets.
//!
//! A frame's meshes are found (`gather`) and worked out (`setup`, `cull`), then drawn a cluster
//! (`cluster`) and a batch (`loops`) at a time. Faces that need clipping or splitting go through `near`.

#![cfg(target_os = "psx")]
#![no_std]
#![feature(asm_experimental_arch)]

mod brush;
mod cluster;
mod cull;
mod frame;
mod frustum;
mod gather;
pub mod loops;
mod material;
mod near;
mod order;
mod overlay;
mod particle;
mod placement;
pub mod scratch;
mod setup;
pub mod sketch;
mod skin;
pub mod vertices;
mod view;

use bytemuck::{Pod, Zeroable};
use greybox_hal::scratchpad;
use greybox_pack::Fixed;
use greybox_pack::host::FrameStats;
use greybox_pack::limits::{CLUSTER_FACES, DEPTH_SLOTS, RENDER_WORK_BYTES};
use greybox_pack::math::Rgb;
use greybox_pack::mesh::{self as records, BlobShadow, Effect, Instance, Level, Look, Mesh, Node};
use greybox_pack::object::Pose;
use greybox_pack::room::Window;
use greybox_pack::scene::Settings;
use greybox_sim::camera::Viewpoint;
use greybox_sim::light::Lighting;
use greybox_sim::objects::Objects;
use greybox_sim::world::World;

use crate::frame::{Frame, address};
use crate::gather::Draw;
use crate::near::{PENDING_FACES, Pending};
pub use crate::overlay::Overlay;
use crate::scratch::Scratch;
use crate::setup::{Lights, Placement, Planner, Queue};
pub use crate::skin::{Gte, Skins};
use crate::view::View;

/// Slots past the farthest thing in view, for faces that their bias pushes back.
const BIAS_MARGIN: i32 = 5 << order::DEPTH_BITS;

/// The sections of a pack that the renderer draws from.
pub struct Scenery<'a> {
    pub nodes: &'a [Node],
    pub instances: &'a mut [Instance],
    pub renderers: &'a mut [records::Renderer],
    pub blob_shadows: &'a mut [BlobShadow],
    pub sky: &'a mut [Look],
    pub meshes: &'a mut [Mesh],
    pub levels: &'a [Level],
    pub effects: &'a mut [Effect],
    pub geometry: &'a mut [u32],
    pub skins: Skins<'a>,
}

impl Scenery<'_> {
    pub fn draws(&self) -> usize {
        self.instances.len() + self.renderers.len() + self.blob_shadows.len()
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Work {
    /// The fog's colour at each strength.
    haze: [Rgb; 256],
    deferred: [u32; CLUSTER_FACES],
    pending: [Pending; PENDING_FACES],
}

const _: () = assert!(size_of::<Work>() + size_of::<Queue>() <= RENDER_WORK_BYTES);

pub struct Renderer<'a> {
    pub scenery: Scenery<'a>,
    /// The first is free; the GPU may be drawing the second.
    frames: [Frame<'a>; 2],
    draws: &'a mut [Draw],
    work: &'a mut Work,
    queue: &'a mut Queue,
}

/// What drawing any mesh of this frame needs.
struct Painter<'a, 'w> {
    objects: &'a mut Objects<'w>,
    work: &'a mut Work,
    near: Fixed,
    dropped: &'a mut u32,
}

impl<'a> Renderer<'a> {
    /// `memory` must be as long as [`greybox_pack::scene::render_words`] says.
    pub fn new(scenery: Scenery<'a>, settings: &Settings, mut memory: &'a mut [u32]) -> Self {
        let mut carve =
            |words: usize| memory.split_off_mut(..words).expect("the arena is too small");
        let frames = [(); 2].map(|()| Frame {
            table: carve(DEPTH_SLOTS),
            packets: carve(settings.packet_words as usize),
        });
        let draws = bytemuck::cast_slice_mut(carve(scenery.draws()));
        let work: &mut Work = &mut bytemuck::cast_slice_mut(carve(size_of::<Work>() / 4))[0];
        let queue: &mut Queue = &mut bytemuck::cast_slice_mut(carve(size_of::<Queue>() / 4))[0];
        work.haze.fill(Rgb::BLACK);
        *queue = Queue::zeroed();
        scenery.effects.iter_mut().for_each(|effect| material::set_window(effect, 0));
        Self { scenery, frames, draws, work, queue }
    }

    /// Builds the GPU's list for the frame buffer at `buffer_y`, and fills in the triangle and
    /// room counts. The list stays whole until the second call after this one.
    ///
    /// It uses the GTE and the scratchpad, and leaves nothing in them.
    pub fn render(
        &mut self,
        world: &mut World,
        buffer_y: u16,
        stats: &mut FrameStats,
    ) -> *const u32 {
        self.frames.swap(0, 1);
        match Viewpoint::find(world.cameras, &mut world.objects) {
            Some(viewpoint) => self.draw(world, &viewpoint, buffer_y, stats),
            None => _ = self.frames[0].begin(&world.settings, buffer_y, 0),
        }
        self.frames[0].head()
    }

    fn draw(
        &mut self,
        world: &mut World,
        viewpoint: &Viewpoint,
        buffer_y: u16,
        stats: &mut FrameStats,
    ) {
        world.rooms.look(viewpoint, &mut world.objects, world.settings.portal_culling.is_on());
        let view = View::new(viewpoint, world.settings.world_unit_bits);
        let mut found = gather::gather(&mut self.scenery, world, &view, self.draws);
        let has_particles = world.particles.pool.live() != 0;
        if has_particles {
            found.farthest = found.farthest.max(particle::gather(world, &view));
        }
        let farthest = found.farthest << (order::DEPTH_BITS - gather::UNIT_BITS);
        let last_slot = order::slot(farthest + BIAS_MARGIN).min(order::LAST_SLOT);

        let World { settings, objects, .. } = world;
        let fog = settings.fog;
        if self.work.haze[255] != fog.color {
            (0..)
                .zip(&mut self.work.haze)
                .for_each(|(amount, haze)| *haze = fog.color.dimmed(amount + amount / 128));
        }
        material::animate(self.scenery.effects, (world.clock >> 16) as u32);
        // SAFETY: nothing else runs until this function returns, and it claims it only here.
        let scratch: &mut Scratch = unsafe { scratchpad::claim() };
        let frame = &mut self.frames[0];
        let table = address(frame.table.as_mut_ptr());
        let free = frame.begin(settings, buffer_y, last_slot as usize).as_mut_ptr_range();
        (scratch.faces.packets, scratch.faces.last_slot) = (address(free.start), last_slot as u32);
        scratch.faces.haze = self.work.haze.as_ptr() as u32;
        let draw = &mut scratch.draw;
        (draw.table, draw.packets_end) = (table, address(free.end));
        (draw.frustum, draw.geometry) = (view.frustum, self.scenery.geometry.as_ptr() as u32);
        (draw.fog_color, draw.dither) = (fog.color, settings.dither.is_on().into());
        draw.effects = self.scenery.effects.as_ptr() as u32;
        (draw.pending, draw.submitted, draw.drawn) = (0, 0, 0);

        draw.first_deferred = self.work.deferred.as_mut_ptr() as u32;
        scratch.faces.deferred = draw.first_deferred;

        let lighting = Lighting::directional(world.directional_lights, objects);

        let mut rest = &self.draws[..found.count];
        loop {
            // Instances of a skinned mesh share its vertices, so each is drawn before the next is posed.
            let run = skin::take_run(&mut rest, &mut self.scenery, world, viewpoint);
            let (objects, dropped) = (&mut world.objects, &mut stats.triangles_dropped);
            let mut planner = Planner {
                painter: Painter { objects, work: self.work, near: viewpoint.near, dropped },
                queue: self.queue,
                meshes: self.scenery.meshes,
                levels: self.scenery.levels,
                view: &view,
                fog,
            };
            planner.add_all(scratch, &self.scenery, run, viewpoint, &lighting, world.point_lights);
            if let Some(sky) = self.scenery.sky.first_mut().filter(|_| rest.is_empty()) {
                sky.sight.window = Window::SCREEN;
                let around_eye = Pose { position: viewpoint.position, ..Pose::IDENTITY };
                planner.add(scratch, sky, &Placement::of_pose(&around_eye), &Lights::zeroed());
            }
            planner.flush(scratch);
            if rest.is_empty() {
                break;
            }
        }
        if has_particles {
            particle::draw(world, &view, viewpoint, scratch, &mut stats.triangles_dropped);
        }
        stats.rooms_visible = found.rooms;
        (stats.triangles_submitted, stats.triangles_drawn) =
            (scratch.draw.submitted, scratch.draw.drawn);
    }
}
