//! `greybox play`.

mod controls;
mod recorder;
pub(crate) mod sdl;
mod watch;

use std::io::Write;
use std::path::PathBuf;
use std::sync::mpsc::Receiver;
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use greybox_baker::diagnostic::Diagnostic;
use greybox_duckstation::{Console, DuckStation};
use greybox_emu::{Options, Session, take_stdout};

use self::recorder::Recorder;
use self::sdl::{Event, Sdl, Window};
use crate::bake::{Fitting, Source};
use crate::card::CardFile;
use crate::emulator::{Emulator, Medium, Pad, Program, verdict};
use crate::limits::{self, LimitWarnings};
use crate::shutdown::{self, Delay};
use crate::terminal;
use crate::write::{Force, Kind, Rule};

const SAMPLE_RATE: u32 = 44_100;
/// The sound that is kept ahead of the speaker: a twentieth of a second.
const SAMPLES_AHEAD: usize = 2205;

#[derive(clap::Args)]
#[group(id = "play")]
pub(crate) struct Arguments {
    #[command(flatten)]
    source: Source,
    /// Bake and restart whenever a file of the project, or one that it uses, is saved
    #[arg(long)]
    watch: bool,
    /// Save what is pressed as an input file. Takes from before a restart get numbered files
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// The memory card [default: .greybox/card.mcr in the project, or a blank one with --record]
    #[arg(long, value_name = "FILE")]
    card: Option<PathBuf>,
    /// What is plugged into the controller ports
    #[arg(long, value_enum, default_value_t = Pad::Analog)]
    pad: Pad,
    /// What to play it in
    #[arg(long = "emulator", value_enum, default_value_t = Program::Libretro)]
    program: Program,
    #[command(flatten)]
    emulator: Emulator,
    #[command(flatten)]
    force: Force,
}

impl Arguments {
    /// Opens the files that a game writes, once it has been baked.
    fn open_files(&self) -> Result<(Option<Recorder>, Option<CardFile>)> {
        let mut rule = Rule::after_baking(&self.source, self.force).reading(self.emulator.files());
        let recording = rule.option(&self.record, Kind::Recording)?;
        let card = match rule.option(&self.card, Kind::Card)? {
            Some(file) => Some(CardFile::open(file)?),
            // A replay starts with a blank card, so its recording must too.
            None if recording.is_some() => None,
            None => Some(CardFile::of_project(&self.source, &mut rule)?),
        };
        Ok((recording.map(Recorder::open).transpose()?, card))
    }
}

/// A console that is switched on.
struct Playing {
    session: Session,
    /// Set once it has crashed or hung.
    failure: Option<anyhow::Error>,
    medium: Medium,
    warnings: LimitWarnings,
}

struct Player<'a, W> {
    arguments: &'a Arguments,
    options: Options,
    window: Window,
    stdout: W,
    playing: Option<Playing>,
    recorder: Option<Recorder>,
    card: Option<CardFile>,
}

pub(crate) fn play(arguments: &Arguments) -> Result<()> {
    let Arguments { source, record, emulator, .. } = arguments;
    ensure!(source.path.exists(), "cannot find {}", source.path.display());
    let options = Options { pad: arguments.pad.into(), ..emulator.options()? };
    if arguments.program == Program::Duckstation {
        ensure!(
            !arguments.watch && record.is_none(),
            "--watch and --record need --emulator libretro"
        );
        let (program, medium) = (DuckStation::find_desktop()?, bake(source)?);
        let (_, card) = arguments.open_files()?;
        let console = Console {
            disc: &medium.path,
            bios: &options.bios,
            card: card.as_ref().map(CardFile::path),
        };
        let _delay = Delay::begin();
        let program = program.stopping_when(shutdown::is_requested);
        let said = program.play(&console, |line| drop(terminal::print(&format!("{line}\n"))))?;
        limits::warn_after(&said);
        ensure!(!said.has_crashed, "the game crashed");
        return verdict(said.script_errors, said.exit_status);
    }
    let sdl = Sdl::load()?;
    let own_files = Arc::new(OnceLock::new());
    let bakes = arguments.watch.then(|| watch::watch(source, own_files.clone())).transpose()?;
    let first = bake(source);
    let first = if arguments.watch { first } else { Ok(first?) };
    let (recorder, card) = arguments.open_files()?;
    let paths = [recorder.as_ref().map(Recorder::path), card.as_ref().map(CardFile::path)];
    own_files.get_or_init(|| paths.into_iter().flatten().map(PathBuf::from).collect());
    let stdout = take_stdout().context("cannot take over standard output")?;
    let mut player = Player {
        arguments,
        options,
        window: Window::open(sdl)?,
        stdout,
        playing: None,
        recorder,
        card,
    };
    if let Err(error) = player.window.open_speaker(SAMPLE_RATE) {
        terminal::show(&Diagnostic::warning(error.to_string()));
    }
    terminal::say(controls::HELP);
    let outcome = player.take(first).and_then(|()| player.run(bakes.as_ref()));
    // A terminal that has closed fails the run, and must not cost the recording.
    let last = player.switch_off()?;
    outcome?;
    player.card.iter().try_for_each(CardFile::verdict)?;
    match last {
        Some(Playing { failure: Some(error), .. }) => Err(error),
        Some(Playing { session, .. }) => verdict(session.script_errors(), session.exit_status()),
        None => Ok(()),
    }
}

fn bake(source: &Source) -> Result<Medium> {
    let cache = source.cache();
    let fitting = Fitting { cache: Some(cache.clone()), ..Fitting::default() };
    Medium::of_source(source, &fitting).inspect(|_| {
        let _delay = Delay::begin();
        cache.save();
    })
}

impl<W: Write> Player<'_, W> {
    /// Plays until it is asked to stop.
    fn run(&mut self, bakes: Option<&Receiver<Result<Medium>>>) -> Result<()> {
        let mut due = Instant::now();
        while self.handle_events()? && !shutdown::is_requested() {
            bakes.iter().flat_map(|it| it.try_iter()).try_for_each(|baked| self.take(baked))?;
            due += self.frame()?;
            // After a stall it goes on at its own pace, rather than racing.
            due = due.max(Instant::now() - Duration::from_millis(100));
            thread::sleep(due.saturating_duration_since(Instant::now()));
        }
        Ok(())
    }

    /// Starts what has been baked. After an error, what was playing goes on.
    fn take(&mut self, baked: Result<Medium>) -> Result<()> {
        let name = self.arguments.source.path.display();
        let medium = match baked {
            Ok(medium) => medium,
            Err(error) => {
                terminal::show_error(&error);
                self.window.set_title(&format!("Greybox: {error}"));
                return Ok(());
            }
        };
        if self.switch_off()?.is_some() {
            terminal::say("restarted");
        }
        self.window.set_title(&format!("Greybox: {name}"));
        let mut session = Session::boot(&medium.path, &self.options)?;
        if let Some(card) = &mut self.card {
            card.insert(session.machine())?;
        }
        self.playing =
            Some(Playing { session, failure: None, medium, warnings: LimitWarnings::default() });
        Ok(())
    }

    /// Saves the recording, and whatever the game was saving.
    fn switch_off(&mut self) -> Result<Option<Playing>> {
        let Some(mut playing) = self.playing.take() else { return Ok(None) };
        let recorded = self.recorder.iter_mut().try_for_each(|it| it.end_take(&playing.session));
        if let (Some(card), None) = (&mut self.card, &playing.failure) {
            card.finish(&mut playing.session)?;
        }
        recorded.map(|()| Some(playing))
    }

    /// Says whether to go on.
    fn handle_events(&mut self) -> Result<bool> {
        while let Some(event) = self.window.next_event() {
            match event {
                Event::Quit | Event::Key(controls::ESCAPE) => return Ok(false),
                Event::Key(controls::F5)
                    if let Some(Playing { medium, .. }) = self.switch_off()? =>
                {
                    terminal::say("restarted");
                    self.take(Ok(medium))?
                }
                Event::Key(_) => {}
            }
        }
        let has_quit = self.playing.as_ref().is_some_and(|it| it.session.exit_status().is_some());
        Ok(self.arguments.watch || !has_quit)
    }

    /// Runs and shows one video frame, and gives how long it should last.
    fn frame(&mut self) -> Result<Duration> {
        let Some(Playing { session, failure, warnings, .. }) = &mut self.playing else {
            self.window.show(&[]);
            return Ok(Duration::from_millis(50));
        };
        let printed = session.log_bytes().len();
        session.hold(controls::pads(&self.window));
        // It runs on after a crash, so that the screen that explains it shows.
        if let (Err(error), None) = (session.step(), &failure) {
            terminal::show_error(failure.insert(error.into()));
        }
        if let Some(card) = &mut self.card {
            card.save_changes(session.machine())?;
        }
        if let Some(recorder) = &mut self.recorder {
            recorder.follow(session)?;
        }
        terminal::write_output(&mut self.stdout, &session.log_bytes()[printed..])?;
        warnings.follow(session);
        self.window.show(session.screenshot().bytes());
        self.window.rumble(session.machine().motors());
        // The speaker's clock is not ours, so the pace leans towards keeping it fed.
        let pace = match self.window.play(&session.take_audio()) {
            _ if session.frames() == 0 && failure.is_none() => 0.0,
            Some(ahead) => (1.0 + 0.05 * (ahead as f64 / SAMPLES_AHEAD as f64 - 1.0)).min(1.1),
            None => 1.0,
        };
        Ok(Duration::from_secs_f64(pace / session.machine().rates().0))
    }
}
