//! Cells: the small pieces of a mesh that are culled and drawn as one.
//!
//! A cell has up to [`CELL_VERTICES`](crate::limits::CELL_VERTICES) positions and as many shades,
//! which its faces index separately. Its body is a [`CellHead`], then [`Group`]s that each have
//! their [`Triple`]s behind them, then [`Batch`]es that each have their faces behind them.

use bitflags::bitflags;
use bytemuck::{Pod, Zeroable};
use greybox_pack::ObjectId;

/// A cell's bounding box, and where the rest of it is. Lengths are in the mesh's units.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Cell {
    /// Of its box.
    pub center: [i16; 3],
    /// Half the size of its box along Z. It comes first, because the GTE takes them in this order.
    pub half_depth: i16,
    /// Half the size of its box along X and Y.
    pub half_face: [i16; 2],
    /// The offset of its body, in words of the `geometry` section.
    pub body: u32,
}

/// The start of a cell's body. It is one word, because every load from RAM costs seven cycles.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(transparent)]
pub struct CellHead(u32);

impl CellHead {
    /// `first_shade` is where the cell's shades start among the mesh's.
    pub const fn new(first_shade: usize, batches: usize) -> Self {
        Self((first_shade << 8 | batches) as u32)
    }

    /// Where the cell's shades start among the mesh's.
    pub const fn first_shade(self) -> usize {
        self.0 as usize >> 8
    }

    /// How many follow the cell's groups; at most 255.
    pub const fn batches(self) -> usize {
        self.0 as usize & 0xFF
    }
}

/// The positions and shades of a cell that follow one bone, in that bone's space. A rigid mesh's
/// cell has one group.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(transparent)]
pub struct Group(u32);

impl Group {
    /// Its shades come in threes of one colour, which the GTE lights at once.
    pub const THREES: u32 = 1 << 2;
    /// No other group follows: the cell's batches do.
    pub const LAST: u32 = 1 << 3;
    /// It has a bone. [`Self::new`] sets this.
    pub const SKINNED: u32 = 1 << 4;
    /// The shifts of its counts, which are bytes and are times four, and of its bone.
    pub(crate) const POSITIONS_SHIFT: u32 = 8;
    pub(crate) const SHADES_SHIFT: u32 = 16;
    pub(crate) const BONE_SHIFT: u32 = 24;

    /// From how many positions and shades it has. `flags` may have [`Self::THREES`] and
    /// [`Self::LAST`].
    pub fn new(positions: usize, shades: usize, bone: Option<usize>, flags: u32) -> Self {
        let counts = positions << Self::POSITIONS_SHIFT | shades << Self::SHADES_SHIFT;
        let bone = bone.map_or(0, |bone| (bone as u32) << Self::BONE_SHIFT | Self::SKINNED);
        Self((4 * counts) as u32 | bone | flags)
    }

    /// How many it has. They follow it, three to a [`Triple`].
    #[inline(always)]
    pub const fn positions(self) -> usize {
        (self.0 >> Self::POSITIONS_SHIFT & 0xFF) as usize / 4
    }

    /// How many of the cell's are its own.
    pub const fn shades(self) -> usize {
        (self.0 >> Self::SHADES_SHIFT & 0xFF) as usize / 4
    }

    /// An index into the mesh's skeleton, or `None` in a rigid mesh.
    #[inline(always)]
    pub const fn bone(self) -> Option<usize> {
        if self.has(Self::SKINNED) { Some((self.0 >> Self::BONE_SHIFT) as usize) } else { None }
    }

    /// Whether `flag`, one of the constants above, is set.
    #[inline(always)]
    pub const fn has(self, flag: u32) -> bool {
        self.0 & flag != 0
    }
}

/// Three positions, laid out for the GTE's registers.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(4))]
pub struct Triple {
    /// X and Y of each, in the mesh's units.
    pub xy: [[i16; 2]; 3],
    /// The fourth is padding.
    pub z: [i16; 4],
}

/// A normal and the colour that its light multiplies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C, align(4))]
pub struct LitShade {
    /// 4,096 is one.
    pub normal_xy: [i16; 2],
    /// Red, green and blue.
    pub color: [u8; 3],
    /// 128 is one.
    pub normal_z: i8,
}

/// Faces that share an owner and a [`Material`](crate::records::material::Material). Each is its
/// [`Corners`], three words of [`Texels`] if it is textured, and its [`Shades`].
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(4))]
pub struct Batch {
    /// They also give the size of each face.
    pub flags: BatchFlags,
    /// How many its faces come to, with a quad as two.
    pub triangles: u8,
    /// The size of all its faces.
    pub bytes: u16,
    /// In the mesh's units. Farther than a few times this, no face needs splitting.
    pub edge: u16,
    /// Added to the depth that faces are sorted by, in 64ths of a metre.
    pub bias: i16,
    /// An index into `materials`.
    pub material: u16,
    /// Merged geometry is hidden with this object.
    pub owner: ObjectId,
}

/// What holds for a batch's faces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct BatchFlags(u8);

bitflags! {
    impl BatchFlags: u8 {
        /// Some quad is bent, so that its second triangle can show alone.
        const BENT = 1;
        /// Things lie behind its backing faces, and would show through a face that spans much depth.
        const HIDES = 1 << 1;
        /// None is bent, but rounding to pixels can turn half of one round when it is seen edge on.
        const LONG = 1 << 4;
        /// These bits are what the texels add to a face's size.
        const TEXTURED = size_of::<Texels>() as u8;
    }
}

impl BatchFlags {
    /// The size of each face of such a batch.
    #[inline(always)]
    pub const fn face_bytes(self) -> usize {
        8 + self.intersection(Self::TEXTURED).bits() as usize
    }
}

/// A face's positions, and how it is treated. A quad is the triangles 0 1 2 and 2 1 3, clockwise
/// from the front. A triangle's fourth corner repeats its third.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(transparent)]
pub struct Corners(pub u32);

impl Corners {
    /// The shift of each corner's six bits.
    pub(crate) const SHIFTS: [u32; 4] = [11, 17, 23, 5];
    /// Its texture would visibly bend under the GPU's affine mapping.
    pub const WARPS: u32 = 1 << 29;
    /// Sorted by its farthest corner, so that what stands in front of it is drawn later.
    pub const BACKING: u32 = 1 << 30;
    /// A signed shift spreads this bit into the scratchpad's address.
    const SIGN: u32 = 1 << 31;
    /// The `flat_bits` of a face that has one colour at any size.
    pub const ALWAYS_FLAT: u32 = 31;

    /// The face is sent with one colour, which halves the GPU's work, while twice the area of its
    /// first triangle is under 2 to the power of `flat_bits` pixels.
    pub fn new(positions: [usize; 4], flat_bits: u32, flags: u32) -> Self {
        let fields = positions.into_iter().zip(Self::SHIFTS);
        Self(fields.fold(Self::SIGN | flags | flat_bits, |word, (it, at)| word | (it as u32) << at))
    }

    /// The index among the cell's positions of corner 0 to 3.
    #[inline(always)]
    pub const fn position(self, corner: usize) -> usize {
        (self.0 >> Self::SHIFTS[corner]) as usize & 0x3F
    }

    /// False for a triangle.
    #[inline(always)]
    pub const fn is_quad(self) -> bool {
        self.position(2) != self.position(3)
    }

    /// As [`Self::new`] was given them.
    pub const fn flat_bits(self) -> u32 {
        self.0 & 0x1F
    }
}

/// A face's texture coordinates, in the words that the GPU takes.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(4))]
pub struct Texels {
    /// U and V of corner 0.
    pub first: [u8; 2],
    /// Where the palette is in VRAM, as the GPU encodes that.
    pub palette: u16,
    /// U and V of corner 1.
    pub second: [u8; 2],
    /// The texture page and blend mode.
    pub page: u16,
    /// U and V of corners 2 and 3.
    pub rest: [[u8; 2]; 2],
}

/// A face's shades, six bits each, under a bias of its own that adds to its batch's.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(transparent)]
pub struct Shades(pub u32);

impl Shades {
    /// From each corner's index among the cell's shades.
    pub fn new([a, b, c, d]: [usize; 4], bias: i8) -> Self {
        Self((a | b << 6 | c << 12 | d << 18) as u32 | (bias as u32) << 24)
    }

    /// The index among the cell's shades of corner 0 to 3.
    pub const fn shade(self, corner: usize) -> usize {
        (self.0 >> (6 * corner)) as usize & 0x3F
    }

    /// Added to the depth that the face is sorted by, in 64ths of a metre.
    pub const fn bias(self) -> i32 {
        self.0 as i32 >> 24
    }
}
