package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Missing adds to the error for a file that is not there the name that Windows or
// macOS would have taken for it. Any other error is returned as it is.
func Missing(fsys fs.FS, name string, err error) error {
	if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for part := name; part != path.Dir(part); part = path.Dir(part) {
		entries, absent := fs.ReadDir(fsys, path.Dir(part))
		if absent != nil {
			continue
		}
		if _, absent = fs.Stat(fsys, part); absent == nil {
			break
		}
		for _, entry := range entries {
			if likeness := Likeness(path.Base(part), entry.Name()); likeness != "" {
				return fmt.Errorf("%w; %s", err, likeness)
			}
		}
		break
	}
	if strings.Contains(name, `\`) {
		return fmt.Errorf(`%w; write / between folders, not \`, err)
	}
	return err
}

// Likeness explains how two names differ that some file systems hold to be one.
// It is "" for any other pair.
func Likeness(asked, found string) string {
	switch a, b := norm.NFC.String(asked), norm.NFC.String(found); {
	case asked == found:
	case a == b:
		return fmt.Sprintf("%+q is there, which spells an accent another way than %+q (Unicode's NFC and NFD); rename it", found, asked)
	case strings.EqualFold(a, b):
		return fmt.Sprintf("%q is there, which differs from %q in upper and lower case", found, asked)
	}
	return ""
}

func lfsPointer(data []byte) error {
	if bytes.HasPrefix(data, []byte("version https://git-lfs.")) {
		return errors.New(`the file is only a Git LFS pointer; fetch its contents with "git lfs pull"`)
	}
	return nil
}

// Mangled says what became of a binary file that does not begin with its
// signature, if it can tell. Otherwise it returns nil.
func Mangled(file io.ReaderAt, signature string) error {
	head := make([]byte, 32)
	n, _ := file.ReadAt(head, 0) // a short file has a short head
	begins := func(text string) bool { return bytes.HasPrefix(head[:n], []byte(text)) }
	unix := strings.ReplaceAll(signature, "\r\n", "\n")
	switch {
	case begins(signature):
		return nil
	case begins(unix) || begins(strings.ReplaceAll(unix, "\n", "\r\n")) || begins(strings.ReplaceAll(signature, "\n", "\r\n")):
		return errors.New(`its line ends were converted, as git does to a text file; mark it "binary" in .gitattributes, and make it again`)
	case begins("\xff\xfe") || begins("\xfe\xff") || begins("\xef\xbb\xbf"):
		return errors.New("it was saved as text, as by PowerShell's > or an editor; copy the original instead")
	}
	return lfsPointer(head[:n])
}
