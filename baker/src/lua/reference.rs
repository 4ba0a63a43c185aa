//! The reference page and the definitions for editors, both generated from the API's declarations.

use std::collections::BTreeSet;

use greybox_bytecode::api::{Api, Function, Parameter, Table};
use greybox_bytecode::library::{self, Vector};

const INTRODUCTION: &str = "# Lua API

Everything that a script can call. [Scripts](scripts.md) explains how they run, and [Lua](lua.md) how the language differs.
A type with `?` may be nil or left out. A `Color` is `\"#rrggbb\"`, `\"#rgb\"` or a `Vector3` of channels from 0 to 1.
A type that ends in `Name` is a string that names something in the project.

This page is generated from the declarations in `runtime/features`. To refresh it, run `GREYBOX_BLESS=1 cargo test --workspace --test load`.
";

const VECTOR_TYPE: &str = "---@class Vector3
---@field x number
---@field y number
---@field z number
---@operator add(Vector3): Vector3
---@operator sub(Vector3): Vector3
---@operator mul(Vector3|number): Vector3
---@operator div(Vector3|number): Vector3
---@operator unm: Vector3
---@overload fun(x: number?, y: number?, z: number?): Vector3
";

const QUERY_TYPES: &str =
    "---@alias Hit {object: GameObject, point: Vector3, normal: Vector3, distance: number}
---@alias Filter {layers: integer[]?, triggers: boolean?, ignore: GameObject?}
";

/// The text of `docs/lua-api.md`.
pub fn reference_page(api: &Api) -> String {
    let mut page = format!("{INTRODUCTION}\n## Callbacks\n\n| Function | When |\n|---|---|\n");
    for callback in api.callbacks {
        page += &row(&[&format!("`{}`", signature(callback)), callback.description]);
    }
    page += "\n## Object fields\n\nReading a `Vector3` field gives [a copy](scripts.md#moving-and-turning). \
        Scripts can also add [fields of their own](scripts.md#objects).\n\n| Field | Type | Meaning |\n|---|---|---|\n";
    for field in api.fields {
        let [name, type_name] = [field.name, field.type_name].map(|text| format!("`{text}`"));
        page += &row(&[&name, &type_name, field.description]);
    }
    let standard = library::TABLES.iter().filter(|table| !table.functions.is_empty());
    for (heading, tables) in
        [("Engine", api.tables.iter().collect()), ("Library", Vec::from_iter(standard))]
    {
        page += &format!("\n## {heading}\n");
        page.extend(tables.into_iter().map(section));
    }
    page
}

fn section(table: &Table) -> String {
    let title = if table.name == Table::GLOBALS { "Global functions" } else { table.name };
    let mut text = format!("\n### {title}\n\n{}", one_line(table.description));
    if table.object_methods {
        text += " Those that take an object first are also its methods.";
    }
    text += "\n\n| Member | Gives | Meaning |\n|---|---|---|\n";
    for function in table.functions {
        let returns: Vec<_> = function.returns.iter().map(|it| format!("`{it}`")).collect();
        let call = format!("`{}{}`", prefix(table), signature(function));
        text += &row(&[&call, &returns.join(", "), function.description]);
    }
    for constant in table.constants {
        let name = format!("`{}{}`", prefix(table), constant.name);
        text += &row(&[&name, &format!("`{}`", constant.type_name), constant.description]);
    }
    text
}

fn row(cells: &[&str]) -> String {
    let cells: Vec<_> = cells.iter().map(|cell| one_line(cell).replace('|', "\\|")).collect();
    format!("| {} |\n", cells.join(" | "))
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn prefix(table: &Table) -> String {
    if table.name == Table::GLOBALS { String::new() } else { format!("{}.", table.name) }
}

fn signature(function: &Function) -> String {
    let typed = |Parameter { name, type_name }: &Parameter| format!("{name}: {type_name}");
    let parameters: Vec<_> = function.parameters.iter().map(typed).collect();
    format!("{}({})", function.name, parameters.join(", "))
}

/// A definitions file for the Lua language server, which knows the standard library already.
pub fn definitions(api: &Api) -> String {
    let mut text = "---@meta greybox\n-- Written by `greybox definitions`.\n\n".to_owned();
    text += "---@alias Color string|Vector3\n---@alias Text string|number\n";
    text += QUERY_TYPES;
    let functions = api.tables.iter().flat_map(|table| table.functions).chain(api.callbacks);
    let types = functions.flat_map(|function| {
        function.parameters.iter().map(|it| it.type_name).chain(function.returns.iter().copied())
    });
    let words = types.flat_map(|name| name.split(|letter: char| !letter.is_alphanumeric()));
    for name in words.filter(|word| word.ends_with("Name")).collect::<BTreeSet<_>>() {
        text += &format!("---@alias {name} string\n");
    }

    text += "\n---An object in the scene. Scripts may add fields of their own.\n";
    text += "---@class GameObject\n---@field [string] any\n";
    for field in api.fields {
        let description = one_line(field.description);
        text += &format!("---@field {} {} {description}\n", field.name, field.type_name);
    }
    text += "local object = {}\n";
    for function in api.tables.iter().filter(|it| it.object_methods).flat_map(|it| it.functions) {
        if let [Parameter { type_name: "GameObject", .. }, rest @ ..] = function.parameters {
            text += &declaration("object:", function, rest);
        }
    }

    for table in [&Vector::TABLE].into_iter().chain(api.tables) {
        if table.name != Table::GLOBALS {
            let class = if table.name == Vector::TABLE.name { VECTOR_TYPE } else { "" };
            text +=
                &format!("\n---{}\n{class}{} = {{}}\n", one_line(table.description), table.name);
        }
        text.extend(
            table.functions.iter().map(|it| declaration(&prefix(table), it, it.parameters)),
        );
        for constant in table.constants {
            let (description, type_name) = (one_line(constant.description), constant.type_name);
            let name = format!("{}{}", prefix(table), constant.name);
            text += &format!("\n---{description}\n---@type {type_name}\n{name} = nil\n");
        }
    }
    text.extend(api.callbacks.iter().map(|it| declaration("", it, it.parameters)));
    text
}

fn declaration(prefix: &str, function: &Function, parameters: &[Parameter]) -> String {
    let mut text = format!("\n---{}\n", one_line(function.description));
    text.extend(parameters.iter().map(|it| format!("---@param {} {}\n", it.name, it.type_name)));
    text.extend(function.returns.iter().map(|type_name| format!("---@return {type_name}\n")));
    let names: Vec<_> = parameters.iter().map(|parameter| parameter.name).collect();
    text + &format!("function {prefix}{}({}) end\n", function.name, names.join(", "))
}
