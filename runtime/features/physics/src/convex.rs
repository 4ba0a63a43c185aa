//! The convex pieces that colliders are made of, and the boxes that bound them.

use bytemuck::{Pod, Zeroable};
use greybox_pack::Fixed;
use greybox_pack::arithmetic::mul;
use greybox_pack::math::{Axes, Direction, Unit, Vec3};

/// Which shape a [`Convex`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct ConvexKind(u16);

impl ConvexKind {
    /// Centred on its origin.
    pub const BOX: Self = Self(0);
    /// Everything within a radius of a stretch of the Y axis. With no stretch it is a sphere.
    pub(crate) const CAPSULE: Self = Self(1);
    /// In the XY plane, as is a triangle.
    pub const RECTANGLE: Self = Self(2);
    /// In the XY plane, with its base along X.
    pub const TRIANGLE: Self = Self(3);

    #[inline(always)]
    pub(crate) fn is_flat(self) -> bool {
        self.0 >= Self::RECTANGLE.0
    }
}

/// A shape in the world, described in a frame of its own so that tests are clamps and dot products.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Convex {
    /// Its centre, or for a triangle the point of its base below the apex.
    pub origin: Vec3,
    /// The axes have 14 fractional bits. Two share a word because a load costs seven cycles.
    axes_xy: [u32; 3],
    axes_z: [i16; 3],
    /// Says how `size` is read.
    pub kind: ConvexKind,
    /// Half the extent along each axis. A triangle's corners are (−x, 0), (0, y) and (z, 0).
    pub size: Vec3,
    /// A capsule's radius, or the outward normals of a triangle's left and right sides.
    extra: [u32; 2],
}

fn narrow(unit: Unit) -> i16 {
    ((unit.to_bits() + (1 << 15)) >> 16) as i16
}

fn pair(low: Unit, high: Unit) -> u32 {
    u32::from(narrow(low) as u16) | (narrow(high) as u32) << 16
}

#[inline(always)]
fn unpair(word: u32) -> [Unit; 2] {
    [Unit::from_bits((word << 16) as i32), Unit::from_bits((word & 0xFFFF_0000) as i32)]
}

impl Convex {
    /// A box or a rectangle. `size` is half its extent along each axis.
    pub fn new(kind: ConvexKind, origin: Vec3, Axes([x, y, z]): &Axes, size: Vec3) -> Self {
        let xy = |axis: &Direction| pair(axis.0[0], axis.0[1]);
        let axes_z = [narrow(x.0[2]), narrow(y.0[2]), narrow(z.0[2])];
        Self { origin, axes_xy: [xy(x), xy(y), xy(z)], axes_z, kind, size, extra: [0; 2] }
    }

    /// `stretch` is from the centre to the centre of either end.
    pub fn capsule(origin: Vec3, axes: &Axes, stretch: Fixed, radius: Fixed) -> Self {
        let core = Self::new(ConvexKind::CAPSULE, origin, axes, Vec3 { y: stretch, ..Vec3::ZERO });
        Self { extra: [radius.to_bits() as u32, 0], ..core }
    }

    /// `size` gives its corners, as [`Self::size`] describes.
    pub fn triangle(origin: Vec3, axes: &Axes, size: Vec3) -> Self {
        let side = |x: Fixed, y: Fixed| {
            let normal = Vec3::new(x, y, Fixed::ZERO).split().map_or(Direction::Y, |it| it.0);
            pair(normal.0[0], normal.0[1])
        };
        let extra = [side(size.y, size.x), side(size.y, size.z)];
        Self { extra, ..Self::new(ConvexKind::TRIANGLE, origin, axes, size) }
    }

    /// Its own X, Y or Z in the world, for an `index` of 0, 1 or 2.
    #[inline(always)]
    pub fn axis(&self, index: usize) -> Direction {
        let [x, y] = unpair(self.axes_xy[index]);
        Direction([x, y, Unit::from_bits(i32::from(self.axes_z[index]) << 16)])
    }

    /// Zero unless it is a capsule or a sphere.
    #[inline(always)]
    pub fn radius(&self) -> Fixed {
        Fixed::from_bits(if self.kind == ConvexKind::CAPSULE { self.extra[0] as i32 } else { 0 })
    }

    /// Half the least width of a box or capsule.
    #[inline(always)]
    pub(crate) fn thinnest(&self) -> Fixed {
        self.size.x.min(self.size.y).min(self.size.z) + self.radius()
    }

    /// The height of the top of a box or rectangle that has an upright axis.
    #[inline(always)]
    pub(crate) fn upright_top(&self) -> Option<Fixed> {
        if self.kind != ConvexKind::BOX && self.kind != ConvexKind::RECTANGLE {
            return None;
        }
        let is_upright = |index: usize| self.axis(index).0[1].abs() == Unit::ONE;
        let half =
            if is_upright(1) { self.size.y } else { is_upright(0).then_some(self.size.x)? };
        Some(self.origin.y + half)
    }

    /// For a point of a flat piece's plane: at most how far it is outside, or else not above zero.
    #[inline(always)]
    pub(crate) fn outside(&self, x: Fixed, y: Fixed) -> Fixed {
        let (across, size) = (x.abs(), &self.size);
        if self.kind != ConvexKind::TRIANGLE {
            return (across - size.x).max(y.abs() - size.y);
        }
        let (base, [side_x, side_y]) = (if x >= 0 { size.z } else { size.x }, self.side(x >= 0));
        let over = y - size.y;
        (mul(across, side_x) + mul(over, side_y)).max(-y).max(over).max(across - base)
    }

    /// A triangle's side normal; the left one is mirrored, so that both point towards +X.
    #[inline(always)]
    pub(crate) fn side(&self, right: bool) -> [Unit; 2] {
        unpair(self.extra[usize::from(right)])
    }
}

/// An axis-aligned box in cells of a [`Grid`], a word for each axis: the swept one, the other level
/// one, and Y. The low half is the least cell, and the high half counts down from the last cell to
/// the greatest, so that one subtraction compares both ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Bounds(pub [u32; 3]);

const LAST_CELL: i32 = 0x7FFF;
const SIGNS: u32 = 0x8000_8000;

impl Bounds {
    /// The word for an axis, from its least and greatest cell.
    #[inline(always)]
    pub fn word(mut least: i32, mut most: i32) -> u32 {
        if (least | most) as u32 > LAST_CELL as u32 {
            (least, most) = (least.clamp(0, LAST_CELL), most.clamp(0, LAST_CELL));
        }
        (least | (LAST_CELL - most) << 16) as u32
    }

    /// The reverse of [`Self::word`].
    #[inline(always)]
    pub fn cells(&self, axis: usize) -> (i32, i32) {
        ((self.0[axis] & 0xFFFF) as i32, LAST_CELL - (self.0[axis] >> 16) as i32)
    }

    /// Of two that overlap.
    #[inline(always)]
    pub(crate) fn intersection(self, Self(other): Self) -> Self {
        let inner = |a: u32, b: u32| (a & 0xFFFF).max(b & 0xFFFF) | (a >> 16).max(b >> 16) << 16;
        Self([inner(self.0[0], other[0]), inner(self.0[1], other[1]), inner(self.0[2], other[2])])
    }

    /// Whether the window lies wholly within them.
    #[inline(always)]
    pub(crate) fn hold(&self, window: Window) -> bool {
        let Self(inner) = window.bounds();
        let room = |axis: usize| (inner[axis] | SIGNS) - self.0[axis];
        room(0) & room(1) & room(2) & SIGNS == SIGNS
    }

    /// The same box, in the form that tests others for overlap.
    #[inline(always)]
    pub fn window(&self) -> Window {
        let flip = |word: u32| !word.rotate_left(16);
        Window([flip(self.0[0]), flip(self.0[1]), flip(self.0[2])])
    }
}

/// [`Bounds`] turned round, ready to be compared with many others.
#[derive(Clone, Copy, Debug)]
pub struct Window([u32; 3]);

impl Window {
    #[inline(always)]
    pub(crate) fn bounds(self) -> Bounds {
        // Turning them round twice leaves them as they were.
        Bounds(Bounds(self.0).window().0)
    }

    /// Whether the two share a cell.
    #[inline(always)]
    pub fn overlaps(self, bounds: &Bounds) -> bool {
        self.overlaps_on(0, bounds) && self.overlaps_on(1, bounds) && self.overlaps_on(2, bounds)
    }

    #[inline(always)]
    pub(crate) fn overlaps_on(self, axis: usize, bounds: &Bounds) -> bool {
        self.0[axis].wrapping_sub(bounds.0[axis]) & SIGNS == SIGNS
    }
}

/// What turns the cell of a box's centre into its [`Bounds`], along X, Y and Z.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(transparent)]
pub struct Span([u32; 3]);

/// Cells that cover the scene. What lies outside them counts as in the outermost.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Grid {
    /// The cell of the world's origin.
    origin: [i32; 3],
    /// A cell is 2 to this power, in 65,536ths of a metre.
    shift: u16,
    sweeps_z: u16,
}

impl Grid {
    /// Covers at least twice the box, and 512 metres.
    pub fn around(min: Vec3, max: Vec3, sweeps_z: bool) -> Self {
        let (min, max) = (min.to_bits().map(i64::from), max.to_bits().map(i64::from));
        let extent = (0..3).fold(1, |most, axis| most.max(max[axis] - min[axis]));
        let shift = (extent.ilog2().saturating_sub(13)).max(10);
        let origin = [0, 1, 2].map(|i| LAST_CELL / 2 - (((min[i] + max[i]) / 2) >> shift) as i32);
        Self { origin, shift: shift as u16, sweeps_z: sweeps_z.into() }
    }

    /// The cells that a box of the world touches.
    #[inline(always)]
    pub fn bounds(&self, min: Vec3, max: Vec3) -> Bounds {
        let shift = u32::from(self.shift);
        let word = |origin: i32, min: Fixed, max: Fixed| {
            Bounds::word((min.to_bits() >> shift) + origin, (max.to_bits() >> shift) + origin)
        };
        let x = word(self.origin[0], min.x, max.x);
        let y = word(self.origin[1], min.y, max.y);
        let z = word(self.origin[2], min.z, max.z);
        Bounds(self.in_order([x, y, z]))
    }

    /// For a box that has this `reach` from its centre.
    #[inline(never)]
    pub(crate) fn span(&self, reach: Vec3) -> Span {
        Span(reach.to_bits().map(|reach| {
            let cells = ((reach >> self.shift) + 1).min(LAST_CELL);
            ((((LAST_CELL - cells) << 16) - cells) as u32).wrapping_add(1 << 16)
        }))
    }

    /// As [`Self::bounds`] in half the time, and up to a cell wider. `None` if the box is not
    /// wholly on the grid.
    #[inline(always)]
    pub(crate) fn spanned(&self, center: Vec3, Span(span): &Span) -> Option<Bounds> {
        let shift = u32::from(self.shift);
        let cell = |axis: usize| ((center.to_bits()[axis] >> shift) + self.origin[axis]) as u32;
        let word = |axis: usize| span[axis].wrapping_add(cell(axis) | !cell(axis) << 16);
        let [x, y, z] = [word(0), word(1), word(2)];
        let is_off = (cell(0) | cell(1) | cell(2)) >> 15 | (x | y | z) & SIGNS;
        (is_off == 0).then(|| Bounds(self.in_order([x, y, z])))
    }

    /// The window from a point straight down to `bottom`. `None` if it is not wholly on the grid.
    #[inline(always)]
    pub(crate) fn column(&self, top: Vec3, bottom: Fixed) -> Option<Window> {
        let cell =
            |axis: usize, at: Fixed| ((at.to_bits() >> self.shift) + self.origin[axis]) as u32;
        let [x, y, z, low] = [cell(0, top.x), cell(1, top.y), cell(2, top.z), cell(1, bottom)];
        let word = |least: u32, most: u32| !least << 16 | most | 0x8000;
        let words = [word(x, x), word(low, y), word(z, z)];
        (x | y | z | low <= LAST_CELL as u32).then(|| Window(self.in_order(words)))
    }

    /// The window with its bottom at this height.
    #[inline(always)]
    pub(crate) fn with_bottom(&self, Window([first, second, y]): Window, bottom: Fixed) -> Window {
        let cell = ((bottom.to_bits() >> self.shift) + self.origin[1]).clamp(0, LAST_CELL);
        Window([first, second, y & 0xFFFF | (!cell as u32) << 16])
    }

    /// Puts what belongs to X, Y and Z in the order of the words of [`Bounds`].
    #[inline(always)]
    pub fn in_order<T>(&self, [x, y, z]: [T; 3]) -> [T; 3] {
        if self.sweeps_z == 0 { [x, z, y] } else { [z, x, y] }
    }

    #[inline(always)]
    pub(crate) fn sweeps_z(&self) -> bool {
        self.sweeps_z != 0
    }

    /// The same grid, for a loop that knows [`Self::sweeps_z`] as it is compiled.
    #[inline(always)]
    pub(crate) fn sweeping(self, sweeps_z: bool) -> Self {
        Self { sweeps_z: sweeps_z.into(), ..self }
    }

    /// In metres.
    pub fn cell_size(&self) -> Fixed {
        Fixed::from_bits(1 << self.shift)
    }

    /// A height that nothing in the bounds is above.
    #[inline(always)]
    pub(crate) fn top(&self, bounds: &Bounds) -> Fixed {
        match (bounds.0[2] >> 16) as i32 {
            0 => Fixed::MAX,
            below => Fixed::from_bits((LAST_CELL + 1 - below - self.origin[1]) << self.shift),
        }
    }
}
