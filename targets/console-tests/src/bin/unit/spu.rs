use greybox_console::sound::{ADDRESS_BYTES, FIRST_CLIP_BYTE, Reverb, UPLOAD_BYTES};
use greybox_hal::spu;

const FIRST_VOICE_REPEAT: *mut u16 = 0x1F80_1C0E as _;
const VOICES_WITH_REVERB: *mut u16 = 0x1F80_1D98 as _;

greybox_console_tests::tests! {
    fn voice_ends_in_silence_rather_than_in_the_loop_that_it_played_before() {
        spu::init();
        // SAFETY: these are the registers of a silent voice.
        let repeat = unsafe {
            FIRST_VOICE_REPEAT.write_volatile(0x4000);
            spu::aim(0, 0x5000);
            FIRST_VOICE_REPEAT.read_volatile()
        };
        assert_eq!(usize::from(repeat) * ADDRESS_BYTES, FIRST_CLIP_BYTE - UPLOAD_BYTES);
    }

    fn voice_that_has_dropped_out_of_the_reverb_rejoins_it_when_started() {
        spu::init();
        for (reverb, heard) in [(Reverb::named(b"room").unwrap(), 0xFFFF), (Reverb::OFF, 0)] {
            spu::set_reverb(reverb);
            // SAFETY: every voice is silent.
            let voices = unsafe {
                VOICES_WITH_REVERB.write_volatile(0);
                spu::switch(1, 0);
                VOICES_WITH_REVERB.read_volatile()
            };
            assert_eq!(voices, heard);
        }
    }
}
