package optlab

// IAG is the incremental aggregated gradient method, as the lecture writes it
// (Blatt, Hero and Gauchman 2007). It steps along the mean of the last m
// gradients that it computed, one per step, where m is the number of terms:
//
//	θₖ₊₁ = θₖ − ε (1/m) Σₗ ∇f_{i(k−l)}(θₖ₋ₗ), l = 0..m−1
//
// The window starts at zero; with larger batches it spans one pass. The
// lecture's γ is ε/m. It uses Cyclic(1) unless told otherwise: in random order
// the window repeats some terms and misses others, so use [SAG]. PyTorch has
// none of the aggregated rules.
func IAG(rate float64) Optimizer {
	return newAggregated("IAG", rate, Cyclic(1), true, func(_ Optimizer, info Info) (Update, error) {
		window, oldest := newGradientTable(info), 0
		return func(s *Step) {
			for i := range s.Batch {
				window.replace(s, oldest, s.Batch[i:i+1])
				oldest = (oldest + 1) % info.Terms
			}
			s.Theta.Add(-s.Rate, s.Adjust(s.Vec("mean")))
		}, nil
	})
}

// SAG, the stochastic average gradient, stores the latest gradient of each
// term and steps along their mean (Le Roux, Schmidt and Bach 2012):
//
//	tableᵢ ← ∇fᵢ(θ)
//	θ ← θ − ε mean(table)
//
// The table starts at zero. It uses Sampled(1) unless told otherwise; in cyclic
// order it is [IAG].
func SAG(rate float64) Optimizer {
	return newAggregated("SAG", rate, Sampled(1), true, func(_ Optimizer, info Info) (Update, error) {
		table := newGradientTable(info)
		return func(s *Step) {
			for i, term := range s.Batch {
				table.replace(s, term, s.Batch[i:i+1])
			}
			s.Theta.Add(-s.Rate, s.Adjust(s.Vec("mean")))
		}, nil
	})
}

// SAGA is [SAG] with an unbiased direction (Defazio, Bach and Lacoste-Julien 2014):
//
//	θ ← θ − ε (∇fᵢ(θ) − tableᵢ + mean(table))
//	tableᵢ ← ∇fᵢ(θ), taken before the step
//
// The table starts at zero. It uses Sampled(1) unless told otherwise.
func SAGA(rate float64) Optimizer {
	return newAggregated("SAGA", rate, Sampled(1), true, func(_ Optimizer, info Info) (Update, error) {
		table := newGradientTable(info)
		return func(s *Step) {
			g, share := s.Vec("direction"), 1/float64(len(s.Batch))
			copy(g, s.Vec("mean"))
			for _, term := range s.Batch {
				g.Add(-share, table.row(term))
			}
			for i, term := range s.Batch {
				table.replace(s, term, s.Batch[i:i+1])
				g.Add(share, table.row(term))
			}
			s.Theta.Add(-s.Rate, s.Adjust(g))
		}, nil
	})
}

// SVRG needs no table. Once in every so many steps it takes a snapshot θ̃ and
// the full gradient there (Johnson and Zhang 2013):
//
//	θ ← θ − ε (∇fᵢ(θ) − ∇fᵢ(θ̃) + ∇f(θ̃))
//
// A usual interval is twice the number of terms. It uses Sampled(1) unless told otherwise.
func SVRG(rate float64, every int) Optimizer {
	return newAggregated("SVRG", rate, Sampled(1), false, func(_ Optimizer, info Info) (Update, error) {
		old := make(Vector, info.Dim)
		return func(s *Step) {
			g, snapshot, mean := s.Vec("direction"), s.Vec("snapshot"), s.Vec("mean")
			if s.K%every == 0 {
				copy(snapshot, s.Theta)
				s.EvalOn(mean, snapshot, nil)
			}
			s.Eval(old, snapshot)
			s.Eval(g, s.Theta)
			g.Add(-1, old)
			g.Add(1, mean)
			s.Theta.Add(-s.Rate, s.Adjust(g))
		}, nil
	}).with("every", float64(every), positive)
}

func newAggregated(name string, rate float64, usual Sampler, hasTable bool, start func(Optimizer, Info) (Update, error)) Optimizer {
	o := newOptimizer(name, rate, start)
	o.usualSampler = usual
	o.needs = func(p *objective) error {
		info := p.info
		if info.Terms == 0 {
			return errorf("%s needs a finite sum, and %s is an expectation: use SGD", name, info.Name)
		}
		if hasTable && info.Terms*info.Dim > maxTable {
			return errorf("%s would store %d gradients of %d numbers, past the limit of 1 GiB: use SVRG, which stores none", name, info.Terms, info.Dim)
		}
		return nil
	}
	return o
}

// A gradientTable stores one gradient a row, and keeps their mean in the state "mean".
type gradientTable struct {
	Info
	rows    []float64
	changes int
}

func newGradientTable(info Info) *gradientTable {
	return &gradientTable{Info: info, rows: make([]float64, info.Terms*info.Dim)}
}

func (t *gradientTable) row(i int) Vector { return t.rows[i*t.Dim : (i+1)*t.Dim] }

// replace overwrites row i with the gradient of one term at s.Theta.
func (t *gradientTable) replace(s *Step, i int, term []int) {
	mean, share := s.Vec("mean"), 1/float64(t.Terms)
	mean.Add(-share, t.row(i))
	s.EvalOn(t.row(i), s.Theta, term)
	mean.Add(share, t.row(i))

	// The rounding errors of early, large gradients would stay in the mean for ever.
	if t.changes++; t.changes == 4*t.Terms {
		t.changes = 0
		clear(mean)
		for j := range t.Terms {
			mean.Add(share, t.row(j))
		}
	}
}
