package kernel

import (
	"math"
	"math/big"
	"slices"
	"testing"
)

func TestFillGivesTheDigitsOfEachDraw(t *testing.T) {
	if got := new(SplitMix).Next(); got != 0xE220A8397B1DCDAF {
		t.Errorf("SplitMix64's first output from state 0 is %#x", got)
	}
	eachLevel(t, func(t *testing.T) {
		for n, perDraw := range map[int]int{1: 44, 10: 11, 100: 6, 200: 5, 1000: 4, 5000: 3, 100_000: 2, math.MaxInt: 1} {
			for count := range 50 {
				want, plain := []int{-1}, SplitMix(count)
				for len(want) <= count {
					fraction := new(big.Int).SetUint64(plain.Next())
					for range perDraw {
						digit, _ := new(big.Int).DivMod(new(big.Int).Mul(fraction, big.NewInt(int64(n))), new(big.Int).Lsh(big.NewInt(1), 64), fraction)
						want = append(want, int(digit.Int64()))
					}
				}
				got, source := slices.Repeat([]int{-1}, count+2), SplitMix(count)
				source.Fill(got[1:count+1], n)
				if want = append(want[:count+1], -1); !slices.Equal(got, want) || source != plain {
					t.Fatalf("below %d: got %v and state %d, want %v and %d", n, got, source, want, plain)
				}
			}
		}
	})
}
