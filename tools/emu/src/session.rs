//! A running Greybox program, watched through its [`HostLink`].

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use bytemuck::Zeroable;
use greybox_console::host_link::{self as host, HostLink, LIMITS, LOG_BYTES, STATS_FRAMES, State};
use greybox_game::stats::{FrameStats, Limit};

use crate::machine::RAM_BYTES;
use crate::symbols::{self, FindProgram, Functions, LuaPlace};
use crate::{Audio, Error, InputScript, Machine, Options, PadState, Result, Screenshot};

/// Emulated seconds that a live program may take to show its first frame.
const FIRST_FRAME_SECONDS: u32 = 60;
/// Emulated seconds in which a full queue of the largest saves is written.
const SAVING_SECONDS: u32 = 600;

/// A [`Machine`] that runs a Greybox program, whose log, statistics and failures it collects.
pub struct Session {
    machine: Machine,
    input: InputScript,
    program: Option<FindProgram>,
    /// Of the running scene, once a sample has needed them.
    functions: Option<Functions>,
    boot_seconds: u32,
    hang_seconds: u32,
    frame_rate: u32,
    /// As of the end of the last video frame; all zeros until the program has started.
    link: Box<HostLink>,
    frames_since_power_on: u32,
    frames_since_heartbeat: u32,
    frames: u32,
    log: Vec<u8>,
    stats: Vec<FrameStats>,
    /// For each of `stats`.
    overflows: Vec<[u16; LIMITS]>,
    limits_met: Vec<Limit>,
    audio: Audio,
    samples: Vec<Sample>,
}

/// Where the CPU was when the game's profiler looked.
#[derive(Clone, Debug)]
pub struct Sample {
    /// How many frames had been shown.
    pub frame: usize,
    /// The engine's function, if [`Options::program`] knows it.
    pub function: Option<Arc<str>>,
    /// The line of the script that was running, if one was.
    pub lua: Option<LuaPlace>,
}

impl Session {
    /// Switches the console on with `game`, a cue sheet or a PS-EXE. No frame runs yet.
    pub fn boot(game: &Path, options: &Options) -> Result<Self> {
        let mut machine = Machine::boot(game, options)?;
        let (frame_rate, sample_rate) = machine.rates();
        Ok(Self {
            machine,
            input: options.input.clone(),
            program: options.program.clone(),
            functions: None,
            boot_seconds: options.boot_seconds,
            hang_seconds: options.hang_seconds,
            frame_rate: (frame_rate.round() as u32).max(1),
            link: Box::new(HostLink::zeroed()),
            frames_since_power_on: 0,
            frames_since_heartbeat: 0,
            frames: 0,
            log: Vec::new(),
            stats: Vec::new(),
            overflows: Vec::new(),
            limits_met: Vec::new(),
            samples: Vec::new(),
            audio: Audio { sample_rate: sample_rate.round() as u32, samples: Vec::new() },
        })
    }

    /// Runs one video frame. What the program logged before an error is kept.
    pub fn step(&mut self) -> Result<()> {
        let heard = self.audio.samples.len();
        self.audio.samples.extend(self.machine.run_frame(self.input.at(self.link.pad_samples)));
        self.frames_since_power_on += 1;
        self.frames_since_heartbeat += 1;
        self.read_link()?;
        if self.stats.is_empty() {
            self.audio.samples.truncate(heard);
        } else {
            self.frames += 1;
        }
        self.check_health()
    }

    /// Runs `count` more video frames, or until the program quits.
    /// Those before the first scene's first frame do not count.
    pub fn run_frames(&mut self, count: u32) -> Result<()> {
        let end = self.frames.saturating_add(count);
        while self.frames < end && self.exit_status().is_none() {
            self.step()?;
            if self.frames == 0 && self.seconds_since_power_on() >= FIRST_FRAME_SECONDS {
                return Err(Error::Hang(format!(
                    "it showed no frame in {FIRST_FRAME_SECONDS} emulated seconds"
                )));
            }
        }
        Ok(())
    }

    /// Runs until `done`, which must happen within `limit` video frames, booting included.
    pub fn run_until(&mut self, limit: u32, mut done: impl FnMut(&Self) -> bool) -> Result<()> {
        for _ in 0..limit {
            if done(self) {
                return Ok(());
            }
            self.step()?;
        }
        if done(self) { Ok(()) } else { Err(Error::Timeout { frames: limit }) }
    }

    /// Runs until the program quits, within `limit` video frames, and returns its exit status.
    pub fn run_until_quit(&mut self, limit: u32) -> Result<i32> {
        self.run_until(limit, |session| session.exit_status().is_some())?;
        Ok(self.link.exit_status)
    }

    /// Runs until the changes that the game has so far asked of its memory card have ended, so
    /// that switching off loses none. `after_frame` can store the card as it changes.
    pub fn finish_saves<E: From<Error>>(
        &mut self,
        mut after_frame: impl FnMut(&mut Machine) -> std::result::Result<(), E>,
    ) -> std::result::Result<(), E> {
        let (asked, limit) = (self.link.card_changes_asked, SAVING_SECONDS * self.frame_rate);
        for _ in 0..limit {
            if self.link.card_changes_ended >= asked {
                return Ok(());
            }
            let outcome = self.step();
            after_frame(&mut self.machine)?;
            outcome?;
        }
        Err(Error::Timeout { frames: limit }.into())
    }

    /// Holds the pads like this from the next tick on, in place of the input script.
    pub fn hold(&mut self, pads: [PadState; 2]) {
        self.input.hold_from(self.link.pad_samples, pads);
    }

    /// Video frames run since the first scene appeared, the one that showed it included.
    pub fn frames(&self) -> u32 {
        self.frames
    }

    /// The next tick whose input the program will read.
    pub fn tick(&self) -> u32 {
        self.link.pad_samples
    }

    /// Video frames a second: 60 or 50.
    pub fn frame_rate(&self) -> u32 {
        self.frame_rate
    }

    /// The status that the program quit with, once it has.
    pub fn exit_status(&self) -> Option<i32> {
        (self.link.state == State::QUIT).then_some(self.link.exit_status)
    }

    /// How many scripts have failed. The log says why.
    pub fn script_errors(&self) -> u32 {
        self.link.recoverable_errors
    }

    /// All that the program has printed.
    pub fn log(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.log)
    }

    /// [`Self::log`] as it was written, since a script may print any bytes.
    pub fn log_bytes(&self) -> &[u8] {
        &self.log
    }

    /// One entry for each frame that the program has presented.
    pub fn stats(&self) -> &[FrameStats] {
        &self.stats
    }

    /// What a limit has turned away in the frames that have been presented.
    pub fn overflows(&self, limit: Limit) -> u32 {
        (0..self.stats.len()).map(|frame| self.overflows_in(frame, limit)).sum()
    }

    /// What a limit has turned away in one of the frames of [`Self::stats`].
    pub fn overflows_in(&self, frame: usize, limit: Limit) -> u32 {
        self.overflows[frame][limit as usize].into()
    }

    /// Each limit that has overflowed, once and oldest first. Frames that were never shown count.
    pub fn limits_met(&self) -> &[Limit] {
        &self.limits_met
    }

    /// The sound since the first scene appeared.
    pub fn audio(&self) -> &Audio {
        &self.audio
    }

    /// Gives the sound so far, and forgets it.
    pub fn take_audio(&mut self) -> Vec<[i16; 2]> {
        std::mem::take(&mut self.audio.samples)
    }

    /// What has been and will be pressed.
    pub fn input(&self) -> &InputScript {
        &self.input
    }

    /// None unless the game was baked with the profiler.
    pub fn samples(&self) -> &[Sample] {
        &self.samples
    }

    /// The most of its stack that the program has used.
    pub fn stack_bytes(&mut self) -> Result<usize> {
        let stack = self.machine.ram()?[RAM_BYTES - host::STACK_BYTES..].chunks(4);
        Ok(4 * stack.skip_while(|word| *word == host::UNUSED_STACK).count())
    }

    /// The picture of the last video frame.
    pub fn screenshot(&self) -> Screenshot {
        self.machine.screenshot()
    }

    /// The console itself, for its RAM and its memory card.
    pub fn machine(&mut self) -> &mut Machine {
        &mut self.machine
    }

    fn seconds_since_power_on(&self) -> u32 {
        self.frames_since_power_on / self.frame_rate
    }

    fn read_link(&mut self) -> Result<()> {
        let ram = self.machine.ram()?;
        let bytes = &ram[host::ADDRESS as usize % RAM_BYTES..];
        if !bytes.starts_with(&host::MAGIC) {
            // The boot ROM reports too, until it hands over to the game.
            if self.stats.is_empty() {
                *self.link = HostLink::zeroed();
            }
            return Ok(());
        }
        let (heartbeat, log_read) = (self.link.heartbeat, self.link.log_written);
        let (started, frames_read) = (self.link.magic == host::MAGIC, self.link.frames_shown);
        let samples_read = self.link.samples_taken;
        bytemuck::bytes_of_mut(&mut *self.link).copy_from_slice(&bytes[..size_of::<HostLink>()]);
        let link = &*self.link;
        if link.heartbeat != heartbeat || !started {
            self.frames_since_heartbeat = 0;
        }

        let unread = link.log_written.wrapping_sub(log_read);
        let kept = unread.min(LOG_BYTES as u32);
        if kept < unread {
            self.log.extend(format!("[{} bytes of the log were lost]\n", unread - kept).bytes());
        }
        let positions = (1..=kept).rev().map(|back| link.log_written.wrapping_sub(back) as usize);
        self.log.extend(positions.map(|position| link.log[position % LOG_BYTES]));

        if link.state != State::RUNNING {
            self.functions = None;
        }
        let first = samples_read.max(link.samples_taken.saturating_sub(host::SAMPLES as u32));
        for index in (first..link.samples_taken).filter(|_| link.state == State::RUNNING) {
            let host::Sample { address, watched } = link.samples[index as usize % host::SAMPLES];
            let lua = symbols::lua_place(ram, link.watch_origin, watched);
            let functions =
                self.functions.get_or_insert_with(|| Functions::new(self.program.as_ref(), ram));
            let function = functions.at(address).cloned();
            self.samples.push(Sample { frame: self.stats.len(), function, lua });
        }
        let oldest = frames_read.max(link.frames_shown.saturating_sub(STATS_FRAMES as u32));
        for frame in oldest..link.frames_shown {
            let place = frame as usize % STATS_FRAMES;
            self.stats.push(bytemuck::cast(link.stats[place]));
            let overflows = Some(link.overflows[place]).filter(|it| it.frame == frame as u16);
            self.overflows.push(overflows.map_or([0; _], |it| it.counts));
        }
        for &limit in Limit::ALL {
            if link.limits_met & 1 << limit as u32 != 0 && !self.limits_met.contains(&limit) {
                self.limits_met.push(limit);
            }
        }
        Ok(())
    }

    fn check_health(&mut self) -> Result<()> {
        if self.link.magic != host::MAGIC {
            if self.seconds_since_power_on() >= self.boot_seconds {
                return Err(Error::NeverStarted { seconds: self.boot_seconds });
            }
        } else if self.link.state == State::CRASHED {
            let host::Crash { message, backtrace } = self.link.crash;
            let message = message.split(|&byte| byte == 0).next().unwrap_or_default();
            let calls = backtrace.split(|&address| address == 0).next().unwrap_or_default();
            let functions = Functions::new(self.program.as_ref(), self.machine.ram()?);
            return Err(Error::Crash {
                message: String::from_utf8_lossy(message).trim_end().to_owned(),
                backtrace: calls.iter().map(|&address| functions.describe(address)).collect(),
            });
        } else if self.link.state != State::QUIT
            && self.frames_since_heartbeat / self.frame_rate >= self.hang_seconds
        {
            return Err(Error::Hang(format!(
                "it made no progress for {} emulated seconds, after showing {} frames",
                self.hang_seconds,
                self.stats.len()
            )));
        }
        Ok(())
    }
}
