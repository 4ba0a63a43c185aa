/* The code runs from ROM. Variables and stack lie between the host link and the program loaded. */

ENTRY(reset)

__stack_bottom = 0x8000C000;
__stack_top = 0x80010000 - 16;
__arena_start = 0x80010000;
__arena_end = 0x80200000;

SECTIONS {
    /* The cached view of the ROM, which the CPU enters uncached at 0xBFC00000. */
    . = 0x9FC00000;
    __text_start = .;
    /* The ROM has no Lua. */

    .text : {
        KEEP(*(.text.reset))
        /* Backtraces leave out these functions, which only pass a failure on. */
        __crash_start = .;
        *(.text.crash .text.*4core9panicking* .text.*4core*_fail* .text.*4core*panic_*)
        __crash_end = .;
        *(.text.interrupt.* .text.start)
        . = 0x9FC06990;
        KEEP(*(.text.side_load.call))
        . = 0x9FC06FF0;
        KEEP(*(.text.side_load.jump))
        *(.text .text.*)
        /* Filled in after linking, with instructions that were too close to another. */
        __detours_start = .;
        . += 2K;
        __detours_end = .;
        __text_end = .;
    } =0

    .rodata : {
        *(.rodata .rodata.*)
        . = ALIGN(16);
        /* The ROM has no gates, and the bounds of its block are empty. */
        __gate_table_start = .;
        LONG(0) LONG(0) LONG(0) LONG(0)
        __gate_table_end = .;
    }
    __data_in_rom = .;

    .data 0x8000A000 : AT(__data_in_rom) {
        __data_start = .;
        *(.data .data.* .sdata .sdata.*) *(.got)
        . = ALIGN(16);
        __data_end = .;
    }

    .bss (NOLOAD) : {
        __bss_start = .;
        *(.sbss .sbss.* .bss .bss.* COMMON)
        . = ALIGN(16);
        __bss_end = .;
    }

    /DISCARD/ : { *(.MIPS.abiflags .reginfo .pdr .mdebug.* .eh_frame .eh_frame_hdr .comment) }
}

ASSERT(__bss_end <= __stack_bottom, "the boot ROM's variables run into its stack")
