package optlab

import (
	"cmp"
	"math"
	"slices"
)

// A Condition ends a run early, as [Converged]: see [Experiment.Until]. It is
// looked at once in each pass over the terms, which for full batches is every
// step, and for an expectation every 100 steps.
type Condition struct {
	quantity Quantity
	met      func(value float64) bool // nil for NoBetter
	patience int
	every    int
	err      error
}

// Below is met when q is at or below the limit. Below(GradNorm, 1e-8) is the usual tolerance.
func Below(q Quantity, limit float64) Condition {
	return Condition{quantity: q, met: func(x float64) bool { return x <= limit },
		err: need(finite(limit), "Below", "limit", limit, "a finite number")}
}

// Above is met when q is at or above the limit.
func Above(q Quantity, limit float64) Condition {
	return Condition{quantity: q, met: func(x float64) bool { return x >= limit },
		err: need(finite(limit), "Above", "limit", limit, "a finite number")}
}

// NoBetter is met when q has not improved in so many looks. With [HeldOutLoss]
// it is early stopping. The run's Theta is then the best point seen, and its
// history goes on to where it stopped.
func NoBetter(q Quantity, patience int) Condition {
	return Condition{quantity: q, patience: patience, err: atLeastOne("NoBetter", "patience", patience)}
}

// Every looks at the condition once in every n steps.
func (c Condition) Every(n int) Condition {
	c.every, c.err = n, cmp.Or(c.err, atLeastOne("Every", "n", n))
	return c
}

// A lookout watches one condition during one run.
type lookout struct {
	Condition
	due       int // the step of the next look
	best      float64
	bestTheta []float64
	misses    int
}

func newLookout(c Condition, stepsPerPass int) lookout {
	c.every = cmp.Or(c.every, stepsPerPass, 100)
	return lookout{Condition: c, best: math.NaN()}
}

// look reports whether the condition is met at p, reached after k steps.
func (l *lookout) look(k int, p Point) bool {
	if k < l.due {
		return false
	}
	l.due = k + l.every
	value := l.quantity.measure(p)
	if l.met != nil {
		return l.met(value)
	}
	if l.misses++; l.quantity.better(value, l.best) {
		l.best, l.bestTheta, l.misses = value, slices.Clone(p.Theta), 0
	}
	return l.misses >= l.patience
}
