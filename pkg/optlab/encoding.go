package optlab

import (
	"cmp"
	"fmt"
	"math"
)

// An Encoding is the lecture's y(x): it turns a row of inputs into features. See [Data.Encode].
type Encoding struct {
	name   string
	width  func(inputs int) float64 // a float, as it may be vast
	encode func(y, x []float64)     // y arrives as zeros; NaN in it marks a row that cannot be encoded
	remedy string
	saved  *savedCall // nil for a user's function
	err    error
}

// Polynomial gives every product of the inputs up to a degree, 1 included. For
// one input that is 1, x, x², ….
func Polynomial(degree int) Encoding {
	return Encoding{
		name: fmt.Sprintf("Polynomial(%d)", degree), remedy: "scale the inputs, or lower the degree", saved: call("Polynomial", float64(degree)),
		err: need(degree >= 1 && degree <= 1000, "Polynomial", "degree", degree, "1 to 1000"),
		width: func(inputs int) float64 {
			count := 1.0
			for d := 1; d <= degree; d++ {
				count = count * float64(inputs+d) / float64(d)
			}
			return math.Round(count)
		},
		encode: func(y, x []float64) { monomials(y[:0], x, 1, degree) },
	}
}

// monomials appends product, and product times every monomial in x up to a degree.
func monomials(y, x []float64, product float64, degree int) []float64 {
	y = append(y, product)
	for j := 0; j < len(x) && degree > 0; j++ {
		y = monomials(y, x[j:], product*x[j], degree-1)
	}
	return y
}

// Fourier gives 1 and, for each input, sin πjx and cos πjx for j = 1..n. Its period is 2.
func Fourier(n int) Encoding {
	return Encoding{
		name: fmt.Sprintf("Fourier(%d)", n), remedy: "scale the inputs", err: atLeastOne("Fourier", "n", n),
		saved: call("Fourier", float64(n)),
		width: func(inputs int) float64 { return 1 + 2*float64(n)*float64(inputs) },
		encode: func(y, x []float64) {
			y = append(y[:0], 1)
			for _, xi := range x {
				for j := range n {
					sin, cos := math.Sincos(math.Pi * float64(j+1) * xi)
					y = append(y, sin, cos)
				}
			}
		},
	}
}

// Radial gives a Gaussian bump exp(−‖x − c‖²/2s²) for each point c of a grid,
// which has n points from low to high along every input, s apart.
func Radial(n int, low, high float64) Encoding {
	spacing := (high - low) / float64(n-1)
	return Encoding{
		name: fmt.Sprintf("Radial(%d, %v, %v)", n, low, high), remedy: "scale the inputs", saved: call("Radial", float64(n), low, high),
		err:   cmp.Or(need(n >= 2, "Radial", "n", n, "at least 2"), positive("Radial", "high - low", high-low)),
		width: func(inputs int) float64 { return math.Pow(float64(n), float64(inputs)) },
		encode: func(y, x []float64) {
			for point := range y {
				squares, digits := 0.0, point
				for _, xi := range x {
					away := (xi-low)/spacing - float64(digits%n)
					squares, digits = squares+away*away, digits/n
				}
				y[point] = math.Exp(-squares / 2)
			}
		},
	}
}

// OneHot gives n features for each input, which is a whole number from 0 to
// n−1: a 1 in that place, and zeros in the rest. It makes a look-up table.
func OneHot(n int) Encoding {
	return Encoding{
		name: fmt.Sprintf("OneHot(%d)", n), remedy: fmt.Sprintf("use whole numbers from 0 to %d", n-1), err: atLeastOne("OneHot", "n", n),
		saved: call("OneHot", float64(n)),
		width: func(inputs int) float64 { return float64(n) * float64(inputs) },
		encode: func(y, x []float64) {
			for j, xj := range x {
				if xj >= 0 && xj < float64(n) && xj == math.Trunc(xj) {
					y[j*n+int(xj)] = 1
				} else {
					y[j*n] = math.NaN()
				}
			}
		},
	}
}

// EncodingFunc is your own y(x), with so many features. y arrives as zeros.
func EncodingFunc(features int, encode func(y, x []float64)) Encoding {
	return Encoding{
		name: "EncodingFunc", remedy: "make every feature a finite number",
		err:   cmp.Or(atLeastOne("EncodingFunc", "features", features), given(encode != nil, "EncodingFunc", "the function")),
		width: func(int) float64 { return float64(features) }, encode: encode,
	}
}
