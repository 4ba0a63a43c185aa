//! Perceivers, what they can perceive, and factions.

pub(crate) mod fields;

use bytemuck::Zeroable;
use greybox_pack::math::Unit;
use greybox_perception::records::{self, PerceptionSections};

use self::fields::Perceivable;
use crate::diagnostic::{Diagnostic, Diagnostics, Spanned};
use crate::features::scenery;
use crate::fit::Ledger;
use crate::fixed;
use crate::import::Importer;
use crate::scene::Context;
use crate::scene::hierarchy::Entry;
use crate::storage::{Growing, total_bytes};

const MOST_FACTIONS: usize = 16;
const MOST_MEMORIES: usize = 8192;
const PLAYER: &str = "player";

pub(crate) struct Perception {
    pub sections: PerceptionSections<Growing>,
    pub ram: Ledger,
}

pub(crate) fn bake(
    context: Context,
    importer: &mut Importer,
    diagnostics: &mut Diagnostics,
) -> Perception {
    let sections = records(context, |entry| middle_height(entry, context, importer, diagnostics));
    let sections = diagnostics.take(sections).unwrap_or_default();
    let user = "what each perceiver remembers of each perceivable";
    Perception { ram: Ledger::of(user, total_bytes(sections.bytes())), sections }
}

/// Metres from an object up to its middle. Its origin is often at its feet, which the ground hides.
fn middle_height(
    entry: &Entry,
    context: Context,
    importer: &mut Importer,
    diagnostics: &mut Diagnostics,
) -> f32 {
    if let Some(character) = entry.object.components.character() {
        return character.offset.y;
    }
    let drawn = scenery::drawn_bounds(entry, context.hierarchy, importer, diagnostics);
    drawn.map_or(0.0, |it| (entry.axes() * it.center()).y)
}

fn records(
    context: Context,
    mut middle_height: impl FnMut(&Entry) -> f32,
) -> Result<PerceptionSections<Growing>, Diagnostic> {
    let mut sections = PerceptionSections::<Growing>::default();
    let (hierarchy, rate, listed) =
        (context.hierarchy, context.ticks_per_second, &context.file.scene.factions);
    let perceivers: Vec<_> = hierarchy.with(|it| &it.perceiver).collect();
    let perceivables: Vec<_> =
        hierarchy.entries().iter().filter_map(|entry| Some((entry, perceivable(entry)?))).collect();
    let mut factions: Vec<&str> = perceivers.iter().map(|it| it.1.faction.as_str()).collect();
    factions.extend(perceivables.iter().map(|(entry, it)| faction_of(entry, it)));
    factions.extend(listed.iter().map(|it| it.name.as_str()));
    factions.sort_unstable();
    factions.dedup();
    let too_many = |what: String| {
        Err(Diagnostic::error(format!("the scene has {what}"))
            .in_file(&context.file.path)
            .cure("use fewer"))
    };
    if factions.len() > MOST_FACTIONS {
        let with = if factions.contains(&PLAYER) { ", counting \"player\"" } else { "" };
        let count = factions.len();
        return too_many(format!("{count} factions{with}, and the most is {MOST_FACTIONS}"));
    }
    if perceivers.len() * perceivables.len() > MOST_MEMORIES {
        return too_many(format!(
            "more than {MOST_MEMORIES} pairs of a perceiver and a perceivable"
        ));
    }
    let bit =
        |name: &str| factions.iter().position(|it| *it == name).map_or(0, |index| 1_u16 << index);
    let bits = |names: &[Spanned<String>]| {
        names.iter().try_fold(0, |all, name| match bit(name) {
            // A scene without a player may still take a stance on one.
            0 if name.value != PLAYER => {
                Err(Diagnostic::error(format!("no faction is named \"{}\"", name.value))
                    .at(&name.span)
                    .among(name, factions.iter().copied().chain([PLAYER])))
            }
            own => Ok(all | own),
        })
    };
    for (entry, it) in &perceivers {
        let stance = listed.iter().find(|faction| *faction.name == it.faction);
        let notices = !(bit(&it.faction) | stance.map_or(Ok(0), |it| bits(&it.friendly))?);
        let hostile = stance.map_or(Ok(notices), |it| bits(&it.hostile))?;
        sections.perceivers.push(records::Perceiver {
            object: entry.id,
            enabled: it.enabled.into(),
            notices: notices | hostile,
            hostile,
            sight_range: fixed::number(it.sight_range),
            cosine: Unit::from_num(if it.field_of_view == 360.0 {
                -1.5
            } else {
                (it.field_of_view / 2.0).to_radians().cos()
            }),
            eye_height: fixed::number(it.eye_height),
            hearing_range: fixed::number(it.hearing_range),
            memory_steps: ((it.memory_seconds * rate) as u32).max(1),
            interval: ((it.interval * rate).round() as u16).max(1),
            needs_line_of_sight: it.require_line_of_sight.into(),
        });
    }
    for (entry, it) in &perceivables {
        let faction = bit(faction_of(entry, it));
        sections.perceivables.push(records::Perceivable {
            object: entry.id,
            faction: if it.hidden { 0 } else { faction },
            own_faction: faction.into(),
            height: fixed::number(it.height.unwrap_or_else(|| middle_height(entry))),
            noise_range: fixed::number(it.noise_range),
            noise_speed: fixed::number(it.noise_speed / rate),
            position: fixed::vector(entry.position()),
            is_noisy: 0,
            is_fast: 0,
        });
    }
    sections.memories.resize(perceivers.len() * perceivables.len(), Zeroable::zeroed());
    Ok(sections)
}

fn faction_of<'a>(entry: &'a Entry, perceivable: &'a Perceivable) -> &'a str {
    let of_perceiver = entry.object.components.perceiver.as_ref().map(|it| it.faction.as_str());
    perceivable.faction.as_deref().or(of_perceiver).unwrap_or(PLAYER)
}

fn perceivable(entry: &Entry) -> Option<Perceivable> {
    let components = &entry.object.components;
    components
        .perceivable
        .as_deref()
        .cloned()
        .or_else(|| components.is_player().then(Perceivable::default))
}
