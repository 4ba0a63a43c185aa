//! Everything in a running scene that scripts can reach.

use greybox_pack::host::FrameStats;
use greybox_pack::object::ObjectId;
use greybox_render::Renderer;
use greybox_sim::component;
use greybox_sim::roster::Roster;
use greybox_sim::world::World;

use crate::script::Scripts;

/// The VM is kept apart, so that it and the game can each call the other.
pub struct Game<'a> {
    pub world: World<'a>,
    pub renderer: Renderer<'a>,
    pub roster: Roster<'a>,
    pub scripts: Scripts<'a>,
    /// Of the frame that is being built.
    pub stats: FrameStats,
}

impl Game<'_> {
    /// Makes the components of an object that is being spawned like those of its mould.
    pub fn reset(&mut self, object: ObjectId, mould: ObjectId) {
        self.world.reset(object, mould);
        component::reset(self.renderer.scenery.renderers, object, mould);
        component::reset(self.renderer.scenery.blob_shadows, object, mould);
        self.reset_scripts(object, mould);
    }
}
