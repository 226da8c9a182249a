package plots

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/optlab-go/optlab/internal/chart"
	"github.com/optlab-go/optlab/pkg/optlab"
)

// plotsOf returns the plots of a chart's first frame.
func plotsOf(t *testing.T, c Chart) []chart.Plot {
	t.Helper()
	f, err := c.figure()
	if err != nil {
		t.Fatal(err)
	}
	return f.Frames[0]
}

func named(t *testing.T, p chart.Plot, name string) chart.Series {
	t.Helper()
	i := slices.IndexFunc(p.Series, func(s chart.Series) bool { return s.Name == name })
	if i < 0 {
		t.Fatalf("there is no series %q", name)
	}
	return p.Series[i]
}

func near(t *testing.T, what string, got []float64, want ...float64) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) <= 1e-9*max(1, math.Abs(b)) }) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

// bowl is θ²/2 from θ = 1.
var bowl = optlab.Quadratic(1).From(1)

func TestSettersLeaveTheirChartAlone(t *testing.T) {
	y := []float64{1, 2}
	base := Series("a", y).HLine(1, "").HLine(2, "").Note("n")
	y[0] = 99
	one, two := base.Add(Series("b", y)).Note("one"), base.LogY().Title("t").Dashed().Add(Series("c", y)).Note("two")
	p := plotsOf(t, base)[0]
	if p.Title != "" || p.Y.Log || len(p.Series) != 3 || p.Series[0].Dashed || p.Series[0].Y[0] != 1 || len(p.Notes) != 1 {
		t.Errorf("the base became %+v", p)
	}
	if p := plotsOf(t, one)[0]; p.Series[3].Name != "b" || p.Notes[1] != "one" {
		t.Errorf("one copy changed the other: %+v", p)
	}
	if p := plotsOf(t, two)[0]; !p.Series[0].Dashed || p.Series[3].Dashed {
		t.Error("Dashed must change the series before it, and no others")
	}
}

func TestAnOptimizerKeepsItsColour(t *testing.T) {
	res := optlab.Train(optlab.Valley(10), optlab.LBFGS(3), optlab.SGD(0.1).Named("plain")).Steps(5).MustRun()
	for _, c := range []Chart{Loss(res), Paths(res), Rates(res), Loss(res).Add(Series("other", []int{1, 2}))} {
		legend := must(c.scene()).Frames[0][0].Legend
		for _, e := range legend {
			if (e.Name == "plain") != (e.Color == string(Red)) {
				t.Errorf("the legend is %+v, want plain alone in the second colour", legend)
			}
		}
	}
}

func TestTheLegendTellsNamesakesApart(t *testing.T) {
	a := Series("a", []int{1, 2})
	if legend := must(a.Add(a, a.Dashed()).scene()).Frames[0][0].Legend; len(legend) != 2 || legend[0].Color != legend[1].Color {
		t.Errorf("the legend is %+v, want a solid and a dashed entry in one colour", legend)
	}
}

func TestTheColoursAreThePalette(t *testing.T) {
	if got := texts([]Color{Blue, Red, Green, Pink, Orange, Sky, Indigo, Brown}, func(c Color) string { return string(c) }); !slices.Equal(got, chart.Palette) {
		t.Errorf("got %v, want %v", got, chart.Palette)
	}
}

func TestBadInputIsAnErrorWithARemedy(t *testing.T) {
	ok, three := Series("a", []int{1, 2}), optlab.Train(optlab.Quadratic(1, 2, 3), optlab.SGD(0.1)).Steps(3).MustRun()
	unknown := optlab.Train(optlab.Func("f", func(y []float64) float64 { return y[0] * y[0] }).From(1), optlab.SGD(0.1)).Steps(3).MustRun()
	same := func(int) Chart { return ok }
	for want, c := range map[string]Chart{
		"the chart is empty":             {},
		"2 values of x and 1 of y":       Lines("a", []int{1, 2}, []int{1}),
		"row 1 of":                       HeatMap("z", []int{1}, []int{1, 2}, [][]float64{{1}, {}}),
		"the lower first":                ok.YRange(2, 1),
		"a log axis cannot start at 0":   ok.YRange(0, 1).LogY(),
		"is no colour":                   ok.Color("red"),
		"401 frames, want 1 to 400":      Slider("k", make([]int, 401), same),
		"0 frames":                       Slider("k", nil, same),
		"use Slider2":                    Slider("a", []int{1}, func(int) Chart { return Slider("b", []int{1}, same) }),
		"call Panels inside":             Panels(ok, Slider("b", []int{1}, same)),
		"add to each plot first":         ok.Add(Panels(ok, ok)),
		"has no position 3":              Slider("k", []int{1, 2}, same).StartAt(3),
		"nothing in the chart moves":     ok.Replay(),
		"the result has no runs":         Loss(nil),
		"use Plane":                      Paths(three),
		"ask for it with Record":         Curves(three, optlab.GradNorm),
		"give it with Minimum":           Excess(unknown),
		"use Net.Fit":                    Fit(three),
		"want a Sum of 2":                Confusion(three),
		"has no accuracy":                Sweep(&optlab.SweepResult{Axes: []optlab.Axis{{Values: []float64{1}}}, Cells: []optlab.Cell{{Result: three}}}, optlab.Accuracy),
		"an image of 3 values cannot be": Images(2, [][]float64{{1, 2, 3}}),
	} {
		if err := c.Title("later setters keep it").Err(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
