# Mixes two poses of a skeleton, and works out each bone's matrices for the view.

.set from, $4
.set to, $5
.set bone, $6
.set bones_end, $7

# Leaves one of a joint's vectors in the GTE's first. `w0` and `w1` have its Z in each pose.
.macro mix_vector index
    lw w2, 4 * \index(to)
    mtc2 w0, gte_ir3
    ctc2 w1, GTE_FAR_COLOR+2
    lw w3, 4 * \index(from)
    sll tmp, w2, 16
    sra tmp, tmp, 16
    sra w2, w2, 16
    ctc2 tmp, GTE_FAR_COLOR
    ctc2 w2, GTE_FAR_COLOR+1
    mtc2 w3, gte_ir1
    srl w3, w3, 16
    mtc2 w3, gte_ir2
    nop
    nop
    .word INTPL
.endm

.macro take_vector
    mfc2 w2, gte_ir1
    mfc2 w3, gte_ir2
    mfc2 tmp, gte_ir3
    andi w2, w2, 0xFFFF
    sll w3, w3, 16
    or w2, w2, w3
    mtc2 w2, gte_vxy0
    mtc2 tmp, gte_vz0
.endm

.macro store_column matrix, index
    mfc2 w2, gte_ir1
    mfc2 w3, gte_ir2
    mfc2 tmp, gte_ir3
    .if \matrix == BONE_ROTATION
    .word AIM_AT_LIGHTS
    .endif
    sh w2, \matrix + 2 * \index(bone)
    sh w3, \matrix + 2 * \index + 6(bone)
    sh tmp, \matrix + 2 * \index + 12(bone)
.endm

.macro axis index
    mix_vector \index
    take_vector
    .if \index == 1
    lw va, JOINT_Z + 4(from)
    lw vb, JOINT_Z + 4(to)
    .else
    sra w0, va, 16
    sra w1, vb, 16
    .endif
    .word ROTATE
    .if \index == 1
    low_halves
    .endif
    store_column BONE_ROTATION, \index
    store_column BONE_LIGHTS, \index
.endm

.macro low_halves
    move w0, va
    sll w1, vb, 16
    sra w1, w1, 16
.endm

# Takes the poses `from` and `to`, and fills the `BoneMatrices` from `bone` to `bones_end`. The GTE
# holds the mesh's matrices, and the second pose's share in IR0.
    begin_code pose_bones, setup.9
1:  lw va, JOINT_Z(from)
    lw vb, JOINT_Z(to)
    low_halves
    axis 0
    axis 1
    axis 2
    mix_vector 3
    addiu from, from, JOINT_BYTES
    addiu to, to, JOINT_BYTES
    addiu bone, bone, 1 << BONE_BITS
    .word TRANSFORM_RESULT
    swc2 gte_mac1, BONE_TRANSLATION - (1 << BONE_BITS)(bone)
    swc2 gte_mac2, BONE_TRANSLATION + 4 - (1 << BONE_BITS)(bone)
    bne bone, bones_end, 1b
    swc2 gte_mac3, BONE_TRANSLATION + 8 - (1 << BONE_BITS)(bone)
    jr $ra
    nop
    end_code pose_bones
