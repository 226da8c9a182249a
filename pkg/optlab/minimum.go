package optlab

import (
	"math"
	"math/rand/v2"
	"sync/atomic"

	"github.com/optlab-go/optlab/internal/kernel"
)

// descendFrom finds the minimum that lies downhill from a point, to the limit of float64.
func descendFrom(o *objective, start []float64) *solution {
	inner := *o
	inner.solve = nil
	inner.init = func(theta []float64, _ *rand.Rand) { copy(theta, start) }
	method, steps := DampedNewton(), 200
	if len(start) > 1000 {
		method, steps = LBFGS(20), 10_000
	} else if exact := o.hessian; exact != nil {
		inner.hessian = func(h, theta []float64) { // a softmax's Hessian is singular
			exact(h, theta)
			for j := range theta {
				h[j*len(theta)+j] = h[j*len(theta)+j]*(1+1e-10) + 1e-14
			}
		}
	}
	p := Must(Train(started{&inner}, method).Steps(steps).Until(Below(GradNorm, 1e-13)).RecordAt().plans(1))[0]
	run := Must((&job{plan: p}).run(new(atomic.Int32), nil))
	return &solution{value: o.loss(run.Theta), theta: run.Theta}
}

// started is a Problem for a single run, on an objective that already exists.
type started struct{ *objective }

func (s started) Start() (Objective, error) { return s.objective, nil }

// solveLeastSquares finds the minimum of a linear model with one output by QR.
// With X = QR, the excess ½(θ−θ*)ᵀH(θ−θ*) is ‖R(θ−θ*)‖²/2n.
func solveLeastSquares(o *objective, l2 float64) *solution {
	data, dim := o.network.data, o.info.Dim
	rows := func(yield func(Vector) bool) { // of [X y], and then of the penalty
		row := make(Vector, dim+1)
		for i := range data.Rows {
			row[dim-1] = 1 // the intercept's, unless an input overwrites it
			copy(row, data.Row(i))
			if row[dim] = o.network.targets[i]; !yield(row) {
				return
			}
		}
		for j := 0; j < dim && l2 > 0; j++ {
			clear(row)
			if row[j] = math.Sqrt(l2 * float64(data.Rows)); !yield(row) {
				return
			}
		}
	}
	system := newTriangle(dim)
	for row := range rows {
		copy(system.addRow(), row)
	}
	best := system.solve()
	system.refine(best, rows)
	r := make([]float64, 0, dim*dim)
	for j := range dim {
		r = append(r, system.row(j)[:dim]...)
	}
	return &solution{value: o.loss(best), theta: best, excess: func(theta, scratch []float64) float64 {
		miss, rotated := Vector(scratch[:dim]), Vector(scratch[dim:])
		copy(miss, theta)
		miss.Add(-1, best)
		kernel.MatVec(rotated, r, miss)
		return rotated.Dot(rotated) / float64(2*data.Rows)
	}}
}
