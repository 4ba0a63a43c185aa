//! Texts, fonts and languages.

use bitflags::bitflags;
use bytemuck::{Pod, Zeroable};
use greybox_console::pad::Buttons;
use greybox_pack::Fixed;
use greybox_pack::math::Rgb;

use super::{Call, ElementId, Extent, Point, Rect};

/// Each button's name in markup, and the character that fonts draw it for.
pub const SYMBOLS: [(&str, char, Buttons); 16] = [
    ("cross", '✕', Buttons::CROSS),
    ("circle", '○', Buttons::CIRCLE),
    ("square", '□', Buttons::SQUARE),
    ("triangle", '△', Buttons::TRIANGLE),
    ("l1", '\u{e000}', Buttons::L1),
    ("r1", '\u{e001}', Buttons::R1),
    ("l2", '\u{e002}', Buttons::L2),
    ("r2", '\u{e003}', Buttons::R2),
    ("l3", '\u{e004}', Buttons::L3),
    ("r3", '\u{e005}', Buttons::R3),
    ("start", '\u{e006}', Buttons::START),
    ("select", '\u{e007}', Buttons::SELECT),
    ("up", '▲', Buttons::UP),
    ("down", '▼', Buttons::DOWN),
    ("left", '◀', Buttons::LEFT),
    ("right", '▶', Buttons::RIGHT),
];

/// What a text element says, how it looks, and the room for its letters.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Text {
    /// The element that draws it.
    pub element: ElementId,
    /// The widget that it is the label of, or else `element`.
    pub owner: ElementId,
    /// How it is drawn, and whether it is up to date.
    pub flags: TextFlags,
    /// An index into `fonts`.
    pub font: u16,
    /// The index of a string table's key, or none to show `source`.
    pub key: u16,
    /// How many of its letters are in use.
    pub count: u16,
    /// Its alignment, spacing and wrapping.
    pub setting: Setting,
    /// In `bytes`: what it says, unless it has a `key`.
    pub source: Extent,
    /// In `bytes`: room for what a script sets.
    pub buffer: Extent,
    /// In `letters`: room for its glyphs.
    pub letters: Extent,
    /// Used with `SHADOW`.
    pub shadow_color: Rgb,
    /// From each letter to its shadow.
    pub shadow_offset: Point,
    /// Used with `OUTLINE`.
    pub outline_color: Rgb,
    /// The share of the letters that shows.
    pub revealed: Fixed,
    /// Letters a tick; 0 unless it is a typewriter.
    pub speed: Fixed,
    /// For when a typewriter has shown the whole text.
    pub on_revealed: Call,
    /// A hash of the game state's values that it shows.
    pub values_seen: u32,
}

impl Text {
    /// The most words that drawing it takes. A node holds three letters, each with a draw mode,
    /// and a fence comes last.
    pub fn words(&self) -> u32 {
        let passes =
            1 + (self.flags & (TextFlags::SHADOW | TextFlags::OUTLINE)).bits().count_ones();
        passes * self.letters.length.div_ceil(3) * 16 + 1
    }
}

/// How lines are broken and placed.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Setting {
    /// From the element's corner.
    pub area: Rect,
    /// Across and down: how many halves of the spare room come before the text.
    pub align: [u8; 2],
    /// Pixels added to each glyph's advance.
    pub letter_spacing: i8,
    /// Pixels added to the font's line height.
    pub line_spacing: i8,
    /// Lines break before they pass this width.
    pub wrap_width: i32,
}

/// The settings and the state of a [`Text`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct TextFlags(u16);

bitflags! {
    impl TextFlags: u16 {
        /// A copy is drawn behind it, at an offset.
        const SHADOW = 1;
        /// The font's outlines are drawn behind it.
        const OUTLINE = 1 << 1;
        /// What scripts set is markup.
        const MARKUP = 1 << 2;
        /// The source is drawn as typed.
        const PLAIN = 1 << 3;
        /// Its letters are out of date.
        const STALE = 1 << 4;
        /// It shows values of the game state or the prompt.
        const BOUND = 1 << 5;
        /// It has been too long for its room, and that has been reported.
        const WAS_CUT = 1 << 6;
    }
}

/// A glyph in its place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Letter {
    /// The glyph's top left corner, from the element's.
    pub(crate) corner: Point,
    /// In its font.
    pub(crate) glyph: u16,
    /// 0 for the element's colour. Otherwise the top bit is set, above five each of blue, green
    /// and red.
    pub(crate) ink: u16,
}

impl Letter {
    pub(crate) fn ink_of(color: Rgb) -> u16 {
        let [red, green, blue] = color.channels().map(|it| u16::from(it >> 3));
        0x8000 | blue << 10 | green << 5 | red
    }

    #[cfg(target_os = "psx")]
    pub(crate) fn color_of(ink: u16) -> Rgb {
        Rgb::new([0, 5, 10].map(|shift| ((ink >> shift) << 3) as u8))
    }
}

/// A bitmap font at one size.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Font {
    /// Sorted by character. The first stands in for those that are missing.
    pub glyphs: Extent,
    /// The same, each a pixel fatter all round; empty if no text has an outline.
    pub outlines: Extent,
    /// Sorted by their glyphs.
    pub kerning: Extent,
    /// The pixels from one line to the next.
    pub line_height: i32,
    /// The glyph of each ASCII character.
    pub ascii: [u8; 128],
}

/// Two glyphs that stand nearer or farther than their advance when one follows the other.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct KerningPair {
    /// Indices into their font's glyphs, in the order of the text.
    pub glyphs: [u16; 2],
    /// Pixels that the pen moves on between them.
    pub amount: i32,
}

/// The picture of one character. Its texels are at half brightness, which the GPU takes for "the
/// colour as it is".
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Glyph {
    /// Its Unicode code point.
    pub character: u32,
    /// The GPU's word for a sprite's texels: u, v and the palette.
    pub texels: u32,
    /// In pixels. One of no width draws nothing.
    pub size: Point,
    /// From the pen at the top of the line.
    pub offset: Point,
    /// The GPU's word for the texture page that it is on.
    pub page: u16,
    /// The pixels that the pen moves on after it.
    pub advance: u8,
    /// 1 if it has colours of its own, which the text's leaves alone.
    pub colored: u8,
}

/// One of the project's `languages`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Language {
    /// In `bytes`.
    pub name: Extent,
}
