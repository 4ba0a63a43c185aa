//! Objects that sleep while the camera and the players are far away.

use greybox_pack::ObjectId;
use greybox_scene::records::{Sleeper, Viewer};
use greybox_scene::sleep::MOST_DISTANCE;

use super::Context;
use crate::document::json::{record, within};
use crate::fixed;

record! {
    /// Rests the scripts and components of the object and its children while it is far away.
    pub struct Sleep as "sleep" {
        /// The object is awake within this many metres of the camera or of a player.
        distance: f32 = 40.0, within(1.0, MOST_DISTANCE as f64);
    }
}

/// The sleepers, and a viewer for the camera and for each of the scene's `players`.
pub(crate) fn sleepers(context: Context, players: usize) -> (Vec<Sleeper>, Vec<Viewer>) {
    let mut sleepers = Vec::new();
    for (entry, sleep) in context.hierarchy.with(|it| &it.sleep) {
        let distance = fixed::number(sleep.distance);
        sleepers.push(Sleeper { object: entry.id, padding: 0, distance });
    }
    let nobody = Viewer { object: ObjectId::NONE, padding: 0, position: [0; 3] };
    let viewers = if sleepers.is_empty() { 0 } else { 1 + players };
    (sleepers, vec![nobody; viewers])
}
