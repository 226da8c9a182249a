package optlab

import "math"

// AdaGrad divides each coordinate's step by the root of all its past squared
// gradients (Duchi, Hazan and Singer 2011):
//
//	r ← r + g⊙g
//	θ ← θ − εg/(√r + δ)
//
// r starts at 0 and δ is 1e-8. It equals PyTorch's Adagrad, whose default δ is 1e-10.
func AdaGrad(rate float64) Optimizer {
	return newAdaptive("AdaGrad", rate, func(o Optimizer, _ Info) (Update, error) {
		r0, delta := o.constant("r0"), o.constant("delta")
		return func(s *Step) {
			g, r := s.Grad(), s.Vec("r")
			if s.K == 0 {
				r.fill(r0)
			}
			r.MixSquare(1, 1, g)
			s.Theta.AddOverRoot(-s.Rate, g, r, delta)
			reportRates(s, s.Rate, r, delta)
		}, nil
	}).with("r0", 0, nonNegative)
}

// RMSProp is [AdaGrad] with old gradients forgotten (Hinton 2012):
//
//	r ← ρr + (1−ρ)g⊙g
//	θ ← θ − εg/(√r + δ)
//
// r starts at 0 and δ is 1e-8; ρ is usually 0.9. It equals PyTorch's RMSprop,
// which calls ρ alpha and has 0.99 by default.
func RMSProp(rate, rho float64) Optimizer {
	return newAdaptive("RMSProp", rate, func(o Optimizer, _ Info) (Update, error) {
		delta := o.constant("delta")
		return func(s *Step) {
			g, r := s.Grad(), s.Vec("r")
			r.MixSquare(rho, 1-rho, g)
			s.Theta.AddOverRoot(-s.Rate, g, r, delta)
			reportRates(s, s.Rate, r, delta)
		}, nil
	}).with("rho", rho, belowOne)
}

// RMSPropMomentum feeds [RMSProp]'s step to a velocity:
//
//	r ← ρr + (1−ρ)g⊙g
//	v ← αv − εg/(√r + δ)
//	θ ← θ + v
//
// δ is 1e-8. It equals PyTorch's RMSprop with momentum while the rate is constant.
func RMSPropMomentum(rate, rho, alpha float64) Optimizer {
	return rmsPropWithVelocity("RMSPropMomentum", rate, rho, alpha,
		func(s *Step, _ float64, _ []float64) Vector { return s.Grad() })
}

// RMSPropNesterov is [RMSPropMomentum] with g taken at θ + αv, as the lecture
// prints it (after Goodfellow, Bengio and Courville 2016). The printed loop has
// no δ and so divides 0 by 0 wherever a gradient is zero; here δ is 1e-8.
// PyTorch has no such rule.
func RMSPropNesterov(rate, rho, alpha float64) Optimizer {
	return rmsPropWithVelocity("RMSPropNesterov", rate, rho, alpha, (*Step).GradAhead)
}

func rmsPropWithVelocity(name string, rate, rho, alpha float64, grad func(s *Step, alpha float64, v []float64) Vector) Optimizer {
	return newAdaptive(name, rate, func(o Optimizer, _ Info) (Update, error) {
		momentum, delta := o.momentum(), o.constant("delta")
		return func(s *Step) {
			alpha, v, r := momentum.at(s), s.Vec("v"), s.Vec("r")
			g := grad(s, alpha, v)
			r.MixSquare(rho, 1-rho, g)
			v.Scale(alpha)
			v.AddOverRoot(-s.Rate, g, r, delta)
			s.Theta.Add(1, v)
			reportRates(s, s.Rate, r, delta)
		}, nil
	}).with("rho", rho, belowOne).with("alpha", alpha, belowOne)
}

func newAdaptive(name string, rate float64, start func(Optimizer, Info) (Update, error)) Optimizer {
	o := newOptimizer(name, rate, start).with("delta", 1e-8, nonNegative)
	o.adaptive = true
	return o
}

// Delta changes the stabiliser δ of an adaptive rule.
func (o Optimizer) Delta(delta float64) Optimizer {
	return o.has("Delta", "delta").with("delta", delta, nonNegative)
}

// InitialR starts [AdaGrad]'s accumulator at r0 instead of 0.
func (o Optimizer) InitialR(r0 float64) Optimizer {
	return o.has("InitialR", "r0").with("r0", r0, nonNegative)
}

func reportRates(s *Step, rate float64, r Vector, delta float64) {
	rates := s.Rates()
	for i := range rates {
		rates[i] = rate / (math.Sqrt(r[i]) + delta)
	}
}
