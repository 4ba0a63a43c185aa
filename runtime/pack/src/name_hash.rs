//! Names that scripts pass as text and that outlive a scene's program.

use bytemuck::{Pod, Zeroable};
use greybox_console::checksum::checksum;

/// Stands for the name of a scene, a music track or a sound. The baker refuses two that are alike.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct NameHash(u32);

impl NameHash {
    /// Hashes the bytes as they are, so case matters.
    pub fn of(name: &[u8]) -> Self {
        Self(checksum(name.iter().map(|&byte| byte.into())))
    }
}
