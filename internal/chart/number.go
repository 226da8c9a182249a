package chart

import (
	"math"
	"strconv"
	"strings"
)

var raise = strings.NewReplacer("-", "⁻", "0", "⁰", "1", "¹", "2", "²", "3", "³", "4", "⁴",
	"5", "⁵", "6", "⁶", "7", "⁷", "8", "⁸", "9", "⁹")

// Number writes v for a reader, to the given significant digits. Whole numbers
// below a billion are written in full.
func Number(v float64, digits int) string {
	size := math.Abs(v)
	switch {
	case math.IsNaN(v):
		return "NaN"
	case v < 0:
		return "−" + Number(size, digits)
	case math.IsInf(v, 0):
		return "∞"
	case size < 1e9 && v == math.Round(v):
		return grouped(strconv.FormatFloat(size, 'f', 0, 64))
	case size < 1e-4 || size >= 1e6:
		return scientific(v, digits)
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'g', digits, 64), 64)
	return grouped(strconv.FormatFloat(rounded, 'f', -1, 64))
}

// scientific writes v as 2.5×10⁻⁷, or as 10⁻⁷ when that is all there is to say.
func scientific(v float64, digits int) string {
	if v == 0 {
		return "0"
	}
	if v < 0 {
		return "−" + scientific(-v, digits)
	}
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(v, 'e', max(digits, 2)-1, 64), "e")
	mantissa = strings.TrimSuffix(strings.TrimRight(mantissa, "0"), ".")
	e, _ := strconv.Atoi(exponent)
	power := "10" + raise.Replace(strconv.Itoa(e))
	if mantissa == "1" {
		return power
	}
	return mantissa + "×" + power
}

// grouped puts commas between the thousands of an unsigned decimal.
func grouped(s string) string {
	end := strings.IndexByte(s+".", '.')
	for i := end - 3; i > 0; i -= 3 {
		s = s[:i] + "," + s[i:]
	}
	return s
}

// Count writes "1 value" or "3 values".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return Number(float64(n), 9) + " " + noun + "s"
}

// Finite reports whether v is neither NaN nor infinite.
func Finite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }
