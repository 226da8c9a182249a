package optlab

import (
	"cmp"
	"math"
)

// A plan is one optimizer's part of an experiment, checked and with every default settled.
type plan struct {
	Experiment
	optimizer Optimizer
	name      string
	info      Info

	batchSize    int
	stepsPerPass int // 0 for an expectation
	maxSteps     int
	maxCost      int
	recording    recording
}

// plans checks the whole experiment, so that bad input fails before any work.
// The call that it belongs to has allRuns runs.
func (e Experiment) plans(allRuns int) (plans []*plan, err error) {
	defer catch(&err, "checking the experiment")
	if e.err != nil {
		return nil, e.err
	}
	if e.seeds == 0 {
		return nil, errorf("the Experiment is empty: make one with Train")
	}
	o, err := open(e.problem)
	if err != nil {
		return nil, err
	}
	for _, q := range e.wishes.quantities {
		err = cmp.Or(err, q.check(o))
	}
	for _, c := range e.conditions {
		err = cmp.Or(err, c.quantity.check(o))
	}
	if e.epochs > 0 && o.info.Terms == 0 {
		err = errorf("Epochs: %s is an expectation, which has no passes: use Steps or Evaluations", o.info.Name)
	}
	if err != nil {
		return nil, err
	}
	var rivals []Optimizer
	for _, optimizer := range e.optimizers {
		p := &plan{Experiment: e, optimizer: optimizer, info: o.info}
		if err := p.settle(o); err != nil {
			return nil, err
		}
		p.recording = planRecording(p, o, allRuns)
		plans, rivals = append(plans, p), append(rivals, p.optimizer)
	}
	for i, name := range nameRivals(rivals) {
		plans[i].name = name
	}
	return plans, nil
}

func (p *plan) settle(o *objective) error {
	opt := &p.optimizer
	if opt.err != nil {
		return opt.err
	}
	if opt.start == nil {
		return errorf("an Optimizer is empty: make one with a constructor such as SGD")
	}
	if scale := opt.adjust.scale; scale != nil && len(scale) != p.info.Dim {
		return errorf("Scaled has %d factors, want one for each of the %d parameters of %s", len(scale), p.info.Dim, p.info.Name)
	}
	if opt.needs != nil {
		if err := opt.needs(o); err != nil {
			return err
		}
	}
	if opt.schedule != nil {
		if _, err := opt.schedule.Start(); err != nil {
			return err
		}
	}
	if err := p.settleBatches(); err != nil {
		return err
	}
	p.settleBudget()
	return nil
}

func (p *plan) settleBatches() error {
	opt := &p.optimizer
	for _, fallback := range []Sampler{p.sampler, opt.usualSampler} {
		if opt.sampler == nil {
			opt.sampler = fallback
		}
	}
	if opt.sampler == nil {
		if opt.sampler = FullBatch(); p.info.Terms == 0 {
			opt.sampler = Sampled(1)
		}
	}
	size, _, err := opt.sampler.Start(p.info, newRand("batches", 0))
	if err = cmp.Or(err, atLeastOne("the sampler", "the batch size", size)); err != nil {
		return err
	}
	p.batchSize = size
	terms := p.info.Terms
	if batching, ok := opt.sampler.(Batching); ok {
		terms = batching.termsPerPass(terms, size)
	}
	p.stepsPerPass = (terms + size - 1) / size

	switch {
	case !opt.fullBatchOnly || p.fullBatch():
		return nil
	case p.info.Terms == 0:
		return errorf("%s needs the exact loss, and %s is an expectation: use SGD or Adam", opt.rule.Name, p.info.Name)
	}
	return errorf("%s needs the whole loss at every step, but its batches are %q: add .Batches(optlab.FullBatch()) to it",
		opt.rule.Name, describe(opt.sampler))
}

func (p *plan) fullBatch() bool {
	batching, ok := p.optimizer.sampler.(Batching)
	return ok && batching.order != sampled && p.batchSize == p.info.Terms
}

func (p *plan) settleBudget() {
	const endless = 1 << 60
	p.maxSteps, p.maxCost = min(p.steps, endless), cmp.Or(p.evaluations, math.MaxInt)
	switch {
	case p.epochs > 0:
		p.maxSteps = min(p.epochs, endless/p.stepsPerPass) * p.stepsPerPass
	case p.evaluations > 0: // this also ends a rule that evaluates nothing
		p.maxSteps = min(p.evaluations, endless)
	}
}

// expectedSteps is the length of a run whose steps evaluate one batch each.
func (p *plan) expectedSteps() int {
	if p.evaluations > 0 {
		return (p.maxSteps + p.batchSize - 1) / p.batchSize
	}
	return p.maxSteps
}
