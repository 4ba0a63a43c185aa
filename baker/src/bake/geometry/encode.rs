//! Writing meshes into a pack's sections.

use std::collections::{BTreeMap, HashMap};

use bytemuck::{Pod, cast_slice};
use glam::{I16Vec3, Vec3};
use greybox_pack::limits::CLUSTER_VERTICES;
use greybox_pack::math::Rgb;
use greybox_pack::mesh::{
    Ball, Batch, BatchFlags, Cluster, ClusterCounts, Effect, Level, LitShade, Mesh, Triple,
};

use super::backs::with_backs;
use super::face::{BatchKey, Face};
use super::{Bounds, Finish, LONGEST_EDGE, Numbering, Triangle, cluster, cut, pair, simplify};
use crate::bake::fixed;
use crate::bake::pack::Sections;
use crate::import::Vertex;

/// Two triangles make a quad unless they meet at more than about 35°.
const QUAD_FLATNESS: f32 = 0.82;
/// Fewer flat faces than this save the GPU less than a batch of their own costs the CPU.
const FEWEST_FLAT: usize = 8;

pub struct MeshPlan<'a> {
    /// Cut and welded, in metres.
    pub triangles: &'a [Triangle],
    pub unit_bits: i32,
    /// The console lights it from its normals.
    pub lit: bool,
    pub lod: bool,
    /// It meets other meshes at its open edges.
    pub keep_border: bool,
    /// Corners for which this differs never share a shade.
    pub distinction: &'a dyn Fn(&Vertex) -> [u32; 4],
}

pub struct Encoded {
    pub mesh: u16,
    /// A corner that has each shade.
    pub shades: Vec<Vertex>,
    /// For each cluster of each level, the bone of each position.
    pub position_bones: Vec<Vec<u32>>,
    /// In metres.
    pub center: Vec3,
    pub radius: f32,
    /// Of the finest level.
    pub triangles: usize,
    pub packet_bytes: usize,
}

pub struct Encoder<'a> {
    pub sections: &'a mut Sections,
    pub finishes: &'a [Finish],
    /// Whether fog lays a second face over textured ones.
    haze: bool,
    effects: Numbering<Effect>,
    color_lists: HashMap<Vec<Rgb>, u32>,
    /// Of the mesh that is being written.
    position_bones: Vec<Vec<u32>>,
}

/// One level's faces, with the positions and shades that they number.
#[derive(Default)]
struct Indexed {
    faces: Vec<Face>,
    points: Vec<Vec3>,
    /// By position.
    bones: Vec<u32>,
    shades: Vec<Vertex>,
}

impl<'a> Encoder<'a> {
    pub fn new(sections: &'a mut Sections, finishes: &'a [Finish], haze: bool) -> Self {
        Self {
            sections,
            finishes,
            haze,
            effects: Numbering::new(),
            color_lists: HashMap::new(),
            position_bones: Vec::new(),
        }
    }

    pub fn mesh(&mut self, plan: &MeshPlan) -> Encoded {
        let units = (1 << plan.unit_bits) as f32;
        let first_level = self.sections.levels.len();
        let mut shades = Vec::new();
        let finest = self.index(plan.triangles, plan);
        self.level(&finest, 0.0, plan.lit, &mut shades);
        let coarser = match plan.lod {
            true => simplify::levels(plan.triangles, self.finishes, plan.keep_border),
            false => Vec::new(),
        };
        for (triangles, error) in coarser {
            if let Some(triangles) = cut(triangles, self.finishes, |_| 2.0 * LONGEST_EDGE) {
                let level = self.index(&triangles, plan);
                self.level(&level, error * units, plan.lit, &mut shades);
            }
        }

        let lit_shades: Vec<_> = shades.iter().filter(|_| plan.lit).map(lit_shade).collect();
        let bounds = ball(&finest.points);
        let mesh = Mesh {
            bounds,
            extent: finest
                .points
                .iter()
                .map(|point| point.length().ceil() as i32)
                .max()
                .unwrap_or(0),
            unit_bits: plan.unit_bits,
            levels: fixed::run_from(first_level, &self.sections.levels),
            lit_shades: self.append(&lit_shades),
        };
        self.sections.meshes.push(mesh);
        let quads =
            finest.faces.iter().filter(|it| it.key.flags.contains(BatchFlags::QUADS)).count();
        Encoded {
            mesh: (self.sections.meshes.len() - 1) as u16,
            shades,
            position_bones: std::mem::take(&mut self.position_bones),
            center: I16Vec3::from(bounds.center).as_vec3() / units,
            radius: f32::from(bounds.radius) / units,
            triangles: finest.faces.len() + quads,
            packet_bytes: self.sections.levels[first_level].packet_bytes as usize,
        }
    }

    /// The offset of a colour for each of a mesh's shades. Equal lists are stored once.
    pub fn colors(&mut self, colors: Vec<Rgb>) -> u32 {
        if let Some(&offset) = self.color_lists.get(&colors) {
            return offset;
        }
        let offset = self.append(&colors);
        self.color_lists.insert(colors, offset);
        offset
    }

    fn append<T: Pod>(&mut self, records: &[T]) -> u32 {
        let offset = self.sections.geometry.len() as u32;
        self.sections.geometry.extend(cast_slice::<T, u32>(records));
        offset
    }

    fn index(&self, triangles: &[Triangle], plan: &MeshPlan) -> Indexed {
        let units = (1 << plan.unit_bits) as f32;
        let (mut positions, mut shades) = (Numbering::new(), Numbering::new());
        let mut level = Indexed::default();
        let fits = |quad: &super::Polygon| self.finishes[quad.tag.finish].fits(&quad.corners);
        for polygon in pair(&with_backs(triangles), QUAD_FLATNESS, fits) {
            let face = Face::new(&polygon, &self.finishes[polygon.tag.finish], |corner| {
                // Halves round up, so that a point is rounded alike from whichever origin.
                let point = (corner.position * units + 0.5).floor();
                let position =
                    positions.keep((point.as_ivec3(), corner.bone), point, &mut level.points);
                level.bones.resize(level.points.len(), corner.bone);
                let lit = plan.lit.then(|| (lit_shade(corner), corner.bone));
                let shade = (lit, (plan.distinction)(corner));
                (position, shades.keep(shade, *corner, &mut level.shades))
            });
            level.faces.extend((!face.is_collapsed()).then_some(face));
        }
        level
    }

    /// `error` is in the mesh's units.
    fn level(&mut self, level: &Indexed, error: f32, lit: bool, shades: &mut Vec<Vertex>) {
        let clusters: Vec<_> = cluster::clusters(&level.faces, &level.points)
            .iter()
            .map(|members| {
                let faces: Vec<_> = members.iter().map(|&index| &level.faces[index]).collect();
                self.cluster(&faces, level, lit, shades)
            })
            .collect();
        let record = Level {
            clusters: self.append(&clusters),
            cluster_count: clusters.len() as u32,
            packet_bytes: level.faces.iter().map(|face| face.packet_bytes(self.haze)).sum(),
            pixel_size: (16.0 * error).ceil() as u32,
        };
        self.sections.levels.push(record);
    }

    fn cluster(
        &mut self,
        faces: &[&Face],
        level: &Indexed,
        lit: bool,
        all_shades: &mut Vec<Vertex>,
    ) -> Cluster {
        let distinct = |of: fn(&Face) -> [u32; 4]| {
            let mut items: Vec<_> = faces.iter().flat_map(|face| of(face)).collect();
            items.sort_unstable();
            items.dedup();
            items
        };
        let (positions, shades) = (distinct(|face| face.positions), distinct(|face| face.shades));
        let threes = in_threes(&shades, &level.shades).filter(|_| lit);
        let even_color = threes.is_some();
        let shades = threes.unwrap_or(shades);

        let points: Vec<_> = positions.iter().map(|&it| level.points[it as usize]).collect();
        self.position_bones.push(positions.iter().map(|&it| level.bones[it as usize]).collect());
        let triples: Vec<_> = points.chunks(3).map(triple).collect();
        let data = self.append(&triples);
        let batches = batches(faces);
        for ((key, flat), faces) in &batches {
            self.batch(*key, *flat, faces, &positions, &shades);
        }
        let first_shade = all_shades.len() as u32;
        all_shades.extend(shades.iter().map(|&shade| level.shades[shade as usize]));
        let counts = ClusterCounts::new(
            triples.len() as u8,
            shades.len() as u8,
            batches.len() as u8,
            even_color,
        );
        Cluster { bounds: ball(&points), data, first_shade, counts }
    }

    fn batch(
        &mut self,
        key: BatchKey,
        flat: bool,
        faces: &[&Face],
        positions: &[u32],
        shades: &[u32],
    ) {
        let finish = &self.finishes[key.tag.finish];
        let effect = finish.effect(key.windowed);
        let mut flags = key.flags;
        flags.set(BatchFlags::FLAT, flat);
        flags.set(BatchFlags::WARPS, faces.iter().any(|face| face.warps));
        flags.set(BatchFlags::BENT, faces.iter().any(|face| face.is_bent));
        flags.set(BatchFlags::EFFECT, effect.is_some());
        let batch = Batch {
            flags,
            faces: faces.len() as u8,
            owner: key.tag.owner,
            palette: finish.mapping.as_ref().map_or(0, |it| it.placement.palette),
            page: finish.page(),
            reach: (64.0 * faces.iter().map(|face| face.reach).fold(0.0, f32::max)) as u16,
            bias: key.tag.bias,
            effect: effect.map_or(0, |it| self.effects.keep(it, it, &mut self.sections.effects)),
        };
        self.append(&[batch]);
        let word = |items: [u32; 4], list: &[u32]| {
            let place = |item| list.iter().position(|&it| it == item).unwrap_or(0);
            u32::from_le_bytes(items.map(|item| 4 * place(item) as u8))
        };
        for face in faces {
            self.append(&[word(face.positions, positions), word(face.shades, shades)]);
            if flags.contains(BatchFlags::TEXTURED) {
                self.append(&bytemuck::cast::<_, [u32; 2]>(face.texels));
            }
        }
    }
}

/// By key, and by whether they are drawn flat.
fn batches<'f>(faces: &[&'f Face]) -> BTreeMap<(BatchKey, bool), Vec<&'f Face>> {
    let mut batches: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for &face in faces {
        let alike = || faces.iter().filter(|other| other.key == face.key);
        let flat_ones = alike().filter(|other| other.is_flat()).count();
        let flat = face.is_flat() && flat_ones >= FEWEST_FLAT.min(alike().count());
        batches.entry((face.key, flat)).or_default().push(face);
    }
    batches
}

/// The shades in threes of one colour, with repeats to fill up, unless that is slower to light.
fn in_threes(shades: &[u32], corners: &[Vertex]) -> Option<Vec<u32>> {
    let mut by_color: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for &shade in shades {
        by_color.entry(fixed::color(corners[shade as usize].color).0).or_default().push(shade);
    }
    let padded = |group: &Vec<u32>| {
        let padding = std::iter::repeat(group[0]);
        group
            .iter()
            .copied()
            .chain(padding)
            .take(group.len().next_multiple_of(3))
            .collect::<Vec<_>>()
    };
    let threes: Vec<_> = by_color.values().flat_map(padded).collect();
    (threes.len() <= CLUSTER_VERTICES.min(shades.len() * 4 / 3)).then_some(threes)
}

fn lit_shade(corner: &Vertex) -> LitShade {
    let normal = (corner.normal * 4096.0).round();
    let color = fixed::color(corner.color).channels();
    // The loops take Z from the top 13 bits of its word, and so with five bits of the blue.
    let normal_z = ((normal.z - f32::from(color[2] >> 3)) / 32.0).round() as i8;
    LitShade { normal_xy: [normal.x as i16, normal.y as i16], color, normal_z }
}

fn triple(points: &[Vec3]) -> Triple {
    let [a, b, c] = [0, 1, 2].map(|i| points[i.min(points.len() - 1)].as_i16vec3());
    Triple { xy: [[a.x, a.y], [b.x, b.y], [c.x, c.y]], z: [a.z, b.z, c.z, 0] }
}

pub fn ball(points: &[Vec3]) -> Ball {
    let center = Bounds::of(points.iter().copied()).center().round();
    let radius = points.iter().map(|point| point.distance(center)).fold(0.0, f32::max);
    Ball { center: center.as_i16vec3().into(), radius: radius.ceil() as u16 }
}
