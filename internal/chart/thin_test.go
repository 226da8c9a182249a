package chart

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestThinningKeepsSpikesEndsAndGaps(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	y := make([]float64, 1_000_000)
	for i := range y {
		y[i] = rng.Float64()
	}
	y[123_457], y[765_431], y[500_000] = 40, -30, math.NaN()
	for _, path := range []bool{false, true} {
		s := line(y...)
		s.Path = path
		m := cleaned(t, Plot{Series: []Series{s}}).Marks[0]
		if len(m.X) > MaxDetail+10 || m.X[0] != 0 || m.X[len(m.X)-1] != 999_999 {
			t.Errorf("path %v: %d points from %v to %v", path, len(m.X), m.X[0], m.X[len(m.X)-1])
		}
		if !slices.Contains(m.Y, 40) || !slices.Contains(m.Y, -30) || !slices.ContainsFunc(m.Y, math.IsNaN) {
			t.Errorf("path %v: a spike or the gap is lost", path)
		}
	}
}

func TestThinningKeepsOutliers(t *testing.T) {
	rng, s := rand.New(rand.NewPCG(1, 2)), Series{Kind: Points}
	for range 200_000 {
		s.X, s.Y = append(s.X, rng.NormFloat64()), append(s.Y, rng.NormFloat64())
	}
	s.X[150_000] = 9
	if m := cleaned(t, Plot{Series: []Series{s}}).Marks[0]; len(m.X) > maxDots || len(m.X) < MaxDetail || !slices.Contains(m.X, 9) {
		t.Errorf("%d points, with the outlier: %v", len(m.X), slices.Contains(m.X, 9))
	}
}
