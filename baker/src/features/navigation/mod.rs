//! Surfaces for agents: colliders are cut into `columns`, whose tops become `cells`, which merge
//! into `regions`.

mod agent;
mod cells;
mod columns;
pub(crate) mod fields;
mod regions;
mod surface;

use std::collections::HashMap;

use bytemuck::Zeroable;
use greybox_pack::collider::ColliderFlags;
use greybox_pack::navigation::{Door, Link, NavigationSettings};
use serde_json::json;

use self::fields::ModifierType;
use self::surface::Plan;
use crate::diagnostic::Diagnostic;
use crate::features::physics::{Placed, Solid};
use crate::pipeline::Bake;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// It has no modifier.
    Plain,
    Obstacle,
    Walkable,
    Platform,
    WalkOff,
    Door(u8),
}

struct Source<'a> {
    solid: &'a Solid,
    role: Role,
}

pub fn bake(bake: &mut Bake, colliders: &[Placed]) {
    let sources = sources(bake, colliders);
    let plans: Vec<_> = bake
        .hierarchy
        .with(|it| &it.nav_mesh_surface)
        .map(|(entry, it)| bake.diagnostics.take(Plan::new(entry, it, &sources)))
        .collect();
    let Some(plans) = plans.into_iter().collect::<Option<Vec<_>>>() else { return };
    let mut homes = vec![Vec::new(); plans.len()];
    agent::bake(bake, &plans, &mut homes);
    plans.iter().zip(homes).for_each(|(plan, homes)| plan.write(&homes, bake));
    if !plans.is_empty() {
        let sections = &mut bake.sections;
        sections
            .navigation
            .push(NavigationSettings { search_cycles: bake.file.scene.path_search_cycles as i32 });
        sections.nav_visits.resize(sections.nav_regions.len(), Zeroable::zeroed());
        sections.nav_queue.resize(sections.nav_links.len() + 1, 0);
        let figures = json!({"regions": sections.nav_regions.len(), "links": sections.nav_links.len(), "agents": sections.agents.len()});
        bake.report.insert("navigation".into(), figures);
    }
}

/// Also writes the doors.
fn sources<'c>(bake: &mut Bake, colliders: &'c [Placed]) -> Vec<Source<'c>> {
    let mut sources = Vec::new();
    for it in colliders.iter().filter(|it| {
        it.flags & (ColliderFlags::LIVE | ColliderFlags::TRIGGER) == ColliderFlags::LIVE
    }) {
        if bake.hierarchy.get(it.object).object.components.navigation_modifier.is_none() {
            sources.push(Source { solid: &it.solid, role: Role::Plain });
        }
    }
    let by_object: HashMap<_, _> = colliders.iter().map(|it| (it.object, it)).collect();
    for (entry, modifier) in bake.hierarchy.with(|it| &it.navigation_modifier) {
        let mut fail = |problem: &str, cure: &str| {
            bake.diagnostics.push(
                Diagnostic::error(format!("\"{}\" {problem}", entry.object.name))
                    .at(&modifier.span)
                    .cure(cure),
            );
        };
        let Some(collider) = by_object.get(&entry.id) else {
            fail("has no collider to modify", "add one");
            continue;
        };
        let (is_trigger, doors) =
            (collider.flags.contains(ColliderFlags::TRIGGER), &mut bake.sections.nav_doors);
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
    sources
}
