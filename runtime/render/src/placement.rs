//! Where each kind of drawable thing stands, and the matrix that takes it to view space.

use bytemuck::{Pod, Zeroable};
use greybox_hal::gte::{self, Matrix, command, data};
use greybox_pack::Fixed;
use greybox_pack::math::{Axes, Direction, Unit, Vec3};
use greybox_scene::camera::Viewpoint;
use greybox_scene::records::{Object, ObjectFlags, Pose};

use crate::order::DEPTH_BITS;
use crate::queue::Setup;
use crate::records::mesh::{Instance, LookFlags, Mesh, Renderer};
use crate::scratch;
use crate::view::View;

/// With fewer, a unit of view space is too coarse for the ordering table.
const FEWEST_UNIT_BITS: i32 = DEPTH_BITS - 2;
const MOST_UNIT_BITS: i32 = 14;
/// Above the bits of an object's flags.
const ALIGNED: u32 = 1 << 16;
const ONE: i32 = Fixed::ONE.to_bits();

/// A vector as the GTE's two registers take it.
pub(crate) type Packed = [u32; 2];

/// Where a mesh stands. It lies in the scratchpad.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Placement {
    pub position: Vec3,
    /// With 12 fractional bits.
    pub axes: [Packed; 3],
    scale: Vec3,
    /// Added to every vertex.
    pub offset: [i32; 3],
    /// The bits of [`ObjectFlags::MIRRORED`], [`ObjectFlags::SHEARED`] and [`ALIGNED`].
    shape: u32,
    /// Once it is transformed: view space has 2 to the power of this many units to the metre.
    pub unit_bits: i32,
    /// And the most of them to one of the mesh's own, with 15 fractional bits.
    pub magnification: i32,
    /// And its axes there.
    pub rotation: Matrix,
}

impl Placement {
    #[inline(always)]
    pub(crate) fn set_instance(&mut self, instance: &Instance) {
        self.position = instance.position;
        self.scale = Vec3::splat(instance.scale);
        self.offset = instance.offset.map(i32::from);
        self.shape = u32::from(instance.look.flags.contains(LookFlags::ALIGNED)) * ALIGNED;
        // SAFETY: an instance is aligned to a word, and so are its axes within it.
        let axes = unsafe { &*(&raw const instance.axes).cast::<[Packed; 3]>() };
        const { assert!(core::mem::offset_of!(Instance, axes).is_multiple_of(4)) };
        self.axes = *axes;
    }

    #[inline(never)]
    #[unsafe(link_section = ".text.setup.1")]
    pub(crate) fn set_pose(&mut self, pose: &Pose) {
        self.set_axes(&pose.axes);
        self.position = pose.position;
        self.scale = pose.scale;
        self.offset = [0; 3];
        self.shape = 0;
    }

    /// The object's world pose must be up to date.
    #[inline(always)]
    pub(crate) fn set_renderer(&mut self, renderer: &Renderer, object: &Object, eye: &Viewpoint) {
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
        for (packed, axis) in self.axes.iter_mut().zip(&axes.0).take(scratch::opaque(3)) {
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
    pub(crate) fn is_mirrored(&self) -> bool {
        self.shape & u32::from(ObjectFlags::MIRRORED.bits()) != 0
    }

    /// Once it is transformed: whether its `rotation` is the view's own.
    #[inline(always)]
    pub(crate) fn has_view_rotation(&self) -> bool {
        self.shape & ALIGNED != 0
    }

    /// Leaves the axes as normals need them, where they may not be at right angles.
    #[inline(always)]
    pub(crate) fn turn_axes_for_normals(&mut self) {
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
    #[unsafe(link_section = ".text.setup.3")]
    pub(crate) fn transform(&mut self, mesh: &Mesh, view: &View, setup: &mut Setup) -> bool {
        gte::set_rotation(&view.rotation);
        let [across, up, through] = self.scale.to_bits();
        if (across ^ ONE) | (up ^ ONE) | (through ^ ONE) != 0 {
            return self.transform_scaled(mesh, view, setup);
        }
        let size = (self.extent(mesh) << 8) >> mesh.unit_bits;
        if !self.choose_units(view, size, mesh.unit_bits, setup) {
            return false;
        }
        let shift = 3 + mesh.unit_bits - self.unit_bits;
        self.magnification = (1 << 18 >> shift) + 8;
        if shift == 3 && self.shape & ALIGNED != 0 {
            self.rotation = view.rotation;
        } else {
            self.turn_axes(shift);
        }
        setup.rotation = self.rotation;
        true
    }

    /// Works out `rotation`, which is to be `8 >> shift` times as long as the axes.
    #[inline(never)]
    #[unsafe(link_section = ".text.setup.1")]
    fn turn_axes(&mut self, shift: i32) {
        self.shape &= !ALIGNED;
        for column in (0..3).take(scratch::opaque(3)) {
            let parts = multiply::<{ command::ROTATE }>(&self.axes[column]);
            let magnified = |part: i32| ((part << 3) + (1 << shift >> 1)) >> shift;
            self.rotation.set_column(column, parts.map(magnified));
        }
    }

    #[inline(never)]
    fn transform_scaled(&mut self, mesh: &Mesh, view: &View, setup: &mut Setup) -> bool {
        self.shape &= !ALIGNED;
        let stretch = self.scale.largest().to_bits();
        let own_bits = mesh.unit_bits + gte::leading_zeros(stretch) - 15;
        let size =
            ((i64::from(self.extent(mesh) << 8) * i64::from(stretch)) >> 16).min(i32::MAX.into());
        if stretch == 0 || !self.choose_units(view, size as i32 >> mesh.unit_bits, own_bits, setup)
        {
            return false;
        }
        let shift = 1 + mesh.unit_bits - self.unit_bits;
        let magnified = |scale: i32| scale >> shift.max(0) << (-shift).max(0);
        self.magnification = magnified(stretch) + 8;
        let scales: &[i32; 3] = bytemuck::cast_ref(&self.scale);
        for column in (0..3).take(scratch::opaque(3)) {
            let scale = magnified(scales[column]);
            let parts = multiply::<{ command::ROTATE }>(&self.axes[column]);
            self.rotation.set_column(column, parts.map(|part| (part * scale + (1 << 14)) >> 15));
        }
        setup.rotation = self.rotation;
        true
    }

    /// How far the mesh reaches from the position, in its own units.
    #[inline(always)]
    fn extent(&self, mesh: &Mesh) -> i32 {
        self.offset.iter().fold(mesh.extent, |sum, part| sum + part.abs())
    }

    /// Also fills in the translation. The mesh reaches `size` 256ths of a metre, and as it is
    /// scaled has 2 to the power of `own_bits` units to one.
    #[inline(always)]
    fn choose_units(&mut self, view: &View, size: i32, own_bits: i32, setup: &mut Setup) -> bool {
        let origin = view.locate(self.position);
        let [x, y, z] = origin.in_units(8);
        let reach = x.abs().max(y.abs()).max(z.abs()) + size + 4;
        let bits = (gte::leading_zeros(reach) - 9)
            .min(own_bits + 2)
            .min(own_bits.max(view.world_unit_bits).min(MOST_UNIT_BITS));
        self.unit_bits = bits;
        setup.translation = origin.in_units(bits.max(0));
        bits >= FEWEST_UNIT_BITS
    }
}

#[inline(always)]
fn pack([x, y, z]: [i32; 3]) -> Packed {
    [gte::pair(x, y), z as u32]
}

/// Runs one of the GTE's matrix commands on a vector.
#[inline(always)]
pub(crate) fn multiply<const COMMAND: u32>(&[xy, z]: &Packed) -> [i32; 3] {
    gte::write::<{ data::VXY0 }>(xy);
    gte::write::<{ data::VZ0 }>(z);
    gte::multiply::<COMMAND>()
}
