package optlab

import (
	"math"
	"slices"
	"strconv"
	"sync"

	"github.com/optlab-go/optlab/internal/table"

	"github.com/optlab-go/optlab/internal/kernel"
)

// Examples are the rows that [Data.Load] returns. They are shared, and so read only.
type Examples struct {
	Name    string
	Rows    int
	Inputs  int       // numbers in a row of X
	Targets int       // numbers in a row of Y
	X, Y    []float64 // row after row; for classes, Y holds the class's number
	Classes []string  // the labels, or nil for a regression
	HeldOut *Examples // the rows set aside, or nil

	origin      origin // of the raw rows
	recipe      recipe // how X was prepared
	oneHot      func() []float64
	targetRange func() (low, high float64)
}

// An origin is the table that rows were read from. It is empty for other rows.
type origin struct {
	table.Schema
	summary *table.Summary
	divisor float64 // of every number in the table, or 0
}

// Row returns the inputs of example i.
func (e *Examples) Row(i int) []float64 { return e.X[i*e.Inputs : (i+1)*e.Inputs : (i+1)*e.Inputs] }

// Column returns a copy of input j, over all the rows.
func (e *Examples) Column(j int) Sample {
	column := make(Sample, e.Rows)
	for i := range column {
		column[i] = e.Row(i)[j]
	}
	return column
}

func newExamples(name string, rows int, x, y []float64) (*Examples, error) {
	if rows < 1 || len(x) == 0 || len(y) == 0 {
		return nil, errorf("%s is empty (%d rows, %d inputs and %d targets in all): give at least one example", name, rows, len(x), len(y))
	}
	if len(x)%rows != 0 || len(y)%rows != 0 {
		return nil, errorf("%s has %d inputs and %d targets in all, want each a multiple of its %d rows", name, len(x), len(y), rows)
	}
	e := &Examples{Name: name, Rows: rows, Inputs: len(x) / rows, Targets: len(y) / rows, X: x, Y: y}
	if i := slices.IndexFunc(x, func(v float64) bool { return math.IsInf(v, 0) }); i >= 0 {
		return nil, errorf("%s: input %d of row %d, counting from 0, is %v: use a finite number, or NaN if it is missing", name, i%e.Inputs, i/e.Inputs, x[i])
	}
	if i := slices.IndexFunc(y, func(v float64) bool { return !finite(v) }); i >= 0 {
		return nil, errorf("%s: the target of row %d, counting from 0, is %v: use a finite number, or leave the row out", name, i/e.Targets, y[i])
	}
	return e, nil
}

// slice shares rows from to to.
func (e *Examples) slice(from, to int) *Examples {
	part := *e
	part.Rows, part.HeldOut = to-from, nil
	part.X, part.Y = slices.Clip(e.X[from*e.Inputs:to*e.Inputs]), slices.Clip(e.Y[from*e.Targets:to*e.Targets])
	return &part
}

// pick copies these rows.
func (e *Examples) pick(rows []int) *Examples {
	part := *e
	part.Rows, part.HeldOut = len(rows), nil
	part.X, part.Y = kernel.NewTable(len(rows) * e.Inputs)[:0], make([]float64, 0, len(rows)*e.Targets)
	for _, i := range rows {
		part.X, part.Y = append(part.X, e.Row(i)...), append(part.Y, e.Y[i*e.Targets:(i+1)*e.Targets]...)
	}
	return &part
}

// reorder moves row order[i] to place i, in place.
func (e *Examples) reorder(order []int) {
	order = slices.Clone(order)
	swap := func(x []float64, width, i, j int) {
		for k := range width {
			x[i*width+k], x[j*width+k] = x[j*width+k], x[i*width+k]
		}
	}
	for start := range order {
		i := start
		for ; order[i] != start; i, order[i] = order[i], i {
			swap(e.X, e.Inputs, i, order[i])
			swap(e.Y, e.Targets, i, order[i])
		}
		order[i] = i
	}
}

// maxClasses is past any real classification here: more distinct targets mean a regression.
const maxClasses = table.MaxCategories

func (e *Examples) readAsClasses() error {
	if e.Targets != 1 {
		return errorf("Classes: %s has %d targets a row, want one", e.Name, e.Targets)
	}
	parts, values := []*Examples{e}, slices.Clone(e.Y)
	if e.HeldOut != nil {
		e.HeldOut = e.HeldOut.slice(0, e.HeldOut.Rows)
		parts, values = append(parts, e.HeldOut), append(values, e.HeldOut.Y...)
	}
	slices.Sort(values)
	if values = slices.Compact(values); len(values) < 2 || len(values) > maxClasses {
		return errorf("Classes: %s has %d distinct targets, want 2 to %d: is it a regression?", e.Name, len(values), maxClasses)
	}
	labels := make([]string, len(values))
	for c, value := range values {
		labels[c] = strconv.FormatFloat(value, 'g', -1, 64)
	}
	for _, part := range parts {
		part.Classes, part.Y = labels, Sample(part.Y).Map(func(y float64) float64 {
			class, _ := slices.BinarySearch(values, y)
			return float64(class)
		})
	}
	return nil
}

// derive sets up what some losses need to know of the targets, to be computed once for all runs.
func (e *Examples) derive() {
	e.targetRange = sync.OnceValues(func() (low, high float64) { return slices.Min(e.Y), slices.Max(e.Y) })
	e.oneHot = sync.OnceValue(func() []float64 {
		targets := make([]float64, e.Rows*len(e.Classes))
		for i, class := range e.Y {
			targets[i*len(e.Classes)+int(class)] = 1
		}
		return targets
	})
}
