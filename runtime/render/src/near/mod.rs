//! The few faces that the face loop cannot draw as they are: those that cross the near plane or
//! the GPU's size limit, and those so close that their texture would bend or their depth mislead.
//!
//! They are cut into pieces in a pass of their own, so that this code does not take turns with the
//! cells' in the instruction cache, and can have the scratchpad.

mod clip;
pub mod corners;
pub(crate) mod piece;
pub mod split;

use greybox_hal::gte;

use self::corners::Corner;
use crate::scratch::Scratch;

/// Whether the eye is in front of the face whose corners are those before `end`.
#[cold]
pub(crate) extern "C" fn faces_eye(scratch: &Scratch, end: Corner) -> bool {
    let [a, b, c, d] = [0, 1, 2, 3].map(Corner::nth);
    let mut triangles = [[a, b, c], [d, c, b]].into_iter().take(1 + usize::from(end > d));
    triangles.any(|[a, b, c]| {
        let ([x, y, z], b, c) = (scratch.position(a), scratch.position(b), scratch.position(c));
        let edges = [b[0] - x, b[1] - y, b[2] - z, c[0] - x, c[1] - y, c[2] - z];
        let longest = edges.iter().fold(0x4000, |bits, it| bits | (it ^ (it >> 31)));
        let down = 17 - gte::leading_zeros(longest);
        let area = |i: usize, j: usize| {
            (edges[i] >> down) * (edges[3 + j] >> down)
                - (edges[j] >> down) * (edges[3 + i] >> down)
        };
        let times = |area: i32, along: i32| i64::from(area) * i64::from(along);
        let volume = times(area(1, 2), x) + times(area(2, 0), y) + times(area(0, 1), z);
        if scratch.mesh.flip == 0 { volume > 0 } else { volume < 0 }
    })
}
