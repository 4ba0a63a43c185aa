//! Fetches scene packs, from the disc or from the copies that the executable carries.

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use greybox_audio::records::music::Track;
use greybox_game::catalog::{Catalog, MAGIC, Medium};
use greybox_game::instruments::Cue;
use greybox_hal::{block, cd, fatal, host};
use greybox_pack::stored::{Entry, Unpacker};

/// The drive's own retries cover the errors that it notices; these cover those that it does not.
const READ_ATTEMPTS: usize = 3;

/// The game's catalog and the lists that follow it, where the executable has loaded them.
pub struct Storage {
    catalog: &'static Catalog,
    entries: &'static [Entry],
    tracks: &'static [Track],
    cues: &'static [Cue],
    carried: &'static [u32],
}

/// How a load is going.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Progress {
    /// The pack is arriving.
    Unpacked {
        /// Those unpacked so far.
        words: usize,
        /// The words of the scene's code and pack together.
        of: usize,
    },
    /// The drive's lid is open.
    WaitingForDisc,
}

impl Storage {
    /// Takes what the baker put at the start of the arena, and returns the rest of it.
    pub fn open(mut arena: &'static mut [u8]) -> (Self, &'static mut [u32]) {
        fn take<T: Pod>(arena: &mut &'static mut [u8], count: u32) -> &'static [T] {
            cast_slice(arena.split_off_mut(..count as usize * size_of::<T>()).unwrap_or_default())
        }
        if !arena.starts_with(&MAGIC) {
            fatal("this is the bare runtime: it has no scenes until a project is baked");
        }
        let catalog: &Catalog = &take(&mut arena, 1)[0];
        let entries = take(&mut arena, catalog.scene_count);
        let tracks = take(&mut arena, catalog.track_count);
        let cues = take(&mut arena, catalog.cue_count);
        let carried = take(&mut arena, catalog.carried_bytes / 4);
        (Self { catalog, entries, tracks, cues, carried }, cast_slice_mut(arena))
    }

    /// The settings of the whole game.
    pub fn catalog(&self) -> &'static Catalog {
        self.catalog
    }

    pub(crate) fn entries(&self) -> &'static [Entry] {
        self.entries
    }

    pub(crate) fn tracks(&self) -> &'static [Track] {
        self.tracks
    }

    /// The input recording that the game carries, if any.
    pub(crate) fn cues(&self) -> &'static [Cue] {
        self.cues
    }

    /// Puts the code and then the pack of scene number `scene` at the start of `memory`, which is
    /// the arena. Returns the memory from the pack on, and the pack's length in words.
    /// Waits for as long as the lid is open, and otherwise stops the game if it cannot.
    ///
    /// # Safety
    /// `memory` must be what [`Self::open`] has returned, less what the instruments take, since the
    /// code is linked for that address. No gate may be called once the borrow has ended.
    pub unsafe fn load<'a>(
        &self,
        scene: usize,
        memory: &'a mut [u32],
        show: &mut dyn FnMut(Progress),
    ) -> (&'a mut [u32], usize) {
        let entry = &self.entries[scene];
        if self.catalog.medium == Medium::DISC {
            read(scene, entry, memory, show);
        } else {
            let stored = &self.carried[entry.location as usize / 4..];
            let mut unpacker = Unpacker::of(entry);
            while unpacker.step(&stored[unpacker.words_read()..], memory) == Ok(true) {
                host::heartbeat();
                show(progress(entry, &unpacker));
            }
            if unpacker.checksum() != Some(entry.checksum) {
                fatal(format_args!("scene {scene} is damaged in this executable"));
            }
        }
        let (code, rest) = memory.split_at_mut(entry.code_bytes as usize / 4);
        if !code.is_empty() {
            // SAFETY: the baker linked it for the start of the arena, and its checksum is right.
            // The caller vouches for the rest.
            unsafe { block::install(code) };
        }
        (rest, entry.bytes as usize / 4)
    }
}

/// The stored form arrives at the end of `memory`, and the pack grows from the start.
fn read(scene: usize, entry: &Entry, memory: &mut [u32], show: &mut dyn FnMut(Progress)) {
    let start = memory.len() - entry.stored_bytes as usize / 4;
    let mut attempts = 0;
    while attempts < READ_ATTEMPTS {
        let mut unpacker = Unpacker::of(entry);
        let mut unpack = |filled: &mut [u32]| {
            while let Some((pack, arrived)) =
                filled.split_at_mut_checked(start + unpacker.words_read())
                && unpacker.step(arrived, pack) == Ok(true)
            {
                host::heartbeat();
            }
            show(if cd::lid_is_open() {
                Progress::WaitingForDisc
            } else {
                progress(entry, &unpacker)
            });
        };
        match cd::read_while(entry.location, memory, start, &mut unpack) {
            Ok(()) if unpacker.checksum() == Some(entry.checksum) => return,
            Ok(()) => attempts += 1,
            Err(cd::Error::NoDisc) => {}
            Err(error) => fatal(format_args!("cannot read scene {scene} from the disc: {error}")),
        }
    }
    fatal(format_args!("scene {scene} is damaged on the disc; clean it, or burn it again"));
}

fn progress(entry: &Entry, unpacker: &Unpacker) -> Progress {
    Progress::Unpacked {
        words: unpacker.words_written(),
        of: (entry.code_bytes + entry.bytes) as usize / 4,
    }
}
