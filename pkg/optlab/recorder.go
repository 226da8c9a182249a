package optlab

import (
	"math"
	"slices"
)

// A recorder writes one run's history.
type recorder struct {
	*recording
	run      Run
	next     int  // the step of the next record
	passed   int  // how many of recording.steps are done
	awaiting bool // the last record waits for the loss and rate of the step after it
	rates    Vector
}

func newRecorder(p *plan, o *objective, seed int) recorder {
	room := min(p.recording.points, 1024)
	run := p.emptyRun(seed)
	run.K, run.Cost = make([]int, 0, room), make([]int, 0, room)
	run.Loss, run.Rate = make([]float64, 0, room), make([]float64, 0, room)
	run.series, run.snapshots = map[string][]float64{}, map[Snapshot][][]float64{}
	run.Estimated = o.info.Terms == 0 && o.mean == nil
	r := recorder{recording: &p.recording, run: run}
	if r.excess {
		run.series[Excess.name] = make([]float64, 0, room)
	}
	if r.wants(CoordinateRates) {
		r.rates = make(Vector, p.info.Dim)
	}
	return r
}

// observe records the run if that is due, and returns the step at which it must be called again.
func (r *recorder) observe(s *Step, at Point) (due int) {
	recorded := len(r.run.K) > 0 && r.run.K[len(r.run.K)-1] == s.K
	if r.awaiting && !recorded {
		r.complete(s)
	}
	if !recorded && (s.K >= r.next || s.status != Running) {
		r.record(s, at)
		r.advance(s.K)
	}
	if r.awaiting && s.status != Running {
		r.completeLast(s, at)
	}

	due, s.rates = r.next, nil
	if r.rates != nil { // ask the rule for its rates during the step before a record
		if due--; s.K >= min(due, r.run.plan.maxSteps-1) {
			r.rates.fill(math.NaN())
			due, s.rates = s.K+1, r.rates
		}
		due = max(s.K+1, min(due, r.run.plan.maxSteps-1))
	}
	if r.awaiting {
		return s.K + 1
	}
	return due
}

func (r *recorder) advance(k int) {
	if r.every > 0 {
		r.next = k + r.every
		return
	}
	for r.passed < len(r.steps) && r.steps[r.passed] <= k {
		r.passed++
	}
	if r.next = math.MaxInt; r.passed < len(r.steps) {
		r.next = r.steps[r.passed]
	}
}

func (r *recorder) record(s *Step, at Point) {
	run, o := &r.run, s.objective
	loss := math.NaN()
	switch {
	case r.excess && o.quadratic:
		excess := o.excess(at.Theta)
		loss, run.series[Excess.name] = o.solve().value+excess, append(run.series[Excess.name], excess)
	case r.excess:
		loss = at.Loss()
		run.series[Excess.name] = append(run.series[Excess.name], loss-o.solve().value)
	case r.exactLoss:
		loss = at.Loss()
	case run.plan.fullBatch(): // the next step's own loss is the exact one
		s.lossSum, s.lossTerms = 0, 0
	}
	run.K, run.Cost = append(run.K, s.K), append(run.Cost, s.cost)
	run.Loss, run.Rate = append(run.Loss, loss), append(run.Rate, s.Rate)
	r.awaiting = !r.exactLoss || s.K == 0

	for _, q := range r.quantities {
		run.series[q.name] = append(run.series[q.name], q.measure(at))
	}
	if len(r.snapshots) > 0 {
		r.takeSnapshots(s, at)
	}
}

// complete fills in what the last record could know only after one more step.
func (r *recorder) complete(s *Step) {
	last := len(r.run.K) - 1
	if last == 0 {
		r.run.Rate[0] = s.Rate
	}
	if !r.exactLoss {
		r.run.Loss[last] = nanAsInf(s.lossSum / float64(s.lossTerms))
		if s.lossTerms == 0 { // the rule never evaluates at Theta
			r.run.Loss[last] = s.objective.loss(s.Theta)
		}
		r.run.Estimated = r.run.Estimated || !r.run.plan.fullBatch() || s.ahead != nil || s.lossTerms == 0
		s.lossSum, s.lossTerms = 0, 0
	}
	r.awaiting = false
}

// completeLast is complete for the final record, which no step follows.
func (r *recorder) completeLast(s *Step, at Point) {
	if r.exactEnd || s.lossTerms == 0 {
		r.run.Loss[len(r.run.K)-1], r.awaiting = at.Loss(), false
		return
	}
	r.complete(s)
}

func (r *recorder) takeSnapshots(s *Step, at Point) {
	keep := func(what Snapshot, v []float64) {
		if !r.wants(what) {
			return
		}
		kept := r.run.snapshots[what]
		for len(kept) < len(r.run.K)-1 { // state is zero until the rule first asks for it
			kept = append(kept, make([]float64, len(v)))
		}
		r.run.snapshots[what] = append(kept, slices.Clone(v))
	}
	keep(Iterates, at.Theta)
	r.run.Path = r.run.snapshots[Iterates]
	keep(Gradients, s.grad)
	for _, state := range s.state {
		keep(State(state.name), state.Vector)
	}
	if r.rates != nil {
		if s.K == 0 || s.rates == nil && r.run.plan.optimizer.adaptive {
			r.rates.fill(math.NaN())
		} else if s.rates == nil || math.IsNaN(r.rates[0]) { // the rule reported none
			r.rates.fill(s.Rate)
			for i, d := range r.run.plan.optimizer.adjust.scale {
				r.rates[i] *= d
			}
		}
		keep(CoordinateRates, r.rates)
	}
}

// soFar returns the history up to now, which later records do not change.
func (r *recorder) soFar(theta []float64) Run {
	run, n := r.run, len(r.run.K)
	if r.awaiting {
		n--
	}
	run.Theta = slices.Clone(theta)
	run.K, run.Cost, run.Loss, run.Rate = run.K[:n], run.Cost[:n], run.Loss[:n], run.Rate[:n]
	run.series, run.snapshots = map[string][]float64{}, map[Snapshot][][]float64{}
	for name, values := range r.run.series {
		run.series[name] = values[:n]
	}
	for what, vectors := range r.run.snapshots {
		run.snapshots[what] = vectors[:n]
	}
	run.Path = run.snapshots[Iterates]
	return run
}
