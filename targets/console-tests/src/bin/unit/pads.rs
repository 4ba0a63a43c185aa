use core::arch::asm;

use greybox_console_tests::spin;
use greybox_hal::pad::{self, Pad, PadKind, QUEUE_SAMPLES};
use greybox_hal::timer::Deadline;
use greybox_hal::video::{self, Standard};

const FRAME_CYCLES: u32 = Standard::Ntsc.cycles_per_frame();

/// The first byte of the driver's read request, which says what kind of device should answer.
///
/// The reference emulator cannot unplug a pad. Calling a device that does not exist leaves the bus
/// just as silent.
fn device_address() -> *mut u8 {
    unsafe extern "C" {
        static __text_end: u8;
        static __bss_start: u8;
    }
    let data = &raw const __text_end as usize..&raw const __bss_start as usize;
    // SAFETY: the program's constants and the statics after them are mapped memory.
    let byte = |address: usize| unsafe { (address as *const u8).read_volatile() };
    let mut requests = data.filter(|&at| {
        byte(at) == 0x01 && byte(at + 1) == 0x42 && (2..9).all(|offset| byte(at + offset) == 0)
    });
    let request = requests.next().expect("the request is in the program");
    assert_eq!(requests.next(), None);
    request as *mut u8
}

/// The first sample that was started after this call.
fn fresh_sample() -> [Pad; 2] {
    video::wait_for_vblank();
    while pad::next_sample().is_some() {}
    let mut sample = None;
    assert!(Deadline::in_milliseconds(20).wait_for(|| {
        sample = pad::next_sample();
        sample.is_some()
    }));
    sample.unwrap_or_default()
}

/// Holds up the exchange, as a pad that is slow to acknowledge does.
fn spin_without_interrupts(cycles: u32) {
    let status: u32;
    // SAFETY: only turns interrupts off, and then puts the status back.
    unsafe {
        asm!(".set noat", "mfc0 {}, $12", "nop", out(reg) status, options(nostack));
        asm!(".set noat", "mtc0 {}, $12", "nop", in(reg) status & !1, options(nostack));
        spin(cycles);
        asm!(".set noat", "mtc0 {}, $12", "nop", in(reg) status, options(nostack));
    }
}

greybox_console_tests::tests! {
    fn slow_pads_are_sampled_as_often_and_soon_before_the_blank_again() {
        for divider in [1, 2] {
            pad::start(divider);
            while pad::next_sample().is_some() {}
            let mut samples = 0;
            for _ in 0..12 {
                video::wait_for_vblank();
                samples += core::iter::from_fn(pad::next_sample).count();
                spin(FRAME_CYCLES - 45_000);
                spin_without_interrupts(35_000);
            }
            video::wait_for_vblank();
            samples += core::iter::from_fn(pad::next_sample).count();
            assert_eq!(samples, 12 / usize::from(divider));
        }
        pad::stop();
    }

    fn samples_keep_coming_while_pads_are_unplugged_and_plugged_in() {
        let address = device_address();
        // SAFETY: the driver reads this byte afresh for every exchange.
        let call = |device| unsafe { address.write_volatile(device) };
        call(0x02);
        pad::start(1);
        for _ in 0..2 {
            assert_eq!(fresh_sample(), [Pad::DISCONNECTED; 2]);
            call(0x01);
            for _ in 0..8 {
                assert!(fresh_sample().iter().all(|pad| pad.kind != PadKind::Disconnected));
            }
            assert_eq!(fresh_sample().map(|pad| pad.kind), [PadKind::Analog; 2]);
            call(0x02);
        }
        call(0x01);
        pad::stop();
    }

    fn sample_ends_within_two_milliseconds_before_the_blank() {
        pad::start(1);
        fresh_sample();
        let (blanks, deadline) = (video::vblanks(), Deadline::in_milliseconds(2));
        spin(1000);
        assert_eq!(video::vblanks(), blanks);
        assert!(deadline.wait_for(|| video::vblanks() != blanks));
        pad::stop();
    }

    fn stopping_keeps_the_queue_and_adds_nothing() {
        pad::start(1);
        spin(6 * FRAME_CYCLES);
        pad::stop();
        assert_eq!(core::iter::from_fn(pad::next_sample).count(), QUEUE_SAMPLES);
        spin(2 * FRAME_CYCLES);
        assert_eq!(pad::next_sample(), None);
    }
}
