//! What the pads hold, and what has changed.

use greybox_pack::Fixed;
use greybox_pack::input::{Action, StickChoice};
use greybox_pack::pad::{Buttons, Motors, PORTS, Pad, Stick};

/// Worn sticks rest up to this share of the way from the centre.
pub const DEAD_ZONE: Fixed = Fixed::from_bits(0x3000);

#[derive(Clone, Copy, Debug, Default)]
pub struct Input {
    /// With the edges since the last tick.
    pub tick: [Controller; PORTS],
    /// With the edges since the world's last step, so that at any time scale one step sees each.
    pub step: [Controller; PORTS],
    pub vibrations: [Vibration; PORTS],
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Vibration {
    pub motors: Motors,
    /// For how many more ticks they are set. In the last they stop.
    pub ticks: u32,
}

impl Input {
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

    pub fn forget_step_edges(&mut self) {
        for step in &mut self.step {
            (step.pressed, step.released) = (Buttons::empty(), Buttons::empty());
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Controller {
    pub pad: Pad,
    pub pressed: Buttons,
    pub released: Buttons,
}

impl Controller {
    pub const IDLE: Self =
        Self { pad: Pad::DISCONNECTED, pressed: Buttons::empty(), released: Buttons::empty() };

    pub fn is_held(&self, action: Action) -> bool {
        self.pad.buttons.intersects(action.buttons)
    }

    /// A second button of an action that is already held is no new press.
    pub fn was_pressed(&self, action: Action) -> bool {
        let held_before = self.pad.buttons.union(self.released).difference(self.pressed);
        self.pressed.intersects(action.buttons) && !held_before.intersects(action.buttons)
    }

    pub fn was_released(&self, action: Action) -> bool {
        let held_on = self.pad.buttons.difference(self.released);
        self.released.intersects(action.buttons) && !held_on.intersects(action.buttons)
    }

    /// Right and up, each from −1 to 1. Buttons outrank the stick, which starts from 0 at the edge
    /// of `dead_zone`, a share from 0 to 1.
    pub fn axis(&self, action: Action, dead_zone: Fixed) -> [Fixed; 2] {
        let stick = match action.stick {
            StickChoice::LEFT => self.pad.left_stick,
            StickChoice::RIGHT => self.pad.right_stick,
            _ => Stick::CENTRED,
        };
        let dead = ((dead_zone.to_bits() * 127) >> 16).clamp(0, 126);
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
