package check

import (
	"math"
	"slices"

	"github.com/optlab-go/optlab/pkg/optlab"
)

const scheduleSteps = 300

const (
	stepOff       mistake = "it is one step off. Steps count from k = 0."
	wholeDivision mistake = "the factor jumps where it should glide, as when one whole number is divided by another: in Go, 1/2 is 0."
	notHeld       mistake = "the schedule goes on changing after it should have settled."
	backwards     mistake = "the schedule runs backwards."
	endsAtZero    mistake = "the schedule falls to 0, and not to its final factor."
)

// Schedule checks your factor on the base rate against a built-in schedule, for
// the first 300 steps. To try several settings, call it within [Function].
func Schedule(mine func(k int) float64, want optlab.FixedSchedule) Outcome {
	return guard("the schedule "+want.String(), func() Outcome {
		if _, err := want.Start(); err != nil {
			return miss("The schedule to compare with cannot run: %v", err)
		}
		if own := ownFunction(mine); !own.Passed() {
			return own
		}
		got, expected := factors(mine), factors(want.At)
		k := firstDifference(got, expected, 1e-9)
		if k < 0 {
			return pass("Your factor is right at each of %d steps.", scheduleSteps)
		}
		o := miss("For the schedule %s, the first difference is at k = %d: your factor is %s, and %s was expected.", want, k, digits(got[k]), digits(expected[k]))
		o.numbers = &comparison{"step k", got, expected, k, 1e-9}
		return o.naming(scheduleMistake(got, expected, k)...)
	})
}

func factors(at func(k int) float64) []float64 {
	values := make([]float64, scheduleSteps)
	for k := range values {
		values[k] = at(k)
	}
	return values
}

func scheduleMistake(got, want []float64, first int) []mistake {
	n := len(want)
	final := want[n-1]
	settles := slices.IndexFunc(want, func(x float64) bool { return near(x, final, 1e-12) })
	matches := func(got, want []float64) bool { return firstDifference(got, want, 1e-9) < 0 }
	ramp := func(f func(x float64) float64) bool {
		return settles < n-1 && matches(got[:settles], factors(func(k int) float64 { return f(want[k]) })[:settles])
	}
	levels := func(x []float64) int { return len(slices.Compact(slices.Clone(x[:settles+1]))) }
	switch {
	case matches(got[1:], want[:n-1]) || matches(got[:n-1], want[1:]):
		return []mistake{stepOff}
	case first > settles:
		return []mistake{notHeld}
	case ramp(func(x float64) float64 { return want[0] + final - x }):
		return []mistake{backwards}
	case final != 0 && ramp(func(x float64) float64 { return (x - final) / (1 - final) }):
		return []mistake{endsAtZero}
	case levels(got) == 2 && levels(want) > 3 && !math.IsNaN(got[0]):
		return []mistake{wholeDivision}
	}
	return scaleMistake(got, want, 1e-9)
}
