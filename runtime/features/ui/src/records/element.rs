//! Elements, and the rectangles that they draw.

use core::ops::{Add, Sub};

use bitflags::bitflags;
use bytemuck::{Pod, Zeroable};
use greybox_pack::limits::{SCREEN_HEIGHT, SCREEN_WIDTH};
use greybox_pack::math::{Rgb, Vec3};
use greybox_pack::{Fixed, Name, ObjectId, Run, Switch};
use greybox_scene::moment::Easing;
use greybox_scripting::Listener;

use super::Extent;

/// The most pixels across and down that one element draws. The GPU's coordinates wrap beyond.
pub const LARGEST: Point = Point::new(640, 480);
/// The farthest that an element can be from its anchor, in pixels.
pub(crate) const FARTHEST: i16 = 8000;

/// An index into the scene's elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct ElementId(pub u16);

impl ElementId {
    /// Refers to no element.
    pub const NONE: Self = Self(super::NONE);

    /// Its place in `elements`.
    pub fn index(self) -> usize {
        self.0.into()
    }

    /// Turns [`Self::NONE`] into `None`.
    pub fn some(self) -> Option<Self> {
        (self != Self::NONE).then_some(self)
    }
}

/// Pixels to the right and down, laid out as the GPU takes them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(4))]
pub struct Point {
    /// Rises to the right.
    pub x: i16,
    /// Rises downwards.
    pub y: i16,
}

impl Point {
    /// The top left corner, or no offset.
    pub const ZERO: Self = Self::new(0, 0);
    /// The size of the screen.
    pub const SCREEN: Self = Self::new(SCREEN_WIDTH as i16, SCREEN_HEIGHT as i16);

    /// `x` pixels to the right and `y` down.
    pub const fn new(x: i16, y: i16) -> Self {
        Self { x, y }
    }
}

impl Add for Point {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::new(self.x.saturating_add(other.x), self.y.saturating_add(other.y))
    }
}

impl Sub for Point {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x.saturating_sub(other.x), self.y.saturating_sub(other.y))
    }
}

/// A box in pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Rect {
    /// The top left one.
    pub corner: Point,
    /// Its width and height.
    pub size: Point,
}

/// A node of a canvas's tree, which draws pieces, a text or nothing.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Element {
    /// Whether it shows, and how it draws.
    pub flags: ElementFlags,
    /// None for a canvas.
    pub parent: ElementId,
    /// The first element that is not inside this one.
    pub end: ElementId,
    /// Empty if it has none.
    pub name: Name,
    /// An index into `texts`, or none. A widget shares it with its label.
    pub text: u16,
    /// An index into `gauges`, or none.
    pub gauge: u16,
    /// An index into `controls`, or none.
    pub control: u16,
    /// From 0 to [`Self::OPAQUE`]. It multiplies that of the elements inside.
    pub opacity: u16,
    /// From the parent's top left corner.
    pub rect: Rect,
    /// What scripts call its position: how far it is from where its anchor puts it.
    pub position: Point,
    /// Its own point that the anchor holds, from its corner.
    pub pivot: Point,
    /// With `CLIPS`, the part that shows, from its corner.
    pub window: Rect,
    /// Multiplies its `COLORED` pieces, or is its text's colour.
    pub color: Rgb,
    /// Multiplies all that it and the elements inside draw.
    pub tint: Rgb,
    /// In `pieces`: what it draws now.
    pub pieces: Run,
    /// In `images`: what it can show. The first is what it starts with.
    pub images: Run,
    /// Rises when it must be drawn anew; never 0. Moving it does not count.
    pub version: u32,
    /// Its words of each frame buffer's packets. Empty if it never draws.
    pub packets: Extent,
}

impl Element {
    /// The `opacity` that hides what is behind.
    pub const OPAQUE: u16 = 256;
    /// The words at the start of its `packets`: what they were made from, and the GPU's offset and
    /// clipping.
    pub const HEAD_WORDS: u32 = 7;
}

/// The state of an [`Element`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct ElementFlags(u16);

bitflags! {
    impl ElementFlags: u16 {
        /// The element's own switch.
        const VISIBLE = 1;
        /// It and all that it is inside are visible.
        const SHOWN = 1 << 1;
        /// Nothing of it or inside it shows outside its window.
        const CLIPS = 1 << 2;
        /// It draws its text, not pieces.
        const WRITES = 1 << 3;
        /// The object that it follows cannot be seen.
        const OUT_OF_SIGHT = 1 << 4;
    }
}

/// A name by which scripts find an element. The element is none if several have the name.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(4))]
pub struct Handle {
    /// An element's own, or `Canvas/Element`.
    pub name: Name,
    /// None if the name is ambiguous.
    pub element: ElementId,
}

/// One rectangle for the GPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Piece {
    /// Which of the GPU's commands draws it.
    pub flags: PieceFlags,
    /// The GPU's texture-page word, with the blend mode and [`Self::DITHER`].
    pub page: u16,
    /// From the element's corner.
    pub rect: Rect,
    /// Top left, top right, bottom left, bottom right. Only a quad has more than the first.
    pub colors: [Rgb; 4],
    /// The texels at the top left corner and, for a quad, at the bottom right.
    pub uv: [[u8; 2]; 2],
    /// The GPU's word for the palette of a textured one.
    pub palette: u16,
    /// Zero. It aligns the record to whole words.
    pub padding: u16,
}

impl Piece {
    /// The bit of `page` that has the GPU dither.
    pub const DITHER: u16 = 1 << 9;

    /// The most words that drawing it takes: a tag, a draw mode and the command, twice over if it
    /// can be faded to three quarters. An element's first piece needs no tag, which leaves room for
    /// the fence after its last.
    pub fn words(&self) -> u32 {
        let passes = if self.flags.contains(PieceFlags::TRANSLUCENT) { 1 } else { 2 };
        passes * (2 + if self.flags.contains(PieceFlags::QUAD) { 9 } else { 4 })
    }
}

/// How a [`Piece`] is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct PieceFlags(u16);

bitflags! {
    impl PieceFlags: u16 {
        /// It shows texels, rather than its `colors`.
        const TEXTURED = 1;
        /// Shaded or stretched, which the GPU's plain rectangles cannot be.
        const QUAD = 1 << 1;
        /// It blends with what is behind, in the mode of its `page`.
        const TRANSLUCENT = 1 << 2;
        /// The element's colour multiplies it.
        const COLORED = 1 << 3;
    }
}

/// One of the pictures that an element can switch between.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct NamedImage {
    /// What `UI.SetImage` takes.
    pub name: Name,
    /// Zero. It aligns the record to whole words.
    pub padding: u16,
    /// In `pieces`: what draws it.
    pub pieces: Run,
}

/// Shows an element while a value of the game state is true.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Condition {
    /// Its own switch follows the value.
    pub element: ElementId,
    /// Whether it shows while the value is false instead.
    pub negated: Switch,
    /// In `bytes`: the value's key.
    pub key: Extent,
}

/// Keeps an element's anchor over an object. It is free if it has no element.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Follower {
    /// What is moved.
    pub element: ElementId,
    /// The element hides while this is none or inactive.
    pub object: ObjectId,
    /// In the world's axes.
    pub offset: Vec3,
    /// It hides beyond this depth.
    pub range: Fixed,
    /// The element's corner at a position of zero, when it follows nothing.
    pub home: Point,
}

/// What tweens and timelines can change. A value is three numbers, of which it uses the first few.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Property(pub u16);

impl Property {
    /// Pixels right and down.
    pub const POSITION: Self = Self(0);
    /// Red, green and blue, from 0 to 1.
    pub const COLOR: Self = Self(1);
    /// Red, green and blue, which multiply it and all that is inside it.
    pub const TINT: Self = Self(2);
    /// From 0 to 1.
    pub const OPACITY: Self = Self(3);
    /// Of a bar, slider or toggle.
    pub const VALUE: Self = Self(4);
    /// The share of a text that shows.
    pub const REVEAL: Self = Self(5);
    /// Visible from a half up.
    pub const VISIBLE: Self = Self(6);
    /// The number of one of the element's images, rounded down.
    pub(crate) const IMAGE: Self = Self(7);
}

/// A property on its way to a value. It is free if it has no element.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Tween {
    /// None while this place in the list is free.
    pub element: ElementId,
    /// Says how `from` and `to` are read.
    pub property: Property,
    /// Shapes the way from `from` to `to`.
    pub easing: Easing,
    /// It has arrived once this is `ticks`.
    pub ticks_done: u32,
    /// Its length in real time; at least one.
    pub ticks: u32,
    /// The property's value when the tween began.
    pub from: [Fixed; 3],
    /// Its value at the end.
    pub to: [Fixed; 3],
    /// What to call when it has arrived, if a script has given anything.
    pub on_done: Listener,
}

/// A tween of one property of an element, as a timeline stores it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Change {
    /// Of any canvas.
    pub element: ElementId,
    /// Says how `to` is read.
    pub property: Property,
    /// Zero is at once.
    pub ticks: u16,
    /// An [`Easing`].
    pub easing: u16,
    /// A position's two halves, a colour, a value's bits as a float, or else a number.
    pub to: u32,
}
