//! Wavefront OBJ, through `ufbx`.
//!
//! It names no line in an error, keeps only the last `mtllib`, takes every smoothing group for the
//! same one, and cuts a name at `#`. So those statements are followed here, and it gets the geometry.

mod geometry;
mod material;
mod mtl;
mod statement;

use std::collections::HashMap;
use std::path::Path;

use glam::Vec2;

use self::geometry::Geometry;
use self::mtl::Library;
use self::statement::{Exporter, statements};
use super::faces::Smoothing;
use super::pictures::Pictures;
use super::{Model, Vertex, naming};
use crate::diagnostic::{Diagnostic, Diagnostics};

/// Maya puts each mesh's vertices in this group.
const UNNAMED_GROUP: &str = "default";

type Result<T> = std::result::Result<T, Diagnostic>;

pub(crate) fn import(
    path: &Path,
    pictures: &mut Pictures,
    diagnostics: &mut Diagnostics,
) -> Result<Model> {
    let source = statement::read(path)?;
    let geometry = Geometry::parse(&source)?;
    let mut library = Library::new(path, Exporter::of(&source).unwrap_or_default());
    let mut names = Vec::new();
    // A library may follow the faces that use it.
    for statement in statements(&source) {
        match statement.keyword {
            "mtllib" => library.load(&statement, diagnostics),
            "o" | "g" if statement.rest != UNNAMED_GROUP => names.push(statement.rest),
            "l" | "p" | "curv" | "surf" => {
                let skipped = Diagnostic::warning("points, lines and curves are not drawn");
                diagnostics.push(skipped.in_file(path).cure("convert them to faces"));
            }
            _ => {}
        }
    }
    library.fall_back_on_namesake(diagnostics);
    let mut stand_ins = naming::stand_ins(&names).into_iter();
    let (mut is_object_hidden, mut is_group_hidden) = (false, false);

    let mut surfaces = Vec::new();
    let mut by_material = HashMap::new();
    let mut material = None;
    // Without any `s` statement, the crease angle alone decides.
    let mut smoothing = Smoothing::Group(1);
    let mut face_index = 0;
    for statement in statements(&source) {
        match statement.keyword {
            "usemtl" => material = Some(statement),
            "s" if matches!(statement.rest, "off" | "0") => smoothing = Smoothing::Flat,
            "s" => smoothing = Smoothing::Group(statement.rest.parse().unwrap_or(1)),
            "o" | "g" if statement.rest == UNNAMED_GROUP => is_group_hidden = false,
            "o" => (is_object_hidden, is_group_hidden) = (stand_ins.next() == Some(true), false),
            "g" => is_group_hidden = stand_ins.next() == Some(true),
            "f" if is_object_hidden || is_group_hidden => face_index += 1,
            "f" => {
                let name = material.as_ref().map(|statement| statement.rest);
                let index = *by_material.entry(name).or_insert_with(|| {
                    surfaces.push(library.material(material.as_ref(), pictures, diagnostics));
                    surfaces.len() - 1
                });
                let (faces, mapping) = &mut surfaces[index];
                let mut corners = geometry.corners(face_index, &statement)?;
                face_index += 1;
                for Vertex { uv, .. } in &mut corners {
                    let moved = mapping.transform.transform_point2(*uv);
                    *uv = Vec2::new(moved.x, 1.0 - moved.y);
                    if !uv.is_finite() {
                        let cure = "mend the UVs or the texture's scale";
                        return Err(statement.error(statement.rest, "a UV is out of range", cure));
                    }
                }
                faces.add(&corners, &[], smoothing);
            }
            _ => {}
        }
    }
    library.left_out.report(path, diagnostics);
    let model =
        Model { surfaces: surfaces.into_iter().flat_map(|it| it.0.into_surfaces()).collect() };
    model.check_opacity(path, diagnostics);
    Ok(model)
}
