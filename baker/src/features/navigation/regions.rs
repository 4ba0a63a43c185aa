//! Merging cells into rectangles, and linking those.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::cells::{Cells, WAYS};

/// Metres. In a longer region, where a search enters it says too little of the way through.
const LONGEST: f32 = 10.0;
const RIGHT: usize = 2;
const DOWN: usize = 3;
/// The owner of a cell that is in no rectangle.
const FREE: u32 = u32::MAX;

#[derive(Serialize, Deserialize)]
pub(crate) struct Rectangle {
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

#[derive(Serialize, Deserialize)]
pub(crate) struct Way {
    pub to: usize,
    pub side: usize,
    /// In cells, as in the pack's links.
    pub span: [i32; 2],
    pub edges: [i32; 2],
}

/// The largest rectangles are taken first, since a search costs as many as there are.
pub(crate) fn merge(cells: &Cells, tolerance: f32) -> Vec<Rectangle> {
    let (mut owners, mut rectangles) = (vec![FREE; cells.all.len()], Vec::new());
    let most = (LONGEST / cells.grid.cell).max(1.0) as usize;
    for least_side in [most / 2, most / 4, most / 8, 1].map(|it| it.max(1)) {
        let mut is_hopeless = vec![false; cells.all.len()];
        for (first, cell) in cells.all.iter().enumerate() {
            if owners[first] != FREE || !cell.is_clear || is_hopeless[first] {
                continue;
            }
            let is_free = |it: usize| {
                owners[it] == FREE && cells.all[it].is_clear && cells.all[it].door() == cell.door()
            };
            let rows = match grow(cells, first, least_side..=most, tolerance, &is_free) {
                Ok(rows) => rows,
                Err(hopeless) => {
                    hopeless.into_iter().for_each(|it| is_hopeless[it] = true);
                    continue;
                }
            };
            rows.iter().flatten().for_each(|&it| owners[it] = rectangles.len() as u32);
            let slope = slope(cells, &rows);
            let max = cell.at() + IVec2::new(rows[0].len() as i32, rows.len() as i32);
            let height = cell.height - slope.element_sum() / 2.0;
            rectangles.push(Rectangle {
                min: cell.at(),
                max,
                height,
                slope,
                door: cell.door(),
                ways_out: Vec::new(),
            });
        }
    }
    link(cells, &owners, &mut rectangles);
    rectangles
}

/// Adds a column and a row by turns, for as long as either can be. If a side stays too short, gives
/// the cells from which it would be so for the same reason, which need no try of their own.
fn grow(
    cells: &Cells,
    first: usize,
    sides: RangeInclusive<usize>,
    tolerance: f32,
    is_free: &dyn Fn(usize) -> bool,
) -> Result<Vec<Vec<usize>>, Vec<usize>> {
    let (least, most) = sides.into_inner();
    let (mut rows, mut may_grow) = (vec![vec![first]], [true; 2]);
    // The cells beyond an edge, which must also join each other.
    let beyond = |edge: &[usize], side: usize, along: usize| {
        let next: Vec<_> = edge
            .iter()
            .map(|&it| cells.neighbour(it, side).filter(|&it| is_free(it)))
            .collect::<Option<_>>()?;
        next.array_windows().all(|&[a, b]| cells.neighbour(a, along) == Some(b)).then_some(next)
    };
    // The slope so far, and no less than the farthest that a cell is from it.
    let mut plane = (Vec2::ZERO, 0.0);
    let mut fits = |rows: &[Vec<usize>], added: &[usize]| {
        let (slope, size) =
            (slope(cells, rows), Vec2::new(rows[0].len() as f32, rows.len() as f32));
        let worst = |of: &[usize]| farthest(cells, first, slope, of);
        let mut bound = worst(added).max(plane.1 + (slope - plane.0).abs().dot(size));
        if bound > tolerance {
            bound = rows.iter().map(|row| worst(row)).fold(0.0, f32::max);
        }
        if bound <= tolerance {
            plane = (slope, bound);
        }
        bound <= tolerance
    };
    while may_grow != [false; 2] {
        let edge: Vec<_> = rows.iter().map(|row| row[row.len() - 1]).collect();
        let column =
            (may_grow[0] && rows[0].len() < most).then(|| beyond(&edge, RIGHT, DOWN)).flatten();
        let is_blocked = column.is_none();
        may_grow[0] = column.is_some_and(|column| {
            rows.iter_mut().zip(&column).for_each(|(row, &cell)| row.push(cell));
            fits(&rows, &column) || {
                rows.iter_mut().for_each(|row| _ = row.pop());
                false
            }
        });
        if !may_grow[0] && rows[0].len() < least {
            return Err(if is_blocked { rows.swap_remove(0) } else { first_quarter(&rows) });
        }
        let row = (may_grow[1] && rows.len() < most)
            .then(|| beyond(&rows[rows.len() - 1], DOWN, RIGHT))
            .flatten();
        let is_blocked = row.is_none();
        may_grow[1] = row.is_some_and(|row| {
            rows.push(row.clone());
            fits(&rows, &row) || rows.pop().is_none()
        });
        if !may_grow[1] && rows.len() < least {
            let first_column = rows.iter().map(|row| row[0]).collect();
            return Err(if is_blocked { first_column } else { first_quarter(&rows) });
        }
    }
    Ok(rows)
}

/// Ground that is too uneven for a rectangle is much the same from a little farther on.
fn first_quarter(rows: &[Vec<usize>]) -> Vec<usize> {
    rows[..rows.len() / 2].iter().flat_map(|row| &row[..row.len() / 2]).copied().collect()
}

/// Of the plane through three corners.
fn slope(cells: &Cells, rows: &[Vec<usize>]) -> Vec2 {
    let (width, depth) = (rows[0].len(), rows.len());
    let rise = |cell: usize, count: usize| {
        (cells.all[cell].height - cells.all[rows[0][0]].height) / (count - 1).max(1) as f32
    };
    Vec2::new(rise(rows[0][width - 1], width), rise(rows[depth - 1][0], depth))
}

/// How far any cell `of` some is from the plane through the `first` that has this slope.
fn farthest(cells: &Cells, first: usize, slope: Vec2, of: &[usize]) -> f32 {
    let (height, corner) = (cells.all[first].height, cells.all[first].at());
    let error = |&it: &usize| {
        let (cell, at) = (&cells.all[it], cells.all[it].at());
        let rise = slope.x * (at.x - corner.x) as f32 + slope.y * (at.y - corner.y) as f32;
        (cell.height - height - rise).abs()
    };
    of.iter().map(error).fold(0.0, f32::max)
}

fn link(cells: &Cells, owners: &[u32], rectangles: &mut [Rectangle]) {
    let mut crossings = BTreeMap::<_, Vec<i32>>::new();
    for (index, cell) in cells.all.iter().enumerate() {
        let from = owners[index];
        if from == FREE {
            continue;
        }
        for (side, way) in WAYS.iter().enumerate() {
            if let Some(other) = cells.way_out(index, side)
                && owners[other] != from
            {
                let (at, axis, goes_up) = (cell.at(), side & 1, way.max_element());
                let edges = [at[axis] + goes_up, cells.all[other].at()[axis] + 1 - goes_up];
                let key = (from as usize, owners[other] as usize, side, edges);
                crossings.entry(key).or_default().push(at[1 - axis]);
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
pub(crate) fn islands(rectangles: &[Rectangle]) -> Vec<usize> {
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
