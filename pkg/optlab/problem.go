package optlab

import (
	"math"
	"math/rand/v2"
)

// Info gives the sizes of a problem.
type Info struct {
	Name  string
	Dim   int // parameters
	Terms int // terms of the sum; 0 for an expectation
}

// A Problem describes what is to be minimised. [Function] is the library's
// implementation, and [Sum] or [FuncGrad] the short way to write your own.
type Problem interface {
	// Start returns a fresh Objective. It is called for every run, from several goroutines.
	Start() (Objective, error)
}

// An Objective belongs to one run and owns its scratch space. It must not keep
// or change theta or batch in Eval.
type Objective interface {
	Info() Info
	// Init writes the starting point to theta, which is zero.
	Init(theta []float64, rng *rand.Rand)
	// Eval returns the mean loss over the batch's terms and overwrites grad,
	// unless it is nil, with its gradient. For an expectation each index seeds
	// one sample, so that two calls with one batch see the same noise.
	Eval(grad, theta []float64, batch []int) float64
}

type evaluator interface {
	Eval(grad, theta []float64, batch []int) float64
}

type evalFunc func(grad, theta []float64, batch []int) float64

func (f evalFunc) Eval(grad, theta []float64, batch []int) float64 { return f(grad, theta, batch) }

// objective is an Objective with all that the library knows about it.
type objective struct {
	evaluator
	info Info
	init func(theta []float64, rng *rand.Rand)

	// Each of these is nil where it is not known.
	solve     func() *solution              // the minimum, computed once for all runs
	mean      func(theta []float64) float64 // an expectation's exact value
	hessian   func(h, theta []float64)      // writes the Dim×Dim Hessian to h, which is zero
	residuals func(r, theta []float64)      // the loss is ‖r‖²/(2·Terms)
	prefetch  func(rows []int)
	network   *network

	solveCost     float64 // multiplications in solve
	quadratic     bool    // the solution has a closed form for the excess
	residualCount int
	kinked        bool // the gradient jumps, as at a ReLU

	all     []int
	scratch []float64
}

// A solution is a problem's true minimum. All runs share it.
type solution struct {
	value float64
	theta []float64 // nil if only the value is known
	// excess, if not nil, is J(θ) − min J without the cancellation of
	// subtracting two losses. The scratch space holds 2·Dim numbers.
	excess func(theta, scratch []float64) float64
}

func (o *objective) Info() Info { return o.info }

func (o *objective) Init(theta []float64, rng *rand.Rand) {
	if o.init != nil {
		o.init(theta, rng)
	}
}

// open starts a problem and checks its sizes.
func open(p Problem) (o *objective, err error) {
	defer catch(&err, "starting the problem")
	if p == nil {
		return nil, errorf("the problem is nil: use one such as optlab.Rosenbrock()")
	}
	started, err := p.Start()
	if err != nil {
		return nil, err
	}
	o, ours := started.(*objective)
	if !ours {
		o = &objective{evaluator: started, info: started.Info(), init: started.Init}
	}
	switch info := o.info; {
	case info.Dim < 1:
		return nil, errorf("%s has no parameters: give its starting point with From", info.Name)
	case info.Dim > maxDim:
		return nil, errorf("%s has %d parameters, past the limit of %d: use a smaller model", info.Name, info.Dim, maxDim)
	case info.Terms < 0 || info.Terms > maxNumbers:
		return nil, errorf("%s has %d terms, want at most %d: write an endless sum as an Expectation", info.Name, info.Terms, maxNumbers)
	}
	return o, nil
}

// fixedSamples is how many samples stand in for an expectation with no exact mean.
const fixedSamples = 256

// size is the number of terms behind the whole loss.
func (o *objective) size() int {
	if o.info.Terms == 0 {
		return fixedSamples
	}
	return o.info.Terms
}

func (o *objective) allTerms() []int {
	if o.all == nil {
		o.all = upTo(o.size())
	}
	return o.all
}

func (o *objective) startPoint(seed int) []float64 {
	theta := make([]float64, o.info.Dim)
	o.Init(theta, newRand("start", seed))
	return theta
}

// loss is the whole loss at theta. NaN counts as infinite.
func (o *objective) loss(theta []float64) float64 {
	if o.mean != nil {
		return nanAsInf(o.mean(theta))
	}
	return nanAsInf(o.Eval(nil, theta, o.allTerms()))
}

// excess is J(θ) − min J. The problem must know its minimum.
func (o *objective) excess(theta []float64) float64 {
	best := o.solve()
	if best.excess == nil {
		return o.loss(theta) - best.value
	}
	if o.scratch == nil {
		o.scratch = make([]float64, 2*o.info.Dim)
	}
	return nanAsInf(best.excess(theta, o.scratch))
}

func (o *objective) grad(theta []float64) []float64 {
	grad := make([]float64, len(theta))
	o.Eval(grad, theta, o.allTerms())
	return grad
}

func nanAsInf(loss float64) float64 {
	if math.IsNaN(loss) {
		return math.Inf(1)
	}
	return loss
}

func upTo(n int) []int {
	indices := make([]int, n)
	for i := range indices {
		indices[i] = i
	}
	return indices
}
