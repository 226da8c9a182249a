// Gallery writes docs/gallery.md and its pictures from the functions in
// entries.go. Run it from the top of the repository:
//
//	go run ./internal/gallery
package main

import (
	"bytes"
	_ "embed"
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"log"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"

	"github.com/optlab-go/optlab/internal/atomicfile"
	"github.com/optlab-go/optlab/pkg/plots"
)

//go:embed entries.go
var source string

const intro = "# Gallery\n\n" +
	"Each picture was drawn by the cell above it. In a notebook, or saved as HTML, the same chart has tooltips, a legend\n" +
	"that hides series, and working sliders. [Charts](charts.md) is the reference. `go run ./internal/gallery` writes this page.\n"

func main() {
	docs := flag.String("out", "docs", "the folder for gallery.md and gallery/")
	pages := flag.String("pages", "", "a folder for each entry as a web page, too")
	flag.Parse()
	if err := write(*docs, *pages); err != nil {
		log.Fatal(err)
	}
}

func write(docs, pages string) error {
	file, err := parser.ParseFile(token.NewFileSet(), "entries.go", source, parser.ParseComments)
	if err != nil {
		return err
	}
	functions := map[string]*ast.FuncDecl{}
	for _, decl := range file.Decls {
		if f, ok := decl.(*ast.FuncDecl); ok {
			functions[f.Name.Name] = f
		}
	}
	page := bytes.NewBufferString(intro)
	for _, entry := range entries {
		name := strings.TrimPrefix(filepath.Ext(runtime.FuncForPC(reflect.ValueOf(entry).Pointer()).Name()), ".")
		title, text, _ := strings.Cut(functions[name].Doc.Text(), "\n")
		fmt.Fprintf(page, "\n## %s\n%s\n```go\n%%%%\n%s\n```\n\n", title, text, cell(functions[name]))
		part := entry()
		if c, ok := part.(plots.Chart); ok {
			fmt.Fprintf(page, "![%s](gallery/%s.png)\n", title, name)
			err = c.Save(filepath.Join(docs, "gallery", name+".png"))
		} else {
			fmt.Fprintf(page, "```text\n%s```\n", part)
		}
		if err == nil && pages != "" {
			err = plots.Page("").Add(part).Save(filepath.Join(pages, name+".html"))
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return atomicfile.Write(filepath.Join(docs, "gallery.md"), page.Bytes())
}

// cell returns a function's body as a notebook cell, which shows what the function returns.
func cell(f *ast.FuncDecl) string {
	last := f.Body.List[len(f.Body.List)-1].(*ast.ReturnStmt)
	body := source[f.Body.Lbrace:last.Pos()-1] + source[last.Results[0].Pos()-1:last.End()-1] + ".Show()"
	return strings.TrimSpace(strings.ReplaceAll(body, "\n\t", "\n"))
}
