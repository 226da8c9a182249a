package main

import (
	"syscall"
	"time"
)

// cpuTime returns the CPU time that all the process's threads have used, plus a constant.
func cpuTime() time.Duration {
	var created, exited, kernel, user syscall.Filetime
	self, _ := syscall.GetCurrentProcess() // neither call fails for a process's own handle
	_ = syscall.GetProcessTimes(self, &created, &exited, &kernel, &user)
	return time.Duration(kernel.Nanoseconds() + user.Nanoseconds())
}
