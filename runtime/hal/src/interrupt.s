.set push
.set noreorder
.set noat

# The registers that a called function may change. The GTE and the scratchpad are never touched.
.macro each_saved_register operation
    .set .Loffset, 16
    .irp register, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 24, 25, 28, 31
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
    lui     $k0, %hi(interrupt_frame)
    addiu   $k0, $k0, %lo(interrupt_frame)
    mfc0    $k1, $13
    sw      $sp, .LSAVED_SP($k0)
    andi    $k1, $k1, 0x7C
    bnez    $k1, 2f
    move    $sp, $k0
    each_saved_register sw
    mfhi    $t0
    mflo    $t1
    sw      $t0, .LSAVED_HI($sp)
    jal     {dispatch}
    sw      $t1, .LSAVED_LO($sp)
    mfc0    $k0, $14
    lw      $t0, .LSAVED_HI($sp)
    lw      $t1, .LSAVED_LO($sp)
    lw      $k1, 0($k0)
    mthi    $t0
    mtlo    $t1
    # A GTE command at the return address has already run.
    srl     $k1, $k1, 25
    xori    $k1, $k1, 0x25
    sltiu   $k1, $k1, 1
    sll     $k1, $k1, 2
    addu    $k0, $k0, $k1
    each_saved_register lw
    lw      $sp, .LSAVED_SP($sp)
    nop
    jr      $k0
    .word   0x42000010              # rfe
2:  j       exception_fault
    nop
.size greybox_exception_entry, . - greybox_exception_entry

.section .text.exception_fault, "ax", @progbits
.type exception_fault, @function
exception_fault:
    mfc0    $a0, $13
    mfc0    $a1, $14
    lw      $a2, .LSAVED_SP($sp)
    j       {fault}
    move    $a3, $ra
.size exception_fault, . - exception_fault

.set pop
