package optlab

import (
	"cmp"
	"fmt"
	"math"
)

// feedback is a Schedule that watches the run.
type feedback struct {
	name  string
	start func() func(*Step) float64
	err   error
}

func (f feedback) Start() (func(*Step) float64, error) { return f.start(), f.err }

func (f feedback) String() string { return f.name }

// OnStall looks at the whole loss every n steps, and multiplies the rate by f
// if it is no lower than at the last look. Each look costs a pass over the
// terms. PyTorch's ReduceLROnPlateau compares with the best loss so far instead.
func OnStall(n int, f float64) Schedule {
	return feedback{
		name: fmt.Sprintf("×%s on a stall", number(f)),
		err:  cmp.Or(atLeastOne("OnStall", "n", n), fraction("OnStall", f)),
		start: func() func(*Step) float64 {
			factor, last := 1.0, math.Inf(1)
			return func(s *Step) float64 {
				if s.K%n == 0 {
					loss := s.Loss()
					if loss >= last {
						factor *= f
					}
					last = loss
				}
				return factor
			}
		},
	}
}

// Pflug multiplies the rate by f when Σ gₖ·gₖ₋₁, summed since the last cut, is
// negative and at least n steps have passed (Pflug 1983): in the region of
// confusion, successive gradients tend to oppose each other. It costs nothing,
// but at small rates it seldom fires; prefer [OnStall].
func Pflug(n int, f float64) Schedule {
	return feedback{
		name: fmt.Sprintf("×%s by Pflug's test", number(f)),
		err:  cmp.Or(atLeastOne("Pflug", "n", n), fraction("Pflug", f)),
		start: func() func(*Step) float64 {
			factor, sum, lastCut := 1.0, 0.0, 0
			return func(s *Step) float64 {
				previous := s.Vec("Pflug's previous gradient")
				sum += s.grad.Dot(previous) // s.grad is still that of the last step
				copy(previous, s.grad)
				if sum < 0 && s.K-lastCut >= n {
					factor, sum, lastCut = factor*f, 0, s.K
				}
				return factor
			}
		},
	}
}
