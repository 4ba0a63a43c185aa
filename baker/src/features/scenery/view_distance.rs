//! How far the camera sees.

use greybox_pack::limits::FAR;
use greybox_render::limits::MOST_ERROR_PIXELS;
use serde::Serialize;

use super::fields::Fog;
use crate::document::Color;
use crate::features::scripting::Survey;
use crate::scene::Context;

/// A colour that is within this of another looks the same with five bits a channel.
const SAME_COLOR: f32 = 4.0 / 255.0;

/// In pixels, with the default field of view.
const FOCAL_LENGTH: f32 = 208.0;
/// In a view that is well over its budget, the console lets a level err by one more pixel for each
/// this many metres away.
const METRES_A_PIXEL: f32 = 8.0;

/// Which levels of detail can ever serve.
#[derive(Clone, Copy, Serialize)]
pub(crate) struct Outlook {
    /// In metres.
    pub distance: f32,
    /// The console gives up distant detail to hold a frame rate.
    pub has_budget: bool,
}

impl Outlook {
    /// In metres: the largest pixel that a level is chosen by, for a mesh within `distance`.
    pub(crate) fn largest_pixel(self, distance: f32) -> f32 {
        let distance = distance.min(self.distance);
        let strain = if self.has_budget { 1.0 + distance / METRES_A_PIXEL } else { 1.0 };
        strain.min(MOST_ERROR_PIXELS as f32) * distance / FOCAL_LENGTH
    }
}

/// In metres: the user's choice, or else no farther than anything can show. Unless
/// `all_else_receives_fog`, something that another feature draws shows through the fog.
pub(crate) fn choose(context: Context, survey: &Survey, all_else_receives_fog: bool) -> f32 {
    let scene = &context.file.scene;
    let fog =
        scene.fog.as_ref().filter(|fog| all_else_receives_fog && hides_all(fog, context, survey));
    scene.far.or(fog.map(|fog| fog.end.clamp(1.0, FAR as f32))).unwrap_or(FAR as f32)
}

/// Against another colour, shapes that are lost in fog still show as silhouettes.
fn hides_all(fog: &Fog, context: Context, survey: &Survey) -> bool {
    let scene = &context.file.scene;
    let behind = scene
        .sky
        .as_ref()
        .map_or([scene.background; 3], |sky| [sky.zenith, sky.horizon, sky.ground]);
    let is_fog = |color: &Color| color.0.abs_diff_eq(fog.color.0, SAME_COLOR);
    behind.iter().all(is_fog)
        && context.hierarchy.with(|it| &it.mesh_renderer).all(|(_, it)| it.receive_fog)
        && !survey.says(&["Fog", "SetBackground"])
}
