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
		inGroups(length("out"), 4, func(n int) {
			var rows []reg.Register
			for range n {
				rows = append(rows, clone(a))
				ADDQ(step, a)
			}
			storeGroup(out, s.affine(rows), n)
		})
	})
	kernel("gatherDots", "out, a []float64, rows []int, w []float64, bias float64, limit int", "", func(s isa) {
		out, p := base("out"), newPicker("w")
		s.narrowOr("w", func(row narrowRow) {
			weights, bias := row.load(base("w")), avx2.broadcast(argument("bias"))
			inGroups(length("rows"), 4, func(n int) {
				var sums []reg.VecVirtual
				for _, at := range p.next(n) {
					sums = append(sums, row.products(at, weights))
				}
				storeGroup(out, s.plusBias(sums, bias), n)
			})
		}, func() {
			inGroups(length("rows"), 4, func(n int) { storeGroup(out, s.affine(p.next(n)), n) })
		})
		p.finish("gatherDotsGo")
	})
	kernel("gatherAxpy", "grad, c, a []float64, rows []int, limit int", "", func(s isa) {
		c, p := base("c"), newPicker("grad")
		factors := func(n int) (next []reg.VecVirtual) {
			for i := range n {
				next = append(next, s.broadcast(Mem{Base: c, Disp: 8 * i}))
			}
			ADDQ(U8(8*n), c)
			return next
		}
		s.narrowOr("grad", func(row narrowRow) {
			sums := row.load(base("grad"))
			inGroups(length("rows"), 4, func(n int) { row.addMultiples(sums, p.next(n), factors(n)) })
			row.store(base("grad"), sums)
		}, func() {
			inGroups(length("rows"), 4, func(n int) { s.combine(p.next(n), factors(n), length("grad"), true) })
		})
		p.finish("gatherAxpyGo")
	})
	kernel("leastSquares", "grad, theta, a, y []float64, rows []int, width int, scale float64", "float64", leastSquares)
	kernel("prefetch", "a, y []float64, rows []int, width, targets int", "", prefetch)
}

func inGroups(left reg.Register, size int, body func(n int)) {
	countDown(left, size, func() { body(size) })
	countDown(left, 1, func() { body(1) })
}

func storeGroup(out reg.Register, v reg.VecVirtual, n int) {
	if n == 4 {
		VMOVUPD(v, Mem{Base: out})
	} else {
		VMOVSD(v.AsX(), Mem{Base: out})
	}
	ADDQ(U8(8*n), out)
}

// A picker walks through the slice of row indices.
type picker struct {
	index    reg.Register
	asLongAs string // the slice whose length is that of a row
	bad      string
}

func newPicker(asLongAs string) picker { return picker{base("rows"), asLongAs, labels.next("bad")} }

// next returns the addresses of the next n rows.
func (p picker) next(n int) (rows []reg.Register) {
	a := base("a")
	for i := range n {
		row := clone(Mem{Base: p.index, Disp: 8 * i})
		CMPQ(row, argument("limit"))
		JCC(LabelRef(p.bad))
		IMULQ(lengthArgument(p.asLongAs), row)
		LEAQ(Mem{Base: a, Index: row, Scale: 8}, row)
		rows = append(rows, row)
	}
	ADDQ(U8(8*n), p.index)
	return rows
}

// finish leaves an index that is out of range to the portable kernel, which panics.
func (p picker) finish(portable string) {
	unless(JMP, func() {
		Label(p.bad)
		VZEROUPPER()
		jumpToGo(portable)
	})
}

// affine returns row·w + bias: for each row, in the lanes of a YMM register.
func (s isa) affine(rows []reg.Register) reg.VecVirtual {
	sums := make([]reg.VecVirtual, len(rows))
	for i := range sums {
		sums[i] = s.zero()
	}
	s.addDots(sums, rows, base("w"), length("w"))
	return s.plusBias(sums, avx2.broadcast(argument("bias")))
}

// plusBias adds up the lanes of each of up to four sums, and adds bias to each total.
func (s isa) plusBias(sums []reg.VecVirtual, bias reg.VecVirtual) reg.VecVirtual {
	for len(sums) < 4 { // a lone row is added up as the others are, so that equal rows give equal bits
		sums = append(sums, sums[0])
	}
	dots := s.totals(sums)
	VADDPD(bias, dots, dots)
	return dots
}

// addDots adds each row's products with w to the lanes of its sum.
func (s isa) addDots(sums []reg.VecVirtual, rows []reg.Register, w, width reg.Register) {
	const unroll, perRow = 4, 2 // with two sums for each row, fewer additions wait for one another
	n := len(rows)
	for len(sums) < perRow*n {
		sums = append(sums, s.zero())
	}
	s.across(width, unroll, func(at reg.Register, vectors int, mask reg.Register) {
		for j := range vectors {
			weights := s.load(s.vectorAt(w, at, j), mask)
			for i, row := range rows {
				VFMADD231PD(s.operand(s.vectorAt(row, at, j), mask), weights, sums[j%perRow*n+i])
			}
		}
	})
	for i := range n {
		VADDPD(sums[n+i], sums[i], sums[i])
	}
}

// combine sets grad to the sum of the rows times their factors, or adds that to it.
func (s isa) combine(rows []reg.Register, factors []reg.VecVirtual, width reg.Register, add bool) {
	grad := base("grad")
	s.across(width, 4, func(at reg.Register, vectors int, mask reg.Register) {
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

func prefetch(isa) {
	a, index, size := base("a"), base("rows"), inBytes(integer("width"))
	countDown(length("rows"), 1, func() {
		line, end, loop := clone(Mem{Base: index}), GP64(), labels.next("line")
		target := integer("targets")
		IMULQ(line, target)
		PREFETCHT0(Mem{Base: base("y"), Index: target, Scale: 8})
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
