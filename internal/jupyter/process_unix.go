//go:build unix

package jupyter

import (
	"os/exec"
	"syscall"
)

// bindToParent gives cmd a session of its own, which cancelling it ends. So
// Ctrl-C reaches the launcher alone, and no child can wait on the terminal.
func bindToParent(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	endWithParent(cmd.SysProcAttr)
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
}

// openUmask makes new files readable by all and writable by their owner alone,
// in child programs too, until restore is called.
func openUmask() (restore func()) {
	old := syscall.Umask(0o022)
	return func() { syscall.Umask(old) }
}
