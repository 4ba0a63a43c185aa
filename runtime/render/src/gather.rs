//! Finding what is in view, and ordering it from near to far.

use bytemuck::{Pod, Zeroable};
use greybox_gate::gate;
use greybox_hal::gte;
use greybox_pack::arithmetic::saturating_times;
use greybox_pack::math::Vec3;
use greybox_pack::{Fixed, ObjectId};
use greybox_scene::objects::Objects;
use greybox_scene::records::ObjectFlags;

use crate::frustum::Placing;
use crate::records::mesh::{Level, Look, LookFlags, Mesh, Node, Sphere};
use crate::records::room::Sight;
use crate::renderer::Sources;
use crate::rooms::{self, Extent};
use crate::scenery::Sights;
use crate::scratch::{self, Scratch, Slice};
use crate::veil::Veil;
use crate::view::View;
use crate::{Drawables, blob_shadow, detail};

/// Spheres are tested in 2 to the minus this metres.
pub(crate) const UNIT_BITS: i32 = 4;
/// How far below its object a shadow may lie and still be in one of the object's rooms.
const SHADOW_DROP: Fixed = Fixed::from_bits(4 << 16);

/// As [`Level::pixel_size`]: more than any level asks for, and too little to overflow under pressure.
const VAST_PIXEL: u32 = 1 << 24;

/// Something to draw.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Draw {
    /// [`Self::STATIC`], its depth, and its index among instances, renderers and shadows.
    order: u32,
    /// Its index into `levels`, its least depth, and the other flags.
    sighting: u32,
}

impl Draw {
    const STATIC: u32 = 1 << 31;
    /// Some of it may be outside its window.
    pub(crate) const CROSSING: u32 = 1;
    /// The [`Veil`] hides those of its faces that are all fog.
    pub(crate) const VEILED: u32 = 1 << 1;
    pub(crate) const FOGGED: u32 = 1 << 2;
    const DEEPEST: i32 = 0x1FFF;

    /// For what is all around the eye.
    pub(crate) fn around_eye(level: usize) -> Self {
        Self { order: 0, sighting: (level as u32) << 16 | Self::CROSSING }
    }

    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        self.order as usize & 0xFFFF
    }

    #[inline(always)]
    pub(crate) fn depth(self) -> u32 {
        (self.order & !Self::STATIC) >> 16
    }

    #[inline(always)]
    pub(crate) fn level(self) -> usize {
        self.sighting as usize >> 16
    }

    #[inline(always)]
    pub(crate) fn set_level(&mut self, level: usize) {
        self.sighting = self.sighting & 0xFFFF | (level as u32) << 16;
    }

    /// The triangles that it comes to at a level. About half of what crosses an edge is culled.
    #[inline(always)]
    pub(crate) fn load(self, level: &Level) -> u32 {
        level.triangles >> (self.sighting & Self::CROSSING)
    }

    #[inline(always)]
    pub(crate) fn nearest(self) -> i32 {
        (self.sighting >> 3) as i32 & Self::DEEPEST
    }

    #[inline(always)]
    pub(crate) fn has(self, flag: u32) -> bool {
        self.sighting & flag != 0
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Gathered {
    pub count: usize,
    pub rooms: u32,
    /// The greatest depth that anything reaches.
    pub farthest: i32,
    /// About how many triangles it comes to, with no detail given up.
    pub load: u32,
    /// Not zero if the console lights any of it.
    pub is_lit: u32,
}

impl Gathered {
    /// Field by field, where the compiler would call `memset`.
    #[inline(always)]
    fn clear(&mut self) {
        let zero = scratch::opaque(0);
        *self = Self { count: zero, rooms: zero as u32, farthest: 0, load: 0, is_lit: 0 };
    }
}

/// It lies in the scratchpad.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Gatherer {
    /// It is first, where [`View::new`] has left it. Its window is that of what is being tested.
    view: View,
    far: i32,
    /// `i32::MAX` if there is no fog.
    fog_start: i32,
    veil: Veil,
    /// As [`Level::pixel_size`], for each unit of depth and times 256.
    pixel_slope: u32,
    stamp: u32,
    meshes: Slice<Mesh>,
    levels: Slice<Level>,
    draws: Slice<Draw>,
    found: Gathered,
    /// Of the sphere that was last found in view.
    depth: i32,
    radius: i32,
    /// [`Draw::CROSSING`] or zero.
    crossing: u32,
}

/// Fills `draws`, which has room for everything. The GTE must hold the view's rotation, and the
/// scratchpad the view.
#[inline(never)]
pub(crate) fn gather(
    drawables: &mut Drawables,
    scene: &mut Sources,
    sights: &Sights,
    draws: &mut [Draw],
    scratch: &mut Scratch,
) -> Gathered {
    let settings = scene.settings;
    let gatherer: &mut Gatherer = scratch.spare();
    gatherer.far = coarse(settings.far);
    gatherer.fog_start = if settings.fog.is_on() { coarse(settings.fog.start) } else { i32::MAX };
    gatherer.veil =
        Veil::new(settings, drawables.sky.first(), gatherer.view.eye.y).unwrap_or(Veil::NONE);
    gatherer.pixel_slope = (1 << (24 - UNIT_BITS)) / gatherer.view.frustum.focal_length as u32;
    gatherer.stamp = sights.stamp();
    gatherer.meshes = Slice::of(drawables.meshes);
    gatherer.levels = Slice::of(drawables.levels);
    gatherer.draws = Slice::of_mut(draws);
    gatherer.found.clear();

    let nodes = drawables.nodes;
    if settings.outdoor_nodes.count != 0 {
        gatherer.statics(&nodes[settings.outdoor_nodes.range()], drawables, scene.objects);
    }
    for (room, window) in sights.visible() {
        gatherer.found.rooms += 1;
        gatherer.view.frustum.window = window;
        gatherer.statics(&nodes[scene.rooms.rooms[room].nodes.range()], drawables, scene.objects);
    }
    if !drawables.renderers.is_empty() {
        gatherer.renderers(drawables, scene, sights);
    }
    if !drawables.blob_shadows.is_empty() {
        gatherer.shadows(drawables, scene, sights);
    }
    Gathered { farthest: gatherer.found.farthest.min(gatherer.far), ..gatherer.found }
}

/// Puts the nearest first, so that a full packet buffer drops the farthest. With `by_kind`, what
/// moves comes before what does not, and so the planner stays with one path for longer.
#[inline(never)]
pub(crate) fn order(draws: &mut [Draw], by_kind: bool) {
    let mask = if by_kind { u32::MAX } else { !Draw::STATIC };
    sort(draws, |draw| draw.order & mask);
}

/// For a mesh with an uneven scale baked in: the most that its object's scale enlarges it further.
#[inline(never)]
fn uneven_scale(scale: &Vec3, unscale: &Vec3) -> Fixed {
    let along = |scale: Fixed, unscale: Fixed| saturating_times(scale, unscale).saturating_abs();
    along(scale.x, unscale.x).max(along(scale.y, unscale.y)).max(along(scale.z, unscale.z))
}

#[inline(always)]
fn coarse(length: Fixed) -> i32 {
    length.to_bits() >> (16 - UNIT_BITS)
}

impl Gatherer {
    #[inline(never)]
    #[unsafe(link_section = ".text.gather.0")]
    fn statics(&mut self, nodes: &[Node], drawables: &mut Drawables, objects: &Objects) {
        let mut next = 0;
        while let Some(node) = nodes.get(next) {
            next += 1;
            if !self.sees(node.bounds.center, node.bounds.radius) {
                next += usize::from(node.descendants);
            } else if node.descendants == 0 {
                let instance = &mut drawables.instances[usize::from(node.instance)];
                if instance.owner == ObjectId::NONE || objects.is_drawn(instance.owner) {
                    let order = Draw::STATIC | u32::from(node.instance);
                    self.add(&mut instance.look, order, instance.scale, &instance.heights);
                }
            }
        }
    }

    #[inline(never)]
    #[unsafe(link_section = ".text.gather.3")]
    fn renderers(&mut self, drawables: &mut Drawables, scene: &mut Sources, sights: &Sights) {
        let (objects, rooms) = (&mut *scene.objects, scene.rooms.rooms);
        self.view.frustum.window = sights.whole();
        for (renderer, index) in
            drawables.renderers.iter_mut().zip(drawables.instances.len() as u32..)
        {
            let id = renderer.object;
            if !objects.is_drawn(id) {
                continue;
            }
            let displaced = objects.flags(id).contains(ObjectFlags::DISPLACED);
            if !rooms.is_empty() && !displaced && sights.window_on(&renderer.residence).is_none() {
                continue;
            }
            let stretch = objects.world_stretch(id);
            let scaled = |length: Fixed| match stretch == Fixed::ONE {
                true => length,
                false => saturating_times(length, stretch),
            };
            let (center, radius) = (objects.world_position(id), scaled(renderer.radius));
            if !rooms.is_empty() {
                if displaced {
                    let extent = Extent::around(center, Vec3::splat(radius));
                    rooms::follow(&mut renderer.residence, rooms, &extent);
                    if renderer.is_last.is_on() {
                        objects.note_placed(id);
                    }
                }
                let Some(window) = sights.window_on(&renderer.residence) else { continue };
                self.view.frustum.window = window;
            }
            if self.sees(center, radius) {
                let Vec3 { x, y, z } = renderer.unscale;
                let scale = match x == y && y == z {
                    true => scaled(x),
                    false => uneven_scale(&objects.world(id).scale, &renderer.unscale),
                };
                self.add(&mut renderer.look, index, scale, &[center.y - radius, center.y + radius]);
                // Works the pose out now, so that its code does not evict the planner's from the
                // instruction cache later.
                objects.world(id);
            }
        }
    }

    #[gate(scenery, blob_shadows)]
    fn shadows(&mut self, drawables: &mut Drawables, scene: &mut Sources, sights: &Sights) {
        let Sources { objects, rooms, floors, .. } = scene;
        let survey = floors.survey(objects);
        let first = (drawables.instances.len() + drawables.renderers.len()) as u32;
        for (shadow, index) in drawables.blob_shadows.iter_mut().zip(first..) {
            if !shadow.enabled.is_on() || !objects.is_active(shadow.object) {
                continue;
            }
            let position = objects.world_position(shadow.object);
            if !rooms.rooms.is_empty() {
                let mut extent = Extent::around(position, Vec3::splat(shadow.radius));
                extent.min.y = position.y.saturating_sub(SHADOW_DROP);
                rooms::follow(&mut shadow.residence, rooms.rooms, &extent);
            }
            let Some(window) = sights.window_on(&shadow.residence) else { continue };
            self.view.frustum.window = window;
            let is_in_view = |sphere: &Sphere| self.sees(sphere.center, sphere.radius);
            if blob_shadow::lay(shadow, *floors, &survey, objects, position, is_in_view)
                && self.sees(shadow.pose.position, shadow.radius)
            {
                let height = shadow.pose.position.y;
                let heights = [height - shadow.radius, height + shadow.radius];
                self.add(&mut shadow.look, index, Fixed::ONE, &heights);
            }
        }
    }

    /// Whether a sphere is in view. If so, it is the one that [`Self::add`] goes by.
    #[inline(always)]
    fn sees(&mut self, center: Vec3, radius: Fixed) -> bool {
        let Vec3 { x, y, z } = center - self.view.eye;
        self.radius = coarse(radius) + 4;
        self.sees_from_eye(coarse(x), coarse(y), coarse(z))
    }

    #[inline(never)]
    #[unsafe(link_section = ".text.gather.1")]
    fn sees_from_eye(&mut self, x: i32, y: i32, z: i32) -> bool {
        if ((x + 0x8000) | (y + 0x8000) | (z + 0x8000)) >> 16 != 0 {
            // Its centre is too far for the GTE, so only something vast reaches into view.
            let is_vast = self.radius + 3 * self.far > 0x8000;
            (self.depth, self.radius, self.crossing) = (0, self.far, Draw::CROSSING);
            return is_vast;
        }
        let center = gte::rotate([x, y, z]);
        if center[2] - self.radius >= self.far || center[2] + self.radius < 0 {
            return false;
        }
        let placing = self.view.frustum.place(center, self.radius);
        self.depth = center[2];
        self.crossing = u32::from(placing == Placing::Crossing) * Draw::CROSSING;
        placing != Placing::Outside
    }

    /// `order` lacks only the depth. The mesh stays between `heights`.
    #[inline(never)]
    #[unsafe(link_section = ".text.gather.2")]
    fn add(&mut self, look: &mut Look, order: u32, scale: Fixed, heights: &[Fixed; 2]) {
        if look.sight.frame == self.stamp {
            look.sight.window = look.sight.window.union(self.view.frustum.window);
            return;
        }
        let (nearest, mut farthest) = (self.depth - self.radius, self.depth + self.radius);
        let mut sighting = (nearest.clamp(0, Draw::DEEPEST) as u32) << 3 | self.crossing;
        if farthest > self.fog_start && look.flags.contains(LookFlags::FOG) {
            sighting |= Draw::FOGGED;
            if farthest > self.veil.depth && self.veil.covers(nearest, heights) {
                if nearest >= self.veil.depth {
                    return;
                }
                sighting |= Draw::VEILED;
                farthest = farthest.min(self.veil.depth + self.radius);
            }
        }
        look.sight = Sight { frame: self.stamp, window: self.view.frustum.window };
        self.found.farthest = self.found.farthest.max(farthest);
        self.found.is_lit |= u32::from(look.flags.intersection(LookFlags::LIT).bits());

        // A moving thing's sphere is around its origin, and so is roomy.
        let front = if order & Draw::STATIC != 0 { nearest } else { self.depth - self.radius / 2 };
        let mut pixel_size = (front.max(0) as u32 * self.pixel_slope) >> 8;
        if scale != Fixed::ONE {
            pixel_size = ((pixel_size << 8) / (scale.to_bits() as u32 >> 8).max(1)).min(VAST_PIXEL);
        }
        look.pixel_size = pixel_size;
        // SAFETY: `gather` has these borrowed, a look's mesh and its levels are in the pack, and
        // nothing is added twice.
        unsafe {
            let level = detail::level(self.meshes.at(look.mesh.into()), self.levels, pixel_size);
            let order = order | (self.depth.clamp(0, 0x7FFF) as u32) << 16;
            let draw = Draw { order, sighting: sighting | (level as u32) << 16 };
            self.found.load += draw.load(self.levels.at(level));
            self.draws.write(self.found.count, draw);
        }
        self.found.count += 1;
    }
}

/// Shellsort, because the code of core's sort is too large for the instruction cache.
pub(crate) fn sort<T: Copy>(items: &mut [T], key: impl Fn(&T) -> u32) {
    static GAPS: [u16; 4] = [301, 57, 10, 1];
    for gap in GAPS.iter().map(|gap| usize::from(scratch::read_now(gap))) {
        for next in gap..items.len() {
            let (item, mut hole) = (items[next], next);
            while let Some(&before) = items.get(hole.wrapping_sub(gap))
                && key(&before) > key(&item)
            {
                items[hole] = before;
                hole -= gap;
            }
            items[hole] = item;
        }
    }
}
