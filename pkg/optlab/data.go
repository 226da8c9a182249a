package optlab

import (
	"cmp"
	"fmt"
	"sync"

	"github.com/optlab-go/optlab/internal/table"
)

// Data describes a set of examples and how to prepare it. Whatever the order of
// the setters, rows are first held out; missing inputs are then filled, and
// inputs scaled, by what the training rows alone show; and encoding comes last.
// A file's categories become one-hot inputs, one for each that the training rows have.
// The rows are loaded once, when a run first needs them, and all runs share them.
type Data struct {
	name   string
	source func(draw int) (*Examples, error)
	raw    func() (*Examples, error) // source, done once
	loaded func() (*Examples, error) // prepare, done once

	code    string    // the call that made it, if that is known
	file    *dataFile // nil unless the rows come from a table
	rereads bool      // each call of source returns new rows, which may be changed in place

	draw        int
	first       int
	holdShare   float64
	holdAfter   int
	subsample   int
	validation  float64
	asClasses   bool
	scaleTarget bool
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

// Subsample keeps at most n of the training rows, chosen at random, and all the held-out ones.
func (d Data) Subsample(n int) Data {
	d.subsample = n
	return d.changed(atLeastOne("Subsample", "n", n))
}

// Validation is for tuning. It leaves out the held-out rows altogether, and
// holds out a random share of the training rows in their place.
func (d Data) Validation(share float64) Data {
	d.validation = share
	return d.changed(need(share > 0 && share < 1, "Validation", "share", share, "0 < share < 1"))
}

// Classes reads each distinct target as a class, numbered from 0 in rising order.
func (d Data) Classes() Data {
	if d.file != nil {
		return d.reading("Classes", func(f *dataFile) { f.Task = table.Classification })
	}
	d.asClasses = true
	return d.changed(nil)
}

// Standardize shifts and scales each input to mean 0 and variance 1 over the
// training rows. The one-hot inputs of a category stay 0 or 1.
func (d Data) Standardize() Data {
	d.standardize = true
	return d.changed(nil)
}

// StandardizeTarget does the same to targets that are numbers, so that a rate
// suits them whatever their unit. Losses are then in standard deviations, and a
// trained [Model] still predicts in the targets' own unit.
func (d Data) StandardizeTarget() Data {
	d.scaleTarget = true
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
	if err := d.valid(); err != nil {
		return nil, err
	}
	e, err := d.loaded()
	if err == nil && d.file != nil && !d.file.builtIn {
		announce(d)
	}
	return e, err
}

func (d Data) valid() error {
	if d.err == nil && d.source == nil {
		return errorf("the Data is empty: make it with a constructor such as Digits or FromFile")
	}
	return d.err
}

func checkSize(where string, rows, inputs int) error {
	return need(rows >= 1 && inputs >= 1 && rows <= maxNumbers/inputs, where, "the size",
		fmt.Sprintf("%d rows of %d inputs", rows, inputs), "at least one of each, and at most 2 GiB")
}
