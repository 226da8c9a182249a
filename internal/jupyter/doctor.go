package jupyter

import (
	"context"
	"fmt"
	"os"

	"github.com/optlab-go/optlab/internal/assets"
)

// A Finding is the state of one part of the install.
type Finding struct {
	Part     string
	OK       bool
	Optional bool   // notebooks run without it
	Detail   string // what was found, or how to get it
}

// Diagnose looks at each part, and changes nothing.
func Diagnose(ctx context.Context, thorough bool) []Finding {
	in, err := locate(ctx, Options{Thorough: thorough}, assets.CacheDir())
	if err != nil {
		return []Finding{{Part: "System", Detail: err.Error()}}
	}
	const runSetup = "run `optlab setup`"
	var findings []Finding
	add := func(part string, ok, optional bool, found, remedy string) {
		if !ok {
			found = remedy
		}
		findings = append(findings, Finding{part, ok, optional, found})
	}
	add("Go", true, false, in.goTool.GOVERSION+" in "+in.goTool.GOROOT, "")
	add("Kernel", in.tools.intact(), false, "GoNB and goimports in "+in.tools.dir, runSetup)

	py, remedy := python{}, runSetup+", which needs micromamba, mamba, conda, or python3 with venv"
	own := in.ownPython(ctx)
	if _, err := os.Stat(own.path(sealFile)); err != nil {
		py, _ = pythonOnPath(ctx, false)
	} else if own.intact() {
		py = in.python
	} else {
		remedy = own.dir + " is damaged: " + runSetup
	}
	add("Jupyter", py.suits(false), false, fmt.Sprintf("JupyterLab %s and nbconvert %s in %s", py.JupyterLab, py.NBConvert, py.path), remedy)
	add("Grading", py.suits(true), true, "nbgrader "+py.NBGrader, "`optlab homework` installs nbgrader when it first runs")
	add("Completion", in.gopls.intact(), true, "gopls in "+in.gopls.dir, runSetup)
	for _, s := range scripts {
		add(s.Package, in.Script(s) != nil, true, s.In(in.root), "pages load a public copy; to work offline, "+runSetup+" with npm or conda on PATH")
	}
	return findings
}

// Ready returns an error if [Setup] would have to install something from the
// network. Tests use it to skip.
func Ready(ctx context.Context) error {
	for _, f := range Diagnose(ctx, false) {
		if !f.OK && f.Part != "Completion" {
			return fmt.Errorf("%s is not set up: %s", f.Part, f.Detail)
		}
	}
	return nil
}
