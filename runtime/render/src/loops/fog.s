# The writers for faces in fog. Each works out the faded colours, and goes on in `packets.s`.
#
# The GPU can only multiply a texture, so in fog that is not black the texture fades to black and a
# second face, the haze, adds the fog's colour.

.set is_small, $2
.set writer, $24

# Leaves each corner's fog in `w0` to `w3`. Skips a face that the fog hides, and goes to `clear`
# with one that it does not touch.
.macro read_fog clear
    each_corner lhu, FOG
    or tmp, w0, w1
    or tmp, tmp, w2
    or tmp, tmp, w3
    beqz tmp, \clear
    and tmp, w0, w1
    lw word, HIDING_FOG(pad)
    and tmp, tmp, w2
    and tmp, tmp, w3
    beq tmp, word, .Lskip
    sltiu is_small, area, FLAT_AREA_IN_FOG
.endm

# The fog at the middle of the edge that a quad's triangles share, in `w3`.
.macro middle_fog
    addu w3, w1, w2
    srl w3, w3, 1
.endm

# Replaces `fog` with the colour in `area`, faded. Leaves there the colour of the corner `after`.
.macro fade_corner fog, after
    mtc2 area, $6
    mtc2 \fog, $8
    srl tmp, shade, 6 * \after - 2
    andi tmp, tmp, 0xFC
    .word DPCS
    addu tmp, tmp, shades
    lw area, 0(tmp)
    mfc2 \fog, $22
.endm

# Turns fog into the address of the haze's colour. `tmp` holds the first's.
.macro haze_address register, fog
    srl \register, \fog, 2
    addu \register, \register, tmp
.endm

# As `finish_packet`, but the face's own packet is still to come.
.macro finish_haze command, bytes, step
    lui tmp, \bytes << 6
    beq vc, vd, 9f
    li word, \command
    lui tmp, (\bytes + \step) << 6
    li word, \command | QUAD
9:  addu head, head, tmp
    sw head, 0(packet)
    sb word, 7(packet)
    move head, packet
    srl tmp, tmp, 22
    addiu packet, packet, 4
    addu packet, packet, tmp
.endm

    begin_code write_plain_in_fog, hot.34
    read_fog write_plain
    bnez is_small, 1f
    lui writer, %hi(.Lplain_smooth)
    j .Lfade_corners
    addiu writer, writer, %lo(.Lplain_smooth)
1:  lui writer, %hi(.Lplain_flat)
    middle_fog
    j .Lfade_middle
    addiu writer, writer, %lo(.Lplain_flat)
    end_code write_plain_in_fog

    begin_code write_textured_in_fog, hot.34
    read_fog write_textured
    beqz is_small, .Lfade_textured_corners
    nop
    middle_fog
.Lfade_textured_middle:
    lui writer, %hi(.Ltextured_flat)
    addiu writer, writer, %lo(.Ltextured_flat)
.Lfade_middle:
    mtc2 w3, $8
    middle_color
    mtc2 w0, $6
    nop
    nop
    .word DPCS
    mfc2 w0, $22
    jr writer
    nop

.Lfade_textured_corners:
    lui writer, %hi(.Ltextured_smooth)
    addiu writer, writer, %lo(.Ltextured_smooth)
.Lfade_corners:
    shade_address area, 0
    lw area, 0(area)
    nop
    fade_corner w0, 1
    fade_corner w1, 2
    fade_corner w2, 3
    beq vc, vd, 1f
    mtc2 area, $6
    mtc2 w3, $8
    nop
    nop
    .word DPCS
    mfc2 w3, $22
1:  jr writer
    nop
    end_code write_textured_in_fog

    begin_code write_hazed, hot.35
    read_fog write_textured
    unfold
    lw tmp, HAZE(pad)
    bnez is_small, 1f
    lw word, SCREEN(vd)
    store_screen 8, 8
    sw word, 32(packet)
    .set index, 0
    .irp fog, w0, w1, w2, w3
    haze_address word, \fog
    lw area, 0(word)
    nop
    sw area, 4 + 8 * index(packet)
    .set index, index + 1
    .endr
    finish_haze POLYGON|GOURAUD|BLENDED, 24, 8
    j .Lfade_textured_corners
    nop

1:  middle_fog
    andi w3, w3, FULL_FOG
    haze_address w0, w3
    lw w0, 0(w0)
    store_screen 8, 4
    sw word, 20(packet)
    sw w0, 4(packet)
    finish_haze POLYGON|BLENDED, 16, 4
    j .Lfade_textured_middle
    nop
    end_code write_hazed

# The haze has the texture's holes: it is the same face, in the material's silhouette.
    begin_code write_shaped_haze, hot.01
    read_fog write_textured
    unfold
    addiu $sp, $sp, -32
    sw $31, 16($sp)
    sw face, 20($sp)
    sw va, 24($sp)
    sw shade, 28($sp)
    lw tmp, MATERIAL(pad)
    lhu area, UV_PALETTE(face)
    lw word, SILHOUETTE(tmp)
    lw shade, UV_REST(face)
    or word, word, area
    sw word, 16 + UV_PALETTE($sp)
    lw word, UV_PAGE(face)
    sw shade, 16 + UV_REST($sp)
    lui tmp, BLEND_MASK
    or word, word, tmp
    lui tmp, BLEND_MASK ^ BLEND_ADD
    xor word, word, tmp
    lw tmp, HAZE(pad)
    sw word, 16 + UV_PAGE($sp)
    .irp fog, w0, w1, w2, w3
    haze_address \fog, \fog
    lw \fog, 0(\fog)
    .endr
    jal .Ltextured_smooth
    addiu face, $sp, 16
    ori tmp, tmp, BLENDED
    sb tmp, 7(va)
    move head, va
    lw va, 24($sp)
    lw $31, 16($sp)
    lw face, 20($sp)
    lw shade, 28($sp)
    addiu $sp, $sp, 32
    # The face counts once.
    xor tmp, vc, vd
    sltu tmp, $0, tmp
    subu drawn, drawn, tmp
    each_corner lhu, FOG
    j .Lfade_textured_corners
    addiu drawn, drawn, -1
    end_code write_shaped_haze
