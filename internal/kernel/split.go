package kernel

import (
	"sync"

	"github.com/optlab-go/optlab/internal/parallel"
)

// Below this many multiplications, handing half of a product to another core
// saves nothing. For elementwise operations that size is longVector.
const largeProduct = 1 << 19

func axpyLong(y []float64, a float64, x []float64) { update{op: opAxpy, y: y, a: a, x: x}.split() }

func mixLong(y []float64, a, b float64, x []float64) {
	update{op: opMix, y: y, a: a, b: b, x: x}.split()
}

func mixSquareLong(y []float64, a, b float64, x []float64) {
	update{op: opMixSquare, y: y, a: a, b: b, x: x}.split()
}

func axpyOverRootLong(y []float64, a float64, x, r []float64, delta float64) {
	update{op: opAxpyOverRoot, y: y, a: a, b: delta, x: x, r: r}.split()
}

// An update is an elementwise operation on long vectors, cut into pieces.
type update struct {
	op      int
	y, x, r []float64
	a, b    float64
	pieces  int
}

const (
	opAxpy = iota
	opMix
	opMixSquare
	opAxpyOverRoot
)

// Tasks reach other goroutines, so they live on the heap and are reused.
var (
	updates  = sync.Pool{New: func() any { return new(update) }}
	products = sync.Pool{New: func() any { return new(sharedProduct) }}
)

func (u update) split() {
	task := updates.Get().(*update)
	*task = u
	task.pieces = min(1+parallel.Idle(), 2*len(u.y)/longVector)
	parallel.Split(task.pieces, task)
	*task = update{}
	updates.Put(task)
}

func (u *update) Do(i int) {
	for lo, hi := piece(i, u.pieces, len(u.y)); lo < hi; lo += longVector / 2 {
		u.apply(lo, min(lo+longVector/2, hi))
	}
}

// apply updates a stretch that is too short to be split again.
func (u *update) apply(lo, hi int) {
	switch y, x := u.y[lo:hi], u.x[lo:hi]; u.op {
	case opAxpy:
		axpy(y, u.a, x)
	case opMix:
		mix(y, u.a, u.b, x)
	case opMixSquare:
		mixSquare(y, u.a, u.b, x)
	case opAxpyOverRoot:
		axpyOverRoot(y, u.a, x, u.r[lo:hi], u.b)
	}
}

// A sharedProduct is a product cut into bands of rows. Each element of the
// result is summed in the same order wherever the cuts fall.
type sharedProduct struct {
	product
	pieces int
}

func (p *product) split() {
	task := products.Get().(*sharedProduct)
	task.product = *p
	task.pieces = max(1, min(1+parallel.Idle(), 2*p.m*p.k*p.n/largeProduct, p.m/8))
	parallel.Split(task.pieces, task)
	*task = sharedProduct{}
	products.Put(task)
}

func (p *sharedProduct) Do(i int) {
	// Packing pays when B is used often, or when its rows compete for the same cache sets.
	if lo, hi := piece(i, p.pieces, p.m); p.k*p.n > 2*packedSize && (hi-lo >= 128 || p.n%32 == 0) {
		p.blocked(lo, hi)
	} else {
		p.direct(lo, hi)
	}
}

// piece returns the bounds of the i-th of some nearly equal pieces of n things.
// The cuts fall on multiples of 8, so there must be at least 8 things a piece.
func piece(i, pieces, n int) (lo, hi int) {
	if lo, hi = (i*n/pieces+4)&^7, ((i+1)*n/pieces+4)&^7; i == pieces-1 {
		hi = n
	}
	return lo, hi
}
