use glam::Vec3;
use serde_json::{Value, json};

use crate::diagnostic::Diagnostic;
use crate::document::Color;
use crate::document::json::{Catalog, Field, Node, Reader, Rules, Slot, record, within};
use crate::document::values::{COORDINATE, FRACTION};

record! {
    /// Light from far away, like the sun's.
    pub struct DirectionalLight as "directional_light" checked by check_direction {
        /// Whether it shines.
        enabled: bool = true;
        /// The way that the light travels, in the object's space. Any length but 0.
        direction: Vec3 = Vec3::NEG_Z, COORDINATE;
        /// The light's colour.
        color: Color = Color::WHITE;
        /// Multiplies the colour.
        intensity: f32 = 1.0, within(0.0, 4.0);
        /// Light that reaches every face, whichever way it points.
        ambient: Ambient = Ambient(Vec3::splat(0.2)), FRACTION;
    }
}

fn check_direction(light: &DirectionalLight, node: &Node, reader: &mut Reader) {
    if light.direction.try_normalize().is_none() {
        let problem = Diagnostic::error("\"direction\" is out of range: it has no length");
        reader.report_member(node, "direction", problem.cure("[0, -1, 0] shines straight down"));
    }
}

/// Red, green and blue from 0 to 1. A number in a file is a grey.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ambient(pub Vec3);

impl Field for Ambient {
    fn read(node: &Node, slot: Slot, reader: &mut Reader) -> Option<Self> {
        match node {
            Node::NumberLit(_) => f32::read(node, slot, reader).map(Vec3::splat),
            Node::StringLit(_) | Node::Array(_) => Color::read(node, slot, reader).map(|it| it.0),
            _ => reader.wrong_type::<Self, _>(node, slot),
        }
        .map(Self)
    }

    fn label() -> String {
        "a colour or a number".into()
    }

    fn schema(rules: Rules, catalog: &mut Catalog) -> Value {
        json!({"anyOf": [f32::schema(rules, catalog), Color::schema(rules, catalog)]})
    }

    fn written(&self) -> Value {
        if self.0 == Vec3::splat(self.0.x) { self.0.x.written() } else { self.0.written() }
    }
}
