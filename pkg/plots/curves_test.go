package plots

import (
	"context"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/optlab-go/optlab/pkg/optlab"
)

func TestLossOfHalvingSteps(t *testing.T) {
	sum := optlab.Sum("s", 4, func(grad, y []float64, _ int) float64 { grad[0] = y[0]; return y[0] * y[0] / 2 }).From(1)
	res := optlab.Train(sum, optlab.SGD(0.5).Batches(optlab.Cyclic(2))).Steps(2).MustRun()
	near(t, "the loss", plotsOf(t, Loss(res))[0].Series[0].Y, 0.5, 0.125, 0.03125)
	near(t, "the steps", plotsOf(t, Loss(res))[0].Series[0].X, 0, 1, 2)
	near(t, "the cost", plotsOf(t, Loss(res).ByCost())[0].Series[0].X, 0, 2, 4)
	near(t, "the epochs on a log axis", plotsOf(t, Loss(res).LogX().ByEpoch())[0].Series[0].X, 0.5, 1)
}

func TestMedianMeanAndBand(t *testing.T) {
	res := &optlab.Result{}
	for i := range 11 {
		res.Runs = append(res.Runs, optlab.Run{Name: "a", Status: optlab.Finished, K: []int{0}, Cost: []int{0}, Loss: []float64{float64(i * i)}})
	}
	s := plotsOf(t, Loss(res))[0].Series[0]
	near(t, "the band and the median", slices.Concat(s.Lo, s.Y, s.Hi), 1, 25, 81)
	near(t, "the mean", plotsOf(t, Loss(res).Mean())[0].Series[0].Y, 35)
	if n := len(plotsOf(t, Loss(res).EachSeed())[0].Series); n != 12 {
		t.Errorf("EachSeed draws %d lines, want 11 and their median", n)
	}
}

func TestFittedSlopesAreInTheLegend(t *testing.T) {
	res := optlab.Train(optlab.Ladder(1e10, 1), optlab.SGD(1)).Steps(10_000).MustRun()
	legend := must(Excess(res).FitSlopes(100, 10_000).Add(Lines("mine", []int{100, 400}, []float64{1, 0.5})).scene()).Frames[0][0].Legend
	if legend[0].Detail != "slope −1.00" || legend[1].Detail != "slope −0.50" {
		t.Errorf("the legend is %+v", legend)
	}
}

func TestADivergedRunIsMarkedAndDoesNotSetTheAxes(t *testing.T) {
	res := optlab.Train(optlab.Valley(10), optlab.SGD(1), optlab.SGD(3)).Steps(100).MustRun()
	for _, c := range []Chart{Loss(res), Excess(res), Paths(res), Iterates(res, 1)} {
		p := must(c.scene()).Frames[0][0]
		if p.Legend[1].Detail != "diverged" || p.Y.Max > 1e5 || !p.Y.Log && p.Y.Max > 20 {
			t.Errorf("%s: the legend is %+v, and y ends at %v", p.Title, p.Legend, p.Y.Max)
		}
	}
}

// Interrupt leaves runs that never began, and a chart must still show what there is.
func TestChartsOfAnInterruptedResult(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	train := optlab.Train(optlab.Valley(10), optlab.Momentum(0.1, 0.9), optlab.SGD(0.1)).Steps(5)
	none := must(train.Run(ctx))
	half := &optlab.Result{Runs: []optlab.Run{none.Runs[0], train.MustRun().Runs[1]}}
	for _, res := range []*optlab.Result{none, half} {
		for _, part := range []Part{Loss(res), Excess(res).LogX(), Paths(res), Replay(res), Rates(res), Results(res)} {
			if _, text, err := part.render(); err != nil || !strings.Contains(text, "interrupted") {
				t.Errorf("got %q and the error %v", text, err)
			}
		}
	}
}

func TestRatesAndSchedules(t *testing.T) {
	res := optlab.Train(optlab.Quadratic(1, 4).From(1, 1), optlab.AdaGrad(0.5).Delta(0).Named("a")).Steps(1).Record(optlab.CoordinateRates).MustRun()
	p := plotsOf(t, CoordinateRates(res))[0]
	near(t, "ε/|g|", slices.Concat(named(t, p, "a: θ₁").Y, named(t, p, "a: θ₂").Y), 0.5, 0.125)
	near(t, "1/(k+1)", plotsOf(t, Schedules(4, optlab.Harmonic()))[0].Series[0].Y, 1, 0.5, 1.0/3, 0.25)
}

func TestSweeps(t *testing.T) {
	train := func(rate, start float64) optlab.Experiment {
		return optlab.Train(bowl.From(start), optlab.SGD(rate)).Steps(40)
	}
	final := func(rate, start float64) float64 { return math.Pow(1-rate, 80) * start * start / 2 }
	p := plotsOf(t, Sweep(optlab.Sweep("rate", []float64{4, 0.01, 0.02}, func(rate float64) optlab.Experiment { return train(rate, 1) }).MustRun()))[0]
	near(t, "the curve", p.Series[0].Y[:2], final(0.01, 1), final(0.02, 1))
	near(t, "the diverged rates", p.Series[1].X, 4)

	s := plotsOf(t, Sweep(optlab.Sweep2("rate", []float64{0.01, 0.02, 4}, "start", []float64{1, 2}, train).MustRun()))[0].Series[0]
	near(t, "the second row", s.Z[3:5], final(0.01, 2), final(0.02, 2))
	if want := []string{"", "", "diverged", "", "", "diverged"}; !slices.Equal(s.Labels, want) {
		t.Errorf("the cells are marked %q", s.Labels)
	}
}
