//! Ogg Vorbis, FLAC and MP3, whose packets `symphonia` finds.

use std::io::Cursor;

use symphonia::core::codecs::audio::well_known::CODEC_ID_MP3;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::{MediaSource, MediaSourceStream};
use symphonia::default::get_probe;

use super::decoder::{Decoder, explain, guarded, unknown};
use crate::{Error, Extent, Sound};

const FLAC: &[u8] = b"fLaC";

pub(crate) fn read(file: &[u8]) -> Result<Sound, Error> {
    guarded(|| decode(file))
}

/// `start` is how the file begins.
pub(crate) fn measure(file: impl MediaSource, start: &[u8]) -> Result<Extent, Error> {
    guarded(|| {
        let mut format = open(file)?;
        let track = format.default_track(TrackType::Audio).ok_or_else(unknown)?;
        let stated = track.codec_params.as_ref().and_then(|it| it.audio()).ok_or_else(unknown)?;
        let rate = stated.sample_rate.ok_or_else(unknown)?;
        let channels = stated.channels.as_ref().map_or(1, |it| it.count());
        let mut extent = Extent { rate, channels, frames: 0, looped: None };
        // An MP3's length may be a guess, and an Ogg's counts from the start of a broadcast.
        if let Some(frames) = track.num_frames.filter(|_| start.starts_with(FLAC)) {
            return Ok(Extent { frames: frames as usize, ..extent });
        }
        // Only in an MP3 does the library count the encoder's padding in a packet's length.
        let (id, has_padding) = (track.id, stated.codec == CODEC_ID_MP3);
        while let Some(packet) = format.next_packet().map_err(explain)? {
            if packet.track_id == id {
                let trim = packet.trim_start.get().saturating_add(packet.trim_end.get());
                let padding = if has_padding { trim } else { 0 };
                extent.frames += packet.dur.get().saturating_sub(padding) as usize;
                extent.check_so_far()?;
            }
        }
        Ok(extent)
    })
}

fn open<'f>(file: impl MediaSource + 'f) -> Result<Box<dyn FormatReader + 'f>, Error> {
    let stream = MediaSourceStream::new(Box::new(file), Default::default());
    get_probe()
        .probe(&Default::default(), stream, Default::default(), Default::default())
        .map_err(explain)
}

fn decode(file: &[u8]) -> Result<Sound, Error> {
    let mut format = open(Cursor::new(file))?;
    let track = format.default_track(TrackType::Audio).ok_or_else(unknown)?;
    let (id, promised) = (track.id, track.num_frames);
    let parameters = track.codec_params.as_ref().and_then(|it| it.audio()).ok_or_else(unknown)?;
    let mut decoder = Decoder::new(parameters)?;
    while let Some(packet) = format.next_packet().map_err(explain)? {
        if packet.track_id == id {
            decoder.add(&packet.as_packet_ref())?;
        }
    }
    let sound = decoder.finish()?;
    // FLAC states its length exactly, and its reader steps over damaged frames in silence.
    if file.starts_with(FLAC) && promised.is_some_and(|it| (sound.frames() as u64) < it) {
        return Err(Error::damaged("some of it is missing"));
    }
    Ok(sound)
}
