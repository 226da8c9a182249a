package check

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"reflect"
	"regexp"
	"runtime"
	"strings"
)

const libraryPath = "github.com/optlab-go/optlab/pkg/optlab"

// readyMade matches the library's names that would do an exercise for the student.
var readyMade = regexp.MustCompile(`^(Train|Sweep2?|At|AtStart|AtMinimum|Func|NewNet|OneHiddenLayer|FitSlope|\w*Decay\w*|Harmonic\w*|Glorot\w*|He)$`)

const borrowing mistake = "the library does the work, and the exercise is to do it yourself."

// A place is a line of the student's source, inside one of their functions.
type place struct {
	file string
	line int
}

// placeOf returns where a function begins, and its full name.
func placeOf(function any) (p place, name string) {
	f := runtime.FuncForPC(reflect.ValueOf(function).Pointer())
	if f == nil {
		return p, ""
	}
	p.file, p.line = f.FileLine(f.Entry())
	return p, f.Name()
}

// ownFunction is [ownWork] for a function value, which may be the library's outright.
func ownFunction(function any) Outcome {
	where, name := placeOf(function)
	if strings.HasPrefix(name, libraryPath+".") {
		return miss("Your answer is %s.", strings.TrimSuffix(filepath.Base(name), "-fm")).naming(borrowing)
	}
	return ownWork(where)
}

// nameOf returns a function's name, without its package.
func nameOf(function any) string {
	_, name := placeOf(function)
	return strings.TrimPrefix(filepath.Ext(name), ".")
}

// callers returns the student's lines on the stack.
func callers() (places []place) {
	var pcs [64]uintptr
	frames := runtime.CallersFrames(pcs[:runtime.Callers(2, pcs[:])])
	for more := true; more; {
		var f runtime.Frame
		if f, more = frames.Next(); strings.HasPrefix(f.Function, "main.") || strings.HasSuffix(f.File, "_test.go") {
			places = append(places, place{f.File, f.Line})
		}
	}
	return places
}

// ownWork passes unless the function at one of the places, or a declaration of
// its file that it uses, names a ready-made answer. GoNB keeps all cells in one
// file. Where there is no source to read, it passes.
func ownWork(places ...place) Outcome {
	for _, p := range places {
		if name := borrowedAt(p); name != "" {
			return miss("Your answer uses optlab.%s.", name).naming(borrowing)
		}
	}
	return pass("")
}

func borrowedAt(p place) (name string) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, p.file, nil, 0)
	if err != nil {
		return ""
	}
	library := map[string]bool{"optlab": true}
	for _, spec := range file.Imports {
		if spec.Name != nil && strings.Trim(spec.Path.Value, "\"`") == libraryPath {
			library[spec.Name.Name] = true
		}
	}

	var innermost ast.Node
	ast.Inspect(file, func(n ast.Node) bool {
		switch n.(type) {
		case *ast.FuncDecl, *ast.FuncLit:
			if fset.Position(n.Pos()).Line <= p.line && p.line <= fset.Position(n.End()).Line {
				innermost = n
			}
		}
		return true
	})
	if innermost == nil {
		return ""
	}

	seen := map[any]bool{}
	var visit func(ast.Node) bool
	visit = func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.SelectorExpr:
			if pkg, ok := n.X.(*ast.Ident); ok && library[pkg.Name] && readyMade.MatchString(n.Sel.Name) {
				name = n.Sel.Name
			}
		case *ast.Ident:
			if n.Obj != nil && !seen[n.Obj] { //nolint:staticcheck // syntax is enough to follow a name within one file
				seen[n.Obj] = true
				if declaration, ok := n.Obj.Decl.(ast.Node); ok {
					ast.Inspect(declaration, visit)
				}
			}
		}
		return name == ""
	}
	ast.Inspect(innermost, visit)
	return name
}
