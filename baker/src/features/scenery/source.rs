//! Models with their materials applied. Renderers that ask for the same share one.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use glam::{Vec2, Vec3};
use serde::Serialize;

use super::fields::{MeshRenderer, VertexColorMode};
use super::ground::UPWARD;
use super::light::Lights;
use super::look::Lighting;
use super::material::{Materials, Merged};
use super::{Bodies, Body, exposure};
use crate::cache::Hashed;
use crate::diagnostic::{Diagnostic, Diagnostics, Span, Spanned};
use crate::document::{Color, Material, MeshSource, TextureSource};
use crate::geometry::{self, Bounds, Footing, Tag, Triangle};
use crate::import::{Importer, Model, Surface, Vertex};
use crate::scene::Context;
use crate::scene::hierarchy::{Entry, Hierarchy};
use crate::texture::TextureSet;

/// The GPU draws a texel as it is when its face's colour is this.
pub(super) const NEUTRAL: f32 = 128.0 / 255.0;

/// How many times as much it matters that a player or the ground keeps its shape,
const PLAYER_OR_GROUND_WEIGHT: f32 = 4.0;
/// where ground is a static mesh with this many square metres facing up.
const LEAST_GROUND_AREA: f32 = 3.0;

/// The triangles of a model that are lit in one way.
#[derive(Serialize)]
pub(crate) struct Part {
    /// Distinct within the scene.
    pub id: (usize, Lighting),
    pub triangles: Vec<Triangle>,
    pub bounds: Bounds,
    /// The first this many of the triangles have backs only if those can be seen.
    doubtful: usize,
}

impl Part {
    pub(crate) fn lighting(&self) -> Lighting {
        self.id.1
    }

    fn has_doubtful_backs(&self) -> bool {
        self.triangles[..self.doubtful].iter().any(|triangle| triangle.tag.two_sided)
    }
}

#[derive(PartialEq)]
struct Dress {
    overrides: Material,
    mode: Option<VertexColorMode>,
    flat_color: Option<Color>,
    budget: Option<u32>,
}

type DressKey = (Option<TextureSource>, [Option<[u32; 3]>; 4]);

pub(super) struct Source {
    /// Held so that no other model gets its address.
    _model: Arc<Model>,
    dress: Dress,
    /// The first renderer to ask for it.
    pub span: Span,
    pub name: String,
    pub parts: Vec<Part>,
    /// In its own units.
    upward_area: f32,
    /// As [`Candidate::weight`](crate::fit::Candidate::weight): the most for any of its uses.
    pub weight: f32,
}

impl Source {
    pub(super) fn triangles(&self) -> impl Iterator<Item = &Triangle> {
        self.parts.iter().flat_map(|part| &part.triangles)
    }

    pub(super) fn count(&self) -> usize {
        self.parts.iter().map(|part| part.triangles.len()).sum()
    }

    pub(super) fn bounds(&self) -> Bounds {
        Bounds::of(self.parts.iter().flat_map(|part| [part.bounds.min, part.bounds.max]))
    }

    pub(super) fn budget(&self) -> Option<usize> {
        self.dress.budget.map(|budget| budget as usize)
    }

    pub(super) fn overrides(&self) -> &Material {
        &self.dress.overrides
    }
}

#[derive(Default)]
pub(crate) struct Sources {
    pub materials: Materials,
    pub all: Vec<Source>,
    /// Indices into `all`, by the address of the model and by [`Dress::key`].
    alike: HashMap<(usize, DressKey), Vec<usize>>,
}

impl Sources {
    /// The index of the renderer's source. `None` means that an error has been reported.
    pub(crate) fn add(
        &mut self,
        renderer: &Spanned<MeshRenderer>,
        model: Arc<Model>,
        lights: &Lights,
        importer: &mut Importer,
        textures: &mut TextureSet,
        diagnostics: &mut Diagnostics,
    ) -> Option<usize> {
        let dress = Dress {
            overrides: renderer.overrides(),
            mode: renderer.vertex_color_mode.as_ref().map(|mode| mode.value),
            flat_color: renderer.flat_color,
            budget: renderer.triangle_budget.as_ref().map(|budget| budget.value),
        };
        let alike = self.alike.entry((Arc::as_ptr(&model).addr(), dress.key())).or_default();
        let index = alike.iter().copied().find(|&it| self.all[it].dress == dress);
        if index.is_some() {
            return index;
        }
        if let Some(mode) = &renderer.vertex_color_mode
            && Lighting::from(mode.value) != Lighting::None
            && !lights.exist
        {
            let problem =
                Diagnostic::warning("this is lit, but the scene has no light, so it will be black");
            diagnostics.push(problem.at(&mode.span).cure("add an object with a directional_light"));
        }
        let picture = match &dress.overrides.texture {
            Some(source) => Some(importer.texture(source, diagnostics)?),
            None => None,
        };
        let mut parts: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for surface in &model.surfaces {
            let Some(merged) = Merged::new(surface, &dress.overrides, picture.as_ref()) else {
                continue;
            };
            let mode = dress.mode_for(surface, lights);
            let corners = dress.corners(surface, mode, &merged);
            let uvs = corners.iter().map(|corners| corners.map(|corner| corner.uv)).collect();
            let finish =
                diagnostics.take(self.materials.add(&merged, uvs, &renderer.span, textures))?;
            let asked = dress.overrides.double_sided;
            let two_sided = asked.unwrap_or(surface.material.double_sided);
            let tag = Tag::new(finish, two_sided);
            let keeps_backs = asked.is_some() || merged.is_see_through();
            let triangles =
                corners.into_iter().map(|corners| (Triangle { corners, tag }, keeps_backs));
            parts.entry(Lighting::from(mode)).or_default().extend(triangles);
        }
        let part = |(lighting, triangles): (Lighting, Vec<(Triangle, bool)>)| {
            let (kept, doubtful): (Vec<_>, Vec<_>) = triangles.into_iter().partition(|it| it.1);
            let triangles: Vec<_> = doubtful.iter().chain(&kept).map(|it| it.0).collect();
            let (id, bounds) = ((self.all.len(), lighting), geometry::bounds(&triangles));
            Part { id, triangles, bounds, doubtful: doubtful.len() }
        };
        let parts: Vec<_> = parts.into_iter().map(part).collect();
        let areas = parts.iter().flat_map(|part| &part.triangles).map(Triangle::area);
        let upward_area = areas.filter(|it| it.y > UPWARD * it.length()).map(|it| it.y).sum();
        let (span, name) = (renderer.span.clone(), renderer.mesh.name());
        alike.push(self.all.len());
        self.all.push(Source { _model: model, dress, span, name, parts, upward_area, weight: 0.0 });
        Some(self.all.len() - 1)
    }

    /// Each source's parts.
    pub(crate) fn hashed_parts(&self) -> Vec<Vec<Hashed<&Part>>> {
        self.all.iter().map(|source| source.parts.iter().map(Hashed::new).collect()).collect()
    }

    pub(crate) fn triangles(&self, source: usize) -> usize {
        self.all[source].count()
    }

    /// Takes note that `entry` shows a source, whose shape then matters by its size and its role.
    pub(crate) fn weigh(&mut self, source: usize, entry: &Entry, hierarchy: &Hierarchy) {
        let (source, scale) = (&mut self.all[source], entry.scale());
        let mut lineage = hierarchy.lineage(hierarchy.get(entry.id));
        let is_player = lineage.any(|it| it.object.components.is_player());
        let is_ground =
            entry.is_static && source.upward_area * scale.x * scale.z >= LEAST_GROUND_AREA;
        let role = if is_player || is_ground { PLAYER_OR_GROUND_WEIGHT } else { 1.0 };
        source.weight = source.weight.max(role * scale.max_element());
    }

    /// Each of `uses` is an object and the index of its source.
    pub(crate) fn drop_hidden_backs(
        &mut self,
        uses: &[(&Entry, usize)],
        bodies: &Bodies,
        context: Context,
    ) {
        if !self.all.iter().flat_map(|source| &source.parts).any(Part::has_doubtful_backs) {
            return;
        }
        let corners = |source: &Source| source.triangles().map(Triangle::positions).collect();
        let models = Vec::from_iter(self.all.iter().map(corners));
        let exposures = exposure::of_models(&models, uses, bodies, context.hierarchy);
        for (source, mut exposure) in self.all.iter_mut().zip(exposures) {
            let footing = exposure.footing;
            let base = source.parts.iter().map(|it| it.bounds.min.y).fold(f32::MAX, f32::min);
            for part in source.parts.iter_mut().filter(|part| part.has_doubtful_backs()) {
                exposure.footing = if part.bounds.min.y > base { Footing::None } else { footing };
                let triangles = &mut part.triangles[..part.doubtful];
                geometry::drop_hidden_backs(triangles, &exposure, context.cache);
            }
        }
    }
}

/// What a renderer draws. `None` means that an error has been reported.
pub(crate) fn model(
    renderer: &MeshRenderer,
    body: Option<&Body>,
    importer: &mut Importer,
    diagnostics: &mut Diagnostics,
) -> Option<Arc<Model>> {
    let model = match (body, &*renderer.mesh, renderer.sub_meshes.as_deref()) {
        (Some(body), ..) => body.model.clone(),
        (_, MeshSource::Builtin(_) | MeshSource::Within(..), Some([name, ..])) => {
            let problem = Diagnostic::error(format!("{} has no sub-meshes", renderer.mesh.name()))
                .at(&name.span);
            diagnostics.push(problem.cure("remove \"sub_meshes\""));
            return None;
        }
        (_, MeshSource::Builtin(shape), _) => {
            importer.builtin(*shape, renderer.primitive_tessellation)
        }
        (_, MeshSource::Within(path, mesh), _) => {
            importer.mesh(path, mesh, &renderer.mesh.span, diagnostics)?
        }
        (_, MeshSource::File(path), None) => importer.model(path, diagnostics)?,
        (_, MeshSource::File(path), names) => importer.parts(path, None, names, diagnostics)?,
    };
    if model.surfaces.is_empty() {
        let problem = Diagnostic::error("the model has no faces").at(&renderer.mesh.span);
        diagnostics
            .push(problem.cure("points and lines cannot be drawn; export it with its faces"));
        return None;
    }
    Some(model)
}

impl Dress {
    /// The settings in which thousands of objects may each differ.
    fn key(&self) -> DressKey {
        let Material { texture, color, tiling, offset, .. } = &self.overrides;
        let [color, flat] = [color, &self.flat_color].map(|it| it.map(|it| it.0));
        let [tiling, offset] = [tiling, offset].map(|it| it.map(|it| it.extend(0.0)));
        let numbers = [color, flat, tiling, offset].map(|it| it.map(geometry::point_key));
        (texture.as_ref().map(|it| it.value.clone()), numbers)
    }

    fn mode_for(&self, surface: &Surface, lights: &Lights) -> VertexColorMode {
        let unlit = self.overrides.unlit.unwrap_or(surface.material.unlit);
        match self.mode {
            Some(mode) => mode,
            None if self.flat_color.is_some() => VertexColorMode::FlatColor,
            None if lights.exist && !unlit => VertexColorMode::GteVertexLighting,
            None => VertexColorMode::MeshVertexColors,
        }
    }

    /// What a mode does not use is zeroed, so that it keeps no corners apart.
    fn corners(
        &self,
        surface: &Surface,
        mode: VertexColorMode,
        merged: &Merged,
    ) -> Vec<[Vertex; 3]> {
        let textured = merged.texture.is_some();
        let material = self.overrides.color.map_or(surface.material.color, |color| color.0);
        let (tiling, offset) =
            (self.overrides.tiling.unwrap_or(Vec2::ONE), self.overrides.offset.unwrap_or_default());
        let corner = |index: u32| {
            let vertex = surface.vertices[index as usize];
            let color = merged.mix.color(match mode {
                VertexColorMode::Material => material,
                VertexColorMode::FlatColor => self.flat_color.unwrap_or(Color::WHITE).0,
                _ => material * vertex.color,
            });
            Vertex {
                normal: if Lighting::from(mode) == Lighting::None {
                    Vec3::ZERO
                } else {
                    vertex.normal
                },
                uv: if textured { vertex.uv * tiling + offset } else { Vec2::ZERO },
                color: if textured { color * NEUTRAL } else { color },
                ..vertex
            }
        };
        surface.triangles.iter().map(|corners| corners.map(corner)).collect()
    }
}
