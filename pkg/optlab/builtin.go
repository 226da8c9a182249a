package optlab

import (
	"sync"

	"github.com/optlab-go/optlab/datasets"
	"github.com/optlab-go/optlab/internal/table"
)

// Digits is 1797 handwritten digits of 8×8 pixels, divided by 16 to lie in
// [0, 1]. The credits of all these sets are in package datasets.
func Digits() Data { return embedded("digits", "Digits()", datasets.Digits, 16) }

// Iris is 150 flowers, with 4 measurements and 3 species.
func Iris() Data { return embedded("iris", "Iris()", datasets.Iris, 0) }

// Wine is 178 wines, with 13 measurements and 3 cultivars. Their scales differ widely: see [Data.Standardize].
func Wine() Data { return embedded("wine", "Wine()", datasets.Wine, 0) }

// BreastCancer is 569 tumours, with 30 measurements, benign or malignant.
func BreastCancer() Data {
	return embedded("breast cancer", "BreastCancer()", datasets.BreastCancer, 0)
}

// Penguins is 344 birds, with three measurements, three categories and some
// missing values. The target is the body mass in grams; for a classification,
// add Target("species").
func Penguins() Data { return embedded("penguins", "Penguins()", datasets.Penguins, 0) }

// builtIn holds each built-in set by its name, so that a program reads it once.
var builtIn sync.Map

func remembered(key string, d Data) Data {
	first, _ := builtIn.LoadOrStore(key, d)
	return first.(Data)
}

func embedded(name, code, text string, divisor float64) Data {
	f := &dataFile{source: table.Text(name, text), builtIn: true, divisor: divisor}
	return remembered(name, f.data(name, code))
}
