# The pass over the faces that the face loop has left: it works their corners out again, finely,
# and hands each face to the splitter.
#
# The splitter projects through the GTE's translation, so the mesh's transform lies where the
# lights' directions and the ambient light would.

.set entry, $18
.set positions, $28     # Those of the corners still to do, six bits each.
.set colors, $7
.set corners_end, $17
.set too_near, $11

# Takes the scratchpad as its third argument. At least one face must be waiting.
    begin_code split_deferred, hot.03
    move tmp, $ra
    jal enter_loops
    sw $zero, SETUP(pad)
    lw entry, FIRST_DEFERRED(pad)
    sw $zero, MATERIAL_IN_FOG(pad)
    mtc2 $zero, gte_vxy0
    mtc2 $zero, gte_vz0
    addiu shades, pad, COLORS
    move flip, $zero

.Ldeferred:
    lw w1, SETUPS(pad)
    lw w0, DEFERRED_SIGHTING(entry)
    lw vc, DEFERRED_MATERIAL(entry)
    andi w3, w0, FOGGED
    andi w0, w0, SETUP_MASK
    addu w0, w0, w1
    lw w1, MATERIAL_IN_FOG(pad)
    addu w3, w3, vc
    beq w1, w3, 1f
    sw w3, MATERIAL_IN_FOG(pad)
    sw vc, MATERIAL(pad)
    lw w1, ENTRIES(w3)
    lw w2, TRANSLUCENT(vc)
    sw w1, ENTRY(pad)
    sw w2, SPLIT_OVERLAP_SHOWS(pad)
    load_controls GTE_FAR_COLOR, 3, FAR_COLOR, vc
1:  lw w1, SETUP(pad)
    sw w0, SETUP(pad)
    beq w0, w1, 2f
    nop
    lw w3, SETUP_STATE(w0)
    load_controls GTE_LIGHT_DIRECTIONS, 8, SETUP_ROTATION, w0
    load_mesh_state

2:  lw word, DEFERRED_CORNERS(entry)
    move new, pad
    addiu colors, entry, DEFERRED_COLORS
    move too_near, $zero
    lw vc, DEFERRED_BODY(entry)
    sw word, SPLIT_CORNERS(pad)
    sll positions, word, 32 - CORNER_C - 6
    srl positions, positions, 32 - 18
    srl tmp, word, CORNER_D
    sll w0, tmp, 18
    or positions, positions, w0
    srl w0, word, CORNER_C
    xor tmp, tmp, w0
    andi tmp, tmp, 0x3F
    beqz tmp, .Lplace_corner
    addiu corners_end, pad, 12
    addiu corners_end, pad, 16

.Lplace_corner:
    lw w1, BONES(pad)
    andi w0, positions, 0x3F
    bnez w1, .Lfind_bone
    addiu w2, vc, 8
.Lfound_triples:  # The position is the `w0`th from `w2`. This divides any index exactly by three.
    li tmp, 43
    multu tmp, w0
    lw w3, 0(colors)
    srl positions, positions, 6
    addiu colors, colors, 4
    sll w0, w0, 1
    addu w2, w2, w0
    addu w0, w0, w2
    sw w3, COLORS(new)
    mflo w1
    srl w1, w1, 7
    sll tmp, w1, 3
    addu w0, w0, tmp
    lw area, OFFSET_XY(pad)
    lw slot, OFFSET_Z(pad)
    lw w0, 0(w0)
    subu tmp, tmp, w1
    sll tmp, tmp, 1
    addu w2, w2, tmp
    lh w2, 12(w2)
    shift_xy 1, w0
    mtc2 w0, gte_vxy1
    addu w2, w2, slot
    mtc2 w2, gte_vz1
    lw area, SAFE_DEPTH(pad)
    addiu new, new, 4
    .word SECOND_EXACTLY_BY_DIRECTIONS
    mfc2 z, gte_mac3
    mfc2 x, gte_mac1
    mfc2 y, gte_mac2
    sra tmp, z, 12
    slt tmp, tmp, area
    or too_near, too_near, tmp
    sra x, x, 12 - FINE_BITS
    sw x, X - 4(new)
    sra y, y, 12 - FINE_BITS
    sw y, Y - 4(new)
    sra z, z, 12 - FINE_BITS
    bne new, corners_end, .Lplace_corner
    sw z, Z - 4(new)

    # The GTE pulls points beside the eye towards the centre, which a narrower window cannot trust.
    beqz too_near, 1f
    addiu w1, pad, WINDOW
    addiu w1, pad, VIEWPORT
1:  lw w0, 0(w1)
    lw w1, 4(w1)
    sw w0, SPLIT_BOUNDS(pad)
    sw w1, SPLIT_BOUNDS + 4(pad)
    # Each lands on the very pixel that its neighbours in the face loop drew to.
2:  addiu new, new, -4
    settle_alone
    andi code, code, UNSAFE
    bne new, pad, 2b
    or too_near, too_near, code

    # The face loop has seen to the way that a face turns, unless it was unsafe to it.
    bnez too_near, .Lcheck_turn
    nop
.Lturn_checked:
    lw face, DEFERRED_FACE(entry)
    # The first three corners, and then the last.
    addiu corners, corners_end, -4
    sll corners, corners, 24
    lw w0, UV_PALETTE(face)
    lw w1, UV_PAGE(face)
    li tmp, 0x080400
    or corners, corners, tmp
    sw w0, SPLIT_FACE_END + UV_PALETTE(pad)
    sh w0, UV(pad)
    lw w2, UV_REST(face)
    lbu w0, -1(face)
    sw w1, SPLIT_FACE_END + UV_PAGE(pad)
    sh w1, UV + 4(pad)
    sh w2, UV + 8(pad)
    srl w2, w2, 16
    sh w2, UV + 12(pad)
    addiu free, pad, 16
    sll w0, w0, 24
    sw w0, SPLIT_BIAS(pad)

    lw word, SPLIT_CORNERS(pad)
    lw w2, SPLITTER_WARP(pad)
    lw w3, SORTING_SPAN(pad)
    lw w0, DEFERRED_BIAS(entry)
    sll tmp, word, 31 - WARPS_BIT
    sra tmp, tmp, 31
    and w2, w2, tmp
    sw w2, SPLIT_WARP(pad)
    sll w3, w3, SPAN_BITS
    sll w1, w0, 16
    sra w1, w1, 16
    sw w1, BIAS(pad)
    # No span is too much for a face that hides nothing.
    sll w0, w0, 15 - HIDES_BIT
    sll tmp, word, 31 - BACKING_BIT
    and w0, w0, tmp
    sra w0, w0, 31
    nor w0, w0, $zero
    or w3, w3, w0
    sw w3, SPLIT_SORTING_SPAN(pad)

    lw w0, FLIP(pad)
    sw entry, SPLIT_ENTRY(pad)
    start_pieces .Lface_split
    beqz w0, .Lpiece
    nop
    j .Lmirror
    nop

.Lface_split:
    lw entry, SPLIT_ENTRY(pad)
.Lnext_deferred:
    lw w0, DEFERRED(pad)
    addiu entry, entry, DEFERRED_BYTES
    bne entry, w0, .Ldeferred
    nop
    j leave_loops
    nop
    end_code split_deferred

    begin_code prepare_rare_face, hot.00
.Lcheck_turn:
    addiu $sp, $sp, -16
    subu argument1, corners_end, pad
    jal {faces_eye}
    move argument0, pad
    addiu $sp, $sp, 16
    addiu pad, shades, -COLORS
    bnez returned_value, .Lturn_checked
    nop
    j .Lnext_deferred
    nop

.Lmirror:  # Its front is on the other side, so the middle two corners change places.
    srl w0, corners, 24
    sltiu w0, w0, 12
    li corners, 0x0C040800
    beqz w0, .Lpiece
    nop
    li corners, 0x04040800
    j .Lpiece
    nop

.Lfind_bone:  # Each group has its triples behind it, and then the next group.
    lw w3, -4(w2)
    nop
    srl area, w3, GROUP_POSITIONS + 2
    andi area, area, 0x3F
    sltu tmp, w0, area
    bnez tmp, 2f
    srl w3, w3, GROUP_BONE
    subu w0, w0, area
1:  addiu area, area, -3
    bgtz area, 1b
    addiu w2, w2, 20
    b .Lfind_bone
    addiu w2, w2, 4
2:  sll w3, w3, BONE_BITS
    addu w3, w3, w1
    load_controls GTE_LIGHT_DIRECTIONS, 8, 0, w3
    j .Lfound_triples
    nop
    end_code prepare_rare_face
