# The shortcuts to the host's objects, and calls of natives. console_registers.s names the registers.

lua_part object_fields
# Leaves unless B is an object. Puts its number in `left`, and the host and the number of the field
# `key` in their arguments. `check` is 1 if the field is a vector.
.Llua_object_field:
    lua_operand left, 16
    lw      left, 0(left)
    lw      spare, {VECTOR_FIELDS}(vm)
    andi    check, left, 0xf
    xori    check, check, {HANDLE}
    bnez    check, .Llua_slow
    srl     third_argument, key, 8
    addiu   third_argument, third_argument, -{FIRST_FIELD}
    sltu    check, third_argument, spare
    move    first_argument, host
    jr      $ra
    srl     left, left, 4

# A = a field of an object. A vector is copied into a new one.
.Llua_get_from_object:
    andi    check, instruction, 0xff
    xori    check, check, {GET_FIELD}
    bnez    check, .Llua_slow
    nop
    jal     .Llua_object_field
    addiu   resume, stubs, %lo(.Llua_advance - .Llua_stubs)
    beqz    check, .Llua_find_field
    nop
    lua_room_for_vector slow
    addiu   fourth_argument, new_block, 4
    lua_ask {READ_VECTOR}, left
    beqz    return_value, .Llua_slow
    lw      block_end, {CURSOR}(vm)
    lw      next_word, 4(pc)
    addiu   pc, pc, 4
    b       .Llua_finish_vector
    addiu   block_end, block_end, 16

# Goes on as for a field, if A is a vector and B may be an object.
.Llua_write_back:
    lua_operand target, 8
    lua_operand left, 16
    lw      result, 0(target)
    lw      left, 0(left)
    andi    result, result, 0xff
    xori    result, result, {VECTOR}
    andi    left, left, 0xf
    xori    left, left, {HANDLE}
    or      check, left, result
    bnez    check, .Llua_skip_operand
    nop
# A field of an object = A.
.Llua_set_in_object:
    jal     .Llua_object_field
    addiu   resume, stubs, %lo(.Llua_set_heap - .Llua_stubs)
    beqz    check, .Llua_find_field
    lw      result, 0(target)
    nop
    lua_expect result, {VECTOR}, slow
    addiu   fourth_argument, result, 4
    lua_ask {WRITE_VECTOR}, left
    beqz    return_value, .Llua_slow
    nop
.Llua_skip_operand:
    lw      next_word, 4(pc)
    b       .Llua_next
    addiu   pc, pc, 4

lua_part find_field
# Goes on with a field that is no vector of the API's in `result`, unless it is nil. One that a script
# has added is at `place` + 4, and no other can be assigned.
.Llua_find_field:
    sw      resume, 20($sp)
    lua_ask {FIND_TABLE}, left
    lw      temp, {HELD}(vm)
    beqz    return_value, .Llua_slow
    sll     return_value, return_value, 2
    srl     temp, temp, 8
    addu    temp, temp, return_value
    lw      key, 0(pc)
    lw      return_value, 0(temp)
    lw      spare, {ALL_FIELDS}(vm)
    srl     temp, key, 8
    addiu   temp, temp, -{FIRST_FIELD}
    sltu    temp, temp, spare
    beqz    temp, 1f
    li      read_ahead, 4
    andi    check, instruction, 0xff
    xori    check, check, {GET_FIELD}
    beqz    check, .Llua_advance
    move    result, return_value
    b       .Llua_slow
1:  srl     object, return_value, 8
    lua_probe key
    addiu   place, node, 4
    xori    check, result, {NIL}
    beqz    check, .Llua_slow
    lw      resume, 20($sp)
    nop
    jr      resume
    nop

lua_part natives
# Puts the native in A, and goes on as a `Call`.
.Llua_call_native:
    lua_operand target, 8
    addiu   pc, pc, 4
    xori    instruction, instruction, {CALL_NATIVE}
    sw      left, 0(target)
    b       1f
    srl     left, left, 8
# Follows a failed test for a Lua function. Tries a quick function, if one result at most is wanted.
.Llua_call_other:
    xori    check, check, {CLOSURE} ^ {NATIVE}
    bnez    check, .Llua_slow
1:  srl     temp, instruction, 14
    andi    temp, temp, 0x3fc
    addiu   place, target, 12
    bnez    temp, 2f
    addiu   third_argument, temp, -4        # the bytes of the arguments
    lw      third_argument, {TOP}(vm)
    nop
    subu    third_argument, third_argument, place
2:  srl     result, instruction, 24
    sltiu   check, result, 3
    beqz    check, .Llua_slow
    addiu   right, left, -{FIRST_MATH}
    sltiu   check, right, {MATH_COUNT}
    bnez    check, .Llua_call_math
    addiu   temp, left, -{FIRST_VECTOR}
    sltiu   check, temp, {VECTOR_COUNT}
    beqz    check, .Llua_apply_vector
    addiu   right, temp, {MATH_COUNT}
    sll     right, right, 2
.Llua_call_quick:
    lui     temp, %hi({QUICK})
    addu    temp, temp, right
    lw      temp, %lo({QUICK})(temp)
    sw      pc, {PC}(vm)
    move    first_argument, vm
    jalr    temp
    move    second_argument, place
    xori    check, return_value, {NIL}
    lw      pc, {PC}(vm)
    beqz    check, .Llua_slow
    addiu   temp, target, 4
    lw      next_word, 0(pc)
    sw      temp, {TOP}(vm)
    addiu   fuel, fuel, -32
    b       .Llua_next
    sw      return_value, 0(target)

lua_part math
# Calls a function of floats for one result, or else goes on to the other quick functions.
.Llua_call_math:
    sll     right, right, 2
    lui     temp, %hi({REALS})
    addu    temp, temp, right
    lw      resume, %lo({REALS})(temp)
    xori    result, result, 2
    beqz    resume, .Llua_call_quick
    sltiu   check, third_argument, 1
    or      check, check, result
    bnez    check, .Llua_slow
    move    read_ahead, $zero
    sltiu   check, third_argument, 5
    bnez    check, 1f
    lui     right, 0x3f80                   # 1.0
    lw      result, 4(place)
    jal     .Llua_unpack
    nop
    move    right, result
1:  lw      result, 0(place)
    jal     .Llua_unpack
    sw      pc, {PC}(vm)
    move    first_argument, result
    jalr    resume
    move    second_argument, right
    lw      pc, {PC}(vm)
    move    result, return_value
    lw      next_word, 0(pc)
    addiu   fuel, fuel, -32
    b       .Llua_pack
    move    read_ahead, $zero

lua_part apply_vector
# Offers the host a statement that calls a function of its chosen table with an object and a vector.
.Llua_apply_vector:
    lw      spare, {APPLIED_TABLE}(vm)
    srl     check, left, 8
    addiu   check, check, -{LIBRARY_TABLES}
    xor     check, check, spare
    xori    result, result, 1
    or      check, check, result
    xori    third_argument, third_argument, 8
    or      check, check, third_argument
    bnez    check, .Llua_slow
    andi    third_argument, left, 0xff
    lw      left, 0(place)
    lw      result, 4(place)
    andi    check, left, 0xf
    xori    check, check, {HANDLE}
    bnez    check, .Llua_slow
    srl     left, left, 4
    lua_expect result, {VECTOR}, slow
    addiu   fourth_argument, result, 4
    move    first_argument, host
    lua_ask {APPLY_VECTOR}, left
    beqz    return_value, .Llua_slow
    addiu   fuel, fuel, -64
    b       .Llua_go_on
    nop
lua_part go_on
.Llua_go_on:
    lw      next_word, 0(pc)
    b       .Llua_next
    nop
