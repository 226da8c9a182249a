package nn

import (
	"github.com/optlab-go/optlab/internal/kernel"
)

// A pass takes one block of examples forward through a model and back.
type pass struct {
	stages []stage
	rows   int
}

// A stage is a layer with its scratch space.
type stage struct {
	*layer
	in, out    []float64
	slope      []float64 // the activation's notes
	z          []float64 // Gated and LSTM: the affine map's output, and later its gradient
	dIn        []float64 // the gradient with respect to in
	transposed []float64 // weights
	memory
}

// A gradient is where a backward pass puts its result.
type gradient struct {
	sum []float64
	add bool // add to sum, rather than overwrite it
}

// part returns sum[lo:hi], and what a kernel should start that part from.
func (g gradient) part(lo, hi int) (sum, start []float64) {
	if g.add {
		start = g.sum[lo:hi]
	}
	return g.sum[lo:hi], start
}

func newPass(m *Model) pass {
	stages := make([]stage, len(m.layers))
	for i := range stages {
		stages[i].layer = &m.layers[i]
	}
	return pass{stages: stages}
}

// forward returns the outputs for the n examples in x. They are valid until
// the next call.
func (p *pass) forward(theta, x []float64, n int) []float64 {
	p.rows = n
	for i := range p.stages {
		s := &p.stages[i]
		s.in = x
		x = resize(&s.out, n*s.Units)
		if s.Act.withSlope != nil {
			resize(&s.slope, n*s.Units)
		}
		switch s.Kind {
		case Dense:
			s.affine(s.out, theta, s.in, n)
			s.Act.forward(s.out, s.slope)
		case Gated:
			s.gatedForward(theta, n)
		case LSTM:
			s.lstmForward(theta, n)
		}
	}
	return x
}

// backward takes d, the gradient with respect to the last forward's outputs,
// to the gradient with respect to theta, and spoils d. If trace is not nil, it
// gets a copy of the gradient with respect to each layer's input and output.
func (p *pass) backward(g gradient, theta, d []float64, trace [][]float64) {
	n := p.rows
	for i := len(p.stages) - 1; i >= 0; i-- {
		s := &p.stages[i]
		if trace != nil {
			trace[i+1] = append(trace[i+1], d...)
		}
		var dIn []float64
		if i > 0 || trace != nil {
			dIn = resize(&s.dIn, n*s.inputs)
		}
		switch s.Kind {
		case Dense:
			s.Act.backward(d, s.out, s.slope)
			s.affineBackward(g, dIn, theta, d, n)
		case Gated:
			s.affineBackward(g, dIn, theta, s.gatedBackward(d, n), n)
		case LSTM:
			s.lstmBackward(g, dIn, theta, d, n)
		}
		d = dIn
	}
	if trace != nil {
		trace[0] = append(trace[0], d...)
	}
}

// affine sets z = x*W + b for n rows.
func (l *layer) affine(z, theta, x []float64, n int) {
	var bias []float64
	if !l.NoBias {
		bias = theta[l.bias:l.end]
	}
	kernel.MatMul(z, bias, x, theta[l.weights:l.bias], n, l.fanIn, l.fanOut)
}

// parameterGradient takes dz, the gradient with respect to x*W + b, to W and b.
func (l *layer) parameterGradient(g gradient, x, dz []float64, n int) {
	sum, start := g.part(l.weights, l.bias)
	kernel.TMatMul(sum, start, x, dz, l.fanIn, n, l.fanOut)
	if !l.NoBias {
		sum, start = g.part(l.bias, l.end)
		kernel.SumRows(sum, start, dz, n)
	}
}

// affineBackward takes dz to the parameters and, unless dIn is nil, to the input.
func (s *stage) affineBackward(g gradient, dIn, theta, dz []float64, n int) {
	s.parameterGradient(g, s.in, dz, n)
	if dIn == nil {
		return
	}
	w := theta[s.weights:s.bias]
	switch {
	case s.fanOut == 1: // a column is its own transpose
		kernel.MatMul(dIn, nil, dz, w, n, 1, s.fanIn)
	case n < 4: // too few rows to repay transposing
		for i := range n {
			kernel.MatVec(row(dIn, i, s.fanIn), w, row(dz, i, s.fanOut))
		}
	default:
		kernel.Transpose(resize(&s.transposed, len(w)), w, s.fanIn, s.fanOut)
		kernel.MatMul(dIn, nil, dz, s.transposed, n, s.fanOut, s.fanIn)
	}
}
