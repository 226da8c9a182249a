package optlab_test

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/optlab-go/optlab/pkg/optlab"
)

func ExampleTrain() {
	race := optlab.Train(optlab.Rosenbrock(), optlab.SGD(1e-3), optlab.Nesterov(5e-4, 0.9), optlab.LBFGS(10)).Steps(500).MustRun()
	for _, run := range race.Runs {
		fmt.Printf("%s: %v at %.2f\n", run.Name, run.Status, run.Theta)
	}
	// Output:
	// gradient descent 0.001: finished at [-0.51 0.27]
	// Nesterov 0.0005: finished at [0.80 0.65]
	// L-BFGS: converged at [1.00 1.00]
}

func ExampleCustom() {
	signs := optlab.Custom("sign descent", 0.25, func(s *optlab.Step) {
		for i, g := range s.Grad() {
			s.Theta[i] -= s.Rate * math.Copysign(1, g)
		}
	})
	fmt.Println(optlab.Train(optlab.Quadratic(1, 100), signs).Steps(2).MustRun().Runs[0].Path)
	// Output:
	// [[1 1] [0.75 0.75] [0.5 0.5]]
}

func ExampleSum() {
	bowls := optlab.Sum("bowls", 10, func(grad, y []float64, i int) float64 {
		grad[0] = y[0] - float64(i)
		return grad[0] * grad[0] / 2
	}).From(100).Minimum(4.125)
	res := optlab.Train(bowls, optlab.SGD(0.5).Batches(optlab.Cyclic(1)), optlab.IAG(0.1)).Steps(400).MustRun()
	fmt.Printf("%.3f\n", res.Medians(optlab.Excess))
	// Output:
	// [6.159 0.000]
}

func ExampleExpectation() {
	noisy := optlab.Expectation("noisy bowl", func(grad, y []float64, rng *rand.Rand) float64 {
		grad[0] = y[0] - rng.NormFloat64()
		return grad[0] * grad[0] / 2
	}).From(5).Mean(func(y []float64) float64 { return (y[0]*y[0] + 1) / 2 }).Minimum(0.5)
	res := optlab.Train(noisy, optlab.SGD(1).Decay(optlab.Harmonic())).Seeds(500).MustRun()
	fmt.Printf("slope %.0f\n", res.Group(0).Slope(optlab.Excess, 10, 1000).Value)
	// Output:
	// slope -1
}

func ExampleFunc() {
	f := optlab.Func("cosh", func(y []float64) float64 { return math.Cosh(y[0] - 2) }).From(0)
	fmt.Printf("%.4f\n", optlab.Train(f, optlab.BFGS()).MustRun().Runs[0].Theta)
	// Output:
	// [2.0000]
}

func ExampleFuncGrad() {
	f := optlab.FuncGrad("quartic", func(grad, y []float64) float64 {
		grad[0] = y[0] * y[0] * y[0]
		return math.Pow(y[0], 4) / 4
	}).From(2)
	fmt.Println(optlab.Train(f, optlab.SGD(0.125)).Steps(2).MustRun().Runs[0].Path)
	// Output:
	// [[2] [1] [0.875]]
}

func ExampleCurve() {
	x, y := []float64{0, 1, 2, 3}, []float64{8, 4, 2, 1}
	decay := optlab.Curve("decay", x, y, func(b []float64, x float64) float64 { return b[0] * math.Exp(-b[1]*x) }).From(1, 1)
	fmt.Printf("%.6f\n", optlab.Train(decay, optlab.LevenbergMarquardt()).MustRun().Runs[0].Theta)
	// Output:
	// [8.000000 0.693147]
}

func ExampleLeastSquares() {
	line := optlab.FromRows([][]float64{{0}, {1}, {2}}, []float64{1, 3, 5})
	fmt.Printf("%.3f\n", optlab.Must(optlab.AtMinimum(optlab.LeastSquares(line).Intercept())).Theta)
	// Output:
	// [2.000 1.000]
}

func ExampleLadder() {
	res := optlab.Train(optlab.Ladder(1e10, 1), optlab.SGD(1)).Steps(1e4).MustRun()
	fmt.Println(res.Group(0).Slope(optlab.Excess, 100, 1e4))
	// Output:
	// -1.00
}

func ExampleQuadratic() {
	spectrum := optlab.Must(optlab.AtStart(optlab.Quadratic(1, 5, 100).RotateRandomly(), 0)).Spectrum()
	fmt.Printf("%.0f, condition number %.0f\n", spectrum.Values, spectrum.Condition())
	// Output:
	// [1 5 100], condition number 100
}

func ExampleAtMinimum() {
	for _, problem := range []optlab.Problem{optlab.Rosenbrock(), optlab.Valley(20), optlab.Saddle(), optlab.Plateau(), optlab.Cliff(), optlab.Wells()} {
		best := optlab.Must(optlab.AtMinimum(problem))
		fmt.Printf("%s: %.3f at %.3f\n", best.Info().Name, best.Loss(), best.Theta)
	}
	// Output:
	// Rosenbrock: 0.000 at [1.000 1.000]
	// valley: 0.000 at [0.000 0.000]
	// saddle: 0.000 at [1.000 1.000]
	// plateau: 0.000 at [0.000 0.000]
	// cliff: 0.112 at [0.546 0.000]
	// four wells: -0.457 at [-1.036 -1.018]
}

func ExampleNet_Fit() {
	net := optlab.NewNet().Dense(32, optlab.ReLU).Dense(3, optlab.Identity).Weights(optlab.He)
	problem := net.Fit(optlab.Iris().Standardize(), optlab.CrossEntropy)
	run := optlab.Train(problem, optlab.Adam(0.01)).Batches(optlab.Reshuffled(16)).Epochs(50).MustRun().Runs[0]
	model := optlab.Must(run.Model())
	fmt.Println(optlab.Must(model.Classify([]float64{5.0, 3.4, 1.5, 0.2})))
	// Output:
	// [setosa]
}

func ExampleOneHiddenLayer() {
	problem := optlab.OneHiddenLayer(8, optlab.Tanh).Fit(optlab.Sine(50).Encode(optlab.Radial(5, -1, 1)), optlab.Squared)
	model := optlab.Must(optlab.Train(problem, optlab.LBFGS(10)).MustRun().Runs[0].Model())
	fmt.Printf("%.2f, and sin 1.5 is %.2f\n", optlab.Must(model.Predict([]float64{0.5})), math.Sin(1.5))
	// Output:
	// [1.00], and sin 1.5 is 1.00
}

func ExampleNet_Probe() {
	deep := optlab.NewNet().Stack(10, 200, optlab.Identity).Weights(optlab.Glorot.Gain(2))
	fmt.Printf("each layer multiplies the variance by %.0f\n", math.Pow(optlab.Must(deep.Probe(200)).Forward(), 0.1))
	// Output:
	// each layer multiplies the variance by 4
}

func ExampleSweep() {
	sweep := optlab.Sweep("rate", []float64{0.1, 0.2, 0.4, 0.8}, func(rate float64) optlab.Experiment {
		return optlab.Train(optlab.Quadratic(1, 4), optlab.SGD(rate)).Steps(50)
	}).MustRun()
	fmt.Println(sweep.Best(optlab.Excess, 0).At, sweep.Cells[3].Runs[0].Status)
	// Output:
	// [0.4] diverged
}

func ExampleExperiment_TuneRates() {
	fmt.Println(optlab.Train(optlab.Quadratic(1, 4), optlab.SGD(1)).TuneRates(20).MustRun().Runs[0].Name)
	// Output:
	// gradient descent 0.3162
}

func ExampleExperiment_Until() {
	run := optlab.Train(optlab.Quadratic(1), optlab.SGD(0.5)).Until(optlab.Below(optlab.GradNorm, 1e-3)).MustRun().Runs[0]
	fmt.Println(run.Status, "after", run.Steps(), "steps")
	// Output:
	// converged after 10 steps
}

func ExampleExperiment_Record() {
	run := optlab.Train(optlab.Quadratic(1), optlab.Momentum(0.5, 0.5)).Steps(2).Record(optlab.GradNorm, optlab.State("v")).MustRun().Runs[0]
	fmt.Println(run.Series(optlab.GradNorm), run.Snapshots(optlab.State("v")))
	// Output:
	// [1 0.5 0] [[0] [-0.5] [-0.5]]
}

func ExampleRun_Diagnose() {
	run := optlab.Train(optlab.Quadratic(1, 10), optlab.SGD(0.3)).MustRun().Runs[0]
	diagnosis := optlab.Must(run.Diagnose())
	fmt.Printf("%s; try %s\n", diagnosis.Cause, diagnosis.Try)
	// Output:
	// step too large; try a rate below 0.1.
}

func ExampleFixedSchedule() {
	for _, s := range []optlab.FixedSchedule{
		optlab.Constant(), optlab.Harmonic(), optlab.HarmonicFrom(10), optlab.PowerDecay(0.5), optlab.LinearDecay(100, 0.01),
		optlab.CosineDecay(100, 0.01), optlab.StepDecay(30, 0.5), optlab.ExponentialDecay(0.99),
	} {
		fmt.Printf("%-24s %.4f at step 50; Robbins-Monro: %v\n", s, s.At(50), s.RobbinsMonro().Met())
	}
	// Output:
	// constant                 1.0000 at step 50; Robbins-Monro: false
	// 1/(k+1)                  0.0196 at step 50; Robbins-Monro: true
	// 1/(k+10)                 0.0167 at step 50; Robbins-Monro: true
	// 1/√(k+1)                 0.1400 at step 50; Robbins-Monro: false
	// linear to ×0.01 at 100   0.5050 at step 50; Robbins-Monro: false
	// cosine to ×0.01 at 100   0.5050 at step 50; Robbins-Monro: false
	// ×0.5 every 30            0.5000 at step 50; Robbins-Monro: false
	// 0.99^k                   0.6050 at step 50; Robbins-Monro: false
}

// The first two steps of each rule on ½θ², from θ = 1.
func ExampleOptimizer() {
	res := optlab.Train(optlab.Quadratic(1),
		optlab.SGD(0.1), optlab.Momentum(0.1, 0.9), optlab.Nesterov(0.1, 0.9),
		optlab.DeltaBarDelta(0.1, 1.1, 0.5), optlab.Jacobs(0.1, 0.05, 0.5, 0.7),
		optlab.AdaGrad(0.1), optlab.RMSProp(0.1, 0.9), optlab.RMSPropMomentum(0.1, 0.9, 0.5), optlab.RMSPropNesterov(0.1, 0.9, 0.5),
		optlab.Adam(0.1), optlab.AdamW(0.1, 0.01)).Steps(2).MustRun()
	for _, run := range res.Runs {
		fmt.Printf("%.4f %s\n", run.Path[1:], run.Name)
	}
	// Output:
	// [[0.9000] [0.8100]] gradient descent 0.1
	// [[0.9000] [0.7200]] Momentum 0.1
	// [[0.9000] [0.7290]] Nesterov 0.1
	// [[0.9000] [0.8010]] delta-bar-delta 0.1
	// [[0.9000] [0.7650]] Jacobs's delta-bar-delta 0.1
	// [[0.9000] [0.8331]] AdaGrad 0.1
	// [[0.6838] [0.4989]] RMSProp 0.1
	// [[0.6838] [0.3408]] RMSProp with momentum 0.1
	// [[0.6838] [0.3724]] RMSProp with Nesterov 0.1
	// [[0.9000] [0.8004]] Adam 0.1
	// [[0.8990] [0.7985]] AdamW 0.1
}

// With a constant rate, only the aggregated rules reach the minimum.
func ExampleSAG() {
	res := optlab.Train(optlab.LeastSquares(optlab.Regression(50, 5, 0.5)),
		optlab.SGD(0.01).Batches(optlab.Sampled(1)), optlab.SAG(0.01), optlab.SAGA(0.01), optlab.SVRG(0.01, 100)).Steps(10_000).MustRun()
	for _, run := range res.Runs {
		fmt.Println(run.Name, run.Final(optlab.Excess) < 1e-20)
	}
	// Output:
	// SGD 0.01 false
	// SAG 0.01 true
	// SAGA 0.01 true
	// SVRG 0.01 true
}

func ExampleNewton() {
	res := optlab.Train(optlab.Saddle().From(0.1, 0.05), optlab.Newton(), optlab.DampedNewton(), optlab.LineSearch()).MustRun()
	for _, run := range res.Runs {
		fmt.Printf("%s ends at a loss of %.3f\n", run.Name, run.Final(optlab.TrainLoss))
	}
	// Output:
	// Newton ends at a loss of 0.500
	// damped Newton ends at a loss of 0.000
	// line search ends at a loss of 0.000
}

func ExampleBatching() {
	show := optlab.Custom("show", 1, func(s *optlab.Step) { fmt.Print(s.Batch) })
	for _, sampler := range []optlab.Sampler{optlab.FullBatch(), optlab.Cyclic(2), optlab.Reshuffled(2), optlab.Sampled(2)} {
		fmt.Print(sampler, ": ")
		optlab.Train(optlab.LeastSquares(optlab.Sine(5)), show).Batches(sampler).Steps(3).MustRun()
		fmt.Println()
	}
	// Output:
	// full batch: [0 1 2 3 4][0 1 2 3 4][0 1 2 3 4]
	// cyclic 2: [0 1][2 3][4]
	// reshuffled 2: [4 1][3 0][2]
	// sampled 2: [2 1][4 4][0 3]
}

func ExampleData() {
	for _, data := range []optlab.Data{
		optlab.Digits().HoldOutAfter(1200), optlab.Wine(), optlab.BreastCancer(), optlab.Regression(100, 10, 0.5), optlab.SparseFeatures(100, 2, 8, 0.1),
		optlab.Blobs(90, 3, 0.3), optlab.Moons(100, 0.1), optlab.Spirals(100, 2, 0.1), optlab.MemoryTask(100, 30, 0.5), optlab.Sine(20).Encode(optlab.Polynomial(3)),
	} {
		rows := optlab.Must(data.Load())
		fmt.Printf("%s: %d rows of %d inputs, %d classes\n", rows.Name, rows.Rows, rows.Inputs, len(rows.Classes))
	}
	// Output:
	// digits: 1200 rows of 64 inputs, 10 classes
	// wine: 178 rows of 13 inputs, 3 classes
	// breast cancer: 569 rows of 30 inputs, 2 classes
	// regression data: 100 rows of 10 inputs, 0 classes
	// sparse features: 100 rows of 10 inputs, 0 classes
	// blobs: 90 rows of 2 inputs, 3 classes
	// moons: 100 rows of 2 inputs, 2 classes
	// spirals: 100 rows of 2 inputs, 2 classes
	// the memory task: 100 rows of 30 inputs, 2 classes
	// sin 3x: 20 rows of 4 inputs, 0 classes
}
