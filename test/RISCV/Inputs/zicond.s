# QEMU 7.2 lacks Zicond, so these stand in for it.
.macro	czero.eqz to, from, condition
	beqz	\condition, 8f
	mv	\to, \from
	j	9f
8:	li	\to, 0
9:
.endm
.macro	czero.nez to, from, condition
	bnez	\condition, 8f
	mv	\to, \from
	j	9f
8:	li	\to, 0
9:
.endm
