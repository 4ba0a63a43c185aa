# Loops over a cluster's positions and shades. Each fetches its next input from RAM while the
# GTE works, and so reads one record past the end.

# With its sign bit flipped X is unsigned, so no carry crosses into Y.
.macro shift_position xy
    xori \xy, \xy, 0x8000
    addu \xy, \xy, $2
    xori \xy, \xy, 0x8000
.endm

# Starts on the fog for a depth, which it uses up.
.macro start_fog z
    subu \z, \z, $3
    sltu $1, \z, $24
    bnez $1, 9f
    sra $1, \z, 31
    nor $1, $1, $0
    and \z, $24, $1
9:  multu \z, $25
.endm

.macro end_fog z, at
    mflo \z
    srl \z, \z, 20
    sll \z, \z, 4
    sh \z, DEPTH + 2 + \at($6)
.endm

# $4 triples, $5 their end, $6 the scratchpad. The few instructions after a load from RAM are free
# if they do not need it, so the loads are spread out.
.macro project_loop name, section, fog
    begin_loop \name, \section
    lw $3, OFFSET + 4($6)
    lw $2, OFFSET($6)
    lw $7, OFFSET + 8($6)
    sll $3, $3, 16
    addu $2, $2, $3
    .if \fog
    lw $3, FOG_START($6)
    lw $24, FOG_LENGTH($6)
    lw $25, FOG_SLOPE($6)
    .endif
    lw $8, 0($4)
    lw $9, 4($4)
    lw $10, 8($4)
    lw $11, 12($4)
    shift_position $8
    shift_position $9
    lw $13, 16($4)
    shift_position $10
    srl $12, $11, 16
    addu $11, $11, $7
    addu $12, $12, $7
    addu $13, $13, $7
    mtc2 $8, $0
    mtc2 $9, $2
    mtc2 $10, $4
1:  mtc2 $11, $1
    mtc2 $12, $3
    mtc2 $13, $5
    addiu $4, $4, 20
    addiu $6, $6, 12
    .word RTPT
    lw $11, 12($4)
    lw $8, 0($4)
    lw $9, 4($4)
    srl $12, $11, 16
    addu $11, $11, $7
    addu $12, $12, $7
    shift_position $8
    lw $10, 8($4)
    shift_position $9
    .if \fog
    mfc2 $14, $17
    mfc2 $15, $18
    .endif
    swc2 $17, DEPTH - 12($6)
    swc2 $18, DEPTH - 8($6)
    swc2 $19, DEPTH - 4($6)
    .if \fog
    start_fog $14
    .endif
    lw $13, 16($4)
    shift_position $10
    swc2 $12, SCREEN - 12($6)
    swc2 $13, SCREEN - 8($6)
    swc2 $14, SCREEN - 4($6)
    .if \fog
    end_fog $14, -12
    mfc2 $14, $19
    start_fog $15
    .endif
    mtc2 $8, $0
    mtc2 $9, $2
    mtc2 $10, $4
    .if \fog
    end_fog $15, -8
    start_fog $14
    end_fog $14, -4
    .endif
    bne $4, $5, 1b
    addu $13, $13, $7
    jr $31
    nop
    end_loop \name
.endm

project_loop project, 20, 0
project_loop project_in_fog, 23, 1

# Three shades of one colour at a time. $4 lit shades, $5 their end, $6 the scratchpad.
    begin_loop light_threes, 21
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
    end_loop light_threes

# One shade at a time. $4 lit shades, $5 their end, $6 the scratchpad.
    begin_loop light_each, 22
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
    end_loop light_each
