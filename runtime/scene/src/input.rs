//! What the pads hold, and what has changed.

use greybox_console::pad::{Buttons, Motors, PORTS, Pad, Stick};
use greybox_pack::Fixed;

use crate::action::{Action, StickChoice};

/// Sony's sticks have been measured at rest this far from the centre.
const WORN_REST: i32 = 44;
const HALF_PUSH: i32 = 64;

/// What part of a stick's travel does nothing.
#[derive(Clone, Copy, Debug)]
pub struct DeadZone {
    /// Of each axis, from 0 to 1.
    pub share: Fixed,
    /// The stick is [`steadied`] first.
    pub allows_for_wear: bool,
}

impl DeadZone {
    /// What scripts read axes with: three sixteenths of the travel.
    pub const SCRIPTS: Self = Self { share: Fixed::from_bits(0x3000), allows_for_wear: true };
}

/// Centres a stick that is where a worn one may rest. From there it catches up, and from half a
/// push on either axis it is as the pad gave it. A wider dead zone for each axis would instead slow
/// every partial push, and bend the diagonals.
#[inline]
pub fn steadied(stick: Stick) -> Stick {
    let lean = i32::from(stick.x).abs().max(i32::from(stick.y).abs());
    if lean <= WORN_REST {
        return Stick::CENTRED;
    }
    let eased = lean.min(2 * lean - HALF_PUSH);
    let scale = |push: i8| (i32::from(push) * eased / lean) as i8;
    Stick { x: scale(stick.x), y: scale(stick.y) }
}

/// Both pads, as ticks and steps see them. An edge is a press or a release.
#[derive(Clone, Copy, Debug, Default)]
pub struct Input {
    /// With the edges since the last tick.
    pub tick: [Controller; PORTS],
    /// With the edges since the world's last step, so that at any time scale one step sees each.
    pub step: [Controller; PORTS],
    /// By port. Scripts start them.
    pub vibrations: [Vibration; PORTS],
}

/// A pad's motors, running for a time.
#[derive(Clone, Copy, Debug, Default)]
pub struct Vibration {
    /// How hard they run.
    pub motors: Motors,
    /// For how many more ticks they are set. In the last they stop.
    pub ticks: u32,
}

impl Input {
    /// Starts a tick with these pads, and finds the edges since the last.
    pub fn sample(&mut self, pads: &[Pad; PORTS]) {
        for ((tick, step), &pad) in self.tick.iter_mut().zip(&mut self.step).zip(pads) {
            let (pressed, released) =
                (pad.buttons - tick.pad.buttons, tick.pad.buttons - pad.buttons);
            *tick = Controller { pad, pressed, released };
            *step = Controller {
                pad,
                pressed: pressed | step.pressed,
                released: released | step.released,
            };
        }
    }

    /// Ends a tick, and gives the motors if a vibration is under way or has just ended.
    #[inline]
    pub fn advance_vibrations(&mut self) -> Option<[Motors; PORTS]> {
        self.vibrations.iter().any(|it| it.ticks != 0).then(|| {
            self.vibrations.each_mut().map(|it| {
                it.ticks = it.ticks.saturating_sub(1);
                if it.ticks == 0 { Motors::STILL } else { it.motors }
            })
        })
    }

    /// Call it when a step has seen them, or when none should.
    pub fn forget_step_edges(&mut self) {
        for step in &mut self.step {
            (step.pressed, step.released) = (Buttons::empty(), Buttons::empty());
        }
    }
}

/// A pad, and what has changed on it since the tick or step before.
#[derive(Clone, Copy, Debug, Default)]
pub struct Controller {
    /// The latest sample.
    pub pad: Pad,
    /// The buttons that have gone down.
    pub pressed: Buttons,
    pub(crate) released: Buttons,
}

impl Controller {
    /// Stands in for the pad of a player who may not move.
    pub const IDLE: Self =
        Self { pad: Pad::DISCONNECTED, pressed: Buttons::empty(), released: Buttons::empty() };

    /// Whether any of the action's buttons is down.
    pub fn is_held(&self, action: Action) -> bool {
        self.pad.buttons.intersects(action.buttons)
    }

    /// A second button of an action that is already held is no new press.
    pub fn was_pressed(&self, action: Action) -> bool {
        let held_before = self.pad.buttons.union(self.released).difference(self.pressed);
        self.pressed.intersects(action.buttons) && !held_before.intersects(action.buttons)
    }

    /// Only the last of an action's buttons to be let go releases it.
    pub fn was_released(&self, action: Action) -> bool {
        let held_on = self.pad.buttons.difference(self.released);
        self.released.intersects(action.buttons) && !held_on.intersects(action.buttons)
    }

    /// Right and up, each from −1 to 1. Buttons outrank the stick, which starts from 0 at the edge
    /// of `dead_zone`.
    pub fn axis(&self, action: Action, dead_zone: DeadZone) -> [Fixed; 2] {
        let stick = match action.stick {
            StickChoice::LEFT => self.pad.left_stick,
            StickChoice::RIGHT => self.pad.right_stick,
            _ => Stick::CENTRED,
        };
        let stick = if dead_zone.allows_for_wear { steadied(stick) } else { stick };
        let dead = ((dead_zone.share.to_bits() * 127) >> 16).clamp(0, 126);
        let along = |less, more, push: i32| {
            let held = |buttons| i32::from(self.pad.buttons.intersects(buttons));
            let beyond = push.abs().min(127) - dead;
            Fixed::from_bits(match held(more) - held(less) {
                0 if beyond > 0 => (beyond << 16) / (127 - dead) * push.signum(),
                direction => direction << 16,
            })
        };
        [
            along(action.left, action.right, stick.x.into()),
            along(action.down, action.up, -i32::from(stick.y)),
        ]
    }
}
