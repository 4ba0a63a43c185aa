//! Walks the stack by reading each function's prologue, so running code pays for no frame pointer.

use crate::{block, memory};

/// Upper halves of `addiu $sp, $sp, n` and `sw $ra, n($sp)`.
const ADJUST_STACK: u32 = 0x27BD;
const SAVE_RETURN_ADDRESS: u32 = 0xAFBF;
const OPCODE_J: u32 = 2;
const OPCODE_JAL: u32 = 3;
/// A call returns to the instruction after its delay slot.
const CALL_BYTES: u32 = 8;

#[derive(Clone, Copy)]
pub(crate) struct Frame {
    pub pc: u32,
    pub sp: u32,
}

/// Writes code addresses, innermost first, leaving out the crash machinery.
/// `ra` is the return address register, if `innermost` was stopped at an arbitrary instruction.
pub(crate) fn collect(innermost: Frame, mut ra: Option<u32>, addresses: &mut [u32]) {
    let frames = core::iter::successors(Some(innermost), |&frame| match ra.take() {
        Some(ra) if has_no_frame(frame.pc, ra) => {
            Some(Frame { pc: ra.wrapping_sub(CALL_BYTES), sp: frame.sp })
        }
        _ => caller(frame),
    });
    let calls = frames
        .map(|frame| frame.pc)
        .filter(|pc| instruction(*pc & !3).is_some() && !memory::crash_code().contains(pc));
    addresses.iter_mut().zip(calls).for_each(|(address, pc)| *address = pc);
}

/// Whether `pc` is a wild jump's target, or in a function that has not moved the stack pointer.
fn has_no_frame(pc: u32, ra: u32) -> bool {
    let Some((prologue, _)) = prologue_before(pc) else { return true };
    let call = instruction(ra.wrapping_sub(CALL_BYTES)).filter(|word| word >> 26 == OPCODE_JAL);
    match call {
        // The nearest prologue belongs to another function if the callee starts after it.
        Some(call) => (prologue + 1..=pc).contains(&callee(call, ra)),
        // Called through a pointer, unless `ra` is left over from a call that this function made.
        None => prologue_before(ra).is_some_and(|(callers, _)| callers != prologue),
    }
}

/// Where a `jal` near `address` leads, through a gate's jump if there is one.
fn callee(call: u32, address: u32) -> u32 {
    let target = |jump: u32| address & 0xF000_0000 | (jump & 0x03FF_FFFF) << 2;
    target(instruction(target(call)).filter(|word| word >> 26 == OPCODE_J).unwrap_or(call))
}

fn caller(frame: Frame) -> Option<Frame> {
    let (prologue, frame_bytes) = prologue_before(frame.pc)?;
    let save = (prologue..frame.pc)
        .step_by(4)
        .filter_map(instruction)
        .find(|word| word >> 16 == SAVE_RETURN_ADDRESS)?;
    let ra = word_in(memory::stack(), frame.sp.wrapping_add(save & 0xFFFF))?;
    Some(Frame { pc: ra.checked_sub(CALL_BYTES)?, sp: frame.sp + frame_bytes })
}

/// The nearest instruction before `pc` that makes a stack frame, and that frame's size.
fn prologue_before(pc: u32) -> Option<(u32, u32)> {
    let mut address = pc;
    loop {
        address = address.checked_sub(4)?;
        let word = instruction(address)?;
        if word >> 16 == ADJUST_STACK && (word as i16) < 0 {
            return Some((address, (word as i16).unsigned_abs().into()));
        }
    }
}

fn instruction(address: u32) -> Option<u32> {
    word_in(memory::code(), address).or_else(|| word_in(block::code(), address))
}

fn word_in(region: core::ops::Range<u32>, address: u32) -> Option<u32> {
    (region.contains(&address) && address.is_multiple_of(4))
        // SAFETY: the address is aligned, and all the regions are mapped memory.
        .then(|| unsafe { (address as *const u32).read_volatile() })
}
