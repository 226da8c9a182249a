package optlab

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/optlab-go/optlab/internal/parallel"
)

// A Point is a value of θ on a problem, from which to look at the landscape. It
// is not safe for concurrent use. An expectation is seen through its Mean, and
// otherwise through 256 fixed samples.
type Point struct {
	Theta []float64

	objective *objective
	problem   Problem // nil during a run
}

// At returns the point theta of a problem.
func At(problem Problem, theta []float64) (Point, error) {
	o, err := open(problem)
	if err != nil {
		return Point{}, err
	}
	p := Point{slices.Clone(theta), o, problem}
	return p, p.checkLength("At", "theta", theta)
}

// AtStart returns the point from which the runs with this seed start.
func AtStart(problem Problem, seed int) (p Point, err error) {
	defer catch(&err, "AtStart")
	o, err := open(problem)
	if err != nil {
		return Point{}, err
	}
	return Point{o.startPoint(seed), o, problem}, nil
}

// AtMinimum returns the minimiser θ* of a linear problem, a quadratic or a 2-D classic.
func AtMinimum(problem Problem) (p Point, err error) {
	defer catch(&err, "AtMinimum")
	o, err := open(problem)
	if err != nil {
		return Point{}, err
	}
	if o.solve == nil || o.solve().theta == nil {
		return Point{}, errorf("AtMinimum: the minimiser of %s is not known: look for one with Train and LBFGS", o.info.Name)
	}
	if o.network != nil && o.network.loss.kind != squared && o.solve().value < 1e-9 {
		return Point{}, errorf("AtMinimum: the classes of %s can be separated, so the loss falls for ever as θ grows: add L2", o.info.Name)
	}
	return Point{slices.Clone(o.solve().theta), o, problem}, nil
}

func (p Point) checkLength(where, name string, x []float64) error {
	info := p.objective.info
	return need(len(x) == info.Dim, where, "the length of "+name, len(x), fmt.Sprintf("%d, one for each parameter of %s", info.Dim, info.Name))
}

// Info returns the problem's name and sizes.
func (p Point) Info() Info { return p.objective.info }

// Loss returns J(θ). NaN counts as +Inf.
func (p Point) Loss() float64 { return p.objective.loss(p.Theta) }

// Excess returns J(θ) − min J, or NaN if the minimum is not known.
func (p Point) Excess() float64 {
	if p.objective.solve == nil {
		return math.NaN()
	}
	return p.objective.excess(p.Theta)
}

// Measure returns q here, or NaN if the problem has no such quantity.
func (p Point) Measure(q Quantity) float64 {
	if q.check(p.objective) != nil {
		return math.NaN()
	}
	return q.measure(p)
}

// Grad returns ∇J(θ) or, given terms, the mean of their gradients. Like a
// slice's index, a term out of range is a panic.
func (p Point) Grad(terms ...int) Vector {
	grad := make(Vector, len(p.Theta))
	p.eval(grad, terms)
	return grad
}

// TermLoss returns the value of term i.
func (p Point) TermLoss(i int) float64 { return p.eval(nil, []int{i}) }

func (p Point) eval(grad []float64, terms []int) float64 {
	o := p.objective
	if len(terms) == 0 {
		terms = o.allTerms()
	} else if low, high := slices.Min(terms), slices.Max(terms); o.info.Terms > 0 && (low < 0 || high >= o.info.Terms) {
		panic(errorf("terms %d to %d were asked for, but %s has terms 0 to %d", low, high, o.info.Name, o.info.Terms-1))
	}
	return o.Eval(grad, p.Theta, terms)
}

// Noise returns the mean of ‖∇fᵢ(θ) − ∇J(θ)‖² over the terms, or over 1000
// evenly spaced ones. A batch of b sampled terms has 1/b of this variance.
func (p Point) Noise() float64 {
	whole, one := p.Grad(), make(Vector, len(p.Theta))
	terms, sum := spread(p.objective.size(), 1000), 0.0
	for i := range terms {
		p.objective.Eval(one, p.Theta, terms[i:i+1])
		one.Add(-1, whole)
		sum += one.Dot(one)
	}
	return sum / float64(len(terms))
}

// spread returns up to most evenly spaced indices below n.
func spread(n, most int) []int {
	indices := upTo(min(n, most))
	for i := range indices {
		indices[i] = i * n / len(indices)
	}
	return indices
}

// Line returns the loss at θ + t·(to − θ) for each t.
func (p Point) Line(to, ts []float64) (Sample, error) {
	if err := p.checkLength("Line", "to", to); err != nil {
		return nil, err
	}
	direction := Vector(slices.Clone(to))
	direction.Add(-1, p.Theta)
	rows, err := p.Plane(direction, make([]float64, len(to)), ts, []float64{0})
	var losses Sample
	for _, row := range rows {
		losses = append(losses, row[0])
	}
	return losses, err
}

// maxPlane is the most points of one Line or Plane.
const maxPlane = 1 << 24

// Plane returns, in losses[i][j], the loss at θ + as[i]·u + bs[j]·v.
func (p Point) Plane(u, v, as, bs []float64) (losses [][]float64, err error) {
	points := len(as) * len(bs)
	if err := cmp.Or(p.checkLength("Plane", "u", u), p.checkLength("Plane", "v", v),
		need(points >= 1 && points <= maxPlane, "Plane", "the number of points", points, fmt.Sprint("1 to ", maxPlane))); err != nil {
		return nil, err
	}
	losses = slices.Collect(slices.Chunk(make([]float64, points), len(bs)))
	err = p.inParallel(len(as), func(o *objective, i int) {
		x := make(Vector, len(u))
		for j, b := range bs {
			copy(x, p.Theta)
			x.Add(as[i], u)
			x.Add(b, v)
			losses[i][j] = o.loss(x)
		}
	})
	return losses, err
}

// inParallel runs n tasks in a few shares, each with an objective of its own.
func (p Point) inParallel(n int, task func(o *objective, i int)) error {
	shares := min(n, 32)
	if p.problem == nil {
		shares = 1
	}
	errs := make([]error, shares)
	parallel.For(shares, func(share int) {
		defer catch(&errs[share], p.objective.info.Name)
		o := p.objective
		if shares > 1 {
			o, errs[share] = open(p.problem)
		}
		for i := share; i < n && errs[share] == nil; i += shares {
			task(o, i)
		}
	})
	return cmp.Or(errs...)
}
