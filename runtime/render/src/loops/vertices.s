# Loops over a cluster's positions and shades. Each fetches its next input from RAM while the
# GTE works, and so reads one record past the end.

# $4 triples, $5 their end, $6 the scratchpad, $7 the offset (three words) if `shifted`.
.macro project_loop name, section, shifted
    begin_loop \name, \section
    .if \shifted
    lw $2, 0($7)
    lw $3, 4($7)
    lw $7, 8($7)
    sll $3, $3, 16
    addu $2, $2, $3
    .endif
    lw $8, 0($4)
    lw $9, 4($4)
    lw $10, 8($4)
    lw $11, 12($4)
    lw $13, 16($4)
    srl $12, $11, 16
1:
    .if \shifted
    # With its sign bit flipped X is unsigned, so no carry crosses into Y.
    .irp xy, $8, $9, $10
    xori \xy, \xy, 0x8000
    addu \xy, \xy, $2
    xori \xy, \xy, 0x8000
    .endr
    .irp z, $11, $12, $13
    addu \z, \z, $7
    .endr
    .endif
    mtc2 $8, $0
    mtc2 $11, $1
    mtc2 $9, $2
    mtc2 $12, $3
    mtc2 $10, $4
    mtc2 $13, $5
    addiu $4, $4, 20
    addiu $6, $6, 12
    .word RTPT
    lw $11, 12($4)
    lw $8, 0($4)
    lw $9, 4($4)
    lw $10, 8($4)
    lw $13, 16($4)
    swc2 $12, SCREEN - 12($6)
    swc2 $13, SCREEN - 8($6)
    swc2 $14, SCREEN - 4($6)
    swc2 $17, DEPTH - 12($6)
    swc2 $18, DEPTH - 8($6)
    swc2 $19, DEPTH - 4($6)
    bne $4, $5, 1b
    srl $12, $11, 16
    jr $31
    nop
    end_loop \name
.endm

project_loop project, 20, 0
project_loop project_shifted, 20, 1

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
