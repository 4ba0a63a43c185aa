//! Camera rigs: those that are written, and those that players' controllers bring.

use bytemuck::Zeroable;
use glam::{EulerRot, Quat};
use greybox_pack::ObjectId;
use greybox_pack::math::Angle;
use greybox_players::records::{self as records, CameraZone, RigFlags, Shot};

use super::fields::{CameraRig, PlayerScheme, RigMode, ThirdPersonController};
use super::player;
use crate::diagnostic::{Diagnostic, Diagnostics, Span, Spanned};
use crate::document::{Camera, Object};
use crate::features::{Components, Scene};
use crate::fixed;
use crate::scene::hierarchy::{Entry, Hierarchy};
use crate::scene::{Context, map_objects, written_objects};

/// Metres from a character's eyes to the top of its head, as a share of its height.
const FOREHEAD: f32 = 1.0 / 9.0;
/// The share of a character's height that a camera behind it looks at.
const SHOULDERS: f32 = 0.75;
const THIRD_PERSON_LAG: f32 = 0.12;

/// The scene with cameras that its rigs can move. Cameras become dynamic, a player's own moves to a
/// child, and in a scene with none but the zones' the players get one.
pub(crate) fn with_cameras(scene: Scene) -> Scene {
    let (mut has_rig, mut cameras, mut of_zones) = (false, Vec::new(), Vec::new());
    for Object { name, components, .. } in written_objects(&scene) {
        has_rig |= components.camera_rig.is_some() || components.has_controller();
        cameras.extend(components.camera.iter().filter(|it| it.enabled).map(|_| name));
        of_zones.extend(components.camera_zone.as_ref().and_then(|zone| zone.camera.as_ref()));
    }
    let is_of_zone = |name: &str| of_zones.iter().any(|it| it.0.rsplit('/').next() == Some(name));
    let has_camera = cameras.iter().any(|name| !is_of_zone(name));
    if !has_rig {
        return scene;
    }
    map_objects(scene, |object| {
        let components = &mut object.components;
        let wanted = (!has_camera && components.has_controller()).then(|| Camera::default().into());
        if components.is_player()
            && let Some(camera) = components.camera.take().or(wanted)
        {
            let span = camera.span.clone();
            let components = Box::new(Components { camera: Some(camera), ..Components::default() });
            let value = Object { name: "Camera".into(), components, ..Object::default() };
            object.children.0.push(Spanned { value, span });
        } else if components.camera.is_some() {
            object.r#static.get_or_insert(false.into());
        }
    })
}

/// The cameras of `zones` are not for rigs to take.
pub(crate) fn bake(
    context: Context,
    zones: &[CameraZone],
    diagnostics: &mut Diagnostics,
) -> Vec<records::CameraRig> {
    let hierarchy = context.hierarchy;
    let mut rigs = Vec::new();
    for (entry, rig) in hierarchy.with(|it| &it.camera_rig) {
        let made =
            record(entry, rig, &rig.span, context, Taken { zones, rigs: &rigs }, diagnostics);
        rigs.extend(diagnostics.take(made));
    }
    for entry in hierarchy.entries().iter().filter(|it| it.object.components.has_controller()) {
        let taken = Taken { zones, rigs: &rigs };
        let is_followed = rigs.iter().any(|it| it.target == entry.id);
        // A second player shares the first one's view, unless it has a camera below it.
        let has_camera = choose_camera(entry, entry, hierarchy, taken).is_some() || rigs.is_empty();
        if !is_followed && has_camera && entry.object.components.camera_rig.is_none() {
            let made = record(
                entry,
                &CameraRig::default(),
                &entry.object.span,
                context,
                taken,
                diagnostics,
            );
            rigs.extend(diagnostics.take(made));
        }
    }
    rigs.sort_by_key(|it| it.object);
    rigs
}

/// What has a camera already.
#[derive(Clone, Copy)]
struct Taken<'t> {
    zones: &'t [CameraZone],
    rigs: &'t [records::CameraRig],
}

fn is_within(entry: &Entry, ancestor: &Entry, hierarchy: &Hierarchy) -> bool {
    std::iter::successors(Some(entry.id), |&id| hierarchy.get(id).parent)
        .any(|id| id == ancestor.id)
}

fn choose_target<'h>(
    holder: &'h Entry<'h>,
    rig: &CameraRig,
    hierarchy: &'h Hierarchy<'h>,
) -> Result<Option<&'h Entry<'h>>, Diagnostic> {
    if let Some(target) = &rig.target {
        return hierarchy.find_from(holder, target, "object", |_| true).map(Some);
    }
    let is_player = |it: &&Entry| it.object.components.is_player();
    let mut lineage = std::iter::successors(Some(holder), |it| Some(hierarchy.get(it.parent?)));
    let first = hierarchy.entries().iter().filter(|it| it.pool_root.is_none()).find(is_player);
    let own = Some(holder).filter(|it| it.object.components.camera.is_none());
    Ok(lineage.find(is_player).or(first).or(own))
}

/// The holder's own, one below the holder or the target, or the first that is free to show.
fn choose_camera<'h>(
    holder: &Entry,
    target: &Entry,
    hierarchy: &'h Hierarchy<'h>,
    taken: Taken,
) -> Option<&'h Entry<'h>> {
    let is_lens = |id| taken.zones.iter().any(|it| it.camera == id) && id != holder.id;
    let cameras = || {
        let unused = hierarchy.with(|it| &it.camera).filter(|it| !is_lens(it.0.id));
        unused.map(|(entry, camera)| (entry, camera.enabled))
    };
    let below = |ancestor| cameras().find(|(it, _)| is_within(it, ancestor, hierarchy));
    let is_free = |it: &Entry| {
        it.pool_root.is_none()
            && it.object.components.camera_rig.is_none()
            && !taken.rigs.iter().any(|rig| rig.camera == it.id)
    };
    let showing = || cameras().find(|&(it, enabled)| enabled && it.is_active && is_free(it));
    below(holder).or_else(|| below(target)).or_else(showing).map(|it| it.0)
}

fn record(
    holder: &Entry,
    rig: &CameraRig,
    span: &Span,
    Context { hierarchy, actions, .. }: Context,
    taken: Taken,
    diagnostics: &mut Diagnostics,
) -> Result<records::CameraRig, Diagnostic> {
    let holder = hierarchy.get(holder.id);
    let fail = |problem: String, cure: &str| Diagnostic::error(problem).at(span).cure(cure);
    let name = &holder.object.name;
    let target = choose_target(holder, rig, hierarchy)?;
    let camera = match &rig.camera {
        Some(camera) => {
            // A player's camera has moved to a child.
            let owner = hierarchy
                .find_from(holder, camera, "camera", |it| it.camera.is_some() || it.is_player())?;
            hierarchy
                .with(|it| &it.camera)
                .map(|it| it.0)
                .find(|it| is_within(it, owner, hierarchy))
        }
        None => choose_camera(holder, target.unwrap_or(holder), hierarchy, taken),
    };
    let camera = camera.ok_or_else(|| {
        fail(
            format!("\"{name}\" has no camera to move"),
            "add an object with an enabled camera, or name one",
        )
    })?;
    let camera_name = &camera.object.name;
    if camera.is_static {
        return Err(fail(
            format!("\"{camera_name}\" is static, so no rig can move it"),
            "remove its \"static\"",
        ));
    }
    if target.is_some_and(|target| is_within(target, camera, hierarchy)) {
        let problem = format!("the camera \"{camera_name}\" would carry its own target along");
        return Err(fail(problem, "name a \"target\" that is neither the camera nor below it"));
    }
    if target.is_none()
        && !hierarchy.entries().iter().any(|it| it.object.components.lua_behaviour.is_some())
    {
        return Err(fail(
            format!("\"{name}\" has nothing to follow"),
            "name a \"target\", or add a player",
        ));
    }

    let nothing = Components::default();
    let subject = target.map_or(&nothing, |it| &*it.object.components);
    let first = subject.first_person_controller.as_deref();
    let usual = ThirdPersonController::default();
    let third = subject.third_person_controller.as_deref().unwrap_or(&usual);
    let sees_first = subject.is_player() && player::scheme(subject) == PlayerScheme::FirstPerson;
    let mode = rig.mode.unwrap_or(if sees_first { RigMode::FirstPerson } else { RigMode::Follow });
    let is_first = mode == RigMode::FirstPerson;
    let stature = subject.character().map_or(0.0, |it| it.height);
    let eyes = first.and_then(|it| it.eye_height).unwrap_or(stature * (1.0 - FOREHEAD));
    let mut flags = RigFlags::empty();
    flags.set(RigFlags::ENABLED, rig.enabled);
    flags.set(RigFlags::COLLIDES, rig.collide_with_world);
    flags.set(RigFlags::USES_ZONES, third.use_camera_zones && first.is_none());
    flags.set(RigFlags::TRACKS, rig.look_at_target);
    let lag = |usual| fixed::number(rig.follow_smooth.unwrap_or(usual));
    let input = subject.input();
    let look = rig.look_action.as_ref().unwrap_or(&input.look_action);
    Ok(records::CameraRig {
        object: holder.id,
        camera: camera.id,
        target: target.map_or(ObjectId::NONE, |it| it.id),
        mode: match mode {
            RigMode::FirstPerson => records::RigMode::FIRST_PERSON,
            RigMode::Follow => records::RigMode::FOLLOW,
            RigMode::Orbit => records::RigMode::ORBIT,
            RigMode::Fixed => records::RigMode::FIXED,
        },
        flags,
        zone: ObjectId::NONE,
        port: rig.pad.unwrap_or(input.pad) - 1,
        look: player::axes(look, actions, diagnostics),
        offset: fixed::vector(rig.offset),
        eye_height: fixed::number(rig.eye_height.unwrap_or(eyes)),
        aim_height: fixed::number(
            rig.eye_height.filter(|_| !is_first).unwrap_or(stature * SHOULDERS),
        ),
        distance: fixed::number(rig.distance.unwrap_or(third.camera_distance)),
        height: fixed::number(rig.height.unwrap_or(third.camera_height)),
        smoothing: if is_first {
            [lag(0.0), fixed::number(THIRD_PERSON_LAG)]
        } else {
            [fixed::number(0.0), lag(THIRD_PERSON_LAG)]
        },
        pitch_range: [rig.pitch_min, rig.pitch_max].map(angle),
        head_bob: fixed::number(
            first.filter(|it| it.head_bob).map_or(0.0, |it| it.head_bob_amount),
        ),
        home: shot(camera),
        ..records::CameraRig::zeroed()
    })
}

fn angle(degrees: f32) -> Angle {
    Angle::from_degrees(fixed::number(degrees))
}

fn shot(camera: &Entry) -> Shot {
    let (_, rotation, _) = camera.world.to_scale_rotation_translation();
    let (yaw, pitch, roll) = Quat::normalize(rotation.as_quat()).to_euler(EulerRot::YXZ);
    let [yaw, pitch, roll] = [yaw, pitch, roll].map(|radians| angle(radians.to_degrees()));
    Shot { position: fixed::vector(camera.position()), yaw, pitch, roll, focal_length: 0 }
}
