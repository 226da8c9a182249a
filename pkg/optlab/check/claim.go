package check

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A Verdict is a claim with the measurements that test it. Like every builder
// in optlab it is immutable, and keeps its first error.
type Verdict struct {
	id, claim string
	finding   finding
	remark    string
	tests     []test
	err       error
}

// A finding is what the claim amounts to, if its tests pass.
type finding string

const (
	holds       finding = "holds"
	conditional finding = "conditional"
	refuted     finding = "refuted"
)

type test struct {
	rule     Rule
	measured measurement
	controls []measurement
}

type measurement struct {
	label  string
	values []float64
}

var validID = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]*$`)

// Claim starts a verdict. The id, such as "gd-rate-one-over-k", names it in
// links and in claims.json. It needs at least one Test and one Control.
func Claim(id, claim string) Verdict {
	v := Verdict{id: id, claim: claim, finding: holds}
	if !validID.MatchString(id) {
		v.err = fmt.Errorf("check: Claim: the id is %q, want letters, digits and hyphens", id)
	}
	return v
}

// Test adds a measurement, of one value or several, that must pass the rule.
func (v Verdict) Test(label string, rule Rule, values ...float64) Verdict {
	if rule.passes == nil || len(values) == 0 {
		return v.fail("Test %q needs a rule, such as Below(1), and at least one value", label)
	}
	v.tests = append(slices.Clip(v.tests), test{rule: rule, measured: measurement{label, slices.Clone(values)}})
	return v
}

// Control adds a measurement from a setting in which the claim should not
// apply. It must fail the rule of the Test before it, which shows that the rule
// can fail. A NaN shows nothing, and so does not count as failing.
func (v Verdict) Control(label string, values ...float64) Verdict {
	if len(v.tests) == 0 || len(values) == 0 {
		return v.fail("Control %q needs a Test before it, and at least one value", label)
	}
	v.tests = slices.Clone(v.tests)
	last := &v.tests[len(v.tests)-1]
	last.controls = append(slices.Clip(last.controls), measurement{label, slices.Clone(values)})
	return v
}

// Holds adds a remark to a claim that is true as worded, which is the default finding.
func (v Verdict) Holds(remark string) Verdict { return v.find(holds, remark) }

// HoldsIf says that the claim is true only under a condition.
func (v Verdict) HoldsIf(condition string) Verdict { return v.find(conditional, condition) }

// Refuted says that the claim is wrong as worded, and what is true instead.
// The tests are then tests of the correction.
func (v Verdict) Refuted(correction string) Verdict { return v.find(refuted, correction) }

func (v Verdict) find(f finding, remark string) Verdict {
	v.finding, v.remark = f, remark
	return v
}

func (v Verdict) fail(format string, args ...any) Verdict {
	v.err = cmp.Or(v.err, fmt.Errorf("check: Claim %q: %s", v.id, fmt.Sprintf(format, args...)))
	return v
}

// Err returns the first mistake in describing the verdict. A miss is no error.
func (v Verdict) Err() error {
	if !slices.ContainsFunc(v.tests, func(t test) bool { return len(t.controls) > 0 }) {
		return v.fail("it needs a Test and a Control, a case that the same rule rejects").err
	}
	return v.err
}

// Passed reports whether every test passed its rule.
func (v Verdict) Passed() bool {
	return v.Err() == nil && !slices.ContainsFunc(v.tests, func(t test) bool { return !t.measured.passes(t.rule) })
}

// ControlFailed reports whether every control failed its rule, as it should.
func (v Verdict) ControlFailed() bool {
	for _, t := range v.tests {
		if slices.ContainsFunc(t.controls, func(m measurement) bool { return !m.fails(t.rule) }) {
			return false
		}
	}
	return v.Err() == nil
}

func (m measurement) passes(rule Rule) bool {
	return !slices.ContainsFunc(m.values, math.IsNaN) && rule.passes(m.values)
}

func (m measurement) fails(rule Rule) bool {
	return !slices.ContainsFunc(m.values, math.IsNaN) && !rule.passes(m.values)
}

func (m measurement) numbers() string {
	if len(m.values) > 6 {
		return fmt.Sprintf("%s to %s (%d values)", number(slices.Min(m.values)), number(slices.Max(m.values)), len(m.values))
	}
	texts := make([]string, len(m.values))
	for i, x := range m.values {
		texts[i] = number(x)
	}
	return strings.Join(texts, ", ")
}

// number writes counts whole, and anything else to four digits.
func number(x float64) string {
	text := strconv.FormatFloat(x, 'g', 4, 64)
	if size := math.Abs(x); size >= 1e3 && size < 1e7 {
		text = strconv.FormatFloat(x, 'f', 0, 64)
	}
	return strings.NewReplacer("e-0", "e-", "e+0", "e", "e+", "e", "+Inf", "∞", "Inf", "∞").Replace(text)
}
