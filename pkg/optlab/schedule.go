package optlab

import (
	"cmp"
	"fmt"
	"math"
)

// A Schedule changes the rate as a run goes on.
type Schedule interface {
	// Start returns the factor that multiplies the base rate. It is called once
	// before each step, with s.K and s.Batch set.
	Start() (factor func(s *Step) float64, err error)
}

// A FixedSchedule is a [Schedule] that depends on the step k alone.
type FixedSchedule struct {
	name       string
	factor     func(k int) float64
	conditions RobbinsMonro
	err        error
}

// RobbinsMonro says which of the two conditions for SGD to converge a schedule meets.
type RobbinsMonro struct {
	Known           bool // false for a ScheduleFunc
	SumDiverges     bool // Σεₖ = ∞: the steps can go any distance
	SquaresConverge bool // Σεₖ² < ∞: the noise dies out
}

// Met reports whether both conditions are known to hold.
func (c RobbinsMonro) Met() bool { return c.Known && c.SumDiverges && c.SquaresConverge }

// endingAt gives the conditions of a schedule that settles, or falls geometrically, to f.
func endingAt(f float64) RobbinsMonro {
	return RobbinsMonro{Known: true, SumDiverges: f > 0, SquaresConverge: f == 0}
}

// ScheduleFunc is your own factor for each step k = 0, 1, 2, ….
func ScheduleFunc(name string, factor func(k int) float64) FixedSchedule {
	return FixedSchedule{name: name, factor: factor, err: given(factor != nil, "ScheduleFunc", "factor")}
}

// Constant keeps the base rate, as an optimizer does by default.
func Constant() FixedSchedule {
	return FixedSchedule{"constant", func(int) float64 { return 1 }, endingAt(1), nil}
}

// Harmonic is γ/(k+1), where γ is the base rate.
func Harmonic() FixedSchedule { return PowerDecayFrom(1, 1) }

// HarmonicFrom is γ/(k+c). The offset tames the first steps, which start at γ/c.
func HarmonicFrom(c float64) FixedSchedule { return PowerDecayFrom(c, 1) }

// PowerDecay is γ/(k+1)ᵖ. It meets the Robbins-Monro conditions for ½ < p ≤ 1.
func PowerDecay(p float64) FixedSchedule { return PowerDecayFrom(1, p) }

// PowerDecayFrom is γ/(k+c)ᵖ.
func PowerDecayFrom(c, p float64) FixedSchedule {
	s := FixedSchedule{
		name:       fmt.Sprintf("1/(k+%s)^%s", number(c), number(p)),
		factor:     func(k int) float64 { return 1 / math.Pow(float64(k)+c, p) },
		conditions: RobbinsMonro{Known: true, SumDiverges: p <= 1, SquaresConverge: p > 0.5},
		err:        cmp.Or(positive("the schedule 1/(k+c)^p", "c", c), nonNegative("the schedule 1/(k+c)^p", "p", p)),
	}
	switch p {
	case 1:
		s.name, s.factor = fmt.Sprintf("1/(k+%s)", number(c)), func(k int) float64 { return 1 / (float64(k) + c) }
	case 0.5:
		s.name, s.factor = fmt.Sprintf("1/√(k+%s)", number(c)), func(k int) float64 { return 1 / math.Sqrt(float64(k)+c) }
	}
	return s
}

// LinearDecay is the lecture's ramp, εₖ = (1 − k/τ)ε₀ + (k/τ)·f·ε₀, held at
// f·ε₀ after step τ. The lecture suggests f = 0.01.
func LinearDecay(tau int, f float64) FixedSchedule {
	return FixedSchedule{
		fmt.Sprintf("linear to ×%s at %d", number(f), tau),
		func(k int) float64 {
			a := min(float64(k)/float64(tau), 1)
			return (1 - a) + a*f
		},
		endingAt(f), cmp.Or(atLeastOne("LinearDecay", "tau", tau), fraction("LinearDecay", f)),
	}
}

// CosineDecay falls along half a cosine to f times the base rate at step tau,
// and stays there. PyTorch's CosineAnnealingLR rises again instead.
func CosineDecay(tau int, f float64) FixedSchedule {
	return FixedSchedule{
		fmt.Sprintf("cosine to ×%s at %d", number(f), tau),
		func(k int) float64 { return f + (1-f)*(1+math.Cos(math.Pi*min(float64(k)/float64(tau), 1)))/2 },
		endingAt(f), cmp.Or(atLeastOne("CosineDecay", "tau", tau), fraction("CosineDecay", f)),
	}
}

// StepDecay multiplies the rate by f once in every n steps.
func StepDecay(n int, f float64) FixedSchedule {
	return FixedSchedule{
		fmt.Sprintf("×%s every %d", number(f), n),
		func(k int) float64 { return math.Pow(f, float64(k/n)) },
		endingAt(math.Floor(f)), cmp.Or(atLeastOne("StepDecay", "n", n), fraction("StepDecay", f)),
	}
}

// ExponentialDecay is ε₀fᵏ.
func ExponentialDecay(f float64) FixedSchedule {
	s := StepDecay(1, f)
	s.name, s.err = fmt.Sprintf("%v^k", f), fraction("ExponentialDecay", f)
	return s
}

func fraction(where string, f float64) error {
	return need(f >= 0 && f <= 1, where, "f", f, "0 <= f <= 1")
}

// WarmUp puts n steps before the schedule, which rise in a line from f times
// its first rate.
func (s FixedSchedule) WarmUp(n int, f float64) FixedSchedule {
	after := s.factor
	s.factor = func(k int) float64 {
		if k >= n {
			return after(k - n)
		}
		return (f + (1-f)*float64(k)/float64(n)) * after(0)
	}
	s.name = fmt.Sprintf("warm-up %d, %s", n, s.name)
	s.err = cmp.Or(s.err, given(after != nil, "WarmUp", "the schedule"), atLeastOne("WarmUp", "n", n), fraction("WarmUp", f))
	return s
}

// RobbinsMonro says whether Σεₖ = ∞ and Σεₖ² < ∞.
func (s FixedSchedule) RobbinsMonro() RobbinsMonro { return s.conditions }

// At returns the factor at step k, or NaN if the schedule is invalid.
func (s FixedSchedule) At(k int) float64 {
	if s.err != nil || s.factor == nil {
		return math.NaN()
	}
	return s.factor(k)
}

func (s FixedSchedule) String() string { return s.name }

// Start implements [Schedule].
func (s FixedSchedule) Start() (func(*Step) float64, error) {
	factor := s.factor
	return func(step *Step) float64 { return factor(step.K) }, cmp.Or(s.err, given(factor != nil, "Decay", "the schedule"))
}
