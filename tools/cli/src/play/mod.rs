//! `greybox play`.

mod controls;
pub mod sdl;
mod watch;

use std::io::Write;
use std::path::PathBuf;
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Context, Result, ensure};
use greybox_baker::diagnostic::Diagnostic;
use greybox_duckstation::{Console, DuckStation};
use greybox_emu::{Options, Session, take_stdout};

use self::sdl::{Event, Sdl, Window};
use crate::bake::{Fitting, Source};
use crate::emulator::{Emulator, Medium, Pad, Program, prepare_outputs, verdict};
use crate::terminal;

const SAMPLE_RATE: u32 = 44_100;
/// The sound that is kept ahead of the speaker: a twentieth of a second.
const SAMPLES_AHEAD: usize = 2205;

#[derive(clap::Args)]
#[group(id = "play")]
pub struct Arguments {
    #[command(flatten)]
    source: Source,
    /// Bake and restart whenever a file in the project's folder is saved
    #[arg(long)]
    watch: bool,
    /// Save what is pressed, since the last restart, as an input file
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// The memory card [default: build/card.mcr in the project, or a blank one with --record]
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
}

/// A console that is switched on.
struct Playing {
    session: Session,
    /// Set once it has crashed or hung.
    failure: Option<anyhow::Error>,
    medium: Medium,
}

struct Player<'a, W> {
    arguments: &'a Arguments,
    options: Options,
    window: Window,
    stdout: W,
    playing: Option<Playing>,
}

pub fn play(arguments: &Arguments) -> Result<()> {
    let Arguments { source, record, emulator, .. } = arguments;
    ensure!(source.path.exists(), "cannot find {}", source.path.display());
    let card = arguments
        .card
        .clone()
        .or_else(|| record.is_none().then(|| source.build().join("card.mcr")));
    let options = Options { pad: arguments.pad.into(), card, ..emulator.options()? };
    let prepare =
        || prepare_outputs(&[record, &options.card], &[Some(&source.path), emulator.bios.as_ref()]);
    if arguments.program == Program::Duckstation {
        ensure!(
            !arguments.watch && record.is_none(),
            "--watch and --record need --emulator libretro"
        );
        let (program, medium) = (DuckStation::find_desktop()?, bake(source)?);
        prepare()?;
        let console =
            Console { disc: &medium.path, bios: &options.bios, card: options.card.as_deref() };
        let said = program.play(&console, |line| drop(terminal::print(&format!("{line}\n"))))?;
        ensure!(!said.has_crashed, "the game crashed");
        return verdict(said.script_errors, said.exit_status);
    }
    let sdl = Sdl::load()?;
    let own_files =
        [record, &options.card].into_iter().flatten().flat_map(std::path::absolute).collect();
    let bakes = arguments.watch.then(|| watch::watch(source, own_files)).transpose()?;
    let first = bake(source);
    let first = if arguments.watch { first } else { Ok(first?) };
    prepare()?;
    let stdout = take_stdout().context("cannot take over standard output")?;
    let mut player =
        Player { arguments, options, window: Window::open(sdl)?, stdout, playing: None };
    if let Err(error) = player.window.open_speaker(SAMPLE_RATE) {
        terminal::show(&Diagnostic::warning(error.to_string()));
    }
    terminal::say(controls::HELP);
    player.take(first)?;
    let mut due = Instant::now();
    while player.handle_events()? {
        bakes.iter().flat_map(|it| it.try_iter()).try_for_each(|baked| player.take(baked))?;
        due += player.frame()?;
        // After a stall it goes on at its own pace, rather than racing.
        due = due.max(Instant::now() - Duration::from_millis(100));
        thread::sleep(due.saturating_duration_since(Instant::now()));
    }
    match player.switch_off()? {
        Some(Playing { failure: Some(error), .. }) => Err(error),
        Some(Playing { session, .. }) => verdict(session.script_errors(), session.exit_status()),
        None => Ok(()),
    }
}

fn bake(source: &Source) -> Result<Medium> {
    let cache = source.cache();
    let fitting = Fitting { cache: Some(cache.clone()), ..Fitting::default() };
    Medium::of_source(source, &fitting).inspect(|_| cache.save())
}

impl<W: Write> Player<'_, W> {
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
        self.playing = Some(Playing {
            session: Session::boot(&medium.path, &self.options)?,
            failure: None,
            medium,
        });
        Ok(())
    }

    /// Saves the card and the recording.
    fn switch_off(&mut self) -> Result<Option<Playing>> {
        let Some(mut playing) = self.playing.take() else { return Ok(None) };
        let session = &mut playing.session;
        if let Some(path) = &self.arguments.record {
            let text = format!(
                "# {} ticks, {} video frames\n{}",
                session.tick(),
                session.frames(),
                session.input()
            );
            fs::write(path, text).with_context(|| format!("cannot write {}", path.display()))?;
        }
        self.options.card.iter().try_for_each(|card| session.machine().save_card(card))?;
        Ok(Some(playing))
    }

    /// Says whether to go on.
    fn handle_events(&mut self) -> Result<bool> {
        while let Some(event) = self.window.next_event() {
            match event {
                Event::Quit | Event::Key(controls::ESCAPE) => return Ok(false),
                Event::Key(controls::F5)
                    if let Some(Playing { medium, .. }) = self.switch_off()? =>
                {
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
        let Some(Playing { session, failure, .. }) = &mut self.playing else {
            self.window.show(&[]);
            return Ok(Duration::from_millis(50));
        };
        let printed = session.log_bytes().len();
        session.hold(controls::pads(&self.window));
        // It runs on after a crash, so that the screen that explains it shows.
        if let (Err(error), None) = (session.step(), &failure) {
            terminal::show_error(failure.insert(error.into()));
        }
        terminal::write_output(&mut self.stdout, &session.log_bytes()[printed..])?;
        self.window.show(session.screenshot().bytes());
        self.window.rumble(session.machine().motors());
        if let Some(card) = self.options.card.as_ref().filter(|_| session.frames() % 300 == 299) {
            session.machine().save_card(card)?;
        }
        // The speaker's clock is not ours, so the pace leans towards keeping it fed.
        let pace = match self.window.play(&session.take_audio()) {
            _ if session.frames() == 0 && failure.is_none() => 0.0,
            Some(ahead) => (1.0 + 0.05 * (ahead as f64 / SAMPLES_AHEAD as f64 - 1.0)).min(1.1),
            None => 1.0,
        };
        Ok(Duration::from_secs_f64(pace / session.machine().rates().0))
    }
}
