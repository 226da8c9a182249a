package kernel

import (
	"sync"

	"github.com/optlab-go/optlab/internal/parallel"
)

// Below these sizes, handing half of the work to another core saves nothing.
const (
	longVector   = 1 << 15 // elements
	largeProduct = 1 << 20 // multiplications
)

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
	lo, hi := piece(i, u.pieces, len(u.y))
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
	task.pieces = max(1, min(1+parallel.Idle(), 2*p.m*p.k*p.n/largeProduct, p.m/16))
	parallel.Split(task.pieces, task)
	*task = sharedProduct{}
	products.Put(task)
}

func (p *sharedProduct) Do(i int) { p.blocked(piece(i, p.pieces, p.m)) }

// piece returns the bounds of the i-th of some nearly equal pieces of n things.
// The cuts fall on multiples of 8, so there must be at least 8 things a piece.
func piece(i, pieces, n int) (lo, hi int) {
	if lo, hi = (i*n/pieces+4)&^7, ((i+1)*n/pieces+4)&^7; i == pieces-1 {
		hi = n
	}
	return lo, hi
}
