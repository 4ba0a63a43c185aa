//! CD-XA ADPCM: sound that the drive decodes straight from the disc's sectors.

use std::io::{self, BufReader, Read};
use std::thread;

use crate::adpcm::{BLOCK_SAMPLES, Block, Effort, Encoder, History, nibble, pair};
use crate::resample::resample;
use crate::sound::to_pcm;
use crate::{Error, Extent, Sound};

/// Frames a second. The drive plays only this and [`HALF_RATE`].
pub const FULL_RATE: u32 = 37_800;
/// Frames a second, for twice the length in the same sectors.
pub const HALF_RATE: u32 = 18_900;
/// The sound in a sector, which is 18 groups.
pub const SECTOR_BYTES: usize = 18 * GROUP_BYTES;
/// In one sector at four bits, of all channels together.
pub const SECTOR_SAMPLES: usize = SECTOR_BYTES / GROUP_BYTES * GROUP_BLOCKS * BLOCK_SAMPLES;

const GROUP_BYTES: usize = 128;
const GROUP_BLOCKS: usize = 8;
/// A group starts with its blocks' headers, the first four of them twice.
const HEADERS_AT: usize = 4;
const CODES_AT: usize = 16;

const CODING_STEREO: u8 = 1;
const CODING_HALF_RATE: u8 = 1 << 2;
const CODING_EIGHT_BITS: u8 = 1 << 4;
const SUBMODE_AUDIO: u8 = 1 << 2;

const SYNC: [u8; 12] = [0, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 0];
const RAW_BYTES: usize = 2352;
/// A sector without its sync pattern and address.
pub const BARE_BYTES: usize = 2336;
const SUBHEADER_BYTES: usize = 8;
const RIFF_HEADER_BYTES: usize = 44;

/// One of the four kinds of four-bit XA sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    /// Two channels, which take twice the sectors of one.
    pub stereo: bool,
    /// [`HALF_RATE`] in place of [`FULL_RATE`].
    pub half_rate: bool,
}

impl Format {
    /// Stereo at the full rate, which takes one sector in eight at double speed.
    pub const BEST: Self = Self { stereo: true, half_rate: false };

    /// Frames a second.
    pub fn rate(self) -> u32 {
        if self.half_rate { HALF_RATE } else { FULL_RATE }
    }

    /// With the bits of a sample.
    fn of_coding(coding: u8) -> (Self, u8) {
        let [stereo, half_rate] = [CODING_STEREO, CODING_HALF_RATE].map(|bit| coding & bit != 0);
        (Self { stereo, half_rate }, if coding & CODING_EIGHT_BITS == 0 { 4 } else { 8 })
    }

    /// The last byte of a sector's subheader.
    pub fn coding(self) -> u8 {
        u8::from(self.stereo) * CODING_STEREO + u8::from(self.half_rate) * CODING_HALF_RATE
    }
}

/// The sound of each sector. Silence fills the last.
pub fn encode(sound: &Sound, format: Format) -> Vec<[u8; SECTOR_BYTES]> {
    let sides = if format.stereo { &[0, 1][..] } else { &[0] };
    let mix = |side| if format.stereo { sound.stereo_side(side) } else { sound.mono() };
    let ratio = f64::from(format.rate()) / f64::from(sound.rate);
    let mut pcm = to_pcm(&side_by_side(sides, |&side| resample(&mix(side), ratio)));
    let frames = pcm[0].len().next_multiple_of(SECTOR_SAMPLES / pcm.len());
    pcm.iter_mut().for_each(|channel| channel.resize(frames, 0));
    let encoded = side_by_side(&pcm, |channel| Encoder::new(Effort::Music).encode(channel));

    let in_turn = (0..encoded[0].len()).flat_map(|at| encoded.iter().map(move |it| &it[at]));
    let mut bytes = Vec::new();
    for group in in_turn.collect::<Vec<_>>().chunks(GROUP_BLOCKS) {
        bytes.extend([0, 1, 2, 3, 0, 1, 2, 3, 4, 5, 6, 7, 4, 5, 6, 7].map(|at| group[at].header()));
        for at in 0..BLOCK_SAMPLES {
            bytes.extend(group.chunks(2).map(|two| pair(two[0].codes[at], two[1].codes[at])));
        }
    }
    bytes.as_chunks().0.to_vec()
}

/// Gives each channel a thread.
fn side_by_side<T: Sync, U: Send>(channels: &[T], work: impl Fn(&T) -> U + Sync) -> Vec<U> {
    thread::scope(|scope| {
        let threads: Vec<_> = channels.iter().map(|it| scope.spawn(|| work(it))).collect();
        threads.into_iter().map(|it| it.join().expect("encoding does not fail")).collect()
    })
}

/// Each sector from its subheader on, if `file` is raw, bare, or raw inside a RIFF wrapper.
fn sectors(file: &[u8]) -> Option<Vec<&[u8]>> {
    let file = if is_wrapped(file) { file.get(RIFF_HEADER_BYTES..)? } else { file };
    let size = if file.starts_with(&SYNC) { RAW_BYTES } else { BARE_BYTES };
    let sectors: Vec<_> = file.chunks_exact(size).map(|it| &it[size - BARE_BYTES..]).collect();
    let plausible = file.len() % size == 0 && sectors.iter().all(|it| it[..4] == it[4..8]);
    (plausible && !sectors.is_empty()).then_some(sectors)
}

/// Of the first channel with sound, if the file is XA. `start` is what has been read of it.
pub(crate) fn measure(start: &[u8], rest: impl Read) -> io::Result<Option<Extent>> {
    let start = start.get(if is_wrapped(start) { RIFF_HEADER_BYTES } else { 0 }..).unwrap_or(&[]);
    let size = if start.starts_with(&SYNC) { RAW_BYTES } else { BARE_BYTES };
    let (mut file, mut sector) =
        (BufReader::with_capacity(1 << 18, start.chain(rest)), vec![0; size]);
    let mut channels = std::collections::BTreeMap::new();
    loop {
        match file.read_exact(&mut sector) {
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => break,
            other => other?,
        }
        let subheader = &sector[size - BARE_BYTES..];
        if subheader[..4] != subheader[4..8] {
            return Ok(None);
        }
        if subheader[2] & SUBMODE_AUDIO != 0 {
            channels.entry(subheader[1]).or_insert((subheader[3], 0)).1 += 1;
        }
    }
    Ok(channels.into_values().next().map(|(coding, sectors)| extent(coding, sectors)))
}

fn extent(coding: u8, sectors: usize) -> Extent {
    let (format, bits) = Format::of_coding(coding);
    let channels = 1 + usize::from(format.stereo);
    let frames = sectors * (SECTOR_SAMPLES * 4 / usize::from(bits) / channels);
    Extent { rate: format.rate(), channels, frames, looped: None }
}

fn is_wrapped(file: &[u8]) -> bool {
    file.starts_with(b"RIFF") && file.get(8..12) == Some(b"CDXA")
}

/// The channels of an XA file that carry sound, in rising order.
pub fn channels(file: &[u8]) -> Vec<u8> {
    let audio = sectors(file).into_iter().flatten().filter(|it| it[2] & SUBMODE_AUDIO != 0);
    audio.map(|sector| sector[1]).collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}

/// Decodes one channel of an XA file.
pub fn decode(file: &[u8], channel: u8) -> Result<Sound, Error> {
    let mut sectors = sectors(file).ok_or_else(|| {
        let cure = "copy it from the disc in raw mode, with 2,352 or 2,336 bytes to a sector";
        Error::new("the file does not hold whole XA sectors", cure)
    })?;
    sectors.retain(|sector| sector[1] == channel && sector[2] & SUBMODE_AUDIO != 0);
    let coding = sectors.first().map(|sector| sector[3]).ok_or_else(|| {
        let cure = format!("the channels with sound are {:?}", channels(file));
        Error::new(format!("there is no sound in channel {channel}"), cure)
    })?;
    if sectors.iter().any(|sector| sector[3] != coding) {
        return Err(Error::new("the sound changes its format midway", "split the file there"));
    }
    extent(coding, sectors.len()).check()?;
    let (format, bits) = Format::of_coding(coding);
    let sides = 1 + usize::from(format.stereo);
    let (mut histories, mut pcm) = ([History::default(); 2], vec![Vec::new(); sides]);
    let groups = sectors.iter().flat_map(|it| it[SUBHEADER_BYTES..].chunks_exact(GROUP_BYTES));
    for group in groups {
        for index in 0..GROUP_BLOCKS * 4 / usize::from(bits) {
            let codes = std::array::from_fn(|at| match &group[CODES_AT + 4 * at..] {
                word if bits == 4 => nibble(word[index / 2], index % 2 == 1),
                word => word[index] as i8,
            });
            let block = Block::new(group[HEADERS_AT + index] & 0x3F, bits, codes);
            pcm[index % sides].extend(histories[index % sides].decode(&block));
        }
    }
    Ok(Sound::from_pcm(format.rate(), &pcm))
}
