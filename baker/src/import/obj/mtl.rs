//! OBJ's material libraries. Nothing wrong with one stops the model from being used.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{Affine2, Vec2, Vec3};

use super::Result;
use super::statement::{self, Statement, statements};
use crate::diagnostic::{Diagnostic, Diagnostics, Severity};
use crate::import::pictures::Pictures;
use crate::import::{Alpha, Material, Picture, Texture, Wrap, companion};
use crate::spelling::Vocabulary;

const STAND_IN_GREY: Vec3 = Vec3::splat(0.8);

#[derive(Default)]
pub struct Library {
    entries: HashMap<String, Entry>,
    /// If so, a material that is not found needs no warning of its own.
    is_incomplete: bool,
    /// Made by the first search that fails, which comes after all libraries are read.
    known: OnceCell<Vocabulary>,
}

#[derive(Default)]
struct Entry {
    color: Option<Vec3>,
    dissolve: Option<f32>,
    transparency: Option<f32>,
    color_map: Option<Map>,
    alpha_map: Option<Map>,
    unlit: bool,
}

struct Map {
    file: Result<PathBuf>,
    uv_transform: Affine2,
    wrap: Wrap,
}

fn warning(problem: Diagnostic, outcome: &str) -> Diagnostic {
    let message = format!("{}; {outcome}", problem.message);
    Diagnostic { severity: Severity::Warning, message, ..problem }
}

impl Library {
    pub fn load(&mut self, model: &Path, mtllib: &Statement, diagnostics: &mut Diagnostics) {
        // Spaces either belong to one name or separate several.
        let paths = companion(model, mtllib.rest.trim_matches('"')).map(|path| vec![path]).or_else(
            |missing| {
                let paths: Result<_> = mtllib.words().map(|word| companion(model, word)).collect();
                paths.map_err(|_| missing.at(&mtllib.span(mtllib.rest)))
            },
        );
        let loaded =
            paths.and_then(|paths| paths.iter().try_for_each(|it| self.read(it, diagnostics)));
        if let Err(problem) = loaded {
            self.is_incomplete = true;
            diagnostics.push(warning(problem, "grey stands in for its materials"));
        }
    }

    fn read(&mut self, path: &Path, diagnostics: &mut Diagnostics) -> Result<()> {
        let source = statement::read(path)?;
        let mut name = "";
        for statement in statements(&source) {
            if statement.keyword.eq_ignore_ascii_case("newmtl") {
                name = statement.rest;
                self.entries.insert(name.to_owned(), Entry::default());
            } else if let Some(entry) = self.entries.get_mut(name)
                && let Err(problem) = entry.set(path, &statement)
            {
                diagnostics.push(warning(problem, "the line is ignored"));
            }
        }
        Ok(())
    }

    /// The material that a `usemtl` statement names, and what it does to UVs.
    pub fn material(
        &self,
        usemtl: Option<&Statement>,
        pictures: &mut Pictures,
        diagnostics: &mut Diagnostics,
    ) -> (Material, Affine2) {
        // Blender writes "(null)" for faces without a material.
        let Some(usemtl) = usemtl.filter(|it| !matches!(it.rest, "" | "(null)")) else {
            return Default::default();
        };
        let name = usemtl.rest.to_owned();
        if let Some(entry) = self.entries.get(&name) {
            let uv_transform = entry.color_map.as_ref().map(|map| map.uv_transform);
            return (entry.material(name, pictures, diagnostics), uv_transform.unwrap_or_default());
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
        (Material { name, color: STAND_IN_GREY, ..Material::default() }, Affine2::IDENTITY)
    }
}

impl Entry {
    fn set(&mut self, library: &Path, statement: &Statement) -> Result<()> {
        match statement.keyword.to_lowercase().as_str() {
            "kd" => {
                let numbers = statement.numbers(1)?;
                let color = numbers.get(..3).map_or(Vec3::splat(numbers[0]), Vec3::from_slice);
                self.color = Some(color.clamp(Vec3::ZERO, Vec3::ONE));
            }
            "d" => self.dissolve = Some(statement.numbers(1)?[0]),
            "tr" => self.transparency = Some(statement.numbers(1)?[0]),
            "illum" => self.unlit = statement.rest == "0",
            "map_kd" => self.color_map = Some(Map::parse(library, statement)),
            "map_d" => self.alpha_map = Some(Map::parse(library, statement)),
            _ => {}
        }
        Ok(())
    }

    fn material(
        &self,
        name: String,
        pictures: &mut Pictures,
        diagnostics: &mut Diagnostics,
    ) -> Material {
        let texture = self.color_map.as_ref().map(|map| {
            let picture = map.open(pictures);
            let mut picture = pictures.or_stand_in(picture, diagnostics);
            let masked = self.alpha_map.as_ref().map(|map| match map.open(pictures)? {
                mask if Arc::ptr_eq(&mask, &picture) => Ok(mask),
                mask => pictures.masked(&picture, mask),
            });
            match masked {
                Some(Ok(masked)) => picture = masked,
                Some(Err(problem)) => diagnostics.push(warning(problem, "the mask is ignored")),
                None => {}
            }
            Texture { picture, wrap: [map.wrap; 2] }
        });
        // Some exporters write "Tr 1" for an opaque material.
        let from_transparency = self.transparency.filter(|&it| it < 1.0).map(|it| 1.0 - it);
        let alpha = match self.dissolve.or(from_transparency) {
            Some(opacity) if opacity < 1.0 => Alpha::Blend(opacity.max(0.0)),
            _ if self.alpha_map.is_some() && texture.is_some() => Alpha::Cutout(0.5),
            _ => Alpha::Opaque,
        };
        // Maya writes black as the colour of a textured material.
        let color = self.color.filter(|&color| texture.is_none() || color != Vec3::ZERO);
        let color = color.unwrap_or(Vec3::ONE);
        Material { name, color, texture, alpha, double_sided: false, unlit: self.unlit }
    }
}

impl Map {
    /// Options, then a file name that may hold spaces.
    fn parse(library: &Path, statement: &Statement) -> Self {
        let (mut scale, mut offset, mut wrap) = (Vec2::ONE, Vec2::ZERO, Wrap::Repeat);
        let mut rest = statement.rest;
        while rest.starts_with('-')
            && let Some(option) = take_word(&mut rest, |_| true)
        {
            let is_number = |word: &str| word.parse::<f32>().is_ok_and(f32::is_finite);
            let first = take_word(&mut rest, |_| true);
            let more = std::iter::from_fn(|| take_word(&mut rest, is_number));
            let values: Vec<_> = first.into_iter().chain(more).collect();
            let number =
                |at: usize, absent| values.get(at).and_then(|it| it.parse().ok()).unwrap_or(absent);
            match option {
                "-s" => scale = Vec2::new(number(0, 1.0), number(1, 1.0)),
                "-o" => offset = Vec2::new(number(0, 0.0), number(1, 0.0)),
                "-clamp" if first == Some("on") => wrap = Wrap::Clamp,
                _ => {}
            }
        }
        let file = companion(library, rest.trim_matches('"'));
        Self {
            file: file.map_err(|missing| missing.at(&statement.span(rest))),
            uv_transform: Affine2::from_scale_angle_translation(scale, 0.0, offset),
            wrap,
        }
    }

    fn open(&self, pictures: &mut Pictures) -> Result<Arc<Picture>> {
        pictures.open(self.file.as_ref().map_err(Diagnostic::clone)?)
    }
}

/// Never takes the last word, which belongs to the file name.
fn take_word<'a>(text: &mut &'a str, wanted: impl Fn(&str) -> bool) -> Option<&'a str> {
    let (word, rest) = text.split_once(char::is_whitespace).filter(|(word, _)| wanted(word))?;
    *text = rest.trim_start();
    Some(word)
}
