# Calls, variables and fields. console.s explains the registers.

.Llua_call:
    andi    $t8, $t8, 0x3fc
    addu    $t8, $t8, $a2
    lw      $t1, 0($t8)
    srl     $t4, $v0, 15
    lua_expect $t1, {CLOSURE}, slow
    lw      $t3, {ENTRY}($t1)
    lw      $t2, {SHAPE}($t1)
    lw      $t5, {STACK_LIMIT}($a0)
    lw      $v1, 0($t3)
    andi    $t4, $t4, 0x1fe
    andi    $t0, $t2, 0xffff
    sltu    $t4, $t4, $t0               # too few arguments, or extra ones to pack
    addiu   $t6, $t8, 12
    srl     $t2, $t2, 16
    addu    $t2, $t2, $t6
    sltu    $t0, $t5, $t2
    or      $t0, $t0, $t4
    bnez    $t0, .Llua_slow
    subu    $t0, $a3, $a1
    bltz    $t0, .Llua_slow
    sw      $a1, 4($t8)
    sw      $v0, 8($t8)
    move    $a2, $t6
    move    $a1, $t3
    b       .Llua_next
    addu    $a3, $t0, $t3

.Llua_return_nothing:
    b       1f
    addiu   $t5, $a2, -12
.Llua_return_one:
    andi    $t1, $t1, 0x3fc
    addu    $t1, $t1, $a2
    lw      $t1, 0($t1)
    addiu   $t5, $a2, -8
1:  lw      $t3, -8($a2)
    lw      $t4, -4($a2)
    lw      $v1, 0($t3)
    srl     $t0, $t4, 24
    sltiu   $t0, $t0, 3
    beqz    $t0, .Llua_slow             # the caller wants several values
    srl     $t4, $t4, 6
    andi    $t4, $t4, 0x3fc
    sw      $t5, {TOP}($a0)
    addiu   $a2, $a2, -12
    sw      $t1, 0($a2)
    subu    $a2, $a2, $t4
    subu    $a3, $a3, $a1
    move    $a1, $t3
    b       .Llua_next
    addu    $a3, $a3, $t3

.Llua_move:
    lua_operand $t3, 16
    lua_operand $t8, 8
    b       .Llua_store_late
    lw      $t3, 0($t3)

.Llua_load_small:
    lua_operand $t8, 8
    b       .Llua_store
    sra     $t3, $v0, 16

.Llua_load_constant:
    lua_operand $t8, 8
    li      $t7, 4
    b       .Llua_advance
    move    $t3, $v1

.Llua_get_capture:
    srl     $t2, $v0, 14
    andi    $t2, $t2, 0x3fc
    lua_operand $t8, 8
    lw      $t1, -12($a2)
    nop
    srl     $t1, $t1, 8
    addu    $t1, $t1, $t2
    lw      $t3, {CAPTURES}($t1)
.Llua_store_late:
    b       .Llua_next
    sw      $t3, 0($t8)

# These three go on with the address of a value in the heap, less 4, in t5.
.Llua_global:
    lw      $t1, -12($a2)
    srl     $t2, $v0, 16
    srl     $t1, $t1, 8
    lw      $t5, {GLOBALS}($t1)
    sll     $t2, $t2, 2
    b       2f
    addiu   $t2, $t2, {FIRST_GLOBAL} - 4
.Llua_captured_cell:
    lw      $t1, -12($a2)
    srl     $t2, $v0, 14
    andi    $t2, $t2, 0x3fc
    srl     $t1, $t1, 8
    addu    $t1, $t1, $t2
    b       1f
    addiu   $t1, $t1, {CAPTURES}
.Llua_cell:
    lua_operand $t1, 16
1:  lw      $t5, 0($t1)
    move    $t2, $zero
2:  lw      $v1, 0($a1)
    lua_operand $t8, 8
    srl     $t5, $t5, 8
    addu    $t5, $t5, $t2
    lw      $t3, 4($t5)
    jr      $t6
    move    $t7, $zero
.Llua_get_heap:
    b       .Llua_next
    sw      $t3, 0($t8)

.Llua_method:
    lua_operand $t1, 16
    lw      $t1, 0($t1)
    lua_operand $t8, 8
    lw      $t2, 0($a1)
    b       1f
    sw      $t1, 12($t8)
.Llua_get_field:
    andi    $t1, $t1, 0x3fc
    addu    $t1, $t1, $a2
    lw      $t1, 0($t1)
    lw      $t2, 0($a1)
    lua_operand $t8, 8
1:  li      $t7, 4
.Llua_get_name:
    li      $v1, 8
    lua_expect $t1, {TABLE}, get_axis
.Llua_get_in_table:
    lua_probe $t2
    xori    $t0, $t3, {NIL}
    bnez    $t0, .Llua_advance
    nop
    lw      $t1, {METATABLE}($t1)
    addiu   $a3, $a3, -16
    beq     $t1, $t3, .Llua_advance
    srl     $t1, $t1, 8
    sw      $t2, 0($sp)
    li      $t2, {INDEX_KEY}
    lua_probe $t2
    lw      $t2, 0($sp)
    xori    $t0, $t3, {NIL}
    beqz    $t0, .Llua_advance
    move    $t1, $t3
    lua_expect $t1, {TABLE}, slow
    bnez    $v1, .Llua_get_in_table     # a long chain may be a loop, which Rust reports
    addiu   $v1, $v1, -1
    b       .Llua_slow
    nop

.Llua_set_field:
    andi    $t1, $t1, 0x3fc
    addu    $t1, $t1, $a2
    lw      $t1, 0($t1)
    lw      $t2, 0($a1)
    li      $t7, 4
    lua_operand $t8, 8
    lua_expect $t1, {TABLE}, set_axis
.Llua_set_name:
    lua_probe $t2
    xori    $t0, $t3, {NIL}
    bnez    $t0, .Llua_set_heap
    addiu   $t5, $t6, 4
    lw      $t0, {METATABLE}($t1)
    lw      $t4, {ROOM}($t1)
    bne     $t0, $t3, .Llua_slow
    nop
    bnez    $at, .Llua_set_heap         # the key is there, with nil
    nop
    lw      $t0, 0($t8)
    beqz    $t4, .Llua_slow
    addiu   $t4, $t4, -2
    beq     $t0, $t3, .Llua_slow
    nop
    sw      $t4, {ROOM}($t1)
    sw      $t2, 0($t5)
# Replaces t3, at t5 + 4, with register A. While marking, Rust must see a reference that is lost.
.Llua_set_heap:
    andi    $t0, $t3, 7
    xori    $t0, $t0, 7
    bnez    $t0, 1f
    nop
    lbu     $t0, {MARKING}($a0)
    nop
    bnez    $t0, .Llua_slow
    nop
1:  lw      $t3, 0($t8)
    b       .Llua_advance
    addiu   $t8, $t5, 4
