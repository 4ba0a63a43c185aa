//! `greybox inspect`.

use std::path::Path;

use anyhow::{Result, anyhow};
use greybox_baker::diagnostic::Diagnostics;
use serde_json::Value;

use crate::terminal;

pub(crate) fn inspect(file: &Path, json: bool) -> Result<()> {
    let mut diagnostics = Diagnostics::default();
    let facts = greybox_baker::inspect::describe(file, &mut diagnostics);
    terminal::show_all(&diagnostics);
    let facts = facts.ok_or_else(|| anyhow!("cannot inspect {}", file.display()))?;
    terminal::print(&if json { format!("{facts:#}\n") } else { outline(&facts, 0) })
}

/// A line for each member, and for each item of a list.
fn outline(value: &Value, indent: usize) -> String {
    let Value::Object(members) = value else { return format!("{:indent$}{}\n", "", line(value)) };
    let member = |(key, value): (&String, &Value)| {
        let heading = format!("{:indent$}{}:", "", key.replace('_', " "));
        match value {
            Value::Object(_) => format!("{heading}\n{}", outline(value, indent + 2)),
            Value::Array(items) if items.iter().any(Value::is_object) => {
                let items = items.iter().map(|item| format!("{:indent$}  - {}\n", "", line(item)));
                format!("{heading}\n{}", items.collect::<String>())
            }
            _ => format!("{heading} {}\n", line(value)),
        }
    };
    members.iter().map(member).collect()
}

fn line(value: &Value) -> String {
    let parts: Vec<_> = match value {
        Value::Null => return "none".into(),
        Value::String(text) => return text.replace(char::is_control, " "),
        Value::Bool(_) | Value::Number(_) => return value.to_string(),
        Value::Array(items) => items.iter().map(line).collect(),
        Value::Object(members) => {
            let pair =
                |(key, value): (&String, _)| format!("{} {}", key.replace('_', " "), line(value));
            members.iter().map(pair).collect()
        }
    };
    parts.join(", ")
}
