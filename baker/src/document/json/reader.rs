//! Parses one file and collects what is wrong with it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use greybox_pack::limits::RECORDS;
use jsonc_parser::common::{Range, Ranged};
use jsonc_parser::errors::ParseErrorKind;
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};

use super::{Field, Node, Record, Rules, Slot, within};
use crate::diagnostic::{Diagnostic, Diagnostics, Source, Span};
use crate::document::prefab::Prefabs;
use crate::document::scene::{objects_within, too_many_objects};
use crate::document::{Material, files};

/// The newest version of the file formats.
pub(crate) const VERSION: u32 = 1;
const MAX_BYTES: u64 = 8 * files::MIB;
/// Records within records, which bounds the stack.
const MAX_DEPTH: usize = 64;

/// What the files of one project share while they load.
pub(crate) struct Session<'a> {
    pub diagnostics: &'a mut Diagnostics,
    pub materials: HashMap<PathBuf, Option<Material>>,
    pub prefabs: Prefabs,
}

impl<'a> Session<'a> {
    pub(crate) fn new(diagnostics: &'a mut Diagnostics) -> Self {
        Self { diagnostics, materials: HashMap::new(), prefabs: Prefabs::default() }
    }

    pub(crate) fn read_file<T: Record>(&mut self, path: &Path) -> Option<T> {
        let source = self.diagnostics.take(files::read_text(path, MAX_BYTES))?;
        self.read_source(source)
    }

    pub(crate) fn read_source<T: Record>(&mut self, source: Source) -> Option<T> {
        let source = Arc::new(source);
        let mut reader = Reader { session: self, source: source.clone(), depth: 0, errors: 0 };
        let root = reader.parse(&source.text)?;
        let slot = Slot { key: "the file", rules: Rules::NONE, record: &root };
        reader.check_version(&root)?;
        // Reading an object takes a thousand times the memory of the shortest way to write one.
        if objects_within(&root) > RECORDS {
            self.diagnostics.push(too_many_objects(&source.path));
            return None;
        }
        T::read(&root, slot, &mut reader)
    }
}

pub(crate) struct Reader<'r, 'a> {
    pub session: &'r mut Session<'a>,
    source: Arc<Source>,
    depth: usize,
    errors: usize,
}

impl Reader<'_, '_> {
    fn parse<'t>(&mut self, text: &'t str) -> Option<Node<'t>> {
        // `[1 -2]` or an unknown escape is more likely a slip than a style.
        let options = ParseOptions {
            allow_missing_commas: false,
            allow_hexadecimal_numbers: false,
            allow_extended_string_escapes: false,
            ..ParseOptions::default()
        };
        let (problem, place) = match parse_to_ast(text, &CollectOptions::default(), &options) {
            Ok(parsed) if parsed.value.is_some() => return parsed.value,
            Ok(_) => {
                let empty = Diagnostic::error("the file is empty").in_file(&self.source.path);
                self.session.diagnostics.push(empty.cure("start with {\"version\": 1}"));
                return None;
            }
            Err(error) if matches!(error.kind(), ParseErrorKind::NestingDepthExceeded) => {
                (too_deep(), error.range())
            }
            Err(error) => {
                let message =
                    format!("not valid JSON: {}", error.kind().to_string().to_lowercase());
                let cure = if message.contains("escape") {
                    "write a backslash twice, or use \"/\" in a path"
                } else {
                    "check the commas, quotes and brackets up to here"
                };
                (Diagnostic::error(message).cure(cure), error.range())
            }
        };
        self.fail(&place, problem)
    }

    /// A newer file is refused whole, because its unknown keys are not typing errors.
    fn check_version(&mut self, root: &Node) -> Option<()> {
        let Some(member) = root.as_object().and_then(|object| object.get("version")) else {
            return Some(());
        };
        let slot = Slot { key: "\"version\"", rules: within(1.0, 1e9), record: root };
        match u32::read(&member.value, slot, self) {
            Some(version) if version > VERSION => {
                let message = format!("version {version} is newer than this Greybox can read");
                let cure = format!("update Greybox; this one reads version {VERSION}");
                self.fail(&member.value, Diagnostic::error(message).cure(cure))
            }
            _ => Some(()),
        }
    }

    pub(crate) fn span(&self, place: &impl Ranged) -> Span {
        let Range { start, mut end } = place.range();
        if let Some(line_end) =
            self.source.text.get(start..end).and_then(|it| it.find(['\r', '\n']))
        {
            end = start + line_end;
        }
        Span { source: self.source.clone(), bytes: start..end }
    }

    pub(crate) fn report(&mut self, place: &impl Ranged, problem: Diagnostic) {
        self.errors += 1;
        let span = self.span(place);
        self.session.diagnostics.push(problem.at(&span));
    }

    pub(crate) fn fail<T>(&mut self, place: &impl Ranged, problem: Diagnostic) -> Option<T> {
        self.report(place, problem);
        None
    }

    /// Reports at the value of `key` in `record`, or at the record if the key is absent.
    pub(crate) fn report_member(&mut self, record: &Node, key: &str, problem: Diagnostic) {
        let member = record.as_object().and_then(|object| object.get(key));
        self.report(member.map_or(record, |member| &member.value), problem);
    }

    pub(crate) fn wrong_type<T: Field, U>(&mut self, node: &Node, slot: Slot) -> Option<U> {
        let found = match node {
            Node::StringLit(_) => "a string".to_owned(),
            Node::NumberLit(_) => "a number".to_owned(),
            Node::BooleanLit(flag) => flag.value.to_string(),
            Node::Object(_) => "an object".to_owned(),
            Node::Array(array) => format!("a list of {}", array.elements.len()),
            Node::NullKeyword(_) => "null".to_owned(),
        };
        let message = format!("{} cannot be {found}", slot.key);
        self.fail(node, Diagnostic::error(message).cure(format!("expected {}", T::label())))
    }

    /// The existing file that `written` names.
    pub(crate) fn locate(&mut self, node: &Node, written: &str) -> Option<PathBuf> {
        if written.chars().any(char::is_control) {
            let problem = Diagnostic::error("the path holds a control character");
            return self.fail(node, problem.cure("write a backslash twice, or use \"/\""));
        }
        files::locate(&files::beside(&self.source.path, written))
            .map_err(|problem| self.report(node, problem))
            .ok()
    }

    /// Whether `written` names the file at `path`.
    pub(crate) fn is_path_of(&self, written: &str, path: &Path) -> bool {
        let found = files::locate(&files::beside(&self.source.path, written));
        found.is_ok_and(|found| found.canonicalize().ok() == path.canonicalize().ok())
    }

    /// Runs `read` one record deeper.
    pub(crate) fn nested<T>(
        &mut self,
        node: &Node,
        read: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        if self.depth == MAX_DEPTH {
            return self.fail(node, too_deep());
        }
        self.depth += 1;
        let value = read(self);
        self.depth -= 1;
        value
    }

    pub(crate) fn is_in_root_record(&self) -> bool {
        self.depth == 1
    }

    pub(crate) fn error_count(&self) -> usize {
        self.errors
    }
}

fn too_deep() -> Diagnostic {
    Diagnostic::error("the nesting is too deep")
        .cure(format!("nest at most {MAX_DEPTH} levels of braces"))
}
