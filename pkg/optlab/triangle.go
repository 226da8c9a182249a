package optlab

import (
	"iter"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"
)

// A triangle solves min ‖Ax − b‖ by Householder QR, taking [A b] a row at a
// time. It holds only the triangular factor and the rows not yet folded into
// it, so tall data is never copied.
type triangle struct {
	cols int // of A
	data []float64
}

func newTriangle(cols int) *triangle { return &triangle{cols: cols} }

func (t *triangle) clone() *triangle { return &triangle{t.cols, slices.Clone(t.data)} }

func (t *triangle) rows() int { return len(t.data) / (t.cols + 1) }

func (t *triangle) row(i int) Vector { return t.data[i*(t.cols+1) : (i+1)*(t.cols+1)] }

// addRow returns a row of zeros to be filled in: A's entries, then b's.
func (t *triangle) addRow() Vector {
	if t.rows() >= max(128, 4*t.cols) {
		t.reduce()
	}
	t.data = append(t.data, make([]float64, t.cols+1)...)
	return t.row(t.rows() - 1)
}

// reduce leaves a square, upper triangular [R c] with the same solutions.
func (t *triangle) reduce() {
	n := t.cols + 1
	t.data = append(t.data, make([]float64, max(0, n*n-len(t.data)))...)
	a := blas64.General{Rows: t.rows(), Cols: n, Stride: n, Data: t.data}
	work := make([]float64, 64*n)
	lapack64.Geqrf(a, make([]float64, n), work, len(work))
	t.data = t.data[:n*n]
	for i := range n {
		clear(t.row(i)[:i])
	}
}

// solve returns a minimiser; if A's columns are dependent, the shortest one.
func (t *triangle) solve() Vector {
	t.reduce()
	x := make(Vector, t.cols)
	for j := range x {
		x[j] = t.row(j)[t.cols]
	}
	if t.singular() {
		if shortest, ok := leastNorm(t.r(), x); ok {
			return shortest
		}
	}
	t.divide(x, blas.NoTrans)
	return x
}

func (t *triangle) r() *mat.Dense {
	return mat.NewDense(t.cols+1, t.cols+1, t.data).Slice(0, t.cols, 0, t.cols).(*mat.Dense)
}

func (t *triangle) singular() bool {
	r := t.r()
	for j := range t.cols {
		if math.Abs(r.At(j, j)) <= 1e-13*mat.Norm(r.ColView(j), 2) {
			return true
		}
	}
	return false
}

// divide sets x to R⁻¹x, or to R⁻ᵀx.
func (t *triangle) divide(x Vector, transpose blas.Transpose) {
	upper := blas64.Triangular{Uplo: blas.Upper, Diag: blas.NonUnit, N: t.cols, Stride: t.cols + 1, Data: t.data}
	blas64.Trsv(transpose, upper, blas64.Vector{N: t.cols, Inc: 1, Data: x})
}

// refine wins back the digits of the solution x that an ill-conditioned A cost:
// x ← x + (RᵀR)⁻¹Aᵀ(b − Ax), with the sums kept to twice the precision.
func (t *triangle) refine(x Vector, rows iter.Seq[Vector]) {
	if t.singular() {
		return
	}
	sums := make([]wideSum, t.cols)
	for row := range rows {
		residual := wideSum{high: row[t.cols]}
		for j, xj := range x {
			residual.add(-row[j], xj)
		}
		for j := range sums {
			sums[j].add(row[j], residual.high)
			sums[j].low += row[j] * residual.low
		}
	}
	move := make(Vector, t.cols)
	for j, sum := range sums {
		move[j] = sum.high + sum.low
	}
	t.divide(move, blas.Trans)
	t.divide(move, blas.NoTrans)
	if finite(move.Norm()) {
		x.Add(1, move)
	}
}

// A wideSum is a sum of products, and the rounding errors made in it (Ogita, Rump and Oishi 2005).
type wideSum struct{ high, low float64 }

func (s *wideSum) add(a, b float64) {
	product := float64(a * b) // the conversion forbids fusing it with the next line
	sum := s.high + product
	kept := sum - s.high
	s.low += math.FMA(a, b, -product) + (s.high - (sum - kept)) + (product - kept)
	s.high = sum
}
