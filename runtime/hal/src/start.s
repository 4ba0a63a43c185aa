# The program's entry point, and the routine that empties the instruction cache.

.set push
.set noreorder

.set word, $8           # A value on its way to a register of the hardware.
.set cursor, $8         # The address that a loop has reached.
.set cursor_end, $9
.set uncached, $9       # The bits that turn an address into its uncached view.
.set old_status, $10
.set control_page, $11  # The page of the cache's control register.
.set cop0_status, $12
.set cop0_cause, $13

.set .LCACHE_CONTROL, 0x130

.section .text.start, "ax", @progbits
.global _start
.type _start, @function
_start:
    # Turns the GTE on and interrupts off, with the exception vector in RAM.
    lui     word, 0x4000
    mtc0    word, cop0_status
    mtc0    $zero, cop0_cause
    # Clears the statics.
    lui     cursor, %hi(__bss_start)
    addiu   cursor, cursor, %lo(__bss_start)
    lui     cursor_end, %hi(__bss_end)
    addiu   cursor_end, cursor_end, %lo(__bss_end)
1:  addiu   cursor, cursor, 4
    bne     cursor, cursor_end, 1b
    sw      $zero, -4(cursor)
    # Enters Rust on our own stack. A return address of 0 ends every backtrace.
    lui     $sp, %hi(__stack_top)
    addiu   $sp, $sp, %lo(__stack_top)
    j       greybox_main
    move    $ra, $zero
.size _start, . - _start

.global greybox_flush_instruction_cache
.type greybox_flush_instruction_cache, @function
greybox_flush_instruction_cache:
    # Goes on in the uncached view: the cache cannot be rewritten by code that runs from it.
    lui     cursor, %hi(1f)
    addiu   cursor, cursor, %lo(1f)
    lui     uncached, 0xA000
    or      cursor, cursor, uncached
    jr      cursor
    nop
    # Makes stores go to the cache's tags, and isolates the cache from RAM.
1:  mfc0    old_status, cop0_status
    lui     control_page, 0xFFFE
    ori     word, $zero, 0x0804
    sw      word, .LCACHE_CONTROL(control_page)
    lui     word, 0x0001
    mtc0    word, cop0_status
    # Clears the tag of each 16-byte line of the 4 KiB.
    ori     cursor, $zero, 0x1000
    nop
2:  addiu   cursor, cursor, -16
    bnez    cursor, 2b
    sw      $zero, 0(cursor)
    # Reconnects RAM, and turns the instruction cache and the scratchpad on.
    mtc0    $zero, cop0_status
    lui     word, 0x0001
    ori     word, word, 0xE988
    sw      word, .LCACHE_CONTROL(control_page)
    mtc0    old_status, cop0_status
    jr      $ra
    nop
.size greybox_flush_instruction_cache, . - greybox_flush_instruction_cache

.set pop
