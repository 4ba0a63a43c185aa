//! Plays XA music. The interrupt routine does the work, so a slow frame cannot delay a loop.

use greybox_console::disc::{FILE_NUMBER, STRIDE, Stream};

use super::controller::{self, Command, Event};
use super::{DRIVE, HEADER_WORDS, MODE_DOUBLE_SPEED, MODE_WITH_HEADER, location, sector_at};
use crate::video;

const MODE_PLAY_XA: u8 = 1 << 6;
const MODE_ONE_CHANNEL: u8 = 1 << 3;

/// The commands that start the music. Asking for the status clears the memory of an opened lid.
const START: [Command; 6] = [
    Command::Status,
    Command::Unmute,
    Command::SetMode,
    Command::SetFilter,
    Command::SetLocation,
    Command::Stream,
];
/// A loop needs only the last two.
const START_AGAIN: usize = START.len() - 2;

/// A marker further on than this is left over from before a seek, or follows a skip.
const LONGEST_JUMP: u32 = 8 * STRIDE as u32;
/// Video frames without an interrupt from the drive before it is started afresh.
const TIME_OUT_FRAMES: u32 = 240;
const RETRY_FRAMES: u32 = 30;

#[derive(Clone, Copy, PartialEq)]
enum Step {
    Idle,
    /// This command of [`START`] is yet to be accepted.
    Starting(usize),
    Playing,
    Pausing,
    /// A drive refuses to pause while it seeks. It is asked again when the next sector comes.
    PauseRefused,
    Failed,
}

pub(super) struct Player {
    stream: Stream,
    loops: bool,
    /// The next sector to play.
    position: u32,
    wanted: bool,
    /// The drive is yet to be told of a change.
    changed: bool,
    step: Step,
    /// The vertical blank of the last command or event.
    last_activity: u32,
}

/// Chooses the track that [`play`] plays, from its beginning.
pub fn cue(stream: Stream, loops: bool) {
    DRIVE.with(|drive| {
        let player = &mut drive.player;
        (player.stream, player.loops, player.position) = (stream, loops, stream.first);
        player.changed = true;
    });
}

/// Stops the music, and remembers the place for [`play`].
pub fn pause() {
    DRIVE.with(|drive| drive.player.want(false));
}

/// Goes on from where the track was paused, unless it has ended.
pub fn play() {
    DRIVE.with(|drive| drive.player.want(drive.player.position < drive.player.stream.end));
}

/// Call it every frame while music is wanted. It starts the drive again after an error, which
/// includes an opened lid.
pub fn watch() {
    DRIVE.with(|drive| {
        let player = &mut drive.player;
        let limit = if player.step == Step::Failed { RETRY_FRAMES } else { TIME_OUT_FRAMES };
        if player.step != Step::Idle && video::vblanks().wrapping_sub(player.last_activity) > limit
        {
            drive.ready = false;
            player.step = Step::Idle;
            player.want(player.wanted);
        }
    });
}

impl Player {
    pub(super) const IDLE: Self = Self {
        stream: Stream { channel: 0, first: 0, again: 0, end: 0 },
        loops: false,
        position: 0,
        wanted: false,
        changed: false,
        step: Step::Idle,
        last_activity: 0,
    };

    pub(super) fn has_the_drive(&self) -> bool {
        self.step != Step::Idle
    }

    /// Whether no command is under way, and none is worth waiting for.
    pub(super) fn is_at_rest(&self) -> bool {
        matches!(self.step, Step::Idle | Step::PauseRefused | Step::Failed)
    }

    /// Gives the drive up, and says whether it was left in good order.
    pub(super) fn release_drive(&mut self) -> bool {
        core::mem::replace(&mut self.step, Step::Idle) == Step::Idle
    }

    fn want(&mut self, wanted: bool) {
        (self.wanted, self.changed) = (wanted, true);
        self.apply_change();
    }

    /// The drive takes one command at a time, so a change waits until none is under way.
    fn apply_change(&mut self) {
        let is_free = matches!(self.step, Step::Idle | Step::Playing | Step::PauseRefused);
        if is_free && core::mem::take(&mut self.changed) {
            if self.wanted {
                self.send(0);
            } else if self.step != Step::Idle {
                self.enter(Step::Pausing);
                controller::send(Command::Pause, &[]);
            }
        }
    }

    fn enter(&mut self, step: Step) {
        (self.step, self.last_activity) = (step, video::vblanks());
    }

    fn send(&mut self, index: usize) {
        const MODE: u8 = MODE_DOUBLE_SPEED | MODE_WITH_HEADER | MODE_PLAY_XA | MODE_ONE_CHANNEL;
        let Some(&command) = START.get(index) else { return self.enter(Step::Playing) };
        self.enter(Step::Starting(index));
        match command {
            Command::SetMode => controller::send(command, &[MODE]),
            Command::SetFilter => {
                controller::send(command, &[FILE_NUMBER, self.stream.channel as u8]);
            }
            Command::SetLocation => controller::send(command, &location(self.position)),
            _ => controller::send(command, &[]),
        }
    }

    #[inline(never)]
    pub(super) fn on_interrupt(&mut self) {
        let (mut received, mut marker) = (None, None);
        controller::serve(|event| {
            received = Some(event);
            let mut header = [0; HEADER_WORDS];
            if matches!(event, Event::SectorReady)
                && controller::open_sector()
                && controller::read_words(&mut header)
            {
                marker = Some(sector_at(header[0]));
            }
        });
        match (received, self.step, marker) {
            (Some(Event::Failed { .. }), Step::Pausing, _) => self.enter(Step::PauseRefused),
            (Some(Event::SectorReady), Step::PauseRefused, _) => self.changed = true,
            (Some(Event::Failed { .. }), ..) => self.enter(Step::Failed),
            (Some(Event::Accepted), Step::Starting(index), _) => self.send(index + 1),
            (Some(Event::Completed), Step::Pausing, _) => self.enter(Step::Idle),
            (_, Step::Playing, Some(marker)) if !self.changed => self.on_marker(marker),
            _ => {}
        }
        self.apply_change();
    }

    fn on_marker(&mut self, marker: u32) {
        if marker.wrapping_sub(self.position) > LONGEST_JUMP {
            return;
        }
        self.position = marker;
        self.enter(Step::Playing);
        if marker >= self.stream.end && self.loops {
            self.position = self.stream.again;
            self.send(START_AGAIN);
        } else if marker >= self.stream.end {
            self.want(false);
        }
    }
}
