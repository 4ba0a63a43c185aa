//! Where each kind of drawable thing stands, and the matrix that takes it to view space.

use bytemuck::{Pod, Zeroable};
use greybox_hal::gte::{self, command, data};
use greybox_pack::Fixed;
use greybox_pack::math::{Axes, Direction, Unit, Vec3};
use greybox_pack::mesh::{Instance, LookFlags, Mesh, Renderer};
use greybox_pack::object::{Object, ObjectFlags, Pose};
use greybox_sim::camera::Viewpoint;

use crate::order::DEPTH_BITS;
use crate::queue::Setup;
use crate::scratch;
use crate::view::View;

/// With fewer, a unit of view space is too coarse for the ordering table.
const FEWEST_UNIT_BITS: i32 = DEPTH_BITS - 2;
const MOST_UNIT_BITS: i32 = 14;
const ONE: i32 = Fixed::ONE.to_bits();

/// A vector as the GTE's two registers take it.
pub type Packed = [u32; 2];

/// Where a mesh stands. It lies in the scratchpad.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Placement {
    pub position: Vec3,
    /// With 12 fractional bits.
    pub axes: [Packed; 3],
    scale: Vec3,
    /// Added to every vertex.
    pub offset: [i32; 3],
    /// The bits of [`ObjectFlags::MIRRORED`] and [`ObjectFlags::SHEARED`].
    shape: u32,
    /// Once it is transformed: view space has 2 to the power of this many units to the metre.
    pub unit_bits: i32,
    /// And the most of them to one of the mesh's own, with 15 fractional bits.
    pub magnification: i32,
}

impl Placement {
    #[inline(always)]
    pub fn set_instance(&mut self, instance: &Instance) {
        self.position = instance.position;
        self.scale = Vec3::splat(instance.scale);
        self.offset = instance.offset.map(i32::from);
        self.shape = 0;
        // SAFETY: an instance is aligned to a word, and so are its axes within it.
        let axes = unsafe { &*(&raw const instance.axes).cast::<[Packed; 3]>() };
        const { assert!(core::mem::offset_of!(Instance, axes).is_multiple_of(4)) };
        scratch::copy(axes, &mut self.axes);
    }

    #[inline(never)]
    #[unsafe(link_section = ".text.setup.4")]
    pub fn set_pose(&mut self, pose: &Pose) {
        self.set_axes(&pose.axes);
        self.position = pose.position;
        self.scale = pose.scale;
        self.offset = [0; 3];
        self.shape = 0;
    }

    /// The object's world pose must be up to date.
    #[inline(always)]
    pub fn set_renderer(&mut self, renderer: &Renderer, object: &Object, eye: &Viewpoint) {
        self.set_pose(&object.world);
        if renderer.unscale != Vec3::ONE {
            self.rescale(&renderer.unscale);
        }
        let flags = renderer.look.flags;
        if flags.intersects(LookFlags::UPRIGHT.union(LookFlags::FACING)) {
            self.face(eye, flags.contains(LookFlags::UPRIGHT));
        } else {
            let shape = ObjectFlags::MIRRORED.union(ObjectFlags::SHEARED);
            self.shape = object.flags.intersection(shape).bits().into();
        }
    }

    #[inline(never)]
    fn rescale(&mut self, factor: &Vec3) {
        // A scale that undoes the mesh's own comes to one, but for rounding.
        let snapped = |bits: i32| if bits.abs_diff(ONE) <= 8 { ONE } else { bits };
        self.scale = Vec3::from_bits(self.scale.times(*factor).to_bits().map(snapped));
    }

    #[inline(always)]
    fn set_axes(&mut self, axes: &Axes) {
        for (packed, axis) in self.axes.iter_mut().zip(&axes.0) {
            *packed = pack(axis.to_q12());
        }
    }

    /// Turns the mesh's +Z to the screen.
    #[inline(never)]
    fn face(&mut self, viewpoint: &Viewpoint, upright: bool) {
        let [mut right, down, forward] = viewpoint.axes.0;
        let (mut up, mut back) = (-down, -forward);
        if upright {
            // A camera that does not roll has a level right already.
            if right.to_q12()[1] != 0 {
                let level = Vec3 { y: Fixed::ZERO, ..right.times(Fixed::ONE) };
                right = level.split().map_or(Direction::X, |(direction, _)| direction);
            }
            up = Direction::Y;
            back = Direction([-right.0[2], Unit::ZERO, right.0[0]]);
        }
        self.set_axes(&Axes([right, up, back]));
    }

    #[inline(always)]
    pub fn is_mirrored(&self) -> bool {
        self.shape & u32::from(ObjectFlags::MIRRORED.bits()) != 0
    }

    /// Leaves the axes as normals need them, where they may not be at right angles.
    #[inline(always)]
    pub fn turn_axes_for_normals(&mut self) {
        if self.shape & u32::from(ObjectFlags::SHEARED.bits()) != 0 {
            self.take_plane_normals();
        }
    }

    /// Each axis becomes the normal of the plane of the other two.
    #[cold]
    #[inline(never)]
    fn take_plane_normals(&mut self) {
        let sign = if self.is_mirrored() { -1 } else { 1 };
        let axes = self.axes.map(|[xy, z]| [xy as i16, (xy >> 16) as i16, z as i16].map(i32::from));
        self.axes = [[1, 2], [2, 0], [0, 1]].map(|pair| {
            let [a, b] = pair.map(|axis| axes[axis]);
            let across = |i: usize, j: usize| (sign * (a[i] * b[j] - a[j] * b[i])) >> 8;
            let normal = Vec3::from_bits([across(1, 2), across(2, 0), across(0, 1)]).split();
            pack(normal.map_or([0; 3], |(direction, _)| direction.to_q12()))
        });
    }

    /// Fills in the rotation and the translation, and chooses the units.
    ///
    /// The GTE has 16 bits for view space, so each mesh gets the finest units that hold it. Fails
    /// for one too vast to have any.
    #[inline(never)]
    #[unsafe(link_section = ".text.setup.1")]
    pub fn transform(&mut self, mesh: &Mesh, view: &View, setup: &mut Setup) -> bool {
        gte::set_rotation(&view.rotation);
        let origin = view.locate(self.position);
        let [across, up, through] = self.scale.to_bits();
        let is_scaled = (across ^ ONE) | (up ^ ONE) | (through ^ ONE) != 0;
        let [dx, dy, dz] = self.offset;
        let mut size = (mesh.extent + dx.abs() + dy.abs() + dz.abs()) << 8;
        let (mesh_bits, mut stretch) = (mesh.unit_bits, ONE);
        let mut own_bits = mesh_bits;
        if is_scaled {
            core::hint::cold_path();
            stretch = self.scale.largest().to_bits();
            own_bits += gte::leading_zeros(stretch) - 15;
            size = ((i64::from(size) * i64::from(stretch)) >> 16).min(i32::MAX.into()) as i32;
        }
        let [x, y, z] = origin.in_units(8);
        let reach = x.abs().max(y.abs()).max(z.abs()) + (size >> mesh_bits) + 4;
        let bits = (gte::leading_zeros(reach) - 9)
            .min(own_bits + 2)
            .min(own_bits.max(view.world_unit_bits).min(MOST_UNIT_BITS));
        if bits < FEWEST_UNIT_BITS || stretch == 0 {
            return false;
        }
        setup.translation = origin.in_units(bits);

        let shift = 1 + mesh_bits - bits;
        let magnified = |scale: i32| ((i64::from(scale) << 32) >> (32 + shift)) as i32;
        self.unit_bits = bits;
        let rotation: &mut [i16; 10] = bytemuck::cast_mut(&mut setup.rotation);
        if is_scaled {
            core::hint::cold_path();
            self.magnification = magnified(stretch) + 8;
            let scales = self.scale.to_bits().map(magnified);
            self.write_scaled_columns(rotation, &scales);
            return true;
        }
        self.magnification = (ONE << 1 >> (shift + 1)) + 8;
        for column in 0..3 {
            let parts = multiply::<{ command::ROTATE }>(&self.axes[column]);
            for (row, part) in parts.into_iter().enumerate() {
                rotation[3 * row + column] = (((part << 3) + (1 << (shift + 1))) >> (shift + 2)) as i16;
            }
        }
        true
    }

    /// `scales` have 15 fractional bits.
    #[inline(never)]
    fn write_scaled_columns(&self, rotation: &mut [i16; 10], scales: &[i32; 3]) {
        for (column, (axis, scale)) in self.axes.iter().zip(scales).enumerate() {
            for (row, part) in multiply::<{ command::ROTATE }>(axis).into_iter().enumerate() {
                rotation[3 * row + column] = ((part * scale + (1 << 14)) >> 15) as i16;
            }
        }
    }
}

#[inline(always)]
fn pack([x, y, z]: [i32; 3]) -> Packed {
    [gte::pair(x, y), z as u32]
}

/// Runs one of the GTE's matrix commands on a vector.
#[inline(always)]
pub fn multiply<const COMMAND: u32>(&[xy, z]: &Packed) -> [i32; 3] {
    gte::write::<{ data::VXY0 }>(xy);
    gte::write::<{ data::VZ0 }>(z);
    gte::multiply::<COMMAND>()
}
