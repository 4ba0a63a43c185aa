//! Working out how each mesh is to be drawn, and queueing its cells.
//!
//! Many meshes are worked out and then drawn, because this code and the loops do not fit the
//! instruction cache together.

use bytemuck::{Pod, Zeroable};
use greybox_hal::gte::{self, Matrix, command};
use greybox_pack::Fixed;
use greybox_pack::animation::Animator;
use greybox_pack::cell::Cell;
use greybox_pack::math::Rgb;
use greybox_pack::mesh::{Look, LookFlags, Mesh};
use greybox_pack::object::{PointLight, Pose};
use greybox_pack::room::Window;
use greybox_pack::scene::Fog;
use greybox_pack::skeleton::{BoneMatrices, Joint};
use greybox_sim::camera::Viewpoint;
use greybox_sim::light::{self, Lighting};

use crate::cull::{self, Limits};
use crate::frustum::Placing;
use crate::gather::Draw;
use crate::near::corners::FINE_BITS;
use crate::order::DEPTH_BITS;
use crate::placement::{Placement, Units};
use crate::queue::{LightColors, Queue, Setup, Sighting, Visible};
use crate::scratch::{self, FULL_FOG, MeshState, Scratch};
use crate::screen::Bounds;
use crate::view::View;
use crate::{Scene, Scenery, detail, loops, skin};

/// In view units: fog that thickens any faster has a slope that the GTE cannot hold.
const SHORTEST_FOG: i32 = 513;
/// What a triangle takes of packet memory at most, but for splitting and effects.
const TRIANGLE_BYTES: u32 = 68;

/// What the planner reads for every mesh. It lies in the scratchpad while the loops do not run.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Outlook {
    pub view: View,
    pub near: Fixed,
    pub far: Fixed,
    pub fog: Fog,
    /// See [`detail::pressure`] and [`detail::reach_in_edges`].
    pub pressure: u32,
    pub reach_in_edges: u32,
    /// A row for each of the lights that fall everywhere.
    pub light_directions: Matrix,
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
    triangles: u32,
}

/// All that a [`MeshState`] depends on within one view. Copies of a mesh mostly have the same.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct StateKey([u32; 6]);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Plan {
    outlook: Outlook,
    used: Used,
    placement: Placement,
    limits: Limits,
    last_key: StateKey,
}

/// A mesh to draw, whose placement is in the scratchpad.
#[derive(Clone, Copy)]
struct Subject<'a> {
    look: &'a Look,
    draw: Draw,
    animator: Option<&'a Animator>,
    point_lights: &'a [PointLight],
}

pub struct Planner<'p, 's, 'w> {
    pub scene: &'p mut Scene<'s, 'w>,
    pub scenery: &'p Scenery<'p>,
    pub viewpoint: &'p Viewpoint,
    pub outlook: Outlook,
    pub lighting: Lighting,
    pub queue: &'p mut Queue,
    pub joints: &'p mut [Joint],
    pub bones: &'p mut [BoneMatrices],
}

impl Planner<'_, '_, '_> {
    /// Draws a dome around the eye.
    #[inline(never)]
    pub fn draw_sky(&mut self, scratch: &mut Scratch, look: &Look) {
        self.start(scratch);
        let plan: &mut Plan = scratch.spare();
        plan.outlook.far = Fixed::MAX;
        plan.placement.set_pose(&Pose { position: self.viewpoint.position, ..Pose::IDENTITY });
        self.add(scratch, &Subject { look, draw: Draw::zeroed(), animator: None, point_lights: &[] });
        self.flush(scratch);
    }

    #[inline(never)]
    #[unsafe(link_section = ".text.setup.0")]
    pub fn draw_all(&mut self, scratch: &mut Scratch, draws: &[Draw]) {
        self.start(scratch);
        let Scenery { instances, renderers, blob_shadows, .. } = self.scenery;
        for &draw in draws {
            let placement = &mut scratch.spare::<Plan>().placement;
            // Static geometry has its point lights baked in.
            let (mut animator, mut point_lights) = (None, &[][..]);
            let look = if let Some(instance) = instances.get(draw.index()) {
                placement.set_instance(instance);
                &instance.look
            } else if let Some(renderer) = renderers.get(draw.index() - instances.len()) {
                if renderer.look.flags.contains(LookFlags::SKINNED) {
                    animator = skin::animator(self.scene.animation, renderer.object);
                    if animator.is_none() {
                        continue;
                    }
                }
                placement.set_renderer(renderer, self.scene.objects, self.viewpoint);
                point_lights = self.scene.point_lights;
                &renderer.look
            } else {
                let shadow = &blob_shadows[draw.index() - instances.len() - renderers.len()];
                placement.set_pose(&shadow.pose);
                &shadow.look
            };
            self.add(scratch, &Subject { look, draw, animator, point_lights });
        }
        self.flush(scratch);
    }

    /// Empties the queue.
    #[inline(never)]
    fn start(&mut self, scratch: &mut Scratch) {
        let plan: &mut Plan = scratch.spare();
        scratch::copy(&self.outlook, &mut plan.outlook);
        plan.used = Used { light_colors: 1, ..Used::zeroed() };
        plan.last_key = StateKey::zeroed();
        self.queue.light_colors[0] = LightColors::from(&self.lighting);
    }

    #[inline(always)]
    fn flush(&mut self, scratch: &mut Scratch) {
        let cells = scratch.spare::<Plan>().used.cells;
        // SAFETY: `queue_cells` has written them, and all that they lead to.
        unsafe { self.queue.draw(cells, scratch) };
    }

    /// Draws what is queued, and keeps the placement in hand.
    #[inline(never)]
    fn make_room(&mut self, scratch: &mut Scratch) {
        let Plan { placement, outlook: Outlook { far, .. }, .. } = *scratch.spare();
        self.flush(scratch);
        self.start(scratch);
        let plan: &mut Plan = scratch.spare();
        plan.placement = placement;
        plan.outlook.far = far;
    }

    /// Draws the mesh, now or at the next flush.
    #[inline(never)]
    #[unsafe(link_section = ".text.setup.1")]
    fn add(&mut self, scratch: &mut Scratch, subject: &Subject) {
        let Outlook { pressure, geometry, .. } = scratch.spare::<Plan>().outlook;
        let mesh = &self.scenery.meshes[usize::from(subject.look.mesh)];
        let mut pixel_size = subject.look.pixel_size;
        if pressure != 0 {
            pixel_size = detail::pressed(pixel_size, subject.draw.depth(), pressure);
        }
        let Some(level) = detail::level(&self.scenery.levels[mesh.levels.range()], pixel_size) else {
            return;
        };
        let first = (geometry + 4 * level.cells) as *const Cell;
        // SAFETY: the pack has the level's cells there.
        let mut rest = unsafe { core::slice::from_raw_parts(first, level.cell_count as usize) };
        let bones = subject.animator.map_or(0, |animator| {
            self.scene.animation.skeletons[animator.subject as usize].bones as usize
        });
        while !rest.is_empty() {
            let cells;
            (cells, rest) = rest.split_at(rest.len().min(self.queue.cells.len()));
            let used = &scratch.spare::<Plan>().used;
            let queue = &*self.queue;
            if used.setups == queue.setups.len()
                || used.states == queue.states.len()
                || used.light_colors == queue.light_colors.len()
                || used.cells + cells.len() > queue.cells.len()
                || bones != 0 && used.bones + bones > self.bones.len()
            {
                self.make_room(scratch);
            }
            let room = scratch.view.packets_end - scratch.view.packets;
            let plan: &mut Plan = scratch.spare();
            plan.used.triangles += level.triangles;
            let may_not_fit = plan.used.triangles * TRIANGLE_BYTES > room;
            self.queue_cells(plan, subject, mesh, cells, bones, may_not_fit);
        }
    }

    /// The queue must have room for one more of everything, and for these cells and bones.
    #[inline(always)]
    fn queue_cells(
        &mut self,
        plan: &mut Plan,
        subject: &Subject,
        mesh: &Mesh,
        cells: &[Cell],
        bones: usize,
        may_not_fit: bool,
    ) {
        let Plan { outlook, used, placement, limits, .. } = plan;
        let (look, index) = (subject.look, used.setups % self.queue.setups.len());
        let flags = look.flags;
        let setup = &mut self.queue.setups[index];
        let Some(units) = placement.transform(mesh, flags, &outlook.view, setup) else { return };
        let in_units = |metres: Fixed| metres.to_bits() >> (16 - units.bits);
        let is_fogged = flags.contains(LookFlags::FOG) && outlook.fog.is_on();
        let far = if subject.draw.is_veiled() { outlook.fog.end.min(outlook.far) } else { outlook.far };
        *limits = Limits {
            far: in_units(far),
            fog_start: match is_fogged {
                true => in_units(outlook.fog.start).min(in_units(outlook.fog.end) - SHORTEST_FOG).max(0),
                false => i32::MAX,
            },
            setup_offset: (index * size_of::<Setup>()) as u32,
            geometry: outlook.geometry,
        };
        outlook.view.frustum.window = look.sight.window;

        let [xy, z_radius]: [u32; 2] = bytemuck::cast(mesh.bounds);
        let [dx, dy, dz] = placement.offset;
        gte::set_vector([xy as i32 + dx, (xy as i32 >> 16) + dy, z_radius as i32 + dz]);
        let center = gte::multiply::<{ command::TRANSFORM }>();
        // The slack covers the rounding of the matrix.
        let radius = (((z_radius >> 16) as i32 * (units.magnification >> 3)) >> 12) + 16;
        let (nearest, farthest) = (center[2] - radius, center[2] + radius);
        let placing = outlook.view.frustum.place(center, radius);
        if placing == Placing::Outside || nearest > limits.far {
            return;
        }
        let free = &mut self.queue.cells[used.cells..][..cells.len()];
        let is_even = placing == Placing::Inside
            && farthest <= limits.far
            && !(nearest..farthest).contains(&limits.fog_start)
            && !may_not_fit;
        // A skinned mesh's cells have no boxes.
        let found = if is_even || cells.len() == 1 || bones != 0 {
            let is_crossing = placing == Placing::Crossing;
            let sighting =
                Sighting::new(limits.setup_offset, nearest, is_crossing, farthest > limits.fog_start);
            for (slot, cell) in free.iter_mut().zip(cells) {
                *slot = Visible { body: outlook.geometry + 4 * cell.body, sighting };
            }
            cells.len()
        } else {
            cull_cells(plan, &self.queue.setups[index].rotation, mesh, cells, free, may_not_fit)
        };
        if found != 0 {
            plan.used.cells += found;
            plan.used.setups += 1;
            self.finish(plan, subject, mesh, index, units, bones);
        }
    }

    /// Gives a setup its lights, its bones and its state.
    #[inline(always)]
    fn finish(
        &mut self,
        plan: &mut Plan,
        subject: &Subject,
        mesh: &Mesh,
        index: usize,
        units: Units,
        bones: usize,
    ) {
        let look = subject.look;
        let mut light_colors = 0;
        if look.flags.contains(LookFlags::LIT) {
            let position = plan.placement.position;
            if look.tint != Rgb::WHITE
                || subject.point_lights.iter().any(|it| light::may_reach(it, position))
            {
                light_colors = self.own_lights(plan, subject);
            } else {
                gte::set_light_directions(&plan.outlook.light_directions);
            }
            let placement = &plan.placement;
            let axes = if placement.is_sheared() { &placement.normal_axes() } else { &placement.axes };
            let column = |axis: usize| {
                gte::set_vector(axes[axis]);
                gte::multiply::<{ command::AIM_AT_LIGHTS }>()
            };
            self.queue.setups[index].lights = Matrix::from_columns([column(0), column(1), column(2)]);
        } else if look.tint != Rgb::WHITE {
            light_colors = self.own_tint(plan, look.tint);
        }
        let mut first_bone = 0;
        if let Some(animator) = subject.animator {
            let matrices = &mut self.bones[plan.used.bones..][..bones];
            plan.used.bones += bones;
            first_bone = matrices.as_ptr() as u32;
            let setup = &self.queue.setups[index];
            skin::pose(self.scene.animation, animator, setup, self.joints, matrices);
        }

        let [dx, dy, dz] = plan.placement.offset;
        let [least, most]: [u32; 2] = bytemuck::cast(plan.outlook.view.frustum.window);
        let switches = u32::from(plan.placement.is_mirrored()) | u32::from(subject.draw.is_veiled()) << 1;
        let key = [
            u32::from(look.mesh) | u32::from(look.flags.bits()) << 16,
            look.colors,
            least,
            most,
            (units.magnification as u32) << 8 | (units.bits as u32) << 2 | switches,
            // Any of these makes it the only one of its kind.
            (first_bone | light_colors as u32 | (dx | dy | dz) as u32 == 0).into(),
        ];
        let differs = key.iter().zip(&plan.last_key.0).fold(key[5] ^ 1, |any, (a, b)| any | (a ^ b));
        if differs != 0 {
            plan.last_key = StateKey(key);
            let light_colors = &raw const self.queue.light_colors[light_colors % 32] as u32;
            let state = &mut self.queue.states[plan.used.states % 32];
            plan.used.states += 1;
            describe(state, plan, subject, mesh, units);
            state.light_colors = light_colors;
            state.bones = first_bone;
        }
        self.queue.setups[index].state = &raw const self.queue.states[(plan.used.states - 1) % 32] as u32;
    }

    /// Gives the GTE the directions of the lights on one mesh, and returns the index of their colours.
    #[inline(never)]
    fn own_lights(&mut self, plan: &mut Plan, subject: &Subject) -> usize {
        let mut lighting = self.lighting;
        lighting.add_point_lights(subject.point_lights, self.scene.objects, plan.placement.position);
        lighting.tint(subject.look.tint);
        gte::set_light_directions(&directions(&lighting));
        self.add_light_colors(plan, LightColors::from(&lighting))
    }

    #[inline(never)]
    fn own_tint(&mut self, plan: &mut Plan, tint: Rgb) -> usize {
        let ambient = tint.channels().map(|channel| i32::from(channel) * 257 / 16);
        self.add_light_colors(plan, LightColors { ambient, ..LightColors::zeroed() })
    }

    #[inline(always)]
    fn add_light_colors(&mut self, plan: &mut Plan, colors: LightColors) -> usize {
        let index = plan.used.light_colors;
        self.queue.light_colors[index] = colors;
        plan.used.light_colors += 1;
        index
    }
}

/// The GTE must hold the mesh's transform, and loses it.
#[inline(never)]
#[unsafe(link_section = ".text.setup.3")]
fn cull_cells(
    plan: &Plan,
    rotation: &Matrix,
    mesh: &Mesh,
    cells: &[Cell],
    free: &mut [Visible],
    may_not_fit: bool,
) -> usize {
    gte::set_vector(plan.placement.offset);
    let origin = gte::multiply::<{ command::TRANSFORM }>();
    cull::load_planes(&plan.outlook.view.frustum, rotation, origin, mesh.extent);
    let found = cull::cull(cells, &plan.limits, free);
    if may_not_fit {
        cull::nearest_first(&mut free[..found]);
    }
    found
}

/// Fills in all but the addresses of the lights' colours and the bones.
#[inline(never)]
#[unsafe(link_section = ".text.setup.2")]
fn describe(state: &mut MeshState, plan: &Plan, subject: &Subject, mesh: &Mesh, units: Units) {
    let Plan { outlook, placement, limits, .. } = plan;
    let window: Window = outlook.view.frustum.window;
    let [dx, dy, dz] = placement.offset;
    state.offset_xy = dx + (dy << 16);
    state.offset_z = dz;
    state.project_loops =
        if dx | dy | dz == 0 { &loops::PROJECT } else { &loops::PROJECT_SHIFTED }.address();
    state.depth_shift = (units.bits + 2 - DEPTH_BITS) as u32;
    state.flip = -i32::from(placement.is_mirrored());
    state.window = Bounds::around(window);

    let in_units = |metres: Fixed| metres.to_bits() >> (16 - units.bits);
    state.safe_depth = outlook.view.frustum.focal_length.max(in_units(outlook.near) + 2);
    let fine_shift = 16 - units.bits - FINE_BITS;
    state.fine_near = (outlook.near.to_bits() >> fine_shift.max(0) << (-fine_shift).max(0)).max(16);
    state.reach_factor = ((outlook.reach_in_edges * units.magnification as u32) >> 15) + 1;
    state.sorting_span = 1 << units.bits;

    state.fog_start = limits.fog_start;
    if limits.fog_start != i32::MAX {
        let length = (in_units(outlook.fog.end) - limits.fog_start).max(SHORTEST_FOG);
        state.fog_slope = (1 << 24) / length + 1;
    }
    state.hiding_fog = FULL_FOG + u32::from(!subject.draw.is_veiled());

    let look = subject.look;
    state.glows = outlook.geometry + 4 * look.colors;
    if look.flags.contains(LookFlags::LIT) {
        let glows = look.flags.contains(LookFlags::GLOW);
        state.shade_loops = if glows { &loops::LIGHT_WITH_GLOW } else { &loops::LIGHT }.address();
        state.shades = outlook.geometry + 4 * mesh.lit_shades;
        state.shade_bits = size_of::<greybox_pack::cell::LitShade>().ilog2();
    } else {
        state.shade_loops = if look.tint == Rgb::WHITE { 0 } else { loops::TINT.address() };
        state.shades = outlook.geometry + 4 * look.colors;
        state.shade_bits = size_of::<Rgb>().ilog2();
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
