// The two sides of a handler: the code that it interrupts, and a function that it calls.

#define TEMPORARIES 5, 6, 7, 10, 11, 12, 13, 14, 15, 16, 17, 28, 29, 30, 31
#define FLOAT_TEMPORARIES 0, 1, 2, 3, 4, 5, 6, 7, 10, 11, 12, 13, 14, 15, 16, 17, 28, 29, 30, 31
#define SAVED_FLOATS 8, 9, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27
#if __riscv_flen == 64
#define FROM_INTEGER fcvt.d.w
#define TO_INTEGER fcvt.w.d
#else
#define FROM_INTEGER fcvt.s.w
#define TO_INTEGER fcvt.w.s
#endif

        .globl spoil, interruptAndCount
spoil:
        .irp n, TEMPORARIES
        li x\n, -1
        .endr
#ifdef __riscv_flen
        .irp n, FLOAT_TEMPORARIES
        FROM_INTEGER f\n, t0
        .endr
#ifdef __riscv_float_abi_soft
        .irp n, SAVED_FLOATS
        FROM_INTEGER f\n, t0
        .endr
#endif
#endif
        ret

// Each register gets its own number. The caller keeps nothing in a float register.
interruptAndCount:
        addi sp, sp, -16
        sw ra, 0(sp)
        sw tp, 4(sp)
#ifdef __riscv_flen
        .irp n, FLOAT_TEMPORARIES, SAVED_FLOATS
        li t0, \n
        FROM_INTEGER f\n, t0
        .endr
#endif
        .irp n, 1, TEMPORARIES
        li x\n, \n
        .endr
        jal tp, handler
        li tp, 0
        .irp n, 1, TEMPORARIES
        addi x\n, x\n, -\n
        snez x\n, x\n
        add tp, tp, x\n
        .endr
#ifdef __riscv_flen
        .irp n, FLOAT_TEMPORARIES, SAVED_FLOATS
        TO_INTEGER t0, f\n
        addi t0, t0, -\n
        snez t0, t0
        add tp, tp, t0
        .endr
#endif
        mv a0, tp
        lw ra, 0(sp)
        lw tp, 4(sp)
        addi sp, sp, 16
        ret
