//! From a pack to a scene that is ready to play.

use greybox_game::pack::{Header, Pack};
use greybox_game::{Drawing, Game, Session};
use greybox_hal::video::Display;
use greybox_hal::{fatal, gpu};
use greybox_render::Renderer;
use greybox_render::records::Upload;
use greybox_saves::Saves;
use greybox_script::Vm;

use crate::loading_screen::Screen;
use crate::platform::PlayStation;
use crate::sound::Sound;
use crate::storage::Storage;
use crate::vm;

pub(crate) struct Scene<'a> {
    pub game: Game<'a>,
    pub vm: Vm,
    pub drawing: Drawing<'a>,
}

impl<'a> Scene<'a> {
    /// The scene has all of `arena` until it is dropped.
    #[inline(never)]
    #[optimize(size)]
    pub(crate) fn load(
        storage: &Storage,
        session: &'a mut Session,
        saves: Saves<'a>,
        sound: &mut Sound,
        display: &Display,
        arena: &'a mut [u32],
    ) -> Self {
        let index = session.scene();
        let mut screen = Screen::new(display, &storage.catalog().loading, !session.has_begun());
        // SAFETY: this is the arena, and it stays borrowed by the scene, which alone calls gates.
        let (arena, pack_words) =
            unsafe { storage.load(index, arena, &mut |progress| screen.show(progress)) };
        let Some(header) = Header::read(bytemuck::cast_slice(&arena[..pack_words])) else {
            unusable(index)
        };
        let (resident, mut free) = arena.split_at_mut(header.resident_words());
        let Some(pack) = Pack::open(resident) else { unusable(index) };
        upload(pack.sections.scenery.uploads, free);
        // It stays where it is until the end, because each move would take its size of the stack.
        let made = Game::new(pack, session, saves, &PlayStation);
        let Some(game) = &made else { unusable(index) };
        sound.begin_scene(&game.audio, &free[..pack_words - header.resident_words()]);

        let mut carve = |words| free.split_off_mut(..words).unwrap_or_else(|| unusable(index));
        // SAFETY: the baker made the sections, and the game changes no index in them.
        let renderer = unsafe { Renderer::new(&game.scenery, &mut carve) };
        let drawing = Drawing::new(game, renderer, &mut carve);
        let heap = carve(game.scripts.settings.heap_words as usize);
        // SAFETY: the scene holds the VM, and borrows the arena for as long as it lives.
        let vm = unsafe { vm::new(game, heap) };
        Self { game: made.unwrap_or_else(|| unusable(index)), vm, drawing }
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
