# Operators, jumps, loops and items. console_registers.s names the registers.

lua_part constant
# These three fetch B and K, B and a small integer, or B and C. They go on with the operands in
# `left` and `right`, and with `check` = 0 if both are integers.
.Llua_constant:
    lw      right, 0(pc)
    lw      next_word, 4(pc)
    lua_operand left, 16
    lua_operand target, 8
    lw      left, 0(left)
    addiu   pc, pc, 4
    or      check, left, right
    andi    check, check, 1
    jr      resume
    li      read_ahead, 4
lua_part small
.Llua_small:
    lw      next_word, 0(pc)
    lua_operand left, 16
    lua_operand target, 8
    lw      left, 0(left)
    sra     right, instruction, 24
    andi    check, left, 1
    jr      resume
    move    read_ahead, $zero
lua_part registers
.Llua_registers:
    lw      next_word, 0(pc)
    lua_operand left, 16
    lua_operand right, 24
    lw      left, 0(left)
    lw      right, 0(right)
    lua_operand target, 8
    or      check, left, right
    andi    check, check, 1
    jr      resume
    move    read_ahead, $zero

lua_part add
# Adds and subtracts. Integers are stored doubled, so they need no untagging. A result that needs a
# box is left to Rust.
.Llua_add_small:
    lua_operand left, 16
    lua_operand target, 8
    lw      left, 0(left)
    sra     right, instruction, 24
    andi    check, left, 1
    move    read_ahead, $zero
.Llua_add:
    bnez    check, 2f
    addu    result, left, right
    slt     check, result, left
    slt     temp, right, $zero
    beq     check, temp, .Llua_store
    nop
    b       .Llua_undo
    nop
.Llua_subtract:
    bnez    check, 2f
    subu    result, left, right
    slt     check, left, result
    slt     temp, right, $zero
    beq     check, temp, .Llua_store
    nop
    b       .Llua_undo
2:  andi    check, left, 0xff
    xori    check, check, {VECTOR}
    beqz    check, .Llua_add_vectors
    nop
    lua_via to_floats, add_floats

lua_part floats
# Turns both operands into floats.
.Llua_to_floats:
    xori    check, left, 1
    xori    temp, right, 1
    or      spare, check, temp
    andi    spare, spare, 3
    bnez    spare, 1f
    sll     check, check, 1
    beqz    check, 1f
    sll     temp, temp, 1
    beqz    temp, 1f
    lui     spare, {EXPONENT_OFFSET} << 7
    lui     result, 0x8000                  # neither is an integer or zero
    srl     check, check, 3
    addu    check, check, spare
    and     left, left, result
    or      left, left, check
    srl     temp, temp, 3
    addu    temp, temp, spare
    and     right, right, result
    jr      resume
    or      right, right, temp
1:  jal     .Llua_unpack
    move    result, left
    move    left, result
    jal     .Llua_unpack
    move    result, right
    jr      resume
    move    right, result

.Llua_add_floats:
    lua_subtraction_sign
    xor     right, right, check
    j       .Llua_float_add
    addiu   $ra, stubs, %lo(.Llua_pack - .Llua_stubs)
.Llua_multiply_floats:
    jal     .Llua_float_multiply
    nop
# Stores the float in `result` in A, unless it needs a box.
.Llua_pack:
    sll     temp, result, 1
    srl     result, result, 31
    beqz    temp, 1f
    sll     result, result, 31
    lui     check, {EXPONENT_OFFSET} << 8
    subu    temp, temp, check
    beqz    temp, .Llua_undo
    srl     check, temp, 30
    bnez    check, .Llua_undo
    sll     temp, temp, 1
    or      result, result, temp
1:  b       .Llua_store
    ori     result, result, 1

lua_part multiply
# Multiplies two integers, or finds out whether a vector or a float takes part.
.Llua_multiply_small:
    lua_operand left, 16
    lua_operand target, 8
    lw      left, 0(left)
    sra     right, instruction, 24
    andi    check, left, 1
    move    read_ahead, $zero
.Llua_multiply:
    bnez    check, 1f
    sra     temp, right, 1
    mult    temp, left
    mflo    result
    mfhi    temp
    sra     check, result, 31
    beq     check, temp, .Llua_store
    nop
    b       .Llua_undo
1:  andi    check, left, 0xff
    xori    check, check, {VECTOR}
    beqz    check, .Llua_scale_vector
    andi    check, right, 0xff
    xori    check, check, {VECTOR}
    move    temp, left
    move    left, right
    beqz    check, .Llua_scale_vector
    move    right, temp
    lua_via to_floats, multiply_floats

lua_part divide
.Llua_divide:
    lua_via to_floats, divide_floats
.Llua_divide_floats:
    j       .Llua_float_divide
    addiu   $ra, stubs, %lo(.Llua_pack - .Llua_stubs)

lua_part comparisons
# These two fetch the operands of a comparison, as those of an operator are fetched.
.Llua_compare_registers:
    lw      right, 0(pc)
    lua_operand left, 8
    addu    right, right, base
    b       1f
    lw      right, 0(right)
.Llua_compare_constant:
    lw      right, 0(pc)
    lua_operand left, 8
1:  move    read_ahead, $zero
    lw      left, 0(left)
    xori    inverted, instruction, {IF_PARITY} # bit 0 is set for an `Unless`
    or      check, left, right
    jr      resume
    andi    check, check, 1

# Turns two numbers into integers that are in the same order, and goes on as for those.
.Llua_to_order:
    .irp operand, left, right
    jal     .Llua_unpack
    move    result, \operand
    sra     temp, result, 31
    sll     result, result, 1
    srl     result, result, 1
    xor     result, result, temp
    subu    \operand, result, temp
    .endr
    jr      resume
    move    check, $zero

# Equal bits are equal values, unless they are a box of NaN. Different bits may still be equal numbers.
.Llua_equal:
    xor     result, left, right
    beqz    check, .Llua_decide
    sltiu   result, result, 1
    beqz    result, 1f
    andi    temp, left, 0xff
    xori    temp, temp, {NUMBER}
    bnez    temp, .Llua_decide
    nop
    b       .Llua_slow
1:  andi    check, right, 7                 # what is neither a number nor in the heap equals only itself
    xori    check, check, 3
    bnez    check, 2f
    andi    check, right, 0xff
    xori    check, check, {CONSTANT}
    bnez    check, .Llua_decide
2:  andi    check, left, 7
    xori    check, check, 3
    bnez    check, .Llua_to_order
    xori    temp, temp, {CONSTANT}
    bnez    temp, .Llua_decide
    nop
    b       .Llua_slow
    nop
# a <= b is not a > b, and a >= b is not a < b. Moving `resume` on keeps the second pass, after
# turning floats into integers, from inverting again.
.Llua_at_most:
    xori    inverted, inverted, 1
    addiu   resume, resume, 8
.Llua_greater:
    beqz    check, .Llua_decide
    slt     result, right, left
    b       .Llua_to_order
    nop
.Llua_at_least:
    xori    inverted, inverted, 1
    addiu   resume, resume, 8
.Llua_less:
    bnez    check, .Llua_to_order
    slt     result, left, right
# Jumps if `result` and `inverted` differ, and otherwise skips K.
.Llua_decide:
    xor     result, result, inverted
    andi    result, result, 1
    bnez    result, .Llua_jump
    nop
    lw      next_word, 4(pc)
    b       .Llua_next
    addiu   pc, pc, 4

lua_part jumps
# Jumps if A is true, or if it is false: the entry has put 0 or 1 in `temp`.
.Llua_test:
    lua_operand left, 8
    lw      left, 0(left)
    nop
    ori     left, left, 0x10
    xori    left, left, {FALSE}
    sltiu   left, left, 1
    bne     left, temp, .Llua_go_on
    nop
# Takes the jump, unless the fuel has run out.
.Llua_jump:
    sra     distance, instruction, 16
    addu    pc, pc, distance
    lw      next_word, 0(pc)
    addu    fuel, fuel, distance
    subu    check, fuel, pc
    bgez    check, .Llua_next
    nop
# Takes the jump back, for Rust to make once it has looked at the clock.
.Llua_expired:
    subu    fuel, fuel, distance
    b       .Llua_slow
    subu    pc, pc, distance

lua_part for_loop
# Steps a numeric loop and jumps, unless the counter has reached its last value.
.Llua_for_loop:
    addu    place, pc, distance
    lw      next_word, 0(place)
    lua_operand target, 8
    subu    resume, fuel, pc
    lw      result, 8(target)
    lw      left, 0(target)
    lw      right, 4(target)
    andi    check, result, 1                # floats and boxes are left to Rust
    bnez    check, .Llua_slow
    nop
    beq     left, right, .Llua_go_on
    addu    result, result, left
    move    pc, place
    bgez    resume, .Llua_store
    addu    fuel, fuel, distance
    b       .Llua_expired
    nop

lua_part for_next
# Jumps back into a generic loop, unless its iterator gave nil.
.Llua_for_next:
    lua_operand target, 8
    lw      left, 16(target)
    li      check, {NIL}
    bne     left, check, .Llua_jump
    sw      left, 8(target)
    b       .Llua_go_on
    nop

lua_part for_prepare
# Integers with a step of 1 need no preparing. An empty loop is jumped over.
.Llua_for_prepare:
    lua_operand target, 8
    lw      left, 0(target)
    lw      right, 4(target)
    lw      result, 8(target)
    or      check, left, right
    andi    check, check, 1
    xori    result, result, 2
    or      check, check, result
    bnez    check, .Llua_slow
    slt     check, right, left
    beqz    check, .Llua_next
    nop
    b       .Llua_jump
    nop

lua_part items
# A step of `ipairs` within the array.
.Llua_for_call:
    lua_operand target, 8
    lui     temp, %hi({IPAIRS_STEP})
    addiu   temp, temp, %lo({IPAIRS_STEP})
    lw      check, 0(target)
    lw      left, 4(target)
    lw      right, 8(target)
    bne     check, temp, .Llua_slow
    srl     check, instruction, 26          # more than two variables
    andi    temp, right, 1
    or      check, check, temp
    bnez    check, .Llua_slow
    addiu   right, right, 2
    sw      right, 16(target)
    b       1f
    addiu   target, target, 20
# A = B[C], for a name or an index within the array.
.Llua_get_index:
    andi    check, key, 0xff
    xori    check, check, {NAME}
    beqz    check, .Llua_get_name
    nop
1:  addiu   resume, stubs, %lo(.Llua_store - .Llua_stubs)
# Goes on with item `key` of `object` in `result`, from `place` + 4, if that is in the array and
# not nil.
.Llua_item:
    lua_expect object, {TABLE}, slow
    lw      temp, {LENGTH}(object)
    lw      place, {ARRAY}(object)
    andi    check, key, 1
    andi    spare, place, {GUARDED}
    or      check, check, spare
    bnez    check, .Llua_slow
    addiu   key, key, -2
    sltu    check, key, temp
    beqz    check, .Llua_slow
    sll     key, key, 1
    srl     place, place, 8
    addu    place, place, key
    lw      result, 4(place)
    li      check, {NIL}
    beq     result, check, .Llua_slow
    nop
    jr      resume
    nop

lua_part set_index
# B[C] = A, for a name, or for an item that neither is nor becomes nil.
.Llua_set_index:
    andi    check, key, 0xff
    xori    check, check, {NAME}
    bnez    check, 1f
    nop
    lua_expect object, {TABLE}, slow
    b       .Llua_set_name
    nop
1:  lw      result, 0(target)
    li      check, {NIL}
    bne     result, check, .Llua_item
    addiu   resume, stubs, %lo(.Llua_set_heap - .Llua_stubs)
    b       .Llua_slow
    nop

lua_part integers
# Both come from one division, for integers that are not negative.
.Llua_floor_divide:
.Llua_modulo:
    or      temp, left, right
    srl     temp, temp, 31
    or      check, check, temp
    bnez    check, .Llua_undo
    andi    temp, instruction, 1
    beqz    right, .Llua_undo
    xori    temp, temp, {MODULO_PARITY}
    divu    $zero, left, right
    beqz    temp, .Llua_store
    mfhi    result
    mflo    result
    b       .Llua_store
    sll     result, result, 1

# The bitwise operators, for integers.
.irp operation, and, or, xor
.Llua_\operation:
    beqz    check, .Llua_store
    \operation result, left, right
    b       .Llua_undo
    nop
.endr

lua_part unary
# A = 0 - B for an integer. A float has its sign turned round.
.Llua_negate:
    move    right, left
    beqz    check, .Llua_subtract
    move    left, $zero
    andi    check, right, 2
    bnez    check, .Llua_slow
    lui     result, 0x8000
    b       .Llua_store
    xor     result, result, right

# Nil and false differ in one bit, so one comparison finds both.
.Llua_not:
    ori     left, left, 0x10
    xori    left, left, {FALSE}
    bnez    left, .Llua_store
    li      result, {FALSE}
    b       .Llua_store
    li      result, {TRUE}

# The length of a table that has no metatable.
.Llua_length:
    lua_expect left, {TABLE}, slow
    lw      check, {METATABLE}(left)
    lw      result, {LENGTH}(left)
    xori    check, check, {NIL}
    beqz    check, .Llua_store
    nop
    b       .Llua_slow
    nop
