//! Writing how shape keys move the positions of a level.

use std::collections::{BTreeMap, HashMap};

use glam::Vec3;
use greybox_pack::ObjectId;
use greybox_render::records::cell::Triple;
use greybox_render::records::morph::{MorphLevel, MorphOffset, MorphTarget};
use serde::{Deserialize, Serialize};

use super::index::Indexed;
use super::{Skin, Triangle, point_key};
use crate::cache::pod;
use crate::fixed;
use crate::import::{Morph, Vertex};

/// The shape keys that can change on the console, as a mesh needs to know them.
#[derive(Clone, Default, Serialize)]
pub(crate) struct MorphTable {
    /// Without their offsets.
    #[serde(with = "pod::list")]
    pub targets: Vec<MorphTarget>,
    /// For each target, the greatest share of its offsets that it can add or take away.
    pub reaches: Vec<f32>,
    /// For each [`Morph::row`] from one on, the offsets in the model's space by which targets move
    /// the vertex.
    rows: Vec<Vec<(usize, Vec3)>>,
}

impl MorphTable {
    /// `offsets` come with the index of their target.
    pub(crate) fn add_row(&mut self, offsets: Vec<(usize, Vec3)>) -> Morph {
        if offsets.is_empty() {
            return Morph::default();
        }
        self.rows.push(offsets);
        let row = self.rows.len() as u32;
        Morph { row, sway: self.sway(&[(row, 1.0)]) }
    }

    fn row(&self, row: u32) -> &[(usize, Vec3)] {
        row.checked_sub(1).map_or(&[], |row| &self.rows[row as usize])
    }

    /// The sum of some rows, each times a share.
    fn mix(&self, rows: &[(u32, f32)]) -> BTreeMap<usize, Vec3> {
        let mut sums = BTreeMap::new();
        for &(row, share) in rows {
            for &(target, offset) in self.row(row) {
                *sums.entry(target).or_default() += share * offset;
            }
        }
        sums
    }

    /// As [`Morph::sway`], for a [`Self::mix`].
    pub(super) fn sway(&self, rows: &[(u32, f32)]) -> Vec3 {
        self.mix(rows).into_iter().map(|(target, offset)| self.reaches[target] * offset.abs()).sum()
    }

    /// The table with a row for each corner that cutting `wholes` into `pieces` has made, so that it
    /// stays on its face. Until then it has the row of a corner of that face.
    pub(crate) fn with_cuts(&self, wholes: &[Triangle], pieces: &mut [Triangle]) -> Self {
        let key = |corner: &Vertex| (point_key(corner.position), corner.morph.row);
        let (mut known, mut faces) = (HashMap::new(), HashMap::<_, Vec<_>>::new());
        for whole in wholes {
            for corner in &whole.corners {
                known.insert(key(corner), corner.morph);
                faces.entry(corner.morph.row).or_default().push(whole);
            }
        }
        // Most faces have no key's vertex, and what lies on none that has one stays as it is.
        faces.entry(0).or_default().retain(|it| it.corners.iter().any(|it| it.morph.row != 0));
        let mut table = self.clone();
        for corner in pieces.iter_mut().flat_map(|piece| &mut piece.corners) {
            corner.morph = *known.entry(key(corner)).or_insert_with(|| {
                let mut under = faces[&corner.morph.row].iter();
                let Some(rows) = under.find_map(|face| shares(face, corner.position)) else {
                    return corner.morph;
                };
                Morph {
                    row: table.add_row(self.mix(&rows).into_iter().collect()).row,
                    ..corner.morph
                }
            });
        }
        table
    }
}

/// The row of each of the face's corners and its share in a point, if that lies on the face.
fn shares(face: &Triangle, point: Vec3) -> Option<[(u32, f32); 3]> {
    /// For the rounding of a point on an edge, as a share of the face's size.
    const SLACK: f32 = 0.002;
    let ([a, b, c], area) = (face.positions().map(|corner| corner - point), 2.0 * face.area());
    let shares =
        [b.cross(c), c.cross(a), a.cross(b)].map(|it| it.dot(area) / area.length_squared());
    let is_level = a.dot(area).abs() <= SLACK * area.length().powf(1.5);
    let is_within = shares.iter().all(|&share| share >= -SLACK);
    (is_level && is_within).then(|| [0, 1, 2].map(|it| (face.corners[it].morph.row, shares[it])))
}

/// Where one of a level's positions has been written.
pub(crate) struct Written {
    pub position: u32,
    /// The offset of its group's first [`Triple`], and its index in the group.
    pub triples: u32,
    pub index: usize,
}

/// The records of the meshes so far.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Morphs {
    #[serde(with = "pod::list")]
    pub levels: Vec<MorphLevel>,
    #[serde(with = "pod::list")]
    pub targets: Vec<MorphTarget>,
    #[serde(with = "pod::list")]
    pub offsets: Vec<MorphOffset>,
}

impl Morphs {
    /// Adds nothing if no key moves the level, which is the pack's level number `index`.
    pub(super) fn add_level(
        &mut self,
        index: usize,
        level: &Indexed,
        skin: &Skin,
        written: &[Written],
    ) {
        let mut by_target = vec![Vec::new(); skin.morphs.targets.len()];
        for &Written { position, triples, index } in written {
            let (bone, row) = (level.bones[position as usize], level.rows[position as usize]);
            let (triple, lane) = (index / 3, index % 3);
            let place = triples + (triple * size_of::<Triple>() / 4 + lane) as u32;
            let z_gap = (std::mem::offset_of!(Triple, z) / 2 - lane) as u16;
            for &(target, offset) in skin.morphs.row(row) {
                let offset = skin.offset(offset, bone).round().as_i16vec3().into();
                by_target[target].extend((offset != [0; 3]).then_some(MorphOffset {
                    place,
                    z_gap,
                    offset,
                }));
            }
        }
        let first = self.targets.len();
        for (target, offsets) in
            skin.morphs.targets.iter().zip(by_target).filter(|it| !it.1.is_empty())
        {
            let start = self.offsets.len() as u32;
            self.offsets.extend(offsets);
            self.targets
                .push(MorphTarget { offsets: [start, self.offsets.len() as u32], ..*target });
        }
        if self.targets.len() > first {
            let targets = fixed::run_from(first, &self.targets);
            self.levels.push(MorphLevel { level: index as u16, object: ObjectId::NONE, targets });
        }
    }
}
