//! From a pack to a scene that is ready to play.

use greybox_hal::video::Display;
use greybox_hal::{fatal, gpu};
use greybox_pack::host::FrameStats;
use greybox_pack::player::SpawnId;
use greybox_pack::scene::{Header, Pack, Upload};
use greybox_render::Renderer;
use greybox_script::Vm;
use greybox_sim::animation::Animation;
use greybox_sim::audio::Audio;
use greybox_sim::input::Input;
use greybox_sim::navigation::Navigation;
use greybox_sim::objects::Objects;
use greybox_sim::particle::Particles;
use greybox_sim::perception::Perception;
use greybox_sim::physics::Physics;
use greybox_sim::player::Players;
use greybox_sim::room::Rooms;
use greybox_sim::roster::Roster;
use greybox_sim::time::Time;
use greybox_sim::timeline::Timelines;
use greybox_sim::world::World;

use crate::game::Game;
use crate::loading_screen::Screen;
use crate::saves::Saves;
use crate::script::{self, Scripts};
use crate::session::Session;
use crate::ui::Canvases;

pub struct Scene<'a> {
    pub game: Game<'a>,
    pub vm: Vm,
}

impl<'a> Scene<'a> {
    /// The scene has all of `arena` until it is dropped.
    #[inline(never)]
    pub fn load(
        session: &'a mut Session,
        saves: Saves<'a>,
        display: &Display,
        arena: &'a mut [u32],
    ) -> Self {
        let (index, ticks_per_second) = (session.scene, session.ticks_per_second);
        let loading = &session.storage.catalog().loading;
        let mut screen = Screen::new(display, loading, !session.has_begun);
        let loaded = session.storage.load(index, arena, &mut |progress| screen.show(progress));
        let pack_words = loaded.len();
        let Some(header) = Header::read(bytemuck::cast_slice(loaded)) else { unusable(index) };
        let (resident, mut free) = arena.split_at_mut(header.resident_words());
        let Some(Pack { settings, mut sections }) = Pack::open(resident) else { unusable(index) };
        let physics = Physics::new(&mut sections, ticks_per_second);
        let players = Players::new(&mut sections);
        let tick_length = u32::MAX / ticks_per_second + 1;
        let animation = Animation::new(&mut sections, tick_length);
        let timelines = Timelines::new(&mut sections, animation.keys);
        let particles = Particles::new(&mut sections);
        let (navigation, perception) =
            (Navigation::new(&mut sections), Perception::new(&mut sections));
        upload(sections.scenery.uploads, free);
        let audio = sections.audio.audio_settings.first().copied();
        if let Some(audio) = &audio {
            session.sound.furnish(audio, &free[..pack_words - header.resident_words()]);
        }

        let mut carve = |words| free.split_off_mut(..words).unwrap_or_else(|| unusable(index));
        let renderer = Renderer::new(&mut sections, &settings, &mut carve);
        let [limits] = *sections.scripting.script_settings else { unusable(index) };
        // SAFETY: the scene holds the VM, and borrows the arena for as long as it lives.
        let vm = unsafe {
            script::new_vm(&limits, sections.scripting.program, carve(limits.heap_words as usize))
        };
        let mut game = Game {
            canvases: Canvases::new(sections.ui.canvases, &mut carve),
            saves,
            session,
            roster: Roster::new(
                sections.scene.identities,
                sections.scene.tags,
                sections.scene.pools,
            ),
            scripts: Scripts::new(
                limits,
                sections.scripting.behaviours,
                sections.scripting.subscribers,
                sections.scripting.properties,
                sections.scripting.actions,
            ),
            stats: FrameStats::default(),
            renderer,
            world: World {
                settings,
                objects: Objects::new(sections.scene.objects),
                rooms: Rooms {
                    rooms: sections.scenery.rooms,
                    doorways: sections.scenery.doorways,
                    portals: sections.scenery.portals,
                },
                cameras: sections.scene.cameras,
                spins: sections.motion.spins,
                fly_cameras: sections.motion.fly_cameras,
                directional_lights: sections.scenery.directional_lights,
                point_lights: sections.scenery.point_lights,
                audio: Audio::new(
                    sections.audio.sounds,
                    sections.audio.audio_sources,
                    ticks_per_second,
                ),
                state: Default::default(),
                physics,
                players,
                navigation,
                perception,
                animation,
                timelines,
                particles,
                input: Input::default(),
                time: Time::default(),
                clock: 0,
                tick_length,
            },
        };
        game.session.enter(&mut game.world, audio.map(|audio| audio.music));
        let World { players, physics, objects, .. } = &mut game.world;
        players.start(game.session.spawn.name().map(SpawnId::of), physics, objects);
        Self { game, vm }
    }
}

fn unusable(scene: usize) -> ! {
    fatal(format_args!("scene {scene} was baked for another runtime; bake the project again"))
}

fn upload(uploads: &[Upload], mut texels: &[u32]) {
    for upload in uploads {
        let (pixels, rest) = texels.split_at(upload.words());
        gpu::upload(upload.x, upload.y, upload.width, upload.height, pixels);
        texels = rest;
    }
}
