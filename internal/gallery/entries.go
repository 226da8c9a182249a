package main

import (
	"fmt"
	"math"

	"github.com/optlab-go/optlab/pkg/optlab"
	"github.com/optlab-go/optlab/pkg/plots"
)

// The first line of an entry's comment is its heading in the gallery, and the rest its text.
var entries = []func() plots.Part{
	paths, loss, rates, sliders, replay, confusion, sweep, sweepMap, validation, schedules, coordinates,
	fit, boundary, variances, activations, curvature, plane, lines, bars, heat, images, results, postMortem, worked,
}

// Paths over contours
func paths() plots.Part {
	race := optlab.Train(optlab.Rosenbrock().From(-1.2, 1),
		optlab.SGD(1e-3), optlab.Nesterov(5e-4, 0.9), optlab.Adam(0.05), optlab.LBFGS(10)).Steps(500).MustRun()
	return plots.Paths(race)
}

// Loss over many seeds
//
// A cross marks where a diverged run leaves the plot.
func loss() plots.Part {
	res := optlab.Train(optlab.LeastSquares(optlab.Regression(1000, 10, 0.5)),
		optlab.SGD(0.003), optlab.SGD(0.05), optlab.SGD(0.05).Decay(optlab.LinearDecay(1000, 0.01)), optlab.SGD(0.3)).
		Batches(optlab.Sampled(1)).Steps(2000).Seeds(20).MustRun()
	return plots.Excess(res).ByEpoch()
}

// Fitted and reference slopes
func rates() plots.Part {
	res := optlab.Train(optlab.Ladder(1e10, 1),
		optlab.SGD(0.2).Decay(optlab.PowerDecay(0.5)).Batches(optlab.Sampled(1)).Named("SGD"),
		optlab.SGD(1).Named("gradient descent"),
		optlab.Nesterov(1, 0).AlphaBy(optlab.RisingAlpha).Named("Nesterov")).Steps(10_000).Seeds(10).MustRun()
	return plots.Excess(res).FitSlopes(100, 10_000).Slope(-0.5, "1/√k").Slope(-1, "1/k").Slope(-2, "1/k²")
}

// Two sliders over two panels
func sliders() plots.Part {
	return plots.Slider2("rate ε", optlab.LinSpace(0.2, 2.6, 13), "momentum α", optlab.LinSpace(0, 0.9, 10),
		func(rate, alpha float64) plots.Chart {
			res := optlab.Train(optlab.Valley(25), optlab.Momentum(rate, alpha)).Steps(60).MustRun()
			return plots.Panels(plots.Paths(res).XRange(-11, 4).YRange(-3, 3), plots.Excess(res).YRange(1e-10, 1e3))
		}).StartAt(6, 7)
}

// A replay, with velocity and gradient step
func replay() plots.Part {
	res := optlab.Train(optlab.Valley(12).Rotate(0.4), optlab.SGD(0.4), optlab.Momentum(0.4, 0.8)).Steps(40).MustRun()
	return plots.Replay(res)
}

// The region of confusion
func confusion() plots.Part {
	bowls := optlab.Sum("ten bowls", 10, func(grad, y []float64, i int) float64 {
		a, centre := 1+float64(i%3)/2, float64(i*7%10)
		grad[0] = a * (y[0] - centre)
		return grad[0] * (y[0] - centre) / 2
	}).From(17)
	step := optlab.SGD(0.3).Batches(optlab.Cyclic(1))
	return plots.Confusion(optlab.Train(bowls, step, step.Rate(1).Decay(optlab.HarmonicFrom(5))).Steps(80).MustRun())
}

// A sweep over the rate
func sweep() plots.Part {
	problem := optlab.LeastSquares(optlab.Regression(1000, 10, 0.5))
	res := optlab.Sweep("rate", optlab.LogSpace(1e-4, 1, 13), func(rate float64) optlab.Experiment {
		return optlab.Train(problem, optlab.SGD(rate), optlab.Momentum(rate, 0.9), optlab.Adam(rate)).
			Batches(optlab.Sampled(1)).Steps(1000).Seeds(9)
	}).MustRun()
	return plots.Sweep(res, optlab.Excess)
}

// A sweep over two settings
func sweepMap() plots.Part {
	res := optlab.Sweep2("rate", optlab.LinSpace(0.2, 4, 20), "α", optlab.LinSpace(0, 0.95, 20),
		func(rate, alpha float64) optlab.Experiment {
			return optlab.Train(optlab.Valley(100), optlab.Momentum(rate, alpha)).Steps(100)
		}).MustRun()
	return plots.Sweep(res)
}

// Training beside validation, and the gradient's noise
func validation() plots.Part {
	net := optlab.NewNet().Dense(32, optlab.Tanh).Dense(10, optlab.Identity)
	res := optlab.Train(net.Fit(optlab.Digits().First(500).HoldOutAfter(300), optlab.CrossEntropy), optlab.Adam(0.01)).
		Batches(optlab.Sampled(32)).Steps(400).RecordEvery(10).
		Record(optlab.TrainLoss, optlab.HeldOutLoss, optlab.GradNorm, optlab.GradNoise).MustRun()
	return plots.Panels(plots.Validation(res).LogY(), plots.Gradients(res))
}

// Schedules
func schedules() plots.Part {
	return plots.Schedules(1000, optlab.LinearDecay(600, 0.01), optlab.CosineDecay(1000, 0.01).WarmUp(80, 0.1),
		optlab.StepDecay(250, 0.5), optlab.PowerDecay(0.5))
}

// A rate for each coordinate
func coordinates() plots.Part {
	net := optlab.NewNet().Stack(2, 16, optlab.Tanh).Dense(3, optlab.Identity)
	res := optlab.Train(net.Fit(optlab.Iris().Standardize(), optlab.CrossEntropy), optlab.AdaGrad(0.001), optlab.RMSProp(0.001, 0.9)).
		Batches(optlab.Sampled(16)).Steps(1000).Record(optlab.CoordinateRates).MustRun()
	return plots.CoordinateRates(res)
}

// A fit as training goes on
func fit() plots.Part {
	net := optlab.NewNet().Dense(16, optlab.Tanh).Dense(1, optlab.Identity)
	res := optlab.Train(net.Fit(optlab.Sine(40), optlab.Squared), optlab.SGD(0.02), optlab.Adam(0.02)).Steps(600).MustRun()
	return plots.Learning(res)
}

// A decision boundary as training goes on
func boundary() plots.Part {
	net := optlab.NewNet().Stack(2, 16, optlab.Tanh).Dense(3, optlab.Identity)
	res := optlab.Train(net.Fit(optlab.Spirals(240, 3, 0.05), optlab.CrossEntropy), optlab.Adam(0.02)).Steps(400).MustRun()
	return plots.Learning(res)
}

// Variances through a deep net
func variances() plots.Part {
	var reports []optlab.Report
	for _, gain := range []float64{0.5, 1, 2} {
		report := optlab.Must(optlab.NewNet().Stack(12, 64, optlab.Identity).Weights(optlab.Glorot.Gain(gain)).Probe(64))
		report.Name = fmt.Sprint("gain ", gain)
		reports = append(reports, report)
	}
	return plots.Variances(reports...)
}

// Histograms of the layers
func activations() plots.Part {
	return plots.Activations(optlab.Must(optlab.NewNet().Stack(6, 64, optlab.Tanh).Probe(64)))
}

// The Hessian's spectrum, and the loss along a line
//
// A tanh net computes the same function when every weight changes sign, and the loss rises between the two.
func curvature() plots.Part {
	run := optlab.Train(optlab.OneHiddenLayer(6, optlab.Tanh).Fit(optlab.Sine(50), optlab.Squared), optlab.Adam(0.02)).MustRun().Runs[0]
	end := optlab.Must(run.At(run.Theta))
	mirror := optlab.Sample(run.Theta).Map(func(w float64) float64 { return -w })
	return plots.Panels(plots.Spectrum(end).Title("Curvatures"), plots.Segment(end, mirror).Title("From θ to −θ"))
}

// A network's loss over a plane
func plane() plots.Part {
	net := optlab.NewNet().Dense(8, optlab.Tanh).Dense(3, optlab.Identity)
	res := optlab.Train(net.Fit(optlab.Iris().Standardize(), optlab.CrossEntropy), optlab.Momentum(0.1, 0.9), optlab.Adam(0.03)).
		Batches(optlab.Sampled(16)).Steps(200).MustRun()
	return plots.Plane(res)
}

// Lines, points and functions from plain slices
func lines() plots.Part {
	kappa := []int{100, 316, 1000, 3162, 10_000}
	var plain, heavy []float64
	for _, k := range kappa {
		root := math.Sqrt(float64(k))
		plain = append(plain, math.Log(1e-4)/math.Log(float64(k-1)/float64(k+1)))
		heavy = append(heavy, math.Log(1e-4)/math.Log((root-1)/(root+1)))
	}
	return plots.Panels(
		plots.Lines("gradient descent", kappa, plain).Add(plots.Lines("momentum", kappa, heavy)).Dots().
			FitSlopes(100, 10_000).HLine(1000, "budget").Labels("condition number κ", "steps").Title("Steps to gain four digits"),
		plots.Function("logistic", -3, 3, func(m float64) float64 { return math.Log2(1 + math.Exp(-m)) }).
			Add(plots.Function("hinge", -3, 3, func(m float64) float64 { return max(0, 1-m) }).Dashed()).
			Shade(-3, 0, "wrong class").Labels("margin", "loss").Title("Two surrogate losses"))
}

// Bars and histograms
func bars() plots.Part {
	rng := optlab.Rand("gallery")
	var means, medians []float64
	for range 2000 {
		sample := make(optlab.Sample, 101).Map(func(float64) float64 { return rng.NormFloat64() })
		means, medians = append(means, sample.Mean()), append(medians, sample.Median())
	}
	rules := []string{"variance 1/m", "Glorot", "variance 1/n"}
	return plots.Panels(
		plots.Bars("forward", rules, []float64{1, 2.37, 8}).Add(plots.Bars("backward", rules, []float64{0.125, 0.296, 1})).
			LogY().YLabel("gain of the whole net").Title("Three rules for a 512-256-128-64 net"),
		plots.Histogram("mean", means).Add(plots.Histogram("median", medians)).XLabel("estimate").Title("Two estimates from 101 samples"))
}

// A heat map
func heat() plots.Part {
	batches, alphas := []int{1, 4, 16, 64, 256}, []float64{0, 0.5, 0.9, 0.99}
	floor := make([][]float64, len(alphas))
	for i, alpha := range alphas {
		for _, batch := range batches {
			floor[i] = append(floor[i], 0.01/(1-alpha)/float64(batch))
		}
	}
	return plots.HeatMap("ε/((1 − α)·batch)", batches, alphas, floor).LogColor().Labels("batch size", "α").Title("What sets the noise floor")
}

// A grid of images
func images() plots.Part {
	digits := optlab.Must(optlab.Digits().Load())
	var rows [][]float64
	var captions []string
	for i := range 30 {
		rows, captions = append(rows, digits.Row(i)), append(captions, digits.Classes[int(digits.Y[i])])
	}
	return plots.Images(8, rows, captions...).Title("The first digits")
}

// A table of results
func results() plots.Part {
	res := optlab.Train(optlab.LeastSquares(optlab.Regression(200, 10, 0.5)), optlab.SGD(0.001), optlab.SGD(0.02), optlab.Adam(0.02), optlab.SGD(1)).
		Batches(optlab.Sampled(1)).Seeds(9).MustRun()
	return plots.Results(res)
}

// A post-mortem
func postMortem() plots.Part {
	return plots.PostMortem(optlab.Train(optlab.Valley(10), optlab.SGD(1), optlab.SGD(2.2)).Steps(200).MustRun())
}

// A step worked by hand
func worked() plots.Part {
	run := optlab.Train(optlab.Valley(10), optlab.RMSPropNesterov(0.1, 0.9, 0.5)).Steps(5).MustRun().Runs[0]
	return plots.WorkedStep(run, 1)
}
