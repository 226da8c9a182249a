package chart

import (
	"math"
	"slices"
)

// MaxDetail is the most points that a line keeps: two for each column of pixels.
const MaxDetail = 1200

const (
	maxPieces = 500 // of a path, kept apart
	maxDots   = 3000
)

// Thin returns the mark with about detail points at most, chosen so that it
// looks the same: a line keeps its ends, spikes and gaps. Dots are left alone.
func (m Mark) Thin(x, y Axis, detail int) Mark {
	switch {
	case m.Form == Darts && len(m.X) > detail:
		var keep []int
		for i, stride := 0, 1; i < len(m.X); i += 2 * stride { // dense at the start, where the action is
			keep = append(keep, i, i+1)
			if len(keep) >= detail/2 {
				stride = 1 + 2*len(m.X)/detail
			}
		}
		return m.pick(keep)
	case len(m.X) <= detail:
	case m.Form == Stroke && !m.Path:
		ux, columns := x.Unit(), float64(detail/2)
		return m.pick(m.extremes(func(i int) int { return int(math.Floor(min(max(ux(m.X[i])*columns, -1), columns))) }, m.Y))
	case m.Form == Stroke:
		m = m.pick(m.moving(x, y, 1/float64(detail)))
		if n := len(m.X); n > detail {
			buckets, gaps := make([]int, n), 0
			for i := range buckets {
				if math.IsNaN(m.X[i]) && gaps < maxPieces {
					gaps++ // no bucket spans two pieces, or they would be joined
				}
				buckets[i] = i*(detail/4)/n + gaps
			}
			return m.pick(m.extremes(func(i int) int { return buckets[i] }, m.X, m.Y))
		}
	case m.Form == Area && !m.Path:
		return m.pick(m.envelope(x, detail/2))
	}
	return m
}

// extremes returns the ends of the line and, from each run of points in one
// bucket, the lowest and highest in each of the coordinates and the first gap.
func (m Mark) extremes(bucket func(i int) int, coordinates ...[]float64) []int {
	keep := []int{0, len(m.X) - 1}
	for start := 0; start < len(m.X); {
		end, gap, first, id := start, -1, -1, 0
		for ; end < len(m.X); end++ {
			if math.IsNaN(m.X[end]) {
				if gap < 0 {
					gap = end
				}
			} else if b := bucket(end); first < 0 {
				first, id = end, b
			} else if b != id {
				break
			}
		}
		if gap >= 0 {
			keep = append(keep, gap)
		}
		for _, v := range coordinates {
			if first < 0 {
				break
			}
			lo, hi := first, first
			for i := first; i < end; i++ {
				if v[i] < v[lo] {
					lo = i
				} else if v[i] > v[hi] {
					hi = i
				}
			}
			keep = append(keep, lo, hi)
		}
		start = end
	}
	slices.Sort(keep)
	return slices.Compact(keep)
}

// envelope returns the ends of a band, which runs out along its lower edge and
// back along its upper, and the outermost point of each edge in each column.
func (m Mark) envelope(x Axis, columns int) []int {
	ux, last := x.Unit(), len(m.X)-1
	half := len(m.X) / 2
	column := func(i int) float64 { return math.Floor(min(max(ux(m.X[i]), -1), 2) * float64(columns)) }
	keep := []int{0, half - 1, half, last}
	for start, end := 1, 1; start < half-1; start = end {
		lo, hi := start, last-start
		for at := column(start); end < half-1 && column(end) == at; end++ {
			if m.Y[end] < m.Y[lo] {
				lo = end
			}
			if m.Y[last-end] > m.Y[hi] {
				hi = last - end
			}
		}
		keep = append(keep, lo, hi)
	}
	slices.Sort(keep)
	return keep
}

// moving returns the points of a path that lie at least a step, as a share of
// the axes, from the one kept before.
func (m Mark) moving(x, y Axis, step float64) []int {
	ux, uy := x.Unit(), y.Unit()
	var keep []int
	lastX, lastY := math.NaN(), math.NaN()
	for i := range m.X {
		u, v := ux(m.X[i]), uy(m.Y[i])
		if near := math.Abs(u-lastX) < step && math.Abs(v-lastY) < step; !near || i == len(m.X)-1 {
			keep, lastX, lastY = append(keep, i), u, v
		}
	}
	return keep
}

// onePerCell returns one point from each cell of the finest grid that leaves no more than limit.
func (m Mark) onePerCell(x, y Axis, limit int) []int {
	ux, uy := x.Unit(), y.Unit()
	keep := make([]int, len(m.X))
	for i := range keep {
		keep[i] = i
	}
	for side := 400; len(keep) > limit; side = side * 3 / 4 {
		taken := make([]bool, (side+1)*(side+1))
		cell := func(u float64) int { return int(min(max(u, 0), 1) * float64(side)) }
		keep = slices.DeleteFunc(keep, func(i int) bool {
			at := cell(ux(m.X[i]))*(side+1) + cell(uy(m.Y[i]))
			was := taken[at]
			taken[at] = true
			return was
		})
	}
	return keep
}

// pick returns the mark with only the given points.
func (m Mark) pick(keep []int) Mark {
	from := func(values []float64) []float64 {
		if values == nil {
			return nil
		}
		out := make([]float64, len(keep))
		for i, k := range keep {
			out[i] = values[k]
		}
		return out
	}
	m.X, m.Y, m.T = from(m.X), from(m.Y), from(m.T)
	return m
}
