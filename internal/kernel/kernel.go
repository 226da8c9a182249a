// Package kernel is the vector and matrix arithmetic of optlab.
//
// Portable Go defines every kernel, in a function whose name ends in Go. On
// x86-64 the program in gen writes AVX2 and AVX-512 versions, and the best that
// the CPU has is chosen at start-up. The environment variable OPTLAB_KERNEL
// (portable, avx2 or avx512) caps that choice. The versions agree to rounding.
//
// The script check-generated fails if the generated files are out of date. The
// tests cover every set that the CPU has.
//
// Large operations are shared with idle cores, in ways that leave every bit of
// the result the same. No kernel allocates once warm.
//
// Matrices are row-major. The result comes first. A slice that is too short
// makes a kernel panic, and the result of an elementwise kernel may be one of
// its inputs; otherwise they must not overlap.
package kernel

import (
	"os"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sys/cpu"
)

//go:generate go run -C gen .

const (
	portable = iota
	avx2
	avx512
)

var levelNames = []string{portable: "portable", avx2: "avx2", avx512: "avx512"}

// level is the instruction set in use. The assembly reads it.
var level = capped(supported(), os.Getenv("OPTLAB_KERNEL"))

// Level names the instruction set in use: portable, avx2 or avx512.
func Level() string { return levelNames[level] }

func supported() uint8 {
	switch x := &cpu.X86; {
	case runtime.GOARCH != "amd64" || !x.HasAVX2 || !x.HasFMA || !x.HasBMI2:
		return portable
	case x.HasAVX512F && x.HasAVX512DQ && x.HasAVX512VL:
		return avx512
	}
	return avx2
}

func capped(best uint8, name string) uint8 {
	if i := slices.Index(levelNames, strings.ToLower(name)); i >= 0 {
		return min(best, uint8(i))
	}
	return best
}

// first returns x[:n], and panics if x is shorter, whatever its capacity.
// Assembly checks no bounds, so every slice passes through here.
func first(n int, x []float64) []float64 { return x[:n:len(x)] }
