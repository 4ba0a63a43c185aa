# Vectors: their parts, their arithmetic, and the direct field of the host's objects.
# console_registers.s names the registers.

# Follows a failed test for a table. Reads x, y or z.
.Llua_get_axis:
    xori    check, check, {TABLE} ^ {VECTOR}
    bnez    check, .Llua_get_direct
    sltiu   check, key, 0x300
    beqz    check, .Llua_slow
    srl     key, key, 6
    addu    object, object, key
    lw      result, 4(object)
    addu    pc, pc, read_ahead
    lw      next_word, 0(pc)
    b       .Llua_pack
    nop
# Follows a failed test for a table. Writes x, y or z, unless the vector is frozen.
.Llua_set_axis:
    xori    check, check, {TABLE} ^ {VECTOR}
    bnez    check, .Llua_set_direct
    sltiu   check, key, 0x300
    beqz    check, .Llua_slow
    srl     key, key, 6
    lw      temp, 0(object)
    lw      result, 0(target)
    andi    temp, temp, {FROZEN}
    bnez    temp, .Llua_slow
    addu    target, object, key
    lw      next_word, 4(pc)
    jal     .Llua_unpack
    addiu   pc, pc, 4
    b       .Llua_next
    sw      result, 4(target)

# A = a new vector, copied from the host's field.
.Llua_get_direct:
    andi    check, instruction, 0xff
    xori    check, check, {GET_FIELD}
    bnez    check, .Llua_slow
    move    new_parts, $zero
    lua_via find_direct, copy_direct
.Llua_copy_direct:
    lua_room_for_vector slow
    lw      check, 0(left)
    lw      right, 4(left)
    lw      result, 8(left)
    lw      next_word, 4(pc)
    addiu   pc, pc, 4
    sw      check, 4(new_block)
    sw      right, 8(new_block)
    b       .Llua_finish_vector
    sw      result, 12(new_block)

# These two copy the vector in A to the host's field.
.Llua_write_back:
    lua_operand target, 8
.Llua_set_direct:
    lw      result, 0(target)
    nop
    lua_expect result, {VECTOR}, slow
    addiu   new_parts, result, 4
    lua_via find_direct, skip_operand

# Asks the host for the field `right` of the handle in B, or has it write `new_parts` there, and
# goes on with the address of the parts in `left`.
# The call may change any register that this loop uses, so those that matter are saved.
.Llua_find_direct:
    lua_operand left, 16
    lw      left, 0(left)
    lw      spare, {DIRECT_FIELD}(vm)
    andi    check, left, 0xf
    xor     right, right, spare
    xori    check, check, {HANDLE}
    or      check, check, right
    bnez    check, .Llua_slow
    lw      check, 4($sp)
    addiu   $sp, $sp, -48
    .set .Llua_saved, 16
    .irp register, vm, pc, base, fuel, instruction, resume
    sw      \register, .Llua_saved($sp)
    .set .Llua_saved, .Llua_saved + 4
    .endr
    move    first_argument, check
    move    second_argument, left
    jal     {ASK_HOST}
    move    third_argument, new_parts
    move    left, return_value
    .irp register, resume, instruction, fuel, base, pc, vm
    .set .Llua_saved, .Llua_saved - 4
    lw      \register, .Llua_saved($sp)
    .endr
    lui     stubs, %hi(.Llua_stubs)
    addiu   stubs, stubs, %lo(.Llua_stubs)
    beqz    left, .Llua_slow
    addiu   $sp, $sp, 48
    lua_operand target, 8
    jr      resume
    nop

# Multiplies the vector in `left` by the number in `right`.
.Llua_scale_vector:
    jal     .Llua_unpack
    move    result, right
    lua_room_for_vector undo
    move    factor, result
    srl     left_parts, left, 8
    .irp offset, 4, 8, 12
    lw      left, \offset(left_parts)
    jal     .Llua_float_multiply
    move    right, factor
    sw      result, \offset - 16(block_end)
    .endr
    b       .Llua_finish_vector
    addiu   new_block, block_end, -16

# Adds or subtracts two vectors.
.Llua_add_vectors:
    lua_expect right, {VECTOR}, undo
    lua_room_for_vector undo
    srl     left_parts, left, 8
    move    right_parts, right
    .irp offset, 4, 8, 12
    lw      right, \offset(right_parts)
    lw      left, \offset(left_parts)
    lua_subtraction_sign
    jal     .Llua_float_add
    xor     right, right, check
    sw      result, \offset - 16(block_end)
    .endr
    addiu   new_block, block_end, -16
# Gives `new_block`, whose parts are filled in, its header, and stores the vector in A.
.Llua_finish_vector:
    lw      check, {COLOR}(vm)
    sw      block_end, {CURSOR}(vm)
    sll     result, new_block, 8
    ori     result, result, {VECTOR}
    addiu   fuel, fuel, -8
    ori     check, check, {VECTOR_HEADER}
    b       .Llua_store
    sw      check, 0(new_block)

# A = a vector of the three words that follow. A bit of B is set for each that is a register.
.Llua_new_vector:
    lua_room_for_vector slow
    lua_operand target, 8
    move    place, pc
    srl     right, instruction, 16
    addiu   left, new_block, 4
1:  lw      result, 0(place)
    andi    check, right, 1
    beqz    check, 2f
    addiu   place, place, 4
    addu    result, result, base
    lw      result, 0(result)
    jal     .Llua_unpack
    nop
2:  addiu   left, left, 4
    srl     right, right, 1
    bne     left, block_end, 1b
    sw      result, -4(left)
    lw      next_word, 0(place)
    move    pc, place
    b       .Llua_finish_vector
    addiu   new_block, block_end, -16
