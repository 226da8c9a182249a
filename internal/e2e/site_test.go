//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"github.com/go-rod/rod/lib/proto"

	"github.com/optlab-go/optlab/internal/browsertest"
	"github.com/optlab-go/optlab/internal/jupyter/site"
)

func TestSingleFile(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.write("a.ipynb", notebook(explorable...))
	u.succeeds("render", "a.ipynb", "--out", "out/a.html")
	must(t, os.Rename(u.path("out/a.html"), u.path("handed in.html")), os.Remove(u.path("out")))

	p := browsertest.Open(t, u.path("handed in.html"))
	explore(t, p, func(cell int) string { return fmt.Sprintf("main > :nth-child(%d) .optlab-chart", cell+1) })
	if got := p.JS(`document.querySelector(".source .kd").textContent`); got != "func" {
		t.Errorf("the first Go keyword is %q", got)
	}
	if thrown := p.Exceptions(); len(thrown) > 0 {
		t.Errorf("the page's scripts threw %q", thrown)
	}
}

func TestCourseSite(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	course, err := filepath.Abs("../../notebooks")
	must(t, err)
	u.succeeds("render", filepath.Join(course, "00-tour.ipynb"), filepath.Join(course, "06-convergence-rates.ipynb"), "--strict", "--out", "site")

	var claims []site.Claim
	must(t, json.Unmarshal([]byte(u.read("site/claims.json")), &claims))
	rates := 0
	for _, c := range claims {
		if c.Notebook == "06-convergence-rates" && !c.Missed() {
			rates++
		}
	}
	if rates != 6 {
		t.Errorf("%d claims on convergence rates are backed, want 6", rates)
	}

	score := regexp.MustCompile(`Adam reads ([\d.]+)% of the held-out`).FindStringSubmatch(u.read("site/00-tour.html"))
	if score == nil {
		t.Fatal("the tour does not print its accuracy")
	}
	if percent, _ := strconv.ParseFloat(score[1], 64); percent < 90 {
		t.Errorf("the tour's net reads %v%% of the held-out digits, want at least 90", percent)
	}

	server := httptest.NewServer(http.StripPrefix("/our/course", http.FileServer(http.Dir(u.path("site")))))
	defer server.Close()
	p := browsertest.Open(t, server.URL)
	for _, front := range []string{u.path("site/index.html"), server.URL + "/our/course/"} {
		p.Go(front)
		must(t, p.Find(".scoreboard tbody:last-child a").Click(proto.InputMouseButtonLeft, 1))
		p.Until(`document.querySelector(":target")?.id.startsWith("claim-")`)
		p.Find("mjx-container svg")
		p.Find(".optlab-chart[data-live]")
		p.Until(`(card => card.top >= 0 && card.top < innerHeight)(document.querySelector(":target").getBoundingClientRect())`)
		must(t, p.Find(`.contents a[href="./00-tour.html"]`).Click(proto.InputMouseButtonLeft, 1))
		p.Until(`location.pathname.endsWith("00-tour.html") && document.querySelector("a[rel=next]") &&
			document.querySelector("[data-live]") && !document.querySelector(".optlab-chart:not([data-live])")`)
	}
	if problems := append(p.Outside(), p.Exceptions()...); len(problems) > 0 {
		t.Errorf("outside requests and script errors: %q", problems)
	}
}
