package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

// invoke runs a fresh command, so that no flag lasts from one call to the next.
func invoke(t *testing.T, cmd *cobra.Command, args ...string) (string, error) {
	var out bytes.Buffer
	cmd.SilenceErrors, cmd.SilenceUsage = true, true
	cmd.SetOut(&out)
	cmd.SetArgs(args)
	err := cmd.ExecuteContext(t.Context())
	return out.String(), err
}

func TestDataPrintsJSON(t *testing.T) {
	path := filepath.Join(t.TempDir(), "trees.csv")
	if err := os.WriteFile(path, []byte(";Mass;kind;x\n1;2,5;ash;1\n2;-99;oak;3\n3;3,5;;5\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	out, err := invoke(t, dataCommand(), path, "--target", "mass", "--missing=-99", "--json")
	var got map[string]any
	if err != nil || json.Unmarshal([]byte(out), &got) != nil {
		t.Fatal(out, err)
	}
	delete(got, "notes")
	want := "map[features:[map[categories:[ash oak] kind:category mean:<nil> missing:1 name:kind] map[kind:number mean:3 missing:0 name:x]] " +
		"rows:3 rows_with_missing:2 target:map[mean:3 missing:1 name:Mass] task:regression]"
	if fmt.Sprint(got) != want {
		t.Errorf("got  %v\nwant %s", got, want)
	}
}

func TestCompareWritesAReport(t *testing.T) {
	page := filepath.Join(t.TempDir(), "new folder", "iris.html")
	out, err := invoke(t, compareCommand(), "Iris", "--out", page, "--json", "--optimizers", "adam,SGD", "--hidden", "5,4", "--epochs", "20")
	var got struct{ Optimizers []map[string]any }
	if err != nil || json.Unmarshal([]byte(out), &got) != nil || len(got.Optimizers) != 2 {
		t.Fatal(out, err)
	}
	for _, key := range []string{"name", "rate", "train_loss", "test_loss", "test_accuracy", "diverged"} {
		if got.Optimizers[0][key] == nil {
			t.Errorf("the JSON lacks %s", key)
		}
	}
	if html, err := os.ReadFile(page); err != nil || !bytes.Contains(html, []byte("4-5-4-3 net")) {
		t.Errorf("the report does not show the net that was asked for: %v", err)
	}
}

func TestCompareRefuses(t *testing.T) {
	for args, want := range map[string]string{
		"":                        "give one file",
		"digts":                   "built-in sets are",
		"iris --out iris.csv":     "ends in .html",
		"iris --optimizers adamm": "want some of sgd",
		"iris --task both":        "--task",
		"iris --epochs 0":         "want at least 1",
		"iris --target height":    `no column "height"`,
	} {
		if _, err := invoke(t, compareCommand(), append([]string{}, strings.Fields(args)...)...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want an error with %q", args, err, want)
		}
	}
}
