//! Lines, boxes and small letters over a finished frame, for the debugging overlay.

use greybox_hal::gpu::command;
use greybox_hal::video::{HEIGHT, WIDTH};
use greybox_pack::Fixed;
use greybox_pack::arithmetic::saturating_times;
use greybox_pack::math::Vec3;
use greybox_scene::camera::Viewpoint;

use crate::Renderer;
use crate::frame::{Chain, FENCE, address};

/// Each letter is one stroke through a grid of three by three points, numbered as on a telephone.
const LETTERS: [u32; 26] = [
    7426964, 71254697, 3179, 126871, 3145479, 314547, 317965, 174639, 132879, 3984, 174349, 179,
    71539, 7193, 13971, 71364, 9713959, 7136459, 314697, 1328, 1793, 183, 17593, 19537, 15358,
    1379,
];
const DIGITS: [u32; 10] = [13971, 28, 136479, 1364697, 14639, 314697, 317964, 139, 4139746, 641397];
/// The pixels from one letter to the next.
pub const LETTER_WIDTH: i16 = 7;
/// Nearer than this, a line is cut off.
const NEAR: Fixed = Fixed::from_bits(1 << 13);

/// A list of packets that is drawn over a frame. What does not fit in its memory is left out.
pub struct Sketch<'a> {
    words: &'a mut [u32],
    used: usize,
    last: usize,
}

impl<'a> Sketch<'a> {
    /// Starts an empty one in `words`, for the frame buffer at `buffer_y`.
    pub fn new(words: &'a mut [u32], buffer_y: u16) -> Self {
        let mut sketch = Self { words, used: 0, last: 0 };
        let [corner, end] = command::draw_area(0, buffer_y, WIDTH, HEIGHT);
        let offset = command::draw_offset(0, buffer_y as i16);
        sketch.add(&[corner, end, offset, command::draw_mode(0, false)]);
        sketch
    }

    /// Adds it to the list that `renderer` has just built.
    pub fn finish(mut self, renderer: &mut Renderer) {
        self.add(&[FENCE]);
        let chain = Chain { first: address(self.words.as_ptr()), last: &mut self.words[self.last] };
        renderer.frames[0].lay_over(chain, true);
    }

    #[inline(never)]
    fn add(&mut self, packet: &[u32]) {
        if let Some(node) = self.words.get_mut(self.used..=self.used + packet.len()) {
            node[0] = command::tag(packet.len(), address(node.as_ptr_range().end));
            node[1..].copy_from_slice(packet);
            (self.last, self.used) = (self.used, self.used + node.len());
        }
    }

    /// A solid rectangle, from its top left corner and its size in pixels.
    pub fn fill(&mut self, color: u32, [x, y]: [i16; 2], [width, height]: [u16; 2]) {
        self.add(&command::rectangle(color, x, y, width, height));
    }

    /// Letters come out as capitals, and anything but letters and digits as a space.
    #[inline(never)]
    pub fn write(&mut self, color: u32, [left, top]: [i16; 2], text: &[u8]) {
        for (column, letter) in (0..).zip(text) {
            let mut stroke = match letter.to_ascii_uppercase() {
                digit @ b'0'..=b'9' => DIGITS[usize::from(digit - b'0')],
                capital @ b'A'..=b'Z' => LETTERS[usize::from(capital - b'A')],
                _ => continue,
            };
            let (mut packet, mut words) = ([command::polyline(color); 10], 1);
            while stroke != 0 {
                let (point, x) = ((stroke % 10) as i16 - 1, left + LETTER_WIDTH * column);
                packet[words] = command::xy(x + point % 3 * 2, top + point / 3 * 3);
                (stroke, words) = (stroke / 10, words + 1);
            }
            packet[words] = command::END_OF_POLYLINE;
            self.add(&packet[..=words]);
        }
    }

    /// A line between two points of the world.
    #[inline(never)]
    pub fn line(&mut self, color: u32, eye: &Viewpoint, from: Vec3, to: Vec3) {
        let mut ends = [from, to].map(|point| eye.to_view(point - eye.position));
        // The GPU drops a line that reaches far beyond the screen.
        let slope = Fixed::from_bits((200 << 16) / eye.focal_length);
        for plane in 0..5 {
            let [a, b] = ends.map(|Vec3 { x, y, z }| {
                let side = saturating_times(z, slope);
                [x, -x, y, -y].get(plane).map_or(z - NEAR, |&offset| side.saturating_sub(offset))
            });
            match (a < 0, b < 0) {
                (true, true) => return,
                (false, false) => {}
                (_, is_second) => {
                    let share = a.saturating_div(a.saturating_sub(b));
                    ends[usize::from(is_second)] = ends[0] + (ends[1] - ends[0]).scaled(share);
                }
            }
        }
        let [from, to] = ends.map(|Vec3 { x, y, z }| {
            let pixel = |offset: Fixed, size: u16| {
                let slope = offset.saturating_div(z.max(NEAR));
                size as i16 / 2 + slope.saturating_mul_int(eye.focal_length).to_num::<i16>()
            };
            command::xy(pixel(x, WIDTH), pixel(y, HEIGHT))
        });
        self.add(&[command::line(color), from, to]);
    }

    /// Lines from each corner to the next, and from the last to the first.
    pub fn outline(&mut self, color: u32, eye: &Viewpoint, corners: &[Vec3]) {
        for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            self.line(color, eye, from, to);
        }
    }
}
