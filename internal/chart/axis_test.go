package chart

import (
	"math"
	"strings"
	"testing"
)

func TestTickLabels(t *testing.T) {
	for _, c := range []struct {
		log    bool
		lo, hi float64
		want   string
	}{
		{false, 0, 1, "0 0.2 0.4 0.6 0.8 1.0"},
		{false, -3, 3, "−3 −2 −1 0 1 2 3"},
		{false, 0, 3, "0 1 2 3"},
		{false, 0, 20000, "0 5,000 10,000 15,000 20,000"},
		{false, 0, 3e-9, "0 5×10⁻¹⁰ 10⁻⁹ 1.5×10⁻⁹ 2×10⁻⁹ 2.5×10⁻⁹ 3×10⁻⁹"},
		{true, 1, 1, "0.1 1 10"},
		{true, 1, 1e4, "1 10 100 1,000 10,000"},
		{true, 0.04, 0.6, "0.05 0.1 0.2 0.5"},
		{true, 2.1, 2.35, "2.10 2.15 2.20 2.25 2.30 2.35"},
		{true, 1e-30, 10, "10⁻³⁰ 10⁻²⁵ 10⁻²⁰ 10⁻¹⁵ 10⁻¹⁰ 10⁻⁵ 1"},
	} {
		e := extent{Scale: Scale{Log: c.log}}
		e.add(c.lo, c.hi)
		var labels []string
		for _, tick := range e.axis().Ticks {
			labels = append(labels, tick.Label)
		}
		if got := strings.Join(labels, " "); got != c.want {
			t.Errorf("%v to %v (log %v): got %s, want %s", c.lo, c.hi, c.log, got, c.want)
		}
	}
}

func TestNumber(t *testing.T) {
	for v, want := range map[float64]string{0: "0", 1234567: "1,234,567", -0.012345: "−0.0123", 1234.5: "1,230",
		2.5e-7: "2.5×10⁻⁷", 1e20: "10²⁰", 9.9999e-6: "10⁻⁵", math.Inf(-1): "−∞"} {
		if got := Number(v, 3); got != want {
			t.Errorf("Number(%v) = %s, want %s", v, got, want)
		}
	}
}
