//! The line syntax that OBJ and MTL share.

use std::path::Path;
use std::str::SplitWhitespace;
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Source, Span};
use crate::document::files;
use crate::import::MAX_FILE_BYTES;

/// Old tools write names and comments in legacy encodings, which must not stop the import.
pub fn read(path: &Path) -> Result<Arc<Source>, Diagnostic> {
    let mut text = files::decode(&files::read_bytes(path, MAX_FILE_BYTES)?).unwrap_or_else(|it| it);
    // Spaces of the same length join a continued line to the next.
    for (from, to) in [("\\\r\n", "   "), ("\\\n", "  "), ("\0", " "), ("\x1a", " ")] {
        if memchr::memchr(from.as_bytes()[0], text.as_bytes()).is_some() {
            text = text.replace(from, to);
        }
    }
    let text = if text.contains('\n') { text } else { text.replace('\r', "\n") };
    Ok(Arc::new(Source { path: path.to_owned(), text }))
}

pub struct Statement<'a> {
    source: &'a Arc<Source>,
    pub keyword: &'a str,
    /// Everything after the keyword, for names, which may hold spaces and `#`.
    pub rest: &'a str,
}

pub fn statements(source: &Arc<Source>) -> impl Iterator<Item = Statement<'_>> {
    source.text.lines().map(str::trim).filter(|line| !line.is_empty()).map(move |line| {
        let (keyword, rest) = line.split_at(line.find(char::is_whitespace).unwrap_or(line.len()));
        Statement { source, keyword, rest: rest.trim() }
    })
}

impl<'a> Statement<'a> {
    pub fn words(&self) -> SplitWhitespace<'a> {
        self.rest.split('#').next().unwrap_or(self.rest).split_whitespace()
    }

    /// `part` must be a slice of this statement.
    pub fn span(&self, part: &str) -> Span {
        let start = part.as_ptr().addr() - self.source.text.as_ptr().addr();
        Span { source: self.source.clone(), bytes: start..start + part.len() }
    }

    pub fn error(&self, part: &str, message: impl Into<String>, cure: &str) -> Diagnostic {
        Diagnostic::error(message).at(&self.span(part)).cure(cure)
    }

    /// All the words as finite numbers, of which there must be at least `least`.
    pub fn numbers(&self, least: usize) -> Result<Vec<f32>, Diagnostic> {
        let number = |word: &str| {
            word.parse().ok().filter(|number: &f32| number.is_finite()).ok_or_else(|| {
                let cure = "write a number such as -1.5, or export the model again";
                self.error(word, format!("\"{word}\" is not a finite number"), cure)
            })
        };
        let numbers = self.words().map(number).collect::<Result<Vec<_>, _>>()?;
        if numbers.len() < least {
            let message = format!("\"{}\" needs at least {least} number(s)", self.keyword);
            return Err(self.error(self.keyword, message, "the file may be cut short"));
        }
        Ok(numbers)
    }
}
