package optlab_test

import (
	"fmt"
	"os"
	"path/filepath"

	"gonum.org/v1/gonum/mat"

	"github.com/optlab-go/optlab/pkg/optlab"
)

func ExampleFromFile() {
	dir := optlab.Must(os.MkdirTemp("", ""))
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "flats.csv")
	_ = os.WriteFile(path, []byte("Area;Floor;Rent\n40,5;ground;600\n62;top;910\n?;top;750\n"), 0o600)

	optlab.Must(optlab.FromFile(path).Target("rent").Regression().Describe()).Show()
	// Output:
	// flats.csv: 3 rows, 1 with missing values; 2 features; a regression of "Rent".
	//
	// column  kind      missing  values
	// Area    number    1        mean 51.25
	// Floor   category  0        "ground", "top"
	// Rent    target    0        mean 753.333
	//
	// - Columns are separated by semicolons.
	// - Numbers have a decimal comma.
	// - Filled 1 missing value from the training rows: the mean in "Area".
}

func ExampleFromMatrix() {
	x, y := mat.NewDense(3, 1, []float64{1, 2, 3}), mat.NewVecDense(3, []float64{2, 4, 6})
	fmt.Printf("%.3f\n", optlab.Must(optlab.AtMinimum(optlab.LeastSquares(optlab.FromMatrix(x, y)))).Theta)
	// Output: [2.000]
}

func ExampleLoadModel() {
	dir := optlab.Must(os.MkdirTemp("", ""))
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "species.json")

	birds := optlab.Penguins().Target("species").Ignore("island", "sex", "body_mass_g").Standardize()
	run := optlab.Train(optlab.SoftmaxRegression(birds).Intercept(), optlab.Adam(0.1)).Steps(100).MustRun().Runs[0]
	if err := optlab.Must(run.Model()).Save(path); err != nil {
		panic(err)
	}

	model := optlab.Must(optlab.LoadModel(path))
	bird := optlab.Row{"beak_length_mm": 48, "beak_depth_mm": 14.5, "flipper_length_mm": 220}
	fmt.Println(optlab.Must(model.PredictRows(bird)).Labels)
	// Output: [Gentoo]
}
