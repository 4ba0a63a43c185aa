//! `greybox check` and `greybox bake`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Error, Result, anyhow, ensure};
use clap::ValueEnum;
use greybox_baker::diagnostic::{Diagnostic, Diagnostics, Severity};
use greybox_baker::document::{self, Project, Sources, enclosing_project};
use greybox_baker::output::{Budget, Choice, Game, GameFile, License};
use greybox_baker::{Cache, Options};
use greybox_emu::InputScript;
use greybox_pack::instruments::{Cue, Instruments};
use serde_json::json;

use crate::shutdown::Delay;
use crate::write::{Force, Kind, Rule, folder_within};
use crate::{console, terminal};

/// The default output folder, beside the input.
pub const BUILD: &str = "build";
/// The default for one scene or model that has its project's name.
const SCENE_BUILD: &str = "build/scene";
const BAR_CELLS: usize = 20;

#[derive(Clone, clap::Args)]
pub struct Source {
    /// A project folder, a *.scene.json file or a model; run also takes a .cue or an .exe
    #[arg(default_value = ".", value_name = "INPUT")]
    pub path: PathBuf,
    /// Licence sectors to put on the disc, for consoles that check them
    #[arg(long, value_name = "FILE")]
    license: Option<PathBuf>,
    /// Draw these over the game. Select with L1, R1, L2 or R2 switches each
    #[arg(long, value_name = "LAYERS", value_delimiter = ',', num_args = 0..=1, require_equals = true, default_missing_value = "statistics")]
    overlay: Vec<Layer>,
    /// What its bakes have read.
    #[arg(skip)]
    pub sources: Sources,
}

#[derive(Clone, Copy, ValueEnum)]
enum Layer {
    Statistics,
    Colliders,
    Portals,
    Paths,
}

#[derive(clap::Args)]
pub struct Check {
    #[command(flatten)]
    source: Source,
    /// With json, everything goes to standard output, an object a line
    #[arg(long, value_enum, default_value_t = Format::Human)]
    message_format: Format,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Human,
    Json,
}

#[derive(clap::Args)]
#[group(id = "bake")]
pub struct Arguments {
    #[command(flatten)]
    check: Check,
    /// Where to write [default: build/ in the project]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// An input file that the game plays by itself, until somebody presses a button
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
}

/// What one command adds to a bake.
#[derive(Default)]
pub struct Fitting<'a> {
    pub instruments: Instruments,
    pub cues: &'a [Cue],
    pub change: Option<&'a (dyn Fn(&mut Project) + Sync)>,
    /// By default that of the project's own output, which is only read.
    pub cache: Option<Arc<Cache>>,
}

impl Source {
    /// Bakes in memory, and shows the diagnostics.
    pub fn game(&self, fitting: &Fitting) -> Result<Game> {
        let (game, diagnostics) = self.bake(fitting)?;
        terminal::show_all(&diagnostics);
        game.ok_or_else(|| self.failure(&diagnostics))
    }

    pub fn bake(&self, fitting: &Fitting) -> Result<(Option<Game>, Diagnostics)> {
        let license = self.license.as_deref().map(License::load).transpose().map_err(Error::msg)?;
        let layer = |layer: &Layer| match layer {
            Layer::Statistics => Instruments::STATISTICS | Instruments::PROFILER,
            Layer::Colliders => Instruments::COLLIDERS | Instruments::PROFILER,
            Layer::Portals => Instruments::PORTALS | Instruments::PROFILER,
            Layer::Paths => Instruments::PATHS | Instruments::PROFILER,
        };
        let spinner = terminal::Spinner::start();
        let options = Options {
            runtime_elf: &console::runtime_elf()?,
            license: license.as_ref(),
            instruments: fitting.instruments | self.overlay.iter().map(layer).collect(),
            cues: fitting.cues,
            cache: fitting.cache.clone().unwrap_or_else(|| self.cache()),
            sources: self.sources.clone(),
            progress: &|step| spinner.say(step),
        };
        Ok(greybox_baker::bake_changed(&self.path, &options, fitting.change.unwrap_or(&|_| ())))
    }

    pub fn failure(&self, diagnostics: &Diagnostics) -> Error {
        let count = diagnostics.iter().filter(|one| one.severity == Severity::Error).count();
        anyhow!(
            "{} has {count} {}",
            self.path.display(),
            if count == 1 { "error" } else { "errors" }
        )
    }

    pub fn folder(&self) -> &Path {
        let parent = self.path.parent().filter(|it| !it.as_os_str().is_empty());
        if self.path.is_dir() { &self.path } else { parent.unwrap_or(Path::new(".")) }
    }

    /// Whether it is a whole project, and not one scene, a model or a baked game.
    pub fn is_project(&self) -> bool {
        let name = self.path.file_name().unwrap_or_default();
        self.path.is_dir() || name.eq_ignore_ascii_case("greybox.json")
    }

    /// The files that its arguments name.
    pub fn named_files(&self) -> Vec<PathBuf> {
        let is_disc = self.path.extension().is_some_and(|extension| {
            extension.eq_ignore_ascii_case("cue") || extension.eq_ignore_ascii_case("bin")
        });
        let disc = ["cue", "bin"].map(|it| is_disc.then(|| self.path.with_extension(it)));
        [Some(self.path.clone()), self.license.clone()].into_iter().chain(disc).flatten().collect()
    }

    /// That of the default output folder, unless a link leads that elsewhere.
    pub fn cache(&self) -> Arc<Cache> {
        let build = folder_within(self.folder(), BUILD.as_ref());
        build.map(|build| Cache::of_output(&build)).unwrap_or_default().into()
    }

    /// Whether it is one scene or model, whose `game` has the same name as its project's.
    fn has_name_of_project(&self, game: &Game) -> bool {
        let folder = enclosing_project(self.folder()).filter(|_| !self.is_project());
        let project = folder.and_then(|it| document::project(&it, &mut Diagnostics::default()));
        // Some file systems ignore letter case.
        project.is_some_and(|it| it.settings.name.to_lowercase() == game.name.to_lowercase())
    }

    /// Bakes, and adds a note for each file from outside the project, since the disc gives it away.
    fn bake_for_report(&self, fitting: &Fitting) -> Result<(Option<Game>, Diagnostics)> {
        let (game, mut diagnostics) = self.bake(fitting)?;
        let folder = enclosing_project(self.folder()).unwrap_or_else(|| self.folder().to_owned());
        for path in self.sources.outside(&folder) {
            let note = Diagnostic::note("this file comes from outside the project's folder");
            diagnostics.push(note.in_file(path));
        }
        Ok((game, diagnostics))
    }
}

impl Check {
    /// Bakes, lets `write` save the game, and reports all that.
    fn run(
        &self,
        fitting: &Fitting,
        write: impl FnOnce(&Game) -> Result<Vec<PathBuf>>,
    ) -> Result<()> {
        if self.message_format == Format::Human {
            let (game, diagnostics) = self.source.bake_for_report(fitting)?;
            terminal::show_all(&diagnostics);
            let game = game.ok_or_else(|| self.source.failure(&diagnostics))?;
            let paths = write(&game)?;
            let written: String =
                paths.iter().map(|it| format!("wrote {}\n", it.display())).collect();
            let chosen = |it: &Choice| format!("for \"{}\", chose {}\n", it.scene, it.message);
            let choices: String = game.choices.iter().map(chosen).collect();
            return terminal::print(&(table(&game.budgets) + &choices + &written));
        }
        let print = |kind: &str, mut message: serde_json::Value| {
            message["type"] = kind.into();
            terminal::print(&format!("{message}\n"))
        };
        let outcome = self.source.bake_for_report(fitting).and_then(|(game, diagnostics)| {
            diagnostics.iter().try_for_each(|it| print("diagnostic", it.json()))?;
            let game = game.ok_or_else(|| self.source.failure(&diagnostics))?;
            game.budgets.iter().try_for_each(|budget| print("budget", json!(budget)))?;
            game.choices.iter().try_for_each(|choice| print("choice", json!(choice)))?;
            write(&game)?
                .iter()
                .try_for_each(|it| print("file", json!({"path": it.to_string_lossy()})))
        });
        let error = outcome.as_ref().err().map(|error| format!("{error:#}"));
        print("finished", json!({"success": outcome.is_ok(), "error": error})).and(outcome)
    }
}

pub fn check(check: &Check) -> Result<()> {
    check.run(&Fitting::default(), |_| Ok(Vec::new()))
}

pub fn bake(arguments: &Arguments) -> Result<()> {
    let Arguments { check, out, input, .. } = arguments;
    let cache = match out {
        Some(out) => Cache::of_output(out).into(),
        None => check.source.cache(),
    };
    let script = input.as_deref().map(InputScript::load).transpose()?;
    let fitting = Fitting {
        instruments: script.iter().map(|_| Instruments::PLAYBACK | Instruments::ATTRACT).collect(),
        cues: &script.unwrap_or_default().cues(&BTreeMap::new()),
        change: None,
        cache: Some(cache.clone()),
    };
    check.run(&fitting, |game| {
        let folder = arguments.output_folder(game)?;
        let _delay = Delay::begin();
        game.write(&folder).map_err(Error::msg).inspect(|_| cache.save())
    })
}

impl Arguments {
    /// The folder for `game`, once the rule has allowed each of its files there.
    fn output_folder(&self, game: &Game) -> Result<PathBuf> {
        let source = &self.check.source;
        let mut rule = Rule::after_baking(source, self.force).reading([self.input.as_ref()]);
        let has_name_of_project = source.has_name_of_project(game);
        let (root, place) = match &self.out {
            Some(out) => (out.as_path(), ""),
            None if has_name_of_project => (source.folder(), SCENE_BUILD),
            None => (source.folder(), BUILD),
        };
        for file in GameFile::ALL {
            rule.within(root, game.file(place.as_ref(), file).0, Kind::Game(file))?;
        }
        let Some(out) = &self.out else {
            return Ok(root.strip_prefix(".").unwrap_or(root).join(place));
        };
        let disc = game.path(out, "bin");
        let holds_project = has_name_of_project && disc.exists() && !game.replaces_lone_bake(out);
        ensure!(
            !holds_project || rule.is_forced(),
            "cannot write {}: it is the whole project's disc; --force replaces it",
            disc.display()
        );
        Ok(out.clone())
    }
}

fn table(budgets: &[Budget]) -> String {
    let width = budgets.iter().map(|budget| budget.name.chars().count()).max().unwrap_or(0);
    let row = |budget @ Budget { name, used, limit }: &Budget| {
        let percent = budget.percent();
        let bar = "█".repeat((percent * BAR_CELLS).div_ceil(100).min(BAR_CELLS));
        format!("{name:width$}  {bar:░<BAR_CELLS$} {percent:>3}%  {used:>9} of {limit:>9} bytes\n")
    };
    budgets.iter().map(row).collect()
}
