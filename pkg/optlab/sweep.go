package optlab

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/optlab-go/optlab/internal/display"
)

// A Grid describes one experiment for each value of one or two settings.
type Grid struct {
	axes []Axis
	at   func(values []float64) Experiment
	err  error
}

// An Axis is a setting and the values that a sweep gives it.
type Axis struct {
	Name   string
	Values []float64
}

// Sweep describes an experiment for each value of a setting: the rate, the batch
// size, a gain, anything. Describe data outside the function, so that all share it.
func Sweep(name string, values []float64, experiment func(value float64) Experiment) Grid {
	return Grid{
		axes: []Axis{{name, slices.Clone(values)}},
		at:   func(v []float64) Experiment { return experiment(v[0]) },
		err:  given(experiment != nil, "Sweep", "the function"),
	}
}

// Sweep2 is [Sweep] for every pair of values of two settings.
func Sweep2(nameA string, as []float64, nameB string, bs []float64, experiment func(a, b float64) Experiment) Grid {
	return Grid{
		axes: []Axis{{nameA, slices.Clone(as)}, {nameB, slices.Clone(bs)}},
		at:   func(v []float64) Experiment { return experiment(v[0], v[1]) },
		err:  given(experiment != nil, "Sweep2", "the function"),
	}
}

// A SweepResult holds a result for each point of a grid.
type SweepResult struct {
	Axes  []Axis
	Cells []Cell // the last axis varies fastest
}

// A Cell is one point of a sweep.
type Cell struct {
	At []float64 // its value on each axis
	*Result
}

// Run does all the experiments' runs in parallel. See [Experiment.Run].
func (g Grid) Run(ctx context.Context) (*SweepResult, error) {
	cells, experiments, err := g.describe()
	if err != nil {
		return nil, err
	}
	results, err := runAll(ctx, experiments)
	if err != nil {
		return nil, err
	}
	for i := range cells {
		cells[i].Result = results[i]
	}
	return &SweepResult{g.axes, cells}, nil
}

// MustRun is Run for a notebook cell. See [Experiment.MustRun].
func (g Grid) MustRun() *SweepResult {
	ctx, release := display.Interruptible()
	defer release()
	return Must(g.Run(ctx))
}

func (g Grid) describe() (cells []Cell, experiments []Experiment, err error) {
	defer catch(&err, "Sweep")
	if err := cmp.Or(g.err, given(g.at != nil, "Sweep", "the function")); err != nil {
		return nil, nil, err
	}
	cells = []Cell{{}}
	for _, axis := range g.axes {
		if n := len(cells) * len(axis.Values); n < 1 || n > maxRuns {
			return nil, nil, errorf("Sweep: with %q the grid has %d points, want 1 to %d", axis.Name, n, maxRuns)
		}
		var longer []Cell
		for _, cell := range cells {
			for _, value := range axis.Values {
				longer = append(longer, Cell{At: append(slices.Clip(cell.At), value)})
			}
		}
		cells = longer
	}
	for _, cell := range cells {
		e := g.at(cell.At)
		experiments = append(experiments, e)
		if n, want := len(e.optimizers), len(experiments[0].optimizers); n != want {
			return nil, nil, errorf("Sweep: the experiment at %v has %d optimizers, want %d like the first", cell.At, n, want)
		}
	}
	return cells, experiments, nil
}

// Medians returns, cell by cell, the median over seeds of the final q of optimizer i.
func (s *SweepResult) Medians(q Quantity, i int) Sample {
	medians := make(Sample, len(s.Cells))
	for c, cell := range s.Cells {
		medians[c] = cell.Group(i).Final(q).Median()
	}
	return medians
}

// Best returns the cell in which optimizer i has the best median final q.
func (s *SweepResult) Best(q Quantity, i int) Cell {
	medians, best := s.Medians(q, i), 0
	for c := range medians {
		if q.better(medians[c], medians[best]) {
			best = c
		}
	}
	return s.Cells[best]
}

// Rivals names the optimizers, leaving out what changes from cell to cell.
func (s *SweepResult) Rivals() []string {
	var names []string
	for i, g := range s.Cells[0].Groups() {
		parts := strings.Split(g.Name, ", ")
		for _, cell := range s.Cells {
			others := strings.Split(cell.Group(i).Name, ", ")
			if others[0] != parts[0] {
				parts[0] = g.Runs[0].family()
			}
			parts = append(parts[:1], slices.DeleteFunc(parts[1:], func(p string) bool { return !slices.Contains(others, p) })...)
		}
		names = append(names, strings.Join(parts, ", "))
	}
	return distinct(names)
}

// Merged returns all the runs as one result, named by their settings.
func (s *SweepResult) Merged() *Result {
	var groups []Group
	var names []string
	rivals := s.Rivals()
	for _, cell := range s.Cells {
		for i, g := range cell.Groups() {
			var parts []string
			if len(rivals) > 1 {
				parts = append(parts, rivals[i])
			}
			for a, axis := range s.Axes {
				parts = append(parts, axis.Name+" "+number(cell.At[a]))
			}
			groups, names = append(groups, g), append(names, strings.Join(parts, ", "))
		}
	}
	return regroup(groups, func(i int) string { return names[i] })
}
