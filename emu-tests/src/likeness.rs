//! How much reducing a model changes it, in the console's own pictures from several sides.

use glam::{Quat, Vec3};
use serde_json::{Value, json};

use crate::staging::{MAGENTA, Slides};
use crate::{Project, Screenshot};

/// A pixel has changed if a channel differs by more than this. That is three of the console's 32
/// steps, of which dithering accounts for one.
const TOLERANCE: u8 = 24;
const FOV: f32 = 40.0;
/// Degrees round the model from +Z, and above it.
const SIDES: [(f32, f32); 8] = [
    (0.0, 10.0),
    (40.0, 30.0),
    (90.0, 15.0),
    (140.0, 50.0),
    (180.0, 20.0),
    (230.0, -15.0),
    (270.0, 35.0),
    (325.0, 20.0),
];

/// A model on show, in daylight, filling the height of the screen.
pub struct Exhibit {
    /// The object, which has a `mesh_renderer`.
    pub object: Value,
    /// The middle of a sphere around it, in the world.
    pub center: Vec3,
    /// That sphere's, in metres.
    pub radius: f32,
    /// Clips of its animator. Each picture shows another moment of one.
    pub clips: Vec<String>,
}

impl Exhibit {
    /// With all its triangles. `files` adds the model to the project.
    #[track_caller]
    pub fn whole(&self, files: impl FnOnce(Project) -> Project) -> Vec<Screenshot> {
        self.pictures("lod", false.into(), files)
    }

    /// With a `triangle_budget`, and every other setting at its default.
    #[track_caller]
    pub fn reduced(
        &self,
        budget: usize,
        files: impl FnOnce(Project) -> Project,
    ) -> Vec<Screenshot> {
        self.pictures("triangle_budget", budget.into(), files)
    }

    #[track_caller]
    fn pictures(
        &self,
        field: &str,
        value: Value,
        files: impl FnOnce(Project) -> Project,
    ) -> Vec<Screenshot> {
        let mut object = self.object.clone();
        object["name"] = "Model".into();
        object["components"]["mesh_renderer"][field] = value;
        if !self.clips.is_empty() {
            object["components"]["animator"] = json!({"clips": self.clips, "playback_speed": 0});
        }
        let camera =
            json!({"name": "Camera", "static": false, "components": {"camera": {"fov": FOV}}});
        let sun = json!({"direction": [0.4, -0.7, -0.6], "intensity": 0.7, "ambient": 0.4});
        let objects = [camera, json!({"components": {"directional_light": sun}}), object];
        let scene = json!({"background": "#ff00ff", "objects": objects});
        let steps = Vec::from_iter((0..SIDES.len()).map(|side| self.step(side)));
        let mut slides =
            Slides::of(scene, files, &Vec::from_iter(steps.iter().map(String::as_str)));
        steps.iter().map(|_| slides.advance()).collect()
    }

    /// The Lua that sets up one picture.
    fn step(&self, side: usize) -> String {
        let [around, above] = <[f32; 2]>::from(SIDES[side]).map(f32::to_radians);
        let distance = self.radius / (FOV / 2.0).to_radians().sin();
        let turn = Quat::from_rotation_y(around) * Quat::from_rotation_x(-above);
        let [eye, center] = [self.center + turn * Vec3::Z * distance, self.center]
            .map(|Vec3 { x, y, z }| format!("Vector3({x:.4}, {y:.4}, {z:.4})"));
        let mut lua = format!(
            "local eye = GameObject.Find('Camera') eye.position = {eye} Transform.LookAt(eye, {center})"
        );
        if let Some(clip) = self.clips.iter().cycle().nth(side) {
            let share = (side as f32 + 0.5) / SIDES.len() as f32;
            lua += &format!(
                " local model = GameObject.Find('Model') Animator.Play(model, '{clip}', 0) \
                 Animator.SetTime(model, {share} * Animator.GetLength(model))"
            );
        }
        lua
    }
}

/// How many in 1,000 of the model's pixels, in either set of pictures, differ between the two.
pub fn changed_per_thousand(whole: &[Screenshot], reduced: &[Screenshot]) -> f64 {
    let background = MAGENTA.map(|channel| channel & 0xf8);
    let (mut changed, mut covered) = (0, 0);
    for (whole, reduced) in whole.iter().zip(reduced) {
        changed += whole.differences(reduced, TOLERANCE);
        let is_covered = |&(x, y, color): &_| [color, reduced.pixel(x, y)] != [background; 2];
        covered += whole.pixels().filter(is_covered).count();
    }
    assert!(covered > 0, "the model is in no picture");
    1000.0 * changed as f64 / covered as f64
}

/// A column for each side: the whole model, the reduced one, and the changed pixels in red.
pub fn side_by_side(whole: &[Screenshot], reduced: &[Screenshot]) -> Screenshot {
    let changes = whole.iter().zip(reduced).map(|(a, b)| b.difference_image(a, TOLERANCE));
    Screenshot::contact_sheet(&[whole, reduced, &Vec::from_iter(changes)])
}
