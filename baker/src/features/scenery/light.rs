//! Lights: their records, and the light that they shed on what is baked.

use glam::Vec3;
use greybox_render::limits::DIRECTIONAL_LIGHTS;
use greybox_render::records::light::{DirectionalLight, PointLight};
use serde::Serialize;

use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::fixed;
use crate::geometry::Bounds;
use crate::scene::hierarchy::Hierarchy;

/// The lights that shine as the scene starts, in the world.
#[derive(Default, Serialize)]
pub(crate) struct Lights {
    pub daylight: Daylight,
    /// Only the static ones.
    lamps: Vec<Lamp>,
    /// Whether the scene has a light of any kind, even one that is off.
    pub exist: bool,
}

/// The light that is the same everywhere.
#[derive(Default, Serialize)]
pub(crate) struct Daylight {
    /// The way to each directional light, and its colour.
    pub beams: Vec<(Vec3, Vec3)>,
    pub ambient: Vec3,
}

#[derive(Clone, Copy, Serialize)]
pub(crate) struct Lamp {
    pub position: Vec3,
    pub range: f32,
    color: Vec3,
}

pub(crate) fn bake(
    hierarchy: &Hierarchy,
    diagnostics: &mut Diagnostics,
) -> (Lights, Vec<DirectionalLight>, Vec<PointLight>) {
    let (mut lights, mut directional_lights, mut point_lights) =
        (Lights::default(), Vec::new(), Vec::new());
    for (entry, light) in hierarchy.with(|it| &it.directional_light) {
        directional_lights.push(DirectionalLight {
            object: entry.id,
            enabled: light.enabled.into(),
            direction: fixed::direction(light.direction),
            color: fixed::color(light.color.0),
            intensity: fixed::number(light.intensity),
            ambient: fixed::color(light.ambient.0),
        });
        if !light.enabled || !entry.is_active {
            continue;
        }
        if lights.daylight.beams.len() == DIRECTIONAL_LIGHTS {
            let message = format!("more than {DIRECTIONAL_LIGHTS} directional lights are enabled");
            let cure = "the console has room for no more; remove or disable this one";
            diagnostics.push(Diagnostic::error(message).at(&light.span).cure(cure));
        }
        let towards = -(entry.axes() * light.direction).normalize_or_zero();
        lights.daylight.beams.push((towards, light.color.0 * light.intensity));
        lights.daylight.ambient = lights.daylight.ambient.max(light.ambient.0);
    }
    for (entry, light) in hierarchy.with(|it| &it.point_light) {
        point_lights.push(PointLight {
            object: entry.id,
            enabled: light.enabled.into(),
            color: fixed::color(light.color.0),
            intensity: fixed::number(light.intensity),
            range: fixed::number(light.range),
            lit: match entry.is_static {
                true => [entry.position().x, entry.position().z]
                    .map(|it| [it - light.range, it + light.range].map(fixed::number)),
                false => PointLight::EVERYWHERE,
            },
        });
        if light.enabled && entry.is_active && entry.is_static {
            let color = light.color.0 * light.intensity;
            lights.lamps.push(Lamp { position: entry.position(), range: light.range, color });
        }
    }
    lights.exist = !directional_lights.is_empty() || !point_lights.is_empty();
    (lights, directional_lights, point_lights)
}

impl Daylight {
    /// The ambient and directional light on a surface.
    pub(crate) fn on(&self, normal: Vec3) -> Vec3 {
        let lit = |&(towards, color): &(Vec3, Vec3)| color * normal.dot(towards).max(0.0);
        self.ambient + self.beams.iter().map(lit).sum::<Vec3>()
    }
}

impl Lights {
    pub(crate) fn has_lamps(&self) -> bool {
        !self.lamps.is_empty()
    }

    pub(crate) fn lamps_reaching(&self, bounds: Bounds) -> Vec<Lamp> {
        let reaches = |lamp: &&Lamp| bounds.gap(Bounds::point(lamp.position)) < lamp.range;
        self.lamps.iter().filter(reaches).copied().collect()
    }
}

/// The light of `lamps` on a surface.
pub(crate) fn lamplight(lamps: &[Lamp], position: Vec3, normal: Vec3) -> Vec3 {
    let lit = |lamp: &Lamp| {
        let towards = lamp.position - position;
        let left = (1.0 - towards.length() / lamp.range).max(0.0);
        lamp.color * left * left * towards.normalize_or(normal).dot(normal).max(0.0)
    };
    lamps.iter().map(lit).sum()
}
