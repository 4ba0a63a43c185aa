//! What `symphonia` decodes.

use std::io::Cursor;
use std::panic::{AssertUnwindSafe, catch_unwind};

use symphonia::core::codecs::audio::well_known::CODEC_ID_MP3;
use symphonia::core::errors::Error as Failure;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::{MediaSource, MediaSourceStream};
use symphonia::default::{get_codecs, get_probe};

use crate::{Error, Extent, Sound};

const FLAC: &[u8] = b"fLaC";

pub fn read(file: &[u8]) -> Result<Sound, Error> {
    guarded(|| decode(file))
}

/// `start` is how the file begins.
pub fn measure(file: impl MediaSource, start: &[u8]) -> Result<Extent, Error> {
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

/// The decoders check most of their input, but not all.
fn guarded<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(Error::damaged("its decoder gave up")))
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
    let mut decoder =
        get_codecs().make_audio_decoder(parameters, &Default::default()).map_err(explain)?;

    let (mut sound, mut part) = (None, Vec::new());
    while let Some(packet) = format.next_packet().map_err(explain)? {
        if packet.track_id != id {
            continue;
        }
        let decoded = decoder.decode(&packet).map_err(explain)?;
        let (rate, channels) = (decoded.spec().rate(), decoded.num_planes());
        let sound = sound.get_or_insert_with(|| Sound::empty(rate, channels, 0));
        if (sound.rate, sound.channels.len()) != (rate, channels) {
            return Err(explain(Failure::ResetRequired));
        }
        decoded.copy_to_vec_interleaved::<f32>(&mut part);
        sound.extend_interleaved(&part);
        sound.extent().check_so_far()?;
    }
    let mut sound = sound.ok_or_else(|| Error::damaged("nothing in it can be decoded"))?;
    // FLAC states its length exactly, and its reader steps over damaged frames in silence.
    if file.starts_with(FLAC) && promised.is_some_and(|it| (sound.frames() as u64) < it) {
        return Err(Error::damaged("some of it is missing"));
    }
    sound.channels.iter_mut().for_each(Vec::shrink_to_fit);
    Ok(sound)
}

fn explain(failure: Failure) -> Error {
    match failure {
        Failure::Unsupported(_) => unknown(),
        Failure::IoError(_) => Error::damaged("the file is cut short"),
        Failure::ResetRequired => {
            Error::new("the file holds several sounds in a row", "export it as one")
        }
        other => Error::damaged(other),
    }
}

fn unknown() -> Error {
    let cure = "export it as WAV, Ogg Vorbis, FLAC or MP3";
    Error::new("the file is not in a sound format that can be read", cure)
}
