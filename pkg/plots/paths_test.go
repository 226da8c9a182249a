package plots

import (
	"math"
	"slices"
	"testing"

	"github.com/optlab-go/optlab/internal/chart"
	"github.com/optlab-go/optlab/pkg/optlab"
)

func ofKind(p chart.Plot, kind chart.Kind) chart.Series {
	return p.Series[slices.IndexFunc(p.Series, func(s chart.Series) bool { return s.Kind == kind })]
}

// On θ²/2 from 1, with ε = 0.5 and α = 0.9, the second step has αv = −0.45 and −εg = −0.25.
func TestArrowsAddUpToTheStep(t *testing.T) {
	res := optlab.Train(optlab.Quadratic(1, 1).From(1, 1), optlab.Momentum(0.5, 0.9)).Steps(2).MustRun()
	p := plotsOf(t, Paths(res).Replay())[0]
	velocity, push := named(t, p, "velocity αv"), named(t, p, "gradient step")
	near(t, "the arrows' ends", []float64{velocity.X[1], velocity.U[1], push.X[1], push.U[1]}, 0.5, 0.05, 0.05, -0.2)
}

func TestContoursAreTheLoss(t *testing.T) {
	res := optlab.Train(optlab.Rosenbrock(), optlab.SGD(1e-3)).Steps(2).MustRun()
	z := must(ofKind(plotsOf(t, Paths(res))[0], chart.Contours).Field([]float64{0, 1}, []float64{0, 2}))
	near(t, "Rosenbrock's function", z[0], 1, 100, 401, 100)
}

// These paths keep to two of three axes, so the plane holds them exactly.
func TestThePlaneHoldsFlatPaths(t *testing.T) {
	for _, start := range [][]float64{{1, 0, 2}, {1, 0, 0}, {0, 0, 0}} {
		res := optlab.Train(optlab.Quadratic(1, 2, 3).From(start...), optlab.SGD(0.1).Named("a")).Steps(20).MustRun()
		p := plotsOf(t, Plane(res))[0]
		path := named(t, p, "a")
		for i, loss := range res.Runs[0].Loss {
			near(t, "the surface under the path", must(ofKind(p, chart.Contours).Field(path.X[i:i+1], path.Y[i:i+1]))[0], loss)
		}
	}
}

func TestSegmentAndSpectrum(t *testing.T) {
	at := must(optlab.At(optlab.Quadratic(1, 4), []float64{2, 0}))
	near(t, "the eigenvalues", plotsOf(t, Spectrum(at))[0].Series[0].Y, 4, 1)
	p := plotsOf(t, Segment(at, []float64{0, 2}))[0]
	near(t, "the losses at the ends", slices.Concat(named(t, p, "from").Y, named(t, p, "to").Y), 2, 8)
}

func TestTheRegionOfConfusionSpansTheMinimisers(t *testing.T) {
	centres := []float64{3, -1, 0.5}
	sum := optlab.Sum("s", 3, func(grad, y []float64, i int) float64 {
		grad[0] = math.Tanh(y[0] - centres[i])
		return math.Log(math.Cosh(y[0] - centres[i]))
	}).From(20)
	p := plotsOf(t, Confusion(optlab.Train(sum, optlab.SGD(0.5)).Steps(5).MustRun()))[0]
	near(t, "the region", ofKind(p, chart.Zone).X, -1, 3)
	near(t, "the minimisers", named(t, p, "their minimisers").X, -1, 0.5, 3)
}
