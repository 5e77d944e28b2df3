package transcript

import (
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"magmux/panes/agent"
	"magmux/panes/program"
	"magmux/sockapi/expect"
)

const opencodeSession = "ses_d0ab5f415ffevyqU4uwcsKR5p3"

// unpackDatabase extracts a database written by opencode 1.19.6, with two sessions in /project, into a new home.
func unpackDatabase(t *testing.T) (home, path string) {
	packed, err := os.Open("testdata/opencode.db.gz")
	expect.NoError(t, err)
	defer func() { _ = packed.Close() }()
	unpacked, err := gzip.NewReader(packed)
	expect.NoError(t, err)
	data, err := io.ReadAll(unpacked)
	expect.NoError(t, err)
	home = t.TempDir()
	path = home + "/.local/share/opencode/opencode.db"
	appendToFile(t, path, string(data))
	return home, path
}

func TestOpencodeTurnsAreReadFromItsDatabase(t *testing.T) {
	_, path := unpackDatabase(t)
	exchanges, err := ReadLastExchanges(getStore("opencode"), path+"#"+opencodeSession, 20)
	expect.NoError(t, err)
	var summaries []string
	for _, e := range exchanges {
		summaries = append(summaries,
			fmt.Sprintf("%.12s|%v|%.19s|%d|%s", e.Prompt, e.Outcome, e.Response, len(e.Tools), e.Error))
	}
	expect.Equal(t, "the turns", summaries, []string{
		"Hello|finished|Finished: Hello|0|",
		"Look [tools]|finished|Finished: Look|3|",
		"bad [error]|errored||0|The mock refuses this request.",
		"make [permis|interrupted|Starting step 1.|1|",
		"Long [slow]|finished|word0 word1 word2 w|0|",
		"Follow up|finished|Finished: Follow up|0|",
		"think [stall|finished|That took some thou|0|",
		"big 1 2 3 4 |finished|Finished: big 1 2 3|0|",
		"after|finished|Finished: after|0|",
		"think again |interrupted||0|",
	})
	expect.Equal(t, "the words of a prompt that spans pages", len(strings.Fields(exchanges[7].Prompt)), 3001)
}

func TestAnOpencodeSessionIsFoundByItsPromptOrItsID(t *testing.T) {
	home, path := unpackDatabase(t)
	since := time.Date(2027, time.January, 8, 12, 34, 20, 0, time.UTC)
	for _, c := range []struct {
		directory string
		query     agent.TranscriptQuery
		expected  string
	}{
		{"/project", makeEndingQuery(since, "after"), path + "#" + opencodeSession},
		{"/project", makeEndingQuery(since, "Hello"), ""},
		{"/elsewhere", makeEndingQuery(since, "after"), ""},
		{"/project", agent.TranscriptQuery{InitialSession: opencodeSession}, path + "#" + opencodeSession},
		{"/project", agent.TranscriptQuery{InitialSession: "ses_unknown"}, ""},
	} {
		process := program.ProcessDetails{Env: []string{"HOME=" + home}, Dir: c.directory}
		r := newTestReader("opencode", new(Registry), process)
		expectBinding(t, r, c.query, c.expected)
	}
}
