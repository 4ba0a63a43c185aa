use super::HazardKind::*;
use super::*;

const START: u32 = 0x8001_0000;
const NOP: u32 = 0;
const RETURN: u32 = 0x03E0_0008;
const MULT: u32 = 0x0085_0018;
const MULTU: u32 = 0x0085_0019;
const DIV: u32 = 0x0085_001A;
const MFHI: u32 = 0x0000_1010;
const MFLO: u32 = 0x0000_1012;
const RTPS: u32 = 0x4A18_0001;
const RTPT: u32 = 0x4A28_0030;
const NCLIP: u32 = 0x4B40_0006;
const SQR: u32 = 0x4AA0_0428;
const DPCS: u32 = 0x4A78_0010;
const NCCT: u32 = 0x4B18_043F;
const MVMVA: u32 = 0x4A40_0012;

fn immediate(opcode: u32, rs: u32, rt: u32, value: i16) -> u32 {
    opcode << 26 | rs << 21 | rt << 16 | u32::from(value as u16)
}

fn lw(rt: u32) -> u32 {
    immediate(0x23, 29, rt, 0)
}

/// `addu $3, $0, rt`
fn use_of(rt: u32) -> u32 {
    rt << 16 | 3 << 11 | 0x21
}

/// `bne $4, $0`, to `words` after the delay slot.
fn branch(words: i16) -> u32 {
    immediate(0x05, 4, 0, words)
}

fn j(index: u32) -> u32 {
    2 << 26 | (START / 4 + index) & 0x03FF_FFFF
}

fn jal(index: u32) -> u32 {
    j(index) | 1 << 26
}

fn coprocessor(number: u32, operation: u32, rt: u32, rd: u32) -> u32 {
    (0x10 + number) << 26 | operation << 21 | rt << 16 | rd << 11
}

fn mtc2(register: u32) -> u32 {
    coprocessor(2, 4, 8, register)
}

fn ctc2(register: u32) -> u32 {
    coprocessor(2, 6, 8, register)
}

fn program(functions: &[&[u32]]) -> Program {
    let mut program = Program::default();
    let code = functions.concat();
    program
        .add_code(START, code.iter().map(|it| it.to_le_bytes()).collect::<Vec<_>>().as_flattened());
    let mut start = START;
    for (index, words) in functions.iter().enumerate() {
        let addresses = start..start + 4 * words.len() as u32;
        start = addresses.end;
        program.functions.push(Function { name: format!("f{index}"), addresses });
    }
    program.guess_pointers(&[]);
    program
}

/// Each hazard, with the index of its instruction.
fn found_in(program: &Program) -> Vec<(HazardKind, u32)> {
    scan(program).iter().map(|it| (it.kind, (it.address - START) / 4)).collect()
}

fn found(words: &[u32]) -> Vec<(HazardKind, u32)> {
    found_in(&program(&[words]))
}

#[test]
fn every_kind_of_load_needs_one_instruction_before_its_use() {
    let memory = (0x20..=0x26).map(|opcode| immediate(opcode, 29, 8, 0));
    let moves = [coprocessor(0, 0, 8, 12), coprocessor(2, 0, 8, 9), coprocessor(2, 2, 8, 31)];
    for load in memory.chain(moves) {
        assert_eq!(found(&[load, use_of(8)]), [(LoadDelay, 0)], "{load:#x}");
        assert_eq!(found(&[load, NOP, use_of(8)]), []);
        assert_eq!(found(&[load, use_of(9)]), []);
    }
    assert_eq!(found(&[lw(0), use_of(0)]), []);
}

#[test]
fn only_true_operands_count_as_a_use() {
    let uses = [
        immediate(0x2B, 29, 4, 0), // stored
        immediate(0x2B, 4, 9, 0),  // a base
        immediate(0x32, 4, 0, 0),  // lwc2's base
        immediate(0x26, 4, 4, 0),  // lwr's base
        immediate(0x04, 9, 4, 1),  // compared
        coprocessor(2, 4, 4, 0),
        4 << 21 | 0x08, // jr
        4 << 21 | 0x13, // mtlo
        MULT,
    ];
    for next in uses {
        assert_eq!(found(&[lw(4), next]), [(LoadDelay, 0)], "{next:#x}");
    }
    let near_misses = [
        immediate(0x09, 9, 4, 1),  // overwritten
        immediate(0x0F, 0, 4, 1),  // lui
        immediate(0x32, 29, 4, 0), // GTE register 4
        immediate(0x3A, 29, 4, 0),
        lw(4),
        2 << 26 | 4 << 21 | 4 << 16, // the bits of a jump's target
        0x4A84_0012,                 // the bits of a GTE command
    ];
    for next in near_misses {
        assert_eq!(found(&[lw(4), next]), [], "{next:#x}");
    }
}

#[test]
fn halves_of_an_unaligned_load_may_touch() {
    let (lwl, lwr) = (immediate(0x22, 4, 8, 3), immediate(0x26, 4, 8, 0));
    assert_eq!(found(&[lwl, lwr, NOP, use_of(8)]), []);
    assert_eq!(found(&[lwl, lwr, use_of(8)]), [(LoadDelay, 1)]);
}

#[test]
fn load_in_a_delay_slot_is_followed_down_both_sides() {
    assert_eq!(found(&[branch(2), lw(8), use_of(8), NOP]), [(LoadDelay, 1)]);
    assert_eq!(found(&[branch(2), lw(8), NOP, use_of(8)]), [(LoadDelay, 1)]);
    assert_eq!(found(&[use_of(8), branch(-2), lw(8), NOP]), [(LoadDelay, 2)]);
    assert_eq!(found(&[branch(3), lw(8), NOP, use_of(8), NOP]), []);
}

#[test]
fn nothing_falls_through_an_unconditional_jump() {
    for jump in [j(3), jal(3), immediate(0x04, 0, 0, 2), immediate(0x01, 0, 1, 2)] {
        assert_eq!(found(&[jump, lw(8), use_of(8), NOP]), []);
        assert_eq!(found(&[jump, lw(8), NOP, use_of(8)]), [(LoadDelay, 1)]);
    }
    // Unless another branch enters at the delay slot.
    assert_eq!(found(&[j(3), lw(8), use_of(8), branch(-3), NOP]), [(LoadDelay, 1)]);
}

#[test]
fn load_in_a_returns_delay_slot_is_checked_against_its_callers() {
    let callee: &[u32] = &[RETURN, lw(2)];
    let with = |caller: &[u32]| found_in(&program(&[callee, &[j(0), NOP], caller]));
    assert_eq!(with(&[jal(0), NOP, use_of(2)]), [(LoadDelay, 1)]);
    assert_eq!(with(&[jal(2), NOP, use_of(2)]), [(LoadDelay, 1)]);
    assert_eq!(with(&[jal(0), NOP, NOP, use_of(2)]), []);

    let mut by_pointer = program(&[callee, &[0x0080_F809, NOP, use_of(2)]]);
    assert_eq!(found_in(&by_pointer), []);
    by_pointer.pointers.insert(START);
    assert_eq!(found_in(&by_pointer), [(LoadDelay, 1)]);
}

#[test]
fn delay_that_outlasts_an_indirect_jump_is_refused() {
    let jump = 4 << 21 | 0x08;
    assert_eq!(found(&[jump, lw(8)]), [(UnknownSuccessor, 1)]);
    assert_eq!(found(&[MFLO, jump, NOP]), []);
}

#[test]
fn multiply_keeps_two_instructions_from_mfhi_and_mflo() {
    for (first, second) in [(MFHI, MULTU), (MFLO, MULT), (MFLO, DIV)] {
        assert_eq!(found(&[first, second]), [(MultiplyAfterMove, 0)]);
        assert_eq!(found(&[first, NOP, second]), [(MultiplyAfterMove, 0)]);
        assert_eq!(found(&[first, NOP, NOP, second]), []);
    }
    assert_eq!(found(&[MULT, branch(-2), MFLO, NOP]), [(MultiplyAfterMove, 2)]);
    assert_eq!(found(&[MULT, MFLO, branch(-3), NOP]), []);
}

#[test]
fn gte_command_keeps_two_instructions_from_a_write_to_what_it_reads() {
    for write in [mtc2(1), ctc2(5), immediate(0x32, 4, 0, 0)] {
        assert_eq!(found(&[write, RTPS]), [(GteWriteBeforeCommand, 0)]);
        assert_eq!(found(&[write, NOP, RTPS]), [(GteWriteBeforeCommand, 0)]);
        assert_eq!(found(&[write, NOP, NOP, RTPS]), []);
        assert_eq!(found(&[write, NCLIP]), []);
    }
    assert_eq!(found(&[RTPS, branch(-2), mtc2(0), NOP]), [(GteWriteBeforeCommand, 2)]);
    for (write, reader, bystander) in [
        (mtc2(4), RTPT, RTPS),
        (mtc2(15), NCLIP, SQR),
        (mtc2(28), SQR, NCLIP),
        (mtc2(2), MVMVA | 1 << 15, MVMVA),
        (ctc2(8), MVMVA | 1 << 17, MVMVA),
        (ctc2(5), MVMVA, MVMVA | 3 << 13),
    ] {
        assert_eq!(found(&[write, reader]), [(GteWriteBeforeCommand, 0)]);
        assert_eq!(found(&[write, bystander]), []);
    }
}

#[test]
fn write_keeps_clear_of_a_gte_command_that_has_yet_to_read_the_register() {
    for (command, write, between) in [
        (DPCS, mtc2(8), 3),
        (DPCS, immediate(0x32, 4, 8, 0), 3),
        (NCCT, mtc2(6), 14),
        (RTPT, mtc2(0), 2),
        (RTPT, ctc2(27), 9),
        (NCLIP, mtc2(15), 3),
        (SQR, mtc2(28), 3),
        (MVMVA | 1 << 15, mtc2(3), 4),
    ] {
        let spaced = |count| found(&[&[command], &vec![NOP; count][..], &[write]].concat());
        assert_eq!(spaced(between - 1), [(GteWriteAfterCommand, 0)], "{command:#x}");
        assert_eq!(spaced(between), [], "{command:#x}");
    }
    for (command, harmless) in [(DPCS, mtc2(6)), (NCCT, ctc2(0)), (MVMVA, mtc2(3))] {
        assert_eq!(found(&[command, harmless]), []);
    }
}

#[test]
fn running_gte_command_is_followed_through_branches_until_something_waits_for_it() {
    let waits =
        [coprocessor(2, 0, 9, 22), coprocessor(2, 2, 9, 31), immediate(0x3A, 4, 22, 0), SQR];
    for wait in waits {
        assert_eq!(found(&[DPCS, wait, mtc2(8)]), [], "{wait:#x}");
    }
    assert_eq!(found(&[DPCS, branch(3), NOP, SQR, NOP, mtc2(8)]), [(GteWriteAfterCommand, 0)]);
    assert_eq!(found(&[NCCT, 4 << 21 | 0x08, NOP]), [(UnknownSuccessor, 0)]);
}

#[test]
fn delay_slot_holds_neither_a_gte_command_nor_a_branch() {
    assert_eq!(found(&[branch(1), RTPS]), [(GteCommandInDelaySlot, 1)]);
    assert_eq!(found(&[RETURN, NCLIP]), [(GteCommandInDelaySlot, 1)]);
    assert_eq!(found(&[branch(1), j(0), NOP]), [(BranchInDelaySlot, 1)]);
    assert_eq!(found(&[RTPS, branch(1), NOP, RTPS]), []);
}

#[test]
fn instructions_of_later_cpus_are_refused() {
    let sync_teq_movn_beql_ll_mul_rotr_add_s =
        [0xF, 0x34, 0x0085_100B, 0x5000_0001, 0xC082_0000, 0x7085_1002, 0x0024_1042, 0x4600_0000];
    for word in sync_teq_movn_beql_ll_mul_rotr_add_s.into_iter().chain([0x4A00_0002]) {
        assert_eq!(found(&[NOP, word]), [(UnknownInstruction, 1)], "{word:#x}");
    }
    let break_rfe_srl = [0x0D, 0x4200_0010, 0x0004_1042];
    assert_eq!(found(&break_rfe_srl), []);
}

#[test]
fn soft_float_routines_are_refused_by_name() {
    let named = |name: &str| {
        let mut program = program(&[&[RETURN, NOP]]);
        program.functions[0].name = name.into();
        found_in(&program)
    };
    for name in ["__addsf3", "__ltdf2", "__fixsfsi", "__floatunsidf", "__extendsfdf2"] {
        assert_eq!(named(name), [(SoftFloat, 0)], "{name}");
    }
    for name in ["__divdi3", "__clzsi2", "fixed::mul", "floating_text"] {
        assert_eq!(named(name), [], "{name}");
    }
}

#[test]
fn detours_separate_a_chain_of_multiplies() {
    let room = START + 4 * 8..START + 4 * 16;
    let chain = [MULTU, MFHI, MULTU, MFHI, MULTU, MFLO, RETURN, NOP];
    let mut mended = program(&[&chain, &[NOP; 8]]);
    add_detours(&mut mended, START..room.end, room.clone()).unwrap();
    let words = words_of(&mended);
    assert_eq!(words[..8], [MULTU, MFHI, j(8), NOP, MULTU, MFLO, RETURN, NOP]);
    assert_eq!(words[8..12], [MULTU, MFHI, j(4), NOP]);
    assert_eq!(found_in(&mended), []);

    assert!(add_detours(&mut program(&[&chain]), START..room.end, room.end..room.end).is_err());
}

#[test]
fn code_outside_the_given_addresses_is_left_alone() {
    let room = START + 4 * 2..START + 4 * 8;
    let mut program = program(&[&[RETURN, lw(2)], &[NOP; 6]]);
    assert!(add_detours(&mut program, room.clone(), room).unwrap().is_empty());
}

fn words_of(program: &Program) -> Vec<u32> {
    program.instructions().map(|(_, word)| word.0).collect()
}

/// The code after mending, with its room from word 8 on.
fn mended(words: &[u32]) -> Program {
    let mut program = program(&[&[words, &[NOP; 8][words.len()..]].concat(), &[NOP; 8]]);
    add_detours(&mut program, START..START + 4 * 16, START + 4 * 8..START + 4 * 16).unwrap();
    program
}

#[test]
fn detours_take_an_unsafe_instruction_out_of_a_delay_slot() {
    let (jump_through_25, call_through_25) = (0x0320_0008, 0x0320_F809);
    let cases: [(&[u32], u32, &[u32]); 6] = [
        (&[j(3), lw(8), NOP, use_of(8)], j(8), &[lw(8), j(3), NOP]),
        (&[jal(3), lw(8), NOP, use_of(8)], jal(8), &[lw(8), j(3), NOP]),
        (&[branch(2), lw(8), use_of(8)], j(8), &[lw(8), branch(3), NOP, j(2), NOP, j(3), NOP]),
        (&[RETURN, lw(2)], j(8), &[lw(2), RETURN, NOP]),
        (&[call_through_25, lw(4)], jal(8), &[lw(4), jump_through_25, NOP]),
        (&[j(2), MFHI, MULTU], j(8), &[MFHI, j(2), NOP]),
    ];
    for (words, entry, detour) in cases {
        let program = mended(words);
        let code = words_of(&program);
        assert_eq!((&code[..2], &code[8..][..detour.len()]), (&[entry, NOP][..], detour));
        assert_eq!(found_in(&program), []);
    }
    assert_eq!(words_of(&mended(&[branch(2), lw(8), use_of(9)]))[0], branch(2));
}

#[test]
fn a_load_that_would_change_its_branch_runs_on_both_sides_of_it() {
    let program = mended(&[branch(2), lw(4), NOP, use_of(4)]);
    assert_eq!(words_of(&program)[8..], [branch(4), NOP, lw(4), j(2), NOP, lw(4), j(3), NOP]);
    assert_eq!(found_in(&program), []);
}

#[test]
fn detours_reach_a_multiply_beside_a_branch() {
    for words in [[MFHI, MULTU, branch(1), NOP], [MFHI, branch(2), MULTU, NOP]] {
        assert_eq!(found(&words), [(MultiplyAfterMove, 0)]);
        assert_eq!(found_in(&mended(&words)), []);
    }
}

#[test]
fn instruction_that_cannot_move_stays_a_hazard() {
    let before_a_target = [MFHI, MULTU, NOP, branch(-2), NOP];
    assert_eq!(found_in(&mended(&before_a_target)), [(MultiplyAfterMove, 0)]);
    let changes_the_jump = [0x0320_0008, lw(25)];
    assert_eq!(found_in(&mended(&changes_the_jump)), [(UnknownSuccessor, 1)]);
}

#[test]
fn added_code_is_scanned_with_the_old_code_whose_delays_reach_it() {
    let added = |old: &[u32], new: &[u32]| {
        let start = START + 4 * old.len() as u32;
        let hazards = scan_added(&program(&[old, new]), start..u32::MAX);
        hazards.iter().map(|it| it.kind).collect::<Vec<_>>()
    };
    assert_eq!(added(&[NOP], &[lw(8), use_of(8)]), [LoadDelay]);
    assert_eq!(added(&[RETURN, lw(2)], &[jal(0), NOP, use_of(2)]), [LoadDelay]);
    assert_eq!(added(&[NCCT, j(3), NOP], &[mtc2(6)]), [GteWriteAfterCommand]);
}
