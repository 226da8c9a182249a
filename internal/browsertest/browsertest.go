// Package browsertest drives pages in headless Chromium, for tests. The
// browser reaches nothing but files and this machine.
package browsertest

import (
	"errors"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/launcher"
	"github.com/go-rod/rod/lib/proto"
)

// patience bounds each wait. It is long because only a failing test waits it out.
const patience = 90 * time.Second

// Missing ends a test that lacks something it needs. It skips the test, or
// fails it when CI=true, where everything should have been installed.
func Missing(t testing.TB, format string, args ...any) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf(format, args...)
	}
	t.Skipf(format, args...)
}

// A Page is a browser tab. Its methods fail the test on any error. The
// embedded page is there for the mouse, the keyboard and all else.
type Page struct {
	*rod.Page
	t testing.TB

	mu      sync.Mutex
	outside []string
	thrown  []string
}

// Open starts a browser, which ends with the test, and loads a URL or a file.
func Open(t testing.TB, address string) *Page {
	t.Helper()
	tab, err := start(t).Page(proto.TargetCreateTarget{})
	if err != nil {
		t.Fatal(err)
	}
	p := &Page{Page: tab, t: t}
	go tab.EachEvent(p.noteRequest, p.noteException)()
	t.Cleanup(p.keepFailure)
	p.Resize(1200, 900)
	p.Go(address)
	return p
}

func start(t testing.TB) *rod.Browser {
	t.Helper()
	bin, err := exec.LookPath(os.Getenv("OPTLAB_BROWSER"))
	if err != nil {
		var found bool
		if bin, found = launcher.LookPath(); !found {
			Missing(t, "no browser: install Chromium or Chrome, or name one in OPTLAB_BROWSER")
		}
	}
	// The launcher's own folder may be another user's, and Chromium would then take the real profile.
	profile, err := os.MkdirTemp("", "chromium")
	if err != nil {
		t.Fatal(err)
	}
	l := launcher.New().Bin(bin).UserDataDir(profile).Leakless(false).NoSandbox(os.Geteuid() == 0).
		Set("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost").
		Set("no-proxy-server").Set("disable-gpu").Set("disable-quic").Set("disable-component-update")
	control, err := l.Launch()
	if err != nil {
		t.Fatalf("starting %s: %v", bin, err)
	}
	browser := rod.New().ControlURL(control).NoDefaultDevice()
	if err := browser.Connect(); err != nil {
		l.Kill()
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if browser.Close() != nil {
			l.Kill()
		}
		l.Cleanup()
	})
	return browser
}

// keepFailure saves a picture of the page as a failed test left it.
func (p *Page) keepFailure() {
	if !p.t.Failed() {
		return
	}
	file := filepath.Join(os.TempDir(), "failed-"+filepath.Base(p.t.Name())+".png")
	if png, err := p.Timeout(patience).Screenshot(false, nil); err == nil && os.WriteFile(file, png, 0o600) == nil {
		p.t.Log("the page is pictured in", file)
	}
}

func (p *Page) noteRequest(e *proto.NetworkRequestWillBeSent) {
	u, err := url.Parse(e.Request.URL)
	if err != nil || !strings.HasPrefix(u.Scheme, "http") || u.Hostname() == "127.0.0.1" || u.Hostname() == "localhost" {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.outside = append(p.outside, e.Request.URL)
}

func (p *Page) noteException(e *proto.RuntimeExceptionThrown) {
	text := e.ExceptionDetails.Text
	if e.ExceptionDetails.Exception != nil {
		text += " " + e.ExceptionDetails.Exception.Description
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.thrown = append(p.thrown, text)
}

// Outside lists the blocked requests that the page made to other machines.
func (p *Page) Outside() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return append([]string(nil), p.outside...)
}

// Exceptions lists the errors that the page's scripts did not catch.
func (p *Page) Exceptions() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return append([]string(nil), p.thrown...)
}

func (p *Page) check(what string, err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatalf("%s: %v\nuncaught in the page: %q", what, err, p.Exceptions())
	}
}

// Go loads a URL, or a file by its path.
func (p *Page) Go(address string) {
	p.t.Helper()
	if !strings.Contains(address, "://") {
		path, err := filepath.Abs(address)
		p.check(address, err)
		address = (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String()
	}
	p.check("opening "+address, p.Timeout(patience).Navigate(address))
	p.Until(`document.readyState === "complete"`)
}

// Resize sets the size of the window's content, in CSS pixels.
func (p *Page) Resize(width, height int) {
	p.t.Helper()
	p.check("resizing", p.SetViewport(&proto.EmulationSetDeviceMetricsOverride{Width: width, Height: height, DeviceScaleFactor: 1}))
}

// Find waits for an element that matches a CSS selector.
func (p *Page) Find(selector string) *rod.Element {
	p.t.Helper()
	el, err := p.Timeout(patience).Element(selector)
	p.check("waiting for "+selector, err)
	return el
}

// Until waits for a JavaScript expression to be true, across redirects too.
func (p *Page) Until(expression string) {
	p.t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(50 * time.Millisecond) {
		res, err := p.Timeout(patience).Eval("() => Boolean(" + expression + ")")
		if err == nil && res.Value.Bool() {
			return
		}
		if time.Now().After(deadline) {
			p.check("waiting for "+expression, errors.Join(os.ErrDeadlineExceeded, err))
		}
	}
}

// JS returns the value of a JavaScript expression as text. It awaits a promise.
func (p *Page) JS(expression string) string {
	p.t.Helper()
	res, err := p.Timeout(patience).Eval("async () => String(await (" + expression + "))")
	p.check(expression, err)
	return res.Value.Str()
}

// Snap writes a PNG of the whole page to path.
func (p *Page) Snap(path string) {
	p.t.Helper()
	png, err := p.Timeout(patience).Screenshot(true, nil)
	p.check("screenshot", err)
	p.check("screenshot", os.WriteFile(path, png, 0o644))
}
