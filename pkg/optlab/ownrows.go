package optlab

import (
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/optlab-go/optlab/internal/kernel"
)

// FromRows describes examples given as a slice for each row, with one target
// each. NaN marks a missing input. The numbers are copied.
func FromRows(x [][]float64, y []float64) Data {
	for i, row := range x {
		if len(row) != len(x[0]) {
			return newData("your data", nil, errorf("FromRows: x[%d] has %d numbers, want %d like x[0]", i, len(row), len(x[0])))
		}
	}
	if len(x) != len(y) {
		return newData("your data", nil, errorf("FromRows: x has %d rows and y has %d targets, want one target a row", len(x), len(y)))
	}
	return ownData(len(x), slices.Concat(x...), slices.Clone(y))
}

// FromFlat is [FromRows] for so many rows laid one after another in x. There may
// be several targets a row. Points on a line are FromFlat(len(x), x, y).
func FromFlat(rows int, x, y []float64) Data {
	return ownData(rows, append(kernel.NewTable(len(x))[:0], x...), slices.Clone(y))
}

// FromMatrix is [FromRows] for gonum's matrices, with an example in each row of
// x. Its targets are that row of y, which may be a vector.
func FromMatrix(x, y mat.Matrix) Data {
	if x == nil || y == nil {
		return newData("your data", nil, given(false, "FromMatrix", "a matrix"))
	}
	rows, _ := x.Dims()
	if targets, _ := y.Dims(); targets != rows || rows == 0 {
		return newData("your data", nil, errorf("FromMatrix: x has %d rows and y has %d, want as many of each and at least one", rows, targets))
	}
	return ownData(rows, mat.DenseCopyOf(x).RawMatrix().Data, mat.DenseCopyOf(y).RawMatrix().Data)
}

func ownData(rows int, x, y []float64) Data {
	e, err := newExamples("your data", rows, x, y)
	return newData("your data", func(int) (*Examples, error) { return e, nil }, err)
}
