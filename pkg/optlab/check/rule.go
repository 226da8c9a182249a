package check

import "fmt"

// A Rule says which measured values pass. NaN never does.
type Rule struct {
	text   string
	passes func(values []float64) bool
}

func (r Rule) String() string { return r.text }

// That is a rule of your own, on all the values together.
func That(text string, passes func(values []float64) bool) Rule { return Rule{text, passes} }

// Below passes if every value is less than the limit.
func Below(limit float64) Rule {
	return each("below "+number(limit), func(x float64) bool { return x < limit })
}

// Above passes if every value is greater than the limit.
func Above(limit float64) Rule {
	return each("above "+number(limit), func(x float64) bool { return x > limit })
}

// AtLeast passes if no value is less than the limit.
func AtLeast(limit float64) Rule {
	return each("at least "+number(limit), func(x float64) bool { return x >= limit })
}

// AtMost passes if no value is greater than the limit.
func AtMost(limit float64) Rule {
	return each("at most "+number(limit), func(x float64) bool { return x <= limit })
}

// Between passes if every value lies from low to high.
func Between(low, high float64) Rule {
	return each(fmt.Sprintf("from %s to %s", number(low), number(high)), func(x float64) bool { return low <= x && x <= high })
}

// Near passes if every value is within the tolerance of the target.
func Near(target, tolerance float64) Rule {
	rule := Between(target-tolerance, target+tolerance)
	rule.text = number(target) + " ± " + number(tolerance)
	return rule
}

func each(text string, passes func(x float64) bool) Rule {
	return That(text, func(values []float64) bool {
		for _, x := range values {
			if !passes(x) {
				return false
			}
		}
		return true
	})
}
