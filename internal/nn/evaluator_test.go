package nn

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"
)

func upTo(n int) []int {
	rows := make([]int, n)
	for i := range rows {
		rows[i] = i
	}
	return rows
}

func normals(rng *rand.Rand, n int) []float64 {
	x := make([]float64, n)
	for i := range x {
		x[i] = rng.NormFloat64() / 2
	}
	return x
}

// A fixture is a model with random data and parameters.
type fixture struct {
	*Evaluator
	theta, grad []float64
	rng         *rand.Rand
}

func newFixture(m *Model, loss Loss, rows int) fixture {
	rng := rand.New(rand.NewPCG(1, uint64(m.Dim())))
	y := normals(rng, rows*m.Outputs())
	if loss.Name == CrossEntropy.Name {
		y = y[:rows]
		for i := range y {
			y[i] = float64(rng.IntN(m.Outputs()))
		}
	}
	// Eval must overwrite whatever grad holds.
	grad := slices.Repeat([]float64{math.NaN()}, m.Dim())
	return fixture{m.NewEvaluator(normals(rng, rows*m.Inputs()), y, rows, loss), normals(rng, m.Dim()), grad, rng}
}

var (
	sine    = NewActivation("sine", math.Sincos)
	logCosh = NewLoss("log cosh", func(grad, out, target []float64) (sum float64) {
		for i, o := range out {
			grad[i] += math.Tanh(o - target[i])
			sum += math.Log(math.Cosh(o - target[i]))
		}
		return sum
	})
	shapes = map[string][]Layer{
		"line":           {{Units: 1}},
		"line, no bias":  {{Units: 1, NoBias: true}},
		"squashed line":  {{Units: 1, Act: Sigmoid}},
		"linear":         {{Units: 3}},
		"deep":           {{Units: 9, Act: Tanh}, {Units: 5, Act: ReLU, NoBias: true}, {Units: 1, Act: Softplus}, {Units: 2}},
		"own activation": {{Units: 7, Act: sine}, {Units: 4, Act: LeakyReLU(-0.3)}, {Units: 1}},
		"gated":          {{Kind: Gated, Units: 5, Act: Softplus}, {Kind: Gated, Units: 3, NoBias: true}},
		"LSTM":           {{Kind: LSTM, Units: 5, Steps: 3}, {Units: 2}},
		"bare LSTM":      {{Kind: LSTM, Units: 1, Steps: 6, NoBias: true}},
	}
)

func eachFixture(t *testing.T, rows int, test func(t *testing.T, f fixture)) {
	for name, layers := range shapes {
		for _, loss := range []Loss{Squared, CrossEntropy, Logistic, Hinge, Huber(0.5), logCosh} {
			t.Run(name+"/"+loss.Name, func(t *testing.T) { test(t, newFixture(mustModel(t, 6, layers...), loss, rows)) })
		}
	}
}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	eachFixture(t, 12, func(t *testing.T, f fixture) {
		for _, batch := range [][]int{{7}, {3, 3, 1}, {11, 0, 5, 2, 9, 4, 8, 6, 10}} {
			f.Eval(f.grad, f.theta, batch)
			want := make([]float64, len(f.theta))
			for i, at := range f.theta {
				const h = 1e-6
				f.theta[i] = at + h
				above := f.Eval(nil, f.theta, batch)
				f.theta[i] = at - h
				want[i] = (above - f.Eval(nil, f.theta, batch)) / (2 * h)
				f.theta[i] = at
			}
			wantClose(t, "gradient", f.grad, want, 1e-7)
		}
	})
}

func TestALargeBatchIsTheMeanOfItsExamples(t *testing.T) {
	const rows = 1300
	eachFixture(t, rows, func(t *testing.T, f fixture) {
		want := make([]float64, len(f.grad)+1)
		for r := range rows {
			loss := f.Eval(f.grad, f.theta, []int{r})
			for i, g := range append(f.grad, loss) {
				want[i] += g / rows
			}
		}
		for _, shareRows := range []int{rows, 600, 50} {
			f.shareRows = shareRows
			for _, batch := range [][]int{upTo(rows), f.rng.Perm(rows)} {
				loss := f.Eval(f.grad, f.theta, batch)
				wantClose(t, "gradient and loss", append(f.grad, loss), want, 1e-12)
				wantClose(t, "loss alone", []float64{f.Eval(nil, f.theta, batch)}, []float64{loss}, 1e-12)
			}
		}
	})
}

func TestEvalAllocatesNothingAndLeavesItsInputs(t *testing.T) {
	eachFixture(t, 100, func(t *testing.T, f fixture) {
		before, all, few := slices.Concat(f.x, f.y, f.theta), upTo(100), []int{5, 2, 9, 1, 7}
		f.shareRows = 20
		if n := testing.AllocsPerRun(2, func() {
			f.Prefetch(few)
			f.Eval(f.grad, f.theta, few)
			f.Eval(f.grad, f.theta, all)
		}); n > 0 {
			t.Errorf("%v allocations", n)
		}
		wantClose(t, "inputs", slices.Concat(f.x, f.y, f.theta), before, 0)
	})
}

func TestBitsDoNotDependOnCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, rows := range []int{100, 1000} { // shared products, then shared batches
		f := newFixture(mustModel(t, 300, Layer{Units: 70, Act: Tanh}, Layer{Units: 3}), CrossEntropy, rows)
		var want []float64
		for _, cores := range []int{1, 2, 5} {
			runtime.GOMAXPROCS(cores)
			loss := f.Eval(f.grad, f.theta, upTo(rows))
			got := append(slices.Clone(f.grad), loss)
			if want == nil {
				want = got
			}
			wantClose(t, fmt.Sprint(cores, " cores"), got, want, 0)
		}
	}
}

// Rounding that depended on a unit's position would break the symmetry that a
// constant initialization is meant to show.
func TestEqualUnitsGetEqualBits(t *testing.T) {
	for _, units := range []int{3, 7, 13, 70} {
		m := mustModel(t, 5, Layer{Units: units, Act: Tanh}, Layer{Units: units, Act: Softplus}, Layer{Units: 19})
		f := newFixture(m, Squared, 200)
		for i := range f.theta {
			f.theta[i] = 0.03
		}
		for _, batch := range []int{1, 3, 18, 200} {
			f.Eval(f.grad, f.theta, upTo(batch))
			for _, b := range m.Blocks()[:4] {
				for r := range b.Rows {
					if got := row(f.grad[b.Offset:], r, b.Cols); slices.Min(got) != slices.Max(got) {
						t.Fatalf("%d units, batch %d: row %d of %+v is %v", units, batch, r, b, got)
					}
				}
			}
		}
	}
}

func TestAUsersFunctionIsNeverCalledConcurrently(t *testing.T) {
	var inside, overlaps atomic.Int32
	enter := func() {
		if inside.Add(1) > 1 {
			overlaps.Add(1)
		}
		runtime.Gosched()
		inside.Add(-1)
	}
	act := NewActivation("watched", func(z float64) (float64, float64) { enter(); return z, 1 })
	loss := NewLoss("watched", func(_, _, _ []float64) float64 { enter(); return 0 })
	for _, f := range []fixture{
		newFixture(mustModel(t, 50, Layer{Units: 1, Act: act}), Squared, 20_000),
		newFixture(mustModel(t, 50, Layer{Units: 1}), loss, 20_000),
	} {
		f.Eval(f.grad, f.theta, upTo(20_000))
	}
	if n := overlaps.Load(); n > 0 {
		t.Errorf("%d calls overlapped", n)
	}
}

func TestTraceBackpropagatesAGivenGradient(t *testing.T) {
	const rows = 600 // more than a block
	m := mustModel(t, 1, Layer{Units: 1, Act: ReLU, NoBias: true}, Layer{Units: 1, NoBias: true})
	f := newFixture(m, Squared, rows)
	outGrad := normals(f.rng, rows)
	trace := f.Trace([]float64{2, 3}, upTo(rows), outGrad)
	for i, x := range f.x {
		h, slope := ReLU.At(2 * x)
		for l, want := range [][]float64{{x, 6 * slope * outGrad[i]}, {h, 3 * outGrad[i]}, {3 * h, outGrad[i]}} {
			wantClose(t, "value and gradient", []float64{trace.Values[l][i], trace.Grads[l][i]}, want, 1e-14)
		}
	}
}

func BenchmarkEval(b *testing.B) {
	for _, c := range []struct {
		name                string
		rows, inputs, batch int
		loss                Loss
		layers              []Layer
	}{
		{"line", 1000, 16, 8, Squared, []Layer{{Units: 1, NoBias: true}}},
		{"logistic", 50_000, 100, 50_000, Logistic, []Layer{{Units: 1, NoBias: true}}},
		{"small", 256, 1, 16, Squared, []Layer{{Units: 32, Act: Tanh}, {Units: 1}}},
		{"medium", 1792, 64, 32, CrossEntropy, []Layer{{Units: 64, Act: ReLU}, {Units: 64, Act: ReLU}, {Units: 10}}},
		{"wide", 2000, 784, 128, CrossEntropy, []Layer{{Units: 128, Act: ReLU}, {Units: 10}}},
		{"LSTM", 1024, 400, 32, Squared, []Layer{{Kind: LSTM, Units: 32, Steps: 50}, {Units: 1}}},
	} {
		b.Run(c.name, func(b *testing.B) {
			f := newFixture(mustModel(b, c.inputs, c.layers...), c.loss, c.rows)
			batch := upTo(c.rows)
			if c.batch < c.rows {
				batch = f.rng.Perm(c.rows)[:c.batch]
			}
			for b.Loop() {
				f.Eval(f.grad, f.theta, batch)
			}
		})
	}
}
