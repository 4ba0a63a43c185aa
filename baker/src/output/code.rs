//! A game's code, linked for the disc and for the stand-alone executable.

use rayon::prelude::*;

use super::Program;
use super::stored::{self, Compressed};
use crate::link::{Block, Linked, Runtime, Unusable, Uses};

/// All that linking adds to a bake.
pub struct Code {
    /// What the disc's boot file holds.
    pub(super) on_disc: Program,
    /// Each scene's own code, or none if all of the disc's code is resident.
    pub(super) blocks: Vec<Block>,
    pub(super) compressed_blocks: Vec<Compressed>,
    /// It has the code of all the scenes.
    pub(super) stand_alone: Program,
    /// The disc's program with the first scene's block.
    pub(super) elf: Vec<u8>,
}

impl Code {
    /// For scenes with these `uses`, whose blocks are loaded after a catalog of this length.
    pub fn link(runtime: &Runtime, uses: &[Uses], catalog_bytes: usize) -> Result<Self, Unusable> {
        let for_disc = || {
            let linked = runtime.link_scenes(uses, catalog_bytes)?;
            let compress = |block: &Block| stored::compress(&block.image, stored::CODE_EFFORT);
            let compressed = linked.blocks.par_iter().map(compress).collect();
            Ok((linked, compressed))
        };
        // If the scenes are all alike, the disc's program serves for both.
        let all = uses.iter().fold(Uses::default(), |all, scene| all.and(scene));
        let for_exe = || uses.iter().any(|it| *it != all).then(|| runtime.link(&all)).transpose();
        let (disc, shared) = rayon::join(for_disc, for_exe);
        let (Linked { resident, blocks }, compressed_blocks) = disc?;
        Ok(Self {
            on_disc: Program::new(&resident),
            stand_alone: Program::new(shared?.as_ref().unwrap_or(&resident)),
            elf: runtime.elf(&resident, blocks.first()),
            blocks,
            compressed_blocks,
        })
    }
}
