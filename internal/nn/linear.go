package nn

import "github.com/optlab-go/optlab/internal/kernel"

// sumLinear is sum for a model with one linear output, which does so little
// with each number that reading the data is most of its cost. It reads the rows
// where they lie, and uses each for the gradient while it is still in the cache.
func (e *Evaluator) sumLinear(s *share, grad, theta []float64, batch []int, scale float64) (total float64) {
	const blockSize, longRow, cached = 1 << 11, 48, 1 << 21 // float64 values
	w, bias := theta[:e.inputs], 0.0
	if e.model.dim > len(w) {
		bias = theta[len(w)]
	}
	block := min(max(blockSize/len(w)&^7, 8), 256)
	clear(grad)
	for len(batch) > 0 {
		rows := batch[:min(len(batch), block)]
		batch = batch[len(rows):]
		kernel.GatherDots(resize(&s.out, len(rows)), e.x, rows, w, bias)
		if len(e.x) > cached && len(w) >= longRow { // the CPU foresees short rows by itself
			kernel.Prefetch(e.x, e.y, batch[:min(len(batch), block)], e.inputs, e.targets)
		}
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
