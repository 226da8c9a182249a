package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestProductsMatchTheTripleLoop(t *testing.T) {
	// These reach the narrow, small, packed, deep and banded cases.
	shapes := [][3]int{{1, 1, 1}, {9, 5, 1}, {1, 40, 70}, {2, 9, 100}, {7, 0, 5}, {13, 6, 3}, {17, 300, 14}, {19, 70, 50}, {17, 500, 64}, {16, 3100, 1}}
	if !testing.Short() {
		shapes = append(shapes, [3]int{301, 270, 29}, [3]int{90, 90, 90}, [3]int{2, 800, 700})
	}
	eachLevel(t, func(t *testing.T) {
		r := trial{Rand: rand.New(rand.NewPCG(6, 0))}
		for _, shape := range shapes {
			m, k, n := shape[0], shape[1], shape[2]
			a, b, at := r.slice(m*k), r.slice(k*n), r.slice(m*k)
			Transpose(at, a, m, k)
			for _, start := range [][]float64{nil, r.slice(n), r.slice(m * n)} {
				c, ct := r.slice(m*n), r.slice(m*n)
				MatMul(c, start, a, b, m, k, n)
				if len(start) == m*n {
					copy(ct, start)
					TMatMul(ct, ct, at, b, m, k, n)
				} else {
					TMatMul(ct, start, at, b, m, k, n)
				}
				for i := range c {
					want := 0.0
					if start != nil {
						want = start[i%len(start)]
					}
					for p := range k {
						want += a[i/n*k+p] * b[p*n+i%n]
					}
					if !(math.Abs(c[i]-want)+math.Abs(ct[i]-want) <= 1e-13*float64(k)) {
						t.Fatalf("%v from %d values: element %d is %v, and %v transposed, want %v", shape, len(start), i, c[i], ct[i], want)
					}
				}
			}
		}
		for _, whole := range r.buffers {
			if whole[guardSize-1] != guardValue || whole[len(whole)-guardSize] != guardValue {
				t.Fatal("a guard value was overwritten")
			}
		}
	})
}

func TestSumRows(t *testing.T) {
	a := []float64{1, 2, 3, 4, 5, 6}
	for _, c := range []struct{ start, want []float64 }{
		{nil, a}, {nil, []float64{21}}, {nil, []float64{9, 12}}, {[]float64{10}, []float64{31}},
		{[]float64{10, 20, 30}, []float64{15, 27, 39}}, {a, []float64{2, 4, 6, 8, 10, 12}},
	} {
		y := slices.Repeat([]float64{-1}, len(c.want))
		if SumRows(y, c.start, a, len(a)/len(y)); !slices.Equal(y, c.want) {
			t.Errorf("from %v: got %v, want %v", c.start, y, c.want)
		}
	}
}

func BenchmarkProducts(b *testing.B) {
	for _, shape := range [][3]int{{32, 64, 64}, {20, 50, 50}, {32, 40, 128}, {128, 784, 128}, {784, 128, 128}, {40, 1600, 128}} {
		m, k, n := shape[0], shape[1], shape[2]
		x, y, c := slices.Repeat([]float64{0.5}, m*k), slices.Repeat([]float64{0.25}, k*n), make([]float64, m*n)
		for i, mul := range []func(c, start, a, b []float64, m, k, n int){MatMul, TMatMul} {
			b.Run(fmt.Sprintf("%s/%dx%dx%d", []string{"AB", "AtB"}[i], m, k, n), func(b *testing.B) {
				for b.Loop() {
					mul(c, nil, x, y, m, k, n)
				}
				b.ReportMetric(2*float64(m*k*n*b.N)/float64(b.Elapsed()), "GFLOP/s")
			})
		}
	}
}
