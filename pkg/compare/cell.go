package compare

import (
	"fmt"
	"maps"
	"strings"

	"github.com/optlab-go/optlab/pkg/optlab"
)

// Cell returns a notebook cell that repeats the tuned runs. Names that start
// with "your" stand for what only your own code can make.
func (o *Outcome) Cell() string {
	var cell strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&cell, format+"\n", args...) }
	data := o.data.GoString()
	if strings.Contains(strings.ToLower(data), ".xls") {
		line("import _ \"github.com/optlab-go/optlab/pkg/optlab/xlsx\"\n")
	}
	line("var data = %s", data)
	line("var net = optlab.NewNet().")
	_, weights := o.weights()
	for _, width := range o.hidden {
		line("\tDense(%d, %s, optlab.%s).", width, activationCode(o.activation), weights)
	}
	line("\tDense(%d, optlab.Identity)", o.outputs)
	line("\n%%%%")
	line("decay := optlab.LinearDecay(%d, %v)", o.steps, finalFactor)
	_, loss := o.loss()
	line("res := optlab.Train(net.Fit(data, optlab.%s),", loss)
	for i, rival := range o.rivals {
		line("\t%s.Decay(decay).Named(%q),", optimizerCode(rival, i, o.tuned[i]), o.names[i])
	}
	line(").Batches(optlab.Reshuffled(%d)).Steps(%d).Seeds(%d).MustRun()", o.batch, o.steps, o.seeds)
	line("plots.Loss(res).ByEpoch().LogY().Show()")
	if o.classifies() {
		line("plots.Results(res, optlab.HeldOutLoss, optlab.HeldOutAccuracy).Show()")
	} else {
		line("plots.Results(res, optlab.HeldOutLoss).Show()")
	}
	return cell.String()
}

func activationCode(sigma optlab.Activation) string {
	for name, known := range map[string]optlab.Activation{
		"ReLU": optlab.ReLU, "Tanh": optlab.Tanh, "Sigmoid": optlab.Sigmoid, "Softplus": optlab.Softplus, "Identity": optlab.Identity,
	} {
		if known.String() == sigma.String() {
			return "optlab." + name
		}
	}
	return "yourActivation"
}

func optimizerCode(rival optlab.Optimizer, i int, rate float64) string {
	rule := rival.Rule()
	for _, usual := range Usual() {
		if known := usual.Rule(); known.Name == rule.Name && maps.Equal(known.Constants, rule.Constants) && !rule.Custom && !rule.Modified {
			args := number(rate)
			for _, constant := range []string{"alpha", "rho"} {
				if value, ok := rule.Constants[constant]; ok {
					args += ", " + number(value)
				}
			}
			return fmt.Sprintf("optlab.%s(%s)", rule.Name, args)
		}
	}
	return fmt.Sprintf("yourOptimizers[%d].Rate(%v)", i, rate)
}
