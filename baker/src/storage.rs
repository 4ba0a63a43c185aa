//! How the baker holds a pack's sections.

use bytemuck::Pod;
use greybox_pack::sections::{Owning, Storage};

/// Sections that are vectors.
pub(crate) struct Growing;

impl Storage for Growing {
    type Of<T: Pod> = Vec<T>;
}

impl Owning for Growing {
    fn copy<T: Pod>(bytes: &[u8]) -> Vec<T> {
        bytemuck::pod_collect_to_vec(bytes)
    }
}

/// The size of some sections, given each one's bytes.
pub(crate) fn total_bytes<'a>(sections: impl IntoIterator<Item = &'a [u8]>) -> usize {
    sections.into_iter().map(<[u8]>::len).sum()
}
