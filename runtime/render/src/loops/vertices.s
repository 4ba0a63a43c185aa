# Loops over a cluster's positions and shades. Each fetches its next input from RAM while the
# GTE works, and so reads one record past the end.

# With its sign bit flipped X is unsigned, so no carry crosses into Y.
.macro shift_xy shifted, xy
    .if \shifted
    xori \xy, \xy, 0x8000
    addu \xy, \xy, $2
    xori \xy, \xy, 0x8000
    .endif
.endm

.macro shift_z shifted, z
    .if \shifted
    addu \z, \z, $7
    .endif
.endm

.macro store_projected
    swc2 $12, SCREEN - 12($6)
    swc2 $13, SCREEN - 8($6)
    swc2 $14, SCREEN - 4($6)
    swc2 $17, DEPTH - 12($6)
    swc2 $18, DEPTH - 8($6)
    swc2 $19, DEPTH - 4($6)
.endm

# $4 triples, $5 their end, $6 the scratchpad. The few instructions after a load from RAM are free
# if they do not need it, so the loads are spread out. The GTE scales and clamps the fog, as a colour.
.macro project_loop name, section, shifted, fog
    begin_code \name, hot.\section
    .if \shifted
    lw $3, OFFSET + 4($6)
    lw $2, OFFSET($6)
    lw $7, OFFSET + 8($6)
    sll $3, $3, 16
    addu $2, $2, $3
    .endif
    .if \fog
    lw $3, FOG_START($6)
    lw $25, FOG_SLOPE($6)
    .endif
    lw $11, 12($4)
    lw $8, 0($4)
    lw $9, 4($4)
    lw $10, 8($4)
    lw $13, 16($4)
    shift_xy \shifted, $8
    shift_xy \shifted, $9
    mtc2 $8, $0
    mtc2 $9, $2
    b 2f
    srl $12, $11, 16

1:  .word RTPT
    lw $11, 12($4)
    lw $8, 0($4)
    .if \fog
    lw $9, 4($4)
    srl $12, $11, 16
    shift_xy \shifted, $8
    store_projected
    mfc2 $14, $17
    mfc2 $15, $18
    mfc2 $24, $19
    lw $10, 8($4)
    subu $14, $14, $3
    subu $15, $15, $3
    subu $24, $24, $3
    mtc2 $14, $9
    mtc2 $15, $10
    mtc2 $24, $11
    mtc2 $25, $8
    mtc2 $8, $0
    shift_xy \shifted, $9
    mtc2 $9, $2
    .word GPF
    mfc2 $14, $22
    lw $13, 16($4)
    sll $15, $14, 4
    andi $15, $15, 0xFF0
    sh $15, DEPTH - 10($6)
    srl $15, $14, 4
    andi $15, $15, 0xFF0
    sh $15, DEPTH - 6($6)
    srl $15, $14, 12
    andi $15, $15, 0xFF0
    sh $15, DEPTH - 2($6)
    .else
    .if \shifted
    srl $12, $11, 16
    shift_xy 1, $8
    .endif
    lw $9, 4($4)
    lw $10, 8($4)
    store_projected
    lw $13, 16($4)
    shift_xy \shifted, $9
    .if \shifted == 0
    srl $12, $11, 16
    .endif
    mtc2 $8, $0
    mtc2 $9, $2
    .endif
2:  shift_xy \shifted, $10
    shift_z \shifted, $11
    shift_z \shifted, $12
    mtc2 $11, $1
    mtc2 $12, $3
    mtc2 $10, $4
    addiu $6, $6, 12
    shift_z \shifted, $13
    mtc2 $13, $5
    bne $4, $5, 1b
    addiu $4, $4, 20
    jr $31
    nop
    end_code \name
.endm

project_loop project, 20, 0, 0
project_loop project_shifted, 31, 1, 0
project_loop project_in_fog, 20, 0, 1
project_loop project_shifted_in_fog, 31, 1, 1

.section .rodata.project_loops, "a"
.balign 4
.globl PROJECT_LOOPS
PROJECT_LOOPS:
    .word project, project_in_fog, project_shifted, project_shifted_in_fog

# $4 and $5 the window's bounds, $6 the scratchpad, $7 the number of triples. Both coordinates are
# tested at once, by the sign of each half of a difference.
    begin_code classify, hot.31
    lw $3, SAFE_DEPTH($6)
    lw $25, CODE_MASK($6)
    sll $1, $7, 1
    addu $7, $7, $1
    sll $7, $7, 2
    addu $7, $7, $6
    li $12, 0x80008000
    li $13, SAFE_LEAST
    li $14, SAFE_MOST
    lw $8, SCREEN($6)
    move $2, $0
1:  lhu $9, DEPTH($6)
    subu $10, $8, $4
    subu $11, $5, $8
    or $1, $10, $11
    and $1, $1, $12
    sltu $24, $9, $3
    or $1, $1, $24
    bnez $1, 2f
    addiu $6, $6, 4
    lw $8, SCREEN($6)
    bne $6, $7, 1b
    sb $0, COLORS - 1($6)
    jr $31
    nop
2:  and $10, $10, $12
    and $11, $11, $12
    srl $11, $11, 2
    or $10, $10, $11
    srl $11, $10, 28
    srl $10, $10, 13
    bnez $24, 4f
    or $10, $10, $11
    subu $11, $8, $13
    subu $1, $14, $8
    or $1, $1, $11
    and $1, $1, $12
    beqz $1, 3f
    andi $10, $10, 0xF
    ori $10, $10, UNSAFE
3:  lw $8, SCREEN($6)
    or $2, $2, $10
    bne $6, $7, 1b
    sb $10, COLORS - 1($6)
    jr $31
    nop
4:  andi $10, $10, 0xF
    and $10, $10, $25
    bnez $9, 3b
    ori $10, $10, UNSAFE
    b 3b
    ori $10, $10, BEHIND
    end_code classify

# Three shades of one colour at a time. $4 lit shades, $5 their end, $6 the scratchpad.
    begin_code light_threes, hot.21
    lw $8, 0($4)
    lw $9, 4($4)
    lw $10, 8($4)
    lw $11, 12($4)
    lw $12, 16($4)
    lw $13, 20($4)
1:  mtc2 $9, $6
    sra $9, $9, 19
    sra $11, $11, 19
    sra $13, $13, 19
    mtc2 $8, $0
    mtc2 $9, $1
    mtc2 $10, $2
    mtc2 $11, $3
    mtc2 $12, $4
    mtc2 $13, $5
    addiu $4, $4, 24
    addiu $6, $6, 12
    .word NCCT
    lw $8, 0($4)
    lw $9, 4($4)
    lw $10, 8($4)
    lw $11, 12($4)
    lw $12, 16($4)
    lw $13, 20($4)
    swc2 $20, COLORS - 12($6)
    swc2 $21, COLORS - 8($6)
    bne $4, $5, 1b
    swc2 $22, COLORS - 4($6)
    jr $31
    nop
    end_code light_threes

# One shade at a time. $4 lit shades, $5 their end, $6 the scratchpad.
    begin_code light_each, hot.22
    lw $9, 4($4)
    lw $8, 0($4)
    sra $10, $9, 19
    mtc2 $8, $0
    mtc2 $10, $1
    mtc2 $9, $6
    addiu $4, $4, 8
    nop
1:  .word NCCS
    lw $9, 4($4)
    lw $8, 0($4)
    sra $10, $9, 19
    beq $4, $5, 2f
    addiu $4, $4, 8
    addiu $6, $6, 4
    mtc2 $8, $0
    mtc2 $10, $1
    mtc2 $9, $6
    b 1b
    swc2 $22, COLORS - 4($6)
2:  jr $31
    swc2 $22, COLORS($6)
    end_code light_each

# As `light_each`, with $7 the baked light and the ambient light's address on the stack.
    begin_code light_with_glow, hot.39
    lw $1, 16($sp)
    lw $11, 0($7)
    lw $2, 0($1)
    lw $3, 4($1)
    lw $15, 8($1)
    lw $9, 4($4)
    lw $8, 0($4)
    b 2f
    addiu $6, $6, -4
1:  .word NCCS
    lw $11, 0($7)
    lw $9, 4($4)
    lw $8, 0($4)
2:  sll $12, $11, 5
    andi $12, $12, 0x1FE0
    addu $12, $12, $2
    srl $13, $11, 3
    andi $13, $13, 0x1FE0
    addu $13, $13, $3
    srl $14, $11, 11
    andi $14, $14, 0x1FE0
    addu $14, $14, $15
    sra $10, $9, 19
    .word 0x48CC6800, 0x48CD7000, 0x48CE7800  # ctc2 $12, $13 and $14 to the ambient light
    mtc2 $8, $0
    mtc2 $10, $1
    mtc2 $9, $6
    # The first time round this lands on the last depth, which no cluster uses.
    swc2 $22, COLORS($6)
    addiu $7, $7, 4
    addiu $6, $6, 4
    bne $4, $5, 1b
    addiu $4, $4, 8
    jr $31
    nop
    end_code light_with_glow
