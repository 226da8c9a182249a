package main

import (
	. "github.com/mmcloughlin/avo/build"   //nolint:staticcheck // so that it reads like assembly
	. "github.com/mmcloughlin/avo/operand" //nolint:staticcheck // likewise
	"github.com/mmcloughlin/avo/reg"
)

// A narrowRow is a row of one or two vectors. It needs no loop, and what it is
// combined with can stay in registers.
type narrowRow struct {
	set   isa
	masks []reg.Register // one for each vector; nil for a whole one
}

// narrowOr emits narrow for when the slice of that name fits in two vectors, and wide for otherwise.
func (s isa) narrowOr(name string, narrow func(narrowRow), wide func()) {
	done := labels.next("done")
	for vectors := 1; vectors <= 2; vectors++ {
		CMPQ(lengthArgument(name), U8(vectors*s.lanes))
		unless(JGT, func() {
			rest := length(name)
			SUBQ(U8((vectors-1)*s.lanes), rest)
			narrow(narrowRow{s, append(make([]reg.Register, vectors-1), s.mask(rest))})
			JMP(LabelRef(done))
		})
	}
	wide()
	Label(done)
}

func (r narrowRow) at(row reg.Register, j int) Mem { return Mem{Base: row, Disp: j * r.set.bytes()} }

func (r narrowRow) load(row reg.Register) (vectors []reg.VecVirtual) {
	for j, mask := range r.masks {
		vectors = append(vectors, r.set.load(r.at(row, j), mask))
	}
	return vectors
}

func (r narrowRow) store(row reg.Register, vectors []reg.VecVirtual) {
	for j, mask := range r.masks {
		r.set.store(r.at(row, j), vectors[j], mask)
	}
}

// products returns a vector whose lanes add up to row·weights.
func (r narrowRow) products(row reg.Register, weights []reg.VecVirtual) reg.VecVirtual {
	values := r.load(row)
	VMULPD(weights[0], values[0], values[0])
	for j := 1; j < len(values); j++ {
		VFMADD231PD(weights[j], values[j], values[0])
	}
	return values[0]
}

// addMultiples adds the rows times their factors to sums. Only its last addition waits for sums.
func (r narrowRow) addMultiples(sums []reg.VecVirtual, rows []reg.Register, factors []reg.VecVirtual) {
	for j, mask := range r.masks {
		part := r.set.register()
		VMULPD(r.set.operand(r.at(rows[0], j), mask), factors[0], part)
		for i := 1; i < len(rows); i++ {
			VFMADD231PD(r.set.operand(r.at(rows[i], j), mask), factors[i], part)
		}
		VADDPD(part, sums[j], sums[j])
	}
}
