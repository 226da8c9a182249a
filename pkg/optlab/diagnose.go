package optlab

import (
	"fmt"
	"math"
	"slices"
)

// A Cause is why a run went as it did.
type Cause string

// The causes that [Run.Diagnose] can name.
const (
	Healthy           Cause = "healthy"
	StepTooLarge      Cause = "step too large"
	StepTooSmall      Cause = "step too small"
	NoiseFloor        Cause = "noise floor"
	SaddleOrPlateau   Cause = "saddle or plateau"
	OffACliff         Cause = "cliff"
	DeadUnits         Cause = "dead units"
	SymmetricUnits    Cause = "symmetric units"
	VanishingGradient Cause = "vanishing gradient"
	RatesDecayed      Cause = "rates decayed too far"
	Unclear           Cause = "unclear"
)

// A Diagnosis is a run's post-mortem.
type Diagnosis struct {
	Run      string // its name
	Cause    Cause
	Evidence string // what was measured
	Try      string // one thing to try; empty if the run is healthy
}

func (d Diagnosis) String() string {
	text := fmt.Sprintf("%s: %s. %s", d.Run, d.Cause, d.Evidence)
	if d.Try != "" {
		text += " Try: " + d.Try
	}
	return text
}

// Diagnose says why the run went badly, if it did. It repeats the run to watch
// its steps, and measures the landscape where it began and ended. Without clear
// evidence for a cause it says [Unclear].
func (r Run) Diagnose() (d Diagnosis, err error) {
	defer catch(&err, "Diagnose")
	if r.Steps() == 0 || r.Status == Interrupted || r.Status == Running {
		return Diagnosis{r.Name, Unclear, "The run was not completed.", "run it to its end."}, nil
	}
	c, err := examine(r)
	if err != nil {
		return Diagnosis{}, err
	}
	tests := []func() *Diagnosis{c.symmetric, c.blowUp, c.solved, c.stuckNet, c.bouncing, c.decayed, c.noiseFloor, c.flat, c.stillFalling, c.crawling}
	if !c.knowsMinimum && min(c.first, c.last) < 0 {
		tests = nil // there is no telling how much is left
	}
	for _, test := range tests {
		if found := test(); found != nil {
			found.Run = r.Name
			return *found, nil
		}
	}
	return Diagnosis{r.Name, Unclear, fmt.Sprintf("The loss went from %.3g to %.3g, and no single cause stands out.", c.first, c.last),
		"a sweep over the rate, or more steps."}, nil
}

func because(cause Cause, try, evidence string, numbers ...any) *Diagnosis {
	return &Diagnosis{Cause: cause, Evidence: fmt.Sprintf(evidence, numbers...), Try: try}
}

func (c *casebook) symmetric() *Diagnosis {
	for i, l := range c.hidden(c.endReport) {
		if start := c.startReport.Layers[i]; 2*l.Duplicates >= l.Outputs && 2*start.Duplicates >= l.Outputs {
			return because(SymmetricUnits, "random weights, such as Glorot.",
				"In layer %s, %d of %d units are copies of another. They began alike, and so got the same gradients.", l.Name, l.Duplicates, l.Outputs)
		}
	}
	return nil
}

// blowUp explains a run that diverged, or ended well above where it began.
func (c *casebook) blowUp() *Diagnosis {
	if c.run.Status != Diverged && !(c.left > 1.5) {
		return nil
	}
	if d := c.cliff(); d != nil {
		return d
	}
	if limit := c.stableRate(c.startCurvature() + c.batchCurvature(c.start)); c.plain && c.peakRate > limit {
		return because(StepTooLarge, fmt.Sprintf("a rate below %.2g.", limit/2),
			"The loss went from %.3g to %.3g. The rate %.3g is above %.3g, the stable limit (2/L for plain steps) at the curvature L = %.3g that a batch meets at the start.",
			c.first, c.last, c.peakRate, limit, c.startCurvature()+c.batchCurvature(c.start))
	}
	if lower := c.atRate(0.03); lower < 0.5 || lower < 1 && c.left > 10 {
		return because(StepTooLarge, fmt.Sprintf("a rate near %.2g.", 0.03*c.run.Rule.Rate),
			"The loss went from %.3g to %.3g, and the same run with 3%% of the rate goes down instead.", c.first, c.last)
	}
	return nil
}

// cliff looks for one step far longer than the others that threw the run out.
// An unstable rate is different: its steps grow by a steady factor.
func (c *casebook) cliff() *Diagnosis {
	if c.jump.k > 0 && c.jump.ratio > 20 && c.plain && c.peakRate < c.stableRate(c.startCurvature()) {
		return because(OffACliff, fmt.Sprintf("clipping the gradient, with Clip(%.2g).", c.jump.usualGrad),
			"At step %d the gradient was %.3g times as long as in the steps before, and one update moved θ by %.3g.", c.jump.k, c.jump.ratio, c.jump.move)
	}
	// A run that starts on the wall has no steps before. There, the same rate works once steps are bounded.
	if c.jump.k == 0 && c.firstMove > max(1, Vector(c.start.Theta).Norm()) && c.plain && c.curedByClipping() {
		return because(OffACliff, "clipping the gradient, with Clip(1).",
			"The run began on a steep wall: its first update moved θ by %.3g. With the gradient clipped, the same rate converges.", c.firstMove)
	}
	return nil
}

func (c *casebook) solved() *Diagnosis {
	if c.left < 1e-6 || c.run.Status == Converged && c.left < 0.01 || !c.knowsMinimum && c.left < 0.1 && c.end.objective.network != nil {
		return because(Healthy, "", "The %s fell from %.3g to %.3g.", c.gapName(), c.firstGap, c.lastGap)
	}
	return nil
}

func (c *casebook) stuckNet() *Diagnosis {
	layers := c.hidden(c.endReport)
	if c.left < 0.5 {
		return nil
	}
	for i, l := range layers {
		if 10*l.Dead < 9*l.Outputs {
			continue
		}
		if atStart := c.startReport.Layers[i].Dead; 2*atStart < l.Outputs {
			return because(DeadUnits, "a lower rate, or LeakyReLU.",
				"In layer %s, %d of %d units output 0 on every row, where %d did at the start. Large steps killed them.", l.Name, l.Dead, l.Outputs, atStart)
		}
		return because(DeadUnits, "He weights, with biases of 0 or 0.1.",
			"In layer %s, %d of %d units output 0 on every row, as most did from the start. No gradient passes through them.", l.Name, l.Dead, l.Outputs)
	}
	if len(layers) >= 2 && c.left > 0.8 {
		if shrink := math.Sqrt(layers[0].Grads.MeanSquare / c.endReport.Layers[len(layers)].Grads.MeanSquare); shrink < 0.01 {
			return because(VanishingGradient, "Glorot weights with tanh or He weights with ReLU, at gain 1.",
				"The gradient that reaches the first layer is %.2g times that at the output, and the loss went only from %.3g to %.3g.", shrink, c.first, c.last)
		}
	}
	return nil
}

// bouncing finds full-batch steps that overshoot without diverging.
func (c *casebook) bouncing() *Diagnosis {
	if !c.plain || c.noisy() || c.lateLeft < 0.5 || c.reversals < 0.5 {
		return nil
	}
	if limit := c.stableRate(c.endCurvature()); c.lastRate > 0.9*limit {
		return because(StepTooLarge, fmt.Sprintf("a rate below %.2g.", limit/2),
			"%.0f%% of the late steps turn back on the one before, and the rate %.3g is at the stable limit %.3g (2/L for plain steps).", 100*c.reversals, c.lastRate, limit)
	}
	return nil
}

func (c *casebook) decayed() *Diagnosis {
	if c.rateShare > 0.2 || c.lateLeft < 0.6 || c.left < 0.01 || c.straightness < 0.3 {
		return nil
	}
	return because(RatesDecayed, "a slower decay or a higher base rate; in place of AdaGrad, RMSProp or Adam.",
		"The rate ended at %.2g of its early value, with %.0f%% of the %s left. The late steps still head one way, but are too short to get there.",
		c.rateShare, 100*c.left, c.gapName())
}

func (c *casebook) noiseFloor() *Diagnosis {
	if !c.noisy() || c.lateLeft < 0.5 || c.straightness > 0.2 || c.rateShare < 0.2 {
		return nil
	}
	if cooled := c.cooled(); cooled < 0.5*c.lateMeanLeft || !c.knowsMinimum && cooled < 0.95*c.lateMeanLeft {
		return because(NoiseFloor, "a decaying rate, such as LinearDecay, or larger batches.",
			"The %s stopped falling near %.3g, while the steps wander: they end up only %.1f%% as far as they walk. Letting the rate decay brings it to %.3g.",
			c.gapName(), c.lateMeanLeft*c.firstGap, 100*c.straightness, cooled*c.firstGap)
	}
	return nil
}

// flat finds a small gradient at a point that is no minimum.
func (c *casebook) flat() *Diagnosis {
	if c.lateLeft < 0.9 || c.run.Status == Diverged {
		return nil
	}
	if d := c.cliff(); d != nil && c.left > 0.5 {
		return d
	}
	spectrum, slope := c.endSpectrum(), c.end.Grad().Norm()
	// Going a unit of distance downhill would gain little of what is left.
	if level := slope < 0.05*c.lastGap; level && (spectrum.Min < -0.1*math.Abs(spectrum.Max) || c.knowsMinimum && spectrum.Max < 0.05*c.lastGap) {
		return because(SaddleOrPlateau, "another start, momentum, or an adaptive rule such as Adam.",
			"The gradient's length is only %.2g with %.3g of %s left, and the curvatures run from %.2g to %.2g: level ground, but no minimum.",
			slope, c.lastGap, c.gapName(), spectrum.Min, spectrum.Max)
	}
	return nil
}

func (c *casebook) stillFalling() *Diagnosis {
	if c.left < 0.01 || c.left < 0.25 && c.lateLeft < 0.8 {
		return because(Healthy, "", "The %s fell from %.3g to %.3g.", c.gapName(), c.firstGap, c.lastGap)
	}
	return nil
}

func (c *casebook) crawling() *Diagnosis {
	if c.left < 0.25 || c.left >= 1 || c.rateShare < 0.5 || c.straightness < 0.2 {
		return nil
	}
	if faster := c.atRate(100); faster < c.left/10 {
		return because(StepTooSmall, fmt.Sprintf("a rate near %.2g.", 100*c.run.Rule.Rate),
			"The steps head one way, yet %.0f%% of the %s is left. The same run at 100 times the rate leaves %.2g%%.", 100*c.left, c.gapName(), 100*max(faster, 0))
	}
	return nil
}

func (c *casebook) hidden(r Report) []LayerReport {
	return slices.Clip(r.Layers[:max(len(r.Layers)-1, 0)])
}
