package plots

import (
	"math"
	"slices"

	"github.com/optlab-go/optlab/internal/chart"
	"github.com/optlab-go/optlab/pkg/optlab"
)

const (
	maxTerms      = 10_000 // of a Confusion chart
	maxTermsDrawn = 30
)

// Confusion draws the region of confusion of a sum in one parameter: each term
// and its minimiser, the band between the outermost minimisers, and the iterates.
func Confusion(res *optlab.Result) Chart {
	iterates := Iterates(res, 0)
	if res == nil || len(begun(res.Runs)) == 0 {
		return failed("Confusion: the result has no runs: get one from Run or MustRun")
	}
	r := begun(res.Runs)[0]
	if info := r.Problem; info.Dim != 1 || info.Terms < 2 || info.Terms > maxTerms {
		return failed("Confusion: %s has %d parameters and %d terms, want a Sum of 2 to %d terms in one parameter", info.Name, info.Dim, info.Terms, maxTerms)
	}
	at, err := r.At(r.Path[0])
	if err != nil {
		return Chart{err: err}
	}
	move := func(x float64) optlab.Point { at.Theta[0] = x; return at }
	minimisers := make(optlab.Sample, r.Problem.Terms)
	for i := range minimisers {
		if minimisers[i] = root(r.Path[0][0], func(x float64) float64 { return move(x).Grad(i)[0] }); math.IsNaN(minimisers[i]) {
			return failed("Confusion: term %d of %s has no minimum: use terms that are bowls", i, r.Problem.Name)
		}
	}
	lo, hi := minimisers.Min(), minimisers.Max()
	room := max(hi-lo, 1e-3*max(math.Abs(hi), 1)) / 2
	xs := optlab.Sample(spaced(lo-room, hi+room, 81, false))

	const region = "region of confusion"
	series := []chart.Series{{Kind: chart.Zone, Name: region, X: []float64{lo, hi}}}
	dots := chart.Series{Kind: chart.Points, Name: "their minimisers", Style: chart.Style{Color: chart.Grey, Size: 5.5}}
	order := slices.Sorted(slices.Values(minimisers))
	for n := range min(len(order), maxTermsDrawn) { // evenly by rank, so the outermost are among them
		x := order[n*(len(order)-1)/(min(len(order), maxTermsDrawn)-1)]
		i := slices.Index(minimisers, x)
		series = append(series, chart.Series{Kind: chart.Line, Name: "terms", Reach: -1, Style: chart.Style{Color: chart.Grey, Faint: true, Size: 1},
			X: xs, Y: xs.Map(func(x float64) float64 { return move(x).TermLoss(i) })})
		dots.X, dots.Y = append(dots.X, x), append(dots.Y, move(x).TermLoss(i))
	}
	series = append(series, dots, chart.Series{Kind: chart.Line, Name: "their mean", Style: chart.Style{Color: chart.Ink},
		X: xs, Y: xs.Map(func(x float64) float64 { return move(x).Loss() })})
	terms := newChart(chart.Plot{Title: "The terms of " + r.Problem.Name}, fixed(series...)).Labels("θ", "loss").XRange(lo-room, hi+room)
	return Panels(terms, iterates.Title("The iterates").ShadeY(lo, hi, region).YRange(lo-room, hi+2*room))
}

// root returns where a rising function crosses zero, searching outwards from x, or NaN.
func root(x float64, slope func(float64) float64) float64 {
	lo, hi := x, x
	for step := 1.0; !(slope(lo) < 0 && slope(hi) > 0); step *= 2 {
		if lo, hi = x-step, x+step; step > 1e30 {
			return math.NaN()
		}
	}
	for range 200 {
		switch x = lo/2 + hi/2; {
		case x == lo || x == hi:
			return x
		case slope(x) < 0:
			lo = x
		default:
			hi = x
		}
	}
	return x
}
