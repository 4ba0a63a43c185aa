//! Finding what is in view, and ordering it from near to far.

use greybox_hal::gte;
use greybox_pack::Fixed;
use greybox_pack::math::Vec3;
use greybox_pack::mesh::{Look, LookFlags, Node, Sphere};
use greybox_pack::object::{ObjectFlags, ObjectId};
use greybox_pack::room::{Sight, Window};
use greybox_sim::blob_shadow;
use greybox_sim::objects::Objects;
use greybox_sim::room::{self, Extent};
use greybox_sim::world::World;

use crate::Scenery;
use crate::frustum::{Frustum, Placing};
use crate::view::View;

/// Spheres are tested in 2 to the minus this metres.
pub const UNIT_BITS: i32 = 4;
const INDEX_BITS: u32 = 15;
/// How far below its object a shadow may lie and still be in one of the object's rooms.
const SHADOW_DROP: Fixed = Fixed::from_bits(4 << 16);

/// Something to draw: its depth, then its index among instances, renderers and shadows.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct Draw(u32);

impl Draw {
    pub fn index(self) -> usize {
        (self.0 & ((1 << INDEX_BITS) - 1)) as usize
    }
}

pub struct Gathered {
    pub count: usize,
    pub rooms: u32,
    /// The greatest depth that anything reaches.
    pub farthest: i32,
}

struct Gatherer<'a> {
    eye: Vec3,
    frustum: Frustum,
    far: i32,
    /// Where fog has made things one with the background.
    far_in_fog: i32,
    frame: u32,
    draws: &'a mut [Draw],
    found: Gathered,
}

/// Fills `draws`, nearest first. The GTE must hold the view's rotation.
pub fn gather(
    scenery: &mut Scenery,
    world: &mut World,
    view: &View,
    draws: &mut [Draw],
) -> Gathered {
    let settings = &world.settings;
    let fog_hides =
        settings.fog.is_on() && settings.fog.color == settings.background && scenery.sky.is_empty();
    let far = settings.far.to_bits() >> (16 - UNIT_BITS);
    let mut gatherer = Gatherer {
        eye: view.eye,
        frustum: view.frustum,
        far,
        far_in_fog: if fog_hides {
            far.min(settings.fog.end.to_bits() >> (16 - UNIT_BITS))
        } else {
            far
        },
        frame: world.rooms.frame(),
        draws,
        found: Gathered { count: 0, rooms: 0, farthest: 0 },
    };
    let nodes = scenery.nodes;
    gatherer.statics(&nodes[settings.outdoor_nodes.range()], scenery, &world.objects);
    for room in world.rooms.visible() {
        gatherer.found.rooms += 1;
        gatherer.frustum.window = room.sight.window;
        gatherer.statics(&nodes[room.nodes.range()], scenery, &world.objects);
    }
    gatherer.renderers(scenery, world);
    if !scenery.blob_shadows.is_empty() {
        gatherer.shadows(scenery, world);
    }
    let found = gatherer.found;
    sort(&mut draws[..found.count], |draw| draw.0);
    found
}

impl Gatherer<'_> {
    fn statics(&mut self, mut nodes: &[Node], scenery: &mut Scenery, objects: &Objects) {
        while let [node, rest @ ..] = nodes {
            nodes = rest;
            let Some(depths) = self.depths(&node.bounds) else {
                nodes = &rest[usize::from(node.descendants)..];
                continue;
            };
            if node.descendants == 0 {
                let instance = &mut scenery.instances[usize::from(node.instance)];
                if instance.owner == ObjectId::NONE || objects.is_drawn(instance.owner) {
                    self.add(&mut instance.look, node.instance.into(), depths);
                }
            }
        }
    }

    fn renderers(&mut self, scenery: &mut Scenery, World { objects, rooms, .. }: &mut World) {
        for (renderer, index) in scenery.renderers.iter_mut().zip(scenery.instances.len()..) {
            let id = renderer.object;
            if !objects.is_drawn(id) {
                continue;
            }
            let displaced = objects.flags(id).contains(ObjectFlags::DISPLACED);
            if !displaced && rooms.window_on(&renderer.residence).is_none() {
                continue;
            }
            let radius = renderer.radius.saturating_mul(objects.world_stretch(id));
            let bounds = Sphere { center: objects.world_position(id), radius };
            if displaced && !rooms.rooms.is_empty() {
                let extent = Extent::around(bounds.center, Vec3::splat(radius));
                room::follow(&mut renderer.residence, rooms.rooms, &extent);
                if renderer.is_last.is_on() {
                    objects.note_placed(id);
                }
            }
            self.add_if_seen(
                &mut renderer.look,
                index,
                &bounds,
                rooms.window_on(&renderer.residence),
            );
        }
    }

    #[inline(never)]
    fn shadows(&mut self, scenery: &mut Scenery, world: &mut World) {
        let World { objects, rooms, physics, .. } = world;
        let first = scenery.instances.len() + scenery.renderers.len();
        for (shadow, index) in scenery.blob_shadows.iter_mut().zip(first..) {
            if !shadow.enabled.is_on() || !objects.is_active(shadow.object) {
                continue;
            }
            let position = objects.world_position(shadow.object);
            let mut extent = Extent::around(position, Vec3::splat(shadow.radius));
            extent.min.y = position.y.saturating_sub(SHADOW_DROP);
            room::follow(&mut shadow.residence, rooms.rooms, &extent);
            let window = rooms.window_on(&shadow.residence);
            let Some(seen_through) = window else { continue };
            self.frustum.window = seen_through;
            let is_in_view = |sphere: &Sphere| self.depths(sphere).is_some();
            if blob_shadow::lay(shadow, &physics.colliders, objects, position, is_in_view) {
                let bounds = Sphere { center: shadow.pose.position, radius: shadow.radius };
                self.add_if_seen(&mut shadow.look, index, &bounds, window);
            }
        }
    }

    fn add_if_seen(
        &mut self,
        look: &mut Look,
        index: usize,
        bounds: &Sphere,
        window: Option<Window>,
    ) {
        if let Some(window) = window {
            self.frustum.window = window;
            if let Some(depths) = self.depths(bounds) {
                self.add(look, index, depths);
            }
        }
    }

    /// The least and greatest depth of a sphere that is in view.
    #[inline(never)]
    fn depths(&self, sphere: &Sphere) -> Option<(i32, i32)> {
        let coarse = |bits: i32| bits >> (16 - UNIT_BITS);
        let [x, y, z] = (sphere.center - self.eye).to_bits();
        let ([x, y, z], radius) =
            ([coarse(x), coarse(y), coarse(z)], coarse(sphere.radius.to_bits()) + 4);
        if ((x + 0x8000) | (y + 0x8000) | (z + 0x8000)) >> 16 != 0 {
            // Its centre is too far for the GTE, so only something vast reaches into view.
            return (radius + 3 * self.far > 0x8000).then_some((0, self.far));
        }
        let center = gte::rotate([x, y, z]);
        let (nearest, farthest) = (center[2] - radius, center[2] + radius);
        let seen = nearest < self.far && self.frustum.place(center, radius) != Placing::Outside;
        seen.then_some((nearest, farthest))
    }

    #[inline(always)]
    fn add(&mut self, look: &mut Look, index: usize, (nearest, farthest): (i32, i32)) {
        let window = self.frustum.window;
        if look.sight.frame == self.frame {
            look.sight.window = look.sight.window.union(window);
        } else if nearest < self.far_in_fog || !look.flags.contains(LookFlags::FOG) {
            look.sight = Sight { frame: self.frame, window };
            let depth = ((nearest + farthest) / 2).clamp(0, 0xFFFF) as u32;
            self.draws[self.found.count] = Draw(depth << INDEX_BITS | index as u32);
            self.found.count += 1;
            self.found.farthest = self.found.farthest.max(farthest);
        }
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
