//! One surface, from its colliders to its records.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Range, RangeInclusive};

use glam::{Affine3A, IVec2, Quat, Vec2, Vec3, Vec3Swizzles};
use greybox_navigation::records::{Link, NavigationSections, Region, Surface};
use greybox_pack::limits;
use serde::Serialize;

use super::cells::Cells;
use super::columns::{Cutter, Grid, Span};
use super::fields::{Ground, NavMeshSurface};
use super::regions::{self, Rectangle};
use super::{Role, Source};
use crate::diagnostic::{Diagnostic, Diagnostics, Spanned};
use crate::scene::hierarchy::Entry;
use crate::storage::Growing;
use crate::{Cache, fixed};

/// Metres, so that a coordinate has 15 bits.
const WIDEST: f32 = 500.0;
/// As seen from above.
const MOST_CELLS: i32 = 1 << 20;
const FEWER_CELLS: &str = "raise \"cell_size\", or give it a smaller \"size\"";
/// Square metres. A smaller island, such as the top of a crate, is left out with no warning.
const SMALLEST_ISLAND: f32 = 2.0;
/// As the least Y of a normal: no face is so upright.
const NEVER_GROUND: f32 = 2.0;
/// As on the console: a point this near the surface counts as on it.
pub(crate) const SNAP: f32 = 1.0;

pub(crate) struct Plan<'a> {
    pub entry: &'a Entry<'a>,
    pub settings: &'a Spanned<NavMeshSurface>,
    grid: Grid,
    rectangles: Vec<Rectangle>,
}

impl<'a> Plan<'a> {
    pub(crate) fn new(
        entry: &'a Entry<'a>,
        settings: &'a Spanned<NavMeshSurface>,
        sources: &[Source],
        cache: &Cache,
    ) -> Result<Self, Diagnostic> {
        let fail =
            |message: &str, cure: &str| Diagnostic::error(message).at(&settings.span).cure(cure);
        let (grid, heights) =
            lay_out(entry, settings, sources).map_err(|(message, cure)| fail(&message, cure))?;
        let input = Input { grid, heights, settings, sources };
        let rectangles = cache
            .step("navigation surface", &input, rectangles)
            .map_err(|message| fail(&message, FEWER_CELLS))?;
        if rectangles.is_empty() {
            return Err(fail(
                "the surface has nowhere to stand",
                "give the ground a static collider that is wider than the agents",
            ));
        }
        Ok(Self { entry, settings, grid, rectangles })
    }

    /// The nearest rectangle within [`SNAP`], the ground's height there, and the level way to it.
    pub(crate) fn find(&self, point: Vec3) -> Option<(usize, f32, f32)> {
        let at = self.grid.to_surface.transform_point3(point).xz() / self.grid.cell;
        let found = self.rectangles.iter().enumerate().map(|(index, it)| {
            let within = at.clamp(it.min.as_vec2(), it.max.as_vec2());
            (
                index,
                it.height + it.slope.dot(within - it.min.as_vec2()),
                within.distance(at) * self.grid.cell,
            )
        });
        let distance = |&(_, height, level): &(usize, f32, f32)| {
            level + (height - point.y).max(point.y - height - self.headroom()).max(0.0)
        };
        found.filter(|it| distance(it) <= SNAP).min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    fn headroom(&self) -> f32 {
        0.75 * self.settings.agent_height
    }

    /// Which rectangles to keep, given those that agents stand on. With no agent, the largest island
    /// counts as lived on.
    fn inhabited(&self, homes: &[usize], diagnostics: &mut Diagnostics) -> Vec<bool> {
        let (islands, mut areas) =
            (regions::islands(&self.rectangles), BTreeMap::<usize, f32>::new());
        for (it, &island) in self.rectangles.iter().zip(&islands) {
            *areas.entry(island).or_default() +=
                (it.max - it.min).element_product() as f32 * self.grid.cell.powi(2);
        }
        let largest = |areas: &BTreeMap<usize, f32>| {
            areas.iter().max_by(|a, b| a.1.total_cmp(b.1)).map(|it| (*it.0, *it.1))
        };
        let mut lived_on: BTreeSet<_> = homes.iter().map(|&home| islands[home]).collect();
        lived_on.extend(largest(&areas).filter(|_| homes.is_empty()).map(|it| it.0));
        areas.retain(|island, &mut area| {
            !lived_on.contains(island) && area >= SMALLEST_ISLAND && !self.settings.prune_islands
        });
        if let Some((island, area)) = largest(&areas) {
            let it = &self.rectangles[island];
            let middle =
                ((it.min + it.max).as_vec2() / 2.0 * self.grid.cell).extend(it.height).xzy();
            let message = format!(
                "the surface has islands that no agent can reach: {} in all, the largest of {area:.0} m² at {:.1}",
                areas.len(),
                self.grid.to_surface.inverse().transform_point3(middle)
            );
            let cure = "join them with stairs or a walk_off, mark them as obstacles, or set \"prune_islands\"";
            diagnostics.push(Diagnostic::warning(message).at(&self.settings.span).cure(cure));
        }
        islands
            .iter()
            .map(|island| lived_on.contains(island) || areas.contains_key(island))
            .collect()
    }

    pub(crate) fn write(
        &self,
        homes: &[usize],
        sections: &mut NavigationSections<Growing>,
        diagnostics: &mut Diagnostics,
    ) {
        let kept = self.inhabited(homes, diagnostics);
        let first = sections.nav_regions.len();
        let numbers: Vec<_> = kept
            .iter()
            .scan(first, |next, &is_kept| {
                Some(std::mem::replace(next, *next + usize::from(is_kept)))
            })
            .collect();
        let coordinate = |cells: i32| (cells as f32 * self.grid.cell * 64.0).round() as i16;
        for (it, _) in self.rectangles.iter().zip(kept).filter(|it| it.1) {
            let first_link = sections.nav_links.len();
            sections.nav_links.extend(it.ways_out.iter().map(|way| {
                Link {
                    to: numbers[way.to] as u16,
                    side: way.side as u8,
                    door: self.rectangles[way.to]
                        .door
                        .filter(|&door| Some(door) != it.door)
                        .unwrap_or(Link::NO_DOOR),
                    span: way.span.map(coordinate),
                    edges: way.edges.map(coordinate),
                }
            }));
            sections.nav_regions.push(Region {
                min: it.min.to_array().map(coordinate),
                max: it.max.to_array().map(coordinate),
                links: fixed::run_from(first_link, &sections.nav_links),
                height: fixed::number(it.height),
                slope: (it.slope / self.grid.cell).to_array().map(fixed::number),
            });
        }
        let extent = self.grid.size.to_array().map(coordinate);
        let room = limits::RECORDS.saturating_sub(sections.nav_members.len());
        let bucket_bits = bucket_bits(extent, &sections.nav_regions[first..], room);
        let buckets = extent.map(|it| (it >> bucket_bits) as u16 + 1);
        let (to_world, first_bucket) =
            (self.grid.to_surface.inverse(), sections.nav_buckets.len() as u32);
        let mut members = vec![Vec::new(); usize::from(buckets[0]) * usize::from(buckets[1])];
        for (index, it) in sections.nav_regions.iter().enumerate().skip(first) {
            let [across, down] = buckets_under(it, bucket_bits);
            for (x, z) in down.flat_map(|z| across.clone().map(move |x| (x, z))) {
                members[z * usize::from(buckets[0]) + x].push(index as u32);
            }
        }
        for bucket in members {
            let first_member = sections.nav_members.len();
            sections.nav_members.extend(bucket);
            sections.nav_buckets.push(fixed::run_from(first_member, &sections.nav_members));
        }
        let [cosine, _, sine] = fixed::direction(to_world.matrix3.x_axis.into()).0;
        sections.nav_surfaces.push(Surface {
            object: self.entry.id,
            bucket_bits: bucket_bits as u16,
            buckets,
            first_bucket,
            origin: to_world.translation.xz().to_array().map(fixed::number),
            across: [cosine, sine],
            headroom: fixed::number(self.headroom()),
        });
    }
}

/// A bucket is two metres wide, or more if that would make over 64 to a side, or more than `room`
/// entries in all the buckets' lists.
fn bucket_bits(extent: [i16; 2], regions: &[Region], room: usize) -> u32 {
    /// One bucket then covers any surface.
    const MOST_BITS: u32 = 15;
    let least = (extent[0].max(extent[1]) / 64).checked_ilog2().map_or(0, |bits| bits + 1).max(7);
    let entries = |bits| {
        let under = regions.iter().map(|it| buckets_under(it, bits));
        under.map(|[across, down]| across.count() * down.count()).sum::<usize>()
    };
    (least..MOST_BITS).find(|&bits| entries(bits) <= room).unwrap_or(MOST_BITS)
}

fn buckets_under(region: &Region, bits: u32) -> [RangeInclusive<usize>; 2] {
    [0, 1].map(|axis| (region.min[axis] >> bits) as usize..=(region.max[axis] >> bits) as usize)
}

#[derive(Serialize)]
struct Input<'a> {
    grid: Grid,
    /// What the grid covers.
    heights: Range<f32>,
    settings: &'a NavMeshSurface,
    sources: &'a [Source<'a>],
}

/// Where an agent can stand. An error is a message.
fn rectangles(
    &Input { grid, ref heights, settings, sources }: &Input,
) -> Result<Vec<Rectangle>, String> {
    let (markers, solids): (Vec<_>, Vec<_>) =
        sources.iter().partition(|it| matches!(it.role, Role::WalkOff | Role::Door(_)));
    let upright = settings.max_slope.to_radians().cos() - 1e-4;
    let with_upright = solids.iter().map(|&&Source { solid, role }| {
        let stands =
            role != Role::Obstacle && (role != Role::Plain || settings.ground == Ground::All);
        (solid, if stands { upright } else { NEVER_GROUND })
    });
    let cutter = Cutter::new(grid, with_upright);
    let cut_row = move |z, columns: &mut [Vec<Span>]| {
        cutter.cut_row(z, &mut |solid, x, span| match solids[solid].role {
            Role::Platform => {
                columns[x].extend(span.ground.map(|ground| Span { bottom: ground, ..span }))
            }
            _ => columns[x].push(span),
        })
    };
    let mut cells = Cells::new(cut_row, grid, heights.clone(), settings)?;
    mark(&mut cells, &markers);
    cells.keep_clear_of_edges();
    Ok(regions::merge(&cells, settings.cell_height))
}

/// Marks the cells under walk-offs and doors.
fn mark(cells: &mut Cells, markers: &[&Source]) {
    let cutter = Cutter::new(cells.grid, markers.iter().map(|it| (it.solid, NEVER_GROUND)));
    let mut under = vec![Vec::new(); markers.len()];
    for z in 0..cells.grid.size.y {
        cutter.cut_row(z as usize, &mut |marker, x, span| {
            under[marker].extend(cells.under(IVec2::new(x as i32, z), span))
        });
    }
    for (marker, under) in markers.iter().zip(under) {
        match marker.role {
            Role::Door(door) => cells.mark_door(&under, door),
            _ => cells.mark_walk_off(&under),
        }
    }
}

/// The grid, and the heights that it covers. An error is a message and a cure.
fn lay_out(
    entry: &Entry,
    settings: &NavMeshSurface,
    sources: &[Source],
) -> Result<(Grid, Range<f32>), (String, &'static str)> {
    let back = entry.axes().z_axis;
    let undo = Quat::from_rotation_y(-back.x.atan2(back.z));
    let (middle, cell) = (undo * entry.position(), settings.cell_size);
    let (min, max) = match settings.size {
        Some(size) => (middle - size / 2.0, middle + size / 2.0),
        None => {
            let boxes = sources.iter().map(|it| it.solid.bounds());
            let corners = boxes.flat_map(|it| {
                (0..8).map(move |bits| {
                    undo * Vec3::select(
                        glam::BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0),
                        it.min,
                        it.max,
                    )
                })
            });
            let (min, max) =
                corners.fold((middle, middle), |(min, max), it| (min.min(it), max.max(it)));
            // Cells line up with the object, as a level's walls are likely to.
            (middle + ((min - middle) / cell).floor() * cell - Vec3::Y, max + Vec3::Y)
        }
    };
    let extent: Vec2 = (max - min).xz();
    if extent.max_element() + cell > WIDEST {
        return Err((
            format!("the surface's size of {:.0} m is out of range", extent.max_element()),
            "give it a \"size\" of under 500 m",
        ));
    }
    let size = (extent / cell - 0.01).ceil().as_ivec2().max(IVec2::ONE);
    if size.element_product() > MOST_CELLS {
        return Err((
            format!(
                "the surface has {} by {} cells, and the most is {MOST_CELLS} in all",
                size.x, size.y
            ),
            FEWER_CELLS,
        ));
    }
    let to_surface = Affine3A::from_translation(-min.with_y(0.0)) * Affine3A::from_quat(undo);
    Ok((Grid { size, cell, to_surface }, min.y..max.y))
}
