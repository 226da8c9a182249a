package main

import (
	. "github.com/mmcloughlin/avo/build"   //nolint:staticcheck // so that it reads like assembly
	. "github.com/mmcloughlin/avo/operand" //nolint:staticcheck // likewise
	"github.com/mmcloughlin/avo/reg"
)

func randomKernels() {
	kernel("digits", "out []int, state uint64, n, perDraw int", "uint64", digits)
}

// digits is scalar code. It beats the compiler's by taking fewer branches, and
// by MULX, which leaves its results where the next one wants them.
func digits(isa) {
	out, left, state, n, perDraw := base("out"), length("out"), integer("state"), integer("n"), integer("perDraw")
	fraction, digit := reg.RDX, GP64()
	var words []reg.Register
	for _, w := range []uint64{0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB} {
		words = append(words, clone(U64(w)))
	}
	draw := func() {
		ADDQ(words[0], state)
		MOVQ(state, fraction)
		for i, shift := range []U8{30, 27, 31} {
			shifted := clone(fraction)
			SHRQ(shift, shifted)
			if XORQ(shifted, fraction); i < 2 {
				IMULQ(words[i+1], fraction)
			}
		}
	}
	emit := func(count int) {
		for i := range count {
			MULXQ(n, fraction, digit)
			MOVQ(digit, Mem{Base: out, Disp: 8 * i})
		}
		ADDQ(U8(8*count), out)
	}
	for count := 1; count <= 6; count++ { // unrolled, for every n from 64 up
		CMPQ(perDraw, U8(count))
		unless(JNE, func() { countDown(left, count, func() { draw(); emit(count) }) })
	}
	countDown(left, 1, func() {
		count := clone(perDraw)
		CMPQ(left, count)
		CMOVQLT(left, count)
		SUBQ(count, left)
		INCQ(left) // countDown takes one itself
		draw()
		countDown(count, 1, func() { emit(1) })
	})
	MOVQ(state, address(ReturnIndex(0)))
}
