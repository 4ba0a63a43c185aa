//! Which sections a program needs, given the gates that are open.

use std::collections::VecDeque;

use crate::object::{Base, Object};

/// `greybox_gate` names a gate's section `.text.gate.FEATURE.CONDITION$CONDITION….FUNCTION`.
const PREFIX: &str = ".text.gate.";

/// A function that is linked only into the scenes that need it.
pub struct Gate<'a> {
    /// The report counts its code under this name.
    pub feature: &'a str,
    /// It is linked if a scene meets any of them.
    pub conditions: Vec<&'a str>,
    pub(crate) section: usize,
    /// In [`Gates::entries`].
    pub(crate) first_entry: usize,
}

pub(crate) struct Gates<'a> {
    pub(crate) list: Vec<Gate<'a>>,
    /// The symbols that have a slot in the gate table. A generic gate has one for each instance.
    pub(crate) entries: Vec<usize>,
    /// For each section, its place in `list`.
    of_section: Vec<Option<usize>>,
    /// For each section, the others that it refers to.
    references: Vec<Vec<usize>>,
}

/// A set of the object's sections.
#[derive(Clone, PartialEq)]
pub(crate) struct Selection(Vec<bool>);

impl Selection {
    pub(crate) fn contains(&self, section: usize) -> bool {
        self.0[section]
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = usize> {
        (0..self.0.len()).filter(|&section| self.0[section])
    }
}

impl<'a> Gates<'a> {
    pub(crate) fn find(object: &Object<'a>) -> Self {
        let mut functions = vec![Vec::new(); object.sections.len()];
        for (index, symbol) in object.symbols.iter().enumerate().filter(|it| it.1.is_function) {
            functions[symbol.section].push(index);
        }
        let (mut list, mut entries, mut of_section) = (Vec::new(), Vec::new(), Vec::new());
        for (index, section) in object.sections.iter().enumerate() {
            let name = section.name.strip_prefix(PREFIX).filter(|_| !functions[index].is_empty());
            of_section.push(name.map(|_| list.len()));
            let Some(name) = name else { continue };
            let mut parts = name.split('.');
            let feature = parts.next().unwrap_or_default();
            let conditions: Vec<_> = parts.next().unwrap_or_default().split('$').collect();
            list.push(Gate { feature, conditions, section: index, first_entry: entries.len() });
            entries.extend(&functions[index]);
        }

        let references = object.sections.iter().map(|section| {
            let targets = section.relocations.iter().filter_map(|it| match it.base {
                Base::Section(target) => Some(target),
                Base::Mark(_) => None,
            });
            let mut targets: Vec<_> = targets.collect();
            targets.dedup();
            targets
        });
        Self { list, entries, of_section, references: references.collect() }
    }

    /// The slot of the gate that starts at `offset` in `section`. Only the offset's low half
    /// counts, since some relocations know no more.
    pub(crate) fn slot(&self, object: &Object, section: usize, offset: u32) -> Option<usize> {
        let first = self.list[self.of_section[section]?].first_entry;
        (first..self.entries.len()).find(|&slot| {
            let symbol = &object.symbols[self.entries[slot]];
            symbol.section == section && symbol.offset as u16 == offset as u16
        })
    }

    /// All that can run if only the gates for which `is_open` holds are passed.
    pub(crate) fn reach(&self, object: &Object, is_open: impl Fn(&Gate) -> bool) -> Selection {
        let mut reached = vec![false; object.sections.len()];
        let roots = (0..reached.len()).filter(|&it| object.sections[it].place.is_always_linked());
        let mut waiting: Vec<_> = roots.chain([object.entry.0]).collect();
        while let Some(section) = waiting.pop() {
            if !reached[section]
                && self.of_section[section].is_none_or(|it| is_open(&self.list[it]))
            {
                reached[section] = true;
                waiting.extend(&self.references[section]);
            }
        }
        Selection(reached)
    }

    /// Each of the `linked` sections, with the feature that it is there for, or `None` in the core.
    /// What several features share goes to the one whose crate it is from, or else to the one whose
    /// gate is nearest the core.
    pub(crate) fn owners(
        &self,
        object: &Object,
        core: &Selection,
        linked: &Selection,
    ) -> Vec<(usize, Option<&'a str>)> {
        let mut owners = vec![None; object.sections.len()];
        let is_optional = |section: usize| linked.contains(section) && !core.contains(section);
        let called = core.iter().flat_map(|section| &self.references[section]).copied();
        let mut gates: VecDeque<_> = called.filter(|&it| is_optional(it)).collect();
        while let Some(start) = gates.pop_front() {
            let Some(gate) = self.of_section[start].filter(|_| owners[start].is_none()) else {
                continue;
            };
            let feature = self.list[gate].feature;
            let own_crate = format!("greybox_{feature}");
            let (mut seen, mut waiting) = (vec![false; owners.len()], vec![start]);
            while let Some(section) = waiting.pop() {
                if !is_optional(section) || std::mem::replace(&mut seen[section], true) {
                    continue;
                }
                if section != start && self.of_section[section].is_some() {
                    gates.push_back(section);
                    continue;
                }
                if owners[section].is_none() || object.sections[section].name.contains(&own_crate) {
                    owners[section] = Some(feature);
                }
                waiting.extend(&self.references[section]);
            }
        }
        linked.iter().map(|section| (section, owners[section])).collect()
    }
}
