package compare

import (
	"cmp"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/optlab-go/optlab/pkg/optlab"
)

// A setup is a race with every default settled.
type setup struct {
	Race
	about             optlab.Description
	rows              *optlab.Examples // prepared, with the test rows held out
	names             []string         // of the rivals
	scaled            bool
	unit              float64 // a regression's standard deviation, in the target's unit
	outputs           int
	steps, trialSteps int
	stepWork          float64 // multiplications and additions in a step, roughly
}

const (
	testShare, validationShare = 0.2, 0.2
	fewestRows                 = 10
	trialRows                  = 10_000 // the trials use no more of the training rows
	runWork                    = 1e11   // a default run does no more arithmetic
	finalFactor                = 0.01   // every run's rate falls in a line to this share
)

// rates are those that the trials try.
var rates = []float64{1e-4, 3e-4, 1e-3, 3e-3, 0.01, 0.03, 0.1, 0.3, 1, 3, 10}

func (r Race) settle() (s setup, err error) {
	s.Race = r
	if s.about, err = r.data.Describe(); err != nil {
		return s, err
	}
	if err := s.prepare(); err != nil {
		return s, err
	}
	rows := s.rows.Rows
	if s.outputs = cmp.Or(len(s.rows.Classes), s.rows.Targets); s.hidden == nil {
		if s.hidden = []int{64}; s.rows.Inputs > 256 {
			s.hidden = []int{128}
		}
	}
	if s.batch == 0 {
		if s.batch = 32; rows > 20_000 {
			s.batch = 128
		}
	}
	s.batch = min(s.batch, rows)
	inputs := s.rows.Inputs
	for _, width := range append(slices.Clip(s.hidden), s.outputs) {
		s.stepWork, inputs = s.stepWork+6*float64(s.batch)*float64(inputs+1)*float64(width), width
	}
	if s.steps = min(s.epochs, 1<<30) * s.stepsPerEpoch(); s.epochs == 0 {
		s.steps = max(min(30*s.stepsPerEpoch(), 10_000, int(runWork/s.stepWork)), 200)
	}
	s.trialSteps = max(1, min(s.steps/2, max(s.steps/4, 250), 500))

	uses := map[string]int{}
	for _, o := range s.rivals {
		name := o.Rule().Name
		if uses[name]++; uses[name] > 1 {
			name = fmt.Sprintf("%s (%d)", name, uses[name])
		}
		s.names = append(s.names, name)
	}
	return s, nil
}

func (s *setup) prepare() (err error) {
	if s.rows, err = s.data.Load(); err != nil {
		return err
	}
	if s.rows.Rows < fewestRows {
		return fmt.Errorf("compare: %s has %d rows to learn from, want at least %d: some are needed to tune on, and some to test on", s.about.Name, s.rows.Rows, fewestRows)
	}
	if s.rows.HeldOut == nil {
		s.data = s.data.HoldOut(testShare)
		if s.rows, err = s.data.Load(); err != nil {
			return err
		}
	}
	if slices.Min(s.rows.Y) == slices.Max(s.rows.Y) {
		return fmt.Errorf("compare: the target %q is the same in every training row, so there is nothing to learn: choose another", s.about.Target.Name)
	}
	if s.scaled = !arePixels(s.rows); s.scaled {
		s.data = s.data.Standardize()
	}
	if s.rows.Classes == nil {
		s.data, s.unit = s.data.StandardizeTarget(), stat.PopStdDev(s.rows.Y, nil)
	}
	s.rows, err = s.data.Load()
	return err
}

// arePixels reports whether there are many inputs that share the scale from 0
// to 1. Standardizing would magnify those that are nearly always 0.
func arePixels(rows *optlab.Examples) bool {
	return rows.Inputs >= 64 && slices.Min(rows.X) == 0 && slices.Max(rows.X) == 1
}

func (s *setup) stepsPerEpoch() int { return (s.rows.Rows + s.batch - 1) / s.batch }

func (s *setup) classifies() bool { return s.rows.Classes != nil }

// small reports whether extra care costs next to nothing.
func (s *setup) small() bool { return s.stepWork*float64(s.steps) < 1e10 }

// weights suit the activation. The name is for the report's cell.
func (s *setup) weights() (optlab.Initializer, string) {
	if name := s.activation.String(); name == optlab.Tanh.String() || name == optlab.Sigmoid.String() {
		return optlab.Glorot, "Glorot"
	}
	return optlab.He, "He"
}

func (s *setup) loss() (optlab.Loss, string) {
	if s.classifies() {
		return optlab.CrossEntropy, "CrossEntropy"
	}
	return optlab.Squared, "Squared"
}

// experiment races the rivals at the given rates.
func (s *setup) experiment(data optlab.Data, steps int, rate func(rival int) float64) optlab.Experiment {
	net := optlab.NewNet()
	weights, _ := s.weights()
	for _, width := range s.hidden {
		net = net.Dense(width, s.activation, weights)
	}
	var rivals []optlab.Optimizer
	for i, o := range s.rivals {
		rivals = append(rivals, o.Rate(rate(i)).Decay(optlab.LinearDecay(steps, finalFactor)).Batches(optlab.Reshuffled(s.batch)).Named(s.names[i]))
	}
	loss, _ := s.loss()
	return optlab.Train(net.Dense(s.outputs, optlab.Identity).Fit(data, loss), rivals...).Steps(steps)
}
