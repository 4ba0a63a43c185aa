# Vectors: their parts and their arithmetic.
# console_registers.s names the registers.

lua_part axes
# Follows a failed test for a table. Reads x, y or z.
.Llua_get_axis:
    xori    check, check, {TABLE} ^ {VECTOR}
    bnez    check, .Llua_get_from_object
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
    bnez    check, .Llua_set_in_object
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

lua_part scale_vector
# Multiplies the vector in `left` by the number in `right`.
.Llua_scale_vector:
    jal     .Llua_unpack
    move    result, right
    lua_room_for_vector undo
    move    factor, result
    srl     left_parts, left, 8
    addiu   fourth_argument, block_end, -12
1:  lw      left, 4(left_parts)
    addiu   left_parts, left_parts, 4
    addiu   fourth_argument, fourth_argument, 4
    jal     .Llua_float_multiply
    move    right, factor
    bne     fourth_argument, block_end, 1b
    sw      result, -4(fourth_argument)
    b       .Llua_finish_vector
    nop

lua_part add_vectors
# Adds or subtracts two vectors.
.Llua_add_vectors:
    lua_expect right, {VECTOR}, undo
    lua_room_for_vector undo
    srl     left_parts, left, 8
    move    right_parts, right
    lua_subtraction_sign
    move    third_argument, check
    addiu   fourth_argument, block_end, -12
1:  lw      right, 4(right_parts)
    lw      left, 4(left_parts)
    addiu   right_parts, right_parts, 4
    addiu   left_parts, left_parts, 4
    addiu   fourth_argument, fourth_argument, 4
    jal     .Llua_float_add
    xor     right, right, third_argument
    bne     fourth_argument, block_end, 1b
    sw      result, -4(fourth_argument)
# Gives the block before `block_end`, whose parts are filled in, its header, and stores the vector in A.
.Llua_finish_vector:
    lw      check, {COLOR}(vm)
    addiu   new_block, block_end, -16
    sw      block_end, {CURSOR}(vm)
    sll     result, new_block, 8
    ori     result, result, {VECTOR}
    addiu   fuel, fuel, -8
    ori     check, check, {VECTOR_HEADER}
    b       .Llua_store
    sw      check, 0(new_block)

lua_part new_vector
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
    b       .Llua_finish_vector
    move    pc, place
