package jupyter

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/optlab-go/optlab/internal/assets"
)

func TestAlteredScriptIsRefusedOnceAndSetupGoesOn(t *testing.T) {
	var packed bytes.Buffer
	zip := gzip.NewWriter(&packed)
	archive := tar.NewWriter(zip)
	must(t, archive.WriteHeader(&tar.Header{Name: "package/" + assets.ECharts.Member}), archive.Close(), zip.Close())
	altered := filepath.Join(t.TempDir(), "altered.tgz")
	must(t, os.WriteFile(altered, packed.Bytes(), 0o644))
	onlyPrograms(t, map[string]string{"npm": "/bin/cp '" + altered + "' echarts-5.6.0.tgz"})

	var log strings.Builder
	in := &Install{root: t.TempDir(), Progress: NewProgress(&log)}
	complaints := func() int {
		must(t, in.ensureScripts(t.Context()))
		return strings.Count(log.String(), "does not have the pinned hash")
	}
	if first, later := complaints(), complaints(); first != 1 || later != 1 {
		t.Errorf("want one try in two starts; the log is:\n%s", &log)
	}
	if in.opts.Thorough = true; complaints() != 2 {
		t.Error("a thorough set-up did not try again")
	}
	if _, err := os.Stat(assets.ECharts.In(in.root)); err == nil {
		t.Error("the altered script was installed")
	}
}
