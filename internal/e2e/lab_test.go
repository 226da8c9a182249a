//go:build unix

package e2e

import (
	"net"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"github.com/optlab-go/optlab/internal/browsertest"
	"github.com/optlab-go/optlab/internal/jupyter"
)

// startLab runs `optlab lab work`, and returns the address that it prints.
func (u *user) startLab(flags ...string) (*process, *url.URL) {
	u.t.Helper()
	u.env = append(u.env, "JUPYTERLAB_WORKSPACES_DIR="+u.path("workspaces"))
	p := u.start(append([]string{"lab", "work", "--", "--no-browser"}, flags...)...)
	address, err := url.Parse(strings.TrimSpace(p.await(`http://127\.0\.0\.1:\d+/\S*token=\w+\n`)))
	must(u.t, err)
	eventually(u.t, "JupyterLab to listen", func() bool { return status(address, "/api", "") == http.StatusOK })
	return p, address
}

func status(server *url.URL, path, query string) int {
	res, err := http.Get("http://" + server.Host + path + "?" + query)
	if err != nil {
		return 0
	}
	res.Body.Close()
	return res.StatusCode
}

func openNotebook(t testing.TB, server *url.URL, name string) lab {
	l := lab{browsertest.Open(t, "http://"+server.Host+"/lab/tree/"+name+"?"+server.RawQuery), t}
	l.Resize(1200, 3000)
	return l
}

// needsGopls keeps `lab` from downloading gopls in a test.
func needsGopls(t testing.TB) {
	for _, f := range jupyter.Diagnose(t.Context(), false) {
		if !f.OK {
			browsertest.Missing(t, "%s is not set up: %s", f.Part, f.Detail)
		}
	}
}

func TestJupyterLab(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	needsGopls(t)
	long := "%%\n" + `plots.Loss(optlab.Train(optlab.Rosenbrock(), optlab.SGD(1e-9)).Steps(1e9).Seeds(50).MustRun()).Show()`
	u.write("work/any folder/new.ipynb", notebook(slices.Concat(explorable, []string{long, "%%\noptlab.Nest", endless})...))
	server, address := u.startLab()
	l := openNotebook(t, address, "any%20folder/new.ipynb")

	explore(t, l.Page, l.chart)

	output := l.run(4)
	l.Find(output + " progress")
	// Element.Click takes the button's shadow DOM for something that covers it.
	stop, err := l.Find(`.jp-NotebookPanel-toolbar [data-jp-item-name="interrupt"]`).Shape()
	must(t, err)
	must(t, l.Mouse.MoveTo(*stop.OnePointInside()), l.Mouse.Click(proto.InputMouseButtonLeft, 1))
	l.shows(output, "interrupted")
	l.Find(output + " .optlab-chart[data-live]")

	must(t, l.Find(l.cell(5)+" .cm-content").Focus(), l.KeyActions().Press(input.ControlLeft).Type(input.End).Do())
	eventually(t, "a completion", func() bool { // the first requests may time out while gopls loads
		must(t, l.Keyboard.Type(input.Tab))
		time.Sleep(2 * time.Second)
		return strings.Contains(l.JS(`document.querySelector(".jp-Completer")?.textContent`), "RMSPropNesterov")
	})
	must(t, l.Keyboard.Type(input.Escape))

	if text := l.JS("document.body.innerText"); strings.Contains(text, "Jupyter news") {
		t.Error("JupyterLab asks about its news")
	}

	l.run(6)
	u.awaitEndless("work/any folder/started")
	must(t, server.Process.Signal(os.Interrupt), server.wait())
	u.leavesNothing()
}

func TestTwoLabsAndABusyPort(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	needsGopls(t)
	busy, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer busy.Close()
	_, port, _ := net.SplitHostPort(busy.Addr().String())
	// The user's own configuration is not for optlab's server.
	u.write("jupyter/jupyter_server_config.json", `{"IdentityProvider": {"token": ""}}`)
	u.env = append(u.env, "JUPYTER_CONFIG_DIR="+u.path("jupyter"))
	u.write("work/00-tour.ipynb", "my work")

	one, first := u.startLab("--port", port)
	two, second := u.startLab("--port", port)
	if first.Port() == port || first.Port() == second.Port() {
		t.Errorf("with %s busy, the labs took %s and %s", port, first.Port(), second.Port())
	}
	if got := status(first, "/api/contents", ""); got != http.StatusForbidden {
		t.Errorf("without the token, the status is %d", got)
	}
	must(t, one.Process.Signal(os.Interrupt), one.wait())
	if got := status(second, "/api/contents", second.RawQuery); got != http.StatusOK {
		t.Errorf("after the first lab stopped, the second answers %d", got)
	}
	must(t, two.Process.Signal(os.Interrupt), two.wait())
	u.leavesNothing()
	if got := u.read("work/00-tour.ipynb"); got != "my work" {
		t.Errorf("the student's notebook became %.40q", got)
	}
}
