package jupyter

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// command prepares a program that ends, with its children, when ctx does.
// env is added to this process's environment.
func command(ctx context.Context, env []string, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Env = append(os.Environ(), env...)
	cmd.WaitDelay = 10 * time.Second
	bindToParent(cmd)
	return cmd
}

// output runs cmd and returns its standard output. An error carries the last
// lines of what the program said.
func output(cmd *exec.Cmd) ([]byte, error) {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", filepath.Base(cmd.Path), err, Tail(stdout.String()+stderr.String()))
	}
	return stdout.Bytes(), nil
}

func run(cmd *exec.Cmd) error {
	_, err := output(cmd)
	return err
}

// Tail returns the last lines of a program's output, indented, for an error message.
func Tail(log string) string {
	lines := strings.Split(strings.TrimSpace(log), "\n")
	return "    " + strings.Join(lines[max(0, len(lines)-12):], "\n    ")
}
