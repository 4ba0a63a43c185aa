# Halves a piece until the GPU can take its parts, its texture is straight and it sorts well.

.set pad, $6
.set tmp, $1
.set ca, $8
.set cb, $9
.set cc, $10
.set cd, $11
.set corners, $16
.set uv01, $17
.set uv23, $18
.set free, $19
.set frame, $20
.set low_bits, $21

.macro magnitude value
    sra tmp, \value, 31
    xor \value, \value, tmp
.endm

.macro mean_of_bytes mean, first, second
    xor tmp, \first, \second
    and tmp, tmp, low_bits
    srl tmp, tmp, 1
    and \mean, \first, \second
    addu \mean, \mean, tmp
.endm

.macro middle_of from, to, offset
    move $4, \from
    move $5, \to
    addiu $7, free, \offset
    bal add_middle
    or $7, $7, pad
.endm

# $4 the corners, $5 and $7 their texture coordinates, $6 the scratchpad, whose SPLIT_FREE says
# where new corners go. Returns whether there was packet memory for all of it.
    begin_code split_piece, near.1
    addiu $sp, $sp, -32
    .irp register, 16, 17, 18, 19, 20, 21
    sw $\register, 4 * (\register - 16)($sp)
    .endr
    sw $31, 24($sp)
    lw free, SPLIT_FREE(pad)
    move frame, $sp
    move corners, $4
    move uv01, $5
    move uv23, $7
    li low_bits, 0xFEFEFEFE

1:  andi ca, corners, 0xFF
    or ca, ca, pad
    srl cb, corners, 8
    andi cb, cb, 0xFF
    or cb, cb, pad
    srl cc, corners, 16
    andi cc, cc, 0xFF
    or cc, cc, pad
    srl cd, corners, 24
    or cd, cd, pad
    lbu $12, CODE(ca)
    lbu $13, CODE(cb)
    lbu $14, CODE(cc)
    lbu $15, CODE(cd)
    and $2, $12, $13
    and $2, $2, $14
    and $2, $2, $15
    andi $2, $2, OUTSIDE
    bnez $2, .Lnext
    or $2, $12, $13
    or $2, $2, $14
    or $2, $2, $15
    andi $2, $2, UNSAFE | BEHIND
    bnez $2, .Lunsafe

    # The depth that it spans, twice over, is the sum of what its diagonals span. If they slope
    # alike, most of that lies across it.
    lw $12, Z(ca)
    lw $13, Z(cb)
    lw $14, Z(cc)
    lw $15, Z(cd)
    subu $2, $14, $13
    subu $3, $12, $15
    xor $7, $2, $3
    magnitude $2
    magnitude $3
    addu $2, $2, $3
    addu $3, $12, $13
    addu $3, $3, $14
    addu $3, $3, $15
    lw $12, SPLIT_SORTING_SPAN(pad)
    sll     $24, $2, 4
    sltu $24, $3, $24
    srl $13, $2, FINE_BITS
    sltu $12, $12, $13
    lw $13, SPLIT_BEND(pad)
    and $24, $24, $12
    or $13, $13, $24
    beqz $13, .Ldraw

    # Affine mapping errs by its size on the screen, times the share of its depth that it spans.
    lh $12, SCREEN(ca)
    lh $13, SCREEN(cd)
    lh $14, SCREEN + 2(ca)
    lh $15, SCREEN + 2(cd)
    subu $12, $12, $13
    subu $25, $14, $15
    magnitude $12
    magnitude $25
    addu $25, $25, $12
    lh $12, SCREEN(cb)
    lh $13, SCREEN(cc)
    lh $14, SCREEN + 2(cb)
    lh $15, SCREEN + 2(cc)
    subu $12, $12, $13
    subu $14, $14, $15
    magnitude $12
    magnitude $14
    addu $25, $25, $12
    addu $25, $25, $14
    srl $2, $2, 6
    multu $25, $2
    sltiu $25, $25, 2 * SMALLEST_PIXELS
    bnez $25, .Ldraw
    lw $14, PACKETS(pad)
    lw $15, PACKETS_END(pad)
    addiu $14, $14, RESERVE_BYTES
    sltu $14, $15, $14
    bnez $14, .Ldraw
    srl $12, $3, 2
    bnez $24, .Lcut
    srl $3, $3, 3
    addu $3, $3, $12
    mflo $2
    sltu $2, $3, $2
    beqz $2, .Ldraw
    # The GPU takes whole texels, so halving very few bends a texture more than it straightens it.
    srl $12, uv01, 16
    bgez $7, 2f
    andi $13, uv01, 0xFF
    andi $12, uv23, 0xFFFF
2:  andi $14, $12, 0xFF
    subu $13, $13, $14
    srl $12, $12, 8
    srl $14, uv01, 8
    andi $14, $14, 0xFF
    subu $14, $14, $12
    magnitude $13
    magnitude $14
    or $13, $13, $14
    sltiu $13, $13, FEWEST_TEXELS
    bnez $13, .Ldraw

.Lcut:  # Down if $7 is negative. The second half waits on the stack.
    sltiu tmp, free, LAST_FREE + 1
    beqz tmp, .Lrare
    addiu $sp, $sp, -16
    bltz $7, 3f
    nop
    middle_of ca, cb, 0
    beq cc, cd, 2f
    srl $2, corners, 24
    middle_of cd, cc, 4
    addiu $2, free, 4
2:  sll $2, $2, 16
    or $2, $2, free
    li $12, 0x00FF00FF
    and $3, corners, $12
    xor $13, corners, $3
    or $13, $13, $2
    sw $13, 0($sp)
    sll $2, $2, 8
    or corners, $3, $2
    srl $2, uv01, 16
    andi uv01, uv01, 0xFFFF
    mean_of_bytes $12, uv01, $2
    srl $3, uv23, 16
    andi uv23, uv23, 0xFFFF
    mean_of_bytes $13, uv23, $3
    sll $2, $2, 16
    or $2, $2, $12
    sw $2, 4($sp)
    sll $3, $3, 16
    or $3, $3, $13
    sw $3, 8($sp)
    sll $12, $12, 16
    or uv01, uv01, $12
    sll $13, $13, 16
    or uv23, uv23, $13
    addiu free, free, 8
    b 1b
    sw free, 12($sp)

3:  middle_of cc, ca, 0
    middle_of cb, cd, 4
    sll $2, free, 8
    addu $2, $2, free
    addiu $2, $2, 4 << 8
    sw corners, 0($sp)
    sh $2, 0($sp)
    andi corners, corners, 0xFFFF
    sll $2, $2, 16
    or corners, corners, $2
    sw uv23, 8($sp)
    mean_of_bytes uv23, uv01, uv23
    sw uv23, 4($sp)
    addiu free, free, 8
    b 1b
    sw free, 12($sp)

.Ldraw:
    lw $12, PACKETS(pad)
    lw $13, PACKETS_END(pad)
    addiu $12, $12, MOST_FACE_BYTES
    sltu $2, $12, $13
    beqz $2, .Lend
    sltu free, cc, cd
    sltu $12, cd, cc
    or free, free, $12
    sll $12, free, 2
    addu $12, $12, pad
    lw $12, SPLIT_LOOPS($12)
    lw $5, FACE_BYTES(pad)
    addiu $4, pad, SPLIT_FACE
    sw corners, 0($4)
    sw corners, 4($4)
    sw uv01, 8($4)
    sw uv23, 12($4)
    jalr $12
    addu $5, $5, $4
    lw $12, DRAWN(pad)
    sllv $2, $2, free
    addu $12, $12, $2
    sw $12, DRAWN(pad)

.Lnext:
    beq $sp, frame, .Lend
    li $2, 1
    lw uv01, 4($sp)
    lw uv23, 8($sp)
    lw corners, 0($sp)
    lw free, 12($sp)
    b 1b
    addiu $sp, $sp, 16

.Lend:
    move $sp, frame
    lw $31, 24($sp)
    .irp register, 16, 17, 18, 19, 20, 21
    lw $\register, 4 * (\register - 16)($sp)
    .endr
    jr $31
    addiu $sp, $sp, 32

.Lunsafe:  # Halve its longest edge and the one opposite, unless it needs only clipping.
    andi $2, $2, UNSAFE
    beqz $2, .Lclip
    move $4, ca
    bal edge_length
    move $5, cb
    move $24, $2
    bal edge_length
    move $5, cc
    move $25, $2
    bal edge_length
    move $4, cd
    sltu tmp, $24, $2
    beqz tmp, 2f
    move $5, cb
    move $24, $2
2:  bal edge_length
    nop
    sltu tmp, $25, $2
    beqz tmp, 2f
    nop
    move $25, $2
2:  or tmp, $24, $25
    sltiu tmp, tmp, SHORTEST_LENGTH
    beqz tmp, .Lcut
    subu $7, $24, $25
    b .Lnext
    nop

.Lclip:
    addiu $sp, $sp, -16
.Lrare:  # The callee has the 16 bytes that were taken from the stack.
    sw free, SPLIT_FREE(pad)
    move free, pad
    move $4, corners
    move $5, uv01
    jal {rare_piece}
    move $7, uv23
    move pad, free
    bnez $2, .Lnext
    addiu $sp, $sp, 16
    b .Lend
    nop

# Between corners $4 and $5, along the axes.
edge_length:
    lw $2, X($4)
    lw $3, X($5)
    lw $12, Y($4)
    lw $13, Y($5)
    lw $14, Z($4)
    lw $15, Z($5)
    subu $2, $2, $3
    subu $12, $12, $13
    subu $14, $14, $15
    magnitude $2
    magnitude $12
    magnitude $14
    addu $2, $2, $12
    jr $31
    addu $2, $2, $14

# Makes corner $7 halfway from $4 to $5. Keeps $8 to $11.
add_middle:
    lw $2, COLORS($4)
    lw $3, COLORS($5)
    lw $12, X($4)
    lw $15, X($5)
    lw $13, Y($4)
    lw $24, Y($5)
    lw $14, Z($4)
    lw $25, Z($5)
    mean_of_bytes $2, $2, $3
    sw $2, COLORS($7)
    addu $12, $12, $15
    sra $12, $12, 1
    sw $12, X($7)
    addu $13, $13, $24
    sra $13, $13, 1
    sw $13, Y($7)
    addu $14, $14, $25
    sra $14, $14, 1
    sw $14, Z($7)

.Lsettle:  # However near it is, it is scaled to a size that the GTE can divide, and goes in as the
    # translation.
    sra tmp, $12, 31
    xor $2, $12, tmp
    sra tmp, $13, 31
    xor $3, $13, tmp
    or $2, $2, $3
    sra tmp, $14, 31
    xor $3, $14, tmp
    or $2, $2, $3
    mtc2 $2, $30
    lbu $24, CODE($4)
    lbu $25, CODE($5)
    mfc2 $2, $31
    or $24, $24, $25
    addiu $2, $2, -3
    sllv $12, $12, $2
    sra $12, $12, 16
    sllv $13, $13, $2
    sra $13, $13, 16
    sllv $15, $14, $2
    sra $15, $15, 16
    .word 0x48CC2800, 0x48CD3000, 0x48CF3800  # ctc2 $12, $13 and $15 to the translation
    lw $3, FINE_NEAR(pad)
    lw $12, FOG_START(pad)
    .word RTPS
    slt $3, $14, $3
    sll $3, $3, BEHIND_BIT
    bgtz $14, 2f
    sra $14, $14, FINE_BITS
    ori $3, $3, UNSAFE
    move $14, $0
2:  subu $12, $14, $12
    blez $12, 3f
    lw $13, FOG_SLOPE(pad)
    nop
    multu $12, $13
    mflo $12
    srl $12, $12, 16
    sltiu tmp, $12, 256
    bnez tmp, 2f
    sll $12, $12, 20
    lui $12, 255 << 4
2:  or $14, $14, $12
3:  sw $14, DEPTH($7)
    lw $12, SPLIT_LEAST(pad)
    lw $13, SPLIT_MOST(pad)
    lw $25, TRANSLUCENT(pad)
    andi $24, $24, UNSAFE
    or $24, $24, $25
    li $25, 0x80008000
    mfc2 $2, $14
    lwc2 $12, SCREEN($4)
    lwc2 $13, SCREEN($5)
    subu $12, $2, $12
    subu $13, $13, $2
    .word NCLIP
    or tmp, $12, $13
    and tmp, tmp, $25
    beqz tmp, 2f
    sw $2, SCREEN($7)
    and $12, $12, $25
    and $13, $13, $25
    srl $13, $13, 2
    or $12, $12, $13
    srl $13, $12, 28
    srl $12, $12, 13
    or $12, $12, $13
    andi $12, $12, 0xF
    or $3, $3, $12
    li $12, SAFE_LEAST
    li $13, SAFE_MOST
    subu $12, $2, $12
    subu $13, $13, $2
    or $12, $12, $13
    and $12, $12, $25
    sltu $12, $0, $12
    sll $12, $12, UNSAFE_BIT
    or $3, $3, $12
2:  # The face beyond the edge may be drawn whole, so a point that rounding has put inside the edge
    # would open a crack. It goes the pixel or two that gets it onto the edge or past it, unless
    # the face is translucent, where an overlap shows as much.
    mfc2 $2, $24
    bnez $24, 4f
    sb $3, CODE($7)
    blez $2, 4f
    lh $12, SCREEN($5)
    lh $13, SCREEN($4)
    lh $14, SCREEN + 2($5)
    lh $15, SCREEN + 2($4)
    subu $12, $13, $12
    subu $14, $14, $15
    sra $13, $12, 31
    xor $12, $12, $13
    subu $12, $12, $13
    sra $15, $14, 31
    xor $14, $14, $15
    subu $14, $14, $15
    slt tmp, $12, $14
    bnez tmp, 2f
    ori $15, $15, 1
    addiu $7, $7, 2
    ori $15, $13, 1
    move $14, $12
2:  lh $12, SCREEN($7)
3:  subu $2, $2, $14
    bgtz $2, 3b
    addu $12, $12, $15
    sh $12, SCREEN($7)
4:  jr $31
    nop
    end_code split_piece

# $4 and $5 the ends of an edge that runs clockwise round its piece, $6 the scratchpad, $7 a corner
# on it that has its position and colour. Works out the rest of the corner.
    begin_code settle_corner, near.2
    or $4, $4, pad
    or $5, $5, pad
    or $7, $7, pad
    lw $12, X($7)
    lw $13, Y($7)
    lw $14, Z($7)
    j .Lsettle
    nop
    end_code settle_corner
