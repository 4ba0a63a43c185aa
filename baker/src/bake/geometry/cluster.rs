//! Grouping faces into clusters that fit the scratchpad and share as many corners as they can.

use std::collections::BTreeSet;

use glam::Vec3;
use greybox_pack::limits::{CLUSTER_FACES, CLUSTER_VERTICES};

use super::face::{BatchKey, Face};

/// What a face adds to a cluster's cost, in positions, by starting a batch.
const NEW_BATCH: f32 = 1.0;
const NEW_SHADE: f32 = 0.25;
/// How many unplaced faces are tried when a cluster has no neighbour left.
const STRANGERS: usize = 400;

/// Each cluster's faces, as indices.
pub fn clusters(faces: &[Face], points: &[Vec3]) -> Vec<Vec<usize>> {
    let mut grower = Grower::new(faces, points);
    let mut clusters = Vec::new();
    let mut frontier = Vec::new();
    while let Some(seed) = grower.seed(&frontier) {
        let mut cluster = Growing::default();
        let mut next = Some(seed);
        while let Some(face) = next {
            grower.place(face, &mut cluster);
            next = grower.neighbour(&cluster).or_else(|| grower.stranger(&cluster));
        }
        frontier.retain(|face| grower.unplaced.contains(face));
        frontier.extend(cluster.frontier);
        clusters.push(cluster.faces);
    }
    clusters
}

#[derive(Default)]
struct Growing {
    faces: Vec<usize>,
    positions: Vec<u32>,
    shades: Vec<u32>,
    keys: Vec<BatchKey>,
    /// The unplaced faces that touch it.
    frontier: BTreeSet<usize>,
    middle_sum: Vec3,
}

/// How many of a face's distinct `items` are not `known`.
fn fresh(items: &[u32; 4], known: &[u32]) -> usize {
    (0..4).filter(|&i| !items[..i].contains(&items[i]) && !known.contains(&items[i])).count()
}

impl Growing {
    /// `None` if the face does not fit.
    fn cost(&self, face: &Face) -> Option<f32> {
        let (positions, shades) =
            (fresh(&face.positions, &self.positions), fresh(&face.shades, &self.shades));
        let fits = self.faces.len() < CLUSTER_FACES
            && self.positions.len() + positions <= CLUSTER_VERTICES
            && self.shades.len() + shades <= CLUSTER_VERTICES;
        let batch = if self.keys.contains(&face.key) { 0.0 } else { NEW_BATCH };
        fits.then_some(positions as f32 + NEW_SHADE * shades as f32 + batch)
    }

    fn middle(&self) -> Vec3 {
        self.middle_sum / self.faces.len() as f32
    }
}

struct Grower<'a> {
    faces: &'a [Face],
    middles: Vec<Vec3>,
    /// By position, the unplaced faces that use it.
    users: Vec<Vec<usize>>,
    unplaced: BTreeSet<usize>,
}

impl<'a> Grower<'a> {
    fn new(faces: &'a [Face], points: &[Vec3]) -> Self {
        let mut users = vec![Vec::new(); points.len()];
        for (index, face) in faces.iter().enumerate() {
            face.positions.iter().for_each(|&position| users[position as usize].push(index));
        }
        let middle =
            |face: &Face| face.positions.iter().map(|&it| points[it as usize]).sum::<Vec3>() / 4.0;
        let middles = faces.iter().map(middle).collect();
        Self { faces, middles, users, unplaced: (0..faces.len()).collect() }
    }

    /// The face with the fewest unplaced neighbours, so that no scraps are left between clusters.
    fn seed(&self, frontier: &[usize]) -> Option<usize> {
        let company = |&face: &usize| -> usize {
            self.faces[face].positions.iter().map(|&it| self.users[it as usize].len()).sum()
        };
        let touching = frontier.iter().copied().filter(|face| self.unplaced.contains(face));
        touching.min_by_key(company).or_else(|| self.unplaced.first().copied())
    }

    fn neighbour(&self, cluster: &Growing) -> Option<usize> {
        self.cheapest(cluster, cluster.frontier.iter(), |cost, distance| (cost, distance))
    }

    fn stranger(&self, cluster: &Growing) -> Option<usize> {
        // With neighbours left over it is full, and a far face would only swell its bounds.
        let strangers =
            self.unplaced.iter().take(if cluster.frontier.is_empty() { STRANGERS } else { 0 });
        self.cheapest(cluster, strangers, |cost, distance| (distance, cost))
    }

    fn cheapest<'i>(
        &self,
        cluster: &Growing,
        candidates: impl Iterator<Item = &'i usize>,
        rank: fn(u32, u32) -> (u32, u32),
    ) -> Option<usize> {
        let middle = cluster.middle();
        let ranked = candidates.filter_map(|&face| {
            let cost = cluster.cost(&self.faces[face])?;
            // The bits of floats that are not negative sort as the floats do.
            Some((
                rank(cost.to_bits(), self.middles[face].distance_squared(middle).to_bits()),
                face,
            ))
        });
        ranked.min().map(|(_, face)| face)
    }

    fn place(&mut self, index: usize, cluster: &mut Growing) {
        let face = &self.faces[index];
        self.unplaced.remove(&index);
        cluster.frontier.remove(&index);
        cluster.faces.push(index);
        cluster.middle_sum += self.middles[index];
        if !cluster.keys.contains(&face.key) {
            cluster.keys.push(face.key);
        }
        for corner in 0..4 {
            let (position, shade) = (face.positions[corner], face.shades[corner]);
            self.users[position as usize].retain(|&user| user != index);
            if !cluster.shades.contains(&shade) {
                cluster.shades.push(shade);
            }
            if !cluster.positions.contains(&position) {
                cluster.positions.push(position);
                cluster
                    .frontier
                    .extend(self.users[position as usize].iter().filter(|&&it| it != index));
            }
        }
    }
}
