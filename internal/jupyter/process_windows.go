package jupyter

import "os/exec"

// bindToParent does nothing: set-up refuses Windows before it starts a program.
func bindToParent(*exec.Cmd) {}

func openUmask() (restore func()) { return func() {} }
