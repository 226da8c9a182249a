package optlab

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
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
