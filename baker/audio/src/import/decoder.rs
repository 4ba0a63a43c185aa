//! From packets to samples, through `symphonia`'s codecs.

use std::panic::{AssertUnwindSafe, catch_unwind};

use symphonia::core::codecs::audio::{AudioCodecParameters, AudioDecoder};
use symphonia::core::errors::Error as Failure;
use symphonia::core::packet::PacketRef;
use symphonia::default::get_codecs;

use crate::{Error, Sound};

pub(super) struct Decoder {
    codec: Box<dyn AudioDecoder>,
    /// The first packet tells its rate and channels.
    sound: Option<Sound>,
    interleaved: Vec<f32>,
}

impl Decoder {
    pub(super) fn new(parameters: &AudioCodecParameters) -> Result<Self, Error> {
        let codec = get_codecs().make_audio_decoder(parameters, &Default::default());
        Ok(Self { codec: codec.map_err(explain)?, sound: None, interleaved: Vec::new() })
    }

    /// Refuses the packet that makes the sound too long.
    pub(super) fn add(&mut self, packet: &PacketRef) -> Result<(), Error> {
        let decoded = self.codec.decode_ref(packet).map_err(explain)?;
        let (rate, channels) = (decoded.spec().rate(), decoded.num_planes());
        let sound = self.sound.get_or_insert_with(|| Sound::empty(rate, channels));
        if (sound.rate, sound.channels.len()) != (rate, channels) {
            return Err(explain(Failure::ResetRequired));
        }
        decoded.copy_to_vec_interleaved::<f32>(&mut self.interleaved);
        sound.extend_interleaved(&self.interleaved);
        sound.extent().check_so_far()
    }

    pub(super) fn finish(self) -> Result<Sound, Error> {
        let mut sound = self.sound.ok_or_else(|| Error::damaged("nothing in it can be decoded"))?;
        sound.channels.iter_mut().for_each(Vec::shrink_to_fit);
        Ok(sound)
    }
}

/// The decoders check most of their input, but not all.
pub(super) fn guarded<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(Error::damaged("its decoder gave up")))
}

pub(super) fn explain(failure: Failure) -> Error {
    match failure {
        Failure::Unsupported(_) => unknown(),
        Failure::IoError(_) => Error::damaged("the file is cut short"),
        Failure::ResetRequired => {
            Error::new("the file holds several sounds in a row", "export it as one")
        }
        other => Error::damaged(other),
    }
}

pub(super) fn unknown() -> Error {
    let cure = "export it as WAV, Ogg Vorbis, FLAC or MP3";
    Error::new("the file is not in a sound format that can be read", cure)
}
