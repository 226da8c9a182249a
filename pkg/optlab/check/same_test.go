package check

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/optlab-go/optlab/pkg/optlab"
)

// The answers in these tests are written as students write them, and share no
// code with the flawed rules that name their mistakes.

const eps, alpha, rho, delta = 0.05, 0.8, 0.95, 1e-8

var (
	sgd      = optlab.SGD(eps)
	momentum = optlab.Momentum(eps, alpha)
	nesterov = optlab.Nesterov(eps, alpha)
	adaGrad  = optlab.AdaGrad(eps)
	rmsProp  = optlab.RMSProp(eps, rho)
	rmsNest  = optlab.RMSPropNesterov(eps, rho, alpha)
	adam     = optlab.Adam(eps)
	iag      = optlab.IAG(eps)
)

func custom(update optlab.Update) optlab.Optimizer { return optlab.Custom("mine", eps, update) }

// coordinatewise makes a rule from its formula for one coordinate, which has
// the states a and b and returns the move. The gradient is at θ + reach·a.
func coordinatewise(reach float64, move func(s *optlab.Step, g float64, a, b *float64) float64) optlab.Optimizer {
	return custom(func(s *optlab.Step) {
		a, b := s.Vec("a"), s.Vec("b")
		for i, g := range s.GradAhead(reach, a) {
			s.Theta[i] += move(s, g, &a[i], &b[i])
		}
	})
}

func velocity(reach float64, next func(v, g, rate float64) float64) optlab.Optimizer {
	return coordinatewise(reach, func(s *optlab.Step, g float64, v, _ *float64) float64 {
		*v = next(*v, g, s.Rate)
		return *v
	})
}

func lecture(v, g, rate float64) float64 { return alpha*v - rate*g }

func squares(reach, momentum float64, next func(r, g float64) float64, divisor func(r float64) float64) optlab.Optimizer {
	return coordinatewise(reach, func(s *optlab.Step, g float64, v, r *float64) float64 {
		*r = next(*r, g)
		*v = momentum**v - s.Rate*g/divisor(*r)
		return *v
	})
}

func summed(r, g float64) float64   { return r + g*g }
func averaged(r, g float64) float64 { return rho*r + (1-rho)*g*g }
func outside(r float64) float64     { return math.Sqrt(r) + delta }
func inside(r float64) float64      { return math.Sqrt(r + delta) }

func adamWith(direction func(m, r, k float64) float64) optlab.Optimizer {
	return coordinatewise(0, func(s *optlab.Step, g float64, m, r *float64) float64 {
		*m, *r = 0.9**m+0.1*g, 0.999**r+0.001*g*g
		return -s.Rate * direction(*m, *r, float64(s.K))
	})
}

func corrected(m, r, t float64) float64 {
	return m / (1 - math.Pow(0.9, t)) / outside(r/(1-math.Pow(0.999, t)))
}

// window keeps a list of past gradients, and steps along their sum over a count.
type window struct {
	forgets bool
	count   func(seen, terms int) int
}

func (w window) Start(info optlab.Info) (optlab.Update, error) {
	var past [][]float64
	return func(s *optlab.Step) {
		if past = append(past, slices.Clone(s.Grad())); w.forgets && len(past) > info.Terms {
			past = past[1:]
		}
		for _, g := range past {
			s.Theta.Add(-s.Rate/float64(w.count(len(past), info.Terms)), g)
		}
	}, nil
}

func windowed(forgets bool, count func(seen, terms int) int) optlab.Optimizer {
	return optlab.CustomRule("mine", eps, window{forgets, count})
}

func byTerms(_, terms int) int { return terms }

type answer struct {
	name       string
	mine, want optlab.Optimizer
	mistakes   []mistake
}

func wrongRules() []answer {
	is := func(m ...mistake) []mistake { return m }
	leftOver := make([]float64, 10)
	return []answer{
		{"uphill", velocity(0, func(_, g, rate float64) float64 { return rate * g }), sgd, is(flippedSign)},
		{"fixed rate", velocity(0, func(_, g, _ float64) float64 { return -eps * g }), sgd, is(rateIgnored)},
		{"adds the terms up", custom(func(s *optlab.Step) {
			g, from := make([]float64, len(s.Theta)), slices.Clone(s.Theta)
			for _, i := range s.Batch {
				s.EvalOn(g, from, []int{i})
				s.Theta.Add(-s.Rate, g)
			}
		}), sgd, is(sumNotMean)},
		{"moves a copy", custom(func(s *optlab.Step) { slices.Clone(s.Theta).Add(-s.Rate, s.Grad()) }), sgd, is(standsStill)},
		{"constants", custom(func(s *optlab.Step) { s.Theta[0] = 1 }), sgd, nil},
		{"stops at once", custom(func(s *optlab.Step) { s.Theta.Add(-s.Rate, s.Grad()); s.Stop(optlab.Converged) }), sgd, nil},
		{"another rate", velocity(0, lecture).Rate(0.1), momentum, is(otherRate)},
		{"built in", momentum.Named("mine"), momentum, is(handedBack)},
		{"wraps Train", custom(func(s *optlab.Step) {
			here := optlab.FuncGrad("here", s.Eval).From(s.Theta...)
			copy(s.Theta, optlab.Train(here, optlab.SGD(s.Rate)).Steps(1).MustRun().Runs[0].Theta)
		}), sgd, is(borrowing)},

		{"makes v anew", custom(func(s *optlab.Step) {
			v := make(optlab.Vector, len(s.Theta))
			v.Mix(alpha, -s.Rate, s.Grad())
			s.Theta.Add(1, v)
		}), momentum, is(stateLost)},
		{"global v", custom(func(s *optlab.Step) {
			for i, g := range s.Grad() {
				leftOver[i] = lecture(leftOver[i], g, s.Rate)
				s.Theta[i] += leftOver[i]
			}
		}), momentum, is(sharedState)},
		{"PyTorch", coordinatewise(0, func(s *optlab.Step, g float64, b, _ *float64) float64 {
			*b = alpha**b + g
			return -s.Rate * *b
		}), momentum, is(torchMomentum)},
		{"an average", velocity(0, func(v, g, rate float64) float64 { return alpha*v - (1-alpha)*rate*g }), momentum, is(dampened)},
		{"moves first", coordinatewise(0, func(s *optlab.Step, g float64, v, _ *float64) (old float64) {
			old, *v = *v, lecture(*v, g, s.Rate)
			return old
		}), momentum, is(staleVelocity)},
		{"pushes uphill", velocity(0, func(v, g, rate float64) float64 { return alpha*v + rate*g }), momentum, is(flippedSign)},
		{"Nesterov for momentum", velocity(alpha, lecture), momentum, is(lookAhead)},
		{"momentum for Nesterov", velocity(0, lecture), nesterov, is(noLookAhead)},
		{"looks at θ + v", velocity(1, lecture), nesterov, is(fullLookAhead)},
		{"looks behind", velocity(-alpha, lecture), nesterov, nil},
		{"alpha a little off", velocity(0, func(v, g, rate float64) float64 { return 0.8001*v - rate*g }), momentum, nil},

		{"AdaGrad, δ inside", squares(0, 0, summed, inside), adaGrad, is(deltaInside)},
		{"AdaGrad, no δ", squares(0, 0, summed, math.Sqrt), adaGrad, is(noDelta)},
		{"AdaGrad, no root", squares(0, 0, summed, func(r float64) float64 { return r + delta }), adaGrad, is(noRoot)},
		{"AdaGrad, no memory", squares(0, 0, func(_, g float64) float64 { return g * g }, outside), adaGrad, is(stateLost)},
		{"AdaGrad, another δ", squares(0, 0, summed, func(r float64) float64 { return math.Sqrt(r) + 1e-7 }), adaGrad, nil},
		{"RMSProp, no 1 − ρ", squares(0, 0, func(r, g float64) float64 { return rho*r + g*g }, outside), rmsProp, is(noShare)},
		{"RMSProp, swapped", squares(0, 0, func(r, g float64) float64 { return (1-rho)*r + rho*g*g }, outside), rmsProp, is(swappedShare)},
		{"RMSProp, δ inside", squares(alpha, alpha, averaged, inside), rmsNest, is(deltaInside)},
		{"RMSProp, at θ", squares(0, alpha, averaged, outside), rmsNest, is(noLookAhead)},
		{"RMSProp, two at once", squares(0, alpha, averaged, inside), rmsNest, is(noLookAhead, deltaInside)},

		{"Adam, uncorrected", adamWith(func(m, r, _ float64) float64 { return m / outside(r) }), adam, is(noCorrection)},
		{"Adam, t = k", adamWith(corrected), adam, is(earlyCount)},
		{"Adam, t = k + 2", adamWith(func(m, r, k float64) float64 { return corrected(m, r, k+2) }), adam, is(lateCount)},
		{"Adam, t = 1", adamWith(func(m, r, _ float64) float64 { return corrected(m, r, 1) }), adam, is(fixedCount)},
		{"Adam, m alone", adamWith(func(m, r, k float64) float64 { return m / (1 - math.Pow(0.9, k+1)) / outside(r) }), adam, is(halfCorrection)},
		{"Adam, δ inside", adamWith(func(m, r, k float64) float64 {
			return m / (1 - math.Pow(0.9, k+1)) / inside(r/(1-math.Pow(0.999, k+1)))
		}), adam, is(deltaInside)},
		{"Adam, δ early", adamWith(func(m, r, k float64) float64 {
			return math.Sqrt(1-math.Pow(0.999, k+1)) / (1 - math.Pow(0.9, k+1)) * m / outside(r)
		}), adam, is(deltaEarly)},

		{"IAG, a sum", windowed(true, func(int, int) int { return 1 }), iag, is(sumNotMean)},
		{"IAG, mean so far", windowed(true, func(seen, _ int) int { return seen }), iag, is(meanOfSeen)},
		{"IAG, never forgets", windowed(false, byTerms), iag, is(neverDropped)},
		{"IAG, incremental", velocity(0, func(_, g, rate float64) float64 { return -rate * g }), iag, is(notAggregated)},
	}
}

func rightRules() []answer {
	return []answer{
		{name: "a loop", want: sgd, mine: velocity(0, func(_, g, rate float64) float64 { return -rate * g })},
		{name: "Eval, and a new slice", want: sgd, mine: custom(func(s *optlab.Step) {
			g := make(optlab.Vector, len(s.Theta))
			s.Eval(g, s.Theta)
			g.Mix(-s.Rate, 1, s.Theta)
			s.Theta = g
		})},
		{name: "its own schedule", want: sgd.Decay(optlab.Harmonic()),
			mine: custom(func(s *optlab.Step) { s.Theta.Add(-s.Rate/float64(s.K+1), s.Grad()) })},
		{name: "the lecture's", want: momentum, mine: velocity(0, lecture)},
		{name: "minus the velocity", want: momentum, mine: coordinatewise(0, func(s *optlab.Step, g float64, u, _ *float64) float64 {
			*u = alpha**u + s.Rate*g
			return -*u
		})},
		{name: "heavy ball, from two iterates", want: momentum, mine: custom(func(s *optlab.Step) {
			last, now := s.Vec("last"), slices.Clone(s.Theta)
			if s.K == 0 {
				copy(last, now)
			}
			for i, g := range s.Grad() {
				s.Theta[i] = now[i] - s.Rate*g + alpha*(now[i]-last[i])
			}
			copy(last, now)
		})},
		{name: "jump, then correct", want: nesterov, mine: custom(func(s *optlab.Step) {
			v := s.Vec("speed")
			v.Scale(alpha)
			s.Theta.Add(1, v)
			g := s.Grad()
			v.Add(-s.Rate, g)
			s.Theta.Add(-s.Rate, g)
		})},
		{name: "keeps the root", want: adaGrad, mine: squares(0, 0, math.Hypot, func(r float64) float64 { return r + delta })},
		{name: "a running mean", want: rmsProp, mine: squares(0, 0, func(r, g float64) float64 { return r + (1-rho)*(g*g-r) }, outside)},
		{name: "as printed", want: rmsNest, mine: squares(alpha, alpha, averaged, outside)},
		{name: "powers", want: adam, mine: adamWith(func(m, r, k float64) float64 { return corrected(m, r, k+1) })},
		{name: "keeps the corrected means", want: adam, mine: coordinatewise(0, func(s *optlab.Step, g float64, m, r *float64) float64 {
			t := float64(s.K + 1)
			*m += (g - *m) * 0.1 / (1 - math.Pow(0.9, t))
			*r += (g*g - *r) * 0.001 / (1 - math.Pow(0.999, t))
			return -s.Rate * *m / outside(*r)
		})},
		{name: "a list", want: iag, mine: windowed(true, byTerms)},
	}
}

// forSeeds runs a test under several values of OPTLAB_SEED.
func forSeeds(t *testing.T, n int, test func(t *testing.T)) {
	for seed := range n {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Setenv("OPTLAB_SEED", fmt.Sprint(seed))
			test(t)
		})
	}
}

func wantMiss(t *testing.T, name string, o Outcome, mistakes ...mistake) {
	t.Helper()
	if o.standing != wrong || !slices.Equal(o.mistakes, mistakes) {
		t.Errorf("%s: want a miss with the mistakes %q, got\n%v", name, mistakes, o)
	}
}

func wantPass(t *testing.T, name string, o Outcome) {
	t.Helper()
	if !o.Passed() {
		t.Errorf("%s: %v", name, o)
	}
}

func TestWrongRulesFailAndAreNamed(t *testing.T) {
	forSeeds(t, 10, func(t *testing.T) {
		for _, a := range wrongRules() {
			wantMiss(t, a.name, Same(a.mine, a.want), a.mistakes...)
		}
	})
}

func TestRightRulesPass(t *testing.T) {
	forSeeds(t, 40, func(t *testing.T) {
		for _, a := range rightRules() {
			wantPass(t, a.name, Same(a.mine, a.want))
		}
	})
}

func TestFlawedRulesWithNoMistakeAreTheLibrarys(t *testing.T) {
	for _, want := range []optlab.Optimizer{sgd, momentum, nesterov, adaGrad, rmsProp, rmsNest, adam, iag, optlab.SAG(eps), optlab.RMSPropMomentum(eps, rho, alpha)} {
		wantPass(t, want.Rule().Name, Same(mistaken(want.Rule()), want))
	}
}

func TestMissGivesFirstStepAndCoordinate(t *testing.T) {
	o := Same(custom(func(s *optlab.Step) {
		if s.Theta.Add(-s.Rate, s.Grad()); s.K == 6 {
			s.Theta[1]++
		}
	}), sgd)
	if !strings.Contains(o.String(), "after step 7 (s.K = 6), in coordinate 1") {
		t.Errorf("got\n%v", o)
	}
	if c := o.numbers; len(c.mine) != probeSteps+1 || math.Abs(c.mine[7]-c.want[7]-1) > 1e-12 {
		t.Errorf("the paths are %v and %v", c.mine, c.want)
	}
}

func TestSameWithOtherReferences(t *testing.T) {
	mine := velocity(0, lecture)
	wantMiss(t, "a searching method", Same(mine, optlab.LBFGS(5)))
	wantPass(t, "another custom rule", Same(mine, velocity(0, lecture)))
	if o := Same(mine, optlab.Momentum(eps, 2)); o.Passed() || !strings.Contains(o.detail, "alpha is 2") {
		t.Errorf("an invalid reference gave %v", o)
	}
}
