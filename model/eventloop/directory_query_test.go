package eventloop

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"magmux/model/effect"
	"magmux/sockapi"
	"magmux/sockapi/client"
	"magmux/sockapi/expect"
)

func TestReadDirectoryUsesSameSessionNameAsAttach(t *testing.T) {
	root := t.TempDir()
	for _, name := range []string{"web", "webhooks", ".git", "we\x1bird"} {
		expect.NoError(t, os.Mkdir(filepath.Join(root, name), 0o700))
	}
	expect.NoError(t, os.Symlink("web", root+"/link"))
	expect.NoError(t, os.WriteFile(root+"/web.txt", nil, 0o600))
	sessionName, _ := client.GetDefaultName(root + "/web")
	for path, expected := range map[string]struct {
		names          []string
		sessionOrError string
	}{
		"/web":              {[]string{"web", "webhooks"}, sessionName},
		"/link/":            {nil, sessionName},
		"/webhooks/../web/": {nil, sessionName},
		"/w":                {[]string{"web", "webhooks"}, "no such directory"},
		"/l":                {[]string{"link"}, "no such directory"},
		"/.g":               {[]string{".git"}, "no such directory"},
		"/web.txt":          {nil, "not a directory"},
	} {
		actual := readDirectory(effect.ReadDirectory{Path: root + path, SockDir: root})
		sessionOrError := sockapi.SessionName(actual.Session.Sock)
		if actual.Err != nil {
			sessionOrError = actual.Err.Error()
		}
		if !slices.Equal(actual.Names, expected.names) || sessionOrError != expected.sessionOrError || actual.Running {
			t.Errorf("%s: actual %+v, expected %+v", path, actual, expected)
		}
	}
	expect.Equal(t, "names for an empty prefix", listSubdirectories(root+"/", ""), []string{"link", "web", "webhooks"})
}
