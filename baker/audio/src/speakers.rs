//! Where each channel of a sound is meant to be heard.

use std::f32::consts::FRAC_1_SQRT_2;

use symphonia::core::audio::Position;

const LEFT: Position = Position::FRONT_LEFT.union(Position::FRONT_LEFT_CENTER);
const RIGHT: Position = Position::FRONT_RIGHT.union(Position::FRONT_RIGHT_CENTER);
const SURROUND_LEFT: Position = (Position::REAR_LEFT.union(Position::SIDE_LEFT))
    .union(Position::TOP_FRONT_LEFT.union(Position::TOP_REAR_LEFT));
const SURROUND_RIGHT: Position = (Position::REAR_RIGHT.union(Position::SIDE_RIGHT))
    .union(Position::TOP_FRONT_RIGHT.union(Position::TOP_REAR_RIGHT));

/// The masks that WAV, FLAC and Vorbis take for three to eight channels where a file states none.
const USUAL_MASKS: [u32; 6] = [0x7, 0x33, 0x37, 0x3F, 0x70F, 0x63F];
/// The bits to which WAV gives a speaker.
const DEFINED: u32 = 0x3_FFFF;

/// A WAV channel mask: the channels belong to its set bits, from the lowest up. The default is
/// the usual layout for the number of channels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Speakers(pub u32);

impl Speakers {
    pub(crate) fn mask(self, channels: usize) -> u32 {
        match self.0 & DEFINED {
            0 => USUAL_MASKS.get(channels.wrapping_sub(3)).copied().unwrap_or(0),
            stated => stated,
        }
    }

    /// How much of each channel goes to the left and to the right, by the usual downmix. Neither
    /// side's shares add up to more than 1.
    pub(crate) fn stereo_shares(self, channels: usize) -> Vec<[f32; 2]> {
        if channels == 1 {
            return vec![[1.0; 2]];
        }
        let mut positions = Position::from_bits_truncate(self.mask(channels).into()).iter();
        // Channels that have no speaker are taken for pairs.
        let in_turn = |channel| if channel % 2 == 0 { [1.0, 0.0] } else { [0.0, 1.0] };
        let gains: Vec<_> =
            (0..channels).map(|channel| positions.next().map_or(in_turn(channel), gains)).collect();
        let [left, right] = [0, 1].map(|side| gains.iter().map(|it| it[side]).sum::<f32>());
        gains.iter().map(|it| it.map(|gain| gain / left.max(right))).collect()
    }
}

fn gains(position: Position) -> [f32; 2] {
    match position {
        Position::LFE1 => [0.0; 2],
        Position::FRONT_CENTER => [FRAC_1_SQRT_2; 2],
        _ if LEFT.contains(position) => [1.0, 0.0],
        _ if RIGHT.contains(position) => [0.0, 1.0],
        _ if SURROUND_LEFT.contains(position) => [FRAC_1_SQRT_2, 0.0],
        _ if SURROUND_RIGHT.contains(position) => [0.0, FRAC_1_SQRT_2],
        // The centres behind and above.
        _ => [0.5; 2],
    }
}
