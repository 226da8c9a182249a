package optlab

import (
	"math"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// firstOrderRules feeds the shared properties. Each rate suits a curvature near 1.
func firstOrderRules() []Optimizer {
	return []Optimizer{
		SGD(0.3), Momentum(0.1, 0.5), Nesterov(0.1, 0.5), Nesterov(0.1, 0).AlphaBy(RisingAlpha),
		IAG(0.01), SAG(0.02), SAGA(0.05), SVRG(0.05, 40),
		DeltaBarDelta(0.1, 1.1, 0.5), Jacobs(0.1, 0.01, 0.5, 0.7),
		AdaGrad(0.5), RMSProp(0.01, 0.9), RMSPropMomentum(0.003, 0.9, 0.5), RMSPropNesterov(0.003, 0.9, 0.5), Adam(0.02), AdamW(0.02, 1e-3),
		SGD(0.3).Clip(0.5), SGD(0.3).ClipValue(0.5), SGD(0.3).WeightDecay(1e-3), SGD(0.3).Scaled(1, 0.5, 2), SGD(0.3).Averaged(100),
		SGD(0.3).Decay(OnStall(10, 0.5)), SGD(0.3).Decay(Pflug(10, 0.5)), SGD(0.3).Decay(CosineDecay(500, 0.1).WarmUp(5, 0.1)),
	}
}

func allRules() []Optimizer {
	return append(firstOrderRules(), LineSearch(), BFGS(), LBFGS(5), Newton(), DampedNewton(), LevenbergMarquardt())
}

func TestEveryRuleDescendsABowl(t *testing.T) {
	for _, run := range Train(LeastSquares(Regression(20, 3, 0.1)), allRules()...).Steps(1500).MustRun().Runs {
		if excess := run.Series(Excess); !(excess[len(excess)-1] < 1e-3*excess[0]) || run.Status == Diverged {
			t.Errorf("%s: %v, with the excess from %g to %g", run.Name, run.Status, excess[0], excess[len(excess)-1])
		}
	}
}

func TestEveryRuleStaysPutAtZeroGradient(t *testing.T) {
	atMinimum := LeastSquares(FromRows([][]float64{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, []float64{0, 0, 0}))
	for _, run := range Train(atMinimum, allRules()...).Steps(5).MustRun().Runs {
		if !slices.Equal(run.Theta, []float64{0, 0, 0}) || run.Status == Diverged {
			t.Errorf("%s: %v at %v", run.Name, run.Status, run.Theta)
		}
	}
}

func sameRuns(a, b []Run) bool {
	return slices.EqualFunc(a, b, func(a, b Run) bool {
		return a.Name == b.Name && a.Status == b.Status && slices.Equal(a.Theta, b.Theta) && slices.Equal(a.Loss, b.Loss) && slices.Equal(a.Cost, b.Cost)
	})
}

func TestBitsDoNotDependOnCores(t *testing.T) {
	net := NewNet().Dense(200, ReLU).Dense(10, Identity).Fit(Digits(), CrossEntropy)
	for _, e := range []Experiment{
		Train(LeastSquares(Regression(20, 3, 0.1)), firstOrderRules()...).Batches(Reshuffled(3)).Steps(50).Seeds(3),
		Train(net, Adam(1e-3)).Batches(Sampled(512)).Steps(4),
	} {
		cores := runtime.GOMAXPROCS(1)
		alone := e.MustRun()
		runtime.GOMAXPROCS(5)
		together := e.MustRun()
		runtime.GOMAXPROCS(cores)
		if !sameRuns(alone.Runs, together.Runs) {
			t.Errorf("%s differs between one core and five", alone.Runs[0].Problem.Name)
		}
	}
}

func TestStepsAllocateNothing(t *testing.T) {
	tiny := NewNet().Dense(1, Tanh).Dense(1, Identity, NoBias).Fit(Sine(20), Squared)
	for _, problem := range []Problem{LeastSquares(Regression(20, 3, 0.1)), tiny} {
		for _, o := range firstOrderRules() {
			allocations := func(steps int) float64 {
				return testing.AllocsPerRun(2, func() { Train(problem, o).Batches(Reshuffled(3)).Steps(steps).RecordAt().MustRun() })
			}
			if short, long := allocations(10), allocations(2010); long-short > 100 { // a count of set-up varies a little
				t.Errorf("%s allocates %v times in 10 steps and %v in 2010", o.rule.Name, short, long)
			}
		}
	}
}

func TestSettersLeaveTheirReceiverAlone(t *testing.T) {
	scale, start := []float64{1, 1}, []float64{1, 1}
	o, p := Adam(0.1), Rosenbrock().From(start...)
	e := Train(p, o, SGD(1e-4).Scaled(scale...)).Steps(20).Record(GradNorm)
	before := e.MustRun()

	o.Betas(0.1, 0.2).Delta(1).Rate(3).Clip(1).Decay(Harmonic()).Named("other")
	p.From(3, 3).L2(1).Jitter(Gaussian(1))
	e.Steps(3).Seeds(4).Until(Below(GradNorm, 1e9)).Record(Gradients).TuneRates(5).MustRun()
	scale[0], start[0] = 9, 9
	if !sameRuns(before.Runs, e.MustRun().Runs) || o.Rule().Constants["beta1"] != 0.9 {
		t.Error("a description changed")
	}
}

func TestRecordingNeverChangesARun(t *testing.T) {
	problem := NewNet().Dense(4, Tanh).Dense(3, Identity).Fit(Iris().HoldOut(0.3), CrossEntropy)
	rapid.Check(t, func(t *rapid.T) {
		o := rapid.SampledFrom(firstOrderRules()[:19]).Draw(t, "rule")
		e := Train(problem, o).Batches(Sampled(rapid.IntRange(1, 9).Draw(t, "batch"))).Steps(rapid.IntRange(1, 25).Draw(t, "steps"))
		plain := e.RecordAt().MustRun().Runs[0]
		watched := e.RecordEvery(rapid.IntRange(1, 9).Draw(t, "every")).
			Record(TrainLoss, GradNorm, HeldOutLoss, Accuracy, Iterates, CoordinateRates, AllState).MustRun().Runs[0]
		if !slices.Equal(plain.Theta, watched.Theta) || plain.Cost[1] != watched.Cost[len(watched.K)-1] {
			t.Fatal("recording changed the run")
		}
		for _, n := range []int{len(watched.Loss), len(watched.Path), len(watched.Series(GradNorm)), len(watched.Snapshots(CoordinateRates))} {
			if n != len(watched.K) {
				t.Fatalf("a history has %d entries, want %d", n, len(watched.K))
			}
		}
	})
}

// Each value is worked by hand.
func TestFirstSteps(t *testing.T) {
	bowl := Quadratic(1)
	// The terms ½y² and ½(y − 2)².
	pair := Sum("pair", 2, func(grad, y []float64, i int) float64 {
		grad[0] = y[0] - 2*float64(i)
		return grad[0] * grad[0] / 2
	}).From(4)
	for name, c := range map[string]struct {
		problem Problem
		o       Optimizer
		want    []float64
	}{
		"SGD":                          {bowl, SGD(0.1), []float64{0.9, 0.81}},
		"momentum":                     {bowl, Momentum(0.1, 0.9), []float64{0.9, 0.72}},
		"Nesterov looks ahead":         {bowl, Nesterov(0.1, 0.9), []float64{0.9, 0.729}},
		"rising alpha":                 {bowl, Nesterov(0.1, 0).AlphaBy(RisingAlpha), []float64{0.9, 0.7875}},
		"Adam counts its steps":        {constantSlope(2), Adam(0.1), []float64{-0.1, -0.2, -0.3}},
		"AdamW":                        {constantSlope(2), AdamW(0.1, 0.5), []float64{-0.1, -0.195}},
		"AdaGrad":                      {constantSlope(2), AdaGrad(0.1), []float64{-0.1, -0.1 - 0.1/math.Sqrt2}},
		"delta is outside the root":    {constantSlope(1), RMSProp(0.1, 0.9).Delta(1), []float64{-0.0759747}},
		"r starts with 1 - rho":        {constantSlope(1), RMSProp(0.1, 0.9).Delta(0), []float64{-0.3162278, -0.5456435}},
		"RMSProp with momentum":        {constantSlope(1), RMSPropMomentum(0.1, 0.75, 0.5), []float64{-0.2, -0.3 - 0.1/math.Sqrt(0.4375)}},
		"RMSProp with Nesterov":        {bowl, RMSPropNesterov(0.1, 0.75, 0.5), []float64{0.8, 0.7 - 0.07/math.Sqrt(0.31)}},
		"delta-bar-delta grows":        {bowl, DeltaBarDelta(0.1, 2, 0.5), []float64{0.9, 0.72, 0.432}},
		"delta-bar-delta shrinks":      {bowl, DeltaBarDelta(1.5, 2, 0.5), []float64{-0.5, -0.125, 0.0625}},
		"Jacobs adds":                  {bowl, Jacobs(0.1, 0.05, 0.5, 0.7), []float64{0.9, 0.765, 0.612}},
		"Jacobs compares with the bar": {bowl, Jacobs(1.5, 0.05, 0.5, 0.7), []float64{-0.5, -0.125, -0.078125}},
		"incremental":                  {pair, SGD(0.5).Batches(Cyclic(1)), []float64{2, 2, 1}},
		"IAG":                          {pair, IAG(0.5), []float64{3, 1.75, 1.0625}},
		"IAG's window":                 {pair, IAG(0.5).Batches(listed{{0}}), []float64{3, 1.25, 0.1875}},
		"SAG's table":                  {pair, SAG(0.5).Batches(listed{{0}}), []float64{3, 2.25, 1.6875}},
		"SAGA":                         {pair, SAGA(0.5).Batches(Cyclic(1)), []float64{2, 1, 1.5}},
		"SVRG":                         {pair, SVRG(0.5, 5).Batches(Cyclic(1)), []float64{2.5, 1.75}},
		"averaging":                    {bowl, SGD(0.5).Averaged(1), []float64{0.5, 0.25, 0.1875}},
		"scaling":                      {bowl, SGD(0.1).Scaled(2), []float64{0.8, 0.64}},
		"Newton":                       {Func("quartic", func(y []float64) float64 { return math.Pow(y[0], 4) }).From(3), Newton(), []float64{2, 4.0 / 3}},
	} {
		var got []float64
		for _, theta := range only(t, Train(c.problem, c.o).Steps(len(c.want))).Path[1:] {
			got = append(got, theta[0])
		}
		allNear(t, name, got, c.want, 1e-7)
	}
}

func TestZeroGradientsAreNotDivided(t *testing.T) {
	step := func(o Optimizer, slope ...float64) []float64 {
		return only(t, Train(constantSlope(slope...), o).Steps(1)).Theta
	}
	allNear(t, "AdaGrad", step(AdaGrad(0.1), 0, 2), []float64{0, -0.1}, 1e-6)
	allNear(t, "a clipped zero", step(SGD(1).Clip(1), 0, 0), []float64{0, 0}, 0)
	allNear(t, "a clipped gradient", step(SGD(1).Clip(1), 3, 4), []float64{-0.6, -0.8}, 1e-15)
	allNear(t, "a gradient at the limit", step(SGD(1).Clip(5), 3, 4), []float64{-3, -4}, 0)
	allNear(t, "a vast gradient", step(SGD(1).Clip(1), 3e200, 4e200), []float64{-0.6, -0.8}, 1e-15)
	if theta := step(RMSPropNesterov(0.1, 0.9, 0.9).Delta(0), 0, 1); !math.IsNaN(theta[0]) {
		t.Errorf("the printed loop gave %v, want 0/0", theta[0])
	}
}

func TestAggregatedRulesConvergeExactly(t *testing.T) {
	far := slices.Repeat([]float64{1e9}, 5)
	res := Train(LeastSquares(Regression(50, 5, 0.5)).From(far...), IAG(0.005), SAG(0.01), SAGA(0.02), SVRG(0.02, 100)).Steps(40_000).MustRun()
	if worst := res.Medians(Excess).Max(); !(worst < 1e-24) {
		t.Errorf("the excesses are %v", res.Medians(Excess))
	}
}

func TestSearchesFindRosenbrocksMinimum(t *testing.T) {
	for _, run := range Train(Rosenbrock(), BFGS(), LBFGS(10), Newton(), DampedNewton()).MustRun().Runs {
		if allNear(t, run.Name, run.Theta, []float64{1, 1}, 1e-9); run.Status != Converged || run.Steps() > 100 {
			t.Errorf("%s: %v after %d steps", run.Name, run.Status, run.Steps())
		}
	}
}

func TestOnlyPureNewtonEndsAtASaddle(t *testing.T) {
	res := Train(Saddle().From(0.1, 0.05), Newton(), DampedNewton()).Steps(50).MustRun()
	allNear(t, "the losses", res.Medians(TrainLoss), []float64{0.5, 0}, 1e-12)
}

func TestSearchesEndOnAwkwardFunctions(t *testing.T) {
	barrier := Func("barrier", func(y []float64) float64 { return 100*y[0] - math.Log(y[0]) }).From(0.5) // NaN below 0
	lying := FuncGrad("wrong gradient", func(grad, y []float64) float64 { grad[0] = -y[0]; return y[0] * y[0] }).From(1)
	for _, o := range []Optimizer{LineSearch(), BFGS(), LBFGS(3), DampedNewton()} {
		near(t, o.rule.Name+" at a barrier", only(t, Train(barrier, o)).Theta[0], 0.01, 1e-6)
		if run := only(t, Train(constantSlope(1), o).Steps(20)); run.Status != Diverged {
			t.Errorf("%s with no minimum: %v at %v", run.Name, run.Status, run.Theta)
		}
		if run := only(t, Train(lying, o)); run.Status == Converged || run.Theta[0] != 1 {
			t.Errorf("%s with a wrong gradient: %v at %v", run.Name, run.Status, run.Theta)
		}
	}
}

func TestDefaultNamesTellRivalsApart(t *testing.T) {
	sgd := SGD(0.5).Batches(Sampled(1))
	var got []string
	for _, g := range Train(Ladder(10, 1), SGD(0.5), sgd.Decay(Harmonic()), Momentum(0.1, 0.5), Momentum(0.1, 0.9), Momentum(0.1, 0.9).Clip(1),
		Adam(0.1), Adam(0.1), LBFGS(3), IAG(0.1).Named("mine")).Steps(1).Seeds(2).MustRun().Groups() {
		got = append(got, g.Name)
	}
	want := []string{"gradient descent 0.5", "SGD 0.5, 1/(k+1)", "Momentum 0.1, α 0.5", "Momentum 0.1, α 0.9", "Momentum 0.1, α 0.9, clip 1",
		"Adam 0.1", "Adam 0.1 (2)", "L-BFGS", "mine"}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %q", got)
	}
}
