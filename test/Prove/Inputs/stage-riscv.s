# Reads a Stage, runs its code and writes it back, until the input ends. GP points
# to it, and TP is scratch. WORD is the size of a register.
	.option norelax
	.section .stage, "awx"
stage:	.skip 0x440
	li	tp, 0
	j	save
	.balign	16
	li	tp, 1
	j	save

.if WORD == 8
.macro	load to, from
	ld	\to, \from
.endm
.macro	store from, to
	sd	\from, \to
.endm
.else
.macro	load to, from
	lw	\to, \from
.endm
.macro	store from, to
	sw	\from, \to
.endm
.endif
.macro	each integer, float
	.irp n, 1,2,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
	\integer x\n, WORD*\n(gp)
	.endr
	.irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
	\float	f\n, 0x100 + 8 * \n(gp)
	.endr
.endm
.macro	transfer call, file
	li	a7, \call
	li	a0, \file
	mv	a1, gp
	li	a2, 0x440
	ecall
.endm

save:	store	tp, 0x310(gp)
	each	store, fsd
	transfer 64, 1
	.globl	_start
_start:	lla	gp, stage
	transfer 63, 0
	blez	a0, done
	fence.i
	each	load, fld
	load	tp, 0x308(gp)
	jr	tp
done:	li	a7, 93
	ecall
