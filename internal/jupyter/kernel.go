package jupyter

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/optlab-go/optlab/internal/assets"
)

// KernelName is the name by which notebooks ask for the kernel.
const KernelName = "optlab"

const supervisorDir = "internal/jupyter/supervisor"

// libraryFiles reads the part of the source tree that kernels need. Leaving
// out the rest keeps the kernel's key, and so Go's build cache, through edits
// to notebooks, tests and the launcher.
func libraryFiles(source fs.FS) (map[string][]byte, error) {
	files := map[string][]byte{}
	err := fs.WalkDir(source, ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		top, _, _ := strings.Cut(name, "/")
		skip := !slices.Contains([]string{"go.mod", "go.sum", "pkg", "datasets", "internal"}, top) ||
			strings.ContainsAny(d.Name()[:1], "._") || d.Name() == "testdata" || strings.HasSuffix(name, "_test.go") ||
			name == "internal/browsertest" || path.Dir(name) == "internal/jupyter" && name != supervisorDir
		if _, err := fs.Stat(source, name+"/go.mod"); err == nil {
			skip = true // another module
		}
		switch {
		case skip && d.IsDir():
			return fs.SkipDir
		case !skip && !d.IsDir():
			files[name], err = fs.ReadFile(source, name)
		}
		return err
	})
	return files, err
}

func hashFiles(files map[string][]byte) string {
	sum := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		fmt.Fprintln(sum, name, len(files[name]))
		sum.Write(files[name])
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}

func writeFiles(dir string, files map[string][]byte) error {
	for name, data := range files {
		file := filepath.Join(dir, filepath.FromSlash(name))
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, data, 0o644)); err != nil {
			return err
		}
	}
	return nil
}

// ensureKernel unpacks the library, builds the supervisor and writes the
// kernelspec. The folder is what JUPYTER_PATH names.
func (in *Install) ensureKernel(ctx context.Context) error {
	library, err := libraryFiles(in.opts.Source)
	if err != nil {
		return err
	}
	// The key covers the kernelspec, but for the path that the key decides.
	in.kernel = newEntry(in.root, "kernel", 3, hashFiles(library), hashFiles(in.jupyterFiles("")))
	return in.ensure(ctx, in.kernel, "Unpacking the library", func() error {
		source, bin := in.kernel.path("source"), in.kernel.path("bin")
		if err := errors.Join(writeFiles(source, library), writeFiles(in.kernel.dir, in.jupyterFiles(in.kernel.dir))); err != nil {
			return err
		}
		if err := run(in.goTool.offline(ctx, source, "build", "-o", filepath.Join(bin, "supervisor"), "./"+supervisorDir)); err != nil {
			return err
		}
		for _, shim := range []string{"go", "goimports", "gopls"} {
			if err := os.Symlink("supervisor", filepath.Join(bin, shim)); err != nil {
				return err
			}
		}
		return nil
	})
}

// jupyterFiles returns the files that Jupyter reads from the kernel's folder dir.
func (in *Install) jupyterFiles(dir string) map[string][]byte {
	vars := append(in.goTool.env(), "OPTLAB_TOOLS="+in.tools.dir, "OPTLAB_GOPLS="+in.gopls.dir)
	if in.shared {
		vars = append(vars, assets.SharedEnv+"="+in.root)
	} else {
		vars = append(vars, assets.SharedEnv+"=", assets.CacheEnv+"="+in.root)
	}
	vars = append(vars, "PATH="+filepath.Join(dir, "bin")+":"+filepath.Join(in.goTool.GOROOT, "bin"))
	env := map[string]string{}
	for _, v := range vars {
		name, value, _ := strings.Cut(v, "=")
		env[name] = strings.ReplaceAll(value, "$", "$$") // Jupyter expands variables here
	}
	env["PATH"] += ":${PATH}"
	spec, _ := json.MarshalIndent(map[string]any{ // strings always marshal
		"argv": []string{filepath.Join(dir, "bin", "supervisor"), in.tools.path("gonb"),
			"--kernel", "{connection_file}", "-go_work=" + filepath.Join(dir, "source")},
		"display_name":   "Go (optlab)",
		"language":       "go",
		"interrupt_mode": "message",
		"env":            env,
	}, "", "  ")

	files := map[string][]byte{"kernels/" + KernelName + "/kernel.json": spec}
	if echarts := in.Script(assets.ECharts); echarts != nil {
		files["kernels/"+KernelName+"/"+assets.ECharts.Name] = echarts // Jupyter serves this folder
	}
	maps.Copy(files, labConfig)
	return files
}

// warm compiles what cells import, so that the first cell only has to link.
// It runs at each start, since Go drops what has been unused for five days and
// the user may have cleaned either cache.
func (in *Install) warm(ctx context.Context) error {
	source := in.kernel.path("source")
	compile := func() error {
		return run(in.goTool.offline(ctx, source, "build", "github.com/optlab-go/optlab/pkg/...", "./internal/display", "testing"))
	}
	const what = "Compiling the library, so that cells start fast"
	complete := run(in.goTool.offline(ctx, source, "mod", "download")) == nil
	if !complete {
		err := in.Progress.Step("Downloading Go modules", func() error { return in.goTool.download(ctx, source, "mod", "download") })
		if err != nil {
			return err
		}
	}
	if err := in.Progress.Step(what, compile); err != nil {
		return fmt.Errorf("%w\nIf Go's caches are damaged, `go clean -cache -modcache` and `optlab setup` rebuild them", err)
	}
	return nil
}
