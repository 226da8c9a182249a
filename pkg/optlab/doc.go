// Package optlab runs optimization experiments: it trains a problem with one
// or more optimizers, over many seeds, and records what happened.
//
//	race := optlab.Train(optlab.Rosenbrock(), optlab.SGD(1e-3), optlab.Adam(0.05)).
//		Steps(500).MustRun()
//
// # Descriptions
//
// A [Function], [Data], [Net], [Optimizer] or [Experiment] is a description: a
// small immutable value that does no work. Each setter returns a changed copy,
// and the first mistake is kept until the description is run. Every run gets
// fresh private state, so descriptions are safe to share. Runs go in parallel,
// and so may the calls to a function of yours: it must not write to shared
// variables.
//
// # What there is
//
//   - Problems: [Func], [FuncGrad], [Sum], [Expectation], [Curve], [Quadratic],
//     [Rosenbrock] and the other 2-D classics, [LeastSquares], [Ladder],
//     [LogisticRegression], [SoftmaxRegression] and [Net.Fit].
//   - Optimizers: [SGD], [IAG], [SAG], [SAGA], [SVRG], [Momentum], [Nesterov],
//     [DeltaBarDelta], [AdaGrad], [RMSProp], [Adam], [LBFGS], [Newton],
//     [LevenbergMarquardt] and their kin; [Custom] for your own rule.
//   - Batches: [FullBatch], [Cyclic], [Reshuffled] and [Sampled].
//   - Schedules: [Harmonic], [LinearDecay], [OnStall] and others.
//   - Instruments: a [Quantity] to record, [Group.Slope], a [Point] of the
//     landscape with its [Spectrum] and [Report], and [Run.Diagnose].
//
// # Conventions
//
// An objective is the mean of its terms, and squared error is ½‖out − target‖².
// Steps count from k = 0. The step size is called the rate: it is ε in one
// lecture and γ in the other. The stabiliser δ is added outside the square root.
//
// A seed gives the same bits on one machine whatever the number of cores, and
// rivals with one seed get the same start and the same batches. The environment
// variable OPTLAB_SEED shifts every random stream.
//
// Bad input is an error, which [Experiment.MustRun] and [Must] turn into a
// panic. Divergence is no error: see [Status].
package optlab
