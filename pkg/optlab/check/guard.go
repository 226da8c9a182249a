package check

import (
	"fmt"
	"regexp"
	"runtime/metrics"
	"strings"
	"time"
)

// What an answer may use. A right one needs a hundredth of it.
var (
	patience         = 8 * time.Second
	maxMemory uint64 = 512 << 20
)

// guard runs a check that calls the student's code, and turns a panic, an
// endless loop or runaway memory into an outcome. Go cannot stop a goroutine,
// so a runaway ends only with the program, which Show ends at once.
func guard(title string, check func() Outcome) (o Outcome) {
	defer func() { o.title = title }()
	done := make(chan Outcome, 1)
	before := memoryInUse()
	go func() {
		var result Outcome
		cause := any("it ended its goroutine")
		defer func() {
			if panicked := recover(); panicked != nil {
				cause = panicked
			}
			if cause != nil {
				result = stopped(cause)
			}
			done <- result
		}()
		result, cause = check(), nil
	}()

	// Counting ticks, of which a stalled program misses most, spares a right answer on a busy machine.
	const tick = 20 * time.Millisecond
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	for range patience / tick {
		select {
		case o := <-done:
			return o
		case <-ticker.C:
			if memoryInUse() > before+maxMemory {
				return Outcome{standing: broken, detail: fmt.Sprintf(
					"Your code took more than %d MB of memory. Look for a loop that appends for ever, or a function that calls itself.", maxMemory>>20)}
			}
		}
	}
	return Outcome{standing: broken, detail: fmt.Sprintf("Your code was still running after %v. Look for a loop that never ends.", patience)}
}

func memoryInUse() uint64 {
	samples := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64() + samples[1].Value.Uint64()
}

// libraryPanic matches what the library puts before a panic that it caught. The
// line is one of the kernel's main.go, which the student never sees.
var libraryPanic = regexp.MustCompile(`^optlab: .*?: panic( at .*?:\d+)?: `)

// stopped explains a panic or an error. The handouts' placeholder is a panic too.
func stopped(cause any) Outcome {
	text := libraryPanic.ReplaceAllString(fmt.Sprint(cause), "")
	if text == "not answered yet" || text == "not implemented" {
		return Outcome{standing: unanswered, detail: "This exercise is not answered yet. Replace the panic line by your code, run that cell, and then this one."}
	}
	return Outcome{standing: broken, detail: "Your code stopped with this message: " + strings.TrimPrefix(text, "runtime error: ")}
}
