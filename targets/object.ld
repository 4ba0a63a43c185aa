/* A relocatable object for the baker, which lays it out in baker/link/src/layout.rs. */

SECTIONS {
    /DISCARD/ : { *(.MIPS.abiflags .reginfo .pdr .mdebug.* .eh_frame .eh_frame_hdr .comment .llvmbc .llvmcmd) }
}
