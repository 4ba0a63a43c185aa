//! Where each kind of drawable thing stands this frame.

use greybox_pack::Fixed;
use greybox_pack::math::{Axes, Direction, Unit, Vec3};
use greybox_pack::mesh::{Instance, LookFlags, Renderer};
use greybox_pack::object::{ObjectFlags, Pose};
use greybox_sim::camera::Viewpoint;
use greybox_sim::objects::Objects;

use crate::mesh::Placement;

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
            placement.mirrored = objects.flags(renderer.object).contains(ObjectFlags::MIRRORED);
        }
        placement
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
