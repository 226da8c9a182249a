package check

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/optlab-go/optlab/pkg/optlab"
)

// probeSteps is enough for every kind of state to matter, and too few for rounding to grow.
const probeSteps = 16

// A probe is a generated problem on which two rules are compared. Its terms are
// bowls, each with a ridge across it so that the coordinates interact.
type probe struct {
	about    string
	sampler  optlab.Sampler
	schedule optlab.Schedule // nil leaves the optimizer's own

	start                    []float64
	scale                    []float64   // of each coordinate's gradient
	centre, curvature, ridge [][]float64 // for each term
	callers                  []place     // the student's lines that first asked for a gradient
}

func newProbe(rng *rand.Rand, about string, sampler optlab.Sampler, dim, terms int) *probe {
	draw := func(low, high float64) []float64 {
		x := make([]float64, dim)
		for j := range x {
			x[j] = low + (high-low)*rng.Float64()
		}
		return x
	}
	p := &probe{about: about, sampler: sampler, start: draw(1.5, 3), scale: draw(1, 1)}
	for j := 1; j < dim; j += 2 {
		p.start[j] *= -1
	}
	for range terms {
		p.centre, p.curvature, p.ridge = append(p.centre, draw(-1, 1)), append(p.curvature, draw(0.3, 1.2)), append(p.ridge, draw(-0.3, 0.3))
	}
	return p
}

// probesFor returns problems that between them bring out each known mistake.
func probesFor(want optlab.RuleInfo) []*probe {
	all, some := optlab.FullBatch(), optlab.Cyclic(3)
	switch want.Name {
	case "IAG":
		all, some = optlab.Cyclic(1), optlab.Cyclic(1)
	case "SAG", "SAGA", "SVRG":
		all, some = optlab.Sampled(1), optlab.Sampled(1)
	}
	rng := optlab.Rand("check.Same")
	plain := newProbe(rng, "a problem with 3 parameters", all, 3, 4)
	batched := newProbe(rng, "a problem in small batches", some, 5, 7)
	changing := newProbe(rng, "a problem where the rate changes from step to step", all, 2, 5)
	changing.schedule = optlab.ScheduleFunc("uneven", func(k int) float64 { return 1 / float64(1+k%5) })
	faint := newProbe(rng, "a problem with tiny gradients, one of them exactly 0", all, 4, 3)
	faint.scale = []float64{1e-4, 1e-6, 1e-8, 0}
	return []*probe{plain, batched, changing, faint}
}

func (p *probe) Start() (optlab.Objective, error) { return p, nil } // its runs go one at a time

func (p *probe) Info() optlab.Info {
	return optlab.Info{Name: p.about, Dim: len(p.start), Terms: len(p.centre)}
}

func (p *probe) Init(theta []float64, _ *rand.Rand) { copy(theta, p.start) }

func (p *probe) Eval(grad, theta []float64, batch []int) (loss float64) {
	if grad != nil && p.callers == nil {
		p.callers = callers()
	}
	clear(grad)
	share := 1 / float64(len(batch))
	for _, i := range batch {
		across := 0.0
		for j, x := range theta {
			across += p.scale[j] * p.ridge[i][j] * x
		}
		height := math.Hypot(1, across)
		loss += share * height
		for j, x := range theta {
			pull := p.scale[j] * p.curvature[i][j] * (x - p.centre[i][j])
			loss += share * pull * (x - p.centre[i][j]) / 2
			if grad != nil {
				grad[j] += share * (pull + p.scale[j]*p.ridge[i][j]*across/height)
			}
		}
	}
	return loss
}

// A path is θ at the start and after each step.
type path [][]float64

// run returns the optimizer's path, and whether its rate stayed the same.
func (p *probe) run(o optlab.Optimizer) (steps path, steady bool, err error) {
	if p.schedule != nil {
		o = o.Decay(p.schedule)
	}
	result, err := optlab.Train(p, o).Batches(p.sampler).Steps(probeSteps).Record(optlab.Iterates).RecordEvery(1).Run(context.Background())
	if err != nil {
		return nil, false, err
	}
	run := result.Runs[0]
	steps = run.Snapshots(optlab.Iterates)
	for len(steps) <= probeSteps { // a run that stopped early stays where it was
		steps = append(steps, run.Theta)
	}
	return steps, slices.Min(run.Rate) == slices.Max(run.Rate), nil
}

// parts returns the first step and coordinate at which mine leaves want by more
// than a share of how far want has come.
func (mine path) parts(want path, tolerance float64) (k, j int, found bool) {
	travelled := make([]float64, len(want[0]))
	for k := 1; k < len(want); k++ {
		for j, x := range want[k] {
			travelled[j] += math.Abs(x - want[k-1][j])
			if !near(mine[k][j], x, tolerance*travelled[j]+1e-13*(1+math.Abs(x))) {
				return k, j, true
			}
		}
		if slices.ContainsFunc(want[k], func(x float64) bool { return !finite(x) }) {
			break
		}
	}
	return 0, 0, false
}

func (mine path) coordinate(j int) []float64 {
	values := make([]float64, len(mine))
	for k, theta := range mine {
		values[k] = theta[j]
	}
	return values
}
