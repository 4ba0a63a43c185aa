//! The values that a scene gives a script.

use glam::Vec3;
use greybox_bytecode::{self as bytecode, Number, number};
use serde_json::{Value, json};

use crate::diagnostic::{Diagnostic, Spanned};
use crate::document::Reference;
use crate::document::json::{Catalog, Field, Node, Reader, Rules, Slot, within};

#[derive(Clone, Debug, PartialEq)]
pub enum Property {
    /// Nil or a boolean.
    Plain(bytecode::Value),
    Number(Number),
    Text(String),
    Vector(Vec3),
    Object(Spanned<Reference>),
    List(Vec<Property>),
    Table(Properties),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Properties(pub Vec<(String, Property)>);

impl Field for Properties {
    fn read(node: &Node, slot: Slot, reader: &mut Reader) -> Option<Self> {
        Self::default().overridden(node, slot, reader)
    }

    /// Key by key.
    fn overridden(&self, node: &Node, slot: Slot, reader: &mut Reader) -> Option<Self> {
        let Node::Object(object) = node else { return reader.wrong_type::<Self, _>(node, slot) };
        let (mut entries, mut seen) = (self.0.clone(), std::collections::HashSet::new());
        entries.retain(|(key, _)| object.get(key).is_none());
        for member in &object.properties {
            let key = member.name.as_str();
            if !seen.insert(key) {
                let problem = Diagnostic::error(format!("duplicate key \"{key}\""));
                reader.report(&member.name, problem.cure("remove one of the two"));
            }
            let slot = Slot { key: &format!("\"{key}\""), rules: Rules::NONE, record: node };
            entries
                .extend(property(&member.value, slot, reader).map(|value| (key.to_owned(), value)));
        }
        Some(Self(entries))
    }

    fn label() -> String {
        "an object with any keys".into()
    }

    fn schema(_: Rules, _: &mut Catalog) -> Value {
        json!({"type": "object"})
    }
}

fn property(node: &Node, slot: Slot, reader: &mut Reader) -> Option<Property> {
    let list = |items: &[Node], reader: &mut Reader| {
        let items: Vec<_> = items.iter().map(|item| property(item, slot, reader)).collect();
        items.into_iter().collect::<Option<_>>().map(Property::List)
    };
    reader.nested(node, |reader| match node {
        Node::NullKeyword(_) => Some(Property::Plain(bytecode::Value::NIL)),
        Node::BooleanLit(flag) => Some(Property::Plain(bytecode::Value::boolean(flag.value))),
        Node::StringLit(text) => Some(Property::Text(text.value.to_string())),
        Node::NumberLit(literal) => {
            let is_finite = |number: &Number| number.float().is_finite();
            let number = number::parse(literal.value.as_bytes()).filter(is_finite);
            number.map(Property::Number).or_else(|| {
                let problem = Diagnostic::error(format!("{} is out of range", slot.key));
                reader.fail(node, problem.cure("use a number from -3.4e38 to 3.4e38"))
            })
        }
        Node::Array(array) => match array.elements.as_slice() {
            [Node::NumberLit(_), Node::NumberLit(_), Node::NumberLit(_)] => {
                let slot = Slot { rules: within(-1e9, 1e9), ..slot };
                Vec3::read(node, slot, reader).map(Property::Vector)
            }
            items => list(items, reader),
        },
        Node::Object(object) => match object.properties.as_slice() {
            [only] if only.name.as_str() == "object" => {
                Spanned::read(&only.value, slot, reader).map(Property::Object)
            }
            [only]
                if only.name.as_str() == "list"
                    && let Node::Array(array) = &only.value =>
            {
                list(&array.elements, reader)
            }
            _ => Properties::read(node, slot, reader).map(Property::Table),
        },
    })
}

/// One value that needs no room in the heap.
#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    Plain(bytecode::Value),
    Number(Number),
    Text(String),
}

impl Field for Literal {
    fn read(node: &Node, slot: Slot, reader: &mut Reader) -> Option<Self> {
        match property(node, slot, reader)? {
            Property::Plain(value) => Some(Self::Plain(value)),
            Property::Number(number) => Some(Self::Number(number)),
            Property::Text(text) => Some(Self::Text(text)),
            _ => reader.wrong_type::<Self, _>(node, slot),
        }
    }

    fn label() -> String {
        "a number, a string, true or false".into()
    }

    fn schema(_: Rules, _: &mut Catalog) -> Value {
        json!({"type": ["number", "string", "boolean"]})
    }
}
