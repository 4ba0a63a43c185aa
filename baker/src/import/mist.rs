//! Tells a picture with see-through areas from one whose holes only have soft edges.

use std::ops::Range;

use image::RgbaImage;

/// Alphas that are neither as good as clear nor as good as solid.
const PARTIAL: Range<u8> = 8..217;
/// Neighbours whose alphas differ by no more than this lie within a pane, not across an edge.
const EVEN: u8 = 8;

/// The see-through areas of a picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mist {
    /// Their median alpha, from 0 to 1.
    pub usual: f32,
    /// The greatest alpha of the whole picture.
    pub most: f32,
}

impl Mist {
    /// `None` if a cut-out does the picture justice.
    pub(super) fn of(pixels: &RgbaImage) -> Option<Self> {
        let alphas: Vec<u8> = pixels.pixels().map(|pixel| pixel[3]).collect();
        let mut partial: Vec<u8> =
            alphas.iter().copied().filter(|it| PARTIAL.contains(it)).collect();
        if partial.is_empty() {
            return None;
        }
        let width = pixels.width() as usize;
        let is_in_pane = |&at: &usize| {
            let is_even =
                |step| alphas.get(at + step).is_some_and(|it: &u8| it.abs_diff(alphas[at]) <= EVEN);
            PARTIAL.contains(&alphas[at]) && [1, width, width + 1].into_iter().all(is_even)
        };
        let in_panes = (0..alphas.len()).filter(is_in_pane).count();
        let shown = alphas.iter().filter(|&&alpha| alpha >= PARTIAL.start).count();
        if 4 * partial.len() <= shown && 8 * in_panes <= partial.len() {
            return None;
        }
        let middle = partial.len() / 2;
        let (usual, most) = (*partial.select_nth_unstable(middle).1, *alphas.iter().max()?);
        Some(Self { usual: f32::from(usual) / 255.0, most: f32::from(most) / 255.0 })
    }
}
