//! A mesh's colours, with whatever light is baked into them.

use glam::{Affine3A, Mat3A, Vec3};
use greybox_pack::math::Rgb;
use greybox_render::records::mesh::{Look, LookFlags, Tint};
use greybox_render::records::room::Sight;
use serde::{Deserialize, Serialize};

use super::coloring::Shared;
use super::fields::VertexColorMode;
use super::light::{Daylight, Lamp, lamplight};
use super::view_distance::Outlook;
use crate::cache::Hashed;
use crate::fit::PacketNeed;
use crate::geometry::{
    self, Border, Coloring, Encoded, Encoder, Finish, MeshPlan, Meshes, Skin, Triangle,
};
use crate::import::Vertex;
use crate::{Cache, fixed};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub(crate) enum Lighting {
    None,
    Baked,
    /// By the GTE, with static point lights baked in as a glow.
    Live,
}

impl From<VertexColorMode> for Lighting {
    fn from(mode: VertexColorMode) -> Self {
        match mode {
            VertexColorMode::GteVertexLighting => Self::Live,
            VertexColorMode::BakedLighting => Self::Baked,
            _ => Self::None,
        }
    }
}

/// How one placing of a mesh is coloured.
#[derive(Serialize)]
pub(crate) struct Shading<'a> {
    pub lighting: Lighting,
    daylight: &'a Daylight,
    lamps: Vec<Lamp>,
    to_world: Affine3A,
    for_normals: Mat3A,
}

impl Shading<'_> {
    /// Whether corners that are alike but for their place get different colours.
    pub(crate) fn varies(&self) -> bool {
        !self.lamps.is_empty()
    }

    /// The light of the lamps.
    pub(crate) fn glow(&self, corner: &Vertex) -> Vec3 {
        lamplight(&self.lamps, self.to_world.transform_point3(corner.position), self.normal(corner))
    }

    fn normal(&self, corner: &Vertex) -> Vec3 {
        (self.for_normals * corner.normal).normalize_or_zero()
    }

    pub(crate) fn color(&self, corner: &Vertex) -> Rgb {
        let glow = self.glow(corner);
        fixed::color(match self.lighting {
            Lighting::None => corner.color,
            Lighting::Baked => corner.color * (self.daylight.on(self.normal(corner)) + glow),
            Lighting::Live => glow * 128.0 / 255.0,
        })
    }
}

/// What holds for every mesh of a scene.
#[derive(Clone, Copy, Serialize)]
pub(crate) struct Style<'a> {
    pub finishes: &'a Hashed<Vec<Finish>>,
    pub daylight: &'a Daylight,
    pub outlook: Outlook,
    /// Whether fog lays a second face over textured ones.
    pub haze: bool,
}

/// The meshes and looks so far.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Made {
    pub meshes: Meshes,
    pub tally: Tally,
}

/// Makes meshes and the looks that use them, and keeps count.
pub(crate) struct Looks<'a> {
    pub encoder: Encoder<'a>,
    daylight: &'a Daylight,
    outlook: Outlook,
    tally: Tally,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Tally {
    pub packets: PacketNeed,
    /// Triangles at the finest level: of every look, and of every mesh.
    pub placed: usize,
    pub stored: usize,
}

/// What a mesh is to be, apart from its triangles.
#[derive(Clone, Copy)]
pub(crate) struct Build<'a> {
    pub lighting: Lighting,
    pub lod: bool,
    /// In metres: it is seldom seen from farther away, even if the view reaches farther.
    pub seen_within: f32,
    /// The units of static geometry, if it is to meet other meshes. Otherwise it gets its own.
    pub world_unit_bits: Option<i32>,
    pub border: Border<'a>,
    /// If a skeleton poses it: with the bits that give it the skeleton's units.
    pub skin: Option<&'a (Skin<'a>, i32)>,
    /// As [`MeshPlan::is_sorted`].
    pub is_sorted: bool,
}

impl Build<'_> {
    pub(crate) const PLAIN: Self = Self {
        lighting: Lighting::None,
        lod: false,
        seen_within: f32::INFINITY,
        world_unit_bits: None,
        border: Border::None,
        skin: None,
        is_sorted: true,
    };

    pub(crate) fn unit_bits(self, triangles: &[Triangle]) -> i32 {
        // With up to 13 bits a coordinate, a rounded matrix moves no vertex by more than a unit or two.
        let own = || ((8191.0 / geometry::extent(triangles)).log2().floor() as i32).clamp(0, 16);
        self.world_unit_bits.or(self.skin.map(|(_, bits)| *bits)).unwrap_or_else(own)
    }
}

impl<'a> Looks<'a> {
    pub(crate) fn new(style: Style<'a>, Made { meshes, tally }: Made, cache: &'a Cache) -> Self {
        let Style { finishes, daylight, outlook, haze } = style;
        Self {
            encoder: Encoder { sections: meshes, finishes, haze, cache },
            daylight,
            outlook,
            tally,
        }
    }

    pub(crate) fn into_made(self) -> Made {
        Made { meshes: self.encoder.sections, tally: self.tally }
    }

    /// `lamps` are those whose light is to be baked in.
    pub(crate) fn shading(
        &self,
        lighting: Lighting,
        mut lamps: Vec<Lamp>,
        to_world: Affine3A,
    ) -> Shading<'a> {
        lamps.retain(|_| lighting != Lighting::None);
        let for_normals = to_world.matrix3.inverse().transpose();
        Shading { lighting, daylight: self.daylight, lamps, to_world, for_normals }
    }

    /// A mesh that one look uses, so that corners of one colour can share a shade.
    pub(crate) fn own_mesh(
        &mut self,
        triangles: &[Triangle],
        build: Build,
        shading: &Shading,
    ) -> Encoded {
        self.mesh(triangles, build, shading)
    }

    /// A mesh for many looks. With `varies`, each can give every position its own colour.
    pub(crate) fn shared_mesh(
        &mut self,
        triangles: &[Triangle],
        build: Build,
        varies: bool,
    ) -> Encoded {
        self.mesh(triangles, build, &Shared { lighting: build.lighting, varies })
    }

    fn mesh(&mut self, triangles: &[Triangle], build: Build, coloring: &dyn Coloring) -> Encoded {
        let encoded = self.encoder.mesh(&MeshPlan {
            triangles,
            unit_bits: build.unit_bits(triangles),
            lit: build.lighting == Lighting::Live,
            largest_pixel: self.outlook.largest_pixel(if build.lod {
                build.seen_within
            } else {
                0.0
            }),
            border: build.border,
            is_sorted: build.is_sorted,
            skin: build.skin.map(|(skin, _)| skin),
            coloring,
        });
        self.tally.stored += encoded.triangles;
        encoded
    }

    pub(crate) fn look(&mut self, mesh: &Encoded, shading: &Shading, fog: bool) -> Look {
        self.tally.placed += mesh.triangles;
        self.tally.packets.add_mesh(mesh.packet_bytes);

        let is_live = shading.lighting == Lighting::Live;
        let shades = if is_live && !shading.varies() { &[][..] } else { &mesh.shades };
        let colors: Vec<_> = shades.iter().map(|corner| shading.color(corner)).collect();
        let glows = is_live && colors.iter().any(|&color| color != Rgb::BLACK);
        let mut flags = LookFlags::empty();
        flags.set(LookFlags::LIT, is_live);
        flags.set(LookFlags::GLOW, glows);
        flags.set(LookFlags::FOG, fog);
        let colors = if is_live && !glows { 0 } else { self.encoder.colors(colors) };
        Look {
            mesh: mesh.mesh,
            flags,
            colors,
            tint: Tint::NONE,
            sight: Sight::default(),
            pixel_size: 0,
        }
    }

    /// A shape that the baker makes itself, in the colours of its corners.
    pub(crate) fn plain(&mut self, triangles: &[Triangle], build: Build) -> (Encoded, Shading<'a>) {
        let shading = self.shading(Lighting::None, Vec::new(), Affine3A::IDENTITY);
        (self.own_mesh(triangles, build, &shading), shading)
    }

    /// Cuts and welds a mesh's own triangles, and biases them. `None` if they become too many.
    pub(crate) fn prepare(
        &self,
        mut triangles: Vec<Triangle>,
        build: Build,
        bias: i16,
        longest: f32,
    ) -> Option<Vec<Triangle>> {
        triangles.iter_mut().for_each(|triangle| triangle.tag.bias = bias);
        let unit = 1.0 / (1 << build.unit_bits(&triangles)) as f32;
        Some(geometry::weld(
            geometry::cut(triangles, self.encoder.finishes, |_| longest)?,
            unit / 2.0,
        ))
    }
}

/// How long an edge within `bounds` may be for its ends to show the light of `lamps`.
pub(crate) fn longest_edge(lamps: &[Lamp], bounds: geometry::Bounds) -> f32 {
    let reaching =
        lamps.iter().filter(|it| bounds.gap(geometry::Bounds::point(it.position)) < it.range);
    reaching.map(|lamp| (lamp.range / 3.0).max(0.5)).fold(geometry::LONGEST_EDGE, f32::min)
}
