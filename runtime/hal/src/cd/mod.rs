//! Reads data sectors from the disc at double speed.

mod controller;
pub mod music;

use crate::interrupt::{Guarded, InHandler, Word};
use crate::timer::Deadline;
use crate::{dma, host};
use controller::{Command, Event};
use core::fmt;

/// The data in one sector, without its header and error correction.
pub const SECTOR_BYTES: usize = 2048;
/// The same, in the 32-bit words that reads are made of.
pub const SECTOR_WORDS: usize = SECTOR_BYTES / 4;

/// Sector 0 comes after a two-second lead-in.
const LEAD_IN_SECTORS: u32 = 150;
const SECTORS_PER_SECOND: u32 = 75;
const ADDRESSABLE_SECTORS: u32 = 100 * 60 * SECTORS_PER_SECOND - LEAD_IN_SECTORS;

const MODE_DOUBLE_SPEED: u8 = 1 << 7;
/// Sectors come with their header, which says where the laser really is.
const MODE_WITH_HEADER: u8 = 1 << 5;
const HEADER_WORDS: usize = 3;
const STATUS_LID_OPEN: u8 = 1 << 4;
const CODE_NOT_READY: u8 = 0x80;

/// Failures in a row, without a sector gained, before a read gives up. Tries that find no disc
/// are counted apart, so that a drive which is slow after its lid closes has all its attempts.
const ATTEMPTS: u32 = 5;
const RETRY_MILLISECONDS: u16 = 500;
const ACCEPT_MILLISECONDS: u16 = 500;
/// Long enough to spin the disc up and seek across it.
const MOVE_MILLISECONDS: u16 = 4000;

/// Why a read gave up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Error {
    /// The drive is empty, or its lid is open.
    NoDisc,
    /// No disc has sectors with such numbers.
    OutOfRange,
    /// The drive did not answer a command, or deliver a sector, in time.
    TimedOut,
    /// The drive delivered another sector than the one that was due.
    WrongSector,
    /// The drive's own status and error code.
    Drive {
        /// The first byte of its response, with flags such as "seeking".
        status: u8,
        /// The second byte, which gives the reason.
        code: u8,
    },
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NoDisc => f.write_str("there is no disc, or the lid is open"),
            Self::OutOfRange => f.write_str("the sector is beyond the end of any disc"),
            Self::TimedOut => f.write_str("the drive did not answer in time"),
            Self::WrongSector => f.write_str("the drive delivered the wrong sector"),
            Self::Drive { status, code } => {
                write!(f, "the drive reported error {code:#04x} (status {status:#04x})")
            }
        }
    }
}

/// Set for the whole of a read, which lends its buffer to the interrupt routine.
static READING: Word = Word::zero();

static DRIVE: Guarded<Drive> = Guarded::new(Drive {
    ready: false,
    accepted: false,
    completed: false,
    error: None,
    receiving: false,
    next_sector: 0,
    destination: core::ptr::null_mut(),
    words_left: 0,
    lid_open: false,
    player: music::Player::IDLE,
});

struct Drive {
    /// Initialised, and nothing has failed since.
    ready: bool,
    accepted: bool,
    completed: bool,
    error: Option<Error>,
    /// While this is set, the interrupt routine owns the memory at `destination`.
    receiving: bool,
    next_sector: u32,
    destination: *mut u32,
    words_left: usize,
    lid_open: bool,
    player: music::Player,
}

/// Fills `buffer` from consecutive sectors, starting at `sector`. The last may be read in part.
/// Music is paused first.
///
/// # Panics
/// If `buffer` is not in main RAM.
pub fn read(sector: u32, buffer: &mut [u32]) -> Result<(), Error> {
    read_while(sector, buffer, 0, &mut |_| ())
}

/// As [`read`], into `memory[start..]`. Calls `work` over and over meanwhile, and once more after
/// the last sector, with `memory` up to the end of what has arrived.
///
/// # Panics
/// If `work` starts another read.
pub fn read_while(
    sector: u32,
    memory: &mut [u32],
    start: usize,
    work: &mut dyn FnMut(&mut [u32]),
) -> Result<(), Error> {
    let (length, words) = (memory.len(), memory[start..].len());
    if words == 0 {
        return Ok(());
    }
    if sector.saturating_add(words.div_ceil(SECTOR_WORDS) as u32) > ADDRESSABLE_SECTORS {
        return Err(Error::OutOfRange);
    }
    dma::address_of(memory);
    assert!(READING.get() == 0, "a read of the disc is already under way");
    READING.set(1);
    let base = memory.as_mut_ptr();
    DRIVE.with(|drive| {
        drive.next_sector = sector;
        drive.destination = base.wrapping_add(start);
        drive.words_left = words;
    });
    let mut idle = || {
        let filled = length - DRIVE.with(|drive| drive.words_left);
        // SAFETY: these words are part of `memory`, and the interrupt routine writes only later ones.
        work(unsafe { core::slice::from_raw_parts_mut(base, filled) });
    };
    let outcome = Reader { idle: &mut idle }.read_all().map(|()| idle());
    READING.set(0);
    outcome
}

/// Whether the drive has found no disc since it last delivered a sector.
pub fn lid_is_open() -> bool {
    DRIVE.with(|drive| drive.lid_open)
}

struct Reader<'a> {
    /// Runs during every wait.
    idle: &'a mut dyn FnMut(),
}

impl Reader<'_> {
    fn read_all(&mut self) -> Result<(), Error> {
        music::pause();
        let _ = self.wait(MOVE_MILLISECONDS, &|drive| drive.player.is_at_rest());
        DRIVE.with(|drive| drive.ready &= drive.player.release_drive());
        let (mut failures, mut tries_without_disc) = (0, 0);
        loop {
            let first = DRIVE.with(|drive| drive.next_sector);
            let result = self.read_from(first);
            let (reached, words_left) = DRIVE.with(|drive| {
                drive.receiving = false;
                drive.ready = result.is_ok();
                (drive.next_sector, drive.words_left)
            });
            if reached != first {
                (failures, tries_without_disc) = (0, 0);
            }
            if result == Err(Error::NoDisc) {
                failures = 0;
                tries_without_disc += 1;
            } else {
                failures += 1;
            }
            let gives_up = failures == ATTEMPTS || tries_without_disc == ATTEMPTS;
            match result {
                Err(error) if words_left > 0 && gives_up => return Err(error),
                Err(_) if words_left > 0 => {
                    let _ = self.wait(RETRY_MILLISECONDS, &|_| false);
                }
                _ => return Ok(()),
            }
        }
    }

    fn read_from(&mut self, sector: u32) -> Result<(), Error> {
        if !DRIVE.with(|drive| drive.ready) {
            DRIVE.with(|_| controller::init());
            // Asking for the status clears the memory of an opened lid.
            self.command(Command::Status, &[])?;
            self.slow_command(Command::Initialise)?;
        }
        self.command(Command::SetMode, &[MODE_DOUBLE_SPEED | MODE_WITH_HEADER])?;
        self.command(Command::SetLocation, &location(sector))?;
        DRIVE.with(|drive| drive.receiving = true);
        self.command(Command::Read, &[])?;
        while let Some(due) = DRIVE.with(|it| (it.words_left > 0).then_some(it.next_sector)) {
            self.wait_for_drive(MOVE_MILLISECONDS, &|drive| {
                drive.next_sector != due || drive.words_left == 0
            })?;
        }
        self.slow_command(Command::Pause)
    }

    fn command(&mut self, command: Command, parameters: &[u8]) -> Result<(), Error> {
        self.wait(ACCEPT_MILLISECONDS, &|_| !controller::is_busy())?;
        DRIVE.with(|drive| {
            (drive.accepted, drive.completed, drive.error) = (false, false, None);
            controller::send(command, parameters);
        });
        self.wait_for_drive(ACCEPT_MILLISECONDS, &|drive| drive.accepted)
    }

    fn slow_command(&mut self, command: Command) -> Result<(), Error> {
        self.command(command, &[])?;
        self.wait_for_drive(MOVE_MILLISECONDS, &|drive| drive.completed)
    }

    fn wait_for_drive(&mut self, milliseconds: u16, done: Condition) -> Result<(), Error> {
        self.wait(milliseconds, &|drive| drive.error.is_some() || done(drive))?;
        DRIVE.with(|drive| drive.error).map_or(Ok(()), Err)
    }

    #[inline(never)]
    fn wait(&mut self, milliseconds: u16, done: Condition) -> Result<(), Error> {
        let in_time = Deadline::in_milliseconds(milliseconds).wait_for(|| {
            host::heartbeat();
            let done = DRIVE.with(|drive| done(drive));
            if !done {
                (self.idle)();
            }
            done
        });
        in_time.then_some(()).ok_or(Error::TimedOut)
    }
}

type Condition<'a> = &'a dyn Fn(&Drive) -> bool;

/// Minute, second and frame, in binary-coded decimal.
fn location(sector: u32) -> [u8; 3] {
    let frames = sector + LEAD_IN_SECTORS;
    let seconds = frames / SECTORS_PER_SECOND;
    [seconds / 60, seconds % 60, frames % SECTORS_PER_SECOND]
        .map(|number| (((number / 10) << 4) | (number % 10)) as u8)
}

/// The reverse of [`location`], from a header's first word.
fn sector_at(header: u32) -> u32 {
    let [minute, second, frame, _] = header.to_le_bytes().map(|it| u32::from(it - (it >> 4) * 6));
    ((minute * 60 + second) * SECTORS_PER_SECOND + frame).wrapping_sub(LEAD_IN_SECTORS)
}

#[inline(never)]
pub(crate) fn on_interrupt(context: &mut InHandler) {
    let drive = DRIVE.in_handler(context);
    if drive.player.has_the_drive() {
        return drive.player.on_interrupt();
    }
    controller::serve(|event| match event {
        Event::Accepted => drive.accepted = true,
        Event::Completed => drive.completed = drive.accepted,
        Event::SectorReady if drive.receiving && drive.accepted => {
            if let Err(error) = drive.receive_sector() {
                drive.fail(error);
            }
        }
        Event::SectorReady => {}
        Event::Failed { status, code }
            if status & STATUS_LID_OPEN != 0 || code == CODE_NOT_READY =>
        {
            drive.lid_open = true;
            drive.fail(Error::NoDisc);
        }
        Event::Failed { status, code } => drive.fail(Error::Drive { status, code }),
    });
}

impl Drive {
    fn fail(&mut self, error: Error) {
        self.error = Some(error);
        self.receiving = false;
    }

    fn receive_sector(&mut self) -> Result<(), Error> {
        let mut header = [0; HEADER_WORDS];
        if !controller::open_sector() || !controller::read_words(&mut header) {
            return Err(Error::TimedOut);
        }
        if header[0].to_le_bytes()[..3] != location(self.next_sector) {
            return Err(Error::WrongSector);
        }
        let count = self.words_left.min(SECTOR_WORDS);
        // SAFETY: while `receiving` is set, `read` is waiting and has lent out these words.
        let words = unsafe { core::slice::from_raw_parts_mut(self.destination, count) };
        if !controller::read_words(words) {
            return Err(Error::TimedOut);
        }
        self.destination = self.destination.wrapping_add(count);
        self.words_left -= count;
        self.next_sector += 1;
        self.lid_open = false;
        self.receiving = self.words_left > 0;
        Ok(())
    }
}
