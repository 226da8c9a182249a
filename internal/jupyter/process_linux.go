package jupyter

import "syscall"

// endWithParent covers the case that the launcher is killed outright.
func endWithParent(attr *syscall.SysProcAttr) { attr.Pdeathsig = syscall.SIGTERM }
