# Operators, jumps, loops and items. console_registers.s names the registers.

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
.Llua_small:
    lw      next_word, 0(pc)
    lua_operand left, 16
    lua_operand target, 8
    lw      left, 0(left)
    sra     right, instruction, 24
    andi    check, left, 1
    jr      resume
    move    read_ahead, $zero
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

# Adds and subtracts. Integers are stored doubled, so they need no untagging.
.Llua_add_small:
    lua_operand left, 16
    lua_operand target, 8
    lw      left, 0(left)
    sra     right, instruction, 24
    andi    check, left, 1
    beqz    check, .Llua_store
    addu    result, left, right
    move    read_ahead, $zero
.Llua_add:
    beqz    check, .Llua_store
    addu    result, left, right
    b       1f
    move    subtract_mask, $zero
.Llua_subtract:
    beqz    check, .Llua_store
    subu    result, left, right
    li      subtract_mask, -1
# As a - b = ~(~a + b), `subtract_mask` makes one routine serve both.
1:  andi    check, left, 0xff
    xori    check, check, {VECTOR}
    beqz    check, .Llua_add_vectors
    nop
    lua_via to_fixed, add_fixed

# Turns both operands into 16.16 bits, and goes on as if they were integers.
.Llua_to_fixed:
    lua_to_fixed left
    lua_to_fixed right
    jr      resume
    move    check, $zero

# Adds or subtracts two fractions, and leaves an overflow to Rust.
.Llua_add_fixed:
    xor     left, left, subtract_mask
    addu    result, left, right
    xor     left, left, result
    xor     right, right, result
    and     check, left, right
    bltz    check, .Llua_undo
    xor     result, result, subtract_mask
    b       .Llua_store
    ori     result, result, 1

# Multiplies two integers, or finds out whether a vector or a fraction takes part.
.Llua_multiply_small:
    lua_operand left, 16
    sra     right, instruction, 24
    sra     temp, instruction, 25
    lw      left, 0(left)
    move    read_ahead, $zero
    mult    temp, left
    lua_operand target, 8
    andi    check, left, 1
    beqz    check, .Llua_store
    mflo    result
.Llua_multiply:
    bnez    check, 1f
    sra     temp, right, 1
    mult    temp, left
    b       .Llua_store
    mflo    result
1:  andi    check, left, 0xff
    xori    check, check, {VECTOR}
    beqz    check, .Llua_scale_vector
    andi    check, right, 0xff
    xori    check, check, {VECTOR}
    move    temp, left
    move    left, right
    beqz    check, .Llua_scale_vector
    move    right, temp
    lua_via to_fixed, multiply_fixed
# Multiplies two fractions, and rounds to 14 fractional bits. An overflow is left to Rust.
.Llua_multiply_fixed:
    mult    right, left
    li      rounding_mask, -4
    li      spare, 0xfffe
    mfhi    left
    mflo    right
    addiu   check, left, 0x7fff
    sltu    check, check, spare
    beqz    check, .Llua_undo
    sll     left, left, 16
    srl     right, right, 16
    or      result, left, right
    addiu   result, result, 2
    and     result, result, rounding_mask
    b       .Llua_store
    ori     result, result, 1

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

# Equal bits are equal values. Different bits may still be equal numbers.
.Llua_equal:
    beq     left, right, .Llua_decide
    li      result, 1
    beqz    check, .Llua_decide
    move    result, $zero
    andi    check, right, 7                 # what is neither a number nor in the heap equals only itself
    xori    check, check, 3
    beqz    check, .Llua_decide
    andi    check, left, 7
    xori    check, check, 3
    beqz    check, .Llua_decide
    nop
    b       .Llua_to_fixed
    nop
# a <= b is not a > b, and a >= b is not a < b. Moving `resume` on keeps the second pass, after
# turning fractions into 16.16 bits, from inverting again.
.Llua_at_most:
    xori    inverted, inverted, 1
    addiu   resume, resume, 8
.Llua_greater:
    beqz    check, .Llua_decide
    slt     result, right, left
    b       .Llua_to_fixed
    nop
.Llua_at_least:
    xori    inverted, inverted, 1
    addiu   resume, resume, 8
.Llua_less:
    bnez    check, .Llua_to_fixed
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

# Steps a numeric loop and jumps, unless the counter has reached its last value.
.Llua_for_loop:
    addu    place, pc, distance
    lw      next_word, 0(place)
    lua_operand target, 8
    subu    resume, fuel, pc
    lw      left, 0(target)
    lw      right, 4(target)
    lw      result, 8(target)
    beq     left, right, .Llua_go_on
    addu    result, result, left
    move    pc, place
    bgez    resume, .Llua_store
    addu    fuel, fuel, distance
    b       .Llua_expired
    nop

# Jumps back into a generic loop, unless its iterator gave nil.
.Llua_for_next:
    lua_operand target, 8
    lw      left, 16(target)
    li      check, {NIL}
    bne     left, check, .Llua_jump
    sw      left, 8(target)
.Llua_go_on:
    lw      next_word, 0(pc)
    b       .Llua_next
    nop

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

# A = 0 - B.
.Llua_negate:
    move    right, left
    b       .Llua_subtract
    move    left, $zero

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

.globl lua_interpret_end
lua_interpret_end:
.size lua_interpret, . - lua_interpret
.set pop
