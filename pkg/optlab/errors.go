package optlab

import (
	"fmt"
	"math"
	"runtime"
	"strings"
)

// Limits, each far above a classroom's needs. Input past one is refused before any work.
const (
	maxDim     = 20_000_000 // parameters
	maxDense   = 5_000      // parameters of a method that holds a Dim×Dim matrix
	maxTable   = 1 << 27    // numbers in one run's gradient table or Jacobian: 1 GiB
	maxNumbers = 1 << 28    // numbers in a data set, or in a result: 2 GiB
	maxRuns    = 200_000    // runs of one experiment or sweep
	maxBatch   = 10_000_000 // terms in one batch
)

// Must returns v, or panics with err. It keeps a notebook cell short.
func Must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func errorf(format string, args ...any) error {
	return fmt.Errorf("optlab: "+format, args...)
}

// need returns nil if ok, and otherwise an error that quotes the value.
// Conditions are written so that NaN fails them.
func need(ok bool, where, name string, value any, want string) error {
	if ok {
		return nil
	}
	return errorf("%s: %s is %v, want %s", where, name, value, want)
}

func positive(where, name string, x float64) error {
	return need(x > 0 && finite(x), where, name, x, "a finite number above 0")
}

func nonNegative(where, name string, x float64) error {
	return need(x >= 0 && finite(x), where, name, x, "a finite number, 0 or more")
}

func belowOne(where, name string, x float64) error {
	return need(x >= 0 && x < 1, where, name, x, "0 <= "+name+" < 1")
}

func atLeastOne(where, name string, n int) error {
	return need(n >= 1, where, name, n, "at least 1")
}

func given(ok bool, where, name string) error {
	return need(ok, where, name, "nil", "a value")
}

func allFinite(where, name string, x []float64) error {
	for i, v := range x {
		if !finite(v) {
			return need(false, where, fmt.Sprintf("%s[%d]", name, i), v, "a finite number")
		}
	}
	return nil
}

func finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// catch, when deferred, turns a panic in the user's code into an error that
// names their line. GoNB rewrites that file and line as a cell and line.
func catch(err *error, doing string) {
	cause := recover()
	if cause == nil {
		return
	}
	var callers [64]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(2, callers[:])])
	where := ""
	for more := true; more && where == ""; {
		var frame runtime.Frame
		if frame, more = frames.Next(); isUsers(frame) {
			where = fmt.Sprintf(" at %s:%d", frame.File, frame.Line)
		}
	}
	*err = errorf("%s: panic%s: %v", doing, where, cause)
}

func isUsers(frame runtime.Frame) bool {
	if strings.HasPrefix(frame.Function, "main.") || strings.HasSuffix(frame.File, "_test.go") {
		return true
	}
	host, _, inModule := strings.Cut(frame.Function, "/")
	return inModule && strings.Contains(host, ".") && host != "gonum.org" &&
		!strings.HasPrefix(frame.Function, "github.com/optlab-go/optlab/")
}
