package optlab

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/mat"
)

func smoothProblems() map[string]Function {
	iris, blobs := Iris().Standardize(), Blobs(30, 2, 1)
	swish := ActivationFunc("swish", func(z float64) (float64, float64) {
		s, slope := Sigmoid.At(z)
		return z * s, s + z*slope
	})
	logCosh := LossFunc(func(grad, out, target []float64) float64 {
		grad[0] = math.Tanh(out[0] - target[0])
		return math.Log(math.Cosh(out[0] - target[0]))
	})
	return map[string]Function{
		"Rosenbrock": Rosenbrock(), "valley": Valley(10).Rotate(0.5), "saddle": Saddle(), "plateau": Plateau(), "wells": Wells().L2(0.1),
		"cliff": Cliff().From(0.6, 1), "quadratic": Quadratic(1, 2, 3).RotateRandomly().L2(0.2), "ladder": Ladder(10, 1), "expectation": noisyBowl(),
		"least squares": LeastSquares(Regression(9, 3, 1)).Intercept().L2(0.3), "one-hot least squares": LeastSquares(iris).Intercept(),
		"logistic": LogisticRegression(blobs).Intercept(), "softmax": SoftmaxRegression(iris).Intercept().L2(0.01),
		"lecture net": OneHiddenLayer(3, Sigmoid).Fit(Sine(9).Encode(Fourier(2)), Squared),
		"deep":        NewNet().Stack(2, 3, Tanh).Dense(3, Softplus).Dense(3, Identity).Fit(iris, CrossEntropy),
		"gated":       NewNet().Gated(3, Tanh).Dense(1, Identity).Biases(GateBias(1)).Fit(blobs, Logistic),
		"LSTM":        NewNet().LSTM(2, 4).Dense(1, Identity).Fit(MemoryTask(6, 4, 0.5), Logistic),
		"user's own":  NewNet().Dense(3, swish).Dense(1, Identity).Fit(Sine(9), logCosh),
	}
}

func TestEveryGradientMatchesDifferences(t *testing.T) {
	problems := smoothProblems()
	problems["ReLU, hinge"] = NewNet().Dense(4, ReLU).Dense(1, Identity).Fit(Moons(20, 0.1), Hinge)
	problems["leaky ReLU, Huber"] = NewNet().Dense(4, LeakyReLU(0.1)).Dense(1, Identity).Fit(Regression(9, 2, 1), Huber(0.7))
	problems["no gradient given"] = Func("f", func(y []float64) float64 { return math.Sin(y[0]) * math.Exp(y[1]) }).From(1, 2)
	problems["curve"] = Curve("c", []float64{1, 2, 3}, []float64{2, 1, 0}, func(b []float64, x float64) float64 { return b[0] * math.Exp(b[1]*x) }).From(1, -1)
	for name, problem := range problems {
		for seed := range 3 {
			p := Must(AtStart(problem.Jitter(Gaussian(0.1)), seed))
			want := fd.Gradient(nil, p.objective.loss, p.Theta, &fd.Settings{Formula: fd.Central, Step: 1e-6})
			allNear(t, name, p.Grad(), want, 1e-6)
		}
	}
}

func TestEveryHessianMatchesDifferences(t *testing.T) {
	for name, problem := range smoothProblems() {
		p := Must(AtStart(problem.Jitter(Gaussian(0.1)), 0))
		want := mat.NewDense(len(p.Theta), len(p.Theta), nil)
		fd.Jacobian(want, func(grad, x []float64) { copy(grad, p.objective.grad(x)) }, p.Theta, &fd.JacobianSettings{Formula: fd.Central, Step: 1e-6})
		allNear(t, name, mat.DenseCopyOf(Must(p.Hessian())).RawMatrix().Data, want.RawMatrix().Data, 1e-5)
	}
}

func TestKnownMinimaAreMinima(t *testing.T) {
	problems := smoothProblems()
	problems["blank pixels"] = LeastSquares(FromFlat(1797, Must(Digits().Load()).X, Must(Digits().Load()).Y))
	problems["more columns than rows"] = LeastSquares(Regression(3, 7, 1))
	problems["unscaled"] = LogisticRegression(BreastCancer()).Intercept().L2(1e-4)
	problems["singular softmax"] = SoftmaxRegression(Blobs(90, 3, 1)).Intercept()
	known := 0
	for name, problem := range problems {
		best, err := AtMinimum(problem)
		if err != nil {
			continue
		}
		known++
		near(t, name+": the gradient", best.Grad().Norm(), 0, 1e-7)
		near(t, name+": the excess", best.Excess(), 0, 1e-14)
		for seed := range 5 {
			p := Must(AtStart(problem.Jitter(Gaussian(1)), seed))
			if near(t, name+": an excess", p.Excess(), p.Loss()-best.Loss(), 1e-11); p.Excess() < 0 {
				t.Errorf("%s is lower at %v", name, p.Theta)
			}
		}
	}
	if known != 16 {
		t.Errorf("%d problems know their minimum, want 16", known)
	}
	_, err := AtMinimum(LogisticRegression(Blobs(20, 2, 0.01)))
	wantError(t, err, "can be separated", "add L2")
}

func TestLadderMatchesItsClosedForm(t *testing.T) {
	ladder := Ladder(1e10, 1)
	best := Must(AtMinimum(ladder))
	allNear(t, "θ*", best.Theta, slices.Repeat([]float64{1}, 41), 1e-9)
	near(t, "min J", best.Loss(), 0.5, 1e-14)
	run := only(t, Train(ladder, SGD(1)).Steps(1000).RecordAt(100))
	for i, k := range run.K {
		want := 0.0
		for _, lambda := range LogSpace(1, 1e-10, 41) {
			want += lambda * math.Pow(1-lambda, 2*float64(k)) / 2
		}
		near(t, "the excess over its closed form", run.Series(Excess)[i]/want, 1, 1e-10)
	}
}

func TestSlopeKnowsGeometricDecay(t *testing.T) {
	g := Train(Quadratic(0.01), SGD(1)).Steps(2000).MustRun().Group(0)
	if s := g.Slope(Excess, 10, 2000); !s.Geometric || math.Abs(s.Factor-0.99*0.99) > 1e-9 {
		t.Errorf("got %+v", s)
	}
	if s := FitSlope([]float64{1, 10, 100, 1000}, []float64{3, 0.03, 3e-4, 0}); s.Geometric || math.Abs(s.Value+2)+math.Abs(s.Scale-3) > 1e-12 {
		t.Errorf("got %+v", s)
	}
	if s := Train(Quadratic(1), SGD(3)).Steps(2000).MustRun().Group(0).Slope(Excess, 10, 2000); s.Value <= 0 {
		t.Errorf("a diverged run has the slope %v", s)
	}
}

func TestSpectrumOfLargeProblems(t *testing.T) {
	eigenvalues := append(LinSpace(1, 2, 498), -3, 7)
	s := Must(AtStart(Quadratic(eigenvalues...).RotateRandomly(), 0)).Spectrum()
	if allNear(t, "the extremes", []float64{s.Min, s.Max}, []float64{-3, 7}, 1e-6); s.Values != nil || !math.IsInf(s.Condition(), 1) {
		t.Errorf("got %+v", s)
	}
	near(t, "κ", Must(AtStart(Valley(50).Rotate(1), 0)).Spectrum().Condition(), 50, 1e-12)
	for _, sigma := range []Activation{Tanh, ReLU} {
		p := Must(AtStart(NewNet().Dense(12, sigma).Dense(3, Identity).Fit(Iris().Standardize(), CrossEntropy), 0))
		whole, ends := p.Spectrum(), p.extremes(100, 1e-6)
		allNear(t, sigma.String(), []float64{ends.Min, ends.Max}, []float64{whole.Min, whole.Max}, 1e-4)
	}
	_, err := Must(AtStart(Quadratic(make([]float64, 6000)...), 0)).Hessian()
	wantError(t, err, "6000×6000", "use Spectrum")
}

func TestLinePlaneAndNoise(t *testing.T) {
	p := Must(At(Quadratic(2, 4), []float64{1, 0}))
	allNear(t, "the line", Must(p.Line([]float64{1, 1}, []float64{0, 0.5, 2})), []float64{1, 1.5, 9}, 1e-15)
	plane := Must(p.Plane([]float64{1, 0}, []float64{0, 1}, []float64{-1, 1}, []float64{0, 1, 2}))
	allNear(t, "the plane", slices.Concat(plane...), []float64{0, 2, 8, 4, 6, 12}, 1e-15)
	_, err := p.Line([]float64{1}, []float64{0})
	wantError(t, err, "the length of to is 1, want 2")

	// The terms' gradients at 0 are −1, −2 and −6.
	near(t, "the noise", Must(AtStart(LeastSquares(FromFlat(3, []float64{1, 1, 1}, []float64{1, 2, 6})), 0)).Noise(), 14.0/3, 1e-15)
}
