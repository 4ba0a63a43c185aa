# The registers that all the loops share, and how they are entered and left. A file that has
# other use for one gives it a second name, by its number.

.set tmp, $1
.set area, $2       # Twice the first triangle's area on the screen; positive from the front.
.set slot, $3       # A face's depth, and then the address of its entry in the ordering table.
.set face, $4       # Just past the face in hand, where the next one starts.
.set last, $5       # The end of the batch.
.set pad, $6        # The scratchpad.
.set next, $7       # The next face's corners.
.set va, $8         # The four corners: addresses in the scratchpad.
.set vb, $9
.set vc, $10
.set vd, $11
.set w0, $12        # A value for each corner.
.set w1, $13
.set w2, $14
.set w3, $15
.set packet, $16    # The first free byte of packet memory.
.set mask, $17      # Turns a shifted word of corners into an address in the scratchpad.
.set stride, $18    # The size of a face.
.set table, $19
.set shift, $20     # From four times a depth to a slot.
.set shades, $21    # The cell's colours: in the scratchpad, or in the pack as they were baked.
.set flip, $22      # All ones for a mirrored mesh, whose fronts run anticlockwise.
.set drawn, $23     # Triangles.
.set word, $24      # The face's corners.
.set shade, $25     # The face's shades.
.set reach, $28     # Nearer than this, a face may need splitting. Zero if the batch is all in view.
.set head, $30      # What the face's slot has led to so far.

# Second names, for calls to and from Rust.
.set returned_value, $2
.set argument0, $4
.set argument1, $5

# The GTE's data registers, by their usual names.
.set gte_vxy0, $0
.set gte_vz0, $1
.set gte_vxy1, $2
.set gte_vz1, $3
.set gte_vxy2, $4
.set gte_vz2, $5
.set gte_rgbc, $6
.set gte_ir0, $8
.set gte_ir1, $9
.set gte_ir2, $10
.set gte_ir3, $11
.set gte_sxy0, $12
.set gte_sxy1, $13
.set gte_sxy2, $14
.set gte_sz1, $17
.set gte_sz2, $18
.set gte_sz3, $19
.set gte_rgb0, $20
.set gte_rgb1, $21
.set gte_rgb2, $22
.set gte_mac0, $24
.set gte_mac1, $25
.set gte_mac2, $26
.set gte_mac3, $27
.set gte_lzcs, $30
.set gte_lzcr, $31

# The first of each group of its control registers.
.set GTE_ROTATION, 0
.set GTE_TRANSLATION, 5
.set GTE_LIGHT_DIRECTIONS, 8
.set GTE_AMBIENT, 13
.set GTE_LIGHT_COLORS, 16
.set GTE_FAR_COLOR, 21

.equ FRAME_BYTES, 48

.macro begin_code name, section
    .section .text.\section, "ax", @progbits
    .balign 4
    .globl \name
    .type \name, @function
\name:
.endm

.macro end_code name
    .size \name, . - \name
.endm

.macro each_saved operation
    .irp number, 0, 1, 2, 3, 4, 5, 6, 7
    \operation $s\number, 4 * \number($sp)
    .endr
    \operation $gp, 32($sp)
    \operation $fp, 36($sp)
.endm

# The assembler lacks this instruction, and cannot compute with a register, so it needs the numbers.
.set .Lnumber_of_tmp, 1
.set .Lnumber_of_va, 8
.set .Lnumber_of_vb, 9
.set .Lnumber_of_w0, 12
.set .Lnumber_of_w1, 13
.set .Lnumber_of_w2, 14
.set .Lnumber_of_w3, 15
.set .Lnumber_of_x, 12
.set .Lnumber_of_y, 13
.set .Lnumber_of_z, 14
.macro ctc2 register, control
    .word 0x48C00000 | .Lnumber_of_\register << 16 | (\control) << 11
.endm

# Loads `count` of the GTE's control registers. Each move is free while the next load arrives.
.macro load_controls first, count, offset, base
    lw va, \offset(\base)
    .set index, 1
    .rept \count - 1
    .if index & 1
    lw vb, \offset + 4 * index(\base)
    ctc2 va, (\first+index-1)
    .else
    lw va, \offset + 4 * index(\base)
    ctc2 vb, (\first+index-1)
    .endif
    .set index, index + 1
    .endr
    .if index & 1
    move tmp, $zero
    ctc2 va, (\first+index-1)
    .else
    move tmp, $zero
    ctc2 vb, (\first+index-1)
    .endif
.endm

# Copies the `MeshState` that `w3` points at into the scratchpad.
.macro load_mesh_state
    move w1, pad
    addiu w2, w3, MESH_STATE_BYTES
8:  lw va, 0(w3)
    lw vb, 4(w3)
    addiu w3, w3, 8
    addiu w1, w1, 8
    sw va, MESH_STATE - 8(w1)
    bne w3, w2, 8b
    sw vb, MESH_STATE - 4(w1)
    lw shift, DEPTH_SHIFT(pad)
.endm

# One less than the magnitude of a negative number, which is near enough.
.macro magnitude value
    sra tmp, \value, 31
    xor \value, \value, tmp
.endm

# `enter` is called with the return address in `tmp`, and `leave` is jumped to with
# `returned_value` set.
    begin_code enter_loops, hot.80
    addiu $sp, $sp, -FRAME_BYTES
    each_saved sw
    sw tmp, 40($sp)
    lw packet, PACKETS(pad)
    lw table, TABLE(pad)
    lw drawn, DRAWN(pad)
    lw shift, DEPTH_SHIFT(pad)
    jr $ra
    addiu mask, pad, 0xFC
    end_code enter_loops

    begin_code leave_loops, hot.81
    lw $ra, 40($sp)
    sw packet, PACKETS(pad)
    sw drawn, DRAWN(pad)
    each_saved lw
    jr $ra
    addiu $sp, $sp, FRAME_BYTES
    end_code leave_loops
