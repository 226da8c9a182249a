package optlab

import (
	"math"
	"slices"
)

// prepare splits the raw rows, and then turns each part into a net's inputs.
func (d Data) prepare() (e *Examples, err error) {
	defer catch(&err, d.name)
	e, owned, err := d.parts()
	if err != nil {
		return nil, err
	}
	if e.Inputs == 0 {
		return nil, errorf("%s has no feature to learn from: Describe, or `optlab data`, shows how it was read", d.name)
	}
	parts := []*Examples{e}
	if e.HeldOut != nil {
		parts = append(parts, e.HeldOut)
	}
	r := recipe{origin: e.origin, inputs: e.Inputs, encoding: d.encoding}
	if hasCategories(e.origin.Features) {
		r.origin.Features, owned = seenFeatures(e), true
		for _, part := range parts {
			if part.X, _, err = oneHotColumns(part.X, part.origin.Features, r.origin.Features); err != nil {
				return nil, errorf("%s: %w", d.name, err)
			}
			part.Inputs = len(part.X) / part.Rows
		}
	}
	if err := r.fit(e, d); err != nil {
		return nil, err
	}
	for _, part := range parts {
		if part.X, err = r.apply(part.X, owned); err != nil {
			return nil, err
		}
		part.Name, part.Inputs, part.recipe, part.Y = d.name, r.outputs, r, r.target.apply(part.Y)
		part.derive()
	}
	return e, nil
}

// parts returns the raw training rows, with the others in HeldOut, and whether nobody else has their inputs.
func (d Data) parts() (e *Examples, owned bool, err error) {
	// Rows too large to copy are read again, and changed in place.
	whole := d.first == 0 && d.subsample == 0
	if owned = d.rereads && whole && (d.holdShare > 0 || d.validation > 0 || d.standardize || d.factor != 1); owned {
		e, err = d.source(d.draw)
	} else {
		e, err = d.raw()
	}
	if err != nil {
		return nil, false, err
	}
	if d.first > e.Rows {
		return nil, false, errorf("First(%d): %s has only %d rows", d.first, d.name, e.Rows)
	}
	all := e.slice(0, e.Rows)
	if d.first > 0 {
		all = e.slice(0, d.first)
	}
	if all.Name = d.name; e.HeldOut != nil {
		all.HeldOut = e.HeldOut.slice(0, e.HeldOut.Rows)
	}
	if d.asClasses && all.Classes == nil {
		if err := all.readAsClasses(); err != nil {
			return nil, false, err
		}
	}

	s := splitter{all, owned, d.draw}
	if d.holdShare > 0 {
		err = s.holdOut("split", d.holdShare)
	} else if d.holdAfter > 0 {
		err = s.cut(d.holdAfter)
	}
	if heldOut := s.HeldOut; err == nil && d.subsample > 0 && d.subsample < s.Rows {
		s.Examples = s.pick(s.shuffled("subsample", d.subsample)[:d.subsample])
		s.HeldOut = heldOut
	}
	if err == nil && d.validation > 0 {
		err = s.holdOut("validation", d.validation)
	}
	return s.Examples, s.owned, err
}

// A splitter sets rows aside.
type splitter struct {
	*Examples
	owned bool
	draw  int
}

// shuffled lists n random rows and then the others, each group in its own order.
func (s *splitter) shuffled(purpose string, n int) []int {
	order := newRand(purpose, s.draw).Perm(s.Rows)
	slices.Sort(order[:n])
	slices.Sort(order[n:])
	return order
}

// holdOut sets a random share aside, in place of any rows set aside before.
func (s *splitter) holdOut(purpose string, share float64) error {
	training := s.Rows - max(1, int(math.Round(share*float64(s.Rows))))
	if order := s.shuffled(purpose, training); s.owned {
		s.reorder(order)
	} else {
		s.Examples, s.owned = s.pick(order), true
	}
	return s.cut(training)
}

func (s *splitter) cut(training int) error {
	if training < 1 || training >= s.Rows {
		return errorf("%s has %d rows, too few to train on %d and hold the rest out: hold out less", s.Name, s.Rows, training)
	}
	heldOut := s.slice(training, s.Rows)
	s.Examples = s.slice(0, training)
	s.HeldOut = heldOut
	return nil
}
