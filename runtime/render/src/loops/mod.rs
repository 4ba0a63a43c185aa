//! The inner loops, in assembly. Console tests compare them with plain Rust that does the same.
//!
//! They read the pack's records unchecked. Its checksum has been verified, and the baker writes
//! only offsets that lie inside it.

use core::mem::offset_of;

use greybox_hal::gte::command;
use greybox_scene::records::{Object, ObjectFlags};

use crate::material::{BLEND_ADD, BLEND_MASK};
use crate::near::corners::{self, Corner, FINE_BITS, code};
use crate::near::piece::Piece;
use crate::near::{self, split};
use crate::queue::{Deferred, LightColors, PATIENT_FACES, Setup, Sighting, Visible};
use crate::records::bones::{BoneMatrices, Joint};
use crate::records::cell::{Batch, BatchFlags, Corners, Group};
use crate::records::material::Material;
use crate::scratch::{MeshState, Scratch};
use crate::screen::Bounds;
use crate::{fog, order};

/// The most that one face writes: two textured quads, and a node before them and after.
pub(crate) const MOST_FACE_BYTES: u32 = 2 * 52 + 2 * 8;
/// The fractional bits of [`MeshState::reach_factor`].
pub const REACH_BITS: u32 = 8;
/// More than rounding its corners to pixels adds to twice a small triangle's area.
pub const ROUNDING: i32 = 12;
/// The same for a long face at four times its reach. It doubles twice on the way in from there.
pub const LONG_ROUNDING: i32 = 24;
/// In fog, a face has one colour while twice the area of its first triangle is under this.
pub const FLAT_AREA_IN_FOG: i32 = 128;
/// A face whose diagonals come to fewer pixels than this is within the GPU's reach.
pub const SAFE_PIXELS: u32 = 500;
/// A face whose diagonals come to fewer pixels than this is never split.
pub const SMALLEST_PIXELS: u32 = 32;
/// A face that hides things is split if its diagonals span more than the sum of its four depths,
/// divided by 2 to the power of this.
pub const SORTING_SHARE_BITS: u32 = 3;

/// Assembles files beside this one, with these constants.
macro_rules! assemble {
    ([$($file:literal),*], $($function:ident = sym $path:path),*; $($name:ident = $value:expr,)*) => {
        core::arch::global_asm!(
            $(concat!(".set ", stringify!($name), ", {}"),)*
            ".set push",
            ".set noreorder",
            ".set noat",
            $(include_str!($file),)*
            ".set pop",
            ".text",
            $(const $value,)*
            $($function = sym $path,)*
        );
    };
}

// `cells.s` multiplies by this with shifts.
const _: () = assert!(size_of::<Material>() == 72 && offset_of!(Object, flags) == 0);

assemble! {
    ["registers.s", "vertices.s", "cells.s", "faces.s", "packets.s", "fog.s", "split.s", "deferred.s", "bones.s"],
    rare_piece = sym split::rare_piece,
    faces_eye = sym near::faces_eye;

    RTPS = command::RTPS,
    RTPT = command::RTPT,
    NCLIP = command::NCLIP,
    NCCS = command::NCCS,
    NCCT = command::NCCT,
    DPCS = command::DPCS,
    DCPL = command::DCPL,
    INTPL = command::INTPL,
    ROTATE = command::ROTATE,
    AIM_AT_LIGHTS = command::AIM_AT_LIGHTS,
    SECOND_EXACTLY_BY_DIRECTIONS = command::SECOND_EXACTLY_BY_DIRECTIONS,
    TRANSFORM_RESULT = command::TRANSFORM_RESULT,

    REACH_BITS = REACH_BITS,
    ROUNDING = ROUNDING,
    LONG_ROUNDING = LONG_ROUNDING,
    LONG = BatchFlags::LONG.bits(),
    MOST_FACE_BITS = MOST_FACE_BYTES.next_power_of_two().ilog2(),
    FLAT_AREA_IN_FOG = FLAT_AREA_IN_FOG,
    SAFE_PIXELS = SAFE_PIXELS,
    SMALLEST_PIXELS = SMALLEST_PIXELS,
    SORTING_SHARE_BITS = SORTING_SHARE_BITS,
    FOG_TABLE_BYTES = size_of::<fog::Table>(),
    OPAQUE_FOG = fog::OPAQUE,
    FOG_DEPTH_BITS = fog::DEPTH_BITS,
    BLEND_MASK = BLEND_MASK,
    BLEND_ADD = BLEND_ADD,
    FAR_SHIFT = order::FAR_SHIFT,
    FAR_BASE = order::FAR_BASE,

    GROUP_THREES = Group::THREES,
    GROUP_LAST = Group::LAST,
    GROUP_SKINNED = Group::SKINNED,
    GROUP_POSITIONS = Group::POSITIONS_SHIFT,
    GROUP_SHADES = Group::SHADES_SHIFT,
    GROUP_BONE = Group::BONE_SHIFT,
    BATCH_BYTES = size_of::<Batch>(),
    TEXTURED = BatchFlags::TEXTURED.bits(),
    HIDES_BIT = BatchFlags::HIDES.bits().ilog2(),
    CORNER_A = Corners::SHIFTS[0],
    CORNER_B = Corners::SHIFTS[1],
    CORNER_C = Corners::SHIFTS[2],
    CORNER_D = Corners::SHIFTS[3],
    WARPS_BIT = Corners::WARPS.ilog2(),
    BACKING_BIT = Corners::BACKING.ilog2(),
    ENTRIES = offset_of!(Material, state.entries),
    WRITERS = offset_of!(Material, state.writers),
    FAR_COLOR = offset_of!(Material, state.far_color),
    PREFIX = offset_of!(Material, state.prefix),
    SUFFIX = offset_of!(Material, state.suffix),
    TRANSLUCENT = offset_of!(Material, state.translucent),
    UV_OFFSET = offset_of!(Material, state.uv_offset),
    SILHOUETTE = offset_of!(Material, silhouette),
    OBJECT_BYTES = size_of::<Object>(),
    SHOWN = ObjectFlags::ACTIVE.union(ObjectFlags::RENDERS).bits(),
    JOINT_BYTES = size_of::<Joint>(),
    JOINT_Z = offset_of!(Joint, z),
    BONE_BITS = size_of::<BoneMatrices>().ilog2(),
    BONE_ROTATION = offset_of!(BoneMatrices, rotation),
    BONE_TRANSLATION = offset_of!(BoneMatrices, translation),
    BONE_LIGHTS = offset_of!(BoneMatrices, lights),

    CROSSING = Sighting::CROSSING,
    FOGGED = Sighting::FOGGED,
    SETUP_MASK = Sighting::SETUP_MASK,
    SETUP_STATE = offset_of!(Setup, state),
    SETUP_ROTATION = offset_of!(Setup, rotation),
    SETUP_LIGHTS = offset_of!(Setup, lights),
    AMBIENT = offset_of!(LightColors, ambient),
    OWN_SHADE_LOOPS = offset_of!(LightColors, shade_loops),
    HEADROOM = offset_of!(LightColors, headroom),
    DEFERRED_BYTES = size_of::<Deferred>(),
    DEFERRED_ROOM = PATIENT_FACES * size_of::<Deferred>(),
    DEFERRED_FACE = offset_of!(Deferred, face_end),
    DEFERRED_CORNERS = offset_of!(Deferred, corners),
    DEFERRED_BODY = offset_of!(Deferred, body),
    DEFERRED_SIGHTING = offset_of!(Deferred, sighting),
    DEFERRED_MATERIAL = offset_of!(Deferred, material),
    DEFERRED_BIAS = offset_of!(Deferred, bias),
    DEFERRED_FLAGS = offset_of!(Deferred, flags),
    DEFERRED_COLORS = offset_of!(Deferred, colors),

    SCREEN = offset_of!(Scratch, vertices.screen),
    DEPTH = offset_of!(Scratch, vertices.depth),
    COLORS = offset_of!(Scratch, vertices.colors),

    PACKETS = offset_of!(Scratch, view.packets),
    PACKETS_END = offset_of!(Scratch, view.packets_end),
    PACKETS_LOW = offset_of!(Scratch, view.packets_low),
    PACKETS_SHORT = offset_of!(Scratch, view.packets_short),
    PACKETS_FULL = offset_of!(Scratch, view.packets_full),
    TABLE = offset_of!(Scratch, view.table),
    NEAR_SLOTS = offset_of!(Scratch, view.near_slots),
    LAST_SLOT = offset_of!(Scratch, view.last_slot),
    SUBMITTED = offset_of!(Scratch, view.submitted),
    DRAWN = offset_of!(Scratch, view.drawn),
    DROPPED = offset_of!(Scratch, view.dropped),
    VIEWPORT = offset_of!(Scratch, view.viewport),
    WARP = offset_of!(Scratch, view.warp),
    SETUPS = offset_of!(Scratch, view.setups),
    MATERIALS = offset_of!(Scratch, view.materials),
    OBJECTS = offset_of!(Scratch, view.objects),
    FOG_TABLE = offset_of!(Scratch, view.fog_table),
    SPLITTER_WARP = offset_of!(Scratch, view.splitter_warp),
    FIRST_DEFERRED = offset_of!(Scratch, view.first_deferred),
    DEFERRED = offset_of!(Scratch, view.deferred),

    MESH_STATE = offset_of!(Scratch, mesh),
    MESH_STATE_BYTES = size_of::<MeshState>(),
    OFFSET_XY = offset_of!(Scratch, mesh.offset_xy),
    OFFSET_Z = offset_of!(Scratch, mesh.offset_z),
    DEPTH_SHIFT = offset_of!(Scratch, mesh.depths.shift),
    FLIP = offset_of!(Scratch, mesh.flip),
    WINDOW = offset_of!(Scratch, mesh.window),
    SAFE_DEPTH = offset_of!(Scratch, mesh.depths.safe),
    FINE_NEAR = offset_of!(Scratch, mesh.depths.fine_near),
    REACH_FACTOR = offset_of!(Scratch, mesh.reach_factor),
    SORTING_SPAN = offset_of!(Scratch, mesh.depths.sorting_span),
    FOG_SHIFT = offset_of!(Scratch, mesh.depths.fog_shift),
    HIDING_FOG = offset_of!(Scratch, mesh.hiding_fog),
    PROJECT_LOOP = offset_of!(Scratch, mesh.project_loop),
    SHADE_LOOPS = offset_of!(Scratch, mesh.shade_loops),
    SHADES = offset_of!(Scratch, mesh.shades),
    SHADE_BITS = offset_of!(Scratch, mesh.shade_bits),
    GLOWS = offset_of!(Scratch, mesh.glows),
    LIGHT_COLORS = offset_of!(Scratch, mesh.light_colors),
    BONES = offset_of!(Scratch, mesh.bones),

    VISIBLE = offset_of!(Scratch, loops.visible),
    VISIBLE_END = offset_of!(Scratch, loops.visible_end),
    SIGHTING = offset_of!(Scratch, loops.sighting),
    SETUP = offset_of!(Scratch, loops.setup),
    LOADED_STATE = offset_of!(Scratch, loops.mesh_state),
    LOADED_LIGHT_COLORS = offset_of!(Scratch, loops.light_colors),
    BODY = offset_of!(Scratch, loops.body),
    CELL_HEAD = offset_of!(Scratch, loops.cell_head),
    FADING_MATERIAL = offset_of!(Scratch, loops.fading_material),
    FLATNESS = offset_of!(Scratch, loops.flatness),
    BATCH_FLAGS = offset_of!(Scratch, loops.batch_flags),
    BIAS = offset_of!(Scratch, loops.bias),
    MATERIAL = offset_of!(Scratch, loops.material),
    MATERIAL_IN_FOG = offset_of!(Scratch, loops.material_in_fog),
    ENTRY = offset_of!(Scratch, loops.entry),
    SURE_AREA = offset_of!(Scratch, loops.sure_area),
    EFFECT_RETURN = offset_of!(Scratch, loops.effect_return),
    EFFECT_FACE = offset_of!(Scratch, loops.effect_face),
    EFFECT_PACKET = offset_of!(Scratch, loops.effect_packet),
    EFFECT_BLEND = offset_of!(Scratch, loops.effect_blend),
    EFFECT_TEXELS = offset_of!(Scratch, loops.effect_texels),

    OUTSIDE = code::OUTSIDE,
    UNSAFE = code::UNSAFE,
    BEHIND = code::BEHIND,
    UNSAFE_BIT = code::UNSAFE.ilog2(),
    BEHIND_BIT = code::BEHIND.ilog2(),
    ASTRAY = code::ASTRAY,
    ASTRAY_BIT = code::ASTRAY.ilog2(),
    TRUE_LEAST = Bounds::TRUE.least,
    TRUE_MOST = Bounds::TRUE.most,
    SAFE_LEAST = Bounds::SAFE.least,
    SAFE_MOST = Bounds::SAFE.most,
    FINE_BITS = FINE_BITS,
    SLIVER_AREA = split::SLIVER_AREA,
    SLIVER_WARP = split::SLIVER_WARP,
    FEWEST_TEXELS = split::FEWEST_TEXELS,
    SHORTEST_LENGTH = split::SHORTEST_LENGTH,
    LAST_FREE = Corner::END.0 - Corner::nth(2).0,
    CODE = corners::CODE,
    UV = corners::UV,
    X = corners::X,
    Y = corners::Y,
    Z = corners::Z,
    SPLIT_FACE_END = split::FACE_END,
    SPLIT_CORNERS = split::CORNERS,
    SPLIT_ENTRY = split::ENTRY,
    SPLIT_BIAS = split::BIAS,
    SPLIT_WARP = split::WARP,
    SPLIT_SORTING_SPAN = split::SORTING_SPAN,
    SPLIT_BOUNDS = split::BOUNDS,
    SPLIT_OVERLAP_SHOWS = split::OVERLAP_SHOWS,
}

/// Code that only the loops may enter, because it uses their registers.
#[repr(C)]
pub struct Routine(u32);

impl Routine {
    /// For a field that the loops jump through.
    #[inline(always)]
    pub fn address(&'static self) -> u32 {
        core::ptr::from_ref(self) as u32
    }
}

unsafe extern "C" {
    /// Returns the first cell that it has not drawn.
    ///
    /// # Safety
    /// As for [`Queue::draw`](crate::queue::Queue::draw), with at least one cell.
    pub(crate) fn draw_cells(
        first: *const Visible,
        end: *const Visible,
        _: &mut Scratch,
    ) -> *const Visible;
    /// The GTE must hold the mesh's matrices, and the share of `to` in IR0.
    ///
    /// # Safety
    /// There must be at least one bone, and a joint for each in both poses.
    pub fn pose_bones(
        from: *const Joint,
        to: *const Joint,
        first: *mut BoneMatrices,
        end: *mut BoneMatrices,
    );
    /// Draws the listed faces. It ignores its first two arguments.
    ///
    /// # Safety
    /// [`draw_cells`] must have listed at least one face in this scratchpad.
    pub(crate) fn split_deferred(_: u32, _: u32, _: &mut Scratch);
    pub(crate) fn split_piece(piece: Piece, free: Corner, _: &mut Scratch);
    pub(crate) fn settle_corner(corner: Corner, _: u32, _: &mut Scratch);

    /// A [`MeshState::project_loop`] for a mesh with no offset.
    pub safe static project: Routine;
    /// A [`MeshState::project_loop`] that adds the mesh's offset to each position.
    pub safe static project_shifted: Routine;
    /// The [`MeshState::shade_loops`] that light shades from their normals.
    pub safe static LIGHT: Routine;
    /// The [`MeshState::shade_loops`] that add baked light as well.
    pub safe static LIGHT_WITH_GLOW: Routine;
    /// The [`MeshState::shade_loops`] that multiply baked colours by a tint.
    pub safe static TINT: Routine;
    /// The [`MeshState::shade_loops`] that run any of the others, and brighten the result.
    pub safe static BRIGHTEN: Routine;

    /// For a material's entries and writers.
    pub(crate) safe static write_plain: Routine;
    pub(crate) safe static write_textured: Routine;
    pub(crate) safe static write_plain_in_fog: Routine;
    pub(crate) safe static write_faded: Routine;
    pub(crate) safe static write_hazed: Routine;
    pub(crate) safe static write_shaped_haze: Routine;
    pub(crate) safe static write_with_effect: Routine;
}
