//! `greybox check` and `greybox bake`.

use std::path::{Path, PathBuf};

use anyhow::{Error, Result, anyhow};
use greybox_baker::Options;
use greybox_baker::diagnostic::Severity;
use greybox_baker::output::{Budget, Game, License};

use crate::{console, terminal};

#[derive(clap::Args)]
pub struct Source {
    /// A project folder, a *.scene.json file or a model
    #[arg(default_value = ".")]
    pub input: PathBuf,
    /// Licence sectors to put on the disc, for consoles that check them
    #[arg(long, value_name = "FILE")]
    pub license: Option<PathBuf>,
}

impl Source {
    /// Bakes in memory, and shows the diagnostics.
    pub fn game(&self) -> Result<Game> {
        let license = self.license.as_deref().map(License::load).transpose().map_err(Error::msg)?;
        let runtime_elf = console::runtime_elf()?;
        let options = Options { runtime_elf: &runtime_elf, license: license.as_ref() };
        let (game, diagnostics) = greybox_baker::bake(&self.input, &options);
        terminal::show_all(&diagnostics);
        game.ok_or_else(|| {
            let count = diagnostics.iter().filter(|one| one.severity == Severity::Error).count();
            let errors = if count == 1 { "error" } else { "errors" };
            anyhow!("{} has {count} {errors}", self.input.display())
        })
    }

    fn folder(&self) -> &Path {
        if self.input.is_dir() { &self.input } else { self.input.parent().unwrap_or(&self.input) }
    }
}

pub fn check(source: &Source) -> Result<()> {
    terminal::print(&table(&source.game()?.budgets))
}

pub fn bake(source: &Source, out: Option<PathBuf>) -> Result<()> {
    let game = source.game()?;
    let out = out.unwrap_or_else(|| source.folder().join("build"));
    let paths = game.write(&out).map_err(Error::msg)?;
    let written: String = paths.iter().map(|path| format!("wrote {}\n", path.display())).collect();
    terminal::print(&(table(&game.budgets) + &written))
}

fn table(budgets: &[Budget]) -> String {
    let width = budgets.iter().map(|budget| budget.name.chars().count()).max().unwrap_or(0);
    let row = |budget @ Budget { name, used, limit }: &Budget| {
        format!("{name:width$}  {used:>9} of {limit:>9} bytes  {:>3}%\n", budget.percent())
    };
    budgets.iter().map(row).collect()
}
