//! A level's lights, from the units of the program that wrote it.

use std::f64::consts::PI;

use glam::Vec3;
use serde_json::{Value, json};

use super::numbers;
use crate::diagnostic::Diagnostic;
use crate::import::{self, LevelNode};

/// Blender writes a sun of strength 1 as this many lux.
const LUMENS_PER_WATT: f64 = 683.0;
/// The first version of Blender's exporter to write lux and candelas.
const PHOTOMETRIC_SINCE: [u32; 2] = [3, 4];
/// A sun of less strength changes no colour on the console.
const FAINTEST: f64 = 1.0 / 64.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Units {
    /// Lux and candelas, converted from Blender's strengths and watts.
    Converted,
    /// Blender's strengths and watts as they are.
    Watts,
    /// Lux and candelas. A sun of 1 lux, the format's default, is at full strength, as in viewers.
    Plain,
}

impl Units {
    /// `generator` is such as "Khronos glTF Blender I/O v3.4.50".
    pub(super) fn of(generator: &str) -> Self {
        let Some((_, version)) = generator.split_once("Blender") else { return Self::Plain };
        let version = version.split(|it: char| !it.is_ascii_digit()).flat_map(str::parse::<u32>);
        match Vec::from_iter(version)[..] {
            [major, minor, ..] if [major, minor] < PHOTOMETRIC_SINCE => Self::Watts,
            _ => Self::Converted,
        }
    }
}

/// Gives a warning if the light will not look as it did.
pub(super) fn add(node: &LevelNode, units: Units, components: &mut Value) -> Option<Diagnostic> {
    let (light, name) = (&node.light, &node.name);
    let kind = light["type"].as_str()?;
    let linear = serde_json::from_value(light["color"].clone()).map_or(Vec3::ONE, Vec3::from_array);
    let color = numbers(import::to_srgb(linear).to_array());
    let intensity = light["intensity"].as_f64().unwrap_or(1.0).max(0.0);
    if kind == "directional" {
        let strength = intensity / if units == Units::Converted { LUMENS_PER_WATT } else { 1.0 };
        components["directional_light"] = json!({"color": color, "intensity": strength.min(1.0)});
        return (units == Units::Converted && strength > 0.0 && strength < FAINTEST).then(|| {
            Diagnostic::warning(format!("the sun \"{name}\" is too faint to show"))
                .cure("raise its strength, and export with the lighting mode Standard")
        });
    }
    let watts = intensity * if units == Units::Watts { 1.0 } else { 4.0 * PI / LUMENS_PER_WATT };
    let range = light["range"].as_f64().unwrap_or((0.6 * watts.sqrt()).max(1.0));
    let intensity = if watts > 0.0 { 1.5 } else { 0.0 };
    components["point_light"] =
        json!({"color": color, "intensity": intensity, "range": range.clamp(0.01, 1000.0)});
    (kind != "point").then(|| {
        Diagnostic::warning(format!("the {kind} light \"{name}\" shines in all directions"))
            .cure("make it a point light")
    })
}
