//! The one rule for every path that a command writes.
//!
//! A file that a project reads is never replaced, and no link is followed out of its folder.
//! Greybox's own earlier results are replaced freely, and any other file only with `--force`.
//! The only way to get an [`Output`] is to ask the [`Rule`].

mod kind;
mod links;
pub(crate) mod origin;
mod output;
mod survey;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use greybox_baker::document::{Sources, enclosing_project};

use self::kind::Existing;
pub(crate) use self::kind::Kind;
pub(crate) use self::links::folder_within;
pub(crate) use self::output::{Lock, Output, is_version_of};
use crate::bake::{BUILD, Source};

/// Where a project keeps its golden images.
pub(crate) const GOLDEN_FOLDER: &str = "tests/golden";

#[derive(Clone, Copy, Default, clap::Args)]
pub(crate) struct Force {
    /// Replace files that Greybox did not write or cannot make again, but none that a project reads
    #[arg(long, short)]
    force: bool,
}

#[derive(Default)]
pub(crate) struct Rule {
    force: bool,
    sources: Sources,
    /// The project that the command's input belongs to.
    project: Option<PathBuf>,
    /// Whether the command bakes all of that project, and so learns what it reads.
    bakes_project: bool,
    /// The projects whose files have been added to `sources`, and whether they bake. An error can
    /// hide some of the files.
    surveyed: HashMap<PathBuf, bool>,
    /// What the command's options have named so far.
    named: Vec<PathBuf>,
}

impl Rule {
    pub(crate) fn new(Force { force }: Force) -> Self {
        Self { force, ..Self::default() }
    }

    /// Ask it only after the bake, which finds the files that `source` reads.
    pub(crate) fn after_baking(source: &Source, force: Force) -> Self {
        let rule = Self {
            sources: source.sources.clone(),
            project: enclosing_project(source.folder()),
            bakes_project: source.is_project(),
            ..Self::new(force)
        };
        rule.reading(source.named_files().iter().map(Some))
    }

    /// Adds other files that the command reads.
    pub(crate) fn reading<'a>(self, paths: impl IntoIterator<Item = Option<&'a PathBuf>>) -> Self {
        paths.into_iter().flatten().for_each(|path| self.sources.add(path));
        self
    }

    pub(crate) fn is_forced(&self) -> bool {
        self.force
    }

    /// A file that the user named.
    pub(crate) fn named(&mut self, path: &Path, kind: Kind) -> Result<Output> {
        if kind.can_be_streamed() && links::is_stream(path) {
            return Ok(Output::stream(path));
        }
        let output = self.admit(path, links::named_file(path), kind)?;
        let is_first = !self.named.iter().any(|it| it == output.path());
        ensure!(is_first, "cannot write {}: two options name it", path.display());
        self.named.push(output.path().to_owned());
        Ok(output)
    }

    /// The file of an option, if that is given. Its folder is made now, so that a long run does not
    /// fail at its end.
    pub(crate) fn option(&mut self, path: &Option<PathBuf>, kind: Kind) -> Result<Option<Output>> {
        path.as_deref().map(|path| self.named(path, kind)?.with_folder()).transpose()
    }

    /// A file whose `place` under `root` Greybox has chosen.
    pub(crate) fn within(
        &mut self,
        root: &Path,
        place: impl AsRef<Path>,
        kind: Kind,
    ) -> Result<Output> {
        let path = root.strip_prefix(".").unwrap_or(root).join(&place);
        self.admit(&path, links::file_within(root, place.as_ref()), kind)
    }

    /// `real` is `path` with the links among its folders followed.
    fn admit(&mut self, path: &Path, real: Result<PathBuf>, kind: Kind) -> Result<Output> {
        let real = real.and_then(|real| self.judge(real, kind));
        Ok(Output::file(path, real.with_context(|| format!("cannot write {}", path.display()))?))
    }

    /// Gives the file to replace.
    fn judge(&mut self, mut file: PathBuf, kind: Kind) -> Result<PathBuf> {
        if file.is_symlink() {
            match links::target_in_folder(&file) {
                Some(target) => file = target,
                None if self.force || matches!(kind, Kind::TestResult) => {
                    self.spare_source(&file.canonicalize().unwrap_or_default(), kind, true)?;
                    return Ok(file);
                }
                None => bail!(
                    "it is a link that leads out of its folder; --force replaces the link itself"
                ),
            }
        }
        let Ok(file) = file.canonicalize() else { return Ok(file) };
        ensure!(!file.is_dir(), "it is a folder");
        ensure!(file.is_file(), "it is not an ordinary file");
        let existing = kind.classify(&file)?;
        self.spare_source(&file, kind, !matches!(existing, Existing::OwnResult))?;
        match existing {
            Existing::Precious(reason) if !self.force => bail!("{reason}; --force replaces it"),
            _ => Ok(file),
        }
    }

    /// Fails if a project reads `file`. If that `is_in_doubt`, the projects that the command has not
    /// baked are asked too, which takes a bake.
    fn spare_source(&mut self, file: &Path, kind: Kind, is_in_doubt: bool) -> Result<()> {
        let folder = file.parent().unwrap_or(file);
        let projects = [self.project.clone(), enclosing_project(folder)];
        for project in projects.into_iter().flatten().filter(|_| is_in_doubt) {
            if self.sources.contains(file) {
                break;
            }
            if !self.surveyed.contains_key(&project) {
                // A bake does not read the tests' files, which only --force could replace.
                let is_known =
                    self.bakes_project && self.project.as_ref() == Some(&project) && !self.force;
                let bakes = is_known || survey::project(&project, &self.sources)?;
                survey::drafts(&project, &self.sources)?;
                self.surveyed.insert(project.clone(), bakes);
            }
            let may_be_hidden = !self.surveyed[&project] && !file.starts_with(project.join(BUILD));
            ensure!(
                !may_be_hidden || self.sources.contains(file),
                "the project {} has errors, and so may read it; mend them, or name another file",
                project.display()
            );
        }
        ensure!(!self.sources.contains(file), "the run also reads it, or its project does");
        let is_golden = folder.ends_with(GOLDEN_FOLDER) && !matches!(kind, Kind::Golden);
        ensure!(!is_golden, "the tests read it; `greybox test --update` renews golden images");
        Ok(())
    }
}
