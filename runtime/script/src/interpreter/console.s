# The common cases of the common instructions.
#
# a0  the VM                v0  the instruction
# a1  pc, just past v0      v1  the next word of code, loaded early so that decoding hides the wait
# a2  base                  t9  the table of stubs
# a3  pc plus fuel, so that straight code pays by moving pc and only jumps do any counting
#
# Mostly t1 and t2 are operands, t3 is the result, t8 the address of register A, and t6 where a
# shared routine goes on. Only registers that a caller saves are used, so leaving is cheap.

.section .text.lua, "ax", @progbits
.set push
.set noreorder
.set noat

.macro lua_operand to, shift
    srl     \to, $v0, \shift - 2
    andi    \to, \to, 0x3fc
    addu    \to, \to, $a2
.endm

.macro lua_stub handler, first:vararg
    j       .Llua_\handler
    \first
.endm

.macro lua_prefetch handler
    lua_stub \handler, lw $v1, 0($a1)
.endm

.macro lua_via fetch, operation
    j       .Llua_\fetch
    addiu   $t6, $t9, %lo(.Llua_\operation - .Llua_stubs)
.endm

.macro lua_rust count
    .rept \count
    lua_stub slow, nop
    .endr
.endm

# Leaves for `otherwise` unless the value has the tag, and turns it into its address.
.macro lua_expect value, tag, otherwise
    andi    $t0, \value, 0xff
    xori    $t0, $t0, \tag
    bnez    $t0, .Llua_\otherwise
    srl     \value, \value, 8
.endm

# Turns a number into 16.16 bits, or leaves if it is none or too large.
.macro lua_to_fixed value
    andi    $t0, \value, 3
    xori    $t0, $t0, 1
    beqz    $t0, 9f
    xori    $at, \value, 1
    sll     $at, \value, 15
    sra     $t0, $at, 16
    sll     $t0, $t0, 1
    bne     $t0, \value, .Llua_undo
    nop
9:  move    \value, $at
.endm

# Leaves unless a vector fits at t4, to end at t6.
.macro lua_room_for_vector otherwise
    lw      $t4, {CURSOR}($a0)
    lw      $t0, {RUN_END}($a0)
    addiu   $t6, $t4, 16
    sltu    $t0, $t0, $t6
    bnez    $t0, .Llua_\otherwise
    nop
.endm

# Finds the name in the table at t1: t6 + 4 is its node, t3 its value, and at is 0 if it is missing.
.macro lua_probe name
    lw      $t0, {NODES}($t1)
    lw      $t4, {NODE_MASK}($t1)
    srl     $t0, $t0, 8
    srl     $t5, \name, 5
8:  and     $t5, $t5, $t4
    addu    $t6, $t0, $t5
    lw      $at, 4($t6)
    lw      $t3, 8($t6)
    beq     $at, \name, 9f
    xori    $at, $at, {NIL}
    bnez    $at, 8b
    addiu   $t5, $t5, 8
9:
.endm

.globl lua_interpret
.type lua_interpret, @function
.balign 16
lua_interpret:
    sw      $a1, 4($sp)                 # the host, in one of four words that the caller leaves us
    lw      $a1, {PC}($a0)
    lw      $a2, {BASE}($a0)
    lw      $a3, {FUEL}($a0)
    lw      $v1, 0($a1)
    lui     $t9, %hi(.Llua_stubs)
    addiu   $t9, $t9, %lo(.Llua_stubs)
    b       .Llua_next
    addu    $a3, $a3, $a1

# Stores t3 in register A, past t7 more bytes of code.
.Llua_advance:
    addu    $a1, $a1, $t7
    lw      $v1, 0($a1)
.Llua_store:
    sw      $t3, 0($t8)
.Llua_next:
    andi    $t0, $v1, 0xff
    sll     $t0, $t0, 3
    addu    $t0, $t0, $t9
    move    $v0, $v1
    jr      $t0
    addiu   $a1, $a1, 4

# Returns the instruction to Rust, after taking back the t7 bytes that were read beyond it.
.Llua_undo:
    subu    $a1, $a1, $t7
.Llua_slow:
    subu    $a3, $a3, $a1
    addiu   $a3, $a3, -24
    sw      $a1, {PC}($a0)
    sw      $a2, {BASE}($a0)
    jr      $ra
    sw      $a3, {FUEL}($a0)

# Two instructions for each operation, in their order.
.Llua_stubs:
    lua_stub call, srl $t8, $v0, 6
    lua_rust 3
    lua_stub return_nothing, li $t1, {NIL}
    lua_stub return_one, srl $t1, $v0, 6
    lua_rust 1
    lua_prefetch move
    lua_prefetch load_small
    lua_prefetch load_constant
    lua_prefetch get_capture
    lua_via captured_cell, get_heap
    lua_via captured_cell, set_heap
    lua_rust 1
    lua_via cell, get_heap
    lua_via cell, set_heap
    lua_via global, get_heap
    lua_via global, set_heap
    lua_stub get_field, srl $t1, $v0, 14
    lua_stub set_field, srl $t1, $v0, 14
    lua_via registers, get_index
    lua_via registers, set_index
    lua_stub method, nop
    lua_stub write_back, lw $t2, 0($a1)
    lua_rust 2
    lua_stub new_vector, move $t7, $zero
    lua_rust 3
    .irp fetch, registers, constant
    lua_via \fetch, add
    lua_via \fetch, subtract
    lua_via \fetch, multiply
    lua_rust 1
    lua_via \fetch, floor_divide
    lua_via \fetch, modulo
    lua_rust 1
    lua_via \fetch, and
    lua_via \fetch, or
    lua_via \fetch, xor
    lua_rust 2
    .endr
    lua_prefetch add_small
    lua_via small, subtract
    lua_prefetch multiply_small
    lua_via small, negate
    lua_rust 1
    lua_via small, not
    lua_via small, length
    lua_rust 1
    lua_stub jump, nop
    lua_stub test, li $t4, 0
    lua_stub test, li $t4, 1
    .irp test, equal, equal, less, less, at_most, at_most
    lua_via compare_registers, \test
    .endr
    .irp test, equal, equal, less, less, at_most, at_most, greater, greater, at_least, at_least
    lua_via compare_constant, \test
    .endr
    lua_prefetch for_prepare
    lua_stub for_loop, sra $t4, $v0, 16
    lua_prefetch for_call
    lua_stub for_next, nop
# Fails to assemble if there are more stubs than operations.
.org .Llua_stubs + 8 * {OP_COUNT}
