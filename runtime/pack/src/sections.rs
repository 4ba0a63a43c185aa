//! Sections: arrays of records that the baker grows and the console uses where they lie.

use core::marker::PhantomData;

use bytemuck::Pod;

/// How a section's records are held: grown by the baker, or borrowed from a loaded pack.
pub trait Storage {
    /// The records of one section.
    type Of<T: Pod>: AsRef<[T]>;
}

/// Storage that holds copies of records.
pub trait Owning: Storage {
    /// The records that these bytes hold.
    fn copy<T: Pod>(bytes: &[u8]) -> Self::Of<T>;
}

/// The storage of a loaded pack, whose records the game changes as it runs.
pub struct InPlace<'a>(PhantomData<&'a ()>);

impl<'a> Storage for InPlace<'a> {
    type Of<T: Pod> = &'a mut [T];
}

/// What a section holds.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    /// The name of its field.
    pub name: &'static str,
    /// The size of each record: a multiple of four.
    pub record_bytes: usize,
}

/// Hands out a pack's sections in turn.
pub struct Reader<'s, 'a> {
    section_words: &'s [u32],
    words: &'a mut [u32],
    is_sound: bool,
}

impl<'s, 'a> Reader<'s, 'a> {
    /// `words` holds sections of the lengths `section_words`, one after another.
    pub fn new(section_words: &'s [u32], words: &'a mut [u32]) -> Self {
        Self { section_words, words, is_sound: true }
    }

    /// The next section, in records of `WORDS`. One that is not whole comes back empty.
    // Records of one size share this code, and the cast to their type then takes none.
    #[inline(never)]
    pub fn records<const WORDS: usize>(&mut self) -> &'a mut [[u32; WORDS]] {
        self.next_words(WORDS).as_chunks_mut().0
    }

    #[inline(never)]
    fn next_words(&mut self, record_words: usize) -> &'a mut [u32] {
        let length = self.section_words.split_off_first().map(|&words| words as usize);
        let whole = length.filter(|words| words.is_multiple_of(record_words));
        let section = whole.and_then(|words| self.words.split_off_mut(..words));
        self.is_sound &= section.is_some();
        section.unwrap_or_default()
    }

    /// Whether every section was whole, and nothing is left over.
    pub fn has_read_all(&self) -> bool {
        self.is_sound && self.words.is_empty()
    }
}

/// Declares a domain's sections, as a struct that the baker fills and the console reads.
#[macro_export]
macro_rules! sections {
    (
        $(#[$struct_doc:meta])*
        pub struct $sections:ident { $($(#[$doc:meta])* $name:ident: $record:ty,)* }
    ) => {
        $(const _: () = assert!(size_of::<$record>().is_multiple_of(4));)*

        $(#[$struct_doc])*
        pub struct $sections<S: $crate::sections::Storage> {
            $(
                #[doc = concat!("Records of `", stringify!($record), "`.")]
                $(#[$doc])*
                pub $name: S::Of<$record>,
            )*
        }

        impl<S: $crate::sections::Storage> Default for $sections<S>
        where
            $(S::Of<$record>: Default,)*
        {
            fn default() -> Self {
                Self { $($name: Default::default(),)* }
            }
        }

        impl<S: $crate::sections::Storage> $sections<S> {
            /// Of each section, in the pack's order.
            pub const LAYOUTS: &'static [$crate::sections::Layout] = &[$($crate::sections::Layout {
                name: stringify!($name),
                record_bytes: size_of::<$record>(),
            }),*];

            /// Each section's bytes, in the pack's order.
            pub fn bytes(&self) -> [&[u8]; [$(stringify!($name)),*].len()] {
                [$(bytemuck::cast_slice::<$record, u8>(self.$name.as_ref())),*]
            }
        }

        impl<S: $crate::sections::Owning> $sections<S> {
            /// The reverse of [`Self::bytes`].
            pub fn from_bytes<'b>(mut sections: impl Iterator<Item = &'b [u8]>) -> Self {
                Self { $($name: S::copy::<$record>(sections.next().unwrap_or_default()),)* }
            }
        }

        impl<'a> $sections<$crate::sections::InPlace<'a>> {
            /// Takes the reader's next sections.
            pub fn read(reader: &mut $crate::sections::Reader<'_, 'a>) -> Self {
                Self { $($name: bytemuck::cast_slice_mut(
                    reader.records::<{ size_of::<$record>() / 4 }>(),
                ),)* }
            }
        }
    };
}
