//! `greybox check` and `greybox bake`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Error, Result, anyhow, bail, ensure};
use clap::ValueEnum;
use greybox_baker::diagnostic::{Diagnostic, Diagnostics, Severity};
use greybox_baker::document::{self, Project, Sources, enclosing_project};
use greybox_baker::output::{Budget, Choice, Game, GameFile, License};
use greybox_baker::{Cache, Options};
use greybox_emu::InputScript;
use greybox_game::instruments::{Cue, Instruments};
use serde_json::json;

use crate::shutdown::Delay;
use crate::write::{Force, Kind, Output, Rule, folder_within};
use crate::{console, terminal};

/// The default output folder, beside the input.
pub(crate) const BUILD: &str = "build";
/// The default for one scene or model that has its project's name.
const SCENE_BUILD: &str = "build/scene";
const BAR_CELLS: usize = 20;

#[derive(Clone, clap::Args)]
pub(crate) struct Source {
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
pub(crate) struct Check {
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
pub(crate) struct Arguments {
    #[command(flatten)]
    check: Check,
    /// Where to write [default: build/ in the project]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// An input file that the game plays by itself, until somebody presses a button
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// Also write the program as linked for the first scene, with its symbols, for debuggers
    #[arg(long, value_name = "FILE")]
    elf: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
}

/// What one command adds to a bake.
#[derive(Default)]
pub(crate) struct Fitting<'a> {
    pub instruments: Instruments,
    pub cues: &'a [Cue],
    pub change: Option<&'a (dyn Fn(&mut Project) + Sync)>,
    /// By default that of the project's own output, which is only read.
    pub cache: Option<Arc<Cache>>,
}

impl Source {
    /// Bakes in memory, and shows the diagnostics.
    pub(crate) fn game(&self, fitting: &Fitting) -> Result<Game> {
        let (game, diagnostics) = self.bake(fitting)?;
        terminal::show_all(&diagnostics);
        game.ok_or_else(|| self.failure(&diagnostics))
    }

    pub(crate) fn bake(&self, fitting: &Fitting) -> Result<(Option<Game>, Diagnostics)> {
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
            links_whole: false,
            license: license.as_ref(),
            instruments: fitting.instruments | self.overlay.iter().map(layer).collect(),
            cues: fitting.cues,
            cache: fitting.cache.clone().unwrap_or_else(|| self.cache()),
            sources: self.sources.clone(),
            progress: &|step| spinner.say(step),
        };
        Ok(greybox_baker::bake_changed(&self.path, &options, fitting.change.unwrap_or(&|_| ())))
    }

    pub(crate) fn failure(&self, diagnostics: &Diagnostics) -> Error {
        let count = diagnostics.iter().filter(|one| one.severity == Severity::Error).count();
        anyhow!(
            "{} has {count} {}",
            self.path.display(),
            if count == 1 { "error" } else { "errors" }
        )
    }

    pub(crate) fn folder(&self) -> &Path {
        let parent = self.path.parent().filter(|it| !it.as_os_str().is_empty());
        if self.path.is_dir() { &self.path } else { parent.unwrap_or(Path::new(".")) }
    }

    /// Whether it is a whole project, and not one scene, a model or a baked game.
    pub(crate) fn is_project(&self) -> bool {
        let name = self.path.file_name().unwrap_or_default();
        self.path.is_dir() || name.eq_ignore_ascii_case("greybox.json")
    }

    /// The files that its arguments name.
    pub(crate) fn named_files(&self) -> Vec<PathBuf> {
        let is_disc = self.path.extension().is_some_and(|extension| {
            extension.eq_ignore_ascii_case("cue") || extension.eq_ignore_ascii_case("bin")
        });
        let disc = ["cue", "bin"].map(|it| is_disc.then(|| self.path.with_extension(it)));
        [Some(self.path.clone()), self.license.clone()].into_iter().chain(disc).flatten().collect()
    }

    /// That of the default output folder, unless a link leads that elsewhere.
    pub(crate) fn cache(&self) -> Arc<Cache> {
        let build = folder_within(self.folder(), BUILD.as_ref());
        build.map(|build| Cache::of_output(&build)).unwrap_or_default().into()
    }

    /// Whether it is one scene or model, whose `game` has the same name as its project's.
    fn has_name_of_project(&self, game: &Game) -> bool {
        let project = enclosing_project(self.folder()).filter(|_| !self.is_project());
        project.and_then(|it| name_of(&it)).is_some_and(|name| game.is_named(&name))
    }

    /// Whether it is one scene or model, whose `game` may replace a project's disc in `folder`.
    fn endangers_project(&self, game: &Game, folder: &Path) -> bool {
        let may_share_name = || {
            let mut projects = [self.folder(), folder].into_iter().filter_map(enclosing_project);
            projects.any(|it| name_of(&it).is_none_or(|name| game.is_named(&name)))
        };
        !self.is_project()
            && game.path(folder, "bin").exists()
            && game.replaces_project(folder).unwrap_or_else(may_share_name)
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

/// `None` if the project has errors.
fn name_of(project: &Path) -> Option<String> {
    document::project(project, &mut Diagnostics::default()).map(|it| it.settings.name)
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

pub(crate) fn check(check: &Check) -> Result<()> {
    check.run(&Fitting::default(), |_| Ok(Vec::new()))
}

pub(crate) fn bake(arguments: &Arguments) -> Result<()> {
    let Arguments { check, out, input, .. } = arguments;
    if let Some(out) = out.as_ref().filter(|it| it.exists()) {
        ensure!(out.is_dir(), "cannot write into {}: it is not a folder", out.display());
    }
    let cache = match out {
        Some(out) => Cache::of_output(out).into(),
        None => check.source.cache(),
    };
    let script = input.as_deref().map(InputScript::load).transpose()?;
    if let Some(input) = input {
        check.source.sources.add(input);
    }
    let fitting = Fitting {
        instruments: script.iter().map(|_| Instruments::PLAYBACK | Instruments::ATTRACT).collect(),
        cues: &script.unwrap_or_default().cues(&BTreeMap::new()),
        change: None,
        cache: Some(cache.clone()),
    };
    check.run(&fitting, |game| {
        let mut rule = Rule::after_baking(&check.source, arguments.force);
        let (folder, files) = arguments.output_folder(game, &mut rule)?;
        let elf = rule.option(&arguments.elf, Kind::Elf)?;
        if let Some(elf) = elf.as_ref().filter(|elf| files.iter().any(|it| it.path() == elf.path()))
        {
            bail!("cannot write {}: it is one of the game's own files", elf.name());
        }
        let _delay = Delay::begin();
        let mut written = game.write(&folder).map_err(Error::msg).inspect(|_| cache.save())?;
        if let Some(elf) = elf {
            elf.write(&game.elf)?;
            written.extend(arguments.elf.clone());
        }
        Ok(written)
    })
}

impl Arguments {
    /// The folder for `game`, and its files there once the rule has allowed each.
    fn output_folder(&self, game: &Game, rule: &mut Rule) -> Result<(PathBuf, Vec<Output>)> {
        let source = &self.check.source;
        let build = source.folder().join(BUILD);
        let (root, place) = match &self.out {
            Some(out) => (out.as_path(), ""),
            None if source.has_name_of_project(game) || source.endangers_project(game, &build) => {
                (source.folder(), SCENE_BUILD)
            }
            None => (source.folder(), BUILD),
        };
        let mut files = Vec::new();
        for file in GameFile::ALL {
            files.push(rule.within(root, game.file(place.as_ref(), file).0, Kind::Game(file))?);
        }
        let folder = match &self.out {
            Some(out) => out.clone(),
            None => root.strip_prefix(".").unwrap_or(root).join(place),
        };
        ensure!(
            rule.is_forced() || !source.endangers_project(game, &folder),
            "cannot write {}: it is the whole project's disc; --force replaces it",
            game.path(&folder, "bin").display()
        );
        Ok((folder, files))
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
