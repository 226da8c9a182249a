package parallel

import (
	"testing"
	"time"
)

func TestSharingPausesWhileItLosesTime(t *testing.T) {
	const ms = time.Millisecond
	var a account
	a.record(time.Second, 0)
	if a.record(-5*ms, 0); a.paused(0) {
		t.Error("one interruption after a good spell paused sharing")
	}
	clock := time.Duration(0)
	for _, want := range []time.Duration{10 * ms, 40 * ms, 160 * ms, 640 * ms, time.Second, time.Second} {
		a.record(-8*ms, clock)
		if clock += want; !a.paused(clock-1) || a.paused(clock) {
			t.Fatalf("paused for %v, want %v", a.pause, want)
		}
	}
	a.record(time.Second, clock)
	if a.record(-time.Second, clock); a.pause != shortestPause {
		t.Errorf("paused for %v after a good spell, want %v", a.pause, shortestPause)
	}
}
