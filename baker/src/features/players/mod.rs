//! Players, their cameras, and the things that they use.

mod camera_rig;
mod camera_zone;
pub(crate) mod fields;
mod interaction;
mod player;
mod spawn_point;

use std::collections::HashSet;

use greybox_pack::ObjectId;
use greybox_players::records::PlayersSections;

pub(crate) use self::camera_rig::with_cameras;
pub(crate) use self::interaction::Prompts;
pub(crate) use self::spawn_point::known_names;
use crate::diagnostic::Diagnostics;
use crate::features::physics::Placed;
use crate::features::scripting::Survey;
use crate::import::Importer;
use crate::lua::Names;
use crate::scene::Context;
use crate::storage::Growing;

pub(crate) struct Players {
    pub sections: PlayersSections<Growing>,
    /// The cameras of zones, which show only through a rig's.
    pub lent_cameras: HashSet<ObjectId>,
    pub prompts: Prompts,
}

pub(crate) fn bake(
    context: Context,
    colliders: &[Placed],
    survey: &Survey,
    importer: &mut Importer,
    names: &mut Names,
    diagnostics: &mut Diagnostics,
) -> Players {
    let hierarchy = context.hierarchy;
    let players = player::bake(context, diagnostics);
    let spawn_points = spawn_point::bake(hierarchy, diagnostics);
    let zones = camera_zone::bake(hierarchy, diagnostics);
    let rigs = camera_rig::bake(context, &zones, diagnostics);
    camera_zone::check_rigs(hierarchy, &rigs, diagnostics);
    let (rays, interactables) =
        interaction::bake(context, &rigs, colliders, importer, names, diagnostics);
    interaction::check_functions(hierarchy, survey, diagnostics);
    Players {
        lent_cameras: camera_zone::lent_cameras(&zones, &rigs),
        prompts: Prompts::new(hierarchy, !interactables.is_empty()),
        sections: PlayersSections { players, rigs, zones, rays, interactables, spawn_points },
    }
}
