package plots

import (
	"math"
	"slices"
	"testing"

	"github.com/optlab-go/optlab/pkg/optlab"
)

func TestHistogramsShareBinsAndCountEveryValue(t *testing.T) {
	p := plotsOf(t, Histogram("a", []int{1, 1, 2, 4}).Add(Histogram("b", []float64{3, 3, math.NaN()})))[0]
	near(t, "the edges", p.Series[1].X, 0.5, 1.5, 2.5, 3.5, 4.5)
	near(t, "a", p.Series[0].Y, 2, 1, 0, 1)
	near(t, "b", p.Series[1].Y, 0, 0, 2, 0)
	if want := "Not counted: 1 value of b with no place on the axis."; !slices.Equal(p.Notes, []string{want}) {
		t.Errorf("the notes are %q", p.Notes)
	}
	for _, c := range []Chart{Histogram("", optlab.LogSpace(1e-9, 1, 999)), Histogram("", optlab.LogSpace(1e-9, 1, 999)).LogX()} {
		counts := optlab.Sample(plotsOf(t, c)[0].Series[0].Y)
		near(t, "the total", []float64{counts.Mean() * float64(len(counts))}, 999)
	}
}

func TestAddedBarsAreMatchedByLabel(t *testing.T) {
	p := plotsOf(t, Bars("a", []string{"x", "y"}, []int{1, 2}).Add(Bars("b", []string{"z", "x"}, []int{3, 4})))[0]
	near(t, "the places of b", p.Series[1].X, 2, 0)
}

func TestHeatMapAxesSuitTheirValues(t *testing.T) {
	z := [][]float64{{1, 2, 3}, {4, 5, 6}, {7, 8, 9}}
	if p := plotsOf(t, HeatMap("", []int{1, 10, 100}, []float64{0.5, 0.9, 0.99}, z))[0]; !p.X.Log || !slices.Equal(p.Y.Names, []string{"0.5", "0.9", "0.99"}) {
		t.Errorf("the axes are %+v and %+v, want a log axis and categories", p.X, p.Y)
	}
}

func TestAFunctionIsSampledEvenlyOnItsAxis(t *testing.T) {
	s := plotsOf(t, Function("", 1, 1e6, math.Sqrt).LogX())[0].Series[0]
	near(t, "the slope and the first ratio", []float64{optlab.FitSlope(s.X, s.Y).Value, s.X[1]}, 0.5, math.Pow(1e6, 1.0/399))
}

func TestSliderFramesFollowTheirValues(t *testing.T) {
	c := Slider2("a", []int{1, 2}, "α", []float64{0.999, 0.9999, 0.99999}, func(a int, b float64) Chart { return Series("", []float64{float64(a), b}) })
	f := must(c.StartAt(-1, 0).figure())
	near(t, "the first frame shown", f.Frames[must(c.StartAt(-1, 0).scene()).Start()][0].Series[0].Y, 2, 0.999)
	if got := f.Knobs[1].Values; !slices.Equal(got, []string{"0.999", "0.9999", "0.99999"}) {
		t.Errorf("the values read %v", got)
	}
}

func TestStylesChainInAnyOrder(t *testing.T) {
	line := Series("a", []float64{1, 2})
	for _, c := range []Chart{line.Color(Black).Dashed().Faint(), line.Faint().Dashed().Color(Red).Color(Black)} {
		if s := plotsOf(t, c)[0].Series[0]; !s.Dashed || !s.Faint || s.Color != string(Black) {
			t.Errorf("the style is %+v", s.Style)
		}
	}
}
