//! What every container comes to: runs of packets, and what the file says about them.

use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::errors::Error as Failure;
use symphonia::core::formats::FormatReader;
use symphonia::core::packet::Packet;
use symphonia::default::get_codecs;

use super::loops::Loop;
use super::tags::Tags;
use crate::resample::{self, resample};
use crate::{Error, Extent, Sound, Speakers};

/// A lossy frame that decodes to this many times full scale has gone wrong.
const NOISE_PEAK: f32 = 8.0;

pub(super) type Packets<'f> = Box<dyn Iterator<Item = Result<Packet, Error>> + 'f>;

/// Files that were joined end to end make several parts. Each is opened when its turn comes.
pub(super) type Parts<'f> = Box<dyn Iterator<Item = Result<Part<'f>, Error>> + 'f>;

/// One run of an encoder.
pub(super) struct Part<'f> {
    pub parameters: AudioCodecParameters,
    /// Their durations are the frames that they decode to.
    pub packets: Packets<'f>,
    /// Frames that the encoder put before the sound.
    pub delay: usize,
    /// The frames after the delay, if the headers tell.
    pub frames: Option<usize>,
    /// Any more frames are padding, and do not show that the headers are wrong.
    pub is_padded: bool,
    /// A player passes over a packet that it cannot decode.
    pub survives_damage: bool,
    pub description: Description,
}

/// What a file says of its sound.
#[derive(Default)]
pub(super) struct Description {
    pub tags: Tags,
    /// It goes before a loop in the tags.
    pub looped: Option<Loop>,
    pub speakers: Option<Speakers>,
    pub left_out: Vec<Error>,
}

impl Description {
    /// `rate` and `frames` are the sound's.
    pub(super) fn find_loop(&mut self, rate: u32, frames: usize) -> Option<Loop> {
        let stated = self.looped.take().or_else(|| self.tags.find_loop(rate, &mut self.left_out));
        stated?.within(frames, &mut self.left_out)
    }
}

impl<'f> Part<'f> {
    pub(super) fn new(parameters: AudioCodecParameters, packets: Packets<'f>) -> Self {
        let description = Description::default();
        Self {
            parameters,
            packets,
            delay: 0,
            frames: None,
            is_padded: true,
            survives_damage: false,
            description,
        }
    }

    /// Of no length yet. It refuses a stated length that is too long.
    fn extent(&self) -> Result<Extent, Error> {
        let rate = self.parameters.sample_rate;
        let channels = self.parameters.channels.as_ref().map(|it| it.count());
        let (rate, channels) =
            rate.zip(channels).ok_or_else(|| Error::damaged("it does not state its format"))?;
        let extent = Extent { rate, channels, frames: self.frames.unwrap_or(0), looped: None };
        extent.check_so_far().map(|()| Extent { frames: 0, ..extent })
    }

    fn measure(&mut self) -> Result<Extent, Error> {
        let mut extent = self.extent()?;
        if let Some(frames) = self.frames {
            return Ok(Extent { frames, ..extent });
        }
        for packet in &mut self.packets {
            extent.frames += packet?.dur.get() as usize;
            extent.check_so_far()?;
        }
        Ok(Extent { frames: extent.frames.saturating_sub(self.delay), ..extent })
    }

    fn decode(&mut self) -> Result<Sound, Error> {
        let Extent { rate, channels, .. } = self.extent()?;
        let codec = get_codecs().make_audio_decoder(&self.parameters, &Default::default());
        let mut codec = codec.map_err(explain)?;
        let (mut sound, mut interleaved) = (Sound::empty(rate, channels), Vec::new());
        let most = self.frames.filter(|_| self.is_padded).unwrap_or(usize::MAX);
        let (mut first_damage, mut reason, mut any_decoded) = (None, String::new(), false);
        for packet in &mut self.packets {
            let packet = packet?;
            let is_sound = match codec.decode(&packet) {
                Ok(decoded) if decoded.num_planes() != channels => {
                    return Err(Error::damaged("its number of channels changes midway"));
                }
                Ok(decoded) => {
                    decoded.copy_to_vec_interleaved::<f32>(&mut interleaved);
                    !self.survives_damage || interleaved.iter().all(|it| it.abs() < NOISE_PEAK)
                }
                Err(failure) if self.survives_damage => {
                    reason = format!(" ({failure})");
                    false
                }
                Err(failure) => return Err(explain(failure)),
            };
            any_decoded |= is_sound;
            if !is_sound {
                first_damage.get_or_insert(sound.seconds());
                interleaved = vec![0.0; packet.dur.get() as usize * channels];
            }
            sound.extend_interleaved(&interleaved);
            let frames = sound.frames().min(most);
            Extent { frames, ..sound.extent() }.check_so_far()?;
        }
        if let Some(seconds) = first_damage {
            if !any_decoded {
                return Err(Error::damaged(format!("nothing in it can be decoded{reason}")));
            }
            let message = format!(
                "frames that cannot be decoded are left silent, the first at {seconds:.2} s"
            );
            self.description.left_out.push(Error::new(message, "export the sound again"));
        }
        for channel in &mut sound.channels {
            channel.drain(..self.delay.min(channel.len()));
            channel.truncate(most);
        }
        let missing = self.frames.map_or(0, |stated| stated.saturating_sub(sound.frames()));
        if missing > 0 {
            self.description.left_out.push(shorter_than_stated(missing, rate));
        }
        sound.speakers =
            self.description.speakers.or(self.description.tags.speakers()).unwrap_or_default();
        Ok(sound)
    }
}

/// The first part gives the rate and the loop.
pub(super) fn measure(mut parts: Parts) -> Result<Extent, Error> {
    let mut first = parts.next().ok_or_else(unknown)??;
    let mut whole = first.measure()?;
    for part in parts {
        whole = joined(&whole, &part?.measure()?)?;
    }
    let looped = first.description.find_loop(whole.rate, whole.frames);
    Ok(looped.map_or(whole.clone(), |it| it.measure(whole)))
}

pub(super) fn decode(mut parts: Parts) -> Result<Sound, Error> {
    let mut first = parts.next().ok_or_else(unknown)??;
    let mut whole = first.decode()?;
    for part in parts {
        let mut part = part?;
        let next = part.decode()?;
        joined(&whole.extent(), &next.extent())?;
        append(&mut whole, next);
        first.description.left_out.append(&mut part.description.left_out);
    }
    if let Some(looped) = first.description.find_loop(whole.rate, whole.frames()) {
        looped.apply(&mut whole);
    }
    whole.channels.iter_mut().for_each(Vec::shrink_to_fit);
    Ok(Sound { left_out: first.description.left_out, ..whole })
}

/// What [`append`] makes, unless that is too long.
fn joined(whole: &Extent, next: &Extent) -> Result<Extent, Error> {
    let ratio = f64::from(whole.rate) / f64::from(next.rate);
    let added = if next.frames == 0 { 0 } else { resample::length(next.frames, ratio) };
    let channels = if whole.channels == next.channels { whole.channels } else { 2 };
    let extent = Extent { channels, frames: whole.frames + added, ..whole.clone() };
    extent.check_so_far().map(|()| extent)
}

fn append(whole: &mut Sound, mut next: Sound) {
    if whole.channels.len() != next.channels.len() {
        for sound in [&mut *whole, &mut next].into_iter().filter(|it| it.channels.len() != 2) {
            sound.channels = vec![sound.stereo_side(0), sound.stereo_side(1)];
            sound.speakers = Speakers::default();
        }
    }
    let ratio = f64::from(whole.rate) / f64::from(next.rate);
    for (channel, added) in whole.channels.iter_mut().zip(&next.channels) {
        if !added.is_empty() {
            channel.extend(resample(added, ratio));
        }
    }
}

/// Those of one track.
pub(super) fn packets<'f>(mut reader: impl FormatReader + 'f, track: u32) -> Packets<'f> {
    let all = std::iter::from_fn(move || reader.next_packet().map_err(explain).transpose());
    Box::new(all.filter(move |packet| packet.as_ref().map_or(true, |it| it.track_id == track)))
}

pub(super) fn explain(failure: Failure) -> Error {
    match failure {
        Failure::Unsupported(what) => {
            Error::new(format!("the sound uses what cannot be read: {what}"), CURE)
        }
        Failure::IoError(_) => cut_short(),
        other => Error::damaged(other),
    }
}

pub(super) fn shorter_than_stated(frames: usize, rate: u32) -> Error {
    let seconds = frames as f64 / f64::from(rate);
    let message = format!("the sound is {seconds:.2} s shorter than its header says");
    Error::new(message, "export it again if its end is missing")
}

pub(super) fn cut_short() -> Error {
    Error::damaged("the file is cut short")
}

const CURE: &str = "export it as WAV, Ogg Vorbis, FLAC or MP3";

pub(super) fn unknown() -> Error {
    Error::new("the file is not in a sound format that can be read", CURE)
}

/// `format` is known, and there is no decoder for it.
pub(super) fn foreign(format: &str) -> Error {
    Error::new(format!("the file is {format}, not a sound format that can be read"), CURE)
}
