//! The cells that an agent can stand in, and which of them join.

use std::ops::Range;

use glam::IVec2;

use super::columns::{Grid, Span};
use crate::load::NavMeshSurface;

/// By a link's `side`.
pub const WAYS: [IVec2; 4] = [IVec2::NEG_X, IVec2::NEG_Y, IVec2::X, IVec2::Y];

pub struct Cell {
    pub at: IVec2,
    pub height: f32,
    ceiling: f32,
    /// Whether they are clear or not.
    pub neighbours: [Option<usize>; 4],
    /// All of it keeps the agent's radius from walls and ledges.
    pub is_clear: bool,
    pub door: Option<u8>,
    pub walks_off: bool,
}

pub struct Cells<'a> {
    pub all: Vec<Cell>,
    /// The cells of each column, from the bottom up.
    columns: Vec<Range<usize>>,
    pub grid: Grid,
    settings: &'a NavMeshSurface,
    /// How many cells the agent's radius reaches across.
    reach: i32,
}

impl<'a> Cells<'a> {
    /// Only ground within `heights` counts.
    pub fn new(
        spans: Vec<Vec<Span>>,
        grid: Grid,
        heights: Range<f32>,
        settings: &'a NavMeshSurface,
    ) -> Self {
        let reach = (settings.agent_radius / grid.cell - 0.01).ceil() as i32;
        let mut cells = Self { all: Vec::new(), columns: Vec::new(), grid, settings, reach };
        for (index, spans) in (0..).zip(spans) {
            let (first, spans) = (cells.all.len(), merged(spans, settings));
            for (number, span) in spans.iter().enumerate() {
                let ceiling = spans.get(number + 1).map_or(f32::INFINITY, |above| above.bottom);
                let height = span
                    .ground
                    .filter(|it| heights.contains(it) && ceiling - it >= settings.agent_height);
                let at = IVec2::new(index % grid.size.x, index / grid.size.x);
                cells.all.extend(height.map(|height| Cell {
                    at,
                    height,
                    ceiling,
                    neighbours: [None; 4],
                    is_clear: false,
                    door: None,
                    walks_off: false,
                }));
            }
            cells.columns.push(first..cells.all.len());
        }
        for index in 0..cells.all.len() {
            cells.all[index].neighbours = WAYS.map(|way| cells.step_from(index, way));
        }
        for index in 0..cells.all.len() {
            let is_clear = cells.around(index).all(|it| it.is_some());
            cells.all[index].is_clear = is_clear;
        }
        cells
    }

    fn column(&self, at: IVec2) -> Range<usize> {
        self.grid.index(at).map_or(0..0, |index| self.columns[index].clone())
    }

    fn step_from(&self, index: usize, way: IVec2) -> Option<usize> {
        let (own, settings) = (&self.all[index], self.settings);
        let most =
            settings.max_step.max(self.grid.cell * settings.max_slope.to_radians().tan()) + 0.005;
        self.column(own.at + way).find(|&other| {
            let other = &self.all[other];
            (other.height - own.height).abs() <= most
                && own.ceiling.min(other.ceiling) - own.height.max(other.height)
                    >= settings.agent_height
        })
    }

    /// Every cell within the agent's radius of any point of this one, or `None` for each gap.
    fn around(&self, index: usize) -> impl Iterator<Item = Option<usize>> {
        let line = move |from: Option<usize>, side: usize, count: i32| {
            std::iter::successors(Some(from), move |cell| {
                Some(cell.and_then(|it| self.all[it].neighbours[side]))
            })
            .take(count as usize + 1)
        };
        [0, 2]
            .into_iter()
            .flat_map(move |across| (0..).zip(line(Some(index), across, self.reach)))
            .flat_map(move |(steps, cell): (i32, _)| {
                let gap = (steps - 1).max(0) as f32 * self.grid.cell;
                let reach = ((self.settings.agent_radius.powi(2) - gap * gap).max(0.0).sqrt()
                    / self.grid.cell
                    - 0.01)
                    .ceil() as i32;
                [1, 3].into_iter().flat_map(move |along| line(cell, along, reach))
            })
    }

    /// The cells of a column whose agents would be in this span.
    fn under(&self, column: usize, span: Span) -> Vec<usize> {
        let reaches = |cell: &Cell| {
            cell.height <= span.top + self.settings.cell_height
                && cell.height + self.settings.agent_height > span.bottom
        };
        self.columns[column].clone().filter(|&it| reaches(&self.all[it])).collect()
    }

    pub fn mark_door(&mut self, column: usize, span: Span, door: u8) {
        let near: Vec<_> =
            self.under(column, span).into_iter().flat_map(|it| self.around(it)).flatten().collect();
        near.into_iter().for_each(|it| _ = self.all[it].door.get_or_insert(door));
    }

    pub fn mark_walk_off(&mut self, column: usize, span: Span) {
        self.under(column, span).into_iter().for_each(|it| self.all[it].walks_off = true);
    }

    /// The clear cell that a clear one leads to by a side: its neighbour, or the foot of a drop.
    pub fn way_out(&self, index: usize, side: usize) -> Option<usize> {
        let onwards = |from: usize| {
            std::iter::successors(Some(from), move |&it| self.all[it].neighbours[side])
                .take(self.reach as usize + 3)
        };
        if let Some(next) = self.all[index].neighbours[side].filter(|&it| self.all[it].is_clear) {
            return Some(next);
        }
        let ledge =
            &self.all[onwards(index).find(|&it| self.all[it].neighbours[side].is_none())?];
        let is_below = |it: &Cell| {
            (0.0..=self.settings.max_drop + 0.005).contains(&(ledge.height - it.height))
                && it.ceiling >= ledge.height + self.settings.agent_height
        };
        let below = self
            .column(ledge.at + WAYS[side])
            .find(|&it| ledge.walks_off && is_below(&self.all[it]))?;
        onwards(below).find(|&it| self.all[it].is_clear)
    }
}

/// From the bottom up.
fn merged(mut spans: Vec<Span>, settings: &NavMeshSurface) -> Vec<Span> {
    spans.sort_by(|a, b| a.bottom.total_cmp(&b.bottom).then(a.top.total_cmp(&b.top)));
    let mut merged: Vec<Span> = Vec::new();
    for span in spans {
        match merged.last_mut() {
            Some(last) if span.bottom <= last.top + settings.cell_height => {
                *last = last.joined(span, settings.cell_height)
            }
            _ => merged.push(span),
        }
    }
    merged
}
