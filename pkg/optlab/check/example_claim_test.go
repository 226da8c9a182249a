package check_test

import (
	"github.com/optlab-go/optlab/pkg/optlab"
	"github.com/optlab-go/optlab/pkg/optlab/check"
)

func ExampleClaim() {
	res := optlab.Train(optlab.Ladder(1e10, 1), optlab.Nesterov(1, 0).AlphaBy(optlab.RisingAlpha), optlab.SGD(1)).Steps(1e4).MustRun()
	check.Claim("nesterov-rate", "Nesterov momentum converges like 1/k².").
		Test("slope", check.Near(-2, 0.1), res.Group(0).Slope(optlab.Excess, 100, 1e4).Value).
		Control("gradient descent", res.Group(1).Slope(optlab.Excess, 100, 1e4).Value).
		HoldsIf("α must rise towards 1.").Show()
	// Output:
	// Holds, with a condition: Nesterov momentum converges like 1/k². (nesterov-rate)
	//   slope: -1.974; want -2 ± 0.1: passes
	//   control, gradient descent: -0.9991; want -2 ± 0.1: fails, as it should
	//   α must rise towards 1.
}
