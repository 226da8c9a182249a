package nn

import (
	"math"
	"testing"
)

func TestLossesByHand(t *testing.T) {
	for _, c := range []struct {
		loss              Loss
		out, target, grad []float64
		value             float64
	}{
		{CrossEntropy, []float64{-431, 279, 427}, []float64{0}, []float64{-1, 0, 1}, 858},
		{CrossEntropy, []float64{1000, 1000}, []float64{1}, []float64{0.5, -0.5}, math.Ln2},
		{Logistic, []float64{0, -800}, []float64{0.25, 1}, []float64{0.25, -1}, math.Ln2 + 800},
		{Hinge, []float64{0.5, 0.5, -2}, []float64{7, 0, -1}, []float64{-1, 1, 0}, 2},
		{Huber(2), []float64{1, -5}, []float64{0, 0}, []float64{1, -2}, 8.5},
		{Squared, []float64{1, 5}, []float64{2, 2}, []float64{-1, 3}, 5},
	} {
		grad := make([]float64, len(c.out))
		value := c.loss.sum(grad, c.out, c.target, 1, 1)
		wantClose(t, c.loss.Name, append(grad, value), append(c.grad, c.value), 1e-12)
	}
}

func TestCrossEntropyOfManyEvenGuesses(t *testing.T) {
	const rows, classes = 500, 10
	out := make([]float64, rows*classes)
	total := CrossEntropy.sum(make([]float64, len(out)), out, make([]float64, rows), rows, 1)
	wantClose(t, "mean loss", []float64{total / rows}, []float64{math.Ln10}, 1e-14)
}

// A run that has diverged must not look healthy.
func TestNaNReachesTheLoss(t *testing.T) {
	for actName, act := range activations {
		m := mustModel(t, 1, Layer{Units: 1, Act: act, NoBias: true})
		for lossName, loss := range losses {
			if got := m.NewEvaluator([]float64{1}, []float64{0}, 1, loss).Eval(nil, []float64{math.NaN()}, []int{0}); !math.IsNaN(got) {
				t.Errorf("%s, %s: the loss is %v, want NaN", actName, lossName, got)
			}
		}
	}
}
