//! From the pad to a character's moves, and what follows from where they take it.

use core::mem::take;

use greybox_console::pad::PORTS;
use greybox_gate::gate;
use greybox_pack::arithmetic::{along, level_length, millimetres, mul, percent, shrink};
use greybox_pack::math::{Angle, Direction, Quat, Unit, Vec3};
use greybox_pack::{Fixed, ObjectId};
use greybox_physics::records::collider::{Character, CharacterFlags};
use greybox_physics::{Physics, Step, character};
use greybox_scene::action::Action;
use greybox_scene::input::{Controller, DeadZone};
use greybox_scene::objects::Objects;
use greybox_scene::records::Camera;

use crate::records::{
    CameraRig, Player, PlayerActions, PlayerFlags as Flags, Push, RigFlags, Scheme,
};
use crate::{Players, camera_rig};

/// A push that changes by less than this along both axes is still the same push.
const SAME_PUSH: Fixed = Fixed::from_bits(0x6000);

/// Degrees a second of yaw and of pitch, for a look action that is pushed right and up.
const LOOK_SPEED: [i32; 2] = [-150, 100];
/// Of a player whose `dead_zone` is not written, and of a rig that has no player to ask.
pub const USUAL_DEAD_ZONE: Fixed = millimetres(200);
/// A push within 60° of straight down is backwards. This is the cosine.
const BACKWARDS: Unit = percent(50);
/// A jump may be pressed early or late by one second divided by this.
const JUMP_LEEWAY: i32 = 10;

/// How a character moved in the last step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Movement {
    /// Level metres a second over the ground; zero when it walks into a wall.
    pub speed: Fixed,
    /// It stands on something.
    pub grounded: bool,
    /// Only a player runs, uses things or does any of the rest but jump.
    pub is_player: bool,
    /// It is a player that moves with its run action held.
    pub running: bool,
    /// From take-off to landing. A fall from a ledge is neither this nor grounded.
    pub jumping: bool,
    /// For half a second after it has used something.
    pub interacting: bool,
    /// It is a player that walks backwards.
    pub backing: bool,
    /// It is a player in a quick turn.
    pub turning_round: bool,
    /// It is a player whose input a script has switched off.
    pub is_restrained: bool,
    /// It is a player that has just respawned.
    pub has_respawned: bool,
}

/// The way that something with this rotation faces.
#[inline(never)]
pub(crate) fn yaw_of(rotation: Quat) -> Angle {
    let [right, _, back] = rotation.axes().0;
    // Looking straight up or down, only the other axis tells.
    match back.0[1].abs() < 0.99 {
        true => Angle::towards(back.0[0].to_bits(), back.0[2].to_bits()),
        false => Angle::towards(-right.0[2].to_bits(), right.0[0].to_bits()),
    }
}

/// The level directions to the right of and behind something that faces `yaw`.
pub(crate) fn right_and_back(yaw: Angle) -> [Direction; 2] {
    let (sine, cosine) = yaw.sin_cos();
    [Direction([cosine, Unit::ZERO, -sine]), Direction([sine, Unit::ZERO, cosine])]
}

/// The turn of one step at `degrees` a second.
fn turn(degrees: Fixed, step: Step) -> Angle {
    Angle::from_degrees(shrink(degrees, step.length))
}

pub(crate) fn face(player: &mut Player, objects: &mut Objects, yaw: Angle) {
    objects.set_world_rotation(player.object, Quat::from_yaw_pitch(yaw, Angle(0)));
    (player.yaw, player.rotation) = (yaw, objects.world_rotation(player.object));
}

/// Takes up a turn that a script or a platform has made.
fn notice_turn(player: &mut Player, objects: &Objects) {
    let rotation = objects.world_rotation(player.object);
    if rotation != player.rotation {
        (player.yaw, player.rotation) = (yaw_of(rotation), rotation);
    }
}

impl Players<'_> {
    /// `None` unless the object is a player.
    pub fn get(&self, object: ObjectId) -> Option<&Player> {
        self.players.iter().find(|it| it.object == object)
    }

    pub(crate) fn get_mut(&mut self, object: ObjectId) -> Option<&mut Player> {
        self.players.iter_mut().find(|it| it.object == object)
    }

    /// How the object moved in the last step. `None` unless it has a character.
    pub fn movement(&self, physics: &Physics, object: ObjectId) -> Option<Movement> {
        let (character, player) = (physics.character(object)?, self.get(object));
        let level = Vec3 { y: Fixed::ZERO, ..character.moved };
        let speed =
            level.split().map_or(Fixed::ZERO, |it| it.1.saturating_mul_int(physics.step.rate));
        let flags = player.map_or(Flags::ENABLED, |it| it.flags);
        Some(Movement {
            speed,
            grounded: character::is_grounded(character),
            is_player: player.is_some(),
            running: speed > 0 && flags.contains(Flags::RUNNING),
            jumping: character.flags.contains(CharacterFlags::JUMPING),
            interacting: player.is_some_and(|it| it.interacting > 0),
            backing: flags.contains(Flags::BACKING),
            turning_round: player.is_some_and(|it| it.quick_turn_left > 0),
            is_restrained: !flags.contains(Flags::ENABLED),
            has_respawned: flags.contains(Flags::RESPAWNED),
        })
    }

    /// Before the physics: asks each player's character to move.
    #[gate(players, players)]
    pub fn steer(
        &mut self,
        pads: &[Controller; PORTS],
        physics: &mut Physics,
        objects: &mut Objects,
        cameras: &[Camera],
    ) {
        for player in self.players.iter_mut() {
            let step = physics.step;
            if objects.is_active(player.object)
                && let Some(character) = physics.character_mut(player.object)
            {
                let pad = &pads[usize::from(player.port)];
                let pad =
                    if player.flags.contains(Flags::ENABLED) { pad } else { &Controller::IDLE };
                Steering { player, pad, step }.drive(character, objects, self.rigs, cameras);
            }
        }
    }

    /// After the physics: respawns the fallen, moves the cameras and uses what is pointed at.
    #[gate(players, players, rigs, rays, interactables)]
    pub fn follow(
        &mut self,
        pads: &[Controller; PORTS],
        physics: &mut Physics,
        objects: &mut Objects,
        cameras: &mut [Camera],
    ) {
        for index in 0..self.players.len() {
            let player = &mut self.players[index];
            let object = player.object;
            notice_turn(player, objects);
            if player.flags.contains(Flags::RESPAWNS)
                && objects.world_position(object).y < physics.colliders.settings.bottom
            {
                self.respawn(object, physics, objects);
            }
        }
        for rig in self.rigs.iter_mut() {
            let player = self.players.iter().find(|it| it.object == rig.target);
            let look = match player {
                Some(player) => player.look,
                None => free_look(rig, self.players, pads, physics.step),
            };
            camera_rig::step(rig, player, look, self.zones, physics, objects, cameras);
        }
        if !self.interactables.is_empty() {
            self.interact(pads, physics, objects);
        }
    }
}

/// What the pad asks of a rig whose target is no player. A player on that pad lends its settings.
#[gate(players, rigs)]
fn free_look(
    rig: &CameraRig,
    players: &[Player],
    pads: &[Controller; PORTS],
    step: Step,
) -> [Angle; 2] {
    let usual = DeadZone { share: USUAL_DEAD_ZONE, allows_for_wear: true };
    let owner = players.iter().find(|it| u32::from(it.port) == rig.port);
    let (dead_zone, sensitivity) =
        owner.map_or((usual, [Fixed::ONE; 2]), |it| (dead_zone(it), it.look_sensitivity));
    look_turns(axis(&pads[rig.port as usize], rig.look, dead_zone), sensitivity, step)
}

fn dead_zone(player: &Player) -> DeadZone {
    let allows_for_wear = player.flags.contains(Flags::ALLOWS_FOR_WEAR);
    DeadZone { share: player.dead_zone, allows_for_wear }
}

/// The yaw and pitch of one step.
#[inline(always)]
fn look_turns(look: [Fixed; 2], sensitivity: [Fixed; 2], step: Step) -> [Angle; 2] {
    match look == [Fixed::ZERO; 2] {
        true => [Angle(0); 2],
        false => [0, 1].map(|i| turn(look[i] * sensitivity[i] * LOOK_SPEED[i], step)),
    }
}

/// Starts a half turn, unless one is under way.
pub(crate) fn begin_quick_turn(player: &mut Player) {
    if player.quick_turn_left == 0 {
        player.quick_turn_left = player.quick_turn_steps;
    }
}

struct Steering<'s> {
    player: &'s mut Player,
    pad: &'s Controller,
    step: Step,
}

impl Steering<'_> {
    #[inline(never)]
    fn drive(
        mut self,
        character: &mut Character,
        objects: &mut Objects,
        rigs: &[CameraRig],
        cameras: &[Camera],
    ) {
        let (pad, step) = (self.pad, self.step);
        let player = &mut *self.player;
        notice_turn(player, objects);
        player.interacting = (player.interacting - mul(Fixed::ONE, step.length)).max(Fixed::ZERO);
        player.flags.remove(Flags::RESPAWNED);
        let dead_zone = dead_zone(player);
        let axis = |action| axis(pad, action, dead_zone);
        let (mut push, look) = (axis(player.actions.walk), axis(player.actions.look));
        player.look = look_turns(look, player.look_sensitivity, step);
        if pad.pressed.intersects(player.actions.quick_turn.buttons) {
            let PlayerActions { quick_turn, run, .. } = player.actions;
            if push[1] < 0 || !quick_turn.buttons.intersects(run.buttons) {
                begin_quick_turn(player);
            }
        }

        let (yaw, frame) = if player.quick_turn_left > 0 {
            player.quick_turn_left -= 1;
            note_push(&mut player.push, [Fixed::ZERO; 2]);
            let yaw = player.yaw + Angle(i32::MIN / i32::from(player.quick_turn_steps));
            (yaw, yaw)
        } else if player.scheme == Scheme::CAMERA_RELATIVE {
            note_push(&mut player.push, push);
            let frame = self.camera_frame(push, objects, rigs, cameras);
            (self.yaw_towards(frame), frame)
        } else {
            let is_first = player.scheme == Scheme::FIRST_PERSON;
            let Action { left, right, .. } = player.actions.walk;
            let turns = !is_first
                || player.flags.contains(Flags::DPAD_TURNS)
                    && pad.pad.buttons.intersects(left | right);
            let mut yaw = player.yaw + if is_first { player.look[0] } else { Angle(0) };
            if turns {
                yaw = yaw - turn(take(&mut push[0]) * player.turn_speed, step);
            }
            note_push(&mut player.push, push);
            (yaw, yaw)
        };
        if yaw != self.player.yaw {
            face(self.player, objects, yaw);
        }
        self.accelerate(frame);
        let Vec3 { x, z, .. } = self.player.velocity;
        let motion = Vec3::new(shrink(x, step.length), Fixed::ZERO, shrink(z, step.length));
        character::request_move(character, motion);
        self.jump(character);
    }

    /// A press counts just before it lands, and just after it has walked off a ledge.
    fn jump(&mut self, character: &mut Character) {
        let (player, leeway) = (&mut *self.player, (self.step.rate / JUMP_LEEWAY) as u16);
        let count_down = |left: u16, renews| if renews { leeway } else { left.saturating_sub(1) };
        player.jump_wish = count_down(player.jump_wish, self.pad.was_pressed(player.actions.jump));
        player.jump_grace = count_down(player.jump_grace, character::is_grounded(character));
        let is_rising = character.flags.contains(CharacterFlags::JUMPING);
        if player.jump_wish > 0 && player.jump_grace > 0 && player.jump_height > 0 && !is_rising {
            (player.jump_wish, player.jump_grace) = (0, 0);
            character::jump_to(character, player.jump_height);
        }
    }

    /// The yaw that pushing up walks along. When a zone changes the view, a push that is being held
    /// keeps its meaning, or the player would turn straight back.
    fn camera_frame(
        &mut self,
        push: [Fixed; 2],
        objects: &Objects,
        rigs: &[CameraRig],
        cameras: &[Camera],
    ) -> Angle {
        let player = &mut *self.player;
        let is_showing = |it: &&Camera| it.enabled.is_on() && objects.is_active(it.object);
        let Some(camera) = cameras.iter().find(is_showing) else { return Angle(0) };
        let rig = rigs
            .iter()
            .find(|it| it.camera == camera.object && it.flags.contains(RigFlags::ENABLED));
        if rig.is_some_and(|it| it.flags.contains(RigFlags::SWITCHED)) {
            player.held = push;
        }
        let is_same = |axis: usize| (push[axis] - player.held[axis]).abs() < SAME_PUSH;
        let none = [Fixed::ZERO; 2];
        if player.held == none || push == none || !is_same(0) || !is_same(1) {
            player.held = none;
            player.steering = match rig.filter(|it| it.flags.contains(RigFlags::STARTED)) {
                Some(rig) => rig.shot.yaw,
                None if rig.is_some() => player.yaw,
                None => yaw_of(objects.world_rotation(camera.object)),
            };
        }
        player.steering
    }

    fn yaw_towards(&self, frame: Angle) -> Angle {
        let (yaw, wanted) = (self.player.yaw, frame + self.player.push.heading);
        if self.player.push.strength == 0 {
            return yaw;
        }
        let most = turn(self.player.turn_speed, self.step).0;
        yaw + Angle((wanted - yaw).0.max(-most).min(most))
    }

    fn accelerate(&mut self, frame: Angle) {
        let player = &mut *self.player;
        let mut wanted = Vec3::ZERO;
        let Push { direction: [x, z], strength, .. } = player.push;
        let is_pushed = strength > Fixed::ZERO;
        let goes_back = is_pushed && z > Unit::ZERO && player.scheme != Scheme::CAMERA_RELATIVE;
        let is_slowed = goes_back && player.flags.contains(Flags::OWN_BACK_SPEED);
        if is_pushed || player.velocity == Vec3::ZERO {
            player.flags.set(Flags::BACKING, goes_back && z > BACKWARDS);
        }
        let runs = is_pushed
            && !(is_slowed && z > BACKWARDS)
            && player.flags.contains(Flags::MAY_RUN)
            && self.pad.is_held(player.actions.run);
        player.flags.set(Flags::RUNNING, runs);
        if is_pushed {
            let speed = strength * if runs { player.run_speed } else { player.move_speed };
            let [across, back] = right_and_back(frame);
            let lengthwise = if is_slowed { strength * player.back_speed } else { speed };
            wanted = along(across, mul(speed, x)) + along(back, mul(lengthwise, z));
        }
        let (change, most) = (wanted - player.velocity, mul(player.acceleration, self.step.length));
        let is_abrupt = level_length(change).saturating_add(change.y.saturating_abs()) > most;
        player.velocity = match is_abrupt.then(|| change.split()).flatten() {
            Some((direction, size)) if size > most && most > 0 => {
                player.velocity + along(direction, most)
            }
            _ => wanted,
        };
    }
}

#[inline(always)]
fn note_push(push: &mut Push, axes: [Fixed; 2]) {
    if push.axes[0] != axes[0] || push.axes[1] != axes[1] {
        *push = new_push(axes);
    }
}

#[inline(never)]
fn new_push(axes @ [right, forward]: [Fixed; 2]) -> Push {
    let (Direction([x, _, z]), length) =
        Vec3::new(right, Fixed::ZERO, -forward).split().unwrap_or((Direction::Z, Fixed::ZERO));
    let heading = Angle::towards(-right.to_bits(), forward.to_bits());
    // A diagonal is no faster.
    Push { axes, heading, direction: [x, z], strength: length.min(Fixed::ONE) }
}

#[inline(never)]
fn axis(pad: &Controller, action: Action, dead_zone: DeadZone) -> [Fixed; 2] {
    pad.axis(action, dead_zone)
}
