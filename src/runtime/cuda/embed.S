/* Defines SYMBOL as the contents of the file FATBIN, in the section where cuobjdump looks. */
#ifdef FATBIN
    .section .nv_fatbin, "a"
#else
    .section .rodata
#endif
    .balign 8
    .globl SYMBOL
    .hidden SYMBOL
    .type SYMBOL, %object
SYMBOL:
#ifdef FATBIN
    .incbin FATBIN
#else
    .quad 0 /* No architecture of this build can run the kernel. */
#endif
    .size SYMBOL, . - SYMBOL

    .section .note.GNU-stack, "", %progbits
