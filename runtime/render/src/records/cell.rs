//! Cells: the small pieces of a mesh that are culled and drawn as one.
//!
//! A cell has up to [`CELL_VERTICES`](crate::limits::CELL_VERTICES) positions and as many shades,
//! which its faces index separately. Its body is a [`CellHead`], then [`Group`]s that each have
//! their [`Triple`]s behind them, then [`Batch`]es that each have their faces behind them.

use bitflags::bitflags;
use bytemuck::{Pod, Zeroable};
use greybox_pack::ObjectId;

/// Lengths are in the mesh's units.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Cell {
    pub center: [i16; 3],
    /// Half the size of its box along Z, and along X and Y: the order in which the GTE takes them.
    pub half_depth: i16,
    pub half_face: [i16; 2],
    /// The offset of its body, in words of the `geometry` section.
    pub body: u32,
}

/// Packed into one word, because every load from RAM costs seven cycles.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(transparent)]
pub struct CellHead(u32);

impl CellHead {
    /// `first_shade` is where the cell's shades start among the mesh's.
    pub const fn new(first_shade: usize, batches: usize) -> Self {
        Self((first_shade << 8 | batches) as u32)
    }

    pub const fn first_shade(self) -> usize {
        self.0 as usize >> 8
    }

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
    pub const LAST: u32 = 1 << 3;
    pub const SKINNED: u32 = 1 << 4;
    /// The shifts of its counts, which are bytes and are times four, and of its bone.
    pub(crate) const POSITIONS_SHIFT: u32 = 8;
    pub(crate) const SHADES_SHIFT: u32 = 16;
    pub(crate) const BONE_SHIFT: u32 = 24;

    pub fn new(positions: usize, shades: usize, bone: Option<usize>, flags: u32) -> Self {
        let counts = positions << Self::POSITIONS_SHIFT | shades << Self::SHADES_SHIFT;
        let bone = bone.map_or(0, |bone| (bone as u32) << Self::BONE_SHIFT | Self::SKINNED);
        Self((4 * counts) as u32 | bone | flags)
    }

    #[inline(always)]
    pub const fn positions(self) -> usize {
        (self.0 >> Self::POSITIONS_SHIFT & 0xFF) as usize / 4
    }

    pub const fn shades(self) -> usize {
        (self.0 >> Self::SHADES_SHIFT & 0xFF) as usize / 4
    }

    #[inline(always)]
    pub const fn bone(self) -> Option<usize> {
        if self.has(Self::SKINNED) { Some((self.0 >> Self::BONE_SHIFT) as usize) } else { None }
    }

    #[inline(always)]
    pub const fn has(self, flag: u32) -> bool {
        self.0 & flag != 0
    }
}

/// Three positions, laid out for the GTE's registers.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(4))]
pub struct Triple {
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
    pub color: [u8; 3],
    /// 128 is one.
    pub normal_z: i8,
}

/// Faces that share an owner and a [`Material`](crate::records::material::Material). Each is its
/// [`Corners`], three words of [`Texels`] if it is textured, and its [`Shades`].
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(4))]
pub struct Batch {
    pub flags: BatchFlags,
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
    pub const ALWAYS_FLAT: u32 = 31;

    /// The face is sent with one colour, which halves the GPU's work, while twice the area of its
    /// first triangle is under 2 to the power of `flat_bits` pixels.
    pub fn new(positions: [usize; 4], flat_bits: u32, flags: u32) -> Self {
        let fields = positions.into_iter().zip(Self::SHIFTS);
        Self(fields.fold(Self::SIGN | flags | flat_bits, |word, (it, at)| word | (it as u32) << at))
    }

    #[inline(always)]
    pub const fn position(self, corner: usize) -> usize {
        (self.0 >> Self::SHIFTS[corner]) as usize & 0x3F
    }

    #[inline(always)]
    pub const fn is_quad(self) -> bool {
        self.position(2) != self.position(3)
    }

    pub const fn flat_bits(self) -> u32 {
        self.0 & 0x1F
    }
}

/// A face's texture coordinates, in the words that the GPU takes.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(4))]
pub struct Texels {
    pub first: [u8; 2],
    pub palette: u16,
    pub second: [u8; 2],
    /// The texture page and blend mode.
    pub page: u16,
    pub rest: [[u8; 2]; 2],
}

/// A face's shades, six bits each, under a bias of its own that adds to its batch's.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(transparent)]
pub struct Shades(pub u32);

impl Shades {
    pub fn new([a, b, c, d]: [usize; 4], bias: i8) -> Self {
        Self((a | b << 6 | c << 12 | d << 18) as u32 | (bias as u32) << 24)
    }

    pub const fn shade(self, corner: usize) -> usize {
        (self.0 >> (6 * corner)) as usize & 0x3F
    }

    pub const fn bias(self) -> i32 {
        self.0 as i32 >> 24
    }
}
