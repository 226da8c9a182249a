package optlab

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"
)

func noisyBowl() Function {
	return Expectation("noisy bowl", func(grad, y []float64, rng *rand.Rand) float64 {
		grad[0] = y[0] - rng.NormFloat64()
		return grad[0] * grad[0] / 2
	}).From(5)
}

func TestBadInputFailsBeforeAnyWork(t *testing.T) {
	var work atomic.Int64
	sum := func(terms, dim int) Function {
		return Sum("counted", terms, func(_, _ []float64, _ int) float64 { work.Add(1); return 0 }).From(make([]float64, dim)...)
	}
	p, ok := sum(10, 2), SGD(0.1)
	with := func(o Optimizer) Experiment { return Train(p, ok, o) }
	on := func(p Problem) Experiment { return Train(p, ok) }
	out := NewNet().Dense(1, Identity)
	for want, e := range map[string]Experiment{
		"SGD: rate is -1, want a finite number above 0":    with(SGD(-1)),
		"Adam: rate is NaN":                                with(Adam(math.NaN())),
		"Momentum: alpha is 1.5, want 0 <= alpha < 1":      with(Momentum(0.1, 1.5)),
		"Nesterov: alpha is 1,":                            with(Nesterov(0.1, 1).Named("x").Clip(1)),
		"RMSProp: rho is -0.1":                             with(RMSProp(0.1, -0.1)),
		"LBFGS: memory is 0":                               with(LBFGS(0)),
		"SVRG: every is 0":                                 with(SVRG(0.1, 0)),
		"LinearDecay: tau is 0":                            with(ok.Decay(LinearDecay(0, 0.01))),
		"OnStall: f is 2":                                  with(ok.Decay(OnStall(5, 2))),
		"Delta does not apply to SGD":                      with(ok.Delta(1)),
		"Clip does not apply to BFGS":                      with(BFGS().Clip(1)),
		"Decay does not apply to LineSearch":               with(LineSearch().Decay(Harmonic())),
		"Adam sets its own rate":                           with(Adam(1).Scaled(1, 1)),
		"Scaled has 3 factors, want one for each of the 2": with(ok.Scaled(1, 2, 3)),
		"the size is 0":                                    with(ok.Batches(Sampled(0))),
		"add .Batches(optlab.FullBatch())":                 with(LineSearch()).Batches(Sampled(2)),
		"needs a sum of squares":                           with(LevenbergMarquardt()),
		"an Optimizer is empty":                            with(Optimizer{}),
		"update is nil":                                    with(Custom("mine", 1, nil)),
		"past the limit of 1 GiB: use SVRG":                Train(sum(1e6, 1000), ok, SAG(0.1)),
		"6000×6000 matrix, past the limit":                 Train(sum(1, 6000), ok, Newton()),
		"1000000 runs, past the limit":                     on(p).Seeds(1e6),
		"record fewer steps":                               on(p).Steps(1e9).RecordEvery(1),
		"Steps: n is 0":                                    on(p).Steps(0),
		"Seeds: n is -1":                                   on(p).Seeds(-1),
		"the number of optimizers is 0":                    Train(p),
		"give it with Minimum":                             on(p).Record(Excess),
		"is not a model fitted to data":                    on(p).Until(Above(Accuracy, 0.9)),
		"give its starting point with From":                on(sum(3, 0)),
		"theta[1] is NaN":                                  on(p.From(0, math.NaN())),
		"From has 3 numbers, want 2":                       on(Rosenbrock().From(1, 2, 3)),
		"the problem is nil":                               on(nil),
		"Rotate is for a Quadratic":                        on(Rosenbrock().Rotate(1)),
		"no list of terms: use Sampled":                    on(noisyBowl()).Batches(Cyclic(1)),
		"has no passes":                                    on(noisyBowl()).Epochs(1),
		"needs a finite sum":                               Train(noisyBowl(), SAG(0.1)),
		"the length of y is 1":                             on(Curve("c", []float64{1, 2}, []float64{1}, func([]float64, float64) float64 { return 0 }).From(1)),
		"is empty":                                         on(LeastSquares(FromRows(nil, nil))),
		"x[1] has 1 numbers, want 2":                       on(LeastSquares(FromRows([][]float64{{1, 2}, {3}}, []float64{1, 2}))),
		"end it with Dense(3, Identity)":                   on(out.Fit(Iris(), CrossEntropy)),
		"use SoftmaxRegression":                            on(LogisticRegression(Iris())),
		"Logistic needs targets from 0 to 1":               on(out.Fit(Sine(9), Logistic)),
		"has no held-out rows":                             on(out.Fit(Sine(9), Squared)).Record(HeldOutLoss),
		"the net has no layers":                            on(NewNet().Fit(Sine(9), Squared)),
		"Dense: units is 0":                                on(NewNet().Dense(0, Tanh).Fit(Sine(9), Squared)),
		"the number of values is 2, want 1":                on(out.Weights(Given(1, 2)).Fit(Sine(9), Squared)),
		"ClassPriors needs an output for each class":       on(out.Biases(ClassPriors).Fit(Sine(9), Squared)),
		"fewer units or time steps":                        on(NewNet().LSTM(2000, 1e5).Dense(1, Identity).Fit(Regression(2, 1e5, 1), Squared)),
		"parameters, past the limit":                       on(NewNet().Stack(3, 1e4, ReLU).Dense(1, Identity).Fit(Sine(9), Squared)),
		"at most 2 GiB":                                    on(LeastSquares(Regression(1e9, 100, 0))),
		"use a smaller encoding":                           on(LeastSquares(Digits().Encode(Polynomial(9)))),
	} {
		_, err := e.Run(context.Background())
		wantError(t, err, want)
	}
	if work.Load() > 0 {
		t.Errorf("%d terms were evaluated", work.Load())
	}
}

func TestAPanicNamesTheUsersLine(t *testing.T) {
	_, file, line, _ := runtime.Caller(0)
	outOfRange := Custom("mine", 1, func(s *Step) { s.Theta[s.K] = 0 })
	short := Custom("mine", 1, func(s *Step) { s.Theta.Add(1, make([]float64, 1, 9)) })
	loss := LossFunc(func(_, _, _ []float64) float64 { panic("my loss") })
	for i, e := range []Experiment{
		Train(Rosenbrock(), outOfRange), Train(Rosenbrock(), short), Train(NewNet().Dense(1, Identity).Fit(Sine(5000), loss), SGD(1)),
	} {
		_, err := e.Seeds(8).Run(context.Background())
		wantError(t, err, fmt.Sprintf("%s:%d", file, line+1+i))
	}
}

func TestMistakesDuringARunAreErrors(t *testing.T) {
	mine := errors.New("my error")
	for want, o := range map[string]Optimizer{
		"my error":                   Custom("a", 1, func(s *Step) { s.Fail(mine) }),
		"change it in place":         Custom("a", 1, func(s *Step) { s.Theta = nil }),
		"factor is -1 at step 0":     SGD(1).Decay(ScheduleFunc("a", func(int) float64 { return -1 })),
		"alpha is 2 at step 0":       Momentum(1, 0).AlphaBy(func(int) float64 { return 2 }),
		"listed term 7, want 0 to 0": SGD(1).Batches(listed{{7}}),
	} {
		_, err := Train(Rosenbrock(), o).Run(context.Background())
		wantError(t, err, want)
	}
}

func TestBudgets(t *testing.T) {
	e := Train(LeastSquares(Regression(10, 2, 0.1)), SGD(0.01).Batches(Reshuffled(4)))
	for name, c := range map[string]struct {
		e           Experiment
		steps, cost int
	}{
		"steps":               {e.Steps(4), 4, 14},
		"epochs":              {e.Epochs(2), 6, 20},
		"evaluations":         {e.Evaluations(21), 7, 24},
		"whole batches":       {Train(e.problem, SGD(0.01)).Batches(Cyclic(4).DropLast()).Epochs(2), 4, 16},
		"a schedule pays":     {Train(e.problem, SGD(0.01).Decay(OnStall(5, 0.5))).Batches(Cyclic(1)).Steps(10), 10, 30},
		"SVRG pays":           {Train(e.problem, SVRG(0.01, 5)).Steps(10), 10, 40},
		"an idle rule ends":   {Train(e.problem, Custom("idle", 1, func(*Step) {})).Evaluations(9), 9, 0},
		"a tolerance is free": {Train(Quadratic(1), SGD(0.5)).Until(Below(GradNorm, 0.1)), 4, 4},
	} {
		if run := only(t, c.e); run.Steps() != c.steps || run.Cost[len(run.K)-1] != c.cost {
			t.Errorf("%s: %d steps cost %v, want %d and %d", name, run.Steps(), run.Cost, c.steps, c.cost)
		}
	}
}

func TestDivergenceIsAResult(t *testing.T) {
	for _, steps := range []int{100, 100_000} { // the first ends while its numbers are still finite
		run := only(t, Train(Quadratic(1), SGD(3)).Steps(steps))
		if run.Status != Diverged || run.Loss[1] != 2 || run.Steps() > 1100 {
			t.Errorf("%v after %d steps", run.Status, run.Steps())
		}
	}
}

func TestEarlyStoppingKeepsTheBestPoint(t *testing.T) {
	overfits := NewNet().Dense(40, Tanh).Dense(1, Identity).Fit(Regression(40, 8, 2).HoldOut(0.5), Squared)
	run := only(t, Train(overfits, Adam(0.01)).Until(NoBetter(HeldOutLoss, 30)).Record(HeldOutLoss).RecordEvery(1))
	held := run.Series(HeldOutLoss)
	if best := slices.Min(held); run.Status != Converged || run.Final(HeldOutLoss) != best || held[len(held)-31] != best {
		t.Errorf("%v with %v, where the best was %v", run.Status, run.Final(HeldOutLoss), best)
	}
}

type watchFunc func(Progress)

func (f watchFunc) Start() func(Progress) { return f }

func TestInterruptKeepsWhatWasReached(t *testing.T) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	var last Progress
	res, err := Train(Ladder(1e10, 1), SGD(0.01)).Batches(Sampled(1)).Steps(1e12).Seeds(2 * runtime.GOMAXPROCS(0)).
		Watch(watchFunc(func(p Progress) {
			if last = p; len(p.Result.Runs[0].Series(Excess)) != len(p.Result.Runs[0].K) {
				t.Error("a watcher saw a torn run")
			}
			cancel()
		})).Run(ctx)
	if err != nil {
		t.Fatal(err)
	}
	first, unstarted := res.Runs[0], res.Runs[len(res.Runs)-1]
	if first.Status != Interrupted || !(first.Final(Excess) < first.Series(Excess)[0]) || unstarted.Status != Interrupted || unstarted.Steps() > 0 || !last.Done {
		t.Errorf("%v after %d steps, and %v after %d", first.Status, first.Steps(), unstarted.Status, unstarted.Steps())
	}
	if slope := res.Group(0).Slope(Excess, 10, 1000); !(slope.Value < 0) {
		t.Errorf("the slope of what was reached is %v", slope)
	}
}

func TestSeeds(t *testing.T) {
	e := Train(noisyBowl().Jitter(Gaussian(1)), SGD(0.1), Momentum(0.1, 0)).Steps(30).Seeds(2)
	runs := e.MustRun().Runs
	allNear(t, "a rival with the same seed", runs[2].Theta, runs[0].Theta, 1e-14)
	if runs[0].Theta[0] == runs[1].Theta[0] || only(t, e.FirstSeed(1)).Theta[0] != runs[1].Theta[0] {
		t.Error("a run does not depend on its seed alone")
	}
	draws := func() []float64 {
		return []float64{only(t, e).Theta[0], Rand(3).Float64(), Must(Regression(2, 2, 1).Load()).X[0], Must(Iris().HoldOut(0.5).Load()).Column(0).Mean()}
	}
	t.Setenv("OPTLAB_SEED", "1")
	before := draws()
	t.Setenv("OPTLAB_SEED", "2")
	for i, x := range draws() {
		if x == before[i] {
			t.Errorf("OPTLAB_SEED does not shift stream %d", i)
		}
	}
}

func TestTwoEvaluationsInAStepSeeOneSample(t *testing.T) {
	only(t, Train(noisyBowl(), Custom("twice", 1, func(s *Step) {
		if a, b := s.Eval(nil, s.Theta), s.Eval(nil, s.Theta); a != b {
			t.Errorf("%v and then %v", a, b)
		}
	})).Steps(3))
}

// SGD with the rate 1/(k+1) on this problem is the running mean, whose excess is 1/2k.
func TestExpectationMatchesItsClosedForm(t *testing.T) {
	problem := noisyBowl().Mean(func(y []float64) float64 { return (y[0]*y[0] + 1) / 2 }).Minimum(0.5)
	g := Train(problem, SGD(1).Decay(Harmonic())).Steps(200).Seeds(3000).MustRun().Group(0)
	near(t, "2k times the excess", 400*g.Final(Excess).Mean(), 1, 4*math.Sqrt(2.0/3000))
	if s := g.Slope(Excess, 2, 200); math.Abs(s.Value+1) > s.High-s.Low || s.High-s.Low > 0.1 || s.Geometric {
		t.Errorf("the slope is %+v", s)
	}
}

func TestSweepAndTuning(t *testing.T) {
	bowl := Quadratic(1, 4) // the best rate is 2/(1 + 4)
	rates := []float64{0.1, 0.4, 0.45, 1}
	sweep := Sweep2("rate", rates, "alpha", []float64{0, 0.9}, func(rate, alpha float64) Experiment {
		return Train(bowl, Momentum(rate, alpha), SGD(rate).Decay(Harmonic())).Steps(30).Seeds(2)
	}).MustRun()
	allNear(t, "the best cell", sweep.Best(Excess, 0).At, []float64{0.4, 0}, 0)
	near(t, "the first cell's excess", sweep.Medians(Excess, 0)[0], (math.Pow(0.9, 60)+4*math.Pow(0.6, 60))/2, 1e-15)
	if got := sweep.Merged().Group(3).Name; got != "gradient descent, 1/(k+1), rate 0.1, alpha 0.9" {
		t.Errorf("a merged name is %q", got)
	}
	tuned := Train(bowl, SGD(1), BFGS()).TuneRates(20, rates...).MustRun()
	if run := tuned.Runs[0]; run.Rule.Rate != 0.4 || run.Name != "gradient descent 0.4" || run.Steps() != 1000 || len(tuned.Trials.Cells) != 4 {
		t.Errorf("tuning chose %s", run.Name)
	}
}
