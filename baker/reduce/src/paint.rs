//! Choosing what covers each facet, by the pixels that it shows in many views.

use glam::{UVec2, Vec2, Vec3, Vec3A};

use crate::atlas::Atlas;
use crate::mesh::{Facet, Mesh};
use crate::texture::{Wrap, mix_uvs};
use crate::view::{self, Poses};
use crate::{Corner, Face, Light, Model, Paint, Reduced, ReducedFace, raster, wedges};

const VIEWS: usize = 48;
/// About what a model covers when it fills the height of the screen.
const PIXELS_IN_VIEW: f32 = 14_000.0;
/// The difference in a channel that is about to show.
const VISIBLE: f32 = 0.09;
/// A facet is tried with a baked texture if this share of its pixels are wrong without one,
const LEAST_WRONG: f32 = 0.004;
/// and this many more, since a textured face costs more to draw,
const LEAST_PIXELS: f32 = 8.0;
/// and the texture is kept if it puts this share of the model's pixels right.
const LEAST_GAIN: f32 = 0.002;
/// A texture of half the size is taken if it has only this share more wrong pixels.
const SLACK: f32 = 0.02;
/// An atlas of colours is worth its memory while this share of the facets are intact.
const LEAST_INTACT: f32 = 0.5;
/// Baked shading brightens or darkens a texel by at most this factor.
const MOST_SHADING: f32 = 3.0;

/// A pixel of a facet.
pub(crate) struct Sample {
    pub weights: Vec3A,
    /// The unlit colour that would make it look like the source's pixel.
    pub color: Vec3A,
}

impl Sample {
    /// About how likely it is to look wrong in a colour.
    pub(crate) fn cost(&self, color: Vec3A) -> f32 {
        let error = ((self.color - color).abs().max_element() / VISIBLE).powi(3);
        error / (error + 1.0)
    }
}

pub(crate) fn painted(model: &Model, mut mesh: Mesh, light: &Light, texels: u32) -> Reduced {
    wedges::join(&mut mesh);
    let intact = mesh.facets.iter().filter(|facet| facet.is_intact).count();
    let keeps_atlas = intact as f32 >= LEAST_INTACT * mesh.count() as f32;
    let unbaked = mesh.facets.iter().map(|facet| unbaked(model, &mesh, facet, keeps_atlas));
    let mut faces = Vec::from_iter(unbaked);
    if intact == mesh.count() {
        return Reduced { faces, texture: None };
    }
    let (samples, scale) = samples(model, &mesh, &faces, light);
    let cost = |(face, samples): (&ReducedFace, &Vec<Sample>)| {
        let source = model.faces[face.source];
        let texture = source.texture.filter(|_| face.paint == Paint::Source);
        let face = Face { corners: face.corners, texture, ..source };
        samples.iter().map(|it| it.cost(model.albedo(&face, it.weights))).sum()
    };
    let costs: Vec<f32> = faces.iter().zip(&samples).map(cost).collect();
    let Some(atlas) = best_atlas(&mesh, &samples, &costs, scale, texels) else {
        return Reduced { faces, texture: None };
    };
    for (face, places) in faces.iter_mut().zip(&atlas.places) {
        let Some(places) = *places else { continue };
        face.paint = Paint::Baked;
        for (corner, place) in face.corners.iter_mut().zip(places) {
            (corner.uv, corner.color) = (place / atlas.size.as_vec2(), Vec3::ONE);
        }
    }
    Reduced { faces, texture: Some((atlas.size, atlas.pixels())) }
}

/// The smallest texture that does about as well as any, for the facets that gain by one. `costs` are
/// those of the facets without it.
fn best_atlas(
    mesh: &Mesh,
    samples: &[Vec<Sample>],
    costs: &[f32],
    scale: f32,
    texels: u32,
) -> Option<Atlas> {
    let gains = |atlas: &Atlas| {
        let gain = |id: usize| {
            let places = atlas.places[id]?;
            let baked =
                samples[id].iter().map(|it| it.cost(atlas.color(mix_uvs(places, it.weights))));
            Some(costs[id] - baked.sum::<f32>())
        };
        Vec::from_iter((0..costs.len()).map(|id| gain(id).unwrap_or(0.0)))
    };
    let worthwhile = |amounts: &[f32]| {
        Vec::from_iter(
            amounts
                .iter()
                .zip(samples)
                .map(|(&it, samples)| it > LEAST_PIXELS + LEAST_WRONG * samples.len() as f32),
        )
    };
    let chosen = worthwhile(&gains(&Atlas::new(mesh, &worthwhile(costs), samples, scale, texels)?));
    let tried = |texels: u32| {
        let atlas = Atlas::new(mesh, &chosen, samples, scale, texels)?;
        Some((gains(&atlas).iter().sum::<f32>(), atlas))
    };
    let (most_gain, mut best) = tried(texels)?;
    let slack = SLACK * (costs.iter().sum::<f32>() - most_gain);
    while let Some((gain, smaller)) = tried(best.size.element_product() / 2)
        && gain >= most_gain - slack
    {
        best = smaller;
    }
    let pixels: usize = samples.iter().map(Vec::len).sum();
    (most_gain > LEAST_GAIN * pixels as f32).then_some(best)
}

/// A facet with no new texture.
fn unbaked(model: &Model, mesh: &Mesh, facet: &Facet, keeps_atlas: bool) -> ReducedFace {
    let source = &model.faces[facet.source as usize];
    let is_detailed = facet.shades[0].is_detailed();
    let is_as_it_was = facet.is_intact && (is_detailed || keeps_atlas);
    let corners = [0, 1, 2].map(|index| {
        let (point, shade) = (mesh.point(facet.points[index]), facet.shades[index]);
        let (uv, color) = match source.texture.filter(|_| is_detailed) {
            _ if is_as_it_was => (source.corners[index].uv, source.corners[index].color),
            Some(texture) => {
                let texture = &model.textures[texture];
                (uv_within(shade.texel(), texture.size, texture.wrap), source.corners[index].color)
            }
            None => (Vec2::ZERO, shade.color().into()),
        };
        let (position, normal) = (point.position.into(), shade.normal.into());
        Corner { position, normal, uv, color, ..*model.corner(point.source) }
    });
    ReducedFace {
        corners,
        source: facet.source as usize,
        source_corners: facet.points.map(|point| mesh.point(point).source as usize),
        paint: if is_detailed || is_as_it_was { Paint::Source } else { Paint::Plain },
    }
}

/// A face that left a clamped texture would have to be cut at its edge.
fn uv_within(texel: Vec2, size: UVec2, wrap: [Wrap; 2]) -> Vec2 {
    let uv = texel / size.as_vec2();
    Vec2::select(wrap.map(|it| it == Wrap::Clamp).into(), uv.clamp(Vec2::ZERO, Vec2::ONE), uv)
}

/// By facet, and the pixels that a unit of the model has in them.
fn samples(
    model: &Model,
    mesh: &Mesh,
    faces: &[ReducedFace],
    light: &Light,
) -> (Vec<Vec<Sample>>, f32) {
    let source = Mesh::of(model);
    let poses = Poses::of(model, &source);
    let scale = view::scale_to_cover(&source, &poses, PIXELS_IN_VIEW);
    // The console lights the corners, from the front and from behind.
    let lit = |corners: &[Corner; 3]| {
        [1.0, -1.0].map(|side| corners.map(|it| light.on(side * it.normal)))
    };
    let source_lights = Vec::from_iter(
        source.facets.iter().map(|it| lit(&model.faces[it.source as usize].corners)),
    );
    let own_lights = Vec::from_iter(faces.iter().map(|face| lit(&face.corners)));
    let light_at = |lights: &[[[Vec3A; 3]; 2]], hit: &raster::Hit| {
        let [a, b, c] = lights[hit.facet as usize][usize::from(hit.facing < 0.0)];
        a * hit.weights.x + b * hit.weights.y + c * hit.weights.z
    };
    let mut samples = Vec::from_iter(faces.iter().map(|_| Vec::new()));
    for view in view::usual(&source, &poses, VIEWS, scale) {
        for hits in raster::draw(mesh, &view).into_iter().zip(raster::draw(&source, &view)) {
            let (Some(own), Some(wanted)) = hits else { continue };
            let face = &model.faces[source.facet(wanted.facet).source as usize];
            let shading = light_at(&source_lights, &wanted) / light_at(&own_lights, &own);
            let shading =
                shading.clamp(Vec3A::splat(MOST_SHADING.recip()), Vec3A::splat(MOST_SHADING));
            let color = (model.albedo(face, wanted.weights) * shading).min(Vec3A::ONE);
            samples[own.facet as usize].push(Sample { weights: own.weights, color });
        }
    }
    (samples, scale)
}

impl Light {
    /// Never quite dark, so that it can be divided by.
    fn on(&self, normal: Vec3) -> Vec3A {
        let lit = |&(towards, color): &(Vec3, Vec3)| color * normal.dot(towards).max(0.0);
        (self.ambient + self.beams.iter().map(lit).sum::<Vec3>() + 0.01).into()
    }
}
