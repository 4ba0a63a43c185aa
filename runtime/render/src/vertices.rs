//! Filling the scratchpad with one cluster's projected, lit and fogged vertices.

use greybox_hal::gte::{self, command, data};
use greybox_pack::limits::{SCREEN_HEIGHT, SCREEN_WIDTH};
use greybox_pack::math::Rgb;
use greybox_pack::mesh::{ClusterCounts, LitShade, LookFlags};
use greybox_pack::room::Window;

use crate::loops;
use crate::scratch::{SLOTS, Scratch, code};

pub const CENTER: [i32; 2] = [SCREEN_WIDTH / 2, SCREEN_HEIGHT / 2];
/// The GPU drops a face more than 1,023 pixels wide or 511 high. Within this of the centre, a
/// vertex is safe.
pub const SAFE: [i32; 2] = [470, 230];
const SIGNS: u32 = 0x8000_8000;

/// A rectangle of the screen, against which both coordinates of a point are tested at once.
/// Borrows between them make it good to a pixel.
#[derive(Clone, Copy)]
pub struct Bounds {
    least: u32,
    most: u32,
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
        let beyond = screen.wrapping_sub(self.least) & SIGNS | (self.most.wrapping_sub(screen) & SIGNS) >> 2;
        (beyond >> 13 | beyond >> 28) & 0xF
    }

    /// Whether all the points are beyond one side.
    #[inline(always)]
    pub fn excludes(self, [a, b, c, d]: [u32; 4]) -> bool {
        let (before, after) = (|it: u32| it.wrapping_sub(self.least), |it| self.most.wrapping_sub(it));
        (before(a) & before(b) & before(c) & before(d) | after(a) & after(b) & after(c) & after(d)) & SIGNS != 0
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
pub unsafe fn shade(scratch: &mut Scratch, first: u32, counts: ClusterCounts, ambient: &[i32; 3]) -> u32 {
    let colors = (scratch.draw.colors as *const u32).wrapping_add(first as usize);
    let shades = (scratch.draw.lit_shades as *const LitShade).wrapping_add(first as usize);
    let (flags, count) = (scratch.draw.flags, counts.shades());
    // SAFETY: the caller promises the records, and a cluster's fit the scratchpad.
    unsafe {
        if !flags.contains(LookFlags::LIT) {
            if scratch.draw.tint == Rgb::WHITE {
                return colors as u32;
            }
            tint(scratch, core::slice::from_raw_parts(colors, count));
        } else if flags.contains(LookFlags::GLOW) {
            let shades = core::slice::from_raw_parts(shades.cast(), count);
            light_with_glow(scratch, ambient, shades, core::slice::from_raw_parts(colors, count));
        } else if counts.has_even_color() {
            loops::light_threes(shades, shades.add(count), scratch);
        } else {
            loops::light_each(shades, shades.add(count), scratch);
        }
    }
    scratch.vertices.colors.as_ptr() as u32
}

#[inline(never)]
fn tint(scratch: &mut Scratch, colors: &[u32]) {
    let factors = scratch.draw.tint.channels().map(|channel| u32::from(channel) * 257 / 16);
    for (tinted, &color) in scratch.vertices.colors.iter_mut().zip(colors) {
        *tinted = gte::modulate(color, factors).to_le_bytes();
    }
}

#[inline(never)]
fn light_with_glow(scratch: &mut Scratch, &[red, green, blue]: &[i32; 3], shades: &[[u32; 2]], glows: &[u32]) {
    for ((lit, &[normal, color]), &glow) in
        scratch.vertices.colors.iter_mut().zip(shades).zip(glows)
    {
        let channel = |shifted: u32| (shifted & 0x1FE0) as i32;
        gte::set_ambient([
            red + channel(glow << 5),
            green + channel(glow >> 3),
            blue + channel(glow >> 11),
        ]);
        gte::write::<{ data::VXY0 }>(normal);
        gte::write::<{ data::VZ0 }>((color as i32 >> 19) as u32);
        gte::write::<{ data::RGBC }>(color);
        gte::run::<{ command::NCCS }>();
        *lit = gte::read::<{ data::RGB2 }>().to_le_bytes();
    }
}

/// Gives each position its [`code`], and returns the bits that any has.
#[inline(never)]
#[unsafe(link_section = ".text.hot.24")]
pub fn classify(scratch: &mut Scratch, positions: usize) -> u32 {
    let mut any = 0;
    let (window, safe_depth) = (scratch.draw.frustum.window, scratch.draw.safe_depth);
    let bounds = Bounds::around(window);
    // Too near, the GTE pulls a point towards the centre: off the screen is then still off it,
    // but a narrower window may lie between the true point and that one.
    let trusted_sides = if window == Window::SCREEN { code::OUTSIDE } else { 0 };
    let vertices = &mut scratch.vertices;
    for index in 0..positions.min(SLOTS) {
        let (screen, z) = (vertices.screen[index], i32::from(vertices.depth[index].z));
        let mut bits = 0;
        if z < safe_depth {
            bits = bounds.sides(screen) & trusted_sides | code::UNSAFE | if z == 0 { code::BEHIND } else { 0 };
        } else if !bounds.holds(screen) {
            bits = bounds.sides(screen) | if Bounds::SAFE.holds(screen) { 0 } else { code::UNSAFE };
        }
        vertices.colors[index][3] = bits as u8;
        any |= bits;
    }
    any
}
