# The loops that fill the scratchpad with one group's positions and colours. Each fetches its next
# input from RAM while the GTE works, and so reads one record past the end. The few instructions
# after a load from RAM are free if they do not need it, so the loads are spread out.

.set source, $4
.set place, $18         # Where the next position goes.
.set place_end, $3      # Where this loop's output ends, whether positions or colours.
.set color, $28         # Where the next colour goes.
.set xy0, $8
.set xy1, $9
.set xy2, $10
.set z01, $11
.set z1, $12
.set z2, $13
.set offset_xy, $2
.set offset_z, $7

# With its sign bit flipped X is unsigned, so no carry crosses into Y.
.macro shift_xy shifted, xy
    .if \shifted
    xori \xy, \xy, 0x8000
    addu \xy, \xy, offset_xy
    xori \xy, \xy, 0x8000
    .endif
.endm

.macro shift_z shifted, z
    .if \shifted
    addu \z, \z, offset_z
    .endif
.endm

.macro store_projected
    swc2 gte_sxy0, SCREEN - 12(place)
    swc2 gte_sxy1, SCREEN - 8(place)
    swc2 gte_sxy2, SCREEN - 4(place)
    swc2 gte_sz1, DEPTH - 12(place)
    swc2 gte_sz2, DEPTH - 8(place)
    swc2 gte_sz3, DEPTH - 4(place)
.endm

# Leaves `source` after the last triple.
.macro project_loop name, section, shifted
    begin_code \name, hot.\section
    .if \shifted
    lw offset_xy, OFFSET_XY(pad)
    lw offset_z, OFFSET_Z(pad)
    .endif
    lw z01, 12(source)
    lw xy0, 0(source)
    lw xy1, 4(source)
    lw xy2, 8(source)
    lw z2, 16(source)
    shift_xy \shifted, xy0
    b 2f
    srl z1, z01, 16

1:  .word RTPT
    lw z01, 12(source)
    lw xy0, 0(source)
    lw xy1, 4(source)
    shift_xy \shifted, xy0
    lw xy2, 8(source)
    store_projected
    lw z2, 16(source)
    srl z1, z01, 16
2:  shift_xy \shifted, xy1
    mtc2 xy0, gte_vxy0
    mtc2 xy1, gte_vxy1
    shift_xy \shifted, xy2
    shift_z \shifted, z01
    shift_z \shifted, z1
    mtc2 z01, gte_vz0
    mtc2 z1, gte_vz1
    mtc2 xy2, gte_vxy2
    sltu tmp, place, place_end
    addiu place, place, 12
    shift_z \shifted, z2
    mtc2 z2, gte_vz2
    bnez tmp, 1b
    addiu source, source, 20
    jr $ra
    addiu source, source, -20
    end_code \name
.endm

project_loop project, 41, 0
project_loop project_shifted, 42, 1

# Each of the rest reads from `shades`, and leaves it after the last that it has used.

.set normal_xy0, $8
.set color_z0, $9
.set normal_xy1, $10
.set color_z1, $11
.set normal_xy2, $12
.set color_z2, $13
.set odd_end, $15

.macro load_three_shades
    lw normal_xy0, 0(shades)
    lw color_z0, 4(shades)
    lw normal_xy1, 8(shades)
    lw color_z1, 12(shades)
    lw normal_xy2, 16(shades)
    lw color_z2, 20(shades)
.endm

# Three shades of one colour at a time.
    begin_code light_threes, hot.50
    load_three_shades
1:  mtc2 color_z0, gte_rgbc
    sra color_z0, color_z0, 19
    sra color_z1, color_z1, 19
    mtc2 normal_xy0, gte_vxy0
    mtc2 color_z0, gte_vz0
    mtc2 normal_xy1, gte_vxy1
    sra color_z2, color_z2, 19
    mtc2 color_z1, gte_vz1
    mtc2 normal_xy2, gte_vxy2
    mtc2 color_z2, gte_vz2
    addiu shades, shades, 24
    addiu color, color, 12
    .word NCCT
    load_three_shades
    swc2 gte_rgb0, COLORS - 12(color)
    swc2 gte_rgb1, COLORS - 8(color)
    bne color, place_end, 1b
    swc2 gte_rgb2, COLORS - 4(color)
    jr $ra
    nop
    end_code light_threes

    begin_code light_each, hot.50
    lw color_z0, 4(shades)
    lw normal_xy0, 0(shades)
    sra w2, color_z0, 19
    mtc2 color_z0, gte_rgbc
    mtc2 w2, gte_vz0
    mtc2 normal_xy0, gte_vxy0
    addiu odd_end, place_end, 4
    nop
    # Two at a time, so that each has only one pointer to advance and takes no longer than the GTE.
1:  .word NCCS
    addiu color, color, 8
    lw color_z0, 12(shades)
    lw normal_xy0, 8(shades)
    sra w2, color_z0, 19
    mtc2 normal_xy0, gte_vxy0
    mtc2 w2, gte_vz0
    mtc2 color_z0, gte_rgbc
    beq color, odd_end, 2f
    swc2 gte_rgb2, COLORS - 8(color)
    .word NCCS
    addiu shades, shades, 16
    lw color_z0, 4(shades)
    lw normal_xy0, 0(shades)
    sra w2, color_z0, 19
    mtc2 normal_xy0, gte_vxy0
    mtc2 w2, gte_vz0
    mtc2 color_z0, gte_rgbc
    bne color, place_end, 1b
    swc2 gte_rgb2, COLORS - 4(color)
    jr $ra
    nop
2:  move color, place_end
    jr $ra
    addiu shades, shades, 8
    end_code light_each

.set glows, $2
.set glow, $10
.set ambient_red, $5
.set ambient_green, $7
.set ambient_blue, $30

# As `light_each`, with baked light for each shade that adds to the ambient light. Only a rigid
# mesh has it, so the group is the whole cell.
    begin_code light_with_glow, hot.60
    lw tmp, LIGHT_COLORS(pad)
    lw glows, CELL_HEAD(pad)
    lw w0, GLOWS(pad)
    lw ambient_red, AMBIENT(tmp)
    srl glows, glows, 8
    sll glows, glows, 2
    addu glows, glows, w0
    sw $zero, LOADED_LIGHT_COLORS(pad)
    lw ambient_green, AMBIENT + 4(tmp)
    lw ambient_blue, AMBIENT + 8(tmp)
    b 2f
    nop
1:  .word NCCS
2:  lw glow, 0(glows)
    lw color_z0, 4(shades)
    sll w0, glow, 5
    andi w0, w0, 0x1FE0
    addu w0, w0, ambient_red
    srl w1, glow, 3
    andi w1, w1, 0x1FE0
    addu w1, w1, ambient_green
    lw normal_xy0, 0(shades)
    srl w2, glow, 11
    andi w2, w2, 0x1FE0
    addu w2, w2, ambient_blue
    sra w3, color_z0, 19
    ctc2 w0, GTE_AMBIENT
    ctc2 w1, GTE_AMBIENT+1
    ctc2 w2, GTE_AMBIENT+2
    mtc2 normal_xy0, gte_vxy0
    mtc2 w3, gte_vz0
    mtc2 color_z0, gte_rgbc
    # The first time round this lands on the last depth, which no rigid cell uses.
    swc2 gte_rgb2, COLORS - 4(color)
    addiu glows, glows, 4
    addiu shades, shades, 8
    bne color, place_end, 1b
    addiu color, color, 4
    jr $ra
    nop
    end_code light_with_glow

# Multiplies baked colours by the factors that stand in place of the ambient light.
    begin_code tint_each, hot.61
    lw tmp, LIGHT_COLORS(pad)
    mtc2 $zero, gte_ir0
    lw w0, AMBIENT(tmp)
    lw w1, AMBIENT + 4(tmp)
    lw w2, AMBIENT + 8(tmp)
1:  lwc2 gte_rgbc, 0(shades)
    mtc2 w0, gte_ir1
    mtc2 w1, gte_ir2
    mtc2 w2, gte_ir3
    addiu shades, shades, 4
    addiu color, color, 4
    .word DCPL
    bne color, place_end, 1b
    swc2 gte_rgb2, COLORS - 4(color)
    jr $ra
    nop
    end_code tint_each

.set way_back, $25
.set darkness, $8

# Runs the mesh's own loop, and then takes each colour towards the brightest: its negative is
# multiplied by the headroom. `w0` says whether the group is in threes, and `$24` is the group.
    begin_code brighten_each, brighten
    lw tmp, LIGHT_COLORS(pad)
    move way_back, $ra
    lw w1, OWN_SHADE_LOOPS(tmp)
    nop
    addu w1, w1, w0
    lw w1, 0(w1)
    nop
    jalr w1
    nop
    lw tmp, LIGHT_COLORS(pad)
    mtc2 $zero, gte_ir0
    lhu w0, HEADROOM(tmp)
    lhu w1, HEADROOM + 2(tmp)
    lhu w2, HEADROOM + 4(tmp)
    srl w3, $24, GROUP_SHADES
    andi w3, w3, 0xFF
    subu w3, place_end, w3
1:  lw darkness, COLORS(w3)
    mtc2 w0, gte_ir1
    nor darkness, darkness, $zero
    mtc2 darkness, gte_rgbc
    mtc2 w1, gte_ir2
    mtc2 w2, gte_ir3
    addiu w3, w3, 4
    nop
    .word DCPL
    mfc2 darkness, gte_rgb2
    nop
    nor darkness, darkness, $zero
    bne w3, place_end, 1b
    sw darkness, COLORS - 4(w3)
    jr way_back
    nop
    end_code brighten_each

# Each pair is indexed by whether a group is in threes.
.section .rodata.vertex_loops, "a"
.balign 4
.macro loop_pair name, without, with
    .globl \name
\name:
    .word \without, \with
.endm
loop_pair LIGHT, light_each, light_threes
loop_pair LIGHT_WITH_GLOW, light_with_glow, light_with_glow
loop_pair TINT, tint_each, tint_each
# A section of its own, so that it is linked only where it is used.
.section .rodata.brighten, "a"
.balign 4
loop_pair BRIGHTEN, brighten_each, brighten_each
