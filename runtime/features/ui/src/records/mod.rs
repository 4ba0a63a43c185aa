//! A scene's canvases: one section of the pack, which holds lists of records in turn.
//!
//! The baker takes each widget apart into elements that draw either pieces or a text. The room
//! for what scripts set is baked too, as zeros; only the GPU's packets come from the arena.

mod amount;
mod control;
mod element;
mod text;

pub use amount::Amount;
use bytemuck::{Pod, Zeroable};
pub use control::*;
pub use element::*;
use greybox_pack::sections;
use greybox_pack::sections::{InPlace, Storage};
pub use text::*;

/// An index that refers to no record.
pub const NONE: u16 = u16::MAX;

/// The key of the game state that holds the language's name.
pub(crate) const LANGUAGE_KEY: &[u8] = b"language";
/// The longest name of a language.
pub const LANGUAGE_BYTES: usize = 32;

/// The longest prompt, unless it comes from a string table.
pub const PROMPT_BYTES: usize = 128;

/// A stretch of a list, or of the packets' memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Extent {
    /// The index of its first item.
    pub start: u32,
    /// In items.
    pub length: u32,
}

impl Extent {
    /// For slicing the list.
    #[inline(always)]
    pub fn range(self) -> core::ops::Range<usize> {
        self.start as usize..(self.start + self.length) as usize
    }

    pub(crate) fn is_empty(self) -> bool {
        self.length == 0
    }
}

macro_rules! lists {
    ($($(#[$doc:meta])* $name:ident: $record:ty,)*) => {
        /// For each of the [`Lists`], the condition of a gate that it has records.
        pub const LIST_CONDITIONS: &[&str] = &[$(concat!("ui_", stringify!($name))),*];

        /// The records of a scene's canvases, in the order in which the section holds them.
        pub struct Lists<S: Storage> {
            $(
                #[doc = concat!("Records of `", stringify!($record), "`.")]
                $(#[$doc])*
                pub $name: S::Of<$record>,
            )*
        }

        impl<S: Storage> Default for Lists<S> where $(S::Of<$record>: Default,)* {
            fn default() -> Self {
                Self { $($name: Default::default(),)* }
            }
        }

        impl<S: Storage> Lists<S> {
            /// In the section, each list is its length in bytes, and then these, padded to a word.
            pub fn bytes(&self) -> impl Iterator<Item = &[u8]> {
                [$(bytemuck::cast_slice::<$record, u8>(self.$name.as_ref())),*].into_iter()
            }
        }

        impl<'a> Lists<InPlace<'a>> {
            /// An empty section has empty lists.
            pub fn open(mut words: &'a mut [u32]) -> Self {
                Self { $($name: bytemuck::cast_slice_mut(next_list(&mut words)),)* }
            }
        }
    };
}

#[inline(never)]
fn next_list<'a>(words: &mut &'a mut [u32]) -> &'a mut [u8] {
    let length = words.split_off_first_mut().map_or(0, |&mut bytes| bytes as usize);
    let list = words.split_off_mut(..length.div_ceil(4)).unwrap_or_default();
    &mut bytemuck::cast_slice_mut(list)[..length]
}

lists! {
    /// From the back to the front.
    canvases: Canvas,
    /// In drawing order: each comes before those inside it.
    elements: Element,
    /// Sorted by name.
    handles: Handle,
    pieces: Piece,
    images: NamedImage,
    conditions: Condition,
    followers: Follower,
    gauges: Gauge,
    controls: Control,
    shortcuts: Shortcut,
    tweens: Tween,
    texts: Text,
    fonts: Font,
    glyphs: Glyph,
    kerning: KerningPair,
    /// The first is the default.
    languages: Language,
    /// The string tables' keys, sorted.
    keys: greybox_pack::Name,
    /// For each language in turn, the text of each key.
    phrases: Extent,
    /// UTF-8 text and state keys, and room for the text that scripts set.
    bytes: u8,
    letters: Letter,
}

sections! {
    /// A scene's canvases.
    pub struct UiSections {
        /// The [`Lists`].
        canvases: u32,
    }
}
