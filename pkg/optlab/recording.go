package optlab

import (
	"math"
	"slices"
)

// A recording says what a plan's runs record, and when. It depends on sizes
// alone, never on the clock.
type recording struct {
	steps      []int // when, if every is 0
	every      int
	points     int // about how many records a run makes
	quantities []Quantity
	snapshots  []Snapshot

	exactLoss bool // at every record; otherwise it comes from the batches' own losses
	exactEnd  bool // at least at the last record
	excess    bool // at every record; otherwise from the path, when somebody asks
}

func planRecording(p *plan, o *objective, allRuns int) recording {
	r := recording{steps: p.recordAt, every: p.recordEvery, snapshots: slices.Clone(p.wishes.snapshots)}
	steps := p.expectedSteps()
	if r.steps == nil && r.every == 0 {
		r.steps = defaultSteps(steps, p.info.Dim, allRuns)
	}
	if r.points = len(r.steps) + 1; r.every > 0 {
		r.points = steps/r.every + 2
	}

	// Recording may take a twentieth of the training's multiplications, or
	// so few that nobody would notice. A gradient costs about three losses.
	dim := float64(p.info.Dim)
	budget := max(3*float64(steps)*float64(p.batchSize)*dim/20, min(4e6, 2.5e8/float64(allRuns)))
	lossCost := float64(o.size()) * dim
	if o.mean != nil {
		lossCost = dim
	}
	r.exactLoss = float64(r.points)*lossCost <= budget || p.optimizer.fullBatchOnly || p.optimizer.averaged
	r.exactEnd = lossCost <= budget || p.fullBatch()

	for _, q := range p.wishes.quantities {
		switch q.name {
		case TrainLoss.name:
			r.exactLoss = true
		case Excess.name:
			r.excess = true
		default:
			if !slices.ContainsFunc(r.quantities, func(other Quantity) bool { return other.name == q.name }) {
				r.quantities = append(r.quantities, q)
			}
		}
	}
	if o.solve != nil {
		cheapSolve := o.solveCost <= budget*float64(p.seeds*len(p.optimizers))
		cheapForm := o.quadratic && float64(r.points)*dim*dim <= budget
		r.excess = r.excess || cheapSolve && (cheapForm || r.exactLoss)
		if r.exactLoss = r.exactLoss || r.excess; !r.excess && (o.quadratic || !r.exactLoss) {
			r.snapshots = append(r.snapshots, Iterates)
		}
	}
	if p.info.Dim <= 2 {
		r.snapshots = append(r.snapshots, Iterates)
		if allRuns <= manyRuns {
			r.snapshots = append(r.snapshots, Gradients, AllState)
		}
	}
	return r
}

// manyRuns is where an experiment starts to keep less of each run.
const manyRuns = 2000

// defaultSteps spaces records evenly, for a linear axis, and by powers of ten, for a log axis.
func defaultSteps(steps, dim, allRuns int) []int {
	even, perDecade := 100, 20
	switch {
	case allRuns > manyRuns:
		even, perDecade = 10, 10
	case dim <= 2: // a path needs finer steps than a curve
		even = 500
	}
	if steps <= 2*even && steps <= 500 {
		return upTo(steps + 1)
	}
	var at []int
	for i := range even + 1 {
		at = append(at, int(math.Round(float64(steps)*float64(i)/float64(even))))
	}
	for i := 0; ; i++ {
		k := int(math.Round(math.Pow(10, float64(i)/float64(perDecade))))
		if k >= steps {
			slices.Sort(at)
			return slices.Compact(at)
		}
		at = append(at, k)
	}
}

func (r *recording) wants(s Snapshot) bool {
	return slices.Contains(r.snapshots, s) || s.isState && slices.Contains(r.snapshots, AllState)
}

// numbers estimates how many numbers one run's record holds.
func (r *recording) numbers(dim int) float64 {
	perPoint := 5 + len(r.quantities)
	for i, s := range r.snapshots {
		if !slices.Contains(r.snapshots[:i], s) {
			perPoint += dim + 3
		}
	}
	return float64(dim) + float64(r.points)*float64(perPoint)
}
