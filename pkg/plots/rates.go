package plots

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/optlab-go/optlab/internal/chart"
	"github.com/optlab-go/optlab/pkg/optlab"
)

// Schedules draws the factor by which each schedule multiplies the base rate, over so many steps.
func Schedules(steps int, schedules ...optlab.FixedSchedule) Chart {
	axes := chart.Plot{Title: "Schedules", X: chart.Scale{Label: "step"}, Y: chart.Scale{Label: "share of the base rate"}}
	for _, schedule := range schedules {
		if _, err := schedule.Start(); err != nil {
			return Chart{err: err}
		}
	}
	schedules = slices.Clone(schedules)
	return newChart(axes, func(p *plot) error {
		first := 0.0
		if p.X.Log {
			first = 1
		}
		ks := slices.Compact(optlab.Sample(spaced(first, float64(max(steps-1, 2)), 600, p.X.Log)).Map(math.Round))
		for _, schedule := range schedules {
			p.add(chart.Series{Kind: chart.Line, Name: schedule.String(), X: ks, Y: ks.Map(func(k float64) float64 { return schedule.At(int(k)) })})
		}
		return nil
	}).check(steps > 0 && len(schedules) > 0, "Schedules: there are %d steps and %d schedules, want at least one of each", steps, len(schedules))
}

// Rates draws the rate that each optimizer's first seed had, after its schedule.
func Rates(res *optlab.Result) Chart {
	return ofRuns("Rates", res, "rate", func(p *plot, g optlab.Group, s chart.Series) error {
		if g.Runs[0].Rule.Rate == 0 {
			p.note(g.Name + " finds its own step size.")
			return nil
		}
		s.Y = g.Runs[0].Rate
		return p.timeline(g.Runs[0], s, false)
	}).YLabel("rate ε")
}

// CoordinateRates draws the rate that each coordinate had, for each optimizer's
// first seed: a line each for up to four parameters, and otherwise their median
// and spread. It needs Record(optlab.CoordinateRates).
func CoordinateRates(res *optlab.Result) Chart {
	return ofRuns("CoordinateRates", res, "rates of the coordinates", func(p *plot, g optlab.Group, s chart.Series) error {
		r := g.Runs[0]
		rates := r.Snapshots(optlab.CoordinateRates)
		if rates == nil {
			return fmt.Errorf("the rates of %q were not recorded: ask for them with Record(optlab.CoordinateRates)", g.Name)
		}
		if len(rates) < 2 {
			return nil
		}
		if r.K, r.Cost, rates = r.K[1:], r.Cost[1:], rates[1:]; r.Problem.Dim > 4 { // there are none before the first step
			samples := make([]optlab.Sample, len(rates))
			for i := range rates {
				samples[i] = rates[i]
			}
			p.summarise(&s, samples, "coordinates")
			return p.timeline(r, s, false)
		}
		for j := range r.Problem.Dim {
			s.Name, s.Y, s.Dashed, s.Dots = g.Name+": "+theta(j), column(rates, j), j%2 == 1, j > 1
			if err := p.timeline(r, s, false); err != nil {
				return err
			}
		}
		return nil
	}).YLabel("rate").LogY()
}

// Iterates draws coordinate i of θ, counted from 0, against the step, for each
// optimizer's first seed. Past two parameters it needs Record(optlab.Iterates).
func Iterates(res *optlab.Result, i int) Chart {
	return ofRuns("Iterates", res, "iterates", func(p *plot, g optlab.Group, s chart.Series) error {
		r := g.Runs[0]
		if i < 0 || i >= r.Problem.Dim {
			return fmt.Errorf("%s has no coordinate %d, only 0 to %d", r.Problem.Name, i, r.Problem.Dim-1)
		}
		if r.Path == nil {
			return fmt.Errorf("the path of %q was not recorded: ask for it with Record(optlab.Iterates)", g.Name)
		}
		if s.Y, s.Size = column(r.Path, i), 1.4; r.Problem.Dim == 1 {
			p.Y.Label = cmp.Or(p.Y.Label, "θ")
		}
		p.Y.Label = cmp.Or(p.Y.Label, theta(i))
		return p.timeline(r, s, r.Status == optlab.Diverged)
	})
}

// theta names coordinate i as the lectures do, from 1.
func theta(i int) string {
	name := []rune("θ")
	for _, digit := range fmt.Sprint(i + 1) {
		name = append(name, '₀'+digit-'0')
	}
	return string(name)
}

func column(rows [][]float64, j int) []float64 {
	out := make([]float64, len(rows))
	for i, row := range rows {
		out[i] = row[j]
	}
	return out
}
