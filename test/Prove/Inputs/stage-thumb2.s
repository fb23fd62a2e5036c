@ Reads a Stage, runs its code and writes it back, until the input ends. No register
@ is spare, so R0 waits in the thread's own one while the others are saved.
	.syntax	unified
	.thumb
	.section .stage, "awx"
stage:	.skip 0x440

.macro	point register, offset
	movw	\register, :lower16:stage + \offset
	movt	\register, :upper16:stage + \offset
.endm
.macro	save exit
	mcr	p15, 0, r0, c13, c0, 2
	point	r0, 4
	stm	r0, {r1-r12}
	mov.w	r1, \exit
.endm
.macro	transfer call, file
	movs	r7, \call
	movs	r0, \file
	point	r1, 0
	movw	r2, 0x440
	svc	0
.endm

	b.w	fell
	.balign	16
	save	1
	b.w	rest
fell:	save	0
rest:	point	r0, 0
	str	r1, [r0, 0x310]
	mrc	p15, 0, r1, c13, c0, 2
	str	r1, [r0]
	str	sp, [r0, 52]
	str	lr, [r0, 56]
	mrs	r1, apsr
	str	r1, [r0, 0x300]
	add	r1, r0, 0x100
	vstm	r1, {d0-d15}
	transfer 4, 1
	.globl	_start
	.thumb_func
_start:	transfer 3, 0
	cbz	r0, done
	point	r0, 0x100
	vldm	r0, {d0-d15}
	point	r0, 0
	ldr	sp, [r0, 52]
	ldr	lr, [r0, 56]
	@ One load takes the other registers, and the entry from the place of SP.
	ldr	r1, [r0, 0x308]
	orr	r1, 1
	str	r1, [r0, 52]
	ldr	r1, [r0, 0x300]
	msr	apsr_nzcvq, r1
	ldm	r0, {r0-r12, pc}
done:	movs	r7, 1
	svc	0
