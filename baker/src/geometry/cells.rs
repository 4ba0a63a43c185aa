//! Grouping faces into cells, which are small enough to cull well, fit the scratchpad, and share
//! as many corners as they can.
//!
//! Space is divided into blocks, cells grow from face to face within each, and then the scraps are
//! joined to their neighbours.

use std::collections::{BTreeSet, HashMap};

use glam::Vec3;
use greybox_render::limits::{CELL_FACES, CELL_VERTICES};

use super::Bounds;
use super::face::{BatchKey, Face};
use super::index::Indexed;

/// A cell is about this many metres across, or this many of its faces' edges if that is more.
const METRES: f32 = 4.2;
const EDGES: f32 = 4.5;
/// What a face adds to a growing cell's cost, in positions.
const NEW_BATCH: f32 = 1.0;
const NEW_BONE: f32 = 4.0;
const NEW_SHADE: f32 = 0.25;
/// How many unplaced faces are tried when a cell has no neighbour left.
const STRANGERS: usize = 400;
/// A cell costs the console as much as projecting and culling this many faces.
const FEW_FACES: usize = 6;
/// How much larger than usual a cell may become by taking in one of few faces.
const SCRAP_STRETCH: f32 = 1.5;

/// Each cell's faces, as indices. `metre` is in the level's units.
pub(crate) fn cells(level: &Indexed, metre: f32) -> Vec<Vec<usize>> {
    let boxes: Vec<_> = (level.faces.iter())
        .map(|face| Bounds::of(face.positions.map(|it| level.points[it as usize])))
        .collect();
    let mut cells = Vec::new();
    let mut blocks = vec![(0..boxes.len()).collect::<Vec<_>>()];
    while let Some(block) = blocks.pop() {
        let size = size_for(&block, &boxes, metre);
        match divide(&block, &boxes, size) {
            Some(halves) => blocks.extend(halves),
            None => cells.extend(Grower::new(level, &boxes, &block).cells(size)),
        }
    }
    join_scraps(cells).into_iter().map(|cell| cell.faces).collect()
}

fn size_for(block: &[usize], boxes: &[Bounds], metre: f32) -> f32 {
    let mut edges: Vec<_> = block.iter().map(|&face| boxes[face].size().max_element()).collect();
    edges.sort_by(f32::total_cmp);
    (METRES * metre).max(EDGES * edges.get(edges.len() / 2).unwrap_or(&0.0))
}

/// Cuts across the longest side, so that each part is a whole number of cells long.
fn divide(block: &[usize], boxes: &[Bounds], size: f32) -> Option<[Vec<usize>; 2]> {
    let whole = block.iter().map(|&face| boxes[face]).reduce(Bounds::union)?;
    let middles = Bounds::of(block.iter().map(|&face| boxes[face].center()));
    // One large face makes no block of small ones worth dividing.
    let sides = whole.size().min(middles.size() + size / EDGES);
    let (axis, length) = (sides.max_position(), sides.max_element());
    let parts = (length / size).ceil();
    if parts < 2.0 || block.len() <= FEW_FACES {
        return None;
    }
    let border = middles.center()[axis] + length * ((parts / 2.0).floor() / parts - 0.5);
    let (low, high): (Vec<_>, Vec<_>) =
        block.iter().partition(|&&face| boxes[face].center()[axis] < border);
    (!low.is_empty() && !high.is_empty()).then_some([low, high])
}

/// The smallest cells go first, each to the neighbour that it swells least.
fn join_scraps(mut cells: Vec<Cell>) -> Vec<Cell> {
    let is_small = |cell: &Cell| cell.positions.len().max(cell.shades.len()) <= CELL_VERTICES / 2;
    let mut order: Vec<_> = (0..cells.len()).filter(|&it| is_small(&cells[it])).collect();
    order.sort_by_key(|&it| cells[it].faces.len());
    for scrap in order {
        let hosts = (0..cells.len()).filter(|&host| host != scrap);
        let offers = hosts.filter_map(|host| Some((cells[host].swelling(&cells[scrap])?, host)));
        if let Some((_, host)) = offers.min_by(|a, b| a.0.total_cmp(&b.0)) {
            let scrap = std::mem::take(&mut cells[scrap]);
            cells[host].absorb(&scrap);
        }
    }
    cells.retain(|cell| !cell.faces.is_empty());
    cells
}

#[derive(Default)]
struct Cell {
    faces: Vec<usize>,
    positions: Vec<u32>,
    shades: Vec<u32>,
    bones: Vec<u32>,
    keys: Vec<BatchKey>,
    bounds: Option<Bounds>,
    /// How far across it should be.
    size: f32,
}

/// How many of the distinct `items` are not `known`.
fn fresh<T: PartialEq>(items: &[T], known: &[T]) -> usize {
    let is_fresh = |&i: &usize| !items[..i].contains(&items[i]) && !known.contains(&items[i]);
    (0..items.len()).filter(is_fresh).count()
}

fn add_fresh<T: PartialEq + Copy>(items: &[T], known: &mut Vec<T>) {
    for item in items {
        if !known.contains(item) {
            known.push(*item);
        }
    }
}

impl Cell {
    /// Whether it has room for this many more of each.
    fn holds(&self, faces: usize, positions: usize, shades: usize, bones: usize) -> bool {
        // Positions are written in threes, so a later group's last three may end two past its own.
        let most_positions = CELL_VERTICES - usize::from(self.bones.len() + bones > 1);
        self.faces.len() + faces <= CELL_FACES
            && self.positions.len() + positions <= most_positions
            && self.shades.len() + shades <= CELL_VERTICES
    }

    /// `None` if the face does not fit.
    fn cost(&self, face: &Face, bones: &[u32; 4]) -> Option<f32> {
        let positions = fresh(&face.positions, &self.positions);
        let shades = fresh(&face.shades, &self.shades);
        let bones = fresh(bones, &self.bones);
        let batch = if self.keys.contains(&face.key) { 0.0 } else { NEW_BATCH };
        let cost = positions as f32 + NEW_SHADE * shades as f32 + NEW_BONE * bones as f32 + batch;
        self.holds(1, positions, shades, bones).then_some(cost)
    }

    /// How much taking in `scrap` would lengthen its diagonal. `None` if it should not.
    fn swelling(&self, scrap: &Self) -> Option<f32> {
        let (own, theirs) = (self.bounds?, scrap.bounds?);
        let both = own.union(theirs).size();
        let stretch = if scrap.faces.len() <= FEW_FACES { SCRAP_STRETCH } else { 1.0 };
        let longest = (self.size.min(scrap.size) * stretch).max(own.size().max_element());
        let fits = both.max_element() <= longest
            && self.holds(
                scrap.faces.len(),
                fresh(&scrap.positions, &self.positions),
                fresh(&scrap.shades, &self.shades),
                fresh(&scrap.bones, &self.bones),
            );
        fits.then(|| both.length() - own.size().length())
    }

    fn absorb(&mut self, other: &Self) {
        self.faces.extend(&other.faces);
        add_fresh(&other.positions, &mut self.positions);
        add_fresh(&other.shades, &mut self.shades);
        add_fresh(&other.bones, &mut self.bones);
        add_fresh(&other.keys, &mut self.keys);
        self.bounds = self.bounds.into_iter().chain(other.bounds).reduce(Bounds::union);
    }
}

/// Fills cells with the faces of one block.
struct Grower<'a> {
    level: &'a Indexed,
    boxes: &'a [Bounds],
    /// By position, the unplaced faces that use it.
    users: HashMap<u32, Vec<usize>>,
    unplaced: BTreeSet<usize>,
    /// The unplaced faces that touch the growing cell.
    frontier: BTreeSet<usize>,
    /// Of the growing cell's faces.
    middle_sum: Vec3,
}

impl<'a> Grower<'a> {
    fn new(level: &'a Indexed, boxes: &'a [Bounds], block: &[usize]) -> Self {
        let mut users: HashMap<_, Vec<_>> = HashMap::new();
        for &face in block {
            for position in level.faces[face].positions {
                users.entry(position).or_default().push(face);
            }
        }
        let unplaced = block.iter().copied().collect();
        Self { level, boxes, users, unplaced, frontier: BTreeSet::new(), middle_sum: Vec3::ZERO }
    }

    fn cells(mut self, size: f32) -> Vec<Cell> {
        let (mut cells, mut shore) = (Vec::new(), Vec::new());
        while let Some(seed) = self.seed(&shore) {
            let mut cell = Cell { size, ..Cell::default() };
            let mut next = Some(seed);
            self.middle_sum = Vec3::ZERO;
            while let Some(face) = next {
                self.place(face, &mut cell);
                next = self.neighbour(&cell).or_else(|| self.stranger(&cell));
            }
            shore.retain(|face| self.unplaced.contains(face));
            shore.extend(std::mem::take(&mut self.frontier));
            cells.push(cell);
        }
        cells
    }

    /// Of the faces that touch earlier cells, the one with the fewest unplaced neighbours, so that
    /// no scraps are left between cells.
    fn seed(&self, shore: &[usize]) -> Option<usize> {
        let company = |&face: &usize| -> usize {
            self.level.faces[face].positions.iter().map(|it| self.users[it].len()).sum()
        };
        shore.iter().copied().min_by_key(company).or_else(|| self.unplaced.first().copied())
    }

    fn neighbour(&self, cell: &Cell) -> Option<usize> {
        self.cheapest(cell, self.frontier.iter(), |cost, distance| (cost, distance))
    }

    fn stranger(&self, cell: &Cell) -> Option<usize> {
        // With neighbours left over it is full, and a far face would only swell its bounds.
        let count = if self.frontier.is_empty() { STRANGERS } else { 0 };
        let strangers = self.unplaced.iter().take(count);
        self.cheapest(cell, strangers, |cost, distance| (distance, cost))
    }

    fn cheapest<'i>(
        &self,
        cell: &Cell,
        candidates: impl Iterator<Item = &'i usize>,
        rank: fn(u32, u32) -> (u32, u32),
    ) -> Option<usize> {
        let middle = self.middle_sum / cell.faces.len() as f32;
        let ranked = candidates.filter_map(|&index| {
            let face = &self.level.faces[index];
            let cost = cell.cost(face, &self.level.bones_of(face))?;
            let distance = self.boxes[index].center().distance_squared(middle);
            // The bits of floats that are not negative sort as the floats do.
            Some((rank(cost.to_bits(), distance.to_bits()), index))
        });
        ranked.min().map(|(_, face)| face)
    }

    fn place(&mut self, index: usize, cell: &mut Cell) {
        let face = &self.level.faces[index];
        self.unplaced.remove(&index);
        self.frontier.remove(&index);
        self.middle_sum += self.boxes[index].center();
        for position in face.positions {
            let users = self.users.entry(position).or_default();
            users.retain(|&user| user != index);
            self.frontier.extend(users.iter());
        }
        cell.absorb(&Cell {
            faces: vec![index],
            positions: face.positions.into(),
            shades: face.shades.into(),
            bones: self.level.bones_of(face).into(),
            keys: vec![face.key],
            bounds: Some(self.boxes[index]),
            size: cell.size,
        });
    }
}
