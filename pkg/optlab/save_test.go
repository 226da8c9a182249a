package optlab

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func reloaded(t *testing.T, res *Result) *Result {
	t.Helper()
	path := filepath.Join(t.TempDir(), "runs.json")
	if err := res.Save(path); err != nil {
		t.Fatal(err)
	}
	loaded, err := LoadResult(path)
	if err != nil {
		t.Fatal(err)
	}
	return loaded
}

func bitsOf(vectors ...[]float64) (bits []uint64) {
	for _, x := range slices.Concat(vectors...) {
		bits = append(bits, math.Float64bits(x))
	}
	return bits
}

// visible is all that a user can ask of a run without its problem.
func visible(r Run, extra ...Quantity) []any {
	all := []any{r.Name, r.Seed, r.Status, r.Problem, r.Rule, r.K, r.Cost, r.Estimated, len(r.snapshots), bitsOf(r.Theta, r.Loss, r.Rate), bitsOf(r.Path...)}
	for _, q := range append(extra, TrainLoss, Excess, HeldOutAccuracy) {
		all = append(all, bitsOf(r.Series(q), []float64{r.Final(q)}))
	}
	return append(all, bitsOf(r.Snapshots(Gradients)...), bitsOf(r.Snapshots(State("v"))...), bitsOf(r.Snapshots(CoordinateRates)...))
}

func TestRunsLoadBackExactly(t *testing.T) {
	odd := Measure("odd", func(Point) float64 { return math.Float64frombits(0xFFF8000000000BAD) })
	for _, e := range []Experiment{
		Train(Rosenbrock(), SGD(1), Momentum(1e-4, 0.9), Adam(0.1), LBFGS(3)).Steps(40).Seeds(2).Record(odd, CoordinateRates),
		Train(SoftmaxRegression(Iris().HoldOut(0.2)).L2(0.1), Adam(0.1)).Batches(Sampled(8)).Steps(30).Record(odd, HeldOutAccuracy).TuneRates(5, 0.01, 0.1),
	} {
		res := e.MustRun()
		once := reloaded(t, res)
		for _, loaded := range []*Result{once, reloaded(t, once)} {
			for i, run := range res.Runs {
				if got, want := visible(loaded.Runs[i], odd), visible(run, odd); !reflect.DeepEqual(got, want) {
					t.Errorf("%s came back as\n%v, want\n%v", run.Name, got, want)
				}
			}
			if res.Trials == nil {
				if !math.IsInf(loaded.Runs[0].Final(TrainLoss), 1) {
					t.Error("the diverged run's loss is not +Inf")
				}
			} else if got, want := fmt.Sprint(loaded.Trials.Rivals(), loaded.Trials.Best(TrainLoss, 0).At), fmt.Sprint(res.Trials.Rivals(), res.Trials.Best(TrainLoss, 0).At); got != want {
				t.Errorf("the trials say %s, want %s", got, want)
			}
		}
		_, err := once.Runs[0].Diagnose()
		wantError(t, err, "does not carry its problem")
	}
}

func TestSweepsLoadBack(t *testing.T) {
	sweep := Sweep2("rate", []float64{0.1, 0.2}, "α", []float64{0, 0.5, 0.9}, func(rate, alpha float64) Experiment {
		return Train(Valley(4), Momentum(rate, alpha)).Steps(5)
	}).MustRun()
	path := filepath.Join(t.TempDir(), "sweep.json")
	if err := sweep.Save(path); err != nil {
		t.Fatal(err)
	}
	for i, cell := range Must(LoadSweep(path)).Cells {
		allNear(t, "a cell", append(cell.At, cell.Runs[0].Final(Excess)), append(sweep.Cells[i].At, sweep.Cells[i].Runs[0].Final(Excess)), 0)
	}
}

func TestEveryKindOfNetLoadsBack(t *testing.T) {
	data, x := Moons(40, 0.1).Standardize(), []float64{0.3, -0.2, math.NaN(), 1}
	for _, problem := range []Function{
		NewNet().Dense(3, LeakyReLU(0.2)).Gated(3, Softplus).Dense(1, Sigmoid, NoBias).Fit(data.Encode(Polynomial(2)), Huber(1)),
		NewNet().LSTM(3, 2).Dense(2, Identity).Fit(data.Times(2), CrossEntropy),
		NewNet().Dense(3, ReLU).Dense(3, Tanh).Dense(1, Identity).Fit(data.Encode(Radial(3, -1, 1)), Logistic),
		NewNet().Dense(1, Identity).Fit(data.Encode(Fourier(2)), LossFunc(func(grad, out, _ []float64) float64 { grad[0] = out[0]; return out[0] * out[0] / 2 })),
	} {
		res := Train(problem, Adam(0.05)).Steps(5).MustRun()
		model, path := Must(res.Runs[0].Model()), filepath.Join(t.TempDir(), "model.json")
		if err := model.Save(path); err != nil {
			t.Fatal(err)
		}
		for _, loaded := range []*Model{Must(LoadModel(path)), Must(reloaded(t, res).Runs[0].Model())} {
			allNear(t, res.Runs[0].Problem.Name, Must(loaded.Predict(x)), Must(model.Predict(x)), 0)
			if got, want := Must(loaded.Classify(x)), Must(model.Classify(x)); !slices.Equal(got, want) {
				t.Errorf("the labels are %v, want %v", got, want)
			}
		}
	}
}

func TestYourOwnFunctionsCannotBeSavedAndNothingIsLost(t *testing.T) {
	cube := ActivationFunc("tanh", func(z float64) (float64, float64) { return z * z * z, 3 * z * z }) // named like a built-in one
	problem := NewNet().Dense(2, cube).Dense(1, Identity).Fit(Sine(10), Squared)
	res, path := Train(problem, Adam(0.01)).Steps(3).MustRun(), filepath.Join(t.TempDir(), "saved.json")
	if err := res.Save(path); err != nil {
		t.Fatal(err)
	}
	model := Must(res.Runs[0].Model())
	wantError(t, model.Save(path), "your own function", "nothing was written")

	run := reloaded(t, Must(LoadResult(path))).Runs[0]
	_, err := run.Model()
	wantError(t, err, "your own function", "optlab.At(problem, run.Theta)")
	again := Must(Must(At(problem, run.Theta)).Model())
	allNear(t, "the model brought back", Must(again.Predict([]float64{0.5})), Must(model.Predict([]float64{0.5})), 0)
}

func TestSaveReplacesOnlyItsOwnFiles(t *testing.T) {
	path := fileWith(t, "x,y\n1,2\n")
	wantError(t, Train(Valley(2), SGD(0.1)).Steps(1).MustRun().Save(path), "optlab did not save it")
	if text, _ := os.ReadFile(path); string(text) != "x,y\n1,2\n" {
		t.Errorf("the file now holds %q", text)
	}
	_, err := LoadResult(path)
	wantError(t, err, "not a file that optlab saved")
}

const versionOne = "../../testdata/saved/result-v1.json"

// The file holds two steps of gradient descent at rate 0.5, from 0, on least
// squares with the rows x = 1, ash → 2 and x = 3, oak → 4. By hand, the weights of
// x, ash and oak go to (3.5, 0.5, 1), and then to (−2.625, 0, −0.875).
func TestVersionOneStillLoads(t *testing.T) {
	run := Must(LoadResult(versionOne)).Runs[0]
	allNear(t, "theta", run.Theta, []float64{-2.625, 0, -0.875}, 0)
	allNear(t, "the loss", run.Loss, []float64{5, 15.0625, 45.98828125}, 1e-12)
	p := Must(Must(run.Model()).PredictRows(Row{"x": 2, "kind": "oak"}))
	allNear(t, "a prediction", p.Outputs[0], []float64{-6.125}, 0)
}

func TestDamagedAndNewerFiles(t *testing.T) {
	text := strings.TrimSpace(string(Must(os.ReadFile(versionOne))))
	for n := 0; n < len(text); n += 37 {
		_, err := LoadResult(fileWith(t, text[:n]))
		wantError(t, err, "cut short")
	}
	_, err := LoadResult(fileWith(t, `{"format":"optlab","version":2,"result":[]}`))
	wantError(t, err, "version 2", "newer optlab")
	_, err = LoadResult(fileWith(t, strings.Replace(text, `"units":1`, `"units":2`, 1)))
	wantError(t, err, "damaged", "6 parameters")
	_, err = LoadModel(versionOne)
	wantError(t, err, "LoadResult")
}

func FuzzLoadResult(f *testing.F) {
	f.Add(string(Must(os.ReadFile(versionOne))))
	f.Fuzz(func(t *testing.T, text string) {
		res, err := LoadResult(fileWith(t, text))
		if err != nil {
			return
		}
		for i, run := range reloaded(t, res).Runs {
			if !slices.Equal(bitsOf(run.Theta, run.Loss), bitsOf(res.Runs[i].Theta, res.Runs[i].Loss)) {
				t.Fatalf("run %d changed when it was saved again", i)
			}
		}
	})
}
