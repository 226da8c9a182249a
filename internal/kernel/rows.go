package kernel

// MatVec sets y = A x, where A is len(y) by len(x).
func MatVec(y, a, x []float64) { matVec(y, first(len(y)*len(x), a), x, 0) }

func matVecGo(out, a, w []float64, bias float64) {
	for i := range out {
		out[i] = dotGo(w, a[i*len(w):]) + bias
	}
}

// GatherDots sets out[i] = a[rows[i]]·w + bias, where a has len(w) columns.
func GatherDots(out, a []float64, rows []int, w []float64, bias float64) {
	checkRows(rows, len(w), a)
	gatherDots(first(len(rows), out), a, rows, w, bias)
}

func gatherDotsGo(out, a []float64, rows []int, w []float64, bias float64) {
	for i, r := range rows {
		out[i] = dotGo(w, a[r*len(w):]) + bias
	}
}

// GatherAxpy adds c[i]*a[rows[i]] to grad for every i, where a has len(grad) columns.
func GatherAxpy(grad, c, a []float64, rows []int) {
	checkRows(rows, len(grad), a)
	gatherAxpy(grad, first(len(rows), c), a, rows)
}

func gatherAxpyGo(grad, c, a []float64, rows []int) {
	n := len(grad)
	for ; len(rows) >= 4; rows, c = rows[4:], c[4:] {
		a0, a1, a2, a3 := a[rows[0]*n:][:n], a[rows[1]*n:][:n], a[rows[2]*n:][:n], a[rows[3]*n:][:n]
		c0, c1, c2, c3 := c[0], c[1], c[2], c[3]
		for j := range grad {
			grad[j] += c0*a0[j] + c1*a1[j] + c2*a2[j] + c3*a3[j]
		}
	}
	for i, r := range rows {
		axpyGo(grad, c[i], a[r*n:])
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

// Prefetch asks for the given rows of a to be brought into the cache.
func Prefetch(a []float64, rows []int, width int) { prefetch(a, rows, width) }

// Go has no prefetch instruction, and a plain load would wait for its data.
func prefetchGo([]float64, []int, int) {}

func checkRows(rows []int, width int, a []float64) {
	var last uint
	for _, r := range rows {
		last = max(last, uint(r))
	}
	if len(rows) > 0 && width > 0 && (last >= uint(len(a)) || int(last+1)*width > len(a)) {
		panic("kernel: row index out of range")
	}
}
