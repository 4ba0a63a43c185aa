//! What `symphonia` decodes.

use std::io::Cursor;

use symphonia::core::errors::Error as Failure;
use symphonia::core::formats::TrackType;
use symphonia::core::io::MediaSourceStream;
use symphonia::default::{get_codecs, get_probe};

use super::{MOST_SAMPLES, too_long};
use crate::{Error, Sound};

pub fn read(file: &[u8]) -> Result<Sound, Error> {
    // The decoders check most of their input, but not all.
    std::panic::catch_unwind(|| decode(file))
        .unwrap_or_else(|_| Err(Error::damaged("its decoder gave up")))
}

fn decode(file: &[u8]) -> Result<Sound, Error> {
    let stream = MediaSourceStream::new(Box::new(Cursor::new(file.to_vec())), Default::default());
    let mut format = get_probe()
        .probe(&Default::default(), stream, Default::default(), Default::default())
        .map_err(explain)?;
    let track = format.default_track(TrackType::Audio).ok_or_else(unknown)?;
    let (id, promised) = (track.id, track.num_frames);
    let parameters = track.codec_params.as_ref().and_then(|it| it.audio()).ok_or_else(unknown)?;
    let mut decoder =
        get_codecs().make_audio_decoder(parameters, &Default::default()).map_err(explain)?;

    let (mut samples, mut part, mut shape) = (Vec::new(), Vec::new(), None);
    while let Some(packet) = format.next_packet().map_err(explain)? {
        if packet.track_id != id {
            continue;
        }
        let decoded = decoder.decode(&packet).map_err(explain)?;
        let own = (decoded.spec().rate(), decoded.num_planes());
        if *shape.get_or_insert(own) != own {
            return Err(explain(Failure::ResetRequired));
        }
        decoded.copy_to_vec_interleaved::<f32>(&mut part);
        samples.extend(&part);
        if samples.len() > MOST_SAMPLES {
            return Err(too_long());
        }
    }
    let (rate, channels) = shape.ok_or_else(|| Error::damaged("nothing in it can be decoded"))?;
    // FLAC states its length exactly, and its reader steps over damaged frames in silence.
    let frames = (samples.len() / channels) as u64;
    if file.starts_with(b"fLaC") && promised.is_some_and(|promised| frames < promised) {
        return Err(Error::damaged("some of it is missing"));
    }
    Ok(Sound::from_interleaved(rate, channels, &samples))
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
