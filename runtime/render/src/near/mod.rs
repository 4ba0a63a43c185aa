//! The few faces that the face loop cannot draw as they are: those that cross the near plane or
//! the GPU's size limit, and those so close that their texture would bend or their depth mislead.
//!
//! They are cut into pieces in a pass of their own, so that this code does not take turns with the
//! cells' in the instruction cache, and can have the scratchpad.

mod clip;
pub(crate) mod corners;
mod piece;
pub(crate) mod split;

use greybox_hal::gte::{self, Matrix, command, data};
use greybox_pack::cell::{Batch, BatchFlags, Corners, Group, Triple};
use greybox_pack::material::Material;
use greybox_pack::skeleton::BoneMatrices;

use self::corners::{Corner, FINE_BITS, code};
use self::piece::Piece;
use self::split::Splitting;
use crate::detail;
use crate::queue::{Deferred, Setup, Sighting};
use crate::scratch::{self, MeshState, Scratch};
use crate::screen::Bounds;

/// Draws the faces that the face loop has listed, and empties the list.
///
/// # Safety
/// The records that they point at must still be whole.
#[inline(never)]
#[unsafe(link_section = ".text.near.0")]
pub unsafe fn draw_deferred(scratch: &mut Scratch) {
    let first = scratch.view.first_deferred;
    let end = core::mem::replace(&mut scratch.view.deferred, first) as *const Deferred;
    let mut next = first as *const Deferred;
    scratch.loops.batch = 0;
    scratch.loops.setup = 0;
    while next != end {
        // SAFETY: the caller promises the records.
        unsafe {
            draw_face(scratch, &*next);
            next = next.add(1);
        }
    }
}

/// # Safety
/// As for [`draw_deferred`].
#[inline(always)]
unsafe fn draw_face(scratch: &mut Scratch, deferred: &Deferred) {
    // SAFETY: the caller promises the records.
    let setup = unsafe { &*(deferred.setup as *const Setup) };
    if scratch.loops.setup != deferred.setup {
        scratch.loops.setup = deferred.setup;
        // SAFETY: as above.
        scratch::copy(unsafe { &*(setup.state as *const MeshState) }, &mut scratch.mesh);
        gte::set_rotation(&setup.rotation);
    }
    if scratch.loops.batch != deferred.batch {
        scratch.loops.batch = deferred.batch;
        // SAFETY: as above.
        unsafe { load_batch(scratch, &*(deferred.batch as *const Batch)) };
    }
    gte::set_translation(setup.translation);

    let flags = BatchFlags::from_bits_retain(scratch.loops.batch_flags as u8);
    let end = deferred.face_end as *const u32;
    // SAFETY: a face's words come before its end. One with no texture has others there.
    let (corners, [first, second, rest, shades]) =
        unsafe { (Corners(*end.byte_sub(flags.face_bytes())), *end.sub(4).cast::<[u32; 4]>()) };
    let hides = flags.contains(BatchFlags::HIDES) && corners.0 & Corners::BACKING != 0;
    let splitting = Splitting {
        corners: corners.0,
        bias: shades & 0xFF00_0000,
        warp: if corners.0 & Corners::WARPS == 0 { 0 } else { detail::warp_left(&scratch.view) },
        sorting_span: if hides { 4 * scratch.mesh.sorting_span } else { u32::MAX },
    };
    scratch.set_spare(split::SPLITTING, splitting);
    scratch.set_spare(split::TEXELS, [first, second]);
    let whole = Piece::whole(corners.is_quad(), [first & 0xFFFF | second << 16, rest]);

    // SAFETY: the face's positions are in its cell.
    let (farthest, too_near) = unsafe { place_corners(scratch, deferred, corners) };
    if too_near != 0 {
        project_again(scratch, too_near);
    }
    let whole = if scratch.mesh.flip != 0 { whole.reversed() } else { whole };
    let (any, all) = scratch.codes(whole);
    // The face loop has seen to the way that a face turns, unless it was unsafe to it.
    let is_checked = too_near == 0 && any & code::UNSAFE == 0;
    if all & code::OUTSIDE != 0 || !is_checked && !faces_eye(scratch, whole) {
        return;
    }
    // The GTE pulls points beside the eye towards the centre, which a narrower window cannot trust.
    let bounds: Bounds = if is_checked { scratch.mesh.window } else { scratch.view.viewport };
    scratch.set_spare(split::BOUNDS, bounds);
    let loops = &mut scratch.loops;
    loops.material_in_fog =
        loops.material + u32::from(farthest > scratch.mesh.fog_start) * Sighting::FOGGED;
    // SAFETY: a material starts with its two entries.
    loops.entry = unsafe { *(loops.material_in_fog as *const u32) };
    split::draw(scratch, whole);
}

/// # Safety
/// The batch's material must be among the view's.
#[inline(always)]
unsafe fn load_batch(scratch: &mut Scratch, batch: &Batch) {
    let materials = scratch.view.materials as *const Material;
    // SAFETY: the caller promises it.
    let material = unsafe { &*materials.add(batch.material.into()) };
    scratch.loops.material = core::ptr::from_ref(material) as u32;
    scratch.loops.batch_flags = batch.flags.bits().into();
    scratch.loops.bias = batch.bias.into();
    scratch.set_spare(split::OVERLAP_SHOWS, material.state.translucent);
    gte::set_far_color(material.state.far_color);
}

/// Puts the face's corners in the scratchpad. Returns the greatest depth, and a bit for each
/// corner that is too near for the GTE. Leaves the GTE's vector zero.
///
/// # Safety
/// `corners` must be of a face of the cell that `deferred` points at.
#[inline(always)]
unsafe fn place_corners(scratch: &mut Scratch, deferred: &Deferred, corners: Corners) -> (i32, u32) {
    let groups = (deferred.body + 4) as *const Group;
    let (mut farthest, mut too_near) = (0, 0);
    for index in 0..3 + usize::from(corners.is_quad()) {
        let (mut group, mut position) = (groups, corners.position(index));
        if scratch.mesh.bones != 0 {
            // SAFETY: the caller promises the cell.
            (group, position) = unsafe { load_bone(groups, position, scratch.mesh.bones) };
        }
        // Exact for up to 64 positions, and quicker than dividing.
        let third = (position * 43) >> 7;
        // SAFETY: the group's triples follow it.
        let (xy, z) = unsafe {
            let triple = group.add(1).cast::<Triple>().add(third);
            let place = position - 3 * third;
            (*triple.cast::<i32>().add(place), *(&raw const (*triple).z).cast::<i16>().add(place))
        };
        gte::write::<{ data::VXY0 }>((((xy ^ 0x8000) + scratch.mesh.offset_xy) ^ 0x8000) as u32);
        gte::write::<{ data::VZ0 }>((i32::from(z) + scratch.mesh.offset_z) as u32);
        let [x, y, z] = gte::multiply::<{ command::TRANSFORM_EXACTLY }>();
        gte::run::<{ command::RTPS }>();
        let corner = Corner::nth(index);
        let fine = |exact: i32| exact >> (12 - FINE_BITS);
        scratch.set_corner(corner, [fine(x), fine(y), fine(z)], deferred.colors[index]);
        farthest = farthest.max(z >> 12);
        too_near |= u32::from(z >> 12 < scratch.mesh.safe_depth) << index;
        // Neighbours in the face loop drew to this very pixel, so it must be used wherever it can be.
        scratch.show_corner(corner, gte::read::<{ data::SXY2 }>(), fine(z));
    }
    gte::set_vector([0; 3]);
    (farthest, too_near)
}

/// Gives the GTE the matrices of the bone that a position follows. Returns its group, and its
/// index there.
///
/// # Safety
/// `group` must be a skinned cell's first, and `bones` the address of its mesh's matrices.
#[cold]
unsafe fn load_bone(
    mut group: *const Group,
    mut position: usize,
    bones: u32,
) -> (*const Group, usize) {
    // SAFETY: each group's triples follow it, and then the next group.
    let bone = unsafe {
        while position >= (*group).positions() {
            position -= (*group).positions();
            group = group.add(1).cast::<Triple>().add((*group).positions().div_ceil(3)).cast();
        }
        &*(bones as *const BoneMatrices).add((*group).bone().unwrap_or(0))
    };
    gte::set_rotation(&bytemuck::cast::<_, Matrix>(bone.rotation));
    gte::set_translation(bone.translation);
    (group, position)
}

#[inline(never)]
fn project_again(scratch: &mut Scratch, chosen: u32) {
    for corner in (0..4).filter(|index| chosen >> index & 1 != 0).map(Corner::nth) {
        let [x, y, z] = scratch.position(corner);
        // Scaled to a size that the GTE can divide, it goes in as the translation.
        let up = gte::leading_zeros((x ^ x >> 31) | (y ^ y >> 31) | (z ^ z >> 31)) - 3;
        gte::set_translation([(x << up) >> 16, (y << up) >> 16, (z << up) >> 16]);
        gte::run::<{ command::RTPS }>();
        scratch.show_corner(corner, gte::read::<{ data::SXY2 }>(), z);
    }
}

#[inline(never)]
fn faces_eye(scratch: &Scratch, face: Piece) -> bool {
    let [a, b, c, d] = face.corners();
    let mut triangles = [[a, b, c], [d, c, b]].into_iter().take(1 + usize::from(face.is_quad()));
    triangles.any(|[a, b, c]| {
        let ([x, y, z], b, c) = (scratch.position(a), scratch.position(b), scratch.position(c));
        let edges = [b[0] - x, b[1] - y, b[2] - z, c[0] - x, c[1] - y, c[2] - z];
        let longest = edges.iter().fold(0x4000, |bits, it| bits | (it ^ (it >> 31)));
        let down = 17 - gte::leading_zeros(longest);
        let area = |i: usize, j: usize| {
            (edges[i] >> down) * (edges[3 + j] >> down)
                - (edges[j] >> down) * (edges[3 + i] >> down)
        };
        let times = |area: i32, along: i32| i64::from(area) * i64::from(along);
        times(area(1, 2), x) + times(area(2, 0), y) + times(area(0, 1), z) > 0
    })
}
