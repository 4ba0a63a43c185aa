//! Baking a scene, and decoding its meshes. Every rule of the format is checked on the way.

use std::fs;

use bytemuck::{Pod, cast_slice};
use glam::{I16Vec3, Vec3};
use greybox_baker::diagnostic::Diagnostics;
use greybox_baker::{Options, document};
use greybox_game::pack::{Header, Pack, Sections};
use greybox_pack::math;
use greybox_pack::sections::{Owning, Storage};
use greybox_render::records::cell::*;
use greybox_render::records::material::MaterialFlags;
use greybox_render::records::mesh::{Instance, Look, LookFlags};
use greybox_render::records::settings::Settings;
use serde_json::Value;

pub(crate) struct Owned;

impl Storage for Owned {
    type Of<T: Pod> = Vec<T>;
}

impl Owning for Owned {
    fn copy<T: Pod>(bytes: &[u8]) -> Vec<T> {
        bytemuck::pod_collect_to_vec(bytes)
    }
}

pub(crate) struct Baked {
    pub settings: Settings,
    pub sections: Sections<Owned>,
}

#[derive(Clone, Copy)]
pub(crate) struct Corner {
    /// In the mesh's metres, and in its bone's space if it has one.
    pub position: Vec3,
    pub bone: Option<usize>,
    /// What its look stores: a colour or a glow.
    pub color: Vec3,
    pub normal: Vec3,
}

#[derive(Clone)]
pub(crate) struct Face {
    /// Three or four, in the GPU's order.
    pub corners: Vec<Corner>,
    pub word: Corners,
    pub batch: Batch,
}

impl Face {
    /// Anticlockwise from the front.
    pub(crate) fn triangles(&self) -> impl Iterator<Item = [Corner; 3]> {
        let orders = [[2, 1, 0], [3, 1, 2]].into_iter().take(self.corners.len() - 2);
        orders.map(|order| order.map(|corner| self.corners[corner]))
    }
}

pub(crate) struct DecodedCell {
    pub size: Vec3,
    pub batches: usize,
    pub faces: Vec<Face>,
}

pub(crate) struct DecodedLevel {
    /// In metres.
    pub pixel_size: f32,
    pub triangles: usize,
    pub cells: Vec<DecodedCell>,
}

impl DecodedLevel {
    pub(crate) fn faces(&self) -> impl Iterator<Item = &Face> {
        self.cells.iter().flat_map(|cell| &cell.faces)
    }
}

pub(crate) fn vector(vector: math::Vec3) -> Vec3 {
    Vec3::from(vector.to_bits().map(|bits| bits as f32 / 65_536.0))
}

pub(crate) fn try_bake(scene: &Value, files: &[(&str, &[u8])]) -> Result<Baked, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.scene.json");
    fs::write(&path, scene.to_string()).unwrap();
    files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    let mut diagnostics = Diagnostics::default();
    let scenes = document::project(&path, &mut diagnostics).map(|project| {
        greybox_baker::pipeline::scenes(
            &project,
            &|_| 1 << 20,
            &Options::new(&[]),
            &mut diagnostics,
        )
    });
    if diagnostics.has_errors() {
        return Err(diagnostics.to_string());
    }
    let pack = &scenes.unwrap()[0].pack;
    let resident = Header::read(pack).unwrap().resident_words();
    let mut words: Vec<u32> = bytemuck::pod_collect_to_vec(&pack[..4 * resident]);
    let Pack { settings, sections } = Pack::open(&mut words).unwrap();
    let sections = Sections::from_bytes(sections.bytes().into_iter());
    Ok(Baked { settings, sections })
}

pub(crate) fn bake(scene: &Value, files: &[(&str, &[u8])]) -> Baked {
    try_bake(scene, files).unwrap_or_else(|errors| panic!("{errors}"))
}

struct Reader<'a>(&'a [u32]);

impl<'a> Reader<'a> {
    fn many<T: Pod>(&mut self, count: usize) -> &'a [T] {
        let words = self.0.split_off(..count * size_of::<T>() / 4).unwrap();
        assert!(self.0.len() >= 8, "the console reads ahead");
        cast_slice(words)
    }

    fn one<T: Pod>(&mut self) -> T {
        self.many(1)[0]
    }
}

impl Baked {
    pub(crate) fn geometry_bytes(&self) -> usize {
        let sections = &self.sections;
        size_of_val(&*sections.scenery.geometry)
            + size_of_val(&*sections.scenery.instances)
            + size_of_val(&*sections.scenery.nodes)
            + size_of_val(&*sections.scenery.meshes)
            + size_of_val(&*sections.scenery.levels)
    }

    pub(crate) fn levels(&self, look: &Look) -> Vec<DecodedLevel> {
        let mesh = self.sections.scenery.meshes[usize::from(look.mesh)];
        let levels = self.sections.scenery.levels[mesh.levels.range()].iter().map(|level| {
            let records = self.at(level.cells).many::<Cell>(level.cell_count as usize);
            let cells: Vec<_> = records.iter().map(|cell| self.cell(cell, look)).collect();
            let triangles = cells.iter().flat_map(|it| &it.faces).flat_map(Face::triangles).count();
            assert_eq!(triangles, level.triangles as usize);
            DecodedLevel { pixel_size: level.pixel_size as f32 / 65_536.0, triangles, cells }
        });
        let levels: Vec<_> = levels.collect();
        assert_eq!(levels[0].pixel_size, 0.0);
        assert!(levels.is_sorted_by(|fine, coarse| fine.pixel_size < coarse.pixel_size));
        levels
    }

    /// The level that serves when a pixel spans `pixel` metres.
    pub(crate) fn level(&self, look: &Look, pixel: f32) -> DecodedLevel {
        self.levels(look).into_iter().rfind(|level| level.pixel_size <= pixel).unwrap()
    }

    /// The static triangles in the world. `pixel` chooses each instance's level, given its index.
    pub(crate) fn world(&self, pixel: impl Fn(usize) -> f32) -> Vec<[Corner; 3]> {
        let mut triangles = Vec::new();
        for (index, instance) in self.sections.scenery.instances.iter().enumerate() {
            let placed = |it: Corner| Corner { position: self.place(instance, it.position), ..it };
            let level = self.level(&instance.look, pixel(index));
            triangles.extend(level.faces().flat_map(Face::triangles).map(|it| it.map(placed)));
        }
        triangles
    }

    pub(crate) fn place(&self, instance: &Instance, point: Vec3) -> Vec3 {
        let point = point + I16Vec3::from(instance.offset).as_vec3() / self.metre(&instance.look);
        let axis = |i: usize| I16Vec3::from_slice(&instance.axes[i]).as_vec3() / 4096.0 * point[i];
        vector(instance.position) + (0..3).map(axis).sum::<Vec3>() * instance.scale.to_num::<f32>()
    }

    /// In the units of a look's mesh.
    pub(crate) fn metre(&self, look: &Look) -> f32 {
        (self.sections.scenery.meshes[usize::from(look.mesh)].unit_bits as f32).exp2()
    }

    fn at(&self, offset: u32) -> Reader<'_> {
        Reader(&self.sections.scenery.geometry[offset as usize..])
    }

    fn cell(&self, cell: &Cell, look: &Look) -> DecodedCell {
        let (mut body, metre) = (self.at(cell.body), self.metre(look));
        let head: CellHead = body.one();
        let (positions, shades) = self.groups(&mut body, head, look);
        let half = I16Vec3::new(cell.half_face[0], cell.half_face[1], cell.half_depth).as_vec3();
        for (point, _) in positions.iter().filter(|(_, bone)| bone.is_none()) {
            let offset = point - I16Vec3::from(cell.center).as_vec3();
            assert!(offset.abs().cmple(half).all());
        }

        let mut faces = Vec::new();
        for _ in 0..head.batches() {
            let batch: Batch = body.one();
            let is_textured = batch.flags.contains(BatchFlags::TEXTURED);
            let material = self.sections.scenery.materials[usize::from(batch.material)];
            assert_eq!(material.flags.contains(MaterialFlags::TEXTURED), is_textured);
            let first = faces.len();
            for _ in 0..usize::from(batch.bytes) / batch.flags.face_bytes() {
                let word: Corners = body.one();
                body.many::<Texels>(is_textured.into());
                let own_shades: Shades = body.one();
                let corner = |corner: usize| {
                    let (point, bone) = positions[word.position(corner)];
                    let shade: Corner = shades[own_shades.shade(corner)];
                    assert_eq!(shade.bone, bone);
                    let others = (0..4).map(|other| positions[word.position(other)]);
                    for (other, _) in others.filter(|&(_, other_bone)| other_bone == bone) {
                        assert!(other.distance(point) <= f32::from(batch.edge));
                    }
                    Corner { position: point / metre, ..shade }
                };
                let corners = (0..3 + usize::from(word.is_quad())).map(corner).collect();
                faces.push(Face { corners, word, batch });
            }
            let triangles = faces[first..].iter().flat_map(Face::triangles).count();
            assert_eq!(triangles, usize::from(batch.triangles));
        }
        assert!((1..=127).contains(&faces.len()));
        DecodedCell { size: 2.0 * half / metre, batches: head.batches(), faces }
    }

    /// A cell's positions in units with their bones, and its shades.
    fn groups(
        &self,
        body: &mut Reader,
        head: CellHead,
        look: &Look,
    ) -> (Vec<(Vec3, Option<usize>)>, Vec<Corner>) {
        let (mut positions, mut shades) = (Vec::new(), Vec::new());
        loop {
            let group: Group = body.one();
            assert!(group.positions() > 0 && group.shades() > 0);
            assert_eq!(group.bone().is_some(), look.flags.contains(LookFlags::SKINNED));
            let most = if positions.is_empty() && group.has(Group::LAST) { 63 } else { 62 };
            let triples = body.many::<Triple>(group.positions().div_ceil(3));
            positions.extend((0..group.positions()).map(|index| {
                let (Triple { xy, z }, slot) = (triples[index / 3], index % 3);
                (I16Vec3::new(xy[slot][0], xy[slot][1], z[slot]).as_vec3(), group.bone())
            }));
            let first = head.first_shade() + shades.len();
            shades.extend((first..first + group.shades()).map(|it| self.shade(look, it, group)));
            assert!(positions.len() <= most && shades.len() <= 63);
            if group.has(Group::THREES) {
                let (threes, rest) = self.lit_shades(look, first, group.shades()).as_chunks();
                let is_even = |[a, b, c]: &[LitShade; 3]| a.color == b.color && b.color == c.color;
                assert!(rest.is_empty() && threes.iter().all(is_even));
            }
            if group.has(Group::LAST) {
                return (positions, shades);
            }
        }
    }

    fn lit_shades(&self, look: &Look, first: usize, count: usize) -> &[LitShade] {
        let mesh = self.sections.scenery.meshes[usize::from(look.mesh)];
        self.at(mesh.lit_shades + 2 * first as u32).many(count)
    }

    fn shade(&self, look: &Look, index: usize, group: Group) -> Corner {
        let is_lit = look.flags.contains(LookFlags::LIT);
        let mut shade = Corner {
            position: Vec3::ZERO,
            bone: group.bone(),
            color: Vec3::ZERO,
            normal: Vec3::ZERO,
        };
        if is_lit {
            let LitShade { normal_xy: [x, y], normal_z, .. } = self.lit_shades(look, index, 1)[0];
            shade.normal = I16Vec3::new(x, y, 32 * i16::from(normal_z)).as_vec3() / 4096.0;
        }
        if !is_lit || look.flags.contains(LookFlags::GLOW) {
            let color: math::Rgb = self.at(look.colors + index as u32).one();
            shade.color = color.channels().map(f32::from).into();
        }
        shade
    }
}

/// The edges that no triangle runs back along.
pub(crate) fn open_edges(triangles: &[[Corner; 3]]) -> Vec<[Vec3; 2]> {
    let key = |ends: [Vec3; 2]| ends.map(|end| (end * 1024.0).round().as_ivec3());
    let edges = || {
        let corners = triangles.iter().map(|triangle| triangle.map(|corner| corner.position));
        corners.flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]])
    };
    let all: std::collections::HashSet<_> = edges().map(key).collect();
    edges().filter(|&[from, to]| !all.contains(&key([to, from]))).collect()
}

/// The height and the colour of the first triangle that faces up over a place of the ground plan.
pub(crate) fn ground_at(triangles: &[[Corner; 3]], x: f32, z: f32) -> Option<(f32, Vec3)> {
    triangles.iter().find_map(|corners| {
        let [a, b, c] = corners.map(|it| glam::Vec2::new(it.position.z - z, it.position.x - x));
        let weights = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
        (weights.min_element() >= 0.0 && weights.element_sum() > 0.0).then(|| {
            let share = |i: usize| weights[i] / weights.element_sum();
            let height = (0..3).map(|i| corners[i].position.y * share(i)).sum();
            (height, (0..3).map(|i| corners[i].color * share(i)).sum())
        })
    })
}
