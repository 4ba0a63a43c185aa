//! Outlines on the ground, as SVG. X runs to the right and Z down the page.

use glam::Vec2;
use maud::html;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Layer {
    Room,
    Navigation,
    Collider,
    Trigger,
    Portal,
}

impl Layer {
    /// Its class in the style sheet.
    fn word(self) -> &'static str {
        ["room", "navigation", "collider", "trigger", "portal"][self as usize]
    }
}

#[derive(Default)]
pub(crate) struct FloorPlan {
    /// The lowest first.
    things: Vec<(Layer, String, Vec<Vec<Vec2>>)>,
}

impl FloorPlan {
    pub(crate) fn add(&mut self, layer: Layer, name: &str, outlines: Vec<Vec<Vec2>>) {
        self.things.push((layer, name.to_owned(), outlines));
    }

    /// Nothing for a scene that has nothing to show.
    pub(crate) fn html(&self) -> String {
        let points = || self.things.iter().flat_map(|it| &it.2).flatten().copied();
        let Some((min, max)) = points().reduce(Vec2::min).zip(points().reduce(Vec2::max)) else {
            return String::new();
        };
        let (size, margin) = (max - min, (max - min).max_element() / 30.0 + 0.1);
        let (corner, view) = (min - margin, size + 2.0 * margin);
        let view_box = [corner.x, corner.y, view.x, view.y].map(hundredths).join(" ");
        let mut layers = Vec::new();
        for (layer, ..) in &self.things {
            if !layers.contains(layer) {
                layers.push(*layer);
            }
        }
        let rooms = self.things.iter().filter(|it| it.0 == Layer::Room);
        let plan = html! {
            h3 { "Floor plan" }
            p {
                (format!("{:.0} by {:.0} m, with −Z at the top.", size.x, size.y))
                @for layer in layers { " " span class=(layer.word()) { "■ " (layer.word()) } }
            }
            svg viewBox=(view_box) font-size=(hundredths(margin * 0.7)) {
                @for (layer, name, outlines) in &self.things {
                    path class=(layer.word()) d=(path_data(outlines)) { title { (name) } }
                }
                @for (_, name, outlines) in rooms {
                    @let middle = outlines[0][0].midpoint(outlines[0][2]);
                    text x=(hundredths(middle.x)) y=(hundredths(middle.y)) { (name) }
                }
            }
        };
        plan.into_string()
    }
}

fn path_data(outlines: &[Vec<Vec2>]) -> String {
    let closed = |points: &Vec<Vec2>| {
        let points = points.iter().map(|it| format!("{:.2} {:.2} ", it.x, it.y));
        format!("M{}z", points.collect::<String>())
    };
    outlines.iter().map(closed).collect()
}

fn hundredths(metres: f32) -> String {
    format!("{metres:.2}")
}
