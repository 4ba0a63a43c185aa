//! Which parts of a picture its faces show.

use glam::{UVec2, Vec2};

/// What each face spreads over the cells that it touches.
const FACE_WEIGHT: i64 = 1 << 24;

/// For each cell of a grid over the picture: 0 if no face touches it, and more the more faces do
/// and the smaller they are. A face of one point still touches a cell, as in colour-atlas art.
///
/// Along a `whole` axis, a face is taken to touch every cell.
pub(crate) fn coverage(faces: &[[Vec2; 3]], whole: [bool; 2], grid: UVec2) -> Vec<i64> {
    let width = grid.x as usize;
    if faces.is_empty() || whole == [true; 2] {
        return vec![1; width * grid.y as usize];
    }
    // Holds the change from one cell to the next, so that a span costs the same at any length.
    let mut steps = vec![0; width * grid.y as usize + 1];
    let mut spans = Vec::new();
    for face in faces {
        let corners = face.map(|uv| uv * grid.as_vec2());
        let cell = |at: f32, axis: usize| (at as usize).min(grid[axis] as usize - 1);
        let [least, most] =
            [Vec2::min, Vec2::max].map(|pick| pick(pick(corners[0], corners[1]), corners[2]));
        let rows = if whole[1] { [0.0, f32::MAX] } else { [least.y, most.y] }.map(|y| cell(y, 1));
        spans.clear();
        spans.extend((rows[0]..=rows[1]).map(|row| {
            let columns = match whole {
                [true, _] => [0.0, f32::MAX],
                [_, true] => [least.x, most.x],
                _ => {
                    // The outermost rows also stand for whatever is clamped to them.
                    let top = if row == rows[0] { least.y } else { row as f32 };
                    let bottom = if row == rows[1] { most.y } else { row as f32 + 1.0 };
                    extent(corners, top, bottom)
                }
            };
            let [left, right] = columns.map(|x| row * width + cell(x, 0));
            left..right.max(left) + 1
        }));
        let cells: usize = spans.iter().map(|span| span.len()).sum();
        let weight = FACE_WEIGHT / cells.max(1) as i64 + 1;
        for span in &spans {
            steps[span.start] += weight;
            steps[span.end] -= weight;
        }
    }
    steps.pop();
    let mut sum = 0;
    for step in &mut steps {
        sum += *step;
        *step = sum;
    }
    steps
}

/// The least and greatest x of the triangle between two heights.
fn extent(corners: [Vec2; 3], top: f32, bottom: f32) -> [f32; 2] {
    let mut extent = [f32::MAX, f32::MIN];
    let mut include = |x: f32| extent = [extent[0].min(x), extent[1].max(x)];
    for (from, to) in [(0, 1), (1, 2), (2, 0)].map(|(from, to)| (corners[from], corners[to])) {
        if (top..=bottom).contains(&from.y) {
            include(from.x);
        }
        for y in [top, bottom].into_iter().filter(|&y| (from.y < y) != (to.y < y)) {
            include(from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y));
        }
    }
    extent
}
