package plots

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/optlab-go/optlab/internal/chart"
	"github.com/optlab-go/optlab/pkg/optlab"
)

// Loss draws each optimizer's loss against the step. With several seeds the line
// is their median, and the band holds the middle 80% of them.
func Loss(res *optlab.Result) Chart { return curves("Loss", res, optlab.TrainLoss) }

// Excess is [Loss] for the excess error J(θ) − min J, on a logarithmic axis.
func Excess(res *optlab.Result) Chart { return curves("Excess", res, optlab.Excess).LogY() }

// Curves is [Loss] for any recorded quantities. With several optimizers, each
// keeps its colour, and quantities after the first are dashed.
func Curves(res *optlab.Result, quantities ...optlab.Quantity) Chart {
	return curves("Curves", res, quantities...).check(len(quantities) > 0, "Curves: there is nothing to draw: name a quantity, such as optlab.GradNorm")
}

// Validation draws the training loss beside the held-out loss. It needs Record(optlab.HeldOutLoss).
func Validation(res *optlab.Result) Chart {
	return curves("Validation", res, optlab.TrainLoss, optlab.HeldOutLoss).YLabel("loss")
}

// Gradients draws the gradient's length beside its noise. It needs Record(optlab.GradNorm, optlab.GradNoise).
func Gradients(res *optlab.Result) Chart {
	return curves("Gradients", res, optlab.GradNorm, optlab.GradNoise).YLabel("length").LogY()
}

// A clock is what the horizontal axis of a run's curve counts.
type clock int

const (
	byStep clock = iota
	byCost
	byEpoch
)

// ByCost draws runs against the terms that they have evaluated, the fair way to compare cheap steps with dear ones.
func (c Chart) ByCost() Chart { return c.each(func(p *plot) { p.clock = byCost }) }

// ByEpoch draws runs against their cost in passes over the terms.
func (c Chart) ByEpoch() Chart { return c.each(func(p *plot) { p.clock = byEpoch }) }

// Mean draws the mean over the seeds in place of the median.
func (c Chart) Mean() Chart { return c.each(func(p *plot) { p.mean = true }) }

// EachSeed draws a faint line for each of the first 30 seeds in place of the band.
func (c Chart) EachSeed() Chart { return c.each(func(p *plot) { p.eachSeed = true }) }

const maxSeedLines = 30

// ofRuns makes a chart that draws something for each optimizer of a result.
func ofRuns(where string, res *optlab.Result, what string, draw func(p *plot, g optlab.Group, s chart.Series) error) Chart {
	if res == nil || len(res.Runs) == 0 {
		return failed("%s: the result has no runs: get one from Run or MustRun", where)
	}
	groups, title := res.Groups(), capital(what)
	if name := res.Runs[0].Problem.Name; name != "" && !slices.ContainsFunc(res.Runs, func(r optlab.Run) bool { return r.Problem.Name != name }) {
		title = about(title, name)
	}
	return newChart(chart.Plot{Title: title}, func(p *plot) error {
		for i, g := range groups {
			s := chart.Series{Kind: chart.Line, Name: g.Name, Group: g.Name, Detail: trouble(g.Runs), Style: chart.Style{Slot: i + 1}}
			if g.Runs = begun(g.Runs); len(g.Runs) == 0 {
				s.T = []float64{}
				p.add(s) // only its name, in the legend
			} else if err := draw(p, g, s); err != nil {
				return errorf("%s: %w", where, err)
			}
		}
		return nil
	})
}

// about makes a title such as "Loss on Rosenbrock" or "Loss: a net on digits".
func about(what, problem string) string {
	if strings.Contains(problem, " ") {
		return what + ": " + problem
	}
	return what + " on " + problem
}

func capital(text string) string {
	if text == "" || text[0] < 'a' || text[0] > 'z' {
		return text
	}
	return strings.ToUpper(text[:1]) + text[1:]
}

func begun(runs []optlab.Run) []optlab.Run {
	return slices.DeleteFunc(slices.Clone(runs), func(r optlab.Run) bool { return len(r.K) == 0 })
}

func count(runs []optlab.Run, status optlab.Status) (n int) {
	for _, r := range runs {
		if r.Status == status {
			n++
		}
	}
	return n
}

// statuses says how many of the runs ended in each of the given ways.
func statuses(runs []optlab.Run, which ...optlab.Status) string {
	var parts []string
	for _, status := range which {
		if n := count(runs, status); n == len(runs) {
			return status.String()
		} else if n > 0 {
			parts = append(parts, fmt.Sprintf("%d of %d %s", n, len(runs), status))
		}
	}
	return strings.Join(parts, ", ")
}

func trouble(runs []optlab.Run) string { return statuses(runs, optlab.Diverged, optlab.Interrupted) }

func joined(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), ", ")
}

func curves(where string, res *optlab.Result, quantities ...optlab.Quantity) Chart {
	names := texts(quantities, optlab.Quantity.String)
	if i := slices.Index(names, optlab.TrainLoss.String()); i >= 0 && len(names) > 1 {
		names[i] = "training loss"
	}
	what, quantities := strings.Join(names, " and "), slices.Clone(quantities)
	return ofRuns(where, res, what, func(p *plot, g optlab.Group, s chart.Series) error {
		p.Y.Label = cmp.Or(p.Y.Label, what)
		for i, q := range quantities {
			s := s
			if len(quantities) > 1 && len(res.Groups()) == 1 {
				s.Name, s.Group, s.Slot = names[i], "", i+1
			} else if len(quantities) > 1 {
				s.Name, s.Dashed, s.Dots = s.Name+": "+names[i], i > 0, i > 1
			}
			if err := p.curve(g, q, s); err != nil {
				return err
			}
		}
		return nil
	})
}

func (p *plot) curve(g optlab.Group, q optlab.Quantity, s chart.Series) error {
	k, samples := g.Over(q)
	if k == nil {
		if math.IsNaN(g.Runs[0].Final(q)) && q.String() == optlab.Excess.String() {
			return fmt.Errorf("the minimum of %s is not known: give it with Minimum, or draw the Loss", g.Runs[0].Problem.Name)
		}
		return fmt.Errorf("the %s of %q was not recorded: ask for it with Record before the run", q, g.Name)
	}
	if p.fit != nil {
		slope := g.Slope(q, int(p.fit[0]), int(min(p.fit[1], math.MaxInt32)))
		if s.Detail = joined(s.Detail, slopeText(slope.Value)); slope.Geometric {
			s.Detail = joined(trouble(g.Runs), "geometric")
		}
		p.note("Slopes are fitted to the mean, over steps " + label(p.fit[0]) + " to " + label(p.fit[1]) + ".")
	}
	if q.String() == optlab.TrainLoss.String() && g.Runs[0].Estimated {
		p.note("The loss is estimated from samples of the terms.")
	}
	for _, r := range g.Runs[:min(len(g.Runs), maxSeedLines)] {
		if p.eachSeed && len(g.Runs) > 1 {
			one := s
			one.Y, one.Quiet, one.Faint, one.Size = r.Series(q), true, true, 0.9
			if err := p.timeline(r, one, r.Status == optlab.Diverged); err != nil {
				return err
			}
		}
	}
	p.summarise(&s, samples, "seeds")
	return p.timeline(longest(g), s, 2*count(g.Runs, optlab.Diverged) >= len(g.Runs) || math.IsInf(s.Y[len(s.Y)-1], 0))
}

func longest(g optlab.Group) optlab.Run {
	return slices.MaxFunc(g.Runs, func(a, b optlab.Run) int { return a.Steps() - b.Steps() })
}

// summarise gives the series the middle of each sample and, if they differ, a band.
func (p *plot) summarise(s *chart.Series, samples []optlab.Sample, of string) {
	middle, name := optlab.Sample.Median, "median"
	if p.mean {
		middle, name = optlab.Sample.Mean, "mean"
	}
	n := 0
	for _, sample := range samples {
		s.Y, s.Lo, s.Hi = append(s.Y, middle(sample)), append(s.Lo, sample.Quantile(0.1)), append(s.Hi, sample.Quantile(0.9))
		n = max(n, len(sample))
	}
	if n > 1 && p.eachSeed && of == "seeds" {
		p.note(fmt.Sprintf("Bold lines are the %s of %d %s.", name, n, of))
	}
	if n == 1 || slices.Equal(s.Lo, s.Hi) || p.eachSeed && of == "seeds" {
		s.Lo, s.Hi = nil, nil
	} else {
		p.noteBands(name, n, of)
	}
}

// noteBands explains the bands in one line, which gives their count only if they agree on it.
func (p *plot) noteBands(middle string, n int, of string) {
	before, after := "Lines are the "+middle+" of ", " "+of+", and bands hold the middle 80%."
	text := before + fmt.Sprint(n) + after
	p.Notes = slices.Clone(p.Notes)
	for i, other := range p.Notes {
		if other != text && strings.HasPrefix(other, before) && strings.HasSuffix(other, after) {
			text = before + "the" + after
			p.Notes[i] = text
		}
	}
	p.note(text)
}

// timeline adds a series that has a value for each of the run's records, against the plot's clock.
func (p *plot) timeline(r optlab.Run, s chart.Series, diverged bool) error {
	s.T, s.X = floats(r.K), floats(r.Cost)
	switch p.clock {
	case byStep:
		s.X, p.X.Label = s.T, cmp.Or(p.X.Label, "step")
	case byCost:
		p.X.Label = cmp.Or(p.X.Label, "term evaluations")
	case byEpoch:
		if r.Problem.Terms == 0 {
			return fmt.Errorf("ByEpoch: %s is an expectation, which has no passes: use ByCost", r.Problem.Name)
		}
		for i := range s.X {
			s.X[i] /= float64(r.Problem.Terms)
		}
		p.X.Label = cmp.Or(p.X.Label, "epoch")
	}
	if s.Diverged = diverged; diverged || !p.Y.Log && runaway(s.Y) {
		// The view stays with the other curves, and this one leaves through the top.
		factor := 2.0
		if p.Y.Log {
			factor = 1e3
		}
		if s.Reach = within(s.Y, factor); !diverged {
			s.Detail = joined(s.Detail, "rises to "+label(s.Y[len(s.Y)-1]))
		}
	}
	if p.X.Log && len(s.X) > 1 && s.X[0] == 0 { // step 0 has no place on the axis, and is not missed
		s.X, s.Y, s.T, s.Reach = s.X[1:], s.Y[1:], s.T[1:], max(s.Reach-1, min(s.Reach, 1))
		if s.Lo != nil {
			s.Lo, s.Hi = s.Lo[1:], s.Hi[1:]
		}
	}
	p.add(s)
	return nil
}

// runaway reports whether values end at their highest, far above their start, though not far enough to have diverged.
func runaway(values []float64) bool {
	last := values[len(values)-1]
	return values[0] > 0 && last > 1000*values[0] && last == slices.Max(values)
}

// within counts the leading values that are at most factor times the first in size.
func within(values []float64, factor float64) int {
	limit := factor * cmp.Or(math.Abs(values[0]), 1)
	if n := slices.IndexFunc(values, func(v float64) bool { return !(math.Abs(v) <= limit) }); n >= 0 {
		return max(n, 1)
	}
	return len(values)
}
