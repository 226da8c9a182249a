package check

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/optlab-go/optlab/pkg/optlab"
)

const (
	gradientPoints = 6
	maxCoordinates = 100 // at each point; a larger problem has a random choice checked
	maxTerms       = 5   // in the batch at each point
)

const neverWritten mistake = "the gradient is left at zero there."

// Gradient checks a problem's gradient against differences of its loss, at the
// starting point and at random points around it, on single terms and on small
// batches. At a kink, any slope between the two sides passes. A loss that is
// the same everywhere does not.
func Gradient(problem optlab.Problem) Outcome {
	return guard("the gradient", func() Outcome {
		start, err := optlab.AtStart(problem, 0)
		if err != nil {
			return stopped(err)
		}
		objective, err := problem.Start()
		if err != nil {
			return stopped(err)
		}
		rng, points, flat := optlab.Rand("check.Gradient"), 0, true
		for i := range gradientPoints {
			last := i == gradientPoints-1 // a miss says more at a random point than at the start, often all zeros
			theta := slices.Clone(start.Theta)
			if !last {
				jiggle(theta, rng)
			}
			slopes, ok := slopesAt(objective, theta, someTerms(objective.Info(), i%2 == 0, rng), rng)
			if !ok {
				continue
			}
			if len(slopes.off) > 0 {
				return slopes.miss(objective.Info())
			}
			points, flat = points+1, flat && largest(slopes.measured) == 0
		}
		switch name := objective.Info().Name; {
		case points == 0:
			return miss("The loss of %s is not a finite number at its starting point, or near it.", name)
		case flat:
			return miss("The loss of %s is the same everywhere, so there is no gradient to check.", name)
		default:
			return pass("The gradient of %s agrees with differences of its loss at %d points.", name, points)
		}
	})
}

func jiggle(theta []float64, rng *rand.Rand) {
	for j, x := range theta {
		if x == 0 {
			x = 1
		}
		theta[j] += x * (rng.Float64() - 0.5)
	}
}

func someTerms(info optlab.Info, several bool, rng *rand.Rand) []int {
	terms := info.Terms
	if terms == 0 {
		terms = math.MaxInt32 // each index seeds a sample
	}
	batch := []int{rng.IntN(terms)}
	for several && len(batch) < min(terms, maxTerms) {
		batch = append(batch, (batch[len(batch)-1]+1)%terms)
	}
	return batch
}

// slopes holds a gradient beside the differences of the loss.
type slopes struct {
	coordinates       []int
	claimed, measured []float64
	off               []int // the places in these lists where they disagree
}

// slopesAt is not ok outside the loss's domain.
func slopesAt(o optlab.Objective, theta []float64, batch []int, rng *rand.Rand) (s slopes, ok bool) {
	grad := make([]float64, len(theta))
	loss := o.Eval(grad, theta, batch)
	steepest := largest(grad)
	s.coordinates = rng.Perm(len(theta))[:min(len(theta), maxCoordinates)]
	slices.Sort(s.coordinates)
	for i, j := range s.coordinates {
		x := theta[j]
		h := 1e-5 * max(math.Abs(x), 1e-2)
		theta[j] = x + h
		right := (o.Eval(nil, theta, batch) - loss) / h
		theta[j] = x - h
		left := (loss - o.Eval(nil, theta, batch)) / h
		theta[j] = x
		if !finite(left) || !finite(right) {
			return s, false
		}
		central, rounding := (left+right)/2, 1e-14*math.Abs(loss)/h
		s.claimed, s.measured = append(s.claimed, grad[j]), append(s.measured, central)
		if !near(grad[j], central, math.Abs(right-left)/2+1e-5*math.Abs(central)+1e-8*steepest+rounding) {
			s.off = append(s.off, i)
		}
	}
	return s, true
}

func (s slopes) miss(info optlab.Info) Outcome {
	first := s.off[0]
	o := miss("In %s, coordinate %d of the gradient is %s, but the loss changes at the rate %s. Wrong coordinates: %s.",
		info.Name, s.coordinates[first], digits(s.claimed[first]), digits(s.measured[first]), s.ranges())
	if len(s.coordinates) == info.Dim {
		o.numbers = &comparison{index: "coordinate", mine: s.claimed, want: s.measured, first: first}
	}
	var claimed, measured []float64
	for _, i := range s.off {
		claimed, measured = append(claimed, s.claimed[i]), append(measured, s.measured[i])
	}
	if commonFactor(claimed, measured, 1e-4) == 0 {
		return o.naming(neverWritten)
	}
	return o.naming(scaleMistake(claimed, measured, 1e-4)...)
}

// scaleMistake names what makes mine a multiple of want, if it is one.
func scaleMistake(mine, want []float64, tolerance float64) []mistake {
	c := commonFactor(mine, want, tolerance)
	switch {
	case math.IsNaN(c) || c == 0:
		return nil
	case near(c, -1, tolerance):
		return []mistake{flippedSign}
	case c > 2.5 && near(c, math.Round(c), min(tolerance*c, 0.01)):
		return []mistake{mistake(fmt.Sprintf("it is %.0f times too large, as when %s", c, sumNotMean))}
	case len(want) > 1 || near(c, 2, tolerance) || near(c, 0.5, tolerance): // one number is a multiple of any other
		return []mistake{mistake(fmt.Sprintf("a constant factor: yours is %s times what it should be.", number(c)))}
	}
	return nil
}

// ranges lists the wrong coordinates, as in "0 to 5, 8".
func (s slopes) ranges() string {
	var parts []string
	for i := 0; i < len(s.off); i++ {
		from := i
		for i+1 < len(s.off) && s.off[i+1] == s.off[i]+1 {
			i++
		}
		part := fmt.Sprint(s.coordinates[s.off[from]])
		if i > from {
			part += fmt.Sprint(" to ", s.coordinates[s.off[i]])
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, ", ")
}
