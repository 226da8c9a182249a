package optlab

import (
	"math"
	"slices"
	"sync/atomic"
)

// A job is one run in progress.
type job struct {
	*plan
	seed int

	step     Step
	recorder recorder
	lookouts []lookout
	average  Vector // of the iterates, if the optimizer is Averaged
	due      int    // the next step after which there is something to record or look at
}

// run is the only training loop. The monitor's pulse changes a few times a
// second, and at once when the run is to stop.
func (j *job) run(pulse *atomic.Int32, onPulse func(*job)) (run Run, err error) {
	defer catch(&err, j.name)
	batches, factor, update, err := j.start()
	if err != nil {
		return Run{}, err
	}
	s, rate, seen := &j.step, j.optimizer.rule.Rate, int32(0)

	for j.observe(); s.status == Running; {
		s.Batch = batches.next()
		s.Rate = rate
		if factor != nil {
			s.Rate *= factor(s)
		}
		update(s)
		s.K++

		if s.K >= j.due || s.cost >= j.maxCost || s.status != Running || !finite(s.loss) {
			j.observe()
		}
		if now := pulse.Load(); now != seen && s.status == Running {
			seen = now
			onPulse(j)
		}
	}
	return j.finish()
}

// start gives the job fresh state from each description.
func (j *job) start() (b batches, factor func(*Step) float64, update Update, err error) {
	o, err := open(j.problem)
	if err != nil {
		return b, nil, nil, err
	}
	opt := j.optimizer
	j.step = Step{Theta: o.startPoint(j.seed), objective: o, grad: make(Vector, o.info.Dim), seed: j.seed}
	if err := allFinite(o.info.Name, "the starting point", j.step.Theta); err != nil {
		return b, nil, nil, err
	}
	if opt.adjust.any() {
		j.step.adjust = &opt.adjust
	}
	j.recorder = newRecorder(j.plan, o, j.seed)
	for _, c := range j.conditions {
		j.lookouts = append(j.lookouts, newLookout(c, j.stepsPerPass))
	}

	if b.size, b.refill, err = opt.sampler.Start(o.info, newRand("batches", j.seed)); err != nil {
		return b, nil, nil, err
	}
	if _, ours := opt.sampler.(Batching); !ours {
		b.refill = checked(b.refill, o.info)
	}
	if b.size <= 64 { // a larger batch would push its own first rows out of the cache
		b.prefetch, b.spare = o.prefetch, min(7, 96/o.info.Dim)
	}
	if opt.schedule != nil {
		if factor, err = opt.schedule.Start(); err != nil {
			return b, nil, nil, err
		}
		if fixed, ours := opt.schedule.(FixedSchedule); !ours || !fixed.conditions.Known {
			factor = checkedFactor(factor)
		}
	}
	if update, err = opt.start(opt, o.info); opt.averaged {
		update = j.averaging(update)
	}
	return b, factor, update, err
}

// checkedFactor guards the run from a user's schedule.
func checkedFactor(factor func(*Step) float64) func(*Step) float64 {
	return func(s *Step) float64 {
		f := factor(s)
		if !(f >= 0 && finite(f)) {
			s.Fail(errorf("the schedule's factor is %v at step %d, want a finite number, 0 or more", f, s.K))
		}
		return f
	}
}

func (j *job) averaging(update Update) Update {
	j.average = slices.Clone(j.step.Theta)
	return func(s *Step) {
		update(s)
		share := 1 / float64(max(1, s.K+1-j.optimizer.averageFrom))
		j.average.Mix(1-share, share, s.Theta)
	}
}

// point is where the run stands, as far as anyone outside the rule is concerned.
func (j *job) point() Point {
	if j.average != nil {
		return Point{Theta: j.average, objective: j.step.objective}
	}
	return Point{Theta: j.step.Theta, objective: j.step.objective}
}

// observe decides whether the run goes on, and records it if that is due.
func (j *job) observe() {
	s := &j.step
	if len(s.Theta) != j.info.Dim {
		s.Fail(errorf("%s: the rule left Theta with %d numbers, want %d: change it in place", j.name, len(s.Theta), j.info.Dim))
	}
	if s.err != nil {
		return
	}
	if !finite(s.loss) {
		s.status = Diverged
	}
	j.due = j.maxSteps
	for i := range j.lookouts {
		l := &j.lookouts[i]
		if s.status == Running && l.look(s.K, j.point()) {
			s.status = Converged
		}
		j.due = min(j.due, l.due)
	}
	if s.status == Running && (s.K >= j.maxSteps || s.cost >= j.maxCost) {
		s.status = Finished
	}
	j.due = min(j.due, j.recorder.observe(s, j.point()))
}

// interrupt ends the run where it stands.
func (j *job) interrupt() {
	j.step.status = Interrupted
	j.observe()
}

// blownUp is how many times its first loss (or 1) a run must end at to count
// as diverged although its numbers are still finite.
const blownUp = 1e8

func (j *job) finish() (Run, error) {
	if j.step.err != nil {
		return Run{}, j.step.err
	}
	run := j.recorder.run
	run.Theta, run.Status = j.point().Theta, j.step.status
	first, last := run.Loss[0], run.Loss[len(run.Loss)-1]
	if !finite(Vector(run.Theta).Norm()) || !finite(last) || math.Abs(last) > blownUp*max(1, math.Abs(first)) {
		run.Status = Diverged
	}
	for _, l := range j.lookouts {
		if l.bestTheta != nil && run.Status != Diverged && l.quantity.better(l.best, l.quantity.measure(j.point())) {
			run.Theta = l.bestTheta
		}
	}
	return run, nil
}
