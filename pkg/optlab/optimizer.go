package optlab

import (
	"cmp"
	"maps"
)

// An Update takes one step: it changes s.Theta in place.
type Update func(s *Step)

// A Rule makes a fresh Update for each run. Most rules need no type of their
// own: see [Custom].
type Rule interface {
	Start(Info) (Update, error)
}

// RuleInfo says which rule an optimizer uses.
type RuleInfo struct {
	Name      string             // the constructor's, such as "RMSPropNesterov"; or a custom rule's own
	Custom    bool               // made by Custom or CustomRule
	Rate      float64            // the base rate; 0 for a method that finds its own step
	Constants map[string]float64 // such as "alpha", "rho", "beta1" and "delta"; read only
	Modified  bool               // clipped, scaled, weight-decayed, averaged, or with α on a schedule
}

// An Optimizer describes an update rule with its rate, schedule and batches.
type Optimizer struct {
	rule RuleInfo
	// start makes a run's Update. It reads the constants from its argument, as setters may have changed them.
	start func(o Optimizer, info Info) (Update, error)

	adaptive      bool                   // has a rate for each coordinate
	fullBatchOnly bool                   // compares losses, so noise would mislead it
	usualSampler  Sampler                // if nobody asks for another
	needs         func(*objective) error // what it asks of the problem

	name        string
	sampler     Sampler
	schedule    Schedule
	alphaAt     func(k int) float64
	adjust      adjustment
	averaged    bool
	averageFrom int
	err         error
}

func newOptimizer(name string, rate float64, start func(Optimizer, Info) (Update, error)) Optimizer {
	return Optimizer{rule: RuleInfo{Name: name, Rate: rate}, start: start}.check(positive(name, "rate", rate))
}

// Custom describes your own rule. State that lasts from step to step goes in
// [Step.Vec], not in captured variables: runs share the function.
func Custom(name string, rate float64, update Update) Optimizer {
	o := newOptimizer(name, rate, func(Optimizer, Info) (Update, error) { return update, nil })
	o.rule.Custom = true
	return o.Named(name).check(given(update != nil, "Custom", "update"))
}

// CustomRule is [Custom] for a rule whose state is more than vectors.
func CustomRule(name string, rate float64, rule Rule) Optimizer {
	o := newOptimizer(name, rate, func(_ Optimizer, info Info) (Update, error) { return rule.Start(info) })
	o.rule.Custom = true
	return o.Named(name).check(given(rule != nil, "CustomRule", "rule"))
}

// Rule says which rule this is, and with which constants.
func (o Optimizer) Rule() RuleInfo {
	info := o.rule
	info.Constants = maps.Clone(info.Constants)
	info.Modified = o.adjust.any() || o.averaged || o.alphaAt != nil
	return info
}

// Named sets the name shown in charts and tables.
func (o Optimizer) Named(name string) Optimizer {
	o.name = name
	return o
}

// Rate changes the base rate.
func (o Optimizer) Rate(rate float64) Optimizer {
	o = o.check(o.hasRate("Rate"), positive(o.rule.Name, "rate", rate))
	o.rule.Rate = rate
	return o
}

// Decay multiplies the base rate by a schedule.
func (o Optimizer) Decay(schedule Schedule) Optimizer {
	o.schedule = schedule
	return o.check(o.hasRate("Decay"), given(schedule != nil, "Decay", "schedule"))
}

// Batches sets which terms each step sees. It overrides the experiment's choice.
func (o Optimizer) Batches(sampler Sampler) Optimizer {
	o.sampler = sampler
	return o.check(given(sampler != nil, "Batches", "sampler"))
}

func (o Optimizer) hasRate(setter string) error {
	if o.rule.Rate == 0 {
		return errorf("%s does not apply to %s, which finds its own step size", setter, o.rule.Name)
	}
	return nil
}

// check keeps the first error.
func (o Optimizer) check(errs ...error) Optimizer {
	o.err = cmp.Or(o.err, cmp.Or(errs...))
	return o
}

// with sets a constant of the rule, if valid accepts it.
func (o Optimizer) with(name string, value float64, valid func(where, name string, x float64) error) Optimizer {
	constants := map[string]float64{}
	maps.Copy(constants, o.rule.Constants)
	constants[name] = value
	o.rule.Constants = constants
	return o.check(valid(o.rule.Name, name, value))
}

// has refuses a setter for a constant that the rule lacks.
func (o Optimizer) has(setter, name string) Optimizer {
	if _, ok := o.rule.Constants[name]; !ok {
		return o.check(errorf("%s does not apply to %s, which has no %s", setter, o.rule.Name, name))
	}
	return o
}

func (o Optimizer) constant(name string) float64 { return o.rule.Constants[name] }
