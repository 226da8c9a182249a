package nn

import "github.com/optlab-go/optlab/internal/kernel"

// memory is what an LSTM keeps for backpropagation through time. With n
// examples, row t*n+r of each matrix belongs to example r at time t.
type memory struct {
	joined   []float64 // x[t] and h[t-1] side by side, as their weights are in theta
	cells    []float64 // c[t-1], with one more time step for the last c
	squashed []float64 // tanh(c[t])
	dc       []float64
}

// lstmForward computes, from c = h = 0,
//
//	i, f, g, o = sigmoid, sigmoid, tanh, sigmoid of [x h]*W + b
//	c = f*c + i*g
//	h = o*tanh(c)
func (s *stage) lstmForward(theta []float64, n int) {
	units, width := s.Units, s.fanIn-s.Units
	resize(&s.joined, s.Steps*n*s.fanIn)
	resize(&s.z, s.Steps*n*s.fanOut)
	resize(&s.squashed, s.Steps*n*units)
	clear(resize(&s.cells, (s.Steps+1)*n*units)[:n*units])
	h := s.out
	clear(h)
	for t := range s.Steps {
		joined, z := row(s.joined, t, n*s.fanIn), row(s.z, t, n*s.fanOut)
		before, c := row(s.cells, t, n*units), row(s.cells, t+1, n*units)
		squashed := row(s.squashed, t, n*units)
		for r := range n {
			copy(joined[r*s.fanIn:], row(s.in, r*s.Steps+t, width))
			copy(joined[r*s.fanIn+width:], row(h, r, units))
		}
		s.affine(z, theta, joined, n)
		for r := range n {
			gates := row(z, r, s.fanOut)
			i, f, g, o := row(gates, 0, units), row(gates, 1, units), row(gates, 2, units), row(gates, 3, units)
			kernel.Sigmoid(gates[:2*units], gates[:2*units])
			kernel.Tanh(g, g)
			kernel.Sigmoid(o, o)
			kernel.SumOfProducts(row(c, r, units), f, row(before, r, units), i, g)
		}
		kernel.Tanh(squashed, c)
		for r := range n {
			kernel.Times(row(h, r, units), row(z, 4*r+3, units), row(squashed, r, units))
		}
	}
}

// lstmBackward takes dh, the gradient with respect to the last h, back through
// time to the parameters and, unless dIn is nil, to the input.
func (s *stage) lstmBackward(g gradient, dIn, theta, dh []float64, n int) {
	units, width := s.Units, s.fanIn-s.Units
	inputWeights, recurrent := theta[s.weights:][:width*s.fanOut], theta[s.weights+width*s.fanOut:s.bias]
	kernel.Transpose(resize(&s.transposed, len(recurrent)), recurrent, units, s.fanOut)
	clear(resize(&s.dc, n*units))
	for t := s.Steps - 1; t >= 0; t-- {
		for r := range n {
			at := t*n + r
			dz := row(s.z, at, s.fanOut)
			kernel.CellBack(dz, row(s.dc, r, units), row(dh, r, units), row(s.cells, at, units), row(s.squashed, at, units))
			if dIn != nil {
				kernel.MatVec(row(dIn, r*s.Steps+t, width), inputWeights, dz)
			}
		}
		if t > 0 {
			kernel.MatMul(dh, nil, row(s.z, t, n*s.fanOut), s.transposed, n, s.fanOut, units)
		}
	}
	s.parameterGradient(g, s.joined, s.z, s.Steps*n)
}
