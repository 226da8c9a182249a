package kernel

import "sync"

// MatMul sets c = start + A B, where A is m by k and B is k by n. start is nil
// for zero, one row to add to every row, or m by n, and then it may be c itself.
func MatMul(c, start, a, b []float64, m, k, n int) {
	if n == 1 && len(start) <= 1 {
		bias := 0.0
		if len(start) == 1 {
			bias = start[0]
		}
		matVec(first(m, c), first(m*k, a), first(k, b), bias)
		return
	}
	multiply(c, start, first(m*k, a), b, m, k, n, k, 1)
}

// TMatMul is MatMul with Aᵀ in place of A, so A is k by m.
func TMatMul(c, start, a, b []float64, m, k, n int) {
	if n == 1 && len(start) != 1 { // a column lies in memory as its transpose does
		multiply(c, start, first(k, b), a, 1, k, m, 0, 1)
		return
	}
	multiply(c, start, first(m*k, a), b, m, k, n, 1, m)
}

// SumRows sets y = start + the sum of the k rows of a. start may be nil, or y.
func SumRows(y, start, a []float64, k int) {
	switch {
	case k == 1 && len(start) == 0:
		copy(y, first(len(y), a))
	case len(y) == 1:
		sum := from(start, 0)[0]
		for _, v := range first(k, a) {
			sum += v
		}
		y[0] = sum
	default:
		multiply(y, start, one[:], a, 1, k, len(y), 0, 0)
	}
}

var (
	one   = [...]float64{1}
	zeros [maxWidth]float64
)

const (
	maxWidth   = 64      // of a panel
	packedSize = 3072    // values of a packed panel: most of the first-level cache
	bandSize   = 1 << 15 // values of A that are used against all of B: half of the second-level cache
)

// A product is c = start + A B, where A[i][p] is a[i*down+p*across]. Every
// element is summed in the order of p.
type product struct {
	c, start, a, b          []float64
	m, k, n                 int
	startStep, down, across int
}

func multiply(c, start, a, b []float64, m, k, n, down, across int) {
	if m <= 0 || n <= 0 {
		return
	}
	c, b = first(m*n, c), first(k*n, b)
	startStep := 0
	if len(start) > n {
		start, startStep = first(m*n, start), n
	} else if len(start) > 0 {
		start = first(n, start)
	}
	switch {
	case m >= 16 && m*k*n >= largeProduct:
		(&product{c, start, a, b, m, k, n, startStep, down, across}).split()
	case panelWidth(m, n) == n: // as direct would, with less ado
		panel(c, from(start, 0), a, b, m, k, n, n, startStep, down, across, n)
	default:
		(&product{c, start, a, b, m, k, n, startStep, down, across}).direct(0, m)
	}
}

// direct computes rows lo to hi of the product, a panel of columns at a time.
func (p *product) direct(lo, hi int) {
	a := p.a[lo*p.down:]
	for j, width := 0, 0; j < p.n; j += width {
		width = panelWidth(hi-lo, p.n-j)
		start, b := from(p.start, lo*p.startStep+j), p.b[min(j, len(p.b)):]
		panel(p.c[lo*p.n+j:], start, a, b, hi-lo, p.k, width, p.n, p.startStep, p.down, p.across, p.n)
	}
}

// from returns start[i:], or zeros if there is no start.
func from(start []float64, i int) []float64 {
	if len(start) == 0 {
		return zeros[:]
	}
	return start[i:]
}

// panelWidth returns how many of the columns that are left make the next panel.
func panelWidth(m, left int) int {
	lanes, vectors := 4, 3
	if level == avx512 {
		lanes, vectors = 8, 4
	}
	if m < 3 { // few rows need long ones to keep the CPU busy
		vectors = 8
	}
	switch most := vectors * lanes; {
	case left <= most:
		return left
	case left < most+lanes: // leave no less than a vector
		return most - lanes
	default:
		return most
	}
}

var packs = sync.Pool{New: func() any { return new([packedSize]float64) }}

// blocked computes rows lo to hi of the product in blocks that fit the caches.
// Each panel of B is first copied, so that its rows lie next to each other.
func (p *product) blocked(lo, hi int) {
	packed := packs.Get().(*[packedSize]float64)
	defer packs.Put(packed)
	widest := panelWidth(hi-lo, 2*maxWidth)
	depth := evenly(p.k, packedSize/widest)
	band := (evenly(hi-lo, bandSize/depth) + 7) &^ 7
	for i := lo; i < hi; i += band {
		for q := 0; q < p.k; q += depth {
			m, k, a := min(band, hi-i), min(depth, p.k-q), p.a[i*p.down+q*p.across:]
			for j, width := 0, 0; j < p.n; j += width {
				width = panelWidth(hi-lo, p.n-j)
				c := p.c[i*p.n+j:]
				start, startStep := c, p.n
				if q == 0 {
					start, startStep = from(p.start, i*p.startStep+j), p.startStep
				}
				panel(packed[:], p.b[q*p.n+j:], nil, nil, k, 0, width, widest, p.n, 0, 0, 0)
				panel(c, start, a, packed[:], m, k, width, p.n, startStep, p.down, p.across, widest)
			}
		}
	}
}

// evenly returns the size of the fewest equal parts of n that are at most limit.
func evenly(n, limit int) int {
	parts := max(1, (n+limit-1)/limit)
	return (n + parts - 1) / parts
}

// panelGo sets c = start + A B for m rows and a few columns. The steps are the
// distances from one row of c, start and b to the next.
func panelGo(c, start, a, b []float64, m, k, width, cStep, startStep, down, across, bStep int) {
	for i := range m {
		copy(c[i*cStep:][:width], start[i*startStep:])
	}
	if k == 0 {
		return
	}
	for i := 0; i < m; i += 2 {
		next := min(i+1, m-1) // an odd last row is done twice
		c0, c1, a0, a1 := c[i*cStep:][:width], c[next*cStep:][:width], a[i*down:], a[next*down:]
		j := 0
		for ; j+4 <= width; j += 4 {
			tileGo((*[4]float64)(c0[j:]), (*[4]float64)(c1[j:]), a0, a1, b[j:], k, across, bStep)
		}
		for ; j < width; j++ {
			s0, s1 := c0[j], c1[j]
			for p := range k {
				s0 += a0[p*across] * b[p*bStep+j]
				s1 += a1[p*across] * b[p*bStep+j]
			}
			c0[j], c1[j] = s0, s1
		}
	}
}

// tileGo keeps 2 by 4 sums in registers, which every 64-bit CPU has enough of.
func tileGo(c0, c1 *[4]float64, a0, a1, b []float64, k, across, bStep int) {
	s00, s01, s02, s03 := c0[0], c0[1], c0[2], c0[3]
	s10, s11, s12, s13 := c1[0], c1[1], c1[2], c1[3]
	a0 = a0[:len(a1)]
	for p, q := 0, 0; k > 0; k, p, q = k-1, p+across, q+bStep {
		x0, x1, y := a0[p], a1[p], b[q:q+4:q+4]
		s00, s10 = s00+x0*y[0], s10+x1*y[0]
		s01, s11 = s01+x0*y[1], s11+x1*y[1]
		s02, s12 = s02+x0*y[2], s12+x1*y[2]
		s03, s13 = s03+x0*y[3], s13+x1*y[3]
	}
	c0[0], c0[1], c0[2], c0[3] = s00, s01, s02, s03
	c1[0], c1[1], c1[2], c1[3] = s10, s11, s12, s13
}

// Transpose sets t to the transpose of a, which is m by n.
func Transpose(t, a []float64, m, n int) {
	t, a = first(m*n, t), first(m*n, a)
	for i := 0; i < m; i++ {
		j := 0
		if i < m&^3 && n >= 4 {
			if j = n &^ 3; i%4 == 0 {
				transposeStrip(t[i:], a[i*n:], m, n)
			}
		}
		for ; j < n; j++ {
			t[j*m+i] = a[i*n+j]
		}
	}
}

// transposeStripGo transposes four rows of a, as far as they make blocks of 4 by 4.
func transposeStripGo(t, a []float64, m, n int) {
	for j := range n &^ 3 {
		column := t[j*m : j*m+4]
		column[0], column[1], column[2], column[3] = a[j], a[n+j], a[2*n+j], a[3*n+j]
	}
}
