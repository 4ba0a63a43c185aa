# Writing a face's packet. The GTE holds the screen positions of its first three corners.
#
# Each writer links its packet before `head`, leaves its address in `va` and its tag in `head`,
# and returns. Whatever is to be drawn after it, such as haze, is therefore written first.

.equ POLYGON, 0x20
.equ GOURAUD, 0x10
.equ QUAD, 0x08
.equ TEXTURE, 0x04
.equ BLENDED, 0x02
# A face's words, from its end.
.equ UV_PALETTE, -16
.equ UV_PAGE, -12
.equ UV_REST, -8

.macro shade_address register, corner
    .if \corner
    srl \register, shade, 6 * \corner - 2
    .else
    sll \register, shade, 2
    .endif
    andi \register, \register, 0xFC
    addu \register, \register, shades
.endm

.macro store_screen at, step
    swc2 $12, \at(packet)
    swc2 $13, \at + \step(packet)
    swc2 $14, \at + 2 * \step(packet)
.endm

# A triangle's packet has `bytes` after its tag, and a quad's `step` more. The fourth corner is
# written either way.
.macro finish_packet command, bytes, step
    beq vc, vd, 9f
    move va, packet
    lui tmp, (\bytes + \step) << 6
    addu head, head, tmp
    sw head, 0(packet)
    li tmp, \command | QUAD
    sb tmp, 7(packet)
    addiu drawn, drawn, 2
    jr $31
    addiu packet, packet, 4 + \bytes + \step
9:  lui tmp, \bytes << 6
    addu head, head, tmp
    sw head, 0(packet)
    li tmp, \command
    sb tmp, 7(packet)
    addiu drawn, drawn, 1
    jr $31
    addiu packet, packet, 4 + \bytes
.endm

# Leaves in `w0` the colour of the middle of the edge that a quad's triangles share.
.macro middle_color
    shade_address w1, 1
    lw w1, 0(w1)
    shade_address w2, 2
    li tmp, 0xFEFEFE
    lw w2, 0(w2)
    and w1, w1, tmp
    and w2, w2, tmp
    addu w0, w1, w2
    srl w0, w0, 1
.endm

# Enters after the address of the second corner's colour is in `w1`.
.macro corner_colors
    lw w1, 0(w1)
    shade_address w2, 2
    shade_address w0, 0
    lw w2, 0(w2)
    shade_address w3, 3
    lw w0, 0(w0)
    lw w3, 0(w3)
.endm

    begin_code write_textured, hot.32
    beqz word, 1f
    shade_address w1, 1
    corner_colors
.Ltextured_smooth:
    lw area, SCREEN(vd)
    lw tmp, UV_PALETTE(face)
    store_screen 8, 12
    sw w0, 4(packet)
    sw w1, 16(packet)
    sw w2, 28(packet)
    lw shade, UV_REST(face)
    sw tmp, 12(packet)
    sw w3, 40(packet)
    sw area, 44(packet)
    sw packet, 0(slot)
    lw word, UV_PAGE(face)
    sw shade, 36(packet)
    srl shade, shade, 16
    sw shade, 48(packet)
    sw word, 24(packet)
    finish_packet POLYGON|GOURAUD|TEXTURE, 36, 12

1:  middle_color
.Ltextured_flat:
    lw area, SCREEN(vd)
    lw tmp, UV_PALETTE(face)
    store_screen 8, 8
    sw w0, 4(packet)
    sw area, 32(packet)
    sw packet, 0(slot)
    lw shade, UV_REST(face)
    lw word, UV_PAGE(face)
    sw tmp, 12(packet)
    sw shade, 28(packet)
    srl shade, shade, 16
    sw shade, 36(packet)
    sw word, 20(packet)
    finish_packet POLYGON|TEXTURE, 28, 8
    end_code write_textured

    begin_code write_plain, hot.33
    beqz word, 1f
    shade_address w1, 1
    corner_colors
.Lplain_smooth:
    store_screen 8, 8
    sw w0, 4(packet)
    sw w1, 12(packet)
    lw area, SCREEN(vd)
    sw w2, 20(packet)
    sw w3, 28(packet)
    sw area, 32(packet)
    sw packet, 0(slot)
    finish_packet POLYGON|GOURAUD, 24, 8

1:  middle_color
.Lplain_flat:
    lw area, SCREEN(vd)
    store_screen 8, 4
    sw w0, 4(packet)
    sw area, 20(packet)
    sw packet, 0(slot)
    finish_packet POLYGON, 16, 4
    end_code write_plain

# Leaves each corner's fog in `w0` to `w3`, and skips a face that the fog hides.
.macro read_fog
    each_corner lhu, FOG
    lw va_spare, HIDING_FOG(pad)
    and tmp, w0, w1
    and tmp, tmp, w2
    and tmp, tmp, w3
    beq tmp, va_spare, .Lskip
.endm

.macro mean_fog
    addu w3, w3, w0
    addu w3, w3, w1
    addu w3, w3, w2
    srl w3, w3, 2
.endm

# Where a quad folds over on the screen, its turned half would blend a second time.
.macro unfold
    beq vc, vd, 9f
    lwc2 $15, SCREEN(vd)
    nop
    nop
    .word NCLIP
    lwc2 $12, SCREEN(va)
    lwc2 $13, SCREEN(vb)
    mfc2 tmp, $24
    lwc2 $14, SCREEN(vc)
    xor tmp, tmp, flip
    bltz tmp, 8f
    nop
    b 8f
    move vd, vc
9:  lwc2 $12, SCREEN(va)
    lwc2 $13, SCREEN(vb)
    lwc2 $14, SCREEN(vc)
8:
.endm
