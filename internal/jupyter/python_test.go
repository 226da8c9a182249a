package jupyter

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// onlyPrograms makes shell scripts the only programs on PATH.
func onlyPrograms(t *testing.T, programs map[string]string) {
	bin := t.TempDir()
	for name, script := range programs {
		must(t, os.WriteFile(filepath.Join(bin, name), []byte("#!/bin/sh\n"+script), 0o755))
	}
	t.Setenv("PATH", bin)
}

func TestPinsAgree(t *testing.T) {
	conda := strings.ReplaceAll(environmentYML, "-core", "")
	for _, pin := range strings.Fields(requirementsTXT) {
		if !strings.Contains(conda, "- "+strings.Replace(pin, "==", "=", 1)+"\n") {
			t.Errorf("environment.yml lacks %s", pin)
		}
	}
}

func TestJupyterOnPathMustSuit(t *testing.T) {
	for _, c := range []struct {
		has          string
		lab, grading bool
	}{
		{`{"nbconvert": "7.17"}`, false, false},
		{`{"jupyterlab": "4.2", "nbconvert": "7.17"}`, true, false},
		{`{"jupyterlab": "4.2", "nbconvert": "7.17", "nbgrader": "0.9.5"}`, true, true},
	} {
		onlyPrograms(t, map[string]string{"jupyter-lab": "", "python3": "echo '" + c.has + "'"})
		_, lab := pythonOnPath(t.Context(), false)
		_, grading := pythonOnPath(t.Context(), true)
		if lab != c.lab || grading != c.grading {
			t.Errorf("with %s: taken for lab %v, for grading %v", c.has, lab, grading)
		}
	}
}

func TestEachInstallerIsTriedAndTheRemedyNamed(t *testing.T) {
	onlyPrograms(t, map[string]string{
		"micromamba": "echo first failed; exit 1",
		"conda":      "echo second failed; exit 1",
		"python3":    "echo ensurepip is not available; exit 1",
	})
	err := createPython(t.Context(), filepath.Join(t.TempDir(), "env"))
	for _, want := range []string{"first failed", "second failed", "ensurepip", "apt install python3-venv"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error lacks %q: %v", want, err)
		}
	}
}
