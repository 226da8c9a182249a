package optlab

import "gonum.org/v1/gonum/mat"

// Newton is the pure Newton step, with no safeguard:
//
//	θ ← θ − H⁻¹g
//
// It heads for any point where the gradient is zero, saddles and maxima too;
// [DampedNewton] does not. Directions with no curvature are left alone. Its
// rate is 1, it needs full batches, and the Hessian is charged as one more pass
// over the terms. PyTorch has no such optimizer.
func Newton() Optimizer {
	o := newOptimizer("Newton", 1, func(_ Optimizer, info Info) (Update, error) {
		h := mat.NewSymDense(info.Dim, nil)
		return func(s *Step) {
			g := s.Grad()
			s.hessian(h, s.Theta)
			move, ok := leastNorm(h, g)
			if !ok {
				s.Stop(Diverged)
				return
			}
			s.Theta.Add(-s.Rate, move)
			if move.Norm() <= 1e-15*s.Theta.Norm() {
				s.Stop(Converged)
			}
		}, nil
	})
	o.fullBatchOnly, o.needs = true, fitsDense("Newton")
	return o
}

func (s *Step) hessian(h *mat.SymDense, x []float64) {
	s.cost += s.objective.size()
	s.objective.denseHessian(h, x)
}

// leastNorm returns the shortest x that minimises ‖Ax − b‖. It fails if A is not finite.
func leastNorm(a mat.Matrix, b []float64) (x Vector, ok bool) {
	var svd mat.SVD
	if !finite(mat.Norm(a, 2)) || !svd.Factorize(a, mat.SVDThin) {
		return nil, false
	}
	_, cols := a.Dims()
	x = make(Vector, cols)
	if rank := svd.Rank(1e-13); rank > 0 {
		svd.SolveVecTo(mat.NewVecDense(cols, x), mat.NewVecDense(len(b), b), rank)
	}
	return x, true
}
