# Calls, variables and fields. console_registers.s names the registers.

lua_part call
# Enters a Lua function whose frame fits, and whose arguments need no adjusting.
.Llua_call:
    andi    target, target, 0x3fc
    addu    target, target, base
    lw      closure, 0(target)
    srl     temp, instruction, 15
    lua_expect closure, {CLOSURE}, call_other
    lw      new_pc, {ENTRY}(closure)
    lw      shape, {SHAPE}(closure)
    lw      stack_limit, {STACK_LIMIT}(vm)
    lw      next_word, 0(new_pc)
    andi    temp, temp, 0x1fe
    andi    check, shape, 0xffff
    sltu    temp, temp, check               # too few arguments, or extra ones to pack
    addiu   new_base, target, 12
    srl     shape, shape, 16
    addu    shape, shape, new_base
    sltu    check, stack_limit, shape
    or      check, check, temp
    bnez    check, .Llua_slow
    subu    check, fuel, pc
    bltz    check, .Llua_slow
    sw      pc, 4(target)
    sw      instruction, 8(target)
    move    base, new_base
    move    pc, new_pc
    b       .Llua_next
    addu    fuel, check, new_pc

lua_part returns
# These two return to a caller that wants one value at most.
.Llua_return_nothing:
    b       1f
    addiu   new_top, base, -12
.Llua_return_one:
    andi    returned, returned, 0x3fc
    addu    returned, returned, base
    lw      returned, 0(returned)
    addiu   new_top, base, -8
1:  lw      new_pc, -8(base)
    lw      temp, -4(base)
    lw      next_word, 0(new_pc)
    srl     check, temp, 24
    sltiu   check, check, 3
    beqz    check, .Llua_slow               # the caller wants several values
    srl     temp, temp, 6
    andi    temp, temp, 0x3fc
    sw      new_top, {TOP}(vm)
    addiu   base, base, -12
    sw      returned, 0(base)
    subu    base, base, temp
    subu    fuel, fuel, pc
    move    pc, new_pc
    b       .Llua_next
    addu    fuel, fuel, new_pc

lua_part moves
# A = B.
.Llua_move:
    lua_operand result, 16
    lua_operand target, 8
    b       .Llua_store_late
    lw      result, 0(result)

# A = the wide operand.
.Llua_load_small:
    lua_operand target, 8
    b       .Llua_store
    sra     result, instruction, 16

# A = K.
.Llua_load_constant:
    lua_operand target, 8
    li      read_ahead, 4
    b       .Llua_advance
    move    result, next_word

# A = capture number B of the running closure, which lies under the frame.
.Llua_get_capture:
    srl     byte_offset, instruction, 14
    andi    byte_offset, byte_offset, 0x3fc
    lua_operand target, 8
    lw      closure, -12(base)
    nop
    srl     closure, closure, 8
    addu    closure, closure, byte_offset
    lw      result, {CAPTURES}(closure)
.Llua_store_late:
    b       .Llua_next
    sw      result, 0(target)

lua_part variables
# These three find a global or a cell. They go on with its value in `result`, from `place` + 4.
.Llua_global:
    lw      closure, -12(base)
    srl     byte_offset, instruction, 16
    srl     closure, closure, 8
    lw      place, {GLOBALS}(closure)
    sll     byte_offset, byte_offset, 2
    b       2f
    addiu   byte_offset, byte_offset, {FIRST_GLOBAL} - 4
.Llua_captured_cell:
    lw      closure, -12(base)
    srl     byte_offset, instruction, 14
    andi    byte_offset, byte_offset, 0x3fc
    srl     closure, closure, 8
    addu    closure, closure, byte_offset
    b       1f
    addiu   left, closure, {CAPTURES}
.Llua_cell:
    lua_operand left, 16
1:  lw      place, 0(left)
    move    byte_offset, $zero
2:  lw      next_word, 0(pc)
    lua_operand target, 8
    srl     place, place, 8
    addu    place, place, byte_offset
    lw      result, 4(place)
    jr      resume
    move    read_ahead, $zero
# A = the value that was found.
.Llua_get_heap:
    b       .Llua_next
    sw      result, 0(target)

lua_part known_methods
# These two know the answer for a B whose low bits are those in `temp`.
.Llua_object_method:
    b       2f
    li      check, 0xf
.Llua_vector_method:
    li      check, 0xff
2:  lua_operand object, 16
    lw      object, 0(object)
    lua_operand target, 8
    lw      result, 4(pc)
    li      read_ahead, 8
    and     check, check, object
    beq     check, temp, .Llua_advance
    sw      object, 12(target)
    lw      key, 0(pc)
    b       .Llua_get_name
    nop
lua_part get_field
# Makes B the call's first argument, and goes on as for a field.
.Llua_method:
    lua_operand object, 16
    lw      object, 0(object)
    lua_operand target, 8
    lw      key, 0(pc)
    b       1f
    sw      object, 12(target)
# A = B[K].
.Llua_get_field:
    andi    object, object, 0x3fc
    addu    object, object, base
    lw      object, 0(object)
    lw      key, 0(pc)
    lua_operand target, 8
1:  li      read_ahead, 4
# Reads `key` from `object`, following `__index` for as long as that leads to tables.
.Llua_get_name:
    li      hops_left, 8
    lua_expect object, {TABLE}, get_axis
.Llua_get_in_table:
    lua_probe key, slow
    xori    check, result, {NIL}
    bnez    check, .Llua_advance
    nop
    b       .Llua_get_inherited
    nop
lua_part inherited
.Llua_get_inherited:
    lw      object, {METATABLE}(object)
    addiu   fuel, fuel, -16
    beq     object, result, .Llua_advance
    srl     object, object, 8
    sw      key, 0($sp)
    li      key, {INDEX_KEY}
    lua_probe key
    lw      key, 0($sp)
    xori    check, result, {NIL}
    beqz    check, .Llua_advance
    move    object, result
    lua_expect object, {TABLE}, slow
    bnez    hops_left, .Llua_get_in_table   # a long chain may be a loop, which Rust reports
    addiu   hops_left, hops_left, -1
    b       .Llua_slow
    nop

lua_part set_field
# B[K] = A.
.Llua_set_field:
    andi    object, object, 0x3fc
    addu    object, object, base
    lw      object, 0(object)
    lw      key, 0(pc)
    li      read_ahead, 4
    lua_operand target, 8
    lua_expect object, {TABLE}, set_axis
    b       .Llua_set_name
    nop
lua_part set_name
# Finds or makes the node for `key`, unless a metatable or a rehash needs Rust.
.Llua_set_name:
    lua_probe key
    xori    check, result, {NIL}
    bnez    check, .Llua_set_heap
    addiu   place, node, 4
    lw      check, {METATABLE}(object)
    lw      room, {ROOM}(object)
    bne     check, result, .Llua_slow
    nop
    bnez    spare, .Llua_set_heap           # the key is there, with nil
    nop
    lw      check, 0(target)
    beqz    room, .Llua_slow
    addiu   room, room, -2
    beq     check, result, .Llua_slow
    nop
    sw      room, {ROOM}(object)
    sw      key, 0(place)
# Replaces `result`, at `place` + 4, with A. While marking, Rust must see a reference that is lost.
.Llua_set_heap:
    andi    check, result, 7
    xori    check, check, 7
    bnez    check, 1f
    nop
    lbu     check, {MARKING}(vm)
    nop
    bnez    check, .Llua_slow
    nop
1:  lw      result, 0(target)
    b       .Llua_advance
    addiu   target, place, 4
