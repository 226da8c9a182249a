package optlab

import (
	"cmp"
	"slices"
)

// An adjustment changes each gradient before the rule sees it, in the order of
// its fields. Zero means off.
type adjustment struct {
	clipValue, clipNorm float64
	weightDecay         float64
	scale               []float64
}

func (a *adjustment) any() bool {
	return a.clipValue > 0 || a.clipNorm > 0 || a.weightDecay > 0 || a.scale != nil
}

func (a *adjustment) apply(g, theta Vector) {
	if a.clipValue > 0 {
		for i := range g {
			g[i] = max(-a.clipValue, min(g[i], a.clipValue))
		}
	}
	if a.clipNorm > 0 {
		if norm := g.Norm(); norm > a.clipNorm {
			g.Scale(a.clipNorm / norm)
		}
	}
	if a.weightDecay > 0 {
		g.Add(a.weightDecay, theta)
	}
	for i, d := range a.scale {
		g[i] *= d
	}
}

// Clip shortens any gradient longer than limit: g ← g·min(1, limit/‖g‖).
// PyTorch adds 1e-6 to the norm; Optax, like us, does not.
func (o Optimizer) Clip(limit float64) Optimizer {
	o.adjust.clipNorm = limit
	return o.check(positive("Clip", "limit", limit), o.takesGradientSteps("Clip"))
}

// ClipValue holds each coordinate of the gradient within ±limit.
func (o Optimizer) ClipValue(limit float64) Optimizer {
	o.adjust.clipValue = limit
	return o.check(positive("ClipValue", "limit", limit), o.takesGradientSteps("ClipValue"))
}

// WeightDecay adds λθ to the gradient, after clipping, as PyTorch's
// weight_decay does. The recorded loss leaves the penalty out; [Function.L2]
// makes it part of the problem instead, and [AdamW] keeps it apart from the gradient.
func (o Optimizer) WeightDecay(lambda float64) Optimizer {
	o.adjust.weightDecay = lambda
	return o.check(nonNegative("WeightDecay", "lambda", lambda), o.takesGradientSteps("WeightDecay"))
}

// Scaled gives coordinate j the rate ε·d[j]: diagonal scaling. A good d[j] is
// 1 over the j-th diagonal entry of the Hessian.
func (o Optimizer) Scaled(d ...float64) Optimizer {
	o.adjust.scale = slices.Clone(d)
	err := cmp.Or(o.takesGradientSteps("Scaled"), atLeastOne("Scaled", "the number of factors", len(d)))
	if o.adaptive {
		err = errorf("Scaled: %s sets its own rate for each coordinate: drop Scaled, or use SGD or Momentum", o.rule.Name)
	}
	for _, factor := range d {
		err = cmp.Or(err, positive("Scaled", "a factor", factor))
	}
	return o.check(err)
}

// Averaged reports the mean of the iterates after step from, in place of the
// last one (Polyak and Juditsky 1992). The rule itself runs as before.
func (o Optimizer) Averaged(from int) Optimizer {
	o.averaged, o.averageFrom = true, from
	return o.check(need(from >= 0, "Averaged", "from", from, "0 or more"))
}

func (o Optimizer) takesGradientSteps(setter string) error {
	if o.fullBatchOnly {
		return errorf("%s does not apply to %s, which needs the true gradient: change the problem instead, as with L2", setter, o.rule.Name)
	}
	return nil
}
