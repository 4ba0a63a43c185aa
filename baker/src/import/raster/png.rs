//! PNG's colour chunks, animation and palette.

use std::io::Cursor;

use image::GrayImage;
use moxcms::{
    Chromaticity, CicpColorPrimaries, CicpProfile, ColorPrimaries, ColorProfile,
    MatrixCoefficients, TransferCharacteristics, curve_from_gamma,
};
use png::{CodingIndependentCodePoints, ColorType, Decoder, Info, Reader, ScaledFloat};

use super::color::{Space, with_curve};
use super::{Claims, Indexed, MAX_DECODED_BYTES, opaque_palette};

/// Writers state 0.45, 0.45455 or 0.45471 for sRGB.
const SRGB_GAMMAS: std::ops::Range<f32> = 0.44..0.47;

fn reader(bytes: &[u8]) -> Option<Reader<Cursor<&[u8]>>> {
    let limits = png::Limits { bytes: MAX_DECODED_BYTES as usize };
    Decoder::new_with_limits(Cursor::new(bytes), limits).read_info().ok()
}

pub(super) fn describe(bytes: &[u8], claims: &mut Claims) {
    let Some(reader) = reader(bytes) else { return };
    let info = reader.info();
    if info.animation_control.is_some_and(|it| it.num_frames > 1) {
        claims.leave_out_frames();
    }
    // In the order of precedence that PNG gives them.
    if let Some(profile) = info.coding_independent_code_points.and_then(coded) {
        claims.space = Space::Described(profile.into());
    } else if info.icc_profile.is_none() && info.srgb.is_none() {
        claims.space = calibrated(info);
    }
}

/// From `cICP`.
fn coded(codes: CodingIndependentCodePoints) -> Option<ColorProfile> {
    let profile = ColorProfile::new_from_cicp(CicpProfile {
        color_primaries: CicpColorPrimaries::try_from(codes.color_primaries).ok()?,
        transfer_characteristics: TransferCharacteristics::try_from(codes.transfer_function)
            .ok()?,
        matrix_coefficients: MatrixCoefficients::Identity,
        full_range: codes.is_video_full_range_image,
    });
    let mut whole = ColorProfile::new_srgb();
    whole.red_colorant = profile.red_colorant;
    whole.green_colorant = profile.green_colorant;
    whole.blue_colorant = profile.blue_colorant;
    Some(with_curve(whole, profile.red_trc?))
}

/// From `gAMA` and `cHRM`.
fn calibrated(info: &Info) -> Space {
    let gamma = info.gama_chunk.map(ScaledFloat::into_value);
    let gamma = gamma.filter(|it| *it > 0.0 && !SRGB_GAMMAS.contains(it));
    let mut profile = ColorProfile::new_srgb();
    match (gamma, info.chrm_chunk.filter(|it| it.white.1.into_value() > 0.0)) {
        (None, None) => return Space::Srgb,
        // Some writers mean linear light by it, and others that the samples need no correction.
        (Some(1.0), None) => {
            return Space::Unclear(
                "states only a gamma of 1, which is left out, as it is in Blender".into(),
            );
        }
        (_, Some(points)) => {
            let [white, red, green, blue] = [points.white, points.red, points.green, points.blue]
                .map(|(x, y)| Chromaticity { x: x.into_value(), y: y.into_value() });
            profile.update_rgb_colorimetry(white.to_xyyb(), ColorPrimaries { red, green, blue });
        }
        (_, None) => {}
    }
    if let Some(gamma) = gamma {
        profile = with_curve(profile, curve_from_gamma(1.0 / gamma));
    }
    Space::Described(profile.into())
}

pub(super) fn indexed(bytes: &[u8]) -> Option<Indexed> {
    let mut reader = reader(bytes).filter(|it| it.info().color_type == ColorType::Indexed)?;
    let mut palette = opaque_palette(reader.info().palette.as_ref()?);
    for (entry, &alpha) in palette.iter_mut().zip(reader.info().trns.as_deref().unwrap_or(&[])) {
        entry[3] = alpha;
    }
    let mut rows = vec![0; reader.output_buffer_size()?];
    let frame = reader.next_frame(&mut rows).ok()?;
    let bits = frame.bit_depth as usize;
    let indices = GrayImage::from_fn(frame.width, frame.height, |x, y| {
        let bit = x as usize * bits;
        let byte = rows[y as usize * frame.line_size + bit / 8];
        [byte << (bit % 8) >> (8 - bits)].into()
    });
    Some(Indexed { palette, indices })
}
