package optlab

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math/bits"
	"math/rand/v2"
	"os"
)

// Rand returns a generator for a cell's own draws. A stream, which is any
// number or name, always gives the same draws, until OPTLAB_SEED shifts it.
func Rand[S int | int64 | uint64 | string](stream S) *rand.Rand {
	return newRand(fmt.Sprint("cell ", stream), 0)
}

// newRand returns the stream for one purpose and seed.
func newRand(purpose string, seed int) *rand.Rand {
	shift := os.Getenv("OPTLAB_SEED")
	if shift == "" {
		shift = "0"
	}
	key := sha256.Sum256(binary.LittleEndian.AppendUint64([]byte(shift+"/"+purpose), uint64(seed)))
	return rand.New(rand.NewPCG(binary.LittleEndian.Uint64(key[:]), binary.LittleEndian.Uint64(key[8:])))
}

// indexSource is SplitMix64. A sampler draws an index for every term that a
// run evaluates, which is too often to go through rand.Rand's interface.
type indexSource uint64

func (s *indexSource) next() uint64 {
	*s += 0x9E3779B97F4A7C15
	z := uint64(*s)
	z = (z ^ z>>30) * 0xBF58476D1CE4E5B9
	z = (z ^ z>>27) * 0x94D049BB133111EB
	return z ^ z>>31
}

// fill draws each index uniformly from [0, n). Reading 64 random bits as a
// fraction in base n gives several indices, with a bias below 2⁻²⁰.
func (s *indexSource) fill(indices []int, n int) {
	perDraw := max(1, 44/bits.Len(uint(n)))
	for len(indices) > 0 {
		fraction, count := s.next(), min(perDraw, len(indices))
		for i := range indices[:count] {
			var digit uint64
			digit, fraction = bits.Mul64(fraction, uint64(n))
			indices[i] = int(digit)
		}
		indices = indices[count:]
	}
}

func (s *indexSource) shuffle(indices []int) {
	for i := len(indices) - 1; i > 0; i-- {
		j, _ := bits.Mul64(s.next(), uint64(i+1))
		indices[i], indices[j] = indices[j], indices[i]
	}
}
