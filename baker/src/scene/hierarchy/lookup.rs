//! From a name or a `Parent/Child` path to an object, without a pass over the scene for each.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use greybox_pack::ObjectId;

use super::{Entry, Hierarchy};
use crate::diagnostic::{Diagnostic, Spanned};
use crate::document::Reference;
use crate::features::Components;
use crate::spelling::Vocabulary;

#[derive(Default)]
pub(crate) struct Index<'a> {
    /// In the order of their ids.
    by_name: HashMap<&'a str, Vec<ObjectId>>,
    by_parent: HashMap<(ObjectId, &'a str), Vec<ObjectId>>,
    memo: Mutex<Memo>,
}

/// By kind: what each reference has given, and the names and paths to suggest.
#[derive(Default)]
struct Memo {
    found: HashMap<(&'static str, String), Result<ObjectId, Miss>>,
    known: HashMap<&'static str, Vocabulary>,
}

#[derive(Clone, Copy)]
pub(crate) enum Miss {
    Unknown,
    OfAnotherKind,
    Pooled,
    Several(usize),
}

impl<'a> Index<'a> {
    pub(crate) fn add(&mut self, id: ObjectId, name: &'a str) {
        self.by_name.entry(name).or_default().push(id);
    }

    pub(crate) fn add_child(&mut self, parent: ObjectId, id: ObjectId, name: &'a str) {
        self.by_parent.entry((parent, name)).or_default().push(id);
    }

    /// For when parents have changed.
    pub(crate) fn forget_results(&mut self) {
        self.memo = Mutex::default();
    }

    fn memo(&self) -> MutexGuard<'_, Memo> {
        self.memo.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<'a> Hierarchy<'a> {
    /// The one object outside the pools that `reference` names among those that `qualify`. `kind`
    /// is what an error calls them, and always goes with the same test.
    pub(crate) fn find(
        &self,
        reference: &Spanned<Reference>,
        kind: &'static str,
        qualifies: impl Fn(&Components) -> bool,
    ) -> Result<&Entry<'a>, Diagnostic> {
        let found = self.look_up(&reference.0, kind, &qualifies);
        found.map(|id| self.get(id)).map_err(|miss| self.explain(miss, reference, kind, qualifies))
    }

    /// Like [`Self::find`], for a reference that a component of `holder` makes. The parts of the
    /// prefab instances that it is in come first, from the innermost out.
    pub(crate) fn find_from(
        &self,
        holder: &Entry<'a>,
        reference: &Spanned<Reference>,
        kind: &'static str,
        qualifies: impl Fn(&Components) -> bool,
    ) -> Result<&Entry<'a>, Diagnostic> {
        let outer = |scope: &ObjectId| self.get(self.get(*scope).parent?).scope;
        for scope in std::iter::successors(holder.scope, outer) {
            let parts = scope.index()..scope.index() + self.get(scope).family_size;
            let named = self.named(&reference.0, parts);
            if !named.is_empty() {
                let found = self.choose(&reference.0, named, &qualifies).map(|id| self.get(id));
                return found.map_err(|miss| self.explain(miss, reference, kind, qualifies));
            }
        }
        self.find(reference, kind, qualifies)
    }

    pub(super) fn look_up(
        &self,
        path: &str,
        kind: &'static str,
        qualifies: impl Fn(&Components) -> bool,
    ) -> Result<ObjectId, Miss> {
        *self.index.memo().found.entry((kind, path.to_owned())).or_insert_with(|| {
            let named = self.named(path, 0..self.entries.len()).into_iter();
            let (placed, pooled): (Vec<_>, Vec<_>) = named.partition(|it| it.pool_root.is_none());
            match (placed.is_empty(), pooled.is_empty()) {
                (false, _) => self.choose(path, placed, qualifies),
                (true, false) => Err(Miss::Pooled),
                (true, true) => Err(Miss::Unknown),
            }
        })
    }

    /// The objects with an index in `within` whose paths end with `path`. The search goes up and
    /// down from the rarest name, since each of many houses may have a "Door".
    fn named(&self, path: &str, within: Range<usize>) -> Vec<&Entry<'a>> {
        let names: Vec<_> = path.split('/').collect();
        let bearers = |place: usize| {
            let ids = self.index.by_name.get(names[place]).map_or(&[][..], Vec::as_slice);
            let [first, end] = [within.start, within.end]
                .map(|bound| ids.partition_point(|id| id.index() < bound));
            if place + 1 == names.len() { &ids[first..end] } else { ids }
        };
        let rarest = (0..names.len()).min_by_key(|&place| bearers(place).len()).unwrap_or(0);
        let mut ids = bearers(rarest).to_vec();
        ids.retain(|&id| {
            let mut lineage = self.lineage(self.get(id)).map(|it| it.object.name.as_str());
            names[..=rarest].iter().rev().all(|&name| lineage.next() == Some(name))
        });
        for &name in &names[rarest + 1..] {
            let children = ids.iter().filter_map(|&id| self.index.by_parent.get(&(id, name)));
            ids = children.flatten().copied().collect();
        }
        ids.into_iter().filter(|id| within.contains(&id.index())).map(|id| self.get(id)).collect()
    }

    fn choose(
        &self,
        path: &str,
        mut named: Vec<&Entry<'a>>,
        qualifies: impl Fn(&Components) -> bool,
    ) -> Result<ObjectId, Miss> {
        named.retain(|it| qualifies(&it.object.components));
        if named.len() > 1 && named.iter().any(|entry| self.path(entry) == path) {
            named.retain(|entry| self.path(entry) == path);
        }
        match named[..] {
            [only] => Ok(only.id),
            [] => Err(Miss::OfAnotherKind),
            _ => Err(Miss::Several(named.len())),
        }
    }

    fn explain(
        &self,
        miss: Miss,
        reference: &Spanned<Reference>,
        kind: &'static str,
        qualifies: impl Fn(&Components) -> bool,
    ) -> Diagnostic {
        let text = reference.0.as_str();
        let problem = match miss {
            Miss::OfAnotherKind => Diagnostic::error(format!("\"{text}\" is not a {kind}"))
                .cure(format!("name an object that has a {kind} component")),
            Miss::Pooled => Diagnostic::error(format!(
                "\"{text}\" is in a pool, so it does not exist as the scene starts"
            ))
            .cure("use the object that GameObject.Spawn gives"),
            Miss::Unknown => {
                let mut memo = self.index.memo();
                let known = memo.known.entry(kind).or_insert_with(|| {
                    let known = self.entries.iter().filter(|it| qualifies(&it.object.components));
                    Vocabulary::new(known.flat_map(|it| [it.object.name.clone(), self.path(it)]))
                });
                Diagnostic::error(format!("no {kind} is named \"{text}\""))
                    .cure("write an object's name, or its Parent/Child path")
                    .suggest(text, known.near(text))
            }
            Miss::Several(count) => {
                Diagnostic::error(format!("{count} objects are named \"{text}\""))
                    .cure("rename one, or write a Parent/Child path that tells them apart")
            }
        };
        problem.at(&reference.span)
    }
}
