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
        let Linked { resident, blocks } = runtime.link_scenes(uses, catalog_bytes)?;
        let all = uses.iter().fold(Uses::default(), |all, scene| all.and(scene));
        let (compressed_blocks, shared) = rayon::join(
            || blocks.par_iter().map(|block| stored::compress(&block.image)).collect(),
            || (!blocks.is_empty()).then(|| runtime.link(&all)).transpose(),
        );
        Ok(Self {
            on_disc: Program::new(&resident),
            stand_alone: Program::new(shared?.as_ref().unwrap_or(&resident)),
            elf: runtime.elf(&resident, blocks.first()),
            blocks,
            compressed_blocks,
        })
    }
}
