package nn

import "github.com/optlab-go/optlab/internal/kernel"

// gatedForward sets out = sigmoid(gate) * Act(unit), and leaves both factors in z.
func (s *stage) gatedForward(theta []float64, n int) {
	s.affine(resize(&s.z, n*s.fanOut), theta, s.in, n)
	resize(&s.slope, n*s.Units)
	for i := range n {
		gate, unit := row(s.z, 2*i, s.Units), row(s.z, 2*i+1, s.Units)
		kernel.Sigmoid(gate, gate)
		s.Act.forward(unit, row(s.slope, i, s.Units))
		kernel.Times(row(s.out, i, s.Units), gate, unit)
	}
}

// gatedBackward takes d, the gradient with respect to out, to that with
// respect to the affine map's output. It spoils d and out.
func (s *stage) gatedBackward(d []float64, n int) []float64 {
	for i := range n {
		gate, unit := row(s.z, 2*i, s.Units), row(s.z, 2*i+1, s.Units)
		dGate, dUnit := row(s.out, i, s.Units), row(d, i, s.Units)
		kernel.Times(dGate, dUnit, unit)
		kernel.Times(dUnit, dUnit, gate)
		kernel.SigmoidBack(dGate, gate)
		s.Act.backward(dUnit, unit, row(s.slope, i, s.Units))
		copy(gate, dGate)
		copy(unit, dUnit)
	}
	return s.z
}
