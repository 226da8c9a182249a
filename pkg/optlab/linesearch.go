package optlab

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"
)

// LineSearch is steepest descent that searches for its own rate. Each step is
//
//	θ ← θ − εg
//
// with an ε that meets the strong Wolfe conditions (Nocedal and Wright 2006,
// chapter 3). Like the other searching methods it comes from gonum/optimize,
// needs full batches, and stops when it can find no lower point. PyTorch has no such optimizer.
func LineSearch() Optimizer {
	return newSearch("LineSearch", false, func() optimize.NextDirectioner {
		return &optimize.GradientDescent{StepSizer: &optimize.QuadraticStepSize{}}
	})
}

// BFGS searches along −Bg, where the dense matrix B learns the inverse Hessian
// from how the gradient changes (Nocedal and Wright 2006, chapter 6). See
// [LineSearch]. PyTorch has only the limited-memory form.
func BFGS() Optimizer {
	o := newSearch("BFGS", false, func() optimize.NextDirectioner { return &optimize.BFGS{} })
	o.needs = fitsDense("BFGS")
	return o
}

// LBFGS is [BFGS] with B rebuilt from the last few steps, 10 being usual
// (Nocedal and Wright 2006, chapter 7). One step is one line search, where a
// step of PyTorch's LBFGS is up to 20 iterations, by default with no search.
func LBFGS(memory int) Optimizer {
	o := newSearch("LBFGS", false, func() optimize.NextDirectioner { return &optimize.LBFGS{Store: memory} })
	o.needs = func(p *objective) error {
		return need(memory <= maxTable/(2*p.info.Dim), "LBFGS", "memory", memory, "few enough steps to fit in 1 GiB, such as 10")
	}
	return o.with("memory", float64(memory), positive)
}

// DampedNewton searches along −(H + τI)⁻¹g, with τ just large enough to make
// the matrix positive definite (Nocedal and Wright 2006, section 3.4). Unlike
// [Newton] it walks away from saddles. See [LineSearch]. PyTorch has no such optimizer.
func DampedNewton() Optimizer {
	o := newSearch("DampedNewton", true, func() optimize.NextDirectioner { return &optimize.Newton{Increase: 5} })
	o.needs = fitsDense("DampedNewton")
	return o
}

func fitsDense(name string) func(*objective) error {
	return func(p *objective) error {
		if dim := p.info.Dim; dim > maxDense {
			return errorf("%s needs a %d×%d matrix, past the limit of %d parameters: use LBFGS", name, dim, dim, maxDense)
		}
		return nil
	}
}

func newSearch(name string, usesHessian bool, direction func() optimize.NextDirectioner) Optimizer {
	return Optimizer{rule: RuleInfo{Name: name}, fullBatchOnly: true, start: func(_ Optimizer, info Info) (Update, error) {
		search := &search{
			method: optimize.LinesearchMethod{NextDirectioner: direction(), Linesearcher: &optimize.Bisection{}},
			at:     optimize.Location{X: make([]float64, info.Dim), Gradient: make([]float64, info.Dim)},
			tried:  make([]float64, info.Dim),
		}
		if usesHessian {
			search.at.Hessian = mat.NewSymDense(info.Dim, nil)
		}
		return search.step, nil
	}}
}

// maxTrials bounds one search, which gonum would not end on a non-finite loss.
const maxTrials = 200

// A search drives one of gonum's methods, one major iteration a step.
type search struct {
	method    optimize.LinesearchMethod
	at        optimize.Location
	tried     []float64 // where at.F and at.Gradient were evaluated
	underway  bool      // the last search succeeded, so the next can follow on
	firstNorm float64   // of the gradient at the start
}

func (m *search) step(s *Step) {
	if m.underway && m.descend(s, m.method.Iterate) {
		return
	}
	// Begin, or begin again without the curvature that was learned.
	copy(m.at.X, s.Theta)
	m.evaluate(s, optimize.FuncEvaluation|optimize.HessEvaluation)
	loss, norm := m.at.F, Vector(m.at.Gradient).Norm()
	if s.K == 0 {
		m.firstNorm = norm
	}
	switch {
	case !finite(loss) || !finite(norm):
		s.Stop(Diverged)
	case norm > 0 && m.descend(s, m.method.Init):
	case norm <= 1e-6*max(m.firstNorm, math.Abs(loss), 1):
		s.Stop(Converged)
	default: // a kink, or a gradient that does not match the loss
		s.Stop(Finished)
	}
}

// descend runs one line search. It moves s.Theta to the point that the search
// accepts, or else to the lowest that it saw, and reports whether that is lower.
func (m *search) descend(s *Step, begin func(*optimize.Location) (optimize.Operation, error)) bool {
	lowest, before := m.at.F, m.at.F
	m.underway = false
	op, err := begin(&m.at)
	for trial := 0; err == nil && trial < maxTrials; trial++ {
		if op == optimize.MajorIteration {
			copy(s.Theta, m.at.X)
			m.underway = true
			return m.at.F < before
		}
		if m.evaluate(s, op); m.at.F < lowest {
			lowest = m.at.F
			copy(s.Theta, m.at.X)
		}
		op, err = m.method.Iterate(&m.at)
	}
	return lowest < before
}

func (m *search) evaluate(s *Step, op optimize.Operation) {
	if op&optimize.FuncEvaluation != 0 || !slices.Equal(m.tried, m.at.X) {
		m.at.F = nanAsInf(s.Eval(m.at.Gradient, m.at.X))
		copy(m.tried, m.at.X)
	}
	if op&optimize.HessEvaluation != 0 && m.at.Hessian != nil {
		s.hessian(m.at.Hessian, m.at.X)
	}
}
