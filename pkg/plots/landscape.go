package plots

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/optlab-go/optlab/internal/chart"
	"github.com/optlab-go/optlab/pkg/optlab"
)

// Segment draws the loss along the straight line from a point to another θ, and a little beyond both.
func Segment(from optlab.Point, to []float64) Chart {
	if from.Theta == nil {
		return failed("Segment: the point is empty: get one from optlab.At or Run.At")
	}
	ts := optlab.LinSpace(-0.25, 1.25, 91) // 0 and 1 are at 15 and 75
	losses, err := from.Line(to, ts)
	if err != nil {
		return Chart{err: err}
	}
	return Lines("", ts, losses).Mark(0, losses[15], "from").Mark(1, losses[75], "to").
		Title(about("Loss along a line", from.Info().Name)).Labels("share of the way", "loss")
}

// Spectrum draws the eigenvalues of the Hessian at a point, largest first. Past
// 400 parameters it has only the extreme two.
func Spectrum(at optlab.Point) Chart {
	if at.Theta == nil {
		return failed("Spectrum: the point is empty: get one from optlab.At or Run.At")
	}
	spectrum := at.Spectrum()
	c := Bars("", []string{"largest", "smallest"}, []float64{spectrum.Max, spectrum.Min})
	if spectrum.Values != nil {
		values := slices.Clone(spectrum.Values)
		slices.Reverse(values)
		ranks := optlab.Sample(indices(len(values))).Map(func(i float64) float64 { return i + 1 })
		split := len(values) - optlab.Sample(values).Count(func(v float64) bool { return v < 0 })
		c = Scatter("", ranks, values)
		if split < len(values) {
			c = Scatter("curves up", ranks[:split], values[:split]).Add(Scatter("curves down", ranks[split:], values[split:])).HLine(0, "")
		}
		if c = c.XLabel("rank"); spectrum.Min > 0 && spectrum.Condition() > 30 {
			c = c.LogY()
		}
	}
	if spectrum.Min > 0 {
		c = c.Note("The condition number is " + label(spectrum.Condition()) + ".")
	}
	return c.Title(about("Curvatures", at.Info().Name)).YLabel("eigenvalue of the Hessian")
}

// Plane draws each optimizer's first path, for any number of parameters, over the
// loss on the plane that holds most of their movement. Runs that did not record
// their iterates are repeated.
func Plane(res *optlab.Result) Chart {
	if res == nil || len(begun(res.Runs)) == 0 {
		return failed("Plane: the result has no runs: get one from Run or MustRun")
	}
	flat, at, u, v, share, err := project(res)
	if err != nil {
		return failed("Plane: %w", err)
	}
	return ofRuns("Plane", flat, "paths", func(p *plot, g optlab.Group, s chart.Series) error { return p.paths(g, s) }).
		with(func(p *plot) error {
			x, y := p.trueView()
			p.add(surface(at, u, v, x, y))
			return nil
		}).Labels("first principal direction", "second principal direction").
		Note(fmt.Sprintf("The plane passes through the lowest end point and holds %.0f%% of the movement. Paths are projected onto it.", 100*share))
}

// project returns the first runs with their paths on the plane at + x·u + y·v,
// and the share of the squared distance from at that the plane holds.
func project(res *optlab.Result) (flat *optlab.Result, at optlab.Point, u, v optlab.Vector, share float64, err error) {
	flat = &optlab.Result{}
	for _, g := range res.Groups() {
		r := g.Runs[0]
		if r.Problem.Dim < 2 || r.Problem.Dim != res.Runs[0].Problem.Dim {
			return nil, at, nil, nil, 0, fmt.Errorf("%s has %d parameters, want 2 or more, and as many in every run", r.Problem.Name, r.Problem.Dim)
		}
		if r.Path == nil && len(r.K) > 0 {
			status := r.Status
			if r, err = r.Repeat(r.K...); err != nil {
				return nil, at, nil, nil, 0, err
			}
			r.Status = status
		}
		flat.Runs = append(flat.Runs, r)
	}
	lowest := slices.MinFunc(begun(flat.Runs), byFinalLoss)
	origin := lowest.Theta
	if lowest.Status == optlab.Diverged {
		origin = lowest.Path[0]
	}
	if at, err = lowest.At(origin); err != nil {
		return nil, at, nil, nil, 0, err
	}
	offset := func(theta []float64) optlab.Vector {
		d := optlab.Vector(slices.Clone(theta))
		d.Add(-1, origin)
		return d
	}
	var moves []optlab.Vector
	for _, r := range begun(flat.Runs) {
		n := len(r.Path)
		if r.Status == optlab.Diverged {
			n = within(r.Loss, 2)
		}
		for i := 0; i < n; i += 1 + n*len(flat.Runs)/80 {
			moves = append(moves, offset(r.Path[i]))
		}
	}
	u, v, share = principal(moves)
	for i, r := range flat.Runs {
		flat.Runs[i].Path = make([][]float64, len(r.Path))
		for j, theta := range r.Path {
			d := offset(theta)
			flat.Runs[i].Path[j] = []float64{d.Dot(u), d.Dot(v)}
		}
	}
	return flat, at, u, v, share, nil
}

// principal returns the two unit directions along which the vectors are longest,
// and their share of the squared length. There are few vectors and they may be
// long, so it works from their inner products.
func principal(vectors []optlab.Vector) (u, v optlab.Vector, share float64) {
	n, dim := len(vectors), len(vectors[0])
	gram := mat.NewSymDense(n, nil)
	for i := range n {
		for j := i; j < n; j++ {
			gram.SetSym(i, j, vectors[i].Dot(vectors[j]))
		}
	}
	var eigen mat.EigenSym
	var weights mat.Dense
	solved := eigen.Factorize(gram, true)
	if solved {
		eigen.VectorsTo(&weights)
	}
	found := []optlab.Vector{make(optlab.Vector, dim), make(optlab.Vector, dim)}
	for k, d := range found {
		for i := 0; solved && k < n && i < n; i++ {
			d.Add(weights.At(i, n-1-k), vectors[i])
		}
		// Paths that stay on a line, or still, leave the choice free: take a coordinate axis.
		for axis := 0; axis <= dim; axis++ {
			if k == 1 {
				d.Add(-d.Dot(found[0]), found[0])
			}
			if axis == dim || d.Norm() > 1e-6*math.Sqrt(gram.Trace()) && axis == 0 || d.Norm() > 0.5 {
				break
			}
			clear(d)
			d[axis] = 1
		}
		d.Scale(math.Copysign(1/d.Norm(), -d.Dot(vectors[0]))) // so that paths start at the lower left
		for _, vector := range vectors {
			share += math.Pow(d.Dot(vector), 2) / max(gram.Trace(), 1e-300)
		}
	}
	return found[0], found[1], share
}
