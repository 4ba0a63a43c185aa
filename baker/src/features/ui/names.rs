//! The names of canvases and elements, and the Lua functions that they call.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use greybox_ui::records::{Call, ElementId, Handle};

use super::Builder;
use super::fields::{Canvas, Element};
use crate::diagnostic::{Diagnostic, Spanned};
use crate::spelling::Vocabulary;

/// A canvas goes by its name. An element goes by `Canvas/Name`, and by its name alone unless a
/// canvas has that.
#[derive(Default)]
pub(crate) struct Directory {
    canvases: BTreeMap<String, ElementId>,
    /// By name, then by canvas.
    elements: BTreeMap<String, BTreeMap<String, ElementId>>,
    /// Made by the first search, which comes after all are named.
    index: OnceLock<(BTreeMap<String, ElementId>, Vocabulary)>,
}

impl Directory {
    pub(crate) fn has_canvas(&self, name: &str) -> bool {
        self.canvases.contains_key(name)
    }

    pub(crate) fn canvas_names(&self) -> impl Iterator<Item = &str> {
        self.canvases.keys().map(String::as_str)
    }

    pub(crate) fn in_canvas(&self, canvas: &str) -> impl Iterator<Item = (&str, ElementId)> {
        self.elements.iter().filter_map(move |(name, ids)| Some((name.as_str(), *ids.get(canvas)?)))
    }

    pub(crate) fn get(&self, canvas: &str, name: &str) -> Option<ElementId> {
        self.elements.get(name)?.get(canvas).copied()
    }

    /// A name that several elements have gives none.
    fn handles(&self) -> BTreeMap<String, ElementId> {
        let mut handles = BTreeMap::new();
        for (name, ids) in &self.elements {
            for (canvas, &id) in ids {
                handles.insert(format!("{canvas}/{name}"), id);
                handles.insert(name.clone(), if ids.len() == 1 { id } else { ElementId::NONE });
            }
        }
        handles.extend(self.canvases.clone());
        handles
    }

    pub(crate) fn find(&self, name: &Spanned<String>) -> Result<ElementId, Diagnostic> {
        let (handles, known) = self.index.get_or_init(|| {
            let handles = self.handles();
            let known = Vocabulary::new(handles.keys());
            (handles, known)
        });
        let text = name.as_str();
        match handles.get(text).map(|id| id.some()) {
            Some(Some(id)) => Ok(id),
            Some(None) => {
                let paths = self.elements[text].keys().map(|canvas| format!("\"{canvas}/{text}\""));
                Err(Diagnostic::error(format!("several canvases have an element named \"{text}\""))
                    .cure(format!("write {}", paths.collect::<Vec<_>>().join(" or "))))
            }
            None => Err(Diagnostic::error(format!("no canvas or element is named \"{text}\""))
                .cure("give one that \"name\"")
                .suggest(text, known.near(text))),
        }
        .map_err(|problem| problem.at(&name.span))
    }
}

impl Builder<'_, '_> {
    pub(super) fn name_canvas(&mut self, canvas: &Canvas, root: ElementId) {
        let name = &canvas.name;
        self.record(root).name = self.names.intern(&name.value);
        if self.plan.directory.canvases.insert(name.value.clone(), root).is_some() {
            let problem = Diagnostic::error(format!("two canvases are named \"{}\"", name.value));
            self.report(problem.at(&name.span).cure("rename one, or list its file once"));
        }
    }

    pub(super) fn name_element(
        &mut self,
        canvas: &Canvas,
        id: ElementId,
        element: &Spanned<Element>,
    ) {
        if element.name.is_empty() {
            return;
        }
        self.record(id).name = self.names.intern(&element.name);
        let namesakes = self.plan.directory.elements.entry(element.name.clone()).or_default();
        if namesakes.insert(canvas.name.value.clone(), id).is_some() {
            let message = format!("the canvas has two elements named \"{}\"", element.name);
            self.report(Diagnostic::error(message).at(&element.span).cure("rename one"));
        }
    }

    /// An unknown name in a script is only a warning, because the script may serve other scenes
    /// too.
    pub(super) fn add_handles(&mut self) {
        let handles = self.plan.directory.handles().into_iter();
        for (name, element) in handles.filter(|_| self.can_change_canvases) {
            self.plan.lists.handles.push(Handle { name: self.names.intern(name), element });
        }
        self.plan.lists.handles.sort_by_key(|handle| handle.name.0);
        for mention in self.mentions.iter().filter(|it| it.type_name == "ElementName") {
            if let Err(problem) = self.plan.directory.find(&mention.text) {
                let message =
                    format!("in the scene \"{}\", {}", self.context.file.name, problem.message);
                let (place, cure) = (problem.place, problem.cure);
                self.diagnostics.push(Diagnostic { place, cure, ..Diagnostic::warning(message) });
            }
        }
    }

    pub(super) fn call(&mut self, canvas: &Canvas, function: Option<&Spanned<String>>) -> Call {
        // Scripts that do not compile have been reported, and might have any function.
        let Some((function, functions)) = function.zip(self.scripts.functions.as_ref()) else {
            return Call::NONE;
        };
        let hierarchy = self.context.hierarchy;
        let named = canvas.object.as_ref();
        let named =
            named.map(|it| hierarchy.find(it, "lua_behaviour", |it| it.lua_behaviour.is_some()));
        let Some(named) = self.diagnostics.take(named.transpose()) else { return Call::NONE };
        let candidates = functions.iter().filter(|(object, _)| match named {
            Some(named) => *object == named.id,
            None => hierarchy.get(*object).pool_root.is_none(),
        });
        let owners = candidates.clone().filter(|it| it.1.contains(&function.value));
        let mut owners: Vec<_> = owners.map(|it| it.0).collect();
        owners.dedup();
        let text = function.as_str();
        let problem = match owners[..] {
            [object] => return Call { object, function: self.names.intern(text) },
            [] => {
                let whose =
                    named.map_or("the scene".into(), |it| format!("\"{}\"", it.object.name));
                Diagnostic::error(format!("no script of {whose} has a function named \"{text}\""))
                    .cure("define it without `local` in an object's lua_behaviour")
                    .suggest(text, candidates.flat_map(|it| &it.1).map(String::as_str))
            }
            [first, second, ..] => {
                let [first, second] = [first, second].map(|id| &hierarchy.get(id).object.name);
                Diagnostic::error(format!(
                    "both \"{first}\" and \"{second}\" have a function named \"{text}\""
                ))
                .cure("name one of them in the canvas's \"object\"")
            }
        };
        self.report(problem.at(&function.span));
        Call::NONE
    }
}
