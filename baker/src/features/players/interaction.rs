//! Interaction rays and what they find.

use std::collections::HashSet;

use greybox_pack::bytecode::Name;
use greybox_pack::collider::ColliderId;
use greybox_pack::object::ObjectId;
use greybox_pack::player::{self as records, InteractableFlags as Flags};

use super::fields::{CastMode, Interactable, InteractionRay};
use super::player;
use crate::diagnostic::{Diagnostic, Spanned};
use crate::features::physics::Placed;
use crate::fixed;
use crate::pipeline::Bake;
use crate::scene::hierarchy::{Entry, Hierarchy};

/// This follows the rigs, since a ray on a rig's camera belongs to the rig's target.
pub fn bake(bake: &mut Bake, colliders: &[Placed]) {
    let hierarchy = bake.hierarchy;
    for (entry, ray) in hierarchy.with(|it| &it.interaction_ray) {
        add_ray(entry, Some(ray), bake);
    }
    let targets: HashSet<_> = bake.sections.rays.iter().map(|it| it.target).collect();
    for entry in hierarchy.entries() {
        let written = entry.object.components.interactable.as_deref();
        if written.is_some() || targets.contains(&entry.id) {
            add_interactable(entry, written.unwrap_or(&Interactable::default()), colliders, bake);
        }
    }
    let Some((_, first)) = hierarchy.with(|it| &it.interactable).next() else { return };
    for entry in hierarchy.entries().iter().filter(|it| it.object.components.is_player()) {
        if !bake.sections.rays.iter().any(|it| it.user == entry.id) {
            add_ray(entry, None, bake);
        }
    }
    bake.sections.rays.sort_by_key(|it| it.object);
    if bake.sections.rays.is_empty() {
        let problem = Diagnostic::warning("nothing in the scene can use this interactable")
            .cure("add a player, or an interaction_ray");
        bake.diagnostics.push(problem.at(&first.span));
    }
}

/// Every text that a prompt can show as the scene starts.
pub fn prompts(hierarchy: &Hierarchy) -> Vec<Spanned<String>> {
    let own: Vec<_> = hierarchy.with(|it| &it.interactable).map(|it| it.1.prompt.clone()).collect();
    let usual = own.contains(&None).then(|| InteractionRay::default().prompt);
    let of_rays = hierarchy.with(|it| &it.interaction_ray).map(|it| it.1.prompt.clone());
    own.into_iter().flatten().chain(of_rays).chain(usual).collect()
}

/// The player that the object is, is below, or is the camera of; or else the object itself.
fn user<'h>(entry: &Entry, bake: &Bake<'h>) -> &'h Entry<'h> {
    let hierarchy = bake.hierarchy;
    let followed = |id| bake.sections.rigs.iter().find(|it| it.camera == id)?.target.some();
    let lineage = std::iter::successors(Some(entry.id), |&id| hierarchy.get(id).parent);
    let mut candidates = lineage.flat_map(|id| [Some(id), followed(id)]).flatten();
    let player = candidates.find(|&id| hierarchy.get(id).object.components.is_player());
    hierarchy.get(player.unwrap_or(entry.id))
}

fn add_ray(entry: &Entry, written: Option<&InteractionRay>, bake: &mut Bake) {
    let reachless = InteractionRay { distance: 0.0, ..InteractionRay::default() };
    let (ray, user, hierarchy) = (written.unwrap_or(&reachless), user(entry, bake), bake.hierarchy);
    let input = user.object.components.input();
    let holder = hierarchy.get(entry.id);
    let target = ray.target.as_ref().map(|it| hierarchy.find_from(holder, it, "object", |_| true));
    let record = records::InteractionRay {
        object: entry.id,
        enabled: ray.enabled.into(),
        user: user.id,
        port: input.pad as u16 - 1,
        target: target.and_then(|it| bake.diagnostics.take(it)).map_or(ObjectId::NONE, |it| it.id),
        needs_sight: ray.require_line_of_sight.into(),
        distance: fixed::number(ray.distance),
        radius: fixed::number(if ray.cast_mode == CastMode::Sphere { ray.radius } else { 0.0 }),
        prompt: bake.names.intern(&ray.prompt.value),
        function: bake.names.intern(&ray.function_name.value),
        buttons: player::buttons(&input.interact_button, bake),
        age: u16::MAX,
        focus: ObjectId::NONE,
        used: ObjectId::NONE,
    };
    bake.sections.rays.push(record);
}

fn add_interactable(entry: &Entry, it: &Interactable, colliders: &[Placed], bake: &mut Bake) {
    let mut flags = Flags::empty();
    flags.set(Flags::ENABLED, it.enabled);
    flags.set(Flags::REPEATABLE, it.repeatable);
    flags.set(Flags::OWN_PROMPT, it.prompt.is_some());
    flags.set(Flags::OWN_FUNCTION, it.function_name.is_some());
    let [prompt, function, canvas] = [&it.prompt, &it.function_name, &it.prompt_canvas]
        .map(|text| text.as_ref().map_or(Name::EMPTY, |text| bake.names.intern(&text.value)));
    let key = |it: &Placed| (it.is_static(), it.object);
    let find = |is_static| colliders.binary_search_by_key(&(is_static, entry.id), key).ok();
    let collider = find(false).or_else(|| find(true));
    bake.sections.interactables.push(records::Interactable {
        object: entry.id,
        flags,
        function,
        buttons: it.button.buttons(),
        canvas,
        prompt,
        radius: fixed::number(it.radius),
        collider: collider.map_or(ColliderId::NONE, |index| ColliderId(index as u16)),
        padding: 0,
        cooldown: (it.cooldown * bake.ticks_per_second).round() as u32,
        wait: 0,
    });
}

/// After the scripts: warns of a function that using something would call in vain. `defines` says
/// whether a script of an object has a function.
pub fn check_functions(bake: &mut Bake, defines: &dyn Fn(&Bake, ObjectId, &str) -> bool) {
    let hierarchy = bake.hierarchy;
    let mut of_rays: Vec<_> =
        hierarchy.with(|it| &it.interaction_ray).map(|it| it.1.function_name.clone()).collect();
    if of_rays.is_empty() {
        of_rays.push(InteractionRay::default().function_name);
    }
    for (entry, it) in hierarchy.with(|it| &it.interactable) {
        let wanted = it.function_name.as_ref().map_or(&of_rays[..], std::slice::from_ref);
        if !wanted.iter().any(|name| defines(bake, entry.id, name)) {
            let (object, name) = (&entry.object.name, &wanted[0].value);
            let problem = Diagnostic::warning(format!(
                "no script of \"{object}\" has a function named \"{name}\""
            ))
            .cure(format!("define `function {name}(self, player)`, without `local`"));
            bake.diagnostics
                .push(problem.at(it.function_name.as_ref().map_or(&it.span, |it| &it.span)));
        }
    }
}
