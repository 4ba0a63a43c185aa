//! Cameras that follow a target.

use greybox_gate::gate;
use greybox_pack::arithmetic::{
    along, cosine, dot, level_length, millimetres, mul, product, shrink, shrink_all, upwards,
};
use greybox_pack::math::{Angle, Direction, Quat, Unit, Vec3, fraction, high};
use greybox_pack::{Fixed, ObjectId};
use greybox_physics::collision::cast::Cast;
use greybox_physics::collision::query::Filter;
use greybox_physics::records::collider::{CONTACT_MARGIN, Character};
use greybox_physics::{Physics, Step, character};
use greybox_scene::objects::Objects;
use greybox_scene::records::Camera;

use crate::camera_zone;
use crate::player::{right_and_back, yaw_of};
use crate::records::{
    Blend, Boom, CameraRig, CameraZone, Player, RigFlags as Flags, RigMode, Scheme, Shot,
};

/// The camera keeps this far from walls, which leaves room for its near plane.
const CLEARANCE: Fixed = millimetres(200);
/// Seconds, for going back out when a wall is no longer in the way.
const RECOVERY: Fixed = millimetres(250);
/// Seconds, for the head's bobbing to start and stop.
const BOB_FADE: Fixed = millimetres(100);
/// A target that moves farther than this in a step has been put there, and is not chased.
const LEAP: Fixed = Fixed::from_bits(8 << 16);
/// Angle units for each unit of length walked. The head bobs once in 2 m, so this is a whole turn,
/// 2³², over 2 × 65,536.
const BOB_RATE: i32 = 1 << 15;
/// 2³² ÷ π.
const HALF_TURNS_PER_RADIAN: i32 = 1_367_130_551;

/// The share of the way that something which lags by `seconds` goes in one step.
fn pull(seconds: Fixed, step: Step) -> Unit {
    let length = mul(Fixed::ONE, step.length).to_bits() as u32;
    fraction(length, length + seconds.to_bits() as u32)
}

fn part_of(angle: Angle, share: Unit) -> Angle {
    Angle(high(angle.0, share.to_bits()) << 2)
}

/// Starts afresh, and has the next shots ease in from the present one. With no time, it cuts.
#[inline(never)]
pub(crate) fn restart(rig: &mut CameraRig, seconds: Fixed, step: Step) {
    let left =
        if seconds > 0 && rig.flags.contains(Flags::STARTED) { Unit::ONE } else { Unit::ZERO };
    let rate =
        fraction(1 << 16, seconds.max(Fixed::ZERO).saturating_mul_int(step.rate).to_bits() as u32);
    rig.blend = Blend { from: rig.shot, left, rate: rate.max(Unit::from_bits(1 << 14)) };
    rig.flags.remove(Flags::STARTED);
}

/// `player` is that of the rig's target, if it has one. `look` is the yaw and pitch that the pad asks
/// for, which without a player only an orbit obeys.
#[gate(players, rigs)]
pub(crate) fn step(
    rig: &mut CameraRig,
    player: Option<&Player>,
    look: [Angle; 2],
    zones: &[CameraZone],
    physics: &Physics,
    objects: &mut Objects,
    cameras: &mut [Camera],
) {
    let is_on = rig.flags.contains(Flags::ENABLED) && objects.is_active(rig.object);
    if !is_on || rig.target == ObjectId::NONE || !objects.is_active(rig.target) {
        rig.flags.remove(Flags::STARTED);
        return;
    }
    let Some(camera) = cameras.iter().position(|it| it.object == rig.camera) else { return };
    if cameras[camera].focal_length != rig.shot.focal_length {
        rig.home.focal_length = cameras[camera].focal_length;
    }
    let zone = enter_zone(rig, zones, objects, physics.step);
    let target = zone.and_then(|it| it.target.some()).unwrap_or(rig.target);
    let character = physics.character(target);
    let base = objects.world_position(target) + character.map_or(Vec3::ZERO, |it| it.to_feet);
    let mode = zone.map_or(rig.mode, |it| it.mode);
    let is_first = mode == RigMode::FIRST_PERSON;
    let eye = base + upwards(if is_first { rig.eye_height } else { rig.aim_height });
    let lag = rig.smoothing[usize::from(!is_first)];
    let pull = if lag > Fixed::ZERO { pull(lag, physics.step) } else { Unit::ONE };
    let look = if player.is_some() || mode == RigMode::ORBIT { look } else { [Angle(0); 2] };
    let mut builder =
        ShotBuilder { rig, player, look, character, target, eye, pull, physics, objects };
    builder.move_focus();

    let lens = zone.and_then(|zone| cameras.iter().find(|it| it.object == zone.camera));
    let post = zone.and_then(|it| it.camera.some()).map(|post| builder.shot_from(post));
    let mut shot = match mode {
        RigMode::FIRST_PERSON => builder.first_person(),
        RigMode::FIXED => {
            let tracks =
                zone.map_or(builder.rig.flags.contains(Flags::TRACKS), |it| it.tracks.is_on());
            builder.fixed(post.unwrap_or(builder.rig.home), tracks)
        }
        mode => {
            match post {
                Some(post) if mode == RigMode::FOLLOW => builder.rig.yaw = post.yaw,
                _ => builder.swing(mode),
            }
            let own = |it: Option<Fixed>| it.filter(|&length| length != CameraZone::RIGS_OWN);
            let distance = own(zone.map(|it| it.distance)).unwrap_or(builder.rig.distance);
            builder
                .third_person(distance, own(zone.map(|it| it.height)).unwrap_or(builder.rig.height))
        }
    };
    shot.focal_length = lens.map_or(rig.home.focal_length, |it| it.focal_length);
    if rig.blend.left > Unit::ZERO {
        shot = blend(&mut rig.blend, shot);
    }
    rig.shot = shot;
    rig.turn = Angle(0);
    rig.flags.insert(Flags::STARTED);

    let mut rotation = Quat::from_yaw_pitch(shot.yaw, shot.pitch);
    if shot.roll.0 != 0 {
        rotation = rotation.then_local(Quat::about(Direction::Z, shot.roll));
    }
    place(rig.camera, shot.position, rotation, objects);
    cameras[camera].focal_length = shot.focal_length;
}

/// A camera is most often the child of an upright player, whose turn takes few products to undo.
#[inline(always)]
fn place(camera: ObjectId, mut position: Vec3, mut rotation: Quat, objects: &mut Objects) {
    if let Some(parent) = objects.parent(camera) {
        let frame = objects.local(parent);
        let Quat([tilt, sine, roll, cosine]) = frame.rotation;
        if tilt != 0 || roll != 0 || frame.scale != Vec3::ONE || objects.parent(parent).is_some() {
            return place_in_any_parent(camera, position, rotation, objects);
        }
        // A quaternion has the sine and cosine of half its angle, so positions are turned twice.
        let undo = |x: i32, z: i32| {
            let (sine, cosine) = (sine.to_bits(), cosine.to_bits());
            ((high(x, cosine) - high(z, sine)) << 2, (high(z, cosine) + high(x, sine)) << 2)
        };
        let ([x, y, z], [qx, qy, qz, qw]) =
            ((position - frame.position).to_bits(), rotation.0.map(Unit::to_bits));
        let (x, z) = undo(x, z);
        let ((x, z), (qx, qz), (qy, qw)) = (undo(x, z), undo(qx, qz), undo(qy, qw));
        position = Vec3::from_bits([x, y, z]);
        rotation = Quat([qx, qy, qz, qw].map(Unit::from_bits));
    }
    objects.set_position_and_rotation(camera, position, rotation);
}

#[inline(never)]
fn place_in_any_parent(camera: ObjectId, position: Vec3, rotation: Quat, objects: &mut Objects) {
    objects.set_world_position(camera, position);
    objects.set_world_rotation(camera, rotation);
}

#[inline(never)]
fn new_boom(up: Fixed, back: Fixed) -> Boom {
    Boom {
        up_and_back: [up, back],
        length: Vec3::new(Fixed::ZERO, up, back).split().map_or(Fixed::ZERO, |it| it.1),
        pitch: Angle::towards(-up.to_bits(), back.to_bits()),
    }
}

/// A change takes the time of the zone that is entered or, with none, of the one that is left.
fn enter_zone<'z>(
    rig: &mut CameraRig,
    zones: &'z [CameraZone],
    objects: &mut Objects,
    step: Step,
) -> Option<&'z CameraZone> {
    let zone = if rig.flags.contains(Flags::USES_ZONES) && !zones.is_empty() {
        let point = objects.world_position(rig.target);
        camera_zone::choose(zones, objects, point, rig.zone)
    } else {
        None
    };
    let object = zone.map_or(ObjectId::NONE, |it| it.object);
    rig.flags.set(Flags::SWITCHED, object != rig.zone && rig.flags.contains(Flags::STARTED));
    if object != rig.zone {
        let timing = zone.or_else(|| zones.iter().find(|it| it.object == rig.zone));
        restart(rig, timing.map_or(Fixed::ZERO, |it| it.blend_time), step);
        rig.zone = object;
    }
    zone
}

#[inline(never)]
fn blend(blend: &mut Blend, to: Shot) -> Shot {
    blend.left = (blend.left - blend.rate).max(Unit::ZERO);
    // 3t² − 2t³, in an order that keeps within a unit's range.
    let square = product(blend.left, blend.left);
    let share = square + (square - product(square, blend.left)) * 2;
    let from = &blend.from;
    let turned = |from: Angle, to: Angle| to + part_of(from - to, share);
    Shot {
        position: to.position + shrink_all(from.position - to.position, share),
        yaw: turned(from.yaw, to.yaw),
        pitch: turned(from.pitch, to.pitch),
        roll: turned(from.roll, to.roll),
        focal_length: to.focal_length
            + shrink(Fixed::from_bits(from.focal_length - to.focal_length), share).to_bits(),
    }
}

/// What a rig needs while it works out one shot.
struct ShotBuilder<'c, 'p, 'o> {
    rig: &'c mut CameraRig,
    player: Option<&'c Player>,
    /// The yaw and pitch that the pad adds in this step.
    look: [Angle; 2],
    character: Option<&'c Character>,
    target: ObjectId,
    /// Where the target's eyes are.
    eye: Vec3,
    /// The share of its lag that the rig makes up in a step.
    pull: Unit,
    physics: &'c Physics<'p>,
    objects: &'c mut Objects<'o>,
}

impl ShotBuilder<'_, '_, '_> {
    fn is_started(&self) -> bool {
        self.rig.flags.contains(Flags::STARTED)
    }

    fn target_yaw(&self) -> Angle {
        match self.player.filter(|it| it.object == self.target) {
            Some(player) => player.yaw,
            None => yaw_of(self.objects.world_rotation(self.target)),
        }
    }

    fn move_focus(&mut self) {
        let lag = self.eye - self.rig.focus;
        let stride = self.eye - core::mem::replace(&mut self.rig.last_eye, self.eye);
        self.rig.focus =
            match self.pull < Unit::ONE && self.is_started() && stride.abs().largest() < LEAP {
                true => self.rig.focus + shrink_all(lag, self.pull),
                false => self.eye,
            };
    }

    /// Adds the look action to the pitch, and returns that with `rest` and within its limits.
    fn pitch(&mut self, rest: Angle) -> Angle {
        let [least, most] = self.rig.pitch_range;
        let wanted = (rest + self.look[1]).0.saturating_add(self.rig.pitch.0);
        let pitch = Angle(wanted.max(least.0).min(most.0));
        self.rig.pitch = pitch - rest;
        pitch
    }

    fn offset(&self, yaw: Angle) -> Vec3 {
        let offset = self.rig.offset;
        if offset == Vec3::ZERO {
            return offset;
        }
        let [right, back] = right_and_back(yaw);
        along(right, offset.x) + upwards(offset.y) + along(back, offset.z)
    }

    /// As far from the target's eyes towards `position` as the world lets the camera go.
    #[inline(never)]
    fn keep_clear(&mut self, position: Vec3) -> Vec3 {
        if !self.rig.flags.contains(Flags::COLLIDES) {
            return position;
        }
        let colliders = &self.physics.colliders;
        let filter = match self.character {
            Some(character) => Filter::blocking(colliders.get(character.collider)),
            None => Filter { ignore: self.target, ..Filter::SOLIDS },
        };
        if self.rig.pulled_in == 0 {
            let reach = Vec3::splat(CLEARANCE + CONTACT_MARGIN);
            let (min, max) = (self.eye.min(position) - reach, self.eye.max(position) + reach);
            if colliders.is_vacant(colliders.window(min, max), &filter) {
                return position;
            }
        }
        self.pull_in(position, &filter)
    }

    #[inline(never)]
    fn pull_in(&mut self, position: Vec3, filter: &Filter) -> Vec3 {
        let Some((direction, length)) = (position - self.eye).split() else { return position };
        let cast = Cast { origin: self.eye, direction, length, radius: CLEARANCE };
        let hit = self.physics.colliders.cast(&cast, filter, self.objects);
        let blocked = hit.map_or(Fixed::ZERO, |it| length - it.distance);
        let before = if self.is_started() { self.rig.pulled_in } else { Fixed::ZERO };
        let eased = mul(before, Unit::ONE - pull(RECOVERY, self.physics.step));
        self.rig.pulled_in = blocked.max(eased).min(length);
        position - along(direction, self.rig.pulled_in)
    }

    #[inline(never)]
    fn first_person(&mut self) -> Shot {
        let (yaw, pitch) = (self.target_yaw(), self.pitch(Angle(0)));
        self.rig.yaw = yaw;
        let mut position = self.rig.focus + self.offset(yaw);
        if position != self.eye {
            position = self.keep_clear(position);
        }
        if self.rig.head_bob > 0
            && let Some(character) = self.character
        {
            let rig = &mut *self.rig;
            let walked = level_length(character.moved).to_bits();
            let bobs = walked > 64 && character::is_grounded(character);
            let wanted = if bobs { rig.head_bob } else { Fixed::ZERO };
            rig.bob_height = wanted
                + shrink(rig.bob_height - wanted, Unit::ONE - pull(BOB_FADE, self.physics.step));
            rig.bob_phase = rig.bob_phase + Angle(walked.wrapping_mul(BOB_RATE));
            position.y += mul(rig.bob_height, rig.bob_phase.sin());
        }
        Shot { position, yaw, pitch, ..Shot::default() }
    }

    /// Turns the rig about its target.
    fn swing(&mut self, mode: RigMode) {
        let look = self.look[0];
        let roams = self.player.is_some_and(|it| it.scheme == Scheme::CAMERA_RELATIVE);
        let yaw = if self.is_started() { self.rig.yaw } else { self.target_yaw() };
        let yaw = yaw + self.rig.turn;
        self.rig.yaw = if mode == RigMode::ORBIT || look.0 != 0 {
            yaw + look
        } else if roams && let Some(character) = self.character {
            // Chasing a player who steers by the camera would spin them both. It trails as on a lead.
            let aside = dot(character.moved, right_and_back(yaw)[0]).to_bits();
            let radians = fraction(aside.unsigned_abs(), self.rig.distance.to_bits() as u32);
            yaw - Angle((high(radians.to_bits(), HALF_TURNS_PER_RADIAN) << 1) * aside.signum())
        } else {
            yaw + part_of(self.target_yaw() - yaw, self.pull)
        };
    }

    #[inline(never)]
    fn third_person(&mut self, distance: Fixed, height: Fixed) -> Shot {
        let above = height - self.rig.aim_height;
        if self.rig.boom.up_and_back[0] != above || self.rig.boom.up_and_back[1] != distance {
            self.rig.boom = new_boom(above, distance);
        }
        let (boom, yaw) = (self.rig.boom.length, self.rig.yaw);
        let pitch = self.pitch(self.rig.boom.pitch);
        let (rise, level) = pitch.sin_cos();
        let behind = along(right_and_back(yaw)[1], mul(boom, level));
        let position = self.rig.focus + self.offset(yaw) + behind - upwards(mul(boom, rise));
        Shot { position: self.keep_clear(position), yaw, pitch, ..Shot::default() }
    }

    #[inline(never)]
    fn fixed(&self, post: Shot, tracks: bool) -> Shot {
        if !tracks {
            return post;
        }
        let back = post.position - self.rig.focus;
        let level = Vec3 { y: Fixed::ZERO, ..back }.split().map_or(0, |it| it.1.to_bits());
        let yaw = Angle::towards(back.x.to_bits(), back.z.to_bits());
        Shot { yaw, pitch: Angle::towards(-back.y.to_bits(), level), ..post }
    }

    #[inline(never)]
    fn shot_from(&mut self, post: ObjectId) -> Shot {
        let rotation = self.objects.world_rotation(post);
        let (yaw, [right, _, back]) = (yaw_of(rotation), rotation.axes().0);
        let [level_right, level_back] = right_and_back(yaw);
        let pitch = Angle::towards(-back.0[1].to_bits(), cosine(back, level_back).to_bits());
        let level_up = Quat::from_yaw_pitch(yaw, pitch).axes().0[1];
        let roll =
            Angle::towards(cosine(right, level_up).to_bits(), cosine(right, level_right).to_bits());
        Shot { position: self.objects.world_position(post), yaw, pitch, roll, focal_length: 0 }
    }
}
