# The first code that the CPU runs: it sets up the buses, lets emulators side-load, and starts Rust.

.set push
.set noreorder

.set io_page, $8
.set word, $9
.set copy_from, $8
.set copy_to, $9
.set copy_end, $10
.set copied, $11
.set start_up, $8
.set cop0_status, $12

# Writes a constant to a register of the I/O page.
.macro poke offset, value
    li      word, \value
    sw      word, \offset(io_page)
.endm

.section .text.reset, "ax", @progbits
.global reset
.type reset, @function
reset:
    # Sets the size and the timing of each bus.
    lui     io_page, 0x0013         # PCSX-ReARMed takes only a ROM that starts with these two
    ori     word, io_page, 0x243F
    lui     io_page, 0xBF80
    sw      word, 0x1010(io_page)   # ROM: 512 KiB, 8 bits wide
    poke    0x1060, 0x00000B88      # RAM
    poke    0x1000, 0x1F000000      # expansion 1, where some emulators put their EXE loader
    poke    0x1008, 0x0013243F
    poke    0x1004, 0x1F802000      # expansion 2: the POST display and the TTY port
    poke    0x101C, 0x00080777
    poke    0x1014, 0x200931E1      # SPU
    poke    0x1018, 0x00020843      # CD controller
    poke    0x1020, 0x00031125      # delays common to all of them
    # Turns interrupts off and the caches on.
    sw      $zero, 0x1074(io_page)
    mtc0    $zero, cop0_status
    jal     greybox_flush_instruction_cache
    nop
    # Gets ready for a side-loaded EXE, which may name no stack.
    li      $sp, 0x801FFFF0
    lui     io_page, 0xBF80
    li      word, 7                 # newer DuckStation loads its EXE at this POST code
    j       side_load_call
    sb      word, 0x2041(io_page)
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
    # Copies the initial values of the variables from ROM to RAM.
    la      copy_from, __data_in_rom
    la      copy_to, __data_start
    la      copy_end, __data_end
1:  beq     copy_to, copy_end, 2f
    lw      copied, 0(copy_from)
    addiu   copy_from, copy_from, 4
    sw      copied, 0(copy_to)
    b       1b
    addiu   copy_to, copy_to, 4
    # Jumps to the start-up code, which also leaves the uncached view.
2:  la      start_up, _start
    jr      start_up
    nop
.size side_load_jump, . - side_load_jump

.set pop
