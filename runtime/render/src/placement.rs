//! Where each kind of drawable thing stands, and the matrix that takes it to view space.

use greybox_hal::gte::{self, Matrix};
use greybox_pack::Fixed;
use greybox_pack::math::{Axes, Direction, Unit, Vec3};
use greybox_pack::mesh::{Instance, LookFlags, Mesh, Renderer};
use greybox_pack::object::{ObjectFlags, Pose};
use greybox_sim::camera::Viewpoint;
use greybox_sim::objects::Objects;

use crate::order::DEPTH_BITS;
use crate::queue::Setup;
use crate::view::View;

/// With fewer, a unit of view space is too coarse for the ordering table.
const FEWEST_UNIT_BITS: i32 = DEPTH_BITS - 2;
const MOST_UNIT_BITS: i32 = 14;
const ONE: i32 = Fixed::ONE.to_bits();

/// Where a mesh stands.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Placement {
    pub position: Vec3,
    /// With 12 fractional bits.
    pub axes: [[i32; 3]; 3],
    pub scale: Vec3,
    /// Added to every vertex.
    pub offset: [i32; 3],
    /// The bits of [`ObjectFlags::MIRRORED`] and [`ObjectFlags::SHEARED`].
    shape: u32,
}

/// The units that a mesh has in view space.
#[derive(Clone, Copy)]
pub struct Units {
    /// There are 2 to the power of this many to the metre.
    pub bits: i32,
    /// The most of them to one of the mesh's own, with 15 fractional bits.
    pub magnification: i32,
}

impl Placement {
    #[inline(always)]
    pub fn set_instance(&mut self, instance: &Instance) {
        for (axis, [xy, z]) in self.axes.iter_mut().zip(bytemuck::cast::<_, [[i32; 2]; 3]>(instance.axes)) {
            *axis = [(xy as i16).into(), xy >> 16, (z as i16).into()];
        }
        self.position = instance.position;
        self.scale = Vec3::splat(instance.scale);
        self.offset = instance.offset.map(i32::from);
        self.shape = 0;
    }

    #[inline(always)]
    pub fn set_pose(&mut self, pose: &Pose) {
        self.set_axes(&pose.axes);
        self.position = pose.position;
        self.scale = pose.scale;
        self.offset = [0; 3];
        self.shape = 0;
    }

    #[inline(always)]
    pub fn set_renderer(&mut self, renderer: &Renderer, objects: &mut Objects, eye: &Viewpoint) {
        self.set_pose(objects.world(renderer.object));
        if renderer.unscale != Vec3::ONE {
            self.scale = self.scale.times(renderer.unscale);
        }
        let flags = renderer.look.flags;
        if flags.intersects(LookFlags::UPRIGHT.union(LookFlags::FACING)) {
            self.face(eye, flags.contains(LookFlags::UPRIGHT));
        } else {
            let shape = ObjectFlags::MIRRORED.union(ObjectFlags::SHEARED);
            self.shape = objects.flags(renderer.object).intersection(shape).bits().into();
        }
    }

    #[inline(always)]
    fn set_axes(&mut self, Axes([x, y, z]): &Axes) {
        self.axes = [x.to_q12(), y.to_q12(), z.to_q12()];
    }

    /// Turns the mesh's +Z to the screen.
    #[inline(never)]
    fn face(&mut self, viewpoint: &Viewpoint, upright: bool) {
        let [right, down, forward] = viewpoint.axes.0;
        if !upright {
            return self.set_axes(&Axes([right, -down, -forward]));
        }
        // A camera that does not roll has a level right already.
        let right = match right.to_q12()[1] {
            0 => right,
            _ => {
                let level = Vec3 { y: Fixed::ZERO, ..right.times(Fixed::ONE) };
                level.split().map_or(Direction::X, |(direction, _)| direction)
            }
        };
        let [x, _, z] = right.0;
        self.set_axes(&Axes([right, Direction::Y, Direction([-z, Unit::ZERO, x])]));
    }

    #[inline(always)]
    pub fn is_mirrored(&self) -> bool {
        self.shape & u32::from(ObjectFlags::MIRRORED.bits()) != 0
    }

    /// Whether the axes may not be at right angles.
    #[inline(always)]
    pub fn is_sheared(&self) -> bool {
        self.shape & u32::from(ObjectFlags::SHEARED.bits()) != 0
    }

    /// The normal of the plane of each two axes.
    #[cold]
    pub fn normal_axes(&self) -> [[i32; 3]; 3] {
        let sign = if self.is_mirrored() { -1 } else { 1 };
        [[1, 2], [2, 0], [0, 1]].map(|pair| {
            let [a, b] = pair.map(|axis| self.axes[axis]);
            let across = |i: usize, j: usize| (sign * (a[i] * b[j] - a[j] * b[i])) >> 8;
            let normal = Vec3::from_bits([across(1, 2), across(2, 0), across(0, 1)]).split();
            normal.map_or([0; 3], |(direction, _)| direction.to_q12())
        })
    }

    /// Fills in the rotation and the translation, and gives them to the GTE too.
    ///
    /// The GTE has 16 bits for view space, so each mesh gets the finest units that hold it. Fails
    /// for one too vast to have any.
    #[inline(always)]
    pub fn transform(
        &self,
        mesh: &Mesh,
        flags: LookFlags,
        view: &View,
        setup: &mut Setup,
    ) -> Option<Units> {
        gte::set_rotation(&view.rotation);
        let origin = view.locate(self.position);
        let scales @ [across, up, through] = self.scale.to_bits();
        let is_unscaled = (across ^ ONE) | (up ^ ONE) | (through ^ ONE) == 0;
        let [dx, dy, dz] = self.offset;
        let mut size = (mesh.extent + dx.abs() + dy.abs() + dz.abs()) << 8;
        let (mut stretch, mut own_bits) = (ONE, mesh.unit_bits);
        if !is_unscaled {
            stretch = Some(self.scale.largest().to_bits()).filter(|it| *it != 0)?;
            own_bits += gte::leading_zeros(stretch) - 15;
            size = ((i64::from(size) * i64::from(stretch)) >> 16).min(i32::MAX.into()) as i32;
        }
        let [x, y, z] = origin.in_units(8);
        let reach = x.abs().max(y.abs()).max(z.abs()) + (size >> mesh.unit_bits) + 4;
        let bits = (gte::leading_zeros(reach) - 9)
            .min(own_bits + 2)
            .min(own_bits.max(view.world_unit_bits).min(MOST_UNIT_BITS));
        if bits < FEWEST_UNIT_BITS {
            return None;
        }

        let shift = 1 + mesh.unit_bits - bits;
        let magnified = |scale: i32| scale >> shift.max(0) << (-shift).max(0);
        let magnification = magnified(stretch);
        if flags.contains(LookFlags::ALIGNED) && shift == 1 {
            setup.rotation = view.rotation;
        } else {
            let column = |axis: usize| {
                let column = gte::rotate(self.axes[axis]);
                match is_unscaled {
                    true => column.map(|part| ((part << 3) + (1 << (shift + 1))) >> (shift + 2)),
                    false => column.map(|part| (part * magnified(scales[axis]) + (1 << 14)) >> 15),
                }
            };
            let rotation = Matrix::from_columns([column(0), column(1), column(2)]);
            gte::set_rotation(&rotation);
            setup.rotation = rotation;
        }
        let translation = origin.in_units(bits);
        gte::set_translation(translation);
        setup.translation = translation;
        Some(Units { bits, magnification: magnification + 8 })
    }
}
