package optlab

import (
	"context"
	"encoding/json"
	"math"
	"os"
	"strings"
	"testing"
)

// near fails unless got is within the tolerance of want, relatively for large numbers.
func near(t testing.TB, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance*max(1, math.Abs(want))) {
		t.Errorf("%s is %.16g, want %.16g within %g", what, got, want, tolerance)
	}
}

func allNear(t testing.TB, what string, got, want []float64, tolerance float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s has %d numbers, want %d", what, len(got), len(want))
	}
	for i := range want {
		if !(math.Abs(got[i]-want[i]) <= tolerance*max(1, math.Abs(want[i]))) {
			t.Errorf("%s[%d] is %.16g, want %.16g within %g", what, i, got[i], want[i], tolerance)
			return
		}
	}
}

// only runs an experiment and returns its first run.
func only(t testing.TB, e Experiment) Run {
	t.Helper()
	res, err := e.Run(context.Background())
	if err != nil {
		t.Fatal(err)
	}
	return res.Runs[0]
}

func wantError(t testing.TB, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got error %v, want one with %q", err, part)
		}
	}
}

func readGolden(t testing.TB, name string, into any) {
	t.Helper()
	text, err := os.ReadFile("../../testdata/reference/" + name)
	if err == nil {
		err = json.Unmarshal(text, into)
	}
	if err != nil {
		t.Fatal(err)
	}
}

// constantSlope has the same gradient everywhere.
func constantSlope(slope ...float64) Function {
	return FuncGrad("slope", func(grad, y []float64) float64 {
		copy(grad, slope)
		return Vector(y).Dot(slope)
	}).From(make([]float64, len(slope))...)
}
