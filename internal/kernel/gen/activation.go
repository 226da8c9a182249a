package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"   //nolint:staticcheck // so that it reads like assembly
	. "github.com/mmcloughlin/avo/operand" //nolint:staticcheck // likewise
)

// The formulas here follow activation.go in the kernel package, which explains them.
func activationKernels() {
	elementwise("exp", "y, x []float64", "", 3, func(f formula) {
		f.set("y", f.div(f.expRatio(f.atMost(f.get("x"), 710))))
	})
	elementwise("sigmoid", "y, x []float64", "", 3, func(f formula) {
		num, den := f.expRatio(f.atMost(f.negate(f.get("x")), 710))
		f.set("y", f.div(den, f.add(den, num)))
	})
	elementwise("tanh", "y, x []float64", "", 3, func(f formula) {
		scale, even, odd := f.expParts(f.atLeast(f.atMost(f.get("x"), 20), -20), 2)
		below, above := f.sub(scale, f.number(1)), f.add(scale, f.number(1))
		f.set("y", f.each(func(i int) Op { // one vector at a time, to fit in 16 registers
			f, at := f, func(v value) value { return v[i : i+1] }
			f.vectors = 1
			num := f.plusProduct(f.mul(at(above), at(odd)), at(below), at(even))
			return f.div(num, f.plusProduct(f.mul(at(below), at(odd)), at(above), at(even)))[0]
		}))
	})
	elementwise("relu", "y, x []float64", "", 4, func(f formula) {
		f.set("y", f.atLeast(f.get("x"), 0))
	})
	elementwise("softplus", "y, slope, x []float64", "", 2, func(f formula) {
		excess, slope := f.softplusParts("x")
		f.set("y", f.add(f.atLeast(f.get("x"), 0), excess))
		f.set("slope", slope)
	})
	elementwise("logistic", "grad []float64, scale float64, x, y []float64", "float64", 2, func(f formula) {
		excess, slope := f.softplusParts("x")
		x, y := f.get("x"), f.get("y")
		f.accumulate(f.add(f.minusProduct(f.atLeast(x, 0), x, y), excess))
		f.set("grad", f.mul(f.sub(slope, y), f.scalar("scale")))
	})

	elementwise("tanhBack", "d, y []float64", "", 4, func(f formula) {
		f.set("d", f.mul(f.tanhSlope(f.get("y")), f.get("d")))
	})
	elementwise("sigmoidBack", "d, y []float64", "", 4, func(f formula) {
		f.set("d", f.mul(f.sigmoidSlope(f.get("y")), f.get("d")))
	})
	elementwise("reluBack", "d, y []float64", "", 4, func(f formula) {
		f.set("d", f.where(f.get("y"), notAtMost, 0, f.get("d")))
	})
	elementwise("cellBack", "in, forget, cell, out, dc, dh, before, squashed []float64", "", 1, func(f formula) {
		in, forget, cell, out := f.get("in"), f.get("forget"), f.get("cell"), f.get("out")
		dh, squashed := f.get("dh"), f.get("squashed")
		dc := f.plusProduct(f.get("dc"), f.mul(dh, out), f.tanhSlope(squashed))
		f.set("in", f.mul(f.mul(dc, cell), f.sigmoidSlope(in)))
		f.set("forget", f.mul(f.mul(dc, f.get("before")), f.sigmoidSlope(forget)))
		f.set("cell", f.mul(f.mul(dc, in), f.tanhSlope(cell)))
		f.set("out", f.mul(f.mul(dh, squashed), f.sigmoidSlope(out)))
		f.set("dc", f.mul(dc, forget))
	})
}

func (f formula) tanhSlope(y value) value    { return f.minusProduct(f.copy(f.number(1)), y, y) }
func (f formula) sigmoidSlope(y value) value { return f.minusProduct(f.copy(y), y, y) }

// expParts gives exp(c*x) = scale*(even+odd)/(even-odd), where c is 1 or 2. It spoils x.
func (f formula) expParts(x value, c float64) (scale, even, odd value) {
	const shifter, ln2High = 0x1.8p52 + 1023, 0x1.62e42feep-1
	shifted := f.plusProduct(f.copy(f.number(shifter)), x, f.number(c*math.Log2E))
	k := f.sub(shifted, f.number(shifter))
	var r value // divided by c
	if c == 2 { // tanh is flat where k is large, so it needs no more digits of ln 2
		r = f.minusProduct(x, k, f.number(math.Ln2/2))
	} else {
		r = f.minusProduct(f.minusProduct(x, k, f.number(ln2High)), k, f.number(math.Ln2-ln2High))
	}
	scale = f.apply(VPSLLQ, shifted, f.same(U8(52)))
	square, cc := f.mul(r, r), c*c
	odd = f.mul(f.polynomial(square, c/2, c*cc/66, c*cc*cc/15840), r)
	return scale, f.polynomial(square, 1, cc*5/44, cc*cc/792, cc*cc*cc/665280), odd
}

// expRatio gives exp(x) = num/den, for x <= 710.
func (f formula) expRatio(x value) (num, den value) {
	scale, even, odd := f.expParts(f.atLeast(x, -709), 1)
	den = f.sub(even, odd)
	return f.mul(f.add(even, odd), scale), den
}

// softplusParts gives log(1+exp(-|x|)) and sigmoid(x), for the slice of that name.
func (f formula) softplusParts(name string) (excess, slope value) {
	num, den := f.expRatio(f.negate(f.abs(f.get(name))))
	sum, x := f.add(num, den), f.get(name)
	slope = f.div(f.add(f.where(x, less, 0, num), f.where(x, notLess, 0, den)), sum)

	// log(1+e) = 2 atanh(u), where u = e/(2+e) is at most 1/3.
	u := f.div(num, f.add(sum, den))
	var even, odd []float64 // two halves of the series, which do not wait for each other
	for n := 1.0; n < 31; n += 4 {
		even, odd = append(even, 2/n), append(odd, 2/(n+2))
	}
	square := f.mul(u, u)
	fourth := f.mul(square, square)
	return f.mul(f.plusProduct(f.polynomial(fourth, even...), f.polynomial(fourth, odd...), square), u), slope
}
