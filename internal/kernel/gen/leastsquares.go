package main

import (
	"slices"

	. "github.com/mmcloughlin/avo/build"   //nolint:staticcheck // so that it reads like assembly
	. "github.com/mmcloughlin/avo/operand" //nolint:staticcheck // likewise
	"github.com/mmcloughlin/avo/reg"
)

// shortRow is the longest row for which the weights and grad both fit in registers.
const shortRow = 16

// leastSquares is the whole gradient of a small linear model, so it counts its
// instructions, and checks its own arguments.
func leastSquares(s isa) {
	f := fitter{index: base("rows"), left: length("rows"), y: base("y"), width: integer("width"),
		bias: avx2.zero(), squares: avx2.zero(), sum: avx2.zero(), bad: labels.next("bad")}
	size := length("y")
	IMULQ(f.width, size)
	for _, ordered := range [][2]Op{{size, lengthArgument("a")}, {f.width, lengthArgument("theta")}, {f.width, lengthArgument("grad")}} {
		CMPQ(ordered[0], ordered[1])
		JHI(LabelRef(f.bad))
	}
	withBias := func(body func()) {
		CMPQ(f.width, lengthArgument("theta"))
		unless(JEQ, body)
	}
	withBias(func() {
		CMPQ(f.width, lengthArgument("grad"))
		JEQ(LabelRef(f.bad))
		VMOVSD(Mem{Base: base("theta"), Index: f.width, Scale: 8}, f.bias.AsX())
	})

	done := labels.next("done")
	finish := func(body func()) func() { return func() { body(); JMP(LabelRef(done)) } }
	CMPQ(f.width, U8(shortRow))
	unless(JLE, finish(func() { f.long(s) }))
	for vectors := shortRow / 4; vectors > 0; vectors-- {
		CMPQ(f.width, U8(4*vectors))
		unless(JNE, finish(func() { f.short(vectors, nil) }))
		rest := clone(f.width)
		SUBQ(U8(4*(vectors-1)), rest)
		unless(JLE, finish(func() { f.short(vectors, rest) }))
	}
	Label(f.bad)
	VZEROUPPER()
	jumpToGo("leastSquaresGo") // which panics, unless the rows are merely empty

	Label(done)
	scaled := func(lanes reg.VecVirtual) reg.VecVirtual {
		total := XMM()
		VPERMILPD(U8(1), lanes.AsX(), total)
		VADDSD(lanes.AsX(), total, total)
		VMULSD(argument("scale"), total, total)
		return total
	}
	withBias(func() { VMOVSD(scaled(f.sum), Mem{Base: base("grad"), Index: f.width, Scale: 8}) })
	VMOVSD(scaled(f.squares), address(ReturnIndex(0)))
}

// A fitter holds the registers of leastSquares.
type fitter struct {
	index, left, y, width reg.Register
	bias, squares, sum    reg.VecVirtual // the sums are in two lanes
	bad                   string
}

// next returns the addresses of the next n rows, and for each a vector whose lanes add up to bias - y.
func (f fitter) next(s isa, n int, a reg.Register) (rows []reg.Register, errors []reg.VecVirtual) {
	for i := range n {
		row, e := clone(Mem{Base: f.index, Disp: 8 * i}), s.register()
		CMPQ(row, lengthArgument("y"))
		JCC(LabelRef(f.bad))
		whole("VSUBSD", e, Mem{Base: f.y, Index: row, Scale: 8}, f.bias.AsX())
		IMULQ(f.width, row)
		LEAQ(Mem{Base: a, Index: row, Scale: 8}, row)
		rows, errors = append(rows, row), append(errors, e)
	}
	ADDQ(U8(8*n), f.index)
	return rows, errors
}

// settle replaces each vector by the sum of its lanes, in every lane, and tallies those errors.
func (f fitter) settle(s isa, errors []reg.VecVirtual) {
	for pair := range slices.Chunk(errors, 2) {
		var second reg.VecVirtual
		if len(pair) == 2 {
			second = pair[1]
		} else {
			second = s.zero()
		}
		both, swapped := s.interleavedSums(pair[0], second), YMM()
		VPERM2F128(U8(1), both, both, swapped)
		VADDPD(swapped, both, both)
		for i := range pair {
			e := YMM()
			VPERMILPD(U8(0b1111*i), both, e)
			if pair[i] = e; s == avx512 {
				pair[i] = s.broadcast(e.AsX())
			}
		}
		VFMADD231PD(both, both, f.squares)
		VADDPD(both, f.sum, f.sum)
	}
}

// short keeps the weights and grad in so many 4-lane registers, the last of
// which holds only rest values unless that is nil.
func (f fitter) short(vectors int, rest reg.Register) {
	var mask reg.Register
	if rest != nil {
		mask = avx2.mask(clone(rest))
	}
	// each goes through the vectors of theta or grad, which the update rule reads and writes too.
	each := func(slice reg.Register, move func(j int, at Mem, mask reg.Register)) {
		for j := range vectors {
			if at := (Mem{Base: slice, Disp: 32 * j}); j == vectors-1 && rest != nil {
				avx2.partial(rest, func(mask reg.Register) { move(j, at, mask) })
			} else {
				move(j, at, nil)
			}
		}
	}
	at := func(slice reg.Register, j int) (Mem, reg.Register) {
		if j < vectors-1 {
			return Mem{Base: slice, Disp: 32 * j}, nil
		}
		return Mem{Base: slice, Disp: 32 * j}, mask
	}
	var weights, sums []reg.VecVirtual
	for range vectors {
		weights, sums = append(weights, YMM()), append(sums, avx2.zero())
	}
	each(base("theta"), func(j int, at Mem, mask reg.Register) { avx2.loadInto(weights[j], at, mask) })
	a := base("a")
	inGroups(f.left, 2, func(n int) {
		rows, errors := f.next(avx2, n, a)
		for j := range vectors {
			for i, row := range rows {
				VFMADD231PD(avx2.operand(at(row, j)), weights[j], errors[i])
			}
		}
		f.settle(avx2, errors)
		for i, row := range rows {
			for j := range vectors {
				VFMADD231PD(avx2.operand(at(row, j)), errors[i], sums[j])
			}
		}
	})
	scale := avx2.broadcast(argument("scale"))
	for _, sum := range sums {
		VMULPD(scale, sum, sum)
	}
	each(base("grad"), func(j int, at Mem, mask reg.Register) { avx2.store(at, sums[j], mask) })
}

func (f fitter) long(s isa) {
	inGroups(f.left, 4, func(n int) {
		rows, errors := f.next(s, n, base("a"))
		s.addDots(errors, rows, base("theta"), clone(f.width))
		f.settle(s, errors)
		scale, done := s.broadcast(argument("scale")), labels.next("done")
		for _, e := range errors {
			VMULPD(scale, e, e)
		}
		CMPQ(f.left, lengthArgument("rows"))
		unless(JNE, func() { // the first rows overwrite grad
			s.combine(rows, errors, clone(f.width), false)
			JMP(LabelRef(done))
		})
		s.combine(rows, errors, clone(f.width), true)
		Label(done)
	})
}
