//! What happens when the textures do not fit in VRAM.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rayon::prelude::*;

use super::convert::{Converted, cached};
use super::shape::Shape;
use super::vram::{self, Block, Depth};
use super::{Entry, Sheet};
use crate::Cache;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::document::TextureBits;

const LARGEST_NAMED: usize = 5;

/// A texture's size and depth, as converted or as they might be.
#[derive(Clone, Copy)]
struct Plan<'a> {
    entry: &'a Entry,
    shape: Shape,
    depth: Depth,
    /// The `texture_size` that gives `shape`, if it has been reduced.
    side: Option<u32>,
}

impl Plan<'_> {
    fn name(&self) -> &str {
        &self.entry.request.picture.name
    }

    fn blocks(&self) -> impl Iterator<Item = Block> {
        let palette = (self.depth != Depth::Fifteen).then(|| Block::palette(self.depth));
        std::iter::once(self.shape.block(self.depth)).chain(palette)
    }

    fn words(&self) -> u32 {
        self.blocks().map(|block| block.words()).sum()
    }

    /// The least harmful change that saves room.
    fn reduced(self) -> Option<Self> {
        let eight = Self { depth: Depth::Eight, ..self };
        let halved = self.shape.halved(&self.entry.request);
        let halved = halved.map(|(shape, side)| Self { shape, side: Some(side), ..self });
        let four = Self { depth: Depth::Four, ..self };
        // A small texture's palette outweighs its texels.
        let is_small =
            self.shape.block(Depth::Eight).words() <= Block::palette(Depth::Eight).words();
        let choices =
            if is_small { [Some(four), halved, None] } else { [Some(eight), halved, Some(four)] };
        choices.into_iter().flatten().find(|plan| plan.words() < self.words())
    }
}

/// The depth that the user has asked for.
fn wanted(entry: &Entry) -> Option<Depth> {
    match entry.request.bits {
        TextureBits::Auto => None,
        TextureBits::Four => Some(Depth::Four),
        TextureBits::Eight => Some(Depth::Eight),
        TextureBits::Fifteen => Some(Depth::Fifteen),
    }
}

/// The most that a texture takes when VRAM is short.
pub(super) fn most_words(entry: &Entry) -> u32 {
    Plan { entry, shape: entry.shape, depth: wanted(entry).unwrap_or(Depth::Eight), side: None }
        .words()
}

pub(crate) fn fit(
    entries: &[Entry],
    shrink: bool,
    cache: &Cache,
    diagnostics: &mut Diagnostics,
) -> Option<Sheet> {
    let convert = |it: &Entry| cached(cache, &it.request, it.shape, wanted(it));
    let textures: Vec<_> = entries.par_iter().map(convert).collect();
    let mut textures: Vec<_> = diagnostics.take(textures.into_iter().collect())?;
    loop {
        let names = entries.iter().map(|entry| entry.request.picture.name.as_str());
        let mut excess = match Sheet::pack(&names.zip(&textures).collect::<Vec<_>>()) {
            Ok(sheet) => return Some(sheet),
            Err(excess) => excess,
        };
        let plan =
            |(entry, &Converted { shape, depth, .. })| Plan { entry, shape, depth, side: None };
        let now: Vec<_> = entries.iter().zip(&textures).map(plan).collect();
        let mut next = now.clone();
        // `auto` means the best that there is room for, so it gives way without being asked.
        let yields = |plan: &&mut Plan| {
            wanted(plan.entry).is_none()
                && plan.depth == Depth::Fifteen
                && plan.reduced().is_some_and(|it| it.depth == Depth::Eight)
        };
        let mut yielding: Vec<_> = next.iter_mut().filter(yields).collect();
        yielding.sort_by_key(|plan| plan.words());
        let can_yield = !yielding.is_empty();
        // As many at once, the largest first, as could not be spared even if they then took no room.
        while let Some(plan) = yielding.pop() {
            excess = excess.saturating_sub(plan.words());
            plan.depth = Depth::Eight;
            if excess == 0 {
                break;
            }
        }
        if !can_yield
            && let fits = reduce_until_fitting(&mut next)
            && !(fits && shrink)
        {
            diagnostics.push(overflow(&now, fits.then_some(&next)));
            return None;
        }
        for ((texture, now), next) in textures.iter_mut().zip(&now).zip(&next) {
            if next.depth != now.depth {
                let (name, bits) = (now.name(), next.depth.bits());
                let message = format!("\"{name}\" is reduced to {bits} bits to fit in VRAM");
                diagnostics.push(Diagnostic::note(message));
            }
            if (next.shape, next.depth) != (now.shape, now.depth) {
                let converted = cached(cache, &next.entry.request, next.shape, Some(next.depth));
                *texture = diagnostics.take(converted)?;
            }
        }
    }
}

/// Reduces the largest, again and again. It counts on no sharing, which a change could undo.
fn reduce_until_fitting(plans: &mut [Plan]) -> bool {
    let mut words: u64 = plans.iter().map(|plan| u64::from(plan.words())).sum();
    let mut largest: BinaryHeap<_> = plans.iter().map(Plan::words).zip(0..).collect();
    while let Some((before, index)) = largest.pop() {
        let Some(smaller) = plans[index].reduced() else { continue };
        plans[index] = smaller;
        largest.push((smaller.words(), index));
        words -= u64::from(before - smaller.words());
        if words <= u64::from(vram::capacity_words())
            && vram::pack(&plans.iter().flat_map(Plan::blocks).collect::<Vec<_>>()).is_some()
        {
            return true;
        }
    }
    false
}

fn overflow(now: &[Plan], fitting: Option<&[Plan]>) -> Diagnostic {
    let kib = |words: u64| (2 * words).div_ceil(1024);
    let needed = kib(now.iter().map(|plan| u64::from(plan.words())).sum());
    let capacity = kib(vram::capacity_words().into());
    let mut message =
        format!("the textures do not fit in VRAM: they take {needed} KiB of {capacity}");
    if needed <= capacity {
        message += ", but no gap is left of the right shape";
    }
    let mut largest: Vec<_> = now.iter().collect();
    largest.sort_by_key(|plan| Reverse(plan.words()));
    message += "; the largest are";
    for plan in largest.iter().take(LARGEST_NAMED) {
        let (name, size, bits) = (plan.name(), plan.shape.stored(), plan.depth.bits());
        let kib = kib(plan.words().into());
        message += &format!("\n\"{name}\": {}x{} at {bits} bits, {kib} KiB", size.x, size.y);
    }
    let cure = fitting.map_or("use fewer textures in this scene".to_owned(), |fitting| {
        let changes = now.iter().zip(fitting).filter(|(now, next)| now.words() != next.words());
        changes.fold(
            "they would fit with these settings in the materials:".into(),
            |cure, (_, next)| {
                let side =
                    next.side.map(|side| format!("\"texture_size\": {side}, ")).unwrap_or_default();
                format!(
                    "{cure}\n\"{}\": {side}\"texture_bits\": {}",
                    next.name(),
                    next.depth.bits()
                )
            },
        )
    });
    let error = Diagnostic::error(message).cure(cure);
    match largest.first() {
        Some(plan) => error.at(&plan.entry.request.span),
        None => error,
    }
}
