//! A frame's list, and the views that are drawn into it.

use bytemuck::{Pod, Zeroable};
use greybox_hal::scratchpad;
use greybox_scene::camera::Viewpoint;
use greybox_scene::floor::Floors;
use greybox_scene::objects::Objects;

use crate::billboard::{Billboards, Effects, Visibility};
use crate::detail::{self, Fineness};
use crate::frame::{Frame, ViewList};
use crate::gather::{self, Draw};
use crate::lighting::Lighting;
use crate::limits::{DEPTH_SLOTS, RENDER_WORK_BYTES};
use crate::plan::{self, Planner};
use crate::queue::{LightColors, Queue};
use crate::records::bones::{BoneMatrices, Joint};
use crate::records::light::{DirectionalLight, PointLight};
use crate::records::settings::{Fog, Settings};
use crate::rooms::Rooms;
use crate::scenery::{Drawables, Morphs, Scenery};
use crate::scratch::{self, Scratch, Slice};
use crate::screen::{Bounds, Viewport};
use crate::skin::Skeletons;
use crate::view::View;
use crate::{fog, material, order};

/// Slots past the farthest thing in view, for faces that their bias pushes back.
const BIAS_MARGIN: i32 = 5 << order::DEPTH_BITS;

/// More packet memory than most views take for each triangle of their load, of which about half
/// are turned away.
const LOAD_BYTES: u32 = 32;

/// What features add to a view.
#[derive(Clone, Copy)]
pub struct Contributors<'s> {
    /// What blob shadows lie on.
    pub floors: &'s dyn Floors,
    /// What poses skinned meshes.
    pub skeletons: &'s dyn Skeletons,
    /// What draws billboards, if there are any in this frame.
    pub effects: Option<&'s dyn Effects>,
}

/// The figures of one view.
#[derive(Clone, Copy, Debug, Default)]
pub struct Counts {
    /// Those in sight.
    pub rooms: u32,
    /// Triangles that reached the drawing loops.
    pub submitted: u32,
    /// Triangles that went to the GPU.
    pub drawn: u32,
    /// Submitted triangles left out because the packet buffer was full.
    pub dropped: u32,
}

/// What a view is drawn from, besides its meshes.
pub(crate) struct Sources<'s, 'w> {
    pub(crate) settings: &'s Settings,
    /// Mutable only for bookkeeping: world poses are worked out when they are first asked for, and
    /// an object is marked once its rooms are known.
    pub(crate) objects: &'s mut Objects<'w>,
    pub(crate) rooms: &'s Rooms<'s>,
    pub(crate) directional_lights: &'s [DirectionalLight],
    pub(crate) point_lights: &'s [PointLight],
    pub(crate) floors: &'s dyn Floors,
    pub(crate) skeletons: &'s dyn Skeletons,
    pub(crate) morphs: Morphs<'s>,
    pub(crate) joints: &'s mut [Joint],
    pub(crate) bones: &'s mut [BoneMatrices],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Work {
    fog: fog::Table,
    queue: Queue,
}

const _: () = assert!(size_of::<Work>() <= RENDER_WORK_BYTES);

/// The memory that frames are built in.
pub struct Renderer<'a> {
    /// The first is free; the GPU may be drawing the second.
    pub(crate) frames: [Frame<'a>; 2],
    draws: &'a mut [Draw],
    work: &'a mut Work,
    /// What the fog's table and the materials are prepared for.
    fog: Option<Fog>,
    reach: detail::Reach,
}

impl<'a> Renderer<'a> {
    /// Takes as much memory from `carve` as [`render_words`](crate::records::render_words) says.
    ///
    /// # Safety
    /// The loops follow the records' indices and offsets unchecked. The scenery's sections must be
    /// as the baker wrote them, no index in them may be changed, and the renderer may draw only
    /// that scenery, with the objects of the same pack. Each pose that [`Skeletons`] gives it must
    /// have a joint for every bone that the object's mesh names.
    pub unsafe fn new(scenery: &Scenery, mut carve: impl FnMut(usize) -> &'a mut [u32]) -> Self {
        let Scenery { settings, drawables, .. } = scenery;
        let frames =
            [(); 2].map(|()| Frame::new(carve(DEPTH_SLOTS), carve(settings.packet_words as usize)));
        let draws = bytemuck::cast_slice_mut(carve(drawables.draws() * size_of::<Draw>() / 4));
        let work: &mut Work = &mut bytemuck::cast_slice_mut(carve(size_of::<Work>() / 4))[0];
        work.queue.fineness = Fineness::of(drawables);
        Self { frames, draws, work, fog: None, reach: detail::Reach::default() }
    }

    /// Starts the GPU's list for the frame buffer at `buffer_y`, with an empty picture. Materials
    /// move to `time`, in 65,536ths of a second.
    pub fn begin_frame(&mut self, scenery: &mut Scenery, time: u64, buffer_y: u16) {
        let Scenery { settings, drawables, .. } = scenery;
        self.frames.swap(0, 1);
        self.frames[0].begin(settings, buffer_y);
        if self.fog != Some(settings.fog) {
            self.change_fog(settings, drawables);
        }
        material::animate(drawables.materials, time);
    }

    #[inline(never)]
    fn change_fog(&mut self, Settings { fog, dither, .. }: &Settings, drawables: &mut Drawables) {
        if fog.is_on() {
            fog::fill(&mut self.work.fog, fog);
        }
        if self.fog.replace(*fog).is_none_or(|before| before.color != fog.color) {
            for material in &mut *drawables.materials {
                material::prepare(material, fog.color, dither.is_on());
            }
        }
    }

    /// The list of the latest frame. It stays whole until the second frame after it begins.
    pub fn list(&self) -> *const u32 {
        self.frames[0].head()
    }

    /// Adds a view to the frame, over those before it.
    ///
    /// It uses the GTE and the scratchpad, and leaves nothing in them.
    #[inline(never)]
    pub fn draw_view(
        &mut self,
        scenery: &mut Scenery,
        objects: &mut Objects,
        contributors: Contributors,
        viewpoint: &Viewpoint,
        viewport: Viewport,
    ) -> Counts {
        let Scenery {
            settings,
            rooms,
            directional_lights,
            point_lights,
            drawables,
            sights,
            morphs,
            joints,
            bones,
        } = scenery;
        let Contributors { floors, skeletons, effects } = contributors;
        let scene = &mut Sources {
            settings,
            objects,
            rooms,
            directional_lights,
            point_lights,
            floors,
            skeletons,
            morphs: morphs.lend(),
            joints,
            bones,
        };
        // SAFETY: no script runs until this function returns, the contributors are safe code that
        // cannot claim the scratchpad, and the renderer claims it only here.
        let scratch: &mut Scratch = unsafe { scratchpad::claim() };
        *scratch.spare() = View::new(viewpoint, viewport, scene.settings.world_unit_bits);
        sights.look(scene, viewpoint, viewport.window());
        let mut found = gather::gather(drawables, scene, sights, self.draws, scratch);
        // The loops overwrite the view, and effects come after them.
        let view: View;
        let mut billboards = None;
        if let Some(effects) = effects {
            view = scratch::copied(scratch.spare());
            let farthest = effects.gather(&Visibility::new(scene, sights, &view));
            found.farthest = found.farthest.max(farthest);
            billboards = Some((effects, &view));
        }
        let farthest = found.farthest << (order::DEPTH_BITS - gather::UNIT_BITS);
        let last_slot = order::slot(farthest + BIAS_MARGIN) as usize;
        let Some(list) = self.frames[0].open_view(viewport, last_slot) else {
            return Counts::default();
        };

        scratch.view.start(list.packets.clone());
        scratch.view.viewport = Bounds::around(viewport.window());
        scratch.view.warp = self.work.queue.fineness.warp(found.load);
        scratch.view.materials = drawables.materials.as_ptr() as u32;
        scratch.view.objects = scene.objects.records().as_ptr() as u32;
        scratch.view.fog_table = self.work.fog.as_ptr() as u32;
        self.work.queue.attach(scratch);
        if found.count != 0 || !drawables.sky.is_empty() {
            if let Some(sky) = drawables.sky.first_mut() {
                sky.look.sight.window = viewport.window();
            }
            self.draw_meshes(scene, drawables, viewpoint, &found, &list, scratch);
        }
        // They come last, so that with too little packet memory it is they that are dropped.
        if let Some((effects, view)) = billboards {
            scratch.view.set_table(list.table, list.last_slot);
            effects.draw(Billboards::new(scene.settings, view, viewpoint, scratch));
        }
        self.frames[0].close_view(scratch.view.packets);
        let view = &scratch.view;
        Counts {
            rooms: found.rooms,
            submitted: view.submitted,
            drawn: view.drawn,
            dropped: view.dropped,
        }
    }

    #[inline(never)]
    fn draw_meshes(
        &mut self,
        scene: &mut Sources,
        drawables: &Drawables,
        viewpoint: &Viewpoint,
        found: &gather::Gathered,
        list: &ViewList,
        scratch: &mut Scratch,
    ) {
        let draws = &mut self.draws[..found.count];
        let load = detail::give_up(draws, drawables, found, scene.settings);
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
        outlook.meshes = Slice::of(drawables.meshes);
        outlook.levels = Slice::of(drawables.levels);
        outlook.geometry = scene.morphs.geometry.as_ptr() as u32;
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
        let mut planner = Planner { scene, drawables, viewpoint, lighting };
        // The sky goes first, so that it is never what a full packet buffer drops.
        if let Some(sky) = drawables.sky.first() {
            scratch.view.set_table(list.table + 4 * (list.last_slot + 1), 0);
            planner.add_sky(scratch, queue, &sky.look);
            plan::flush(scratch, queue);
        }
        scratch.view.set_table(list.table, list.last_slot);
        planner.add_all(scratch, queue, draws);
        plan::finish(scratch, queue);
    }
}
