use core::array;
use greybox_hal::dma::{self, END_OF_LIST};
use greybox_hal::gpu::{self, command};
use greybox_hal::video::{BUFFER_Y, Display, Standard};

const RED: u32 = command::rgb(255, 0, 0);
const BLUE: u32 = command::rgb(0, 0, 255);
const RED_PIXEL: u16 = 0x001F;
const BLUE_PIXEL: u16 = 0x7C00;

fn pixel(x: u16, y: u16) -> u16 {
    let mut word = [0];
    gpu::download(x, y, 1, 1, &mut word);
    word[0] as u16
}

/// Puts `packet`, whose first word is kept for its tag, at the front of an ordering table entry.
fn link(entry: &mut u32, packet: &mut [u32]) {
    packet[0] = command::tag(packet.len() - 1, *entry);
    *entry = command::tag(0, packet.as_ptr() as u32);
}

greybox_console_tests::tests! {
    fn cleared_ordering_table_links_backwards_and_spares_its_neighbours() {
        let mut words = [7; 1002];
        dma::clear_ordering_table(&mut words[1..1001]);
        assert_eq!([words[0], words[1], words[1001]], [7, END_OF_LIST, 7]);
        for index in 2..1001 {
            assert_eq!(words[index], command::tag(0, &raw const words[index - 1] as u32));
        }
    }

    fn uploads_of_any_size_come_back_unchanged() {
        let sent: [u32; 1024] = array::from_fn(|index| (index as u32 + 1).wrapping_mul(0x9E37_79B9));
        for (width, height) in [(2, 1), (16, 1), (32, 1), (34, 1), (10, 7), (62, 33), (64, 32)] {
            let words = usize::from(width * height / 2);
            let mut received = [0; 1024];
            gpu::send(&command::fill(0, 640, 96, 128, 64));
            gpu::upload(641, 100, width, height, &sent[..words]);
            gpu::download(641, 100, width, height, &mut received[..words]);
            assert!(received[..words] == sent[..words], "{width}x{height} differs");
            assert_eq!([pixel(641 + width, 100), pixel(641, 100 + height)], [0, 0]);
        }
    }

    fn upload_of_an_odd_pixel_count_leaves_the_spare_half_out() {
        gpu::send(&command::fill(0, 640, 0, 16, 2));
        gpu::upload(640, 0, 3, 1, &[0x0002_0001, 0x0004_0003]);
        assert_eq!([640, 641, 642, 643].map(|x| pixel(x, 0)), [1, 2, 3, 0]);
    }

    fn sparse_table_with_full_size_packets_is_drawn_far_to_near_into_each_buffer() {
        let mut display = Display::new(Standard::Ntsc);
        for y in BUFFER_Y {
            assert_eq!(display.next_buffer_y(), y);
            let mut table = [0; 4096];
            dma::clear_ordering_table(&mut table);
            let mut far = [0; 1 + command::MAX_PACKET_WORDS];
            for (x, dot) in (0..).zip(far[1..].as_chunks_mut().0) {
                *dot = command::dot(RED, x, 5);
            }
            let [color, corner, size] = command::rectangle(BLUE, 4, 5, 2, 300);
            let mut near = [0, color, corner, size];
            let mut end = [0, command::REQUEST_INTERRUPT];
            link(&mut table[4000], &mut far);
            link(&mut table[9], &mut near);
            link(&mut table[0], &mut end);
            // SAFETY: the list is drawn before anything else happens.
            unsafe { display.present(&table[4095]) };
            gpu::wait_until_drawn();
            let row = [3, 4, 7, 8].map(|x| pixel(x, y + 5));
            assert_eq!(row, [RED_PIXEL, BLUE_PIXEL, RED_PIXEL, 0]);
            assert_eq!([pixel(4, y + 239), pixel(4, y + 240) & BLUE_PIXEL], [BLUE_PIXEL, 0]);
        }
    }
}
