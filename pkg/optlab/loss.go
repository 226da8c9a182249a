package optlab

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/optlab-go/optlab/internal/nn"
)

// A Loss compares a net's outputs with an example's target. It is summed over
// the outputs and averaged over the examples; PyTorch's default also averages
// over the outputs. For the 0-1 loss, which has no gradient, see [ErrorRate].
type Loss struct {
	nn   nn.Loss
	kind lossKind
	err  error
}

type lossKind int

const (
	noLoss lossKind = iota
	squared
	crossEntropy
	logistic
	hinge
	huber
	customLoss
)

var (
	// Squared is ½(out − target)². With classes and several outputs, the targets are one-hot.
	Squared = Loss{nn: nn.Squared, kind: squared}
	// CrossEntropy is −ln softmax(out)[class]. It needs one output for each class, with no activation.
	CrossEntropy = Loss{nn: nn.CrossEntropy, kind: crossEntropy}
	// Logistic is softplus(out) − target·out, for targets from 0 to 1: the cross-entropy of sigmoid(out).
	Logistic = Loss{nn: nn.Logistic, kind: logistic}
	// Hinge is max(0, 1 − y·out), where y is +1 for a target above 0, and otherwise −1.
	Hinge = Loss{nn: nn.Hinge, kind: hinge}
)

// Huber is ½e² while the error e is within ±delta, and delta·(|e| − delta/2) beyond.
func Huber(delta float64) Loss {
	return Loss{nn.Huber(delta), huber, positive("Huber", "delta", delta)}
}

// LossFunc is your own loss on one example. It writes the gradient with respect
// to out to grad. For classes, target holds the class's number.
func LossFunc(f func(grad, out, target []float64) float64) Loss {
	return Loss{nn.NewLoss("custom loss", f), customLoss, given(f != nil, "LossFunc", "the function")}
}

func (l Loss) String() string { return l.nn.Name }

// targetsFor checks that the loss can compare so many outputs with the data's
// targets, and returns those in the form that it needs.
func (l Loss) targetsFor(data *Examples, outputs int) ([]float64, error) {
	classes := len(data.Classes)
	switch {
	case l.kind == customLoss:
		return data.Y, nil
	case l.kind == crossEntropy && classes == 0:
		return nil, errorf("CrossEntropy needs classes, and the targets of %s are numbers: use Data.Classes, or Squared", data.Name)
	case l.kind == crossEntropy && outputs != classes:
		return nil, errorf("the net has %d outputs, and %s has %d classes: end it with Dense(%d, Identity)", outputs, data.Name, classes, classes)
	case l.kind == crossEntropy:
		return data.Y, nil
	case classes > 1 && outputs == classes:
		return data.oneHot(), nil
	case classes > 2:
		return nil, errorf("%s has %d classes, and the model %d outputs: use SoftmaxRegression, or a net that ends with Dense(%d, Identity)", data.Name, classes, outputs, classes)
	case outputs != data.Targets:
		return nil, errorf("the net has %d outputs, and %s has %d targets a row: end it with Dense(%d, Identity)", outputs, data.Name, data.Targets, data.Targets)
	}
	if low, high := data.targetRange(); l.kind == logistic && (low < 0 || high > 1) {
		return nil, errorf("Logistic needs targets from 0 to 1, and those of %s run from %v to %v: use Data.Classes", data.Name, low, high)
	}
	return data.Y, nil
}

// toProbabilities applies the softmax or sigmoid that the loss implies to one row of outputs.
func (l Loss) toProbabilities(out []float64) {
	switch l.kind {
	case crossEntropy:
		total := floats.LogSumExp(out)
		for c := range out {
			out[c] = math.Exp(out[c] - total)
		}
	case logistic:
		for c := range out {
			out[c], _ = nn.Sigmoid.At(out[c])
		}
	}
}

// curvature writes row c of the loss's Hessian in the outputs, given their probabilities p.
func (l Loss) curvature(row, p []float64, c int) {
	clear(row)
	if l.kind == crossEntropy {
		Vector(row).Add(-p[c], p)
	}
	if row[c] = 1; l.kind != squared {
		row[c] = p[c] * (1 - p[c])
	}
}
