package optlab

import (
	"flag"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

var diagnosisSeeds = flag.Int("diagnosis-seeds", 3, "how many seeds of each kind of run to diagnose")

// casesOf returns experiments that were built to go wrong in a known way, or to go well.
func casesOf(rng *rand.Rand) map[Cause][]Experiment {
	between := func(low, high float64) float64 { return low * math.Pow(high/low, rng.Float64()) }
	regression := LeastSquares(Regression(300, 8, 0.5).Redraw(rng.Int()))
	steep := between(1, 100)
	bowl := Quadratic(steep/20, steep/3, steep).RotateRandomly().Jitter(Gaussian(1))
	digits := Digits().First(400)
	net := func(depth int, sigma Activation) Net { return NewNet().Stack(depth, 16, sigma).Dense(10, Identity) }
	fit := func(n Net, o Optimizer) Experiment {
		return Train(n.Fit(digits, CrossEntropy), o).Batches(Sampled(16)).Steps(400)
	}
	sgd := func(o Optimizer) Experiment { return Train(regression, o).Batches(Sampled(1)).Steps(3000) }
	recurrence := Func("w³⁰", func(w []float64) float64 { return math.Pow(math.Pow(w[0], 30)-0.5, 2) / 2 })
	saturated := Func("sigmoid", func(w []float64) float64 { return math.Pow(1/(1+math.Exp(-w[0]))-1, 2) / 2 }).Minimum(0)
	return map[Cause][]Experiment{
		Healthy: {
			Train(bowl, SGD(between(0.5, 1.5)/steep)), Train(Rosenbrock().Jitter(Gaussian(0.3)), LBFGS(10)),
			Train(Func("offset", func(y []float64) float64 { return math.Cosh(y[0]) + 100 }).From(between(1, 3)), SGD(0.1)),
			sgd(SGD(between(1, 3)).Decay(HarmonicFrom(50))), sgd(SAGA(between(0.005, 0.01))),
			fit(net(1, Tanh), Adam(between(0.005, 0.02))), fit(net(2, ReLU).Weights(He), Momentum(between(0.01, 0.03), 0.9)),
		},
		StepTooLarge: {
			Train(bowl, SGD(between(2.05, 10)/steep)), Train(bowl, Momentum(between(4, 10)/steep, 0.9)), Train(bowl, Nesterov(between(1.5, 3)/steep, 0.9)),
			sgd(SGD(between(0.4, 2))), Train(OneHiddenLayer(16, Tanh).Fit(Sine(50), Squared), SGD(between(3, 10))), fit(net(1, Tanh), Adam(between(3, 10))),
		},
		StepTooSmall: {
			Train(bowl, SGD(between(1e-4, 5e-4)/steep)), sgd(SGD(between(1e-5, 1e-4))), fit(net(1, Tanh), Adam(between(2e-5, 1e-4))),
		},
		NoiseFloor: {
			sgd(SGD(between(0.01, 0.1))), sgd(Momentum(between(0.002, 0.01), 0.9)), sgd(Adam(between(0.03, 0.1))),
			Train(noisyBowl().Mean(func(y []float64) float64 { return (y[0]*y[0] + 1) / 2 }).Minimum(0.5), SGD(between(0.05, 0.5))),
		},
		SaddleOrPlateau: {
			Train(Saddle().From(0, 0).Jitter(Gaussian(1e-9)), SGD(between(0.02, 0.1))).Steps(100), Train(Saddle().From(0, 0).Jitter(Uniform(0.2)), Newton()),
			Train(Plateau().From(between(4.5, 6), 1), SGD(between(0.1, 0.5))).Steps(300), Train(saturated.From(-between(8, 12)), SGD(1)).Steps(500),
		},
		OffACliff: {
			Train(recurrence.From(between(1.1, 1.3)), SGD(0.002)).Steps(2000),
			Train(FuncGrad("wall", func(grad, y []float64) float64 { // a slope that ends at a wall
				wall := math.Exp(200 * (y[0] - 1))
				grad[0] = y[0] - 3 + 200*wall
				return (y[0]-3)*(y[0]-3)/2 + wall
			}).From(between(0.2, 0.4)), SGD(0.1)).Steps(8),
		},
		DeadUnits: {
			fit(net(2, ReLU).Weights(He).Biases(ConstantBias(-between(3, 6))), SGD(0.1)), fit(net(2, ReLU).Weights(He), Adam(between(0.5, 1))),
		},
		SymmetricUnits: {
			fit(net(1, Tanh).Weights(AllEqual(between(0.01, 0.1))), SGD(0.1)), fit(net(2, Sigmoid).Weights(AllEqual(0)), Adam(between(0.003, 0.03))),
		},
		VanishingGradient: {
			fit(net(6, Tanh).Weights(Glorot.Gain(between(0.1, 0.3))), SGD(0.05)), fit(net(5+rng.IntN(4), Sigmoid), SGD(0.1)),
		},
		RatesDecayed: {
			sgd(SGD(between(0.02, 0.08)).Decay(Harmonic())), sgd(SGD(0.01).Decay(ExponentialDecay(between(0.9, 0.98)))),
			Train(bowl, SGD(0.1/steep).Decay(PowerDecay(between(1.5, 2)))), fit(net(2, ReLU).Weights(He), AdaGrad(between(0.001, 0.003))),
		},
	}
}

func TestDiagnosesAreRightOrUnclear(t *testing.T) {
	type tally struct{ right, unclear, wrong int }
	tallies, all := map[Cause]*tally{}, &tally{}
	for seed := range *diagnosisSeeds {
		for cause, experiments := range casesOf(Rand(seed)) {
			if tallies[cause] == nil {
				tallies[cause] = &tally{}
			}
			for i, e := range experiments {
				d := Must(only(t, e.FirstSeed(seed)).Diagnose())
				for _, count := range []*tally{tallies[cause], all} {
					switch d.Cause {
					case cause:
						count.right++
					case Unclear:
						count.unclear++
					default:
						count.wrong++
					}
				}
				if d.Cause != cause {
					t.Logf("%s %d, seed %d: %v", cause, i, seed, d)
				}
				if d.Evidence == "" || (d.Try == "") != (d.Cause == Healthy) {
					t.Errorf("incomplete: %+v", d)
				}
			}
		}
	}
	for _, cause := range slices.Sorted(maps.Keys(tallies)) {
		if t.Logf("%-22s %+v", cause, *tallies[cause]); tallies[cause].right == 0 {
			t.Errorf("%s is never found", cause)
		}
	}
	total := all.right + all.unclear + all.wrong
	if t.Logf("%-22s %+v", "all", *all); 100*all.right < 85*total || 100*all.wrong > 3*total {
		t.Error("want at least 85% right, and at most 3% wrong")
	}
}
