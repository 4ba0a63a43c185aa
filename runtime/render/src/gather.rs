//! Finding what is in view, and ordering it from near to far.

use bytemuck::{Pod, Zeroable};
use greybox_hal::gte;
use greybox_pack::Fixed;
use greybox_pack::math::Vec3;
use greybox_pack::mesh::{Level, Look, LookFlags, Mesh, Node, Sphere};
use greybox_pack::object::{ObjectFlags, ObjectId};
use greybox_pack::room::{Sight, Window};
use greybox_sim::blob_shadow;
use greybox_sim::objects::Objects;
use greybox_sim::room::{self, Extent};

use crate::frustum::{Frustum, Placing};
use crate::portals::Sights;
use crate::veil::Veil;
use crate::view::View;
use crate::{Scene, Scenery, detail};

/// Spheres are tested in 2 to the minus this metres.
pub const UNIT_BITS: i32 = 4;
/// How far below its object a shadow may lie and still be in one of the object's rooms.
const SHADOW_DROP: Fixed = Fixed::from_bits(4 << 16);

/// Something to draw: its depth, a flag, and its index among instances, renderers and shadows.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Draw(u32);

impl Draw {
    const VEILED: u32 = 1 << 15;

    pub fn index(self) -> usize {
        (self.0 & (Self::VEILED - 1)) as usize
    }

    /// Whether the [`Veil`] hides those of its faces that are all fog.
    pub fn is_veiled(self) -> bool {
        self.0 & Self::VEILED != 0
    }

    pub fn depth(self) -> u32 {
        self.0 >> 16
    }
}

pub struct Gathered {
    pub count: usize,
    pub rooms: u32,
    /// The greatest depth that anything reaches.
    pub farthest: i32,
    /// About how many triangles it comes to, with no detail given up.
    pub load: u32,
}

/// Where a sphere lies in the view.
#[derive(Clone, Copy)]
struct Span {
    depth: i32,
    radius: i32,
    is_crossing: bool,
}

/// What decides a mesh's detail and whether fog hides it.
struct Shape {
    scale: Fixed,
    heights: [Fixed; 2],
    /// How far the mesh's nearest part is in front of its sphere's centre.
    lead: i32,
}

struct Gatherer<'a> {
    eye: Vec3,
    frustum: Frustum,
    far: i32,
    veil: Option<Veil>,
    /// As [`Level::pixel_size`], for each unit of depth and times 256.
    pixel_slope: u32,
    stamp: u32,
    meshes: &'a [Mesh],
    levels: &'a [Level],
    draws: &'a mut [Draw],
    found: Gathered,
}

/// Fills `draws`, nearest first. The GTE must hold the view's rotation.
#[inline(never)]
pub fn gather(
    scenery: &mut Scenery,
    scene: &mut Scene,
    sights: &Sights,
    view: &View,
    draws: &mut [Draw],
) -> Gathered {
    let mut gatherer = Gatherer {
        eye: view.eye,
        frustum: view.frustum,
        far: scene.settings.far.to_bits() >> (16 - UNIT_BITS),
        veil: Veil::new(scene.settings, scenery.sky.first(), view.eye.y),
        pixel_slope: (1 << (24 - UNIT_BITS)) / view.frustum.focal_length as u32,
        stamp: sights.stamp(),
        meshes: scenery.meshes,
        levels: scenery.levels,
        draws,
        found: Gathered { count: 0, rooms: 0, farthest: 0, load: 0 },
    };
    let nodes = scenery.nodes;
    gatherer.statics(&nodes[scene.settings.outdoor_nodes.range()], scenery, scene.objects);
    for (room, window) in sights.visible() {
        gatherer.found.rooms += 1;
        gatherer.frustum.window = window;
        gatherer.statics(&nodes[scene.rooms.rooms[room].nodes.range()], scenery, scene.objects);
    }
    gatherer.renderers(scenery, scene, sights);
    if !scenery.blob_shadows.is_empty() {
        gatherer.shadows(scenery, scene, sights);
    }
    let found = Gathered { farthest: gatherer.found.farthest.min(gatherer.far), ..gatherer.found };
    sort(&mut draws[..found.count], |draw| draw.0);
    found
}

impl Gatherer<'_> {
    #[inline(never)]
    fn statics(&mut self, mut nodes: &[Node], scenery: &mut Scenery, objects: &Objects) {
        while let [node, rest @ ..] = nodes {
            nodes = rest;
            let Some(span) = self.span(&node.bounds) else {
                nodes = &rest[usize::from(node.descendants)..];
                continue;
            };
            if node.descendants == 0 {
                let instance = &mut scenery.instances[usize::from(node.instance)];
                if instance.owner == ObjectId::NONE || objects.is_drawn(instance.owner) {
                    let shape =
                        Shape { scale: instance.scale, heights: instance.heights, lead: span.radius };
                    self.add(&mut instance.look, node.instance.into(), span, &shape);
                }
            }
        }
    }

    #[inline(always)]
    fn renderers(&mut self, scenery: &mut Scenery, scene: &mut Scene, sights: &Sights) {
        let Scene { objects, rooms, .. } = scene;
        for (renderer, index) in scenery.renderers.iter_mut().zip(scenery.instances.len()..) {
            let id = renderer.object;
            if !objects.is_drawn(id) {
                continue;
            }
            let displaced = objects.flags(id).contains(ObjectFlags::DISPLACED);
            if !displaced && sights.window_on(&renderer.residence).is_none() {
                continue;
            }
            let stretch = objects.world_stretch(id);
            let scaled = |length: Fixed| match stretch == Fixed::ONE {
                true => length,
                false => length.saturating_mul(stretch),
            };
            let bounds = Sphere { center: objects.world_position(id), radius: scaled(renderer.radius) };
            if displaced && !rooms.rooms.is_empty() {
                let extent = Extent::around(bounds.center, Vec3::splat(bounds.radius));
                room::follow(&mut renderer.residence, rooms.rooms, &extent);
                if renderer.is_last.is_on() {
                    objects.note_placed(id);
                }
            }
            let window = sights.window_on(&renderer.residence);
            let scale = scaled(renderer.unscale.largest());
            self.add_if_seen(&mut renderer.look, index, &bounds, scale, window);
        }
    }

    #[inline(never)]
    fn shadows(&mut self, scenery: &mut Scenery, scene: &mut Scene, sights: &Sights) {
        let Scene { objects, rooms, .. } = scene;
        let first = scenery.instances.len() + scenery.renderers.len();
        for (shadow, index) in scenery.blob_shadows.iter_mut().zip(first..) {
            if !shadow.enabled.is_on() || !objects.is_active(shadow.object) {
                continue;
            }
            let position = objects.world_position(shadow.object);
            let mut extent = Extent::around(position, Vec3::splat(shadow.radius));
            extent.min.y = position.y.saturating_sub(SHADOW_DROP);
            room::follow(&mut shadow.residence, rooms.rooms, &extent);
            let window = sights.window_on(&shadow.residence);
            if window.is_some()
                && let Some(pose) = blob_shadow::pose(shadow, scenery.floors, position)
            {
                shadow.pose = pose;
                let bounds = Sphere { center: pose.position, radius: shadow.radius };
                self.add_if_seen(&mut shadow.look, index, &bounds, Fixed::ONE, window);
            }
        }
    }

    /// For a moving thing, whose sphere is around its origin and so is roomy.
    #[inline(always)]
    fn add_if_seen(
        &mut self,
        look: &mut Look,
        index: usize,
        bounds: &Sphere,
        scale: Fixed,
        window: Option<Window>,
    ) {
        let Some(window) = window else { return };
        self.frustum.window = window;
        if let Some(span) = self.span(bounds) {
            let (middle, radius) = (bounds.center.y, bounds.radius);
            let heights = [middle.saturating_sub(radius), middle.saturating_add(radius)];
            self.add(look, index, span, &Shape { scale, heights, lead: span.radius / 2 });
        }
    }

    /// `None` if the sphere is out of view.
    #[inline(never)]
    fn span(&self, sphere: &Sphere) -> Option<Span> {
        let coarse = |bits: i32| bits >> (16 - UNIT_BITS);
        let [x, y, z] = (sphere.center - self.eye).to_bits();
        let ([x, y, z], radius) =
            ([coarse(x), coarse(y), coarse(z)], coarse(sphere.radius.to_bits()) + 4);
        if ((x + 0x8000) | (y + 0x8000) | (z + 0x8000)) >> 16 != 0 {
            // Its centre is too far for the GTE, so only something vast reaches into view.
            let everywhere = Span { depth: 0, radius: self.far, is_crossing: true };
            return (radius + 3 * self.far > 0x8000).then_some(everywhere);
        }
        let center = gte::rotate([x, y, z]);
        if center[2] - radius >= self.far {
            return None;
        }
        let placing = self.frustum.place(center, radius);
        let span = Span { depth: center[2], radius, is_crossing: placing == Placing::Crossing };
        (placing != Placing::Outside).then_some(span)
    }

    #[inline(never)]
    fn add(&mut self, look: &mut Look, index: usize, span: Span, shape: &Shape) {
        let window = self.frustum.window;
        if look.sight.frame == self.stamp {
            look.sight.window = look.sight.window.union(window);
            return;
        }
        let (nearest, mut farthest) = (span.depth - span.radius, span.depth + span.radius);
        let mut draw = (span.depth.clamp(0, 0xFFFF) as u32) << 16 | index as u32;
        if let Some(veil) = &self.veil
            && farthest > veil.depth
            && look.flags.contains(LookFlags::FOG)
            && veil.covers(nearest, shape.heights)
        {
            if nearest >= veil.depth {
                return;
            }
            draw |= Draw::VEILED;
            farthest = farthest.min(veil.depth + span.radius);
        }
        look.sight = Sight { frame: self.stamp, window };
        look.pixel_size = ((span.depth - shape.lead).max(0) as u32 * self.pixel_slope) >> 8;
        if shape.scale != Fixed::ONE {
            look.pixel_size = (look.pixel_size << 8) / (shape.scale.to_bits() as u32 >> 8).max(1);
        }
        let levels = &self.levels[self.meshes[usize::from(look.mesh)].levels.range()];
        let triangles = detail::level(levels, look.pixel_size).map_or(0, |it| it.triangles);
        self.draws[self.found.count] = Draw(draw);
        self.found.count += 1;
        self.found.farthest = self.found.farthest.max(farthest);
        self.found.load += triangles >> u32::from(span.is_crossing);
    }
}

/// Shell's sort: core's is several times the size of the instruction cache's share of it.
pub fn sort<T: Copy>(items: &mut [T], key: impl Fn(&T) -> u32) {
    for gap in [301, 57, 10, 1] {
        for next in gap..items.len() {
            let (item, mut hole) = (items[next], next);
            while hole >= gap && key(&items[hole - gap]) > key(&item) {
                items[hole] = items[hole - gap];
                hole -= gap;
            }
            items[hole] = item;
        }
    }
}
