//! Drawing triangles on the host.

use glam::{UVec2, Vec3A};

use crate::mesh::Mesh;
use crate::view::View;

/// A triangle in a view: X and Y are in pixels, and Z grows with distance at the same scale.
pub(crate) struct Projected {
    corners: [Vec3A; 3],
    /// Twice its area, which is negative from behind.
    turn: f32,
    pub depths: Vec3A,
    /// What the corners are sorted by: their depths, or all the mean of those.
    pub keys: Vec3A,
}

impl Projected {
    /// `None` if it faces away.
    #[inline]
    pub(crate) fn new(corners: [Vec3A; 3], two_sided: bool, view: &View) -> Option<Self> {
        let [a, b, c] = corners;
        let turn = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
        let depths = Vec3A::new(a.z, b.z, c.z);
        let keys = if view.sorts_faces { Vec3A::splat(depths.element_sum() / 3.0) } else { depths };
        (turn > 1e-9 || two_sided && turn < -1e-9).then_some(Self { corners, turn, depths, keys })
    }

    /// One from the front, and minus one from behind.
    #[inline]
    pub(crate) fn facing(&self) -> f32 {
        self.turn.signum()
    }

    /// Calls `visit` with the index and the barycentric weights of each pixel within it.
    #[inline]
    pub(crate) fn fill(&self, size: UVec2, mut visit: impl FnMut(usize, Vec3A)) {
        // Rounded corners would otherwise lie exactly on pixels.
        let [a, b, c] = self.corners.map(|corner| corner + Vec3A::new(0.013, 0.007, 0.0));
        let across = Vec3A::new(b.y - c.y, c.y - a.y, a.y - b.y) / self.turn;
        let down = Vec3A::new(c.x - b.x, a.x - c.x, b.x - a.x) / self.turn;
        let (rises, falls) = (across.cmpgt(Vec3A::ZERO), across.cmplt(Vec3A::ZERO));
        let inverse = -across.recip();
        // A pixel lies at its whole coordinates.
        let span = |from: f32, to: f32, count: u32| {
            (from + 1.0).max(0.0) as i32..((to + 1.0).max(0.0) as i32).min(count as i32)
        };
        for y in span(a.y.min(b.y).min(c.y), a.y.max(b.y).max(c.y), size.y) {
            let below_a = Vec3A::X + down * (y as f32 - a.y);
            let crossings = below_a * inverse + a.x;
            let left = Vec3A::select(rises, crossings, Vec3A::NEG_INFINITY).max_element();
            let right = Vec3A::select(falls, crossings, Vec3A::INFINITY).min_element();
            let row = y as usize * size.x as usize;
            for x in span(left, right, size.x) {
                visit(row + x as usize, below_a + across * (x as f32 - a.x));
            }
        }
    }
}

/// What a pixel shows.
#[derive(Clone, Copy)]
pub(crate) struct Hit {
    pub weights: Vec3A,
    pub facet: u32,
    pub depth: f32,
    /// As [`Projected::facing`].
    pub facing: f32,
    key: f32,
}

/// Row by row.
pub(crate) fn draw(mesh: &Mesh, view: &View) -> Vec<Option<Hit>> {
    let mut hits: Vec<Option<Hit>> = vec![None; view.size.element_product() as usize];
    let points = Vec::from_iter(mesh.points.iter().map(|point| view.project(point)));
    for id in mesh.ids() {
        let facet = mesh.facet(id);
        let corners = facet.points.map(|point| points[point as usize]);
        let Some(triangle) = Projected::new(corners, facet.two_sided, view) else { continue };
        triangle.fill(view.size, |pixel, weights| {
            let key = triangle.keys.dot(weights);
            if hits[pixel].is_none_or(|hit| key < hit.key) {
                let (depth, facing) = (triangle.depths.dot(weights), triangle.facing());
                hits[pixel] = Some(Hit { weights, facet: id, depth, facing, key });
            }
        });
    }
    hits
}
