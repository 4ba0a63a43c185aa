//! The renderer's assembly loops against twins in plain Rust, on random cells.

mod cell_twin;
mod face_twin;
mod list;
mod sample;
mod split_twin;

use bytemuck::Zeroable;
use greybox_hal::gte::{self, Matrix, command, data};
use greybox_hal::{host, log, scratchpad};
use greybox_render::loops;
use greybox_render::records::bones::{BoneMatrices, Joint};
use greybox_render::scratch::Scratch;

use self::list::{Drawing, Tally};
use self::sample::Sample;
use crate::samples::Random;

fn matrix(random: &mut Random) -> Matrix {
    Matrix::from_rows([(); 3].map(|()| random.vector(12)))
}

/// Draws random cells from about this far away with the loops and with their twins, and checks that
/// the GPU would get the same from both.
fn compare(seed: u32, count: usize, depths: [i32; 2]) -> Tally {
    const WORDS: usize = 200 * 1024;
    static mut MEMORY: [u32; WORDS] = [0; WORDS];
    // SAFETY: only this function has it, and nothing that borrows it outlives the call.
    let words = unsafe { core::slice::from_raw_parts_mut((&raw mut MEMORY).cast::<u32>(), WORDS) };
    let (sample, words) = words.split_at_mut(size_of::<Sample>() / 4);
    let sample: &mut Sample = &mut bytemuck::cast_slice_mut(sample)[0];
    let mut drawing = Drawing::new(words);
    let random = &mut Random(seed);
    for _ in 0..count {
        host::heartbeat();
        // SAFETY: nothing else runs meanwhile.
        let scratch: &mut Scratch = unsafe { scratchpad::claim() };
        sample.make(random, depths, scratch);
        drawing.begin(scratch);
        // SAFETY: the sample's queue is attached, and leads to its own records.
        unsafe { sample.queue.draw(1, scratch) };
        let submitted = cell_twin::draw(sample, &scratch.view, &mut drawing);
        drawing.assert_matches(&scratch.view);
        assert_eq!(scratch.view.submitted, submitted);
    }
    log!("{:?}", drawing.tally);
    drawing.tally
}

/// One of a joint's vectors, `share` 4,096ths of the way from one pose to the next.
fn mixed(from: &Joint, to: &Joint, index: usize, share: i32) -> [i32; 3] {
    let (from, to) = (from.vector(index), to.vector(index));
    [0, 1, 2].map(|axis| from[axis] + (((to[axis] - from[axis]) * share) >> 12))
}

greybox_console_tests::tests! {
    fn the_cell_and_face_loops_draw_what_their_twins_draw() {
        let tally = compare(2, 160, [3000, 16_000]);
        assert!(tally.flat > 100 && tally.smooth > 100 && tally.hazed > 50 && tally.wrapped > 50);
        assert!(tally.hidden > 5 && tally.outside > 20 && tally.second_only > 0);
    }

    fn the_splitter_draws_what_its_twin_draws() {
        let tally = compare(3, 200, [0, 1500]);
        assert!(tally.cuts > 500 && tally.unsafe_cuts > 50 && tally.clipped > 0);
        assert!(tally.slivers > 50 && tally.nudged > 50);
    }

    fn the_bone_loop_poses_as_its_twin_does() {
        let random = &mut Random(4);
        for share in [0, 1, 1000, 4095] {
            let [from, to] = [(); 2].map(|()| [(); 9].map(|()| Joint::new([(); 4].map(|()| random.vector(13)))));
            gte::set_rotation(&matrix(random));
            gte::set_translation(random.vector(14));
            gte::set_light_directions(&matrix(random));
            gte::write::<{ data::IR0 }>(share as u32);
            let mut bones = [BoneMatrices::zeroed(); 9];
            let range = bones.as_mut_ptr_range();
            // SAFETY: both poses have a joint for each bone.
            unsafe { loops::pose_bones(from.as_ptr(), to.as_ptr(), range.start, range.end) };
            for ((bone, from), to) in bones.iter().zip(&from).zip(&to) {
                let [rotation, lights] = [bone.rotation, bone.lights].map(bytemuck::cast::<_, Matrix>);
                for axis in 0..3 {
                    assert_eq!(rotation.column(axis), gte::rotate(mixed(from, to, axis, share)));
                    assert_eq!(lights.column(axis), gte::multiply::<{ command::AIM_AT_LIGHTS }>());
                }
                gte::set_vector(mixed(from, to, 3, share));
                assert_eq!(bone.translation, gte::multiply::<{ command::TRANSFORM }>());
            }
        }
    }
}
