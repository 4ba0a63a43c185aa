//! `greybox check` and `greybox bake`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Error, Result, anyhow};
use clap::ValueEnum;
use greybox_baker::diagnostic::{Diagnostics, Severity};
use greybox_baker::load::Project;
use greybox_baker::output::{Budget, Choice, Game, License};
use greybox_baker::{Cache, Options};
use greybox_emu::InputScript;
use greybox_pack::instruments::{Cue, Instruments};
use serde_json::json;

use crate::{console, terminal};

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

    /// The default output folder.
    pub fn build(&self) -> PathBuf {
        self.folder().strip_prefix(".").unwrap_or(self.folder()).join("build")
    }

    pub fn cache(&self) -> Arc<Cache> {
        Cache::of_output(&self.build()).into()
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
            let game = self.source.game(fitting)?;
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
        let outcome = self.source.bake(fitting).and_then(|(game, diagnostics)| {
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

pub fn bake(Arguments { check, out, input }: &Arguments) -> Result<()> {
    let out = out.clone().unwrap_or_else(|| check.source.build());
    let cache = Arc::new(Cache::of_output(&out));
    let script = input.as_deref().map(InputScript::load).transpose()?;
    let fitting = Fitting {
        instruments: script.iter().map(|_| Instruments::PLAYBACK | Instruments::ATTRACT).collect(),
        cues: &script.unwrap_or_default().cues(&BTreeMap::new()),
        change: None,
        cache: Some(cache.clone()),
    };
    check.run(&fitting, |game| game.write(&out).map_err(Error::msg).inspect(|_| cache.save()))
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
