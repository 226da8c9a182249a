package optlab

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/optlab-go/optlab/internal/kernel"
)

// Data describes a set of examples and how to prepare it. Whatever the order of
// the setters, rows are first held out; missing inputs are then filled, and
// inputs scaled, by what the training rows alone show; and encoding comes last.
// The rows are loaded once, when a run first needs them, and all runs share them.
type Data struct {
	name   string
	source func(draw int) (*Examples, error)
	raw    func() (*Examples, error) // source, done once
	loaded func() (*Examples, error) // prepare, done once

	draw        int
	first       int
	holdShare   float64
	holdAfter   int
	asClasses   bool
	standardize bool
	factor      float64
	encoding    Encoding
	err         error
}

// newData describes the examples that a source returns. A source that ignores
// draw, the number given to Redraw, should remember its own result.
func newData(name string, source func(draw int) (*Examples, error), errs ...error) Data {
	return Data{name: name, source: source, factor: 1, err: cmp.Or(errs...)}.Redraw(0)
}

// changed forgets the prepared rows, after a setter.
func (d Data) changed(err error) Data {
	d.err = cmp.Or(d.err, err)
	d.loaded = sync.OnceValues(d.prepare)
	return d
}

// Redraw gives other synthetic rows, and another random split. The default is draw 0.
func (d Data) Redraw(draw int) Data {
	source := d.source
	d.draw, d.raw = draw, sync.OnceValues(func() (e *Examples, err error) {
		defer catch(&err, d.name)
		return source(draw)
	})
	return d.changed(nil)
}

// Named sets the name shown in titles and errors.
func (d Data) Named(name string) Data {
	d.name = name
	return d.changed(nil)
}

// First keeps only the first n rows.
func (d Data) First(n int) Data {
	d.first = n
	return d.changed(atLeastOne("First", "n", n))
}

// HoldOut sets a random share of the rows aside, for [HeldOutLoss] and [HeldOutAccuracy].
func (d Data) HoldOut(share float64) Data {
	d.holdShare, d.holdAfter = share, 0
	return d.changed(need(share > 0 && share < 1, "HoldOut", "share", share, "0 < share < 1"))
}

// HoldOutAfter trains on the first n rows and sets the rest aside.
func (d Data) HoldOutAfter(n int) Data {
	d.holdShare, d.holdAfter = 0, n
	return d.changed(atLeastOne("HoldOutAfter", "n", n))
}

// Classes reads each distinct target as a class, numbered from 0 in rising order.
func (d Data) Classes() Data {
	d.asClasses = true
	return d.changed(nil)
}

// Standardize shifts and scales each input to mean 0 and variance 1 over the training rows.
func (d Data) Standardize() Data {
	d.standardize = true
	return d.changed(nil)
}

// Times multiplies every input by a factor, after any standardizing.
func (d Data) Times(factor float64) Data {
	d.factor *= factor
	return d.changed(positive("Times", "factor", factor))
}

// Encode replaces each row x by its features y(x). A trained [Model] does the same to new rows.
func (d Data) Encode(encoding Encoding) Data {
	d.encoding = encoding
	return d.changed(cmp.Or(encoding.err, need(encoding.encode != nil, "Encode", "the encoding", "empty", "one such as Polynomial(3)")))
}

// Load returns the prepared rows. They are shared: do not change them.
func (d Data) Load() (*Examples, error) {
	if d.err != nil {
		return nil, d.err
	}
	if d.source == nil {
		return nil, errorf("the Data is empty: make it with a constructor such as Digits or FromRows")
	}
	return d.loaded()
}

func (d Data) prepare() (e *Examples, err error) {
	defer catch(&err, d.name)
	raw, err := d.raw()
	if err != nil {
		return nil, err
	}
	all := *raw
	all.Name = d.name
	if d.first > all.Rows {
		return nil, errorf("First(%d): %s has only %d rows", d.first, d.name, all.Rows)
	} else if d.first > 0 {
		all = *all.slice(0, d.first)
		all.HeldOut = raw.HeldOut
	}
	if d.asClasses && all.Classes == nil {
		if err := all.readAsClasses(); err != nil {
			return nil, err
		}
	}
	if e, err = d.split(&all); err != nil {
		return nil, err
	}
	owned := d.holdShare > 0 // a random split has copied the rows
	recipe, err := fitRecipe(e, d)
	for _, part := range []*Examples{e, e.HeldOut} {
		if part != nil && err == nil {
			part.X, err = recipe.apply(part.X, owned)
			part.Name, part.Inputs, part.recipe = d.name, recipe.outputs, recipe
			part.derive()
		}
	}
	return e, err
}

// split returns the training rows, with the others in HeldOut.
func (d Data) split(all *Examples) (*Examples, error) {
	training := d.holdAfter
	if d.holdShare > 0 {
		training = all.Rows - max(1, int(math.Round(d.holdShare*float64(all.Rows))))
	} else if training == 0 {
		if all.HeldOut != nil { // the source's own
			all.HeldOut = all.HeldOut.slice(0, all.HeldOut.Rows)
		}
		return all, nil
	}
	if training < 1 || training >= all.Rows {
		return nil, errorf("%s has %d rows, too few to train on %d and hold the rest out: hold out less", d.name, all.Rows, training)
	}
	if d.holdShare > 0 {
		order := newRand("split", d.draw).Perm(all.Rows)
		slices.Sort(order[:training])
		slices.Sort(order[training:])
		all = all.pick(order)
	}
	e := all.slice(0, training)
	e.HeldOut = all.slice(training, all.Rows)
	return e, nil
}

// FromRows describes examples given as a slice for each row, with one target
// each. NaN marks a missing input. The numbers are copied.
func FromRows(x [][]float64, y []float64) Data {
	for i, row := range x {
		if len(row) != len(x[0]) {
			return newData("your data", nil, errorf("FromRows: x[%d] has %d numbers, want %d like x[0]", i, len(row), len(x[0])))
		}
	}
	if len(x) != len(y) {
		return newData("your data", nil, errorf("FromRows: x has %d rows and y has %d targets, want one target a row", len(x), len(y)))
	}
	return ownData(len(x), slices.Concat(x...), slices.Clone(y))
}

// FromFlat is [FromRows] for so many rows laid one after another in x. There may
// be several targets a row. Points on a line are FromFlat(len(x), x, y).
func FromFlat(rows int, x, y []float64) Data {
	return ownData(rows, append(kernel.NewTable(len(x))[:0], x...), slices.Clone(y))
}

func ownData(rows int, x, y []float64) Data {
	e, err := newExamples("your data", rows, x, y)
	return newData("your data", func(int) (*Examples, error) { return e, nil }, err)
}

func checkSize(where string, rows, inputs int) error {
	return need(rows >= 1 && inputs >= 1 && rows <= maxNumbers/inputs, where, "the size",
		fmt.Sprintf("%d rows of %d inputs", rows, inputs), "at least one of each, and at most 2 GiB")
}
