//! OBJ's material libraries. Nothing wrong with one stops the model from being used.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use glam::Vec3;
use ufbx::FileFormat;

use super::Result;
use super::material::{Entry, Image};
use super::statement::{self, Exporter, Statement, statements};
use crate::diagnostic::{Diagnostic, Diagnostics, Severity};
use crate::document::files;
use crate::import::faces::Faces;
use crate::import::left_out::LeftOut;
use crate::import::pictures::Pictures;
use crate::import::shader::UvMapping;
use crate::import::{Material, companion};
use crate::spelling::Vocabulary;

const STAND_IN_GREY: Vec3 = Vec3::splat(0.8);

pub(crate) struct Library<'a> {
    model: &'a Path,
    /// Of the model. A library that names none is taken to have the same.
    exporter: Exporter,
    entries: HashMap<String, Entry>,
    /// If so, a material that is not found needs no warning of its own.
    is_incomplete: bool,
    /// Made by the first search that fails, which comes after all libraries are read.
    known: OnceCell<Vocabulary>,
    /// Of the materials that have been asked for.
    pub left_out: LeftOut,
}

pub(super) fn warning(problem: Diagnostic, outcome: &str) -> Diagnostic {
    let message = format!("{}; {outcome}", problem.message);
    Diagnostic { severity: Severity::Warning, message, ..problem }
}

impl<'a> Library<'a> {
    pub(crate) fn new(model: &'a Path, exporter: Exporter) -> Self {
        let (entries, known, left_out) = Default::default();
        Self { model, exporter, entries, is_incomplete: false, known, left_out }
    }

    pub(crate) fn load(&mut self, mtllib: &Statement, diagnostics: &mut Diagnostics) {
        let find = |name: &str| companion(self.model, name);
        // Spaces either belong to one name or separate several.
        let paths = find(mtllib.rest.trim_matches('"')).map(|path| vec![path]).or_else(|missing| {
            let paths: Result<_> = mtllib.words().map(find).collect();
            let paths = paths.or_else(|_| self.namesake().map(|path| vec![path]));
            paths.map_err(|_| missing.at(&mtllib.span(mtllib.rest)))
        });
        self.read_all(paths, diagnostics);
    }

    /// For a model that names no library.
    pub(crate) fn fall_back_on_namesake(&mut self, diagnostics: &mut Diagnostics) {
        if self.entries.is_empty()
            && !self.is_incomplete
            && let Ok(path) = self.namesake()
        {
            self.read_all(Ok(vec![path]), diagnostics);
        }
    }

    /// People rename the two files together, and some exporters garble the name within.
    fn namesake(&self) -> Result<PathBuf> {
        files::locate(&self.model.with_extension("mtl"))
    }

    fn read_all(&mut self, paths: Result<Vec<PathBuf>>, diagnostics: &mut Diagnostics) {
        let loaded =
            paths.and_then(|paths| paths.iter().try_for_each(|it| self.read(it, diagnostics)));
        if let Err(problem) = loaded {
            self.is_incomplete = true;
            diagnostics.push(warning(problem, "grey stands in for its materials"));
        }
    }

    fn read(&mut self, path: &Path, diagnostics: &mut Diagnostics) -> Result<()> {
        let source = statement::read(path)?;
        // `ufbx` cuts a name at `#` and a file's name at a space, and knows one letter case. So it
        // gets materials and files by their place in this list.
        let (mut named, mut text) = (Vec::new(), String::from("\n"));
        for mut statement in statements(&source) {
            let (keyword, number) = (statement.keyword.to_lowercase(), named.len());
            match keyword.as_str() {
                "newmtl" => {
                    text += &format!("newmtl {number}\n");
                    named.push((statement.rest, statement.span(statement.rest)));
                }
                "kd" | "ke" | "d" | "tr" | "tf" | "illum" => {
                    statement.rest = statement.rest.trim_start_matches("-halo").trim_start();
                    match statement.check_numbers(1) {
                        Ok(()) => text += &format!("{keyword} {}\n", statement.data()),
                        Err(problem) => diagnostics.push(warning(problem, "the line is ignored")),
                    }
                }
                "bump" | "norm" | "disp" | "decal" | "refl" => {
                    text += &format!("map_{keyword} {number}\n")
                }
                _ if keyword.starts_with("map_") && !statement.rest.is_empty() => {
                    let name = file_name(statement.rest);
                    let options = &statement.rest[..statement.rest.len() - name.len()];
                    text += &format!("{keyword} {options} {number}\n");
                    named.push((name, statement.span(name)));
                }
                _ => {}
            }
        }
        let exporter = Exporter::of(&source).unwrap_or(self.exporter);
        let find = |number: &str| named.get(number.parse::<usize>().ok()?);
        for material in &statement::parse(&source, &text, FileFormat::Mtl)?.materials {
            let image = |key: &str| {
                let texture =
                    &material.textures.iter().rfind(|it| it.material_prop == key)?.texture;
                let (name, span) = find(&texture.relative_filename)?;
                let file = companion(path, name.trim_matches('"')).map_err(|it| it.at(span));
                Some(Image::new(file, &texture.element.props))
            };
            let entry = Entry::new(material, exporter, image);
            self.entries.extend(find(&material.element.name).map(|it| (it.0.to_owned(), entry)));
        }
        Ok(())
    }

    /// No faces yet of the material that a `usemtl` statement names, and what it does to UVs.
    pub(crate) fn material(
        &mut self,
        usemtl: Option<&Statement>,
        pictures: &mut Pictures,
        diagnostics: &mut Diagnostics,
    ) -> (Faces, UvMapping<()>) {
        // Blender writes "(null)" for faces without a material.
        let Some(usemtl) = usemtl.filter(|it| !matches!(it.rest, "" | "(null)")) else {
            return Default::default();
        };
        let name = usemtl.rest.to_owned();
        if let Some(entry) = self.entries.get(&name) {
            entry.unshown.iter().for_each(|kind| self.left_out.add(kind, &name));
            return entry.faces(name, self.model, pictures, diagnostics);
        }
        if !self.is_incomplete {
            let known = self
                .known
                .get_or_init(|| Vocabulary::new(BTreeSet::from_iter(self.entries.keys())));
            let problem = Diagnostic::error(format!("no material is named \"{name}\""))
                .at(&usemtl.span(usemtl.rest))
                .cure("export the model with its MTL file")
                .suggest(&name, known.near(&name));
            diagnostics.push(warning(problem, "grey stands in for it"));
        }
        let material = Material { name, color: STAND_IN_GREY, ..Material::default() };
        (Faces::new(material), UvMapping::default())
    }
}

/// What follows a map's options, each of which has one word and perhaps more numbers.
fn file_name(mut rest: &str) -> &str {
    while rest.starts_with('-') && take_word(&mut rest, |_| true).is_some() {
        take_word(&mut rest, |_| true);
        while take_word(&mut rest, |word| word.parse().is_ok_and(f32::is_finite)).is_some() {}
    }
    rest
}

/// Never takes the last word, which belongs to the file name.
fn take_word<'a>(text: &mut &'a str, wanted: impl Fn(&str) -> bool) -> Option<&'a str> {
    let (word, rest) = text.split_once(char::is_whitespace).filter(|(word, _)| wanted(word))?;
    *text = rest.trim_start();
    Some(word)
}
