//go:build unix

package main

import (
	"cmp"
	"fmt"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
)

// become replaces this process by the program name in the folder that the
// variable dirEnv holds.
func become(dirEnv, name string, args []string) error {
	path := filepath.Join(os.Getenv(dirEnv), name)
	err := syscall.Exec(path, append([]string{path}, args...), os.Environ())
	return fmt.Errorf("%s: %w; run `optlab setup` and restart the kernel", path, err)
}

// runGo shortens the two go commands that GoNB runs for each cell.
func runGo(args []string) error {
	bareGet := slices.Equal(args, []string{"get"}) || slices.Equal(args, []string{"get", "-t"})
	if bareGet && os.Getenv("GOPROXY") == "off" {
		return nil // offline there is nothing to get
	}
	if len(args) > 0 && args[0] == "build" && os.Getenv("GOGC") == "" {
		// The go command and the linker are gone before a collection pays off.
		os.Setenv("GOGC", "off")
		os.Setenv("GOMEMLIMIT", "400MiB")
	}
	return become("GOROOT", "bin/go", args)
}

// runGopls starts gopls where someone may want completion, and it is built.
func runGopls(args []string) error {
	if _, err := os.Stat(filepath.Join(os.Getenv("OPTLAB_GOPLS"), "gopls")); err != nil || headless() {
		return nil
	}
	// GoNB gives gopls a process group of its own, where it would outlive the kernel.
	if group, err := syscall.Getpgid(os.Getppid()); err == nil {
		_ = syscall.Setpgid(0, group)
	}
	// It analyses all that cells import, which GoNB never asks about. Unchecked,
	// that takes over a gigabyte, and slows the first cells.
	os.Setenv("GOMEMLIMIT", cmp.Or(os.Getenv("GOMEMLIMIT"), "450MiB"))
	runtime.LockOSThread() // on Linux a priority belongs to a thread
	_ = syscall.Setpriority(syscall.PRIO_PROCESS, 0, 10)
	return become("OPTLAB_GOPLS", "gopls", args)
}

// runGoimports settles the usual imports before goimports sees the cell. Its
// search of the module cache is slow, and may pick another rand or check.
func runGoimports(args []string) error {
	if len(args) == 2 && args[0] == "-w" {
		src, err := os.ReadFile(args[1])
		if err == nil {
			err = os.WriteFile(args[1], addUsualImports(src), 0o600)
		}
		if err != nil {
			return err
		}
	}
	return become("OPTLAB_TOOLS", "goimports", args)
}

var usualImports = map[string]string{
	"optlab":  "github.com/optlab-go/optlab/pkg/optlab",
	"check":   "github.com/optlab-go/optlab/pkg/optlab/check",
	"compare": "github.com/optlab-go/optlab/pkg/compare",
	"plots":   "github.com/optlab-go/optlab/pkg/plots",
	"rand":    "math/rand/v2",
}

// addUsualImports imports the usual packages that src names but does not
// import. They go on the package clause's line, so that no line moves.
func addUsualImports(src []byte) []byte {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "", src, 0)
	if err != nil {
		return src // goimports reports it
	}
	seen := map[string]bool{}
	for _, spec := range file.Imports {
		name := filepath.Base(strings.TrimSuffix(strings.Trim(spec.Path.Value, "\"`"), "/v2"))
		if spec.Name != nil {
			name = spec.Name.Name
		}
		seen[name] = true
	}
	var added []byte
	for _, id := range file.Unresolved { //nolint:staticcheck // syntax is enough: goimports drops a wrong guess
		if path, ok := usualImports[id.Name]; ok && !seen[id.Name] {
			seen[id.Name] = true
			added = fmt.Appendf(added, "; import %q", path)
		}
	}
	end := fset.Position(file.Name.End()).Offset
	return slices.Concat(src[:end], added, src[end:])
}
