//! Testing spheres against the part of space that a window of the screen shows.

use bytemuck::{Pod, Zeroable};

use crate::records::room::Window;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Frustum {
    pub window: Window,
    pub focal_length: i32,
    /// The length of the longest side plane's normal, which the planes are not divided by.
    pub normal_length: i32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Placing {
    Outside,
    Crossing,
    /// Or so nearly that drawing what is outside costs less than finding it.
    Inside,
}

impl Frustum {
    /// Serves for `window`, and for any window inside it.
    pub(crate) fn new(focal_length: i32, window: Window) -> Self {
        let half_width = i32::from(window.right.max(window.bottom));
        // One Newton step from above, so it is never too short.
        let guess = focal_length.max(half_width) + focal_length.min(half_width) / 4;
        let square = focal_length * focal_length + half_width * half_width;
        Self { window, focal_length, normal_length: (guess + square / guess) / 2 + 1 }
    }

    /// The sphere is in view space, in any units that keep it within 19 bits.
    #[inline(always)]
    pub(crate) fn place(&self, [x, y, z]: [i32; 3], radius: i32) -> Placing {
        let Window { left, top, right, bottom } = self.window;
        let edge = |pixels: i16| i32::from(pixels) * z;
        let (x, y) = (self.focal_length * x, self.focal_length * y);
        let clearance =
            (x - edge(left)).min(edge(right) - x).min(y - edge(top)).min(edge(bottom) - y);
        let margin = self.normal_length * radius;
        if clearance > margin - (margin >> 2) {
            Placing::Inside
        } else if clearance < -margin || z < -radius {
            Placing::Outside
        } else {
            Placing::Crossing
        }
    }
}
