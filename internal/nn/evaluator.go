package nn

import (
	"math"
	"math/bits"

	"github.com/optlab-go/optlab/internal/kernel"
	"github.com/optlab-go/optlab/internal/parallel"
)

// An Evaluator computes a model's loss and gradient on batches of a data set.
// It belongs to one goroutine.
type Evaluator struct {
	model           *Model
	loss            Loss
	x, y            []float64
	inputs, targets int // per example

	linear       bool // one dense unit without an activation
	leastSquares bool // linear, with the squared loss
	shareRows    int  // the fewest examples worth a share of their own
	prefetchRows int  // the most examples worth prefetching

	shares []*share
	job    job
}

// NewEvaluator returns an evaluator over the rows of x and y. It shares both,
// and the caller may rewrite them between calls.
func (m *Model) NewEvaluator(x, y []float64, rows int, loss Loss) *Evaluator {
	const cached, ahead = 1 << 15, 1 << 9 // float64 values
	l := &m.layers[0]
	e := &Evaluator{model: m, loss: loss, x: x, y: y, inputs: l.inputs, targets: len(y) / max(rows, 1)}
	e.linear = len(m.layers) == 1 && l.Kind == Dense && l.Units == 1 && l.Act.value == nil && l.Act.withSlope == nil
	e.leastSquares = e.linear && loss.squared && e.targets == 1
	// A share must outweigh handing it over, and adding its gradient to the others.
	// An example's loss costs about as much as eight weights do.
	e.shareRows = max(16, (1<<17)/(m.work+8), 64*m.dim/m.work)
	if len(x) > cached {
		e.prefetchRows = ahead / e.inputs
	}
	return e
}

// Eval returns the mean loss over the rows in batch, and overwrites grad with
// its gradient unless grad is nil. It does not allocate once warm.
func (e *Evaluator) Eval(grad, theta []float64, batch []int) float64 {
	scale := 1 / float64(len(batch))
	switch {
	case len(batch) == 0:
		clear(grad)
		return math.NaN()
	case len(batch) >= 2*e.shareRows:
		return scale * e.sumInShares(grad, theta, batch, scale)
	case e.leastSquares && grad != nil: // as in sum, without one more call
		return kernel.LeastSquares(grad, theta[:e.model.dim], e.x, e.y, batch, e.inputs, scale) / 2
	}
	return scale * e.sum(e.share(0), grad, theta, batch, scale)
}

// Prefetch says that rows will be needed a few steps from now.
func (e *Evaluator) Prefetch(rows []int) {
	if len(rows) <= e.prefetchRows {
		kernel.Prefetch(e.x, e.y, rows, e.inputs, e.targets)
	}
}

// A share is the scratch space for a run of a batch's examples.
type share struct {
	pass
	x, y, out, dOut []float64
	grad            []float64
	loss            float64
}

func (e *Evaluator) share(i int) *share {
	for len(e.shares) <= i {
		e.shares = append(e.shares, &share{pass: newPass(e.model)})
	}
	return e.shares[i]
}

// sum returns the total loss over batch, and sets grad to scale times its gradient.
func (e *Evaluator) sum(s *share, grad, theta []float64, batch []int, scale float64) (total float64) {
	switch {
	case e.leastSquares && grad != nil:
		return kernel.LeastSquares(grad, theta[:e.model.dim], e.x, e.y, batch, e.inputs, scale) / (2 * scale)
	case e.linear:
		return e.sumLinear(s, grad, theta, batch, scale)
	}
	for g := (gradient{sum: grad}); len(batch) > 0; g.add = true {
		rows := batch[:min(len(batch), e.model.blockRows)]
		batch = batch[len(rows):]
		out := s.forward(theta, gather(&s.x, e.x, e.inputs, rows), len(rows))
		total += e.compare(s, out, rows, scale)
		if grad != nil {
			s.backward(g, theta, s.dOut, nil)
		}
	}
	return total
}

// compare returns the total loss of the outputs for some rows, and leaves scale
// times its gradient in s.dOut.
func (e *Evaluator) compare(s *share, out []float64, rows []int, scale float64) float64 {
	return e.loss.sum(resize(&s.dOut, len(out)), out, gather(&s.y, e.y, e.targets, rows), len(rows), scale)
}

const maxShares = 8

// sumInShares is sum for a large batch. The number of shares depends on sizes
// alone and they are added in order, so idle cores change no bit of the result.
func (e *Evaluator) sumInShares(grad, theta []float64, batch []int, scale float64) (total float64) {
	n := min(maxShares, 1<<(bits.Len(uint(len(batch)/e.shareRows))-1))
	e.share(n - 1)
	e.job = job{e, n, grad, theta, batch, scale, !e.job.backwards}
	if e.loss.serial || e.model.serial {
		for i := range n {
			e.job.Do(i)
		}
	} else {
		parallel.Split(n, &e.job)
	}
	for i, s := range e.shares[:n] {
		total += s.loss
		if i > 0 && grad != nil {
			kernel.Axpy(grad[:e.model.dim], 1, s.grad)
		}
	}
	return total
}

// A job is a call of sumInShares, as a task for each share.
type job struct {
	*Evaluator
	n           int
	grad, theta []float64
	batch       []int
	scale       float64
	// Every other call starts where the last ended, on rows that may still be in the cache.
	backwards bool
}

func (j *job) Do(i int) {
	if j.backwards {
		i = j.n - 1 - i
	}
	s, grad := j.shares[i], j.grad
	if i > 0 && grad != nil {
		grad = resize(&s.grad, j.model.dim)
	}
	s.loss = j.sum(s, grad, j.theta, j.batch[i*len(j.batch)/j.n:(i+1)*len(j.batch)/j.n], j.scale)
}

// gather returns the given rows of a matrix, which the caller must not change.
// They are copied into buf unless they already lie together.
func gather(buf *[]float64, matrix []float64, width int, rows []int) []float64 {
	if consecutive(rows) {
		return matrix[rows[0]*width : (rows[0]+len(rows))*width : len(matrix)]
	}
	out := resize(buf, len(rows)*width)
	if width == 1 {
		for i, r := range rows {
			out[i] = matrix[r]
		}
		return out
	}
	for i, r := range rows {
		copy(out[i*width:], matrix[r*width:(r+1)*width:len(matrix)])
	}
	return out
}

func consecutive(rows []int) bool {
	next, misses := rows[0], 0
	for ; len(rows) >= 4 && misses == 0; rows, next = rows[4:], next+4 {
		misses = (rows[0] - next) | (rows[1] - next - 1) | (rows[2] - next - 2) | (rows[3] - next - 3)
	}
	for i := 0; i < len(rows) && misses == 0; i++ {
		misses = rows[i] - next - i
	}
	return misses == 0
}
