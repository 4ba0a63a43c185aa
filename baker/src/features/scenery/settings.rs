//! What holds for a whole scene.

use greybox_pack::math::Unit;
use greybox_pack::{Fixed, Run};
use greybox_render::records::settings::{Fade, Fog, Settings};

use super::fields::FrameRate;
use crate::features::Scene;
use crate::fixed::{color, number};

/// Without the fields that depend on the geometry.
pub(crate) fn written(scene: &Scene, ticks_per_second: f32) -> Settings {
    let fog = scene.fog.as_ref().map(|fog| Fog {
        color: color(fog.color.0),
        start: number(fog.start),
        end: number(fog.end).max(number(fog.start) + Fixed::DELTA),
    });
    let fade = scene.fade_in.as_ref().map(|fade| Fade {
        color: color(fade.color.0),
        amount: Unit::ONE,
        step: -Fade::step_over((fade.seconds * ticks_per_second).round() as u32),
    });
    Settings {
        background: color(scene.background.0),
        fog: fog.unwrap_or_default(),
        fade: fade.unwrap_or_default(),
        far: Fixed::ZERO,
        dither: scene.dither.into(),
        portal_culling: scene.portal_culling.into(),
        world_unit_bits: 0,
        outdoor_nodes: Run::default(),
        packet_words: 0,
        // The cycles that an ordinary game's ticks leave of a frame, less a margin for the error of
        // the renderer's estimate.
        detail_budget: match scene.frame_rate {
            FrameRate::Thirty => 860_000,
            FrameRate::Sixty => 420_000,
            FrameRate::Any => u32::MAX,
        },
    }
}
