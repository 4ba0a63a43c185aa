# Vectors: their parts, their arithmetic, and the objects' field that the host lends.
# console.s explains the registers.

# These two follow a failed test for a table.
.Llua_get_axis:
    xori    $t0, $t0, {TABLE} ^ {VECTOR}
    bnez    $t0, .Llua_get_lent
    sltiu   $t0, $t2, 0x300
    beqz    $t0, .Llua_slow
    srl     $t2, $t2, 6
    addu    $t1, $t1, $t2
    lw      $t1, 4($t1)
    li      $t4, -4
    addiu   $t3, $t1, 2
    slt     $t0, $t3, $t1
    bnez    $t0, .Llua_slow
    and     $t3, $t3, $t4
    b       .Llua_advance
    ori     $t3, $t3, 1
.Llua_set_axis:
    xori    $t0, $t0, {TABLE} ^ {VECTOR}
    bnez    $t0, .Llua_set_lent
    sltiu   $t0, $t2, 0x300
    beqz    $t0, .Llua_slow
    srl     $t2, $t2, 6
    lw      $t4, 0($t1)
    lw      $t3, 0($t8)
    andi    $t4, $t4, {FROZEN}
    bnez    $t4, .Llua_slow
    move    $t7, $zero
    lua_to_fixed $t3
    addu    $t8, $t1, $t2
    addiu   $t8, $t8, 4
    b       .Llua_advance
    li      $t7, 4

.Llua_get_lent:
    andi    $t0, $v0, 0xff
    xori    $t0, $t0, {GET_FIELD}
    bnez    $t0, .Llua_slow
    move    $t5, $zero
    lua_via borrow, copy_lent
.Llua_copy_lent:
    lua_room_for_vector slow
    lw      $t0, 0($t1)
    lw      $t2, 4($t1)
    lw      $t3, 8($t1)
    lw      $v1, 4($a1)
    addiu   $a1, $a1, 4
    sw      $t0, 4($t4)
    sw      $t2, 8($t4)
    b       .Llua_finish_vector
    sw      $t3, 12($t4)

.Llua_write_back:
    lua_operand $t8, 8
.Llua_set_lent:
    lw      $t3, 0($t8)
    li      $t5, 1
    lua_expect $t3, {VECTOR}, slow
    lua_via borrow, fill_lent
.Llua_fill_lent:
    lw      $t4, 0($t8)
    lw      $v1, 4($a1)
    srl     $t4, $t4, 8
    lw      $t0, 4($t4)
    lw      $t2, 8($t4)
    lw      $t3, 12($t4)
    addiu   $a1, $a1, 4
    sw      $t0, 0($t1)
    sw      $t2, 4($t1)
    b       .Llua_next
    sw      $t3, 8($t1)

# Goes on with the address of field t2 of register B in t1. t5 says whether it will be written.
.Llua_borrow:
    lua_operand $t1, 16
    lw      $t1, 0($t1)
    xori    $t2, $t2, {LENT_KEY}
    andi    $t0, $t1, 0xf
    xori    $t0, $t0, {HANDLE}
    or      $t0, $t0, $t2
    bnez    $t0, .Llua_slow
    lw      $t0, 4($sp)
    addiu   $sp, $sp, -48
    .set .Llua_saved, 16
    .irp register, a0, a1, a2, a3, v0, t6, ra
    sw      $\register, .Llua_saved($sp)
    .set .Llua_saved, .Llua_saved + 4
    .endr
    move    $a0, $t0
    move    $a1, $t1
    jal     {BORROW}
    move    $a2, $t5
    move    $t1, $v0
    .irp register, ra, t6, v0, a3, a2, a1, a0
    .set .Llua_saved, .Llua_saved - 4
    lw      $\register, .Llua_saved($sp)
    .endr
    lui     $t9, %hi(.Llua_stubs)
    addiu   $t9, $t9, %lo(.Llua_stubs)
    beqz    $t1, .Llua_slow
    addiu   $sp, $sp, 48
    lua_operand $t8, 8
    jr      $t6
    nop

# Multiplies the vector in t1 by the number in t2.
.Llua_scale_vector:
    lua_to_fixed $t2
    lua_room_for_vector undo
    srl     $t1, $t1, 8
    addiu   $t5, $t4, 4
1:  lw      $t0, 4($t1)
    addiu   $t1, $t1, 4
    mult    $t0, $t2
    addiu   $t5, $t5, 4
    mflo    $t3
    mfhi    $t0
    srl     $t3, $t3, 15
    addiu   $t3, $t3, 1
    srl     $t3, $t3, 1
    addiu   $at, $t0, 0x4000
    srl     $at, $at, 15
    bnez    $at, .Llua_undo             # large enough that it might saturate
    sll     $t0, $t0, 16
    addu    $t3, $t3, $t0
    bne     $t5, $t6, 1b
    sw      $t3, -4($t5)
    b       .Llua_finish_vector
    nop

.Llua_add_vectors:
    lua_expect $t2, {VECTOR}, undo
    lua_room_for_vector undo
    srl     $t1, $t1, 8
    .irp offset, 4, 8, 12
    lw      $t0, \offset($t1)
    lw      $at, \offset($t2)
    xor     $t0, $t0, $t5
    addu    $t3, $t0, $at
    xor     $t0, $t0, $t3
    xor     $at, $at, $t3
    and     $t0, $t0, $at
    bltz    $t0, .Llua_undo
    xor     $t3, $t3, $t5
    sw      $t3, \offset($t4)
    .endr
# The parts are at t4 + 4, and the block ends at t6.
.Llua_finish_vector:
    lw      $t0, {COLOR}($a0)
    sw      $t6, {CURSOR}($a0)
    sll     $t3, $t4, 8
    ori     $t3, $t3, {VECTOR}
    addiu   $a3, $a3, -8
    ori     $t0, $t0, {VECTOR_HEADER}
    b       .Llua_store
    sw      $t0, 0($t4)

.Llua_new_vector:
    lw      $t4, {CURSOR}($a0)
    lw      $t0, {RUN_END}($a0)
    lua_operand $t8, 8
    addiu   $t6, $t4, 16
    move    $t5, $a1
    sltu    $t0, $t0, $t6
    bnez    $t0, .Llua_slow
    addiu   $t3, $t4, 4
1:  lw      $t1, 0($t5)
    addiu   $t5, $t5, 4
    addiu   $t3, $t3, 4
    andi    $t0, $t1, 1
    beqz    $t0, 2f
    addu    $t2, $a2, $t1
    lw      $t1, -1($t2)
    nop
    lua_to_fixed $t1
2:  bne     $t3, $t6, 1b
    sw      $t1, -4($t3)
    lw      $v1, 0($t5)
    b       .Llua_finish_vector
    move    $a1, $t5
