//! Loop points, wherever a file keeps them.

use std::ops::Range;

use crate::{Error, Extent, Sound};

/// Editors round a loop's end, and lossy encoders move a sound's. This much is not worth a word.
const SLACK_FRAMES: usize = 2304;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Forwards,
    BackAndForth,
    Backwards,
}

pub(super) struct Loop {
    pub start: usize,
    /// The frame after its last. Without one, it goes to the end of the sound.
    pub end: Option<usize>,
    pub direction: Direction,
}

impl Loop {
    pub(super) fn forwards(start: usize, end: Option<usize>) -> Self {
        Self { start, end, direction: Direction::Forwards }
    }

    /// As much of it as lies in a sound of this length.
    pub(super) fn within(self, frames: usize, left_out: &mut Vec<Error>) -> Option<Self> {
        let Range { start, end } = self.frames(usize::MAX);
        let stated = match self.end {
            Some(end) => format!("the loop from {start} to {end}"),
            None => format!("the loop from {start}"),
        };
        let mut report = |outcome| {
            let message = format!("{stated} is out of range of {frames} frames, so {outcome}");
            left_out.push(Error::new(message, "set the loop points again, or remove them"));
        };
        if start >= end.min(frames) {
            report("it is left out");
            return None;
        }
        if self.end.is_some_and(|end| end > frames + SLACK_FRAMES) {
            report("it ends with the sound");
        }
        Some(Self { end: Some(end.min(frames)), ..self })
    }

    fn frames(&self, length: usize) -> Range<usize> {
        self.start..self.end.unwrap_or(length)
    }

    /// What [`Self::apply`] makes of a sound.
    pub(super) fn measure(&self, sound: Extent) -> Extent {
        let Range { start, end } = self.frames(sound.frames);
        let (added, looped) = match self.direction {
            Direction::Forwards => (0, start..end),
            Direction::BackAndForth => (end - start, start..2 * end - start),
            Direction::Backwards => (end - start, end..2 * end - start),
        };
        Extent { frames: sound.frames + added, looped: Some(looped), ..sound }
    }

    /// The console loops only forwards, so a loop of another kind is followed by its reverse.
    pub(super) fn apply(&self, sound: &mut Sound) {
        let frames = self.frames(sound.frames());
        sound.looped = self.measure(sound.extent()).looped;
        for channel in sound.channels.iter_mut().filter(|_| self.direction != Direction::Forwards) {
            let reversed: Vec<_> = channel[frames.clone()].iter().rev().copied().collect();
            channel.splice(frames.end..frames.end, reversed);
        }
    }
}
