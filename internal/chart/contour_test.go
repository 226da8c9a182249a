package chart

import (
	"math"
	"testing"
)

// The set |r − 0.3| < 0.1 is a ring, whose two outlines must wind in opposite directions.
func TestOutlinesEncloseTheRightArea(t *testing.T) {
	const n = 101
	z := make([]float64, n*n)
	for i := range z {
		z[i] = math.Abs(math.Hypot(float64(i%n)/(n-1)-0.5, float64(i/n)/(n-1)-0.5) - 0.3)
	}
	outlines, area := rings(z, n, 0.1), 0.0
	for _, ring := range outlines {
		for i, p := range ring {
			q := ring[(i+1)%len(ring)]
			area += (p[0]*q[1] - q[0]*p[1]) / 2
		}
	}
	if want := math.Pi * (0.4*0.4 - 0.2*0.2); len(outlines) != 2 || math.Abs(math.Abs(area)-want) > 1e-3 {
		t.Errorf("%d outlines enclose %v, want 2 and %v", len(outlines), area, want)
	}
}

func TestContoursOfABowlAreCircles(t *testing.T) {
	bowl := func(xs, ys []float64) ([][]float64, error) {
		var z []float64
		for _, y := range ys {
			for _, x := range xs {
				z = append(z, (x-1)*(x-1)+(y+1)*(y+1))
			}
		}
		return [][]float64{z}, nil
	}
	for _, grid := range []int{17, 160} {
		marks := cleaned(t, Plot{Series: []Series{{Kind: Contours, X: []float64{-3, 5}, Y: []float64{-5, 3}, Field: bowl, Grid: grid}}}).Marks
		if len(marks) < 8 {
			t.Fatalf("grid %d: %d levels", grid, len(marks))
		}
		m := marks[4]
		radius := math.Hypot(m.X[0]-1, m.Y[0]+1)
		for i := range len(m.X) - 1 {
			if r := math.Hypot(m.X[i]-1, m.Y[i]+1); !(math.Abs(r-radius) < 0.01) {
				t.Fatalf("grid %d: point %d is at radius %v, and the first at %v", grid, i, r, radius)
			}
		}
	}
}
