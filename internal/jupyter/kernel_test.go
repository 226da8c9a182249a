package jupyter

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func TestLibraryIsWhatKernelsNeed(t *testing.T) {
	needed := []string{"datasets/iris.csv", "go.mod", "go.sum", supervisorDir + "/main.go", "internal/nn/nn.go", "pkg/optlab/sgd.go"}
	tree := fstest.MapFS{}
	for _, name := range append([]string{
		"embed.go", "notebooks/homework/source/1.ipynb", "pkg/optlab/sgd_test.go", "pkg/optlab/testdata/x",
		"pkg/.hidden", "internal/gen/go.mod", "internal/jupyter/lab.go", "internal/jupyter/site/style.css", "internal/browsertest/b.go",
	}, needed...) {
		tree[name] = &fstest.MapFile{}
	}
	files, err := libraryFiles(tree)
	must(t, err)
	if got := slices.Sorted(maps.Keys(files)); !slices.Equal(got, needed) {
		t.Errorf("got %q", got)
	}
	before := hashFiles(files)
	if files["pkg/optlab/sgd.go"] = []byte("edited"); hashFiles(files) == before {
		t.Error("an edit keeps the key")
	}
}

func TestKernelspecSurvivesJupytersExpansion(t *testing.T) {
	in := &Install{root: "/a $b"}
	files := in.jupyterFiles("/a $b/kernel")
	var spec struct{ Env map[string]string }
	must(t, json.Unmarshal(files["kernels/optlab/kernel.json"], &spec))
	if path := spec.Env["PATH"]; !strings.HasPrefix(path, "/a $$b/kernel/bin:") || !strings.HasSuffix(path, ":${PATH}") {
		t.Errorf("PATH = %q", path)
	}
	for name, data := range files {
		if !json.Valid(data) {
			t.Errorf("%s is not JSON", name)
		}
	}
}
