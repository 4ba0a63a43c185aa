use crate::programs::Program;
use emu_tests::{InputScript, PadKind};
use greybox_baker::document::{Region, Settings, TickRate};
use greybox_emu::Session;

fn program(region: Region, tick_rate: TickRate, input: &str) -> Program {
    let settings = Settings { region, tick_rate, ..Settings::default() };
    let mut program = Program::new("frames").on_disc(settings, vec![0; 4]);
    program.options.input = InputScript::parse(input, "input").unwrap();
    program
}

fn run(program: &Program, frames: u32) -> Session {
    let mut session = program.boot();
    session.run_frames(frames).unwrap();
    session
}

fn vblanks(session: &Session) -> Vec<u32> {
    session.stats().iter().map(|frame| frame.vblanks).collect()
}

#[test]
fn both_standards_show_the_whole_picture_at_full_rate_with_a_sample_a_frame() {
    for (region, rate) in [(Region::NtscU, 60), (Region::Pal, 50)] {
        let session = run(&program(region, TickRate::Full, ""), 40);
        assert_eq!(session.frame_rate(), rate);
        assert_eq!(vblanks(&session), [1; 40]);
        let ticks: Vec<_> = session.stats().iter().map(|frame| frame.ticks).collect();
        assert_eq!(ticks[1..], Vec::from_iter(0..39), "{region:?}");
        let screen = session.screenshot();
        assert_eq!(screen.size(), (320, 240));
        assert_eq!(screen.bounds_where(|[_, _, blue]| blue > 240), Some((1..319, 1..239)));
        assert_eq!(screen.count_where(|[red, _, _]| red > 240), 320 * 240 - 318 * 238);
    }
}

#[test]
fn cpu_and_gpu_overlap_and_either_one_can_halve_the_rate() {
    let input = "0 r2\n20 l1\n50 l2";
    let session = run(&program(Region::NtscU, TickRate::Full, input), 80);
    let during = |ticks: std::ops::Range<u32>| -> Vec<_> {
        let frames = session.stats().iter().filter(|frame| ticks.contains(&frame.ticks));
        frames.map(|frame| frame.vblanks).collect()
    };
    assert_eq!(during(5..20), [1; 15]);
    assert_eq!(during(28..48), [2; 10]);
    assert_eq!(during(58..78), [2; 10]);
}

#[test]
fn half_rate_takes_a_sample_every_second_frame() {
    let mut session = run(&program(Region::NtscU, TickRate::Half, ""), 4);
    let before = session.tick();
    session.run_frames(20).unwrap();
    assert_eq!(session.tick() - before, 10);
}

#[test]
fn stalled_game_gets_four_samples_and_loses_none() {
    let input = "5 r1\n6 select\n7 l3\n8 r3\n9 start\n10 up\n11";
    let session = run(&program(Region::NtscU, TickRate::Full, input), 30);
    let log = session.log();
    let buttons: Vec<_> = log.lines().filter_map(|line| line.split(", ").nth(1)).collect();
    assert_eq!(buttons[4..12], ["0", "2048", "1", "2", "4", "8", "16", "0"]);
    let steps = session.stats().windows(2).map(|pair| pair[1].ticks - pair[0].ticks);
    assert_eq!(steps.max(), Some(4));
}

fn first_samples(pad: PadKind, core_options: &[(&str, &str)]) -> Vec<String> {
    let input = "0 cross left_stick=-1,1 2:left\n1 up square right_stick=1,-1\n2 2:left_stick=0,-1";
    let mut program = program(Region::NtscU, TickRate::Full, input);
    program.options.pad = pad;
    program.options.core_options =
        core_options.iter().map(|&(key, value)| (key.into(), value.into())).collect();
    run(&program, 5).log().lines().take(3).map(String::from).collect()
}

#[test]
fn dualshock_is_in_analog_mode_by_the_first_sample() {
    // With this option the emulated pad starts in digital mode, as a real one does.
    assert_eq!(
        first_samples(PadKind::Analog, &[("beetle_psx_analog_toggle", "enabled")]),
        [
            "(Analog, 16384, [-128, 127, 0, 0]) (Analog, 128, [0, 0, 0, 0])",
            "(Analog, 32784, [0, 0, 127, -128]) (Analog, 0, [0, 0, 0, 0])",
            "(Analog, 0, [0, 0, 0, 0]) (Analog, 0, [0, -128, 0, 0])",
        ]
    );
}

#[test]
fn digital_pad_has_buttons_and_centred_sticks() {
    assert_eq!(
        first_samples(PadKind::Digital, &[]),
        [
            "(Digital, 16384, [0, 0, 0, 0]) (Digital, 128, [0, 0, 0, 0])",
            "(Digital, 32784, [0, 0, 0, 0]) (Digital, 0, [0, 0, 0, 0])",
            "(Digital, 0, [0, 0, 0, 0]) (Digital, 0, [0, 0, 0, 0])",
        ]
    );
}
