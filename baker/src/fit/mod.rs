//! Making a scene fit RAM. What it draws and plays is baked, measured and, if it is too large,
//! baked again with less. The order is: props that share their mesh, smaller packet buffers, no
//! clips that nothing names, a smaller Lua heap, and last of all simpler meshes.

mod heap;
mod hopeless;
mod ledger;
mod memory;
mod rehearsal;
mod triangles;

pub(crate) use self::heap::rehearsed_heap;
pub(crate) use self::hopeless::{check_objects, check_room};
pub(crate) use self::ledger::Ledger;
pub(crate) use self::memory::{HeapNeed, Memory, PacketNeed, Spare};
pub(crate) use self::triangles::{Candidate, TriangleCounts, budgets};

/// A scene with more triangles is first measured with this many, since they will seldom all fit.
const FIRST_TRIANGLES: usize = 32_768;
/// After this many tries at the number of triangles, any that fits will do,
const PATIENT_TRIES: usize = 3;
/// and after this many the meshes are made as simple as they can be.
const MOST_TRIES: usize = 8;

/// Which static meshes are merged into the level, which draws them faster but stores every copy.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Merging {
    /// Small props, and simple meshes.
    Props,
    Simple,
    /// Only the simple meshes whose copies come to little.
    Few,
}

/// What one attempt at a scene does without.
#[derive(Clone, Copy)]
pub(crate) struct Economy {
    pub merging: Merging,
    /// Animators that list no `clips` keep only those that something names.
    pub named_clips_only: bool,
    /// For all the meshes that have no `triangle_budget`, each counted once.
    pub most_triangles: usize,
}

impl Economy {
    pub(crate) const NONE: Self =
        Self { merging: Merging::Simple, named_clips_only: false, most_triangles: usize::MAX };
}

/// What an attempt found that it could do without.
#[derive(Clone, Copy, Default)]
pub(crate) struct Savings {
    /// The next that would merge less.
    pub leaner_merging: Option<Merging>,
    pub unnamed_clip_bytes: usize,
    /// What all the meshes take.
    pub mesh_bytes: usize,
    pub triangles: TriangleCounts,
}

pub(crate) struct Attempt<T> {
    pub result: T,
    pub spare: Spare,
    pub savings: Savings,
    pub has_errors: bool,
}

impl<T> Attempt<T> {
    fn bytes_per_triangle(&self) -> f64 {
        let TriangleCounts { kept, budgeted, .. } = self.savings.triangles;
        self.savings.mesh_bytes.max(1) as f64 / (kept + budgeted).max(1) as f64
    }

    /// Whether it is worth a try with every triangle. One more costs less than the mean, which
    /// includes what each object takes whatever its mesh.
    fn may_fit_whole(&self) -> bool {
        let TriangleCounts { whole, kept, .. } = self.savings.triangles;
        let growth = 0.6 * self.bytes_per_triangle() * (whole - kept) as f64;
        growth <= self.spare.at_most as f64 + 1.25 * self.savings.unnamed_clip_bytes as f64
    }

    /// Whether it has all its triangles and its usual buffers, with room left for its own packed
    /// copy in a stand-alone EXE.
    fn is_roomy(&self) -> bool {
        let spare = self.spare.with_usual_heap.min(self.spare.with_full_packets);
        !self.savings.triangles.are_reduced() && spare >= self.savings.mesh_bytes as isize / 2
    }

    fn is_final(&self) -> bool {
        let has_all_clips = self.savings.unnamed_clip_bytes > 0;
        let spare = if has_all_clips { self.spare.with_usual_heap } else { self.spare.at_most };
        self.has_errors || !self.savings.triangles.are_reduced() && spare >= 0
    }
}

/// The result of the attempt that keeps the most and fits, or else of the smallest.
pub(crate) fn search<T>(mut attempt: impl FnMut(Economy) -> Option<Attempt<T>>) -> Option<T> {
    let mut first =
        Economy { merging: Merging::Props, most_triangles: FIRST_TRIANGLES, ..Economy::NONE };
    let mut last = attempt(first)?;
    while let Some(merging) = last.savings.leaner_merging
        && !last.has_errors
        && if merging == Merging::Simple { !last.is_roomy() } else { last.spare.at_most < 0 }
    {
        first.merging = merging;
        last = attempt(first)?;
    }
    // Simplifying may make props small enough to merge, and their copies would then use up the RAM
    // that it has saved.
    if !last.is_final() {
        first.merging = first.merging.max(Merging::Simple);
    }
    let whole = Economy { most_triangles: usize::MAX, ..first };
    if !last.is_final() && last.savings.triangles.are_reduced() && last.may_fit_whole() {
        last = attempt(whole)?;
    }
    if !last.is_final() && last.savings.unnamed_clip_bytes > 0 && last.may_fit_whole() {
        last = attempt(Economy { named_clips_only: true, ..whole })?;
    }

    // The secant method, on the bytes to spare as a function of the triangles kept.
    let (mut best, mut too_many, mut before) = (None, usize::MAX, None);
    for tries in 0.. {
        if last.is_final() {
            break;
        }
        let Savings { unnamed_clip_bytes, mesh_bytes, triangles, .. } = last.savings;
        let TriangleCounts { whole, kept, fewest, .. } = triangles;
        let spare = (last.spare.with_full_packets + unnamed_clip_bytes as isize) as f64;
        let slope = before
            .map(|(kept_before, spare_before)| (spare_before - spare) / (kept as f64 - kept_before))
            .filter(|slope: &f64| slope.is_finite() && *slope > 0.0)
            .unwrap_or(last.bytes_per_triangle());
        before = Some((kept as f64, spare));

        if unnamed_clip_bytes == 0 && spare >= 0.0 {
            if spare < mesh_bytes as f64 / 8.0 {
                break;
            }
            best = Some((kept, last.result));
        } else if unnamed_clip_bytes == 0 {
            if kept <= fewest {
                break;
            }
            too_many = kept;
        }
        let margin = 0.02 * (tries + 1) as f64 * (mesh_bytes as f64 + spare).max(0.0);
        let aim = (kept as f64 + (spare - margin) / slope) as usize;
        let next = match tries < MOST_TRIES {
            true => round_down(aim.min(too_many - 1)).clamp(fewest, whole),
            false => fewest,
        };
        if let Some((_, result)) = best.take_if(|it| next <= it.0 || tries >= PATIENT_TRIES) {
            return Some(result);
        }
        last = attempt(Economy { named_clips_only: true, most_triangles: next, ..first })?;
    }
    Some(last.result)
}

/// To six significant bits, so that a small edit seldom changes the meshes, which stay in the cache.
fn round_down(count: usize) -> usize {
    let dropped_bits = count.checked_ilog2().unwrap_or(0).saturating_sub(5);
    count >> dropped_bits << dropped_bits
}

/// The first few of `items`, for a line of the summary.
pub(crate) fn short_list(items: &[String]) -> String {
    const LISTED: usize = 6;
    match items.split_at_checked(LISTED) {
        Some((first, rest @ [_, ..])) => format!("{} and {} more", first.join(", "), rest.len()),
        _ => items.join(", "),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The triangles of each attempt at a scene whose meshes take `bytes`, and of the one chosen.
    fn attempts(whole: usize, room: isize, bytes: fn(usize) -> usize) -> (Vec<usize>, usize) {
        let mut tried = Vec::new();
        let chosen = search(|economy| {
            let kept = economy.most_triangles.clamp(100, whole);
            tried.push(kept);
            let spare = room - bytes(kept) as isize;
            let triangles = TriangleCounts { whole, kept, fewest: 100, budgeted: 0 };
            Some(Attempt {
                result: kept,
                spare: Spare { with_usual_heap: spare, with_full_packets: spare, at_most: spare },
                savings: Savings { mesh_bytes: bytes(kept), triangles, ..Savings::default() },
                has_errors: false,
            })
        });
        (tried, chosen.unwrap())
    }

    #[test]
    fn few_attempts_fill_most_of_the_room_whatever_a_triangle_costs() {
        let costs: [fn(usize) -> usize; 5] = [
            |it| 12 * it,
            |it| 90 * it,
            |it| 400_000 + 30 * it,
            |it| 6000 * it.isqrt(),
            |it| 20 * it + if it > 20_000 { 500_000 } else { 0 },
        ];
        for (index, bytes) in costs.into_iter().enumerate() {
            let (tried, chosen) = attempts(500_000, 800_000, bytes);
            assert!(bytes(chosen) <= 800_000 && tried.len() <= 4, "{index}: {tried:?}");
            assert!(index == 4 || bytes(chosen) > 700_000, "{index}: {tried:?}");
        }
    }

    #[test]
    fn what_fits_is_kept_whole_and_what_cannot_is_soon_given_up() {
        assert_eq!(attempts(5000, 800_000, |it| 30 * it), (vec![5000], 5000));
        assert_eq!(attempts(60_000, 800_000, |it| 13 * it).1, 60_000);
        assert_eq!(attempts(20_000, -1, |it| 30 * it), (vec![20_000, 100], 100));
    }
}
