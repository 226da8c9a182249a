package nn

import "github.com/optlab-go/optlab/internal/kernel"

// A model with one linear output does so little with each number that reading
// the data is most of its cost. These versions of Evaluator.sum read the rows
// where they lie, and use each for the gradient while it is still in the cache.

func (e *Evaluator) sumSquares(grad, theta []float64, batch []int, scale float64) float64 {
	w, bias := e.line(theta)
	squares, sum := kernel.LeastSquares(grad, e.x, e.y, batch, w, bias, scale)
	if e.model.dim > len(w) {
		grad[len(w)] = scale * sum
	}
	return squares / 2
}

func (e *Evaluator) sumLinear(s *share, grad, theta []float64, batch []int, scale float64) (total float64) {
	const cached = 1 << 12 // float64 values
	w, bias := e.line(theta)
	block := min(max(cached/len(w)&^7, 8), 256)
	clear(grad)
	for len(batch) > 0 {
		rows := batch[:min(len(batch), block)]
		batch = batch[len(rows):]
		kernel.GatherDots(resize(&s.out, len(rows)), e.x, rows, w, bias)
		total += e.compare(s, s.out, rows, scale)
		if grad == nil {
			continue
		}
		kernel.GatherAxpy(grad[:len(w)], s.dOut, e.x, rows)
		if e.model.dim > len(w) {
			for _, d := range s.dOut {
				grad[len(w)] += d
			}
		}
	}
	return total
}

// line returns the weights in theta, and the bias if there is one.
func (e *Evaluator) line(theta []float64) (w []float64, bias float64) {
	if e.model.dim > e.inputs {
		bias = theta[e.inputs]
	}
	return theta[:e.inputs], bias
}
