//! What the renderer keeps in the scratchpad: one cell's vertices, and the state that the loops
//! read for every face. Addresses of packets and slots are 24-bit, as the GPU's lists hold them.

use core::marker::PhantomData;
use core::ops::Range;

use bytemuck::{Pod, Zeroable};

use crate::loops::MOST_FACE_BYTES;
use crate::order::NEAR_SLOTS;
use crate::screen::Bounds;

/// The length of each array of [`Vertices`].
pub(crate) const SLOTS: usize = 64;

/// The layout of the scratchpad while a view is drawn.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Scratch {
    /// Of the cell in hand.
    pub vertices: Vertices,
    /// Set before the view's first mesh.
    pub view: ViewState,
    /// A copy of the state of the mesh in hand.
    pub mesh: MeshState,
    /// Only the assembly uses this.
    pub(crate) loops: LoopState,
}

/// A cell's vertices once they are projected and lit, for its faces to index.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Vertices {
    /// By position: X in the low half and Y in the top, in pixels.
    pub screen: [u32; SLOTS],
    /// By position, in view units.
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
    /// Just past the last.
    pub packets_end: u32,
    /// From here on, near faces go before any more cells do.
    pub packets_low: u32,
    /// From here on, faces are drawn whole rather than split.
    pub packets_short: u32,
    /// From here on, faces are dropped.
    pub packets_full: u32,
    /// The address of the ordering table's first slot.
    pub table: u32,
    /// How many of the table's slots stand for a 64th of a metre each.
    pub near_slots: u32,
    /// Whatever is farther goes in this slot too.
    pub last_slot: u32,
    /// Triangles that have reached the loops.
    pub submitted: u32,
    /// Triangles that have gone to the GPU.
    pub drawn: u32,
    /// Triangles left out because the packet memory was full.
    pub dropped: u32,
    /// All that the view covers.
    pub viewport: Bounds,
    /// Four times the pixels by which affine mapping may misplace the middle of a face.
    pub warp: u32,
    /// The same for its pieces, and never less.
    pub splitter_warp: u32,
    /// The address of the queue's first `Setup`.
    pub setups: u32,
    /// The address of the first `Material`.
    pub materials: u32,
    /// The address of the first `Object`, whose flags hide merged batches.
    pub objects: u32,
    /// The address of the [`fog::Table`](crate::fog::Table).
    pub fog_table: u32,
    /// The address of the list of faces for the splitter.
    pub first_deferred: u32,
    /// The address of that list's next free entry.
    pub deferred: u32,
}

/// What holds for all the cells of a mesh, wherever it stands. Lengths are in its view units.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct MeshState {
    /// Comes with the size of its view units.
    pub depths: Depths,
    /// Added to every position. X and Y are the two halves of one signed sum.
    pub offset_xy: i32,
    /// Added to every position's Z.
    pub offset_z: i32,
    /// All ones for a mirrored mesh, whose fronts run anticlockwise.
    pub flip: i32,
    /// The part of the screen that it is seen through.
    pub window: Bounds,
    /// Times a batch's `edge`, how far past the safe depth its faces may need splitting.
    pub reach_factor: u32,
    /// A face is left out if its entries in the fog's table are above this.
    pub hiding_fog: u32,
    /// The address of the loop that projects its positions.
    pub project_loop: u32,
    /// The address of a pair of loops that light or tint its shades, or zero.
    pub shade_loops: u32,
    /// The address of the mesh's first shade, each of 2 to the power of `shade_bits` bytes.
    pub shades: u32,
    /// 2 to the power of this is the size of a shade in bytes.
    pub shade_bits: u32,
    /// The address of the baked light that adds to the ambient light, where there is any.
    pub glows: u32,
    /// The address of its `LightColors`.
    pub light_colors: u32,
    /// The address of its first `BoneMatrices`, or zero for a rigid mesh.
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
pub(crate) struct LoopState {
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

    /// Makes faces sort into the ordering table at the address `table`.
    #[inline(always)]
    pub fn set_table(&mut self, table: u32, last_slot: u32) {
        self.table = table;
        self.last_slot = last_slot;
        self.near_slots = (last_slot + 1).min(NEAR_SLOTS as u32);
    }
}

/// The start of a slice, in a form that the scratchpad can hold. Its holder must keep it borrowed.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Slice<T>(u32, PhantomData<T>);

impl<T> Slice<T> {
    /// It keeps neither the length nor the borrow.
    pub(crate) fn of(items: &[T]) -> Self {
        Self(items.as_ptr() as u32, PhantomData)
    }

    pub(crate) fn of_mut(items: &mut [T]) -> Self {
        Self(items.as_mut_ptr() as u32, PhantomData)
    }

    /// # Safety
    /// The slice must still be borrowed, and have this item.
    #[inline(always)]
    pub(crate) unsafe fn at<'a>(self, index: usize) -> &'a T {
        // SAFETY: the caller promises it.
        unsafe { &*(self.0 as *const T).add(index) }
    }

    /// # Safety
    /// The slice must still be borrowed mutably, and have this item.
    #[inline(always)]
    pub(crate) unsafe fn write(self, index: usize, item: T) {
        // SAFETY: the caller promises it.
        unsafe { (self.0 as *mut T).add(index).write(item) }
    }
}

/// Word by word, where the compiler would call `memcpy`.
#[inline(always)]
pub(crate) fn copy<T: Pod>(from: &T, to: &mut T) {
    let from: &[u32] = bytemuck::cast_slice(core::slice::from_ref(from));
    let to: &mut [u32] = bytemuck::cast_slice_mut(core::slice::from_mut(to));
    to.iter_mut().zip(from).for_each(|(to, from)| *to = read_now(from));
}

/// As [`copy`].
#[inline(always)]
pub(crate) fn copied<T: Pod>(from: &T) -> T {
    let mut to = T::zeroed();
    copy(from, &mut to);
    to
}

/// Word by word, where the compiler would call `memset`.
#[inline(always)]
pub(crate) fn zeroed<T: Pod>() -> T {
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
