//go:build unix

// Package e2e tests the optlab command with the real kernel, Jupyter and a
// browser. The tests install nothing: before `optlab setup` has run, they skip.
package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/optlab-go/optlab/internal/browsertest"
	"github.com/optlab-go/optlab/internal/jupyter"
)

var binary string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "e2e")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	binary = filepath.Join(dir, "optlab")
	m.Run()
}

var (
	ready = sync.OnceValue(func() error { return jupyter.Ready(context.Background()) })
	build = sync.OnceValues(func() ([]byte, error) {
		return exec.Command("go", "build", "-ldflags=-s", "-o", binary, "../../cmd/optlab").CombinedOutput()
	})
)

func must(t testing.TB, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// A user has a folder, in which commands run and keep their temporary files.
type user struct {
	t   testing.TB
	dir string
	env []string
}

// newUser skips the test unless optlab is set up.
func newUser(t testing.TB) *user {
	t.Helper()
	if testing.Short() {
		t.Skip("starts the real kernel")
	}
	if err := ready(); err != nil {
		browsertest.Missing(t, "%v", err)
	}
	return newcomer(t)
}

// newcomer is a user who needs no set-up.
func newcomer(t testing.TB) *user {
	t.Helper()
	if out, err := build(); err != nil {
		t.Fatalf("building optlab: %v\n%s", err, out)
	}
	dir, err := os.MkdirTemp("", "é 2") // short, since gopls puts a socket in it
	must(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	u := &user{t: t, dir: dir}
	must(t, os.Mkdir(u.path("tmp"), 0o755))
	u.env = []string{"TMPDIR=" + u.path("tmp")}
	return u
}

func (u *user) path(name string) string { return filepath.Join(u.dir, name) }

func (u *user) read(name string) string {
	u.t.Helper()
	data, err := os.ReadFile(u.path(name))
	must(u.t, err)
	return string(data)
}

func (u *user) write(name, content string) {
	u.t.Helper()
	must(u.t, os.MkdirAll(filepath.Dir(u.path(name)), 0o755), os.WriteFile(u.path(name), []byte(content), 0o644))
}

// notebook returns a notebook of Go cells. A cell that starts with # is text.
func notebook(sources ...string) string {
	var cells []map[string]any
	for i, source := range sources {
		cell := map[string]any{"id": fmt.Sprint("c", i), "cell_type": "markdown", "metadata": struct{}{}, "source": source}
		if !strings.HasPrefix(source, "#") {
			cell["cell_type"], cell["outputs"], cell["execution_count"] = "code", []any{}, nil
		}
		cells = append(cells, cell)
	}
	data, _ := json.Marshal(map[string]any{"cells": cells, "nbformat": 4, "nbformat_minor": 5, "metadata": map[string]any{
		"kernelspec": map[string]string{"name": "optlab", "language": "go", "display_name": "Go (optlab)"},
	}})
	return string(data)
}

// A process is a running optlab command.
type process struct {
	*exec.Cmd
	t    testing.TB
	wait func() error

	mu  sync.Mutex
	out bytes.Buffer
}

func (p *process) Write(b []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.out.Write(b)
}

func (p *process) String() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.out.String()
}

func (u *user) start(args ...string) *process {
	u.t.Helper()
	p := &process{Cmd: exec.Command(binary, args...), t: u.t}
	p.Dir, p.Env, p.Stdout, p.Stderr = u.dir, append(os.Environ(), u.env...), p, p
	p.wait = sync.OnceValue(p.Wait)
	must(u.t, p.Start())
	u.t.Cleanup(func() {
		_ = p.Process.Signal(syscall.SIGTERM) // it may have ended
		_ = p.wait()
		if u.t.Failed() {
			u.t.Logf("optlab %q said:\n%s", args, p)
		}
	})
	return p
}

// succeeds runs a command, and returns what it printed.
func (u *user) succeeds(args ...string) string {
	u.t.Helper()
	p := u.start(args...)
	must(u.t, p.wait())
	return p.String()
}

// fails runs a command that must fail, and returns what it printed.
func (u *user) fails(args ...string) string {
	u.t.Helper()
	p := u.start(args...)
	if p.wait() == nil {
		u.t.Fatalf("optlab %q succeeded", args)
	}
	return p.String()
}

// await waits until the command prints a match of the pattern, and returns it.
func (p *process) await(pattern string) (match string) {
	p.t.Helper()
	re := regexp.MustCompile(pattern)
	eventually(p.t, "output that matches "+pattern, func() bool {
		match = re.FindString(p.String())
		return match != ""
	})
	return match
}

func eventually(t testing.TB, what string, ok func() bool) {
	t.Helper()
	for deadline := time.Now().Add(3 * time.Minute); !ok(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func contains(t testing.TB, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in:\n%.3000s", want, text)
		}
	}
}

// running lists the programs whose working folder is the user's. It finds none
// where there is no /proc.
func (u *user) running() (names []string) {
	links, _ := filepath.Glob("/proc/[0-9]*/cwd")
	for _, link := range links {
		if cwd, _ := os.Readlink(link); strings.HasPrefix(cwd, u.dir) {
			name, _ := os.ReadFile(filepath.Join(filepath.Dir(link), "comm"))
			names = append(names, strings.TrimSpace(string(name)))
		}
	}
	return names
}

// leavesNothing waits until the user's processes and the kernels' folders are gone.
func (u *user) leavesNothing() {
	u.t.Helper()
	defer func() {
		if u.t.Failed() {
			u.t.Logf("still running: %q", u.running())
		}
	}()
	eventually(u.t, "all processes to end", func() bool { return len(u.running()) == 0 })
	if left, _ := filepath.Glob(u.path("tmp/optlab[0-9]*")); len(left) > 0 {
		u.t.Errorf("kernels left %q", left)
	}
}
