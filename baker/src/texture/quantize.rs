//! Palettes of 15-bit colours, chosen and judged in Oklab.

use glam::Vec3;
use quantette::deps::palette::{FromColor, LinSrgb, Oklab, Srgb};
use quantette::wu::{BinnerF32x3, WuF32x3};
use quantette::{PaletteCounts, PaletteSize};

const REFINEMENTS: usize = 4;
/// Stray light on the screen. Without it, Oklab takes the darkest steps for huge ones.
const FLARE: f32 = 0.01;

/// Five bits each of red, green and blue, from the low end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rgb15(pub u16);

impl Rgb15 {
    pub(crate) const COUNT: usize = 1 << 15;

    pub(crate) fn nearest(color: Vec3) -> Self {
        let level = |channel: f32| (channel.clamp(0.0, 1.0) * 31.0 + 0.5) as u16;
        Self(level(color.x) | level(color.y) << 5 | level(color.z) << 10)
    }

    fn channels(self) -> Vec3 {
        Vec3::from([0, 5, 10].map(|shift| f32::from(self.0 >> shift & 31))) / 31.0
    }

    fn oklab(self) -> Vec3 {
        let linear: LinSrgb = Srgb::from(self.channels().to_array()).into_linear();
        let Oklab { l, a, b } = Oklab::from_color(linear * (1.0 - FLARE) + FLARE);
        Vec3::new(l, a, b)
    }
}

/// One of a texture's distinct colours.
pub(crate) struct Sample {
    pub color: Rgb15,
    /// Its part of what faces show. The parts add up to at most 1.
    pub weight: f32,
    oklab: Vec3,
}

impl Sample {
    pub(crate) fn new(color: Rgb15, weight: f32) -> Self {
        Self { color, weight, oklab: color.oklab() }
    }
}

pub(crate) struct Quantized {
    pub palette: Vec<Rgb15>,
    /// The palette entry for each sample.
    pub indices: Vec<usize>,
    /// Oklab distances over what faces show: the weighted root mean square, and the greatest.
    pub mean_error: f32,
    pub worst_error: f32,
}

/// Colours that faces show come first. Entries left over go to the others.
pub(crate) fn quantize(samples: &[Sample], entries: usize) -> Quantized {
    let shown: Vec<_> = samples.iter().filter(|sample| sample.weight > 0.0).collect();
    let mut palette: Vec<_> = shown.iter().map(|sample| sample.color).collect();
    if palette.len() > entries {
        let mut centres = first_guess(&shown, entries);
        for _ in 0..REFINEMENTS {
            palette = means(&shown, &centres);
            top_up(&mut palette, &shown, entries, |sample| sample.weight.sqrt());
            centres = palette.iter().map(|color| color.oklab()).collect();
        }
    }
    top_up(&mut palette, &samples.iter().collect::<Vec<_>>(), entries, |_| 1.0);
    palette.sort_unstable();

    let centres: Vec<_> = palette.iter().map(|color| color.oklab()).collect();
    let (mut indices, mut squares, mut worst) = (Vec::new(), 0.0, 0.0f32);
    for sample in samples {
        let (index, square) = nearest(&centres, sample.oklab);
        indices.push(index);
        if sample.weight > 0.0 {
            squares += square * sample.weight;
            worst = worst.max(square);
        }
    }
    Quantized { palette, indices, mean_error: squares.sqrt(), worst_error: worst.sqrt() }
}

fn first_guess(samples: &[&Sample], entries: usize) -> Vec<Vec3> {
    let points = samples.iter().map(|sample| sample.oklab);
    let least = points.clone().fold(Vec3::MAX, Vec3::min) - 1e-3;
    let most = points.clone().fold(Vec3::MIN, Vec3::max) + 1e-3;
    let binner = BinnerF32x3::<32, 16, 16>::new([0, 1, 2].map(|axis| (least[axis], most[axis])));
    let colors = points.map(|point| Oklab::new(point.x, point.y, point.z)).collect();
    let counts = samples.iter().map(|sample| (sample.weight * 1e8) as u32 + 1).collect();
    let counts = PaletteCounts::new(colors, counts).expect("the weights add up to at most 1");
    let wu = WuF32x3::run_palette_counts(&counts, binner).expect("there are samples");
    let palette = wu.palette(PaletteSize::from_usize_clamped(entries));
    palette.iter().map(|color| Vec3::new(color.l, color.a, color.b)).collect()
}

/// The mean of the samples nearest to each centre, as distinct colours that the GPU has.
fn means(samples: &[&Sample], centres: &[Vec3]) -> Vec<Rgb15> {
    let mut sums = vec![(Vec3::ZERO, 0.0); centres.len()];
    for sample in samples {
        let sum = &mut sums[nearest(centres, sample.oklab).0];
        sum.0 += sample.color.channels() * sample.weight;
        sum.1 += sample.weight;
    }
    let used = sums.into_iter().filter(|&(_, weight)| weight > 0.0);
    let mut means: Vec<_> = used.map(|(sum, weight)| Rgb15::nearest(sum / weight)).collect();
    means.sort_unstable();
    means.dedup();
    means
}

/// Gives each free entry to the sample that is then served worst.
fn top_up(
    palette: &mut Vec<Rgb15>,
    samples: &[&Sample],
    entries: usize,
    worth: fn(&Sample) -> f32,
) {
    if palette.len() == entries {
        return;
    }
    let centres: Vec<_> = palette.iter().map(|color| color.oklab()).collect();
    let mut squares: Vec<_> = samples.iter().map(|it| nearest(&centres, it.oklab).1).collect();
    while palette.len() < entries {
        let needs =
            samples.iter().zip(&squares).map(|(sample, square)| (sample, square * worth(sample)));
        let Some((worst, _)) = needs.filter(|it| it.1 > 0.0).max_by(|a, b| a.1.total_cmp(&b.1))
        else {
            break;
        };
        palette.push(worst.color);
        for (square, sample) in squares.iter_mut().zip(samples) {
            *square = square.min(sample.oklab.distance_squared(worst.oklab));
        }
    }
}

/// The index of the nearest centre, and the square of its distance.
fn nearest(centres: &[Vec3], point: Vec3) -> (usize, f32) {
    let mut best = (0, f32::MAX);
    for (index, centre) in centres.iter().enumerate() {
        let square = centre.distance_squared(point);
        if square < best.1 {
            best = (index, square);
        }
    }
    best
}
