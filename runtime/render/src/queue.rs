//! The records that the planner leaves for the loops, and the loops for the splitter.

use bytemuck::{Pod, Zeroable};
use greybox_hal::gte::Matrix;

use crate::detail::Fineness;
use crate::limits::CELL_FACES;
use crate::loops;
use crate::scratch::{MeshState, Scratch};

pub(crate) const SETUPS: usize = 64;
/// A power of two.
pub(crate) const STATES: usize = 32;
pub(crate) const CELLS: usize = 384;
/// The loops stop between cells once this many faces wait for the splitter.
pub(crate) const PATIENT_FACES: usize = 64;

/// A batch of work for the loops. When a part of it is full, it is drawn and filled again.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Queue {
    /// One for each mesh that has cells waiting.
    pub setups: [Setup; SETUPS],
    /// Setups that are alike share one.
    pub states: [MeshState; STATES],
    /// The first is of the lights that fall everywhere.
    pub light_colors: [LightColors; STATES],
    /// In the order in which they are drawn.
    pub cells: [Visible; CELLS],
    /// Filled by the loops, and emptied by the splitter.
    pub(crate) deferred: [Deferred; PATIENT_FACES + CELL_FACES],
    /// Set once for the scene.
    pub(crate) fineness: Fineness,
}

/// One mesh in its place, as the GTE takes it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Setup {
    /// The address of its [`MeshState`].
    pub state: u32,
    /// From the mesh's space to the view's.
    pub rotation: Matrix,
    /// The mesh's origin in view space.
    pub translation: [i32; 3],
    /// The directions of the lights in the mesh's space, so that its normals need no turning.
    pub lights: Matrix,
}

/// The colours of the light on a mesh, as the GTE takes them.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct LightColors {
    /// For a mesh that is not lit, its tint.
    pub ambient: [i32; 3],
    /// A column for each light.
    pub beams: Matrix,
    /// For [`loops::BRIGHTEN`]: the loops that give it the colours to work on.
    pub shade_loops: u32,
    /// For [`loops::BRIGHTEN`]: a tint's [headroom](crate::records::mesh::Tint::headroom), and padding.
    pub headroom: [u16; 4],
}

/// A cell to draw.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Visible {
    /// The address of its body.
    pub body: u32,
    /// Its setup, and how it lies in the view.
    pub sighting: Sighting,
}

/// A cell's least depth, over the byte offset of its [`Setup`] and two flags.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Sighting(pub u32);

impl Sighting {
    /// Some of it may be outside its window.
    pub const CROSSING: u32 = 1;
    /// The fog reaches it. This bit is the size of an address, so that it picks one of a material's
    /// two entries.
    pub const FOGGED: u32 = 4;
    pub(crate) const SETUP_MASK: u32 = 0xFFF8;

    /// `nearest` is the cell's least depth in view units, which must fit in 16 bits.
    #[inline(always)]
    pub fn new(setup_offset: u32, nearest: i32, is_crossing: bool, is_fogged: bool) -> Self {
        const { assert!(size_of::<Setup>().is_multiple_of(8)) };
        let flags =
            (u32::from(is_crossing) * Self::CROSSING) | (u32::from(is_fogged) * Self::FOGGED);
        Self((nearest.max(0) as u32) << 16 | setup_offset | flags)
    }
}

/// A face that waits for the splitter, with what the loops knew of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Deferred {
    /// The address just past the face.
    pub face_end: u32,
    /// The address of its cell's body.
    pub body: u32,
    /// The address of its material.
    pub material: u32,
    /// Its first word.
    pub corners: u32,
    /// Its cell's [`Sighting`].
    pub sighting: u32,
    /// Its batch's depth bias.
    pub bias: i16,
    /// Its batch's flags.
    pub flags: u16,
    /// Of its corners, after lighting.
    pub colors: [u32; 4],
}

impl Queue {
    /// Tells the loops where the queue is.
    pub fn attach(&mut self, scratch: &mut Scratch) {
        let view = &mut scratch.view;
        view.setups = self.setups.as_ptr() as u32;
        view.first_deferred = self.deferred.as_mut_ptr() as u32;
        view.deferred = view.first_deferred;
    }

    /// Draws the first `count` cells, and then their near faces.
    ///
    /// # Safety
    /// `scratch` must be the scratchpad, with this queue attached and every other address of its
    /// view valid. Those cells must lead to records that are whole.
    #[inline(never)]
    pub unsafe fn draw(&mut self, count: usize, scratch: &mut Scratch) {
        let core::ops::Range { start: mut next, end } = self.cells[..count].as_ptr_range();
        while next != end {
            // SAFETY: the caller promises the records.
            next = unsafe { loops::draw_cells(next, end, scratch) };
            let view = &mut scratch.view;
            let waiting = (view.deferred - view.first_deferred) / size_of::<Deferred>() as u32;
            if waiting != 0 {
                view.splitter_warp = self.fineness.splitter_warp(view.warp, view.drawn, waiting);
                // SAFETY: the loops have listed them, from the same records.
                unsafe { loops::split_deferred(0, 0, scratch) };
                scratch.view.deferred = scratch.view.first_deferred;
            }
        }
    }
}
