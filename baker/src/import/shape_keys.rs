//! Shape keys, which glTF calls morph targets and FBX blend shapes.

use glam::{Mat3, Vec3};

use super::Morph;
use crate::diagnostic::Diagnostic;

/// Vertices times shape keys, counted once per instance.
const MAX_OFFSETS: usize = 32_000_000;

/// Those of a whole model, whose vertices are stored with each key at its value.
#[derive(Clone, Debug, Default)]
pub struct ShapeKeys {
    /// In the order of their nodes. Those of different meshes can share a name.
    pub keys: Vec<ShapeKey>,
    /// In the order of their keys.
    pub targets: Vec<Target>,
    /// For each [`Morph::row`] from one on, the offsets by which targets move the vertex.
    pub rows: Vec<Vec<(usize, Vec3)>>,
}

/// One slider of one mesh.
#[derive(Clone, Debug)]
pub struct ShapeKey {
    /// As in the file, or made up if it has none.
    pub name: String,
    /// The node that shows the mesh.
    pub node: usize,
    /// As stored. One is the whole shape.
    pub value: f64,
}

/// The way from one of a key's shapes to the next. A key with no in-between shapes has one.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    /// An index into [`ShapeKeys::keys`].
    pub key: usize,
    /// Beyond these values of the key, it stands still.
    pub span: [f64; 2],
    /// The share of its offsets that a change of one in the key's value adds.
    pub slope: f64,
}

impl Target {
    /// The share of its offsets that is added as the key goes from one value to another.
    pub fn share(&self, from: f64, to: f64) -> f64 {
        let [least, most] = self.span;
        (to.clamp(least, most) - from.clamp(least, most)) * self.slope
    }
}

impl ShapeKeys {
    /// The offsets of a vertex, each with the index of its target.
    pub fn row(&self, morph: Morph) -> &[(usize, Vec3)] {
        morph.row.checked_sub(1).map_or(&[], |row| &self.rows[row as usize])
    }

    /// The indices of the keys of a node's mesh.
    pub(super) fn of_node(&self, node: usize) -> std::ops::Range<usize> {
        self.keys.partition_point(|it| it.node < node)
            ..self.keys.partition_point(|it| it.node <= node)
    }

    /// `stops` are the values at which the key has a shape, zero among them, in rising order.
    pub(super) fn add_key(&mut self, key: ShapeKey, stops: &[f64]) {
        let last = stops.len().saturating_sub(2);
        for (index, &[from, to]) in stops.array_windows().enumerate() {
            let least = if index == 0 { f64::NEG_INFINITY } else { from };
            let most = if index == last { f64::INFINITY } else { to };
            let (key, slope) = (self.keys.len(), 1.0 / (to - from));
            self.targets.push(Target { key, span: [least, most], slope });
        }
        self.keys.push(key);
    }

    /// For a vertex that has these `offsets` in a space which `to_model` takes to the model's.
    pub(super) fn add_row(&mut self, offsets: &[(usize, Vec3)], to_model: Mat3) -> Morph {
        if offsets.is_empty() {
            return Morph::default();
        }
        self.rows.push(offsets.iter().map(|&(target, it)| (target, to_model * it)).collect());
        Morph { row: self.rows.len() as u32, sway: Vec3::ZERO }
    }
}

/// `sizes` are the vertices and the shapes of each instance of a mesh.
pub(super) fn check_size(sizes: impl Iterator<Item = (usize, usize)>) -> Result<(), Diagnostic> {
    // A key takes about as much memory as this many offsets.
    const LEAST_VERTICES: usize = 8;
    let offsets =
        sizes.map(|(vertices, shapes)| vertices.max(LEAST_VERTICES).saturating_mul(shapes));
    if offsets.fold(0, usize::saturating_add) <= MAX_OFFSETS {
        return Ok(());
    }
    let problem = format!("the model's vertices times its shape keys are more than {MAX_OFFSETS}");
    Err(Diagnostic::error(problem).cure("remove the shape keys that the game does not use"))
}

pub(super) fn not_finite() -> Diagnostic {
    Diagnostic::error("a shape key is NaN or infinite")
        .cure("mend or remove it in your modelling tool")
}
