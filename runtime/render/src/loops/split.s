# Halves a piece of a face until the GPU can take its parts, its texture is straight and it sorts
# well. Each part then enters the face loop. The half that has to wait goes on the stack.

.set uv01, $28
.set uv23, $7
.set free, $17          # Where the next new corner goes.
.set direction, $18     # Negative to part the first two corners from the last two.
.set from, $4
.set to, $5
.set new, $30

.equ WAITING_BYTES, 16
# The fractional bits of the depths that decide on a cut.
.equ SPAN_BITS, 2

# Rounds up, because a face's last texel is one short of its edge. `word` holds the mask.
.macro mean_of_bytes mean, first, second
    xor tmp, \first, \second
    and tmp, tmp, word
    srl tmp, tmp, 1
    or \mean, \first, \second
    subu \mean, \mean, tmp
.endm

.macro middle_of first, second, offset
    move from, \first
    move to, \second
    jal add_middle
    addiu new, free, \offset
.endm

# Beneath the pieces that wait lies one with no free corner, and with where to go on.
.macro start_pieces then
    addiu $sp, $sp, -WAITING_BYTES
    la tmp, \then
    sw tmp, 0($sp)
    sw $0, 12($sp)
.endm

.macro push_corners a, b, c, d
    sb \a, 0($sp)
    sb \b, 1($sp)
    sb \c, 2($sp)
    sb \d, 3($sp)
.endm

# $4 the corners, $5 and $7 their texture coordinates, $6 the scratchpad, whose SPLIT_FREE says
# where new corners go.
    begin_code split_piece, hot.91
    move tmp, $31
    jal enter_loops
    move area, $4
    move uv01, $5
    lw free, SPLIT_FREE(pad)
    addiu shades, pad, COLORS
    move flip, $0
    or free, free, pad
    start_pieces leave_loops
    j .Lunpack
    nop
    end_code split_piece

    begin_code split_pieces, hot.10
.Lunpack:  # The corners in `area`.
    andi va, area, 0xFF
    or va, va, pad
    srl vb, area, 8
    andi vb, vb, 0xFF
    or vb, vb, pad
    srl vc, area, 16
    andi vc, vc, 0xFF
    or vc, vc, pad
    srl vd, area, 24
    or vd, vd, pad
.Lpiece:
    each_corner lbu, CODE
    and area, w0, w1
    and area, area, w2
    and area, area, w3
    andi area, area, OUTSIDE
    bnez area, .Lnext_piece
    or area, w0, w1
    or area, area, w2
    or area, area, w3
    andi area, area, UNSAFE | BEHIND
    bnez area, .Lunsafe

    # The depth that it spans, twice over, is the sum of what its diagonals span. If they slope
    # alike, most of that lies across it.
    each_corner lw, Z
    subu area, w2, w1
    subu slot, w0, w3
    xor direction, area, slot
    magnitude area
    magnitude slot
    addu area, area, slot
    addu slot, w0, w1
    addu slot, slot, w2
    addu slot, slot, w3
    lw head, SPLIT_WARP(pad)
    srl slot, slot, FINE_BITS - SPAN_BITS
    multu head, slot
    lw w0, SPLIT_SORTING_SPAN(pad)
    srl area, area, FINE_BITS - SPAN_BITS
    sll word, area, SORTING_SHARE_BITS
    sltu word, slot, word
    sltu w0, w0, area
    and word, word, w0
    or w0, head, word
    beqz w0, .Ldraw_piece

    # Affine mapping errs by its size on the screen, times the share of its depth that it spans.
    each_corner lw, SCREEN
    pixels_between w1, w2
    mflo head
    pixels_between w0, w3
    addu w0, w0, w1
    multu w0, area
    lw w1, PACKETS_SHORT(pad)
    sltiu w0, w0, SMALLEST_PIXELS
    sltu w1, w1, packet
    or w0, w0, w1
    bnez w0, .Ldraw_piece
    # The GPU takes whole texels, so halving very few bends a texture more than it straightens it.
    srl w0, uv01, 16
    bnez word, .Lcut
    andi w1, uv01, 0xFF
    mflo area
    sltu area, head, area
    beqz area, .Ldraw_piece
    srl w2, uv01, 8
    bgez direction, 1f
    andi w2, w2, 0xFF
    andi w0, uv23, 0xFFFF
1:  andi w3, w0, 0xFF
    subu w1, w1, w3
    srl w0, w0, 8
    subu w2, w2, w0
    magnitude w1
    magnitude w2
    or w1, w1, w2
    sltiu w1, w1, FEWEST_TEXELS
    bnez w1, .Ldraw_piece

.Lcut:
    addiu tmp, pad, LAST_FREE
    sltu tmp, tmp, free
    bnez tmp, .Lrare
    addiu $sp, $sp, -WAITING_BYTES
    bltz direction, 2f
    nop
    middle_of va, vb, 0
    beq vc, vd, 1f
    move new, vd
    middle_of vd, vc, 4
1:  push_corners free, vb, new, vd
    move vb, free
    move vd, new
    li word, 0xFEFE
    srl w0, uv01, 16
    andi uv01, uv01, 0xFFFF
    mean_of_bytes w1, uv01, w0
    sh w1, 4($sp)
    sh w0, 6($sp)
    sll w1, w1, 16
    or uv01, uv01, w1
    srl w0, uv23, 16
    andi uv23, uv23, 0xFFFF
    mean_of_bytes w1, uv23, w0
    sh w1, 8($sp)
    sh w0, 10($sp)
    sll w1, w1, 16
    or uv23, uv23, w1
    addiu free, free, 8
    b .Lpiece
    sw free, 12($sp)

2:  middle_of vc, va, 0
    middle_of vb, vd, 4
    push_corners free, new, vc, vd
    move vc, free
    move vd, new
    sw uv23, 8($sp)
    li word, 0xFEFEFEFE
    mean_of_bytes uv23, uv01, uv23
    sw uv23, 4($sp)
    addiu free, free, 8
    b .Lpiece
    sw free, 12($sp)

.Ldraw_piece:  # Its corners are also its shades.
    lwc2 $12, SCREEN(va)
    lwc2 $13, SCREEN(vb)
    lwc2 $14, SCREEN(vc)
    addiu face, pad, SPLIT_FACE_END
    nop
    .word NCLIP
    sll w0, vd, 6
    or w0, w0, vc
    sll w0, w0, 10
    andi w1, vb, 0xFC
    sll w1, w1, 4
    andi w2, va, 0xFC
    srl w2, w2, 2
    or w0, w0, w1
    lw w1, SPLIT_BIAS(pad)
    or w0, w0, w2
    or w0, w0, w1
    sw w0, -4(face)
    sh uv01, UV_PALETTE(face)
    srl w0, uv01, 16
    sh w0, UV_PAGE(face)
    lw w0, PACKETS_FULL(pad)
    mfc2 area, $24
    sltu w0, packet, w0
    beqz w0, .Ldrop_piece
    lw word, SPLIT_CORNERS(pad)
    jal .Lturn
    sw uv23, UV_REST(face)

.Lnext_piece:
    lw free, 12($sp)
    lw area, 0($sp)
    lw uv01, 4($sp)
    lw uv23, 8($sp)
    bnez free, .Lunpack
    addiu $sp, $sp, WAITING_BYTES
    jr area
    nop
    end_code split_pieces

    begin_code split_unsafe, hot.02
.Lunsafe:  # Halve its longest edge and the one opposite, unless it needs only clipping.
    andi area, area, UNSAFE
    beqz area, .Lclip
    move from, va
    bal edge_length
    move to, vb
    move word, area
    bal edge_length
    move to, vc
    move shade, area
    bal edge_length
    move from, vd
    sltu tmp, word, area
    beqz tmp, 1f
    move to, vb
    move word, area
1:  bal edge_length
    nop
    sltu tmp, shade, area
    beqz tmp, 1f
    nop
    move shade, area
1:  or tmp, word, shade
    sltiu tmp, tmp, SHORTEST_LENGTH
    beqz tmp, .Lcut
    subu direction, word, shade
    b .Lnext_piece
    nop

.Ldrop_piece:
    jal .Lfull
    move last, face
    j .Lnext_piece
    nop

.Lclip:
    addiu $sp, $sp, -WAITING_BYTES
.Lrare:  # The callee has the bytes that were taken from the stack.
    push_corners va, vb, vc, vd
    andi free, free, 0xFF
    sw free, SPLIT_FREE(pad)
    sw packet, PACKETS(pad)
    sw drawn, DRAWN(pad)
    move free, pad
    lw $4, 0($sp)
    jal {rare_piece}
    move $5, uv01
    move pad, free
    lw packet, PACKETS(pad)
    lw drawn, DRAWN(pad)
    b .Lnext_piece
    addiu $sp, $sp, WAITING_BYTES

# Leaves in `area` the way from `from` to `to`, along the axes.
edge_length:
    lw area, X(from)
    lw slot, X(to)
    lw w0, Y(from)
    lw w1, Y(to)
    lw w2, Z(from)
    lw w3, Z(to)
    subu area, area, slot
    subu w0, w0, w1
    subu w2, w2, w3
    magnitude area
    magnitude w0
    magnitude w2
    addu area, area, w0
    jr $31
    addu area, area, w2
    end_code split_unsafe

.set x, $12
.set y, $13
.set z, $14
.set code, $3

# Makes the corner `new`, halfway along an edge that runs clockwise round its piece.
    begin_code add_middle, hot.11
    lw x, X(from)
    lw area, X(to)
    lw y, Y(from)
    lw slot, Y(to)
    lw z, Z(from)
    lw w3, Z(to)
    addu x, x, area
    sra x, x, 1
    sw x, X(new)
    addu y, y, slot
    sra y, y, 1
    sw y, Y(new)
    addu z, z, w3
    sra z, z, 1
    sw z, Z(new)
    lw area, COLORS(from)
    lw w3, COLORS(to)
    li word, 0xFEFEFEFE
    mean_of_bytes shade, area, w3
    sw shade, COLORS(new)

.Lsettle:  # The GTE's vector is zero, and the point goes in as its translation.
    lw area, SAFE_DEPTH(pad)
    sra w3, z, FINE_BITS
    slt tmp, w3, area
    bnez tmp, .Ltoo_near
    move code, $0
    sra x, x, FINE_BITS
    sra y, y, FINE_BITS
    ctc2 15, 7
.Lproject_corner:  # `w3` is its depth.
    ctc2 12, 5
    ctc2 13, 6
    lbu word, CODE(from)
    lbu shade, CODE(to)
    .word RTPS
    sw w3, DEPTH(new)
    or word, word, shade
    lw shade, SPLIT_OVERLAP_SHOWS(pad)
    andi word, word, UNSAFE
    or word, word, shade
    lw w0, SPLIT_BOUNDS(pad)
    lw w1, SPLIT_BOUNDS + 4(pad)
    li shade, 0x80008000
    mfc2 area, $14
    lwc2 $12, SCREEN(from)
    lwc2 $13, SCREEN(to)
    subu w0, area, w0
    subu w1, w1, area
    .word NCLIP
    or tmp, w0, w1
    and tmp, tmp, shade
    beqz tmp, 3f
    sw area, SCREEN(new)
    and w0, w0, shade
    and w1, w1, shade
    srl w1, w1, 2
    or w0, w0, w1
    srl w1, w0, 28
    srl w0, w0, 13
    or w0, w0, w1
    andi w0, w0, 0xF
    or code, code, w0
    li w0, SAFE_LEAST
    li w1, SAFE_MOST
    subu w0, area, w0
    subu w1, w1, area
    or w0, w0, w1
    and w0, w0, shade
    sltu w0, $0, w0
    sll w0, w0, UNSAFE_BIT
    or code, code, w0
3:  # The face beyond the edge may be drawn whole, so a point that rounding has put inside the edge
    # would open a crack. It goes the pixel or two that gets it onto the edge or past it, unless
    # the face is translucent, where an overlap shows as much.
    mfc2 area, $24
    bnez word, 6f
    sb code, CODE(new)
    blez area, 6f
    lh w0, SCREEN(to)
    lh w1, SCREEN(from)
    lh w2, SCREEN + 2(to)
    lh w3, SCREEN + 2(from)
    subu w0, w1, w0
    subu w2, w2, w3
    sra w1, w0, 31
    xor w0, w0, w1
    subu w0, w0, w1
    sra w3, w2, 31
    xor w2, w2, w3
    subu w2, w2, w3
    slt tmp, w0, w2
    move word, new
    bnez tmp, 4f
    ori w3, w3, 1
    addiu word, new, 2
    ori w3, w1, 1
    move w2, w0
4:  lh w0, SCREEN(word)
5:  subu area, area, w2
    bgtz area, 5b
    addu w0, w0, w3
    sh w0, SCREEN(word)
6:  nop
    jr $31
    nop
    end_code add_middle

    begin_code project_near_corner, hot.01
.Ltoo_near:  # It is scaled to a size that the GTE can divide.
    move area, x
    move word, y
    move shade, z
    magnitude area
    magnitude word
    magnitude shade
    or area, area, word
    or area, area, shade
    mtc2 area, $30
    lw word, FINE_NEAR(pad)
    nop
    slt code, z, word
    mfc2 area, $31
    sll code, code, BEHIND_BIT
    addiu area, area, -3
    bgtz z, 1f
    sllv x, x, area
    ori code, code, UNSAFE
    move w3, $0
1:  sra x, x, 16
    sllv y, y, area
    sra y, y, 16
    sllv z, z, area
    sra z, z, 16
    b .Lproject_corner
    ctc2 14, 7
    end_code project_near_corner

# $4 and $5 the ends of an edge that runs clockwise round its piece, $6 the scratchpad, $7 a corner
# on it that has its position and colour. Works out the rest of the corner.
    begin_code settle_corner, hot.92
    move tmp, $31
    jal enter_loops
    or from, from, pad
    or to, to, pad
    or new, $7, pad
    lw x, X(new)
    lw y, Y(new)
    lw z, Z(new)
    jal .Lsettle
    nop
    j leave_loops
    nop
    end_code settle_corner
