//! Scripts' properties, as records.

use std::collections::HashMap;

use greybox_pack::bytecode::Value;
use greybox_pack::script::{Property as Record, PropertyKind};

use super::fields::{Properties, Property};
use crate::fixed;
use crate::pipeline::Bake;
use crate::scene::hierarchy::Entry;

/// Where each run of records that has been written starts, so that instances share theirs.
#[derive(Default)]
pub struct Written(HashMap<Vec<Record>, u32>);

impl Written {
    pub fn add<'a>(
        &mut self,
        bake: &mut Bake<'a>,
        owner: &Entry<'a>,
        properties: &Properties,
    ) -> u32 {
        let mut records = Vec::new();
        encode(bake, owner, Value::NIL, &Property::Table(properties.clone()), &mut records);
        *self.0.entry(records).or_insert_with_key(|records| {
            bake.sections.properties.extend(records);
            (bake.sections.properties.len() - records.len()) as u32
        })
    }
}

fn encode<'a>(
    bake: &mut Bake<'a>,
    owner: &Entry<'a>,
    key: Value,
    property: &Property,
    records: &mut Vec<Record>,
) {
    let mut push = |kind, data| records.push(Record { key, kind, data });
    match property {
        Property::Plain(value) => push(PropertyKind::PLAIN, [value.bits(), 0, 0]),
        Property::Text(text) => {
            push(PropertyKind::PLAIN, [Value::name(bake.names.intern(text)).bits(), 0, 0])
        }
        Property::Vector(vector) => push(
            PropertyKind::VECTOR,
            fixed::readable_vector(*vector).to_bits().map(|bits| bits as u32),
        ),
        Property::Object(reference) => {
            let found =
                bake.diagnostics
                    .take(bake.hierarchy.find_from(owner, reference, "object", |_| true));
            let target = found.unwrap_or(owner);
            let is_relative = target.pool_root.is_some();
            let index =
                if is_relative { target.id.0.wrapping_sub(owner.id.0) } else { target.id.0 };
            push(PropertyKind::OBJECT, [index.into(), is_relative.into(), 0]);
        }
        Property::List(items) => {
            push(PropertyKind::TABLE, [items.len() as u32, 0, 0]);
            for (number, item) in (1..).zip(items) {
                encode(bake, owner, Value::integer(number), item, records);
            }
        }
        Property::Table(Properties(fields)) => {
            push(PropertyKind::TABLE, [0, fields.len() as u32, 0]);
            for (name, value) in fields {
                let key = Value::name(bake.names.intern(name));
                encode(bake, owner, key, value, records);
            }
        }
    }
}
