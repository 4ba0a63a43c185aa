//! Writes the catalog that tells the runtime where its packs are, and reads it back.

use bytemuck::{bytes_of, cast_slice, pod_read_unaligned};
use greybox_pack::catalog::{Catalog, Entry, MAGIC, Medium, Video, checksum};

use super::{BakedScene, ExeHeader};
use crate::load::{Region, Settings, TickRate};

/// The catalog of a disc whose packs start at `sectors`.
pub fn for_disc(settings: &Settings, scenes: &[BakedScene], sectors: &[usize]) -> Vec<u8> {
    let entries = scenes.iter().zip(sectors).map(|(scene, &at)| entry(scene, at, scene.pack.len()));
    encode(settings, Medium::DISC, entries.collect(), &[])
}

/// The catalog of a stand-alone executable, followed by the packs.
pub fn with_packs(settings: &Settings, scenes: &[BakedScene]) -> Vec<u8> {
    let (mut entries, mut carried) = (Vec::new(), Vec::new());
    for scene in scenes {
        let block = lz4_flex::block::compress(&scene.pack);
        entries.push(entry(scene, carried.len(), block.len()));
        carried.extend(block);
    }
    carried.resize(carried.len().next_multiple_of(4), 0);
    encode(settings, Medium::CARRIED, entries, &carried)
}

/// The length of a catalog without carried packs.
pub fn bytes(scene_count: usize) -> usize {
    size_of::<Catalog>() + scene_count * size_of::<Entry>()
}

/// The catalog in a PS-EXE, if Greybox baked it.
pub fn read_catalog(exe: &[u8]) -> Option<(Catalog, Vec<Entry>)> {
    let payload = exe.get(ExeHeader::read(exe)?.payload_offset?..)?;
    let (catalog, rest) = payload.split_at_checked(size_of::<Catalog>())?;
    let catalog: Catalog = pod_read_unaligned(catalog);
    let entries = rest.chunks_exact(size_of::<Entry>()).take(catalog.scene_count as usize);
    let entries: Vec<Entry> = entries.map(pod_read_unaligned).collect();
    let whole = catalog.magic == MAGIC && entries.len() == catalog.scene_count as usize;
    whole.then_some((catalog, entries))
}

fn entry(scene: &BakedScene, location: usize, stored_bytes: usize) -> Entry {
    Entry {
        location: location as u32,
        stored_bytes: stored_bytes as u32,
        bytes: scene.pack.len() as u32,
        checksum: checksum(scene.pack.as_chunks().0.iter().copied().map(u32::from_le_bytes)),
    }
}

fn encode(settings: &Settings, medium: Medium, entries: Vec<Entry>, carried: &[u8]) -> Vec<u8> {
    let catalog = Catalog {
        magic: MAGIC,
        video: if settings.region == Region::Pal { Video::PAL } else { Video::NTSC },
        tick_divider: match settings.tick_rate {
            TickRate::Full => 1,
            TickRate::Half => 2,
        },
        medium,
        scene_count: entries.len() as u32,
        carried_bytes: carried.len() as u32,
    };
    [bytes_of(&catalog), cast_slice(&entries), carried].concat()
}
