package optlab

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/optlab-go/optlab/internal/fashion"
)

func fileWith(t testing.TB, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "rows.csv")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestOnlyTrainingRowsShapeTheInputs(t *testing.T) {
	file := FromFile(fileWith(t, "x,kind,y\n1,ash,10\n3,oak,20\nNA,ash,30\n2,,40.5\n1000,fir,5000\nNA,oak,6000\n"))
	for _, data := range []Data{
		file.HoldOutAfter(4).Standardize().StandardizeTarget(),
		file.StandardizeTarget().Standardize().HoldOutAfter(4).Target("Y"),
	} {
		e, z := Must(data.Load()), math.Sqrt(1.5) // x has mean 2 and variance 2/3; ash has the share 2/3
		allNear(t, "training inputs", e.X, []float64{-z, 1, 0, z, 0, 1, 0, 1, 0, 0, 2. / 3, 1. / 3}, 1e-15)
		allNear(t, "held-out inputs", e.HeldOut.X, []float64{998 * z, 2. / 3, 1. / 3, 0, 0, 1}, 1e-15)
		near(t, "the training targets' mean", Sample(e.Y).Mean(), 0, 1e-15)
		near(t, "their mean square", Vector(e.Y).Dot(e.Y)/4, 1, 1e-15)
	}
}

func TestValidationRowsAreTrainingRows(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, most := rapid.IntRange(10, 60).Draw(t, "rows"), rapid.IntRange(5, 60).Draw(t, "most")
		ids := LinSpace(0, float64(n-1), n)
		data := FromFlat(n, ids, ids).HoldOut(0.3).Redraw(rapid.IntRange(0, 99).Draw(t, "draw"))
		whole, tuning := Must(data.Load()), Must(data.Validation(0.25).Subsample(most).Load())
		used := slices.Concat(tuning.X, tuning.HeldOut.X)
		if !slices.Equal(used, slices.Concat(tuning.Y, tuning.HeldOut.Y)) {
			t.Fatalf("inputs %v have lost their targets", used)
		}
		slices.Sort(used)
		if len(slices.Compact(used)) != min(most, whole.Rows) || slices.ContainsFunc(used, func(id float64) bool { return !slices.Contains(whole.X, id) }) {
			t.Fatalf("tuning uses rows %v, and the training rows are %v", used, whole.X)
		}
	})
}

func TestHoldOutFile(t *testing.T) {
	e := Must(FromFile(fileWith(t, "1 3:1\n0 2:1\n")).HoldOutFile(fileWith(t, "0 1:5\n")).Load())
	allNear(t, "the sparse test row", e.HeldOut.X, []float64{5, 0, 0}, 0)

	e = Must(FromFile(fileWith(t, "kind,x,y\nash,1,no\noak,2,yes\n")).HoldOutFile(fileWith(t, "Y;X;Kind\nyes;7;OAK\nmaybe;8;fir\n")).Load())
	if got, want := fmt.Sprint(e.Classes, e.HeldOut.X, e.HeldOut.Y), "[no yes maybe] [0 1 7 0.5 0.5 8] [1 2]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestBuiltInSets(t *testing.T) {
	for want, data := range map[string]Data{
		"1797 64 10": Digits(), "150 4 3": Iris(), "178 13 3": Wine(), "569 30 2": BreastCancer(),
		"342 11 0": Penguins(), "344 9 3": Penguins().Target("species"),
	} {
		if e := Must(data.Load()); fmt.Sprint(e.Rows, e.Inputs, len(e.Classes)) != want {
			t.Errorf("%s has %d rows, %d inputs and %d classes, want %s", e.Name, e.Rows, e.Inputs, len(e.Classes), want)
		}
	}
	allNear(t, "the first digit's top row", Must(Digits().Load()).X[:8], []float64{0, 0, 5. / 16, 13. / 16, 9. / 16, 1. / 16, 0, 0}, 0)
	_, err := Sine(10).Target("y").Load()
	wantError(t, err, "Target is for data with columns")
}

func TestFashionMNIST(t *testing.T) {
	folder := fashion.Official().Installed
	if _, err := os.Stat(folder); err != nil || testing.Short() {
		t.Skip("it needs Debian's dataset-fashion-mnist, and a few seconds")
	}
	e := Must(FashionMNIST(folder).HoldOutAfter(59_990).Times(255).Load())
	if got, want := fmt.Sprint(e.Rows+e.HeldOut.Rows, e.Inputs, e.Y[:5], e.Classes[9]), fmt.Sprint(60000, 784, []int{9, 0, 0, 3, 0}, "Ankle boot"); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	near(t, "the mean pixel over 255, as commonly quoted", Sample(e.X).Mean()/255, 0.2860, 1e-4)
}

func TestFromMatrix(t *testing.T) {
	x := mat.NewDense(3, 2, []float64{1, 2, 3, 4, 5, 6})
	e := Must(FromMatrix(x.T(), mat.NewVecDense(2, []float64{7, 8})).Load())
	allNear(t, "inputs and targets", slices.Concat(e.X, e.Y), []float64{1, 3, 5, 2, 4, 6, 7, 8}, 0)
	_, err := FromMatrix(x, mat.NewVecDense(2, nil)).Load()
	wantError(t, err, "3 rows", "y has 2")
}

func TestGoStringKeepsTextAsText(t *testing.T) {
	data := FromFile("a\"\n.csv").Standardize().HoldOut(0.25).Ignore("`", "b").Target(`y")`).Format(Format{Skip: 2, Missing: []string{"-"}})
	want := `optlab.FromFile("a\"\n.csv").Format(optlab.Format{Skip: 2, Missing: []string{"-"}}).Target("y\")").Ignore("` + "`" + `", "b").HoldOut(0.25).Standardize()`
	if got := fmt.Sprintf("%#v", data); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestPredictingNewRows(t *testing.T) {
	// The target is exactly 100x, plus 1000 for an oak.
	data := FromFile(fileWith(t, "name,x,kind,y\na,1,ash,100\nb,2,oak,1200\nc,3,ash,300\nd,4,oak,1400\ne,5,ash,500\n")).Standardize().StandardizeTarget()
	trained := Must(only(t, Train(LeastSquares(data), LBFGS(5))).Model())
	path := filepath.Join(t.TempDir(), "model.json")
	if err := trained.Save(path); err != nil {
		t.Fatal(err)
	}
	model, want := Must(LoadModel(path)), []float64{2000, 300, 500}
	for source, p := range map[string]Predictions{
		"rows": Must(model.PredictRows(Row{"x": 10, "kind": "Oak"}, Row{"x": nil, "kind": "ash"}, Row{"x": "1", "kind": "fir"})),
		"file": Must(model.PredictFile(fileWith(t, "KIND;other;x\noak;a;10,0\nash;b;\nfir;c;1\n"))),
	} {
		allNear(t, source, slices.Concat(p.Outputs...), want, 1e-6)
		if text := p.String(); !strings.Contains(text, `never had "fir"`) || !strings.Contains(text, "Filled 1 missing value") {
			t.Errorf("%s: the notes do not tell of the fir and the gap:\n%s", source, text)
		}
	}
	_, err := model.PredictRows(Row{"x": 1, "knid": "ash"})
	wantError(t, err, `no column "kind"`)
	_, err = model.PredictRows(Row{"x": "ten", "kind": "ash"})
	wantError(t, err, "row 1", `"ten"`)
	_, err = model.Predict([]float64{1, 0})
	wantError(t, err, "PredictRows")
}
