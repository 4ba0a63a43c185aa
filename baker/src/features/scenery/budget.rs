//! Bringing meshes to their `triangle_budget`, or to their share of the RAM.
//!
//! Things with a budget, and characters, are reduced by their pictures before textures are packed,
//! since they may get new ones and no longer need their own. The rest are simplified afterwards.

use std::collections::BTreeSet;
use std::sync::Arc;

use rayon::prelude::*;
use serde::Serialize;

use super::reduction::{self, Output};
use super::source::{Part, Source, Sources};
use super::surroundings::Surroundings;
use crate::cache::Hashed;
use crate::document::TextureBits;
use crate::geometry::{self, Bounds, Finish, Triangle};
use crate::import::Picture;
use crate::scene::hierarchy::Entry;
use crate::texture::{Request, TextureSet};
use crate::{Cache, fit};

/// Fitting RAM tries several budgets, so it reduces only this many characters by their pictures,
const MOST_FITTED: usize = 4;
/// and with this effort.
const FITTED_EFFORT: f32 = 0.125;
/// Among more models than this, each gets less effort, down to the second number.
const FULL_EFFORT: (usize, f32) = (8, 0.125);
/// Of a new texture. At 8 bits that is 32 KiB.
const MOST_TEXELS: u32 = 256 * 128;
/// New textures take at most this share of the VRAM that is left, so that they are sure to pack.
const VRAM_SHARE: f32 = 0.6;

/// A mesh that has lost triangles.
#[derive(Serialize)]
pub(crate) struct Simplified {
    name: String,
    triangles: usize,
    kept: usize,
}

/// The meshes that have lost triangles to their own budgets, and those that have to fit RAM.
#[derive(Serialize)]
pub(crate) struct Losses {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    budgeted_meshes: Vec<Simplified>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    simplified_meshes: Vec<Simplified>,
}

impl Losses {
    /// What to tell the user of those that nobody asked for, if there are any.
    pub(crate) fn describe(&self) -> Option<String> {
        let mut meshes = Vec::from_iter(&self.simplified_meshes);
        meshes.sort_by_key(|it| std::cmp::Reverse(it.triangles - it.kept));
        let each =
            meshes.iter().map(|it| format!("{} from {} to {}", it.name, it.triangles, it.kept));
        let list = fit::short_list(&Vec::from_iter(each));
        (!meshes.is_empty()).then(|| format!("fewer triangles, to fit RAM: {list}"))
    }
}

/// How many triangles each source has, and how many it may keep.
pub(crate) struct Budgets {
    counts: fit::TriangleCounts,
    /// By source, and then by part.
    shares: Vec<Vec<Share>>,
}

struct Share {
    before: usize,
    budget: usize,
    /// The first this many of the part's triangles are reduced already.
    reduced: usize,
}

impl Budgets {
    /// The sources that have no budget of their own get `most_triangles` in all.
    pub(crate) fn new(sources: &Sources, most_triangles: usize, cache: &Cache) -> Self {
        let candidate = |source: &Source| fit::Candidate {
            corners: source.triangles().flat_map(Triangle::positions).map(Into::into).collect(),
            weight: source.weight,
        };
        let free = sources.all.iter().filter(|it| it.budget().is_none());
        let (chosen, counts) =
            fit::budgets(&Vec::from_iter(free.map(candidate)), most_triangles, cache);
        let mut chosen = chosen.into_iter();
        let shares = |source: &Source| {
            let (budget, whole) = (source.budget().or_else(|| chosen.next())?, source.count());
            let share = |before| Share { before, budget: before * budget / whole, reduced: 0 };
            Some(source.parts.iter().map(|part| share(part.triangles.len())).collect())
        };
        Self { counts, shares: sources.all.iter().filter_map(shares).collect() }
    }

    pub(crate) fn are_met(&self) -> bool {
        self.shares.iter().flatten().all(|it| it.before <= it.budget)
    }

    /// Each of `uses` is an object and the index of its source. `spare_bytes` are of VRAM.
    pub(crate) fn reduce_by_pictures(
        &mut self,
        sources: &mut Sources,
        uses: &[(&Entry, usize)],
        surroundings: &Surroundings,
        (textures, spare_bytes): (&mut TextureSet, u32),
        cache: &Cache,
    ) {
        let mut entries = vec![Vec::new(); sources.all.len()];
        uses.iter().for_each(|&(entry, source)| entries[source].push(entry));
        let is_over = |&source: &usize| self.shares[source].iter().any(|it| it.before > it.budget);
        let (asked, mut fitted): (Vec<_>, Vec<_>) = (0..sources.all.len())
            .filter(is_over)
            .partition(|&source| sources.all[source].budget().is_some());
        fitted.retain(|&it| entries[it].iter().any(|it| surroundings.bodies.contains_key(&it.id)));
        fitted.sort_by(|&a, &b| sources.all[b].weight.total_cmp(&sources.all[a].weight));
        fitted.truncate(MOST_FITTED);

        // In powers of two, so that one model more seldom changes the others, which stay cached.
        let effort = (FULL_EFFORT.0 as f32 / asked.len().next_power_of_two() as f32)
            .clamp(FULL_EFFORT.1, 1.0);
        let efforts = asked
            .iter()
            .map(|&it| (it, effort))
            .chain(fitted.iter().map(|&it| (it, FITTED_EFFORT)));
        let parts = |(source, effort): (usize, f32)| {
            (0..self.shares[source].len()).map(move |part| (source, part, effort))
        };
        let jobs: Vec<(usize, usize, f32)> = efforts.flat_map(parts).collect();
        let bytes_each = (VRAM_SHARE * spare_bytes as f32 / jobs.len() as f32) as u32;

        let reduce = |&(source, part, effort): &(usize, usize, f32)| {
            let (triangles, uses) = (&sources.all[source].parts[part].triangles, &entries[source]);
            let finishes = BTreeSet::from_iter(triangles.iter().map(|it| it.tag.finish));
            let cover = |finish| (finish, sources.materials.cover(finish, textures));
            let input = reduction::Input {
                triangles,
                covers: finishes.into_iter().map(cover).collect(),
                setting: &surroundings.setting(uses, sources.all[source].bounds()),
                budget: self.shares[source][part].budget,
                effort,
            };
            let overrides = sources.all[source].overrides();
            let asked = overrides.texture_size.map_or(u32::MAX, |side| side * side);
            let texels = texels_in(bytes_each, overrides.texture_bits).min(asked);
            reduction::reduce(&input, &surroundings.light(uses), texels, cache)
        };
        let outputs: Vec<_> = jobs.par_iter().map(reduce).collect();
        for ((source, part, _), output) in jobs.into_iter().zip(outputs) {
            if let Some(output) = output {
                self.shares[source][part].reduced = output.reduced.len();
                sources.replace(source, part, output, textures);
            }
        }
    }

    /// Simplifies whatever is still over its budget.
    pub(crate) fn meet(
        &self,
        sources: &mut Sources,
        finishes: &Hashed<Vec<Finish>>,
        cache: &Cache,
    ) -> (fit::TriangleCounts, Losses) {
        let simplify = |(part, share): (&mut Part, &Share)| {
            if part.triangles.len() > share.budget {
                let rest = part.triangles.split_off(share.reduced);
                let input = (&rest, finishes, share.budget - share.reduced);
                part.triangles.extend(
                    cache.step("triangle budget", &input, |it| geometry::reduce(it.0, it.1, it.2)),
                );
            }
        };
        sources.all.par_iter_mut().zip(&self.shares).for_each(|(source, shares)| {
            source.parts.iter_mut().zip(shares).for_each(simplify);
            source.parts.retain(|part| !part.triangles.is_empty());
        });

        let mut losses = Losses { budgeted_meshes: Vec::new(), simplified_meshes: Vec::new() };
        for (source, shares) in sources.all.iter().zip(&self.shares) {
            let (triangles, kept) = (shares.iter().map(|it| it.before).sum(), source.count());
            let list = match source.budget() {
                Some(_) => &mut losses.budgeted_meshes,
                None => &mut losses.simplified_meshes,
            };
            list.extend((kept < triangles).then(|| Simplified {
                name: source.name.clone(),
                triangles,
                kept,
            }));
        }
        let budgeted =
            sources.all.iter().filter(|it| it.budget().is_some()).map(Source::count).sum();
        (fit::TriangleCounts { budgeted, ..self.counts }, losses)
    }
}

/// How many a new texture may have, as a power of two.
fn texels_in(bytes: u32, bits: Option<TextureBits>) -> u32 {
    let texels = if bits == Some(TextureBits::Fifteen) { bytes / 2 } else { bytes };
    texels.checked_ilog2().map_or(0, |power| MOST_TEXELS.min(1 << power))
}

impl Sources {
    fn replace(
        &mut self,
        source: usize,
        part: usize,
        mut output: Output,
        textures: &mut TextureSet,
    ) {
        let source = &mut self.all[source];
        let baked = output.take_texture().map(|pixels| {
            let picture = Arc::new(Picture::new(&format!("{}, reduced", source.name), pixels));
            let bits = source.overrides().texture_bits.unwrap_or_default();
            let request = Request { bits, span: source.span.clone(), ..Request::new(picture) };
            self.materials.add_baked(request, textures)
        });
        let finished = output.reduced.into_iter().map(|(mut triangle, is_baked)| {
            triangle.tag.finish = baked.filter(|_| is_baked).unwrap_or(triangle.tag.finish);
            triangle
        });
        let part = &mut source.parts[part];
        part.triangles = finished.chain(output.others).collect();
        part.bounds = Bounds::of(part.triangles.iter().flat_map(Triangle::positions));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_texture_fits_its_share_at_any_depth() {
        assert_eq!(texels_in(20_000, None), 16_384);
        assert_eq!(texels_in(20_000, Some(TextureBits::Fifteen)), 8_192);
        assert_eq!(texels_in(1, Some(TextureBits::Fifteen)), 0);
    }
}
