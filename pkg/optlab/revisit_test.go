package optlab

import (
	"slices"
	"testing"
)

func TestRepeatRetracesARun(t *testing.T) {
	problem := LeastSquares(Regression(50, 4, 0.5))
	run := Train(problem, Momentum(0.01, 0.9).Decay(Harmonic())).Batches(Sampled(2)).Steps(30).Seeds(3).MustRun().Runs[2]
	again := Must(run.Repeat(7, 30))
	if !slices.Equal(again.K, []int{0, 7, 30}) || !slices.Equal(again.Path[2], run.Theta) || len(again.Snapshots(State("v"))) != 3 {
		t.Errorf("it recorded steps %v and ended at %v, want %v", again.K, again.Theta, run.Theta)
	}
}

func TestExamplesOfARunAreUnscaled(t *testing.T) {
	data := Iris().HoldOut(0.2)
	run := Train(SoftmaxRegression(data.Standardize().Times(3)), SGD(0.1)).Steps(1).MustRun().Runs[0]
	if !slices.Equal(Must(run.Examples()).X, Must(data.Load()).X) {
		t.Error("the rows differ from the training rows before scaling")
	}
}
