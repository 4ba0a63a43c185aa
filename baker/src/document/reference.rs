//! The JSON Schema and the reference page, both generated from the authoring types.

use serde_json::{Map, Value, json};

use super::json::{Catalog, Description, FieldDescription, Record, VERSION};
use super::{Material, Object, Settings};
use crate::features::Scene;
use crate::features::ui::fields::{Canvas, Font, StringTable};

const FILE_RECORDS: [&str; 8] = [
    Settings::NAME,
    Scene::NAME,
    Object::NAME,
    Material::NAME,
    Canvas::NAME,
    Font::NAME,
    StringTable::NAME,
    super::ReplayTest::NAME,
];

const INTRODUCTION: &str = "# Components and fields

Every key of the project, scene, prefab, material, canvas, font, string and test files. [Scenes](scenes.md) explains the files themselves.
A colour is `\"#rrggbb\"`, `\"#rgb\"` or `[r, g, b]` from 0 to 1. A range covers each number in a list.

This page is generated from the declarations in `baker/src`. To refresh it, run `GREYBOX_BLESS=1 cargo test --workspace --test load`.
";

fn catalog() -> (Catalog, [Value; 8]) {
    let mut catalog = Catalog::default();
    let files = [
        catalog.refer::<Settings>(),
        catalog.refer::<Scene>(),
        catalog.refer::<Object>(),
        catalog.refer::<Material>(),
        catalog.refer::<Canvas>(),
        catalog.refer::<Font>(),
        catalog.refer::<StringTable>(),
        catalog.refer::<super::ReplayTest>(),
    ];
    (catalog, files)
}

/// One schema that accepts any of a project's JSON files.
pub fn schema() -> Value {
    let (catalog, files) = catalog();
    let definitions: Map<_, _> = catalog
        .records
        .iter()
        .map(|(name, record)| (name.to_string(), record_schema(name, record)))
        .collect();
    json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Greybox project, scene, prefab or material",
        "anyOf": files,
        "$defs": definitions,
    })
}

fn record_schema(name: &str, record: &Description) -> Value {
    let mut properties = Map::new();
    if FILE_RECORDS.contains(&name) {
        properties.insert("$schema".into(), json!({"type": "string"}));
        let version = json!({"type": "integer", "minimum": 1, "maximum": VERSION});
        properties.insert("version".into(), version);
    }
    for field in &record.fields {
        let mut schema = field.schema.clone();
        schema["description"] = field.text.into();
        if !field.default.is_null() {
            schema["default"] = field.default.clone();
        }
        properties.insert(field.key.into(), schema);
    }
    let required: Value =
        record.fields.iter().filter(|field| field.rules.required).map(|field| field.key).collect();
    json!({
        "description": record.text,
        "type": "object",
        "properties": properties,
        "required": required,
        "additionalProperties": false,
    })
}

/// The text of `docs/components.md`.
pub fn reference_page() -> String {
    let (catalog, _) = catalog();
    let mut page = INTRODUCTION.to_owned();
    for (name, record) in &catalog.records {
        page += &format!("\n## {name}\n\n{}\n\n", record.text);
        page += "| Key | Value | Default | Meaning |\n|---|---|---|---|\n";
        page.extend(record.fields.iter().map(|field| table_row(field, &catalog)));
    }
    page
}

fn table_row(field: &FieldDescription, catalog: &Catalog) -> String {
    let mut value = catalog.records.iter().fold(field.label.clone(), |label, (name, _)| {
        label.replace(&format!("`{name}`"), &format!("[{name}](#{name})"))
    });
    if let Some([least, most]) = field.rules.range {
        value += &format!(", {least} to {most}");
    }
    let default = match &field.default {
        _ if field.rules.required => "required".to_owned(),
        Value::Null => String::new(),
        default => format!("`{}`", default.to_string().replace(',', ", ")),
    };
    format!("| `{}` | {value} | {default} | {} |\n", field.key, field.text)
}
