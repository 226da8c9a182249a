//go:build unix

package e2e

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"syscall"
	"testing"
)

// endless starts, says so, and then neither ends nor heeds a signal.
const endless = `%%
signal.Ignore(os.Interrupt, syscall.SIGTERM)
os.WriteFile("started", nil, 0o644)
for { time.Sleep(time.Second) }`

func (u *user) awaitEndless(file string) {
	u.t.Helper()
	eventually(u.t, "the endless cell", func() bool { return os.Remove(u.path(file)) == nil })
}

func claimCell(measured string) string {
	return "%%\n" + `check.Claim("one", "It is one.").Test("x", check.Near(1, 0.1), ` + measured + `).Control("two", 2).Holds("").Show()`
}

func TestRenderNamesEachFailureAndKeepsTheSite(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	// Settings made for other projects must not reach the kernel.
	u.env = append(u.env, "GOFLAGS=-mod=vendor -race", "GOWORK=off", "GOPROXY=off", "GO111MODULE=off", "GOOS=plan9")
	u.write("data.txt", "beside the notebook")
	u.write("json.py", "raise SystemExit('a student file was imported')")
	u.write("good.ipynb", notebook("# Good", claimCell("1"),
		"%%\ndata, _ := os.ReadFile(\"data.txt\")\nfmt.Printf(\"<%s> seed=%s\\n\", data, os.Getenv(\"OPTLAB_SEED\"))"))
	contains(t, u.succeeds("render", "good.ipynb", "--out", "site", "--seed", "7"), "slowest is cell")
	contains(t, u.read("site/good.html"), "&lt;beside the notebook&gt; seed=7")
	contains(t, u.read("site/claims.json"), `"id": "one"`, `"notebook": "good"`, `"passed": true`)
	before := u.read("site/index.html") + u.read("site/good.html") + u.read("site/claims.json")

	u.write("good.ipynb", notebook(claimCell("5")))
	contains(t, u.fails("render", "good.ipynb", "--out", "site"), "good.ipynb: claim one missed", "left as it was")

	u.write("bad/typo.ipynb", notebook("# Typo", "%%\nfmt.Println(1)\nfmt.Println(theta2)"))
	u.write("bad/panic.ipynb", notebook("%%\npanic(\"oh dear\")"))
	u.write("bad/noisy.ipynb", notebook("%%\nlog.Println(\"psst\")"))
	u.write("bad/invalid.ipynb", `{"cells": [{"cell_type": "poem"}], "nbformat": 4, "nbformat_minor": 4, "metadata": {}}`)
	contains(t, u.fails("render", "bad", "--out", "site", "--strict"),
		"typo.ipynb, cell 2", "line 3: undefined: theta2", "panic.ipynb, cell 1", "panic: oh dear",
		"noisy.ipynb, cell 1", "psst", "invalid.ipynb: not a valid notebook")

	u.write("endless.ipynb", notebook(endless))
	contains(t, u.fails("render", "endless.ipynb", "--out", "site", "--timeout", "2s"), "endless.ipynb, cell 1", "still running after 2 s")

	if after := u.read("site/index.html") + u.read("site/good.html") + u.read("site/claims.json"); after != before {
		t.Error("a failed render changed the site")
	}
	u.leavesNothing()
}

func TestStoppedRenderLeavesNothing(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.write("endless.ipynb", notebook(endless))
	signals := []syscall.Signal{syscall.SIGINT}
	if runtime.GOOS == "linux" {
		signals = append(signals, syscall.SIGKILL)
	}
	for _, signal := range signals {
		p := u.start("render", "endless.ipynb", "--out", "site")
		u.awaitEndless("started")
		must(t, p.Process.Signal(signal))
		if p.wait() == nil {
			t.Errorf("after %v, render claims success", signal)
		}
		u.leavesNothing()
		if _, err := os.Stat(u.path("site")); err == nil {
			t.Errorf("after %v, there is a site", signal)
		}
	}
}

func TestRefreshSavesPicturesAndRepeats(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.write("a.ipynb", notebook("# θ & <b>", claimCell("1"), "%%\nfmt.Println(\"printed\")\n"+chartCall))
	contains(t, u.succeeds("render", "--refresh", "a.ipynb"), "Refreshed a")
	saved := u.read("a.ipynb")
	contains(t, saved, `"# θ & <b>"`, `"printed\n"`, `"image/png"`, "claim-one")
	for _, unwanted := range []string{"<script", "vnd.optlab", u.dir} {
		if strings.Contains(saved, unwanted) {
			t.Errorf("the saved notebook holds %s", unwanted)
		}
	}
	if out := u.succeeds("render", "--refresh", "a.ipynb"); u.read("a.ipynb") != saved || strings.Contains(out, "Refreshed") {
		t.Error("a second refresh changed the notebook")
	}
}

// A student runs a cell again, and goes back to change what a later one used.
func TestCellsRunTwiceAndOutOfOrder(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	const use = "%%\nfmt.Println(\"θ is\", race.Steps(1).MustRun().Runs[0].Theta)"
	const problem, race = "var bowl = optlab.Quadratic(1).From(%d)", "var race = optlab.Train(bowl, optlab.SGD(0.5))"
	u.write("a.ipynb", notebook(fmt.Sprintf(problem, 2), race, use, use, fmt.Sprintf(problem, 6), use))
	u.succeeds("render", "a.ipynb", "--strict", "--out", "site")
	if page := u.read("site/a.html"); strings.Count(page, "θ is [1]") != 2 || strings.Count(page, "θ is [3]") != 1 {
		t.Errorf("want θ at 1, at 1 again, and then at 3:\n%s", page)
	}
}
