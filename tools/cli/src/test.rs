//! `greybox test`.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::io::Write;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use greybox_baker::diagnostic::{Diagnostics, Severity};
use greybox_baker::document::{self, Recording, ReplayTest, TestPad, TickRate};
use greybox_duckstation::{Console, DuckStation, Limit};
use greybox_emu::{InputScript, Options, PadKind, Screenshot, Session, take_stdout};
use greybox_game::instruments::{Instruments, Mark};

use crate::bake::{Fitting, Source};
use crate::emulator::{Emulator, Medium, Program, verdict};
use crate::limits::{self, LimitWarnings};
use crate::shutdown::{self, Delay};
use crate::terminal;
use crate::write::{Force, GOLDEN_FOLDER, Kind, Output, Rule, folder_within};

/// How long a test without `ticks` may take after its last input or screenshot.
const GRACE_SECONDS: u32 = 10;
/// What is allowed for booting and loading, in video frames, besides four for each tick's own.
const LOADING_FRAMES: u32 = 3600;
const SHOWN_LOG_LINES: usize = 20;
/// For each test's card, and what shows why it failed.
const RESULTS_FOLDER: &str = "build/tests";

#[derive(clap::Args)]
#[group(id = "test")]
pub(crate) struct Arguments {
    #[command(flatten)]
    source: Source,
    /// Run only the tests whose names hold this, and those that they follow
    #[arg(long, value_name = "TEXT")]
    only: Option<String>,
    /// Write the golden images of each test that passes, rather than compare with them
    #[arg(long)]
    update: bool,
    /// DuckStation checks the log, and collects pictures without comparing them
    #[arg(long = "emulator", value_enum, default_value_t = Program::Libretro)]
    program: Program,
    /// With DuckStation: the seconds that one test may take
    #[arg(long, value_name = "SECONDS", default_value_t = 600)]
    timeout: u64,
    #[command(flatten)]
    emulator: Emulator,
    #[command(flatten)]
    force: Force,
}

/// One test, ready to run.
struct Trial<'a> {
    name: &'a str,
    test: &'a ReplayTest,
    input: InputScript,
    /// The ticks after which it ends by itself.
    length: u32,
    frame_limit: u32,
    /// The project's.
    folder: &'a Path,
    rule: &'a RefCell<Rule>,
}

/// How a run ended.
struct Ending {
    log: String,
    script_errors: u32,
    exit_status: Option<i32>,
    ran_out: bool,
    /// With `--update`: each screenshot, after its number of ticks.
    new_goldens: Vec<(u32, Screenshot)>,
}

pub(crate) fn test(arguments: &Arguments) -> Result<()> {
    let Arguments { source, only, .. } = arguments;
    let mut diagnostics = Diagnostics::default();
    let project = document::project(&source.path, &mut diagnostics);
    let tests =
        project.as_ref().map(|it| document::tests(it, &mut diagnostics)).unwrap_or_default();
    let Some(project) = project.filter(|_| !diagnostics.has_errors()) else {
        terminal::show_all(&diagnostics);
        return Err(source.failure(&diagnostics));
    };
    let mut wanted: Vec<&str> = Vec::new();
    for (name, _, test) in tests.iter().rev() {
        if only.as_ref().is_none_or(|text| name.contains(text)) || wanted.contains(&name.as_str()) {
            wanted.extend(
                [Some(name.as_str()), test.after.as_ref().map(|it| it.as_str())].iter().flatten(),
            );
        }
    }
    ensure!(
        !wanted.is_empty(),
        "there is no test to run: they are the *.test.json files in {}",
        project.folder.join("tests").display()
    );
    let options = arguments.emulator.options()?;
    let duckstation =
        (arguments.program == Program::Duckstation).then(DuckStation::find_any).transpose()?;
    let duckstation = duckstation.map(|program| program.stopping_when(shutdown::is_requested));
    let mut stdout = take_stdout().context("cannot take over standard output")?;
    let (cache, mut passed) = (source.cache(), HashMap::new());
    let rule = Rule::after_baking(source, arguments.force).reading(arguments.emulator.files());
    let (folder, rule) = (source.folder(), &RefCell::new(rule));
    let frames_per_tick = if project.settings.tick_rate == TickRate::Half { 2 } else { 1 };
    for (name, path, test) in tests.iter().filter(|it| wanted.contains(&it.0.as_str())) {
        if test.after.is_some() && duckstation.as_ref().is_some_and(DuckStation::is_regtest) {
            writeln!(stdout, "{name}: not run, since duckstation-regtest keeps no memory card")?;
            continue;
        }
        let outcome = input_of(test, path).and_then(|input| {
            let after = test.after.as_ref().filter(|it| passed.get(it.as_str()) != Some(&true));
            after.map_or(Ok(()), |it| {
                Err(anyhow!("it follows \"{}\", which has not passed", it.value))
            })?;
            let last = test.screenshots.iter().fold(input.last_tick(), |last, &it| last.max(it));
            let length = test.ticks.unwrap_or(
                last.saturating_add(GRACE_SECONDS * project.settings.ticks_per_second()),
            );
            let frame_limit =
                length.saturating_mul(4 * frames_per_tick).saturating_add(LOADING_FRAMES);
            let trial = Trial { name, test, input, length, frame_limit, folder, rule };
            let fitting = Fitting { cache: Some(cache.clone()), ..Fitting::default() };
            let medium = trial.bake(source, fitting, duckstation.is_some())?;
            let card = trial.fresh_card()?;
            trial.judge(match &duckstation {
                Some(program) => {
                    let console = Console {
                        disc: &medium.path,
                        bios: &options.bios,
                        card: Some(card.path()),
                    };
                    trial.run_in_duckstation(
                        program,
                        &console,
                        Duration::from_secs(arguments.timeout),
                    )?
                }
                None => trial.run(&medium, &options, &card, arguments.update)?,
            })
        });
        let result =
            outcome.as_ref().map_or_else(|error| format!("FAILED: {error:#}"), |()| "ok".into());
        terminal::write_output(&mut stdout, format!("{name}: {}\n", result.trim_end()).as_bytes())?;
        passed.insert(name.as_str(), outcome.is_ok());
    }
    let _delay = Delay::begin();
    cache.save();
    let failed = passed.values().filter(|&&ok| !ok).count();
    ensure!(failed == 0, "{failed} of {} tests failed", passed.len());
    Ok(())
}

fn input_of(test: &ReplayTest, path: &Path) -> Result<InputScript> {
    Ok(match &test.input {
        None => InputScript::default(),
        Some(Recording::File(path)) => InputScript::load(path)?,
        Some(Recording::Lines(lines)) => {
            InputScript::parse(&lines.join("\n"), &format!("\"input\" in {}", path.display()))?
        }
    })
}

impl Trial<'_> {
    fn bake(&self, source: &Source, fitting: Fitting, plays_itself: bool) -> Result<Medium> {
        let late = self.test.screenshots.iter().find(|&&tick| tick > self.length);
        late.map_or(Ok(()), |tick| {
            Err(anyhow!("the screenshot at {tick} comes after its \"ticks\""))
        })?;
        let pictures = self.test.screenshots.iter().map(|ticks| (ticks - 1, Mark::PICTURE));
        let marks: BTreeMap<_, _> = pictures.chain([(self.length - 1, Mark::END)]).collect();
        let mut instruments = Instruments::empty();
        instruments.set(Instruments::PLAYBACK, plays_itself);
        instruments.set(Instruments::DIGITAL, self.test.pad == TestPad::Digital);
        let cues =
            &if plays_itself { self.input.clone() } else { InputScript::default() }.cues(&marks);
        let change = |project: &mut _| self.test.prepare(project);
        let (game, diagnostics) =
            source.bake(&Fitting { instruments, cues, change: Some(&change), ..fitting })?;
        diagnostics.iter().filter(|it| it.severity == Severity::Error).for_each(terminal::show);
        Medium::of_game(&game.ok_or_else(|| source.failure(&diagnostics))?)
    }

    fn output(&self, folder: &str, name: &str, kind: Kind) -> Result<Output> {
        self.rule.borrow_mut().within(self.folder, Path::new(folder).join(name), kind)
    }

    fn result(&self, name: &str) -> Result<Output> {
        self.output(RESULTS_FOLDER, name, Kind::TestResult)?.with_folder()
    }

    /// A blank card, or a copy of the one that the test before left.
    fn fresh_card(&self) -> Result<Output> {
        let card = self.result(&format!("{}.mcr", self.name))?;
        match &self.test.after {
            Some(after) => {
                let before = self.folder.join(RESULTS_FOLDER).join(format!("{}.mcr", after.value));
                let failure = || format!("cannot read {}", before.display());
                card.write(&fs::read(&before).with_context(failure)?)?;
            }
            None => card.remove()?,
        }
        Ok(card)
    }

    fn run(
        &self,
        medium: &Medium,
        options: &Options,
        card: &Output,
        update: bool,
    ) -> Result<Ending> {
        let pad =
            if self.test.pad == TestPad::Digital { PadKind::Digital } else { PadKind::Analog };
        let options = Options {
            pad,
            input: self.input.clone(),
            card: Some(card.path().into()),
            ..options.clone()
        };
        let mut session = Session::boot(&medium.path, &options)?;
        let (mut ticks, mut waiting, mut pictures) = (0, self.test.screenshots.clone(), Ok(()));
        let (mut new_goldens, mut warnings) = (Vec::new(), LimitWarnings::default());
        let can_end_early = self.test.ticks.is_none() && self.test.script.is_none();
        while session.exit_status().is_none() && session.script_errors() == 0 {
            let shown = session.stats().len();
            session
                .run_frames(1)
                .map_err(|error| anyhow!("{error}\n{}", end_of(&session.log())))?;
            warnings.follow(&session);
            session.take_audio();
            ensure!(
                session.frames() < self.frame_limit,
                "it is at tick {ticks} after {} video frames",
                self.frame_limit
            );
            ticks += session.stats()[shown..].iter().map(|it| it.ticks).sum::<u32>();
            if waiting.contains(&ticks) {
                waiting.retain(|&it| it != ticks);
                if update {
                    new_goldens.push((ticks, session.screenshot()));
                } else {
                    pictures = pictures.and(self.compare(&session.screenshot(), ticks));
                }
            }
            if can_end_early
                && waiting.is_empty()
                && ticks > self.input.last_tick()
                && self.missing_line(&session.log()).is_none()
            {
                break;
            }
        }
        card.write(session.machine().card()?)?;
        let (script_errors, exit_status) = (session.script_errors(), session.exit_status());
        if verdict(script_errors, exit_status).is_ok() {
            pictures?;
            ensure!(waiting.is_empty(), "the game quit at tick {ticks}, before its screenshots");
        }
        Ok(Ending {
            log: session.log().into(),
            script_errors,
            exit_status,
            ran_out: ticks >= self.length,
            new_goldens,
        })
    }

    fn run_in_duckstation(
        &self,
        program: &DuckStation,
        console: &Console,
        time: Duration,
    ) -> Result<Ending> {
        let limit = Limit { frames: self.frame_limit, time };
        let frames = Path::new(RESULTS_FOLDER).join(format!("{}-frames", self.name));
        let _delay = Delay::begin();
        let said = program.run(console, limit, &folder_within(self.folder, &frames)?)?;
        limits::warn_after(&said);
        ensure!(!said.has_crashed, "the game crashed\n{}", end_of(&said.log));
        Ok(Ending {
            script_errors: said.script_errors,
            exit_status: said.exit_status,
            ran_out: said.reached_end,
            log: said.log,
            new_goldens: Vec::new(),
        })
    }

    /// Only a test that passes renews its golden images.
    fn judge(&self, ending: Ending) -> Result<()> {
        let Ending { log, script_errors, exit_status, ran_out, new_goldens } = ending;
        let checks = || {
            verdict(script_errors, exit_status)?;
            if let Some(line) = self.missing_line(&log) {
                bail!("the log lacks {line:?}");
            }
            let is_unfinished = ran_out && self.test.script.is_some() && self.test.ticks.is_none();
            ensure!(
                !is_unfinished,
                "its script did not call Application.Quit within {} ticks",
                self.length
            );
            Ok(())
        };
        checks().map_err(|error| anyhow!("{error}\n{}", end_of(&log)))?;
        let golden =
            |ticks| self.output(GOLDEN_FOLDER, &self.picture_name(ticks, ""), Kind::Golden);
        let files: Vec<_> = new_goldens.iter().map(|it| golden(it.0)).collect::<Result<_>>()?;
        let _delay = Delay::begin();
        for (file, (_, picture)) in files.into_iter().zip(&new_goldens) {
            file.with_folder()?.write(&picture.png()?)?;
        }
        Ok(())
    }

    fn picture_name(&self, ticks: u32, suffix: &str) -> String {
        format!("{}-{ticks}{suffix}.png", self.name)
    }

    fn missing_line(&self, mut log: &str) -> Option<&String> {
        self.test
            .log
            .iter()
            .find(|text| log.split_once(text.as_str()).map(|(_, rest)| log = rest).is_none())
    }

    fn compare(&self, picture: &Screenshot, ticks: u32) -> Result<()> {
        let name = self.picture_name(ticks, "");
        let golden = self.folder.join(GOLDEN_FOLDER).join(&name);
        let actual = self.result(&name)?;
        actual.write(&picture.png()?)?;
        ensure!(
            golden.exists(),
            "there is no {}; if {} looks right, run again with --update",
            golden.display(),
            actual.name()
        );
        let (expected, tolerance) = (Screenshot::load(&golden)?, self.test.tolerance as u8);
        let count = picture.differences(&expected, tolerance);
        if count > 0 {
            let difference = self.result(&self.picture_name(ticks, "-difference"))?;
            difference.write(&picture.difference_image(&expected, tolerance).png()?)?;
            bail!(
                "{count} pixels of {} differ from {}; {} shows them",
                actual.name(),
                golden.display(),
                difference.name()
            );
        }
        Ok(())
    }
}

fn end_of(log: &str) -> String {
    let lines = log.lines().skip(log.lines().count().saturating_sub(SHOWN_LOG_LINES));
    lines.map(|line| format!("  | {line}\n")).collect()
}
