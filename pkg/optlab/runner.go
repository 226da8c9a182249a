package optlab

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/optlab-go/optlab/internal/display"
	"github.com/optlab-go/optlab/internal/parallel"
)

// A Watcher follows an experiment as it runs.
type Watcher interface {
	// Start returns a function that is called a few times a second, and once
	// more at the end, never from two goroutines at once.
	Start() func(Progress)
}

// Progress is how far an experiment has come.
type Progress struct {
	Result   *Result // the runs that have begun, so far; read only
	Fraction float64 // of the work, from 0 to 1
	Done     bool
}

// A runner does the runs of one or more experiments, in parallel.
type runner struct {
	slots   []slot
	pulse   atomic.Int32
	halted  atomic.Bool
	watched bool

	mu sync.Mutex // guards each slot's run and fraction
}

// A slot is the place of one run.
type slot struct {
	plan     *plan
	seed     int
	run      *Run
	fraction float64
	err      error
}

func runAll(ctx context.Context, experiments []Experiment) ([]*Result, error) {
	results := make([]*Result, len(experiments))
	r, err := newRunner(experiments)
	if err != nil {
		return nil, err
	}
	tuned := false
	for i, e := range experiments {
		results[i] = &Result{}
		if e.trialSteps > 0 {
			if experiments[i], results[i].Trials, err = e.tune(ctx); err != nil {
				return nil, err
			}
			tuned = true
		}
	}
	if tuned {
		if r, err = newRunner(experiments); err != nil {
			return nil, err
		}
	}
	runs, err := r.run(ctx, experiments[0].watcher)
	if err != nil {
		return nil, err
	}
	for i, e := range experiments {
		n := e.seeds * len(e.optimizers)
		results[i].Runs, runs = runs[:n:n], runs[n:]
	}
	return results, nil
}

func newRunner(experiments []Experiment) (*runner, error) {
	runs := 0.0
	for _, e := range experiments {
		runs += float64(e.seeds) * float64(len(e.optimizers))
	}
	if runs > maxRuns {
		return nil, errorf("the experiment has %.0f runs, past the limit of %d: use fewer seeds, optimizers or settings", runs, maxRuns)
	}
	r, numbers := &runner{slots: make([]slot, 0, max(0, int(runs)))}, 0.0
	for _, e := range experiments {
		plans, err := e.plans(int(runs))
		if err != nil {
			return nil, err
		}
		for _, p := range plans {
			numbers += float64(e.seeds) * p.recording.numbers(p.info.Dim)
			for i := range e.seeds {
				r.slots = append(r.slots, slot{plan: p, seed: e.firstSeed + i})
			}
		}
	}
	if numbers > maxNumbers {
		return nil, errorf("the result would take %.3g GiB, past the limit of 2: use fewer seeds, or record fewer steps with RecordEvery or RecordAt", numbers/(1<<27))
	}
	return r, nil
}

func (r *runner) run(ctx context.Context, watcher Watcher) ([]Run, error) {
	var watch func(Progress)
	if watcher != nil {
		watch, r.watched = watcher.Start(), true
	}
	r.halted.Store(ctx.Err() != nil)
	done, monitored := make(chan struct{}), make(chan error)
	go func() { monitored <- r.monitor(ctx, done, watch) }()
	parallel.For(len(r.slots), r.do)
	close(done)
	if err := <-monitored; err != nil {
		return nil, err
	}

	runs := make([]Run, len(r.slots))
	for i, s := range r.slots {
		switch {
		case s.err != nil:
			return nil, s.err
		case s.run != nil:
			runs[i] = *s.run
		default:
			runs[i] = s.plan.emptyRun(s.seed)
			runs[i].Status = Interrupted
		}
	}
	return runs, nil
}

func (r *runner) do(i int) {
	if r.halted.Load() {
		return
	}
	s := &r.slots[i]
	run, err := (&job{plan: s.plan, seed: s.seed}).run(&r.pulse, func(j *job) {
		if r.halted.Load() {
			j.interrupt()
			return
		}
		r.mu.Lock()
		defer r.mu.Unlock()
		s.fraction = max(float64(j.step.K)/float64(j.maxSteps), float64(j.step.cost)/float64(j.maxCost))
		if r.watched {
			soFar := j.recorder.soFar(j.point().Theta)
			s.run = &soFar
		}
	})
	if err != nil {
		s.err = err
		r.halt()
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if s.run = &run; run.Status != Interrupted {
		s.fraction = 1
	}
}

func (r *runner) halt() {
	r.halted.Store(true)
	r.pulse.Add(1)
}

// monitor shows progress until done is closed, and halts the runs if ctx ends.
func (r *runner) monitor(ctx context.Context, done <-chan struct{}, watch func(Progress)) (err error) {
	defer func() {
		if err != nil {
			r.halt()
		}
	}()
	defer catch(&err, "Watch")
	bar := display.NewBar("Training")
	ticker := time.NewTicker(200 * time.Millisecond)
	defer ticker.Stop()
	for cancelled, finished := ctx.Done(), false; !finished; {
		select {
		case <-cancelled:
			cancelled = nil
			r.halt()
			continue
		case <-ticker.C:
			r.pulse.Add(1)
		case <-done:
			finished = true
		}
		p := r.progress()
		if p.Done = finished; finished {
			bar.Close(p.Fraction, ctx.Err() != nil)
		} else {
			bar.Update(p.Fraction)
		}
		if watch != nil && (finished || len(p.Result.Runs) > 0) {
			watch(p)
		}
	}
	return nil
}

func (r *runner) progress() Progress {
	r.mu.Lock()
	defer r.mu.Unlock()
	p := Progress{Result: &Result{}}
	for i := range r.slots {
		s := &r.slots[i]
		p.Fraction += s.fraction
		if r.watched && s.run != nil && len(s.run.K) > 0 {
			p.Result.Runs = append(p.Result.Runs, *s.run)
		}
	}
	p.Fraction /= float64(len(r.slots))
	return p
}
