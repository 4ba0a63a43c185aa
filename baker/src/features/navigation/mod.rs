//! Surfaces for agents: colliders are cut into `columns`, whose tops become `cells`, which merge
//! into `regions`.

mod agent;
mod cells;
mod columns;
pub(crate) mod fields;
mod outline;
mod regions;
mod surface;

use std::collections::HashMap;

use bytemuck::Zeroable;
use greybox_navigation::records::{Door, Link, NavigationSections, NavigationSettings};
use greybox_physics::records::collider::ColliderFlags;
use serde::Serialize;

use self::agent::Agents;
use self::fields::ModifierType;
pub(crate) use self::outline::outline;
use self::surface::Plan;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::features::physics::{Placed, Solid};
use crate::fit::Ledger;
use crate::scene::Context;
use crate::scene::hierarchy::Hierarchy;
use crate::storage::{Growing, total_bytes};

/// What to do about a section that has too many records.
pub(crate) const FEWER_RECORDS: &str =
    "give its nav_mesh_surface a smaller \"size\", or set \"prune_islands\"";

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
enum Role {
    /// It has no modifier.
    Plain,
    Obstacle,
    Walkable,
    Platform,
    WalkOff,
    Door(u8),
}

#[derive(Serialize)]
struct Source<'a> {
    solid: &'a Solid,
    role: Role,
}

#[derive(Default)]
pub(crate) struct Navigation {
    pub sections: NavigationSections<Growing>,
    pub ram: Ledger,
    /// `None` if the scene has no surface.
    pub figures: Option<Figures>,
}

#[derive(Serialize)]
pub(crate) struct Figures {
    regions: usize,
    links: usize,
    agents: usize,
}

pub(crate) fn bake(
    context: Context,
    colliders: &[Placed],
    diagnostics: &mut Diagnostics,
) -> Navigation {
    let (sources, nav_doors) = sources(context.hierarchy, colliders, diagnostics);
    let surfaces = context.hierarchy.with(|it| &it.nav_mesh_surface);
    let plans: Vec<_> = surfaces
        .map(|(entry, it)| diagnostics.take(Plan::new(entry, it, &sources, context.cache)))
        .collect();
    let Some(plans) = plans.into_iter().collect::<Option<Vec<_>>>() else {
        return Navigation::default();
    };
    let Agents { agents, ai_behaviours, patrol_stops, homes } =
        agent::bake(context, &plans, diagnostics);
    let mut sections = NavigationSections::<Growing> {
        nav_doors,
        agents,
        ai_behaviours,
        patrol_stops,
        ..Default::default()
    };
    for (plan, homes) in plans.iter().zip(homes) {
        plan.write(&homes, &mut sections, diagnostics);
    }
    let mut figures = None;
    if !plans.is_empty() {
        let (regions, links) = (sections.nav_regions.len(), sections.nav_links.len());
        let search_cycles = context.file.scene.path_search_cycles as i32;
        let patience = context.ticks_per_second as u32;
        sections.navigation.push(NavigationSettings { search_cycles, patience });
        sections.nav_visits.resize(regions, Zeroable::zeroed());
        sections.nav_queue.resize(links + 1, 0);
        // A path has its two ends, and on entering a region a corner, or two for a drop.
        let drops = sections.nav_links.iter().filter(|it| it.edges[0] != it.edges[1]).count();
        sections.nav_corners.resize(2 + regions + drops.min(regions), Zeroable::zeroed());
        figures = Some(Figures { regions, links, agents: sections.agents.len() });
    }
    let ram = Ledger::of("the nav_mesh_surface and its agents", total_bytes(sections.bytes()));
    Navigation { sections, ram, figures }
}

/// The colliders that the surfaces are made from, and a record for each of them that is a door.
fn sources<'c>(
    hierarchy: &Hierarchy,
    colliders: &'c [Placed],
    diagnostics: &mut Diagnostics,
) -> (Vec<Source<'c>>, Vec<Door>) {
    let (mut sources, mut doors) = (Vec::new(), Vec::new());
    for it in colliders.iter().filter(|it| {
        it.flags & (ColliderFlags::LIVE | ColliderFlags::TRIGGER) == ColliderFlags::LIVE
    }) {
        if hierarchy.get(it.object).object.components.navigation_modifier.is_none() {
            sources.push(Source { solid: &it.solid, role: Role::Plain });
        }
    }
    let by_object: HashMap<_, _> = colliders.iter().map(|it| (it.object, it)).collect();
    for (entry, modifier) in hierarchy.with(|it| &it.navigation_modifier) {
        let mut fail = |problem: &str, cure: &str| {
            diagnostics.push(
                Diagnostic::error(format!("\"{}\" {problem}", entry.object.name))
                    .at(&modifier.span)
                    .cure(cure),
            );
        };
        let Some(collider) = by_object.get(&entry.id) else {
            fail("has no collider to modify", "add one");
            continue;
        };
        let is_trigger = collider.flags.contains(ColliderFlags::TRIGGER);
        let role = match modifier.r#type {
            ModifierType::Ignore => continue,
            _ if entry.pool_root.is_some() => {
                Err(("is in a pool, and surfaces are baked", "place it in the scene"))
            }
            ModifierType::Obstacle => Ok(Role::Obstacle),
            ModifierType::Walkable | ModifierType::Platform if is_trigger => {
                Err(("is a trigger, which cannot be stood on", "make its collider solid"))
            }
            ModifierType::Walkable => Ok(Role::Walkable),
            ModifierType::Platform => Ok(Role::Platform),
            ModifierType::WalkOff if is_trigger => Ok(Role::WalkOff),
            ModifierType::WalkOff => Err((
                "is a walk_off, so it must be a trigger",
                "add \"is_trigger\": true to its collider",
            )),
            ModifierType::Door if doors.len() == usize::from(Link::NO_DOOR) => {
                Err(("is one door too many", "a scene may have 255"))
            }
            ModifierType::Door => {
                let is_closed = modifier.blocked.into();
                doors.push(Door {
                    object: entry.id,
                    is_closed,
                    blocks: is_closed & u8::from(entry.is_active),
                });
                Ok(Role::Door(doors.len() as u8 - 1))
            }
        };
        match role {
            Ok(role) => sources.push(Source { solid: &collider.solid, role }),
            Err((problem, cure)) => fail(problem, cure),
        }
    }
    (sources, doors)
}
