//! `report.json` and `report.html`: the budgets, each scene's figures, and the warnings.

use serde::Serialize;
use serde_json::{Value, json};

use super::BakedScene;
use super::disc::Identity;
use crate::diagnostic::{Diagnostic, Diagnostics, Place, Severity};
use crate::load::{Region, Settings};

const STYLE: &str = "body{font:16px/1.5 system-ui,sans-serif;max-width:52em;margin:2em auto;\
    padding:0 1em;color-scheme:light dark}td,th{padding:.1em 1em .1em 0;text-align:left}\
    meter{width:10em}.over{color:#c22}";

/// How much of something limited a game uses, in bytes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Budget {
    pub name: String,
    pub used: usize,
    pub limit: usize,
}

impl Budget {
    pub(super) fn new(name: impl Into<String>, used: usize, limit: usize) -> Self {
        Self { name: name.into(), used, limit }
    }

    pub fn excess(&self) -> Option<usize> {
        (self.used > self.limit).then(|| self.used - self.limit)
    }

    pub fn percent(&self) -> usize {
        (self.used as u64 * 100).div_ceil(self.limit.max(1) as u64) as usize
    }
}

pub struct Report<'a> {
    pub settings: &'a Settings,
    pub identity: &'a Identity,
    pub scenes: &'a [BakedScene],
    pub budgets: &'a [Budget],
    pub diagnostics: &'a Diagnostics,
}

impl Report<'_> {
    pub fn json(&self) -> String {
        let report = json!({
            "name": self.settings.name,
            "region": self.region(),
            "serial": self.identity.serial,
            "boot_file": self.identity.boot_file,
            "budgets": self.budgets,
            "scenes": self.scenes.iter().map(figures).collect::<Value>(),
            "warnings": self.warnings(),
        });
        format!("{report:#}\n")
    }

    pub fn html(&self) -> String {
        let name = escape(&self.settings.name);
        let mut page = format!(
            "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
             <title>{name}: bake report</title>\n<style>{STYLE}</style>\n<h1>{name}</h1>\n\
             <p>{}, {}</p>\n<h2>Budgets</h2>\n<table>\n\
             <tr><th>What<th>Bytes<th>Limit<th colspan=\"2\">Share\n",
            self.identity.serial,
            self.region(),
        );
        for budget @ Budget { name, used, limit } in self.budgets {
            let class = if budget.excess().is_some() { " class=\"over\"" } else { "" };
            page += &format!(
                "<tr{class}><td>{}<td>{used}<td>{limit}\
                 <td><meter value=\"{used}\" max=\"{limit}\"></meter><td>{}%\n",
                escape(name),
                budget.percent()
            );
        }
        page += "</table>\n<h2>Warnings</h2>\n";
        page += &match self.warnings() {
            none if none.is_empty() => "<p>None.</p>\n".into(),
            warnings => markup(&warnings.into()),
        };
        for scene in self.scenes {
            page += &format!("<h2>Scene {}</h2>\n{}", escape(&scene.name), markup(&figures(scene)));
        }
        page + "</html>\n"
    }

    fn region(&self) -> &'static str {
        match self.settings.region {
            Region::NtscU => "ntsc_u",
            Region::NtscJ => "ntsc_j",
            Region::Pal => "pal",
        }
    }

    /// Files go by their names alone, so that the report does not depend on the project's place.
    fn warnings(&self) -> Vec<String> {
        let line = |Diagnostic { message, place, cure, .. }: &Diagnostic| {
            let file = match place {
                Place::Nowhere => None,
                Place::File(path) => path.file_name(),
                Place::Text(span) => span.source.path.file_name(),
            };
            let file = file.map(|name| format!("{}: ", name.display())).unwrap_or_default();
            let cure = cure.as_ref().map(|cure| format!(" ({cure})")).unwrap_or_default();
            format!("{file}{message}{cure}")
        };
        self.diagnostics.iter().filter(|one| one.severity == Severity::Warning).map(line).collect()
    }
}

fn figures(scene: &BakedScene) -> Value {
    let own = [
        ("name".to_owned(), json!(scene.name)),
        ("pack_bytes".to_owned(), json!(scene.pack.len())),
        ("ram_bytes".to_owned(), json!(scene.ram_bytes)),
    ];
    own.into_iter().chain(scene.report.as_object().cloned().unwrap_or_default()).collect()
}

fn markup(value: &Value) -> String {
    match value {
        Value::Object(members) => {
            let row = |(key, value): (&String, &Value)| {
                format!("<tr><th>{}<td>{}\n", escape(&key.replace('_', " ")), markup(value))
            };
            format!("<table>\n{}</table>\n", members.iter().map(row).collect::<String>())
        }
        Value::Array(items) => {
            let items = items.iter().map(|item| format!("<li>{}\n", markup(item)));
            format!("<ul>\n{}</ul>\n", items.collect::<String>())
        }
        Value::String(text) => escape(text),
        other => other.to_string(),
    }
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
