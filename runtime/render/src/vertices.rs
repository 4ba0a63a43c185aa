//! Filling the scratchpad with one cluster's projected, lit and fogged vertices.

use greybox_hal::gte;
use greybox_pack::limits::{SCREEN_HEIGHT, SCREEN_WIDTH};
use greybox_pack::math::Rgb;
use greybox_pack::mesh::{ClusterCounts, LitShade, LookFlags};
use greybox_pack::room::Window;

use crate::loops;
use crate::scratch::{Scratch, code};
use crate::setup::Setup;

pub const CENTER: [i32; 2] = [SCREEN_WIDTH / 2, SCREEN_HEIGHT / 2];
/// The GPU drops a face more than 1,023 pixels wide or 511 high. Within this of the centre, a
/// vertex is safe.
pub const SAFE: [i32; 2] = [470, 230];
const SIGNS: u32 = 0x8000_8000;

/// A rectangle of the screen, against which both coordinates of a point are tested at once.
/// Borrows between them make it good to a pixel.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Bounds {
    pub least: u32,
    pub most: u32,
}

impl Bounds {
    pub const SCREEN: Self = Self::around(Window::SCREEN);
    pub const SAFE: Self = Self::new([-SAFE[0], -SAFE[1]], SAFE);

    const fn new(least: [i32; 2], most: [i32; 2]) -> Self {
        const fn word([x, y]: [i32; 2]) -> u32 {
            ((x + CENTER[0]) + ((y + CENTER[1]) << 16)) as u32
        }
        Self { least: word(least), most: word(most) }
    }

    #[inline(always)]
    pub const fn around(Window { left, top, right, bottom }: Window) -> Self {
        Self::new([left as i32 - 2, top as i32 - 2], [right as i32 + 2, bottom as i32 + 2])
    }

    /// The [`code`] bit of each side that the point is beyond.
    #[inline(always)]
    pub fn sides(self, screen: u32) -> u32 {
        let beyond =
            screen.wrapping_sub(self.least) & SIGNS | (self.most.wrapping_sub(screen) & SIGNS) >> 2;
        (beyond >> 13 | beyond >> 28) & 0xF
    }

    #[inline(always)]
    pub fn holds(self, screen: u32) -> bool {
        (screen.wrapping_sub(self.least) | self.most.wrapping_sub(screen)) & SIGNS == 0
    }
}

/// Works out the colours, unless the pack has them as they are, and says where they are.
///
/// # Safety
/// The draw's `lit_shades` and `colors` must reach to the cluster's last shade.
#[inline(always)]
pub(crate) unsafe fn shade(
    scratch: &mut Scratch,
    setup: &Setup,
    first: u32,
    counts: ClusterCounts,
) -> u32 {
    let colors = (scratch.mesh.colors as *const u32).wrapping_add(first as usize);
    let shades = (scratch.mesh.lit_shades as *const LitShade).wrapping_add(first as usize);
    let (flags, count) = (scratch.mesh.flags(), counts.shades());
    // SAFETY: the caller promises the records, and a cluster's fit the scratchpad.
    unsafe {
        if !flags.contains(LookFlags::LIT) {
            if setup.tint == Rgb::WHITE {
                return colors as u32;
            }
            tint(scratch, setup.tint, core::slice::from_raw_parts(colors, count));
        } else if flags.contains(LookFlags::GLOW) {
            loops::light_with_glow(
                shades,
                shades.add(count),
                scratch,
                colors,
                &setup.lights.ambient,
            );
        } else if counts.has_even_color() {
            loops::light_threes(shades, shades.add(count), scratch);
        } else {
            loops::light_each(shades, shades.add(count), scratch);
        }
    }
    scratch.vertices.colors.as_ptr() as u32
}

#[inline(never)]
fn tint(scratch: &mut Scratch, tint: Rgb, colors: &[u32]) {
    let factors = tint.channels().map(|channel| u32::from(channel) * 257 / 16);
    for (tinted, &color) in scratch.vertices.colors.iter_mut().zip(colors) {
        *tinted = gte::modulate(color, factors).to_le_bytes();
    }
}

/// Gives each position its [`code`], and returns the bits that any has.
#[inline(always)]
pub fn classify(scratch: &mut Scratch, triples: usize) -> u32 {
    let window = scratch.draw.frustum.window;
    let Bounds { least, most } = Bounds::around(window);
    // Too near, the GTE pulls a point towards the centre: off the screen is then still off it,
    // but a narrower window may lie between the true point and that one.
    scratch.faces.code_mask = if window == Window::SCREEN { code::OUTSIDE } else { 0 };
    // SAFETY: a cluster has at least one triple, and no more than fit the scratchpad.
    unsafe { loops::classify(least, most, scratch, triples) }
}
