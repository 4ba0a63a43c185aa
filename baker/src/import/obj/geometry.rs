//! The vertices and faces of an OBJ file, as one `ufbx` mesh.

use std::sync::Arc;

use glam::{DVec2, DVec3, Vec2, Vec3};
use ufbx::{FileFormat, SceneRoot};

use super::Result;
use super::statement::{self, Statement, statements};
use crate::diagnostic::{Diagnostic, Source};
use crate::import::fbx::vector;
use crate::import::{MAX_TRIANGLES, Vertex, too_many_triangles};

const MAX_CORNERS: usize = 4096;
/// What the three numbers of a corner count.
const POOLS: [&str; 3] = ["v", "vt", "vn"];
/// Some exporters number UVs or normals that they never write, which `ufbx` refuses while it has
/// none. It also leaves out all that comes before the first one in use. This point cures both.
const SPARE_POINT: &str = "v 0 0 0\nvt 0 0\nvn 0 0 0\np 1/1/1\n";

pub(crate) struct Geometry {
    scene: SceneRoot,
    /// Of each of the [`POOLS`], as the file has them.
    lengths: [usize; 3],
    /// Of vertex colours. Scanners write them from 0 to 255.
    full_scale: f32,
}

impl Geometry {
    pub(crate) fn parse(source: &Arc<Source>) -> Result<Self> {
        let lengths = check_size(source).map_err(|error| error.in_file(&source.path))?;
        let mut text = String::new();
        for statement in statements(source) {
            match statement.keyword {
                "vn" if has_nan(&statement) => text += "vn 0 0 0\n",
                "v" | "vn" | "#MRGB" => {
                    text.extend([statement.keyword, " ", statement.data(), "\n"])
                }
                // The format lets V be left out, and `ufbx` does not.
                "vt" => text.extend(["vt ", statement.data(), " 0\n"]),
                "f" => text.extend(["f ", check_face(&statement)?, "\n"]),
                _ => {}
            }
        }
        text += SPARE_POINT;
        let scene = statement::parse(source, &text, FileFormat::Obj)
            .map_err(|error| bad_number(source).unwrap_or(error))?;

        let mesh = &scene.meshes[0];
        let colors = || mesh.vertex_color.values.iter().map(color);
        let is_finite = mesh.vertices.iter().all(|&it| vector(it).as_vec3().is_finite())
            && mesh.vertex_uv.values.iter().all(|it| uv(it).is_finite())
            && colors().all(Vec3::is_finite);
        if !is_finite {
            let error = Diagnostic::error("a vertex is NaN or infinite").in_file(&source.path);
            return Err(bad_number(source).unwrap_or(error.cure("export the model again")));
        }
        let full_scale = if colors().any(|it| it.max_element() > 2.0) { 255.0 } else { 1.0 };
        Ok(Self { scene, lengths, full_scale })
    }

    /// `face` is the file's `f` statement of this index.
    pub(crate) fn corners(&self, index: usize, face: &Statement) -> Result<Vec<Vertex>> {
        let first = self.scene.meshes[0].faces[index].index_begin as usize;
        face.words().zip(first..).map(|(word, corner)| self.corner(corner, face, word)).collect()
    }

    fn corner(&self, corner: usize, face: &Statement, word: &str) -> Result<Vertex> {
        let mesh = &self.scene.meshes[0];
        let lists = [&mesh.vertex_indices, &mesh.vertex_uv.indices, &mesh.vertex_normal.indices];
        let mut indices = [None; 3];
        for (pool, part) in word.splitn(3, '/').enumerate().filter(|(_, part)| !part.is_empty()) {
            let (index, length) = (lists[pool][corner] as usize, self.lengths[pool]);
            // Some exporters write 0 for a UV or a normal that a corner lacks.
            if index < length && part != "0" {
                indices[pool] = Some(index);
            } else if pool == 0 || length > 0 && part != "0" {
                let cure =
                    format!("the file has {length} \"{}\" lines, counted from 1", POOLS[pool]);
                return Err(face.error(part, format!("index {part} is out of range"), &cure));
            }
        }
        let [Some(position), uv_index, normal] = indices else {
            return Err(face.error(word, "the corner has no position", "write v, v/vt or v/vt/vn"));
        };
        let normal = normal.map_or(DVec3::ZERO, |it| vector(mesh.vertex_normal.values[it]));
        let colors = &mesh.vertex_color;
        let painted = colors.indices.get(corner).and_then(|&it| colors.values.get(it as usize));
        let painted = painted.map_or(Vec3::ONE, |it| color(it) / self.full_scale);
        Ok(Vertex {
            position: vector(mesh.vertices[position]).as_vec3(),
            normal: normal.as_vec3().normalize_or_zero(),
            uv: uv_index.map_or(Vec2::Y, |it| uv(&mesh.vertex_uv.values[it])),
            color: painted.clamp(Vec3::ZERO, Vec3::ONE),
            bone: 0,
            morph: Default::default(),
        })
    }
}

fn uv(uv: &ufbx::Vec2) -> Vec2 {
    DVec2::new(uv.x, uv.y).as_vec2()
}

fn color(color: &ufbx::Vec4) -> Vec3 {
    DVec3::new(color.x, color.y, color.z).as_vec3()
}

/// Refuses a model that is too large before any of it is parsed. Gives the lengths of the pools.
fn check_size(source: &Arc<Source>) -> Result<[usize; 3]> {
    let (mut triangles, mut lengths) = (0, [0; 3]);
    for statement in statements(source) {
        if let Some(pool) = POOLS.iter().position(|&it| it == statement.keyword) {
            lengths[pool] += 1;
        } else if statement.keyword == "f" {
            triangles += statement.words().count().saturating_sub(2);
            if triangles > MAX_TRIANGLES {
                return Err(too_many_triangles());
            }
        }
    }
    if lengths[0] > 3 * MAX_TRIANGLES {
        let message = format!("the model has more than {} vertices", 3 * MAX_TRIANGLES);
        return Err(Diagnostic { message, ..too_many_triangles() });
    }
    if lengths[0] == 0 && triangles == 0 {
        let problem = Diagnostic::error("the file has no vertices");
        return Err(problem.cure("export the model again as Wavefront OBJ"));
    }
    Ok(lengths)
}

/// Gives the face's corners. `ufbx` passes over what is not a digit, and would read `1.0` as 10.
fn check_face<'a>(face: &Statement<'a>) -> Result<&'a str> {
    if !(3..=MAX_CORNERS).contains(&face.words().count()) {
        let message = format!("a face must have from 3 to {MAX_CORNERS} corners");
        return Err(face.error(face.keyword, message, "triangulate the model when you export"));
    }
    let mut parts = face.words().flat_map(|word| word.split('/'));
    match parts.find(|part| !part.is_empty() && part.parse::<i32>().is_err()) {
        Some(part) => {
            let cure = "write v, v/vt or v/vt/vn, in whole numbers";
            Err(face.error(part, format!("\"{part}\" is not an index"), cure))
        }
        None => Ok(face.data()),
    }
}

/// Exporters write NaN, in many spellings, for the normal of a face with no area. It is computed.
fn has_nan(normal: &Statement) -> bool {
    normal.rest.to_lowercase().contains("nan")
}

/// The place of a number that `ufbx` has refused, or has found to be NaN or infinite.
fn bad_number(source: &Arc<Source>) -> Option<Diagnostic> {
    statements(source).find_map(|statement| match statement.keyword {
        "v" => statement.check_numbers(3).err(),
        "vt" => statement.check_numbers(1).err(),
        "vn" if !has_nan(&statement) => statement.check_numbers(3).err(),
        _ => None,
    })
}
