//! Camera zones.

use std::collections::HashSet;

use greybox_pack::ObjectId;
use greybox_players::records::{CameraRig, CameraZone, RigMode};

use super::fields::ZoneMode;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::fixed;
use crate::scene::hierarchy::Hierarchy;

pub(crate) fn bake(hierarchy: &Hierarchy, diagnostics: &mut Diagnostics) -> Vec<CameraZone> {
    let mut zones = Vec::new();
    for (entry, zone) in hierarchy.with(|it| &it.camera_zone) {
        let [camera, target] = [&zone.camera, &zone.target].map(|reference| {
            let found =
                reference.as_ref().map(|it| hierarchy.find_from(entry, it, "object", |_| true));
            found.and_then(|it| diagnostics.take(it)).map_or(ObjectId::NONE, |it| it.id)
        });
        let length = |own: Option<f32>| own.map_or(CameraZone::RIGS_OWN, fixed::number);
        zones.push(CameraZone {
            object: entry.id,
            enabled: zone.enabled.into(),
            mode: match zone.mode {
                ZoneMode::Fixed => RigMode::FIXED,
                ZoneMode::Follow => RigMode::FOLLOW,
                ZoneMode::Orbit => RigMode::ORBIT,
            },
            priority: zone.priority as i16,
            camera,
            target,
            half_size: fixed::vector(zone.size / 2.0),
            blend_time: fixed::number(if zone.cut_on_enter { 0.0 } else { zone.blend_time }),
            distance: length(zone.distance),
            height: length(zone.height),
            tracks: zone.look_at_target.into(),
            padding: 0,
        });
    }
    zones
}

/// The zones' cameras that no rig moves.
pub(crate) fn lent_cameras(zones: &[CameraZone], rigs: &[CameraRig]) -> HashSet<ObjectId> {
    let cameras = zones.iter().map(|zone| zone.camera);
    cameras.filter(|&camera| !rigs.iter().any(|rig| rig.camera == camera)).collect()
}

pub(crate) fn check_rigs(hierarchy: &Hierarchy, rigs: &[CameraRig], diagnostics: &mut Diagnostics) {
    if let Some((_, zone)) = hierarchy.with(|it| &it.camera_zone).next()
        && rigs.is_empty()
    {
        let problem =
            Diagnostic::error("the scene has camera zones, but no camera_rig to obey them")
                .cure("add a third_person_controller to the player, or a camera_rig");
        diagnostics.push(problem.at(&zone.span));
    }
}
