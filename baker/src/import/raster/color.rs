//! From a file's samples to sRGB with straight alpha.

use std::sync::Arc;

use glam::Vec4;
use image::{ColorType, DynamicImage, RgbaImage};
use moxcms::{ColorProfile, DataColorSpace, Layout, TransformF32Executor, TransformOptions};

use super::Alpha;
use crate::import::to_srgb;

/// The many profiles that stand for sRGB differ by this much. Converting by one would only disturb
/// colours that were chosen exactly.
const SAME_COLOR: f32 = 3.0 / 255.0;

/// What a file says of its colours.
#[derive(Default)]
pub(super) enum Space {
    #[default]
    Srgb,
    /// An ICC profile.
    Profile(Vec<u8>),
    Described(Box<ColorProfile>),
    /// It is not followed. The text goes after the image's name.
    Unclear(String),
}

pub(super) enum Conversion {
    Colors(Arc<TransformF32Executor>),
    /// The amounts of cyan, magenta, yellow and black take the place of the decoded pixels.
    Inks(RgbaImage, Arc<TransformF32Executor>),
}

impl Space {
    /// `None` for sRGB. `inks` decodes the image without making RGB of it. The error goes after the
    /// image's name.
    pub(super) fn conversion(
        self,
        inks: impl FnOnce() -> Option<RgbaImage>,
    ) -> Result<Option<Conversion>, String> {
        let unusable = |why: String| format!("has a colour profile that is left out: {why}");
        let mut profile = match self {
            Self::Srgb => return Ok(None),
            Self::Unclear(problem) => return Err(problem),
            Self::Described(profile) => *profile,
            Self::Profile(bytes) => {
                ColorProfile::new_from_slice(&bytes).map_err(|error| unusable(error.to_string()))?
            }
        };
        if let Some(curve) = profile.gray_trc.take() {
            profile = with_curve(ColorProfile::new_srgb(), curve);
        }
        let transform = |from, to| {
            let options = TransformOptions { prefer_fixed_point: false, ..Default::default() };
            let made = profile.create_transform_f32(from, &ColorProfile::new_srgb(), to, options);
            made.map_err(|error| unusable(error.to_string()))
        };
        match profile.color_space {
            DataColorSpace::Rgb => {
                let transform = transform(Layout::Rgba, Layout::Rgba)?;
                Ok(changes_colors(&*transform).then_some(Conversion::Colors(transform)))
            }
            DataColorSpace::Cmyk => {
                let inks = inks().ok_or_else(|| unusable("it is for inks".into()))?;
                Ok(Some(Conversion::Inks(inks, transform(Layout::Rgba, Layout::Rgba)?)))
            }
            other => Err(unusable(format!("it is for {other:?}"))),
        }
    }
}

pub(super) fn with_curve(mut profile: ColorProfile, curve: moxcms::ToneReprCurve) -> ColorProfile {
    // The library would take the curve from there.
    profile.cicp = None;
    profile.red_trc = Some(curve.clone());
    profile.green_trc = Some(curve.clone());
    profile.blue_trc = Some(curve);
    profile
}

fn changes_colors(transform: &TransformF32Executor) -> bool {
    let levels = [0.15, 0.5, 0.85];
    let probe = |index: usize| [levels[index % 3], levels[index / 3 % 3], levels[index / 9], 1.0];
    let probes: Vec<_> = (0..27).flat_map(probe).collect();
    let results = transformed(transform, &probes);
    probes.iter().zip(results).any(|(before, after)| (before - after).abs() > SAME_COLOR)
}

fn transformed(transform: &TransformF32Executor, pixels: &[f32]) -> Vec<f32> {
    let mut results = vec![0.0; pixels.len()];
    transform.transform(pixels, &mut results).expect("both have four samples to a pixel");
    results
}

/// Without a conversion, floating-point samples are linear light and all others are sRGB.
pub(super) fn finish(
    image: DynamicImage,
    alpha: Alpha,
    conversion: Option<Conversion>,
) -> RgbaImage {
    let (image, alpha, transform) = match conversion {
        Some(Conversion::Colors(transform)) => (image, alpha, Some(transform)),
        Some(Conversion::Inks(inks, transform)) => (inks.into(), Alpha::Unused, Some(transform)),
        None => (image, alpha, None),
    };
    let is_linear = matches!(image.color(), ColorType::Rgb32F | ColorType::Rgba32F);
    let mut pixels = if is_linear || transform.is_some() || alpha == Alpha::Premultiplied {
        // A row at a time, which keeps the file's precision in little memory.
        let mut pixels = RgbaImage::new(image.width(), image.height());
        for (y, row) in (0..).zip(pixels.chunks_exact_mut(4 * image.width() as usize)) {
            let mut samples = image.crop_imm(0, y, image.width(), 1).into_rgba32f().into_raw();
            if alpha == Alpha::Premultiplied {
                each_pixel(&mut samples, |it| match it.w > 0.0 {
                    true => (it.truncate() / it.w).extend(it.w),
                    false => it,
                });
            }
            if let Some(transform) = &transform {
                each_pixel(&mut samples, |it| it.max(Vec4::ZERO).min(Vec4::ONE));
                samples = transformed(&**transform, &samples);
            } else if is_linear {
                each_pixel(&mut samples, |it| to_srgb(it.truncate()).extend(it.w));
            }
            row.iter_mut().zip(samples).for_each(|(byte, it)| *byte = (it * 255.0).round() as u8);
        }
        pixels
    } else {
        image.into_rgba8()
    };
    let is_all_clear = || pixels.pixels().all(|pixel| pixel[3] == 0);
    if alpha == Alpha::Unused || alpha == Alpha::UnlessAllClear && is_all_clear() {
        pixels.pixels_mut().for_each(|pixel| pixel[3] = u8::MAX);
    }
    pixels
}

fn each_pixel(samples: &mut [f32], change: impl Fn(Vec4) -> Vec4) {
    for pixel in samples.as_chunks_mut().0 {
        *pixel = change(Vec4::from(*pixel)).into();
    }
}
