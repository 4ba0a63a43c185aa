# The usual cases of Lua's shortcuts to objects. Most take the game, a handle's number and a field.
# They are in assembly so as to fit in the instruction cache together with Lua's loop.

.section .text.lua.5, "ax", @progbits
.set push
.set noreorder
.set noat

.set answer, $2
.set slot, $3
.set number, $5
.set argument, $6
.set handle, $5
.set field, $6
.set parts, $7
.set object, $8
.set identity, $9
.set flags, $10
.set scratch, $11
.set x_bits, $12
.set y_bits, $13
.set z_bits, $14
.set other, $15
.set index, $24
.set limit, $25

# Finds the identity of a living object, or refuses. A handle's index is always in range.
.macro object_identity
    lui     object, %hi({DIRECTORY})
    lw      index, %lo({DIRECTORY} + {INDEX_MASK})(object)
    li      scratch, {IDENTITY_BYTES}
    and     index, index, handle
    multu   index, scratch
    lw      identity, %lo({DIRECTORY} + {IDENTITIES})(object)
    mflo    scratch
    addu    identity, identity, scratch
    lw      other, {HANDLE}(identity)
    li      scratch, {OBJECT_BYTES}
    bne     other, handle, .Lobject_return
    move    answer, $zero
.endm

# Also finds the object and its flags. `other` is 0 if the field is its position.
.macro object_position
    object_identity
    multu   index, scratch
    lw      object, %lo({DIRECTORY} + {OBJECTS})(object)
    move    other, field
    mflo    scratch
    addu    object, object, scratch
    beqz    field, 1f
    lhu     flags, {FLAGS}(object)
    lh      other, {PARENT}(object)
    xori    scratch, field, {WORLD_POSITION}
    addiu   other, other, 1
    or      other, other, scratch
1:  li      answer, 1
.endm

.globl lua_read_vector
.type lua_read_vector, @function
lua_read_vector:
    object_position
    andi    flags, flags, {POSITION_KNOWN}
    sltu    flags, $zero, flags
    sltu    other, other, flags
    beqz    other, 1f
    lw      x_bits, {SEEN_POSITION}(identity)
    lw      y_bits, {SEEN_POSITION} + 4(identity)
    lw      z_bits, {SEEN_POSITION} + 8(identity)
    sw      x_bits, 0(parts)
    sw      y_bits, 4(parts)
    jr      $ra
    sw      z_bits, 8(parts)
1:  j       {READ_IN_FULL}
    move    handle, index
.size lua_read_vector, . - lua_read_vector

.globl lua_write_vector
.type lua_write_vector, @function
lua_write_vector:
    object_position
    andi    scratch, flags, {STATIC}
    or      other, other, scratch
    lw      x_bits, 0(parts)
    lw      y_bits, 4(parts)
    lw      z_bits, 8(parts)
    lui     limit, 142 << 8                # 32,768, without its sign bit
    .irp bits, x_bits, y_bits, z_bits
    sll     scratch, \bits, 1
    sltu    scratch, scratch, limit
    and     answer, answer, scratch
    .endr
    sltu    other, other, answer
    beqz    other, 3f
    move    handle, index
    sw      x_bits, {SEEN_POSITION}(identity)
    sw      y_bits, {SEEN_POSITION} + 4(identity)
    sw      z_bits, {SEEN_POSITION} + 8(identity)
    addiu   parts, object, -12
    lui     field, 0x8000
# Rounds each float to fixed point.
1:  sll     scratch, x_bits, 1
    subu    scratch, limit, scratch
    addiu   scratch, scratch, -1
    srl     scratch, scratch, 24
    sll     other, x_bits, 8
    or      other, other, field
    srlv    other, other, scratch
    sltiu   scratch, scratch, 32
    negu    scratch, scratch
    and     other, other, scratch
    addiu   other, other, 1
    srl     other, other, 1
    sra     scratch, x_bits, 31
    xor     other, other, scratch
    subu    other, other, scratch
    addiu   parts, parts, 4
    sw      other, {LOCAL_POSITION} + 8(parts)
    move    x_bits, y_bits
    bne     parts, object, 1b
    move    y_bits, z_bits
# Marking a family or a tracked collider is left to Rust.
    lh      other, {FIRST_CHILD}(object)
    andi    scratch, flags, {TRACKED}
    addiu   other, other, 1
    or      other, other, scratch
    bnez    other, 2f
    ori     flags, flags, {POSITION_KNOWN}
    ori     flags, flags, {SHIFTED}
    jr      $ra
    sh      flags, {FLAGS}(object)
2:  j       {NOTE_SHIFTED}
    sh      flags, {FLAGS}(object)
3:  j       {WRITE_IN_FULL}
    nop
.size lua_write_vector, . - lua_write_vector

.globl lua_next_call
.type lua_next_call, @function
lua_next_call:
    lui     object, %hi({DIRECTORY})
    lw      scratch, %lo({DIRECTORY} + {SUBSCRIBERS})(object)
    sll     number, number, 2
    addu    scratch, scratch, number
    lw      slot, 0(scratch)
    lw      other, %lo({DIRECTORY} + {BEHAVIOURS})(object)
    andi    index, slot, 0xffff
    sll     scratch, index, {BEHAVIOUR_SHIFT}
    addu    other, other, scratch
    lhu     flags, {BEHAVIOUR_FLAGS}(other)
    lw      object, %lo({DIRECTORY} + {CURRENT})(object)
    andi    flags, flags, {DECIDE_UPDATES}
    xori    flags, flags, {UPDATING}
    bnez    flags, .Lobject_return
    move    answer, $zero
    lw      scratch, {BEHAVIOUR_HANDLE}(other)
    lw      answer, {BEHAVIOUR_INSTANCE}(other)
    sh      index, 0(object)
    srl     slot, slot, 16
    jr      $ra
    sw      scratch, 0(argument)
.size lua_next_call, . - lua_next_call

.globl lua_find_table
.type lua_find_table, @function
lua_find_table:
    object_identity
    sltiu   scratch, field, {FIELD_COUNT}
    bnez    scratch, 1f
    xori    field, field, {PROPERTIES}
    lw      answer, {OWN_FIELDS}(identity)
    jr      $ra
    nop
# Only an object with one script has properties that need no looking for.
1:  lw      other, {BEHAVIOUR_RUN}(identity)
    lw      object, %lo({DIRECTORY} + {BEHAVIOURS})(object)
    srl     scratch, other, 16
    xori    scratch, scratch, 1
    or      scratch, scratch, field
    bnez    scratch, .Lobject_return
    andi    other, other, 0xffff
    sll     other, other, {BEHAVIOUR_SHIFT}
    addu    object, object, other
    lw      answer, {BEHAVIOUR_PROPERTIES}(object)
.Lobject_return:
    jr      $ra
    nop
.size lua_find_table, . - lua_find_table
.set pop
