package optlab

import "math/rand/v2"

// A Step is what an update rule sees. The rule asks for the gradients that it
// wants, and changes Theta in place.
type Step struct {
	K     int     // steps taken so far: 0 during the first
	Rate  float64 // the step size ε, after the schedule
	Theta Vector  // the parameters θ
	Batch []int   // the terms of this step; read only

	objective *objective
	adjust    *adjustment // nil if gradients are used as they are
	grad      Vector
	state     []namedVector
	ahead     Vector
	rates     Vector // not nil during a step whose per-coordinate rates are recorded
	seed      int
	rng       *rand.Rand

	cost      int
	loss      float64 // of the latest batch evaluated at Theta, or just ahead of it
	lossSum   float64 // such losses since the last record, weighted by batch size
	lossTerms int
	status    Status
	err       error
}

type namedVector struct {
	name string
	Vector
}

// Grad returns the gradient of the batch's mean loss at Theta, after
// [Step.Adjust]. The next call of Grad or GradAhead overwrites it.
func (s *Step) Grad() Vector { return s.gradAt(s.Theta) }

// GradAhead is [Step.Grad] at the look-ahead point θ + αv. Theta is unchanged.
func (s *Step) GradAhead(alpha float64, v []float64) Vector {
	if s.ahead == nil {
		s.ahead = make(Vector, len(s.Theta))
	}
	copy(s.ahead, s.Theta)
	s.ahead.Add(alpha, v)
	return s.gradAt(s.ahead)
}

func (s *Step) gradAt(x []float64) Vector {
	s.cost += len(s.Batch)
	s.note(s.objective.Eval(s.grad, x, s.Batch), len(s.Batch))
	if s.adjust != nil {
		s.adjust.apply(s.grad, x)
	}
	return s.grad
}

func (s *Step) note(loss float64, terms int) {
	s.loss = loss
	s.lossSum += loss * float64(terms)
	s.lossTerms += terms
}

// Eval returns the batch's mean loss at any point x, and writes its gradient
// to grad unless that is nil.
func (s *Step) Eval(grad, x []float64) float64 { return s.EvalOn(grad, x, s.Batch) }

// EvalOn is [Step.Eval] on other terms than the batch's. Nil means all terms.
func (s *Step) EvalOn(grad, x []float64, terms []int) float64 {
	if dim := len(s.Theta); len(x) != dim || grad != nil && len(grad) != dim {
		panic(errorf("Eval: grad has %d numbers and x has %d, want %d like Theta", len(grad), len(x), dim))
	}
	if len(terms) == 0 {
		terms = s.objective.allTerms()
	}
	s.cost += len(terms)
	loss := s.objective.Eval(grad, x, terms)
	if &x[0] == &s.Theta[0] {
		s.note(loss, len(terms))
	}
	return loss
}

// Loss returns the whole loss at Theta, at the cost of one pass over the terms.
func (s *Step) Loss() float64 {
	s.cost += s.objective.size()
	return s.objective.loss(s.Theta)
}

// Adjust returns g after the optimizer's clipping, weight decay and scaling, in
// the space that Grad uses. Grad and GradAhead do this themselves; a rule that builds its
// direction from Eval calls Adjust on that direction.
func (s *Step) Adjust(g Vector) Vector {
	copy(s.grad, g)
	if s.adjust != nil {
		s.adjust.apply(s.grad, s.Theta)
	}
	return s.grad
}

// Vec returns the rule's vector with that name. It is as long as Theta, starts
// at zero and is kept from step to step. [State] records it.
func (s *Step) Vec(name string) Vector {
	for i := range s.state {
		if s.state[i].name == name {
			return s.state[i].Vector
		}
	}
	v := make(Vector, len(s.Theta))
	s.state = append(s.state, namedVector{name, v})
	return v
}

// Rates is where an adaptive rule reports the rate that it gave each
// coordinate. It is nil unless [CoordinateRates] are wanted from this step.
func (s *Step) Rates() Vector { return s.rates }

// Rand returns the run's own generator, for a rule that needs noise.
func (s *Step) Rand() *rand.Rand {
	if s.rng == nil {
		s.rng = newRand("rule", s.seed)
	}
	return s.rng
}

// Stop ends the run after this step.
func (s *Step) Stop(status Status) { s.status = status }

// Fail ends the experiment with an error.
func (s *Step) Fail(err error) { s.status, s.err = Interrupted, err }
