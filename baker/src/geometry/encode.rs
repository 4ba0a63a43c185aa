//! Writing meshes into a pack's sections.

use std::collections::BTreeMap;

use glam::Vec3;
use greybox_pack::math::Rgb;
use greybox_render::records::cell::Cell;
use greybox_render::records::material::Material;
use greybox_render::records::mesh::{Ball, Level, Mesh};
use serde::{Deserialize, Serialize, Serializer};

use super::body::{self, append};
use super::face::LONG_EDGE;
use super::index::{Indexed, lit_shade};
use super::morph::Morphs;
use super::{Border, Bounds, Finish, Skin, Triangle, cells, levels, order, sphere};
use crate::cache::{Cache, Digest, Hashed, pod};
use crate::fixed;
use crate::import::Vertex;

/// The console's loops fetch their next record before they know that there is none.
const READ_AHEAD_WORDS: usize = 8;

/// How the looks of a mesh will colour its corners.
pub(crate) trait Coloring {
    /// Whether corners that are alike but for their place get different colours.
    fn varies(&self) -> bool;
    /// Corners for which this differs never share a shade.
    fn distinction(&self, corner: &Vertex) -> [u32; 4];
    /// The most that a channel of two corners' colours differs by on the screen, out of 255.
    fn contrast(&self, one: &Vertex, other: &Vertex) -> f32;
    /// What baked lamps add to a corner's colour.
    fn lamplight(&self, corner: &Vertex) -> Vec3;
    /// Stands for all that the other methods read.
    fn digest(&self) -> Digest;
}

impl Serialize for dyn Coloring + '_ {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.digest().serialize(serializer)
    }
}

#[derive(Serialize)]
pub(crate) struct MeshPlan<'a> {
    /// Cut and welded, in metres.
    pub triangles: &'a [Triangle],
    pub unit_bits: i32,
    /// The console lights it from its normals.
    pub lit: bool,
    /// In metres. It gets no level of detail that only a larger pixel would call for.
    pub largest_pixel: f32,
    pub border: Border<'a>,
    /// False for the sky, which is drawn before all else.
    pub is_sorted: bool,
    pub skin: Option<&'a Skin<'a>>,
    pub coloring: &'a dyn Coloring,
}

impl MeshPlan<'_> {
    /// In the mesh's units.
    pub(crate) fn metre(&self) -> f32 {
        (self.unit_bits as f32).exp2()
    }
}

pub(crate) struct Encoded {
    pub mesh: u16,
    /// A corner that has each shade.
    pub shades: Vec<Vertex>,
    /// In metres.
    pub center: Vec3,
    pub radius: f32,
    /// Of the finest level.
    pub triangles: usize,
    pub packet_bytes: usize,
    /// Whether shape keys move any of its levels.
    pub is_morphed: bool,
}

/// The records of the meshes so far.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Meshes {
    #[serde(with = "pod::list")]
    pub meshes: Vec<Mesh>,
    #[serde(with = "pod::list")]
    pub levels: Vec<Level>,
    #[serde(with = "pod::list")]
    pub materials: Vec<Material>,
    #[serde(with = "pod::list")]
    pub geometry: Vec<u32>,
    pub morphs: Morphs,
    /// Where each list of colours is in `geometry`.
    color_lists: BTreeMap<Vec<u32>, u32>,
}

impl Meshes {
    /// After the last mesh and the last colours.
    pub(crate) fn finish(&mut self) {
        if !self.geometry.is_empty() {
            self.geometry.extend([0; READ_AHEAD_WORDS]);
        }
    }
}

pub(crate) struct Encoder<'a> {
    pub sections: Meshes,
    pub finishes: &'a Hashed<Vec<Finish>>,
    /// Whether fog lays a second face over textured ones.
    pub haze: bool,
    pub cache: &'a Cache,
}

impl Encoder<'_> {
    pub(crate) fn mesh(&mut self, plan: &MeshPlan) -> Encoded {
        let finest = self.index(plan.triangles, plan);
        let (center, radius) = match plan.skin {
            Some(skin) => skin.sphere(&finest),
            None => sphere(&finest.points),
        };
        let bounds = Ball { center: center.as_i16vec3().into(), radius: radius.ceil() as u16 };
        let farthest = finest.points.iter().map(|point| point.length()).fold(0.0, f32::max);

        let first_level = self.sections.levels.len();
        let mut shades = Vec::new();
        self.level(&finest, 0.0, plan, bounds, &mut shades);
        let simplify = |triangles: &[Triangle]| {
            let plan = MeshPlan { triangles, ..*plan };
            if !levels::may_have_any(&plan) {
                return Vec::new();
            }
            let input = (plan, self.finishes);
            self.cache
                .step("levels of detail", &input, |(plan, finishes)| levels::levels(plan, finishes))
        };
        for (triangles, pixel_size) in order::keep_in_levels(plan.triangles, simplify) {
            let level = self.index(&triangles, plan);
            self.level(&level, pixel_size, plan, bounds, &mut shades);
        }

        let lit_shades: Vec<_> =
            shades.iter().filter(|_| plan.lit).map(|it| lit_shade(it, plan)).collect();
        self.sections.meshes.push(Mesh {
            bounds,
            extent: plan.skin.map_or(farthest, Skin::extent).ceil() as i32,
            unit_bits: plan.unit_bits,
            levels: fixed::run_from(first_level, &self.sections.levels),
            lit_shades: append(&mut self.sections.geometry, &lit_shades),
        });
        Encoded {
            mesh: (self.sections.meshes.len() - 1) as u16,
            shades,
            center: center / plan.metre(),
            radius: radius.ceil() / plan.metre(),
            triangles: finest.triangles(),
            packet_bytes: finest.faces.iter().map(|face| face.packet_bytes(self.haze)).sum(),
            is_morphed: self
                .sections
                .morphs
                .levels
                .last()
                .is_some_and(|it| usize::from(it.level) >= first_level),
        }
    }

    /// The offset of a colour for each of a mesh's shades. Equal lists are stored once.
    pub(crate) fn colors(&mut self, colors: Vec<Rgb>) -> u32 {
        let Meshes { geometry, color_lists, .. } = &mut self.sections;
        let words = colors.into_iter().map(|color| color.0).collect();
        *color_lists.entry(words).or_insert_with_key(|colors| append(geometry, colors))
    }

    fn index(&mut self, triangles: &[Triangle], plan: &MeshPlan) -> Indexed {
        Indexed::new(triangles, plan, self.finishes, &mut self.sections.materials)
    }

    /// It serves once a pixel spans `pixel_size` metres. `whole` bounds the mesh.
    fn level(
        &mut self,
        level: &Indexed,
        pixel_size: f32,
        plan: &MeshPlan,
        whole: Ball,
        shades: &mut Vec<Vertex>,
    ) {
        let geometry = &mut self.sections.geometry;
        // The cells of a skinned mesh move, so they are not culled one by one.
        let metre = if plan.skin.is_some() { f32::INFINITY } else { plan.metre() };
        let (mut records, mut written) = (Vec::new(), Vec::new());
        for members in cells::cells(level, metre) {
            let faces: Vec<_> = members.iter().map(|&index| &level.faces[index]).collect();
            let positions = faces.iter().flat_map(|face| face.positions);
            let points: Vec<_> = positions.map(|it| level.points[it as usize]).collect();
            let body = geometry.len() as u32;
            records.push(match plan.skin {
                Some(_) => cell_of_ball(whole, body),
                None => cell_around(&points, body),
            });
            written.extend(body::write(&faces, level, plan, shades, geometry));
        }
        if let Some(skin) = plan.skin {
            self.sections.morphs.add_level(self.sections.levels.len(), level, skin, &written);
        }
        self.sections.levels.push(Level {
            cells: append(geometry, &records),
            cell_count: records.len() as u16,
            near_faces: near_faces(level, f32::from(whole.radius) / plan.metre(), plan.metre()),
            triangles: level.triangles() as u32,
            pixel_size: (65_536.0 * pixel_size).ceil() as u32,
        });
    }
}

/// As [`Level::near_faces`], in a mesh whose `radius` is in metres. `metre` is in its units.
fn near_faces(level: &Indexed, radius: f32, metre: f32) -> u16 {
    /// In metres.
    const NEAR: f32 = 4.0;
    let long = level.faces.iter().filter(|face| level.span(face) > LONG_EDGE * metre).count();
    (long as f32 * (NEAR / radius).min(1.0).powi(2)) as u16
}

fn cell_around(points: &[Vec3], body: u32) -> Cell {
    let (center, _) = sphere(points);
    let Bounds { min, max } = Bounds::of(points.iter().copied());
    let half = (max - center).max(center - min).as_i16vec3();
    Cell {
        center: center.as_i16vec3().into(),
        half_depth: half.z,
        half_face: [half.x, half.y],
        body,
    }
}

fn cell_of_ball(Ball { center, radius }: Ball, body: u32) -> Cell {
    let half = radius as i16;
    Cell { center, half_depth: half, half_face: [half; 2], body }
}
