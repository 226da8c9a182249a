package jupyter

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"go/version"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// The tools have a module of their own, because gopls needs newer libraries
// than cells should get.
var (
	//go:embed pins/tools.mod
	toolsMod string
	//go:embed pins/tools.sum
	toolsSum string
)

const (
	minGo        = "go1.26.0"
	goplsPackage = "golang.org/x/tools/gopls"
)

// A toolchain is the Go installation that builds the kernel and its cells.
type toolchain struct {
	GOROOT, GOVERSION, GOMODCACHE, GOCACHE string
	GOHOSTOS, GOHOSTARCH                   string

	// The user's way to modules, which only downloads follow.
	GOPROXY, GONOPROXY, GOSUMDB, GONOSUMDB, GOINSECURE, GOAUTH string

	nice bool // run at the lowest priority
}

func findToolchain(ctx context.Context) (toolchain, error) {
	var t toolchain
	remedy := fmt.Sprintf("install Go %s or newer from https://go.dev/dl/ and put it on PATH", strings.TrimPrefix(minGo, "go"))
	if _, err := exec.LookPath("go"); err != nil {
		return t, fmt.Errorf("cells are compiled by Go, and there is no go command: %s", remedy)
	}
	// Inside a module, an older go command switches to the toolchain it asks for.
	dir, err := toolsModule()
	if err != nil {
		return t, err
	}
	defer os.RemoveAll(dir)
	cmd := command(ctx, []string{"GOWORK=off", "GOFLAGS=-mod=readonly", "GO111MODULE=on", "GOOS=", "GOARCH=", "GOEXPERIMENT="},
		"go", "env", "-json", "GOROOT", "GOVERSION", "GOMODCACHE", "GOCACHE", "GOHOSTOS", "GOHOSTARCH",
		"GOPROXY", "GONOPROXY", "GOSUMDB", "GONOSUMDB", "GOINSECURE", "GOAUTH")
	cmd.Dir = dir
	out, err := output(cmd)
	if err != nil {
		return t, fmt.Errorf("%w\nThe go command does not work: %s", err, remedy)
	}
	if err := json.Unmarshal(out, &t); err != nil {
		return t, fmt.Errorf("reading `go env`: %w", err)
	}
	if release, _, _ := strings.Cut(t.GOVERSION, " "); version.IsValid(release) && version.Compare(release, minGo) < 0 {
		return t, fmt.Errorf("%s is too old: %s", t.GOVERSION, remedy)
	}
	if !filepath.IsAbs(t.GOCACHE) || !filepath.IsAbs(t.GOMODCACHE) {
		return t, fmt.Errorf("GOCACHE is %q and GOMODCACHE is %q, want two folders: unset them, and set HOME", t.GOCACHE, t.GOMODCACHE)
	}
	return t, nil
}

// toolsModule writes the tools' module to a temporary folder.
func toolsModule() (string, error) {
	dir, err := os.MkdirTemp("", "optlab-tools")
	if err != nil {
		return "", fmt.Errorf("%w: set TMPDIR to a folder with room", err)
	}
	return dir, errors.Join(
		os.WriteFile(filepath.Join(dir, "go.mod"), []byte(toolsMod), 0o644),
		os.WriteFile(filepath.Join(dir, "go.sum"), []byte(toolsSum), 0o644))
}

// env is the whole Go configuration of set-up and of cells. It overrides the
// user's, since settings made for other projects break the kernel or miss the
// warmed build cache.
func (t toolchain) env() []string {
	return []string{
		"GOENV=off", "GOTOOLCHAIN=local", "GO111MODULE=on", "GOWORK=", "GOEXPERIMENT=", "GOCACHEPROG=", "GOTMPDIR=",
		"GOROOT=" + t.GOROOT, "GOMODCACHE=" + t.GOMODCACHE, "GOCACHE=" + t.GOCACHE,
		"GOOS=" + t.GOHOSTOS, "GOARCH=" + t.GOHOSTARCH, "CGO_ENABLED=0",
		"GOPROXY=off", "GONOPROXY=", "GOPRIVATE=", // offline, versions stay pinned
		"GOFLAGS=-buildvcs=false -ldflags=-s", // without symbols, linking takes a third less
	}
}

// offline prepares a go command in the module at dir.
func (t toolchain) offline(ctx context.Context, dir string, args ...string) *exec.Cmd {
	args = append([]string{filepath.Join(t.GOROOT, "bin", "go")}, args...)
	if t.nice {
		args = append([]string{"nice", "-n", "19"}, args...)
	}
	cmd := command(ctx, append(t.env(), "GOWORK=off"), args[0], args[1:]...)
	cmd.Dir = dir
	return cmd
}

// download runs a go command that may fetch modules.
func (t toolchain) download(ctx context.Context, dir string, args ...string) error {
	cmd := t.offline(ctx, dir, args...)
	cmd.Env = append(cmd.Env, "GOPROXY="+t.GOPROXY, "GONOPROXY="+t.GONOPROXY, "GOSUMDB="+t.GOSUMDB,
		"GONOSUMDB="+t.GONOSUMDB, "GOINSECURE="+t.GOINSECURE, "GOAUTH="+t.GOAUTH)
	if err := run(cmd); err != nil {
		return fmt.Errorf("%w\nSet-up downloads Go modules once. Check the network, and that `go env GOPROXY` names a proxy that you can reach", err)
	}
	return nil
}

// buildTools builds pinned programs into the folder out.
func (t toolchain) buildTools(ctx context.Context, out string, packages ...string) error {
	dir, err := toolsModule()
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := t.download(ctx, dir, append([]string{"list", "-deps"}, packages...)...); err != nil {
		return err
	}
	return run(t.offline(ctx, dir, append([]string{"build", "-o", out + string(filepath.Separator)}, packages...)...))
}
