# The face loop: it leaves out what is turned away or out of view, lists what needs splitting, and
# finds the slot of the rest. Their material's code writes the packet, and returns to $ra.

.macro each_corner operation, array
    \operation w0, \array(va)
    \operation w1, \array(vb)
    \operation w2, \array(vc)
    \operation w3, \array(vd)
.endm

# Branches if either half of `value` is negative.
.macro branch_if_either value, target
    sll tmp, \value, 16
    or tmp, tmp, \value
    bltz tmp, \target
.endm

# Branches if the corners' screen positions, in `w0` to `w3`, are all beyond one side of a rectangle.
.macro branch_if_outside bounds, target
    lw head, \bounds(pad)
    lw slot, \bounds + 4(pad)
    subu shade, w0, head
    .irp corner, w1, w2, w3
    subu tmp, \corner, head
    and shade, shade, tmp
    .endr
    subu head, slot, w0
    .irp corner, w1, w2, w3
    subu tmp, slot, \corner
    and head, head, tmp
    .endr
    or shade, shade, head
    branch_if_either shade, \target
.endm

# Leaves in `from` the pixels along X plus those along Y between two screen positions.
.macro pixels_between from, to
    subu \from, \from, \to
    sll \to, \from, 16
    sra \to, \to, 16
    sra \from, \from, 16
    magnitude \to
    magnitude \from
    addu \from, \from, \to
.endm

    begin_code draw_faces, hot.20
.Lnext:
    beq face, last, .Lbatch_done
    sra va, next, CORNER_A - 2
    and va, va, mask
    sra vb, next, CORNER_B - 2
    and vb, vb, mask
    sra vc, next, CORNER_C - 2
    and vc, vc, mask
    lwc2 gte_sxy0, SCREEN(va)
    lwc2 gte_sxy1, SCREEN(vb)
    lwc2 gte_sxy2, SCREEN(vc)
    move word, next
    addu face, face, stride
    .word NCLIP
    lhu w0, DEPTH(va)
    lw head, SURE_AREA(pad)
    lw next, 0(face)
    srl vd, word, CORNER_D - 2
    andi vd, vd, 0xFC
    or vd, vd, pad
    sltu tmp, w0, reach
    mfc2 area, gte_mac0
    bnez tmp, .Lnear
    xor area, area, flip
    slt tmp, area, head
    bnez tmp, .Lnext
    lw w3, SCREEN(va)
    blez area, .Ldoubtful
    lw w2, WINDOW(pad)
    beqz reach, .Lfront
    subu slot, w3, w2
    lw head, WINDOW + 4(pad)
    branch_if_either slot, .Lbefore_window
    subu w3, head, w3
    branch_if_either w3, .Lpast_window

.Lfront:  # `w0` is the first corner's depth. Writers get all four.
    lhu w1, DEPTH(vb)
    lhu w2, DEPTH(vc)
    lhu w3, DEPTH(vd)
    lw head, BIAS(pad)
    lw shade, -4(face)
    sll tmp, word, 31 - BACKING_BIT
    bltz tmp, .Lbacking
    addu slot, w0, w1
    addu slot, slot, w2
    addu slot, slot, w3
.Lkeyed:
    srlv slot, slot, shift
    addu slot, slot, head
    sra tmp, shade, 24
    lw head, NEAR_SLOTS(pad)
    addu slot, slot, tmp
    sltu tmp, slot, head
    beqz tmp, .Lfar
    sll slot, slot, 2
.Lslotted:
    addu slot, slot, table
    lw tmp, ENTRY(pad)
    lw head, 0(slot)
    jr tmp
    # From here on `word` is zero for a face that is to have one colour.
    srlv word, area, word

.Lbacking:
    sltu tmp, w0, w1
    beqz tmp, 1f
    move slot, w0
    move slot, w1
1:  sltu tmp, slot, w2
    beqz tmp, 2f
    sltu tmp, slot, w3
    move slot, w2
    sltu tmp, slot, w3
2:  beqz tmp, .Lkeyed
    sll slot, slot, 2
    b .Lkeyed
    sll slot, w3, 2

.Lfar:  # Or before the first slot, which the shift makes farther than any.
    lw head, LAST_SLOT(pad)
    srl slot, slot, FAR_SHIFT + 2
    addiu slot, slot, FAR_BASE
    sltu tmp, slot, head
    bnez tmp, .Lslotted
    sll slot, slot, 2
    srl slot, slot, 30 - FAR_SHIFT - 2
    beqz slot, .Lslotted
    sll slot, head, 2
    b .Lslotted
    move slot, $zero

.Lturn:  # For a face whose window has been seen to.
    lhu w0, DEPTH(va)
    bgtz area, .Lfront
    nop
.Ldoubtful:  # A quad's second triangle may show when its first does not.
    bne vc, vd, 1f
    subu area, area, flip
    bgtz area, .Lfront
    nop
.Lskip:  # With no packet.
    jr $ra
    move tmp, $zero
1:  bgtz area, .Lfront
    nop
    lwc2 gte_sxy0, SCREEN(vd)
    move va, vb
    lhu w0, DEPTH(vb)
    .word NCLIP
    mfc2 area, gte_mac0
    lwc2 gte_sxy0, SCREEN(va)
    xor area, area, flip
    subu area, flip, area
    bgtz area, .Lfront
    nop
    jr $ra
    move tmp, $zero
    end_code draw_faces

    begin_code check_faces, hot.39
.Lbefore_window:  # `slot` is the first corner, from the window's least in `w2`.
    lw w1, SCREEN(vb)
    lw w3, SCREEN(vc)
    lw shade, SCREEN(vd)
    .irp corner, w1, w3, shade
    subu \corner, \corner, w2
    and slot, slot, \corner
    .endr
    branch_if_either slot, .Lnext
    sltu tmp, w0, reach
    beqz tmp, .Lfront
    nop
    b .Lnear_in_window
    nop

.Lpast_window:  # `w3` is the window's most in `head`, from the first corner.
    lw w2, SCREEN(vc)
    lw w1, SCREEN(vb)
    lw shade, SCREEN(vd)
    .irp corner, w1, w2, shade
    subu \corner, head, \corner
    and w3, w3, \corner
    .endr
    branch_if_either w3, .Lnext
    sltu tmp, w0, reach
    beqz tmp, .Lfront
    nop
    b .Lnear_in_window
    nop

.Lnear:  # `w0` is the first corner's depth.
    lhu w1, DEPTH(vb)
    lhu w2, DEPTH(vc)
    lw head, SAFE_DEPTH(pad)
    lhu w3, DEPTH(vd)
    subu shade, w0, head
    .irp corner, w1, w2, w3
    subu tmp, \corner, head
    or shade, shade, tmp
    .endr
    bltz shade, .Ltoo_near_face
    lw tmp, SCREEN(va)
    lw w2, WINDOW(pad)
    lw head, WINDOW + 4(pad)
    subu slot, tmp, w2
    subu w3, head, tmp
    branch_if_either slot, .Lbefore_window
    branch_if_either w3, .Lpast_window
    nop
.Lnear_in_window:
    each_corner lw, SCREEN
    lw head, SURE_AREA(pad)
    pixels_between w0, w3
    pixels_between w1, w2
    addu shade, w0, w1
    subu head, head, shade
    sltiu tmp, shade, SAFE_PIXELS
    beqz tmp, .Ldefer
    slt tmp, area, head
    bnez tmp, .Lnext
    sltiu tmp, shade, SMALLEST_PIXELS
    bnez tmp, .Lturn
    # The splitter's tests, in brief. `w0` becomes the depth that the two diagonals span.
    each_corner lhu, DEPTH
    lw head, WARP(pad)
    addu slot, w0, w1
    addu slot, slot, w2
    addu slot, slot, w3
    multu head, slot
    subu w0, w0, w3
    subu w1, w1, w2
    magnitude w0
    magnitude w1
    mflo head
    addu w0, w0, w1
    sll tmp, word, 31 - WARPS_BIT
    multu shade, w0
    sra w3, tmp, 31
    lbu w1, BATCH_FLAGS(pad)
    lw w2, SORTING_SPAN(pad)
    srl w1, w1, HIDES_BIT
    srl tmp, word, BACKING_BIT
    and w1, w1, tmp
    sltu w2, w2, w0
    and w1, w1, w2
    sll w0, w0, SORTING_SHARE_BITS
    sltu w0, slot, w0
    and w1, w1, w0
    mflo w0
    sltu w0, head, w0
    and w0, w0, w3
    or w0, w0, w1
    beqz w0, .Lturn
    nop

.Ldefer:  # The next cell overwrites the colours, so they go with it.
    lw slot, DEFERRED(pad)
    lw w0, SIGHTING(pad)
    lw w1, MATERIAL(pad)
    lw w2, BODY(pad)
    lw w3, BIAS(pad)
    lbu head, BATCH_FLAGS(pad)
    lw shade, -4(face)
    sw face, DEFERRED_FACE(slot)
    sw word, DEFERRED_CORNERS(slot)
    sw w0, DEFERRED_SIGHTING(slot)
    sw w1, DEFERRED_MATERIAL(slot)
    sw w2, DEFERRED_BODY(slot)
    sh w3, DEFERRED_BIAS(slot)
    sh head, DEFERRED_FLAGS(slot)
    addiu w3, slot, DEFERRED_BYTES
    sw w3, DEFERRED(pad)
    sll shade, shade, 2
    addiu w3, slot, 16
1:  andi w0, shade, 0xFC
    addu w0, w0, shades
    lw w0, 0(w0)
    srl shade, shade, 6
    addiu slot, slot, 4
    bne slot, w3, 1b
    sw w0, DEFERRED_COLORS - 4(slot)
    jr $ra
    nop

.Ltoo_near_face:
    # The GTE pulls a point this near towards the centre. What is off the screen is then still off
    # it, but a narrower window may lie between the true point and that one.
    or slot, w0, w1
    or slot, slot, w2
    or slot, slot, w3
    beqz slot, .Lnext
    each_corner lw, SCREEN
    branch_if_outside VIEWPORT, .Lnext
    nop
    b .Ldefer
    nop
    end_code check_faces

# The entry for a batch that may not fit. Once a face does not, it counts that and the rest.
    begin_code write_if_room, hot.90
    lw tmp, PACKETS_FULL(pad)
    nop
    sltu tmp, packet, tmp
    beqz tmp, .Lfull
    lw tmp, MATERIAL_IN_FOG(pad)
    nop
    lw tmp, ENTRIES(tmp)
    nop
    jr tmp
    nop
.Lfull:
    lw w0, DROPPED(pad)
1:  xor vc, vc, vd
    sltu vc, $zero, vc
    addiu w0, w0, 1
    addu w0, w0, vc
    beq face, last, .Lskip
    sw w0, DROPPED(pad)
    lw next, 0(face)
    addu face, face, stride
    srl vc, next, CORNER_C
    srl vd, next, CORNER_D
    andi vc, vc, 0x3F
    b 1b
    andi vd, vd, 0x3F
    end_code write_if_room
