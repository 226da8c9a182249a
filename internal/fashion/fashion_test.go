package fashion_test

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/optlab-go/optlab/internal/fashion"
	_ "github.com/optlab-go/optlab/pkg/optlab/download"
)

// tiny is a set of three images of two pixels, on a loopback server. The server passes each file through send.
func tiny(t *testing.T, send func(w http.ResponseWriter, packed []byte)) (fashion.Set, *atomic.Int32) {
	set := fashion.Set{Train: 2, Test: 1, Pixels: 2, Cache: filepath.Join(t.TempDir(), "cache")}
	served := map[string][]byte{}
	for i, content := range []string{
		"\x00\x00\x08\x02\x00\x00\x00\x02\x00\x00\x00\x02\x01\x02\x03\x04", "\x00\x00\x08\x01\x00\x00\x00\x02\x07\x03",
		"\x00\x00\x08\x02\x00\x00\x00\x01\x00\x00\x00\x02\x05\xff", "\x00\x00\x08\x01\x00\x00\x00\x01\x09",
	} {
		set.Files[i] = fashion.File{Name: fmt.Sprint("file", i), SHA256: fmt.Sprintf("%x", sha256.Sum256([]byte(content)))}
		served["/"+set.Files[i].Name+".gz"] = pack(content)
	}
	requests := new(atomic.Int32)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		send(w, served[r.URL.Path])
	}))
	t.Cleanup(server.Close)
	set.Origin = server.URL
	return set, requests
}

func pack(content string) []byte {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write([]byte(content))
	_ = w.Close()
	return packed.Bytes()
}

func whole(w http.ResponseWriter, packed []byte) { _, _ = w.Write(packed) }

func wantLoad(t *testing.T, set fashion.Set, folder, want string) {
	t.Helper()
	x, y, err := set.Load(folder)
	if got := fmt.Sprint(x, y, err); !strings.Contains(got, want) {
		t.Errorf("got %s, want %s", got, want)
	}
}

const loaded = "[1 2 3 4 5 255] [7 3 9] <nil>"

func TestDownloadsOnce(t *testing.T) {
	set, requests := tiny(t, whole)
	wantLoad(t, set, "", loaded)
	wantLoad(t, set, "", loaded)

	files := set.Cache
	set.Cache = t.TempDir()
	wantLoad(t, set, files, loaded)
	wantLoad(t, set, t.TempDir(), "has no file0.gz")
	set.Installed = files
	wantLoad(t, set, "", loaded)
	if n := requests.Load(); n != 4 {
		t.Errorf("the server got %d requests, want one for each of the 4 files", n)
	}

	if err := os.WriteFile(filepath.Join(files, "file1.gz"), pack("\x00\x00\x08\x01\x00\x00\x00\x02\x07\x04"), 0o600); err != nil {
		t.Fatal(err)
	}
	wantLoad(t, set, "", "not the published file")
}

func TestABadDownloadLeavesNothing(t *testing.T) {
	for want, send := range map[string]func(http.ResponseWriter, []byte){
		"SHA-256": func(w http.ResponseWriter, _ []byte) { whole(w, pack("something else")) },
		"404":     func(w http.ResponseWriter, _ []byte) { w.WriteHeader(http.StatusNotFound) },
		"unexpected EOF": func(w http.ResponseWriter, packed []byte) {
			w.Header().Set("Content-Length", fmt.Sprint(len(packed)))
			whole(w, packed[:len(packed)/2])
		},
	} {
		set, _ := tiny(t, send)
		wantLoad(t, set, "", want)
		if left, _ := os.ReadDir(set.Cache); len(left) > 0 {
			t.Errorf("after %s the cache has %v", want, left)
		}
	}
}

func TestWithoutTheDownloadPackage(t *testing.T) {
	set, _ := tiny(t, whole)
	get := fashion.Get
	defer func() { fashion.Get = get }()
	fashion.Get = nil
	wantLoad(t, set, "", `import _ "github.com/optlab-go/optlab/pkg/optlab/download"`)
}
