package optlab

import (
	"math"
	"testing"
)

func TestSchedulesByHand(t *testing.T) {
	for _, c := range []struct {
		s    FixedSchedule
		want map[int]float64
	}{
		{LinearDecay(100, 0.01), map[int]float64{0: 1, 50: 0.505, 100: 0.01, 200: 0.01}},
		{Harmonic(), map[int]float64{0: 1, 3: 0.25}},
		{HarmonicFrom(20), map[int]float64{0: 0.05, 80: 0.01}},
		{PowerDecay(0.5), map[int]float64{0: 1, 3: 0.5}},
		{PowerDecayFrom(2, 2), map[int]float64{0: 0.25, 8: 0.01}},
		{Harmonic().WarmUp(2, 0), map[int]float64{0: 0, 1: 0.5, 2: 1, 3: 0.5}},
	} {
		for k, want := range c.want {
			near(t, c.s.String(), c.s.At(k), want, 1e-15)
		}
	}
}

// By Cauchy's condensation test, a falling series converges if and only if Σ 2ʲ·a(2ʲ) does.
func TestRobbinsMonroAgreesWithTheSums(t *testing.T) {
	for _, s := range []FixedSchedule{
		Constant(), Harmonic(), HarmonicFrom(50).WarmUp(9, 0), PowerDecay(0.25), PowerDecay(0.5), PowerDecay(0.75), PowerDecay(2),
		LinearDecay(9, 0.01), LinearDecay(9, 0), CosineDecay(9, 0.1), CosineDecay(9, 0), StepDecay(9, 0.5), StepDecay(9, 1), ExponentialDecay(0.99),
	} {
		converges := func(power float64) bool {
			early, late := math.Pow(s.At(1<<30), power)*(1<<30), math.Pow(s.At(1<<40), power)*(1<<40)
			return late <= early/2
		}
		if got, want := s.RobbinsMonro(), (RobbinsMonro{true, !converges(1), converges(2)}); got != want {
			t.Errorf("%v: got %+v, want %+v", s, got, want)
		}
	}
	if ScheduleFunc("mine", Harmonic().At).RobbinsMonro().Met() {
		t.Error("a function's conditions cannot be known")
	}
}

func TestFeedbackSchedules(t *testing.T) {
	// At the rate 2, descent on ½θ² bounces between ±1, so both tests fire.
	stall := only(t, Train(Quadratic(1), SGD(2).Decay(OnStall(2, 0.25))).Steps(6))
	allNear(t, "OnStall's rates", stall.Rate[1:], []float64{2, 2, 0.5, 0.5, 0.5, 0.5}, 0)
	pflug := only(t, Train(Quadratic(1), SGD(2).Decay(Pflug(3, 0.25))).Steps(5))
	allNear(t, "Pflug's rates", pflug.Rate[1:], []float64{2, 2, 2, 0.5, 0.5}, 0)
}
