//! The report as one page that needs no other file.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use serde_json::Value;

use super::{Report, figures};
use crate::output::{BakedScene, Budget};

const STYLE: &str = include_str!("style.css");
/// The users of a budget after this many are summed.
const LISTED_USERS: usize = 14;

impl Report<'_> {
    pub(crate) fn html(&self) -> String {
        let (name, warnings) = (&self.settings.name, self.warnings());
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                meta charset="utf-8";
                title { (name) ": bake report" }
                style { (PreEscaped(STYLE)) }
                h1 { (name) }
                p { (self.serial) ", " (self.region()) }
                h2 { "Budgets" }
                (bars(self.budgets))
                h2 { "Warnings" }
                @if warnings.is_empty() {
                    p { "None." }
                } @else {
                    div.warnings { (markup(&warnings.into())) }
                }
                @for (baked, code) in self.scenes.iter().zip(self.code) { (scene(baked, code)) }
            }
        };
        page.into_string()
    }
}

fn scene(scene: &BakedScene, code: &[(&str, usize)]) -> Markup {
    let figures = figures(scene, code);
    let choices: Vec<_> = scene.choices().collect();
    let memories = [
        ("RAM", "ram_users"),
        ("RAM for code", "code"),
        ("VRAM", "textures"),
        ("Sound RAM", "sounds"),
    ];
    html! {
        h2 { "Scene " (scene.name) }
        @if !choices.is_empty() {
            h3 { "What the baker chose" }
            (markup(&choices.into()))
        }
        @for (heading, key) in memories {
            @let shares = shares(&figures[key]);
            @if !shares.is_empty() {
                h3 { "What takes the " (heading) }
                (bars(&shares))
            }
        }
        (PreEscaped(&scene.exhibits))
        details { summary { "All figures" } (markup(&figures)) }
    }
}

/// The largest of `users`, each against the sum of all.
fn shares(users: &Value) -> Vec<Budget> {
    let user = |it: &Value| Some((it["name"].as_str()?.to_owned(), it["bytes"].as_u64()? as usize));
    let mut users: Vec<_> = users.as_array().into_iter().flatten().filter_map(user).collect();
    users.sort_by_key(|&(_, bytes)| std::cmp::Reverse(bytes));
    let total = users.iter().map(|it| it.1).sum();
    if users.len() > LISTED_USERS + 1 {
        let rest = users.split_off(LISTED_USERS);
        users.push((format!("{} others", rest.len()), rest.iter().map(|it| it.1).sum()));
    }
    users.into_iter().map(|(name, bytes)| Budget::new(name, bytes, total)).collect()
}

fn bars(budgets: &[Budget]) -> Markup {
    html! {
        table {
            @for budget in budgets {
                @let percent = budget.percent();
                tr {
                    td { (budget.name) }
                    td.number { (budget.used) }
                    td.number { "of " (budget.limit) " bytes" }
                    td { span.bar.full[percent >= 90] { i style={ "width:" (percent) "%" } {} } }
                    td.number { (percent) "%" }
                }
            }
        }
    }
}

fn markup(value: &Value) -> Markup {
    html! {
        @match value {
            Value::Object(members) => table {
                @for (key, value) in members {
                    tr { th { (key.replace('_', " ")) } td { (markup(value)) } }
                }
            },
            Value::Array(items) => ul { @for item in items { li { (markup(item)) } } },
            Value::String(text) => (text),
            other => (other),
        }
    }
}
