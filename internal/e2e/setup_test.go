//go:build unix

package e2e

import (
	"os"
	"testing"
)

func TestSetupNamesTheRemedy(t *testing.T) {
	t.Parallel()
	u := newcomer(t)
	u.write("file", "")
	base := u.env
	for _, c := range []struct {
		env  []string
		want string
	}{
		{[]string{"PATH=" + u.path("tmp")}, "install Go 1.26.0 or newer"},
		{[]string{"OPTLAB_CACHE=" + u.path("a,b")}, "has a comma or a colon: set OPTLAB_CACHE"},
		{[]string{"OPTLAB_CACHE=" + u.path("file/cache")}, "make it writable, or set OPTLAB_CACHE"},
		{[]string{"OPTLAB_CACHE=", "HOME=", "XDG_CACHE_HOME="}, "set HOME, or OPTLAB_CACHE"},
	} {
		u.env = append(base[:len(base):len(base)], c.env...)
		contains(t, u.fails("setup"), c.want)
	}
}

func TestDoctor(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	contains(t, u.succeeds("doctor"), "ok       Kernel", "ok       Jupyter")

	u.env = append(u.env, "OPTLAB_CACHE="+u.path("cache"))
	contains(t, u.fails("doctor"), "MISSING  Kernel", "optlab setup")
	if _, err := os.Stat(u.path("cache")); err == nil {
		t.Error("doctor changed the cache")
	}
}
