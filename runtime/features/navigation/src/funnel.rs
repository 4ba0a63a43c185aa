//! The shortest line through a corridor of regions.

use core::cmp::Ordering;

use crate::records::{Link, Visit, Waypoint};

/// The corners of a path, in room that the baker has made for the longest.
pub(crate) struct Path<'a> {
    room: &'a mut [Waypoint],
    length: usize,
}

impl<'a> Path<'a> {
    pub(crate) fn new(room: &'a mut [Waypoint]) -> Self {
        Self { room, length: 0 }
    }

    pub(crate) fn corners(&self) -> &[Waypoint] {
        &self.room[..self.length]
    }

    pub(crate) fn clear(&mut self) {
        self.length = 0;
    }

    pub(crate) fn remove(&mut self, index: usize) {
        self.room.copy_within(index + 1..self.length, index);
        self.length -= 1;
    }

    pub(crate) fn push(&mut self, corner: Waypoint) {
        self.room[self.length] = corner;
        self.length += 1;
    }
}

/// The funnel algorithm. `corridor` has the regions after the start's, whose visits say how each
/// was entered.
pub(crate) fn pull(
    links: &[Link],
    visits: &[Visit],
    mut corridor: &[u32],
    [mut start, end]: [Waypoint; 2],
    path: &mut Path,
) {
    let link_into = |region: u32| &links[usize::from(visits[region as usize].link)];
    loop {
        path.push(start);
        let level = corridor.iter().take_while(|&&region| !link_into(region).is_drop()).count();
        let Some(&below) = corridor.get(level) else {
            return tighten(corridor, &link_into, start, end, path);
        };
        let (link, visit) = (link_into(below), &visits[below as usize]);
        let mut ledge = Waypoint { point: visit.point, region: visit.parent, is_landing: 0 };
        ledge.point[link.axis()] = link.edges[0];
        tighten(&corridor[..level], &link_into, start, ledge, path);
        (start, corridor) = (
            Waypoint { point: visit.point, region: below as u16, is_landing: 1 },
            &corridor[level + 1..],
        );
    }
}

/// Adds the corners after `apex`, and `end`.
#[inline(never)]
fn tighten<'l>(
    mut corridor: &[u32],
    link_into: &impl Fn(u32) -> &'l Link,
    mut apex: Waypoint,
    end: Waypoint,
    path: &mut Path,
) {
    loop {
        // The apex is already in a region on whose way in it lies.
        while let [next, rest @ ..] = corridor
            && lies_on(apex.point, link_into(*next))
        {
            corridor = rest;
        }
        let Some((index, corner)) = next_corner(corridor, link_into, apex.point, end.point) else {
            path.push(end);
            return;
        };
        apex = Waypoint { point: corner, region: corridor[index] as u16, is_landing: 0 };
        corridor = &corridor[index + 1..];
        path.push(apex);
    }
}

/// Narrows the view from `apex` through each link, until one side passes the other.
#[inline(always)]
fn next_corner<'l>(
    corridor: &[u32],
    link_into: &impl Fn(u32) -> &'l Link,
    apex: [i16; 2],
    end: [i16; 2],
) -> Option<(usize, [i16; 2])> {
    let [mut left, mut right] = ends(link_into(*corridor.first()?)).map(|point| (0, point));
    for index in 1..=corridor.len() {
        let [new_left, new_right] =
            corridor.get(index).map_or([end; 2], |&region| ends(link_into(region)));
        if turn(apex, left.1, new_right).is_gt() {
            return Some(left);
        }
        if turn(apex, right.1, new_left).is_lt() {
            return Some(right);
        }
        if turn(apex, right.1, new_right).is_ge() {
            right = (index, new_right);
        }
        if turn(apex, left.1, new_left).is_le() {
            left = (index, new_left);
        }
    }
    None
}

fn lies_on(point: [i16; 2], link: &Link) -> bool {
    point[link.axis()] == link.edges[0]
        && (link.span[0]..=link.span[1]).contains(&point[1 - link.axis()])
}

/// The left and the right. From +X, left is +Z.
#[inline(always)]
fn ends(&Link { side, span: [low, high], edges: [edge, _], .. }: &Link) -> [[i16; 2]; 2] {
    match side {
        0 => [[edge, low], [edge, high]],
        1 => [[high, edge], [low, edge]],
        2 => [[edge, high], [edge, low]],
        _ => [[low, edge], [high, edge]],
    }
}

/// Greater if `point` is left of the line from `from` through `through`.
#[inline(always)]
fn turn(from: [i16; 2], through: [i16; 2], point: [i16; 2]) -> Ordering {
    let way = |to: [i16; 2], axis: usize| i32::from(to[axis]) - i32::from(from[axis]);
    (way(through, 0) * way(point, 1)).cmp(&(way(through, 1) * way(point, 0)))
}
