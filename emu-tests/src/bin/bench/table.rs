//! Printing figures beside their targets and baselines.

use std::path::PathBuf;

#[derive(Clone, Copy)]
pub(crate) enum Target {
    None,
    AtMost(f64),
    AtLeast(f64),
}

#[derive(Default)]
pub(crate) struct Table {
    missed: Vec<String>,
    not_run: Vec<String>,
}

impl Table {
    pub(crate) fn heading(&self, subject: &str) {
        println!("\n{subject:<62}{:>12}{:>14}  baselines", "measured", "target");
    }

    /// `what` names the figure and its unit. `baselines` are other engines' figures, or empty.
    pub(crate) fn row(&mut self, what: &str, measured: f64, target: Target, baselines: &str) {
        let (target, is_met) = match target {
            Target::None => (String::new(), true),
            Target::AtMost(most) => (format!("≤ {most}"), measured <= most),
            Target::AtLeast(least) => (format!("≥ {least}"), measured >= least),
        };
        let decimals = if measured < 1000.0 { 1 } else { 0 };
        let verdict = if is_met { "" } else { "MISSED  " };
        println!("  {what:<60}{measured:>12.decimals$}{target:>14}  {verdict}{baselines}");
        self.missed.extend((!is_met).then(|| what.to_owned()));
    }

    /// The folder of outside test data. Without it, `what` is listed as not run.
    pub(crate) fn shared_folder(&mut self, what: &str) -> Option<PathBuf> {
        let folder = Some(emu_tests::shared_folder()).filter(|it| it.is_dir());
        self.not_run.extend(folder.is_none().then(|| what.to_owned()));
        folder
    }

    /// Whether every target that was measured was met.
    pub(crate) fn finish(self) -> bool {
        match self.missed.len() {
            0 if !self.not_run.is_empty() => println!("\nNo target that was measured is missed."),
            0 => println!("\nEvery target is met."),
            count => println!("\n{count} missed: {}", self.missed.join("; ")),
        }
        if !self.not_run.is_empty() {
            println!("Not run: {}", self.not_run.join("; "));
        }
        self.missed.is_empty()
    }
}
