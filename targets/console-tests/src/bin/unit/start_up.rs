use core::hint::black_box;
use greybox_hal::memory;

static mut ZEROED: [u32; 64] = [0; 64];
static mut INITIALISED: [u32; 2] = [0x1234_5678, 9];

greybox_console_tests::tests! {
    fn statics_start_with_their_values() {
        // SAFETY: nothing writes to either.
        let values = unsafe { (*black_box(&raw mut ZEROED), *black_box(&raw mut INITIALISED)) };
        assert_eq!(values, ([0; 64], [0x1234_5678, 9]));
    }

    fn arena_lies_between_the_statics_and_a_32_kib_stack() {
        let arena = memory::arena().as_ptr_range();
        let local = 0;
        assert!(arena.start as usize > &raw const ZEROED as usize);
        assert_eq!(arena.start as usize % 16, 0);
        assert_eq!(arena.end as usize, 0x8020_0000 - 32 * 1024);
        assert!((arena.end as usize..0x8020_0000).contains(&(&raw const local as usize)));
    }
}
