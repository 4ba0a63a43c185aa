//! Working out how each mesh is to be drawn, and queueing its cells.
//!
//! Many meshes are worked out and then drawn, because this code and the loops do not fit the
//! instruction cache together.

mod cells;
mod lights;
mod state;

use bytemuck::{Pod, Zeroable};
use greybox_gate::gate;
use greybox_hal::gte::Matrix;
use greybox_pack::{Fixed, ObjectId};
use greybox_scene::camera::Viewpoint;
use greybox_scene::records::Pose;

pub(crate) use self::lights::directions;
use crate::Drawables;
use crate::cull::{Limits, Planes};
use crate::gather::Draw;
use crate::lighting::Lighting;
use crate::placement::Placement;
use crate::queue::{self, Queue};
use crate::records::cell::Cell;
use crate::records::mesh::{Level, Look, LookFlags, Mesh, Tint};
use crate::records::settings::Fog;
use crate::renderer::Sources;
use crate::scratch::{self, Depths, Scratch, Slice};
use crate::view::View;

/// What the planner reads for every mesh.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Outlook {
    /// It is first, where [`View::new`] has left it.
    pub view: View,
    pub near: Fixed,
    pub far: Fixed,
    pub fog: Fog,
    /// The nearer of `far` and where the fog is opaque.
    pub veiled_far: Fixed,
    /// See [`detail::Reach`](crate::detail::Reach).
    pub reach_in_edges: u32,
    /// Not zero if the view may overflow the packet buffer.
    pub may_not_fit: u32,
    /// A row for each of the lights that fall everywhere.
    pub light_directions: Matrix,
    pub meshes: Slice<Mesh>,
    pub levels: Slice<Level>,
    /// The address of the `geometry` section.
    pub geometry: u32,
}

/// How much of the queue is in use.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Used {
    setups: usize,
    states: usize,
    light_colors: usize,
    cells: usize,
    bones: usize,
}

/// It lies in the scratchpad while the loops do not run.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Plan {
    outlook: Outlook,
    used: Used,
    /// Of the mesh in hand.
    placement: Placement,
    draw: Draw,
    /// The address of its bones' matrices or zero, and the index of its lights' colours.
    bones: u32,
    light_colors: usize,
    limits: Limits,
    planes: Planes,
    /// Of the last mesh, which the next mostly shares.
    depths: Depths,
    /// The address of the last state, and all that it depends on. The last word is zero unless
    /// another mesh could have the same.
    state: u32,
    state_key: [u32; 5],
}

pub(crate) struct Planner<'p, 's, 'w> {
    pub scene: &'p mut Sources<'s, 'w>,
    pub drawables: &'p Drawables<'p>,
    pub viewpoint: &'p Viewpoint,
    /// The light that falls everywhere, if any mesh in view is lit.
    pub lighting: Option<&'p Lighting>,
}

/// Empties the queue, and gives the place to fill in before a planner is used.
#[inline(always)]
pub(crate) fn start(scratch: &mut Scratch) -> &mut Outlook {
    let plan: &mut Plan = scratch.spare();
    plan.empty();
    plan.depths.unit_bits = 0;
    plan.planes.forget();
    &mut plan.outlook
}

/// Draws what is queued. After it, only [`start`] makes the scratchpad fit for a planner.
#[inline(always)]
pub(crate) fn finish(scratch: &mut Scratch, queue: &mut Queue) {
    let cells = scratch.spare::<Plan>().used.cells;
    // SAFETY: `Planner::add_run` has written them, and all that they lead to.
    unsafe { queue.draw(cells, scratch) };
}

/// Draws what is queued, and goes on with the mesh in hand.
#[inline(never)]
pub(crate) fn flush(scratch: &mut Scratch, queue: &mut Queue) {
    let kept: Plan = *scratch.spare();
    finish(scratch, queue);
    let plan: &mut Plan = scratch.spare();
    *plan = kept;
    plan.empty();
}

impl Planner<'_, '_, '_> {
    /// Queues a dome around the eye.
    #[inline(never)]
    pub(crate) fn add_sky(&mut self, scratch: &mut Scratch, queue: &mut Queue, look: &Look) {
        let plan: &mut Plan = scratch.spare();
        let far = core::mem::replace(&mut plan.outlook.far, Fixed::MAX);
        plan.placement.set_pose(&Pose { position: self.viewpoint.position, ..Pose::IDENTITY });
        let mesh = &self.drawables.meshes[usize::from(look.mesh)];
        plan.draw = Draw::around_eye(mesh.levels.first.into());
        self.add_in_runs(scratch, queue, look, ObjectId::NONE);
        scratch.spare::<Plan>().outlook.far = far;
    }

    /// Queues each, and draws what is queued whenever the queue is full.
    #[inline(never)]
    #[unsafe(link_section = ".text.setup.2")]
    pub(crate) fn add_all(&mut self, scratch: &mut Scratch, queue: &mut Queue, draws: &[Draw]) {
        for &draw in draws {
            let plan: &mut Plan = scratch.spare();
            plan.draw = draw;
            let (look, object) = match self.drawables.instances.get(draw.index()) {
                Some(instance) => {
                    plan.placement.set_instance(instance);
                    (&instance.look, ObjectId::NONE)
                }
                None => place_moving(
                    &mut plan.placement,
                    draw,
                    self.drawables,
                    self.scene,
                    self.viewpoint,
                ),
            };
            let cells = plan.cells();
            if plan.has_room(cells.len()) && !look.flags.contains(LookFlags::SKINNED) {
                self.add_run(plan, queue, look, object, cells);
            } else {
                self.add_in_runs(scratch, queue, look, object);
            }
        }
    }

    /// Queues the mesh in hand, making room as it needs to.
    #[inline(never)]
    fn add_in_runs(
        &mut self,
        scratch: &mut Scratch,
        queue: &mut Queue,
        look: &Look,
        object: ObjectId,
    ) {
        if look.flags.contains(LookFlags::MORPHED) {
            self.morph(scratch, queue, object);
        }
        for cells in scratch.spare::<Plan>().cells().chunks(queue::CELLS) {
            let plan: &mut Plan = scratch.spare();
            let has_bones = plan.used.bones + self.scene.joints.len() <= self.scene.bones.len();
            if !plan.has_room(cells.len()) || look.flags.contains(LookFlags::SKINNED) && !has_bones
            {
                flush(scratch, queue);
            }
            let axes = scratch.spare::<Plan>().placement.axes;
            self.add_run(scratch.spare(), queue, look, object, cells);
            scratch.spare::<Plan>().placement.axes = axes;
        }
    }

    /// Brings the level in hand to the shape that `object` has.
    #[gate(animation, morph_levels)]
    fn morph(&mut self, scratch: &mut Scratch, queue: &mut Queue, object: ObjectId) {
        let (level, mut values) = (scratch.spare::<Plan>().draw.level(), [0; _]);
        self.scene.skeletons.shape(object, &mut values);
        self.scene.morphs.shape(level, object, &values, || flush(scratch, queue));
    }

    /// Queues those of these cells that are in view. There must be room for them all, and for the
    /// mesh's bones. `object` is the one that it follows.
    #[inline(always)]
    fn add_run(
        &mut self,
        plan: &mut Plan,
        queue: &mut Queue,
        look: &Look,
        object: ObjectId,
        cells: &[Cell],
    ) {
        // SAFETY: the drawables have the meshes borrowed, and a look's is among them.
        let mesh = unsafe { plan.outlook.meshes.at(look.mesh.into()) };
        let setup = &mut queue.setups[plan.used.setups % queue::SETUPS];
        if !plan.placement.transform(mesh, &plan.outlook.view, setup) {
            return;
        }
        // SAFETY: there is room for them.
        let free = unsafe { queue.cells.get_unchecked_mut(plan.used.cells..) };
        let found = match cells {
            // A box is worth testing only where the planes are at hand.
            [cell] if !(plan.draw.has(Draw::CROSSING) && plan.placement.has_view_rotation()) => {
                plan.queue_only_cell(cell, free)
            }
            _ => plan.queue_cells(look, mesh, setup, cells, free),
        };
        if found == 0 {
            return;
        }
        (plan.bones, plan.light_colors) = (0, 0);
        let flags = scratch::read_now(&look.flags);
        if flags.contains(LookFlags::LIT) || look.tint != Tint::NONE {
            self.light(plan, queue, look, object);
        }
        if flags.contains(LookFlags::SKINNED) && !self.pose(plan, queue, look, mesh, object) {
            return;
        }
        if object == ObjectId::NONE {
            plan.state_key[4] = 0;
            plan.add_state(queue, look, mesh);
        } else if !plan.is_like_last(look) {
            plan.add_state(queue, look, mesh);
        }
        queue.setups[plan.used.setups % queue::SETUPS].state = plan.state;
        plan.used.cells += found;
        plan.used.setups += 1;
    }

    /// Poses the bones for the next setup. False if the object has no pose.
    #[inline(never)]
    fn pose(
        &mut self,
        plan: &mut Plan,
        queue: &Queue,
        look: &Look,
        mesh: &Mesh,
        object: ObjectId,
    ) -> bool {
        /// In pixels, the radius of a ball around all its poses.
        const SMALL: u32 = 40;
        let radius = u32::from(mesh.bounds.radius) << 16 >> mesh.unit_bits.max(0);
        let is_small = radius / SMALL < look.pixel_size;
        let Sources { skeletons, joints, bones, .. } = self.scene;
        let Some(mixture) = skeletons.pose(object, is_small, joints) else { return false };
        let bones = &mut bones[plan.used.bones..][..mixture.poses[0].len()];
        plan.used.bones += bones.len();
        plan.bones = bones.as_ptr() as u32;
        mixture.write_matrices(&queue.setups[plan.used.setups % queue::SETUPS], bones);
        true
    }
}

/// Fills in the placement of a renderer or a shadow, and gives its look and its object.
#[inline(never)]
#[unsafe(link_section = ".text.setup.1")]
fn place_moving<'a>(
    placement: &mut Placement,
    draw: Draw,
    Drawables { instances, renderers, blob_shadows, .. }: &'a Drawables,
    scene: &Sources,
    viewpoint: &Viewpoint,
) -> (&'a Look, ObjectId) {
    let index = draw.index() - instances.len();
    if let Some(renderer) = renderers.get(index) {
        let record = &scene.objects.records()[renderer.object.index()];
        placement.set_renderer(renderer, record, viewpoint);
        (&renderer.look, renderer.object)
    } else {
        let shadow = &blob_shadows[index - renderers.len()];
        placement.set_pose(&shadow.pose);
        (&shadow.look, shadow.object)
    }
}

impl Plan {
    #[inline(always)]
    fn empty(&mut self) {
        self.used = Used { setups: 0, states: 0, light_colors: 1, cells: 0, bones: 0 };
        self.state_key[4] = 0;
    }

    /// Whether the queue has room for one more mesh, of this many cells.
    #[inline(always)]
    fn has_room(&self, cells: usize) -> bool {
        let Used { setups, states, light_colors, .. } = self.used;
        (setups < queue::SETUPS)
            & ((states | light_colors) < queue::STATES)
            & (self.used.cells + cells <= queue::CELLS)
    }

    /// Of the mesh in hand.
    #[inline(always)]
    fn cells<'a>(&self) -> &'a [Cell] {
        // SAFETY: the drawables have the levels borrowed, and the pack has this one and its cells.
        unsafe {
            let level = self.outlook.levels.at(self.draw.level());
            let first = (self.outlook.geometry + 4 * level.cells) as *const Cell;
            core::slice::from_raw_parts(first, level.cell_count as usize)
        }
    }

    #[inline(always)]
    fn in_units(&self, metres: Fixed) -> i32 {
        metres.to_bits() >> (16 - self.placement.unit_bits)
    }
}
