//! Kinds of value that many records share.

use glam::Vec3;
use serde_json::{Value, json};

use super::json::{Catalog, Field, Node, Reader, Rules, Slot, within};
use crate::diagnostic::Diagnostic;

const MAX_METRES: f64 = 10_000.0;
pub(crate) const COORDINATE: Rules = within(-MAX_METRES, MAX_METRES);
pub(crate) const LENGTH: Rules = within(0.01, MAX_METRES);
pub(crate) const DISTANCE: Rules = within(0.0, MAX_METRES);
pub(crate) const FRACTION: Rules = within(0.0, 1.0);

/// Display (sRGB) values from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Color(pub Vec3);

impl Color {
    pub const BLACK: Self = Self(Vec3::ZERO);
    pub const WHITE: Self = Self(Vec3::ONE);

    pub const fn from_hex(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self(Vec3::new(red as f32 / 255.0, green as f32 / 255.0, blue as f32 / 255.0))
    }

    pub fn to_bytes(self) -> [u8; 3] {
        self.0.to_array().map(|channel| (channel * 255.0).round() as u8)
    }

    fn parse(text: &str) -> Option<Self> {
        let digits: Option<Vec<_>> =
            text.strip_prefix('#')?.chars().map(|digit| digit.to_digit(16)).collect();
        match digits?[..] {
            [red, green, blue] => Some((red << 16 | green << 8 | blue) * 0x11),
            ref digits @ [_, _, _, _, _, _] => Some(digits.iter().fold(0, |rgb, it| rgb << 4 | it)),
            _ => None,
        }
        .map(Self::from_hex)
    }
}

impl Field for Color {
    fn read(node: &Node, slot: Slot, reader: &mut Reader) -> Option<Self> {
        match node {
            Node::StringLit(text) => Self::parse(&text.value).or_else(|| {
                let problem = Diagnostic::error(format!("\"{}\" is not a colour", text.value));
                reader.fail(node, problem.cure("write \"#rrggbb\", \"#rgb\" or [r, g, b]"))
            }),
            Node::Array(_) => Vec3::read(node, Slot { rules: FRACTION, ..slot }, reader).map(Self),
            _ => reader.wrong_type::<Self, _>(node, slot),
        }
    }

    fn label() -> String {
        "a colour".into()
    }

    fn schema(_: Rules, catalog: &mut Catalog) -> Value {
        let hex = json!({"type": "string", "pattern": "^#([0-9a-fA-F]{3}){1,2}$"});
        json!({"anyOf": [hex, Vec3::schema(FRACTION, catalog)]})
    }

    fn written(&self) -> Value {
        let [red, green, blue] = self.to_bytes();
        json!(format!("#{red:02x}{green:02x}{blue:02x}"))
    }
}

/// A factor for each axis, none of them zero.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale(pub Vec3);

impl Scale {
    const SMALLEST: f32 = 1e-6;
}

impl Field for Scale {
    fn read(node: &Node, slot: Slot, reader: &mut Reader) -> Option<Self> {
        let factors = match node {
            Node::NumberLit(_) => Vec3::splat(f32::read(node, slot, reader)?),
            Node::Array(_) => Vec3::read(node, slot, reader)?,
            _ => return reader.wrong_type::<Self, _>(node, slot),
        };
        if factors.abs().min_element() < Self::SMALLEST {
            let problem = Diagnostic::error(format!("{} is out of range: it is 0", slot.key));
            return reader.fail(node, problem.cure("use 1 to leave an axis as it is"));
        }
        Some(Self(factors))
    }

    fn label() -> String {
        "a number or a list of 3".into()
    }

    fn schema(rules: Rules, catalog: &mut Catalog) -> Value {
        json!({"anyOf": [f32::schema(rules, catalog), Vec3::schema(rules, catalog)]})
    }

    fn written(&self) -> Value {
        self.0.written()
    }
}

/// Another object's name or `Parent/Child` path, which the bake resolves.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reference(pub String);

impl Field for Reference {
    fn read(node: &Node, slot: Slot, reader: &mut Reader) -> Option<Self> {
        match node {
            Node::StringLit(text) if text.value.is_empty() => {
                let problem = Diagnostic::error(format!("{} is empty", slot.key));
                reader.fail(node, problem.cure(format!("expected {}", Self::label())))
            }
            Node::StringLit(text) => Some(Self(text.value.to_string())),
            _ => reader.wrong_type::<Self, _>(node, slot),
        }
    }

    fn label() -> String {
        "an object's name or path".into()
    }

    fn schema(_: Rules, _: &mut Catalog) -> Value {
        json!({"type": "string", "minLength": 1})
    }
}
