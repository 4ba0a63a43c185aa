# Operators, jumps, loops and items. console.s explains the registers.

# These three go on with operands in t1 and t2, and t0 = 0 if both are integers.
.Llua_constant:
    lw      $t2, 0($a1)
    lw      $v1, 4($a1)
    lua_operand $t1, 16
    lua_operand $t8, 8
    lw      $t1, 0($t1)
    addiu   $a1, $a1, 4
    or      $t0, $t1, $t2
    andi    $t0, $t0, 1
    jr      $t6
    li      $t7, 4
.Llua_small:
    lw      $v1, 0($a1)
    lua_operand $t1, 16
    lua_operand $t8, 8
    lw      $t1, 0($t1)
    sra     $t2, $v0, 24
    andi    $t0, $t1, 1
    jr      $t6
    move    $t7, $zero
.Llua_registers:
    lw      $v1, 0($a1)
    lua_operand $t1, 16
    lua_operand $t2, 24
    lw      $t1, 0($t1)
    lw      $t2, 0($t2)
    lua_operand $t8, 8
    or      $t0, $t1, $t2
    andi    $t0, $t0, 1
    jr      $t6
    move    $t7, $zero

.Llua_add_small:
    lua_operand $t1, 16
    lua_operand $t8, 8
    lw      $t1, 0($t1)
    sra     $t2, $v0, 24
    andi    $t0, $t1, 1
    beqz    $t0, .Llua_store
    addu    $t3, $t1, $t2
    move    $t7, $zero
.Llua_add:
    beqz    $t0, .Llua_store
    addu    $t3, $t1, $t2
    b       1f
    move    $t5, $zero
.Llua_subtract:
    beqz    $t0, .Llua_store
    subu    $t3, $t1, $t2
    li      $t5, -1
# As a - b = ~(~a + b), a mask in t5 makes one routine serve both.
1:  andi    $t0, $t1, 0xff
    xori    $t0, $t0, {VECTOR}
    beqz    $t0, .Llua_add_vectors
    nop
    lua_via to_fixed, add_fixed

.Llua_to_fixed:
    lua_to_fixed $t1
    lua_to_fixed $t2
    jr      $t6
    move    $t0, $zero

.Llua_add_fixed:
    xor     $t1, $t1, $t5
    addu    $t3, $t1, $t2
    xor     $t1, $t1, $t3
    xor     $t2, $t2, $t3
    and     $t0, $t1, $t2
    bltz    $t0, .Llua_undo
    xor     $t3, $t3, $t5
    b       .Llua_store
    ori     $t3, $t3, 1

.Llua_multiply_small:
    lua_operand $t1, 16
    sra     $t2, $v0, 24
    sra     $t4, $v0, 25
    lw      $t1, 0($t1)
    move    $t7, $zero
    mult    $t4, $t1
    lua_operand $t8, 8
    andi    $t0, $t1, 1
    beqz    $t0, .Llua_store
    mflo    $t3
.Llua_multiply:
    bnez    $t0, 1f
    sra     $t4, $t2, 1
    mult    $t4, $t1
    b       .Llua_store
    mflo    $t3
1:  andi    $t0, $t1, 0xff
    xori    $t0, $t0, {VECTOR}
    beqz    $t0, .Llua_scale_vector
    andi    $t0, $t2, 0xff
    xori    $t0, $t0, {VECTOR}
    move    $t4, $t1
    move    $t1, $t2
    beqz    $t0, .Llua_scale_vector
    move    $t2, $t4
    lua_via to_fixed, multiply_fixed
.Llua_multiply_fixed:
    mult    $t2, $t1
    li      $t5, -4
    li      $at, 0xfffe
    mfhi    $t1
    mflo    $t2
    addiu   $t0, $t1, 0x7fff
    sltu    $t0, $t0, $at
    beqz    $t0, .Llua_undo
    sll     $t1, $t1, 16
    srl     $t2, $t2, 16
    or      $t3, $t1, $t2
    addiu   $t3, $t3, 2
    and     $t3, $t3, $t5
    b       .Llua_store
    ori     $t3, $t3, 1

.Llua_compare_registers:
    lw      $t2, 0($a1)
    lua_operand $t1, 8
    addu    $t2, $t2, $a2
    b       1f
    lw      $t2, 0($t2)
.Llua_compare_constant:
    lw      $t2, 0($a1)
    lua_operand $t1, 8
1:  move    $t7, $zero
    lw      $t1, 0($t1)
    xori    $t5, $v0, {IF_PARITY}        # bit 0 is set for an `Unless`
    or      $t0, $t1, $t2
    jr      $t6
    andi    $t0, $t0, 1

.Llua_equal:
    beq     $t1, $t2, .Llua_decide
    li      $t3, 1
    beqz    $t0, .Llua_decide
    move    $t3, $zero
    andi    $t0, $t2, 7                 # what is neither a number nor in the heap equals only itself
    xori    $t0, $t0, 3
    beqz    $t0, .Llua_decide
    andi    $t0, $t1, 7
    xori    $t0, $t0, 3
    beqz    $t0, .Llua_decide
    nop
    b       .Llua_to_fixed
    nop
.Llua_at_most:
    xori    $t5, $t5, 1
    addiu   $t6, $t6, 8
.Llua_greater:
    beqz    $t0, .Llua_decide
    slt     $t3, $t2, $t1
    b       .Llua_to_fixed
    nop
.Llua_at_least:
    xori    $t5, $t5, 1
    addiu   $t6, $t6, 8
.Llua_less:
    bnez    $t0, .Llua_to_fixed
    slt     $t3, $t1, $t2
.Llua_decide:
    xor     $t3, $t3, $t5
    andi    $t3, $t3, 1
    bnez    $t3, .Llua_jump
    nop
    lw      $v1, 4($a1)
    b       .Llua_next
    addiu   $a1, $a1, 4

.Llua_test:
    lua_operand $t1, 8
    lw      $t1, 0($t1)
    nop
    ori     $t1, $t1, 0x10
    xori    $t1, $t1, {FALSE}
    sltiu   $t1, $t1, 1
    bne     $t1, $t4, .Llua_go_on
    nop
.Llua_jump:
    sra     $t4, $v0, 16
    addu    $a1, $a1, $t4
    lw      $v1, 0($a1)
    addu    $a3, $a3, $t4
    subu    $t0, $a3, $a1
    bgez    $t0, .Llua_next
    nop
# Takes the jump back, for Rust to make once it has looked at the clock.
.Llua_expired:
    subu    $a3, $a3, $t4
    b       .Llua_slow
    subu    $a1, $a1, $t4

.Llua_for_loop:
    addu    $t5, $a1, $t4
    lw      $v1, 0($t5)
    lua_operand $t8, 8
    subu    $t6, $a3, $a1
    lw      $t1, 0($t8)
    lw      $t2, 4($t8)
    lw      $t3, 8($t8)
    beq     $t1, $t2, .Llua_go_on
    addu    $t3, $t3, $t1
    move    $a1, $t5
    bgez    $t6, .Llua_store
    addu    $a3, $a3, $t4
    b       .Llua_expired
    nop

.Llua_for_next:
    lua_operand $t8, 8
    lw      $t1, 16($t8)
    li      $t0, {NIL}
    bne     $t1, $t0, .Llua_jump
    sw      $t1, 8($t8)
.Llua_go_on:
    lw      $v1, 0($a1)
    b       .Llua_next
    nop

# Integers with a step of 1 need no preparing.
.Llua_for_prepare:
    lua_operand $t8, 8
    lw      $t1, 0($t8)
    lw      $t2, 4($t8)
    lw      $t3, 8($t8)
    or      $t0, $t1, $t2
    andi    $t0, $t0, 1
    xori    $t3, $t3, 2
    or      $t0, $t0, $t3
    bnez    $t0, .Llua_slow
    slt     $t0, $t2, $t1
    beqz    $t0, .Llua_next
    nop
    b       .Llua_jump
    nop

# A step of `ipairs` within the array.
.Llua_for_call:
    lua_operand $t8, 8
    lui     $t4, %hi({IPAIRS_STEP})
    addiu   $t4, $t4, %lo({IPAIRS_STEP})
    lw      $t0, 0($t8)
    lw      $t1, 4($t8)
    lw      $t2, 8($t8)
    bne     $t0, $t4, .Llua_slow
    srl     $t0, $v0, 26                # more than two variables
    andi    $t4, $t2, 1
    or      $t0, $t0, $t4
    bnez    $t0, .Llua_slow
    addiu   $t2, $t2, 2
    sw      $t2, 16($t8)
    b       1f
    addiu   $t8, $t8, 20
.Llua_get_index:
    andi    $t0, $t2, 0xff
    xori    $t0, $t0, {NAME}
    beqz    $t0, .Llua_get_name
    nop
1:  addiu   $t6, $t9, %lo(.Llua_store - .Llua_stubs)
# Goes on with item t2 of table t1 in t3, at t5 + 4, if that is in the array and not nil.
.Llua_item:
    lua_expect $t1, {TABLE}, slow
    lw      $t4, {LENGTH}($t1)
    lw      $t5, {ARRAY}($t1)
    andi    $t0, $t2, 1
    bnez    $t0, .Llua_slow
    addiu   $t2, $t2, -2
    sltu    $t0, $t2, $t4
    beqz    $t0, .Llua_slow
    sll     $t2, $t2, 1
    srl     $t5, $t5, 8
    addu    $t5, $t5, $t2
    lw      $t3, 4($t5)
    li      $t0, {NIL}
    beq     $t3, $t0, .Llua_slow
    nop
    jr      $t6
    nop

.Llua_set_index:
    andi    $t0, $t2, 0xff
    xori    $t0, $t0, {NAME}
    bnez    $t0, 1f
    nop
    lua_expect $t1, {TABLE}, slow
    b       .Llua_set_name
    nop
1:  lw      $t3, 0($t8)
    li      $t0, {NIL}
    bne     $t3, $t0, .Llua_item
    addiu   $t6, $t9, %lo(.Llua_set_heap - .Llua_stubs)
    b       .Llua_slow
    nop

.Llua_floor_divide:
.Llua_modulo:
    or      $t4, $t1, $t2
    srl     $t4, $t4, 31
    or      $t0, $t0, $t4
    bnez    $t0, .Llua_undo
    andi    $t4, $v0, 1
    beqz    $t2, .Llua_undo
    xori    $t4, $t4, {MODULO_PARITY}
    divu    $zero, $t1, $t2
    beqz    $t4, .Llua_store
    mfhi    $t3
    mflo    $t3
    b       .Llua_store
    sll     $t3, $t3, 1

.irp operation, and, or, xor
.Llua_\operation:
    beqz    $t0, .Llua_store
    \operation $t3, $t1, $t2
    b       .Llua_undo
    nop
.endr

.Llua_negate:
    move    $t2, $t1
    b       .Llua_subtract
    move    $t1, $zero

.Llua_not:
    ori     $t1, $t1, 0x10
    xori    $t1, $t1, {FALSE}
    bnez    $t1, .Llua_store
    li      $t3, {FALSE}
    b       .Llua_store
    li      $t3, {TRUE}

.Llua_length:
    lua_expect $t1, {TABLE}, slow
    lw      $t0, {METATABLE}($t1)
    lw      $t3, {LENGTH}($t1)
    xori    $t0, $t0, {NIL}
    beqz    $t0, .Llua_store
    nop
    b       .Llua_slow
    nop

.size lua_interpret, . - lua_interpret
.set pop
