use greybox_baker::document::Settings;
use greybox_console::checksum::checksum;
use greybox_pack::stored;

use crate::programs::{Program, RAW_SECTOR_BYTES};

/// One second at double speed.
const SECTORS: u32 = 150;
const FRAME_IN_HEADER: usize = 14;

fn disc() -> Program {
    let pack = (0..SECTORS * 512).flat_map(|index| checksum([index; 3]).to_le_bytes()).collect();
    Program::new("disc").on_disc(Settings::default(), pack)
}

/// The result of one read, and the milliseconds it took.
fn outcome<'a>(log: &'a str, read: &str) -> (&'a str, u32) {
    let line = log.lines().find_map(|line| line.strip_prefix(read)?.strip_prefix(": ")).unwrap();
    let (result, time) = line.split_once(" in ").unwrap();
    (result, time.trim_end_matches(" ms").parse().unwrap())
}

#[test]
fn reads_fill_exactly_the_buffer_at_double_speed() {
    let log = disc().log_until_quit(0);
    println!("{log}");
    for read in ["one word", "whole", "sector and a half", "nothing"] {
        assert_eq!(outcome(&log, read).0, "Ok(())", "{read}");
    }
    assert!((1000..1300).contains(&outcome(&log, "whole").1));
    assert_eq!(outcome(&log, "beyond any disc").0, "Err(OutOfRange)");
}

#[test]
fn sector_out_of_order_fails_after_retries_and_the_drive_recovers() {
    let log = disc()
        .edit_disc(&stored::MAGIC, |image| image[40 * RAW_SECTOR_BYTES + FRAME_IN_HEADER] ^= 1)
        .log_until_quit(0);
    let (result, milliseconds) = outcome(&log, "whole");
    assert_eq!(result, "Err(WrongSector)", "{log}");
    assert!(milliseconds > 2000, "{log}");
    assert_eq!(outcome(&log, "sector and a half").0, "Ok(())");
}

#[test]
fn tries_while_the_lid_is_open_do_not_use_up_the_retries() {
    let program = disc().edit_disc(&stored::MAGIC, |image| image[FRAME_IN_HEADER] ^= 1);
    let [closed, opened] = [false, true].map(|opens| {
        let mut session = program.boot();
        session.run_until(1000, |it| it.log().contains("one word")).unwrap();
        if opens {
            session.machine().set_lid_open(true).unwrap();
            (0..20).for_each(|_| session.step().unwrap());
            session.machine().set_lid_open(false).unwrap();
        }
        session.run_until(1000, |it| it.log().contains("sector and a half")).unwrap();
        let log = session.log();
        let (result, milliseconds) = outcome(&log, "whole");
        assert_eq!(result, "Err(WrongSector)", "{log}");
        milliseconds
    });
    assert!(opened > closed + 500, "{opened} ms against {closed}");
}

#[test]
fn pause_that_the_drive_refuses_is_sent_again() {
    let log = disc().log_until_quit(0);
    assert!(log.ends_with("playing: true\nafter a refused pause: false\n"), "{log}");
}

#[test]
fn read_without_a_disc_fails() {
    assert_eq!(Program::scenario("read 16").log_until_quit(-7), "Err(NoDisc)\n");
}
