// Package assets tells where the third-party scripts that pages use are
// installed. Cells link it, so it imports as little as it can.
package assets

import (
	"cmp"
	"os"
	"path/filepath"
)

// CacheEnv names the variable that moves [CacheDir].
const CacheEnv = "OPTLAB_CACHE"

// SharedEnv names the variable in which a kernel installed for all users finds
// its read-only install.
const SharedEnv = "OPTLAB_SHARED"

// CacheDir is the folder that holds everything set-up installs: OPTLAB_CACHE,
// or optlab in the user's cache folder. It is empty if there is neither.
func CacheDir() string {
	if dir := os.Getenv(CacheEnv); dir != "" {
		return dir
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "optlab")
}

// A Script is one file of an npm package, at a pinned version.
type Script struct {
	Name      string // the installed file's name
	Package   string // the npm package, as name@version
	Member    string // the file's path inside that package
	URL       string // a public copy, for pages made where it is not installed
	Integrity string // its hash, as an HTML integrity attribute
}

// The scripts that draw charts and typeset maths.
var (
	ECharts = script("echarts@5.6.0", "dist", "echarts.min.js",
		"sha384-pPi0zxBAoDu6+JXW/C68UZLvBUUtU+7zonhif43rqj7pxsGyqyqzcian2Rj37Rss")
	MathJax = script("mathjax@3.2.2", "es5", "tex-svg-full.js",
		"sha384-4kE/rQ11E8xT9QgrCBTyvenkuPfQo8rXYQvJZuMgxyPOoUfpatjQPlgdv6V5yhUK")
)

func script(pkg, dir, name, integrity string) Script {
	member := dir + "/" + name
	return Script{name, pkg, member, "https://cdn.jsdelivr.net/npm/" + pkg + "/" + member, integrity}
}

// In returns the script's place in the install folder dir.
func (s Script) In(dir string) string {
	return filepath.Join(dir, "scripts", s.Package, s.Name)
}

// Path returns the script's place in [CacheDir], or in the shared install
// whose kernel runs this program, and whether it is there.
func (s Script) Path() (string, bool) {
	dir := cmp.Or(os.Getenv(SharedEnv), CacheDir())
	if dir == "" {
		return "", false
	}
	path := s.In(dir)
	_, err := os.Stat(path)
	return path, err == nil
}
