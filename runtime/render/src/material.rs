//! Keeping each material's state true to the fog and the time, so that a batch only points at it.

use greybox_hal::gpu::command;
use greybox_hal::gte;
use greybox_pack::Fixed;
use greybox_pack::math::Rgb;

use crate::loops::{self, Routine};
use crate::records::material::{Material, MaterialFlags as Flags};

/// The bits of a texture page that say how translucent faces mix.
pub const BLEND_MASK: u32 = 0x60;
/// Their value for adding a face's colour to what is behind it.
pub const BLEND_ADD: u32 = 0x20;
pub(crate) const BLEND_SUBTRACT: u32 = 0x40;
/// The bit of a command byte that makes a face or a rectangle translucent.
pub const TRANSLUCENT: u32 = 0x02;

const WHOLE_PAGE: u16 = 256;
pub(crate) const NO_TEXTURE_WINDOW: u32 = command::texture_window(0, 0, WHOLE_PAGE, WHOLE_PAGE);

/// Chooses the code that draws the material's faces, out of fog and in fog of this colour.
pub fn prepare(material: &mut Material, fog_color: Rgb, dither: bool) {
    let is_textured = material.flags.contains(Flags::TEXTURED);
    let is_translucent = material.flags.contains(Flags::TRANSLUCENT);
    let has_window = material.window_size[0] != 0;
    let clear = if is_textured { &loops::write_textured } else { &loops::write_plain };
    let (fogged, far_color) = in_fog(material, fog_color);
    let state = &mut material.state;
    state.writers = [clear.address(), fogged.address()];
    state.entries = match is_translucent || has_window {
        true => [loops::write_with_effect.address(); 2],
        false => state.writers,
    };
    state.far_color = gte::far_color(far_color.0);
    state.translucent = if is_translucent { TRANSLUCENT } else { 0 };
    if has_window {
        state.suffix = NO_TEXTURE_WINDOW;
        set_window(material, 0);
    } else if !is_textured {
        // With no texture page of its own, a face blends as the last one said.
        state.prefix = command::draw_mode(material.page, dither);
    }
}

/// The writer, and what it fades the face's own colours to.
fn in_fog(material: &Material, fog_color: Rgb) -> (&'static Routine, Rgb) {
    let color = if material.flags.contains(Flags::GLOWS) { Rgb::BLACK } else { fog_color };
    if !material.flags.contains(Flags::TEXTURED) {
        (&loops::write_plain_in_fog, color)
    } else if color != fog_color {
        (&loops::write_faded, color)
    } else if color == Rgb::BLACK || !material.flags.contains(Flags::PIERCED) {
        (&loops::write_hazed, Rgb::BLACK)
    } else if material.silhouette != 0 {
        (&loops::write_shaped_haze, Rgb::BLACK)
    } else {
        // With no palette to swap, the best there is is to tint the texture.
        (&loops::write_faded, color.dimmed(128))
    }
}

/// Moves flip-books and scrolling textures to `time`, in 65,536ths of a second.
pub(crate) fn animate(materials: &mut [Material], time: u64) {
    let count = |rate: Fixed| ((time as i64).wrapping_mul(rate.to_bits().into()) >> 32) as u32;
    for material in materials.iter_mut().filter(|it| it.window_size[0] != 0) {
        if material.frames > 1 {
            set_window(material, count(material.frames_per_second) % u32::from(material.frames));
        }
        if material.scroll != [Fixed::ZERO; 2] {
            let along = |axis: usize| {
                count(material.scroll[axis]) & u32::from(material.window_size[axis] - 1)
            };
            material.state.uv_offset = (along(0) | along(1) << 8) * 0x1_0001;
        }
    }
}

/// Points the material's texture window at a cell of its flip-book.
#[inline(never)]
fn set_window(material: &mut Material, frame: u32) {
    let ([width, height], columns) = (material.window_size, u32::from(material.columns).max(1));
    let x = u32::from(material.window_origin[0]) + frame % columns * u32::from(width);
    let y = u32::from(material.window_origin[1]) + frame / columns * u32::from(height);
    material.state.prefix = command::texture_window(x as u8, y as u8, width, height);
}
