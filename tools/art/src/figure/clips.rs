//! The figure's clips. A positive turn about X swings a limb forwards, and leans the trunk back.

use std::f32::consts::{PI, TAU};

use glam::Vec3;

use super::{ARM, BONES, CHEST, FOOT, FOREARM, HEAD, HIPS, SHIN, SPINE, THIGH, right};

/// Its name, its seconds, and its pose at a share of them.
pub(crate) type Clip = (&'static str, f32, fn(f32) -> Pose);

pub(crate) const ALL: [Clip; 6] = [
    ("idle", 2.4, idle),
    ("walk", 0.8, |share| stride(share, 1.0)),
    ("run", 0.56, |share| stride(share, 1.6)),
    ("jump", 0.6, jump),
    ("interact", 0.6, interact),
    ("cheer", 1.0, cheer),
];

#[derive(Default)]
pub(crate) struct Pose {
    /// Of the hips, in metres.
    pub lift: f32,
    pub degrees: [Vec3; BONES],
}

impl Pose {
    /// `degrees` gets 1 for the left side and −1 for the right.
    fn both(&mut self, bone: usize, degrees: impl Fn(f32) -> [f32; 3]) {
        self.degrees[bone] = degrees(1.0).into();
        self.degrees[right(bone)] = degrees(-1.0).into();
    }
}

fn idle(share: f32) -> Pose {
    let breath = (TAU * share).sin();
    let mut pose = Pose { lift: 0.008 * (breath - 1.0), ..Pose::default() };
    pose.degrees[CHEST].x = 2.0 * breath;
    pose.degrees[HEAD].y = 8.0 * (TAU * share).cos();
    pose.both(ARM, |side| [-2.0 * breath, 0.0, -6.0 * side]);
    pose.both(FOREARM, |_| [14.0, 0.0, 0.0]);
    pose
}

fn stride(share: f32, vigour: f32) -> Pose {
    let (swing, passing) = (TAU * share).sin_cos();
    let mut pose = Pose { lift: 0.045 * vigour * (passing * passing - 0.9), ..Pose::default() };
    pose.degrees[HIPS].y = -6.0 * swing;
    pose.degrees[SPINE] = Vec3::new(10.0 - 14.0 * vigour, 12.0 * swing, 0.0);
    pose.degrees[HEAD] = Vec3::new(6.0 * (vigour - 1.0), -6.0 * swing, 0.0);
    pose.both(THIGH, |side| [vigour * (6.0 + 30.0 * side * swing), 0.0, 0.0]);
    pose.both(SHIN, |side| [-vigour * (8.0 + 42.0 * (side * passing).max(0.0)), 0.0, 0.0]);
    pose.both(FOOT, |side| [12.0 * side * swing, 0.0, 0.0]);
    pose.both(ARM, |side| [-28.0 * vigour * side * swing, 0.0, -8.0 * side]);
    pose.both(FOREARM, |side| [80.0 * vigour - 55.0 - 10.0 * side * swing, 0.0, 0.0]);
    pose
}

fn jump(share: f32) -> Pose {
    let (tuck, mut pose) = ((PI * (0.2 + 0.65 * share)).sin(), Pose::default());
    pose.degrees[SPINE].x = -12.0 * tuck;
    pose.both(THIGH, |side| [tuck * (30.0 + 30.0 * side), 0.0, 0.0]);
    pose.both(SHIN, |_| [-70.0 * tuck, 0.0, 0.0]);
    pose.both(ARM, |side| [-20.0 * side, 0.0, -65.0 * side * tuck]);
    pose.both(FOREARM, |_| [40.0, 0.0, 0.0]);
    pose
}

fn interact(share: f32) -> Pose {
    let (reach, mut pose) = ((PI * share).sin(), idle(0.0));
    pose.degrees[SPINE] = Vec3::new(-14.0, 18.0, 0.0) * reach;
    pose.degrees[right(ARM)].x = 90.0 * reach;
    pose
}

fn cheer(share: f32) -> Pose {
    let hop = (TAU * share).sin().abs();
    let mut pose = Pose { lift: 0.12 * hop, ..Pose::default() };
    pose.degrees[HEAD].x = 14.0;
    pose.both(ARM, |side| [0.0, 0.0, -side * (125.0 + 30.0 * hop)]);
    pose.both(SHIN, |_| [-25.0 * hop, 0.0, 0.0]);
    pose
}
