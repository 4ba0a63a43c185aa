//! Errors, warnings and notes that name the file, the place and the cure.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::{Deref, DerefMut, Range};
use std::path::PathBuf;
use std::sync::Arc;

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use rayon::prelude::*;
use serde_json::{Value, json};

use crate::spelling::{self, Vocabulary};

/// Of each severity. More tell the user nothing new, and each costs a pass over its file to show.
const MOST_IN_A_FILE: usize = 500;
/// Of a line with more bytes than this, as in JSON without line breaks, only a part is quoted.
const LONGEST_QUOTE: usize = 2000;

/// A text file as it was read, kept so that diagnostics can quote it.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Source {
    /// Empty for values that no file holds.
    pub path: PathBuf,
    /// All of it, decoded. Spans count bytes of this.
    pub text: String,
}

/// A range of bytes in a text file. The default is nowhere, for values that no file holds.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Span {
    /// The file.
    pub source: Arc<Source>,
    /// Offsets into [`Source::text`].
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
    /// What it dereferences to.
    pub value: T,
    /// Nowhere for a default, or for a value that the baker has made.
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

/// What a diagnostic points at.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    /// It is about no one file.
    Nowhere,
    /// A whole file, or one that is not text.
    File(PathBuf),
    /// Some text, which is quoted with its line and column.
    Text(Span),
}

/// How much a diagnostic matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Severity {
    /// The bake gives no game.
    Error,
    /// The bake goes on, but the result is probably not what was meant.
    Warning,
    /// Something worth knowing, which need not be a mistake.
    Note,
}

impl Severity {
    fn word(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
        }
    }
}

/// One thing to tell the user: what is wrong, where, and what to do about it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Diagnostic {
    /// Only an error fails the bake.
    pub severity: Severity,
    /// What is wrong. It starts in lower case and has no full stop.
    pub message: String,
    /// Set by [`Self::at`] or [`Self::in_file`].
    pub place: Place,
    /// What the user can do about it.
    pub cure: Option<String>,
}

impl Diagnostic {
    /// An error, with no place or cure yet.
    pub fn error(message: impl Into<String>) -> Self {
        Self::new(Severity::Error, message.into())
    }

    /// A warning, with no place or cure yet.
    pub fn warning(message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, message.into())
    }

    /// A note, with no place or cure yet.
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

    /// Points at a whole file.
    pub fn in_file(self, path: impl Into<PathBuf>) -> Self {
        Self { place: Place::File(path.into()), ..self }
    }

    /// Adds what the user can do about it.
    pub fn cure(self, cure: impl Into<String>) -> Self {
        Self { cure: Some(cure.into()), ..self }
    }

    /// Sets the cure for a name that is not among `known`: the nearest of them, or else a list.
    pub fn among<'a>(self, typed: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        self.among_many(typed, &Vocabulary::new(known.into_iter().filter(|it| !it.is_empty())))
    }

    /// Like [`Self::among`], for names that many errors may ask about.
    pub(crate) fn among_many(self, typed: &str, known: &Vocabulary) -> Self {
        const LISTED: usize = 12;
        let names = known.names();
        let listed = names[..names.len().min(LISTED)].join(", ");
        let cure = match names.len().saturating_sub(LISTED) {
            _ if names.is_empty() => "it has none".into(),
            0 => format!("it has {listed}"),
            more => format!("it has {listed} and {more} more"),
        };
        self.cure(cure).suggest(typed, known.near(typed))
    }

    /// Replaces the cure with "did you mean …?" if one of `known` is close to `typed`. It looks at
    /// each, so where they may be many, give it those that a `Vocabulary` has near `typed`.
    pub fn suggest<'a>(self, typed: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        match spelling::nearest(typed, known) {
            Some(name) => self.cure(format!("did you mean \"{name}\"?")),
            None => self,
        }
    }

    /// The diagnostic for an editor. Lines and columns count from 1, and columns are characters.
    pub fn json(&self) -> Value {
        let severity = self.severity.word();
        let mut json = json!({"severity": severity, "message": self.message, "cure": self.cure});
        match &self.place {
            Place::Nowhere => {}
            Place::File(path) => json["file"] = path.to_string_lossy().into(),
            Place::Text(Span { source, bytes }) => {
                json["file"] = source.path.to_string_lossy().into();
                for (prefix, at) in [("", bytes.start), ("end_", bytes.end)] {
                    let (line, column) = line_and_column(&source.text, at);
                    json[format!("{prefix}line")] = line.into();
                    json[format!("{prefix}column")] = column.into();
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
        let text = if colored { Renderer::styled() } else { Renderer::plain() }.render(&[group]);
        let Place::Text(span) = &self.place else { return text };
        // The renderer counts columns from the start of what it is given.
        let (line, column) = line_and_column(&span.source.text, span.bytes.start);
        let in_quote = span.source.text[quoted(span).start..marked(span).start].chars().count() + 1;
        let place = |column| format!("{}:{line}:{column}", span.source.path.display());
        text.replacen(&place(in_quote), &place(column), 1)
    }
}

/// Where the line that holds the byte `at` starts.
fn line_start(text: &str, at: usize) -> usize {
    memchr::memrchr(b'\n', &text.as_bytes()[..at]).map_or(0, |newline| newline + 1)
}

/// Both count from 1, and columns are characters.
fn line_and_column(text: &str, at: usize) -> (usize, usize) {
    let at = text.floor_char_boundary(at);
    let line = memchr::memchr_iter(b'\n', &text.as_bytes()[..at]).count() + 1;
    (line, text[line_start(text, at)..at].chars().count() + 1)
}

/// The bytes of `span`, as whole characters.
fn marked(Span { source, bytes }: &Span) -> Range<usize> {
    let start = source.text.floor_char_boundary(bytes.start);
    start..source.text.ceil_char_boundary(bytes.end).max(start)
}

/// Only the lines that `span` touches, so that the cost does not follow the size of the file.
fn quoted(span: &Span) -> Range<usize> {
    const MARGIN: usize = 40;
    let (text, Range { start, end }) = (span.source.text.as_str(), marked(span));
    let first = line_start(text, start);
    let last = memchr::memchr(b'\n', &text.as_bytes()[end..]).map_or(text.len(), |it| end + it + 1);
    if last - first <= LONGEST_QUOTE {
        return first..last;
    }
    text.floor_char_boundary(start.saturating_sub(MARGIN)).max(first)
        ..text.ceil_char_boundary(end.min(start + MARGIN) + MARGIN).min(last)
}

fn quote<'a>(span: &'a Span, label: Option<&'a str>) -> Snippet<'a, Annotation<'a>> {
    let (text, quoted, marked) = (span.source.text.as_str(), quoted(span), marked(span));
    let marked = marked.start - quoted.start..marked.end.min(quoted.end) - quoted.start;
    Snippet::source(&text[quoted.clone()])
        .line_start(line_and_column(text, quoted.start).0)
        .path(span.source.path.display().to_string())
        .annotation(AnnotationKind::Primary.span(marked).label(label))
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
    /// How many point into each file, with those that are left out.
    in_files: HashMap<(PathBuf, Severity), usize>,
    pushes: usize,
}

impl Diagnostics {
    /// Records one, unless it is a repeat or its file already has too many of its severity.
    pub fn push(&mut self, diagnostic: Diagnostic) {
        self.pushes += 1;
        if self.seen.contains(&diagnostic) {
            return;
        }
        if let Place::Text(Span { source, .. }) = &diagnostic.place {
            let count =
                self.in_files.entry((source.path.clone(), diagnostic.severity)).or_default();
            *count += 1;
            if *count > MOST_IN_A_FILE {
                let kind = diagnostic.severity.word();
                let message = format!("only the first {MOST_IN_A_FILE} {kind}s are shown");
                return self.push(Diagnostic::note(message).in_file(&source.path));
            }
        }
        self.seen.insert(diagnostic.clone());
        self.in_order.push(diagnostic);
    }

    /// It grows whenever something is reported, even if that is a repeat or is left out.
    pub fn pushes(&self) -> usize {
        self.pushes
    }

    /// Pushes each of `others`, in their order.
    pub fn append(&mut self, others: Self) {
        others.in_order.into_iter().for_each(|diagnostic| self.push(diagnostic));
    }

    /// Runs `work` on each item in parallel. What they report keeps the order of the items.
    pub fn in_parallel<'i, I: Sync, T: Send>(
        &mut self,
        items: &'i [I],
        work: impl Fn(&'i I, &mut Self) -> Option<T> + Sync,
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

    /// Warnings and notes do not count.
    pub fn has_errors(&self) -> bool {
        self.iter().any(|diagnostic| diagnostic.severity == Severity::Error)
    }

    /// In the order in which they were first reported.
    pub fn iter(&self) -> impl Iterator<Item = &Diagnostic> {
        self.in_order.iter()
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.iter().try_for_each(|diagnostic| writeln!(f, "{diagnostic}"))
    }
}
