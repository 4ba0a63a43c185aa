//! The shape keys that an animator can change, and what its clips do to them.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use glam::DVec4;
use greybox_animation::records::shape_key::ShapeKey as Record;
use greybox_animation::records::skeleton::Track;
use greybox_render::records::bones::ONE;
use greybox_render::records::morph::{MOST_SHAPE_KEYS, MorphTarget};

use super::library::{Animated, ChosenClip, clip_named};
use super::motion::Tracks;
use super::named_clips::NamedClips;
use super::sampling::{self, Take};
use super::{Builder, rigging, unknown};
use crate::cache::Hashed;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::geometry::{MorphTable, point_key};
use crate::import::{Channel, Clip, Model, Property, Rig, Target};

/// The console's values have 16 bits.
const MOST_VALUE: f64 = 7.99;
/// An offset shorter than this share of the model's size is only rounding.
const LEAST_OFFSET: f32 = 2e-5;
/// Keys of a curve are left out while the value strays by no more than this.
const TOLERANCE: f64 = 0.005;

/// A model, made ready for the shape keys that can change on the console.
pub(super) struct Shapes {
    /// Its vertices' rows are those of `morphs`.
    pub model: Arc<Model>,
    pub morphs: Arc<Hashed<MorphTable>>,
    ranges: Ranges,
}

/// By its index among the rig's keys, the least and greatest value of each that can change.
type Ranges = BTreeMap<usize, [i16; 2]>;

/// Makes the [`Shapes`] of a scene's animators, once for those that need the same.
#[derive(Default)]
pub(super) struct ShapeChooser(HashMap<(*const Model, Ranges), Arc<Shapes>>);

impl ShapeChooser {
    /// A key is kept if a clip moves it, the animator lists it, or a script may name it.
    pub(super) fn choose(
        &mut self,
        animated: &Animated,
        clips: &[ChosenClip],
        named: &NamedClips,
        diagnostics: &mut Diagnostics,
    ) -> Result<Arc<Shapes>, Diagnostic> {
        let Animated { rig, model, animator, .. } = animated;
        let keys = &rig.shape_keys.keys;
        if let Some(name) =
            animator.shape_keys.iter().find(|name| keys.iter().all(|it| it.name != ***name))
        {
            return Err(unknown(
                "the model has no shape key",
                name,
                keys.iter().map(|it| it.name.as_str()),
            ));
        }
        let curves = clips.iter().map(|clip| curves(rig, clip)).collect::<Result<Vec<_>, _>>()?;
        let (is_shown, mut ranges) = (shown(rig, model), BTreeMap::new());
        let mut unnamed = Vec::new();
        for (index, key) in keys.iter().enumerate() {
            let values = curves
                .iter()
                .filter_map(|it| it.1.get(&index))
                .flat_map(|curve| curve.times.iter().map(|&it| curve.at(it).x));
            let values = Vec::from_iter(values);
            let is_named =
                animator.shape_keys.iter().any(|it| **it == key.name) || named.may_set(&key.name);
            // A name that scripts use must be known, even if its mesh is not drawn.
            let is_needed = match is_shown[index] {
                true => is_named || values.iter().any(|it| (it - key.value).abs() > TOLERANCE),
                false => {
                    is_named
                        && !keys
                            .iter()
                            .zip(&is_shown)
                            .any(|(it, &shown)| shown && it.name == key.name)
                }
            };
            if !is_needed {
                continue;
            }
            let all = || values.iter().copied().chain([0.0, 1.0, key.value]);
            if all().any(|it| it.abs() > MOST_VALUE) {
                let problem = Diagnostic::error(format!(
                    "the value of the shape key \"{}\" is out of range",
                    key.name
                ));
                return Err(problem
                    .at(&animator.span)
                    .cure(format!("keep it within ±{MOST_VALUE}")));
            }
            unnamed.extend((!is_named).then_some(index));
            ranges.insert(
                index,
                [all().fold(0.0, f64::min), all().fold(0.0, f64::max)].map(in_units),
            );
        }
        let excess = ranges.len().saturating_sub(MOST_SHAPE_KEYS);
        let still = unnamed.split_off(unnamed.len().saturating_sub(excess));
        if let Some(&first) = still.first() {
            let problem = format!(
                "an animator can change {MOST_SHAPE_KEYS} shape keys, so \"{}\" and {} more stay still",
                keys[first].name,
                still.len() - 1
            );
            let cure = "list those that matter most in \"shape_keys\"";
            diagnostics.push(Diagnostic::warning(problem).at(&animator.span).cure(cure));
            ranges.retain(|index, _| still.binary_search(index).is_err());
        }
        if ranges.len() > MOST_SHAPE_KEYS {
            let problem = format!(
                "the animator changes {} shape keys, and the most is {MOST_SHAPE_KEYS}",
                ranges.len()
            );
            return Err(Diagnostic::error(problem).at(&animator.span).cure(
                "name fewer in \"shape_keys\" and in scripts, or bake fewer \"sub_meshes\"",
            ));
        }
        let known = self.0.entry((Arc::as_ptr(model), ranges.clone()));
        Ok(known.or_insert_with(|| Arc::new(Shapes::new(rig, model, ranges))).clone())
    }
}

fn in_units(value: f64) -> i16 {
    (value * f64::from(ONE)).round() as i16
}

/// For each of the rig's keys, whether it moves any of the model's vertices.
fn shown(rig: &Rig, model: &Model) -> Vec<bool> {
    let mut shown = vec![false; rig.shape_keys.keys.len()];
    for vertex in model
        .surfaces
        .iter()
        .filter(|_| !rig.shape_keys.keys.is_empty())
        .flat_map(|it| &it.vertices)
    {
        for &(target, _) in rig.shape_keys.row(vertex.morph) {
            shown[rig.shape_keys.targets[target].key] = true;
        }
    }
    shown
}

/// The stretch that a clip plays of some curves, and those by the index of the rig's key.
fn curves<'a>(
    rig: &'a Rig,
    ChosenClip { source, take, settings, .. }: &'a ChosenClip,
) -> Result<(Take, BTreeMap<usize, &'a Channel>), Diagnostic> {
    let (mut of, mut take) = (&**source, *take);
    if let Some(name) = &settings.shape_keys_from {
        let start = source.clips[take.clip].start;
        if source.clips.iter().all(|it| it.name != name.value) {
            of = rig;
        }
        let clip = clip_named(of, name, "the model has no clip")?;
        // Two clips of one file keep their places on its timeline.
        let lead = if std::ptr::eq(of, &**source) {
            start - of.clips[clip].start
        } else {
            -take.seconds[0]
        };
        take = Take { clip, seconds: take.seconds.map(|it| it + lead) };
    }
    let weights = of.clips[take.clip].weights.iter();
    if std::ptr::eq(of, rig) {
        return Ok((take, weights.map(|it| (it.node, it)).collect()));
    }
    let by_name = weights.map(|it| (&of.shape_keys.keys[it.node].name, it));
    let by_name: HashMap<_, _> = by_name.collect();
    let keys = rig.shape_keys.keys.iter().enumerate();
    Ok((take, keys.filter_map(|(index, key)| Some((index, *by_name.get(&key.name)?))).collect()))
}

impl Shapes {
    fn new(rig: &Rig, model: &Arc<Model>, ranges: Ranges) -> Self {
        let (all, mut table, mut model) = (&rig.shape_keys, MorphTable::default(), model.clone());
        // By target of the rig: its index in the table.
        let mut kept = HashMap::new();
        for (index, target) in all.targets.iter().enumerate() {
            let Some(range) = ranges.get(&target.key) else { continue };
            let stored = all.keys[target.key].value;
            let shares =
                range.map(|end| target.share(stored, f64::from(end) / f64::from(ONE)).abs());
            kept.insert(index, table.targets.len());
            table.reaches.push(shares[0].max(shares[1]) as f32);
            table.targets.push(record(target, ranges.range(..target.key).count(), stored, *range));
        }
        let least = LEAST_OFFSET * model.bounds().map_or(0.0, |[min, max]| min.distance(max));
        let mut known = HashMap::new();
        if !all.rows.is_empty() {
            for vertex in
                Arc::make_mut(&mut model).surfaces.iter_mut().flat_map(|it| &mut it.vertices)
            {
                let seen = all.row(vertex.morph).iter().filter(|it| it.1.length() > least);
                let seen = Vec::from_iter(
                    seen.filter_map(|(target, offset)| Some((*kept.get(target)?, *offset))),
                );
                let key = Vec::from_iter(
                    seen.iter().map(|&(target, offset)| (target, point_key(offset))),
                );
                vertex.morph = *known.entry(key).or_insert_with(|| table.add_row(seen));
            }
        }
        Self { model, morphs: Arc::new(Hashed::new(table)), ranges }
    }

    /// Writes what the clips do to each key, and gives the keys' records for the first object that
    /// plays those clips.
    pub(super) fn records<'c>(
        &self,
        builder: &mut Builder,
        Animated { rig, entry, .. }: &Animated,
        clips: impl Iterator<Item = &'c ChosenClip>,
        tracks: &mut Tracks,
    ) -> Result<Vec<Record>, Diagnostic> {
        let clips = clips.map(|clip| curves(rig, clip)).collect::<Result<Vec<_>, _>>()?;
        let mut records = Vec::new();
        for (index, &range) in &self.ranges {
            let (key, motion) = (&rig.shape_keys.keys[*index], &mut builder.made.sections.motion);
            let stored = in_units(key.value);
            let of_clip = |(take, curves): &(Take, BTreeMap<usize, &Channel>)| match curves
                .get(index)
                .map(|curve| keys(curve, *take, range))
            {
                Some(keys) if keys.iter().any(|it| it.1.x.round() != f64::from(stored)) => {
                    tracks.track(keys, motion)
                }
                _ => Ok(Track::NONE),
            };
            let of_clips = clips.iter().map(of_clip).collect::<Result<Vec<_>, _>>()?;
            let tracks = tracks.store(bytemuck::cast_slice(&of_clips), motion) as u32;
            let name = builder.names.intern(&key.name);
            records.push(Record {
                object: entry.id,
                name,
                stored,
                held: Record::FREE,
                range,
                tracks,
            });
        }
        Ok(records)
    }
}

/// `key` is the number of the target's key on the console, which has that `stored` value and `range`.
fn record(target: &Target, key: usize, stored: f64, [least, most]: [i16; 2]) -> MorphTarget {
    let span = target.span.map(|end| in_units(end).clamp(least, most));
    let applied = in_units(stored).clamp(span[0], span[1]);
    let slope = (target.slope * f64::from(ONE)).round() as i32;
    MorphTarget { key: key as u16, applied, span, stored: applied.into(), slope, offsets: [0; 2] }
}

/// As few as show a stretch of the curve, in the console's times and values.
fn keys(curve: &Channel, take: Take, [least, most]: [i16; 2]) -> Vec<(u32, DVec4)> {
    let alone = Clip { channels: vec![curve.clone()], ..Clip::default() };
    let moments = take.moments(&alone, rigging::time_bits(take));
    let values = Vec::from_iter(moments.iter().map(|&(_, time)| curve.at(time)));
    let kept = sampling::reduce(&moments, &values, Property::Weight, TOLERANCE).into_iter();
    kept.map(|it| (moments[it].0, DVec4::X * f64::from(in_units(values[it].x).clamp(least, most))))
        .collect()
}
