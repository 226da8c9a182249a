package kernel

import "math"

// Dot returns the inner product of x and y.
func Dot(x, y []float64) float64 { return dot(x, first(len(x), y)) }

func dotGo(x, y []float64) float64 {
	var s0, s1, s2, s3 float64
	for ; len(x) >= 4 && len(y) >= 4; x, y = x[4:], y[4:] {
		s0 += x[0] * y[0]
		s1 += x[1] * y[1]
		s2 += x[2] * y[2]
		s3 += x[3] * y[3]
	}
	for i, v := range x {
		s0 += v * y[i]
	}
	return (s0 + s1) + (s2 + s3)
}

// Axpy sets y += a*x.
func Axpy(y []float64, a float64, x []float64) { axpy(y, a, first(len(y), x)) }

func axpyGo(y []float64, a float64, x []float64) {
	for i, v := range x[:len(y)] {
		y[i] += a * v
	}
}

// Mix sets y = a*y + b*x. Subnormal results become 0: an average that decays
// would otherwise settle on them, and they are many times slower to work with.
func Mix(y []float64, a, b float64, x []float64) { mix(y, a, b, first(len(y), x)) }

func mixGo(y []float64, a, b float64, x []float64) {
	for i, v := range x[:len(y)] {
		y[i] = flush(a*y[i] + b*v)
	}
}

// MixSquare sets y = a*y + b*x*x. Subnormal results become 0.
func MixSquare(y []float64, a, b float64, x []float64) { mixSquare(y, a, b, first(len(y), x)) }

func mixSquareGo(y []float64, a, b float64, x []float64) {
	for i, v := range x[:len(y)] {
		y[i] = flush(a*y[i] + b*v*v)
	}
}

func flush(v float64) float64 {
	if math.Abs(v) < 0x1p-1022 {
		return 0
	}
	return v
}

// AxpyOverRoot sets y += a*x/(sqrt(r)+delta).
func AxpyOverRoot(y []float64, a float64, x, r []float64, delta float64) {
	axpyOverRoot(y, a, first(len(y), x), first(len(y), r), delta)
}

func axpyOverRootGo(y []float64, a float64, x, r []float64, delta float64) {
	r = r[:len(y)]
	for i, v := range x[:len(y)] {
		y[i] += a * v / (math.Sqrt(r[i]) + delta)
	}
}

// Times sets z = x*y.
func Times(z, x, y []float64) { times(z, first(len(z), x), first(len(z), y)) }

func timesGo(z, x, y []float64) {
	for i := range z {
		z[i] = x[i] * y[i]
	}
}

// SumOfProducts sets z = a*b + c*d.
func SumOfProducts(z, a, b, c, d []float64) {
	n := len(z)
	sumOfProducts(z, first(n, a), first(n, b), first(n, c), first(n, d))
}

func sumOfProductsGo(z, a, b, c, d []float64) {
	for i := range z {
		z[i] = a[i]*b[i] + c[i]*d[i]
	}
}

// Residual sets r = scale*(x-y) and returns the sum of (x-y)².
func Residual(r []float64, scale float64, x, y []float64) float64 {
	return residual(r, scale, first(len(r), x), first(len(r), y))
}

func residualGo(r []float64, scale float64, x, y []float64) (sum float64) {
	for i := range r {
		e := x[i] - y[i]
		r[i] = scale * e
		sum += e * e
	}
	return sum
}
