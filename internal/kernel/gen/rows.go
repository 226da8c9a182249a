package main

import (
	. "github.com/mmcloughlin/avo/build"   //nolint:staticcheck // so that it reads like assembly
	. "github.com/mmcloughlin/avo/operand" //nolint:staticcheck // likewise
	"github.com/mmcloughlin/avo/reg"
)

// These kernels go through the rows of a matrix a, four at a time and then
// singly. Each row is as long as the slice called w, or else grad.
func rowKernels() {
	kernel("matVec", "out, a, w []float64, bias float64", "", func(s isa) {
		out, a, step := base("out"), base("a"), inBytes(length("w"))
		inGroups(length("out"), func(n int) {
			var rows []reg.Register
			for range n {
				rows = append(rows, clone(a))
				ADDQ(step, a)
			}
			storeGroup(out, s.affine(rows), n)
		})
	})
	kernel("gatherDots", "out, a []float64, rows []int, w []float64, bias float64", "", func(s isa) {
		out, index := base("out"), base("rows")
		inGroups(length("rows"), func(n int) { storeGroup(out, s.affine(pick(index, n, "w")), n) })
	})
	kernel("gatherAxpy", "grad, c, a []float64, rows []int", "", func(s isa) {
		c, index := base("c"), base("rows")
		inGroups(length("rows"), func(n int) {
			var factors []reg.VecVirtual
			for i := range n {
				factors = append(factors, s.broadcast(Mem{Base: c, Disp: 8 * i}))
			}
			ADDQ(U8(8*n), c)
			s.combine(pick(index, n, "grad"), factors, true)
		})
	})
	kernel("leastSquares", "grad, a, y []float64, rows []int, w []float64, bias, scale float64", "(squares, sum float64)", leastSquares)
	kernel("prefetch", "a []float64, rows []int, width int", "", prefetch)
}

func inGroups(left reg.Register, body func(n int)) {
	countDown(left, 4, func() { body(4) })
	countDown(left, 1, func() { body(1) })
}

func storeGroup(out reg.Register, v reg.VecVirtual, n int) {
	if n == 4 {
		VMOVUPD(v, Mem{Base: out})
	} else {
		VMOVSD(v, Mem{Base: out})
	}
	ADDQ(U8(8*n), out)
}

// pick returns the addresses of the next n rows that index names, and moves index on.
func pick(index reg.Register, n int, asLongAs string) (rows []reg.Register) {
	a := base("a")
	for i := range n {
		row := length(asLongAs)
		IMULQ(Mem{Base: index, Disp: 8 * i}, row)
		LEAQ(Mem{Base: a, Index: row, Scale: 8}, row)
		rows = append(rows, row)
	}
	ADDQ(U8(8*n), index)
	return rows
}

// affine returns row·w + bias: in the lanes of a YMM register for four rows, and
// in an XMM register for one.
func (s isa) affine(rows []reg.Register) reg.VecVirtual {
	// Each row has two sums or more, so that a short row is a short chain of additions.
	const unroll = 4
	perRow, w := max(2, unroll/len(rows)), base("w")
	sums := make([]reg.VecVirtual, perRow*len(rows))
	for i := range sums {
		sums[i] = s.zero()
	}
	s.across(length("w"), unroll, func(at reg.Register, vectors int, mask reg.Register) {
		for j := range vectors {
			weights := s.load(s.vectorAt(w, at, j), mask)
			for i, row := range rows {
				VFMADD231PD(s.operand(s.vectorAt(row, at, j), mask), weights, sums[j%perRow*len(rows)+i])
			}
		}
	})
	if len(rows) == 1 {
		dot := s.total(sums...)
		VADDSD(argument("bias"), dot, dot)
		return dot
	}
	for i := range rows {
		VADDPD(sums[len(rows)+i], sums[i], sums[i])
	}
	dots := s.totals(sums)
	VADDPD(avx2.broadcast(argument("bias")), dots, dots)
	return dots
}

// combine sets grad to the sum of the rows times their factors, or adds that to it.
func (s isa) combine(rows []reg.Register, factors []reg.VecVirtual, add bool) {
	grad := base("grad")
	s.across(length("grad"), 4, func(at reg.Register, vectors int, mask reg.Register) {
		for j := range vectors {
			sum := s.register()
			VMULPD(s.operand(s.vectorAt(rows[0], at, j), mask), factors[0], sum)
			for i := 1; i < len(rows); i++ {
				VFMADD231PD(s.operand(s.vectorAt(rows[i], at, j), mask), factors[i], sum)
			}
			if add {
				VADDPD(s.operand(s.vectorAt(grad, at, j), mask), sum, sum)
			}
			s.store(s.vectorAt(grad, at, j), sum, mask)
		}
	})
}

func leastSquares(s isa) {
	index, left, squares, sum := base("rows"), length("rows"), avx2.zero(), avx2.zero()
	inGroups(left, func(n int) {
		errors, y := YMM(), base("y")
		target := func(i int) Op { return Mem{Base: y, Index: clone(Mem{Base: index, Disp: 8 * i}), Scale: 8} }
		targets := avx2.broadcast(target(0))
		for i := 1; i < n; i++ {
			VBLENDPD(U8(1<<i), avx2.broadcast(target(i)), targets, targets)
		}
		rows := pick(index, n, "w")
		if n == 4 {
			VSUBPD(targets, s.affine(rows), errors)
		} else { // the other lanes become zero
			VSUBSD(targets.AsX(), s.affine(rows), errors.AsX())
			VMOVQ(errors.AsX(), errors.AsX())
		}
		VFMADD231PD(errors, errors, squares)
		VADDPD(errors, sum, sum)

		VMULPD(avx2.broadcast(argument("scale")), errors, errors)
		var factors []reg.VecVirtual
		for i := range n {
			factor := s.register()
			VPERMPD(U8(0x55*i), errors, factor.AsY())
			if s == avx512 {
				VBROADCASTSD(factor.AsX(), factor)
			}
			factors = append(factors, factor)
		}
		done := labels.next("done")
		CMPQ(left, lengthArgument("rows"))
		unless(JNE, func() { // the first rows overwrite grad
			s.combine(rows, factors, false)
			JMP(LabelRef(done))
		})
		s.combine(rows, factors, true)
		Label(done)
	})
	VMOVSD(avx2.total(squares), address(Return("squares")))
	VMOVSD(avx2.total(sum), address(Return("sum")))
}

func prefetch(isa) {
	a, index, size := base("a"), base("rows"), inBytes(integer("width"))
	countDown(length("rows"), 1, func() {
		line, end, loop := clone(Mem{Base: index}), GP64(), labels.next("line")
		IMULQ(size, line)
		ADDQ(a, line)
		LEAQ(Mem{Base: line, Index: size, Scale: 1}, end)
		ANDQ(I8(-64), line)
		Label(loop)
		PREFETCHT0(Mem{Base: line})
		ADDQ(U8(64), line)
		CMPQ(line, end)
		JCS(LabelRef(loop))
		ADDQ(U8(8), index)
	})
}
