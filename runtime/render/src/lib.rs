//! From a scene's visible objects to GPU packets. Console only: empty on other targets.
//!
//! It draws a given view into a given viewport, and changes no game state. A view's meshes are
//! found (`portals`, `gather`) and worked out (`plan`, `cull`), then drawn a cell at a time
//! (`loops`). Faces that need clipping or splitting go through `near`.

#![cfg(target_os = "psx")]
#![no_std]
#![feature(asm_experimental_arch)]

mod brush;
mod cull;
pub mod detail;
pub mod fog;
mod frame;
mod frustum;
mod gather;
pub mod loops;
pub mod material;
pub mod near;
pub mod order;
mod overlay;
mod particle;
mod placement;
mod plan;
mod portals;
pub mod queue;
pub mod scratch;
pub mod screen;
pub mod sketch;
mod skin;
mod veil;
mod view;

use core::mem::take;

use bytemuck::{Pod, Zeroable};
use greybox_hal::scratchpad;
use greybox_pack::host::FrameStats;
use greybox_pack::limits::{DEPTH_SLOTS, RENDER_WORK_BYTES};
use greybox_pack::material::Material;
use greybox_pack::mesh::{self as records, BlobShadow, Instance, Level, Look, Mesh, Node, Sky};
use greybox_pack::object::{DirectionalLight, PointLight};
use greybox_pack::particle::EmitterSight;
use greybox_pack::scene::{Fog, InPlace, Sections, Settings};
use greybox_pack::skeleton::{BoneMatrices, Joint};
use greybox_sim::animation::Animation;
use greybox_sim::camera::Viewpoint;
use greybox_sim::collision::Colliders;
use greybox_sim::light::Lighting;
use greybox_sim::objects::Objects;
use greybox_sim::particle::Particles;
use greybox_sim::room::Rooms;
use greybox_sim::world::World;

use crate::detail::Fineness;
use crate::frame::{Frame, ViewList};
use crate::gather::Draw;
pub use crate::overlay::Overlay;
use crate::plan::Planner;
use crate::portals::Sights;
use crate::queue::{LightColors, Queue};
use crate::scratch::{Scratch, Slice};
use crate::screen::Bounds;
pub use crate::screen::Viewport;
pub use crate::skin::Gte;
use crate::view::View;

/// Slots past the farthest thing in view, for faces that their bias pushes back.
const BIAS_MARGIN: i32 = 5 << order::DEPTH_BITS;

/// More packet memory than most views take for each triangle of their load, of which about half
/// are turned away.
const LOAD_BYTES: u32 = 32;

/// What the renderer sees of the game.
pub struct Scene<'s, 'w> {
    settings: &'s Settings,
    /// Mutable only for bookkeeping: world poses are worked out when they are first asked for, and
    /// an object is marked once its rooms are known.
    objects: &'s mut Objects<'w>,
    rooms: &'s Rooms<'w>,
    colliders: &'s Colliders<'w>,
    directional_lights: &'s [DirectionalLight],
    point_lights: &'s [PointLight],
    animation: &'s Animation<'w>,
    particles: &'s Particles<'w>,
}

impl<'s, 'w> Scene<'s, 'w> {
    pub fn of(world: &'s mut World<'w>) -> Self {
        Self {
            settings: &world.settings,
            objects: &mut world.objects,
            rooms: &world.rooms,
            colliders: &world.physics.colliders,
            directional_lights: world.directional_lights,
            point_lights: world.point_lights,
            animation: &world.animation,
            particles: &world.particles,
        }
    }
}

/// The sections of a pack that the renderer draws from.
pub struct Scenery<'a> {
    pub renderers: &'a mut [records::Renderer],
    pub blob_shadows: &'a mut [BlobShadow],
    nodes: &'a [Node],
    instances: &'a mut [Instance],
    sky: &'a mut [Sky],
    meshes: &'a [Mesh],
    levels: &'a [Level],
    materials: &'a mut [Material],
    geometry: &'a [u32],
}

impl Scenery<'_> {
    fn draws(&self) -> usize {
        self.instances.len() + self.renderers.len() + self.blob_shadows.len()
    }

    /// By its index among instances, renderers and shadows.
    fn look(&self, index: usize) -> &Look {
        let moving = index.wrapping_sub(self.instances.len());
        let instance = self.instances.get(index).map(|it| &it.look);
        let renderer = || self.renderers.get(moving).map(|it| &it.look);
        let shadow = || &self.blob_shadows[moving - self.renderers.len()].look;
        instance.or_else(renderer).unwrap_or_else(shadow)
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Work {
    fog: fog::Table,
    queue: Queue,
}

const _: () = assert!(size_of::<Work>() <= RENDER_WORK_BYTES);

pub struct Renderer<'a> {
    pub scenery: Scenery<'a>,
    sights: Sights<'a>,
    emitter_sights: &'a mut [EmitterSight],
    joints: &'a mut [Joint],
    bones: &'a mut [BoneMatrices],
    /// The first is free; the GPU may be drawing the second.
    frames: [Frame<'a>; 2],
    draws: &'a mut [Draw],
    work: &'a mut Work,
    /// What the fog's table and the materials are prepared for.
    fog: Option<Fog>,
    reach: detail::Reach,
}

impl<'a> Renderer<'a> {
    /// Takes its sections, and as much memory from `carve` as
    /// [`greybox_pack::scene::render_words`] says.
    pub fn new(
        sections: &mut Sections<InPlace<'a>>,
        settings: &Settings,
        mut carve: impl FnMut(usize) -> &'a mut [u32],
    ) -> Self {
        let scenery = Scenery {
            renderers: take(&mut sections.scenery.renderers),
            blob_shadows: take(&mut sections.scenery.blob_shadows),
            nodes: take::<&mut _>(&mut sections.scenery.nodes),
            instances: take(&mut sections.scenery.instances),
            sky: take(&mut sections.scenery.sky),
            meshes: take::<&mut _>(&mut sections.scenery.meshes),
            levels: take::<&mut _>(&mut sections.scenery.levels),
            materials: take(&mut sections.scenery.materials),
            geometry: take::<&mut _>(&mut sections.scenery.geometry),
        };
        let frames =
            [(); 2].map(|()| Frame::new(carve(DEPTH_SLOTS), carve(settings.packet_words as usize)));
        let draws = bytemuck::cast_slice_mut(carve(scenery.draws() * size_of::<Draw>() / 4));
        let work: &mut Work = &mut bytemuck::cast_slice_mut(carve(size_of::<Work>() / 4))[0];
        work.queue.fineness = Fineness::of(&scenery);
        Self {
            scenery,
            sights: Sights::new(
                take(&mut sections.scenery.room_sights),
                take(&mut sections.scenery.openings),
            ),
            emitter_sights: take(&mut sections.particles.emitter_sights),
            joints: take(&mut sections.animation.joints),
            bones: take(&mut sections.scenery.bone_matrices),
            frames,
            draws,
            work,
            fog: None,
            reach: detail::Reach::default(),
        }
    }

    /// Starts the GPU's list for the frame buffer at `buffer_y`, with an empty picture. Materials
    /// move to `time`, in 65,536ths of a second.
    pub fn begin_frame(&mut self, settings: &Settings, time: u32, buffer_y: u16) {
        self.frames.swap(0, 1);
        self.frames[0].begin(settings, buffer_y);
        if self.fog != Some(settings.fog) {
            self.change_fog(settings);
        }
        material::animate(self.scenery.materials, time);
    }

    #[inline(never)]
    fn change_fog(&mut self, Settings { fog, dither, .. }: &Settings) {
        if fog.is_on() {
            fog::fill(&mut self.work.fog, fog);
        }
        if self.fog.replace(*fog).is_none_or(|before| before.color != fog.color) {
            for material in &mut *self.scenery.materials {
                material::prepare(material, fog.color, dither.is_on());
            }
        }
    }

    /// The list of the latest frame. It stays whole until the second frame after it begins.
    pub fn list(&self) -> *const u32 {
        self.frames[0].head()
    }

    /// Adds a view to the frame, over those before it, and adds to the triangle and room counts.
    ///
    /// It uses the GTE and the scratchpad, and leaves nothing in them.
    #[inline(never)]
    pub fn draw_view(
        &mut self,
        scene: &mut Scene,
        viewpoint: &Viewpoint,
        viewport: Viewport,
        stats: &mut FrameStats,
    ) {
        // SAFETY: nothing else runs until this function returns, and it claims it only here.
        let scratch: &mut Scratch = unsafe { scratchpad::claim() };
        *scratch.spare() = View::new(viewpoint, viewport, scene.settings.world_unit_bits);
        self.sights.look(scene, viewpoint, viewport.window());
        let mut found = gather::gather(&mut self.scenery, scene, &self.sights, self.draws, scratch);
        // The loops overwrite the view, and particles come after them.
        let copy: View;
        let mut particle_view = None;
        if scene.particles.pool.live() != 0 {
            copy = scratch::copied(scratch.spare());
            let farthest = particle::gather(scene, self.emitter_sights, &self.sights, &copy);
            found.farthest = found.farthest.max(farthest);
            particle_view = Some(&copy);
        }
        let farthest = found.farthest << (order::DEPTH_BITS - gather::UNIT_BITS);
        let last_slot = order::slot(farthest + BIAS_MARGIN) as usize;
        let Some(list) = self.frames[0].open_view(viewport, last_slot) else { return };

        scratch.view.start(list.packets.clone());
        scratch.view.viewport = Bounds::around(viewport.window());
        scratch.view.warp = self.work.queue.fineness.warp(found.load);
        scratch.view.materials = self.scenery.materials.as_ptr() as u32;
        scratch.view.objects = scene.objects.records().as_ptr() as u32;
        scratch.view.fog_table = self.work.fog.as_ptr() as u32;
        self.work.queue.attach(scratch);
        if found.count != 0 || !self.scenery.sky.is_empty() {
            self.draw_meshes(scene, viewpoint, viewport, &found, &list, scratch);
        }
        if let Some(view) = particle_view {
            scratch.view.set_table(list.table, list.last_slot);
            particle::draw(scene, self.emitter_sights, view, viewpoint, scratch);
        }
        self.frames[0].close_view(scratch.view.packets);
        stats.rooms_visible += found.rooms;
        stats.triangles_submitted += scratch.view.submitted;
        stats.triangles_drawn += scratch.view.drawn;
        stats.triangles_dropped += scratch.view.dropped;
    }

    #[inline(never)]
    fn draw_meshes(
        &mut self,
        scene: &mut Scene,
        viewpoint: &Viewpoint,
        viewport: Viewport,
        found: &gather::Gathered,
        list: &ViewList,
        scratch: &mut Scratch,
    ) {
        let draws = &mut self.draws[..found.count];
        let load = detail::give_up(draws, &self.scenery, found, scene.settings);
        let may_not_fit = load * LOAD_BYTES > list.packets.len() as u32;
        if draws.len() > 1 {
            gather::order(draws, !may_not_fit);
        }
        let queue = &mut self.work.queue;
        let warp = scratch.view.warp;
        let outlook = plan::start(scratch);
        outlook.near = viewpoint.near;
        outlook.far = scene.settings.far;
        outlook.fog = scene.settings.fog;
        outlook.veiled_far = fog::opaque_depth(&outlook.fog).min(outlook.far);
        outlook.reach_in_edges = self.reach.get(warp, viewpoint.focal_length);
        outlook.may_not_fit = may_not_fit.into();
        outlook.meshes = Slice::of(self.scenery.meshes);
        outlook.levels = Slice::of(self.scenery.levels);
        outlook.geometry = self.scenery.geometry.as_ptr() as u32;
        let mut lit;
        let lighting = if found.is_lit == 0 {
            None
        } else {
            lit = scratch::zeroed::<Lighting>();
            lit.add_directional(scene.directional_lights, scene.objects);
            outlook.light_directions = plan::directions(&lit);
            queue.light_colors[0] = LightColors::from(&lit);
            Some(&lit)
        };
        if let Some(sky) = self.scenery.sky.first_mut() {
            sky.look.sight.window = viewport.window();
        }
        let mut planner = Planner {
            scene,
            scenery: &self.scenery,
            viewpoint,
            lighting,
            joints: self.joints,
            bones: self.bones,
        };
        // The sky goes first, so that it is never what a full packet buffer drops.
        if let Some(sky) = self.scenery.sky.first() {
            scratch.view.set_table(list.table + 4 * (list.last_slot + 1), 0);
            planner.add_sky(scratch, queue, &sky.look);
            plan::flush(scratch, queue);
        }
        scratch.view.set_table(list.table, list.last_slot);
        planner.add_all(scratch, queue, draws);
        plan::finish(scratch, queue);
    }
}
