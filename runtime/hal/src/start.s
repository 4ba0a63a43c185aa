.set push
.set noreorder

.section .text.start, "ax", @progbits
.global _start
.type _start, @function
_start:
    lui     $t0, 0x4000             # GTE on, interrupts off, exception vector in RAM
    mtc0    $t0, $12
    mtc0    $zero, $13
    lui     $t0, %hi(__bss_start)
    addiu   $t0, $t0, %lo(__bss_start)
    lui     $t1, %hi(__bss_end)
    addiu   $t1, $t1, %lo(__bss_end)
1:  addiu   $t0, $t0, 4
    bne     $t0, $t1, 1b
    sw      $zero, -4($t0)
    lui     $sp, %hi(__stack_top)
    addiu   $sp, $sp, %lo(__stack_top)
    j       greybox_main
    move    $ra, $zero              # ends every backtrace
.size _start, . - _start

.global greybox_flush_instruction_cache
.type greybox_flush_instruction_cache, @function
greybox_flush_instruction_cache:
    lui     $t0, %hi(1f)            # the cache cannot be rewritten by code that runs from it
    addiu   $t0, $t0, %lo(1f)
    lui     $t1, 0xA000
    or      $t0, $t0, $t1
    jr      $t0
    nop
1:  mfc0    $t2, $12
    lui     $t3, 0xFFFE
    ori     $t0, $zero, 0x0804      # cache control: stores go to the tags
    sw      $t0, 0x130($t3)
    lui     $t0, 0x0001             # isolate the cache from RAM
    mtc0    $t0, $12
    ori     $t0, $zero, 0x1000
    nop
2:  addiu   $t0, $t0, -16
    bnez    $t0, 2b
    sw      $zero, 0($t0)
    mtc0    $zero, $12
    lui     $t0, 0x0001             # cache control: instruction cache and scratchpad on
    ori     $t0, $t0, 0xE988
    sw      $t0, 0x130($t3)
    mtc0    $t2, $12
    jr      $ra
    nop
.size greybox_flush_instruction_cache, . - greybox_flush_instruction_cache

.set pop
