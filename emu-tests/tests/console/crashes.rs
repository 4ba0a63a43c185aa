use crate::programs::{Crash, Program};
use emu_tests::keep_picture;

#[track_caller]
fn crash(scenario: &str, message: &str, functions: &[&str]) -> Crash {
    let crash = Program::scenario(scenario).until_crash();
    assert!(crash.message.starts_with(message), "{}", crash.message);
    assert_eq!(crash.session.log().trim_end(), crash.message);
    let names: Vec<_> = crash.backtrace.iter().filter_map(|call| call.split(' ').next()).collect();
    assert!(names.starts_with(functions), "{names:?}");
    crash
}

#[test]
fn panic_names_the_function_and_its_callers() {
    let crash = crash(
        "index 3",
        "panic: index out of bounds: the len is 3 but the index is 3 (targets/console-tests/",
        &["scenarios::index_an_array", "scenarios::through_a_caller", "scenarios::main"],
    );
    keep_picture("crash-panic", &crash.session.screenshot());
}

#[test]
fn failed_unwrap_is_blamed_on_its_caller() {
    crash("unwrap", "panic: called `Option::unwrap()`", &["scenarios::unwrap_nothing"]);
}

#[test]
fn fault_in_a_leaf_function_names_it_and_its_caller() {
    let message = "CPU exception: misaligned access";
    let crash = crash("misaligned 65537", message, &["scenarios::read_word", "scenarios::main"]);
    keep_picture("crash-exception", &crash.session.screenshot());
}

#[test]
fn wild_jump_is_blamed_on_the_function_that_made_it() {
    crash("jump 3", "CPU exception: ", &["scenarios::jump_to", "scenarios::main"]);
}

#[test]
fn stack_overflow_is_noticed() {
    crash("recurse", "the stack overflowed", &[]);
}

#[test]
fn list_that_never_ends_times_out() {
    crash("endless-list", "the GPU did not reach the end of its list", &[]);
}

#[test]
fn long_message_is_cut_between_characters_and_wrapped_inside_the_margins() {
    let crash = crash("fatal 200", "The quick brown fox", &["scenarios::give_up"]);
    assert!(crash.message.ends_with('é') && crash.message.len() >= 255);
    let screen = crash.session.screenshot();
    keep_picture("crash-fatal", &screen);
    let is_text = |color: [u8; 3]| color.iter().all(|&channel| channel > 240);
    let (columns, rows) = screen.bounds_where(is_text).unwrap();
    assert!(columns.start >= 16 && (280..=304).contains(&columns.end), "{columns:?}");
    assert!((60..90).contains(&rows.len()), "{rows:?}");
    assert!(screen.count_where(is_text) > 2000);
}

#[test]
fn read_of_the_disc_within_another_is_refused() {
    crash("nested-read", "panic: a read of the disc is already under way", &[]);
}

#[test]
fn profiler_refuses_to_watch_what_is_no_word_in_ram() {
    for address in [0x8001_0002_u32, 0x1F80_1810] {
        crash(&format!("watch {address}"), "panic: only words in RAM can be watched", &[]);
    }
}
