//! Scripts' properties, as records.

use std::collections::HashMap;

use greybox_bytecode::Value;
use greybox_scripting::records::{Property as Record, PropertyKind};

use super::fields::{Properties, Property};
use crate::diagnostic::Diagnostics;
use crate::lua::Names;
use crate::scene::hierarchy::{Entry, Hierarchy};

/// Every script's properties. Instances that have the same share their records.
#[derive(Default)]
pub(crate) struct Written {
    pub records: Vec<Record>,
    starts: HashMap<Vec<Record>, u32>,
}

impl Written {
    /// Gives the index of the first record.
    pub(crate) fn add<'a>(
        &mut self,
        properties: &Properties,
        owner: &Entry<'a>,
        hierarchy: &Hierarchy<'a>,
        names: &mut Names,
        diagnostics: &mut Diagnostics,
    ) -> u32 {
        let mut encoder = Encoder { owner, hierarchy, names, diagnostics, records: Vec::new() };
        encoder.encode(Value::NIL, &Property::Table(properties.clone()));
        *self.starts.entry(encoder.records).or_insert_with_key(|records| {
            self.records.extend(records);
            (self.records.len() - records.len()) as u32
        })
    }
}

struct Encoder<'e, 'a> {
    owner: &'e Entry<'a>,
    hierarchy: &'e Hierarchy<'a>,
    names: &'e mut Names,
    diagnostics: &'e mut Diagnostics,
    records: Vec<Record>,
}

impl Encoder<'_, '_> {
    fn encode(&mut self, key: Value, property: &Property) {
        let owner = self.owner;
        let mut push = |kind, data| self.records.push(Record { key, kind, data });
        match property {
            Property::Plain(value) => push(PropertyKind::PLAIN, [value.bits(), 0, 0]),
            Property::Number(number) => {
                push(PropertyKind::PLAIN, [self.names.number(*number).bits(), 0, 0])
            }
            Property::Text(text) => {
                push(PropertyKind::PLAIN, [Value::name(self.names.intern(text)).bits(), 0, 0])
            }
            Property::Vector(vector) => {
                push(PropertyKind::VECTOR, vector.to_array().map(f32::to_bits))
            }
            Property::Object(reference) => {
                let found = self.diagnostics.take(self.hierarchy.find_from(
                    owner,
                    reference,
                    "object",
                    |_| true,
                ));
                let target = found.unwrap_or(owner);
                let is_relative = target.pool_root.is_some();
                let index =
                    if is_relative { target.id.0.wrapping_sub(owner.id.0) } else { target.id.0 };
                push(PropertyKind::OBJECT, [index.into(), is_relative.into(), 0]);
            }
            Property::List(items) => {
                push(PropertyKind::TABLE, [items.len() as u32, 0, 0]);
                for (number, item) in (1..).zip(items) {
                    self.encode(Value::integer(number), item);
                }
            }
            Property::Table(Properties(fields)) => {
                push(PropertyKind::TABLE, [0, fields.len() as u32, 0]);
                for (name, value) in fields {
                    let key = Value::name(self.names.intern(name));
                    self.encode(key, value);
                }
            }
        }
    }
}
