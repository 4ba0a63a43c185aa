//! OBJ's material libraries. Nothing wrong with one stops the model from being used.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{Affine2, DVec4, Vec2, Vec3, Vec4, Vec4Swizzles};
use ufbx::{FileFormat, PropFlags, Props};

use super::Result;
use super::statement::{self, Statement, statements};
use crate::diagnostic::{Diagnostic, Diagnostics, Severity};
use crate::import::pictures::Pictures;
use crate::import::{Alpha, Material, Picture, Texture, Wrap, companion};
use crate::spelling::Vocabulary;

const STAND_IN_GREY: Vec3 = Vec3::splat(0.8);

#[derive(Default)]
pub(crate) struct Library {
    entries: HashMap<String, Entry>,
    /// If so, a material that is not found needs no warning of its own.
    is_incomplete: bool,
    /// Made by the first search that fails, which comes after all libraries are read.
    known: OnceCell<Vocabulary>,
}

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
    pub(crate) fn load(&mut self, model: &Path, mtllib: &Statement, diagnostics: &mut Diagnostics) {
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
        // `ufbx` cuts a name at `#` and a file's name at a space, and knows one letter case. So it
        // gets materials and files by their place in this list.
        let (mut named, mut text) = (Vec::new(), String::from("\n"));
        for statement in statements(&source) {
            let (keyword, number) = (statement.keyword.to_lowercase(), named.len());
            match keyword.as_str() {
                "newmtl" | "map_kd" | "map_d" => {
                    let name = if keyword == "newmtl" {
                        statement.rest
                    } else {
                        file_name(statement.rest)
                    };
                    let options = &statement.rest[..statement.rest.len() - name.len()];
                    text += &format!("{keyword} {options} {number}\n");
                    named.push((name, statement.span(name)));
                }
                "kd" | "d" | "tr" | "illum" => match statement.check_numbers(1) {
                    Ok(()) => text += &format!("{keyword} {}\n", statement.data()),
                    Err(problem) => diagnostics.push(warning(problem, "the line is ignored")),
                },
                _ => {}
            }
        }
        let find = |number: &str| named.get(number.parse::<usize>().ok()?);
        for material in &statement::parse(&source, &text, FileFormat::Mtl)?.materials {
            let map = |key: &str| {
                let texture =
                    &material.textures.iter().rfind(|it| it.material_prop == key)?.texture;
                let (name, span) = find(&texture.relative_filename)?;
                let file = companion(path, name.trim_matches('"')).map_err(|it| it.at(span));
                Some(Map::new(file, &texture.element.props))
            };
            let entry = Entry::new(&material.element.props, map("kd"), map("d"));
            self.entries.extend(find(&material.element.name).map(|it| (it.0.to_owned(), entry)));
        }
        Ok(())
    }

    /// The material that a `usemtl` statement names, and what it does to UVs.
    pub(crate) fn material(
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
    fn new(props: &Props, color_map: Option<Map>, alpha_map: Option<Map>) -> Self {
        let number = |key| numbers(props, key).map(|it| it.0.x);
        let color = numbers(props, "kd").map(|(values, count)| {
            if count < 3 { Vec3::splat(values.x) } else { values.truncate() }
        });
        Self {
            color: color.map(|it| it.clamp(Vec3::ZERO, Vec3::ONE)),
            dissolve: number("d"),
            transparency: number("tr"),
            color_map,
            alpha_map,
            unlit: number("illum") == Some(0.0),
        }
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
    fn new(file: Result<PathBuf>, options: &Props) -> Self {
        let pair = |key, absent| match numbers(options, key) {
            Some((values, 1)) => Vec2::new(values.x, absent),
            Some((values, _)) => values.xy(),
            None => Vec2::splat(absent),
        };
        let is_clamped = options.find_prop("clamp").is_some_and(|it| it.value_int != 0);
        Self {
            file,
            uv_transform: Affine2::from_scale_angle_translation(
                pair("s", 1.0),
                0.0,
                pair("o", 0.0),
            ),
            wrap: if is_clamped { Wrap::Clamp } else { Wrap::Repeat },
        }
    }

    fn open(&self, pictures: &mut Pictures) -> Result<Arc<Picture>> {
        pictures.open(self.file.as_ref().map_err(Diagnostic::clone)?)
    }
}

/// The numbers of a statement or an option, and how many there are.
fn numbers(props: &Props, key: &str) -> Option<(Vec4, usize)> {
    use PropFlags as Flags;
    let prop = props.find_prop(key)?;
    let sizes = [Flags::VALUE_REAL, Flags::VALUE_VEC2, Flags::VALUE_VEC3, Flags::VALUE_VEC4];
    let count = 1 + sizes.iter().position(|&it| prop.flags.has_any(it))?;
    let ufbx::Vec4 { x, y, z, w } = prop.value_vec4;
    Some((DVec4::new(x, y, z, w).as_vec4(), count))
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
