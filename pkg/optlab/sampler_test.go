package optlab

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestPassesVisitEveryTermOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		terms, size := rapid.IntRange(1, 50).Draw(t, "terms"), rapid.IntRange(1, 60).Draw(t, "size")
		sampler := rapid.SampledFrom([]Batching{FullBatch(), Cyclic(size), Reshuffled(size)}).Draw(t, "sampler")
		var b batches
		b.size, b.refill, _ = sampler.Start(Info{Terms: terms}, Rand(size))
		for range 3 {
			var pass []int
			for len(pass) < terms {
				pass = append(pass, b.next()...)
			}
			if sampler.order == reshuffled {
				slices.Sort(pass)
			}
			if !slices.Equal(pass, upTo(terms)) {
				t.Fatalf("a pass is %v", pass)
			}
		}
	})
}

// chiSquare returns how many standard deviations the counts are from equal.
func chiSquare(counts []float64) float64 {
	mean, freedom := Sample(counts).Mean(), float64(len(counts)-1)
	return (Sample(counts).Variance()*freedom/mean - freedom) / math.Sqrt(2*freedom)
}

func TestRandomOrdersAreUniform(t *testing.T) {
	for _, terms := range []int{3, 10, 37} {
		pairs, places := make([]float64, terms*terms), make([]float64, terms*terms)
		_, sample, _ := Sampled(2).Start(Info{Terms: terms}, Rand(terms))
		_, shuffle, _ := Reshuffled(2).Start(Info{Terms: terms}, Rand(terms))
		for range 200 {
			for pair := range slices.Chunk(sample(), 2) {
				pairs[pair[0]*terms+pair[1]]++
			}
		}
		for range 5000 {
			for place, term := range shuffle() {
				places[place*terms+term]++
			}
		}
		if a, b := chiSquare(pairs), chiSquare(places); math.Abs(a) > 5 || math.Abs(b) > 5 {
			t.Errorf("with %d terms, χ² is %.1f and %.1f standard deviations out", terms, a, b)
		}
	}
}
