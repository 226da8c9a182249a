package check_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"

	"github.com/optlab-go/optlab/pkg/optlab"
	"github.com/optlab-go/optlab/pkg/optlab/check"
)

func ExampleSame() {
	mine := optlab.Custom("mine", 0.01, func(s *optlab.Step) {
		v, r := s.Vec("v"), s.Vec("r")
		for i, g := range s.GradAhead(0.9, v) {
			r[i] = 0.99*r[i] + 0.01*g*g
			v[i] = 0.9*v[i] - s.Rate*g/(math.Sqrt(r[i])+1e-8)
			s.Theta[i] += v[i]
		}
	})
	check.Same(mine, optlab.RMSPropNesterov(0.01, 0.99, 0.9)).Show()
	// Output:
	// Passed: mine against RMSPropNesterov
	//   Your rule takes the same 16 steps on each of 4 generated problems.
}

func ExampleSame_mistake() {
	mine := optlab.Custom("mine", 0.1, func(s *optlab.Step) {
		v := s.Vec("v")
		v.Mix(0.9, -s.Rate, s.Grad())
		s.Theta.Add(1, v)
	})
	outcome := check.Same(mine, optlab.Nesterov(0.1, 0.9))
	fmt.Println(strings.Join(strings.Split(outcome.String(), "\n")[:2], "\n"))
	// Output:
	// Not right yet: mine against Nesterov
	//   It looks like this mistake: the gradient is taken at θ instead of θ + αv.
}

func ExampleGradient() {
	check.Gradient(optlab.FuncGrad("the wave", func(grad, y []float64) float64 {
		grad[0], grad[1] = y[1]*math.Cos(y[0]), math.Sin(y[0])
		return y[1] * math.Sin(y[0])
	}).From(1, 2)).Show()
	// Output:
	// Passed: the gradient
	//   The gradient of the wave agrees with differences of its loss at 6 points.
}

func ExampleSchedule() {
	check.Schedule(func(k int) float64 { return 1 / float64(k+1) }, optlab.Harmonic()).Show()
	// Output:
	// Passed: the schedule 1/(k+1)
	//   Your factor is right at each of 300 steps.
}

func myHe(w []float64, in, _ int, rng *rand.Rand) {
	for i := range w {
		w[i] = math.Sqrt(6/float64(in)) * (2*rng.Float64() - 1)
	}
}

func ExampleInitializer() {
	check.Initializer(myHe, optlab.He).Show()
	// Output:
	// Passed: myHe
	//   Your weights have the right mean, spread and shape in layers of 3 sizes.
}

func afterTenSteps(rate float64) float64 { return math.Pow(1-rate, 10) }

func ExampleFunction() {
	check.Function(afterTenSteps, func(rng *rand.Rand) check.Outcome {
		rate := 0.1 + rng.Float64()/2
		run := optlab.Train(optlab.Quadratic(1), optlab.SGD(rate)).Steps(10).MustRun().Runs[0]
		return check.Number(fmt.Sprintf("At the rate %.3f, θ", rate), afterTenSteps(rate), run.Theta[0], 1e-9).
			Hint("it is one step short.", run.Theta[0]/(1-rate))
	}).Show()
	// Output:
	// Passed: afterTenSteps
	//   It is right in each of 8 generated cases.
}

func ExampleTry() {
	check.Try("a rate for the bowl", func() check.Outcome {
		run := optlab.Train(optlab.Quadratic(1), optlab.SGD(0.5)).Steps(10).MustRun().Runs[0]
		return check.Meets("The final loss", check.Below(1e-6), run.Final(optlab.TrainLoss))
	}).Show()
	// Output:
	// Passed: a rate for the bowl
	//   The final loss: 4.768e-7, which is below 1e-6.
}
