package optlab

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/optlab-go/optlab/internal/kernel"
)

// LeastSquares is the mean of ½(x·θ − y)² over the data's rows, from θ = 0. Its
// minimum comes from a QR factorisation, and its [Excess] is ½(θ−θ*)ᵀH(θ−θ*),
// exact however small. Like the other linear problems, it has no intercept
// unless you add [Function.Intercept].
func LeastSquares(data Data) Function { return linear("least squares", data, Squared) }

// LogisticRegression is the mean [Logistic] loss of x·θ on data with two
// classes, from θ = 0. Its minimum is found by Newton's method when it is needed.
func LogisticRegression(data Data) Function { return linear("logistic regression", data, Logistic) }

// SoftmaxRegression is [LogisticRegression] for any number of classes, with the [CrossEntropy] loss.
func SoftmaxRegression(data Data) Function { return linear("softmax regression", data, CrossEntropy) }

func linear(kind string, data Data, loss Loss) Function {
	f := newFunction(kind+" on "+data.name, buildNetwork)
	f.fit = &fitting{data: data, loss: loss, linear: true}
	return f
}

// Intercept gives a linear problem a bias for each output, as its last parameters.
func (f Function) Intercept() Function {
	if f.fit == nil || !f.fit.linear {
		return f.check(errorf("Intercept is for LeastSquares, LogisticRegression and SoftmaxRegression: a net's layers have their own biases"))
	}
	fit := *f.fit
	fit.intercept = true
	f.fit, f.solved = &fit, new(lazySolution)
	return f
}

// Ladder is a least-squares problem, 64 rows by 41 columns, on which the
// worst-case rates of convergence are really attained. Its Hessian is diagonal,
// with eigenvalues that fall in equal ratios from 1 to 1/condition. The
// minimum is at θ = (1, …, 1), where every residual is −noise.
//
// Ladder(1e10, 1) behaves as a merely convex problem for 10⁵ steps;
// Ladder(10, 1) is strongly convex.
func Ladder(condition, noise float64) Function {
	data := Synthetic("the ladder", 64, 41, func(x []float64, i int, _ *rand.Rand) float64 {
		y := noise
		for j := range x {
			x[j] = math.Pow(condition, -float64(j)/80)
			if bits.OnesCount(uint(i&(j+1)))%2 == 1 { // Hadamard's signs make the columns orthogonal
				x[j] = -x[j]
			}
			y += x[j]
		}
		return y
	})
	return LeastSquares(data).Named("ladder").
		check(need(condition >= 1 && finite(condition), "Ladder", "condition", condition, "a finite number, 1 or more")).
		check(nonNegative("Ladder", "noise", noise))
}

// addConvexFacts gives a linear model under a convex loss its Hessian and its true minimum.
func addConvexFacts(o *objective, l2 float64) {
	n := o.network
	o.hessian = n.linearHessian
	o.solveCost = float64(o.info.Terms) * float64(o.info.Dim) * float64(o.info.Dim)
	if o.quadratic = n.loss.kind == squared && n.model.Outputs() == 1 && o.info.Dim <= maxDense; o.quadratic {
		o.solve = func() *solution { return solveLeastSquares(o, l2) }
		return
	}
	o.solveCost *= 20
	o.solve = func() *solution { return descendFrom(o, make([]float64, o.info.Dim)) }
}

// linearHessian writes the mean of xxᵀ ⊗ C, where C is the Hessian of the loss in the outputs.
func (n *network) linearHessian(h, theta []float64) {
	const block = 128 // rows in one matrix product
	dim, outputs, rows := len(theta), n.model.Outputs(), n.data.Rows
	width := dim / outputs
	x, spread, part := make([]float64, block*width), make([]float64, block*dim), make([]float64, width*dim)
	out, curvature := make([]float64, rows*outputs), make([]float64, outputs)
	n.model.Predict(out, theta, n.data.X)
	for p := range slices.Chunk(out, outputs) {
		n.loss.toProbabilities(p)
	}
	for c := range outputs { // part is the rows of h that belong to output c
		clear(part)
		for first := 0; first < rows; first += block {
			count := min(block, rows-first)
			for i := range count {
				row := x[i*width:][:width]
				row[width-1] = 1 // the intercept's, unless an input overwrites it
				copy(row, n.data.Row(first+i))
				n.loss.curvature(curvature, out[(first+i)*outputs:][:outputs], c)
				for d, cd := range curvature {
					for j, xj := range row {
						spread[i*dim+j*outputs+d] = xj * cd
					}
				}
			}
			kernel.TMatMul(part, part, x, spread, width, count, dim)
		}
		for j := range width {
			Vector(h[(j*outputs+c)*dim:][:dim]).Add(1/float64(rows), part[j*dim:])
		}
	}
}
