package optlab

import (
	"math"
	"runtime"
	"slices"
	"testing"
)

// costly is a sum too long to evaluate at every record. Term i has the value i%5 + 1.
func costly(terms int) Function {
	return Sum("costly", terms, func(_, _ []float64, i int) float64 { return float64(i%5 + 1) }).From(make([]float64, 100_000)...)
}

func TestAnEstimateWeighsBatchesBySize(t *testing.T) {
	// The first step's loss goes to the record at 0. Then come batches with means 3.5, 5 and 1.5.
	run := only(t, Train(costly(5), SGD(0.1)).Batches(Cyclic(2)).Steps(30).RecordEvery(3))
	if near(t, "a pass's loss", run.Loss[1], 3, 1e-15); !run.Estimated {
		t.Error("the run does not say that its loss is an estimate")
	}
	exact := only(t, Train(costly(5), SGD(0.1)).Batches(Cyclic(2)).Steps(30).Record(TrainLoss))
	if exact.Estimated || slices.Min(exact.Loss) != 3 || slices.Max(exact.Loss) != 3 {
		t.Errorf("the exact losses are %v", exact.Loss)
	}
}

func TestFullBatchesGiveTheExactLossForFree(t *testing.T) {
	e := Train(SoftmaxRegression(Digits()), SGD(0.5)).Steps(20)
	free, paid := only(t, e), only(t, e.Record(TrainLoss))
	if allNear(t, "the loss", free.Loss, paid.Loss, 1e-13); free.Estimated || free.plan.recording.exactLoss {
		t.Error("the loss should be exact without being evaluated again")
	}
}

func TestExcessIsExactWhenItIsPutOff(t *testing.T) {
	e := Train(LeastSquares(Regression(20_000, 20, 0.5)), SGD(0.01)).Batches(Sampled(1)).Steps(500)
	later, now := only(t, e), only(t, e.Record(Excess))
	if allNear(t, "the excess", later.Series(Excess), now.Series(Excess), 0); later.plan.recording.excess || now.Path != nil {
		t.Error("the first should keep its path, and the second its excess")
	}
}

func TestDefaultRecordsSuitBothAxes(t *testing.T) {
	for _, steps := range []int{1, 7, 201, 501, 1e4, 1e9} {
		for _, dim := range []int{1, 10} {
			at := defaultSteps(steps, dim, 1)
			if at[0] != 0 || at[len(at)-1] != steps || len(at) > 700 {
				t.Fatalf("%d steps are recorded at %v", steps, at)
			}
			for i := 1; i < len(at); i++ {
				if gap := at[i] - at[i-1]; gap < 1 || gap > steps/100+1 || gap > at[i-1]/8+1 {
					t.Fatalf("%d steps have a gap from %d to %d", steps, at[i-1], at[i])
				}
			}
		}
	}
}

func TestRatesAndStateAreRecorded(t *testing.T) {
	res := Train(constantSlope(1, 2, 4), AdaGrad(1).Delta(0), Momentum(1, 0.5).Scaled(1, 2, 3), DeltaBarDelta(1, 2, 0.5)).Steps(9).RecordAt(4).
		Record(CoordinateRates, State("v")).MustRun()
	adagrad, momentum := res.Runs[0].Snapshots(CoordinateRates), res.Runs[1]
	allNear(t, "AdaGrad's rates at 4", adagrad[1], []float64{0.5, 0.25, 0.125}, 1e-15)
	allNear(t, "AdaGrad's rates at 9", adagrad[2], []float64{1.0 / 3, 1.0 / 6, 1.0 / 12}, 1e-15)
	allNear(t, "scaled rates", momentum.Snapshots(CoordinateRates)[2], []float64{1, 2, 3}, 0)
	allNear(t, "delta-bar-delta's rates", res.Runs[2].Snapshots(CoordinateRates)[1], []float64{8, 8, 8}, 0)
	allNear(t, "the velocity", slices.Concat(momentum.Snapshots(State("v"))[:2]...), []float64{0, 0, 0, -1.875, -7.5, -22.5}, 0)
	if !math.IsNaN(adagrad[0][0]) || res.Runs[0].Snapshots(State("r")) != nil {
		t.Error("a run holds more than it knows, or than was asked for")
	}
}

func TestAResultHoldsOnlyWhatItShows(t *testing.T) {
	held := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	before := held()
	res := Train(Quadratic(LinSpace(0.1, 1, 500)...), Adam(0.01)).Steps(2000).Seeds(100).MustRun()
	shown := 8 * (500 + 5*len(res.Runs[0].K))
	if each := (held() - before) / len(res.Runs); each > 2*shown {
		t.Errorf("each run holds %d bytes and shows %d", each, shown)
	}
	runtime.KeepAlive(res)
}
