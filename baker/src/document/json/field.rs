//! What a value in a file can be, and the plain kinds: flags, numbers, strings and lists.

use glam::{Vec2, Vec3};
use jsonc_parser::common::Ranged;
use serde_json::{Value, json};

use super::{Catalog, Node, Reader};
use crate::diagnostic::{Diagnostic, Spanned};

pub(crate) trait Field: Sized {
    /// `None` means that an error has been reported.
    fn read(node: &Node, slot: Slot, reader: &mut Reader) -> Option<Self>;

    /// Reads what overrides this value of a prefab. A record changes only the fields that are given.
    fn overridden(&self, node: &Node, slot: Slot, reader: &mut Reader) -> Option<Self> {
        Self::read(node, slot, reader)
    }

    /// Completes "expected …".
    fn label() -> String;

    fn schema(rules: Rules, catalog: &mut Catalog) -> Value;

    /// A default as a file would hold it, or null if that is best said by leaving it out.
    fn written(&self) -> Value {
        Value::Null
    }
}

/// What a field demands beyond its type. A range covers every number inside the value.
#[derive(Clone, Copy)]
pub(crate) struct Rules {
    pub range: Option<[f64; 2]>,
    pub required: bool,
}

impl Rules {
    pub(crate) const NONE: Self = Self { range: None, required: false };

    fn bound(self, mut schema: Value) -> Value {
        if let Some([least, most]) = self.range {
            schema["minimum"] = number(least);
            schema["maximum"] = number(most);
        }
        schema
    }
}

pub(crate) const REQUIRED: Rules = Rules { range: None, required: true };

pub(crate) const fn within(least: f64, most: f64) -> Rules {
    Rules { range: Some([least, most]), required: false }
}

/// Where a value stands.
#[derive(Clone, Copy)]
pub(crate) struct Slot<'a> {
    /// What messages call it.
    pub key: &'a str,
    pub rules: Rules,
    /// The object that holds it, for values whose meaning depends on a neighbour.
    pub record: &'a Node<'a>,
}

fn number(value: f64) -> Value {
    if value.fract() == 0.0 { json!(value as i64) } else { json!(value) }
}

fn read_number<T: Field>(
    node: &Node,
    slot: Slot,
    widest: [f64; 2],
    reader: &mut Reader,
) -> Option<f64> {
    let Node::NumberLit(literal) = node else { return reader.wrong_type::<T, _>(node, slot) };
    let [least, most] = slot.rules.range.unwrap_or(widest);
    match literal.value.parse() {
        Ok(value) if (least..=most).contains(&value) => Some(value),
        _ => {
            let problem = Diagnostic::error(format!("{} is out of range", slot.key));
            reader.fail(node, problem.cure(format!("use a number from {least} to {most}")))
        }
    }
}

impl Field for f32 {
    fn read(node: &Node, slot: Slot, reader: &mut Reader) -> Option<Self> {
        read_number::<Self>(node, slot, [-1e9, 1e9], reader).map(|value| value as f32)
    }

    fn label() -> String {
        "a number".into()
    }

    fn schema(rules: Rules, _: &mut Catalog) -> Value {
        rules.bound(json!({"type": "number"}))
    }

    fn written(&self) -> Value {
        // Through text, because widening 0.1 directly gives 0.10000000149.
        self.to_string().parse().map_or(Value::Null, number)
    }
}

macro_rules! integer_field {
    ($($integer:ty),*) => {$(
        impl Field for $integer {
            fn read(node: &Node, slot: Slot, reader: &mut Reader) -> Option<Self> {
                let widest = [Self::MIN.into(), Self::MAX.into()];
                let value = read_number::<Self>(node, slot, widest, reader)?;
                if value.fract() != 0.0 {
                    let problem = Diagnostic::error(format!("{} must be a whole number", slot.key));
                    return reader.fail(node, problem.cure(format!("use {}", value.round())));
                }
                Some(value as Self)
            }

            fn label() -> String {
                "a whole number".into()
            }

            fn schema(rules: Rules, _: &mut Catalog) -> Value {
                rules.bound(json!({"type": "integer"}))
            }

            fn written(&self) -> Value {
                json!(self)
            }
        }
    )*};
}

integer_field!(u32, i32);

impl Field for bool {
    fn read(node: &Node, slot: Slot, reader: &mut Reader) -> Option<Self> {
        match node {
            Node::BooleanLit(flag) => Some(flag.value),
            _ => reader.wrong_type::<Self, _>(node, slot),
        }
    }

    fn label() -> String {
        "true or false".into()
    }

    fn schema(_: Rules, _: &mut Catalog) -> Value {
        json!({"type": "boolean"})
    }

    fn written(&self) -> Value {
        json!(self)
    }
}

impl Field for String {
    fn read(node: &Node, slot: Slot, reader: &mut Reader) -> Option<Self> {
        match node {
            Node::StringLit(text) => Some(text.value.to_string()),
            _ => reader.wrong_type::<Self, _>(node, slot),
        }
    }

    fn label() -> String {
        "a string".into()
    }

    fn schema(_: Rules, _: &mut Catalog) -> Value {
        json!({"type": "string"})
    }
}

macro_rules! vector_field {
    ($($vector:ty, $length:literal;)*) => {$(
        impl Field for $vector {
            fn read(node: &Node, slot: Slot, reader: &mut Reader) -> Option<Self> {
                match node {
                    Node::Array(array) if array.elements.len() == $length => {
                        Vec::<f32>::read(node, slot, reader)?.try_into().ok().map(Self::from_array)
                    }
                    _ => reader.wrong_type::<Self, _>(node, slot),
                }
            }

            fn label() -> String {
                format!("a list of {} numbers", $length)
            }

            fn schema(rules: Rules, catalog: &mut Catalog) -> Value {
                let items = f32::schema(rules, catalog);
                json!({"type": "array", "items": items, "minItems": $length, "maxItems": $length})
            }

            fn written(&self) -> Value {
                self.to_array().iter().map(f32::written).collect()
            }
        }
    )*};
}

vector_field!(Vec2, 2; Vec3, 3;);

/// Items that fail are reported and left out, so that the rest can still be checked.
impl<T: Field> Field for Vec<T> {
    fn read(node: &Node, slot: Slot, reader: &mut Reader) -> Option<Self> {
        let Node::Array(array) = node else { return reader.wrong_type::<Self, _>(node, slot) };
        let slot = Slot { key: &format!("an item of {}", slot.key), ..slot };
        Some(array.elements.iter().filter_map(|item| T::read(item, slot, reader)).collect())
    }

    fn label() -> String {
        format!("a list, each item {}", T::label())
    }

    fn schema(rules: Rules, catalog: &mut Catalog) -> Value {
        json!({"type": "array", "items": T::schema(rules, catalog)})
    }
}

impl<T: Field> Field for Option<T> {
    fn read(node: &Node, slot: Slot, reader: &mut Reader) -> Option<Self> {
        match node {
            Node::NullKeyword(_) => Some(None),
            _ => T::read(node, slot, reader).map(Some),
        }
    }

    fn overridden(&self, node: &Node, slot: Slot, reader: &mut Reader) -> Option<Self> {
        match (self, node) {
            (None, _) | (_, Node::NullKeyword(_)) => Self::read(node, slot, reader),
            (Some(base), _) => base.overridden(node, slot, reader).map(Some),
        }
    }

    fn label() -> String {
        T::label()
    }

    fn schema(rules: Rules, catalog: &mut Catalog) -> Value {
        T::schema(rules, catalog)
    }

    fn written(&self) -> Value {
        self.as_ref().map_or(Value::Null, T::written)
    }
}

/// An object is best pointed at by its name, or else by the key that it stands under.
fn spanned<T>(value: T, node: &Node, slot: Slot, reader: &Reader) -> Spanned<T> {
    let title = node.as_object().and_then(|object| {
        let key = || {
            let members = &slot.record.as_object()?.properties;
            Some(members.iter().find(|it| it.value.range() == node.range())?.name.range())
        };
        object.get("name").map(|name| name.value.range()).or_else(key)
    });
    Spanned { value, span: reader.span(&title.unwrap_or(node.range())) }
}

/// Keeps a large record off the stack of one that nests.
impl<T: Field> Field for Box<T> {
    fn read(node: &Node, slot: Slot, reader: &mut Reader) -> Option<Self> {
        T::read(node, slot, reader).map(Self::new)
    }

    fn overridden(&self, node: &Node, slot: Slot, reader: &mut Reader) -> Option<Self> {
        T::overridden(self, node, slot, reader).map(Self::new)
    }

    fn label() -> String {
        T::label()
    }

    fn schema(rules: Rules, catalog: &mut Catalog) -> Value {
        T::schema(rules, catalog)
    }

    fn written(&self) -> Value {
        T::written(self)
    }
}

impl<T: Field> Field for Spanned<T> {
    fn read(node: &Node, slot: Slot, reader: &mut Reader) -> Option<Self> {
        T::read(node, slot, reader).map(|value| spanned(value, node, slot, reader))
    }

    fn overridden(&self, node: &Node, slot: Slot, reader: &mut Reader) -> Option<Self> {
        self.value.overridden(node, slot, reader).map(|value| spanned(value, node, slot, reader))
    }

    fn label() -> String {
        T::label()
    }

    fn schema(rules: Rules, catalog: &mut Catalog) -> Value {
        T::schema(rules, catalog)
    }

    fn written(&self) -> Value {
        self.value.written()
    }
}
