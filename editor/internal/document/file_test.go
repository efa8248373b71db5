package document

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"
)

const ours, theirs = `{"entities": [{"name": "a"}]}`, `{"entities": [{"name": "from outside"}]}`

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, path string) *File {
	t.Helper()
	f, err := Open(path)
	must(t, err)
	return f
}

func edited(t *testing.T) *File {
	path := filepath.Join(t.TempDir(), "s.json")
	must(t, os.WriteFile(path, []byte(ours), 0o644))
	f := open(t, path)
	f.Append(`{"name": "b"}`)
	f.Commit("add")
	return f
}

func onDisk(t *testing.T, f *File) string {
	data, err := os.ReadFile(f.Path)
	must(t, err)
	return string(data)
}

func TestUnsavedWorkComesBackAsAnEditThatCanBeUndone(t *testing.T) {
	f := edited(t)
	must(t, errors.Join(f.Backup(), f.wait()))
	again := open(t, f.Path)
	if !again.Recovered || again.Conflict || !bytes.Equal(again.Bytes(), f.Bytes()) || onDisk(t, f) != ours {
		t.Fatalf("it opens as %s", again.Bytes())
	}
	again.Undo()
	must(t, again.Close())
	if last := open(t, f.Path); last.Recovered || string(last.Bytes()) != ours {
		t.Errorf("after an undo it opens as %s", last.Bytes())
	}
}

func TestAChangeFromOutsideIsOverwrittenOnlyOnRequest(t *testing.T) {
	f := edited(t)
	must(t, f.Close())
	must(t, os.WriteFile(f.Path, []byte(theirs), 0o644))
	for _, f := range []*File{f, open(t, f.Path)} { // the second has recovered the edit
		if err := f.Save(false); !errors.Is(err, ErrChanged) || !f.Conflict || onDisk(t, f) != theirs {
			t.Fatalf("saving gives %v, and leaves %s", err, onDisk(t, f))
		}
	}
	must(t, f.Save(true))
	if left, _ := os.ReadDir(filepath.Dir(f.Path)); onDisk(t, f) != string(f.Bytes()) || f.Modified() || len(left) != 1 {
		t.Errorf("the folder has %v, and the file %s", left, onDisk(t, f))
	}
}

func TestOnlyADocumentWithNoEditsFollowsItsFile(t *testing.T) {
	f := edited(t)
	clean := open(t, f.Path)
	must(t, os.WriteFile(f.Path, []byte(theirs), 0o644))
	if reloaded, err := f.Follow(); reloaded || err != nil || !f.Conflict || f.Len() != 2 {
		t.Errorf("the edited one has %s (%v)", f.Bytes(), err)
	}
	if reloaded, err := clean.Follow(); !reloaded || err != nil || string(clean.Bytes()) != theirs {
		t.Errorf("the clean one has %s (%v)", clean.Bytes(), err)
	}
	must(t, os.WriteFile(f.Path, []byte(`{"entities": [`), 0o644))
	if _, err := clean.Follow(); err == nil || !errors.Is(clean.Save(false), ErrChanged) {
		t.Error("a file that is half typed must be reported, and not saved over")
	}
}

func TestUnsavedWorkOfVersion1ComesBack(t *testing.T) {
	dir := t.TempDir()
	work, err := os.ReadFile("testdata/unsaved-v1")
	path := filepath.Join(dir, "s.json")
	if err := errors.Join(err, os.WriteFile(path, []byte("{\"entities\": []}\n"), 0o600), os.WriteFile(filepath.Join(dir, ".s.json.unsaved"), work, 0o600)); err != nil {
		t.Fatal(err)
	}
	if f, err := Open(path); err != nil || !f.Recovered || f.Conflict || f.Len() != 1 {
		t.Errorf("it opens as %+v: %v", f, err)
	}
}
