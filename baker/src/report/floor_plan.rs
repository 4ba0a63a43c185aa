//! Outlines on the ground, as SVG. X runs to the right and Z down the page.

use glam::Vec2;

use super::escape;

#[derive(Clone, Copy, PartialEq)]
pub enum Layer {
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
pub struct FloorPlan {
    /// The lowest first.
    things: Vec<(Layer, String, Vec<Vec<Vec2>>)>,
}

impl FloorPlan {
    pub fn add(&mut self, layer: Layer, name: &str, outlines: Vec<Vec<Vec2>>) {
        self.things.push((layer, escape(name), outlines));
    }

    /// Nothing for a scene that has nothing to show.
    pub fn html(&self) -> String {
        let points = || self.things.iter().flat_map(|it| &it.2).flatten().copied();
        let Some((min, max)) = points().reduce(Vec2::min).zip(points().reduce(Vec2::max)) else {
            return String::new();
        };
        let (size, margin) = (max - min, (max - min).max_element() / 30.0 + 0.1);
        let (corner, view) = (min - margin, size + 2.0 * margin);
        let (mut shapes, mut labels, mut key) = (String::new(), String::new(), Vec::new());
        for (layer, name, outlines) in &self.things {
            let outline = |points: &Vec<Vec2>| {
                let points = points.iter().map(|it| format!("{:.2} {:.2} ", it.x, it.y));
                format!("M{}z", points.collect::<String>())
            };
            let (class, path) = (layer.word(), outlines.iter().map(outline).collect::<String>());
            shapes +=
                &format!("<path class=\"{class}\" d=\"{path}\"><title>{name}</title></path>\n");
            if *layer == Layer::Room {
                let Vec2 { x, y } = outlines[0][0].midpoint(outlines[0][2]);
                labels += &format!("<text x=\"{x:.2}\" y=\"{y:.2}\">{name}</text>\n");
            }
            let entry = format!("<span class=\"{class}\">■ {class}</span>");
            if !key.contains(&entry) {
                key.push(entry);
            }
        }
        format!(
            "<h3>Floor plan</h3>\n<p>{:.0} by {:.0} m, with −Z at the top. {}</p>\n\
             <svg viewBox=\"{:.2} {:.2} {:.2} {:.2}\" font-size=\"{:.2}\">\n{shapes}{labels}</svg>\n",
            size.x,
            size.y,
            key.join(" "),
            corner.x,
            corner.y,
            view.x,
            view.y,
            margin * 0.7,
        )
    }
}
