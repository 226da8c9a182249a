package plots

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/optlab-go/optlab/internal/chart"
	"github.com/optlab-go/optlab/pkg/optlab"
)

const maxPaths = 100 // seeds drawn for one optimizer

// Paths draws each optimizer's path over the contours of a loss of two
// parameters, or along the curve of a loss of one. Seeds after the first are
// faint. For more parameters, see [Plane].
func Paths(res *optlab.Result) Chart {
	c := ofRuns("Paths", res, "paths", func(p *plot, g optlab.Group, s chart.Series) error {
		if info := g.Runs[0].Problem; info.Dim > 2 || info.Dim != res.Runs[0].Problem.Dim {
			return fmt.Errorf("%s has %d parameters, want 1 or 2, and as many in every run: use Plane", info.Name, info.Dim)
		}
		return p.paths(g, s)
	})
	if c.err != nil || len(begun(res.Runs)) == 0 {
		return c
	}
	first := begun(res.Runs)[0]
	if first.Problem.Dim == 1 {
		c = c.Labels("θ", "loss")
	} else {
		c = c.Labels(theta(0), theta(1))
	}
	return c.with(func(p *plot) error { return p.ground(first) }).with(func(p *plot) error {
		p.momenta(res)
		return nil
	})
}

// Replay is [Paths] with a play button, beside the loss. See [Chart.Replay].
func Replay(res *optlab.Result) Chart { return Panels(Paths(res), falling(res)).Replay() }

// paths adds the group's paths, with a ring where each starts and a dot where it ends.
func (p *plot) paths(g optlab.Group, base chart.Series) error {
	base.Path = true
	others := base
	others.Quiet, others.Faint, others.Size, others.Reach = true, true, 1, -1
	ends := chart.Series{Kind: chart.Points, Name: base.Name, Group: base.Group, Quiet: true, Style: base.Style}
	starts := chart.Series{Kind: chart.Points, Name: "start", Style: chart.Style{Color: chart.Ink, Symbol: chart.Ring, Size: 9}}
	for i, r := range g.Runs[:min(len(g.Runs), maxPaths)] {
		if len(r.Path) != len(r.K) {
			return fmt.Errorf("the path of %q was not recorded: ask for it with Record(optlab.Iterates)", g.Name)
		}
		s := base
		s.X, s.Y, s.T = column(r.Path, 0), r.Loss, floats(r.K)
		if len(r.Path[0]) == 2 {
			s.Y = column(r.Path, 1)
		} else if at, err := r.At(r.Theta); err == nil && r.Estimated {
			s.Y = optlab.Sample(s.X).Map(func(x float64) float64 { at.Theta[0] = x; return at.Loss() })
		}
		last := len(s.X) - 1
		starts.X, starts.Y = append(starts.X, s.X[0]), append(starts.Y, s.Y[0])
		if s.Diverged = r.Status == optlab.Diverged; s.Diverged || runaway(r.Loss) {
			s.Reach = within(r.Loss, 2)
		} else {
			ends.X, ends.Y, ends.T = append(ends.X, s.X[last]), append(ends.Y, s.Y[last]), append(ends.T, s.T[last])
		}
		if i == 0 {
			s.Dots, s.Size = last <= 60, 1.6
			p.add(s)
			continue
		}
		others.X, others.Y = append(append(others.X, s.X...), math.NaN()), append(append(others.Y, s.Y...), math.NaN())
		others.T = append(append(others.T, s.T...), 0)
	}
	if len(g.Runs) > 1 {
		starts.Style, starts.Under, ends.Size = chart.Style{Color: chart.Grey, Symbol: chart.Ring, Size: 4.5}, true, 6
		p.add(others)
	}
	if len(g.Runs) > maxPaths {
		p.note(fmt.Sprintf("The first %d of %d seeds are drawn.", maxPaths, len(g.Runs)))
	}
	p.add(starts, ends)
	return nil
}

// view returns a rectangle with room around the plot's paths and points.
func (p *plot) view() (x, y []float64) {
	x, y = []float64{math.Inf(1), math.Inf(-1)}, []float64{math.Inf(1), math.Inf(-1)}
	for _, s := range p.Series {
		for i := range s.Shown() {
			if math.Abs(s.X[i]) < 1e150 && math.Abs(s.Y[i]) < 1e150 {
				x[0], x[1], y[0], y[1] = min(x[0], s.X[i]), max(x[1], s.X[i]), min(y[0], s.Y[i]), max(y[1], s.Y[i])
			}
		}
	}
	if x[0] > x[1] {
		return []float64{-1, 1}, []float64{-1, 1}
	}
	longer := cmp.Or(max(x[1]-x[0], y[1]-y[0]), math.Abs(x[0]), 1)
	return stretched(x, 1.15*cmp.Or(x[1]-x[0], longer)), stretched(y, 1.15*cmp.Or(y[1]-y[0], longer))
}

// trueView is view with units of equal length on both axes, so that a narrow
// valley looks narrow, unless the two have quite different scales or given ranges.
func (p *plot) trueView() (x, y []float64) {
	x, y = p.view()
	width, height := x[1]-x[0], y[1]-y[0]
	p.Equal = p.Equal || !p.X.Fixed && !p.Y.Fixed && !p.X.Log && !p.Y.Log && width < 50*height && height < 50*width
	return x, y
}

// stretched widens a range about its middle to the given length, if it is shorter.
func stretched(ends []float64, length float64) []float64 {
	room := max(length-(ends[1]-ends[0]), 0) / 2
	return []float64{ends[0] - room, ends[1] + room}
}

// ground adds the run's loss beneath the paths, and its minimum if that is known.
func (p *plot) ground(r optlab.Run) error {
	at, err := r.At(make([]float64, r.Problem.Dim))
	if err != nil {
		return err
	}
	if best, err := r.Minimiser(); err == nil && r.Problem.Dim == 2 {
		p.add(star("minimum", best.Theta[0], best.Theta[1], false))
	} else if err == nil {
		p.add(star("minimum", best.Theta[0], best.Loss(), false))
	}
	if r.Problem.Dim == 2 {
		x, y := p.trueView()
		p.add(surface(at, []float64{1, 0}, []float64{0, 1}, x, y))
		return nil
	}
	x, _ := p.view()
	if p.X.Fixed {
		x = []float64{p.X.Min, p.X.Max}
	}
	xs := optlab.Sample(spaced(x[0], x[1], 300, p.X.Log))
	curve := chart.Series{Kind: chart.Line, Name: "loss", Quiet: true, X: xs, Style: chart.Style{Color: chart.Grey, Size: 1.3}}
	curve.Y = xs.Map(func(x float64) float64 { at.Theta[0] = x; return at.Loss() })
	p.Series = slices.Insert(p.Series, 0, curve)
	return nil
}

// surface is the contours of the loss at θ + x·u + y·v, as finely as a fraction of a second allows.
func surface(at optlab.Point, u, v, x, y []float64) chart.Series {
	info := at.Info()
	grid := math.Sqrt(1.5e7 / (float64(cmp.Or(info.Terms, 256)) * (8 + float64(info.Dim)/8)))
	return chart.Series{Kind: chart.Contours, Name: info.Name, X: x, Y: y, Grid: min(max(int(grid), 17), fineGrid),
		Field: func(xs, ys []float64) ([][]float64, error) {
			rows, err := at.Plane(v, u, ys, xs)
			return [][]float64{slices.Concat(rows...)}, err
		}}
}

// momenta adds, for a replay, each step of a momentum rule as two arrows end to
// end: the old velocity αv, and the gradient step that is added to it.
func (p *plot) momenta(res *optlab.Result) {
	var runs []optlab.Run
	var lengths optlab.Sample
	x, y := p.view()
	size := max(x[1]-x[0], y[1]-y[0])
	for _, g := range res.Groups() {
		if r := g.Runs[0]; p.replay && r.Problem.Dim == 2 && len(r.Snapshots(optlab.State("v"))) > 1 && !r.Rule.Custom {
			runs = append(runs, r)
			for _, v := range r.Snapshots(optlab.State("v"))[1:within(r.Loss, 2)] {
				lengths = append(lengths, math.Hypot(v[0], v[1])/size)
			}
		}
	}
	// Short steps are magnified, so that all but the longest tenth stay under a fifth of the plot.
	scale, detail := 1.0, ""
	for _, factor := range []float64{3, 5, 10, 20, 50, 100, 200, 500, 1000} {
		if factor*lengths.Quantile(0.9) < 0.2 && factor*lengths.Max() < 1.5 {
			scale, detail = factor, "×"+label(factor)
		}
	}
	for _, r := range runs {
		carried := chart.Series{Kind: chart.Arrows, Name: "velocity αv", Detail: detail, Style: chart.Style{Color: chart.Ink}}
		pushed := chart.Series{Kind: chart.Arrows, Name: "gradient step", Detail: detail, Style: chart.Style{Color: chart.Push}}
		velocities, grads, squares := r.Snapshots(optlab.State("v")), r.Snapshots(optlab.Gradients), r.Snapshots(optlab.State("r"))
		for i := 1; i < min(len(velocities), len(grads)); i++ {
			var from, joint, to [2]float64
			for j, v := range velocities[i] {
				push := -r.Rate[i] * grads[i][j]
				if squares != nil {
					push /= math.Sqrt(squares[i][j]) + r.Rule.Constants["delta"]
				}
				from[j] = r.Path[i][j] - v
				joint[j], to[j] = from[j]+scale*(v-push), from[j]+scale*v
			}
			dart(&carried, from, joint, r.K[i])
			dart(&pushed, joint, to, r.K[i])
		}
		p.add(carried, pushed)
	}
}

func dart(s *chart.Series, from, to [2]float64, k int) {
	s.X, s.Y, s.U, s.V, s.T = append(s.X, from[0]), append(s.Y, from[1]), append(s.U, to[0]), append(s.V, to[1]), append(s.T, float64(k))
}
