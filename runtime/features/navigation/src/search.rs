//! A* over regions, a little at a time.
//!
//! Work is counted in estimated cycles and never by the clock, so a path arrives in the same tick
//! on every emulator.

use greybox_pack::Fixed;
use greybox_pack::math::Vec3;

use crate::funnel::{self, Path};
use crate::mesh::{Mesh, Point, coarse, distance, metres, to_surface};
use crate::place_of;
use crate::records::{Link, NO_REGION, PathStatus, Place, Visit, Waypoint};

/// A destination this near the surface counts as on it.
pub(crate) const SNAP: Fixed = Fixed::from_bits(1 << 16);
/// A goal's coordinates are kept within this, so that their products fit.
const FARTHEST: i32 = 32_000;
/// Ground that is farther than this above or below the goal is another floor.
const STOREY: Fixed = Fixed::from_bits(2 << 16);

const START_CYCLES: i32 = 3500;
const PULL_CYCLES: i32 = 2500;
const PULLED_REGION_CYCLES: i32 = 300;
/// Less than any step's share, so that no work waits for ever.
const MOST_LEFT_OVER: i32 = 3300;
const REGION_CYCLES: i32 = 400;
const LINK_CYCLES: i32 = 130;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    /// Trying the straight line to the goal.
    Sighting,
    Expanding,
    /// The goal was not found: looking, from this region on, for the nearest that was.
    Settling(u32),
    /// Pulling the path tight through the regions that the queue has from this index on.
    Pulling(usize),
    /// Trying to do without this waypoint.
    Straightening(usize),
    Done,
}

pub(crate) struct Search<'a> {
    visits: &'a mut [Visit],
    /// A binary heap of estimates, each above its region's index. Outdated entries stay in it.
    queue: &'a mut [u32],
    queued: usize,
    stamp: u32,
    phase: Phase,
    surface: usize,
    start: Place,
    goal: [Fixed; 2],
    goal_height: Fixed,
    /// Where the path ends, and while settling how far that is from the goal.
    end: (Place, u32),
    pub status: PathStatus,
    /// It begins with the start.
    pub path: Path<'a>,
}

impl<'a> Search<'a> {
    pub(crate) fn new(
        visits: &'a mut [Visit],
        queue: &'a mut [u32],
        corners: &'a mut [Waypoint],
    ) -> Self {
        let nowhere = Place { at: [Fixed::ZERO; 2], region: NO_REGION.into() };
        Self {
            visits,
            queue,
            queued: 0,
            stamp: 0,
            phase: Phase::Done,
            surface: 0,
            start: nowhere,
            goal: nowhere.at,
            goal_height: Fixed::ZERO,
            end: (nowhere, 0),
            status: PathStatus::NONE,
            path: Path::new(corners),
        }
    }

    #[inline(never)]
    pub(crate) fn begin(
        &mut self,
        mesh: &Mesh,
        surface: usize,
        start: Place,
        goal: Vec3,
        cycles: &mut i32,
    ) {
        let (record, most) = (&mesh.surfaces[surface], metres(FARTHEST));
        let at = to_surface(record, goal).map(|it| it.clamp(Fixed::ZERO, most));
        let end =
            mesh.nearest(record, goal, SNAP).unwrap_or(Place { at, region: NO_REGION.into() });
        (self.surface, self.start, self.goal, self.goal_height, self.end) =
            (surface, start, end.at, goal.y, (end, u32::MAX));
        (self.phase, self.status, self.queued) = (Phase::Sighting, PathStatus::COMPLETE, 0);
        self.stamp += 2;
        let point = coarse(start.at).map(|it| it as i16);
        self.visits[start.region as usize] =
            Visit { stamp: self.stamp, cost: 0, total: 0, point, parent: NO_REGION, link: 0 };
        self.enqueue(start.region);
        self.path.clear();
        *cycles -= START_CYCLES;
    }

    /// Works until it is done, and says so, or until `cycles` run out. It leaves those that are too
    /// few for the next piece of work.
    #[inline(never)]
    pub(crate) fn advance(&mut self, mesh: &Mesh, cycles: &mut i32) -> bool {
        while *cycles > 0 {
            *cycles -= match self.phase {
                Phase::Sighting => self.sight(mesh),
                Phase::Expanding => self.expand(mesh, *cycles),
                Phase::Settling(region) => self.settle(mesh, region, *cycles),
                Phase::Pulling(first) => {
                    let cost =
                        PULL_CYCLES + (self.queue.len() - first) as i32 * PULLED_REGION_CYCLES;
                    // It cannot be split, so it waits for the next step if it would far overrun this one.
                    if *cycles < (cost / 2).min(MOST_LEFT_OVER) {
                        break;
                    }
                    self.pull(mesh, first);
                    cost
                }
                Phase::Straightening(index) => self.straighten(mesh, index),
                Phase::Done => break,
            };
        }
        self.phase == Phase::Done
    }

    #[inline(never)]
    fn sight(&mut self, mesh: &Mesh) -> i32 {
        self.phase = Phase::Expanding;
        let ends @ [start, end] = [self.start, self.end.0].map(waypoint);
        if end.region == NO_REGION || (mesh.height(self.start) - self.goal_height).abs() > STOREY {
            return 0;
        }
        let (is_clear, cycles) = try_line(mesh, start, end);
        if is_clear {
            ends.into_iter().for_each(|corner| self.path.push(corner));
            self.phase = Phase::Done;
        }
        cycles
    }

    #[inline(never)]
    fn expand(&mut self, mesh: &Mesh, cycles: i32) -> i32 {
        let (goal, open, mut spent) = (coarse(self.goal), self.stamp, 0);
        while spent < cycles {
            let Some(region) = self.dequeue() else {
                self.phase = Phase::Settling(0);
                break;
            };
            spent += REGION_CYCLES;
            let visit = &mut self.visits[region];
            if core::mem::replace(&mut visit.stamp, open + 1) != open {
                continue;
            }
            if region as u32 == self.end.0.region {
                return spent + self.trace();
            }
            let (from, cost, links) =
                (visit.point.map(i32::from), visit.cost, mesh.regions[region].links);
            for (number, link) in (links.first..).zip(&mesh.links[links.range()]) {
                let other = &mut self.visits[usize::from(link.to)];
                let stamp = other.stamp;
                if stamp == open + 1 || !mesh.is_open(link) {
                    continue;
                }
                spent += 2 * LINK_CYCLES;
                // On another floor, the straight way to the goal says nothing of the way to take.
                let is_astray =
                    (mesh.regions[usize::from(link.to)].height - self.goal_height).abs() > STOREY;
                let point = if is_astray { middle(link) } else { crossing(link, from, goal) };
                let cost = cost + distance(from, point);
                let total = cost + distance(point, goal);
                if stamp != open || if is_astray { cost < other.cost } else { total < other.total }
                {
                    let point = [point[0] as i16, point[1] as i16];
                    *other = Visit {
                        stamp: open,
                        cost,
                        total,
                        point,
                        parent: region as u16,
                        link: number,
                    };
                    self.enqueue((total >> 2).min(0xFFFF) << 16 | u32::from(link.to));
                }
            }
        }
        spent
    }

    /// Looks among the regions that were reached, from `first` on, for the nearest to the goal.
    #[inline(never)]
    fn settle(&mut self, mesh: &Mesh, first: u32, cycles: i32) -> i32 {
        const NO_NEARER: u32 = 32;
        let (goal, closed, mut spent) = (coarse(self.goal), self.stamp + 1, 0);
        for region in first..self.visits.len() as u32 + 1 {
            if spent >= cycles {
                self.phase = Phase::Settling(region);
                return spent;
            }
            let Some(visit) = self.visits.get(region as usize) else { break };
            if visit.stamp != closed {
                spent += LINK_CYCLES / 2;
                continue;
            }
            spent += 2 * LINK_CYCLES;
            // A difference in height can only add to the distance.
            if distance(goal, coarse(mesh.nearest_place(region, self.goal).at)) < self.end.1 {
                let surface = &mesh.surfaces[self.surface];
                let nearest = mesh.nearest_in(surface, region, self.goal, self.goal_height);
                if nearest.1 < self.end.1 {
                    self.end = nearest;
                }
            }
        }
        let stays = self.end.0.region == self.start.region
            && distance(coarse(self.start.at), coarse(self.end.0.at)) < NO_NEARER;
        (self.status, self.phase) =
            (if stays { PathStatus::UNREACHABLE } else { PathStatus::PARTIAL }, Phase::Done);
        spent + if stays { 0 } else { self.trace() }
    }

    /// Follows the parents back, into the queue's room.
    #[inline(never)]
    fn trace(&mut self) -> i32 {
        let (mut region, mut first) = (self.end.0.region, self.queue.len());
        while region != self.start.region {
            first -= 1;
            self.queue[first] = region;
            region = self.visits[region as usize].parent.into();
        }
        self.phase = Phase::Pulling(first);
        REGION_CYCLES
    }

    #[inline(never)]
    fn pull(&mut self, mesh: &Mesh, first: usize) {
        let ends = [self.start, self.end.0].map(waypoint);
        funnel::pull(mesh.links, self.visits, &self.queue[first..], ends, &mut self.path);
        self.phase = Phase::Straightening(1);
    }

    /// The regions that were found need not be those that the straightest way crosses.
    #[inline(never)]
    fn straighten(&mut self, mesh: &Mesh, index: usize) -> i32 {
        let Some(&[from, corner, to]) = self.path.corners()[index - 1..].first_chunk() else {
            self.phase = Phase::Done;
            return 0;
        };
        let is_level = corner.is_landing | to.is_landing == 0;
        let (is_clear, cycles) =
            if is_level { try_line(mesh, from, to) } else { (false, LINK_CYCLES) };
        if is_clear {
            self.path.remove(index);
        } else {
            self.phase = Phase::Straightening(index + 1);
        }
        cycles
    }

    /// The queue has room for an entry for every link, and no link is followed twice.
    #[inline(always)]
    fn enqueue(&mut self, entry: u32) {
        let mut hole = self.queued;
        self.queued += 1;
        while hole > 0
            && let above = self.queue[(hole - 1) / 2]
            && above > entry
        {
            self.queue[hole] = above;
            hole = (hole - 1) / 2;
        }
        self.queue[hole] = entry;
    }

    #[inline(always)]
    fn dequeue(&mut self) -> Option<usize> {
        self.queued = self.queued.checked_sub(1)?;
        let heap = &mut self.queue[..=self.queued];
        let (top, last, mut hole) = (heap[0], heap[self.queued], 0);
        // The last entry stays behind, so it can stand in for a missing second child.
        while let Some(&[left, right]) = heap.get(2 * hole + 1..).and_then(<[u32]>::first_chunk)
            && left.min(right) < last
        {
            heap[hole] = left.min(right);
            hole = 2 * hole + 1 + usize::from(right < left);
        }
        heap[hole] = last;
        Some(top as usize & 0xFFFF)
    }
}

fn waypoint(place: Place) -> Waypoint {
    Waypoint {
        point: coarse(place.at).map(|it| it as i16),
        region: place.region as u16,
        is_landing: 0,
    }
}

/// Whether an agent can walk straight from one to the other, and the cycles that it took to tell.
#[inline(never)]
fn try_line(mesh: &Mesh, from: Waypoint, to: Waypoint) -> (bool, i32) {
    let (end, crossed) =
        mesh.walk_line(from.region.into(), from.point.map(i32::from), to.point.map(i32::from));
    let wanted = place_of(to);
    let is_clear = end.at == wanted.at && (mesh.height(end) - mesh.height(wanted)).abs() < SNAP / 2;
    (is_clear, (1 + crossed as i32) * REGION_CYCLES)
}

#[inline(always)]
fn middle(link: &Link) -> Point {
    let (edge, along) = (link.edges[1].into(), link.span[0].midpoint(link.span[1]).into());
    if link.axis() == 0 { [edge, along] } else { [along, edge] }
}

/// Where the link arrives, on the shortest way from `from` to `goal` that goes by it.
#[inline(always)]
fn crossing(link: &Link, from: Point, goal: Point) -> Point {
    let swapped = |[x, z]: Point| if link.axis() == 0 { [x, z] } else { [z, x] };
    let ([from, goal], edge) = ([swapped(from), swapped(goal)], i32::from(link.edges[1]));
    let (before, after) = ((edge - from[0]).abs(), (goal[0] - edge).abs());
    let along = from[1] + ((goal[1] - from[1]) * before).checked_div(before + after).unwrap_or(0);
    swapped([edge, along.max(link.span[0].into()).min(link.span[1].into())])
}
