// Package kernel is the vector and matrix arithmetic of optlab.
package kernel

import "math"

// Dot returns the inner product of x and y.
func Dot(x, y []float64) (sum float64) {
	for i, v := range x {
		sum += v * y[i]
	}
	return sum
}

// Axpy sets y += a*x.
func Axpy(y []float64, a float64, x []float64) {
	for i, v := range x {
		y[i] += a * v
	}
}

func flush(v float64) float64 {
	if math.Abs(v) < 0x1p-1022 {
		return 0
	}
	return v
}

// Mix sets y = a*y + b*x. Subnormal results become 0.
func Mix(y []float64, a, b float64, x []float64) {
	for i, v := range x {
		y[i] = flush(a*y[i] + b*v)
	}
}

// MixSquare sets y = a*y + b*x*x. Subnormal results become 0.
func MixSquare(y []float64, a, b float64, x []float64) {
	for i, v := range x {
		y[i] = flush(a*y[i] + b*v*v)
	}
}

// AxpyOverRoot sets y += a*x/(sqrt(r)+delta).
func AxpyOverRoot(y []float64, a float64, x, r []float64, delta float64) {
	for i, v := range x {
		y[i] += a * v / (math.Sqrt(r[i]) + delta)
	}
}

// MatVec sets y = A x, where A is len(y) by len(x).
func MatVec(y, a, x []float64) {
	for i := range y {
		y[i] = Dot(x, a[i*len(x):])
	}
}

// MatMul sets c = start + a b, where a is m by k and b is k by n.
func MatMul(c, start, a, b []float64, m, k, n int) { product(c, start, a, b, m, k, n, k, 1) }

// TMatMul sets c = start + aᵀ b, where a is k by m and b is k by n.
func TMatMul(c, start, a, b []float64, m, k, n int) { product(c, start, a, b, m, k, n, 1, m) }

// SumRows sets y = start + the sum of the rows of a.
func SumRows(y, start, a []float64) {
	product(y, start, []float64{1}, a, 1, len(a)/len(y), len(y), 0, 0)
}

func product(c, start, a, b []float64, m, k, n, down, across int) {
	for i := range m {
		row := c[i*n:][:n]
		if start == nil {
			clear(row)
		} else {
			copy(row, start[i*n%len(start):])
		}
		for p := range k {
			Axpy(row, a[i*down+p*across], b[p*n:][:n])
		}
	}
}

// Transpose sets t to the transpose of a, which is m by n.
func Transpose(t, a []float64, m, n int) {
	for i := range m {
		for j := range n {
			t[j*m+i] = a[i*n+j]
		}
	}
}

// Residual sets r = scale*(x-y) and returns the sum of (x-y)².
func Residual(r []float64, scale float64, x, y []float64) (sum float64) {
	for i := range r {
		e := x[i] - y[i]
		r[i] = scale * e
		sum += e * e
	}
	return sum
}

// Times sets z = x*y.
func Times(z, x, y []float64) {
	for i := range z {
		z[i] = x[i] * y[i]
	}
}

// Exp sets y = exp(x).
func Exp(y, x []float64) {
	for i, v := range x {
		y[i] = math.Exp(v)
	}
}

// Tanh sets y = tanh(x).
func Tanh(y, x []float64) {
	for i, v := range x {
		y[i] = math.Tanh(v)
	}
}

// Sigmoid sets y = 1/(1+exp(-x)).
func Sigmoid(y, x []float64) {
	for i, v := range x {
		y[i] = 1 / (1 + math.Exp(-v))
	}
}

// ReLU sets y = max(x, 0).
func ReLU(y, x []float64) {
	for i, v := range x {
		y[i] = max(v, 0)
	}
}

// Softplus sets y = log(1+exp(x)) and slope to its derivative.
func Softplus(y, slope, x []float64) {
	for i, v := range x {
		y[i], slope[i] = max(v, 0)+math.Log1p(math.Exp(-math.Abs(v))), 1/(1+math.Exp(-v))
	}
}

// Logistic sets grad = scale*(sigmoid(x)-y) and returns the sum of softplus(x) - y*x.
func Logistic(grad []float64, scale float64, x, y []float64) (sum float64) {
	for i, v := range x {
		sum += max(v, 0) - y[i]*v + math.Log1p(math.Exp(-math.Abs(v)))
		grad[i] = scale * (1/(1+math.Exp(-v)) - y[i])
	}
	return sum
}

// TanhBack multiplies d by the slope of tanh where its value is y.
func TanhBack(d, y []float64) {
	for i, v := range y {
		d[i] *= 1 - v*v
	}
}

// SigmoidBack multiplies d by the slope of the sigmoid where its value is y.
func SigmoidBack(d, y []float64) {
	for i, v := range y {
		d[i] *= v * (1 - v)
	}
}

// ReLUBack sets d to 0 where y <= 0.
func ReLUBack(d, y []float64) {
	for i, v := range y {
		if v <= 0 {
			d[i] = 0
		}
	}
}

// SumOfProducts sets z = a*b + c*d.
func SumOfProducts(z, a, b, c, d []float64) {
	for i := range z {
		z[i] = a[i]*b[i] + c[i]*d[i]
	}
}

// CellBack takes gradients back through one step of an LSTM cell.
func CellBack(gates, dc, dh, before, squashed []float64) {
	n := len(dc)
	for j := range dc {
		i, f, g, o, s := gates[j], gates[n+j], gates[2*n+j], gates[3*n+j], squashed[j]
		d := dc[j] + dh[j]*o*(1-s*s)
		gates[j], gates[n+j] = d*g*i*(1-i), d*before[j]*f*(1-f)
		gates[2*n+j], gates[3*n+j] = d*i*(1-g*g), dh[j]*s*o*(1-o)
		dc[j] = d * f
	}
}
