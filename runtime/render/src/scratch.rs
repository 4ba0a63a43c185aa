//! What the renderer keeps in the scratchpad: one cell's vertices, and the state that the loops
//! read for every face. Addresses of packets and slots are 24-bit, as the GPU's lists hold them.

use core::marker::PhantomData;
use core::ops::Range;

use bytemuck::{Pod, Zeroable};

use crate::loops::MOST_FACE_BYTES;
use crate::order::NEAR_SLOTS;
use crate::screen::Bounds;

pub const SLOTS: usize = 64;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Scratch {
    pub vertices: Vertices,
    pub view: ViewState,
    pub mesh: MeshState,
    pub loops: LoopState,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Vertices {
    /// By position.
    pub screen: [u32; SLOTS],
    /// By position.
    pub depth: [u32; SLOTS],
    /// By shade. The top byte means nothing to the loops.
    pub colors: [u32; SLOTS],
}

/// What holds for the whole view, and what is passed from step to step.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct ViewState {
    /// The first free packet byte.
    pub packets: u32,
    pub packets_end: u32,
    /// From here on, near faces go before any more cells do.
    pub packets_low: u32,
    /// From here on, faces are drawn whole rather than split.
    pub packets_short: u32,
    /// From here on, faces are dropped.
    pub packets_full: u32,
    pub table: u32,
    /// How many of the table's slots stand for a 64th of a metre each.
    pub near_slots: u32,
    pub last_slot: u32,
    /// In triangles.
    pub submitted: u32,
    pub drawn: u32,
    pub dropped: u32,
    pub viewport: Bounds,
    /// Four times the pixels by which affine mapping may misplace the middle of a face.
    pub warp: u32,
    /// The same for its pieces, and never less.
    pub splitter_warp: u32,
    /// The addresses of the first `Setup`, `Material` and `Object`, and of the fog's table.
    pub setups: u32,
    pub materials: u32,
    pub objects: u32,
    pub fog_table: u32,
    /// Where the list of faces for the splitter starts, and where it goes on.
    pub first_deferred: u32,
    pub deferred: u32,
}

/// What holds for all the cells of a mesh, wherever it stands. Lengths are in its view units.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct MeshState {
    pub depths: Depths,
    /// Added to every position. X and Y are the two halves of one signed sum.
    pub offset_xy: i32,
    pub offset_z: i32,
    /// All ones for a mirrored mesh, whose fronts run anticlockwise.
    pub flip: i32,
    pub window: Bounds,
    /// Times a batch's `edge`, how far past the safe depth its faces may need splitting.
    pub reach_factor: u32,
    /// A face is left out if its entries in the fog's table are above this.
    pub hiding_fog: u32,
    /// The address of the loop that projects, and of a pair that light or zero.
    pub project_loop: u32,
    pub shade_loops: u32,
    /// The address of the mesh's first shade, each of 2 to the power of `shade_bits` bytes.
    pub shades: u32,
    pub shade_bits: u32,
    /// The address of the baked light that adds to the ambient light, where there is any.
    pub glows: u32,
    /// The addresses of its `LightColors`, and of its first `BoneMatrices` or zero.
    pub light_colors: u32,
    pub bones: u32,
}

// The loops copy it two words at a time.
const _: () = assert!(size_of::<MeshState>().is_multiple_of(8));

/// What follows from the size of a mesh's view units.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Depths {
    /// From four times a depth to the ordering table's units.
    pub shift: u32,
    /// From a depth with [`fog::DEPTH_BITS`](crate::fog::DEPTH_BITS) to the offset of its entry.
    pub fog_shift: u32,
    /// The depth from which the GTE's projection is good to a pixel.
    pub safe: i32,
    /// The depth of the near plane, in the finer units of the corners of pieces.
    pub fine_near: i32,
    /// A face that hides things is split only if its diagonals span more depth than this.
    pub sorting_span: u32,
    /// There are 2 to the power of this many units to the metre.
    pub unit_bits: i32,
}

/// Where the loops have got to. Nothing else touches it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct LoopState {
    /// The next `Visible` and their end, and the second word of the one in hand.
    pub visible: u32,
    pub visible_end: u32,
    pub sighting: u32,
    /// The addresses of what the GTE and the scratchpad hold.
    pub setup: u32,
    pub mesh_state: u32,
    pub light_colors: u32,
    pub body: u32,
    /// Its lowest byte counts the batches that are left.
    pub cell_head: u32,
    pub batch_flags: u32,
    pub bias: i32,
    /// The address of the batch's material, and that plus four in fog.
    pub material: u32,
    pub material_in_fog: u32,
    /// The code that takes each face.
    pub entry: u32,
    /// A quad whose first triangle has less signed area than this is wholly turned away.
    pub sure_area: i32,
    /// The address of the material whose far colour the GTE holds.
    pub fading_material: u32,
    /// A register, while a large face's fog is looked up.
    pub flatness: u32,
    /// What `write_with_effect` keeps while the material's writer runs.
    pub effect_return: u32,
    pub effect_face: u32,
    pub effect_packet: u32,
    pub effect_blend: u32,
    pub effect_texels: [u32; 3],
}

impl Scratch {
    /// The vertices' room, for a step that has other use for it.
    #[inline(always)]
    pub fn spare<T: Pod>(&mut self) -> &mut T {
        bytemuck::from_bytes_mut(&mut bytemuck::bytes_of_mut(&mut self.vertices)[..size_of::<T>()])
    }
}

impl ViewState {
    /// Gives it this packet memory, with nothing drawn.
    #[inline(always)]
    pub fn start(&mut self, packets: Range<u32>) {
        let before_end = |bytes: u32| packets.end.saturating_sub(bytes);
        self.packets = packets.start;
        self.packets_end = packets.end;
        self.packets_low = before_end(24 * 1024);
        self.packets_short = before_end(4 * 1024);
        self.packets_full = before_end(MOST_FACE_BYTES);
        (self.submitted, self.drawn, self.dropped) = (0, 0, 0);
    }

    #[inline(always)]
    pub fn set_table(&mut self, table: u32, last_slot: u32) {
        self.table = table;
        self.last_slot = last_slot;
        self.near_slots = (last_slot + 1).min(NEAR_SLOTS as u32);
    }
}

/// The start of a slice, in a form that the scratchpad can hold. Its holder answers for the borrow.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Slice<T>(u32, PhantomData<T>);

impl<T> Slice<T> {
    pub fn of(items: &[T]) -> Self {
        Self(items.as_ptr() as u32, PhantomData)
    }

    pub(crate) fn of_mut(items: &mut [T]) -> Self {
        Self(items.as_mut_ptr() as u32, PhantomData)
    }

    /// # Safety
    /// The slice must still be borrowed, and have this item.
    #[inline(always)]
    pub unsafe fn at<'a>(self, index: usize) -> &'a T {
        // SAFETY: the caller promises it.
        unsafe { &*(self.0 as *const T).add(index) }
    }

    /// # Safety
    /// The slice must still be borrowed mutably, and have this item.
    #[inline(always)]
    pub unsafe fn write(self, index: usize, item: T) {
        // SAFETY: the caller promises it.
        unsafe { (self.0 as *mut T).add(index).write(item) }
    }
}

/// Word by word, where the compiler would call `memcpy`.
#[inline(always)]
pub fn copy<T: Pod>(from: &T, to: &mut T) {
    let from: &[u32] = bytemuck::cast_slice(core::slice::from_ref(from));
    let to: &mut [u32] = bytemuck::cast_slice_mut(core::slice::from_mut(to));
    to.iter_mut().zip(from).for_each(|(to, from)| *to = read_now(from));
}

/// As [`copy`].
#[inline(always)]
pub fn copied<T: Pod>(from: &T) -> T {
    let mut to = T::zeroed();
    copy(from, &mut to);
    to
}

/// Word by word, where the compiler would call `memset`.
#[inline(always)]
pub fn zeroed<T: Pod>() -> T {
    let mut value = T::zeroed();
    let words: &mut [u32] = bytemuck::cast_slice_mut(core::slice::from_mut(&mut value));
    words.fill(opaque(0) as u32);
    value
}

/// A count that the compiler does not know, so that it keeps a loop small for the instruction cache.
#[inline(always)]
pub(crate) fn opaque(mut count: usize) -> usize {
    // SAFETY: does nothing.
    unsafe { core::arch::asm!("# {}", inout(reg) count, options(pure, nomem, nostack)) };
    count
}

/// A load that stays where it is written. The compiler would otherwise take one out of a loop and
/// keep it on the stack, which is seven times slower than the scratchpad.
#[inline(always)]
pub(crate) fn read_now<T: Copy>(place: &T) -> T {
    // SAFETY: it is a reference.
    unsafe { core::ptr::read_volatile(place) }
}
