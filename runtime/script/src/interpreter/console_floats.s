# Floats: their way out of and into a value, and correctly rounded arithmetic on them.
# console_registers.s names the registers. The routines are called with `jal`.

# The exponent fields of `left` and `right`, less the offset, in `check` and `temp`. Goes to
# `otherwise` unless both fit in six bits, so that nothing can overflow. Leaves the sign in `result`.
.macro lua_float_exponents otherwise
    sll     check, left, 1
    srl     check, check, 24
    addiu   check, check, -{EXPONENT_OFFSET}
    sll     temp, right, 1
    srl     temp, temp, 24
    addiu   temp, temp, -{EXPONENT_OFFSET}
    xor     result, left, right
    or      spare, check, temp
    sltiu   spare, spare, 64
    beqz    spare, .Llua_\otherwise
    srl     result, result, 31
.endm

# Puts a float's mantissa in the top bits of `to`. `spare` must hold the top bit.
.macro lua_mantissa to, from
    sll     \to, \from, 8
    or      \to, \to, spare
.endm

lua_part unpack
# Turns the number in `result` into a float, and changes only `check` and `temp` besides. A boxed
# number, and an integer that would have to be rounded, are left to Rust.
.Llua_unpack:
    andi    check, result, 3
    xori    check, check, 1
    bnez    check, 2f
    sll     temp, result, 1
    srl     temp, temp, 3
    srl     result, result, 31
    beqz    temp, 1f
    sll     result, result, 31
    lui     check, {EXPONENT_OFFSET} << 7
    addu    temp, temp, check
1:  jr      $ra
    or      result, result, temp
2:  beqz    result, .Llua_return
    sra     temp, result, 31
    andi    check, result, 1
    bnez    check, .Llua_undo
    xor     result, result, temp
    subu    result, result, temp
    mtc2    result, gte_count_source
    srl     check, result, 25
    bnez    check, .Llua_undo
    sll     temp, temp, 31
    mfc2    check, gte_count
    nop
    sllv    result, result, check
    srl     result, result, 8
    addiu   check, check, -156              # the field, less one for the mantissa's top bit, negated
    sll     check, check, 23
    subu    result, result, check
    jr      $ra
    or      result, result, temp

lua_part float_add
# `result` = `left` + `right`. Like the next two routines, it also changes `check`, `temp`, `spare`
# and its operands.
.Llua_float_add:
    sll     temp, right, 1
    beqz    temp, .Llua_add_zero
    sll     check, left, 1
    sltu    spare, check, temp
    beqz    spare, 1f
    move    result, left                    # the larger operand, with the smaller in `right`
    beqz    check, .Llua_return
    move    result, right
    move    right, left
    sll     check, result, 1
    sll     temp, right, 1
1:  srl     check, check, 24
    srl     temp, temp, 24
    subu    temp, check, temp
    sltiu   spare, temp, 26
    beqz    spare, .Llua_return             # the smaller is too small to count
    addiu   check, check, -64
    sltiu   check, check, 128
    beqz    check, .Llua_add_extremes
    lui     spare, 0x8000
    xor     check, result, right
    lua_mantissa left, result
    lua_mantissa right, right
    srl     left, left, 1
    addiu   temp, temp, 1
    srlv    spare, right, temp
    sllv    temp, spare, temp
    sltu    temp, temp, right               # any bits that were shifted out set the lowest
    or      right, spare, temp
    bltz    check, 2f
    srl     result, result, 23
    addu    left, left, right
# Rounds the mantissa in `left`, which is not 0. `result` has the sign, and under that the exponent
# field less one, as it would be if the mantissa's top bit were set.
.Llua_normalize:
    bltz    left, .Llua_round
    nop
1:  sll     left, left, 1
    bgez    left, 1b
    addiu   result, result, -1
.Llua_round:
    sll     result, result, 23
    srl     temp, left, 8
    addu    result, result, temp
    andi    temp, temp, 1                   # a tie goes to the even neighbour
    andi    left, left, 0xff
    addu    left, left, temp
    addiu   left, left, 0x7f
    srl     left, left, 8
    jr      $ra
    addu    result, result, left
2:  bne     left, right, 1b
    subu    left, left, right
    jr      $ra
    move    result, $zero
# Two zeros give a negative one only if both are negative.
.Llua_add_zero:
    bnez    check, .Llua_return
    move    result, left
    and     result, left, right
.Llua_return:
    jr      $ra
    nop

lua_part float_multiply
# `result` = `left` × `right`.
.Llua_float_multiply:
    lua_float_exponents multiply_odd
    lui     spare, 0x8000
    lua_mantissa left, left
    lua_mantissa right, right
    multu   left, right
    sll     result, result, 8
    addu    result, result, check
    addu    result, result, temp
    addiu   result, result, 2 * {EXPONENT_OFFSET} - 127
    mflo    temp
    mfhi    left
    sltu    temp, $zero, temp
    b       .Llua_normalize
    or      left, left, temp
# Zero times a finite number is zero.
.Llua_multiply_odd:
    sll     check, left, 1
    beqz    check, 1f
    sll     temp, right, 1
    bnez    temp, 2f
1:  or      check, check, temp
    srl     check, check, 24
    xori    check, check, 0xff
    bnez    check, .Llua_return
    sll     result, result, 31
2:  b       .Llua_extremes
    li      result, {MULTIPLY}

lua_part float_divide
# `result` = `left` ÷ `right`. The quotient is worked out eight bits at a time.
.Llua_float_divide:
    lua_float_exponents divide_odd
    sll     result, result, 8
    addu    result, result, check
    subu    result, result, temp
    lui     spare, 0x8000
    lua_mantissa left, left
    lua_mantissa right, right
    srl     left, left, 8
    srl     right, right, 8
    sltu    check, left, right
    sllv    left, left, check
    subu    result, result, check
    subu    left, left, right
    li      spare, 1
1:  sll     left, left, 8
    divu    $zero, left, right
    sll     spare, spare, 8
    srl     check, spare, 24
    mflo    temp
    mfhi    left
    beqz    check, 1b
    or      spare, spare, temp
    sltu    temp, $zero, left
    sll     left, spare, 7
    or      left, left, temp
    b       .Llua_round
    addiu   result, result, 126
# Zero over a number of ordinary size is zero.
.Llua_divide_odd:
    sll     check, left, 1
    srl     temp, temp, 6
    or      check, check, temp
    beqz    check, .Llua_return
    sll     result, result, 31
    b       .Llua_extremes
    li      result, {DIVIDE}

lua_part extremes
.Llua_add_extremes:
    move    left, result
    li      result, {ADD}
# Has Rust apply the operator in `result` to operands that are enormous, minute or not numbers.
.Llua_extremes:
    addiu   $sp, $sp, -56
    .set .Llua_saved, 16
    .irp register, next_word, pc, place, resume, read_ahead, third_argument, fourth_argument, $ra
    sw      \register, .Llua_saved($sp)
    .set .Llua_saved, .Llua_saved + 4
    .endr
    move    first_argument, result
    move    second_argument, left
    jal     {APPLY_TO_EXTREMES}
    move    third_argument, right
    move    result, return_value
    .irp register, $ra, fourth_argument, third_argument, read_ahead, resume, place, pc, next_word
    .set .Llua_saved, .Llua_saved - 4
    lw      \register, .Llua_saved($sp)
    .endr
    jr      $ra
    addiu   $sp, $sp, 56

lua_part for_rust
# The three routines as functions for Rust.
.irp operation, add, multiply, divide
.globl lua_float_\operation
lua_float_\operation:
    move    resume, $ra
    move    left, first_argument
    jal     .Llua_float_\operation
    move    right, second_argument
    jr      resume
    move    return_value, result
.endr

lua_part end
.globl lua_interpret_end
lua_interpret_end:
.size lua_interpret, . - lua_interpret
.set pop
