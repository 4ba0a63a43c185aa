//! Interaction rays and what they find.

use std::collections::HashSet;

use glam::Vec3;
use greybox_bytecode::Name;
use greybox_pack::ObjectId;
use greybox_physics::records::collider::ColliderId;
use greybox_players::records::{self as records, CameraRig, InteractableFlags as Flags};

use super::fields::{CastMode, Interactable, InteractionRay};
use super::{Placed, player};
use crate::diagnostic::{Diagnostic, Diagnostics, Spanned};
use crate::features::scenery;
use crate::features::scripting::Survey;
use crate::fixed;
use crate::geometry::Bounds;
use crate::import::Importer;
use crate::lua::Names;
use crate::scene::Context;
use crate::scene::hierarchy::{Entry, Hierarchy};

/// The rays and the interactables. A ray on the camera of one of `rigs` belongs to that rig's target.
pub(crate) fn bake(
    context: Context,
    rigs: &[CameraRig],
    colliders: &[Placed],
    importer: &mut Importer,
    names: &mut Names,
    diagnostics: &mut Diagnostics,
) -> (Vec<records::InteractionRay>, Vec<records::Interactable>) {
    let hierarchy = context.hierarchy;
    let (mut rays, mut interactables) = (Vec::new(), Vec::new());
    for (entry, written) in hierarchy.with(|it| &it.interaction_ray) {
        rays.push(ray(entry, written, rigs, context, names, diagnostics));
    }
    let targets: HashSet<_> = rays.iter().map(|it| it.target).collect();
    let usual = Interactable::default();
    for entry in hierarchy.entries() {
        let written = entry.object.components.interactable.as_deref();
        if written.is_some() || targets.contains(&entry.id) {
            interactables.push(interactable(
                entry,
                written.unwrap_or(&usual),
                outline(scenery::drawn_bounds(entry, hierarchy, importer, diagnostics)),
                colliders,
                context,
                names,
            ));
        }
    }
    let Some((_, first)) = hierarchy.with(|it| &it.interactable).next() else {
        return (rays, interactables);
    };
    let reachless = InteractionRay { distance: 0.0, ..InteractionRay::default() };
    for entry in hierarchy.entries().iter().filter(|it| it.object.components.is_player()) {
        if !rays.iter().any(|it| it.user == entry.id) {
            rays.push(ray(entry, &reachless, rigs, context, names, diagnostics));
        }
    }
    rays.sort_by_key(|it| it.object);
    if rays.is_empty() {
        let problem = Diagnostic::warning("nothing in the scene can use this interactable")
            .cure("add a player, or an interaction_ray");
        diagnostics.push(problem.at(&first.span));
    }
    (rays, interactables)
}

/// What tells the player that something can be used.
pub(crate) struct Prompts {
    /// Whether the scene has anything to use.
    pub are_needed: bool,
    /// Every text that a prompt can show as the scene starts.
    pub texts: Vec<Spanned<String>>,
    /// The canvases that show prompts in place of the built-in one.
    pub canvases: Vec<Spanned<String>>,
}

impl Prompts {
    pub(super) fn new(hierarchy: &Hierarchy, are_needed: bool) -> Self {
        let interactables = || hierarchy.with(|it| &it.interactable).map(|it| it.1);
        let own: Vec<_> = interactables().map(|it| it.prompt.clone()).collect();
        let usual = own.contains(&None).then(|| InteractionRay::default().prompt);
        let of_rays = hierarchy.with(|it| &it.interaction_ray).map(|it| it.1.prompt.clone());
        let canvases = interactables().filter_map(|it| it.prompt_canvas.clone());
        Self {
            are_needed,
            texts: own.into_iter().flatten().chain(of_rays).chain(usual).collect(),
            canvases: canvases.filter(|name| !name.is_empty()).collect(),
        }
    }
}

/// The player that the object is, is below, or is the camera of; or else the object itself.
fn user<'h>(entry: &Entry, rigs: &[CameraRig], hierarchy: &'h Hierarchy<'h>) -> &'h Entry<'h> {
    let followed = |id| rigs.iter().find(|it| it.camera == id)?.target.some();
    let lineage = std::iter::successors(Some(entry.id), |&id| hierarchy.get(id).parent);
    let mut candidates = lineage.flat_map(|id| [Some(id), followed(id)]).flatten();
    let player = candidates.find(|&id| hierarchy.get(id).object.components.is_player());
    hierarchy.get(player.unwrap_or(entry.id))
}

fn ray(
    entry: &Entry,
    ray: &InteractionRay,
    rigs: &[CameraRig],
    context: Context,
    names: &mut Names,
    diagnostics: &mut Diagnostics,
) -> records::InteractionRay {
    let hierarchy = context.hierarchy;
    let user = user(entry, rigs, hierarchy);
    let input = user.object.components.input();
    let holder = hierarchy.get(entry.id);
    let target = ray.target.as_ref().map(|it| hierarchy.find_from(holder, it, "object", |_| true));
    records::InteractionRay {
        object: entry.id,
        enabled: ray.enabled.into(),
        user: user.id,
        port: input.pad as u16 - 1,
        target: target.and_then(|it| diagnostics.take(it)).map_or(ObjectId::NONE, |it| it.id),
        needs_sight: ray.require_line_of_sight.into(),
        distance: fixed::number(ray.distance),
        radius: fixed::number(if ray.cast_mode == CastMode::Sphere { ray.radius } else { 0.0 }),
        prompt: names.intern(&ray.prompt.value),
        function: names.intern(&ray.function_name.value),
        buttons: player::buttons(&input.interact_button, context.actions, diagnostics),
        age: u16::MAX,
        focus: ObjectId::NONE,
        used: ObjectId::NONE,
    }
}

/// Something that is not drawn stands a little above its origin, which may be in the ground.
fn outline(drawn: Option<Bounds>) -> records::Outline {
    const UNSEEN_HEIGHT: f32 = 0.25;
    let bounds = drawn.unwrap_or(Bounds { min: Vec3::ZERO, max: Vec3::Y * UNSEEN_HEIGHT });
    records::Outline {
        center: fixed::vector(bounds.center()),
        half_size: fixed::vector(bounds.size() / 2.0),
        offset: fixed::number(bounds.center().length()),
    }
}

fn interactable(
    entry: &Entry,
    it: &Interactable,
    outline: records::Outline,
    colliders: &[Placed],
    context: Context,
    names: &mut Names,
) -> records::Interactable {
    let mut flags = Flags::empty();
    flags.set(Flags::ENABLED, it.enabled);
    flags.set(Flags::REPEATABLE, it.repeatable);
    flags.set(Flags::OWN_PROMPT, it.prompt.is_some());
    flags.set(Flags::OWN_FUNCTION, it.function_name.is_some());
    let [prompt, function, canvas] = [&it.prompt, &it.function_name, &it.prompt_canvas]
        .map(|text| text.as_ref().map_or(Name::EMPTY, |text| names.intern(&text.value)));
    let key = |it: &Placed| (it.is_static(), it.object);
    let find = |is_static| colliders.binary_search_by_key(&(is_static, entry.id), key).ok();
    let collider = find(false).or_else(|| find(true));
    records::Interactable {
        object: entry.id,
        flags,
        function,
        buttons: it.button.buttons(),
        canvas,
        prompt,
        radius: fixed::number(it.radius),
        outline,
        collider: collider.map_or(ColliderId::NONE, |index| ColliderId(index as u16)),
        padding: 0,
        cooldown: (it.cooldown * context.ticks_per_second).round() as u32,
        wait: 0,
    }
}

/// Warns of a function that using something would call in vain.
pub(crate) fn check_functions(
    hierarchy: &Hierarchy,
    survey: &Survey,
    diagnostics: &mut Diagnostics,
) {
    let mut of_rays: Vec<_> =
        hierarchy.with(|it| &it.interaction_ray).map(|it| it.1.function_name.clone()).collect();
    if of_rays.is_empty() {
        of_rays.push(InteractionRay::default().function_name);
    }
    for (entry, it) in hierarchy.with(|it| &it.interactable) {
        let wanted = it.function_name.as_ref().map_or(&of_rays[..], std::slice::from_ref);
        if !wanted.iter().any(|name| survey.may_define(entry.id, name)) {
            let (object, name) = (&entry.object.name, &wanted[0].value);
            let problem = Diagnostic::warning(format!(
                "no script of \"{object}\" has a function named \"{name}\""
            ))
            .cure(format!("define `function {name}(self, player)`, without `local`"));
            diagnostics.push(problem.at(it.function_name.as_ref().map_or(&it.span, |it| &it.span)));
        }
    }
}
