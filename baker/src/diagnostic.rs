//! Errors, warnings and notes that name the file, the place and the cure.

use std::fmt;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

/// A text file as it was read, kept so that diagnostics can quote it.
#[derive(Debug, PartialEq, Eq)]
pub struct Source {
    pub path: PathBuf,
    pub text: String,
}

/// A range of bytes in a text file.
#[derive(Clone, PartialEq, Eq)]
pub struct Span {
    pub source: Arc<Source>,
    pub bytes: Range<usize>,
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{:?}", self.source.path.display(), self.bytes)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
    Nowhere,
    File(PathBuf),
    Text(Span),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
    Note,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    pub place: Place,
    pub cure: Option<String>,
}

impl Diagnostic {
    pub fn error(message: impl Into<String>) -> Self {
        Self::new(Severity::Error, message.into())
    }

    pub fn warning(message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, message.into())
    }

    pub fn note(message: impl Into<String>) -> Self {
        Self::new(Severity::Note, message.into())
    }

    fn new(severity: Severity, message: String) -> Self {
        Self { severity, message, place: Place::Nowhere, cure: None }
    }

    pub fn at(self, span: &Span) -> Self {
        Self { place: Place::Text(span.clone()), ..self }
    }

    pub fn in_file(self, path: impl Into<PathBuf>) -> Self {
        Self { place: Place::File(path.into()), ..self }
    }

    pub fn cure(self, cure: impl Into<String>) -> Self {
        Self { cure: Some(cure.into()), ..self }
    }

    /// Replaces the cure with "did you mean …?" if one of `known` is close to `typed`.
    pub fn suggest<'a>(self, typed: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let typed = typed.to_lowercase();
        let nearest = known
            .into_iter()
            .map(|name| (strsim::damerau_levenshtein(&typed, &name.to_lowercase()), name))
            .min_by_key(|&(distance, _)| distance)
            .filter(|&(distance, _)| distance <= typed.chars().count().div_ceil(3));
        match nearest {
            Some((_, name)) => self.cure(format!("did you mean \"{name}\"?")),
            None => self,
        }
    }

    /// The diagnostic as a compiler would print it, with terminal colours if `colored`.
    pub fn render(&self, colored: bool) -> String {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        let group = Group::with_title(level.primary_title(self.message.as_str()));
        let help = self.cure.as_deref().map(|cure| Level::HELP.message(cure));
        let group = match &self.place {
            Place::Nowhere => group.elements(help),
            Place::File(path) => {
                group.element(Origin::path(path.display().to_string())).elements(help)
            }
            Place::Text(Span { source, bytes }) => group.element(
                Snippet::source(source.text.as_str())
                    .path(source.path.display().to_string())
                    .annotation(
                        AnnotationKind::Primary.span(bytes.clone()).label(self.cure.as_deref()),
                    ),
            ),
        };
        if colored { Renderer::styled() } else { Renderer::plain() }.render(&[group])
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

/// Everything that one run has to say, in the order found and without repeats.
#[derive(Clone, Debug, Default)]
pub struct Diagnostics(Vec<Diagnostic>);

impl Diagnostics {
    pub fn push(&mut self, diagnostic: Diagnostic) {
        if !self.0.contains(&diagnostic) {
            self.0.push(diagnostic);
        }
    }

    /// Records the error, if there is one, so that the run can go on and find the others.
    pub fn take<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|error| self.push(error)).ok()
    }

    pub fn has_errors(&self) -> bool {
        self.iter().any(|diagnostic| diagnostic.severity == Severity::Error)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Diagnostic> {
        self.0.iter()
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.iter().try_for_each(|diagnostic| writeln!(f, "{diagnostic}"))
    }
}
