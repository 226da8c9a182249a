// Package check puts things to the test, and shows the outcome in a notebook.
//
// [Claim] tests a statement from the lectures against a measurement and a control.
//
// The other checks test your own code on generated problems, and return an
// [Outcome]. On a miss it shows the first number that differs and, if the
// answer behaves like a known mistake, names the mistake:
//
//	check.Same(mine, optlab.Nesterov(0.01, 0.9)).Show()
//	check.Gradient(myProblem).Show()
//
// [Same] checks an update rule, [Gradient] a gradient, [Schedule] a schedule and
// [Initializer] a way to draw weights. An exercise of any other kind is made of
// [Function] or [Try] around [Number], [Numbers] or [Meets].
package check
