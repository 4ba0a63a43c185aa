//! Finding a point on a surface, and moving over it.

use greybox_pack::arithmetic::mul;
use greybox_pack::math::{Unit, Vec3};
use greybox_pack::{Fixed, Run};

use crate::records::{COARSE_BITS, Door, Link, Place, Region, Surface};

/// In 64ths of a metre.
pub(crate) type Point = [i32; 2];

pub(crate) struct Mesh<'a> {
    pub(crate) surfaces: &'a [Surface],
    pub(crate) regions: &'a [Region],
    pub(crate) links: &'a [Link],
    pub(crate) buckets: &'a [Run],
    pub(crate) members: &'a [u32],
    pub(crate) doors: &'a mut [Door],
}

/// The best that a search for a point has found so far.
struct Nearest {
    place: Option<Place>,
    distance: u32,
}

#[inline(always)]
pub(crate) fn coarse([x, z]: [Fixed; 2]) -> Point {
    [x.to_bits() >> COARSE_BITS, z.to_bits() >> COARSE_BITS]
}

#[inline(always)]
pub(crate) fn metres(coordinate: impl Into<i32>) -> Fixed {
    Fixed::from_bits(coordinate.into() << COARSE_BITS)
}

/// An estimate within 3% of the true distance, which needs no square root.
#[inline(always)]
pub(crate) fn distance(a: Point, b: Point) -> u32 {
    let (x, z) = (a[0].abs_diff(b[0]), a[1].abs_diff(b[1]));
    let (long, short) = if x > z { (x, z) } else { (z, x) };
    long.max(long - (long >> 3) + (short >> 1))
}

#[inline(always)]
pub(crate) fn to_surface(surface: &Surface, point: Vec3) -> [Fixed; 2] {
    let (x, z) =
        (point.x.saturating_sub(surface.origin[0]), point.z.saturating_sub(surface.origin[1]));
    turned([x, z], [surface.across[0], -surface.across[1]])
}

/// From the surface's axes to the world's, given its `across`.
#[inline(always)]
pub(crate) fn turned([x, z]: [Fixed; 2], [cosine, sine]: [Unit; 2]) -> [Fixed; 2] {
    if cosine == Unit::ONE {
        return [x, z];
    }
    [mul(x, cosine).wrapping_sub(mul(z, sine)), mul(x, sine).wrapping_add(mul(z, cosine))]
}

#[inline(always)]
pub(crate) fn holds(Region { min, max, .. }: &Region, at: [Fixed; 2]) -> bool {
    let spans = |axis: usize| metres(min[axis]) <= at[axis] && at[axis] <= metres(max[axis]);
    spans(0) && spans(1)
}

impl Mesh<'_> {
    #[inline(always)]
    pub(crate) fn is_open(&self, link: &Link) -> bool {
        link.door == Link::NO_DOOR || self.doors[usize::from(link.door)].blocks == 0
    }

    #[inline(always)]
    pub(crate) fn height(&self, place: Place) -> Fixed {
        let region = &self.regions[place.region as usize];
        if region.slope == [Fixed::ZERO; 2] {
            return region.height;
        }
        let rise = |axis: usize| {
            (place.at[axis] - metres(region.min[axis])).wrapping_mul(region.slope[axis])
        };
        region.height + rise(0) + rise(1)
    }

    #[inline]
    pub(crate) fn to_world(&self, surface: &Surface, place: Place) -> Vec3 {
        let [x, z] = turned(place.at, surface.across);
        Vec3::new(surface.origin[0] + x, self.height(place), surface.origin[1] + z)
    }

    /// The point of a region that is nearest to a level point, seen from above.
    #[inline(always)]
    pub(crate) fn nearest_place(&self, region: u32, at: [Fixed; 2]) -> Place {
        let Region { min, max, .. } = self.regions[region as usize];
        let within = |axis: usize| at[axis].max(metres(min[axis])).min(metres(max[axis]));
        Place { at: [within(0), within(1)], region }
    }

    /// The point of a region that is nearest to a level point and a height, and how far that is.
    #[inline(never)]
    pub(crate) fn nearest_in(
        &self,
        surface: &Surface,
        region: u32,
        at: [Fixed; 2],
        y: Fixed,
    ) -> (Place, u32) {
        let place = self.nearest_place(region, at);
        let above = y.saturating_sub(self.height(place));
        let beyond =
            above.saturating_neg().max(above.saturating_sub(surface.headroom)).max(Fixed::ZERO);
        (place, distance(coarse(at), coarse(place.at)) + (beyond.to_bits() >> COARSE_BITS) as u32)
    }

    /// The nearest point of a surface within `range`.
    #[inline(never)]
    pub(crate) fn nearest(&self, surface: &Surface, point: Vec3, range: Fixed) -> Option<Place> {
        const AS_GOOD_AS_ON: u32 = 8;
        let (at, range) = (to_surface(surface, point), (range.to_bits() >> COARSE_BITS) as u32);
        let mut best = Nearest { place: None, distance: range + 1 };
        // Most points are on the surface, and need only their own bucket.
        let mut reach = 0;
        loop {
            let buckets = |axis: usize| {
                let end = |way: i32| {
                    ((coarse(at)[axis] + way) >> surface.bucket_bits)
                        .clamp(0, i32::from(surface.buckets[axis]) - 1) as usize
                };
                end(-(reach as i32))..end(reach as i32) + 1
            };
            let (columns, width) = (buckets(0), usize::from(surface.buckets[0]));
            for row in buckets(1) {
                // The lists of a row's buckets follow each other.
                let row = &self.buckets[surface.first_bucket as usize + row * width..];
                let members = row[columns.start].range().start..row[columns.end - 1].range().end;
                self.offer(surface, &self.members[members], at, point.y, &mut best);
            }
            let is_on = best.distance <= AS_GOOD_AS_ON && best.place.is_some_and(|it| it.at == at);
            let needed = best.distance.min(range);
            if is_on || reach >= needed {
                return best.place;
            }
            reach = needed.min((2 * reach).max(1 << surface.bucket_bits));
        }
    }

    /// Keeps in `best` the nearest point that any of the regions has.
    #[inline(never)]
    fn offer(
        &self,
        surface: &Surface,
        regions: &[u32],
        at: [Fixed; 2],
        y: Fixed,
        best: &mut Nearest,
    ) {
        let (point, mut least, mut found) = (coarse(at), best.distance, u32::MAX);
        for &region in regions {
            let Region { min, max, .. } = &self.regions[region as usize];
            let is_beyond = |axis: usize| {
                i32::from(min[axis]) - point[axis] > least as i32
                    || point[axis] - i32::from(max[axis]) > least as i32
            };
            if region == found || is_beyond(0) || is_beyond(1) {
                continue;
            }
            let (place, distance) = self.nearest_in(surface, region, at, y);
            if distance < least || distance == least && place.at == at {
                *best = Nearest { place: Some(place), distance };
                (least, found) = (distance, region);
            }
        }
    }

    /// The open, level way out of a region's side at `along`, give or take `slack`.
    #[inline(never)]
    fn way_out(&self, region: &Region, side: u8, along: Fixed, slack: Fixed) -> Option<u32> {
        let spans = |link: &Link| {
            metres(link.span[0]) - slack <= along && along <= metres(link.span[1]) + slack
        };
        let mut links = self.links[region.links.range()].iter();
        links
            .find(|it| it.side == side && spans(it) && !it.is_drop() && self.is_open(it))
            .map(|it| it.to.into())
    }

    /// Goes towards a near point one axis at a time, which slides along whatever is in the way.
    #[inline(always)]
    pub(crate) fn slide(&self, place: &mut Place, to: [Fixed; 2]) {
        if holds(&self.regions[place.region as usize], to) {
            place.at = to
        } else {
            self.slide_out(place, to)
        }
    }

    #[inline(never)]
    fn slide_out(&self, place: &mut Place, to: [Fixed; 2]) {
        for axis in [0, 1, 0] {
            loop {
                let region = &self.regions[place.region as usize];
                place.at[axis] =
                    to[axis].max(metres(region.min[axis])).min(metres(region.max[axis]));
                if place.at[axis] == to[axis] {
                    break;
                }
                let side = axis as u8 | u8::from(to[axis] > place.at[axis]) << 1;
                let Some(next) = self.way_out(region, side, place.at[1 - axis], Fixed::ZERO) else {
                    break;
                };
                place.region = next;
            }
        }
    }

    /// Walks straight towards `to`. Gives where it ends, and how many regions it has crossed.
    #[inline(never)]
    pub(crate) fn walk_line(&self, mut region: u32, from: Point, to: Point) -> (Place, u32) {
        let way = [to[0] - from[0], to[1] - from[1]];
        let mut crossed = 0;
        loop {
            crossed += 1;
            let record = &self.regions[region as usize];
            let edge = |axis: usize| {
                i32::from(if way[axis] > 0 { record.max[axis] } else { record.min[axis] })
            };
            let room = |axis: usize| (edge(axis) - from[axis]) * way[axis].signum();
            let leaves = |axis: usize| room(axis) < way[axis].abs();
            let [mut first, second] = [0, 1].map(leaves);
            if !first && !second {
                return (Place { at: to.map(metres), region }, crossed);
            }
            first &= !second || room(0) * way[1].abs() <= room(1) * way[0].abs();
            let (axis, other) = (usize::from(!first), usize::from(first));
            let along = from[other] + room(axis) * way[other] / way[axis].abs();
            let along = along.clamp(record.min[other].into(), record.max[other].into());
            let side = |axis: usize| axis as u8 | u8::from(way[axis] > 0) << 1;
            // A line through the very corner may go on by either side.
            let by_corner = || {
                (leaves(other) && along.abs_diff(edge(other)) <= 1)
                    .then(|| self.way_out(record, side(other), metres(edge(axis)), Fixed::ZERO))?
            };
            match self.way_out(record, side(axis), metres(along), metres(1)).or_else(by_corner) {
                Some(next) => region = next,
                None => {
                    let at = if first { [edge(0), along] } else { [along, edge(1)] };
                    return (Place { at: at.map(metres), region }, crossed);
                }
            }
        }
    }
}
