//! Where fog has made things one with what lies behind them, so that they need not be drawn.

use greybox_pack::Fixed;
use greybox_pack::math::Rgb;

use crate::fog::opaque_depth;
use crate::gather::UNIT_BITS;
use crate::records::mesh::Sky;
use crate::records::settings::Settings;

/// A step of the frame buffer's colours. A sky this near to the fog's colour passes for it.
const TOLERANCE: i32 = 8;
/// In 256ths, steep enough to stand for straight up.
const STEEPEST: i32 = 1 << 15;

/// Lengths are in the units that `gather` has.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Veil {
    /// The depth at which the fog is opaque.
    pub depth: i32,
    eye_height: Fixed,
    /// How steeply down, and up, the backdrop keeps the fog's colour. In 256ths.
    slopes: [i32; 2],
}

impl Veil {
    pub(crate) const NONE: Self = Self { depth: i32::MAX, eye_height: Fixed::ZERO, slopes: [0; 2] };

    /// `None` if there is no fog, or if what it covers stands out from the backdrop.
    pub(crate) fn new(settings: &Settings, sky: Option<&Sky>, eye_height: Fixed) -> Option<Self> {
        let fog = Some(settings.fog).filter(|it| it.is_on())?;
        let slopes = match sky {
            None => (fog.color == settings.background).then_some([STEEPEST; 2])?,
            Some(sky) => {
                let slack =
                    Some(TOLERANCE - contrast(sky.horizon, fog.color)).filter(|it| *it > 0)?;
                [0, 1].map(|pole| match contrast(sky.horizon, sky.poles[pole]) {
                    change if change <= slack => STEEPEST,
                    change => Sky::SLOPES[pole] * slack / change,
                })
            }
        };
        Some(Self {
            depth: (opaque_depth(&fog).to_bits() >> (16 - UNIT_BITS)) + 1,
            eye_height,
            slopes,
        })
    }

    /// Whether it hides whatever lies beyond its depth of a thing that starts at depth `nearest`
    /// and stays between two heights.
    #[inline(always)]
    pub(crate) fn covers(&self, nearest: i32, &[lowest, highest]: &[Fixed; 2]) -> bool {
        let depth = nearest.max(self.depth);
        let fits = |rise: Fixed, slope: i32| {
            slope == STEEPEST || rise.to_bits() >> (16 - UNIT_BITS) <= (depth * slope) >> 8
        };
        fits(self.eye_height.saturating_sub(lowest), self.slopes[0])
            && fits(highest.saturating_sub(self.eye_height), self.slopes[1])
    }
}

/// The most that any channel differs.
fn contrast(a: Rgb, b: Rgb) -> i32 {
    let channels = a.channels().into_iter().zip(b.channels());
    channels.fold(0, |most, (a, b)| most.max(a.abs_diff(b).into()))
}
