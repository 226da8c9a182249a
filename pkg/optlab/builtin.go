package optlab

import (
	"encoding/csv"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/optlab-go/optlab/datasets"
)

// Digits is 1797 handwritten digits of 8×8 pixels, divided by 16 to lie in
// [0, 1]. The credits of all these sets are in package datasets.
func Digits() Data { return newData("digits", digits) }

// Iris is 150 flowers, with 4 measurements and 3 species.
func Iris() Data { return newData("iris", iris) }

// Wine is 178 wines, with 13 measurements and 3 cultivars. Their scales differ widely: see [Data.Standardize].
func Wine() Data { return newData("wine", wine) }

// BreastCancer is 569 tumours, with 30 measurements, benign or malignant.
func BreastCancer() Data { return newData("breast cancer", breastCancer) }

var (
	digits       = embedded(&datasets.Digits, 16)
	iris         = embedded(&datasets.Iris, 1)
	wine         = embedded(&datasets.Wine, 1)
	breastCancer = embedded(&datasets.BreastCancer, 1)
)

func embedded(text *string, divisor float64) func(int) (*Examples, error) {
	load := sync.OnceValues(func() (*Examples, error) {
		records, err := csv.NewReader(strings.NewReader(*text)).ReadAll()
		if err != nil {
			return nil, err
		}
		e := &Examples{Rows: len(records) - 1, Inputs: len(records[0]) - 1, Targets: 1}
		for _, record := range records[1:] {
			e.Classes = append(e.Classes, record[e.Inputs])
		}
		slices.Sort(e.Classes)
		e.Classes = slices.Compact(e.Classes)
		for _, record := range records[1:] {
			for _, field := range record[:e.Inputs] {
				x, err := strconv.ParseFloat(field, 64)
				if err != nil {
					return nil, err
				}
				e.X = append(e.X, x/divisor)
			}
			e.Y = append(e.Y, float64(slices.Index(e.Classes, record[e.Inputs])))
		}
		return e, nil
	})
	return func(int) (*Examples, error) { return load() }
}
