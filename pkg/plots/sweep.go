package plots

import (
	"cmp"
	"math"
	"slices"

	"github.com/optlab-go/optlab/internal/chart"
	"github.com/optlab-go/optlab/pkg/optlab"
)

// Sweep draws the final loss, or the given quantity, of a sweep. One setting gives
// a curve for each optimizer, and two give a heat map for each. A cross marks
// where half or more of the seeds diverged.
func Sweep(res *optlab.SweepResult, quantity ...optlab.Quantity) Chart {
	if res == nil || len(res.Cells) == 0 || len(quantity) > 1 {
		return failed("Sweep: want the result of optlab.Sweep(…).MustRun(), and at most one quantity")
	}
	q := append(quantity[:len(quantity):len(quantity)], optlab.TrainLoss)[0]
	finals := make([][]optlab.Sample, len(res.Rivals())) // by rival and cell; nil where it diverged
	var all optlab.Sample
	for i := range finals {
		for _, cell := range res.Cells {
			var sample optlab.Sample
			if g := cell.Group(i); 2*count(g.Runs, optlab.Diverged) < len(g.Runs) {
				sample = append(optlab.Sample{}, g.Final(q)...)
			}
			if median := sample.Median(); !math.IsNaN(median) {
				all = append(all, median)
			} else if len(sample) > 0 && count(cell.Group(i).Runs, optlab.Diverged) == 0 {
				return failed("Sweep: %s has no %s", cell.Runs[0].Problem.Name, q)
			}
			finals[i] = append(finals[i], sample)
		}
	}
	log := !q.HigherIsBetter() && all.Min() >= 0 && all.Max() > 10*all.Min()
	if len(res.Axes) == 1 {
		return sweepCurves(res, q, finals, log)
	}
	positive := slices.DeleteFunc(all, func(v float64) bool { return !chart.Finite(v) || log && v <= 0 })
	var maps []Chart
	for i, name := range res.Rivals() {
		c := sweepMap(res, q, finals[i]).Title(name).each(func(p *plot) { p.Z.Log = log })
		if positive.Min() < positive.Max() {
			c = c.ColorRange(positive.Min(), positive.Max())
		}
		maps = append(maps, c)
	}
	if len(maps) == 1 {
		return maps[0].Title("Final " + q.String() + " of " + res.Rivals()[0])
	}
	return Panels(maps...)
}

func sweepCurves(res *optlab.SweepResult, q optlab.Quantity, finals [][]optlab.Sample, logY bool) Chart {
	setting := res.Axes[0]
	values := optlab.Sample(setting.Values)
	order := make([]int, len(values))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(values[a], values[b]) })
	axes := chart.Plot{Title: "Final " + q.String() + " against " + setting.Name,
		X: chart.Scale{Label: setting.Name, Log: values.Min() > 0 && values.Max() >= 10*values.Min() && !even(slices.Sorted(slices.Values(values)))},
		Y: chart.Scale{Label: "final " + q.String(), Log: logY}}
	return newChart(axes, func(p *plot) error {
		for i, name := range res.Rivals() {
			s := chart.Series{Kind: chart.Line, Name: name, Style: chart.Style{Slot: i + 1, Dots: true}}
			lost := chart.Series{Kind: chart.Crosses, Name: name, Style: chart.Style{Slot: i + 1}, Y: []float64{float64(i)}}
			var samples []optlab.Sample
			for _, c := range order {
				if finals[i][c] == nil {
					lost.X = append(lost.X, values[c])
				}
				s.X, samples = append(s.X, values[c]), append(samples, finals[i][c])
			}
			p.summarise(&s, samples, "seeds")
			if s.Gaps = true; p.fit != nil {
				s.Detail = slopeText(chart.Slope(s.X, s.Y, p.fit[0], p.fit[1]))
			}
			p.add(s, lost)
		}
		return nil
	})
}

func sweepMap(res *optlab.SweepResult, q optlab.Quantity, finals []optlab.Sample) Chart {
	a, b := res.Axes[0], res.Axes[1]
	z, instead, best := make([]float64, len(finals)), make([]string, len(finals)), -1
	for c, sample := range finals {
		at := c%len(b.Values)*len(a.Values) + c/len(b.Values) // cells run along b, and rows of z along a
		if z[at] = sample.Median(); sample == nil {
			instead[at] = "diverged"
		} else if chart.Finite(z[at]) && (best < 0 || z[at] != z[best] && z[at] > z[best] == q.HigherIsBetter()) {
			best = at
		}
	}
	x, y := newSide(a.Values), newSide(b.Values)
	c := heatMap("final "+q.String(), x, y, z, instead).Labels(a.Name, b.Name)
	if best < 0 {
		return c
	}
	col, row := best%len(a.Values), best/len(a.Values)
	return c.Note("Best: " + label(z[best]) + " at " + a.Name + " " + label(a.Values[col]) + ", " + b.Name + " " + label(b.Values[row]) + ".")
}
