package nn

import (
	"slices"
	"strings"
	"testing"
)

func mustModel(t testing.TB, inputs int, layers ...Layer) *Model {
	t.Helper()
	m, err := NewModel(inputs, layers)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestBlocksTileTheta(t *testing.T) {
	m := mustModel(t, 6, Layer{Kind: LSTM, Units: 5, Steps: 3}, Layer{Kind: Gated, Units: 3}, Layer{Units: 2, NoBias: true})
	want := []Block{
		{0, Weights, 0, 2, 20}, {0, Recurrent, 40, 5, 20}, {0, Bias, 140, 1, 20},
		{1, Weights, 160, 5, 6}, {1, Bias, 190, 1, 6},
		{2, Weights, 196, 3, 2},
	}
	if !slices.Equal(m.Blocks(), want) || m.Dim() != 202 || m.Inputs() != 6 || m.Outputs() != 2 {
		t.Errorf("got %d to %d by %d parameters in %v", m.Inputs(), m.Outputs(), m.Dim(), m.Blocks())
	}
}

func TestBadModelsAreRefused(t *testing.T) {
	for want, layers := range map[string][]Layer{
		"no layers":                nil,
		"layer 2: it has 0 units":  {{Units: 1}, {}},
		"make it the first layer":  {{Units: 4}, {Kind: LSTM, Units: 1, Steps: 2}},
		"divides the 6 inputs":     {{Kind: LSTM, Units: 1, Steps: 4}},
		"has 0 time steps":         {{Kind: LSTM, Units: 1}},
		"use fewer units":          {{Units: 1 << 20}, {Units: 1 << 20}},
		"want Dense, Gated or LST": {{Kind: 9, Units: 1}},
	} {
		if _, err := NewModel(6, layers); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want one with %q", err, want)
		}
	}
}

// With zero weights, the gates are the sigmoids of their biases, each counted once.
func TestForgetBiasCountsOnce(t *testing.T) {
	m := mustModel(t, 2, Layer{Kind: LSTM, Units: 1, Steps: 2})
	theta := make([]float64, m.Dim())
	copy(theta[m.Blocks()[2].Offset:], []float64{0, 1, 1000, 0}) // so that g is 1
	out := []float64{0}
	m.Predict(out, theta, []float64{3, 4})
	squashed, _ := Tanh.At(0.7310586*0.5 + 0.5)
	wantClose(t, "h", out, []float64{0.5 * squashed}, 1e-7)
}
