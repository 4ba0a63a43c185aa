//! Errors, warnings and notes that name the file, the place and the cure.

use std::collections::HashSet;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::{Deref, DerefMut, Range};
use std::path::PathBuf;
use std::sync::Arc;

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use rayon::prelude::*;
use serde_json::{Value, json};

/// A text file as it was read, kept so that diagnostics can quote it.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Source {
    pub path: PathBuf,
    pub text: String,
}

/// A range of bytes in a text file. The default is nowhere, for values that no file holds.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Span {
    pub source: Arc<Source>,
    pub bytes: Range<usize>,
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{:?}", self.source.path.display(), self.bytes)
    }
}

impl Hash for Span {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.source.path, &self.bytes).hash(state);
    }
}

/// A value and where it was written. Only the value counts in comparisons.
#[derive(Clone, Debug, Default)]
pub struct Spanned<T> {
    pub value: T,
    pub span: Span,
}

impl<T> From<T> for Spanned<T> {
    fn from(value: T) -> Self {
        Self { value, span: Span::default() }
    }
}

impl<T: PartialEq> PartialEq for Spanned<T> {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl<T> Deref for Spanned<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> DerefMut for Spanned<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.value
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    Nowhere,
    File(PathBuf),
    Text(Span),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Severity {
    Error,
    Warning,
    Note,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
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

    /// Points at `span`, unless that is nowhere.
    pub fn at(self, span: &Span) -> Self {
        if span.source.path.as_os_str().is_empty() {
            return self;
        }
        Self { place: Place::Text(span.clone()), ..self }
    }

    pub fn in_file(self, path: impl Into<PathBuf>) -> Self {
        Self { place: Place::File(path.into()), ..self }
    }

    pub fn cure(self, cure: impl Into<String>) -> Self {
        Self { cure: Some(cure.into()), ..self }
    }

    /// Sets the cure for a name that is not among `known`: the nearest of them, or else a list.
    pub fn among<'a>(self, typed: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        const LISTED: usize = 12;
        let mut known: Vec<_> = known.into_iter().filter(|name| !name.is_empty()).collect();
        known.dedup();
        let listed = known[..known.len().min(LISTED)].join(", ");
        let cure = match known.len().saturating_sub(LISTED) {
            _ if known.is_empty() => "it has none".into(),
            0 => format!("it has {listed}"),
            more => format!("it has {listed} and {more} more"),
        };
        self.cure(cure).suggest(typed, known)
    }

    /// Replaces the cure with "did you mean …?" if one of `known` is close to `typed`.
    pub fn suggest<'a>(self, typed: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let typed = typed.to_lowercase();
        let nearest = known
            .into_iter()
            .filter(|name| typed.len() <= 2 * name.len() + 4)
            .map(|name| (strsim::damerau_levenshtein(&typed, &name.to_lowercase()), name))
            .min_by_key(|&(distance, _)| distance)
            .filter(|&(distance, _)| distance <= typed.chars().count().div_ceil(3));
        match nearest {
            Some((_, name)) => self.cure(format!("did you mean \"{name}\"?")),
            None => self,
        }
    }

    /// The diagnostic for an editor. Lines and columns count from 1, and columns are characters.
    pub fn json(&self) -> Value {
        let severity = format!("{:?}", self.severity).to_lowercase();
        let mut json = json!({"severity": severity, "message": self.message, "cure": self.cure});
        match &self.place {
            Place::Nowhere => {}
            Place::File(path) => json["file"] = path.to_string_lossy().into(),
            Place::Text(Span { source, bytes }) => {
                json["file"] = source.path.to_string_lossy().into();
                for (prefix, at) in [("", bytes.start), ("end_", bytes.end)] {
                    let before = &source.text[..source.text.floor_char_boundary(at)];
                    let line = before.rsplit('\n').next().unwrap_or_default();
                    json[format!("{prefix}line")] = (before.matches('\n').count() + 1).into();
                    json[format!("{prefix}column")] = (line.chars().count() + 1).into();
                }
            }
        }
        json["rendered"] = self.render(false).into();
        json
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
            Place::Text(span) => group.element(quote(span, self.cure.as_deref())),
        };
        if colored { Renderer::styled() } else { Renderer::plain() }.render(&[group])
    }
}

/// Only the lines that `span` touches, so that the cost does not follow the size of the file.
fn quote<'a>(span: &'a Span, label: Option<&'a str>) -> Snippet<'a, Annotation<'a>> {
    let text = span.source.text.as_str();
    let start = text.floor_char_boundary(span.bytes.start);
    let end = text.ceil_char_boundary(span.bytes.end).max(start);
    let first = text[..start].rfind('\n').map_or(0, |newline| newline + 1);
    let last = text[end..].find('\n').map_or(text.len(), |newline| end + newline + 1);
    Snippet::source(&text[first..last])
        .line_start(text[..first].matches('\n').count() + 1)
        .path(span.source.path.display().to_string())
        .annotation(AnnotationKind::Primary.span(start - first..end - first).label(label))
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

/// Everything that one run has to say, in the order found and without repeats.
#[derive(Clone, Debug, Default)]
pub struct Diagnostics {
    in_order: Vec<Diagnostic>,
    seen: HashSet<Diagnostic>,
}

impl Diagnostics {
    pub fn push(&mut self, diagnostic: Diagnostic) {
        if self.seen.insert(diagnostic.clone()) {
            self.in_order.push(diagnostic);
        }
    }

    pub fn append(&mut self, others: Self) {
        others.in_order.into_iter().for_each(|diagnostic| self.push(diagnostic));
    }

    /// Runs `work` on each item in parallel. What they report keeps the order of the items.
    pub fn in_parallel<I: Sync, T: Send>(
        &mut self,
        items: &[I],
        work: impl Fn(&I, &mut Self) -> Option<T> + Sync,
    ) -> Vec<T> {
        let one = |item| {
            let mut own = Self::default();
            (work(item, &mut own), own)
        };
        let (results, reports): (Vec<_>, Vec<_>) = items.par_iter().map(one).unzip();
        reports.into_iter().for_each(|own| self.append(own));
        results.into_iter().flatten().collect()
    }

    /// Records the error, if there is one, so that the run can go on and find the others.
    pub fn take<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|error| self.push(error)).ok()
    }

    pub fn has_errors(&self) -> bool {
        self.iter().any(|diagnostic| diagnostic.severity == Severity::Error)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Diagnostic> {
        self.in_order.iter()
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.iter().try_for_each(|diagnostic| writeln!(f, "{diagnostic}"))
    }
}
