package check

import (
	"testing"

	"github.com/optlab-go/optlab/pkg/optlab"
)

func TestSchedules(t *testing.T) {
	const tau, f = 50, 0.1
	ramp := func(done float64) float64 { return 1 - done + done*f }
	held := func(k int) float64 { return min(float64(k)/tau, 1) }
	want := optlab.LinearDecay(tau, f)
	wantPass(t, "the lecture's", Schedule(func(k int) float64 { return ramp(held(k)) }, want))
	wantPass(t, "with max", Schedule(func(k int) float64 { return max(f, 1-(1-f)*float64(k)/tau) }, want))

	wantMiss(t, "from 1", Schedule(func(k int) float64 { return ramp(held(k + 1)) }, want), stepOff)
	wantMiss(t, "1/k", Schedule(func(k int) float64 { return 1 / float64(k) }, optlab.Harmonic()), stepOff)
	wantMiss(t, "unheld", Schedule(func(k int) float64 { return ramp(float64(k) / tau) }, want), notHeld)
	wantMiss(t, "whole numbers", Schedule(func(k int) float64 { return ramp(float64(min(k/tau, 1))) }, want), wholeDivision)
	wantMiss(t, "rising", Schedule(func(k int) float64 { return ramp(1 - held(k)) }, want), backwards)
	wantMiss(t, "to zero", Schedule(func(k int) float64 { return 1 - held(k) }, want), endsAtZero)
	wantMiss(t, "constant", Schedule(func(int) float64 { return 1 }, want))
	wantMiss(t, "built in", Schedule(func(k int) float64 { return optlab.LinearDecay(tau, f).At(k) }, want), borrowing)
	wantMiss(t, "the reference itself", Schedule(want.At, want), borrowing)
}
