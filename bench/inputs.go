package main

import (
	"math"
	"math/rand/v2"

	"github.com/optlab-go/optlab/pkg/optlab"
)

// uniform is U(seed, n) of peers/README.md: SplitMix64, mapped to [-1, 1).
func uniform(seed, n int) optlab.Vector {
	x := make(optlab.Vector, n)
	for i := range x {
		z := uint64(seed) + uint64(i+1)*0x9E3779B97F4A7C15
		z = (z ^ z>>30) * 0xBF58476D1CE4E5B9
		z = (z ^ z>>27) * 0x94D049BB133111EB
		x[i] = float64((z^z>>31)>>11)*0x1p-52 - 1
	}
	return x
}

func regression(rows, cols int) (x []float64, y optlab.Sample) {
	x, y = uniform(1, rows*cols), optlab.Sample(uniform(3, rows))
	w := uniform(2, cols)
	for i, noise := range y {
		y[i] = w.Dot(x[i*cols:]) + 0.1*noise
	}
	return x, y
}

// loaded returns data that is in memory, which is where a timed run starts.
func loaded(data optlab.Data) optlab.Data {
	optlab.Must(data.Load())
	return data
}

// glorot returns the starting point of a dense net with these widths.
func glorot(widths ...int) (theta []float64) {
	for l, out := range widths[1:] {
		w := uniform(10+l, widths[l]*out)
		w.Scale(math.Sqrt(6 / float64(widths[l]+out)))
		theta = append(append(theta, w...), make([]float64, out)...)
	}
	return theta
}

// lstmStart returns the LSTM's starting point. The peers' matrices have a row
// for each output, and optlab's a row for each input.
func lstmStart(cols, hidden int) (theta optlab.Vector) {
	for i, inputs := range []int{cols, hidden, 1} {
		w := uniform(10+i, 4*hidden*inputs)
		for in := range inputs {
			for out := range 4 * hidden {
				theta = append(theta, w[out*inputs+in])
			}
		}
	}
	theta = append(theta, uniform(13, hidden)...)
	theta.Scale(1 / math.Sqrt(float64(hidden)))
	return theta
}

// rowsFrom is a sampler that goes round and round the rows, from a given one.
type rowsFrom struct{ first, batch int }

func (s rowsFrom) Start(info optlab.Info, _ *rand.Rand) (int, func() []int, error) {
	rows, next := make([]int, s.batch), s.first
	return s.batch, func() []int {
		for i := range rows {
			rows[i] = (next + i) % info.Terms
		}
		next += s.batch
		return rows
	}, nil
}
