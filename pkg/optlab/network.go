package optlab

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/optlab-go/optlab/internal/nn"
)

// fitting describes a model, its data and its loss.
type fitting struct {
	net  Net
	data Data
	loss Loss

	linear    bool // the net is one layer, sized by the data
	intercept bool
}

// A network is a net whose sizes are known, with its data. It belongs to one run.
type network struct {
	layers  []layer
	model   *nn.Model
	loss    Loss
	data    *Examples
	targets []float64

	training, heldOut *nn.Evaluator
	heldOutRows       []int
}

func buildNetwork(f Function) (*objective, error) {
	data, err := f.fit.data.Load()
	if err != nil {
		return nil, err
	}
	n, err := newNetwork(f.fit.netFor(data), data, f.fit.loss)
	if err != nil {
		return nil, err
	}
	o := &objective{
		evaluator: n.training, network: n, init: n.init,
		info:   Info{Name: n.shape() + " net on " + data.Name, Dim: n.model.Dim(), Terms: data.Rows},
		kinked: n.loss.kind == hinge || slices.ContainsFunc(n.layers, func(l layer) bool { return l.activation.kinked }),
	}
	if len(data.X) > 1<<16 { // smaller data stays in the cache
		o.prefetch = n.training.Prefetch
	}
	if n.loss.kind == squared {
		o.residualCount, o.residuals = len(n.targets), func(r, theta []float64) {
			n.model.Predict(r, theta, data.X)
			Vector(r).Add(-1, n.targets)
		}
	}
	convex := n.loss.kind == squared || n.loss.kind == logistic || n.loss.kind == crossEntropy
	if first := n.layers[0]; convex && len(n.layers) == 1 && first.Kind == nn.Dense && first.activation.linear {
		addConvexFacts(o, f.l2)
	}
	return o, nil
}

func (f *fitting) netFor(data *Examples) Net {
	if !f.linear {
		return f.net
	}
	outputs := data.Targets
	if classes := len(data.Classes); classes > 0 && f.loss.kind == crossEntropy || classes > 2 && f.loss.kind == squared {
		outputs = classes
	}
	net := NewNet().Dense(outputs, Identity, AllEqual(0))
	if !f.intercept {
		return net.Biases(NoBias)
	}
	return net
}

func newNetwork(net Net, data *Examples, loss Loss) (n *network, err error) {
	if net.err != nil {
		return nil, net.err
	}
	if len(net.layers) == 0 {
		return nil, errorf("the net has no layers: add one, as in NewNet().Dense(1, Identity)")
	}
	n = &network{layers: net.settled(), loss: loss, data: data}
	shapes := make([]nn.Layer, len(n.layers))
	for i, l := range n.layers {
		shapes[i] = l.Layer
	}
	if n.model, err = nn.NewModel(data.Inputs, shapes); err != nil {
		return nil, errorf("a net on %s: %w", data.Name, err)
	}
	if n.targets, err = loss.targetsFor(data, n.model.Outputs()); err != nil {
		return nil, err
	}
	for _, block := range n.model.Blocks() {
		if err := n.checkStart(block); err != nil {
			return nil, fmt.Errorf("%w (in layer %d)", err, block.Layer+1)
		}
	}
	n.training = n.model.NewEvaluator(data.X, n.targets, data.Rows, loss.nn)
	return n, nil
}

// checkStart makes sure that a block's initializer can fill it.
func (n *network) checkStart(block nn.Block) error {
	l := n.layers[block.Layer]
	if block.Role != nn.Bias {
		return cmp.Or(l.weights.validate(), l.weights.fits(block.Rows*block.Cols))
	}
	for _, b := range l.biases {
		classes := len(n.data.Classes)
		if b.kind == priorBias && (classes == 0 || block.Cols != classes && (block.Cols != 1 || classes != 2)) {
			return errorf("ClassPriors needs an output for each class, but there are %d outputs and %d classes", block.Cols, classes)
		}
		if err := b.init.fits(block.Cols); err != nil {
			return err
		}
	}
	return nil
}

func (n *network) init(theta []float64, rng *rand.Rand) {
	for _, block := range n.model.Blocks() {
		l, part := n.layers[block.Layer], theta[block.Offset:][:block.Rows*block.Cols]
		if block.Role != nn.Bias {
			l.weights.fill(part, block.Rows, block.Cols, rng)
			continue
		}
		for _, b := range l.biases {
			b.fill(part, l, n.data, rng)
		}
	}
}

// shape is the widths, as in "64-32×4-10".
func (n *network) shape() string {
	shape := fmt.Sprint(n.model.Inputs())
	for i, alike := 0, 1; i < len(n.layers); i++ {
		if i+1 < len(n.layers) && n.layers[i+1].Units == n.layers[i].Units {
			alike++
			continue
		}
		if shape += fmt.Sprint("-", n.layers[i].Units); alike > 1 {
			shape += fmt.Sprint("×", alike)
		}
		alike = 1
	}
	return shape
}

func (p Point) heldOutLoss() float64 {
	n := p.objective.network
	if rows := n.data.HeldOut; n.heldOut == nil {
		targets := rows.Y
		if len(n.targets) > len(n.data.Y) {
			targets = rows.oneHot()
		}
		n.heldOut, n.heldOutRows = n.model.NewEvaluator(rows.X, targets, rows.Rows, n.loss.nn), upTo(rows.Rows)
	}
	return nanAsInf(n.heldOut.Eval(nil, p.Theta, n.heldOutRows))
}

func (p Point) accuracy(heldOut bool) float64 {
	n := p.objective.network
	rows := n.data
	if heldOut {
		rows = rows.HeldOut
	}
	right := 0
	for i, class := range (&Model{model: n.model, layers: n.layers, loss: n.loss, theta: p.Theta}).classes(rows.X) {
		if float64(class) == rows.Y[i] {
			right++
		}
	}
	return float64(right) / float64(rows.Rows)
}
