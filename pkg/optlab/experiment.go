package optlab

import (
	"cmp"
	"context"
	"slices"

	"github.com/optlab-go/optlab/internal/display"
)

// An Experiment describes a race: each optimizer on one problem, for each seed.
type Experiment struct {
	problem    Problem
	optimizers []Optimizer
	sampler    Sampler

	steps, epochs, evaluations int // the budget: one of them is set
	conditions                 []Condition
	seeds, firstSeed           int

	wishes      wishes
	recordEvery int
	recordAt    []int

	trialSteps int
	trialRates []float64
	watcher    Watcher
	err        error
}

// Train describes an experiment. By default it has one seed, 1000 steps and full batches.
func Train(problem Problem, optimizers ...Optimizer) Experiment {
	e := Experiment{problem: problem, optimizers: slices.Clone(optimizers), steps: 1000, seeds: 1}
	return e.check(atLeastOne("Train", "the number of optimizers", len(optimizers)))
}

// Steps sets the budget of each run to n updates.
func (e Experiment) Steps(n int) Experiment {
	e.steps, e.epochs, e.evaluations = n, 0, 0
	return e.check(atLeastOne("Steps", "n", n))
}

// Epochs sets the budget of each run to the batches of n passes over the terms.
func (e Experiment) Epochs(n int) Experiment {
	e.steps, e.epochs, e.evaluations = 0, n, 0
	return e.check(atLeastOne("Epochs", "n", n))
}

// Evaluations sets the budget of each run to n term evaluations, the fair way
// to compare cheap steps with dear ones. The step that reaches n is completed.
func (e Experiment) Evaluations(n int) Experiment {
	e.steps, e.epochs, e.evaluations = 0, 0, n
	return e.check(atLeastOne("Evaluations", "n", n))
}

// Until ends a run before its budget when the condition, or any given earlier, is met.
func (e Experiment) Until(c Condition) Experiment {
	e.conditions = append(slices.Clip(e.conditions), c)
	return e.check(c.err)
}

// Batches sets the sampler of every optimizer that has none of its own.
func (e Experiment) Batches(sampler Sampler) Experiment {
	e.sampler = sampler
	return e.check(given(sampler != nil, "Batches", "sampler"))
}

// Seeds runs each optimizer n times, with different starts and batches.
func (e Experiment) Seeds(n int) Experiment {
	e.seeds = n
	return e.check(atLeastOne("Seeds", "n", n))
}

// FirstSeed numbers the seeds from n instead of 0, which gives other draws.
func (e Experiment) FirstSeed(n int) Experiment {
	e.firstSeed = n
	return e
}

// Record keeps more than the loss, the cost and the rate at each recorded step.
func (e Experiment) Record(what ...Recordable) Experiment {
	e.wishes = wishes{slices.Clone(e.wishes.quantities), slices.Clone(e.wishes.snapshots)}
	for _, r := range what {
		if r == nil {
			return e.check(given(false, "Record", "an argument"))
		}
		r.addTo(&e.wishes)
	}
	return e
}

// RecordEvery records once in every n steps. By default a run records up to a
// few hundred steps, spaced to suit both linear and logarithmic axes.
func (e Experiment) RecordEvery(n int) Experiment {
	e.recordEvery, e.recordAt = n, nil
	return e.check(atLeastOne("RecordEvery", "n", n))
}

// RecordAt records after just these numbers of steps, and at the start and the end.
func (e Experiment) RecordAt(k ...int) Experiment {
	e.recordEvery, e.recordAt = 0, slices.Compact(slices.Sorted(slices.Values(append([]int{0}, k...))))
	return e.check(need(e.recordAt[0] == 0, "RecordAt", "a step", e.recordAt[0], "0 or more"))
}

// Watch shows a long experiment as it runs, as with plots.Live().
func (e Experiment) Watch(w Watcher) Experiment {
	e.watcher = w
	return e
}

func (e Experiment) check(err error) Experiment {
	e.err = cmp.Or(e.err, err)
	return e
}

// Run does the experiment, its runs in parallel. If ctx ends first, Run returns
// what was reached, marked [Interrupted], and no error.
func (e Experiment) Run(ctx context.Context) (*Result, error) {
	results, err := runAll(ctx, []Experiment{e})
	if err != nil {
		return nil, err
	}
	return results[0], nil
}

// MustRun is Run for a notebook cell: it panics on an error, and Jupyter's
// Interrupt ends it.
func (e Experiment) MustRun() *Result {
	ctx, release := display.Interruptible()
	defer release()
	return Must(e.Run(ctx))
}
