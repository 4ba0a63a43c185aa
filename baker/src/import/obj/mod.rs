//! Wavefront OBJ.
//!
//! Read here because `tobj` cannot name the line of an error, and gives faces that have no
//! normals those of their neighbours.

mod mtl;
mod statement;

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use glam::{Vec2, Vec3};

use self::mtl::Library;
use self::statement::{Statement, statements};
use super::faces::{Faces, Smoothing};
use super::pictures::Pictures;
use super::{MAX_TRIANGLES, Model, Vertex, too_many_triangles};
use crate::diagnostic::{Diagnostic, Diagnostics, Source};
use crate::document::Color;

const MAX_CORNERS: usize = 4096;

type Result<T> = std::result::Result<T, Diagnostic>;

pub fn import(
    path: &Path,
    pictures: &mut Pictures,
    diagnostics: &mut Diagnostics,
) -> Result<Model> {
    let source = statement::read(path)?;
    let triangles = count_triangles(&source).map_err(|error| error.in_file(path))?;
    let mut pools = Pools::default();
    let mut library = Library::default();
    // Faces wait for a second pass, because libraries and ZBrush's colours may follow them.
    for statement in statements(&source) {
        match statement.keyword {
            "mtllib" => library.load(path, &statement, diagnostics),
            "l" | "p" | "curv" | "surf" => {
                let skipped = Diagnostic::warning("points, lines and curves are not drawn");
                diagnostics.push(skipped.in_file(path).cure("convert them to faces"));
            }
            _ => pools.add(&statement)?,
        }
    }
    if pools.positions.is_empty() && triangles == 0 {
        let problem = Diagnostic::error("the file has no vertices").in_file(path);
        return Err(problem.cure("export the model again as Wavefront OBJ"));
    }

    let mut surfaces = Vec::new();
    let mut by_material = HashMap::new();
    let mut material = None;
    // Without any `s` statement, the crease angle alone decides.
    let mut smoothing = Smoothing::Group(1);
    let mut seen = [0; 3];
    for statement in statements(&source) {
        match statement.keyword {
            "v" => seen[0] += 1,
            "vt" => seen[1] += 1,
            "vn" => seen[2] += 1,
            "usemtl" => material = Some(statement),
            "s" if matches!(statement.rest, "off" | "0") => smoothing = Smoothing::Flat,
            "s" => smoothing = Smoothing::Group(statement.rest.parse().unwrap_or(1)),
            "f" => {
                let name = material.as_ref().map(|statement| statement.rest);
                let index = *by_material.entry(name).or_insert_with(|| {
                    let (material, uv_transform) =
                        library.material(material.as_ref(), pictures, diagnostics);
                    surfaces.push((Faces::new(material), uv_transform));
                    surfaces.len() - 1
                });
                let (faces, uv_transform) = &mut surfaces[index];
                let mut corners = pools.corners(&statement, seen)?;
                for Vertex { uv, .. } in &mut corners {
                    let moved = uv_transform.transform_point2(*uv);
                    *uv = Vec2::new(moved.x, 1.0 - moved.y);
                    if !uv.is_finite() {
                        let cure = "mend the UVs or the texture's scale";
                        return Err(statement.error(statement.rest, "a UV is out of range", cure));
                    }
                }
                faces.add(&corners, smoothing);
            }
            _ => {}
        }
    }
    Ok(Model { surfaces: surfaces.into_iter().filter_map(|it| it.0.into_surface()).collect() })
}

/// Refuses a model that is too large before any number in it is parsed.
fn count_triangles(source: &Arc<Source>) -> Result<usize> {
    let (mut triangles, mut vertices) = (0, 0);
    for statement in statements(source) {
        match statement.keyword {
            "f" => triangles += statement.words().count().saturating_sub(2),
            "v" => vertices += 1,
            _ => {}
        }
        if triangles > MAX_TRIANGLES {
            return Err(too_many_triangles());
        }
    }
    if vertices > 3 * MAX_TRIANGLES {
        let message = format!("the model has more than {} vertices", 3 * MAX_TRIANGLES);
        return Err(Diagnostic { message, ..too_many_triangles() });
    }
    Ok(triangles)
}

/// What faces refer to by number.
#[derive(Default)]
struct Pools {
    positions: Vec<Vec3>,
    colors: Vec<Option<Vec3>>,
    brightest: f32,
    /// ZBrush's colours, which it writes in comments.
    painted: Vec<Vec3>,
    uvs: Vec<Vec2>,
    normals: Vec<Vec3>,
}

impl Pools {
    fn add(&mut self, statement: &Statement) -> Result<()> {
        match statement.keyword {
            "v" => {
                let numbers = statement.numbers(3)?;
                let color = numbers.get(3..6).map(Vec3::from_slice);
                self.brightest = self.brightest.max(color.map_or(0.0, Vec3::max_element));
                self.positions.push(Vec3::from_slice(&numbers));
                self.colors.push(color);
            }
            "vt" => {
                let numbers = statement.numbers(1)?;
                self.uvs.push(Vec2::new(numbers[0], numbers.get(1).copied().unwrap_or(0.0)));
            }
            "vn" => {
                // Exporters write NaN for a face with no area; such a normal is computed instead.
                let normal = statement.numbers(3).map(|numbers| Vec3::from_slice(&numbers));
                let is_nan = statement.rest.to_lowercase().contains("nan");
                let normal = if is_nan { Vec3::ZERO } else { normal? };
                self.normals.push(normal.normalize_or_zero());
            }
            "#MRGB" => {
                let words = statement.rest.as_bytes().chunks_exact(8);
                let words =
                    words.filter_map(|it| u32::from_str_radix(str::from_utf8(it).ok()?, 16).ok());
                self.painted.extend(words.map(|mrgb| Color::from_hex(mrgb).0));
            }
            _ => {}
        }
        Ok(())
    }

    /// `seen` counts the positions, UVs and normals before the face, for negative indices.
    fn corners(&self, face: &Statement, seen: [usize; 3]) -> Result<Vec<Vertex>> {
        if !(3..=MAX_CORNERS).contains(&face.words().count()) {
            let message = format!("a face must have from 3 to {MAX_CORNERS} corners");
            return Err(face.error(face.keyword, message, "triangulate the model when you export"));
        }
        face.words().map(|word| self.corner(face, word, seen)).collect()
    }

    fn corner(&self, face: &Statement, word: &str, seen: [usize; 3]) -> Result<Vertex> {
        let pools =
            [("v", self.positions.len()), ("vt", self.uvs.len()), ("vn", self.normals.len())];
        let mut indices = [None; 3];
        for (pool, part) in word.splitn(3, '/').enumerate().filter(|(_, part)| !part.is_empty()) {
            let (keyword, length) = pools[pool];
            // Some exporters number normals or UVs that they never write.
            if length == 0 && keyword != "v" {
                continue;
            }
            let index = match part.parse::<isize>() {
                Ok(number @ 1..) => Some(number as usize - 1),
                Ok(number @ ..=-1) => seen[pool].checked_add_signed(number),
                _ => None,
            };
            indices[pool] = Some(index.filter(|&index| index < length).ok_or_else(|| {
                let cure = format!("the file has {length} \"{keyword}\" lines, counted from 1");
                face.error(part, format!("index {part} is out of range"), &cure)
            })?);
        }
        let [Some(position), uv, normal] = indices else {
            return Err(face.error(word, "the corner has no position", "write v, v/vt or v/vt/vn"));
        };
        // Scanners write colours from 0 to 255.
        let full_scale = if self.brightest > 2.0 { 255.0 } else { 1.0 };
        let color = self.colors[position].map(|color| color / full_scale);
        let color = color.or(self.painted.get(position).copied()).unwrap_or(Vec3::ONE);
        Ok(Vertex {
            position: self.positions[position],
            normal: normal.map_or(Vec3::ZERO, |index| self.normals[index]),
            uv: uv.map_or(Vec2::Y, |index| self.uvs[index]),
            color: color.clamp(Vec3::ZERO, Vec3::ONE),
            bone: 0,
        })
    }
}
