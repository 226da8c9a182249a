package main

import (
	"strings"

	. "github.com/mmcloughlin/avo/build"   //nolint:staticcheck // so that it reads like assembly
	. "github.com/mmcloughlin/avo/operand" //nolint:staticcheck // likewise
	"github.com/mmcloughlin/avo/reg"
)

// A value is a few vectors that are worked on side by side, so that the CPU has
// independent instructions to overlap. Only an operation's last operand may be
// in memory, as constants are.
type value []Op

// A formula emits arithmetic on one stretch of its kernel's slices.
type formula struct {
	isa
	vectors int
	at      reg.Register
	mask    reg.Register
	args    map[string]reg.Register // a slice's address, or a number in every lane
	sums    []reg.VecVirtual
}

// elementwise emits a kernel that applies body to each element of its slices,
// all as long as the first. If it has a result, that is the sum of what body
// passes to accumulate.
func elementwise(name, params, result string, unroll int, body func(formula)) {
	kernel(name, params, result, func(s isa) {
		f := formula{isa: s, args: map[string]reg.Register{}}
		for group := range strings.SplitAfterSeq(params, "float64") {
			for _, word := range strings.Fields(strings.ReplaceAll(group, ",", " ")) {
				switch {
				case strings.HasSuffix(word, "float64"):
				case strings.HasSuffix(group, "[]float64"):
					f.args[word] = base(word)
				default:
					f.args[word] = s.broadcast(argument(word))
				}
			}
		}
		for i := 0; i < unroll && result != ""; i++ {
			f.sums = append(f.sums, s.zero())
		}
		s.across(Load(ParamIndex(0).Len(), GP64()), unroll, func(at reg.Register, vectors int, mask reg.Register) {
			f.at, f.vectors, f.mask = at, vectors, mask
			body(f)
		})
		if result != "" {
			VMOVSD(s.total(f.sums...), address(ReturnIndex(0)))
		}
	})
}

func (f formula) each(op func(i int) Op) value {
	v := make(value, f.vectors)
	for i := range v {
		v[i] = op(i)
	}
	return v
}

func (f formula) same(op Op) value         { return f.each(func(int) Op { return op }) }
func (f formula) number(x float64) value   { return f.same(constant(x)) }
func (f formula) scalar(name string) value { return f.same(f.args[name]) }

func (f formula) get(name string) value {
	return f.each(func(i int) Op { return f.load(f.vectorAt(f.args[name], f.at, i), f.mask) })
}

func (f formula) set(name string, v value) {
	for i := range v {
		f.store(f.vectorAt(f.args[name], f.at, i), v[i], f.mask)
	}
}

func (f formula) accumulate(v value) {
	for i, term := range v {
		if f.mask != nil {
			term = f.keep(term, f.mask)
		}
		VADDPD(term, f.sums[i], f.sums[i])
	}
}

// apply emits an instruction with a new register for its result.
func (f formula) apply(instruction func(...Op), operands ...value) value {
	return f.each(func(i int) Op {
		ops := []Op{f.register()}
		for _, v := range operands {
			ops = append([]Op{v[i]}, ops...) // Go's assembler lists operands backwards
		}
		instruction(ops...)
		return ops[len(ops)-1]
	})
}

func (f formula) copy(a value) value   { return f.apply(VMOVUPD, a) }
func (f formula) add(a, b value) value { return f.apply(VADDPD, a, b) }
func (f formula) sub(a, b value) value { return f.apply(VSUBPD, a, b) }
func (f formula) mul(a, b value) value { return f.apply(VMULPD, a, b) }
func (f formula) div(a, b value) value { return f.apply(VDIVPD, a, b) }
func (f formula) sqrt(a value) value   { return f.apply(VSQRTPD, a) }
func (f formula) abs(a value) value    { return f.apply(VANDPD, a, f.same(bits(1<<63-1))) }
func (f formula) negate(a value) value { return f.apply(VXORPD, a, f.same(bits(1<<63))) }

// atLeast and atMost clamp a. The order of the operands lets NaN through.
func (f formula) atLeast(a value, low float64) value {
	return f.apply(VMAXPD, f.same(f.broadcast(constant(low))), a)
}

func (f formula) atMost(a value, high float64) value {
	return f.apply(VMINPD, f.same(f.broadcast(constant(high))), a)
}

// plusProduct is sum + a*b, and minusProduct sum - a*b, rounded once. Both spoil sum.
func (f formula) plusProduct(sum, a, b value) value {
	return f.each(func(i int) Op { VFMADD231PD(b[i], a[i], sum[i]); return sum[i] })
}

func (f formula) minusProduct(sum, a, b value) value {
	return f.each(func(i int) Op { VFNMADD231PD(b[i], a[i], sum[i]); return sum[i] })
}

// polynomial is c[0] + c[1]*x + c[2]*x² + ...
func (f formula) polynomial(x value, c ...float64) value {
	p := f.copy(f.number(c[len(c)-1]))
	for j := len(c) - 2; j >= 0; j-- {
		for i := range p {
			VFMADD213PD(constant(c[j]), x[i], p[i])
		}
	}
	return p
}

// where is x if a stands in the relation to b, and zero otherwise.
func (f formula) where(a value, relation U8, b float64, x value) value {
	return f.each(func(i int) Op { return f.keep(x[i], f.compare(a[i], relation, constant(b))) })
}
