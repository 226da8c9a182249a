package optlab

// Momentum is the heavy-ball method (Polyak 1964):
//
//	v ← αv − εg(θ)
//	θ ← θ + v
//
// Usual values of α are 0.5, 0.9 and 0.99. PyTorch keeps −v/ε instead of v, so
// the two agree only while the rate is constant.
func Momentum(rate, alpha float64) Optimizer {
	return newOptimizer("Momentum", rate, func(o Optimizer, _ Info) (Update, error) {
		momentum := o.momentum()
		return func(s *Step) {
			alpha, v := momentum.at(s), s.Vec("v")
			v.Mix(alpha, -s.Rate, s.Grad())
			s.Theta.Add(1, v)
		}, nil
	}).with("alpha", alpha, belowOne)
}

// Nesterov is momentum with the gradient taken where the velocity is about to
// carry θ (Nesterov 1983, in the form of Sutskever and others 2013):
//
//	v ← αv − εg(θ + αv)
//	θ ← θ + v
//
// PyTorch stores the look-ahead point θ + αv instead of θ; under a constant
// rate the two are the same method. The 1/k² rate needs AlphaBy([RisingAlpha]).
func Nesterov(rate, alpha float64) Optimizer {
	return newOptimizer("Nesterov", rate, func(o Optimizer, _ Info) (Update, error) {
		momentum := o.momentum()
		return func(s *Step) {
			alpha, v := momentum.at(s), s.Vec("v")
			v.Mix(alpha, -s.Rate, s.GradAhead(alpha, v))
			s.Theta.Add(1, v)
		}, nil
	}).with("alpha", alpha, belowOne)
}

// AlphaBy replaces a momentum rule's constant α by a function of the step.
func (o Optimizer) AlphaBy(alpha func(k int) float64) Optimizer {
	o.alphaAt = alpha
	return o.has("AlphaBy", "alpha").check(given(alpha != nil, "AlphaBy", "alpha"))
}

// RisingAlpha is k/(k+3): the α that gives [Nesterov] its 1/k² rate on convex
// problems. Counting steps from 1, it is written (k−1)/(k+2).
func RisingAlpha(k int) float64 { return float64(k) / float64(k+3) }

// momentum is α, constant or on a schedule.
type momentum struct {
	alpha    float64
	schedule func(k int) float64
}

func (o Optimizer) momentum() *momentum { return &momentum{o.constant("alpha"), o.alphaAt} }

func (m *momentum) at(s *Step) float64 {
	if m.schedule == nil {
		return m.alpha
	}
	return m.scheduled(s)
}

func (m *momentum) scheduled(s *Step) float64 {
	alpha := m.schedule(s.K)
	if !(alpha >= 0 && alpha < 1) {
		s.Fail(errorf("AlphaBy: alpha is %v at step %d, want 0 <= alpha < 1", alpha, s.K))
	}
	return alpha
}
