# Writing a face's packet. The GTE holds the screen positions of its first three corners.
#
# Each writer links its packet before `head`, and returns with its command in `tmp`, or
# with zero there if it has left the face out. Whatever is to be drawn after it, such as haze, is therefore written first.
# A face of one colour has that of its second corner, on the edge that a quad's triangles share.
#
# The six instructions after a load from RAM are nearly free, so the loads are spread among the rest.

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
    swc2 gte_sxy0, \at(packet)
    swc2 gte_sxy1, \at + \step(packet)
    swc2 gte_sxy2, \at + 2 * \step(packet)
.endm

# A triangle's packet has `bytes` after its tag, and a quad's `step` more. The fourth corner is
# written either way.
.macro finish_packet command, bytes, step
    beq vc, vd, 9f
    write_tag (\bytes+\step)
    write_command \command|QUAD
    addiu drawn, drawn, 2
    jr $ra
    addiu packet, packet, 4 + \bytes + \step
9:  write_tag \bytes
    write_command \command
    addiu drawn, drawn, 1
    jr $ra
    addiu packet, packet, 4 + \bytes
.endm

# Links a packet that has this many bytes after its tag.
.macro write_tag bytes
    lui tmp, \bytes << 6
    addu head, head, tmp
    sw head, 0(packet)
.endm

# It goes over the top byte of the first colour, and so after that.
.macro write_command command
    li tmp, \command
    sb tmp, 7(packet)
.endm

# Ends a textured packet of this many bytes in all, whose first texel word is in `w0`.
.macro finish_textured triangles, bytes, step
    lw w1, UV_PAGE(face)
    sw w0, 12(packet)
    addiu drawn, drawn, \triangles
    addiu packet, packet, \bytes
    jr $ra
    sw w1, 12 + \step - \bytes(packet)
.endm

    begin_code write_textured, hot.21
    beqz word, 2f
    shade_address w1, 1
    lw area, SCREEN(vd)
    lw w1, 0(w1)
    shade_address w2, 2
    shade_address w0, 0
    lw w2, 0(w2)
    shade_address w3, 3
    store_screen 8, 12
    lw w0, 0(w0)
    sw w1, 16(packet)
    sw area, 44(packet)
    beq vc, vd, 1f
    sw w2, 28(packet)
    lw w3, 0(w3)
    lw shade, UV_REST(face)
    sw w0, 4(packet)
    write_tag 48
    write_command POLYGON|GOURAUD|TEXTURE|QUAD
    lw w0, UV_PALETTE(face)
    sw packet, 0(slot)
    sw w3, 40(packet)
    sw shade, 36(packet)
    srl shade, shade, 16
    sw shade, 48(packet)
    finish_textured 2, 52, 12
1:  lw shade, UV_REST(face)
    sw w0, 4(packet)
    write_tag 36
    write_command POLYGON|GOURAUD|TEXTURE
    lw w0, UV_PALETTE(face)
    sw packet, 0(slot)
    sw shade, 36(packet)
    finish_textured 1, 40, 12

2:  andi w1, w1, 0xFC
    addu w1, w1, shades
    lw area, SCREEN(vd)
    lw w1, 0(w1)
    store_screen 8, 8
    sw area, 32(packet)
    sw packet, 0(slot)
    lw w3, UV_REST(face)
    sw w1, 4(packet)
.Ltextured_flat:  # `w3` holds its last texel word.
    beq vc, vd, 3f
    sw w3, 28(packet)
    lw w0, UV_PALETTE(face)
    write_tag 36
    srl w3, w3, 16
    sw w3, 36(packet)
    write_command POLYGON|TEXTURE|QUAD
    finish_textured 2, 40, 8
3:  lw w0, UV_PALETTE(face)
    write_tag 28
    write_command POLYGON|TEXTURE
    finish_textured 1, 32, 8
    end_code write_textured

    begin_code write_plain, hot.51
    beqz word, 1f
    shade_address w1, 1
    lw area, SCREEN(vd)
    lw w1, 0(w1)
    shade_address w2, 2
    shade_address w0, 0
    lw w2, 0(w2)
    shade_address w3, 3
    store_screen 8, 8
    lw w3, 0(w3)
    lw w0, 0(w0)
    sw w1, 12(packet)
    sw w2, 20(packet)
    sw area, 32(packet)
    sw packet, 0(slot)
    sw w3, 28(packet)
    sw w0, 4(packet)
    finish_packet POLYGON|GOURAUD, 24, 8

1:  andi w1, w1, 0xFC
    addu w1, w1, shades
    lw area, SCREEN(vd)
    lw w1, 0(w1)
    store_screen 8, 4
    sw area, 20(packet)
    sw packet, 0(slot)
    sw w1, 4(packet)
    finish_packet POLYGON, 16, 4
    end_code write_plain

# Where a quad folds over on the screen, its turned half would blend a second time, so it goes.
.macro unfold
    beq vc, vd, 9f
    nop
    lwc2 gte_sxy0, SCREEN(vd)
    nop
    nop
    .word NCLIP
    mfc2 tmp, gte_mac0
    lwc2 gte_sxy0, SCREEN(va)
    xor tmp, tmp, flip
    bltz tmp, 9f
    nop
    move vd, vc
9:
.endm

# For a material that is translucent or has a texture window. Its own writer makes the packet, and
# the commands that it needs before and after go in nodes of their own.
    begin_code write_with_effect, hot.53
    sw $ra, EFFECT_RETURN(pad)
    lw $ra, MATERIAL(pad)
    sw face, EFFECT_FACE(pad)
    sw packet, EFFECT_PACKET(pad)
    lw tmp, SUFFIX($ra)
    sw area, EFFECT_BLEND(pad)
    beqz tmp, 1f
    sw tmp, 4(packet)
    lui tmp, 1 << 8
    addu head, head, tmp
    sw head, 0(packet)
    move head, packet
    addiu packet, packet, 8
1:  lw area, UV_OFFSET($ra)
    lw $ra, TRANSLUCENT($ra)
    bnez area, 5f
    nop
2:  lw area, EFFECT_BLEND(pad)
    beqz $ra, 3f
    sw $ra, EFFECT_BLEND(pad)
    unfold
3:  lw tmp, MATERIAL_IN_FOG(pad)
    nop
    lw tmp, WRITERS(tmp)
    nop
    jalr tmp
    nop
    lw w3, MATERIAL(pad)
    lw $ra, EFFECT_RETURN(pad)
    lw w1, EFFECT_BLEND(pad)
    beqz tmp, 4f
    lw face, EFFECT_FACE(pad)
    lw va, 0(slot)
    lw w0, PREFIX(w3)
    or tmp, tmp, w1
    sb tmp, 7(va)
    lui tmp, 1 << 8
    addu tmp, tmp, va
    sw tmp, 0(packet)
    sw w0, 4(packet)
    sw packet, 0(slot)
    jr $ra
    addiu packet, packet, 8
4:  lw packet, EFFECT_PACKET(pad)
    jr $ra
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
