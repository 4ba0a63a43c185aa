//! Does the one thing that the host names, in a line appended to the executable.

#![no_std]
#![no_main]
#![feature(asm_experimental_arch)]

use core::arch::asm;
use core::hint::black_box;
use greybox_hal::dma::END_OF_LIST;
use greybox_hal::gpu::{self, command};
use greybox_hal::video::{self, Display, Standard};
use greybox_hal::{cd, fatal, host, log, memory, pad, profiler, quit, timer};

greybox_hal::entry!(main);

fn main() -> ! {
    let line = memory::arena().split(|&byte| byte == b'\n').next().unwrap_or_default();
    let line = str::from_utf8(line).unwrap_or_default();
    let (name, number) = line.split_once(' ').unwrap_or((line, ""));
    let number = number.parse().unwrap_or(0);
    match name {
        "index" => log!("{}", through_a_caller(number)),
        "unwrap" => log!("{}", unwrap_nothing()),
        "fatal" => give_up(number),
        "misaligned" => log!("{}", read_word(number)),
        "jump" => jump_to(number),
        "recurse" => overflow_the_stack(),
        "endless-list" => draw_a_list_without_an_end(),
        "silent-lists" => draw_lists_that_request_no_interrupt(number),
        "log" => (0..number).for_each(|line| log!("line {line}\tof {number}")),
        "clock" => watch_the_clock(number),
        "costs" => measure_costs(),
        "read" => log!("{:?}", cd::read(number, &mut [0; 4])),
        "nested-read" => _ = cd::read_while(16, &mut [0; 4], 0, &mut |_| _ = cd::read(0, &mut [0])),
        "watch" => watch_the_word_at(number),
        _ => fatal(format_args!("no scenario is named {name}")),
    }
    quit(-7)
}

#[inline(never)]
fn through_a_caller(index: u32) -> u32 {
    black_box(index_an_array(index)) + 1
}

#[inline(never)]
fn index_an_array(index: u32) -> u32 {
    black_box([1, 2, 3])[index as usize]
}

#[inline(never)]
fn unwrap_nothing() -> u32 {
    black_box(None).unwrap()
}

#[inline(never)]
fn give_up(repeats: u32) {
    let characters = core::fmt::from_fn(|f| {
        (' '..='~').try_for_each(|character| write!(f, "{character}"))?;
        (0..repeats).try_for_each(|_| f.write_str("é"))
    });
    fatal(format_args!(
        "The quick brown fox jumps over the lazy dog, and then it gives up.\n{characters}"
    ))
}

#[inline(never)]
fn read_word(address: u32) -> u32 {
    let word;
    // SAFETY: a load changes nothing, and this one is meant to fault.
    unsafe { asm!("lw $2, 0($4)", "nop", in("$4") address, out("$2") word, options(nostack)) };
    word
}

#[inline(never)]
fn jump_to(address: u32) {
    // SAFETY: the host names an address that faults, so nothing there runs.
    unsafe { core::mem::transmute::<usize, extern "C" fn()>(address as usize)() };
    black_box(());
}

fn overflow_the_stack() {
    #[inline(never)]
    fn recurse(depth: u32) {
        let filler = [depth; 256];
        if black_box(&filler)[0] > 0 {
            recurse(depth - 1);
        }
        black_box(&filler);
    }
    recurse(40);
    memory::check_stack();
}

fn watch_the_word_at(word: u32) {
    profiler::watch(profiler::Watch { word, active: word, code_with_word_in_a1: 0..0, origin: 0 });
}

fn draw_a_list_without_an_end() {
    let mut list = [0];
    list[0] = command::tag(0, list.as_ptr() as u32);
    let mut display = Display::new(Standard::Ntsc);
    // SAFETY: the list lasts, unchanged, until the flush.
    unsafe { display.present(black_box(&list).as_ptr()) };
    display.flush();
}

/// To the driver, this is a GPU that loses the request. Logs the video frames that the lists after
/// the first few took, and the least and most cycles of a wait for one.
fn draw_lists_that_request_no_interrupt(count: u32) {
    let [color, corner, size] = command::rectangle(0xFF, 0, 0, video::WIDTH, video::HEIGHT);
    let list = [command::tag(6, END_OF_LIST), color, corner, size, color, corner, size];
    let mut display = Display::new(Standard::Ntsc);
    // SAFETY: the list lasts, unchanged, until the flush.
    let mut present = || _ = unsafe { display.present(list.as_ptr()) };
    (0..3).for_each(|_| present());
    let (first, mut least, mut most) = (video::vblanks(), u32::MAX, 0);
    for _ in 0..count {
        let start = timer::cycles();
        gpu::wait_until_drawn();
        let wait = timer::cycles().wrapping_sub(start);
        (least, most) = (least.min(wait), most.max(wait));
        present();
    }
    log!("{} {least} {most}", video::vblanks() - first);
    display.flush();
}

/// Reads the clock without pause. Logs the cycles that passed and the longest step.
fn watch_the_clock(frames: u32) {
    pad::start(1);
    video::wait_for_vblank();
    let (first, mut last) = (video::vblanks(), timer::cycles());
    let (mut total, mut longest) = (0_u64, 0);
    while video::vblanks() - first < frames {
        let now = timer::cycles();
        let step = now.wrapping_sub(core::mem::replace(&mut last, now));
        total += u64::from(step);
        longest = longest.max(step);
        host::heartbeat();
        pad::next_sample();
    }
    log!("{total} {longest}");
}

/// Logs the cycles of a clock reading, then those that interrupts take from a frame, without and
/// with the pads.
fn measure_costs() {
    let reading = (0..4).map(|_| {
        let start = timer::cycles();
        timer::cycles().wrapping_sub(start)
    });
    let reading = reading.min().unwrap_or(0);
    let idle = stolen_cycles();
    pad::start(1);
    log!("{reading} {idle} {}", stolen_cycles());
}

/// Times a loop that lasts one frame. It begins by emptying the instruction cache, as a game does.
fn stolen_cycles() -> u32 {
    const TURNS: u32 = Standard::Ntsc.cycles_per_frame() / 2;
    video::wait_for_vblank();
    while pad::next_sample().is_some() {}
    // SAFETY: these instructions do nothing.
    unsafe { asm!(".rept 1024", "nop", ".endr", options(nostack)) };
    let start = timer::cycles();
    count_down(TURNS);
    timer::cycles().wrapping_sub(start) - 2 * TURNS
}

/// Takes two cycles a turn. It lies where the interrupt path cannot evict it, or else its refills
/// would count too, by the luck of the link.
#[inline(never)]
#[unsafe(link_section = ".text.hot.count_down")]
fn count_down(turns: u32) {
    // SAFETY: only counts a register down.
    unsafe {
        asm!(
            ".set noreorder",
            "1: bnez $8, 1b",
            "addiu $8, $8, -1",
            inout("$8") turns => _,
            options(nostack),
        );
    }
}
