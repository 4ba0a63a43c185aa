//! Numbering the positions and shades that a level's faces share.

use glam::Vec3;
use greybox_render::records::cell::LitShade;
use greybox_render::records::material::Material;

use super::backs::with_backs;
use super::face::{Face, Indexer};
use super::{Bounds, Finish, MeshPlan, Numbering, Polygon, Triangle, pair};
use crate::fixed;
use crate::import::Vertex;

/// Two triangles make a quad unless they meet at more than about 35°.
const QUAD_FLATNESS: f32 = 0.82;

/// One level's faces, with the positions and shades that they number.
#[derive(Default)]
pub(crate) struct Indexed {
    pub faces: Vec<Face>,
    /// By position: where it is in the mesh's units, the same in its bone's space, and its bone.
    pub points: Vec<Vec3>,
    pub stored_points: Vec<Vec3>,
    pub bones: Vec<u32>,
    /// By position: its row of the skin's shape keys.
    pub rows: Vec<u32>,
    /// A corner that has each shade.
    pub shades: Vec<Vertex>,
}

impl Indexed {
    /// Adds to `materials` those that it needs.
    pub(crate) fn new(
        triangles: &[Triangle],
        plan: &MeshPlan,
        finishes: &[Finish],
        materials: &mut Vec<Material>,
    ) -> Self {
        let mut indexing = Indexing {
            plan,
            materials,
            positions: Numbering::new(),
            shades: Numbering::new(),
            level: Self::default(),
        };
        let mut triangles = with_backs(triangles);
        for corner in triangles.iter_mut().flat_map(|triangle| &mut triangle.corners) {
            corner.bone = plan.skin.map_or(0, |skin| skin.bone_of(corner.bone));
        }
        for polygon in polygons(&triangles, finishes) {
            let finish = &finishes[polygon.tag.finish];
            let face = Face::new(&polygon, finish, plan.is_sorted, &mut indexing);
            if !face.is_collapsed() {
                indexing.level.faces.push(face);
            }
        }
        indexing.level
    }

    pub(crate) fn triangles(&self) -> usize {
        self.faces.iter().map(Face::triangles).sum()
    }

    /// The longest side of a face's box.
    pub(crate) fn span(&self, face: &Face) -> f32 {
        Bounds::of(face.positions.map(|it| self.points[it as usize])).size().max_element()
    }

    pub(crate) fn bones_of(&self, face: &Face) -> [u32; 4] {
        face.positions.map(|position| self.bones[position as usize])
    }
}

/// The faces that the console draws triangles as.
pub(crate) fn polygons(triangles: &[Triangle], finishes: &[Finish]) -> Vec<Polygon> {
    pair(triangles, QUAD_FLATNESS, |quad| finishes[quad.tag.finish].fits(&quad.corners))
}

struct Indexing<'a> {
    plan: &'a MeshPlan<'a>,
    materials: &'a mut Vec<Material>,
    positions: Numbering<([i32; 3], u32, u32)>,
    shades: Numbering<(Option<LitShade>, u32, [u32; 4])>,
    level: Indexed,
}

impl Indexer for Indexing<'_> {
    fn corner(&mut self, corner: &Vertex) -> (u32, u32) {
        let Self { plan, level, .. } = self;
        // Halves round up, so that a point is rounded alike from whichever origin.
        let point = (corner.position * plan.metre() + 0.5).floor();
        let key = (point.as_ivec3().into(), corner.bone, corner.morph.row);
        let position = self.positions.keep(key, point, &mut level.points);
        if level.bones.len() < level.points.len() {
            level.bones.push(corner.bone);
            level.rows.push(corner.morph.row);
            level.stored_points.push(plan.skin.map_or(point, |it| it.point(point, corner.bone)));
        }
        let lit = plan.lit.then(|| lit_shade(corner, plan));
        let shade = (lit, corner.bone, plan.coloring.distinction(corner));
        (position, self.shades.keep(shade, *corner, &mut level.shades))
    }

    fn material(&mut self, material: Material) -> u16 {
        let known = self.materials.iter().position(|&it| it == material);
        known.unwrap_or_else(|| {
            self.materials.push(material);
            self.materials.len() - 1
        }) as u16
    }

    fn is_in_lamplight(&self) -> bool {
        self.plan.coloring.varies()
    }

    fn contrast(&self, one: &Vertex, other: &Vertex) -> f32 {
        self.plan.coloring.contrast(one, other)
    }
}

pub(crate) fn lit_shade(corner: &Vertex, plan: &MeshPlan) -> LitShade {
    let normal = plan.skin.map_or(corner.normal, |it| it.normal(corner.normal, corner.bone));
    let normal = (normal * 4096.0).round();
    let color = fixed::color(corner.color).channels();
    // The loops take Z from the top 13 bits of its word, and so with five bits of the blue.
    let normal_z = ((normal.z - f32::from(color[2] >> 3)) / 32.0).round() as i8;
    LitShade { normal_xy: [normal.x as i16, normal.y as i16], color, normal_z }
}
