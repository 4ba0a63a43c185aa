//! Writes the catalog that tells the runtime where its packs are, and reads it back.

use bytemuck::{bytes_of, cast_slice, pod_read_unaligned};
use greybox_audio::records::music::Track;
use greybox_console::checksum::checksum;
use greybox_game::catalog::{Catalog, LoadingScreen, MAGIC, Medium, Video};
use greybox_pack::math::Rgb;
use greybox_pack::stored::Entry;
use greybox_pack::{Fixed, NameHash};
use greybox_saves::records::SaveSettings;

use super::ExeHeader;
use super::game::Contents;
use super::iso::Layout;
use crate::Options;
use crate::document::{Loading, Region, Settings, TickRate};

/// What is the same for the disc and the stand-alone executable.
pub(crate) struct Writer<'a> {
    pub settings: &'a Settings,
    pub contents: &'a Contents<'a>,
    pub save: SaveSettings,
    pub options: &'a Options<'a>,
}

impl Writer<'_> {
    pub(crate) fn for_disc(&self, layout: &Layout) -> Vec<u8> {
        self.encode(Medium::DISC, &layout.folder_files, layout.music, &[])
    }

    /// The catalog of a stand-alone executable, followed by the packs.
    pub(crate) fn with_packs(&self) -> Vec<u8> {
        let (mut offsets, mut carried) = (Vec::new(), Vec::new());
        for stored in self.contents.stored {
            offsets.push(carried.len());
            carried.extend(stored);
        }
        self.encode(Medium::CARRIED, &offsets, 0, &carried)
    }

    fn encode(&self, medium: Medium, places: &[usize], music: usize, carried: &[u8]) -> Vec<u8> {
        let Self { settings, contents, save, options } = *self;
        let entry = |(index, &location): (usize, &usize)| {
            let scene = &contents.scenes[index];
            let code = contents.blocks.get(index).map_or(&[][..], |block| &block.image);
            let words = code.as_chunks().0.iter().chain(scene.pack.as_chunks().0);
            Entry {
                name: NameHash::of(scene.name.as_bytes()),
                location: location as u32,
                stored_bytes: contents.stored[index].len() as u32,
                bytes: scene.pack.len() as u32,
                code_bytes: code.len() as u32,
                checksum: checksum(words.copied().map(u32::from_le_bytes)),
            }
        };
        let entries: Vec<_> = places.iter().enumerate().map(entry).collect();
        let tracks = contents.music.tracks(music);
        let catalog = Catalog {
            magic: MAGIC,
            video: if settings.region == Region::Pal { Video::PAL } else { Video::NTSC },
            tick_divider: match settings.tick_rate {
                TickRate::Full => 1,
                TickRate::Half => 2,
            },
            medium,
            scene_count: entries.len() as u32,
            track_count: tracks.len() as u32,
            cue_count: options.cues.len() as u32,
            instruments: options.instruments,
            carried_bytes: carried.len() as u32,
            loading: loading_screen(&settings.loading),
            save,
        };
        [
            bytes_of(&catalog),
            cast_slice(&entries),
            cast_slice(&tracks),
            cast_slice(options.cues),
            carried,
        ]
        .concat()
    }
}

fn loading_screen(loading: &Loading) -> LoadingScreen {
    let padded = |text: &str| std::array::from_fn(|at| text.as_bytes().get(at).map_or(0, |it| *it));
    LoadingScreen {
        fade_seconds: Fixed::from_num(loading.fade_seconds),
        background: Rgb::new(loading.background.to_bytes()),
        color: Rgb::new(loading.color.to_bytes()),
        progress: loading.progress.into(),
        text: padded(&loading.text),
        lid_text: padded(&loading.lid_text),
    }
}

/// The length of a catalog without carried packs.
pub(crate) fn bytes(scene_count: usize, track_count: usize, options: &Options) -> usize {
    let lists = scene_count * size_of::<Entry>() + track_count * size_of::<Track>();
    size_of::<Catalog>() + lists + size_of_val(options.cues)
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
