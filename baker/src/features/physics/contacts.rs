//! What the console needs to tell scripts of contacts.

use std::collections::HashSet;
use std::iter::successors;

use bytemuck::Zeroable;
use greybox_pack::ObjectId;
use greybox_physics::records::collider::{
    CONTACT_MARGIN, Collider, ColliderFlags as Flags, Trail, TrailFlags,
};
use greybox_scripting::objects::Callback;

use super::fields::MOST_CONTACTS;
use super::tree;
use crate::features::scripting::Survey;
use crate::geometry::Bounds;
use crate::scene::hierarchy::{Entry, Hierarchy};

/// Room beyond the contacts that a scene starts with: for any scene, and for each dynamic collider.
const SPARE: usize = 512;
const SPARE_FOR_EACH: usize = 8;

/// The objects that have a script which hears of contacts.
pub(super) fn listeners(survey: &Survey) -> HashSet<ObjectId> {
    const CONTACTS: [Callback; 6] = [
        Callback::OnCollisionEnter,
        Callback::OnCollisionStay,
        Callback::OnCollisionExit,
        Callback::OnTriggerEnter,
        Callback::OnTriggerStay,
        Callback::OnTriggerExit,
    ];
    CONTACTS.into_iter().flat_map(|callback| survey.objects_with(callback)).collect()
}

pub(super) fn trail(entry: &Entry, hierarchy: &Hierarchy) -> Trail {
    let mut family = successors(Some(entry), |it| it.parent.map(|id| hierarchy.get(id)));
    let walks = family.any(|it| {
        let components = &it.object.components;
        components.character().is_some() || components.nav_mesh_agent.is_some()
    });
    let flags = match entry.object.components.collider.as_ref().and_then(|it| it.meets_static) {
        Some(true) => TrailFlags::MEETS_STATIC,
        None if !walks => TrailFlags::STRIKES_STATIC,
        _ => TrailFlags::empty(),
    };
    Trail { flags, ..Zeroable::zeroed() }
}

/// How many contacts to make room for. A small scene gets one for every pair that there could be.
/// `bounds` are those of the colliders, and there is a trail for each dynamic one.
pub(super) fn capacity(
    colliders: &[Collider],
    bounds: &[Bounds],
    trails: &[Trail],
    hierarchy: &Hierarchy,
) -> usize {
    let listens = |index: &usize| colliders[*index].flags.contains(Flags::LISTENS);
    let is_placed = |index: &usize| hierarchy.get(colliders[*index].object).pool_root.is_none();
    let listening = (0..trails.len()).filter(listens).count();
    let possible = listening * (colliders.len() - listening) + listening * (listening - 1) / 2;

    let nodes = tree::by_halves(bounds);
    let mut room = SPARE + SPARE_FOR_EACH * trails.len();
    for own in (0..trails.len()).filter(listens).filter(is_placed) {
        if room >= possible.min(MOST_CONTACTS) {
            break;
        }
        let is_standing = colliders[own].flags.contains(Flags::TRIGGER)
            && !trails[own].flags.contains(TrailFlags::MEETS_STATIC);
        let counts = |other: &usize| match *other < trails.len() {
            true => is_placed(other) && (*other > own || !listens(other)),
            false => !is_standing || colliders[*other].flags.contains(Flags::TRIGGER),
        };
        let near = bounds[own].shrunk(-2.0 * CONTACT_MARGIN.to_num::<f32>());
        room += tree::overlapping(&nodes, near).filter(counts).count();
    }
    room.min(possible).clamp(1, MOST_CONTACTS)
}
