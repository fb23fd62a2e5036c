// Reads a Stage, runs its code and writes it back, until the input ends. X18 points
// to it, and X17 is scratch. It leaves it to QEMU to notice that the code changes.
	.section .stage, "awx"
stage:	.skip 0x440
	mov	x17, 0
	b	save
	.balign	16
	mov	x17, 1
	b	save

.macro	each move
	.irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,19,20,21,22,23,24,25,26,27,28,29,30
	\move	x\n, [x18, 8 * \n]
	.endr
	.irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
	\move	q\n, [x18, 0x100 + 16 * \n]
	.endr
.endm
.macro	transfer call, file
	mov	x8, \call
	mov	x0, \file
	mov	x1, x18
	mov	x2, 0x440
	svc	0
.endm

save:	str	x17, [x18, 0x310]
	mrs	x17, nzcv
	str	x17, [x18, 0x300]
	each	str
	transfer 64, 1
	.globl	_start
_start:	adr	x18, stage
	transfer 63, 0
	cbz	x0, done
	each	ldr
	ldr	x17, [x18, 0x300]
	msr	nzcv, x17
	ldr	x17, [x18, 0x308]
	br	x17
done:	mov	x8, 93
	svc	0
