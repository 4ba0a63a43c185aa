//! Triangles that share their points, and the edits that can be made to them.

use std::collections::HashMap;

use glam::{Vec2, Vec3A, Vec4, Vec4Swizzles};
use serde::{Deserialize, Serialize};

use crate::sides::Sides;
use crate::{Face, Model};

/// The difference of colour, and the slip in texels, that are about to show. Dividing by a power
/// of two and multiplying again changes nothing.
const VISIBLE_COLOR: f32 = 0.125;
const VISIBLE_TEXELS: f32 = 1.0;
/// So far apart that no look of one texture is near that of another.
const TEXTURE_SPACING: f32 = 100.0;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Point {
    pub position: Vec3A,
    pub bone: u32,
    /// As [`Corner::sway`](crate::Corner::sway).
    pub sway: Vec3A,
    /// The source's corner that it stands for.
    pub source: u32,
    /// A bit for each of the [`Sides`] that it must stay on.
    pub sides: u8,
    /// It stays as it is, for as long as any other point can go.
    pub is_pinned: bool,
}

/// What the colour of a corner comes from.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Shade {
    pub normal: Vec3A,
    /// A colour with a W of zero or, on a texture with detail, a place in the texture that W stands
    /// for. A difference of one is about to show.
    pub look: Vec4,
}

impl Shade {
    #[inline]
    pub(crate) fn mix([a, b, c]: &[Self; 3], weights: Vec3A) -> Self {
        Self {
            normal: a.normal * weights.x + b.normal * weights.y + c.normal * weights.z,
            look: a.look * weights.x + b.look * weights.y + c.look * weights.z,
        }
    }

    pub(crate) fn is_detailed(&self) -> bool {
        self.look.w > TEXTURE_SPACING / 2.0
    }

    pub(crate) fn color(&self) -> Vec3A {
        (Vec3A::from_vec4(self.look) * VISIBLE_COLOR).clamp(Vec3A::ZERO, Vec3A::ONE)
    }

    pub(crate) fn texel(&self) -> Vec2 {
        self.look.xy() * VISIBLE_TEXELS
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Facet {
    pub points: [u32; 3],
    pub shades: [Shade; 3],
    /// The source's face that it has grown from.
    pub source: u32,
    pub two_sided: bool,
    /// It is still just as that face was.
    pub is_intact: bool,
}

impl Facet {
    pub(crate) fn corner_at(&self, point: u32) -> Option<usize> {
        self.points.iter().position(|&it| it == point)
    }

    pub(crate) fn edges(&self) -> [[u32; 2]; 3] {
        let [a, b, c] = self.points;
        [[a, b], [b, c], [c, a]]
    }
}

/// Facets that take the place of others, with at most one point changed or added.
#[derive(Default)]
pub(crate) struct Edit {
    pub removed: Vec<u32>,
    pub added: Vec<Facet>,
    pub point: Option<(u32, Point)>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Mesh {
    pub points: Vec<Point>,
    /// Only those that [`Self::ids`] gives are in use.
    pub facets: Vec<Facet>,
    pub sides: Sides,
    is_used: Vec<bool>,
    unused: Vec<u32>,
    /// By point, the facets that have it.
    around: Vec<Vec<u32>>,
}

impl Mesh {
    /// Facets are in the order of the faces, without those that have no three points.
    pub(crate) fn of(model: &Model) -> Self {
        let sides = Sides::of(model);
        let (mut points, mut numbers) = (Vec::new(), HashMap::new());
        let mut number = |source: u32| {
            let corner = model.corner(source);
            let position = Vec3A::from(corner.position + 0.0);
            let key = (position.to_array().map(f32::to_bits), corner.bone, corner.shape_row);
            *numbers.entry(key).or_insert_with(|| {
                let (sway, sides) = (corner.sway.into(), sides.touching(position));
                points.push(Point {
                    position,
                    bone: corner.bone,
                    sway,
                    source,
                    sides,
                    is_pinned: false,
                });
                points.len() as u32 - 1
            })
        };
        let facet = |((source, face), is_detailed): ((u32, &Face), bool)| Facet {
            points: [0, 1, 2].map(|corner| number(3 * source + corner)),
            shades: shades(model, face, is_detailed),
            source,
            two_sided: face.two_sided,
            is_intact: true,
        };
        let facets = (0..).zip(&model.faces).zip(detailed(model)).map(facet);
        let facets = Vec::from_iter(facets.filter(|it| it.edges().iter().all(|[a, b]| a != b)));
        Self::new(points, facets, sides)
    }

    fn new(points: Vec<Point>, facets: Vec<Facet>, sides: Sides) -> Self {
        let mut around = vec![Vec::new(); points.len()];
        for (id, facet) in (0..).zip(&facets) {
            facet.points.iter().for_each(|&point| around[point as usize].push(id));
        }
        Self { points, is_used: vec![true; facets.len()], facets, sides, unused: vec![], around }
    }

    /// The facets in use that are `kept`, and their points, all numbered anew.
    pub(crate) fn only(&self, kept: &[bool]) -> Self {
        let (mut points, mut numbers) = (Vec::new(), vec![None; self.points.len()]);
        let mut number = |point: u32| {
            *numbers[point as usize].get_or_insert_with(|| {
                points.push(self.points[point as usize]);
                points.len() as u32 - 1
            })
        };
        let facets = self.ids().filter(|&id| kept[id as usize]).map(|id| *self.facet(id));
        let facets = facets.map(|it| Facet { points: it.points.map(&mut number), ..it }).collect();
        Self::new(points, facets, self.sides)
    }

    /// Pins the points that shape keys move, if their facets are about half of `triangles` or fewer.
    /// A mouth that is shut in the stored pose shows in too few pixels to be kept on its merits.
    pub(crate) fn pin_keyed_points(&mut self, triangles: usize) {
        let is_keyed = |point: &Point| point.sway != Vec3A::ZERO;
        if 4 * self.points.iter().filter(|it| is_keyed(it)).count() <= triangles {
            self.points.iter_mut().for_each(|it| it.is_pinned = is_keyed(it));
        }
    }

    pub(crate) fn has_pinned_end(&self, edge: [u32; 2]) -> bool {
        edge.iter().any(|&it| self.point(it).is_pinned)
    }

    pub(crate) fn compacted(&self) -> Self {
        self.only(&self.is_used)
    }

    /// By facet, whether any that it is joined to is `marked`.
    pub(crate) fn spread_over_parts(&self, marked: &[bool]) -> Vec<bool> {
        let mut reached = marked.to_vec();
        let mut waiting = Vec::from_iter(self.ids().filter(|&id| marked[id as usize]));
        let mut is_done = vec![false; self.points.len()];
        while let Some(id) = waiting.pop() {
            for point in self.facet(id).points {
                if !std::mem::replace(&mut is_done[point as usize], true) {
                    let is_new = |&it: &u32| !std::mem::replace(&mut reached[it as usize], true);
                    waiting.extend(self.around(point).iter().copied().filter(is_new));
                }
            }
        }
        reached
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = u32> {
        (0..).zip(&self.is_used).filter(|it| *it.1).map(|it| it.0)
    }

    pub(crate) fn count(&self) -> usize {
        self.facets.len() - self.unused.len()
    }

    pub(crate) fn facet(&self, id: u32) -> &Facet {
        &self.facets[id as usize]
    }

    pub(crate) fn point(&self, point: u32) -> Point {
        self.points[point as usize]
    }

    pub(crate) fn around(&self, point: u32) -> &[u32] {
        &self.around[point as usize]
    }

    /// The facets that have both points.
    pub(crate) fn beside(&self, [a, b]: [u32; 2]) -> impl Iterator<Item = u32> {
        self.around(a).iter().copied().filter(move |&id| self.facet(id).points.contains(&b))
    }

    pub(crate) fn neighbours(&self, point: u32) -> Vec<u32> {
        let mut all =
            Vec::from_iter(self.around(point).iter().flat_map(|&it| self.facet(it).points));
        all.sort_unstable();
        all.dedup();
        all.retain(|&it| it != point);
        all
    }

    /// Each once, with the lower point first.
    pub(crate) fn edges(&self) -> Vec<[u32; 2]> {
        let edges = self.ids().flat_map(|id| self.facet(id).edges());
        let mut edges = Vec::from_iter(edges.map(|[a, b]| [a.min(b), a.max(b)]));
        edges.sort_unstable();
        edges.dedup();
        edges
    }

    pub(crate) fn positions(&self, facet: &Facet) -> [Vec3A; 3] {
        facet.points.map(|point| self.points[point as usize].position)
    }

    /// A facet's points as they would be after `edit`.
    pub(crate) fn points_after(&self, facet: &Facet, edit: &Edit) -> [Point; 3] {
        facet.points.map(|point| match edit.point {
            Some((changed, new)) if changed == point => new,
            _ => self.point(point),
        })
    }

    /// Makes two points one. If they are the same point, it only changes.
    pub(crate) fn merging(&self, [kept, lost]: [u32; 2], mut point: Point) -> Edit {
        point.position = self.sides.confined(point);
        let mut removed = self.around(kept).to_vec();
        removed.extend(self.around(lost).iter().filter(|it| !self.around(kept).contains(it)));
        let stretched = |&id: &u32| {
            let mut facet = *self.facet(id);
            let corner = match (facet.corner_at(kept), facet.corner_at(lost)) {
                (Some(one), Some(other)) if one != other => return None,
                (one, other) => one.or(other)?,
            };
            let old = self.point(facet.points[corner]);
            if (old.position, old.source) != (point.position, point.source) {
                facet.is_intact = false;
                // A texture stays where it is as the corner slides over it.
                if facet.shades[corner].is_detailed()
                    && let Some(weights) = weights_at(self.positions(&facet), point.position)
                {
                    let look = &mut Shade::mix(&facet.shades, weights).look;
                    facet.shades[corner].look = look.with_w(facet.shades[corner].look.w);
                }
            }
            facet.points[corner] = kept;
            Some(facet)
        };
        let added = removed.iter().filter_map(stretched).collect();
        Edit { removed, added, point: Some((kept, point)) }
    }

    /// Gives the ids of the added facets.
    pub(crate) fn apply(&mut self, edit: Edit) -> Vec<u32> {
        match edit.point {
            Some((index, point)) if index as usize == self.points.len() => {
                self.points.push(point);
                self.around.push(Vec::new());
            }
            Some((index, point)) => self.points[index as usize] = point,
            None => {}
        }
        for id in edit.removed {
            for point in self.facet(id).points {
                self.around[point as usize].retain(|&it| it != id);
            }
            self.is_used[id as usize] = false;
            self.unused.push(id);
        }
        let add = |facet: Facet| {
            let id = self.unused.pop().unwrap_or_else(|| {
                self.facets.push(facet);
                self.is_used.push(true);
                self.facets.len() as u32 - 1
            });
            (self.facets[id as usize], self.is_used[id as usize]) = (facet, true);
            facet.points.iter().for_each(|&point| self.around[point as usize].push(id));
            id
        };
        edit.added.into_iter().map(add).collect()
    }
}

/// The normal times the area.
pub(crate) fn area([a, b, c]: [Vec3A; 3]) -> Vec3A {
    (b - a).cross(c - a) / 2.0
}

/// The barycentric weights of a point in a triangle's plane, unless it is far outside.
pub(crate) fn weights_at([a, b, c]: [Vec3A; 3], point: Vec3A) -> Option<Vec3A> {
    let whole = area([a, b, c]);
    let parts = [[point, b, c], [a, point, c], [a, b, point]].map(|it| area(it).dot(whole));
    Some(Vec3A::from(parts) / whole.length_squared()).filter(|it| it.abs().element_sum() < 16.0)
}

fn shades(model: &Model, face: &Face, is_detailed: bool) -> [Shade; 3] {
    let colors = model.corner_albedos(face);
    [0, 1, 2].map(|index| {
        let corner = &face.corners[index];
        let look = match face.texture.filter(|_| is_detailed) {
            Some(texture) => (corner.uv * model.textures[texture].size.as_vec2() / VISIBLE_TEXELS)
                .extend(0.0)
                .extend(TEXTURE_SPACING * (texture + 1) as f32),
            None => (colors[index] / VISIBLE_COLOR).extend(0.0),
        };
        Shade { normal: corner.normal.into(), look }
    })
}

/// By face, whether its texture counts as a picture, where otherwise it is an atlas of colours.
fn detailed(model: &Model) -> Vec<bool> {
    const LEAST_SHARE: f32 = 0.02;
    let mut areas = vec![(0.0, 0.0); model.textures.len()];
    for face in &model.faces {
        let Some(texture) = face.texture else { continue };
        let area = area(face.corners.map(|corner| corner.position.into())).length();
        areas[texture].0 += area * f32::from(model.textures[texture].has_detail(face.uvs()));
        areas[texture].1 += area;
    }
    let is_picture = |texture: usize| areas[texture].0 > LEAST_SHARE * areas[texture].1;
    model.faces.iter().map(|face| face.texture.is_some_and(is_picture)).collect()
}
