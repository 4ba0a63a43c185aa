//! Working out how each mesh is to be drawn, and queueing its cells.
//!
//! Many meshes are worked out and then drawn, because this code and the loops do not fit the
//! instruction cache together.

use bytemuck::{Pod, Zeroable};
use greybox_hal::gte::{self, Matrix, command};
use greybox_pack::Fixed;
use greybox_pack::cell::{Cell, LitShade};
use greybox_pack::math::Rgb;
use greybox_pack::mesh::{Level, Look, LookFlags, Mesh};
use greybox_pack::object::{ObjectId, Pose};
use greybox_pack::scene::Fog;
use greybox_pack::skeleton::{BoneMatrices, Joint};
use greybox_sim::camera::Viewpoint;
use greybox_sim::light::{self, Lighting};

use crate::cull::{self, Limits, Planes};
use crate::frustum::Placing;
use crate::gather::{self, Draw};
use crate::near::corners::FINE_BITS;
use crate::order::DEPTH_BITS;
use crate::placement::{self, Placement};
use crate::queue::{self, LightColors, Queue, Setup, Sighting, Visible};
use crate::scratch::{self, Depths, Scratch, Slice};
use crate::screen::Bounds;
use crate::view::View;
use crate::{Scene, Scenery, fog, loops, skin};

/// What the planner reads for every mesh.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Outlook {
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

pub struct Planner<'p, 's, 'w> {
    pub scene: &'p mut Scene<'s, 'w>,
    pub scenery: &'p Scenery<'p>,
    pub viewpoint: &'p Viewpoint,
    /// The light that falls everywhere, if any mesh in view is lit.
    pub lighting: Option<&'p Lighting>,
    pub joints: &'p mut [Joint],
    pub bones: &'p mut [BoneMatrices],
}

/// Empties the queue, and gives the place to fill in before a planner is used.
#[inline(always)]
pub fn start(scratch: &mut Scratch) -> &mut Outlook {
    let plan: &mut Plan = scratch.spare();
    plan.empty();
    plan.depths.unit_bits = 0;
    plan.planes.forget();
    &mut plan.outlook
}

/// Draws what is queued. After it, only [`start`] makes the scratchpad fit for a planner.
#[inline(always)]
pub fn finish(scratch: &mut Scratch, queue: &mut Queue) {
    let cells = scratch.spare::<Plan>().used.cells;
    // SAFETY: `Planner::add_run` has written them, and all that they lead to.
    unsafe { queue.draw(cells, scratch) };
}

/// Draws what is queued, and goes on with the mesh in hand.
#[inline(never)]
pub fn flush(scratch: &mut Scratch, queue: &mut Queue) {
    let kept: Plan = *scratch.spare();
    finish(scratch, queue);
    let plan: &mut Plan = scratch.spare();
    *plan = kept;
    plan.empty();
}

impl Planner<'_, '_, '_> {
    /// Queues a dome around the eye.
    #[inline(never)]
    pub fn add_sky(&mut self, scratch: &mut Scratch, queue: &mut Queue, look: &Look) {
        let plan: &mut Plan = scratch.spare();
        let far = core::mem::replace(&mut plan.outlook.far, Fixed::MAX);
        plan.placement.set_pose(&Pose { position: self.viewpoint.position, ..Pose::IDENTITY });
        let mesh = &self.scenery.meshes[usize::from(look.mesh)];
        plan.draw = Draw::around_eye(mesh.levels.first.into());
        self.add_in_runs(scratch, queue, look, ObjectId::NONE);
        scratch.spare::<Plan>().outlook.far = far;
    }

    /// Queues each, and draws what is queued whenever the queue is full.
    #[inline(never)]
    #[unsafe(link_section = ".text.setup.2")]
    pub fn add_all(&mut self, scratch: &mut Scratch, queue: &mut Queue, draws: &[Draw]) {
        for &draw in draws {
            let plan: &mut Plan = scratch.spare();
            plan.draw = draw;
            let (look, object) = match self.scenery.instances.get(draw.index()) {
                Some(instance) => {
                    plan.placement.set_instance(instance);
                    (&instance.look, ObjectId::NONE)
                }
                None => place_moving(
                    &mut plan.placement,
                    draw,
                    self.scenery,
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
        for cells in scratch.spare::<Plan>().cells().chunks(queue::CELLS) {
            let plan: &mut Plan = scratch.spare();
            let has_bones = plan.used.bones + self.joints.len() <= self.bones.len();
            if !plan.has_room(cells.len()) || look.flags.contains(LookFlags::SKINNED) && !has_bones
            {
                flush(scratch, queue);
            }
            let axes = scratch.spare::<Plan>().placement.axes;
            self.add_run(scratch.spare(), queue, look, object, cells);
            scratch.spare::<Plan>().placement.axes = axes;
        }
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
        // SAFETY: the scenery has the meshes borrowed, and a look's is among them.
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
        if flags.contains(LookFlags::LIT) || look.tint != Rgb::WHITE {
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

    /// Gives the next setup the directions of its lights, and finds their colours.
    #[inline(never)]
    #[unsafe(link_section = ".text.setup.0")]
    fn light(&mut self, plan: &mut Plan, queue: &mut Queue, look: &Look, object: ObjectId) {
        gte::set_light_directions(&plan.outlook.light_directions);
        // Static geometry has its point lights baked in.
        let position = plan.placement.position;
        let mut point_lights = if object == ObjectId::NONE { &[] } else { self.scene.point_lights };
        while let [first, rest @ ..] = point_lights
            && !light::may_reach(first, position)
        {
            point_lights = rest;
        }
        if look.tint != Rgb::WHITE || !point_lights.is_empty() {
            plan.light_colors = plan.used.light_colors;
            plan.used.light_colors += 1;
            let colors = &mut queue.light_colors[plan.light_colors % queue::STATES];
            own_lights(colors, look, self.lighting, |lighting| {
                lighting.add_point_lights(point_lights, self.scene.objects, position);
            });
        }
        plan.placement.turn_axes_for_normals();
        let setup = &mut queue.setups[plan.used.setups % queue::SETUPS];
        for column in (0..3).take(scratch::opaque(3)) {
            let axis = &plan.placement.axes[column];
            setup
                .lights
                .set_column(column, placement::multiply::<{ command::AIM_AT_LIGHTS }>(axis));
        }
    }

    /// Poses the bones for the next setup. False if the object has no animator that is enabled.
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
        let animation = self.scene.animation;
        let Some(animator) = skin::animator(animation, object) else { return false };
        let count = animation.skeletons[animator.subject as usize].bones as usize;
        let bones = &mut self.bones[plan.used.bones..][..count];
        plan.used.bones += count;
        plan.bones = bones.as_ptr() as u32;
        let setup = &queue.setups[plan.used.setups % queue::SETUPS];
        let radius = u32::from(mesh.bounds.radius) << 16 >> mesh.unit_bits.max(0);
        let is_small = radius / SMALL < look.pixel_size;
        skin::pose(animation, animator, is_small, setup, self.joints, bones);
        true
    }
}

/// Fills in the placement of a renderer or a shadow, and gives its look and its object.
#[inline(never)]
#[unsafe(link_section = ".text.setup.1")]
fn place_moving<'a>(
    placement: &mut Placement,
    draw: Draw,
    Scenery { instances, renderers, blob_shadows, .. }: &'a Scenery,
    scene: &Scene,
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

/// Gives the GTE the directions of the lights on one mesh, and fills in their colours.
#[inline(never)]
fn own_lights(
    colors: &mut LightColors,
    look: &Look,
    everywhere: Option<&Lighting>,
    add_nearby: impl FnOnce(&mut Lighting),
) {
    let Some(everywhere) = everywhere.filter(|_| look.flags.contains(LookFlags::LIT)) else {
        colors.ambient = look.tint.channels().map(|channel| i32::from(channel) * 257 / 16);
        return;
    };
    let mut lighting = scratch::copied(everywhere);
    add_nearby(&mut lighting);
    lighting.tint(look.tint);
    gte::set_light_directions(&directions(&lighting));
    *colors = LightColors::from(&lighting);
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
        // SAFETY: the scenery has the levels borrowed, and the pack has this one and its cells.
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

    #[inline(always)]
    fn setup_offset(&self) -> u32 {
        (self.used.setups * size_of::<Setup>()) as u32
    }

    /// Its mesh's sphere has been found in view, and says enough.
    #[inline(always)]
    fn queue_only_cell(&self, cell: &Cell, free: &mut [Visible]) -> usize {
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
    fn queue_cells(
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

    /// Whether the mesh in hand is a copy of the last, whose state it can share. If not, it is the
    /// one that the next is held against.
    #[inline(never)]
    #[unsafe(link_section = ".text.setup.1")]
    fn is_like_last(&mut self, look: &Look) -> bool {
        let Placement { unit_bits, magnification, .. } = self.placement;
        let [least, most]: [u32; 2] = bytemuck::cast(look.sight.window);
        let switches =
            u32::from(self.placement.is_mirrored()) << 1 | u32::from(self.draw.has(Draw::VEILED));
        let units = (magnification as u32) << 6 | (unit_bits as u32) << 2 | switches;
        let is_unique = self.bones | self.light_colors as u32 != 0;
        let kind = u32::from(look.mesh) | u32::from(look.flags.bits()) << 16;
        let key = [kind, look.colors, least, most, if is_unique { 0 } else { units }];
        let last = core::mem::replace(&mut self.state_key, key);
        !is_unique && (0..5).fold(0, |any, it| any | (key[it] ^ last[it])) == 0
    }

    #[inline(never)]
    #[unsafe(link_section = ".text.setup.4")]
    fn add_state(&mut self, queue: &mut Queue, look: &Look, mesh: &Mesh) {
        if self.depths.unit_bits != self.placement.unit_bits {
            self.work_out_depths();
        }
        let state = &mut queue.states[self.used.states % queue::STATES];
        self.used.states += 1;
        self.state = &raw const *state as u32;
        state.light_colors =
            &raw const queue.light_colors[self.light_colors % queue::STATES] as u32;
        let Self { outlook, placement, .. } = self;
        state.depths = self.depths;
        let [dx, dy, dz] = placement.offset;
        state.offset_xy = dx + (dy << 16);
        state.offset_z = dz;
        state.project_loop =
            if dx | dy | dz == 0 { &loops::project } else { &loops::project_shifted }.address();
        state.flip = -i32::from(placement.is_mirrored());
        state.window = Bounds::around(look.sight.window);
        state.reach_factor = ((outlook.reach_in_edges * placement.magnification as u32) >> 15) + 1;
        state.hiding_fog = if self.draw.has(Draw::VEILED) { fog::NEARLY_WHOLE } else { u32::MAX };
        state.bones = self.bones;

        let colors = outlook.geometry + 4 * look.colors;
        if look.flags.contains(LookFlags::LIT) {
            let glows = look.flags.contains(LookFlags::GLOW);
            state.shade_loops =
                if glows { &loops::LIGHT_WITH_GLOW } else { &loops::LIGHT }.address();
            state.shades = outlook.geometry + 4 * mesh.lit_shades;
            state.shade_bits = size_of::<LitShade>().ilog2();
            state.glows = colors;
        } else {
            state.shade_loops = if self.light_colors == 0 { 0 } else { loops::TINT.address() };
            state.shades = colors;
            state.shade_bits = size_of::<Rgb>().ilog2();
        }
    }

    #[inline(never)]
    fn work_out_depths(&mut self) {
        let (Outlook { view, near, fog, .. }, unit_bits) =
            (&self.outlook, self.placement.unit_bits);
        let fine_shift = 16 - unit_bits - FINE_BITS;
        self.depths = Depths {
            shift: (unit_bits + 2 - DEPTH_BITS) as u32,
            fog_shift: if fog.is_on() { fog::shift(fog, unit_bits) } else { 0 },
            safe: view.frustum.focal_length.max(self.in_units(*near) + 2),
            fine_near: (near.to_bits() >> fine_shift.max(0) << (-fine_shift).max(0)).max(16),
            sorting_span: 1 << unit_bits,
            unit_bits,
        };
    }
}

/// A row for each light.
pub fn directions(Lighting { beams: [a, b, c], .. }: &Lighting) -> Matrix {
    Matrix::from_rows([a.direction, b.direction, c.direction])
}

impl From<&Lighting> for LightColors {
    fn from(Lighting { beams: [a, b, c], ambient }: &Lighting) -> Self {
        Self { ambient: *ambient, beams: Matrix::from_columns([a.color, b.color, c.color]) }
    }
}
