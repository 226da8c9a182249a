package chart

import (
	"math"
	"strconv"
)

const (
	largest  = 1e300 // beyond this, differences overflow
	smallest = 1e-300
	margin   = 100 // how many axis lengths outside the plot a point may lie
)

// An Axis is a settled scale: Min < Max, both finite, and positive if Log.
type Axis struct {
	Label    string
	Log      bool
	Min, Max float64
	Ticks    []Tick
	Named    bool // the ticks are categories
}

// A Tick is a labelled place on an axis.
type Tick struct {
	At    float64
	Label string
}

func (a Axis) warp(v float64) float64 {
	if a.Log {
		return math.Log10(v)
	}
	return v
}

func (a Axis) unwarp(w float64) float64 {
	if a.Log {
		return math.Pow(10, min(max(w, -307), 307))
	}
	return w
}

// Unit returns the function that maps Min to 0 and Max to 1.
func (a Axis) Unit() func(v float64) float64 {
	lo, span := a.warp(a.Min), a.warp(a.Max)-a.warp(a.Min)
	return func(v float64) float64 { return (a.warp(v) - lo) / span }
}

// At is the inverse of Unit.
func (a Axis) At(u float64) float64 {
	return a.unwarp(a.warp(a.Min) + u*(a.warp(a.Max)-a.warp(a.Min)))
}

func (a Axis) holds(v float64) bool { return a.Min <= v && v <= a.Max }

// drawable reports whether v has a place on a linear or logarithmic axis.
func drawable(v float64, log bool) bool { return Finite(v) && (!log || v > 0) }

// tame copies values, with NaN for those that have no place on the axis, and
// those far outside it pulled in.
func (a Axis) tame(values []float64) []float64 {
	lo, hi := a.At(-margin), a.At(1+margin)
	out := make([]float64, len(values))
	for i, v := range values {
		out[i] = math.NaN()
		if drawable(v, a.Log) {
			out[i] = min(max(v, lo), hi)
		}
	}
	return out
}

// An extent gathers the values that an axis must show.
type extent struct {
	Scale
	lo, hi   float64
	seen     bool
	fraction bool      // some value is not a whole number
	padLo    float64   // room to leave below, as a share of the length
	padHi    float64   // and above
	ticks    []float64 // where the ticks belong, if a series knows
}

func (e *extent) add(values ...float64) {
	for _, v := range values {
		if !drawable(v, e.Log) {
			continue
		}
		v = min(max(v, -largest), largest)
		if e.Log {
			v = max(v, smallest)
		}
		if !e.seen {
			e.lo, e.hi, e.seen = v, v, true
		}
		e.lo, e.hi = min(e.lo, v), max(e.hi, v)
		e.fraction = e.fraction || v != math.Trunc(v)
	}
}

func (e *extent) pad(lo, hi float64) { e.padLo, e.padHi = max(e.padLo, lo), max(e.padHi, hi) }

// axis settles the range and the ticks.
func (e extent) axis() Axis {
	a := Axis{Label: e.Label, Log: e.Log}
	if e.Names != nil {
		return a.withNames(e.Names)
	}
	if e.Fixed {
		e = extent{Scale: e.Scale, fraction: e.fraction}
		e.add(e.Min, e.Max)
	}
	if !e.seen {
		e.add(1, 10)
	}
	lo, hi := a.warp(e.lo), a.warp(e.hi)
	switch span := hi - lo; {
	case e.hi-e.lo <= max(1e-12*math.Abs(e.hi), smallest): // a constant: give it room
		room := math.Abs(hi) / 2
		if a.Log || room < smallest {
			room = 1
		}
		a.Min, a.Max = a.unwarp(lo-room), a.unwarp(hi+room)
	default:
		a.Min, a.Max = e.lo, e.hi
		if e.padLo > 0 {
			a.Min = a.unwarp(lo - e.padLo*span)
		}
		if e.padHi > 0 {
			a.Max = a.unwarp(hi + e.padHi*span)
		}
	}
	switch {
	case len(e.ticks) > 0 && len(e.ticks) <= 12:
		for _, v := range e.ticks {
			a.Ticks = append(a.Ticks, Tick{v, Number(v, 3)})
		}
	case a.Log:
		a.Ticks = logTicks(a.Min, a.Max)
	default:
		a.Ticks = linearTicks(a.Min, a.Max, !e.fraction && e.hi-e.lo >= 3)
	}
	return a
}

func (a Axis) withNames(names []string) Axis {
	a.Log, a.Named, a.Min, a.Max = false, true, -0.5, float64(max(len(names), 1))-0.5
	for i := 0; i < len(names); i += 1 + (len(names)-1)/24 {
		a.Ticks = append(a.Ticks, Tick{float64(i), names[i]})
	}
	return a
}

// linearTicks returns three to seven ticks at multiples of 1, 2 or 5 times a power of ten.
func linearTicks(lo, hi float64, whole bool) []Tick {
	power := math.Floor(math.Log10((hi - lo) / 7))
	step := math.Pow(10, power)
	for _, m := range []float64{1, 2, 5, 10} {
		if (hi-lo)/(m*step) < 7 {
			step *= m
			break
		}
	}
	if whole {
		step = max(step, 1)
	}
	size := max(math.Abs(lo), math.Abs(hi))
	decimals := max(0, -int(math.Floor(math.Log10(step)+1e-9)))
	digits := int(math.Floor(math.Log10(size))-power) + 1
	var ticks []Tick
	for n := math.Ceil(lo/step - 1e-9); n <= hi/step+1e-9 && len(ticks) < 8; n++ {
		v := n * step
		label := grouped(strconv.FormatFloat(math.Abs(v), 'f', decimals, 64))
		switch {
		case v == 0:
			label = "0"
		case size >= 1e7 || size < 1e-3:
			label = scientific(v, digits)
		case v < 0:
			label = "−" + label
		}
		ticks = append(ticks, Tick{v, label})
	}
	return ticks
}

// logTicks returns powers of ten, with 2 and 5 between them on a short axis.
func logTicks(lo, hi float64) []Tick {
	decades := math.Log10(hi) - math.Log10(lo)
	multiples, stride := []float64{1}, 1
	if decades < 2 {
		multiples = []float64{1, 2, 5}
	}
	for _, stride = range []int{1, 2, 3, 5, 10, 20, 50, 100} {
		if decades/float64(stride) < 8 {
			break
		}
	}
	plain := lo > 1e-4 && hi < 1e5
	var ticks []Tick
	for e := int(math.Floor(math.Log10(lo))); e <= int(math.Ceil(math.Log10(hi))); e++ {
		for _, m := range multiples {
			v := m * math.Pow10(e)
			if e%stride != 0 || v < lo*(1-1e-9) || v > hi*(1+1e-9) {
				continue
			}
			label := scientific(v, 2)
			if plain || e == 0 || e == 1 {
				label = Number(v, 2)
			}
			ticks = append(ticks, Tick{v, label})
		}
	}
	if len(ticks) < 3 && decades < 2 {
		return linearTicks(lo, hi, false)
	}
	return ticks
}
