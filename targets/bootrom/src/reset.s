.set push
.set noreorder

.macro poke offset, value
    li      $t1, \value
    sw      $t1, \offset($t0)
.endm

.section .text.reset, "ax", @progbits
.global reset
.type reset, @function
reset:
    lui     $t0, 0x0013             # PCSX-ReARMed takes only a ROM that starts with these two
    ori     $t1, $t0, 0x243F
    lui     $t0, 0xBF80
    sw      $t1, 0x1010($t0)        # ROM: 512 KiB, 8 bits wide
    poke    0x1060, 0x00000B88      # RAM
    poke    0x1000, 0x1F000000      # expansion 1, where some emulators put their EXE loader
    poke    0x1008, 0x0013243F
    poke    0x1004, 0x1F802000      # expansion 2: the POST display and the TTY port
    poke    0x101C, 0x00080777
    poke    0x1014, 0x200931E1      # SPU
    poke    0x1018, 0x00020843      # CD controller
    poke    0x1020, 0x00031125      # delays common to all of them
    sw      $zero, 0x1074($t0)      # no interrupts
    mtc0    $zero, $12
    jal     greybox_flush_instruction_cache
    nop
    li      $sp, 0x801FFFF0         # for an EXE that names no stack
    lui     $t0, 0xBF80
    li      $t1, 7                  # newer DuckStation loads its EXE at this POST code
    j       side_load_call
    sb      $t1, 0x2041($t0)
.size reset, . - reset

# Mednafen and Beetle replace the first instruction with a call to their EXE loader.
.section .text.side_load.call, "ax", @progbits
.type side_load_call, @function
side_load_call:
    nop
    nop
    j       side_load_jump
    nop
.size side_load_call, . - side_load_call

# SwanStation and older DuckStation write a jump to the EXE over these no-ops.
.section .text.side_load.jump, "ax", @progbits
.type side_load_jump, @function
side_load_jump:
    .space  64
    la      $t0, __data_in_rom
    la      $t1, __data_start
    la      $t2, __data_end
1:  beq     $t1, $t2, 2f
    lw      $t3, 0($t0)
    addiu   $t0, $t0, 4
    sw      $t3, 0($t1)
    b       1b
    addiu   $t1, $t1, 4
2:  la      $t0, _start
    jr      $t0                     # leaves the uncached view
    nop
.size side_load_jump, . - side_load_jump

.set pop
