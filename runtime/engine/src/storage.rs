//! Fetches scene packs, from the disc or from the copies that the executable carries.

use bytemuck::{cast_slice, cast_slice_mut, from_bytes};
use greybox_hal::{cd, fatal};
use greybox_pack::catalog::{Catalog, Entry, MAGIC, Medium, checksum};

/// The drive's own retries cover the errors that it notices; these cover those that it does not.
const READ_ATTEMPTS: usize = 3;

pub struct Storage {
    catalog: &'static Catalog,
    entries: &'static [Entry],
    carried: &'static [u8],
}

impl Storage {
    /// Takes what the baker put at the start of the arena, and returns the rest of it.
    pub fn open(arena: &'static mut [u8]) -> (Self, &'static mut [u32]) {
        if !arena.starts_with(&MAGIC) {
            fatal("this is the bare runtime: it has no scenes until a project is baked");
        }
        let (catalog, rest) = arena.split_at_mut(size_of::<Catalog>());
        let catalog: &Catalog = from_bytes(catalog);
        let (entries, rest) = rest.split_at_mut(catalog.scene_count as usize * size_of::<Entry>());
        let (carried, rest) = rest.split_at_mut(catalog.carried_bytes as usize);
        (Self { catalog, entries: cast_slice(entries), carried }, cast_slice_mut(rest))
    }

    pub fn catalog(&self) -> &'static Catalog {
        self.catalog
    }

    /// Puts the pack of scene number `scene` at the start of `memory`.
    /// Returns the pack and the rest of `memory`, or stops the game with the reason.
    pub fn load<'a>(&self, scene: usize, memory: &'a mut [u32]) -> (&'a mut [u32], &'a mut [u32]) {
        let entry = &self.entries[scene];
        let (pack, rest) = memory.split_at_mut(entry.bytes as usize / size_of::<u32>());
        if self.catalog.medium == Medium::DISC {
            read(scene, entry, pack);
        } else {
            let block = &self.carried[entry.location as usize..][..entry.stored_bytes as usize];
            let unpacked = lz4_flex::block::decompress_into(block, cast_slice_mut(pack));
            if unpacked.is_err() || !is_whole(entry, pack) {
                fatal(format_args!("scene {scene} is damaged in this executable"));
            }
        }
        (pack, rest)
    }
}

fn read(scene: usize, entry: &Entry, pack: &mut [u32]) {
    for _ in 0..READ_ATTEMPTS {
        if let Err(error) = cd::read(entry.location, pack) {
            fatal(format_args!("cannot read scene {scene} from the disc: {error}"));
        }
        if is_whole(entry, pack) {
            return;
        }
    }
    fatal(format_args!("scene {scene} is damaged on the disc; clean it, or burn it again"));
}

fn is_whole(entry: &Entry, pack: &[u32]) -> bool {
    checksum(pack.iter().copied()) == entry.checksum
}
