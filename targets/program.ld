/* A program in main RAM. The 64 KiB below it hold the exception vector and the host link. */

ENTRY(_start)

__stack_bottom = 0x80200000 - 32K;
/* A called function may store its four argument registers above the stack pointer. */
__stack_top = 0x80200000 - 16;
__arena_end = __stack_bottom;

SECTIONS {
    . = 0x80010000;
    __text_start = .;

    /* The instruction cache maps addresses modulo 4 KiB. The interrupt path ends at a boundary
       and the hot code starts there, so they share no line until together they exceed 4 KiB. */
    .text.interrupt : {
        KEEP(*(.text.start))
        . = ALIGN(4K) - (__interrupt_end - __interrupt_start);
        __interrupt_start = .;
        *(.text.interrupt.*)
        __interrupt_end = .;
    } =0

    .text.hot : ALIGN(4K) {
        __hot_start = .;
        *(SORT_BY_NAME(.text.hot.*))
        __hot_end = .;
    } =0

    /* The renderer's other two phases, each kept together so that it does not evict itself. */
    .text.phases : { *(SORT_BY_NAME(.text.gather.*)) *(SORT_BY_NAME(.text.setup.*)) } =0

    .text : {
        /* Backtraces leave out these functions, which only pass a failure on. */
        __crash_start = .;
        *(.text.crash .text.*4core9panicking* .text.*4core*_fail* .text.*4core*panic_*)
        __crash_end = .;
        /* What surrounds Lua's loop comes first, so that it shares lines only with the loop's end. */
        *(.text.lua_glue) __lua_start = .;
        *(.text.lua)
        __lua_end = .;
        *(.text .text.*)
        /* Filled in after linking, with instructions that were too close to another. */
        __detours_start = .;
        . += 6K;
        __detours_end = .;
        __text_end = .;
    } =0

    .rodata : { *(.rodata .rodata.*) }
    .data : { *(.data .data.* .sdata .sdata.*) *(.got) }

    .bss (NOLOAD) : ALIGN(8) {
        __bss_start = .;
        *(.sbss .sbss.* .bss .bss.* COMMON)
        . = ALIGN(16);
        __bss_end = .;
    }
    __arena_start = __bss_end;

    /DISCARD/ : { *(.MIPS.abiflags .reginfo .pdr .mdebug.* .eh_frame .eh_frame_hdr .comment) }
}

ASSERT(__arena_start <= __arena_end, "the program does not fit in RAM")
