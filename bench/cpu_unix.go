//go:build unix

package main

import (
	"syscall"
	"time"
)

// cpuTime returns the CPU time that all the process's threads have used.
func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only on bad arguments
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
