package check

import (
	"math/rand/v2"
	"reflect"
	"slices"

	"github.com/optlab-go/optlab/pkg/optlab"
)

// functionCases is how many cases [Function] generates.
const functionCases = 8

// Try runs a check that calls your code. A panic, an endless loop, runaway
// memory or an exercise that is not answered yet becomes a plain message.
func Try(title string, check func() Outcome) Outcome { return guard(title, check) }

// Function checks a function of yours on several cases, and returns the first
// miss. The trial draws a case from rng, calls the function and judges what it
// returns. Like [Try] it survives bad code. It refuses a function that leaves
// the work to the library, by calling optlab.Train or optlab.FitSlope, say.
func Function(mine any, trial func(rng *rand.Rand) Outcome) Outcome {
	if v := reflect.ValueOf(mine); v.Kind() != reflect.Func || v.IsNil() {
		return miss("check.Function needs the function to be checked, and got %T.", mine)
	}
	return guard(nameOf(mine), func() Outcome {
		if own := ownFunction(mine); !own.Passed() {
			return own
		}
		rng := optlab.Rand("check.Function")
		for range functionCases {
			if o := trial(rng); !o.Passed() {
				return o
			}
		}
		return pass("It is right in each of %d generated cases.", functionCases)
	})
}

// Number passes if got differs from want by at most a share of want, the
// tolerance. what describes the case, as in "With α = 0.9, the top speed".
func Number(what string, got, want, tolerance float64) Outcome {
	return Numbers(what, []float64{got}, []float64{want}, tolerance)
}

// Numbers is [Number] for lists.
func Numbers(what string, got, want []float64, tolerance float64) Outcome {
	switch {
	case len(want) == 0 || slices.ContainsFunc(want, func(x float64) bool { return !finite(x) }):
		return miss("%s cannot be checked: the expected numbers are %v.", what, want)
	case len(got) != len(want):
		return miss("%s: yours has %d numbers, and %d were expected.", what, len(got), len(want))
	}
	first := firstDifference(got, want, tolerance)
	if first < 0 {
		return pass("%s is right.", what)
	}
	o := miss("%s: yours is %s, and %s was expected.", what, digits(got[first]), digits(want[first]))
	if len(want) > 1 {
		o = miss("%s: the first difference is at index %d, where yours is %s, and %s was expected.", what, first, digits(got[first]), digits(want[first]))
	}
	o.numbers = &comparison{"index", slices.Clone(got), slices.Clone(want), first, tolerance}
	return o.naming(scaleMistake(got, want, tolerance)...)
}

// Hint names the mistake behind a miss of [Number] or [Numbers], if the answer
// was these values.
func (o Outcome) Hint(text string, values ...float64) Outcome {
	if c := o.numbers; c != nil && len(values) == len(c.mine) && firstDifference(c.mine, values, c.tolerance) < 0 {
		return o.naming(mistake(text))
	}
	return o
}

// Meets passes if the values meet a rule, such as Below(0.1).
func Meets(what string, rule Rule, values ...float64) Outcome {
	if rule.passes == nil || len(values) == 0 {
		return miss("%s cannot be checked: Meets needs a rule, such as Below(1), and at least one value.", what)
	}
	m := measurement{values: values}
	if !m.passes(rule) {
		return miss("%s: %s, but it should be %s.", what, m.numbers(), rule)
	}
	return pass("%s: %s, which is %s.", what, m.numbers(), rule)
}
