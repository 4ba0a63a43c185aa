//! The components that an object can have. Each is a file, and a line in the list below.

use super::Spanned;
use super::json::record;

macro_rules! components {
    ($(#[doc = $summary:literal] $key:ident: $component:ident,)*) => {
        $(pub use $key::*;)*

        record! {
            /// What an object looks like and does.
            pub struct Components as "components" {
                $(#[doc = $summary] $key: Option<Spanned<$component>>;)*
            }
        }
    };
}

// Outside the macro, where rustfmt can find them.
mod audio_source;
mod blob_shadow;
mod camera;
mod directional_light;
mod fly_camera;
mod lua_behaviour;
mod mesh_renderer;
mod point_light;
mod portal;
mod room;
mod spin;

components! {
    /// A viewpoint.
    camera: Camera,
    /// Lets the pad fly the object.
    fly_camera: FlyCamera,
    /// Runs scripts.
    lua_behaviour: LuaBehaviours,
    /// Turns the object steadily.
    spin: Spin,
    /// Light from far away.
    directional_light: DirectionalLight,
    /// Light from the object's position.
    point_light: PointLight,
    /// Draws a mesh.
    mesh_renderer: MeshRenderer,
    /// A round shadow on the floor.
    blob_shadow: BlobShadow,
    /// A volume that portals show or hide.
    room: Room,
    /// An opening between two rooms.
    portal: Portal,
    /// Plays a sound.
    audio_source: AudioSource,
}
