//go:build unix

package e2e

import (
	"fmt"
	"os"
	account "os/user"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/input"

	"github.com/optlab-go/optlab/internal/browsertest"
)

// TestHub signs two students in to the hub that .ci/hub has started.
func TestHub(t *testing.T) {
	hub := os.Getenv("OPTLAB_HUB_URL")
	if hub == "" {
		t.Skip("needs JupyterHub: run .ci/hub")
	}
	students := strings.Fields(os.Getenv("OPTLAB_HUB_STUDENTS"))
	home := func(name string) string {
		a, err := account.Lookup(name)
		must(t, err)
		return a.HomeDir
	}
	for i, name := range students {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			permissions := fmt.Sprintf(`%%%%
writable := func(path string) bool { return syscall.Access(path, 2) == nil }
shared, open := 0, 0
filepath.WalkDir(os.Getenv("OPTLAB_SHARED"), func(path string, _ fs.DirEntry, _ error) error {
	if shared++; writable(path) { open++ }
	return nil
})
fmt.Printf("own %%v, other's %%v, shared install %%v with %%d writable", writable(%q), writable(%q), shared > 1000, open)`,
				filepath.Join(home(name), "00-tour.ipynb"), filepath.Join(home(students[1-i]), "00-tour.ipynb"))
			// With -v, the go command names each package that it has to compile.
			cold := "!cd \"$GONB_TMP_DIR\" && echo compiled: $(go build -v github.com/optlab-go/optlab/pkg/... 2>&1 | wc -l) packages"
			must(t, os.WriteFile(filepath.Join(home(name), "new.ipynb"), []byte(notebook(slices.Concat(explorable, []string{permissions, cold})...)), 0o644))

			l := lab{browsertest.Open(t, hub+"hub/user-redirect/lab/tree/new.ipynb"), t}
			l.Resize(1200, 3000)
			must(t, l.Find("#username_input").Input(name), l.Find("#password_input").Input(os.Getenv("OPTLAB_HUB_SECRET")), l.Keyboard.Type(input.Enter))
			l.shows(l.run(5), "compiled: 0 packages")
			explore(t, l.Page, l.chart)
			l.shows(l.run(4), "own true, other's false, shared install true with 0 writable")
		})
	}
}
