package plots

import (
	"math/rand/v2"
	"testing"

	"github.com/optlab-go/optlab/internal/chart"
	"github.com/optlab-go/optlab/pkg/optlab"
)

func TestAFitIsDrawnInTheDataUnits(t *testing.T) {
	data := optlab.Synthetic("line", 11, 1, func(x []float64, i int, _ *rand.Rand) float64 {
		x[0] = 100 + float64(i)
		return 2 * float64(i)
	}).Standardize()
	res := optlab.Train(optlab.NewNet().Dense(1, optlab.Identity).Fit(data, optlab.Squared), optlab.SGD(0.5).Named("a")).Steps(100).MustRun()
	frames := must(Learning(res).figure()).Frames
	for _, p := range []chart.Plot{plotsOf(t, Fit(res))[0], frames[len(frames)-1][0]} {
		s := named(t, p, "a")
		near(t, "the ends of the fit", []float64{s.X[0], s.Y[0], s.X[199], s.Y[199]}, 100, 0, 110, 20)
	}
	if first := named(t, frames[0][0], "a"); first.Y[199] > 10 {
		t.Errorf("the first frame already reaches %v", first.Y[199])
	}
}

func TestRegionsAgreeWithTheModel(t *testing.T) {
	for _, outputs := range []int{1, 3} {
		loss := map[int]optlab.Loss{1: optlab.Logistic, 3: optlab.CrossEntropy}[outputs]
		res := optlab.Train(optlab.NewNet().Dense(outputs, optlab.Identity).Fit(optlab.Blobs(60, max(outputs, 2), 0.3), loss), optlab.SGD(0.5)).Steps(50).MustRun()
		model, regions := must(res.Runs[0].Model()), ofKind(plotsOf(t, Fit(res))[0], chart.Regions)
		xs, ys := []float64{-2, 0.3, 2}, []float64{-1.5, 1}
		for class, lead := range must(regions.Field(xs, ys)) {
			for i := range lead {
				if label := must(model.Classify([]float64{xs[i%3], ys[i/3]}))[0]; (lead[i] > 0) != (label == model.Classes()[class]) {
					t.Errorf("%d outputs: class %d leads by %v at point %d, where the model says %s", outputs, class, lead[i], i, label)
				}
			}
		}
	}
}

func TestVariancesFollowTheReport(t *testing.T) {
	signal := func(values, grads float64) optlab.Signal {
		return optlab.Signal{Values: optlab.Spread{Variance: values}, Grads: optlab.Spread{Variance: grads}}
	}
	p := plotsOf(t, Variances(optlab.Report{Input: signal(1, 9), Layers: []optlab.LayerReport{{Signal: signal(4, 3)}}}))
	near(t, "forwards", p[0].Series[0].Y, 1, 4)
	near(t, "backwards", p[1].Series[0].Y, 9, 3)
}
