# Writing a face's packet. The GTE holds the screen positions of its first three corners.
#
# Each writer links its packet before `head`, and returns with its address in `va` and its
# command in `tmp`. Whatever is to be drawn after it, such as haze, is therefore written first.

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

    begin_code write_textured, hot.21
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

    begin_code write_plain, hot.51
    beqz word, 1f
    shade_address w1, 1
    corner_colors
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
    lw area, SCREEN(vd)
    store_screen 8, 4
    sw w0, 4(packet)
    sw area, 20(packet)
    sw packet, 0(slot)
    finish_packet POLYGON, 16, 4
    end_code write_plain

# Where a quad folds over on the screen, its turned half would blend a second time, so it goes.
.macro unfold
    beq vc, vd, 9f
    nop
    lwc2 $12, SCREEN(vd)
    nop
    nop
    .word NCLIP
    mfc2 tmp, $24
    lwc2 $12, SCREEN(va)
    xor tmp, tmp, flip
    bltz tmp, 9f
    nop
    move vd, vc
9:
.endm

# For a material that is translucent or has a texture window. Its own writer makes the packet, and
# the commands that it needs before and after go in nodes of their own.
    begin_code write_with_effect, hot.43
    sw $31, EFFECT_RETURN(pad)
    lw $31, MATERIAL(pad)
    sw face, EFFECT_FACE(pad)
    sw packet, EFFECT_PACKET(pad)
    lw tmp, SUFFIX($31)
    sw area, EFFECT_BLEND(pad)
    beqz tmp, 1f
    sw tmp, 4(packet)
    lui tmp, 1 << 8
    addu head, head, tmp
    sw head, 0(packet)
    move head, packet
    addiu packet, packet, 8
1:  lw area, UV_OFFSET($31)
    lw $31, TRANSLUCENT($31)
    bnez area, 5f
    nop
2:  lw area, EFFECT_BLEND(pad)
    beqz $31, 3f
    sw $31, EFFECT_BLEND(pad)
    unfold
3:  lw tmp, MATERIAL_IN_FOG(pad)
    nop
    lw tmp, WRITERS(tmp)
    nop
    jalr tmp
    nop
    lw w3, MATERIAL(pad)
    lw $31, EFFECT_RETURN(pad)
    lw w1, EFFECT_BLEND(pad)
    beqz va, 4f
    lw face, EFFECT_FACE(pad)
    lw w0, PREFIX(w3)
    or tmp, tmp, w1
    sb tmp, 7(va)
    lui tmp, 1 << 8
    addu tmp, tmp, va
    sw tmp, 0(packet)
    sw w0, 4(packet)
    sw packet, 0(slot)
    jr $31
    addiu packet, packet, 8
4:  lw packet, EFFECT_PACKET(pad)
    jr $31
    nop

5:  # The writer reads a scrolled copy of the texels. No sum carries out of its byte.
    lw tmp, UV_REST(face)
    nop
    addu tmp, tmp, area
    sw tmp, EFFECT_TEXELS + UV_REST - UV_PALETTE(pad)
    lw tmp, UV_PAGE(face)
    andi area, area, 0xFFFF
    addu tmp, tmp, area
    sw tmp, EFFECT_TEXELS + UV_PAGE - UV_PALETTE(pad)
    lw tmp, UV_PALETTE(face)
    addiu face, pad, EFFECT_TEXELS - UV_PALETTE
    addu tmp, tmp, area
    b 2b
    sw tmp, UV_PALETTE(face)
    end_code write_with_effect
