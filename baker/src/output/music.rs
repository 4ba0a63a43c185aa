//! Encodes the project's music, and interleaves it as `greybox_audio::records::music` describes.

use std::collections::HashMap;

use greybox_adpcm::Sound;
use greybox_adpcm::xa::{self, Format};
use greybox_audio::records::music::Track;
use greybox_console::disc::{CHANNELS, FILE_NUMBER, SECTOR_BYTES, STRIDE, Stream};
use greybox_pack::{Fixed, NameHash};

use super::disc::MOST_SECTORS;
use super::sector::{self, Kind, Subheader};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::document::Settings;
use crate::features::audio::fields::MusicTrack;
use crate::{Options, import};

/// In one audio sector.
const FRAMES: usize = xa::SECTOR_SAMPLES / 2;
/// After a track come its own end marker and some silence, for a drive that is slow to stop.
const GAP_STRIDES: usize = 3;

/// What follows a loop's end is not worth a second copy of the track unless it lasts this long.
const LEAST_ENDING_SECONDS: f64 = 0.05;

/// The file of all tracks.
#[derive(Default)]
pub struct Music {
    tracks: Vec<EncodedTrack>,
    strides: usize,
}

struct EncodedTrack {
    /// Without its streams.
    record: Track,
    once: Encoded,
    /// If its loop ends before it does. The drive stops only at a marker, so that takes a copy.
    looping: Option<Encoded>,
}

impl EncodedTrack {
    fn copies(&self) -> impl Iterator<Item = &Encoded> {
        std::iter::once(&self.once).chain(&self.looping)
    }
}

struct Encoded {
    /// Its sectors count from the file's start.
    stream: Stream,
    sectors: Vec<[u8; xa::SECTOR_BYTES]>,
    frames: usize,
    loop_frame: usize,
}

impl Music {
    /// The tracks keep the project's order.
    pub fn encode(settings: &Settings, options: &Options, diagnostics: &mut Diagnostics) -> Self {
        let mut names = HashMap::new();
        for listed in &settings.music {
            let name = listed.0.name();
            let problem = match names.insert(NameHash::of(name.as_bytes()), name.clone()) {
                Some(other) => {
                    format!("the tracks \"{other}\" and \"{name}\" cannot be told apart")
                }
                None if name == "none" => "a track cannot be named \"none\"".into(),
                None => continue,
            };
            diagnostics
                .push(Diagnostic::error(problem).at(&listed.span).cure("set another \"name\""));
        }
        if diagnostics.take(check_length(settings)).is_none() {
            return Self::default();
        }
        let tracks =
            diagnostics.in_parallel(&settings.music, |track, own| encode(&track.0, options, own));
        let mut music = Self { tracks, strides: 0 };
        music.arrange();
        music
    }

    /// The longest track first, each into the channel that is shortest so far.
    fn arrange(&mut self) {
        let mut by_length: Vec<_> = self
            .tracks
            .iter_mut()
            .flat_map(|it| std::iter::once(&mut it.once).chain(&mut it.looping))
            .collect();
        by_length.sort_by_key(|encoded| std::cmp::Reverse(encoded.frames));
        let mut filled = [0; CHANNELS];
        for encoded in by_length {
            // The stride's marker is then farthest from the track's own, and so of most use.
            let order = |&channel: &usize| (filled[channel], channel.abs_diff(CHANNELS / 2));
            let channel = (0..CHANNELS).min_by_key(order).unwrap_or(0);
            let first = filled[channel] * STRIDE + channel;
            let silent_from = first + (encoded.frames * STRIDE).div_ceil(FRAMES);
            let own_marker = first + encoded.sectors.len() * STRIDE;
            encoded.stream = Stream {
                channel: channel as u32,
                first: first as u32,
                again: (first + encoded.loop_frame / FRAMES * STRIDE) as u32,
                end: own_marker.min((silent_from + 1).next_multiple_of(STRIDE) - 1) as u32,
            };
            filled[channel] += encoded.sectors.len() + GAP_STRIDES;
        }
        self.strides = filled.into_iter().max().unwrap_or(0);
    }

    pub(crate) fn sectors(&self) -> usize {
        self.strides * STRIDE
    }

    /// The catalog's records, for a file that starts at `sector`.
    pub fn tracks(&self, sector: usize) -> Vec<Track> {
        let place = |encoded: &Encoded| {
            let Stream { channel, first, again, end } = encoded.stream;
            let [first, again, end] = [first, again, end].map(|it| it + sector as u32);
            Stream { channel, first, again, end }
        };
        let record = |EncodedTrack { record, once, looping }: &EncodedTrack| Track {
            once: place(once),
            looping: place(looping.as_ref().unwrap_or(once)),
            ..*record
        };
        self.tracks.iter().map(record).collect()
    }

    pub(crate) fn write(&self, disc: &mut sector::Track) {
        const SILENCE: &[u8] = &[];
        let stride = |at: usize| (at % STRIDE < CHANNELS).then_some(SILENCE);
        // `None` is a marker.
        let mut sectors: Vec<_> = (0..self.sectors()).map(stride).collect();
        for encoded in self.tracks.iter().flat_map(EncodedTrack::copies) {
            let places = sectors[encoded.stream.first as usize..].iter_mut().step_by(STRIDE);
            let contents = encoded.sectors.iter().map(|it| Some(it.as_slice())).chain([None]);
            places.zip(contents).for_each(|(place, content)| *place = content);
        }
        for (at, content) in sectors.iter().enumerate() {
            let (kind, coding) = match content {
                Some(_) => (Kind::Audio, Format::BEST.coding()),
                None if at + 1 == sectors.len() => (Kind::EndOfFile, 0),
                None => (Kind::Data, 0),
            };
            let subheader =
                Subheader { file: FILE_NUMBER, channel: (at % STRIDE) as u8, kind, coding };
            disc.push_with(subheader, content.unwrap_or_default());
        }
    }
}

/// Refuses from the files' headers the music that alone overfills a disc, since encoding it would
/// take minutes. A file's own errors are left to its encoding.
fn check_length(settings: &Settings) -> Result<(), Diagnostic> {
    let extents = settings.music.iter().flat_map(|track| import::measure_sound(&track.0.file.0));
    let strides = extents.map(|it| (it.seconds() * f64::from(xa::FULL_RATE)) as usize / FRAMES);
    let mut strides: Vec<_> = strides.collect();
    strides.sort_unstable();
    // As `Music::arrange` will.
    let mut filled = [0; CHANNELS];
    for length in strides.into_iter().rev() {
        filled[0] += length;
        filled.sort_unstable();
    }
    let sectors = filled[CHANNELS - 1] * STRIDE;
    if sectors <= MOST_SECTORS {
        return Ok(());
    }
    let excess = (sectors - MOST_SECTORS) * SECTOR_BYTES;
    Err(Diagnostic::error(format!("the music is {excess} bytes too large for a disc"))
        .cure("remove some tracks, or shorten the longest"))
}

fn encode(
    track: &MusicTrack,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Option<EncodedTrack> {
    (options.progress)(format!("encoding the track \"{}\"", track.name()));
    let mut sound = import::sound(&track.file.0, diagnostics)?;
    let marked = sound.looped.as_ref().map_or(0.0, |it| it.start as f64 / f64::from(sound.rate));
    let loop_start = track.loop_start.as_ref().map_or(marked, |seconds| seconds.value.into());
    let seconds = sound.seconds();
    if let Some(stated) = track.loop_start.as_ref().filter(|_| loop_start >= seconds) {
        let problem = Diagnostic::error("\"loop_start\" is out of range").at(&stated.span);
        diagnostics.push(problem.cure(format!("the track lasts {seconds:.2} seconds")));
        return None;
    }
    // The drive can return only to a sector's start, so silence in front moves the point there.
    let frames = |seconds: f64| (seconds * f64::from(xa::FULL_RATE)).round() as usize;
    let loop_frame = frames(loop_start).next_multiple_of(FRAMES);
    let lead = (loop_frame - frames(loop_start)) * sound.rate as usize / xa::FULL_RATE as usize;
    for channel in &mut sound.channels {
        channel.reserve_exact(lead);
        channel.splice(..0, std::iter::repeat_n(0.0, lead));
    }
    let record = Track {
        name: NameHash::of(track.name().as_bytes()),
        volume: Fixed::from_num(track.volume),
        seconds: Fixed::from_num(sound.seconds()),
        ..Track::default()
    };
    let encode_copy = |sound: &Sound| {
        let bytes = options.cache.get("music", import::samples(sound), || {
            xa::encode(sound, Format::BEST).into_flattened()
        });
        let sectors = bytes.as_chunks().0.to_vec();
        let loop_frame = loop_frame.min((sectors.len() - 1) * FRAMES);
        let frames = frames(sound.seconds()).max(1);
        Encoded { stream: Stream::default(), sectors, frames, loop_frame }
    };
    let rate = f64::from(sound.rate);
    let loop_end =
        sound.looped.as_ref().map(|it| it.end).filter(|&end| end as f64 / rate > loop_start);
    let has_ending =
        loop_end.is_some_and(|end| seconds - end as f64 / rate >= LEAST_ENDING_SECONDS);
    let whole = has_ending.then(|| encode_copy(&sound));
    if let Some(end) = loop_end {
        sound.channels.iter_mut().for_each(|channel| channel.truncate(lead + end));
    }
    let to_loop_end = encode_copy(&sound);
    Some(match whole {
        Some(once) => EncodedTrack { record, once, looping: Some(to_loop_end) },
        None => EncodedTrack { record, once: to_loop_end, looping: None },
    })
}

/// One sound as an XA file of its own, in raw sectors.
pub(crate) fn xa_file(sectors: &[[u8; xa::SECTOR_BYTES]], format: Format, channel: u8) -> Vec<u8> {
    let mut file = sector::Track::default();
    for (index, sector) in sectors.iter().enumerate() {
        let kind = if index + 1 == sectors.len() { Kind::LastAudio } else { Kind::Audio };
        let subheader = Subheader { file: FILE_NUMBER, channel, kind, coding: format.coding() };
        file.push_with(subheader, sector);
    }
    file.into_bytes()
}
