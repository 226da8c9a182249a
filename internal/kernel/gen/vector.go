package main

import "github.com/mmcloughlin/avo/operand"

func vectorKernels() {
	elementwise("dot", "x, y []float64", "float64", 4, func(f formula) {
		sums := f.each(func(i int) operand.Op { return f.sums[i] })
		f.plusProduct(sums, f.get("x"), f.get("y"))
	})
	elementwise("axpy", "y []float64, a float64, x []float64", "", 4, func(f formula) {
		f.set("y", f.plusProduct(f.get("y"), f.scalar("a"), f.get("x")))
	})
	elementwise("mix", "y []float64, a, b float64, x []float64", "", 4, func(f formula) {
		f.set("y", f.flush(f.plusProduct(f.mul(f.get("y"), f.scalar("a")), f.scalar("b"), f.get("x"))))
	})
	elementwise("mixSquare", "y []float64, a, b float64, x []float64", "", 4, func(f formula) {
		kept, x := f.mul(f.get("y"), f.scalar("a")), f.get("x")
		f.set("y", f.flush(f.plusProduct(kept, f.mul(x, f.scalar("b")), x)))
	})
	elementwise("axpyOverRoot", "y []float64, a float64, x, r []float64, delta float64", "", 2, func(f formula) {
		root := f.add(f.sqrt(f.get("r")), f.scalar("delta"))
		f.set("y", f.add(f.div(f.mul(f.get("x"), f.scalar("a")), root), f.get("y")))
	})
	elementwise("times", "z, x, y []float64", "", 4, func(f formula) {
		f.set("z", f.mul(f.get("x"), f.get("y")))
	})
	elementwise("sumOfProducts", "z, a, b, c, d []float64", "", 2, func(f formula) {
		f.set("z", f.plusProduct(f.mul(f.get("a"), f.get("b")), f.get("c"), f.get("d")))
	})
	elementwise("residual", "r []float64, scale float64, x, y []float64", "float64", 4, func(f formula) {
		e := f.sub(f.get("x"), f.get("y"))
		f.set("r", f.mul(e, f.scalar("scale")))
		f.accumulate(f.mul(e, e))
	})
}

// flush replaces subnormal numbers by zero.
func (f formula) flush(x value) value { return f.where(f.abs(x), notLess, 0x1p-1022, x) }
