# Reads a Stage, runs its code and writes it back, until the input ends.
	.section .stage, "awx"
stage:	.skip 0x440
	movb	$0, stage + 0x310
	jmp	save
	.balign	16
	movb	$1, stage + 0x310

.macro	toStage op, register, offset
	\op	%\register, stage + \offset
.endm
.macro	fromStage op, register, offset
	\op	stage + \offset, %\register
.endm
.macro	each move
	.set	offset, 0
	.irp r, rax,rcx,rdx,rbx,rsp,rbp,rsi,rdi,r8,r9,r10,r11,r12,r13,r14,r15
	\move	movq, \r, offset
	.set	offset, offset + 8
	.endr
	.irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15
	\move	vmovups, ymm\n, 0x100+32*\n
	.endr
.endm
.macro	transfer call, file
	movl	$\call, %eax
	movl	$\file, %edi
	movl	$stage, %esi
	movl	$0x440, %edx
	syscall
.endm

save:	each	toStage
	movl	$stage + 0x308, %esp
	pushfq
	transfer 1, 1
	.globl	_start
_start:	transfer 0, 0
	testl	%eax, %eax
	jz	done
	movl	$stage + 0x300, %esp
	popfq
	each	fromStage
	jmpq	*stage + 0x308
done:	movl	$60, %eax
	syscall
