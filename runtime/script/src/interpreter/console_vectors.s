# Vectors: their parts, their arithmetic, and the direct field of the host's objects.
# console_registers.s names the registers.

# Follows a failed test for a table. Reads x, y or z, and rounds it to a Lua number.
.Llua_get_axis:
    xori    check, check, {TABLE} ^ {VECTOR}
    bnez    check, .Llua_get_direct
    sltiu   check, key, 0x300
    beqz    check, .Llua_slow
    srl     key, key, 6
    addu    object, object, key
    lw      object, 4(object)
    li      temp, -4
    addiu   result, object, 2
    slt     check, result, object
    bnez    check, .Llua_slow
    and     result, result, temp
    b       .Llua_advance
    ori     result, result, 1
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
    move    read_ahead, $zero
    lua_to_fixed result
    addu    target, object, key
    addiu   target, target, 4
    b       .Llua_advance
    li      read_ahead, 4

# A = a new vector, copied from the host's field.
.Llua_get_direct:
    andi    check, instruction, 0xff
    xori    check, check, {GET_FIELD}
    bnez    check, .Llua_slow
    move    will_write, $zero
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
    li      will_write, 1
    lua_expect result, {VECTOR}, slow
    lua_via find_direct, fill_direct
.Llua_fill_direct:
    lw      temp, 0(target)
    lw      next_word, 4(pc)
    srl     temp, temp, 8
    lw      check, 4(temp)
    lw      right, 8(temp)
    lw      result, 12(temp)
    addiu   pc, pc, 4
    sw      check, 0(left)
    sw      right, 4(left)
    b       .Llua_next
    sw      result, 8(left)

# Asks the host for the field `right` of the handle in B, and goes on with its address in `left`.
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
    .irp register, vm, pc, base, fuel, instruction, resume, $ra
    sw      \register, .Llua_saved($sp)
    .set .Llua_saved, .Llua_saved + 4
    .endr
    move    first_argument, check
    move    second_argument, left
    jal     {ASK_HOST}
    move    third_argument, will_write
    move    left, return_value
    .irp register, $ra, resume, instruction, fuel, base, pc, vm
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
    lua_to_fixed right
    lua_room_for_vector undo
    srl     left, left, 8
    addiu   place, new_block, 4
1:  lw      check, 4(left)
    addiu   left, left, 4
    mult    check, right
    addiu   place, place, 4
    mflo    result
    mfhi    check
    srl     result, result, 15
    addiu   result, result, 1
    srl     result, result, 1
    addiu   spare, check, 0x4000
    srl     spare, spare, 15
    bnez    spare, .Llua_undo               # large enough that it might saturate
    sll     check, check, 16
    addu    result, result, check
    bne     place, block_end, 1b
    sw      result, -4(place)
    b       .Llua_finish_vector
    nop

# Adds or subtracts two vectors. A part that overflows is left to Rust, which saturates.
.Llua_add_vectors:
    lua_expect right, {VECTOR}, undo
    lua_room_for_vector undo
    srl     left, left, 8
    .irp offset, 4, 8, 12
    lw      check, \offset(left)
    lw      spare, \offset(right)
    xor     check, check, subtract_mask
    addu    result, check, spare
    xor     check, check, result
    xor     spare, spare, result
    and     check, check, spare
    bltz    check, .Llua_undo
    xor     result, result, subtract_mask
    sw      result, \offset(new_block)
    .endr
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

# A = a vector of the three words that follow, each a constant or a register.
.Llua_new_vector:
    lw      new_block, {CURSOR}(vm)
    lw      check, {RUN_END}(vm)
    lua_operand target, 8
    addiu   block_end, new_block, 16
    move    place, pc
    sltu    check, check, block_end
    bnez    check, .Llua_slow
    addiu   result, new_block, 4
1:  lw      left, 0(place)
    addiu   place, place, 4
    addiu   result, result, 4
    andi    check, left, 1
    beqz    check, 2f
    addu    right, base, left
    lw      left, -1(right)
    nop
    lua_to_fixed left
2:  bne     result, block_end, 1b
    sw      left, -4(result)
    lw      next_word, 0(place)
    b       .Llua_finish_vector
    move    pc, place
