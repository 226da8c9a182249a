package main

import (
	"fmt"
	"math"
	"slices"

	. "github.com/mmcloughlin/avo/build" //nolint:staticcheck // so that it reads like assembly
	"github.com/mmcloughlin/avo/ir"
	. "github.com/mmcloughlin/avo/operand" //nolint:staticcheck // likewise
	"github.com/mmcloughlin/avo/reg"
)

// An isa is an instruction set. All that differs between the two is in this file,
// apart from the shapes of the matrix tiles.
type isa struct {
	name  string
	lanes int // float64 values in a register
}

var (
	avx2   = isa{"avx2", 4}
	avx512 = isa{"avx512", 8}
)

func (s isa) bytes() int { return 8 * s.lanes }

func (s isa) register() reg.VecVirtual {
	if s == avx512 {
		return ZMM()
	}
	return YMM()
}

func (s isa) zero() reg.VecVirtual {
	r := s.register()
	// avo takes an XOR to read its operands, which would keep r alive from the function's start.
	Instruction(&ir.Instruction{Opcode: "VXORPD", Operands: []Op{r, r, r}, Outputs: []Op{r}})
	return r
}

func (s isa) broadcast(from Op) reg.VecVirtual {
	r := s.register()
	VBROADCASTSD(from, r)
	return r
}

var constants = map[string]Mem{}

// table returns read-only memory holding the words.
func table(name string, words ...uint64) Mem {
	if _, ok := constants[name]; !ok {
		constants[name] = GLOBL(name, RODATA|NOPTR)
		for i, w := range words {
			DATA(8*i, U64(w))
		}
	}
	return constants[name]
}

// constant returns memory with x in every lane.
func constant(x float64) Mem { return bits(math.Float64bits(x)) }

func bits(b uint64) Mem { return table(fmt.Sprintf("x%016x", b), b, b, b, b, b, b, b, b) }

// mask selects the first n lanes, where n <= lanes. It spoils n.
func (s isa) mask(n reg.Register) reg.Register {
	const on = math.MaxUint64
	window, v := GP64(), s.register()
	LEAQ(table("window", on, on, on, on, on, on, on, on, 0, 0, 0, 0, 0, 0, 0, 0), window)
	NEGQ(n)
	VMOVUPD(Mem{Base: window, Index: n, Scale: 8, Disp: 64}, v)
	if s == avx2 {
		return v
	}
	k := K()
	VPMOVQ2M(v, k)
	return k
}

// A few is an AVX2 mask whose length is known. Moving that many values in plain
// pieces is quicker than a masked store, and a later load need not wait for it.
type few struct {
	reg.Register // nil: a few is only ever passed where a mask is
	n            int
}

// partial emits body for a vector of n values, where 0 < n < lanes. It may spoil n.
func (s isa) partial(n reg.Register, body func(mask reg.Register)) {
	if s == avx512 {
		body(s.mask(n))
		return
	}
	done := labels.next("done")
	for count := 1; count < 3; count++ {
		CMPQ(n, U8(count))
		unless(JNE, func() { body(few{n: count}); JMP(LabelRef(done)) })
	}
	body(few{n: 3})
	Label(done)
}

// whole emits an instruction that writes the low lanes of r, and tells avo that it zeroes the rest.
func whole(opcode string, r reg.VecVirtual, inputs ...Op) {
	Instruction(&ir.Instruction{Opcode: opcode, Operands: append(slices.Clip(inputs), r.AsX()), Inputs: inputs, Outputs: []Op{r}})
}

// load reads a vector. With a mask, the other lanes are zero and their memory is not touched.
func (s isa) load(from Mem, mask reg.Register) reg.VecVirtual {
	return s.loadInto(s.register(), from, mask)
}

func (s isa) loadInto(r reg.VecVirtual, from Mem, mask reg.Register) reg.VecVirtual {
	switch part, _ := mask.(few); {
	case mask == nil:
		VMOVUPD(from, r)
	case part.n == 1:
		whole("VMOVSD", r, from)
	case part.n > 1:
		if whole("VMOVUPD", r, from); part.n == 3 {
			third := XMM()
			VMOVSD(from.Offset(16), third)
			VINSERTF128(U8(1), third, r, r)
		}
	case s == avx2:
		VMASKMOVPD(from, mask, r)
	default:
		VMOVUPD_Z(from, mask, r)
	}
	return r
}

// operand is like load, for a vector that one instruction will read.
func (s isa) operand(from Mem, mask reg.Register) Op {
	if mask == nil {
		return from
	}
	return s.load(from, mask)
}

func (s isa) store(to Mem, v Op, mask reg.Register) {
	switch part, _ := mask.(few); {
	case mask == nil:
		VMOVUPD(v, to)
	case part.n == 1:
		VMOVSD(v.(reg.Vec).AsX(), to)
	case part.n > 1:
		if VMOVUPD(v.(reg.Vec).AsX(), to); part.n == 3 {
			third := XMM()
			VEXTRACTF128(U8(1), v, third)
			VMOVSD(third, to.Offset(16))
		}
	case s == avx2:
		VMASKMOVPD(v, mask, to)
	default:
		VMOVUPD(v, mask, to)
	}
}

// keep returns x in the lanes of mask, and zero elsewhere.
func (s isa) keep(x Op, mask reg.Register) reg.VecVirtual {
	r := s.register()
	if part, ok := mask.(few); ok {
		VBLENDPD(U8(1<<part.n-1), x, s.zero(), r)
	} else if s == avx2 {
		VANDPD(x, mask, r)
	} else {
		VMOVAPD_Z(x, mask, r)
	}
	return r
}

// Comparisons. The negated ones are true for NaN.
const (
	less      = U8(0x11)
	notLess   = U8(0x15)
	notAtMost = U8(0x16)
)

// compare returns the mask of the lanes where a stands in that relation to b.
func (s isa) compare(a Op, relation U8, b Op) reg.Register {
	var mask reg.Register = YMM()
	if s == avx512 {
		mask = K()
	}
	VCMPPD(relation, b, a, mask)
	return mask
}

// four folds a vector into four lanes with the same sum.
func (s isa) four(v reg.VecVirtual) reg.VecVirtual {
	if s == avx2 {
		return v
	}
	r := YMM()
	VEXTRACTF64X4(U8(1), v, r)
	VADDPD(v.AsY(), r, r)
	return r
}

// total returns the sum of all lanes of the vectors, in both lanes of an XMM register. It spoils them.
func (s isa) total(vs ...reg.VecVirtual) reg.VecVirtual {
	for ; len(vs) > 1; vs = append(vs[2:], vs[0]) {
		VADDPD(vs[1], vs[0], vs[0])
	}
	v, sum, swapped := s.four(vs[0]), XMM(), XMM()
	VEXTRACTF128(U8(1), v, sum)
	VADDPD(v.AsX(), sum, sum)
	VPERMILPD(U8(1), sum, swapped)
	VADDPD(swapped, sum, sum)
	return sum
}

// interleavedSums folds a into the even lanes of a YMM register, and b into the odd.
func (s isa) interleavedSums(a, b reg.VecVirtual) reg.VecVirtual {
	a, b = s.four(a), s.four(b)
	even, odd := YMM(), YMM()
	VUNPCKLPD(b, a, even)
	VUNPCKHPD(b, a, odd)
	VADDPD(odd, even, even)
	return even
}

// totals returns the sums of four vectors in the lanes of a YMM register.
func (s isa) totals(vs []reg.VecVirtual) reg.VecVirtual {
	ab, cd, crossed, sums := s.interleavedSums(vs[0], vs[1]), s.interleavedSums(vs[2], vs[3]), YMM(), YMM()
	VPERM2F128(U8(0x21), cd, ab, crossed)
	VBLENDPD(U8(0b1100), cd, ab, sums)
	VADDPD(crossed, sums, sums)
	return sums
}

// across emits a loop over left values, and spoils left. The body handles the
// given number of vectors from byte offset at, under a mask if that is not nil.
func (s isa) across(left reg.Register, unroll int, body func(at reg.Register, vectors int, mask reg.Register)) {
	at := GP64()
	XORL(at.As32(), at.As32())
	loop := func(vectors int) {
		countDown(left, vectors*s.lanes, func() {
			body(at, vectors, nil)
			ADDQ(U32(vectors*s.bytes()), at)
		})
	}
	loop(unroll)
	TESTQ(left, left)
	unless(JEQ, func() {
		if unroll > 1 {
			loop(1)
			TESTQ(left, left)
		}
		unless(JEQ, func() { s.partial(left, func(mask reg.Register) { body(at, 1, mask) }) })
	})
}

// vectorAt addresses the i-th vector from byte offset at.
func (s isa) vectorAt(base, at reg.Register, i int) Mem {
	return Mem{Base: base, Index: at, Scale: 1, Disp: i * s.bytes()}
}
