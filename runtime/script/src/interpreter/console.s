# The interpreter's loop: its macros, its way in and out, and the table that decodes instructions.
# It runs the common cases of the common instructions, and leaves the rest to Rust.
# console_registers.s names the registers. A, B, C and K are an instruction's operands.

.section .text.lua, "ax", @progbits
.set push
.set noreorder
.set noat

# Puts the address of a Lua register in `to`. Its number is the byte at bit `shift`.
.macro lua_operand to, shift
    srl     \to, instruction, \shift - 2
    andi    \to, \to, 0x3fc
    addu    \to, \to, base
.endm

# An entry of the table: a jump, with the handler's first instruction in its delay slot.
.macro lua_stub handler, first:vararg
    j       .Llua_\handler
    \first
.endm

# An entry for a handler that expects `next_word` to be loaded.
.macro lua_prefetch handler
    lua_stub \handler, lw next_word, 0(pc)
.endm

# Runs a shared routine that fetches operands, which then goes on at `operation`.
.macro lua_via fetch, operation
    j       .Llua_\fetch
    addiu   resume, stubs, %lo(.Llua_\operation - .Llua_stubs)
.endm

# Entries for operations that only Rust runs.
.macro lua_rust count
    .rept \count
    lua_stub slow, nop
    .endr
.endm

# Leaves for `otherwise` unless the value has the tag, and turns it into its address.
.macro lua_expect value, tag, otherwise
    andi    check, \value, 0xff
    xori    check, check, \tag
    bnez    check, .Llua_\otherwise
    srl     \value, \value, 8
.endm

# Puts in `check` the bit that turns `right` round if the instruction subtracts.
.macro lua_subtraction_sign
    .if {ADD_PARITY}
    nor     check, instruction, $zero
    sll     check, check, 31
    .else
    sll     check, instruction, 31
    .endif
.endm

# Leaves unless the free run has room for a vector, from `new_block` to `block_end`.
.macro lua_room_for_vector otherwise
    lw      new_block, {CURSOR}(vm)
    lw      check, {RUN_END}(vm)
    addiu   block_end, new_block, 16
    sltu    check, check, block_end
    bnez    check, .Llua_\otherwise
    nop
.endm

# Looks for a name in the table at `object`. Its node is then at `node` + 4 and its value in
# `result`, and `spare` is 0 if the name is missing. A weak table leaves for `if_weak`, if given.
.macro lua_probe name, if_weak
    lw      check, {NODES}(object)
    lw      node_mask, {NODE_MASK}(object)
.ifnb \if_weak
    andi    spare, check, {GUARDED}
    bnez    spare, .Llua_\if_weak
.endif
    srl     check, check, 8
    srl     place, \name, 5
8:  and     place, place, node_mask
    addu    node, check, place
    lw      spare, 4(node)
    lw      result, 8(node)
    beq     spare, \name, 9f
    xori    spare, spare, {NIL}
    bnez    spare, 8b
    addiu   place, place, 8
9:
.endm

# Takes the VM and the host, and returns the first instruction that it cannot run.
.globl lua_interpret
.type lua_interpret, @function
.balign 16
lua_interpret:
    sw      second_argument, 4($sp)                      # the host, in one of four words that the caller leaves us
    sw      $ra, 8($sp)
    lw      pc, {PC}(vm)
    lw      base, {BASE}(vm)
    lw      fuel, {FUEL}(vm)
    lw      next_word, 0(pc)
    lui     stubs, %hi(.Llua_stubs)
    addiu   stubs, stubs, %lo(.Llua_stubs)
    b       .Llua_next
    addu    fuel, fuel, pc

# Stores `result` in A, and skips `read_ahead` bytes of code.
.Llua_advance:
    addu    pc, pc, read_ahead
    lw      next_word, 0(pc)
.Llua_store:
    sw      result, 0(target)
# Decodes `next_word`, and jumps to its entry in the table.
.Llua_next:
    andi    check, next_word, 0xff
    sll     check, check, 3
    addu    check, check, stubs
    move    instruction, next_word
    jr      check
    addiu   pc, pc, 4

# Returns the instruction to Rust, after taking back the `read_ahead` bytes beyond it.
.Llua_undo:
    subu    pc, pc, read_ahead
# Returns the instruction to Rust as it is, and charges fuel for the slower path.
.Llua_slow:
    lw      $ra, 8($sp)
    subu    fuel, fuel, pc
    addiu   fuel, fuel, -24
    sw      pc, {PC}(vm)
    sw      base, {BASE}(vm)
    jr      $ra
    sw      fuel, {FUEL}(vm)

# Two instructions for each operation, in the order of `Op`.
.Llua_stubs:
    lua_stub call, srl target, instruction, 6
    lua_rust 3
    lua_stub return_nothing, li left, {NIL}
    lua_stub return_one, srl left, instruction, 6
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
    lua_stub get_field, srl left, instruction, 14
    lua_stub set_field, srl left, instruction, 14
    lua_via registers, get_index
    lua_via registers, set_index
    lua_stub method, nop
    lua_stub write_back, lw right, 0(pc)
    lua_rust 2
    lua_stub new_vector, move read_ahead, $zero
    lua_rust 3
    .irp fetch, registers, constant
    lua_via \fetch, add
    lua_via \fetch, subtract
    lua_via \fetch, multiply
    lua_via \fetch, divide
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
    lua_stub test, li temp, 0
    lua_stub test, li temp, 1
    .irp test, equal, equal, less, less, at_most, at_most
    lua_via compare_registers, \test
    .endr
    .irp test, equal, equal, less, less, at_most, at_most, greater, greater, at_least, at_least
    lua_via compare_constant, \test
    .endr
    lua_prefetch for_prepare
    lua_stub for_loop, sra temp, instruction, 16
    lua_prefetch for_call
    lua_stub for_next, nop
# Fails to assemble if there are more stubs than operations.
.org .Llua_stubs + 8 * {OP_COUNT}
