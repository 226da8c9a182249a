package kernel

import "math"

// expParts returns parts such that exp(x) = scale*(even+odd)/(even-odd), for x
// from -709 to 710. With x = k ln 2 + r, scale is 2^k and the ratio is the
// Padé approximant of degree 6 to exp(r), which is exact to rounding. The
// functions built on exp divide anyway, so the ratio costs them nothing.
func expParts(x float64) (scale, even, odd float64) {
	// Adding shifter rounds to a whole number, and leaves 2^k's exponent in the low bits.
	const shifter, ln2High = 0x1.8p52 + 1023, 0x1.62e42feep-1
	shifted := x*math.Log2E + shifter
	k := shifted - shifter
	r := x - k*ln2High - k*(math.Ln2-ln2High)
	z := r * r
	even = 1 + z*(5./44+z*(1./792+z*(1./665280)))
	odd = r * (1./2 + z*(1./66+z*(1./15840)))
	return math.Float64frombits(math.Float64bits(shifted) << 52), even, odd
}

// expRatio returns num and den such that exp(x) = num/den.
func expRatio(x float64) (num, den float64) {
	scale, even, odd := expParts(max(-709, min(x, 710)))
	return scale * (even + odd), even - odd
}

// Exp sets y = exp(x). It may give 0 below -708 and +Inf above 709.
func Exp(y, x []float64) { exp(y, first(len(y), x)) }

func expGo(y, x []float64) {
	for i, v := range x {
		num, den := expRatio(v)
		y[i] = num / den
	}
}

// Sigmoid sets y = 1/(1+exp(-x)).
func Sigmoid(y, x []float64) { sigmoid(y, first(len(y), x)) }

func sigmoidGo(y, x []float64) {
	for i, v := range x {
		num, den := expRatio(-v)
		y[i] = den / (den + num)
	}
}

// Tanh sets y = tanh(x).
func Tanh(y, x []float64) { tanh(y, first(len(y), x)) }

func tanhGo(y, x []float64) {
	for i, v := range x {
		// This is (e-1)/(e+1) for e = exp(2x), arranged so that nothing cancels near 0.
		scale, even, odd := expParts(2 * max(-20, min(v, 20)))
		below, above := scale-1, scale+1
		y[i] = (below*even + above*odd) / (above*even + below*odd)
	}
}

// ReLU sets y = max(x, 0).
func ReLU(y, x []float64) { relu(y, first(len(y), x)) }

func reluGo(y, x []float64) {
	for i, v := range x {
		y[i] = max(v, 0)
	}
}

// softplusParts returns softplus(x) - max(x, 0), and sigmoid(x).
func softplusParts(x float64) (excess, slope float64) {
	num, den := expRatio(-math.Abs(x))
	slope = den
	if x < 0 {
		slope = num
	}
	return math.Log1p(num / den), slope / (num + den)
}

// Softplus sets y = log(1+exp(x)), and slope to its derivative.
func Softplus(y, slope, x []float64) { softplus(y, first(len(y), slope), first(len(y), x)) }

func softplusGo(y, slope, x []float64) {
	for i, v := range x {
		excess, s := softplusParts(v)
		y[i], slope[i] = max(v, 0)+excess, s
	}
}

// Logistic sets grad = scale*(sigmoid(x)-y), and returns the sum of softplus(x) - y*x.
func Logistic(grad []float64, scale float64, x, y []float64) float64 {
	return logistic(grad, scale, first(len(grad), x), first(len(grad), y))
}

func logisticGo(grad []float64, scale float64, x, y []float64) (sum float64) {
	for i, v := range x {
		excess, slope := softplusParts(v)
		sum += max(v, 0) - y[i]*v + excess
		grad[i] = scale * (slope - y[i])
	}
	return sum
}

// TanhBack multiplies d by the slope of tanh where its value is y.
func TanhBack(d, y []float64) { tanhBack(d, first(len(d), y)) }

func tanhBackGo(d, y []float64) {
	for i, v := range y {
		d[i] *= 1 - v*v
	}
}

// SigmoidBack multiplies d by the slope of the sigmoid where its value is y.
func SigmoidBack(d, y []float64) { sigmoidBack(d, first(len(d), y)) }

func sigmoidBackGo(d, y []float64) {
	for i, v := range y {
		d[i] *= v * (1 - v)
	}
}

// ReLUBack sets d to 0 where y <= 0.
func ReLUBack(d, y []float64) { reluBack(d, first(len(d), y)) }

func reluBackGo(d, y []float64) {
	for i, v := range y {
		kept := math.Float64bits(d[i]) // as an integer, it is chosen without a branch
		if v <= 0 {
			kept = 0
		}
		d[i] = math.Float64frombits(kept)
	}
}

// CellBack takes gradients back through one step of an LSTM cell,
// c = f*before + i*g and h = o*squashed, where squashed is tanh(c). It replaces
// gates, which holds i, f, g and o, by the gradient with respect to their
// inputs, and dc by the gradient with respect to before.
func CellBack(gates, dc, dh, before, squashed []float64) {
	n := len(dc)
	gates = first(4*n, gates)
	cellBack(gates[:n], gates[n:], gates[2*n:], gates[3*n:], dc, first(n, dh), first(n, before), first(n, squashed))
}

func cellBackGo(in, forget, cell, out, dc, dh, before, squashed []float64) {
	for j, i := range in {
		f, g, o, s := forget[j], cell[j], out[j], squashed[j]
		d := dc[j] + dh[j]*o*(1-s*s)
		in[j] = d * g * (i * (1 - i))
		forget[j] = d * before[j] * (f * (1 - f))
		cell[j] = d * i * (1 - g*g)
		out[j] = dh[j] * s * (o * (1 - o))
		dc[j] = d * f
	}
}
