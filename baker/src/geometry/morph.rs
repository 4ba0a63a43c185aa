//! Writing how shape keys move the positions of a level.

use glam::Vec3;
use greybox_pack::ObjectId;
use greybox_render::records::cell::Triple;
use greybox_render::records::morph::{MorphLevel, MorphOffset, MorphTarget};
use serde::{Deserialize, Serialize};

use super::Skin;
use super::index::Indexed;
use crate::cache::pod;
use crate::fixed;
use crate::import::Morph;

/// The shape keys that can change on the console, as a mesh needs to know them.
#[derive(Default, Serialize)]
pub(crate) struct MorphTable {
    /// Without their offsets.
    #[serde(with = "pod::list")]
    pub targets: Vec<MorphTarget>,
    /// For each [`Morph::row`] from one on.
    pub rows: Vec<MorphRow>,
}

/// How targets move a vertex, in the model's space.
#[derive(Serialize)]
pub(crate) struct MorphRow {
    /// Each with the index of its target.
    pub offsets: Vec<(usize, Vec3)>,
    /// As [`Morph::sway`].
    pub sway: Vec3,
}

impl MorphTable {
    pub(crate) fn row(&self, row: u32) -> Option<&MorphRow> {
        self.rows.get(row.checked_sub(1)? as usize)
    }

    /// For a vertex that follows this row.
    pub(crate) fn morph(&self, row: u32) -> Morph {
        Morph { row, sway: self.row(row).map_or(Vec3::ZERO, |it| it.sway) }
    }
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
            for &(target, offset) in skin.morphs.row(row).iter().flat_map(|it| &it.offsets) {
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
