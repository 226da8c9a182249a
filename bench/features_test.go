package main

import (
	"io"
	"math"
	"testing"

	"github.com/optlab-go/optlab/pkg/optlab"
	"github.com/optlab-go/optlab/pkg/plots"
)

// A feature is something that a cell does, timed whole.
type feature struct {
	name string
	do   func()
}

// atTwoSizes times the features, for scale 1 and for a large scale.
func atTwoSizes(b *testing.B, large int, features func(scale int) []feature) {
	for i, size := range []string{"small", "large"} {
		b.Run(size, func(b *testing.B) {
			for _, f := range features([]int{1, large}[i]) {
				b.Run(f.name, func(b *testing.B) {
					for b.Loop() {
						f.do()
					}
				})
			}
		})
	}
}

var handWritten = optlab.Custom("own rule", 0.01, func(s *optlab.Step) {
	v, r := s.Vec("v"), s.Vec("r")
	for i, g := range s.GradAhead(0.9, v) {
		r[i] = 0.99*r[i] + 0.01*g*g
		v[i] = 0.9*v[i] - s.Rate*g/(math.Sqrt(r[i])+1e-8)
		s.Theta[i] += v[i]
	}
})

// BenchmarkRules runs least squares of 500 by 10, and of 15,000 by 300: 10,000
// steps on batches of 8, or up to 10 steps of a full-batch method.
func BenchmarkRules(b *testing.B) {
	atTwoSizes(b, 30, func(scale int) (features []feature) {
		problem := optlab.LeastSquares(loaded(optlab.Regression(500*scale, 10*scale, 0.1)))
		add := func(steps int, batches optlab.Sampler, rules ...optlab.Optimizer) {
			for _, rule := range rules {
				race := optlab.Train(problem, rule).Batches(batches).Steps(steps)
				features = append(features, feature{rule.Rule().Name, func() { race.MustRun() }})
			}
		}
		const rate = 1e-4
		add(10_000, optlab.Sampled(8), optlab.SGD(rate), optlab.Momentum(rate, 0.9), optlab.Nesterov(rate, 0.9),
			optlab.IAG(rate), optlab.SAG(rate), optlab.SAGA(rate), optlab.SVRG(rate, 2000),
			optlab.DeltaBarDelta(rate, 1.01, 0.5), optlab.Jacobs(rate, 1e-6, 0.5, 0.7), optlab.AdaGrad(rate), optlab.RMSProp(rate, 0.9),
			optlab.RMSPropMomentum(rate, 0.9, 0.9), optlab.RMSPropNesterov(rate, 0.9, 0.9), optlab.Adam(rate), optlab.AdamW(rate, 0.01), handWritten)
		add(10, optlab.FullBatch(), optlab.LineSearch(), optlab.BFGS(), optlab.LBFGS(10), optlab.Newton(), optlab.DampedNewton(), optlab.LevenbergMarquardt())
		return features
	})
}

// BenchmarkNets uses a 10-16-1 net on 500 rows, and a 10-320-1 net on 10,000.
func BenchmarkNets(b *testing.B) {
	logCosh := optlab.LossFunc(func(grad, out, target []float64) float64 {
		grad[0] = math.Tanh(out[0] - target[0])
		return math.Log(math.Cosh(out[0] - target[0]))
	})
	atTwoSizes(b, 20, func(scale int) []feature {
		data := loaded(optlab.Regression(500*scale, 10, 0.1))
		net := optlab.NewNet().Dense(16*scale, optlab.Tanh).Dense(1, optlab.Identity)
		train := func(loss optlab.Loss) optlab.Run {
			return optlab.Train(net.Fit(data, loss), optlab.Adam(0.01)).Batches(optlab.Reshuffled(32)).MustRun().Runs[0]
		}
		run := train(optlab.Squared)
		end := optlab.Must(run.At(run.Theta))
		return []feature{
			{"train", func() { train(optlab.Squared) }},
			{"own loss", func() { train(logCosh) }},
			{"Spectrum", func() { end.Spectrum() }},
			{"Noise", func() { end.Noise() }},
			{"Report", func() { optlab.Must(end.Report()) }},
			{"Diagnose", func() { optlab.Must(run.Diagnose()) }},
		}
	})
}

// BenchmarkCharts draws each chart as a cell does: a picture and a script. The
// large ones have a hundred times the points, seeds or rows.
func BenchmarkCharts(b *testing.B) {
	atTwoSizes(b, 100, func(scale int) (features []feature) {
		rivals := []optlab.Optimizer{optlab.Momentum(5e-4, 0.9), optlab.Adam(0.05)}
		valley := optlab.Train(optlab.Rosenbrock().Jitter(optlab.Gaussian(0.1)), rivals...).Seeds(3 * scale).MustRun()
		net := optlab.NewNet().Dense(16, optlab.Tanh).Dense(2, optlab.Identity)
		moons := optlab.Train(net.Fit(optlab.Moons(200*scale, 0.1), optlab.CrossEntropy), rivals...).Batches(optlab.Reshuffled(32)).MustRun()
		end := optlab.Must(moons.Runs[0].At(moons.Runs[0].Theta))
		x, y := uniform(1, 10_000*scale), uniform(2, 10_000*scale)
		side := 100 * int(math.Sqrt(float64(scale)))
		grid, axis := make([][]float64, side), optlab.LinSpace(0, 1, side)
		for i := range grid {
			grid[i] = x[i*side:][:side]
		}
		add := func(name string, chart func() plots.Chart) {
			features = append(features, feature{name, func() { optlab.Must(0, chart().WriteHTML(io.Discard)) }})
		}
		add("Loss", func() plots.Chart { return plots.Loss(valley).LogY() })
		add("Paths", func() plots.Chart { return plots.Paths(valley) })
		add("Replay", func() plots.Chart { return plots.Replay(valley) })
		add("Fit", func() plots.Chart { return plots.Fit(moons) })
		add("Learning", func() plots.Chart { return plots.Learning(moons) })
		add("Plane", func() plots.Chart { return plots.Plane(moons) })
		add("Spectrum", func() plots.Chart { return plots.Spectrum(end) })
		add("Series", func() plots.Chart { return plots.Series("y", y) })
		add("Scatter", func() plots.Chart { return plots.Scatter("y", x, y) })
		add("Histogram", func() plots.Chart { return plots.Histogram("y", y) })
		add("HeatMap", func() plots.Chart { return plots.HeatMap("z", axis, axis, grid) })
		add("Slider", func() plots.Chart {
			return plots.Slider("rate", optlab.LogSpace(1e-3, 1, min(10*scale, 100)), func(rate float64) plots.Chart {
				return plots.Paths(optlab.Train(optlab.Valley(10), optlab.Adam(rate)).Steps(50).MustRun())
			})
		})
		return features
	})
}
