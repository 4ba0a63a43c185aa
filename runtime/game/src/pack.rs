//! A scene's pack: a header, the [`Sections`] that the console uses where they lie, then texels and
//! sound clips.

use bytemuck::{Pod, Zeroable};
use greybox_pack::sections::{InPlace, Reader, Storage};
use greybox_render::records::settings::Settings;

use crate::world::SECTIONS;
pub use crate::world::Sections;

const MAGIC: [u8; 4] = *b"GBXP";
const VERSION: u32 = 2;

/// Declares the sections of every domain together, from each one's `sections!`.
macro_rules! domains {
    ($(#[$doc:meta])* pub struct Sections { $($name:ident: $sections:ident,)* }) => {
        /// How many a pack has.
        pub(crate) const SECTIONS: usize = 0 $(+ $sections::<InPlace>::LAYOUTS.len())*;

        $(#[$doc])*
        pub struct Sections<S: greybox_pack::sections::Storage> {
            $(
                #[doc = concat!("Those of `", stringify!($name), "`.")]
                pub $name: $sections<S>,
            )*
        }

        impl<S: greybox_pack::sections::Storage> Default for Sections<S>
        where
            $($sections<S>: Default,)*
        {
            fn default() -> Self {
                Self { $($name: Default::default(),)* }
            }
        }

        impl<S: greybox_pack::sections::Storage> Sections<S> {
            /// Of each section, in the pack's order.
            pub fn layouts() -> impl Iterator<Item = greybox_pack::sections::Layout> {
                [$($sections::<S>::LAYOUTS),*].into_iter().flatten().copied()
            }

            /// Each section's bytes, in the pack's order.
            pub fn bytes(&self) -> [&[u8]; SECTIONS] {
                let mut all = core::iter::empty()$(.chain(self.$name.bytes()))*;
                core::array::from_fn(|_| all.next().unwrap_or_default())
            }
        }

        impl<S: greybox_pack::sections::Owning> Sections<S> {
            /// The reverse of [`Self::bytes`].
            pub fn from_bytes<'b>(mut sections: impl Iterator<Item = &'b [u8]>) -> Self {
                Self { $($name: $sections::from_bytes(&mut sections),)* }
            }
        }

        impl<'a> Sections<InPlace<'a>> {
            pub(crate) fn read(reader: &mut greybox_pack::sections::Reader<'_, 'a>) -> Self {
                Self { $($name: $sections::read(reader),)* }
            }
        }
    };
}

pub(crate) use domains;

/// The start of a pack.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Header {
    magic: [u8; 4],
    /// Of the layout. A runtime reads only its own.
    pub version: u32,
    /// What holds for all that the scene draws.
    pub settings: Settings,
    /// The length of each section, in the order of [`Sections::layouts`].
    pub section_words: [u32; SECTIONS],
}

impl Header {
    const WORDS: usize = size_of::<Self>() / 4;

    /// For a pack that holds `sections`.
    pub fn new<S: Storage>(settings: Settings, sections: &Sections<S>) -> Self {
        let section_words = sections.bytes().map(|bytes| bytes.len() as u32 / 4);
        Self { magic: MAGIC, version: VERSION, settings, section_words }
    }

    /// The header at the start of a pack of this version.
    pub fn read(pack: &[u8]) -> Option<Self> {
        let header: Self = bytemuck::pod_read_unaligned(pack.get(..size_of::<Self>())?);
        (header.magic == MAGIC && header.version == VERSION).then_some(header)
    }

    /// What stays in RAM once the texels are in VRAM.
    pub fn resident_words(&self) -> usize {
        Self::WORDS + self.section_words.iter().map(|&words| words as usize).sum::<usize>()
    }
}

/// A loaded pack, whose records the game changes as it runs.
pub struct Pack<'a> {
    /// From its header.
    pub settings: Settings,
    /// Where they lie in it.
    pub sections: Sections<InPlace<'a>>,
}

impl<'a> Pack<'a> {
    /// `words` must be exactly the resident part of a pack of this version.
    pub fn open(words: &'a mut [u32]) -> Option<Self> {
        let header = Header::read(bytemuck::cast_slice(words))?;
        let mut reader = Reader::new(&header.section_words, &mut words[Header::WORDS..]);
        let sections = Sections::read(&mut reader);
        reader.has_read_all().then_some(Self { settings: header.settings, sections })
    }
}
