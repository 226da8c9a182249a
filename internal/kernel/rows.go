package kernel

import (
	"math"
	"runtime"
)

// MatVec sets y = A x, where A is len(y) by len(x).
func MatVec(y, a, x []float64) { matVec(y, first(len(y)*len(x), a), x, 0) }

func matVecGo(out, a, w []float64, bias float64) {
	for i := range out {
		out[i] = dotGo(w, a[i*len(w):]) + bias
	}
}

// GatherDots sets out[i] = a[rows[i]]·w + bias, where a has len(w) columns.
func GatherDots(out, a []float64, rows []int, w []float64, bias float64) {
	gatherDots(first(len(rows), out), a, rows, w, bias, rowLimit(a, len(w)))
}

func gatherDotsGo(out, a []float64, rows []int, w []float64, bias float64, limit int) {
	for i, r := range rows {
		out[i] = dotGo(w, row(a, r, len(w), limit)) + bias
	}
}

// GatherAxpy adds c[i]*a[rows[i]] to grad for every i, where a has len(grad) columns.
func GatherAxpy(grad, c, a []float64, rows []int) {
	gatherAxpy(grad, first(len(rows), c), a, rows, rowLimit(a, len(grad)))
}

func gatherAxpyGo(grad, c, a []float64, rows []int, limit int) {
	n := len(grad)
	for ; len(rows) >= 4; rows, c = rows[4:], c[4:] {
		a0, a1, a2, a3 := row(a, rows[0], n, limit), row(a, rows[1], n, limit), row(a, rows[2], n, limit), row(a, rows[3], n, limit)
		c0, c1, c2, c3 := c[0], c[1], c[2], c[3]
		for j := range grad {
			grad[j] += c0*a0[j] + c1*a1[j] + c2*a2[j] + c3*a3[j]
		}
	}
	for i, r := range rows {
		axpyGo(grad, c[i], row(a, r, n, limit))
	}
}

// LeastSquares is GatherDots, Residual and GatherAxpy in one pass. Theta holds
// width weights w and then, if it is longer, a bias. With the errors
// e = a[r]·w + bias - y[r] for r in rows, which must not be empty, it returns
// scale times the sum of e², and sets grad to half the gradient of that.
func LeastSquares(grad, theta, a, y []float64, rows []int, width int, scale float64) float64 {
	return leastSquares(grad, theta, a, y, rows, width, scale)
}

func leastSquaresGo(grad, theta, a, y []float64, rows []int, width int, scale float64) float64 {
	w, slope, a := first(width, theta), first(width, grad), first(len(y)*width, a)
	var bias, squares, sum float64
	if len(theta) > width {
		bias = theta[width]
	}
	clear(slope)
	for _, r := range rows {
		e := bias - y[r] + dotGo(w, a[r*width:])
		axpyGo(slope, scale*e, a[r*width:])
		squares += e * e
		sum += e
	}
	if len(theta) > width {
		grad[width] = scale * sum
	}
	return scale * squares
}

// Prefetch asks for the given rows of a, and the start of those of y, to be brought into the cache.
func Prefetch(a, y []float64, rows []int, width, targets int) { prefetch(a, y, rows, width, targets) }

// Go has no prefetch instruction. Plain loads wait for their data, but all together.
func prefetchGo(a, y []float64, rows []int, width, targets int) {
	const line = 8 // values
	var seen uint64
	touch := func(x []float64, i int) {
		if uint(i) < uint(len(x)) {
			seen |= math.Float64bits(x[i])
		}
	}
	for _, r := range rows {
		touch(y, r*targets)
		for j := 0; j < width; j += line {
			touch(a, r*width+j)
		}
	}
	runtime.KeepAlive(seen)
}

// rowLimit returns the number of rows in a. Rows of no width are never out of range.
func rowLimit(a []float64, width int) int {
	if width == 0 {
		return math.MaxInt
	}
	return len(a) / width
}

func row(a []float64, r, width, limit int) []float64 {
	if uint(r) >= uint(limit) {
		panic("kernel: row index out of range")
	}
	return a[r*width:][:width]
}
