# The interpreter's loop: its macros, its way in and out, and the table that decodes instructions.
# It runs the common cases of the common instructions, and leaves the rest to Rust.
# console_registers.s names the registers. A, B, C and K are an instruction's operands.

.section .text.lua.6, "ax", @progbits
.set push
.set noreorder
.set noat

# The loop is larger than the instruction cache. Its parts lie in this order, in which those that
# share lines of the cache are seldom used together. No part runs on into another.
.set .Llua_parts, 0
.macro lua_lay_out names:vararg
    .irp name, \names
    .set .Llua_parts, .Llua_parts + 1
    .set .Llua_part_\name, .Llua_parts
    .endr
.endm
lua_lay_out for_next, add, float_divide, variables, object_fields, axes, float_add, for_rust
lua_lay_out returns, floats, find_field, float_multiply, call, multiply, new_vector, unpack
lua_lay_out scale_vector, add_vectors, apply_vector, table, small, for_prepare, jumps, set_index
lua_lay_out set_name, natives, divide, items, registers, go_on, math, get_field, set_field, slow
lua_lay_out constant, inherited, for_loop, extremes, known_methods, comparisons, unary, moves
lua_lay_out integers, end

.macro lua_part name
    .subsection .Llua_part_\name
.endm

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

# Calls a function of Rust that cannot fail, with `second` for its second argument.
.macro lua_ask function, second
    sw      pc, {PC}(vm)
    jal     \function
    move    second_argument, \second
    lw      pc, {PC}(vm)
.endm

# Takes the VM, the host for the handlers and the host for the shortcuts. Returns as a handler does.
.globl lua_interpret
.type lua_interpret, @function
.balign 16
lua_interpret:
    addiu   $sp, $sp, -56
    sw      $ra, 52($sp)
    .set .Llua_saved, 24
    .irp register, vm, host, base, fuel, stubs, instruction, target
    sw      \register, .Llua_saved($sp)
    .set .Llua_saved, .Llua_saved + 4
    .endr
    sw      second_argument, 16($sp)
    move    vm, first_argument
    move    host, third_argument
    lui     stubs, %hi(.Llua_stubs)
    addiu   stubs, stubs, %lo(.Llua_stubs)
.Llua_reload:
    lw      pc, {PC}(vm)
    lw      base, {BASE}(vm)
    lw      fuel, {FUEL}(vm)
    lw      next_word, 0(pc)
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

# Goes on with the next call of a series, as if the frame that stands for Rust made it.
.Llua_exit:
    lw      left, {DEPTH}(vm)
    addiu   pc, pc, -4
    xori    left, left, 1
    bnez    left, 2f
1:  lw      left, {NEXT_CALL}(vm)
    lw      check, {LAST_CALL}(vm)
    addiu   temp, left, 1
    beq     left, check, 2f
    move    first_argument, host
    sw      temp, {NEXT_CALL}(vm)
    addiu   third_argument, base, 12
    lua_ask {BEGIN_CALL}, left
    lw      temp, {HELD}(vm)
    beqz    return_value, 1b
    sll     return_value, return_value, 2
    srl     temp, temp, 8
    addu    temp, temp, return_value
    lw      temp, 0(temp)
    sll     next_word, next_word, 2         # the slot, which comes back in this register
    srl     temp, temp, 8
    addu    temp, temp, next_word
    lw      closure, {FIRST_GLOBAL}(temp)
    lw      temp, {CALL_ARGUMENT}(vm)
    xori    check, closure, {NIL}
    beqz    check, 1b
    sw      temp, 16(base)
    sw      closure, 0(base)
    sw      $zero, {STARTED}(vm)
    addiu   fuel, pc, {FULL_FUEL}
    lui     instruction, {CALL_WITH_PAIR} >> 16
    b       .Llua_call
    move    target, $zero
2:  move    return_value, $zero
    subu    fuel, fuel, pc
    sw      pc, {PC}(vm)
    sw      base, {BASE}(vm)
    sw      fuel, {FUEL}(vm)
.Llua_leave:
    lw      $ra, 52($sp)
    .irp register, target, instruction, stubs, fuel, base, host, vm
    .set .Llua_saved, .Llua_saved - 4
    lw      \register, .Llua_saved($sp)
    .endr
    jr      $ra
    addiu   $sp, $sp, 56

lua_part slow
# Has Rust run the instruction, after taking back the `read_ahead` bytes beyond it.
.Llua_undo:
    subu    pc, pc, read_ahead
# Has Rust run the instruction as it is, and charges fuel for the slower path.
.Llua_slow:
    andi    check, instruction, 0xff
    sll     check, check, 2
    lui     temp, %hi({HANDLERS})
    addu    temp, temp, check
    lw      temp, %lo({HANDLERS})(temp)
    lw      third_argument, 16($sp)
    subu    fuel, fuel, pc
    addiu   fuel, fuel, -24
    sw      pc, {PC}(vm)
    sw      base, {BASE}(vm)
    sw      fuel, {FUEL}(vm)
    move    first_argument, vm
    jalr    temp
    move    second_argument, instruction
    beqz    return_value, .Llua_reload
    nop
    b       .Llua_leave
    nop

lua_part table
# Two instructions for each operation, in the order of `Op`.
.Llua_stubs:
    lua_stub call, srl target, instruction, 6
    lua_stub call_native, lw left, 0(pc)
    lua_rust 2
    lua_stub return_nothing, li left, {NIL}
    lua_stub return_one, srl left, instruction, 6
    lua_stub exit, nop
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
    lua_stub vector_method, li temp, {VECTOR}
    lua_stub object_method, lw temp, {METHOD_TAG}(vm)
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
