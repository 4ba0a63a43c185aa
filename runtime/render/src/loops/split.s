# Halves a piece of a face until the GPU can take its parts, its texture is straight and it sorts
# well. Each part then enters the face loop. The half that has to wait goes on the stack.

.set corners, $7        # A byte for each: its index times four.
.set free, $17          # Where the next new corner goes.
.set direction, $18     # Negative to part the first two corners from the last two.
.set from, $4
.set to, $5
.set new, $30

.equ WAITING_BYTES, 8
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

.macro corner_address register, index
    .if \index
    srl \register, corners, 8 * \index
    .if \index < 3
    andi \register, \register, 0xFF
    .endif
    .else
    andi \register, corners, 0xFF
    .endif
    or \register, \register, pad
.endm

# Beneath the pieces that wait lies one with no free corner, and with where to go on.
.macro start_pieces then
    addiu $sp, $sp, -WAITING_BYTES
    la tmp, \then
    sw tmp, 0($sp)
    sw $zero, 4($sp)
.endm

# Takes the corners, the place where new corners go, and the scratchpad.
    begin_code split_piece, hot.91
    move tmp, $ra
    jal enter_loops
    move corners, argument0
    or free, argument1, pad
    addiu shades, pad, COLORS
    move flip, $zero
    start_pieces leave_loops
    j .Lpiece
    nop
    end_code split_piece

    begin_code split_pieces, hot.10
.Lpiece:
    corner_address va, 0
    corner_address vb, 1
    corner_address vc, 2
    corner_address vd, 3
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
    lbu w1, UV(va)
    bnez word, .Lcut
    lbu w2, UV + 1(va)
    mflo area
    sltu area, head, area
    beqz area, .Ldraw_piece
    move w0, vb
    bgez direction, 1f
    nop
    move w0, vc
1:  lbu w3, UV(w0)
    lbu w0, UV + 1(w0)
    subu w1, w1, w3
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
    move new, free
    bltz direction, 2f
    move from, va
    jal add_middle
    move to, vb
    corner_address from, 3
    corner_address to, 2
    beq from, to, 1f
    move direction, from
    addiu direction, free, 4
    jal add_middle
    move new, direction
1:  sw corners, -WAITING_BYTES($sp)
    sb free, -WAITING_BYTES($sp)
    sb direction, 2 - WAITING_BYTES($sp)
    li tmp, 0x00FF00FF
    and corners, corners, tmp
    andi tmp, free, 0xFF
    sll tmp, tmp, 8
    or corners, corners, tmp
    b 3f
    sll tmp, direction, 24

2:  move to, va
    jal add_middle
    move from, vc
    corner_address from, 1
    corner_address to, 3
    jal add_middle
    addiu new, free, 4
    sll tmp, free, 24
    srl direction, tmp, 8
    addu tmp, tmp, direction
    lui direction, 4 << 8
    addu tmp, tmp, direction
    sw corners, -WAITING_BYTES($sp)
    srl direction, tmp, 16
    sh direction, -WAITING_BYTES($sp)
    andi corners, corners, 0xFFFF
3:  or corners, corners, tmp
    addiu $sp, $sp, -WAITING_BYTES
    addiu free, free, 8
    b .Lpiece
    sw free, 4($sp)

.Ldraw_piece:
    lwc2 gte_sxy0, SCREEN(va)
    lwc2 gte_sxy1, SCREEN(vb)
    lwc2 gte_sxy2, SCREEN(vc)
    move area, $zero
    nop
    .word NCLIP
    jal .Lenter_faces
    nop
.Lnext_piece:
    lw free, 4($sp)
    lw corners, 0($sp)
    bnez free, .Lpiece
    addiu $sp, $sp, WAITING_BYTES
    jr corners
    nop

.Lenter_faces:  # Makes a face of the corners, which are also its shades. `area` joins the GTE's.
    lw word, SPLIT_CORNERS(pad)
    lw shade, SPLIT_BIAS(pad)
    addiu face, pad, SPLIT_FACE_END
    each_corner lhu, UV
    sh w0, UV_PALETTE(face)
    sh w1, UV_PAGE(face)
    sh w2, UV_REST(face)
    sh w3, UV_REST + 2(face)
    sll w0, vd, 6
    or w0, w0, vc
    sll w0, w0, 10
    andi w1, vb, 0xFC
    sll w1, w1, 4
    or w0, w0, w1
    andi w2, va, 0xFC
    srl w2, w2, 2
    or w0, w0, w2
    or w0, w0, shade
    lw w1, PACKETS_FULL(pad)
    mfc2 w2, gte_mac0
    sw w0, -4(face)
    sltu w1, packet, w1
    bnez w1, .Lturn
    or area, area, w2
    j .Lfull
    move last, face
    end_code split_pieces

    begin_code split_unsafe, hot.02
.Lunsafe:  # Halve its longest edge and the one opposite, unless it needs only clipping.
    andi area, area, UNSAFE
    beqz area, .Lrare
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

.Lrare:  # It needs clipping, or has used up the corners.
    sw packet, PACKETS(pad)
    sw drawn, DRAWN(pad)
    addiu $sp, $sp, -16
    andi argument1, free, 0xFF
    jal {rare_piece}
    move argument0, corners
    addiu pad, shades, -COLORS
    lw packet, PACKETS(pad)
    lw drawn, DRAWN(pad)
    b .Lnext_piece
    addiu $sp, $sp, 16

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
    jr $ra
    addu area, area, w2
    end_code split_unsafe

.set x, $12
.set y, $13
.set z, $14
.set code, $3

# Sets a bit of `code` if the point in `area` is outside a rectangle. `shade` holds the signs.
.macro flag_if_outside bounds, bit
    li w0, \bounds\()_LEAST
    li w1, \bounds\()_MOST
    subu w0, area, w0
    subu w1, w1, area
    or w0, w0, w1
    and w0, w0, shade
    beqz w0, 3f
    nop
    ori code, code, 1 << \bit
.endm

# Projects the corner `new`, which is on no edge.
.macro settle_alone
    lw x, X(new)
    lw y, Y(new)
    lw z, Z(new)
    move from, new
    jal .Lsettle
    move to, new
.endm

# Makes the corner `new`, halfway along an edge that runs clockwise round its piece. It may draw.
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
    lhu area, UV(from)
    lhu w3, UV(to)
    sw shade, COLORS(new)
    mean_of_bytes shade, area, w3
    sh shade, UV(new)

.Lsettle:  # The GTE's vector is zero, and the point goes in as its translation.
    lw area, SAFE_DEPTH(pad)
    sra w3, z, FINE_BITS
    slt tmp, w3, area
    bnez tmp, .Ltoo_near
    move code, $zero
    sra x, x, FINE_BITS
    sra y, y, FINE_BITS
    ctc2 w3, GTE_TRANSLATION+2
.Lproject_corner:  # `w3` is its depth.
    ctc2 x, GTE_TRANSLATION
    ctc2 y, GTE_TRANSLATION+1
    lbu word, CODE(from)
    lbu shade, CODE(to)
    .word RTPS
    sh w3, DEPTH(new)
    lw w2, SPLIT_OVERLAP_SHOWS(pad)
    and w3, word, shade
    andi w3, w3, OUTSIDE
    or word, word, shade
    andi word, word, ASTRAY | BEHIND
    or word, word, w2
    or word, word, w3
    lw w0, SPLIT_BOUNDS(pad)
    lw w1, SPLIT_BOUNDS + 4(pad)
    li shade, 0x80008000
    mfc2 area, gte_sxy2
    lwc2 gte_sxy0, SCREEN(from)
    lwc2 gte_sxy1, SCREEN(to)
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
    flag_if_outside SAFE, UNSAFE_BIT
    flag_if_outside TRUE, ASTRAY_BIT
3:  mfc2 area, gte_mac0
    bnez word, 4f
    sb code, CODE(new)
    bgtz area, 5f
    lw w0, SPLIT_WARP(pad)
4:  nop
    jr $ra
    nop

5:  # The face beyond the edge may be drawn whole, and rounding has put the new corner inside the
    # edge. The corner goes the pixel or two that closes the crack, or where that would visibly bend
    # a texture, a sliver fills it. A translucent face is left alone: an overlap shows as much.
    lh w1, SCREEN(from)
    addiu w0, w0, -1
    sltiu w0, w0, SLIVER_WARP
    bnez w0, .Lsliver
    lh w0, SCREEN(to)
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
    bnez tmp, 6f
    ori w3, w3, 1
    addiu new, new, 2
    ori w3, w1, 1
    move w2, w0
6:  lh w0, SCREEN(new)
7:  subu area, area, w2
    bgtz area, 7b
    addu w0, w0, w3
    jr $ra
    sh w0, SCREEN(new)

.Lsliver:
    move va, from
    move vb, to
    move vc, new
    move vd, new
    j .Lenter_faces
    lui area, SLIVER_AREA >> 16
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
    mtc2 area, gte_lzcs
    lw word, FINE_NEAR(pad)
    nop
    slt code, z, word
    mfc2 area, gte_lzcr
    sll code, code, BEHIND_BIT
    addiu area, area, -3
    bgtz z, 1f
    sllv x, x, area
    ori code, code, UNSAFE | ASTRAY
    move w3, $zero
1:  sra x, x, 16
    sllv y, y, area
    sra y, y, 16
    sllv z, z, area
    sra z, z, 16
    b .Lproject_corner
    ctc2 z, GTE_TRANSLATION+2
    end_code project_near_corner

# Takes a corner that has its position. Gives it its place on the screen and its code.
    begin_code settle_corner, hot.92
    move tmp, $ra
    jal enter_loops
    nop
    or new, argument0, pad
    settle_alone
    j leave_loops
    nop
    end_code settle_corner
