//! Everything in a running scene that scripts can reach.

use greybox_pack::api::Callback;
use greybox_pack::host::FrameStats;
use greybox_pack::object::ObjectId;
use greybox_render::Renderer;
use greybox_script::Vm;
use greybox_sim::component;
use greybox_sim::roster::Roster;
use greybox_sim::world::World;

use crate::saves::Saves;
use crate::script::Scripts;
use crate::session::Session;
use crate::ui::Canvases;

/// The VM is kept apart, so that it and the game can each call the other.
pub struct Game<'a> {
    pub world: World<'a>,
    pub renderer: Renderer<'a>,
    pub roster: Roster<'a>,
    pub scripts: Scripts<'a>,
    pub canvases: Canvases<'a>,
    pub saves: Saves<'a>,
    pub session: &'a mut Session,
    /// Of the frame that is being built.
    pub stats: FrameStats,
}

impl Game<'_> {
    /// Makes the components of an object that is being spawned like those of its template.
    pub fn reset(&mut self, object: ObjectId, template: ObjectId) {
        self.world.reset(object, template);
        component::reset(self.renderer.scenery.renderers, object, template);
        component::reset(self.renderer.scenery.blob_shadows, object, template);
        self.canvases.ui.forget(object);
        self.reset_scripts(object, template);
    }

    /// After a frame's ticks.
    #[inline]
    pub fn play_sound(&mut self) {
        self.session.play_sound(&mut self.world);
        (self.stats.voices_playing, self.stats.sounds_lost) = self.world.audio.voices.take_counts();
    }

    /// Ends the scene, while the pads are still being sampled.
    #[inline(never)]
    pub fn leave(&mut self, vm: &mut Vm) {
        for index in 0..self.roster.identities.len() {
            self.notify(vm, ObjectId(index as u16), Callback::OnSceneExit, &[]);
        }
        self.session.leave(&mut self.world);
        self.saves.hand_over(vm);
    }
}
