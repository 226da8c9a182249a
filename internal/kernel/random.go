package kernel

import "math/bits"

// SplitMix is the state of the SplitMix64 generator. A sampler draws an index
// for every term that a run evaluates, which is too often to go through
// rand.Rand's interface. Its draws are the same on every CPU.
type SplitMix uint64

// Next returns 64 random bits.
func (s *SplitMix) Next() uint64 {
	*s += 0x9E3779B97F4A7C15
	z := uint64(*s)
	z = (z ^ z>>30) * 0xBF58476D1CE4E5B9
	z = (z ^ z>>27) * 0x94D049BB133111EB
	return z ^ z>>31
}

// Fill draws each index uniformly from [0, n). Reading 64 random bits as a
// fraction in base n gives several indices, with a bias below 2⁻²⁰.
func (s *SplitMix) Fill(indices []int, n int) {
	*s = SplitMix(digits(indices, uint64(*s), n, max(1, 44/bits.Len(uint(n)))))
}

func digitsGo(out []int, state uint64, n, perDraw int) uint64 {
	source, left := SplitMix(state), 0
	var digit, fraction uint64
	for i := range out {
		if left == 0 {
			fraction, left = source.Next(), perDraw
		}
		digit, fraction = bits.Mul64(fraction, uint64(n))
		out[i] = int(digit)
		left--
	}
	return uint64(source)
}

// Shuffle puts the indices in a random order.
func (s *SplitMix) Shuffle(indices []int) {
	source := *s // a local stays in a register
	for i := len(indices) - 1; i > 0; i-- {
		j, _ := bits.Mul64(source.Next(), uint64(i+1))
		indices[i], indices[j] = indices[j], indices[i]
	}
	*s = source
}
