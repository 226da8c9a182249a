package optlab

// SGD is the plain gradient step (Robbins and Monro 1951):
//
//	θ ← θ − εg
//
// The batches decide what it is called. On [FullBatch], the default, it is
// ordinary gradient descent; on Cyclic(1), the incremental gradient method; on
// [Sampled] or [Reshuffled] batches, stochastic gradient descent. The gradient
// is a mean, so a lecture that sums m terms has γ = ε/m for ordinary gradient.
// It equals PyTorch's SGD.
func SGD(rate float64) Optimizer {
	return newOptimizer("SGD", rate, func(Optimizer, Info) (Update, error) {
		return func(s *Step) {
			s.Theta.Add(-s.Rate, s.Grad())
		}, nil
	})
}
