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
    .irp register, 16, 17, 18, 19, 20, 21, 22, 23
    \operation $\register, 4 * (\register - 16)($sp)
    .endr
    \operation $28, 32($sp)
    \operation $30, 36($sp)
.endm

.macro ctc2 register, control
    .word 0x48C00000 | \register << 16 | (\control) << 11
.endm

# Loads `count` of the GTE's control registers. Each move is free while the next load arrives.
.macro load_controls first, count, offset, base
    lw $8, \offset(\base)
    .set index, 1
    .rept \count - 1
    .if index & 1
    lw $9, \offset + 4 * index(\base)
    ctc2 8, (\first+index-1)
    .else
    lw $8, \offset + 4 * index(\base)
    ctc2 9, (\first+index-1)
    .endif
    .set index, index + 1
    .endr
    .if index & 1
    move tmp, $0
    ctc2 8, (\first+index-1)
    .else
    move tmp, $0
    ctc2 9, (\first+index-1)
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

# `enter` is called with the return address in `tmp`, and `leave` is jumped to with the result in $2.
    begin_code enter_loops, hot.80
    addiu $sp, $sp, -FRAME_BYTES
    each_saved sw
    sw tmp, 40($sp)
    lw packet, PACKETS(pad)
    lw table, TABLE(pad)
    lw drawn, DRAWN(pad)
    lw shift, DEPTH_SHIFT(pad)
    jr $31
    addiu mask, pad, 0xFC
    end_code enter_loops

    begin_code leave_loops, hot.81
    lw $31, 40($sp)
    sw packet, PACKETS(pad)
    sw drawn, DRAWN(pad)
    each_saved lw
    jr $31
    addiu $sp, $sp, FRAME_BYTES
    end_code leave_loops
