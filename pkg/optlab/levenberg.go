package optlab

import (
	"cmp"
	"math"
	"slices"
)

// LevenbergMarquardt minimises a sum of squared residuals r, with Jacobian J
// (Levenberg 1944, Marquardt 1963):
//
//	θ ← θ − (JᵀJ + λD²)⁻¹ Jᵀr
//
// D holds the largest norm that each column of J has had (Moré 1978), so the
// parameters' units do not matter. λ starts at 0.001, rises until a step lowers
// the loss, and falls when the linear model predicts well. J comes from central
// differences. It fits a [Curve], [LeastSquares] or a small net under [Squared],
// needs full batches, and stops at the limit of float64. PyTorch has no such optimizer.
func LevenbergMarquardt() Optimizer {
	return Optimizer{
		rule: RuleInfo{Name: "LevenbergMarquardt"}, fullBatchOnly: true,
		start: func(_ Optimizer, info Info) (Update, error) {
			return (&levenberg{lambda: 1e-3, scale: make(Vector, info.Dim)}).step, nil
		},
		needs: func(p *objective) error {
			if p.residuals == nil {
				return errorf("LevenbergMarquardt needs a sum of squares, and %s is not given as one: use Curve, or LBFGS", p.info.Name)
			}
			if p.residualCount*p.info.Dim > maxTable {
				return errorf("LevenbergMarquardt needs a %d×%d Jacobian, past the limit of 1 GiB: use LBFGS", p.residualCount, p.info.Dim)
			}
			return fitsDense("LevenbergMarquardt")(p)
		},
	}
}

type levenberg struct {
	lambda   float64
	scale    Vector
	lastMove float64 // the scaled length of the last step
}

func (m *levenberg) step(s *Step) {
	r := s.residuals(s.Theta)
	model, ok := m.linearize(s, r)
	if !ok {
		s.Stop(Diverged)
		return
	}
	for before := r.Dot(r); m.lambda < 1e30; m.lambda *= 4 {
		move, predicted := m.dampedMove(model)
		trial := slices.Clone(s.Theta)
		trial.Add(-1, move)
		after := s.residuals(trial)
		gain := before - after.Dot(after)

		length := 0.0
		for j, d := range m.scale {
			length = math.Hypot(length, d*move[j])
		}
		// So near the minimum, rounding hides the gain. Steps still help while they shrink.
		if blur := 1e-13 * before; predicted <= blur && gain >= -100*blur {
			if length >= m.lastMove && s.K > 0 || length == 0 {
				break
			}
			gain = predicted
		}
		if gain > 0 {
			copy(s.Theta, trial)
			fit := 2*gain/predicted - 1
			m.lambda = max(m.lambda*max(1.0/3, 1-fit*fit*fit), 1e-30) // Nielsen 1999
			m.lastMove = length
			return
		}
	}
	s.Stop(Converged)
}

// linearize returns the triangular factor of [J r], and updates the scales D.
func (m *levenberg) linearize(s *Step, r Vector) (model *triangle, ok bool) {
	columns := make([]Vector, len(s.Theta), len(s.Theta)+1)
	x := slices.Clone(s.Theta)
	for j, xj := range s.Theta {
		h := 6e-6 * math.Abs(xj) // the cube root of the rounding error
		if h < 1e-14 {
			h = 6e-6
		}
		x[j] = xj + h
		columns[j] = s.residuals(x)
		x[j] = xj - h
		columns[j].Add(-1, s.residuals(x))
		columns[j].Scale(1 / (xj + h - x[j]))
		x[j] = xj
		m.scale[j] = max(m.scale[j], columns[j].Norm())
	}
	if !finite(m.scale.Norm()) || !finite(r.Dot(r)) {
		return nil, false
	}
	model = newTriangle(len(x))
	for i, ri := range r {
		row := model.addRow()
		for j, column := range columns {
			row[j] = column[i]
		}
		row[len(x)] = ri
	}
	model.reduce()
	return model, true
}

// dampedMove minimises ‖J·move − r‖² + λ‖D·move‖², and returns the fall in ‖r‖² that J predicts.
func (m *levenberg) dampedMove(model *triangle) (move Vector, predicted float64) {
	damped := model.clone()
	for j, d := range m.scale {
		damped.addRow()[j] = math.Sqrt(m.lambda) * cmp.Or(d, 1)
	}
	move = damped.solve()
	for j, d := range m.scale {
		along := model.row(j)[:len(move)].Dot(move)
		predicted += along*along + 2*m.lambda*d*d*move[j]*move[j]
	}
	return move, predicted
}

func (s *Step) residuals(x []float64) Vector {
	s.cost += s.objective.size()
	r := make(Vector, s.objective.residualCount)
	s.objective.residuals(r, x)
	return r
}
