package optlab

import "math"

// Adam averages both the gradient and its square, and corrects each average
// for having started at zero (Kingma and Ba 2014). With t = k + 1:
//
//	m ← β₁m + (1−β₁)g
//	r ← β₂r + (1−β₂)g⊙g
//	θ ← θ − ε m̂/(√r̂ + δ), where m̂ = m/(1−β₁ᵗ) and r̂ = r/(1−β₂ᵗ)
//
// β₁ is 0.9, β₂ is 0.999 and δ is 1e-8. It equals PyTorch's Adam.
func Adam(rate float64) Optimizer { return newAdam("Adam", rate) }

// AdamW is [Adam] after θ ← (1 − ελ)θ, so that the weight decay is not divided
// by √r̂ (Loshchilov and Hutter 2019). It equals PyTorch's AdamW, whose default λ is 0.01.
func AdamW(rate, lambda float64) Optimizer {
	return newAdam("AdamW", rate).with("lambda", lambda, nonNegative)
}

func newAdam(name string, rate float64) Optimizer {
	return newAdaptive(name, rate, func(o Optimizer, _ Info) (Update, error) {
		beta1, beta2 := o.constant("beta1"), o.constant("beta2")
		delta, lambda := o.constant("delta"), o.constant("lambda")
		c1, c2 := 0.0, 0.0 // 1−β₁ᵗ and 1−β₂ᵗ: the same averages, of the constant 1
		return func(s *Step) {
			g, m, r := s.Grad(), s.Vec("m"), s.Vec("r")
			m.Mix(beta1, 1-beta1, g)
			r.MixSquare(beta2, 1-beta2, g)
			c1, c2 = beta1*c1+(1-beta1), beta2*c2+(1-beta2)
			if lambda > 0 {
				s.Theta.Scale(1 - s.Rate*lambda)
			}
			root := math.Sqrt(c2) // m̂/(√r̂ + δ) is (√c2/c1)·m/(√r + δ√c2)
			s.Theta.AddOverRoot(-s.Rate*root/c1, m, r, delta*root)
			reportRates(s, s.Rate*root, r, delta*root)
		}, nil
	}).with("beta1", 0.9, belowOne).with("beta2", 0.999, belowOne)
}

// Betas changes the decay rates of [Adam] or [AdamW].
func (o Optimizer) Betas(beta1, beta2 float64) Optimizer {
	return o.has("Betas", "beta1").with("beta1", beta1, belowOne).with("beta2", beta2, belowOne)
}
