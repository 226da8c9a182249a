package plots

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/optlab-go/optlab/internal/chart"
	"github.com/optlab-go/optlab/pkg/optlab"
)

// Fit draws what each optimizer's first seed has learned, over its training rows:
// a curve for a model of one input, and a decision boundary for two.
func Fit(res *optlab.Result) Chart {
	runs, data, err := fitted(res)
	if err != nil {
		return failed("Fit: %w", err)
	}
	return drawFit(runs, data, func(i int) []float64 { return runs[i].Theta })
}

// Learning is [Fit] with a slider through the training. It repeats the runs.
func Learning(res *optlab.Result) Chart {
	runs, data, err := fitted(res)
	if err != nil {
		return failed("Learning: %w", err)
	}
	last := float64(longest(optlab.Group{Runs: runs}).Steps())
	var steps []int
	for _, u := range spaced(0, 1, 25, false) { // closer together at the start, where most happens
		steps = append(steps, int(math.Round(last*math.Pow(u, 2.5))))
	}
	steps = slices.Compact(steps)
	for i, r := range runs {
		if runs[i], err = r.Repeat(slices.DeleteFunc(append(slices.Clone(steps), r.Steps()), func(k int) bool { return k > r.Steps() })...); err != nil {
			return Chart{err: err}
		}
	}
	return Slider("step", steps, func(k int) Chart {
		return drawFit(runs, data, func(i int) []float64 {
			after, _ := slices.BinarySearch(runs[i].K, k+1)
			return runs[i].Path[after-1]
		})
	}).StartAt(-1)
}

// fitted returns each optimizer's first run, and the rows that they were fitted to.
func fitted(res *optlab.Result) (runs []optlab.Run, data *optlab.Examples, err error) {
	if res == nil || len(begun(res.Runs)) == 0 {
		return nil, nil, fmt.Errorf("the result has no runs: get one from Run or MustRun")
	}
	for _, g := range res.Groups() {
		runs = append(runs, begun(g.Runs[:1])...)
	}
	if data, err = runs[0].Examples(); err == nil && (data.Inputs > 2 || data.Targets != 1) {
		err = fmt.Errorf("%s has %d inputs and %d targets, want one or two inputs and one target", data.Name, data.Inputs, data.Targets)
	}
	return runs, data, err
}

func drawFit(runs []optlab.Run, data *optlab.Examples, theta func(run int) []float64) Chart {
	var models []*optlab.Model
	for i, r := range runs {
		at, err := r.At(theta(i))
		if err != nil {
			return Chart{err: err}
		}
		model, err := at.Model()
		if err != nil {
			return Chart{err: err}
		}
		models = append(models, model)
	}
	if data.Inputs == 1 {
		return fitCurves(runs, models, data)
	}
	var panels []Chart
	for i, model := range models {
		panels = append(panels, fitPlane(model, data).Title(joined(runs[i].Name+" on "+data.Name, trouble(runs[i:i+1]))))
	}
	return Panels(panels...)
}

func fitCurves(runs []optlab.Run, models []*optlab.Model, data *optlab.Examples) Chart {
	x := data.Column(0)
	axes := chart.Plot{Title: "Fit to " + data.Name, X: chart.Scale{Label: "input"}, Y: chart.Scale{Label: "target"}}
	return newChart(axes, func(p *plot) error {
		p.add(chart.Series{Kind: chart.Points, Name: "training rows", X: x, Y: data.Y, Under: true, Style: chart.Style{Color: chart.Grey, Faint: len(x) > 60}})
		xs := spaced(x.Min(), x.Max(), 200, false)
		if p.X.Fixed {
			xs = spaced(p.X.Min, p.X.Max, 200, p.X.Log)
		}
		for i, model := range models {
			out, err := model.Predict(xs)
			if err != nil {
				return err
			}
			s := chart.Series{Kind: chart.Line, Name: runs[i].Name, Detail: trouble(runs[i : i+1]), X: xs, Style: chart.Style{Slot: i + 1, Size: 2.2}}
			for row := range slices.Chunk(out, len(out)/len(xs)) {
				mean := row[0]
				if len(row) > 1 { // the expected class
					mean = optlab.Vector(row).Dot(indices(len(row)))
				}
				s.Y = append(s.Y, mean)
			}
			if spread := slices.Max(data.Y) - slices.Min(data.Y); !(optlab.Sample(s.Y).Max()-optlab.Sample(s.Y).Min() < 3*spread) {
				s.Reach = -1 // a wild fit must not flatten the data
			}
			p.add(s)
		}
		return nil
	})
}

func fitPlane(model *optlab.Model, data *optlab.Examples) Chart {
	return newChart(chart.Plot{X: chart.Scale{Label: "input 1"}, Y: chart.Scale{Label: "input 2"}}, func(p *plot) error {
		classes := make([]chart.Series, max(len(data.Classes), 1))
		for i := range data.Rows {
			s := &classes[0]
			if data.Classes != nil {
				s = &classes[int(data.Y[i])]
			}
			s.X, s.Y = append(s.X, data.Row(i)[0]), append(s.Y, data.Row(i)[1])
		}
		ground := chart.Series{Kind: chart.Contours, Grid: 57, Field: func(xs, ys []float64) ([][]float64, error) { return leads(model, xs, ys) }}
		for i, s := range classes {
			if s.Kind, s.Slot, s.Name = chart.Points, i+1, "training rows"; data.Classes != nil {
				s.Name, ground.Kind = "class "+data.Classes[i], chart.Regions
			}
			p.add(s)
		}
		ground.X, ground.Y = p.trueView()
		p.add(ground)
		return nil
	})
}

// leads returns, for each class and each point of the grid, by how much the class
// is ahead of its nearest rival. For a regression it returns the prediction.
func leads(model *optlab.Model, xs, ys []float64) ([][]float64, error) {
	var rows []float64
	for _, y := range ys {
		for _, x := range xs {
			rows = append(rows, x, y)
		}
	}
	out, err := model.Predict(rows)
	if err != nil || model.Classes() == nil {
		return [][]float64{out}, err
	}
	fields := make([][]float64, len(model.Classes()))
	for scores := range slices.Chunk(out, len(out)/(len(xs)*len(ys))) {
		if len(scores) == 1 {
			scores = []float64{1 - scores[0], scores[0]}
		}
		for class, score := range scores {
			rival := math.Inf(-1)
			for other, s := range scores {
				if other != class {
					rival = max(rival, s)
				}
			}
			fields[class] = append(fields[class], cmp.Or(score-rival, -1e-9))
		}
	}
	return fields, nil
}
