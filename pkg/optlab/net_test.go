package optlab

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func TestInitializers(t *testing.T) {
	for name, c := range map[string]struct {
		init      Initializer
		in, out   int
		sd, bound float64
	}{
		"Glorot":          {Glorot, 3, 5, 0.5, 0.8660254},
		"He reads fan-in": {He, 2, 600, 1, 1.7320508},
		"a gain":          {Glorot.Gain(3), 3, 5, 1.5, 2.5980762},
		"uniform":         {Uniform(3), 9, 9, math.Sqrt(3), 3},
		"Gaussian":        {Gaussian(2), 9, 9, 2, math.Inf(1)},
		"normal Glorot":   {Glorot.Normal(), 3, 5, 0.5, math.Inf(1)},
	} {
		var w Sample
		for rng := Rand(name); len(w) < 100_000; {
			w = append(w, Must(c.init.Draw(c.in, c.out, rng))...)
		}
		near(t, name+": the standard deviation", math.Sqrt(w.Variance())/c.sd, 1, 0.01)
		if largest := w.Map(math.Abs).Max(); largest > c.bound+1e-7 || largest < min(0.999*c.bound, 3*c.sd) {
			t.Errorf("%s: the largest weight is %v, want a bound of %v", name, largest, c.bound)
		}
	}
	for _, shape := range [][2]int{{3, 7}, {7, 3}, {3, 3}} {
		var w mat.Matrix = mat.NewDense(shape[0], shape[1], Must(Orthogonal.Gain(2).Draw(shape[0], shape[1], Rand(0))))
		if shape[0] > shape[1] {
			w = w.T()
		}
		var gram mat.Dense
		gram.Mul(w, w.T())
		allNear(t, "WWᵀ", gram.RawMatrix().Data, []float64{4, 0, 0, 0, 4, 0, 0, 0, 4}, 1e-14)
	}
}

func TestBiases(t *testing.T) {
	start := func(n Net, data Data, loss Loss) Point {
		return Must(AtStart(n.Weights(AllEqual(0)).Fit(data, loss), 0))
	}
	line := Sine(4)
	lstm := start(NewNet().LSTM(1, 1).Biases(GateBias(1)), line, Squared).Theta
	allNear(t, "an LSTM's biases i, f, g, o", lstm[8:], []float64{0, 1, 0, 0}, 0)
	gated := start(NewNet().Gated(1, Identity, ConstantBias(2), GateBias(1)), line, Squared)
	allNear(t, "h·u", Must(Must(gated.Model()).Predict([]float64{0})), []float64{2 * 0.7310586}, 1e-7)
	hidden := start(NewNet().Dense(2, ReLU).Dense(1, Identity).Biases(ConstantBias(0.1)), line, Squared).Theta
	allNear(t, "hidden biases only", hidden, []float64{0, 0, 0.1, 0.1, 0, 0, 0}, 0)

	classes := FromFlat(4, []float64{1, 2, 3, 4}, []float64{7, 7, 7, 9}).Classes()
	softmax := start(NewNet().Dense(2, Identity).Biases(ClassPriors), classes, CrossEntropy)
	allNear(t, "softmax(b)", Must(Must(softmax.Model()).Predict([]float64{5})), []float64{0.75, 0.25}, 1e-15)
	sigmoid := start(NewNet().Dense(1, Identity, ClassPriors), classes, Logistic)
	allNear(t, "sigmoid(b)", Must(Must(sigmoid.Model()).Predict([]float64{5})), []float64{0.25}, 1e-15)
	near(t, "the error rate", sigmoid.Measure(ErrorRate), 0.25, 0)
}

func TestExtremeLogits(t *testing.T) {
	data := FromFlat(3, []float64{0, 0, 0}, []float64{0, 1, 2}).Classes()
	p := Must(At(NewNet().Dense(3, Identity).Fit(data, CrossEntropy), []float64{0, 0, 0, -431, 279, 427}))
	near(t, "the loss", p.TermLoss(0), 858, 1e-12)
	allNear(t, "the gradient", p.Grad(0)[3:], []float64{-1, 0, 1}, 1e-12)
	copy(p.Theta[3:], []float64{1000, 1000, -1000})
	allNear(t, "the softmax", Must(Must(p.Model()).Predict([]float64{0})), []float64{0.5, 0.5, 0}, 1e-12)
}

func TestEncodings(t *testing.T) {
	half := math.Exp(-0.5)
	for name, c := range map[string]struct {
		encoding Encoding
		x, want  []float64
	}{
		"powers":    {Polynomial(3), []float64{2}, []float64{1, 2, 4, 8}},
		"monomials": {Polynomial(2), []float64{2, 3}, []float64{1, 2, 4, 6, 3, 9}},
		"Fourier":   {Fourier(2), []float64{0.5}, []float64{1, 1, 0, 0, -1}},
		"radial":    {Radial(2, 0, 2), []float64{2, 0}, []float64{half, 1, half * half, half}},
		"one-hot":   {OneHot(3), []float64{2, 0}, []float64{0, 0, 1, 1, 0, 0}},
		"own":       {EncodingFunc(2, func(y, x []float64) { y[1] = -x[0] }), []float64{4}, []float64{0, -4}},
	} {
		allNear(t, name, Must(FromFlat(1, c.x, []float64{0}).Encode(c.encoding).Load()).X, c.want, 1e-15)
	}
	_, err := Sine(5).Encode(OneHot(3)).Load()
	wantError(t, err, "OneHot(3)", "whole numbers from 0 to 2")
}

func TestScalingSeesOnlyTrainingRows(t *testing.T) {
	x, y := []float64{1, 3, math.NaN(), 1000}, []float64{10, 30, 20, 0}
	data := FromFlat(4, x, y).Standardize().HoldOutAfter(3)
	rows := Must(data.Load())
	allNear(t, "the rows", slices.Concat(rows.X, rows.HeldOut.X), []float64{-1, 1, 0, 998}, 1e-15)
	model := Must(only(t, Train(LeastSquares(data).Intercept(), Newton())).Model())
	allNear(t, "predictions from raw rows", Must(model.Predict([]float64{5, math.NaN()})), []float64{50, 20}, 1e-12)

	numbers := LinSpace(0, 99, 100)
	split := Must(FromFlat(100, numbers, numbers).HoldOut(0.3).Load())
	all := slices.Sorted(slices.Values(slices.Concat(split.X, split.HeldOut.X)))
	if split.Rows != 70 || !slices.Equal(split.X, split.Y) || slices.Equal(split.X, numbers[:70]) || !slices.Equal(all, numbers) {
		t.Errorf("the training rows are %v", split.X)
	}
}

func TestNetsLearnTheirTasks(t *testing.T) {
	mlp := func(outputs int) Net { return NewNet().Stack(2, 32, ReLU).Dense(outputs, Identity).Weights(He) }
	for name, problem := range map[string]Function{
		"digits":  mlp(10).Fit(Digits().HoldOut(0.3), CrossEntropy),
		"wine":    mlp(3).Fit(Wine().HoldOut(0.3).Standardize(), Squared),
		"cancer":  LogisticRegression(BreastCancer().HoldOut(0.3).Standardize()),
		"moons":   mlp(1).Fit(Moons(400, 0.1).HoldOut(0.3), Hinge),
		"spirals": mlp(3).Fit(Spirals(900, 3, 0.05).HoldOut(0.3), CrossEntropy),
		"memory":  NewNet().LSTM(8, 10).Dense(1, Identity).Biases(GateBias(3)).Fit(MemoryTask(400, 10, 0.5).HoldOut(0.3), Logistic),
	} {
		run := only(t, Train(problem, Adam(0.01)).Batches(Reshuffled(32)).Steps(600))
		if accuracy := run.Final(HeldOutAccuracy); !(accuracy >= 0.9) {
			t.Errorf("%s: the held-out accuracy is %v", name, accuracy)
		}
	}
}

func TestReport(t *testing.T) {
	// A linear layer multiplies the mean square by (inputs)·Var(w) forwards, and by (outputs)·Var(w) backwards.
	probe := Must(NewNet().Dense(100, Identity).Weights(Gaussian(0.2)).Probe(400))
	near(t, "the forward factor", probe.Forward(), 16, 0.05)
	near(t, "the backward factor", probe.Backward(), 4, 0.05)
	near(t, "Glorot's bound", probe.Layers[0].GlorotBound, math.Sqrt(6.0/500), 1e-15)

	net := NewNet().Dense(5, ReLU, Given(1, 1, 1, 2, 0)).Dense(1, Identity)
	l := Must(Must(AtStart(net.Fit(Sine(10), Squared), 0)).Report()).Layers[0]
	if l.Dead != 1 || l.Duplicates != 2 || l.Active != 0.4 || l.Weights.Largest != 2 {
		t.Errorf("got %d dead, %d duplicates and %v active", l.Dead, l.Duplicates, l.Active)
	}
}
