# The loop over visible cells: it loads each one's mesh, projects and lights its groups, and sends
# its batches through the face loop.

.set group, $24

# Takes the first `Visible`, their end and the scratchpad. Returns the first that it has not drawn:
# it stops early when the faces that it has left for the splitter cannot wait longer.
    begin_code draw_cells, hot.40
    move tmp, $ra
    jal enter_loops
    sw argument1, VISIBLE_END(pad)
    move area, argument0
    sw $zero, SETUP(pad)
    sw $zero, LOADED_STATE(pad)
    sw $zero, FADING_MATERIAL(pad)
    sw $zero, LOADED_LIGHT_COLORS(pad)

.Lcell:  # `area` is its `Visible`.
    lw w1, SETUPS(pad)
    lw last, 4(area)
    lw face, 0(area)
    addiu area, area, 8
    sw area, VISIBLE(pad)
    sw last, SIGHTING(pad)
    andi w0, last, SETUP_MASK
    addu w0, w0, w1
    lw w1, SETUP(pad)
    sw face, BODY(pad)
    bne w0, w1, .Lmesh
    sw w0, SETUP(pad)

.Lgroups:
    lw w1, SHADES(pad)
    lw w2, SHADE_BITS(pad)
    lw w0, 0(face)
    lw group, 4(face)
    sw w0, CELL_HEAD(pad)
    srl shades, w0, 8
    sllv shades, shades, w2
    addu shades, shades, w1
    move place, pad
    move color, pad
.Lgroup:
    andi tmp, group, GROUP_SKINNED
    bnez tmp, .Lbone
    addiu face, face, 8
.Lproject:
    lw w1, PROJECT_LOOP(pad)
    srl place_end, group, GROUP_POSITIONS
    andi place_end, place_end, 0xFF
    jalr w1
    addu place_end, place_end, place
    lw w1, SHADE_LOOPS(pad)
    move place, place_end
    beqz w1, .Lshaded
    andi w0, group, GROUP_THREES
    addu w1, w1, w0
    lw w1, 0(w1)
    srl place_end, group, GROUP_SHADES
    andi place_end, place_end, 0xFF
    jalr w1
    addu place_end, place_end, color
    andi tmp, group, GROUP_LAST
    beqz tmp, .Lnext_group
    nop
    addiu shades, pad, COLORS
.Lshaded:
    andi tmp, group, GROUP_LAST
    beqz tmp, .Lnext_group
    lbu w3, CELL_HEAD(pad)
    nop

.Lbatch:  # `face` is its record, and `w3` counts it and those after it.
    addiu w3, w3, -1
    sb w3, CELL_HEAD(pad)
    lw va, MATERIALS(pad)
    lw vb, SIGHTING(pad)
    lw vc, REACH_FACTOR(pad)
    lw w2, 8(face)
    lw w1, 4(face)
    andi tmp, w2, 0xFFFF
    sll w3, tmp, 3
    sll tmp, tmp, 6
    addu tmp, tmp, w3
    addu va, va, tmp
    lw w0, 0(face)
    andi tmp, w1, 0xFFFF
    multu tmp, vc
    sra w1, w1, 16
    sw w1, BIAS(pad)
    sw va, MATERIAL(pad)
    andi vc, vb, FOGGED
    lw next, BATCH_BYTES(face)
    addiu face, face, BATCH_BYTES
    srl last, w0, 16
    addu last, last, face
    addu vd, va, vc
    sw vd, MATERIAL_IN_FOG(pad)
    srl w2, w2, 16
    lw w1, ENTRIES(vd)
    andi stride, w0, TEXTURED
    addiu stride, stride, 8
    # A bent quad's second triangle is always looked at.
    sll w3, w0, 31
    sra w3, w3, 1
    bnez w3, 1f
    xori tmp, w2, 0xFFFF
    li w3, -ROUNDING
1:  sw w3, SURE_AREA(pad)
    mflo reach
    beqz tmp, 2f
    li tmp, OBJECT_BYTES
    lw w3, OBJECTS(pad)
    multu w2, tmp
    mflo w2
    addu w2, w2, w3
    lhu w2, 0(w2)
    srl reach, reach, REACH_BITS
    andi w2, w2, SHOWN
    xori w2, w2, SHOWN
    beqz w2, 3f
    nop
    b .Lbatch_done
    move face, last
2:  srl reach, reach, REACH_BITS
3:  lw w2, SAFE_DEPTH(pad)
    lw w3, SUBMITTED(pad)
    addu reach, reach, w2
    srl w2, w0, 8
    andi w2, w2, 0xFF
    addu w3, w3, w2
    sw w3, SUBMITTED(pad)
    sb w0, BATCH_FLAGS(pad)
    lw w3, PACKETS_END(pad)
    sll w2, w2, MOST_FACE_BITS
    addu w2, w2, packet
    sltu w2, w3, w2
    bnez w2, .Lmay_not_fit
.Lentry:
    sw w1, ENTRY(pad)
    lw tmp, FADING_MATERIAL(pad)
    beqz vc, 4f
    move vd, vb
    beq tmp, va, 4f
    move vc, va
    sw va, FADING_MATERIAL(pad)
    load_controls GTE_FAR_COLOR, 3, FAR_COLOR, vc
    move vb, vd
4:  lbu w0, BATCH_FLAGS(pad)
    srl w3, vb, 16
    andi w0, w0, LONG
    beqz w0, 6f
    sltu tmp, w3, reach
    # Rounding grows with a face's length in pixels, which its depth in reaches bounds.
    srl w3, w3, 1
    sltu w0, w3, reach
    srl w3, w3, 1
    sltu w3, w3, reach
    addu w0, w0, w3
    li w3, -LONG_ROUNDING
    sllv w3, w3, w0
    sw w3, SURE_AREA(pad)
6:  andi vb, vb, CROSSING
    or tmp, tmp, vb
    bnez tmp, 5f
    lui $ra, %hi(.Lnext)
    move reach, $zero
5:  b .Lnext
    addiu $ra, $ra, %lo(.Lnext)

.Lbatch_done:
    lbu w3, CELL_HEAD(pad)
    lw area, VISIBLE(pad)
    bnez w3, .Lbatch
    lw w0, VISIBLE_END(pad)
    lw w1, DEFERRED(pad)
    beq area, w0, leave_loops
    lw w2, FIRST_DEFERRED(pad)
    lw w0, PACKETS_LOW(pad)
    beq w1, w2, .Lcell
    subu w1, w1, w2
    sltiu w1, w1, DEFERRED_ROOM
    sltu w0, packet, w0
    and w0, w0, w1
    bnez w0, .Lcell
    nop
    j leave_loops
    nop

.Lmay_not_fit:
    lw w2, PACKETS_FULL(pad)
    lui w1, %hi(write_if_room)
    sltu w2, packet, w2
    bnez w2, .Lentry
    addiu w1, w1, %lo(write_if_room)
    lw w3, DROPPED(pad)
    srl w2, w0, 8
    andi w2, w2, 0xFF
    addu w3, w3, w2
    sw w3, DROPPED(pad)
    b .Lbatch_done
    move face, last

.Lnext_group:
    lw group, 0(face)
    b .Lgroup
    addiu face, face, -4

.Lbone:
    lw w0, BONES(pad)
    srl tmp, group, GROUP_BONE
    sll tmp, tmp, BONE_BITS
    addu w0, w0, tmp
    load_controls GTE_ROTATION, 13, 0, w0
    b .Lproject
    nop

.Lmesh:  # `w0` is its `Setup`. Copies of one mesh share a `MeshState`.
    lw w3, SETUP_STATE(w0)
    lw w1, LOADED_STATE(pad)
    load_controls GTE_ROTATION, 8, SETUP_ROTATION, w0
    beq w1, w3, 2f
    sw w3, LOADED_STATE(pad)
    load_mesh_state
    lw flip, FLIP(pad)
2:  lw w1, SHADE_LOOPS(pad)
    lw w2, LIGHT_COLORS(pad)
    beqz w1, .Lgroups
    lw w1, LOADED_LIGHT_COLORS(pad)
    load_controls GTE_LIGHT_DIRECTIONS, 5, SETUP_LIGHTS, w0
    # Most meshes have the same lights as the last.
    beq w2, w1, .Lgroups
    sw w2, LOADED_LIGHT_COLORS(pad)
    load_controls GTE_AMBIENT, 8, 0, w2
    b .Lgroups
    nop
    end_code draw_cells
