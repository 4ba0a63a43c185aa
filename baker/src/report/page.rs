//! The report as one page that needs no other file.

use serde_json::Value;

use super::{Report, figures};
use crate::output::{BakedScene, Budget};

const STYLE: &str = include_str!("style.css");
/// The users of a budget after this many are summed.
const LISTED_USERS: usize = 14;

impl Report<'_> {
    pub fn html(&self) -> String {
        let name = escape(&self.settings.name);
        let mut page = format!(
            "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
             <title>{name}: bake report</title>\n<style>\n{STYLE}</style>\n<h1>{name}</h1>\n\
             <p>{}, {}</p>\n<h2>Budgets</h2>\n{}<h2>Warnings</h2>\n",
            escape(self.serial),
            self.region(),
            bars(self.budgets),
        );
        page += &match self.warnings() {
            none if none.is_empty() => "<p>None.</p>\n".into(),
            warnings => format!("<div class=\"warnings\">{}</div>", markup(&warnings.into())),
        };
        page.extend(self.scenes.iter().zip(self.code).map(|(it, code)| scene(it, code)));
        page + "</html>\n"
    }
}

fn scene(scene: &BakedScene, code: &[(&str, usize)]) -> String {
    let figures = figures(scene, code);
    let mut html = format!("<h2>Scene {}</h2>\n", escape(&scene.name));
    let choices: Vec<_> = scene.choices().collect();
    if !choices.is_empty() {
        html += &format!("<h3>What the baker chose</h3>\n{}", markup(&choices.into()));
    }
    for (heading, key) in [
        ("RAM", "ram_users"),
        ("RAM for code", "code"),
        ("VRAM", "textures"),
        ("Sound RAM", "sounds"),
    ] {
        let user =
            |it: &Value| Some((it["name"].as_str()?.to_owned(), it["bytes"].as_u64()? as usize));
        let mut users: Vec<_> =
            figures[key].as_array().into_iter().flatten().filter_map(user).collect();
        users.sort_by_key(|&(_, bytes)| std::cmp::Reverse(bytes));
        let total = users.iter().map(|it| it.1).sum();
        if users.len() > LISTED_USERS + 1 {
            let rest = users.split_off(LISTED_USERS);
            users.push((format!("{} others", rest.len()), rest.iter().map(|it| it.1).sum()));
        }
        let shares: Vec<_> =
            users.into_iter().map(|(name, bytes)| Budget::new(name, bytes, total)).collect();
        if !shares.is_empty() {
            html += &format!("<h3>What takes the {heading}</h3>\n{}", bars(&shares));
        }
    }
    let all = markup(&figures);
    html + &scene.exhibits + &format!("<details><summary>All figures</summary>{all}</details>\n")
}

fn bars(budgets: &[Budget]) -> String {
    let row = |budget @ Budget { name, used, limit }: &Budget| {
        let (name, percent) = (escape(name), budget.percent());
        let class = if percent >= 90 { "bar full" } else { "bar" };
        format!(
            "<tr><td>{name}<td class=\"number\">{used}<td class=\"number\">of {limit} bytes\
             <td><span class=\"{class}\"><i style=\"width:{percent}%\"></i></span>\
             <td class=\"number\">{percent}%\n"
        )
    };
    format!("<table>\n{}</table>\n", budgets.iter().map(row).collect::<String>())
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

/// Makes any text safe between tags and in a quoted attribute.
pub fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
