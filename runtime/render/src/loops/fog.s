# The writers for faces in fog. They look each depth up in the fog's table, whose entries have the
# fog's strength in their top byte and the haze's colour below it.
#
# The GPU can only multiply a texture, so in fog that is not black the texture fades to black and a
# second face, the haze, adds the fog's colour.

# Turns a depth, once it is shifted left by `bits`, into the address of its entry.
.macro fog_address depth, bits, fog_shift, fog_table
    sll \depth, \depth, \bits
    srlv \depth, \depth, \fog_shift
    sltiu tmp, \depth, FOG_TABLE_BYTES
    addiu tmp, tmp, -1
    or \depth, \depth, tmp
    andi \depth, \depth, FOG_TABLE_BYTES - 4
    addu \depth, \depth, \fog_table
.endm

# Goes to `large` with a face that needs a colour for each corner, and to `clear` with one that the
# fog does not touch, and skips one that it hides. Otherwise leaves in `w3` the entry of the middle
# of the edge that a quad's triangles share, and in `w1` and `w2` the addresses of its colours.
.macro middle_fog large, clear
    sltiu tmp, area, FLAT_AREA_IN_FOG
    beqz tmp, \large
    lw area, FOG_SHIFT(pad)
    lw w0, FOG_TABLE(pad)
    addu w3, w1, w2
    fog_address w3, FOG_DEPTH_BITS-1, area, w0
    lw w0, HIDING_FOG(pad)
    lw w3, 0(w3)
    shade_address w1, 1
    shade_address w2, 2
    beqz w3, \clear
    sltu tmp, w0, w3
    bnez tmp, .Lskip
    nop
.endm

# The same for a large face: turns the four depths into entries. `area` holds the shift.
.macro corner_fog clear
    sw word, FLATNESS(pad)
    lw word, FOG_TABLE(pad)
    .irp corner, w0, w1, w2, w3
    fog_address \corner, FOG_DEPTH_BITS, area, word
    lw \corner, 0(\corner)
    .endr
    lw word, FLATNESS(pad)
    or tmp, w0, w1
    or tmp, tmp, w2
    or tmp, tmp, w3
    beqz tmp, \clear
    and tmp, w0, w1
    lw area, HIDING_FOG(pad)
    and tmp, tmp, w2
    and tmp, tmp, w3
    sltu tmp, area, tmp
    bnez tmp, .Lskip
    nop
.endm

# Starts the GTE on the colour of a small face, whose packet has `step` bytes for each corner.
.macro fade_middle step
    lw w1, 0(w1)
    store_screen 8, \step
    srl w3, w3, 20
    mtc2 w3, $8
    lw w2, 0(w2)
    li tmp, 0xFEFEFE
    and w1, w1, tmp
    sw packet, 0(slot)
    and w2, w2, tmp
    addu w0, w1, w2
    srl w0, w0, 1
    mtc2 w0, $6
    lw area, SCREEN(vd)
    nop
    .word DPCS
    sw area, 8 + 3 * \step(packet)
.endm

# Starts the GTE on the colour in `area`, and fetches that of the corner `after` in its place.
.macro fade_corner fog, after
    srl \fog, \fog, 20
    mtc2 \fog, $8
    mtc2 area, $6
    srl tmp, shade, 6 * \after - 2
    andi tmp, tmp, 0xFC
    .word DPCS
    addu tmp, tmp, shades
    lw area, 0(tmp)
.endm

.macro fade_corners step, textured
    shade_address area, 0
    lw word, SCREEN(vd)
    lw area, 0(area)
    store_screen 8, \step
    sw word, 8 + 3 * \step(packet)
    fade_corner w0, 1
    .if \textured
    lw w0, UV_PALETTE(face)
    .endif
    swc2 $22, 4(packet)
    fade_corner w1, 2
    .if \textured
    sw w0, 12(packet)
    lw w0, UV_PAGE(face)
    .endif
    swc2 $22, 4 + \step(packet)
    fade_corner w2, 3
    .if \textured
    sw w0, 24(packet)
    lw w0, UV_REST(face)
    .endif
    swc2 $22, 4 + 2 * \step(packet)
    srl w3, w3, 20
    mtc2 w3, $8
    mtc2 area, $6
    sw packet, 0(slot)
    nop
    .word DPCS
    .if \textured
    sw w0, 36(packet)
    srl w0, w0, 16
    sw w0, 48(packet)
    .endif
    swc2 $22, 4 + 3 * \step(packet)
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
.endm

    begin_code write_plain_in_fog, hot.52
    middle_fog 1f, write_plain
    fade_middle 4
    swc2 $22, 4(packet)
    finish_packet POLYGON, 16, 4
1:  corner_fog write_plain
    fade_corners 8, 0
    finish_packet POLYGON|GOURAUD, 24, 8
    end_code write_plain_in_fog

    begin_code write_textured_in_fog, hot.70
    middle_fog 1f, write_textured
    j write_faded_flat
    nop
1:  corner_fog write_textured
    j write_faded_smooth
    nop
    end_code write_textured_in_fog

# Each of these two goes on into the code after it.
    begin_code write_hazed, hot.30
    middle_fog write_hazed_smooth, write_textured
    unfold
    lw word, SCREEN(vd)
    store_screen 8, 4
    sw word, 20(packet)
    sw w3, 4(packet)
    finish_haze POLYGON|BLENDED, 16, 4
    addu packet, packet, tmp
    end_code write_hazed

    begin_code write_faded_flat, hot.30
    fade_middle 8
    lw shade, UV_REST(face)
    lw w0, UV_PALETTE(face)
    sw shade, 28(packet)
    lw word, UV_PAGE(face)
    srl shade, shade, 16
    sw shade, 36(packet)
    sw w0, 12(packet)
    swc2 $22, 4(packet)
    sw word, 20(packet)
    finish_packet POLYGON|TEXTURE, 28, 8
    end_code write_faded_flat

    begin_code write_hazed_smooth, hot.31
    corner_fog write_textured
    unfold
    lw word, SCREEN(vd)
    store_screen 8, 8
    sw word, 32(packet)
    sw w0, 4(packet)
    sw w1, 12(packet)
    sw w2, 20(packet)
    sw w3, 28(packet)
    finish_haze POLYGON|GOURAUD|BLENDED, 24, 8
    addu packet, packet, tmp
    end_code write_hazed_smooth

    begin_code write_faded_smooth, hot.31
    fade_corners 12, 1
    finish_packet POLYGON|GOURAUD|TEXTURE, 36, 12
    end_code write_faded_smooth

# The haze has the texture's holes: it is the same face, in the material's silhouette.
    begin_code write_shaped_haze, hot.71
    lw area, FOG_SHIFT(pad)
    corner_fog write_textured
    unfold
    addiu $sp, $sp, -32
    sw $31, 12($sp)
    sw face, 16($sp)
    sw shade, 20($sp)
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
    sw word, 16 + UV_PAGE($sp)
    jal .Ltextured_smooth
    addiu face, $sp, 16
    ori tmp, tmp, BLENDED
    sb tmp, 7(va)
    move head, va
    lw $31, 12($sp)
    lw face, 16($sp)
    lw shade, 20($sp)
    addiu $sp, $sp, 32
    # The face counts once.
    xor tmp, vc, vd
    sltu tmp, $0, tmp
    subu drawn, drawn, tmp
    j write_faded_smooth
    addiu drawn, drawn, -1
    end_code write_shaped_haze
