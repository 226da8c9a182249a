package kernel

import (
	"math"
	"math/rand/v2"
	"runtime"
	"testing"
)

// eachLevel runs a subtest for every instruction set that this CPU has.
func eachLevel(t *testing.T, test func(t *testing.T)) {
	defer func(old uint8) { level = old }(level)
	for l := range supported() + 1 {
		level = l
		t.Run(Level(), test)
	}
}

// A trial hands out a kernel's arguments. Two trials with one seed hand out the same.
type trial struct {
	*rand.Rand
	n       int
	special bool        // mix in NaN, infinities and zeros
	buffers [][]float64 // whole, with their guards
	alloc   func(n int) []float64
}

const guardValue, guardSize = -7.25e77, 16

// slice returns n random values at a random alignment, between guard values.
func (r *trial) slice(n int) []float64 {
	var x []float64
	if r.alloc != nil {
		x = r.alloc(n)
	} else {
		lead := guardSize + r.IntN(8)
		whole := make([]float64, lead+n+guardSize)
		for i := range whole {
			whole[i] = guardValue
		}
		r.buffers = append(r.buffers, whole)
		x = whole[lead : lead+n]
	}
	for i := range x {
		x[i] = 2 * r.NormFloat64()
	}
	if r.special && n > 0 {
		x[r.IntN(n)] = []float64{math.NaN(), math.Inf(1), math.Inf(-1), 0, 1.5}[r.IntN(5)]
	}
	return x
}

func (r *trial) vec() []float64 { return r.slice(r.n) }
func (r *trial) num() float64   { return r.NormFloat64() }

func (r *trial) returns(values ...float64) { r.buffers = append(r.buffers, values) }

// rows returns up to 13 indices below 5.
func (r *trial) rows() []int {
	rows := make([]int, 1+r.IntN(13))
	for i := range rows {
		rows[i] = r.IntN(5)
	}
	return rows
}

func (r *trial) product(mul func(c, start, a, b []float64, m, k, n int)) {
	m, k := r.IntN(20), r.IntN(7)
	c := r.slice(m * r.n)
	start := [][]float64{nil, c, r.vec(), r.slice(m * r.n)}[r.IntN(4)]
	mul(c, start, r.slice(m*k), r.slice(k*r.n), m, k, r.n)
}

var kernels = map[string]func(r *trial){
	"Dot":           func(r *trial) { r.returns(Dot(r.vec(), r.vec())) },
	"Axpy":          func(r *trial) { Axpy(r.vec(), r.num(), r.vec()) },
	"Mix":           func(r *trial) { Mix(r.vec(), r.num(), r.num(), r.vec()) },
	"MixSquare":     func(r *trial) { MixSquare(r.vec(), r.num(), r.num(), r.vec()) },
	"AxpyOverRoot":  func(r *trial) { AxpyOverRoot(r.vec(), r.num(), r.vec(), r.vec(), float64(r.IntN(2))) },
	"Times":         func(r *trial) { Times(r.vec(), r.vec(), r.vec()) },
	"SumOfProducts": func(r *trial) { SumOfProducts(r.vec(), r.vec(), r.vec(), r.vec(), r.vec()) },
	"Residual":      func(r *trial) { r.returns(Residual(r.vec(), r.num(), r.vec(), r.vec())) },
	"Exp":           func(r *trial) { Exp(r.vec(), r.vec()) },
	"Sigmoid":       func(r *trial) { Sigmoid(r.vec(), r.vec()) },
	"Tanh":          func(r *trial) { Tanh(r.vec(), r.vec()) },
	"Tanh in place": func(r *trial) { x := r.vec(); Tanh(x, x) },
	"ReLU":          func(r *trial) { ReLU(r.vec(), r.vec()) },
	"Softplus":      func(r *trial) { x := r.vec(); Softplus(x, r.vec(), x) },
	"Logistic":      func(r *trial) { r.returns(Logistic(r.vec(), r.num(), r.vec(), r.vec())) },
	"TanhBack":      func(r *trial) { TanhBack(r.vec(), r.vec()) },
	"SigmoidBack":   func(r *trial) { SigmoidBack(r.vec(), r.vec()) },
	"ReLUBack":      func(r *trial) { ReLUBack(r.vec(), r.vec()) },
	"CellBack":      func(r *trial) { CellBack(r.slice(4*r.n), r.vec(), r.vec(), r.vec(), r.vec()) },
	"MatVec":        func(r *trial) { m := r.IntN(14); MatVec(r.slice(m), r.slice(m*r.n), r.vec()) },
	"GatherDots":    func(r *trial) { i := r.rows(); GatherDots(r.slice(len(i)), r.slice(5*r.n), i, r.vec(), r.num()) },
	"GatherAxpy":    func(r *trial) { i := r.rows(); GatherAxpy(r.vec(), r.slice(len(i)), r.slice(5*r.n), i) },
	"LeastSquares": func(r *trial) {
		dim := r.n + r.IntN(2)
		r.returns(LeastSquares(r.slice(dim), r.slice(dim), r.slice(5*r.n), r.slice(5), r.rows(), r.n, r.num()))
	},
	"Prefetch":  func(r *trial) { Prefetch(r.slice(5*r.n), r.slice(5), r.rows(), r.n, 1) },
	"MatMul":    func(r *trial) { r.product(MatMul) },
	"TMatMul":   func(r *trial) { r.product(TMatMul) },
	"SumRows":   func(r *trial) { k := r.IntN(9); SumRows(r.vec(), r.vec(), r.slice(k*r.n), k) },
	"Transpose": func(r *trial) { m := r.IntN(14); Transpose(r.slice(m*r.n), r.slice(m*r.n), m, r.n) },
}

// agree allows for rounding in sums whose terms are of moderate size. A
// formula may be arranged so that an infinite input gives NaN on one side and an
// infinity on the other, which loose allows.
func agree(got, want float64, loose bool) bool {
	if math.IsNaN(want-want) || math.IsNaN(got-got) {
		return got == want || math.IsNaN(got) && math.IsNaN(want) || loose && math.IsNaN(got-got) && math.IsNaN(want-want)
	}
	return math.Abs(got-want) <= 1e-12*(1+math.Abs(want))
}

func TestKernelsMatchTheirPortableDefinitions(t *testing.T) {
	rounds := 12
	if testing.Short() {
		rounds = 4
	}
	eachLevel(t, func(t *testing.T) {
		tested := level
		for name, kernel := range kernels {
			loose := name == "SigmoidBack" || name == "CellBack" || name == "Logistic"
			for seed := range 81 * rounds {
				run := func(l uint8) [][]float64 {
					level = l
					r := trial{Rand: rand.New(rand.NewPCG(1, uint64(seed))), n: seed / rounds, special: seed%4 == 3}
					kernel(&r)
					return r.buffers
				}
				want, got := run(portable), run(tested)
				for b := range want {
					for i, w := range want[b] {
						guard := len(want[b]) >= 2*guardSize && (i < guardSize || i >= len(want[b])-guardSize)
						if g := got[b][i]; !agree(g, w, loose) || guard && g != guardValue {
							t.Fatalf("%s, size %d, seed %d: buffer %d has %v at %d, want %v", name, seed/rounds, seed, b, g, i, w)
						}
					}
				}
			}
		}
	})
}

func TestBadArgumentsPanic(t *testing.T) {
	long, short := make([]float64, 16), make([]float64, 15, 64)
	eachLevel(t, func(t *testing.T) {
		for name, call := range map[string]func(){
			"short x":              func() { Axpy(long, 1, short) },
			"short matrix":         func() { MatVec(long[:4], short, long[:4]) },
			"short result":         func() { MatMul(short, nil, long, long, 4, 4, 4) },
			"short start":          func() { MatMul(make([]float64, 16), short, long, long, 4, 4, 4) },
			"row past end":         func() { GatherDots(short, long, []int{0, 4}, long[:4], 0) },
			"negative row":         func() { GatherAxpy(short[:4], long, long, []int{-1}) },
			"no target":            func() { LeastSquares(short, long[:4], long, long[:4], []int{0, 4}, 4, 1) },
			"short data":           func() { LeastSquares(make([]float64, 4), long[:4], short, long[:4], []int{0}, 4, 1) },
			"no room for the bias": func() { LeastSquares(short[:4], long[:5], long, long[:4], []int{0}, 4, 1) },
		} {
			func() {
				defer func() {
					if recover() == nil {
						t.Errorf("%s: no panic", name)
					}
				}()
				call()
			}()
		}
	})
}

func TestTheEnvironmentOnlyLowersTheLevel(t *testing.T) {
	for _, c := range []struct {
		best uint8
		name string
		want uint8
	}{{avx512, "", avx512}, {avx512, "AVX2", avx2}, {avx2, "avx512", avx2}, {avx2, "portable", portable}} {
		if got := capped(c.best, c.name); got != c.want {
			t.Errorf("capped(%d, %q) = %d, want %d", c.best, c.name, got, c.want)
		}
	}
}

func TestBitsDoNotDependOnCores(t *testing.T) {
	if testing.Short() {
		t.Skip("large")
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	eachLevel(t, func(t *testing.T) {
		run := func(cores int) [][]float64 {
			runtime.GOMAXPROCS(cores)
			r := &trial{Rand: rand.New(rand.NewPCG(2, 0)), n: 3*longVector + 5}
			for _, name := range []string{"Axpy", "Mix", "MixSquare", "AxpyOverRoot"} {
				kernels[name](r)
			}
			const m, k, n = 97, 300, 133
			MatMul(r.slice(m*n), r.slice(n), r.slice(m*k), r.slice(k*n), m, k, n)
			TMatMul(r.slice(m*n), nil, r.slice(m*k), r.slice(k*n), m, k, n)
			return r.buffers
		}
		want := run(1)
		for _, cores := range []int{2, 5} {
			for b, got := range run(cores) {
				for i := range got {
					if math.Float64bits(got[i]) != math.Float64bits(want[b][i]) {
						t.Fatalf("%d cores: buffer %d has %v at %d, want %v", cores, b, got[i], i, want[b][i])
					}
				}
			}
		}
	})
}
