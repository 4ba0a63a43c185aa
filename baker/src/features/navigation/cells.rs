//! The cells that an agent can stand in, and which of them join.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::Range;

use glam::{I16Vec2, IVec2};
use greybox_navigation::records::Link;

use super::columns::{Grid, Span};
use super::fields::NavMeshSurface;

/// By a link's `side`.
pub(crate) const WAYS: [IVec2; 4] = [IVec2::NEG_X, IVec2::NEG_Y, IVec2::X, IVec2::Y];
/// On all floors together. At the usual size of a cell, the regions of so many fill much of RAM.
const MOST_CELLS: usize = 16 << 20;
/// Over one spot. The next number stands for no floor.
const MOST_FLOORS: usize = 255;
/// One row in this many is cut first, to foresee how many cells there will be.
const SAMPLE_STEP: usize = 32;

/// There may be millions, so it is kept to 16 bytes.
pub(crate) struct Cell {
    at: I16Vec2,
    pub height: f32,
    /// By side, which floor of the next column it leads to, whether that is clear or not.
    floors: [u8; 4],
    /// All of it keeps the agent's radius from walls and ledges.
    pub is_clear: bool,
    door: u8,
    walks_off: bool,
}

impl Cell {
    pub(crate) fn at(&self) -> IVec2 {
        self.at.as_ivec2()
    }

    pub(crate) fn door(&self) -> Option<u8> {
        (self.door != Link::NO_DOOR).then_some(self.door)
    }
}

pub(crate) struct Cells<'a> {
    /// Row by row, and in each column from the bottom up.
    pub all: Vec<Cell>,
    /// By cell.
    ceilings: Vec<f32>,
    /// Where each column's cells start, and then where the last one's end.
    starts: Vec<u32>,
    pub grid: Grid,
    settings: &'a NavMeshSurface,
    /// How many cells the agent's radius reaches across.
    reach: u16,
}

impl<'a> Cells<'a> {
    /// `cut_row` adds the spans of a row to its columns. Only ground within `heights` counts. An
    /// error is a message.
    pub(crate) fn new(
        cut_row: impl Fn(usize, &mut [Vec<Span>]),
        grid: Grid,
        heights: Range<f32>,
        settings: &'a NavMeshSurface,
    ) -> Result<Self, String> {
        let too_many = || format!("the surface's floors have more than {MOST_CELLS} cells in all");
        let (rows, mut columns) = (grid.size.y as usize, vec![Vec::new(); grid.size.x as usize]);
        let (mut sampled, mut sampled_rows) = (0, 0);
        for z in (rows.min(SAMPLE_STEP) / 2..rows).step_by(SAMPLE_STEP) {
            cut_row(z, &mut columns);
            for spans in &mut columns {
                take_floors(spans, &heights, settings, |_, _| sampled += 1);
            }
            sampled_rows += 1;
        }
        let foreseen = sampled * rows / sampled_rows;
        if foreseen > MOST_CELLS + MOST_CELLS / 16 {
            return Err(too_many());
        }

        let mut cells = Self {
            all: Vec::with_capacity(foreseen),
            ceilings: Vec::with_capacity(foreseen),
            starts: vec![0],
            grid,
            settings,
            reach: (settings.agent_radius / grid.cell - 0.01).ceil() as u16,
        };
        for z in 0..rows {
            cut_row(z, &mut columns);
            for (x, spans) in columns.iter_mut().enumerate() {
                let (first, at) = (cells.all.len(), I16Vec2::new(x as i16, z as i16));
                take_floors(spans, &heights, settings, |height, ceiling| {
                    let (floors, door) = ([MOST_FLOORS as u8; 4], Link::NO_DOOR);
                    cells.all.push(Cell {
                        at,
                        height,
                        floors,
                        is_clear: true,
                        door,
                        walks_off: false,
                    });
                    cells.ceilings.push(ceiling);
                });
                if cells.all.len() - first > MOST_FLOORS {
                    return Err(format!("the surface has more than {MOST_FLOORS} floors"));
                }
                cells.starts.push(cells.all.len() as u32);
            }
            if cells.all.len() > MOST_CELLS {
                return Err(too_many());
            }
        }
        cells.join();
        Ok(cells)
    }

    fn column(&self, at: IVec2) -> Range<usize> {
        let range = |it: usize| self.starts[it] as usize..self.starts[it + 1] as usize;
        self.grid.index(at).map_or(0..0, range)
    }

    pub(crate) fn neighbour(&self, index: usize, side: usize) -> Option<usize> {
        let (cell, way) = (&self.all[index], WAYS[side]);
        let floor = cell.floors[side] as usize;
        if floor == MOST_FLOORS {
            return None;
        }
        let column = (cell.at.y as i32 + way.y) * self.grid.size.x + cell.at.x as i32 + way.x;
        Some(self.starts[column as usize] as usize + floor)
    }

    /// Gives each cell its neighbours: on each side, the lowest that an agent can step to.
    fn join(&mut self) {
        let NavMeshSurface { max_step, max_slope, agent_height, .. } = *self.settings;
        let most = max_step.max(self.grid.cell * max_slope.to_radians().tan()) + 0.005;
        let IVec2 { x: width, y: depth } = self.grid.size;
        for at in (0..depth).flat_map(|z| (0..width).map(move |x| IVec2::new(x, z))) {
            for (side, way) in WAYS.into_iter().enumerate() {
                let others = self.column(at + way);
                let mut lowest = others.start;
                for own in self.column(at) {
                    let (height, ceiling) = (self.all[own].height, self.ceilings[own]);
                    while lowest < others.end && height - self.all[lowest].height > most {
                        lowest += 1;
                    }
                    let mut other = lowest;
                    while other < others.end && self.all[other].height - height <= most {
                        let floor = height.max(self.all[other].height);
                        if ceiling.min(self.ceilings[other]) - floor >= agent_height {
                            self.all[own].floors[side] = (other - others.start) as u8;
                            break;
                        }
                        other += 1;
                    }
                }
            }
        }
    }

    /// How many cells the agent's radius reaches along a column that is this many steps across.
    fn reach_at(&self, steps: u16) -> u16 {
        let gap = f32::from(steps.saturating_sub(1)) * self.grid.cell;
        let along = (self.settings.agent_radius.powi(2) - gap * gap).max(0.0).sqrt();
        (along / self.grid.cell - 0.01).ceil() as u16
    }

    /// Leaves clear only the cells that have no gap within the agent's radius. This follows the
    /// marking of walk-offs, and its work does not grow with the radius.
    pub(crate) fn keep_clear_of_edges(&mut self) {
        // Only drops need them from here on.
        if !self.all.iter().any(|cell| cell.walks_off) {
            self.ceilings = Vec::new();
        }
        let (reach, count) = (self.reach, self.all.len());
        // So that a cell comes after its neighbour on that side.
        let nth = |number: usize, side: usize| if side < 2 { number } else { count - 1 - number };
        let (mut room, mut run) = (vec![u16::MAX; count], vec![0; count]);
        for side in [1, 3] {
            for index in (0..count).map(|number| nth(number, side)) {
                run[index] = self.neighbour(index, side).map_or(0, |next| run[next] + 1);
                room[index] = room[index].min(run[index]);
            }
        }
        // Indexed by a cell's distance from the nearest gap in its column: how many cells across
        // are then within the agent's radius of that gap.
        let spoils = |room| (0..=reach).filter(|&steps| self.reach_at(steps) > room).count() as u16;
        let spoils: Vec<_> = (0..=reach).map(spoils).collect();
        for side in [0, 2] {
            for index in (0..count).map(|number| nth(number, side)) {
                let beyond = self.neighbour(index, side).map_or(reach + 1, |next| run[next]);
                run[index] = spoils[room[index].min(reach) as usize].max(beyond.saturating_sub(1));
                self.all[index].is_clear &= run[index] == 0;
            }
        }
    }

    /// The cells of a column whose agents would be in this span.
    pub(crate) fn under(&self, at: IVec2, span: Span) -> Vec<usize> {
        let reaches = |cell: &Cell| {
            cell.height <= span.top + self.settings.cell_height
                && cell.height + self.settings.agent_height > span.bottom
        };
        self.column(at).filter(|&it| reaches(&self.all[it])).collect()
    }

    /// Gives a door every cell within the agent's radius of those `under` it that has no other.
    pub(crate) fn mark_door(&mut self, under: &[usize], door: u8) {
        let under: Vec<_> = under.iter().map(|&index| (index, self.reach)).collect();
        let across = [0, 2].into_iter().flat_map(|side| self.spread(under.clone(), side));
        let across: Vec<_> =
            across.map(|(index, left)| (index, self.reach_at(self.reach - left))).collect();
        for side in [1, 3] {
            for index in self.spread(across.clone(), side).into_keys() {
                self.all[index].door = self.all[index].door().unwrap_or(door);
            }
        }
    }

    /// From cells that each have some steps to take to one side, all that they reach, each with the
    /// most steps that are left there.
    fn spread(&self, mut from: Vec<(usize, u16)>, side: usize) -> HashMap<usize, u16> {
        from.sort_unstable_by_key(|&(_, steps)| steps);
        let mut reached: HashMap<_, _> = from.iter().copied().collect();
        from.sort_by_key(|&(_, steps)| Reverse(steps));
        for (mut index, mut left) in from {
            while left > 0
                && let Some(next) = self.neighbour(index, side)
                && reached.get(&next).is_none_or(|&known| known < left - 1)
            {
                (index, left) = (next, left - 1);
                reached.insert(index, left);
            }
        }
        reached
    }

    pub(crate) fn mark_walk_off(&mut self, under: &[usize]) {
        under.iter().for_each(|&it| self.all[it].walks_off = true);
    }

    /// The clear cell that a clear one leads to by a side: its neighbour, or the foot of a drop.
    pub(crate) fn way_out(&self, index: usize, side: usize) -> Option<usize> {
        if let Some(next) = self.neighbour(index, side)
            && self.all[next].is_clear
        {
            return Some(next);
        }
        let onwards = |from: usize| {
            std::iter::successors(Some(from), move |&it| self.neighbour(it, side))
                .take(self.reach as usize + 3)
        };
        let ledge = &self.all[onwards(index).find(|&it| self.neighbour(it, side).is_none())?];
        let is_below = |it: usize| {
            (0.0..=self.settings.max_drop + 0.005).contains(&(ledge.height - self.all[it].height))
                && self.ceilings[it] >= ledge.height + self.settings.agent_height
        };
        let below =
            self.column(ledge.at() + WAYS[side]).find(|&it| ledge.walks_off && is_below(it))?;
        onwards(below).find(|&it| self.all[it].is_clear)
    }
}

/// Empties a column, and gives `add` the height and the ceiling of each floor, from the bottom up.
fn take_floors(
    spans: &mut Vec<Span>,
    heights: &Range<f32>,
    settings: &NavMeshSurface,
    mut add: impl FnMut(f32, f32),
) {
    spans.sort_by(|a, b| a.bottom.total_cmp(&b.bottom).then(a.top.total_cmp(&b.top)));
    spans.dedup_by(|span, last| {
        let touches = span.bottom <= last.top + settings.cell_height;
        if touches {
            *last = last.joined(*span, settings.cell_height);
        }
        touches
    });
    for (number, span) in spans.iter().enumerate() {
        let ceiling = spans.get(number + 1).map_or(f32::INFINITY, |above| above.bottom);
        if let Some(height) = span.ground
            && heights.contains(&height)
            && ceiling - height >= settings.agent_height
        {
            add(height, ceiling);
        }
    }
    spans.clear();
}
