package chart

import (
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func cleaned(t interface{ Fatal(...any) }, p Plot) Panel {
	scene, err := Clean(Figure{Frames: [][]Plot{{p}}})
	if err != nil {
		t.Fatal(err)
	}
	return scene.Frames[0][0]
}

func line(y ...float64) Series {
	s := Series{Kind: Line, Y: y}
	for i := range y {
		s.X = append(s.X, float64(i))
	}
	return s
}

func marksOf(p Panel, form Form) []Mark {
	return slices.DeleteFunc(slices.Clone(p.Marks), func(m Mark) bool { return m.Form != form })
}

func TestZeroOnALogAxisIsLeftOutAndNoted(t *testing.T) {
	p := cleaned(t, Plot{Y: Scale{Log: true}, Series: []Series{line(1, 0.1, 0)}})
	if y := p.Marks[0].Y; y[0] != 1 || y[1] != 0.1 || !math.IsNaN(y[2]) {
		t.Errorf("the line is %v, want 1, 0.1 and a gap", y)
	}
	if len(p.Notes) != 1 || !strings.Contains(p.Notes[0], "1 point at or below zero") {
		t.Errorf("the notes are %q", p.Notes)
	}
}

func TestPointsBetweenGapsGetDots(t *testing.T) {
	dots := marksOf(cleaned(t, Plot{Series: []Series{line(1, math.NaN(), 3)}}), Dots)
	if len(dots) != 1 || !slices.Equal(dots[0].Y, []float64{1, 3}) {
		t.Errorf("the dots are %v, want 1 and 3", dots)
	}
}

func TestInfinityDoesNotSetAColourScale(t *testing.T) {
	p := cleaned(t, Plot{Series: []Series{{Kind: Heat, X: []float64{0, 1}, Y: []float64{0, 1}, Z: []float64{math.Inf(-1), 0, 1, 2}}}})
	if p.Z.Min != 0 || p.Z.Max != 2 {
		t.Errorf("the colours run from %v to %v, want 0 to 2", p.Z.Min, p.Z.Max)
	}
	if got, want := p.Marks[0].Colors, []string{Ramp[0], Ramp[0], Ramp[4], Ramp[8]}; !slices.Equal(got, want) {
		t.Errorf("the cells are %v, want %v", got, want)
	}
}

func TestADivergedLineIsCrossedWhereItLeaves(t *testing.T) {
	wild := line(1, 2, 1e6, math.Inf(1))
	wild.Diverged, wild.Reach = true, 2
	p := cleaned(t, Plot{Series: []Series{line(1, 0.5, 0.2, 0.1), wild}})
	if p.Y.Max > 2.2 || len(p.Notes) > 0 {
		t.Errorf("the axis ends at %v with notes %q, want it near 2 with none", p.Y.Max, p.Notes)
	}
	cross := marksOf(p, Dots)[0]
	if cross.Symbol != Cross || math.Abs(cross.Y[0]-p.Y.Max) > 1e-9 || cross.X[0] < 1 || cross.X[0] > 1.01 {
		t.Errorf("the mark is %+v, want a cross on the top edge just after x = 1", cross)
	}
}

func TestFramesShareTheirAxes(t *testing.T) {
	scene, err := Clean(Figure{Knobs: []Knob{{Values: []string{"a", "b"}}},
		Frames: [][]Plot{{{Series: []Series{line(0, 1)}}}, {{Series: []Series{line(0, 50)}}}}})
	if a, b := scene.Frames[0][0].Y, scene.Frames[1][0].Y; err != nil || a.Max != b.Max || a.Max < 50 {
		t.Errorf("the axes end at %v and %v (error %v), want the same past 50", a.Max, b.Max, err)
	}
}

func TestAReferenceSlopeFollowsItsCurve(t *testing.T) {
	slow, fast := Series{Kind: Line}, Series{Kind: Line}
	for k := 1.0; k <= 1e4; k *= 1.5 {
		slow.X, slow.Y, fast.X, fast.Y = append(slow.X, k), append(slow.Y, 1/k), append(fast.X, k), append(fast.Y, 1/k/k)
	}
	log := Scale{Log: true}
	guide := marksOf(cleaned(t, Plot{X: log, Y: log, Series: []Series{slow, fast, {Kind: Guide, Y: []float64{-2}}}}), Stroke)[2]
	above := guide.Y[0] * guide.X[0] * guide.X[0]
	if slope := Slope(guide.X, guide.Y, 0, 1e9); math.Abs(slope+2) > 1e-9 || above < 1 || above > 4 {
		t.Errorf("the guide has slope %v and is %v times 1/k², want -2 and a little over 1", slope, above)
	}
}

// Whatever the numbers, a renderer gets finite axes with ticks, and points near them.
func TestAnyNumbersComeOutTame(t *testing.T) {
	awkward := rapid.OneOf(rapid.Float64(), rapid.SampledFrom([]float64{0, 1, -1, 1e20, 1 + 1e-15, 5e-324, 1e-308,
		1e308, -1e308, math.MaxFloat64, math.NaN(), math.Inf(1), math.Inf(-1)}))
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(0, 5).Draw(t, "n")
		numbers := rapid.SliceOfN(awkward, n, n)
		s := Series{Kind: rapid.SampledFrom([]Kind{Line, Points}).Draw(t, "kind"), Diverged: rapid.Bool().Draw(t, "diverged"), Path: rapid.Bool().Draw(t, "path"),
			X: numbers.Draw(t, "x"), Y: numbers.Draw(t, "y"), Lo: numbers.Draw(t, "lo"), Hi: numbers.Draw(t, "hi")}
		one := []float64{awkward.Draw(t, "reference")}
		p := cleaned(t, Plot{X: Scale{Log: rapid.Bool().Draw(t, "logX")}, Y: Scale{Log: rapid.Bool().Draw(t, "logY")},
			Series: []Series{s, {Kind: HRule, Y: one}, {Kind: VRule, X: one}, {Kind: Guide, Y: []float64{-1}}}})
		for _, a := range []Axis{p.X, p.Y} {
			if !(a.Min < a.Max) || !Finite(a.Max-a.Min) || a.Log && a.Min <= 0 || len(a.Ticks) < 2 || len(a.Ticks) > 9 {
				t.Fatalf("bad axis %+v", a)
			}
			for i, tick := range a.Ticks {
				if u := a.Unit()(tick.At); !(u > -0.01 && u < 1.01) || i > 0 && tick.Label == a.Ticks[i-1].Label {
					t.Fatalf("bad tick %d of %+v", i, a)
				}
			}
		}
		for _, m := range p.Marks {
			for i := range m.X {
				u, v := p.X.Unit()(m.X[i]), p.Y.Unit()(m.Y[i])
				if gap := math.IsNaN(m.X[i]) && math.IsNaN(m.Y[i]); !gap && !(max(math.Abs(u), math.Abs(v)) < 2*margin) {
					t.Fatalf("point %d of %+v is at %v, %v", i, m, u, v)
				}
			}
		}
	})
}
