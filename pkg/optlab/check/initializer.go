package check

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/optlab-go/optlab/pkg/optlab"
)

const (
	swappedFans     mistake = "fan-in and fan-out are swapped."
	varianceAsBound mistake = "a variance is used as a bound."
	spreadAsBound   mistake = "a standard deviation is used as a bound. A uniform draw spreads less than its bound."
	varianceAsSD    mistake = "a variance is used as a standard deviation."
	noBoundRoot     mistake = "the square root is missing from the bound."
	halfWidth       mistake = "the interval is half as wide as it should be."
	oneSided        mistake = "the weights are not centred on 0."
	allZero         mistake = "every weight is 0. Is one whole number divided by another? In Go, 6/10 is 0."
	repeated        mistake = "the weights repeat, so the units are not all different. Each weight needs a draw of its own."
	otherShape      mistake = "the variance is right, but the distribution has another shape."
	otherGenerator  mistake = "the draws do not come from rng, so a seed cannot repeat a run."
)

// With 60,000 weights, each of these tolerances is over seven standard errors.
const (
	layerWeights   = 60_000
	sdWithin       = 0.03
	meanWithin     = 0.04 // standard deviations
	kurtosisWithin = 0.3
	boundWithin    = 0.001
)

// Initializer checks that your function draws a layer's weights from the same
// distribution as want, on layers of several shapes. It may use rng in any way.
func Initializer(mine func(w []float64, in, out int, rng *rand.Rand), want optlab.Initializer) Outcome {
	return guard(nameOf(mine), func() Outcome {
		if own := ownFunction(mine); !own.Passed() {
			return own
		}
		rng := optlab.Rand("check.Initializer")
		sizes := []int{20 + rng.IntN(20), 100 + rng.IntN(50), 600 + rng.IntN(400)}
		for _, in := range sizes {
			if o := checkLayer(optlab.InitFunc(mine), want, in, layerWeights/in, rng); !o.Passed() {
				return o
			}
		}
		draw := func(stream int) optlab.Sample {
			return optlab.Must(optlab.InitFunc(mine).Draw(3, 4, optlab.Rand(stream)))
		}
		if first := draw(1); !slices.Equal(first, draw(1)) || slices.Equal(first, draw(2)) && first.Variance() > 0 {
			return miss("The same rng should give the same weights, and another rng others.").naming(otherGenerator)
		}
		return pass("Your weights have the right mean, spread and shape in layers of %d sizes.", len(sizes))
	})
}

// A distribution sums up a layer's weights.
type distribution struct {
	sorted                    optlab.Sample
	mean, sd, kurtosis, bound float64
	distinct                  float64 // the share of different values
}

func describe(init optlab.Initializer, in, out int, rng *rand.Rand) distribution {
	w := optlab.Must(init.Draw(in, out, rng))
	slices.Sort(w)
	d := distribution{sorted: w, mean: w.Mean(), sd: math.Sqrt(w.Variance()), bound: largest(w)}
	d.kurtosis = w.Map(func(x float64) float64 { z := (x - d.mean) / d.sd; return z * z * z * z }).Mean()
	d.distinct = float64(len(slices.Compact(slices.Clone(w)))) / float64(len(w))
	return d
}

func (d distribution) percentiles() (values []float64) {
	for p := range 101 {
		values = append(values, d.sorted[p*(len(d.sorted)-1)/100])
	}
	return values
}

func checkLayer(mine, want optlab.Initializer, in, out int, rng *rand.Rand) Outcome {
	got, expected := describe(mine, in, out, rng), describe(want, in, out, rng)
	uniform := expected.kurtosis < 2.4 // a uniform draw has 1.8, and a Gaussian 3
	centred := near(got.mean, expected.mean, meanWithin*expected.sd+1e-12)
	spread := func(sd float64) bool { return near(got.sd, sd, sdWithin*sd+1e-12) }
	shaped := near(got.kurtosis, expected.kurtosis, kurtosisWithin)
	varied := got.distinct > expected.distinct-0.1
	if centred && spread(expected.sd) && shaped && varied && (!uniform || near(got.bound, expected.bound, boundWithin*expected.bound)) {
		return pass("")
	}

	o := miss("In a layer with %d inputs and %d outputs, your weights run from %s to %s with standard deviation %s. Expected: about %s to %s, and %s.",
		in, out, number(got.sorted.Min()), number(got.sorted.Max()), number(got.sd),
		number(expected.sorted.Min()), number(expected.sorted.Max()), number(expected.sd))
	o.numbers = &comparison{index: "percentile", mine: got.percentiles(), want: expected.percentiles()}
	variance, root3 := expected.sd*expected.sd, math.Sqrt(3)
	for _, known := range []struct {
		matches bool
		mistake
	}{
		{got.bound == 0 && finite(got.mean), allZero},
		{!varied && finite(got.mean), repeated},
		{!near(got.mean, expected.mean, got.sd/2+meanWithin*expected.sd) && finite(got.mean), oneSided},
		{spread(expected.sd) && !shaped, otherShape},
		{spread(expected.sd), ""},
		{spread(describe(want, out, in, rng).sd), swappedFans},
		{spread(variance / root3), varianceAsBound},
		{spread(expected.sd / root3), spreadAsBound},
		{spread(variance), varianceAsSD},
		{spread(variance * root3), noBoundRoot},
		{spread(expected.sd / 2), halfWidth},
	} {
		if known.matches && known.mistake != "" {
			return o.naming(known.mistake)
		} else if known.matches {
			break
		}
	}
	return o
}
