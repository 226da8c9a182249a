package compare

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/optlab-go/optlab/pkg/optlab"
)

func TestDigitsWithDefaults(t *testing.T) {
	o := On(optlab.Digits()).MustRun()
	if best := o.Optimizers[0]; len(o.Optimizers) != 6 || best.TestAccuracy < 0.95 {
		t.Errorf("the best of %d is %+v, want a test accuracy of 95%%", len(o.Optimizers), best)
	}
	for i, s := range o.Optimizers[1:] {
		if s.TestLoss < o.Optimizers[i].TestLoss {
			t.Errorf("%s is listed after a worse optimizer", s.Name)
		}
	}
	for _, run := range o.Result.Runs {
		if cost, want := run.Cost[len(run.Cost)-1], 30*1438; cost != want {
			t.Errorf("%s evaluated %d rows, want %d like every other", run.Name, cost, want)
		}
	}
	if constant := o.Baselines[0]; math.Abs(constant.TrainLoss-math.Log(10)) > 0.01 || o.Baselines[1].TestAccuracy < 0.9 {
		t.Errorf("the baselines are %+v, want ln 10 for the constant and 90%% for the linear", o.Baselines)
	}
}

// line has 60 rows with the target 3x + 100, but for what spoil adds to the last 20.
func line(spoil float64) optlab.Data {
	x, y, rng := make([]float64, 60), make([]float64, 60), optlab.Rand("line")
	for i := range x {
		x[i] = rng.NormFloat64()
		if y[i] = 3*x[i] + 100; i >= 40 {
			x[i], y[i] = x[i]*(1+spoil), y[i]+spoil
		}
	}
	return optlab.FromFlat(60, x, y).HoldOutAfter(40)
}

func TestTuningNeverSeesTheTestRows(t *testing.T) {
	clean, spoiled := On(line(0)).Epochs(20).MustRun(), On(line(1e3)).Epochs(20).MustRun()
	for i := range Usual() {
		if a, b := clean.Trials.Medians(optlab.HeldOutLoss, i), spoiled.Trials.Medians(optlab.HeldOutLoss, i); !slices.Equal(a, b) {
			t.Errorf("other test rows changed the trials from %v to %v", a, b)
		}
		if !slices.Equal(clean.Result.Group(i).Runs[0].Theta, spoiled.Result.Group(i).Runs[0].Theta) {
			t.Errorf("other test rows changed the weights of optimizer %d", i)
		}
	}
	if spoiled.Optimizers[0].TestLoss < 100*clean.Optimizers[0].TestLoss {
		t.Error("the spoiled test rows did not spoil the test loss")
	}

	rows, squares := optlab.Must(line(0).Load()), 0.0
	for _, y := range rows.HeldOut.Y {
		squares += math.Pow(y-optlab.Sample(rows.Y).Mean(), 2) / 20
	}
	if got, want := clean.Baselines[0].TestRMSE, math.Sqrt(squares); math.Abs(got-want) > 1e-9 {
		t.Errorf("the constant's RMSE is %v, want %v", got, want)
	}
}

func TestTunedRatesKeepAwayFromDivergence(t *testing.T) {
	o, cliffs := On(optlab.Penguins()).Optimizers(Usual()[:3]...).MustRun(), 0
	for _, cell := range o.Trials.Cells {
		for i, g := range cell.Groups() {
			if diverged(g) > 0 {
				if cliffs++; cell.At[0] < 9*o.tuned[i] {
					t.Errorf("%s got the rate %v, and diverged at %v", g.Name, o.tuned[i], cell.At[0])
				}
			}
		}
	}
	if cliffs == 0 {
		t.Error("no trial diverged, so nothing was tested")
	}
}

func TestABadRunGetsAPostMortem(t *testing.T) {
	uphill := optlab.Custom("<b>uphill</b>", 1, func(s *optlab.Step) { s.Theta.Add(1e4*s.Rate, s.Grad()) })
	o := On(line(0).Named("<script>alert(1)</script>")).Optimizers(uphill, optlab.Adam(1)).Epochs(20).MustRun()
	if len(o.PostMortems) != 1 || o.PostMortems[0].Run != "<b>uphill</b>" || o.Optimizers[1].Diverged != 3 {
		t.Errorf("got post-mortems %v and scores %+v, want uphill last and diverged", o.PostMortems, o.Optimizers)
	}
	if text, err := json.Marshal(o); err != nil || !strings.Contains(string(text), `"test_loss":null,"diverged":true`) {
		t.Errorf("the JSON is %s, %v", text, err)
	}
	var page bytes.Buffer
	if err := o.Report().WriteHTML(&page); err != nil {
		t.Fatal(err)
	}
	if text := page.String(); strings.Contains(text, "<b>uphill") || strings.Contains(text, "<script>alert") || !strings.Contains(text, "&lt;b&gt;uphill") {
		t.Error("the names did not stay text")
	}
}

func TestTheCellRepeatsTheRuns(t *testing.T) {
	o := On(optlab.Penguins().Target("species").Ignore("island")).Hidden(8, 8).Activation(optlab.Tanh).Epochs(4).Seeds(2).MustRun()
	declarations, statements, _ := strings.Cut(o.Cell(), "%%")
	statements, _, _ = strings.Cut(statements, "plots.") // a chart would write a page
	path := filepath.Join(t.TempDir(), "cell.go")
	program := "package main\nimport \"fmt\"\nimport \"github.com/optlab-go/optlab/pkg/optlab\"\n" + declarations +
		"func main() {" + statements + "fmt.Print(res.Medians(optlab.HeldOutLoss))\n}"
	if err := os.WriteFile(path, []byte(program), 0o600); err != nil {
		t.Fatal(err)
	}
	got, err := exec.Command("go", "run", path).CombinedOutput()
	if want := fmt.Sprint(o.Result.Medians(optlab.HeldOutLoss)); err != nil || string(got) != want {
		t.Errorf("the cell gives %s, %v; want %s", got, err, want)
	}
}

func TestRefusals(t *testing.T) {
	for want, race := range map[string]Race{
		"want at least 10": On(optlab.Sine(5)),
		"nothing to learn": On(optlab.FromFlat(20, optlab.LinSpace(0, 1, 20), make([]float64, 20))),
		"no rate to tune":  On(optlab.Iris()).Optimizers(optlab.LBFGS(5)),
		"seeds is 0":       On(optlab.Iris()).Seeds(0),
		"Data is empty":    {},
	} {
		if _, err := race.Run(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := On(optlab.Iris()).Run(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the context's error", err)
	}
}

func ExampleOn() {
	outcome := On(optlab.Wine()).Optimizers(optlab.SGD(1), optlab.Adam(1)).Epochs(20).MustRun()
	fmt.Println(outcome.Data.Headline())
	fmt.Println(outcome.Optimizers[0].TestLoss < outcome.Baselines[0].TestLoss)
	// Output:
	// wine: 178 rows, 0 with missing values; 13 features; a classification of "cultivar".
	// true
}
