package nn

import (
	"fmt"
	"math"

	"github.com/optlab-go/optlab/internal/kernel"
)

// A Loss compares a model's outputs with targets. It is summed over outputs
// and averaged over examples.
type Loss struct {
	Name string

	// sum returns the total loss of n examples, and sets grad to scale times
	// its gradient with respect to out.
	sum     func(grad, out, target []float64, n int, scale float64) float64
	squared bool // the kernel package can fuse this loss with a linear model
	serial  bool // a user's function, which may not be safe for concurrent use
}

var (
	// Squared is (out - target)²/2, with one target per output.
	Squared = Loss{Name: "squared", sum: squared, squared: true}
	// CrossEntropy is logsumexp(out) - out[target], with one class index per example.
	CrossEntropy = Loss{Name: "cross-entropy", sum: crossEntropy}
	// Logistic is softplus(out) - target*out, with one target in [0, 1] per output.
	Logistic = Loss{Name: "logistic", sum: logistic}
	// Hinge is max(0, 1 - y*out), where y is +1 for a target above 0 and -1 otherwise.
	Hinge = Loss{Name: "hinge", sum: hinge}
)

// Huber is e²/2 while the error e is within delta, and goes on linearly beyond.
func Huber(delta float64) Loss {
	sum := func(grad, out, target []float64, _ int, scale float64) (total float64) {
		for i, o := range out {
			e := o - target[i]
			slope := max(-delta, min(e, delta))
			total += slope * (e - slope/2)
			grad[i] = scale * slope
		}
		return total
	}
	return Loss{Name: fmt.Sprintf("Huber %g", delta), sum: sum}
}

// NewLoss makes a loss of f, which returns the loss of one example and writes
// its gradient with respect to out into grad, which starts at zero. One
// Evaluator never calls f from two goroutines at once.
func NewLoss(name string, f func(grad, out, target []float64) float64) Loss {
	sum := func(grad, out, target []float64, n int, scale float64) (total float64) {
		outputs, targets := len(out)/n, len(target)/n
		clear(grad)
		for i := range n {
			total += f(row(grad, i, outputs), row(out, i, outputs), row(target, i, targets))
		}
		for i := range grad {
			grad[i] *= scale
		}
		return total
	}
	return Loss{Name: name, sum: sum, serial: true}
}

func squared(grad, out, target []float64, _ int, scale float64) float64 {
	return kernel.Residual(grad, scale, out, target) / 2
}

func logistic(grad, out, target []float64, _ int, scale float64) float64 {
	return kernel.Logistic(grad, scale, out, target)
}

func hinge(grad, out, target []float64, _ int, scale float64) (total float64) {
	for i, o := range out {
		y := -1.0
		if target[i] > 0 {
			y = 1
		}
		total += max(0, 1-y*o)
		grad[i] = 0
		if y*o < 1 {
			grad[i] = -scale * y
		}
	}
	return total
}

func crossEntropy(grad, out, target []float64, n int, scale float64) (total float64) {
	classes := len(out) / n
	// With the largest logit taken away, no exponential overflows.
	for i, class := range target {
		logits, shifted := row(out, i, classes), row(grad, i, classes)
		top := logits[0]
		for _, o := range logits {
			top = max(top, o)
		}
		for j, o := range logits {
			shifted[j] = o - top
		}
		total -= shifted[int(class)]
	}
	kernel.Exp(grad, grad)
	product := 1.0 // of sums, each at least 1, so that one logarithm serves many examples
	for i, class := range target {
		p, sum := row(grad, i, classes), 0.0
		for _, e := range p {
			sum += e
		}
		if product *= sum; product > 1e200 {
			total, product = total+math.Log(product), 1
		}
		share := scale / sum
		for j := range p {
			p[j] *= share
		}
		p[int(class)] -= scale
	}
	return total + math.Log(product)
}
