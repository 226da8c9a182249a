package optlab

import (
	"math"
	"slices"
)

// Status says how a run ended.
type Status int

// A run is Running only while a [Watcher] sees it.
const (
	Running     Status = iota
	Finished           // it used its budget, or its line search found no lower point
	Converged          // it met a Condition, or its rule can do no better
	Diverged           // its numbers are no longer finite, or its loss ended 10⁸ times above its start
	Interrupted        // it was stopped from outside; if that was before it began, it has no history
)

func (s Status) String() string {
	if s < Running || s > Interrupted {
		return "unknown"
	}
	return [...]string{"running", "finished", "converged", "diverged", "interrupted"}[s]
}

// A Run is what one optimizer did with one seed. The histories all have one
// entry for each recorded step, the first at the start and the last at the end.
type Run struct {
	Name    string
	Seed    int
	Status  Status
	Theta   []float64 // the final point
	Problem Info
	Rule    RuleInfo

	K    []int       // steps taken
	Cost []int       // terms evaluated by the rule and its schedule
	Loss []float64   // see Estimated; NaN is recorded as +Inf
	Rate []float64   // of the step before, or at K = 0 of the first step; 0 if the method finds its own
	Path [][]float64 // θ; nil unless it has one or two parameters or Iterates were recorded

	// Estimated says that Loss is not the whole loss at θ but the mean loss of
	// the batches since the last record, or of fixed samples of an expectation.
	// Record(TrainLoss) makes the former exact, and Final(TrainLoss) always is.
	Estimated bool

	series    map[string][]float64
	snapshots map[Snapshot][][]float64
	plan      *plan     // nil if the run was loaded from a file
	kept      keptFacts // what a loaded run knows in place of its problem
}

func (p *plan) emptyRun(seed int) Run {
	rule := p.optimizer.Rule()
	return Run{Name: p.name, Seed: seed, Problem: p.info, Rule: rule, plan: p}
}

// Steps is the number of steps that the run took.
func (r Run) Steps() int {
	if len(r.K) == 0 {
		return 0
	}
	return r.K[len(r.K)-1]
}

// Final measures q exactly at the run's final point, whether or not it was
// recorded. It is NaN if the problem has no such quantity, or if the run was
// loaded and [Result.Save] did not keep it.
func (r Run) Final(q Quantity) float64 {
	if value, ok := r.kept.finals[q.name]; ok {
		return value
	}
	p, err := r.At(r.Theta)
	if err != nil {
		return math.NaN()
	}
	return p.Measure(q)
}

// Series returns q at each recorded step, or nil if it was neither recorded
// nor can be measured along the run's Path.
func (r Run) Series(q Quantity) []float64 {
	if q.name == TrainLoss.name {
		return r.Loss
	}
	if values, ok := r.series[q.name]; ok {
		return values
	}
	p, err := r.At(r.Theta)
	if err != nil || q.check(p.objective) != nil {
		return nil
	}
	var values []float64
	if o := p.objective; q.name == Excess.name && !o.quadratic && r.plan.recording.exactLoss {
		for _, loss := range r.Loss {
			values = append(values, loss-o.solve().value)
		}
		return values
	}
	for _, p.Theta = range r.Path {
		values = append(values, q.measure(p))
	}
	return values
}

// Snapshots returns a vector at each recorded step, or nil if it was not recorded.
func (r Run) Snapshots(what Snapshot) [][]float64 { return r.snapshots[what] }

// StepsTo returns the first recorded step from which q stays at or below the
// level, or +Inf if there is none. RecordEvery(1) makes it exact.
func (r Run) StepsTo(q Quantity, level float64) float64 { return r.settles(r.K, q, level) }

// CostTo is [Run.StepsTo] in term evaluations.
func (r Run) CostTo(q Quantity, level float64) float64 { return r.settles(r.Cost, q, level) }

func (r Run) settles(clock []int, q Quantity, level float64) float64 {
	when := math.Inf(1)
	for i, value := range slices.Backward(r.Series(q)) {
		if !(value <= level) {
			break
		}
		when = float64(clock[i])
	}
	return when
}
