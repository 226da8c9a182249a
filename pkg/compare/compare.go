// Package compare races tuned optimizers on a data set.
//
//	compare.On(optlab.FromFile("houses.csv").Target("price")).Show()
//
// It holds out test rows, scales the data and builds a net. It tunes each
// optimizer's rate by short trials on a validation part of the training rows,
// and then gives all the same steps and batches, over several seeds.
package compare

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/optlab-go/optlab/internal/display"
	"github.com/optlab-go/optlab/pkg/optlab"
)

// A Race describes a comparison. Its setters return a changed copy, and what is
// not set depends on the size of the data alone.
type Race struct {
	data                 optlab.Data
	rivals               []optlab.Optimizer
	hidden               []int
	activation           optlab.Activation
	epochs, batch, seeds int
	err                  error
}

// On describes a race on the data. Unless it has held-out rows, a fifth of it is held out for the test.
func On(data optlab.Data) Race {
	return Race{data: data, rivals: Usual(), activation: optlab.ReLU, seeds: 3}
}

// Usual returns the optimizers that race by default.
func Usual() []optlab.Optimizer {
	return []optlab.Optimizer{
		optlab.SGD(1), optlab.Momentum(1, 0.9), optlab.Nesterov(1, 0.9), optlab.AdaGrad(1), optlab.RMSProp(1, 0.9), optlab.Adam(1),
	}
}

// Optimizers sets who races, your own rules included. The race sets their rates, schedules, batches and names.
func (r Race) Optimizers(rivals ...optlab.Optimizer) Race {
	r.rivals = slices.Clone(rivals)
	for _, o := range rivals {
		if rule := o.Rule(); rule.Rate == 0 {
			r.err = cmp.Or(r.err, fmt.Errorf("compare: Optimizers: %q has no rate to tune: race it with optlab.Train", rule.Name))
		}
	}
	return r.atLeastOne("the number of optimizers", len(rivals))
}

// Hidden sets the widths of the hidden layers. The default is one of 64 units, or of 128 past 256 inputs.
func (r Race) Hidden(widths ...int) Race {
	r.hidden = append([]int{}, widths...)
	for _, width := range widths {
		r = r.atLeastOne("a hidden layer's width", width)
	}
	return r
}

// Activation sets that of the hidden layers. The default is ReLU.
func (r Race) Activation(sigma optlab.Activation) Race {
	r.activation = sigma
	return r
}

// Epochs sets the budget of each run. The default is 30, with more for few rows and fewer for many.
func (r Race) Epochs(n int) Race {
	r.epochs = n
	return r.atLeastOne("the number of epochs", n)
}

// Batch sets the rows in a batch. The default is 32, or 128 past 20,000 rows.
func (r Race) Batch(size int) Race {
	r.batch = size
	return r.atLeastOne("the batch size", size)
}

// Seeds sets how many runs each optimizer gets. The default is 3.
func (r Race) Seeds(n int) Race {
	r.seeds = n
	return r.atLeastOne("the number of seeds", n)
}

func (r Race) atLeastOne(what string, n int) Race {
	if n < 1 {
		r.err = cmp.Or(r.err, fmt.Errorf("compare: %s is %d, want at least 1", what, n))
	}
	return r
}

// Run tunes, races and scores. If ctx ends first, it returns ctx's error: half a race would be unfair.
func (r Race) Run(ctx context.Context) (*Outcome, error) {
	if r.err != nil {
		return nil, r.err
	}
	s, err := r.settle()
	if err != nil {
		return nil, err
	}
	o := &Outcome{Data: s.about, setup: s}
	for _, stage := range []func(context.Context) error{o.tune, o.race, o.fitBaselines, o.examine} {
		if err := cmp.Or(stage(ctx), ctx.Err()); err != nil {
			return nil, err
		}
	}
	return o, nil
}

// MustRun is Run for a notebook cell: it panics on an error.
func (r Race) MustRun() *Outcome {
	ctx, release := display.Interruptible()
	defer release()
	return optlab.Must(r.Run(ctx))
}

// Show runs the race, and displays its report below the cell.
func (r Race) Show() { r.MustRun().Show() }
