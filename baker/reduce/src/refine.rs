//! Bringing a mesh to its budget, and making the most of that (after Lindstrom and Turk's
//! image-driven mesh optimisation).

use glam::Vec3A;

use crate::collapse::{Costs, collapse};
use crate::judge::Judge;
use crate::mesh::{Edit, Facet, Mesh, Point, Shade, area};
use crate::view::direction;
use crate::{Source, scattered};

/// Each stage leaves this share of the facets, until the budget is met.
const STAGE_SHARE: f32 = 0.7;
/// A mesh that keeps more than this share of its facets needs no rough pictures. Its few
/// changes are told apart by only a few pixels, so it gets this many.
const SLIGHT_SHARE: f32 = 0.8;
const SLIGHT_PIXELS: f32 = 300_000.0;
/// The model's pixels in all the rough pictures, and in the fine ones: for each triangle, and in all.
const ROUGH_PIXELS: f32 = 100.0;
const LEAST_ROUGH_PIXELS: f32 = 15_000.0;
const FINE_PIXELS: f32 = 300.0;
const LEAST_FINE_PIXELS: f32 = 100_000.0;
const MOST_PIXELS: f32 = 400_000.0;
/// The pixels that are drawn in each to improve a mesh that meets its budget, at the usual effort.
const ROUGH_WORK: f32 = 6e6;
const FINE_WORK: f32 = 4e6;
/// A round may leave the mesh this many times as bad as the best, and still be built on.
const MOST_SETBACK: f32 = 1.15;
const MOST_ROUNDS: usize = 200;
/// Each round moves this share of the facets to where the pictures are worst.
const MOVED_SHARE: f32 = 0.2;
/// In pixels. A smaller gain is chance, and not worth the loss of an intact facet.
const LEAST_GAIN: f32 = 0.3;
/// How many directions a point tries in a round.
const DIRECTIONS: usize = 4;

/// The best mesh found with at most `triangles`. Small pictures find its structure quickly, and
/// then larger ones, drawn as the console would, settle its points.
pub(crate) fn refined(source: &Source, mut mesh: Mesh, triangles: usize, effort: f32) -> Mesh {
    let is_slight = triangles as f32 > SLIGHT_SHARE * mesh.count() as f32;
    let rough = ((ROUGH_PIXELS * triangles as f32).max(LEAST_ROUGH_PIXELS), false, ROUGH_WORK);
    let fine =
        ((FINE_PIXELS * triangles as f32).clamp(LEAST_FINE_PIXELS, MOST_PIXELS), true, FINE_WORK);
    let stages = if is_slight {
        vec![(SLIGHT_PIXELS.max(fine.0), true, FINE_WORK)]
    } else {
        vec![rough, fine]
    };
    for (pixels, snaps, work) in stages {
        let judge = Judge::new(source, mesh, pixels * effort.sqrt(), snaps);
        let mut search = Search { judge, source, costs: Costs::new(), tries: 0 };
        search.meet(triangles);
        mesh = search.best_within(triangles, (work * effort) as u64);
    }
    mesh
}

struct Search<'a> {
    judge: Judge,
    source: &'a Source<'a>,
    costs: Costs,
    /// How many directions have been tried, so that the next is a new one.
    tries: usize,
}

impl Search<'_> {
    fn meet(&mut self, triangles: usize) {
        while self.judge.mesh.count() > triangles {
            let count = triangles.max((self.judge.mesh.count() as f32 * STAGE_SHARE) as usize);
            if count == triangles {
                collapse(&mut self.judge, &mut self.costs, triangles + triangles / 4);
                self.drop_hidden();
            }
            collapse(&mut self.judge, &mut self.costs, count);
            if (triangles + 1..2 * triangles).contains(&count) {
                self.improve();
            }
        }
    }

    /// Goes on in rounds, each of which moves some facets to where the pictures are worst.
    fn best_within(&mut self, triangles: usize, work: u64) -> Mesh {
        let end = self.judge.work + work;
        self.improve();
        let mut best = (self.judge.costs().0, self.judge.mesh.clone());
        for round in 0..MOST_ROUNDS {
            if self.judge.work >= end || best.0 < LEAST_GAIN {
                break;
            }
            if round % 8 == 1 {
                self.drop_hidden();
            }
            self.split_worst(triangles + ((triangles as f32 * MOVED_SHARE) as usize).max(4));
            collapse(&mut self.judge, &mut self.costs, triangles);
            self.improve();
            let cost = self.judge.costs().0;
            if cost < best.0 {
                best = (cost, self.judge.mesh.clone());
            } else if cost > MOST_SETBACK * best.0 {
                self.judge.start_over(best.1.clone());
                self.costs.clear();
            }
        }
        best.1.compacted()
    }

    fn drop_hidden(&mut self) {
        let seen = self.source.lookout.seen(self.source.model, &self.judge.mesh);
        let removed = Vec::from_iter(self.judge.mesh.ids().filter(|&id| !seen[id as usize]));
        if removed.len() < self.judge.mesh.count() {
            self.judge.apply(Edit { removed, ..Edit::default() });
        }
    }

    fn improve(&mut self) {
        for edge in self.judge.mesh.edges() {
            self.flip(edge);
        }
        for point in 0..self.judge.mesh.points.len() as u32 {
            let mesh = &self.judge.mesh;
            if mesh.around(point).iter().any(|&id| !mesh.facet(id).is_intact) {
                self.nudge(point);
            }
        }
    }

    /// Moves a point, or gives it to another bone, for as long as that helps.
    fn nudge(&mut self, index: u32) {
        let mesh = &self.judge.mesh;
        let (mut point, ring) = (mesh.point(index), mesh.around(index).to_vec());
        if point.is_pinned {
            return;
        }
        let neighbours =
            Vec::from_iter(mesh.neighbours(index).into_iter().map(|it| mesh.point(it)));
        let outward: Vec3A = ring.iter().map(|&id| area(mesh.positions(mesh.facet(id)))).sum();
        let before = self.judge.lift(&ring);
        let (mut score, mut best) = (before, None);
        let mut attempt = |judge: &mut Judge, point: Point| {
            let edit = judge.mesh.merging([index; 2], point);
            let Some(better) = judge.score(&edit, Some(&score)) else { return false };
            (score, best) = (better, Some(edit));
            true
        };
        let home =
            Point { position: self.source.model.corner(point.source).position.into(), ..point };
        if home.position != point.position && attempt(&mut self.judge, home) {
            point = home;
        }
        let mut bones = vec![point.bone];
        for other in &neighbours {
            let adopted = Point { position: point.position, sides: point.sides, ..*other };
            if !other.is_pinned && !bones.contains(&other.bone) {
                bones.push(other.bone);
                point = if attempt(&mut self.judge, adopted) { adopted } else { point };
            }
        }
        for turn in 0..DIRECTIONS {
            self.tries += 1;
            let (chance, other_chance) =
                (scattered(self.tries), scattered(self.tries / DIRECTIONS + turn));
            // Along an edge, a point keeps the planes on both sides of that.
            let way = match turn {
                0 => outward,
                1 => direction(chance.x, 2.0 * chance.y - 1.0),
                _ => {
                    let other = (chance.x * neighbours.len() as f32) as usize % neighbours.len();
                    neighbours[other].position - point.position
                }
            };
            let step =
                way.normalize_or_zero() * self.judge.pixel * (3.0 * other_chance.y - 2.0).exp2();
            for mut step in [step, -step] {
                let start = point.position;
                loop {
                    let moved = Point { position: point.position + step, ..point };
                    if !attempt(&mut self.judge, moved) {
                        break;
                    }
                    (point, step) = (moved, 1.5 * step);
                }
                if point.position != start {
                    break;
                }
            }
        }
        if let Some(edit) = best.filter(|_| score.total() < before.total() - LEAST_GAIN) {
            self.judge.apply(edit);
        }
    }

    /// Joins the two facets of an edge across their other diagonal, if that helps.
    fn flip(&mut self, [a, b]: [u32; 2]) {
        let mesh = &self.judge.mesh;
        let removed = Vec::from_iter(mesh.beside([a, b]));
        let [one, other] = removed[..] else { return };
        let [one, other] = [one, other].map(|id| *mesh.facet(id));
        let apex = |facet: &Facet| facet.points.iter().position(|it| ![a, b].contains(it));
        let (Some(one_apex), Some(other_apex)) = (apex(&one), apex(&other)) else { return };
        let across = [one.points[one_apex], other.points[other_apex]];
        let is_oriented = one.points[(one_apex + 1) % 3] == other.points[(other_apex + 2) % 3];
        let is_new = across[0] != across[1] && mesh.beside(across).next().is_none();
        if !is_oriented
            || !is_new
            || mesh.has_pinned_end([a, b])
            || one.is_intact && other.is_intact
        {
            return;
        }
        let turned = |mut facet: Facet, apex: usize, far: &Facet, far_apex: usize| {
            let (corner, shade) = ((apex + 2) % 3, far.shades[far_apex]);
            facet.points[corner] = far.points[far_apex];
            if shade.look.w == facet.shades[corner].look.w {
                facet.shades[corner] = shade;
            }
            Facet { is_intact: false, ..facet }
        };
        let added = vec![
            turned(one, one_apex, &other, other_apex),
            turned(other, other_apex, &one, one_apex),
        ];
        let before = self.judge.lift(&removed);
        let mut edit = Edit { removed, added, point: None };
        self.judge.refit(&mut edit);
        let score = self.judge.score(&edit, Some(&before));
        if score.is_some_and(|it| it.total() < before.total() - LEAST_GAIN) {
            self.judge.apply(edit);
        }
    }

    /// Splits edges of the facets that cost most, until there are `count` facets.
    fn split_worst(&mut self, count: usize) {
        let (_, costs) = self.judge.costs();
        let mesh = &self.judge.mesh;
        let mut edges = Vec::new();
        for edge in mesh.edges().into_iter().filter(|&it| !mesh.has_pinned_end(it)) {
            self.tries += 1;
            let [a, b] = edge.map(|it| mesh.point(it).position);
            let cost: f32 = mesh.beside(edge).map(|id| costs[id as usize]).sum();
            // Chance gives other edges their turn in later rounds.
            edges.push((cost * a.distance(b).sqrt() * scattered(self.tries).x, edge));
        }
        edges.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (_, edge) in edges {
            if self.judge.mesh.count() >= count {
                break;
            }
            self.tries += 1;
            let index = self.judge.mesh.points.len() as u32;
            self.judge.apply(splitting(
                &self.judge.mesh,
                edge,
                0.2 + 0.6 * scattered(self.tries).y,
            ));
            self.nudge(index);
            self.nudge(index);
        }
    }
}

/// Adds a point at a `share` of the way along an edge.
fn splitting(mesh: &Mesh, edge: [u32; 2], share: f32) -> Edit {
    let ([a, b], index) = (edge.map(|it| mesh.point(it)), mesh.points.len() as u32);
    let (position, sides) = (a.position.lerp(b.position, share), a.sides & b.sides);
    let point = Point { position, sides, ..if share < 0.5 { a } else { b } };
    let removed = Vec::from_iter(mesh.beside(edge));
    let halves = |&id: &u32| {
        let whole = *mesh.facet(id);
        let corners = edge.map(|end| whole.corner_at(end).unwrap_or_default());
        let weights = Vec3A::AXES[corners[0]].lerp(Vec3A::AXES[corners[1]], share);
        let mut shade = Shade::mix(&whole.shades, weights);
        shade.look.w = whole.shades[0].look.w;
        corners.map(|corner| {
            let mut half = Facet { is_intact: false, ..whole };
            (half.points[corner], half.shades[corner]) = (index, shade);
            half
        })
    };
    Edit { added: removed.iter().flat_map(halves).collect(), removed, point: Some((index, point)) }
}
