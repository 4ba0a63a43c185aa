//! Where each kind of drawable thing stands this frame, and what lights it.

use greybox_pack::Fixed;
use greybox_pack::math::{Axes, Direction, Rgb, Unit, Vec3};
use greybox_pack::mesh::{Instance, Look, LookFlags, Renderer};
use greybox_pack::object::{ObjectFlags, PointLight, Pose};
use greybox_sim::camera::Viewpoint;
use greybox_sim::light::Lighting;
use greybox_sim::objects::Objects;

use crate::Scenery;
use crate::gather::Draw;
use crate::scratch::Scratch;
use crate::setup::{Lights, Placement, Planner};

impl Planner<'_, '_> {
    #[inline(never)]
    #[unsafe(link_section = ".text.setup.0")]
    pub fn add_all(
        &mut self,
        scratch: &mut Scratch,
        scenery: &Scenery,
        draws: &[Draw],
        viewpoint: &Viewpoint,
        lighting: &Lighting,
        point_lights: &[PointLight],
    ) {
        let lights = Lights::from(lighting);
        for draw in draws {
            let (look, placement, point_lights) = match scenery.instances.get(draw.index()) {
                // Static geometry has its point lights baked in.
                Some(instance) => (&instance.look, Placement::of_instance(instance), &[][..]),
                None => {
                    let (look, placement) =
                        self.moving(scenery, draw.index() - scenery.instances.len(), viewpoint);
                    (look, placement, point_lights)
                }
            };
            if look.flags.contains(LookFlags::LIT)
                && (look.tint != Rgb::WHITE || !point_lights.is_empty())
            {
                let own = own_lights(
                    lighting,
                    point_lights,
                    self.painter.objects,
                    placement.position,
                    look.tint,
                );
                self.add(scratch, look, &placement, &own);
            } else {
                self.add(scratch, look, &placement, &lights);
            }
        }
    }

    #[inline(never)]
    fn moving<'s>(
        &mut self,
        scenery: &'s Scenery,
        index: usize,
        viewpoint: &Viewpoint,
    ) -> (&'s Look, Placement) {
        match scenery.renderers.get(index) {
            Some(renderer) => {
                (&renderer.look, Placement::of_renderer(renderer, self.painter.objects, viewpoint))
            }
            None => {
                let shadow = &scenery.blob_shadows[index - scenery.renderers.len()];
                (&shadow.look, Placement::of_pose(&shadow.pose))
            }
        }
    }
}

#[inline(never)]
fn own_lights(
    lighting: &Lighting,
    point_lights: &[PointLight],
    objects: &mut Objects,
    position: Vec3,
    tint: Rgb,
) -> Lights {
    let mut lighting = *lighting;
    lighting.add_point_lights(point_lights, objects, position);
    lighting.tint(tint);
    Lights::from(&lighting)
}

impl Placement {
    #[inline(always)]
    pub fn of_instance(instance: &Instance) -> Self {
        let axis = |i: usize| {
            let [x, y, z, _] = instance.axes[i];
            [x.into(), y.into(), z.into()]
        };
        Self {
            position: instance.position,
            axes: [axis(0), axis(1), axis(2)],
            scale: Vec3::splat(instance.scale),
            offset: instance.offset.map(i32::from),
            mirrored: false,
            sheared: false,
        }
    }

    #[inline(always)]
    pub fn of_pose(pose: &Pose) -> Self {
        Self {
            position: pose.position,
            axes: q12(&pose.axes),
            scale: pose.scale,
            offset: [0; 3],
            mirrored: false,
            sheared: false,
        }
    }

    #[inline(always)]
    pub fn of_renderer(renderer: &Renderer, objects: &mut Objects, viewpoint: &Viewpoint) -> Self {
        let mut placement = Self::of_pose(objects.world(renderer.object));
        if renderer.unscale != Vec3::ONE {
            placement.scale = placement.scale.times(renderer.unscale);
        }
        let flags = renderer.look.flags;
        if flags.intersects(LookFlags::UPRIGHT.union(LookFlags::FACING)) {
            placement.axes = billboard(viewpoint, flags.contains(LookFlags::UPRIGHT));
        } else {
            let shape = objects.flags(renderer.object);
            placement.mirrored = shape.contains(ObjectFlags::MIRRORED);
            placement.sheared = shape.contains(ObjectFlags::SHEARED);
        }
        placement
    }

    /// The normal of the plane of each two axes.
    #[cold]
    pub fn normal_axes(&self) -> [[i32; 3]; 3] {
        let sign = if self.mirrored { -1 } else { 1 };
        [[1, 2], [2, 0], [0, 1]].map(|pair| {
            let [a, b] = pair.map(|axis| self.axes[axis]);
            let across = |i: usize, j: usize| (sign * (a[i] * b[j] - a[j] * b[i])) >> 8;
            let normal = Vec3::from_bits([across(1, 2), across(2, 0), across(0, 1)]).split();
            normal.map_or([0; 3], |(direction, _)| direction.to_q12())
        })
    }
}

#[inline(always)]
fn q12(Axes([x, y, z]): &Axes) -> [[i32; 3]; 3] {
    [x.to_q12(), y.to_q12(), z.to_q12()]
}

/// Axes that turn a mesh's +Z to the screen.
#[inline(never)]
fn billboard(viewpoint: &Viewpoint, upright: bool) -> [[i32; 3]; 3] {
    let [right, down, forward] = viewpoint.axes.0;
    if !upright {
        return q12(&Axes([right, -down, -forward]));
    }
    let level = Vec3 { y: Fixed::ZERO, ..right.times(Fixed::ONE) };
    let right = level.split().map_or(Direction::X, |(direction, _)| direction);
    let [x, _, z] = right.0;
    q12(&Axes([right, Direction::Y, Direction([-z, Unit::ZERO, x])]))
}
