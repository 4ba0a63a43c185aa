//! Merging cells into rectangles, and linking those.

use std::collections::BTreeMap;

use glam::{IVec2, Vec2};

use super::cells::{Cells, WAYS};

/// Metres. In a longer region, where a search enters it says too little of the way through.
const LONGEST: f32 = 10.0;
const RIGHT: usize = 2;
const DOWN: usize = 3;

pub struct Rectangle {
    /// In cells; `max` is outside it.
    pub min: IVec2,
    pub max: IVec2,
    /// At the corner `min`.
    pub height: f32,
    /// Metres for each cell.
    pub slope: Vec2,
    pub door: Option<u8>,
    pub ways_out: Vec<Way>,
}

pub struct Way {
    pub to: usize,
    pub side: usize,
    /// In cells, as in the pack's links.
    pub span: [i32; 2],
    pub edges: [i32; 2],
}

/// The largest rectangles are taken first, since a search costs as many as there are.
pub fn merge(cells: &Cells, tolerance: f32) -> Vec<Rectangle> {
    let (mut owners, mut rectangles) = (vec![None; cells.all.len()], Vec::new());
    let most = (LONGEST / cells.grid.cell).max(1.0) as usize;
    for least_side in [most / 2, most / 4, most / 8, 1].map(|it| it.max(1)) {
        for first in 0..cells.all.len() {
            let is_free = |it: usize| {
                owners[it].is_none()
                    && cells.all[it].is_clear
                    && cells.all[it].door == cells.all[first].door
            };
            if !is_free(first) {
                continue;
            }
            let rows = grow(cells, first, most, tolerance, &is_free);
            if rows.len().min(rows[0].len()) < least_side {
                continue;
            }
            rows.iter().flatten().for_each(|&it| owners[it] = Some(rectangles.len()));
            let (cell, slope) = (&cells.all[first], slope(cells, &rows));
            let max = cell.at + IVec2::new(rows[0].len() as i32, rows.len() as i32);
            let height = cell.height - slope.element_sum() / 2.0;
            rectangles.push(Rectangle {
                min: cell.at,
                max,
                height,
                slope,
                door: cell.door,
                ways_out: Vec::new(),
            });
        }
    }
    link(cells, &owners, &mut rectangles);
    rectangles
}

/// Adds a column and a row by turns, for as long as either can be.
fn grow(
    cells: &Cells,
    first: usize,
    most: usize,
    tolerance: f32,
    is_free: &dyn Fn(usize) -> bool,
) -> Vec<Vec<usize>> {
    let (mut rows, mut may_grow) = (vec![vec![first]], [true; 2]);
    // The cells beyond an edge, which must also join each other.
    let beyond = |edge: &[usize], side: usize, along: usize| {
        let next: Vec<_> = edge
            .iter()
            .map(|&it| cells.all[it].neighbours[side].filter(|&it| is_free(it)))
            .collect::<Option<_>>()?;
        next.array_windows()
            .all(|&[a, b]| cells.all[a].neighbours[along] == Some(b))
            .then_some(next)
    };
    let is_level = |added: &[usize]| {
        added.iter().all(|&it| (cells.all[it].height - cells.all[first].height).abs() < 0.001)
    };
    let mut is_all_level = true;
    let mut fits = |rows: &[Vec<usize>], added: &[usize]| {
        let stays_level = is_all_level && is_level(added);
        let fits = stays_level || is_flat(cells, rows, tolerance);
        is_all_level = if fits { stays_level } else { is_all_level };
        fits
    };
    while may_grow != [false; 2] {
        let edge: Vec<_> = rows.iter().map(|row| row[row.len() - 1]).collect();
        let column =
            (may_grow[0] && rows[0].len() < most).then(|| beyond(&edge, RIGHT, DOWN)).flatten();
        may_grow[0] = column.is_some_and(|column| {
            rows.iter_mut().zip(&column).for_each(|(row, &cell)| row.push(cell));
            fits(&rows, &column) || {
                rows.iter_mut().for_each(|row| _ = row.pop());
                false
            }
        });
        let row = (may_grow[1] && rows.len() < most)
            .then(|| beyond(&rows[rows.len() - 1], DOWN, RIGHT))
            .flatten();
        may_grow[1] = row.is_some_and(|row| {
            rows.push(row.clone());
            fits(&rows, &row) || rows.pop().is_none()
        });
    }
    rows
}

/// Of the plane through three corners.
fn slope(cells: &Cells, rows: &[Vec<usize>]) -> Vec2 {
    let (width, depth) = (rows[0].len(), rows.len());
    let rise = |cell: usize, count: usize| {
        (cells.all[cell].height - cells.all[rows[0][0]].height) / (count - 1).max(1) as f32
    };
    Vec2::new(rise(rows[0][width - 1], width), rise(rows[depth - 1][0], depth))
}

fn is_flat(cells: &Cells, rows: &[Vec<usize>], tolerance: f32) -> bool {
    let (first, slope) = (&cells.all[rows[0][0]], slope(cells, rows));
    let error = |&it: &usize| {
        cells.all[it].height - first.height - slope.dot((cells.all[it].at - first.at).as_vec2())
    };
    rows.iter().flatten().all(|it| error(it).abs() <= tolerance)
}

fn link(cells: &Cells, owners: &[Option<usize>], rectangles: &mut [Rectangle]) {
    let mut crossings = BTreeMap::<_, Vec<i32>>::new();
    for (index, cell) in cells.all.iter().enumerate() {
        let Some(from) = owners[index] else { continue };
        for (side, way) in WAYS.into_iter().enumerate() {
            let Some((other, to)) =
                cells.way_out(index, side).and_then(|it| Some((&cells.all[it], owners[it]?)))
            else {
                continue;
            };
            let (axis, goes_up) = (side & 1, way.max_element());
            if to != from {
                let edges = [cell.at[axis] + goes_up, other.at[axis] + 1 - goes_up];
                crossings.entry((from, to, side, edges)).or_default().push(cell.at[1 - axis]);
            }
        }
    }
    for ((from, to, side, edges), along) in crossings {
        let runs = along.chunk_by(|a, b| a + 1 == *b);
        rectangles[from].ways_out.extend(runs.map(|run| Way {
            to,
            side,
            span: [run[0], run[0] + run.len() as i32],
            edges,
        }));
    }
}

/// For each rectangle, the least of those that it is joined to by ways in either direction.
pub fn islands(rectangles: &[Rectangle]) -> Vec<usize> {
    fn root(parents: &mut [usize], mut it: usize) -> usize {
        while parents[it] != it {
            parents[it] = parents[parents[it]];
            it = parents[it];
        }
        it
    }
    let mut parents: Vec<_> = (0..rectangles.len()).collect();
    for (from, rectangle) in rectangles.iter().enumerate() {
        for way in &rectangle.ways_out {
            let (a, b) = (root(&mut parents, from), root(&mut parents, way.to));
            parents[a.max(b)] = a.min(b);
        }
    }
    (0..rectangles.len()).map(|it| root(&mut parents, it)).collect()
}
