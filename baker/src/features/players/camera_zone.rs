//! Camera zones.

use greybox_pack::object::ObjectId;
use greybox_pack::player::{CameraZone, RigMode};

use super::fields::ZoneMode;
use crate::diagnostic::Diagnostic;
use crate::fixed;
use crate::pipeline::Bake;

pub fn bake(bake: &mut Bake) {
    let hierarchy = bake.hierarchy;
    for (entry, zone) in hierarchy.with(|it| &it.camera_zone) {
        let [camera, target] = [&zone.camera, &zone.target].map(|reference| {
            let found =
                reference.as_ref().map(|it| hierarchy.find_from(entry, it, "object", |_| true));
            found.and_then(|it| bake.diagnostics.take(it)).map_or(ObjectId::NONE, |it| it.id)
        });
        let length = |own: Option<f32>| own.map_or(CameraZone::RIGS_OWN, fixed::number);
        bake.sections.zones.push(CameraZone {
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
}

/// After the rigs: a zone's camera shows only through one of them.
pub fn hand_over_cameras(bake: &mut Bake) {
    let sections = &mut bake.sections;
    for camera in &mut sections.cameras {
        let is_lens = sections.zones.iter().any(|it| it.camera == camera.object);
        if is_lens && !sections.rigs.iter().any(|it| it.camera == camera.object) {
            camera.enabled = false.into();
        }
    }
    if let Some((_, zone)) = bake.hierarchy.with(|it| &it.camera_zone).next()
        && sections.rigs.is_empty()
    {
        let problem =
            Diagnostic::error("the scene has camera zones, but no camera_rig to obey them")
                .cure("add a third_person_controller to the player, or a camera_rig");
        bake.diagnostics.push(problem.at(&zone.span));
    }
}
