//! The lines of an OBJ or MTL file, for what `ufbx` does not tell of them.

use std::iter::repeat_n;
use std::mem::take;
use std::path::Path;
use std::str::SplitAsciiWhitespace;
use std::sync::Arc;

use ufbx::{FileFormat, IndexErrorHandling, LoadOpts, SceneRoot};

use crate::diagnostic::{Diagnostic, Source, Span};
use crate::document::files;
use crate::import::MAX_FILE_BYTES;
use crate::import::fbx::bounded_memory;

/// Old tools write names and comments in legacy encodings, which must not stop the import.
pub(crate) fn read(path: &Path) -> Result<Arc<Source>, Diagnostic> {
    let bytes = files::read_bytes(path, MAX_FILE_BYTES)?;
    let text = files::normalized(encoding_rs::UTF_8.decode(&bytes).0.into_owned());
    let text = if text.contains('\\') { joined(&text) } else { text };
    Ok(Arc::new(Source { path: path.to_owned(), text }))
}

/// A backslash joins a line to the next, unless it ends a comment or a Windows path. Later lines
/// keep their numbers.
fn joined(text: &str) -> String {
    let (mut joined, mut lines) = (String::with_capacity(text.len()), 0);
    for line in text.lines() {
        let is_continued = |start: &&str| {
            let has_numbers = start.ends_with(|it: char| it.is_ascii_digit())
                && (lines > 0
                    || matches!(
                        start.split_whitespace().next(),
                        Some("v" | "vt" | "vn" | "f" | "l")
                    ));
            !start.contains('#')
                && (has_numbers || start.is_empty() || start.ends_with([' ', '\t']))
        };
        let start = line.trim_end().strip_suffix('\\').filter(is_continued);
        lines += 1;
        match start {
            Some(start) => joined.extend([start, " "]),
            None => joined.extend([line].into_iter().chain(repeat_n("\n", take(&mut lines)))),
        }
    }
    joined
}

/// The program that wrote a file, where that changes what its numbers mean.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Exporter {
    Blender,
    Max,
    #[default]
    Other,
}

impl Exporter {
    /// By the comments that it starts with.
    pub(crate) fn of(source: &Source) -> Option<Self> {
        let lines = source.text.lines().map(str::trim).filter(|line| !line.is_empty());
        lines.map_while(|line| line.strip_prefix('#')).map(str::trim).find_map(|comment| {
            let by_start =
                [("Blender", Self::Blender), ("3ds Max", Self::Max), ("Max2", Self::Max)];
            by_start.into_iter().find(|it| comment.starts_with(it.0)).map(|it| it.1)
        })
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Statement<'a> {
    source: &'a Arc<Source>,
    pub keyword: &'a str,
    /// Everything after the keyword, for names, which may hold spaces and `#`.
    pub rest: &'a str,
}

pub(crate) fn statements(source: &Arc<Source>) -> impl Iterator<Item = Statement<'_>> {
    source.text.lines().map(str::trim).filter(|line| !line.is_empty()).map(move |line| {
        let (keyword, rest) = line.split_at(line.find(char::is_whitespace).unwrap_or(line.len()));
        Statement { source, keyword, rest: rest.trim() }
    })
}

impl<'a> Statement<'a> {
    /// What follows the keyword, without any comment.
    pub(crate) fn data(&self) -> &'a str {
        self.rest.split('#').next().unwrap_or(self.rest)
    }

    pub(crate) fn words(&self) -> SplitAsciiWhitespace<'a> {
        self.data().split_ascii_whitespace()
    }

    /// `part` must be a slice of this statement.
    pub(crate) fn span(&self, part: &str) -> Span {
        let start = part.as_ptr().addr() - self.source.text.as_ptr().addr();
        Span { source: self.source.clone(), bytes: start..start + part.len() }
    }

    pub(crate) fn error(&self, part: &str, message: impl Into<String>, cure: &str) -> Diagnostic {
        Diagnostic::error(message).at(&self.span(part)).cure(cure)
    }

    /// Finds the word that keeps this from being `least` or more finite numbers.
    pub(crate) fn check_numbers(&self, least: usize) -> Result<(), Diagnostic> {
        if let Some(word) = self.words().find(|it| !it.parse().is_ok_and(f32::is_finite)) {
            let cure = "write a number such as -1.5, or export the model again";
            return Err(self.error(word, format!("\"{word}\" is not a finite number"), cure));
        }
        if self.words().count() < least {
            let message = format!("\"{}\" needs at least {least} number(s)", self.keyword);
            return Err(self.error(self.keyword, message, "the file may be cut short"));
        }
        Ok(())
    }
}

/// `text` is made from `source`, which takes the blame.
pub(crate) fn parse(
    source: &Source,
    text: &str,
    file_format: FileFormat,
) -> Result<SceneRoot, Diagnostic> {
    let options = LoadOpts {
        temp_allocator: bounded_memory(),
        result_allocator: bounded_memory(),
        file_format,
        // Any other choice also refuses or alters a corner that merely has no UV or normal.
        index_error_handling: IndexErrorHandling::NoIndex,
        skip_mesh_parts: true,
        ..LoadOpts::default()
    };
    ufbx::load_memory(text.as_bytes(), options).map_err(|error| {
        Diagnostic::error(format!("cannot read the file: {}", error.description.to_lowercase()))
            .in_file(&source.path)
            .cure("export the model again")
    })
}
