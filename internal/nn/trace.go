package nn

import "slices"

// A Trace shows a batch on its way through a net. Index 0 is the input, and
// index l+1 the output of layer l after its activation. Each entry has a row
// per example.
type Trace struct {
	Values [][]float64
	Grads  [][]float64 // with respect to Values
}

// Trace backpropagates each example's own loss gradient, not divided by the
// batch size, or else outGrad (a row per example) if that is not nil.
func (e *Evaluator) Trace(theta []float64, batch []int, outGrad []float64) Trace {
	m := e.model
	t := Trace{Values: make([][]float64, len(m.layers)+1), Grads: make([][]float64, len(m.layers)+1)}
	s, unused := share{pass: newPass(m)}, gradient{sum: make([]float64, m.dim)}
	for rows := range slices.Chunk(batch, m.blockRows) {
		x := gather(&s.x, e.x, m.Inputs(), rows)
		out := s.forward(theta, x, len(rows))
		t.Values[0] = append(t.Values[0], x...)
		for l := range s.stages {
			t.Values[l+1] = append(t.Values[l+1], s.stages[l].out...)
		}
		if outGrad != nil {
			outGrad = outGrad[copy(resize(&s.dOut, len(out)), outGrad[:len(out)]):]
		} else {
			e.compare(&s, out, rows, 1)
		}
		s.backward(unused, theta, s.dOut, t.Grads)
	}
	return t
}
