# The exception handler. It serves an interrupt and returns, or reports any other exception.

.set push
.set noreorder
.set noat

# Compiled code never uses registers 26 and 27, so the handler may change them before it saves any.
.set frame, $26
.set resume_at, $26
.set exception_code, $27
.set resumed_word, $27      # The instruction at `resume_at`, and then the bytes to skip.
.set saved_hi, $8
.set saved_lo, $9
.set fault_cause, $4        # The arguments of `cpu_exception`.
.set fault_pc, $5
.set fault_sp, $6
.set fault_ra, $7
.set cop0_cause, $13
.set cop0_epc, $14

# The registers that a called function may change. The GTE and the scratchpad are never touched.
.macro each_saved_register operation
    .set .Loffset, 16
    .irp register, at, v0, v1, a0, a1, a2, a3, t0, t1, t2, t3, t4, t5, t6, t7, t8, t9, gp, ra
    \operation $\register, .Loffset($sp)
    .set .Loffset, .Loffset + 4
    .endr
.endm
.set .LSAVED_HI, 92
.set .LSAVED_LO, 96
.set .LSAVED_SP, 100
.set .LFRAME, 104

# The interrupted code may be using $sp as an ordinary register, so the handler has its own stack.
.section .bss.interrupt_stack, "aw", @nobits
.balign 8
    .space 2048
interrupt_frame:
    .space 32
.global greybox_saved_a1
greybox_saved_a1:
    .space .LFRAME - 32

.section .text.interrupt.entry, "ax", @progbits
.global greybox_exception_entry
.type greybox_exception_entry, @function
greybox_exception_entry:
    # Moves to the handler's stack. Any code but 0 is a fault, not an interrupt.
    lui     frame, %hi(interrupt_frame)
    addiu   frame, frame, %lo(interrupt_frame)
    mfc0    exception_code, cop0_cause
    sw      $sp, .LSAVED_SP(frame)
    andi    exception_code, exception_code, 0x7C
    bnez    exception_code, 2f
    move    $sp, frame
    # Saves what Rust may change, and serves the interrupt.
    each_saved_register sw
    mfhi    saved_hi
    mflo    saved_lo
    sw      saved_hi, .LSAVED_HI($sp)
    jal     {dispatch}
    sw      saved_lo, .LSAVED_LO($sp)
    # Restores the multiplier, and reads the instruction that was interrupted.
    mfc0    resume_at, cop0_epc
    lw      saved_hi, .LSAVED_HI($sp)
    lw      saved_lo, .LSAVED_LO($sp)
    lw      resumed_word, 0(resume_at)
    mthi    saved_hi
    mtlo    saved_lo
    # A GTE command at the return address has already run, so it is skipped.
    srl     resumed_word, resumed_word, 25
    xori    resumed_word, resumed_word, 0x25
    sltiu   resumed_word, resumed_word, 1
    sll     resumed_word, resumed_word, 2
    addu    resume_at, resume_at, resumed_word
    # Returns, and turns interrupts back on in the delay slot.
    each_saved_register lw
    lw      $sp, .LSAVED_SP($sp)
    nop
    jr      resume_at
    .word   0x42000010              # rfe
2:  j       exception_fault
    nop
.size greybox_exception_entry, . - greybox_exception_entry

# Hands a fault to the crash report, which never returns.
.section .text.exception_fault, "ax", @progbits
.type exception_fault, @function
exception_fault:
    mfc0    fault_cause, cop0_cause
    mfc0    fault_pc, cop0_epc
    lw      fault_sp, .LSAVED_SP($sp)
    j       {fault}
    move    fault_ra, $ra
.size exception_fault, . - exception_fault

.set pop
