package optlab

// DeltaBarDelta is the lecture's sign rule, meant for full batches. Each
// coordinate has a gain, at first 1:
//
//	gain ← gain·grow    if g has the sign of the previous gradient
//	gain ← gain·shrink  if it has the other sign
//	θ ← θ − ε·gain·g
//
// Usual factors are 1.1 and 0.5. PyTorch has no such rule: its Rprop steps by
// the sign of g alone.
func DeltaBarDelta(rate, grow, shrink float64) Optimizer {
	return signRule("DeltaBarDelta", rate, shrink, 0, func(gain, _ float64) float64 { return gain * grow }).
		with("grow", grow, positive).
		check(need(grow >= 1, "DeltaBarDelta", "grow", grow, "1 or more"))
}

// Jacobs is delta-bar-delta as first published (Jacobs 1988). A coordinate's
// rate rises by addition, and g is compared with an average of past gradients:
//
//	rate ← rate + add     if g has the sign of ḡ
//	rate ← rate·shrink    if it has the other sign
//	θ ← θ − rate·g
//	ḡ ← ρḡ + (1−ρ)g
//
// Every rate starts at ε, and a schedule multiplies them all. Usual values are
// add = ε/2, shrink = 0.5 and ρ = 0.7. PyTorch has no such rule.
func Jacobs(rate, add, shrink, rho float64) Optimizer {
	return signRule("Jacobs", rate, shrink, rho, func(gain, rate float64) float64 { return gain + add/rate }).
		with("add", add, nonNegative).with("rho", rho, belowOne)
}

func signRule(name string, rate, shrink, rho float64, raise func(gain, baseRate float64) float64) Optimizer {
	o := newOptimizer(name, rate, func(o Optimizer, _ Info) (Update, error) {
		return func(s *Step) {
			gain, bar := s.Vec("gain"), s.Vec("bar")
			if s.K == 0 {
				gain.fill(1)
			}
			for i, g := range s.Grad() {
				if g*bar[i] > 0 {
					gain[i] = raise(gain[i], o.rule.Rate)
				} else if g*bar[i] < 0 {
					gain[i] *= shrink
				}
				s.Theta[i] -= s.Rate * gain[i] * g
				bar[i] = rho*bar[i] + (1-rho)*g
			}
			for i := range s.Rates() {
				s.Rates()[i] = s.Rate * gain[i]
			}
		}, nil
	})
	o.adaptive = true
	return o.with("shrink", shrink, positive).check(need(shrink <= 1, name, "shrink", shrink, "0 < shrink <= 1"))
}
