package site

import (
	"bytes"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"html/template"
	"net/url"
	"regexp"
	"strings"

	"github.com/optlab-go/optlab/internal/assets"
)

var (
	//go:embed page.html
	pageHTML string
	//go:embed style.css
	styleCSS string

	templates = template.Must(template.New("").Funcs(template.FuncMap{"count": count}).Parse(pageHTML))
)

// Scripts returns the content of an installed script, or nil.
type Scripts func(assets.Script) []byte

// A view is what the template sees.
type view struct {
	Title            string
	Generator        string
	Style            template.CSS // inlined in a single file
	Pages            []Page       // empty in a single file
	Page, Prev, Next *Page        // all nil on the front page
	ECharts, MathJax *scriptTag   // nil where the page has no use for it
	Tally            map[string]int
}

type scriptTag struct {
	Src       template.URL
	Integrity string // of a public copy
}

// File is the name of the page's file in a site.
func (p Page) File() string { return p.Name + ".html" }

// Href is the page's address, from another page of the site.
func (p Page) Href() string { return "./" + url.PathEscape(p.File()) }

var numbered = regexp.MustCompile(`^0*(\d+)-`)

// Number is the number that the notebook's name starts with, if it does.
func (p Page) Number() string {
	if m := numbered.FindStringSubmatch(p.Name); m != nil {
		return m[1]
	}
	return ""
}

var scriptElement = regexp.MustCompile(`(?s)<script.*?</script>`)

// render fills in the template. local gives the address of an installed script.
func (v view) render(scripts Scripts, local func(assets.Script, []byte) string) ([]byte, error) {
	var plain bytes.Buffer
	if err := templates.ExecuteTemplate(&plain, "content", v); err != nil {
		return nil, err
	}
	visible := scriptElement.ReplaceAll(plain.Bytes(), nil)
	tag := func(s assets.Script, signs ...string) *scriptTag {
		for _, sign := range signs {
			if !bytes.Contains(visible, []byte(sign)) {
				continue
			}
			if data := scripts(s); data != nil {
				return &scriptTag{Src: template.URL(local(s, data))}
			}
			return &scriptTag{template.URL(s.URL), s.Integrity}
		}
		return nil
	}
	v.ECharts = tag(assets.ECharts, "optlab-chart")
	v.MathJax = tag(assets.MathJax, "$", `\(`, `\[`, `\begin{`)
	var page bytes.Buffer
	err := templates.ExecuteTemplate(&page, "page", v)
	return page.Bytes(), err
}

// singleFile returns the page with its style and scripts inside it.
func singleFile(p Page, scripts Scripts) ([]byte, error) {
	v := view{Title: p.Title, Generator: singleMark, Style: template.CSS(styleCSS), Page: &p}
	// In a data URL, nothing in the script can end its element.
	return v.render(scripts, func(_ assets.Script, data []byte) string {
		return "data:text/javascript;charset=utf-8;base64," + base64.StdEncoding.EncodeToString(data)
	})
}

// siteFiles returns each file of the site, by its path there.
func siteFiles(title string, pages []Page, scripts Scripts) (map[string][]byte, error) {
	claims := allClaims(pages)
	claimsJSON, err := json.MarshalIndent(claims, "", "  ")
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{"claims.json": append(claimsJSON, '\n'), "assets/optlab.css": []byte(styleCSS)}
	share := func(s assets.Script, data []byte) string {
		files["assets/"+s.Name] = data
		return "assets/" + s.Name
	}

	pages = linkPages(pages)
	front := view{Title: title, Generator: siteMark, Pages: pages, Tally: map[string]int{}}
	for _, c := range claims {
		front.Tally["all"]++
		if c.Missed() {
			front.Tally["missed"]++
		} else {
			front.Tally[c.Verdict]++
		}
	}
	if files[frontPage], err = front.render(scripts, share); err != nil {
		return nil, err
	}
	for i := range pages {
		v := front
		v.Page = &pages[i]
		if i > 0 {
			v.Prev = &pages[i-1]
		}
		if i+1 < len(pages) {
			v.Next = &pages[i+1]
		}
		if files[v.Page.File()], err = v.render(scripts, share); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// linkPages turns links between the notebooks into links between their pages.
func linkPages(pages []Page) []Page {
	var pairs []string
	for _, p := range pages {
		for _, dir := range []string{"", "./"} {
			pairs = append(pairs, `href="`+dir+url.PathEscape(p.Name)+".ipynb", `href="`+p.Href())
		}
	}
	relink := strings.NewReplacer(pairs...)
	linked := make([]Page, len(pages))
	for i, p := range pages {
		p.Body, p.Summary = template.HTML(relink.Replace(string(p.Body))), template.HTML(relink.Replace(string(p.Summary)))
		linked[i] = p
	}
	return linked
}
