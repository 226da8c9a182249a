package nn

import "slices"

// An Evaluator computes a model's loss and gradient on batches of a data set.
// It belongs to one goroutine.
type Evaluator struct {
	model   *Model
	loss    Loss
	x, y    []float64
	targets int // per example
	shares  []*share
}

// A share works through a run of a batch's examples, a block at a time.
type share struct {
	pass
	x, y, dOut []float64
}

// NewEvaluator returns an evaluator over the rows of x and y. It shares both,
// and the caller may rewrite them between calls.
func (m *Model) NewEvaluator(x, y []float64, rows int, loss Loss) *Evaluator {
	return &Evaluator{model: m, loss: loss, x: x, y: y, targets: len(y) / max(rows, 1), shares: []*share{{pass: newPass(m)}}}
}

// Eval returns the mean loss over the rows in batch, and overwrites grad with
// its gradient unless grad is nil.
func (e *Evaluator) Eval(grad, theta []float64, batch []int) float64 {
	s, g, total := e.shares[0], gradient{sum: grad}, 0.0
	for rows := range slices.Chunk(batch, e.model.blockRows()) {
		out := s.forward(theta, gather(&s.x, e.x, e.model.Inputs(), rows), len(rows))
		total += e.loss.sum(resize(&s.dOut, len(out)), out, gather(&s.y, e.y, e.targets, rows), len(rows), 1/float64(len(batch)))
		if grad != nil {
			s.backward(g, theta, s.dOut, nil)
			g.add = true
		}
	}
	return total / float64(len(batch))
}

// Prefetch says that rows will be needed a few steps from now.
func (e *Evaluator) Prefetch(rows []int) {}

// gather copies the given rows of a matrix into buf.
func gather(buf *[]float64, matrix []float64, width int, rows []int) []float64 {
	out := resize(buf, len(rows)*width)
	for i, r := range rows {
		copy(out[i*width:], row(matrix, r, width))
	}
	return out
}
