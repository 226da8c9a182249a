package optlab

import (
	"bufio"
	"compress/gzip"
	"encoding/binary"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"strconv"
	"strings"
	"testing"

	"github.com/optlab-go/optlab/datasets"
)

// peakMemory returns by how many bytes work raises the resident memory at most. It is 0 except on Linux.
func peakMemory(work func()) float64 {
	peak := func() float64 {
		status, _ := os.ReadFile("/proc/self/status")
		if m := regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status); m != nil {
			return 1024 * Must(strconv.ParseFloat(string(m[1]), 64))
		}
		return 0
	}
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0) // forgets earlier peaks
	before := peak()
	work()
	return peak() - before
}

const benchColumns = 20

// benchmarkFile times FromFile on a header and so many rows, and reports its peak memory over that of the numbers.
func benchmarkFile(b *testing.B, header string, rows int, zip bool, cell func(to []byte, j int, rng *rand.Rand) []byte) {
	path := filepath.Join(b.TempDir(), "data")
	file := Must(os.Create(path))
	var sink io.WriteCloser = file
	if zip {
		sink = Must(gzip.NewWriterLevel(file, gzip.BestSpeed))
	}
	w, rng := bufio.NewWriter(sink), Rand(0)
	size := Must(w.WriteString(header))
	for i := range rows * benchColumns {
		size += Must(w.Write(cell(w.AvailableBuffer(), i%benchColumns, rng)))
	}
	_, _, _ = w.Flush(), sink.Close(), file.Close() // a short file would fail below
	load := func() {
		if e := Must(FromFile(path).Load()); e.Rows != rows {
			b.Fatalf("read %d rows of %d", e.Rows, rows)
		}
	}
	peak := peakMemory(load)
	b.SetBytes(int64(size))
	for b.Loop() {
		load()
	}
	b.ReportMetric(float64(size)/1e6, "file-MB")
	b.ReportMetric(peak/float64(8*rows*benchColumns), "peak/numbers")
}

func separated(separator byte, cell func(to []byte, j int, rng *rand.Rand) []byte) func([]byte, int, *rand.Rand) []byte {
	return func(to []byte, j int, rng *rand.Rand) []byte {
		if to = cell(to, j, rng); j == benchColumns-1 {
			return append(to, '\n')
		}
		return append(to, separator)
	}
}

func decimals(n int) func([]byte, int, *rand.Rand) []byte {
	return func(to []byte, _ int, rng *rand.Rand) []byte {
		return strconv.AppendFloat(to, rng.NormFloat64(), 'f', n, 64)
	}
}

func BenchmarkCSV(b *testing.B) {
	header := strings.Join(strings.Split("abcdefghijklmnopqrst", ""), ",") + "\n"
	b.Run("10MB", func(b *testing.B) { benchmarkFile(b, header, 52_700, false, separated(',', decimals(6))) })
	b.Run("100MB", func(b *testing.B) { benchmarkFile(b, header, 527_000, false, separated(',', decimals(6))) })
	b.Run("100MB of 17 digits", func(b *testing.B) { benchmarkFile(b, header, 255_000, false, separated(',', decimals(-1))) })
	b.Run("100MB of bytes", func(b *testing.B) {
		benchmarkFile(b, header, 1_400_000, false, separated(',', func(to []byte, _ int, rng *rand.Rand) []byte { return strconv.AppendInt(to, rng.Int64N(256), 10) }))
	})
}

func BenchmarkReader(b *testing.B) {
	const rows = 100_000
	b.Run("gzipped CSV", func(b *testing.B) { benchmarkFile(b, "", rows, true, separated(',', decimals(6))) })
	b.Run("spaces", func(b *testing.B) { benchmarkFile(b, "", rows, false, separated(' ', decimals(6))) })
	b.Run("LIBSVM", func(b *testing.B) {
		benchmarkFile(b, "", rows, false, separated(' ', func(to []byte, j int, rng *rand.Rand) []byte {
			if j > 0 {
				to = fmt.Appendf(to, "%d:", j)
			}
			return decimals(6)(to, j, rng)
		}))
	})
	b.Run("IDX", func(b *testing.B) {
		header := Must(binary.Append([]byte{0, 0, 8, 2}, binary.BigEndian, []uint32{rows, benchColumns}))
		benchmarkFile(b, string(header), rows, false, func(to []byte, _ int, rng *rand.Rand) []byte { return append(to, byte(rng.Uint32())) })
	})
	b.Run("npy", func(b *testing.B) {
		header := fmt.Sprintf("\x93NUMPY\x01\x00\x76\x00%-117s\n", fmt.Sprintf("{'descr': '<f8', 'fortran_order': False, 'shape': (%d, %d), }", rows, benchColumns))
		benchmarkFile(b, header, rows, false, func(to []byte, _ int, rng *rand.Rand) []byte {
			return Must(binary.Append(to, binary.LittleEndian, rng.NormFloat64()))
		})
	})
	b.Run("digits", func(b *testing.B) {
		b.SetBytes(int64(len(datasets.Digits)))
		for b.Loop() {
			Must(Digits().Ignore().Load()) // a setter makes it read again
		}
	})
}

// BenchmarkFashionMLP trains the 256-128-100 net of the data set's own table of results.
func BenchmarkFashionMLP(b *testing.B) {
	const epochs, batch = 15, 128
	net := NewNet().Dense(256, ReLU).Dense(128, ReLU).Dense(100, ReLU).Dense(10, Identity).Weights(He)
	adam := Adam(1e-3).Decay(LinearDecay(epochs*60_000/batch, 0.01))
	var accuracy float64
	peak := peakMemory(func() {
		for b.Loop() {
			res := Train(net.Fit(FashionMNIST(), CrossEntropy), adam).Batches(Reshuffled(batch)).Epochs(epochs).MustRun()
			accuracy = res.Runs[0].Final(HeldOutAccuracy)
		}
	})
	b.ReportMetric(accuracy, "test-accuracy")
	b.ReportMetric(peak/(8*70_000*784), "peak/data")
}
