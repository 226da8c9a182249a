package jupyter

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

var (
	//go:embed pins/environment.yml
	environmentYML string
	//go:embed pins/requirements.txt
	requirementsTXT string
	//go:embed probe.py
	probePY string
)

// A python is an interpreter, and the versions of the Jupyter packages that it
// has. One that is missing or too old has no version.
type python struct {
	path                            string
	env                             []string
	JupyterLab, NBConvert, NBGrader string
}

// isolated keeps the user's own Python packages out of optlab's environment.
var isolated = []string{"PYTHONNOUSERSITE=1", "PYTHONPATH=", "PYTHONHOME="}

// probe asks an interpreter what it has. A thorough probe imports it too.
func probe(ctx context.Context, path string, env []string, thorough bool) (python, error) {
	py := python{path: path, env: env}
	cmd := command(ctx, env, path, "-c", probePY)
	if thorough {
		cmd.Args = append(cmd.Args, "--import")
	}
	cmd.Dir = filepath.Dir(path) // or a student's json.py would be imported
	out, err := output(cmd)
	if err != nil {
		return py, err
	}
	return py, json.Unmarshal(out, &py)
}

func (py python) suits(grading bool) bool {
	return py.JupyterLab != "" && py.NBConvert != "" && (!grading || py.NBGrader != "")
}

// pythonOnPath finds the interpreter behind the JupyterLab on PATH.
func pythonOnPath(ctx context.Context, grading bool) (python, bool) {
	lab, err := exec.LookPath("jupyter-lab")
	if err == nil {
		lab, err = filepath.EvalSymlinks(lab)
	}
	if err != nil {
		return python{}, false
	}
	for _, name := range []string{filepath.Join(filepath.Dir(lab), "python3"), "python3"} {
		if path, err := exec.LookPath(name); err == nil {
			if py, err := probe(ctx, path, nil, false); err == nil && py.suits(grading) {
				return py, true
			}
		}
	}
	return python{}, false
}

// ownPython is the environment that set-up creates. It is too large to
// checksum at each start, so its fingerprint is what the probe finds.
func (in *Install) ownPython(ctx context.Context) entry {
	e := newEntry(in.root, "jupyter", 1, environmentYML, requirementsTXT)
	e.fingerprint = func(dir string) (string, error) {
		// Cancelling must not make a sound environment look damaged.
		py, err := probe(context.WithoutCancel(ctx), filepath.Join(dir, "bin", "python3"), isolated, in.opts.Thorough)
		if err == nil && !py.suits(true) {
			err = fmt.Errorf("%s lacks JupyterLab, nbconvert or nbgrader", dir)
		}
		in.python = py
		return fmt.Sprint(py.JupyterLab, " ", py.NBConvert, " ", py.NBGrader), err
	}
	return e
}

// ensurePython settles on optlab's environment if there is one, else on the
// Jupyter on PATH, else on a new environment.
func (in *Install) ensurePython(ctx context.Context) error {
	own := in.ownPython(ctx)
	if _, err := os.Stat(own.path(sealFile)); err != nil {
		if py, ok := pythonOnPath(ctx, in.opts.Grading); ok {
			in.python = py
			return nil
		}
	}
	return in.ensure(ctx, own, "Installing JupyterLab", func() error { return createPython(ctx, own.dir) })
}

const pythonRemedy = `Install one of these, and run the command again:
    micromamba, mamba or conda (Miniforge has two of them: https://conda-forge.org/download/)
    Python 3.10 or newer with venv (Debian and Ubuntu: sudo apt install python3-venv)
If you have one, check the network: the first set-up downloads JupyterLab`

// createPython tries each installer that the machine has.
func createPython(ctx context.Context, dir string) error {
	tmp, err := os.MkdirTemp("", "optlab-jupyter")
	if err != nil {
		return err
	}
	defer os.RemoveAll(tmp)
	failures := []error{errors.New("could not install JupyterLab")}
	for _, create := range []func(ctx context.Context, dir, tmp string) error{createConda, createVenv} {
		err := create(ctx, dir, tmp)
		if err == nil || ctx.Err() != nil {
			return err
		}
		failures = append(failures, err, os.RemoveAll(dir))
	}
	return fmt.Errorf("%w\n%s", errors.Join(failures...), pythonRemedy)
}

func createConda(ctx context.Context, dir, tmp string) error {
	return condaCreate(ctx, dir, tmp, environmentYML)
}

// condaCreate makes the environment that spec describes, with the first of
// the conda family that succeeds.
func condaCreate(ctx context.Context, dir, tmp, spec string) error {
	file := filepath.Join(tmp, "environment.yml")
	if err := os.WriteFile(file, []byte(spec), 0o644); err != nil {
		return err
	}
	var failures []error
	for _, line := range []string{"micromamba create --yes --override-channels --channel conda-forge", "mamba env create", "conda env create"} {
		args := append(strings.Fields(line), "--quiet", "--prefix", dir, "--file", file)
		if _, err := exec.LookPath(args[0]); err != nil {
			continue
		}
		err := run(command(ctx, []string{"CONDA_ALWAYS_YES=true", "MAMBA_ALWAYS_YES=true"}, args[0], args[1:]...))
		if err == nil {
			return nil
		}
		failures = append(failures, err, os.RemoveAll(dir))
	}
	if failures == nil {
		return errors.New("there is no micromamba, mamba or conda on PATH")
	}
	return errors.Join(failures...)
}

func createVenv(ctx context.Context, dir, _ string) error {
	if err := run(command(ctx, isolated, "python3", "-m", "venv", dir)); err != nil {
		return err
	}
	args := append([]string{"-m", "pip", "install", "--quiet", "--no-input", "--retries=1"}, strings.Fields(requirementsTXT)...)
	return run(command(ctx, isolated, filepath.Join(dir, "bin", "python3"), args...))
}
