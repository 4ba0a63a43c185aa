# The loops that turn a batch of faces into GPU packets, one for each kind of batch.
#
# A quick loop trusts that every vertex is safely on screen and every depth in one tier of the
# table. A careful loop checks each face, and lists those that need clipping or splitting.
# Loads from RAM are placed where the GTE is busy, or before instructions that do not need them.
#
# $4 faces, $5 their end, $6 the scratchpad. Returns how many faces were drawn.

.set face, $4
.set last, $5
.set pad, $6
.set indices, $7
.set drawn, $2
.set shade, $3
.set va, $8
.set vb, $9
.set vc, $10
.set vd, $11
.set w0, $12
.set w1, $13
.set w2, $14
.set w3, $15
.set packet, $24
.set slot, $25
.set tmp, $1
.set table, $16
.set shift, $17
.set shades, $18
.set palette, $19
.set page, $20
.set uv01, $21
.set uv23, $22
.set flip, $23

.equ FLAT, 0
.equ SMOOTH, 1
.equ FOG, 2
# Fog that a second, additive face colours; and the same in the shape of the texture.
.equ HAZE, 3
.equ SHAPED_HAZE, 4

.macro find_corners word
    andi va, \word, 0xFF
    or va, va, pad
    srl vb, \word, 8
    andi vb, vb, 0xFF
    or vb, vb, pad
    srl vc, \word, 16
    andi vc, vc, 0xFF
    or vc, vc, pad
.endm

.macro signed_area careful
    mfc2 w0, $24
    nop
    .if \careful
    xor w0, w0, flip
    subu w0, w0, flip
    .endif
.endm

.macro keep_larger best, other
    subu tmp, \other, \best
    blez tmp, 9f
    nop
    move \best, \other
9:
.endm

# Two instructions of the texture coordinates' work, to fill a wait for the GTE.
.macro uv_step step, textured, quad
    .if \textured == 0
    nop
    nop
    .elseif \step == 0
    andi tmp, uv01, 0xFFFF
    or tmp, tmp, palette
    .elseif \step == 1
    sw tmp, 12(packet)
    srl uv01, uv01, 16
    .elseif \step == 2
    or uv01, uv01, page
    sw uv01, 12 + STEP(packet)
    .else
    sw uv23, 12 + 2 * STEP(packet)
    .if \quad
    srl uv23, uv23, 16
    .endif
    .endif
.endm

.macro fog_corner color, amount, step, textured, quad
    lw \color, 0(\color)
    mtc2 \amount, $8
    mtc2 \color, $6
    uv_step \step, \textured, \quad
    .word DPCS
.endm

.macro store_screen at, step, quad
    .if \quad
    sw tmp, \at(packet)
    .endif
    swc2 $12, \at + \quad * \step(packet)
    swc2 $13, \at + (\quad + 1) * \step(packet)
    swc2 $14, \at + (\quad + 2) * \step(packet)
.endm

.macro face_loop name, section, careful, quad, textured, shading
    .set STRIDE, 8 + 8 * \textured
    .set CORNERS, 3 + \quad
    .set SMOOTHED, (\shading + 7) / 8
    .set HAZED, \shading / HAZE
    .set SHAPED, \shading / SHAPED_HAZE
    .set STEP, 4 + 4 * \textured + 4 * SMOOTHED
    .set SIZE, 8 - 4 * SMOOTHED + CORNERS * STEP
    .set HAZE_STEP, 8 + 4 * SHAPED
    .set HAZE_SIZE, HAZED * (4 + CORNERS * HAZE_STEP)
    .set POLYGON, 0x20 + 8 * \quad

    begin_code \name, hot.\section
    lw indices, 0(face)
    sw table, SAVED(pad)
    sw shift, SAVED + 4(pad)
    sw shades, SAVED + 8(pad)
    .if \textured
    sw palette, SAVED + 12(pad)
    sw page, SAVED + 16(pad)
    sw uv01, SAVED + 20(pad)
    sw uv23, SAVED + 24(pad)
    lw palette, PALETTE(pad)
    lw page, PAGE(pad)
    .endif
    .if \careful
    sw flip, SAVED + 28(pad)
    lw flip, FLIP(pad)
    .endif
    lw packet, PACKETS(pad)
    lw table, TABLE(pad)
    lw shift, DEPTH_SHIFT(pad)
    lw shades, SHADES(pad)
    move drawn, $0
    find_corners indices

1:  # Is the face worth drawing?
    lwc2 $12, SCREEN(va)
    lwc2 $13, SCREEN(vb)
    lwc2 $14, SCREEN(vc)
    .if \quad
    srl vd, indices, 24
    or vd, vd, pad
    .else
    nop
    nop
    .endif
    .word NCLIP
    .if \careful
    lw tmp, CODE_MASK(pad)
    lbu w0, COLORS + 3(va)
    lbu w1, COLORS + 3(vb)
    lbu w2, COLORS + 3(vc)
    .if \quad
    lbu w3, COLORS + 3(vd)
    .endif
    .endif
    lw indices, STRIDE(face)
    addiu face, face, STRIDE
    .if \careful
    or shade, w0, w1
    or shade, shade, w2
    .if \quad
    or shade, shade, w3
    .endif
    and shade, shade, tmp
    bnez shade, 6f
    and w0, w0, w1
10:
    .endif
    signed_area \careful
    bgtz w0, 2f
    .if \quad
    # A quad's second triangle may show when its first does not, if it is bent or nearly edge-on.
    lwc2 $15, SCREEN(vd)
    lw tmp, SURE_AREA(pad)
    andi va, indices, 0xFF
    slt tmp, w0, tmp
    beqz tmp, 12f
    or va, va, pad
    srl vb, indices, 8
    andi vb, vb, 0xFF
    or vb, vb, pad
    srl vc, indices, 16
    andi vc, vc, 0xFF
    bne face, last, 1b
    or vc, vc, pad
    .else
    nop
    find_corners indices
    bne face, last, 1b
    nop
    .endif
    b 4f
    nop

2:  # Find its slot.
    lhu w0, DEPTH(va)
    lhu w1, DEPTH(vb)
    lhu w2, DEPTH(vc)
    .if \quad
    lhu w3, DEPTH(vd)
    .endif
    .if \careful
    lw tmp, REACH(pad)
    .endif
    lw shade, 4 - STRIDE(face)
    addu slot, w0, w1
    addu slot, slot, w2
    .if \quad
    addu slot, slot, w3
    .else
    addu slot, slot, w0
    .endif
    .if \careful
    sltu tmp, slot, tmp
    bnez tmp, 3f
    nop
11: lw w1, BIAS(pad)
    srlv slot, slot, shift
    addu slot, slot, w1
    lw w1, LAST_SLOT(pad)
    bgez slot, 9f
    slti w0, slot, NEAR_SLOTS
    move slot, $0
9:  bnez w0, 9f
    sltu w0, w1, slot
    srl slot, slot, FAR_SHIFT
    addiu slot, slot, FAR_BASE
    sltu w0, w1, slot
9:  lw w2, WRAP_BYTES(pad)
    beqz w0, 9f
    addu packet, packet, w2
    move slot, w1
9:
    .else
    srlv slot, slot, shift
    .endif
    sll slot, slot, 2
    addu slot, slot, table

    # Link the packet in, and give it its place on the screen.
    .if \quad
    lw tmp, SCREEN(va)
    .endif
    lw w3, 0(slot)
    store_screen 8, STEP, \quad
    .if HAZED
    store_screen SIZE+8, HAZE_STEP, \quad
    .endif
    .if \careful
    # With a wrapping, the tag moves down a word and the prefix takes its place.
    lw w0, PREFIX(pad)
    lw w1, SUFFIX(pad)
    sw w0, 0(packet)
    sw w1, SIZE + HAZE_SIZE(packet)
    subu w1, packet, w2
    sw w1, 0(slot)
    sll w2, w2, 23 - HAZED
    addu w3, w3, w2
    .else
    sw packet, 0(slot)
    .endif
    .if \textured
    lw uv01, 8 - STRIDE(face)
    .endif
    .if HAZED
    lui tmp, (HAZE_SIZE / 4 - 1) << 8
    addu w3, w3, tmp
    sw w3, SIZE(packet)
    addiu w3, packet, SIZE
    .if \careful
    addu w3, w3, w2
    .endif
    .endif
    lui tmp, (SIZE / 4 - 1) << 8
    addu w3, w3, tmp
    .if \careful
    sw w3, 0(w1)
    .else
    sw w3, 0(packet)
    .endif
    andi w0, shade, 0xFF
    addu w0, w0, shades
    .if \textured
    lw uv23, 12 - STRIDE(face)
    .endif
    .if SMOOTHED
    srl w1, shade, 8
    andi w1, w1, 0xFF
    addu w1, w1, shades
    srl w2, shade, 16
    andi w2, w2, 0xFF
    addu w2, w2, shades
    .if \quad
    srl w3, shade, 24
    addu w3, w3, shades
    .endif
    .endif
    .if \textured && \careful
    lw tmp, UV_OFFSET(pad)
    nop
    addu uv01, uv01, tmp
    addu uv23, uv23, tmp
    .endif
    .if SHAPED
    lw slot, SILHOUETTE(pad)
    andi tmp, uv01, 0xFFFF
    or tmp, tmp, slot
    sw tmp, SIZE + 12(packet)
    srl tmp, uv01, 16
    lui slot, BLEND_MASK
    or slot, slot, page
    or tmp, tmp, slot
    lui slot, BLEND_MASK ^ BLEND_ADD
    xor tmp, tmp, slot
    sw tmp, SIZE + 24(packet)
    sw uv23, SIZE + 36(packet)
    .if \quad
    srl tmp, uv23, 16
    sw tmp, SIZE + 48(packet)
    .endif
    .endif

    # Colour and texture it.
    .if \shading >= FOG
    lhu va, DEPTH + 2(va)
    lhu vb, DEPTH + 2(vb)
    lhu vc, DEPTH + 2(vc)
    .if \quad
    lhu vd, DEPTH + 2(vd)
    .endif
    fog_corner w0, va, 0, \textured, \quad
    fog_corner w1, vb, 1, \textured, \quad
    fog_corner w2, vc, 2, \textured, \quad
    .if \quad
    lw w3, 0(w3)
    swc2 $20, 4(packet)
    mtc2 vd, $8
    mtc2 w3, $6
    uv_step 3, \textured, \quad
    .word DPCS
    .elseif \textured
    uv_step 3, \textured, \quad
    .endif
    .if HAZED
    lw slot, HAZE_COLORS(pad)
    .irp corner, va, vb, vc, vd
    srl \corner, \corner, 2
    addu \corner, \corner, slot
    .endr
    lw w0, 0(va)
    lw w1, 0(vb)
    lw w2, 0(vc)
    .if \quad
    lw w3, 0(vd)
    .endif
    lui tmp, (POLYGON + 0x12 + 4 * SHAPED) << 8
    or w0, w0, tmp
    sw w0, SIZE + 4(packet)
    sw w1, SIZE + 4 + HAZE_STEP(packet)
    sw w2, SIZE + 4 + 2 * HAZE_STEP(packet)
    .if \quad
    sw w3, SIZE + 4 + 3 * HAZE_STEP(packet)
    .endif
    .endif
    find_corners indices
    swc2 $20, 4 + \quad * STEP(packet)
    swc2 $21, 4 + (\quad + 1) * STEP(packet)
    swc2 $22, 4 + (\quad + 2) * STEP(packet)
    .else
    .if SMOOTHED
    lw w1, 0(w1)
    lw w2, 0(w2)
    .if \quad
    lw w3, 0(w3)
    .endif
    .endif
    lw w0, 0(w0)
    .if \textured
    .irp step, 0, 1, 2, 3
    uv_step \step, 1, \quad
    .endr
    .endif
    find_corners indices
    sw w0, 4(packet)
    .if SMOOTHED
    sw w1, 4 + STEP(packet)
    sw w2, 4 + 2 * STEP(packet)
    .if \quad
    sw w3, 4 + 3 * STEP(packet)
    .endif
    .endif
    .endif
    .if \careful
    lw tmp, TRANSLUCENT(pad)
    lw w2, WRAP_BYTES(pad)
    ori tmp, tmp, POLYGON + 4 * \textured + 0x10 * SMOOTHED
    .else
    ori tmp, $0, POLYGON + 4 * \textured + 0x10 * SMOOTHED
    .endif
    sb tmp, 7(packet)
    .if \textured && \quad
    sw uv23, 12 + 3 * STEP(packet)
    .endif
    .if \careful
    addu packet, packet, w2
    .endif
    addiu packet, packet, SIZE + HAZE_SIZE
    bne face, last, 1b
    addiu drawn, drawn, 1

4:  lw table, SAVED(pad)
    lw shift, SAVED + 4(pad)
    lw shades, SAVED + 8(pad)
    .if \textured
    lw palette, SAVED + 12(pad)
    lw page, SAVED + 16(pad)
    lw uv01, SAVED + 20(pad)
    lw uv23, SAVED + 24(pad)
    .endif
    .if \careful
    lw flip, SAVED + 28(pad)
    .endif
    jr $31
    sw packet, PACKETS(pad)

    .if \quad
12: srl vb, indices, 8
    .word NCLIP
    andi vb, vb, 0xFF
    or vb, vb, pad
    srl vc, indices, 16
    andi vc, vc, 0xFF
    or vc, vc, pad
    signed_area \careful
    bltz w0, 5f
    nop
    bne face, last, 1b
    nop
    b 4b
    nop
5:  # Only the second triangle shows.
    lw w0, -STRIDE(face)
    nop
    find_corners w0
    b 2b
    nop
    .endif

    .if \careful
3:  # Near, or sorted by its farthest corner: how far is that past its middle?
    keep_larger w0, w1
    keep_larger w0, w2
    .if \quad
    keep_larger w0, w3
    .endif
    lw w1, BEND(pad)
    sll w0, w0, 2
    subu w0, w0, slot
    srl w2, w0, 3
    multu w2, w1
    lw w1, SORTING_SPAN(pad)
    sll w2, w0, 4
    sltu w2, slot, w2
    sltu w1, w1, w0
    and w1, w1, w2
    mflo w3
    bnez w1, 7f
    srl w2, slot, 3
    multu w2, w2
    lw w1, BACKING(pad)
    nop
    and w0, w0, w1
    mflo w2
    sltu w2, w2, w3
    beqz w2, 11b
    addu slot, slot, w0
    b 7f
    nop

6:  # Some corner is out of view.
    and w0, w0, w2
    .if \quad
    and w0, w0, w3
    .endif
    andi w0, w0, OUTSIDE
    bnez w0, 8f
    andi shade, shade, UNSAFE
    beqz shade, 10b
    nop
7:  lw w0, DEFERRED(pad)
    addiu w1, face, -STRIDE
    sw w1, 0(w0)
    addiu w0, w0, 4
    sw w0, DEFERRED(pad)
8:  find_corners indices
    bne face, last, 1b
    nop
    b 4b
    nop
    .endif
    end_code \name
.endm

# The commonest loops come first, so that they share the instruction cache with their caller.
.macro face_loops kind, careful, section
    face_loop \kind\()_textured_smooth_quads, \section\()0, \careful, 1, 1, SMOOTH
    face_loop \kind\()_textured_smooth_triangles, \section\()1, \careful, 0, 1, SMOOTH
    face_loop \kind\()_textured_flat_quads, \section\()2, \careful, 1, 1, FLAT
    face_loop \kind\()_textured_flat_triangles, \section\()2, \careful, 0, 1, FLAT
    face_loop \kind\()_textured_fog_quads, \section\()0, \careful, 1, 1, FOG
    face_loop \kind\()_textured_fog_triangles, \section\()2, \careful, 0, 1, FOG
    face_loop \kind\()_textured_haze_quads, \section\()3, \careful, 1, 1, HAZE
    face_loop \kind\()_textured_haze_triangles, \section\()3, \careful, 0, 1, HAZE
    face_loop \kind\()_plain_smooth_quads, \section\()4, \careful, 1, 0, SMOOTH
    face_loop \kind\()_plain_smooth_triangles, \section\()4, \careful, 0, 0, SMOOTH
    face_loop \kind\()_plain_flat_quads, \section\()4, \careful, 1, 0, FLAT
    face_loop \kind\()_plain_flat_triangles, \section\()4, \careful, 0, 0, FLAT
    face_loop \kind\()_plain_fog_quads, \section\()4, \careful, 1, 0, FOG
    face_loop \kind\()_plain_fog_triangles, \section\()4, \careful, 0, 0, FOG
.endm

face_loops quick, 0, 3
face_loops careful, 1, 4
face_loop careful_textured_shaped_quads, 45, 1, 1, 1, SHAPED_HAZE
face_loop careful_textured_shaped_triangles, 45, 1, 0, 1, SHAPED_HAZE

# Indexed by [careful][shading][textured][quad]. Plain faces need no haze: fog colours them.
.macro loop_row kind, plain, textured
    .word \kind\()_plain_\plain\()_triangles, \kind\()_plain_\plain\()_quads
    .word \kind\()_textured_\textured\()_triangles, \kind\()_textured_\textured\()_quads
.endm

.section .rodata.face_loops, "a"
.balign 4
.globl FACE_LOOPS
FACE_LOOPS:
.irp kind, quick, careful
    loop_row \kind, flat, flat
    loop_row \kind, smooth, smooth
    loop_row \kind, fog, fog
    loop_row \kind, fog, haze
    loop_row careful, fog, shaped
.endr
