package optlab

import (
	"cmp"
	"context"
	"slices"
)

// TuneRates chooses each optimizer's base rate ε₀ before the real runs. It tries
// every rate for so many steps, on the experiment's seeds, and takes the one with
// the lowest median training loss. With no rates it tries 1e-4 to 10, two a
// decade. [Result.Trials] keeps the trials, which are not counted in the cost.
//
// A short trial favours a rate too large to keep, so use a decaying schedule.
func (e Experiment) TuneRates(steps int, rates ...float64) Experiment {
	if len(rates) == 0 {
		rates = LogSpace(1e-4, 10, 11)
	}
	e.trialSteps, e.trialRates = steps, slices.Clone(rates)
	err := atLeastOne("TuneRates", "steps", steps)
	for _, rate := range rates {
		err = cmp.Or(err, positive("TuneRates", "a rate", rate))
	}
	return e.check(err)
}

// tune runs the trials, and returns the experiment at the winning rates.
func (e Experiment) tune(ctx context.Context) (Experiment, *SweepResult, error) {
	steps := e.trialSteps
	e.trialSteps = 0
	trials, err := Sweep("rate", e.trialRates, func(rate float64) Experiment {
		trial := e.withRates(func(int) float64 { return rate }).Steps(steps).RecordAt()
		trial.conditions, trial.wishes, trial.watcher = nil, wishes{}, nil
		return trial
	}).Run(ctx)
	if err != nil {
		return e, nil, err
	}
	return e.withRates(func(i int) float64 { return trials.Best(TrainLoss, i).At[0] }), trials, nil
}

// withRates gives optimizer i the rate rate(i), unless it finds its own.
func (e Experiment) withRates(rate func(i int) float64) Experiment {
	e.optimizers = slices.Clone(e.optimizers)
	for i, o := range e.optimizers {
		if !o.fullBatchOnly {
			e.optimizers[i] = o.Rate(rate(i))
		}
	}
	return e
}
