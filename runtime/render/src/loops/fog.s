# The writers for faces in fog. They look each depth up in the fog's table, whose entries have the
# fog's strength in their top byte and the haze's colour below it.
#
# The GPU can only multiply a texture, so in fog that is not black the texture fades to black and a
# second face, the haze, adds the fog's colour.

# Turns a depth, once it is shifted left by `bits`, into the address of its entry. `area` holds the
# shift down.
.macro fog_address depth, bits, fog_table
    sll \depth, \depth, \bits
    srlv \depth, \depth, area
    sltiu tmp, \depth, FOG_TABLE_BYTES
    addiu tmp, tmp, -1
    or \depth, \depth, tmp
    andi \depth, \depth, FOG_TABLE_BYTES - 4
    addu \depth, \depth, \fog_table
.endm

# Goes to `large` with a face that needs a colour for each corner, and to `clear` with one that the
# fog does not touch, and skips one that it hides. Otherwise leaves in `w3` the entry of the middle
# of the edge that a quad's triangles share, and in `w1` the address of its colour.
# It ends with a branch.
.macro middle_fog large, clear
    sltiu tmp, area, FLAT_AREA_IN_FOG
    beqz tmp, \large
    lw area, FOG_SHIFT(pad)
    addu w3, w1, w2
    lw w0, FOG_TABLE(pad)
    fog_address w3, FOG_DEPTH_BITS-1, w0
    lw w0, HIDING_FOG(pad)
    lw w3, 0(w3)
    shade_address w1, 1
    beqz w3, \clear
    sltu tmp, w0, w3
    bnez tmp, .Lskip
.endm

# The same for a large face. This turns its four depths into entries, and the next does the rest.
.macro corner_fog
    sw word, FLATNESS(pad)
    lw word, FOG_TABLE(pad)
    .irp corner, w0, w1, w2, w3
    fog_address \corner, FOG_DEPTH_BITS, word
    lw \corner, 0(\corner)
    .endr
.endm

.macro check_corner_fog clear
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

# Writes a small face's corners, `step` bytes apart, and leaves the GTE at work on its colour.
.macro fade_middle step, textured
    lw area, SCREEN(vd)
    lw w1, 0(w1)
    srl w3, w3, 20
    mtc2 w3, gte_ir0
    mtc2 w1, gte_rgbc
    store_screen 8, \step
    .word DPCS
    .if \textured
    lw w3, UV_REST(face)
    .endif
    sw packet, 0(slot)
    sw area, 8 + 3 * \step(packet)
.endm

# Starts the GTE on the colour in `area`, and fetches that of the corner `after` in its place.
.macro fade_corner fog, after
    srl \fog, \fog, 20
    mtc2 \fog, gte_ir0
    mtc2 area, gte_rgbc
    srl tmp, shade, 6 * \after - 2
    andi tmp, tmp, 0xFC
    .word DPCS
    addu tmp, tmp, shades
    lw area, 0(tmp)
.endm

# Leaves the GTE at work on the last corner's colour.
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
    swc2 gte_rgb2, 4(packet)
    fade_corner w1, 2
    .if \textured
    lw w1, UV_PAGE(face)
    .endif
    swc2 gte_rgb2, 4 + \step(packet)
    fade_corner w2, 3
    swc2 gte_rgb2, 4 + 2 * \step(packet)
    srl w3, w3, 20
    mtc2 w3, gte_ir0
    mtc2 area, gte_rgbc
    sw packet, 0(slot)
    nop
    .word DPCS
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

    begin_code write_plain_in_fog, hot.54
    middle_fog 1f, write_plain
    nop
    fade_middle 4, 0
    swc2 gte_rgb2, 4(packet)
    finish_packet POLYGON, 16, 4
1:  corner_fog
    check_corner_fog write_plain
    fade_corners 8, 0
    swc2 gte_rgb2, 28(packet)
    finish_packet POLYGON|GOURAUD, 24, 8
    end_code write_plain_in_fog

# For a face that gets no haze whatever the fog's colour.
    begin_code write_faded, hot.70
    middle_fog 1f, write_textured
    nop
    j .Lfaded_flat
    nop
1:  corner_fog
    check_corner_fog write_textured
    j .Lfaded_smooth
    nop
    end_code write_faded

    begin_code write_hazed, hot.19
    middle_fog .Lhazed_smooth, write_textured
    sll tmp, w3, 8
    beqz tmp, .Lfaded_flat
    lw word, SCREEN(vd)
    unfold
    store_screen 8, 4
    sw word, 20(packet)
    sw w3, 4(packet)
    finish_haze POLYGON|BLENDED, 16, 4
.Lfaded_flat:
    fade_middle 8, 1
    j .Ltextured_flat
    swc2 gte_rgb2, 4(packet)

.Lhazed_smooth:  # Most faces lie within the table, and their first corner shows that they are in fog.
    sw word, FLATNESS(pad)
    lw word, FOG_TABLE(pad)
    move tmp, $zero
    .irp corner, w0, w1, w2, w3
    sll \corner, \corner, FOG_DEPTH_BITS
    srlv \corner, \corner, area
    or tmp, tmp, \corner
    andi \corner, \corner, FOG_TABLE_BYTES - 4
    addu \corner, \corner, word
    lw \corner, 0(\corner)
    .endr
    sltiu tmp, tmp, FOG_TABLE_BYTES
    beqz tmp, .Lpast_fog_table
    srl tmp, w0, 24
    addiu tmp, tmp, -1
    sltiu tmp, tmp, OPAQUE_FOG - 1
    bnez tmp, 1f
    sll tmp, w0, 8
.Lcheck_corner_fog:
    check_corner_fog write_textured
    or tmp, w0, w1
    or tmp, tmp, w2
    or tmp, tmp, w3
    sll tmp, tmp, 8
1:  beqz tmp, .Lfaded_smooth
    lw word, SCREEN(vd)
    unfold
    store_screen 8, 8
    sw word, 32(packet)
    sw w0, 4(packet)
    sw w1, 12(packet)
    sw w2, 20(packet)
    sw w3, 28(packet)
    finish_haze POLYGON|GOURAUD|BLENDED, 24, 8
.Lfaded_smooth:
    fade_corners 12, 1
    lw w2, UV_REST(face)
    sw w0, 12(packet)
    sw w1, 24(packet)
    swc2 gte_rgb2, 40(packet)
    sw w2, 36(packet)
    srl w2, w2, 16
    sw w2, 48(packet)
    finish_packet POLYGON|GOURAUD|TEXTURE, 36, 12
    end_code write_hazed

    begin_code clamp_corner_fog, hot.69
.Lpast_fog_table:
    each_corner lhu, DEPTH
    lw word, FLATNESS(pad)
    nop
    corner_fog
    j .Lcheck_corner_fog
    nop
    end_code clamp_corner_fog

# The haze has the texture's holes: it is the same face, in the material's silhouette.
    begin_code write_shaped_haze, hot.71
    lw area, FOG_SHIFT(pad)
    corner_fog
    check_corner_fog write_textured
    unfold
    lw word, SCREEN(vd)
    store_screen 8, 12
    sw word, 44(packet)
    sw w0, 4(packet)
    sw w1, 16(packet)
    sw w2, 28(packet)
    sw w3, 40(packet)
    lw tmp, MATERIAL(pad)
    lhu area, UV_PALETTE(face)
    lw word, SILHOUETTE(tmp)
    lw tmp, UV_REST(face)
    or word, word, area
    sw word, 12(packet)
    lw word, UV_PAGE(face)
    sw tmp, 36(packet)
    srl tmp, tmp, 16
    sw tmp, 48(packet)
    lui tmp, BLEND_MASK
    or word, word, tmp
    lui tmp, BLEND_MASK ^ BLEND_ADD
    xor word, word, tmp
    sw word, 24(packet)
    finish_haze POLYGON|GOURAUD|TEXTURE|BLENDED, 36, 12
    j .Lfaded_smooth
    nop
    end_code write_shaped_haze
