use greybox_console_tests::spin;
use greybox_hal::dma::END_OF_LIST;
use greybox_hal::gpu::command;
use greybox_hal::video::{self, Display, Shown, Standard};

static EMPTY_LIST: [u32; 2] = [command::tag(1, END_OF_LIST), command::REQUEST_INTERRUPT];
const LINE_CYCLES: u32 = 2153;

fn present(display: &mut Display) -> Option<Shown> {
    // SAFETY: the list is a static that never changes.
    unsafe { display.present(EMPTY_LIST.as_ptr()) }
}

/// Presents a frame `lines` after a vertical blank began, and says how long the last one stayed.
fn present_late(lines: u32) -> Option<Shown> {
    let mut display = Display::new(Standard::Ntsc);
    present(&mut display);
    present(&mut display);
    video::wait_for_vblank();
    spin(lines * LINE_CYCLES);
    present(&mut display)
}

greybox_console_tests::tests! {
    fn frame_that_is_ready_within_the_blank_is_not_held_back() {
        assert_eq!(present_late(17), Some(Shown { vblanks: 1 }));
    }

    fn frame_that_would_tear_waits_for_the_next_blank() {
        assert_eq!(present_late(22), Some(Shown { vblanks: 2 }));
    }

    fn late_frame_does_not_hold_back_the_one_before() {
        let mut display = Display::new(Standard::Ntsc);
        (0..3).for_each(|_| _ = present(&mut display));
        let start = video::vblanks();
        spin(400 * LINE_CYCLES);
        assert_eq!(present(&mut display), Some(Shown { vblanks: 1 }));
        assert_eq!(video::vblanks() - start, 1);
        assert_eq!(present(&mut display), Some(Shown { vblanks: 1 }));
    }

    fn slow_frames_keep_an_even_pace_until_it_is_quickened() {
        let mut display = Display::new(Standard::Ntsc);
        let slowly = |display: &mut Display| {
            spin(400 * LINE_CYCLES);
            present(display).map(|it| it.vblanks)
        };
        (0..3).for_each(|_| _ = slowly(&mut display));
        assert_eq!([(); 3].map(|()| slowly(&mut display)), [Some(2); 3]);
        display.quicken(1);
        assert_eq!(slowly(&mut display), Some(1));
    }

    fn one_blank_shows_only_one_frame() {
        let mut display = Display::new(Standard::Ntsc);
        assert_eq!(present(&mut display), None);
        let start = video::vblanks();
        for _ in 0..3 {
            assert_eq!(present(&mut display), Some(Shown { vblanks: 1 }));
        }
        assert_eq!(video::vblanks() - start, 3);
    }

    fn pause_after_a_flush_is_not_a_slow_frame() {
        let mut display = Display::new(Standard::Ntsc);
        present(&mut display);
        assert!(display.flush().is_some());
        spin(3 * Standard::Ntsc.cycles_per_frame());
        assert_eq!(present(&mut display), None);
        assert_eq!(display.flush(), Some(Shown { vblanks: 1 }));
    }
}
