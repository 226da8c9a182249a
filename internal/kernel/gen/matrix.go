package main

import (
	. "github.com/mmcloughlin/avo/build"   //nolint:staticcheck // so that it reads like assembly
	. "github.com/mmcloughlin/avo/operand" //nolint:staticcheck // likewise
	"github.com/mmcloughlin/avo/reg"
)

// tileRows says how many rows of the result are held in registers at once, for
// a panel of 1, 2, ... vectors.
var tileRows = map[isa][]int{
	avx2:   {8, 6, 4, 1, 1, 1, 1, 1},
	avx512: {8, 8, 8, 6, 1, 1, 1, 1},
}

func matrixKernels() {
	kernel("panel", "c, start, a, b []float64, m, k, width, cStep, startStep, down, across, bStep int", "", panel)
	kernel("transposeStrip", "t, a []float64, m, n int", "", transposeStrip)
}

// A tiler holds the registers of the panel kernel. Steps are in bytes.
type tiler struct {
	isa
	c, start, a, m             reg.Register
	down, down3, across, bStep reg.Register
	// A width that is no multiple of the lanes makes the last vector, at this byte
	// offset, overlap the one before. Only a width under one vector needs a mask.
	last, mask reg.Register
}

func panel(s isa) {
	t := tiler{isa: s, c: base("c"), start: base("start"), a: base("a"), m: integer("m"), down3: GP64(),
		down: inBytes(integer("down")), across: inBytes(integer("across")), bStep: inBytes(integer("bStep"))}
	LEAQ(Mem{Base: t.down, Index: t.down, Scale: 2}, t.down3)
	t.last = inBytes(integer("width"))
	SUBQ(U32(s.bytes()), t.last)

	done := labels.next("done")
	column := func(t tiler, vectors int) {
		most := tileRows[s][vectors-1]
		countDown(t.m, most, func() { t.tile(most, vectors) })
		for rows := 4; rows > 0; rows /= 2 {
			if rows < most {
				countDown(t.m, rows, func() { t.tile(rows, vectors) })
			}
		}
		JMP(LabelRef(done))
	}
	unless(JGE, func() {
		narrow := t
		narrow.mask = s.mask(integer("width"))
		XORQ(t.last, t.last)
		column(narrow, 1)
	})
	for i := range tileRows[s] {
		CMPQ(t.last, U32(i*s.bytes()))
		unless(JGT, func() { column(t, i+1) })
	}
	Label(done)
}

// tile computes the next rows of the panel, and moves on past them.
func (t tiler) tile(rows, vectors int) {
	Commentf("%d rows by %d vectors", rows, vectors)
	sums := make([][]reg.VecVirtual, rows)
	for i := range sums {
		for j := range vectors {
			sums[i] = append(sums[i], t.load(t.vector(t.start, j, vectors), t.mask))
		}
		advance(t.start, "startStep")
	}

	// One register addresses four rows of a.
	fours := []reg.Register{clone(t.a)}
	if rows > 4 {
		fours = append(fours, GP64())
		LEAQ(Mem{Base: t.a, Index: t.down, Scale: 4}, fours[1])
	}
	b, k, loop := base("b"), integer("k"), labels.next("inner")
	TESTQ(k, k)
	unless(JEQ, func() {
		Label(loop)
		t.rankOne(sums, fours, b)
		for _, a := range fours {
			ADDQ(t.across, a)
		}
		ADDQ(t.bStep, b)
		DECQ(k)
		JNE(LabelRef(loop))
	})

	for i := range sums {
		for j, sum := range sums[i] {
			t.store(t.vector(t.c, j, vectors), sum, t.mask)
		}
		advance(t.c, "cStep")
	}
	skip := GP64()
	IMUL3Q(U8(rows), t.down, skip)
	ADDQ(skip, t.a)
}

// rankOne adds the product of a column of a and a row of b to the sums.
func (t tiler) rankOne(sums [][]reg.VecVirtual, fours []reg.Register, b reg.Register) {
	read := t.operand
	if len(sums) > 1 {
		read = func(from Mem, mask reg.Register) Op { return t.load(from, mask) }
	}
	row := make([]Op, len(sums[0]))
	for j := range row {
		row[j] = read(t.vector(b, j, len(row)), t.mask)
	}
	for i := range sums {
		from := []Mem{{}, {Index: t.down, Scale: 1}, {Index: t.down, Scale: 2}, {Index: t.down3, Scale: 1}}[i%4]
		from.Base = fours[i/4]
		a := t.broadcast(from)
		for j, sum := range sums[i] {
			VFMADD231PD(row[j], a, sum)
		}
	}
}

func (t tiler) vector(row reg.Register, j, vectors int) Mem {
	if j == vectors-1 {
		return t.vectorAt(row, t.last, 0)
	}
	return Mem{Base: row, Disp: j * t.bytes()}
}

// advance moves a pointer on by the argument of that name.
func advance(pointer reg.Register, step string) {
	LEAQ(Mem{Base: pointer, Index: integer(step), Scale: 8}, pointer)
}

// transposeStrip works on blocks of 4 by 4 in both instruction sets.
func transposeStrip(isa) {
	t, a, left := base("t"), base("a"), integer("n")
	tStep, aStep := inBytes(integer("m")), inBytes(integer("n"))
	rows := func(first, step reg.Register) []Mem {
		third := GP64()
		LEAQ(Mem{Base: first, Index: step, Scale: 2}, third)
		return []Mem{{Base: first}, {Base: first, Index: step, Scale: 1}, {Base: third}, {Base: third, Index: step, Scale: 1}}
	}
	countDown(left, 4, func() {
		from, to := rows(a, aStep), rows(t, tStep)
		for half := range 2 {
			pairs := []reg.VecVirtual{YMM(), YMM()} // two columns, of rows 0 and 2 and of rows 1 and 3
			for i, pair := range pairs {
				VBROADCASTF128(from[i].Offset(16*half), pair)
				VINSERTF128(U8(1), from[i+2].Offset(16*half), pair, pair)
			}
			for i, interleave := range []func(...Op){VUNPCKLPD, VUNPCKHPD} {
				column := YMM()
				interleave(pairs[1], pairs[0], column)
				VMOVUPD(column, to[2*half+i])
			}
		}
		ADDQ(U8(32), a)
		LEAQ(Mem{Base: t, Index: tStep, Scale: 4}, t)
	})
}
