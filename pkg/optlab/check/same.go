package check

import (
	"slices"

	"github.com/optlab-go/optlab/pkg/optlab"
)

// Two paths agree within sameWithin of the distance travelled, and visibly
// differ beyond plainlyApart.
const sameWithin, plainlyApart = 1e-7, 1e-2

const (
	handedBack  mistake = "this is the library's own rule. Write yours with optlab.Custom."
	otherRate   mistake = "the base rates of the two optimizers differ."
	sharedState mistake = "two runs of your rule on one problem differ, so its state outlives a run. State belongs in s.Vec, or inside Start."
	standsStill mistake = "θ never moves. A rule changes s.Theta in place."
)

// Same checks that your rule takes the steps that another takes. It runs both
// on generated problems, with whole and small batches, a changing rate and tiny
// gradients. Only θ is compared, so any algebraically equal form passes,
// whatever it calls its state. A built-in rule does not pass as yours.
func Same(mine, want optlab.Optimizer) Outcome {
	return guard(mine.Rule().Name+" against "+want.Rule().Name, func() Outcome {
		trials, err := trialsFor(want)
		if err != nil {
			return miss("The rule to compare with cannot run: %v", err)
		}
		if !mine.Rule().Custom {
			return miss("The answer is optlab.%s.", mine.Rule().Name).naming(handedBack)
		}
		for i := range trials {
			t := &trials[i]
			t.callers = nil
			if t.mine, _, err = t.run(mine); err != nil {
				return stopped(err)
			}
		}
		if own := ownWork(trials[0].callers...); !own.Passed() {
			return own
		}
		for _, tolerance := range []float64{plainlyApart, sameWithin} { // show the clearest miss
			for _, t := range trials {
				if _, _, differ := t.mine.parts(t.want, tolerance); differ {
					return t.firstMiss().naming(diagnose(mine, want, trials)...)
				}
			}
		}
		return pass("Your rule takes the same %d steps on each of %d generated problems.", probeSteps, len(trials))
	})
}

// A trial is a probe with the paths of both rules.
type trial struct {
	*probe
	mine, want path
}

// trialsFor runs want on the probes that suit it. A searching method refuses
// small batches and a schedule, and a rule with a schedule of its own keeps it.
func trialsFor(want optlab.Optimizer) (trials []trial, err error) {
	scheduled := false
	for i, p := range probesFor(want.Rule()) {
		steps, steady, err := p.run(want)
		if i == 0 {
			if scheduled = !steady; err != nil {
				return nil, err
			}
		}
		if err == nil && (p.schedule == nil || !scheduled) {
			trials = append(trials, trial{probe: p, want: steps})
		}
	}
	return trials, nil
}

func (t trial) firstMiss() Outcome {
	k, j, _ := t.mine.parts(t.want, sameWithin)
	o := miss("On %s, the paths first part after step %d (s.K = %d), in coordinate %d: yours is at %s, and %s was expected.",
		t.about, k, k-1, j, digits(t.mine[k][j]), digits(t.want[k][j]))
	o.numbers = &comparison{index: "steps taken", mine: t.mine.coordinate(j), want: t.want.coordinate(j), first: k}
	return o
}

// diagnose names the mistake, or the two, that give exactly the student's paths.
func diagnose(mine, want optlab.Optimizer, trials []trial) []mistake {
	retraces := func(o optlab.Optimizer) bool {
		return !slices.ContainsFunc(trials, func(t trial) bool {
			steps, _, err := t.run(o)
			if err != nil {
				return true
			}
			_, _, differ := t.mine.parts(steps, sameWithin)
			return differ
		})
	}
	first := trials[0].mine
	switch {
	case !retraces(mine):
		return []mistake{sharedState}
	case !slices.ContainsFunc(first, func(theta []float64) bool { return !slices.Equal(theta, first[0]) }):
		return []mistake{standsStill}
	case retraces(want.Rate(mine.Rule().Rate)):
		return []mistake{otherRate}
	}
	rule := want.Rule()
	known := mistakesOf(rule)
	for _, m := range known {
		if retraces(mistaken(rule, m)) {
			return []mistake{m}
		}
	}
	for i, m := range known {
		for _, other := range known[:i] {
			if retraces(mistaken(rule, other, m)) {
				return []mistake{other, m}
			}
		}
	}
	return nil
}
