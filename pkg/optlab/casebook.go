package optlab

import (
	"math"
	"slices"
	"sync"
	"sync/atomic"
)

// A casebook is the evidence about one run, from which a diagnosis is made.
//
// The gap is the excess error where the minimum is known, and otherwise the loss.
type casebook struct {
	run                    Run
	start, end             Point
	startReport, endReport Report // empty unless the problem is a net
	plain                  bool   // the rule is SGD, Momentum or Nesterov, whose stable rates are known
	knowsMinimum           bool
	floor                  float64 // the lowest loss found, for a small function whose minimum is not given

	first, last       float64 // the loss
	firstGap, lastGap float64
	left              float64 // the last gap over the first
	lateMeanLeft      float64 // the mean gap in the last quarter of the run, over the first
	lateLeft          float64 // that mean over the mean in the second quarter

	peakRate, lastRate float64
	rateShare          float64 // the last rate over the highest; for adaptive rules, of a typical coordinate
	straightness       float64 // in the last half: the distance covered over the length of the path
	reversals          float64 // in the last half: the share of steps that turn back
	firstMove          float64
	jump               jump

	startCurvature func() float64
	endSpectrum    func() Spectrum
}

// A jump is the first step whose gradient dwarfs those just before it.
type jump struct {
	k                      int
	ratio, move, usualGrad float64
}

func examine(r Run) (c *casebook, err error) {
	c = &casebook{run: r}
	if c.end, err = r.At(r.Theta); err != nil {
		return nil, err
	}
	if c.start, err = AtStart(r.plan.problem, r.Seed); err != nil {
		return nil, err
	}
	if c.end.objective.network != nil {
		c.startReport, c.endReport = Must(c.start.Report()), Must(c.end.Report())
	}
	c.plain = !r.Rule.Custom && !r.Rule.Modified && slices.Contains([]string{"SGD", "Momentum", "Nesterov"}, r.Rule.Name)
	c.knowsMinimum = c.end.objective.solve != nil && c.end.objective.solveCost < 1e10
	if o := c.end.objective; o.solve == nil && o.network == nil && o.info.Terms > 0 && o.info.Dim <= 50 && o.info.Terms <= 10_000 {
		floor := descendFrom(o, c.start.Theta).value
		if r.Status != Diverged {
			floor = min(floor, descendFrom(o, c.end.Theta).value)
		}
		if finite(floor) {
			c.floor, c.knowsMinimum = floor, true
		}
	}
	c.first, c.last = c.start.Loss(), c.end.Loss()
	c.firstGap, c.lastGap = c.gap(c.start), c.gap(c.end)
	c.left = c.lastGap / c.firstGap
	c.startCurvature = sync.OnceValue(func() float64 { return c.start.extremes(20, 1e-3).Max })
	c.endSpectrum = sync.OnceValue(func() Spectrum { return c.end.extremes(30, 1e-3) })
	c.watchSteps()
	return c, nil
}

func (c *casebook) gap(p Point) float64 {
	if c.knowsMinimum && p.objective.solve != nil {
		return p.Excess()
	}
	return p.Loss() - c.floor
}

func (c *casebook) gapName() string {
	if c.knowsMinimum {
		return Excess.name
	}
	return TrainLoss.name
}

func (c *casebook) noisy() bool { return !c.run.plan.fullBatch() }

func (c *casebook) endCurvature() float64 { return c.endSpectrum().Max }

// stableRate is the rate past which a plain rule diverges on a quadratic of this curvature.
func (c *casebook) stableRate(curvature float64) float64 {
	alpha := c.run.Rule.Constants["alpha"]
	if curvature <= 0 {
		return math.Inf(1)
	}
	if c.run.Rule.Name == "Nesterov" {
		return 2 * (1 + alpha) / ((1 + 2*alpha) * curvature)
	}
	return 2 * (1 + alpha) / curvature
}

// batchCurvature is how much sharper a batch is than the whole, along the batch's own gradient.
func (c *casebook) batchCurvature(p Point) float64 {
	if !c.noisy() {
		return 0
	}
	one := *p.objective
	curvatures := Sample{}
	for _, term := range spread(one.size(), 20) {
		one.all = []int{term}
		if g := Vector(one.grad(p.Theta)); g.Norm() > 0 {
			g.Scale(1 / g.Norm())
			curvatures = append(curvatures, max(0, g.Dot(one.hessianTimes(g, p.Theta, 1))))
		}
	}
	if len(curvatures) == 0 {
		return 0
	}
	return curvatures.Mean() / float64(c.run.plan.batchSize)
}

// rerun repeats the run with a changed optimizer, and returns the share of the first gap that it leaves.
func (c *casebook) rerun(optimizer Optimizer, steps int, record ...Recordable) (Run, float64) {
	e := Train(c.run.plan.problem, optimizer).Steps(steps).Record(record...).RecordAt(min(10, steps))
	run := Must((&job{plan: Must(e.plans(1))[0], seed: c.run.Seed}).run(new(atomic.Int32), nil))
	return run, c.gap(Must(run.At(run.Theta))) / c.firstGap
}

// atRate reruns with the rate multiplied by a factor.
func (c *casebook) atRate(factor float64) float64 {
	if c.run.Rule.Rate == 0 {
		return c.left
	}
	_, left := c.rerun(c.run.plan.optimizer.Rate(factor*c.run.Rule.Rate), c.budget())
	return left
}

// curedByClipping reports whether bounded steps converge, to ground far less sharp than the start.
func (c *casebook) curedByClipping() bool {
	run, left := c.rerun(c.run.plan.optimizer.Clip(1), c.budget())
	return left < 1e-6 && Must(run.At(run.Theta)).extremes(20, 1e-3).Max < c.startCurvature()/10
}

// cooled reruns with a rate that decays from where it ended to almost nothing.
func (c *casebook) cooled() float64 {
	_, left := c.rerun(c.run.plan.optimizer.Rate(c.lastRate).Decay(LinearDecay(c.run.Steps(), 0.01)), c.run.Steps())
	return left
}

// budget is the steps of a rerun, for a run that may have diverged early.
func (c *casebook) budget() int { return max(c.run.Steps(), min(c.run.plan.expectedSteps(), 10_000)) }

// watchSteps repeats the run, looking at every step.
func (c *casebook) watchSteps() {
	optimizer, steps := c.run.plan.optimizer, c.run.Steps()
	w := newStepWatch(c, steps)
	start := optimizer.start
	optimizer.start = func(o Optimizer, info Info) (Update, error) {
		update, err := start(o, info)
		return func(s *Step) {
			update(s)
			w.see(s)
		}, err
	}
	run, _ := c.rerun(optimizer, steps, CoordinateRates)

	c.lateMeanLeft = w.late.Mean() / c.firstGap
	if c.noisy() && w.late.Mean() > w.early.Mean()/2 { // the last point may be a lucky one
		c.left = max(c.left, c.lateMeanLeft)
	}
	c.lateLeft = w.late.Mean() / w.early.Mean()
	w.halfway.Add(-1, w.before)
	c.straightness = w.halfway.Norm() / w.walked
	c.reversals /= float64(steps - steps/2)
	c.rateShare = c.lastRate / c.peakRate
	if rates := run.Snapshots(CoordinateRates); optimizer.adaptive && len(rates) > 2 {
		var shares Sample
		for j, early := range rates[1] {
			if share := rates[2][j] / early; share != c.rateShare && !math.IsNaN(share) { // else it never had a gradient
				shares = append(shares, share)
			}
		}
		if len(shares) > 0 {
			c.rateShare = shares.Median()
		}
	}
}

// A stepWatch gathers a casebook's evidence from single steps.
type stepWatch struct {
	*casebook
	steps                 int
	before, move, halfway Vector
	walked, firstGrad     float64
	recentGrads           [5]float64
	early, late           Sample // gaps in the second and the last quarter
}

func newStepWatch(c *casebook, steps int) *stepWatch {
	theta := c.start.Theta
	return &stepWatch{casebook: c, steps: steps, before: slices.Clone(theta), halfway: slices.Clone(theta), move: make(Vector, len(theta))}
}

func (w *stepWatch) see(s *Step) {
	w.peakRate, w.lastRate = max(w.peakRate, s.Rate), s.Rate
	w.before.Mix(-1, 1, s.Theta) // now the move
	length := w.before.Norm()
	if s.K >= w.steps/2 {
		if w.walked += length; w.before.Dot(w.move) < 0 {
			w.reversals++
		}
	} else {
		copy(w.halfway, s.Theta)
	}
	copy(w.move, w.before)
	copy(w.before, s.Theta)

	grad, usual := s.grad.Norm(), slices.Max(w.recentGrads[:])
	if s.K == 0 {
		w.firstMove, w.firstGrad = length, grad
	} else if w.jump.k == 0 && grad > 20*usual && usual < 10*w.firstGrad && length > 0.1*Vector(w.start.Theta).Norm() && s.K >= 2 {
		w.jump = jump{s.K, grad / usual, length, usual}
	}
	w.recentGrads[s.K%len(w.recentGrads)] = grad

	if quarter := 4 * s.K / w.steps; quarter%2 == 1 && (w.steps-1-s.K)%(w.steps/64+1) == 0 {
		gap := w.gap(Point{Theta: s.Theta, objective: w.end.objective})
		if quarter == 1 {
			w.early = append(w.early, gap)
		} else {
			w.late = append(w.late, gap)
		}
	}
}
