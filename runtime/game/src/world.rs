//! Every feature's sections and state, and the beginning and end of a scene.

use greybox_animation::Animation;
use greybox_animation::records::AnimationSections;
use greybox_audio::Audio;
use greybox_audio::records::AudioSections;
use greybox_gate::gate;
use greybox_motion::Motion;
use greybox_motion::records::MotionSections;
use greybox_navigation::Navigation;
use greybox_navigation::records::NavigationSections;
use greybox_pack::ObjectId;
use greybox_pack::sections::InPlace;
use greybox_particles::Particles;
use greybox_particles::records::ParticlesSections;
use greybox_perception::Perception;
use greybox_perception::records::PerceptionSections;
use greybox_physics::Physics;
use greybox_physics::records::PhysicsSections;
use greybox_players::Players;
use greybox_players::records::PlayersSections;
use greybox_players::records::SpawnId;
use greybox_render::Scenery;
use greybox_render::records::ScenerySections;
use greybox_saves::Saves;
use greybox_scene::Scene;
use greybox_scene::overflow::Limit;
use greybox_scene::records::SceneSections;
use greybox_script::Vm;
use greybox_scripting::objects::Callback;
use greybox_scripting::records::ScriptingSections;
use greybox_scripting::{ScriptHost, Scripts, notify};
use greybox_timelines::Timelines;
use greybox_timelines::records::TimelinesSections;
use greybox_ui::Ui;
use greybox_ui::records::UiSections;

use crate::pack::{Pack, domains};
use crate::stats::FrameStats;
use crate::{Platform, Session};

domains! {
    /// All of a pack's sections.
    pub struct Sections {
        scene: SceneSections,
        scenery: ScenerySections,
        motion: MotionSections,
        physics: PhysicsSections,
        players: PlayersSections,
        navigation: NavigationSections,
        perception: PerceptionSections,
        animation: AnimationSections,
        timelines: TimelinesSections,
        particles: ParticlesSections,
        scripting: ScriptingSections,
        ui: UiSections,
        audio: AudioSections,
    }
}

/// Everything in a running scene but the VM, which is kept apart so that each can call the other.
pub struct Game<'a> {
    /// Objects, cameras, time and input.
    pub scene: Scene<'a>,
    /// Lua behaviours.
    pub scripts: Scripts<'a>,
    /// Colliders, characters and bodies.
    pub physics: Physics<'a>,
    /// Players, camera rigs and interactables.
    pub players: Players<'a>,
    /// Surfaces and agents.
    pub navigation: Navigation<'a>,
    /// Lights, rooms and meshes.
    pub scenery: Scenery<'a>,
    /// Sounds and music.
    pub audio: Audio<'a>,
    /// Requests to the memory card.
    pub saves: Saves<'a>,
    pub(crate) motion: Motion<'a>,
    pub(crate) perception: Perception<'a>,
    pub(crate) animation: Animation<'a>,
    pub(crate) timelines: Timelines<'a>,
    pub(crate) particles: Particles<'a>,
    pub(crate) ui: Ui<'a>,
    /// What outlasts the scene.
    pub session: &'a mut Session,
    pub(crate) platform: &'a dyn Platform,
    /// Of the frame that is being built.
    pub(crate) stats: FrameStats,
}

impl<'a> Game<'a> {
    /// Begins the session's scene. `None` if the pack is not whole.
    pub fn new(
        Pack { mut settings, sections }: Pack<'a>,
        session: &'a mut Session,
        saves: Saves<'a>,
        platform: &'a dyn Platform,
    ) -> Option<Self> {
        let rate = session.ticks_per_second;
        let mut scene = Scene::new(sections.scene, rate, session.input, platform);
        let animation = Animation::new(sections.animation, scene.time.step);
        let mut physics = Physics::new(sections.physics, rate);
        let mut players = Players::new(sections.players);
        session.fade_in(&mut settings.fade);
        if !players.players.is_empty() {
            let spawn = session.spawn.name().map(SpawnId::of);
            players.start(spawn, &mut physics, &mut scene.objects);
        }
        // It is built where it is returned, because a move would take its size of the stack.
        Some(Self {
            scene,
            scripts: Scripts::new(sections.scripting, platform)?,
            physics,
            players,
            navigation: Navigation::new(sections.navigation, platform),
            scenery: Scenery::new(sections.scenery, settings),
            audio: Audio::new(sections.audio, rate, session.music, session.volumes, platform),
            saves,
            motion: Motion::new(sections.motion),
            perception: Perception::new(sections.perception),
            timelines: Timelines::new(sections.timelines, animation.keys),
            animation,
            particles: Particles::new(sections.particles, platform),
            ui: Ui::new(sections.ui),
            session,
            platform,
            stats: FrameStats::default(),
        })
    }

    /// Takes an instance out of a pool, with every component as the prefab's template has it, and
    /// gives its root. That is still disabled.
    #[gate(scripting, pools)]
    pub fn spawn(&mut self, pool: usize) -> Option<ObjectId> {
        let Some(spawned) = self.scene.roster.spawn(&mut self.scene.objects, pool) else {
            self.scene.overflows.count(Limit::Spawns, 1);
            return None;
        };
        for (object, template) in spawned.parts() {
            self.scene.reset(object, template);
            self.scripts.reset(&self.scene, object, template);
            self.motion.reset(object, template);
            self.physics.reset(object, template);
            self.players.reset(object, template);
            self.navigation.reset(object, template);
            self.scenery.reset(object, template);
            self.audio.reset(object, template);
            self.perception.reset(object, template);
            self.animation.reset(object, template);
            self.timelines.reset(object, template);
            self.particles.reset(object, template);
            self.ui.forget(object);
        }
        Some(spawned.root)
    }

    /// Ends the scene, while the pads are still being sampled.
    #[inline(never)]
    pub fn leave(&mut self, vm: &mut Vm) {
        for index in 0..self.scene.roster.identities.len() {
            notify(self, vm, ObjectId(index as u16), Callback::OnSceneExit, &[]);
        }
        self.session.leave(&self.scene, &self.audio);
        self.saves.hand_over(vm);
    }
}

impl<'a> ScriptHost<'a> for Game<'a> {
    #[inline(always)]
    fn parts(&mut self) -> (&mut Scripts<'a>, &mut Scene<'a>) {
        (&mut self.scripts, &mut self.scene)
    }
}
