//! A part of a model in its place, as plain values that the cache can hash.

use glam::{Affine3A, Mat3, Vec3};
use greybox_pack::ObjectId;
use greybox_render::limits::MESH_RADIUS;
use greybox_render::records::room::RoomId;
use serde::{Deserialize, Serialize, Serializer};

use super::fields::{Billboard, MeshRenderer};
use super::look::Lighting;
use super::source::Part;
use crate::cache::{Hashed, pod};
use crate::diagnostic::Diagnostic;
use crate::geometry::{self, Bounds, Triangle};
use crate::scene::hierarchy::{Entry, Hierarchy};

/// One part of a mesh renderer's model, as the scene starts.
#[derive(Serialize)]
pub(crate) struct Placed<'a> {
    #[serde(with = "pod")]
    pub object: ObjectId,
    pub part: &'a Hashed<&'a Part>,
    /// These four are in the world.
    pub transform: Affine3A,
    pub scale: Vec3,
    pub axes: Mat3,
    pub bounds: Bounds,
    pub moves: bool,
    /// Whether it is ever hidden.
    pub can_hide: bool,
    /// The room that the user gave it.
    #[serde(serialize_with = "by_index")]
    pub room: Option<RoomId>,
    pub lighting: Lighting,
    /// Whether the user chose that.
    pub has_own_color_mode: bool,
    /// As [`Batch::bias`](greybox_render::records::cell::Batch::bias).
    pub bias: i16,
    pub lod: bool,
    pub receive_fog: bool,
    pub billboard: Billboard,
}

pub(crate) fn by_index<S: Serializer>(
    room: &Option<RoomId>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    room.map(RoomId::index).serialize(serializer)
}

impl<'a> Placed<'a> {
    pub(crate) fn new(
        entry: &Entry,
        renderer: &MeshRenderer,
        part: &'a Hashed<&'a Part>,
        room: Option<RoomId>,
        can_hide: bool,
    ) -> Self {
        Self {
            object: entry.id,
            part,
            transform: entry.transform(),
            scale: entry.scale(),
            axes: entry.axes(),
            bounds: part.bounds.transformed(entry.transform()),
            moves: !entry.is_static || renderer.billboard != Billboard::None,
            can_hide,
            room,
            lighting: part.lighting(),
            has_own_color_mode: renderer.vertex_color_mode.is_some(),
            bias: (-renderer.depth_bias * greybox_order::STEPS_PER_METRE).round() as i16,
            lod: renderer.lod,
            receive_fog: renderer.receive_fog,
            billboard: renderer.billboard,
        }
    }

    pub(crate) fn position(&self) -> Vec3 {
        self.transform.translation.into()
    }

    pub(crate) fn in_world(&self) -> Vec<Triangle> {
        geometry::transformed(&self.part.triangles, self.transform)
    }
}

/// What is wrong with an object's mesh. It holds no place in a file, so the cache can keep it.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Problem {
    TooFine(#[serde(with = "pod")] ObjectId),
    /// With how many metres it reaches from its origin.
    TooLarge(#[serde(with = "pod")] ObjectId, f32),
}

impl Problem {
    pub(crate) fn explain(self, hierarchy: &Hierarchy) -> Diagnostic {
        let (Self::TooFine(object) | Self::TooLarge(object, _)) = self;
        let object = hierarchy.get(object).object;
        let problem = match self {
            Self::TooFine(_) => {
                let most = geometry::MOST_ADDED_TRIANGLES;
                Diagnostic::error(format!(
                    "with this mesh, the scene would be cut into over {most} triangles"
                ))
                .cure("make it smaller or simpler, or repeat its texture less often")
            }
            Self::TooLarge(_, extent) => Diagnostic::error(format!(
                "the mesh of \"{}\" is out of range: it reaches {extent:.0} m from its origin",
                object.name
            ))
            .cure(format!(
                "a mesh that moves may reach {MESH_RADIUS} m; scale it down, or make it static"
            )),
        };
        problem.at(object.components.mesh_renderer.as_ref().map_or(&object.span, |it| &it.span))
    }
}
