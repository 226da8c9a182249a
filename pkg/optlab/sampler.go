package optlab

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/optlab-go/optlab/internal/kernel"
)

// A Sampler decides which terms each step sees.
type Sampler interface {
	// Start returns the batch size and a function that lists the coming terms,
	// usually a whole pass. The loop cuts that list into batches, of which the
	// last may be short, and asks for another only when it is used up.
	Start(info Info, rng *rand.Rand) (size int, next func() []int, err error)
}

// Batching is the library's [Sampler].
type Batching struct {
	order    order
	size     int
	dropLast bool
}

type order int

const (
	full order = iota
	cyclic
	reshuffled
	sampled
)

// FullBatch gives every step all the terms.
func FullBatch() Batching { return Batching{} }

// Cyclic takes the terms in their own order, size at a time, pass after pass.
// The last batch of a pass may be short.
func Cyclic(size int) Batching { return Batching{order: cyclic, size: size} }

// Reshuffled is [Cyclic] in a new random order for each pass, like PyTorch's
// DataLoader with shuffle.
func Reshuffled(size int) Batching { return Batching{order: reshuffled, size: size} }

// Sampled draws each term at random, with replacement. For an expectation it
// draws fresh samples.
func Sampled(size int) Batching { return Batching{order: sampled, size: size} }

// DropLast leaves out the short batch at the end of a pass.
func (b Batching) DropLast() Batching {
	b.dropLast = true
	return b
}

func (b Batching) String() string {
	if b.order == full {
		return "full batch"
	}
	return fmt.Sprintf("%s %d", [...]string{cyclic: "cyclic", reshuffled: "reshuffled", sampled: "sampled"}[b.order], b.size)
}

// Start implements [Sampler].
func (b Batching) Start(info Info, rng *rand.Rand) (size int, next func() []int, err error) {
	if b.order != full && (b.size < 1 || b.size > maxBatch) {
		return 0, nil, errorf("Batches(%v): the size is %d, want 1 to %d", b, b.size, maxBatch)
	}
	source := kernel.SplitMix(rng.Uint64())
	if b.order == sampled {
		terms := make([]int, max(1, 1024/b.size)*b.size)
		return b.size, func() []int {
			source.Fill(terms, cmp.Or(info.Terms, math.MaxInt))
			return terms
		}, nil
	}
	if info.Terms == 0 {
		return 0, nil, errorf("Batches(%v): %s is an expectation, with no list of terms: use Sampled", b, info.Name)
	}
	terms := upTo(info.Terms)
	size = min(cmp.Or(b.size, info.Terms), info.Terms)
	used := b.termsPerPass(info.Terms, size)
	return size, func() []int {
		if b.order == reshuffled {
			source.Shuffle(terms)
		}
		return terms[:used]
	}, nil
}

func (b Batching) termsPerPass(terms, size int) int {
	if b.dropLast && b.order != sampled {
		return terms - terms%size
	}
	return terms
}

// batches cuts a sampler's lists of terms into batches.
type batches struct {
	size     int
	refill   func() []int
	terms    []int
	used     int
	fetched  int              // how many of the terms have been prefetched
	spare    int              // how many more to prefetch than are due, so that short rows need fewer calls
	prefetch func(rows []int) // may be nil
}

// prefetchDistance is how many terms beyond the next batch are fetched from memory.
const prefetchDistance = 6

func (b *batches) next() []int {
	if b.used == len(b.terms) {
		b.terms, b.used, b.fetched = b.refill(), 0, 0
	}
	from, to := b.used, min(b.used+b.size, len(b.terms))
	if b.used = to; b.prefetch != nil && b.fetched < to+b.size+prefetchDistance {
		end := min(to+b.size+prefetchDistance+b.spare, len(b.terms))
		b.prefetch(b.terms[b.fetched:end])
		b.fetched = end
	}
	return b.terms[from:to:to]
}

// checked guards the problem from a user's sampler.
func checked(next func() []int, info Info) func() []int {
	return func() []int {
		terms := next()
		if len(terms) == 0 {
			panic("the sampler listed no terms")
		}
		for _, i := range terms {
			if info.Terms > 0 && (i < 0 || i >= info.Terms) {
				panic(fmt.Sprintf("the sampler listed term %d, want 0 to %d", i, info.Terms-1))
			}
		}
		return terms
	}
}
